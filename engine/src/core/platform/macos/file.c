#include "core/platform/file.h"

void weft_file_put(FILE *file, const void *bytes, size_t count) {
    for (size_t i = 0; i < count; i++) putc_unlocked(((const unsigned char *)bytes)[i], file);
}
