/* Readers of plain values, each with the type of its target. The engine judges their ranges. */
#ifndef WEFT_IO_SCENE_VALUES_H
#define WEFT_IO_SCENE_VALUES_H

#include "io/scene/reader.h"

weft_node_reader weft_read_word;    /* const char *, which lives as long as the document */
weft_node_reader weft_read_flag;    /* bool */
weft_node_reader weft_read_real;    /* double */
weft_node_reader weft_read_integer; /* int32_t */

/* "auto" is WEFT_AUTO. These refuse a negative number, which could be taken for that. */
weft_node_reader weft_read_real_or_auto;    /* double */
weft_node_reader weft_read_integer_or_auto; /* int32_t */

weft_node_reader weft_read_vector;       /* double[3], from as many numbers as dimensions */
weft_node_reader weft_read_real_pair;    /* double[2] */
weft_node_reader weft_read_real_triple;  /* double[3] */
weft_node_reader weft_read_integer_pair; /* int32_t[2] */

/* The index for which `name_of`, which ends with NULL, gives the node's word. */
weft_status weft_read_choice(const weft_scene_reader *reader, const weft_node *node,
                             const char *(*name_of)(int32_t index), int32_t *index);

#endif
