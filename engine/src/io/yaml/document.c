#include "io/yaml/document.h"

#include "core/platform/text.h"

#include <stdalign.h>
#include <stdio.h>
#include <string.h>

enum { CHUNK_SIZE = 1 << 16, LONGEST_STEP = 40 /* bytes of a key that a path shows */ };

void weft_document_release(weft_document *document) {
    weft_arena_release(&document->chunks);
    *document = (weft_document){0};
}

void *weft_document_allocate(weft_document *document, size_t size) {
    const size_t padded = (size / alignof(weft_node) + 1) * alignof(weft_node);
    if (padded > document->unused_size) {
        const size_t chunk_size = padded > CHUNK_SIZE ? padded : CHUNK_SIZE;
        char *chunk = WEFT_NEW(&document->chunks, char, chunk_size);
        if (!chunk) return NULL;
        document->unused = chunk;
        document->unused_size = chunk_size;
    }
    char *block = document->unused;
    document->unused += padded;
    document->unused_size -= padded;
    return block;
}

char *weft_document_copy_text(weft_document *document, const char *text) {
    const size_t size = strlen(text) + 1;
    char *copy = weft_document_allocate(document, size);
    return copy ? memcpy(copy, text, size) : NULL;
}

weft_node *weft_document_copy_nodes(weft_document *document, const weft_node *nodes, size_t count,
                                    size_t spare) {
    weft_node *copy = weft_document_allocate(document, (count + spare) * sizeof *copy);
    if (!copy) return NULL;
    for (size_t i = 0; i < count; i++) copy[i] = nodes[i];
    return copy;
}

/* The numbers of a list share its path, and so does a key that would read as a folder. What an
 * alias shares keeps the path of its anchor. */
static bool place_items(weft_document *document, const weft_node *node, const char *separator) {
    for (int32_t i = 0; i < node->count; i++) {
        weft_node *item = (weft_node *)&node->items[i]; /* the document's own */
        if (item->place.line == WEFT_BY_PATH) return true;
        item->place = node->place;
        const bool is_key = node->kind == WEFT_NODE_MAP;
        if (is_key ? !strpbrk(item->key, "/\\") : item->kind != WEFT_NODE_SCALAR) {
            char index[16];
            snprintf(index, sizeof index, "%d", i);
            const size_t size = strlen(node->place.source) + sizeof ": " + LONGEST_STEP;
            char *source = weft_document_allocate(document, size);
            if (!source) return false;
            snprintf(source, size, "%s%s%s", node->place.source, separator,
                     is_key ? item->key : index);
            item->place.source = source;
        }
        if (!place_items(document, item, ".")) return false;
    }
    return true;
}

bool weft_document_place_by_paths(weft_document *document) {
    document->root.place.line = WEFT_BY_PATH;
    return place_items(document, &document->root, ": ");
}

weft_node weft_null_node(const char *key, weft_place place) {
    return (weft_node){.kind = WEFT_NODE_SCALAR, .key = key, .text = "", .place = place};
}

bool weft_node_is_null(const weft_node *node) {
    if (node->kind != WEFT_NODE_SCALAR) return false;
    return node->text[0] == '\0' || strcmp(node->text, "~") == 0 ||
           weft_same_word(node->text, "null");
}

const weft_node *weft_node_find(const weft_node *map, const char *key) {
    if (map->kind != WEFT_NODE_MAP) return NULL;
    for (int32_t i = 0; i < map->count; i++)
        if (strcmp(map->items[i].key, key) == 0) return &map->items[i];
    return NULL;
}

const weft_node *weft_node_find_given(const weft_node *map, const char *key) {
    const weft_node *item = weft_node_find(map, key);
    return item && !weft_node_is_null(item) ? item : NULL;
}
