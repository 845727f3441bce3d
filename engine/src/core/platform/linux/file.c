#include "core/platform/file.h"

void weft_file_put(FILE *file, const void *bytes, size_t count) {
    fwrite_unlocked(bytes, count, 1, file);
}
