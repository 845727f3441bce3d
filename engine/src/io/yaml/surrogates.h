/* JSON escapes a character beyond U+FFFF as two halves, which libyaml refuses. */
#ifndef WEFT_IO_YAML_SURROGATES_H
#define WEFT_IO_YAML_SURROGATES_H

#include <stddef.h>

/* Rewrites each such pair as YAML's one escape. The text ends in a zero, after `length` bytes.
 * Returns its new length. */
size_t weft_join_surrogates(char *text, size_t length);

#endif
