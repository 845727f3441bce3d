/* A YAML document as a tree whose nodes know where they came from. libyaml's own tree takes several
 * times the memory, finds anchors in quadratic time, and has no limit on depth or aliases. */
#ifndef WEFT_IO_YAML_DOCUMENT_H
#define WEFT_IO_YAML_DOCUMENT_H

#include "core/memory.h"
#include "io/text/place.h"

typedef enum weft_node_kind { WEFT_NODE_SCALAR, WEFT_NODE_LIST, WEFT_NODE_MAP } weft_node_kind;

typedef struct weft_node {
    weft_node_kind kind;
    int32_t count;   /* of items; 0 for a scalar */
    const char *key; /* in its map; the items of a list have the list's */
    union {
        const char *text;
        const struct weft_node *items; /* shared between an anchor and its aliases */
    };
    weft_place place; /* of the key, where there is one */
} weft_node;

/* Owns nodes and their text. A zeroed document is empty. */
typedef struct weft_document {
    weft_node root;
    weft_arena chunks;
    char *unused; /* the rest of the newest chunk */
    size_t unused_size;
} weft_document;

void weft_document_release(weft_document *document);

/* These return NULL when out of memory. */
void *weft_document_allocate(weft_document *document, size_t size);
char *weft_document_copy_text(weft_document *document, const char *text);
weft_node *weft_document_copy_nodes(weft_document *document, const weft_node *nodes, size_t count,
                                    size_t spare);

/* Has messages name each node by its path, as "scene: cloth.0.grid". False without memory. */
bool weft_document_place_by_paths(weft_document *document);

/* A node with no value, as after "key:". */
weft_node weft_null_node(const char *key, weft_place place);
bool weft_node_is_null(const weft_node *node);

/* NULL if the node is no map or lacks the key. */
const weft_node *weft_node_find(const weft_node *map, const char *key);

/* Also NULL if the key's value is null. */
const weft_node *weft_node_find_given(const weft_node *map, const char *key);

#endif
