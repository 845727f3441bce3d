/* Building a tree from libyaml's events, with aliases and merge keys resolved. */
#ifndef WEFT_IO_YAML_COMPOSE_H
#define WEFT_IO_YAML_COMPOSE_H

#include "io/yaml/document.h"

#include <yaml.h>

typedef struct weft_composer weft_composer;

/* The tree replaces *root, whose key and source it keeps. Its nodes have line numbers if *root has
 * one. NULL when out of memory. */
weft_composer *weft_composer_create(weft_document *document, weft_node *root);
void weft_composer_destroy(weft_composer *composer);

weft_status weft_compose(weft_composer *composer, const yaml_event_t *event, weft_error *error);

/* The place of a line that libyaml counts from 0. */
weft_place weft_composer_place(const weft_composer *composer, size_t line);

#endif
