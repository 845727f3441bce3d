#include "io/yaml/surrogates.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

enum { HALF_BYTES = 6, PAIR_BYTES = 12, JOINED_BYTES = 10 };

/* The ten bits of an escape whose code is from `first` on, or -1. */
static long read_half(const char *text, long first) {
    char digits[5] = "";
    if (text[0] != '\\' || text[1] != 'u') return -1;
    for (size_t i = 0; i < 4 && isxdigit((unsigned char)text[2 + i]); i++) digits[i] = text[2 + i];
    const long bits = strtol(digits, NULL, 16) - first;
    return bits >= 0 && bits < 0x400 ? bits : -1;
}

size_t weft_join_surrogates(char *text, size_t length) {
    size_t to = 0;
    for (size_t from = 0; from < length;) {
        const long high = read_half(text + from, 0xD800);
        const long low = high < 0 ? -1 : read_half(text + from + HALF_BYTES, 0xDC00);
        if (low >= 0) {
            snprintf(text + to, PAIR_BYTES, "\\U%08X", (unsigned)(0x10000 + (high << 10 | low)));
            to += JOINED_BYTES;
            from += PAIR_BYTES;
            continue;
        }
        if (text[from] == '\\' && text[from + 1] == '\\') text[to++] = text[from++];
        text[to++] = text[from++];
    }
    text[to] = '\0';
    return to;
}
