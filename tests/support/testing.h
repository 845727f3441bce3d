/* cmocka, and the assertions that all tests share. */
#ifndef WEFT_TESTS_TESTING_H
#define WEFT_TESTS_TESTING_H

#include "weft/weft.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/* The sanitizers slow the engine five to ten times, and look for faults in code, not in physics.
 * There a long test goes through the same code in fewer steps or cases. */
#ifdef __SANITIZE_ADDRESS__
#define SHORT_FORM 1
#else
#define SHORT_FORM 0
#endif

/* Pass as the error of a call inside assert_ok or assert_fails. */
extern weft_error test_error;

#define assert_ok(call) check_status(call, WEFT_OK, "", __FILE__, __LINE__)

/* The call returns `status` with `text` somewhere in its message. */
#define assert_fails(call, status, text) check_status(call, status, text, __FILE__, __LINE__)

#define assert_near(value, expected, tolerance)                                                \
    check_between(value, (expected) - (tolerance), (expected) + (tolerance), #value, __FILE__, \
                  __LINE__)

#define assert_between(value, low, high) check_between(value, low, high, #value, __FILE__, __LINE__)

void check_status(weft_status status, weft_status expected, const char *text, const char *file,
                  int line);
void check_between(double value, double low, double high, const char *name, const char *file,
                   int line);

#endif
