/* Finds a particle's index from its id. An id that equals its index needs no entry, so most worlds
 * have none. */
#ifndef WEFT_WORLD_ID_MAP_H
#define WEFT_WORLD_ID_MAP_H

#include "weft/base.h"

/* Open addressing. Start it as zero. In each function `ids` has the id of every index. */
typedef struct weft_id_map {
    int32_t *entries; /* index + 1, or 0 */
    size_t capacity;
} weft_id_map;

/* Makes room for `total` ids, of which `count` exist. False without memory. */
bool weft_id_map_reserve(weft_id_map *map, const int32_t *ids, int32_t count, int64_t total);

/* Needs room, unless ids[index] is index. */
void weft_id_map_add(weft_id_map *map, const int32_t *ids, int32_t index);

/* Forgets everything, and adds the first `count`. */
void weft_id_map_rebuild(weft_id_map *map, const int32_t *ids, int32_t count);

/* -1 if none of the first `count` has this id. */
int32_t weft_id_map_find(const weft_id_map *map, const int32_t *ids, int32_t count, int32_t id);

#endif
