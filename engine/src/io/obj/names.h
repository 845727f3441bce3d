/* The names of groups. In a file, %XX stands for an ASCII character, in hexadecimal. */
#ifndef WEFT_IO_OBJ_NAMES_H
#define WEFT_IO_OBJ_NAMES_H

#include "core/memory.h"
#include "weft/mesh.h"

#include <stdio.h>

/* Blender's two words for no group, and the empty one. */
bool weft_obj_is_no_name(const char *word);

/* A copy with its accents composed (NFC), or as it is unless it is UTF-8. NULL without memory. */
char *weft_compose_name(weft_arena *arena, const char *name);

/* The name that a file's word stands for, with its accents composed (Unicode's NFC) if it is UTF-8.
 * NULL without memory. */
const char *weft_obj_read_name(weft_arena *arena, const char *word);

/* So that it reads back the same from a record of this kind. */
void weft_obj_write_name(FILE *file, const char *name, weft_group_kind kind);

/* The group of the first kind that has this name, however its accents are composed, or else the
 * name that it would stand for in a file. A failure names the nearest. */
weft_status weft_find_group(const weft_group *groups, int32_t count, const char *name,
                            int32_t *index, weft_error *error);

#endif
