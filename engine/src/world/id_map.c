#include "world/id_map.h"

#include "core/memory.h"
#include "core/random.h"

/* The entry that has this id, or the empty one where it would go. */
static int32_t *entry_for(const weft_id_map *map, const int32_t *ids, int32_t id) {
    size_t at = weft_mix((uint32_t)id) % map->capacity;
    while (map->entries[at] != 0 && ids[map->entries[at] - 1] != id) at = (at + 1) % map->capacity;
    return &map->entries[at];
}

void weft_id_map_add(weft_id_map *map, const int32_t *ids, int32_t index) {
    if (ids[index] != index) *entry_for(map, ids, ids[index]) = index + 1;
}

void weft_id_map_rebuild(weft_id_map *map, const int32_t *ids, int32_t count) {
    for (size_t i = 0; i < map->capacity; i++) map->entries[i] = 0;
    for (int32_t index = 0; index < count; index++) weft_id_map_add(map, ids, index);
}

bool weft_id_map_reserve(weft_id_map *map, const int32_t *ids, int32_t count, int64_t total) {
    if (map->capacity > 2 * (size_t)total) return true;
    if (!WEFT_RESERVE(map->entries, map->capacity, 2 * (size_t)total + 1)) return false;
    weft_id_map_rebuild(map, ids, count);
    return true;
}

int32_t weft_id_map_find(const weft_id_map *map, const int32_t *ids, int32_t count, int32_t id) {
    if (id >= 0 && id < count && ids[id] == id) return id;
    return map->capacity > 0 ? *entry_for(map, ids, id) - 1 : -1;
}
