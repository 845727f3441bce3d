#include "support/testing.h"

#include <string.h>

weft_error test_error;

void check_status(weft_status status, weft_status expected, const char *text, const char *file,
                  int line) {
    if (status == expected && strstr(test_error.message, text)) return;
    print_error("status %d with \"%s\", but expected %d with \"%s\"\n", status,
                status == WEFT_OK ? "" : test_error.message, expected, text);
    _fail(file, line);
}

void check_between(double value, double low, double high, const char *name, const char *file,
                   int line) {
    if (value >= low && value <= high) return;
    print_error("%s is %.17g, outside %.17g to %.17g\n", name, value, low, high);
    _fail(file, line);
}
