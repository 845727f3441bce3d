/* Clones, and making one world as another is. */
#include "world/arrays.h"
#include "world/cache.h"

#include <string.h>

static void share_surface(weft_walk *walk, weft_mesh_collider *surface) {
    (void)walk;
    weft_mesh_collider_retain(surface);
}

weft_status weft_world_clone(const weft_world *world, weft_world **copy, weft_error *error) {
    *copy = NULL;
    weft_world *twin = weft_allocate(1, sizeof *twin);
    if (!twin) return WEFT_OUT_OF_MEMORY(error);
    *twin = *world;
    twin->cache = NULL;
    twin->offload = (weft_offload){0};
    twin->hooks = NULL;
    weft_walk walk = weft_copying_walk();
    weft_walk_world(&walk, twin, share_surface);
    if (walk.failed) {
        weft_world_destroy(twin);
        return WEFT_OUT_OF_MEMORY(error);
    }
    *copy = twin;
    return WEFT_OK;
}

typedef struct array_list {
    weft_walk walk;
    weft_array *items; /* each after the one that holds its slot */
    size_t count, capacity;
} array_list;

static void list_array(weft_walk *walk, const weft_array *array) {
    array_list *list = (array_list *)walk;
    walk->failed |= !WEFT_RESERVE(list->items, list->capacity, list->count + 1);
    if (walk->failed) return;
    list->items[list->count] = *array;
    if (!weft_array_items(array)) list->items[list->count].count = 0;
    list->count++;
}

static bool have_same_sizes(const array_list *a, const array_list *b) {
    if (a->count != b->count) return false;
    for (size_t i = 0; i < a->count; i++)
        if (a->items[i].count != b->items[i].count) return false;
    return true;
}

static void swap_bytes(void *a, void *b, size_t count) {
    char spare[1024];
    for (size_t done = 0; done < count; done += sizeof spare) {
        const size_t part = count - done < sizeof spare ? count - done : sizeof spare;
        memcpy(spare, (char *)a + done, part);
        memcpy((char *)a + done, (char *)b + done, part);
        memcpy((char *)b + done, spare, part);
    }
}

/* Each world keeps its contents, but has them where the other had its own. An arena goes with its
 * arrays, which follow one another in the list. */
static void swap_addresses(const array_list *a, const array_list *b) {
    for (size_t i = a->count; i-- > 0;) {
        const weft_array *first = &a->items[i], *second = &b->items[i];
        if (first->arena || first->count > 0) {
            swap_bytes(weft_array_items(first), weft_array_items(second),
                       first->count * first->item_size);
            swap_bytes(first->slot, second->slot, sizeof(void *));
        }
        if (first->arena && (i == 0 || first[-1].arena != first->arena))
            swap_bytes(first->arena, second->arena, sizeof(weft_arena));
    }
}

/* Puts the twin's structure where the world's cache points, or else adds the topology to `edits`:
 * a map or a texture may have come or gone. False without memory, and then nothing has changed. */
static bool take_addresses(weft_world *twin, weft_world *world, weft_edits *edits) {
    array_list new = {.walk.visit = list_array}, old = new;
    weft_walk_structure(&new.walk, twin);
    weft_walk_structure(&old.walk, world);
    const bool listed = !new.walk.failed && !old.walk.failed;
    if (listed && have_same_sizes(&new, &old))
        swap_addresses(&new, &old);
    else
        *edits |= WEFT_EDIT_TOPOLOGY;
    weft_free(new.items);
    weft_free(old.items);
    return listed;
}

weft_status weft_world_assign(weft_world *world, const weft_world *source, weft_error *error) {
    if (world == source) return WEFT_OK;
    weft_edits edits = weft_edits_apart(world, source) | WEFT_EDIT_PHASE;
    if (world->state.has_bare_seams != source->state.has_bare_seams) edits |= WEFT_EDIT_TOPOLOGY;
    weft_world *twin = NULL;
    WEFT_TRY(weft_world_clone(source, &twin, error));
    if (world->cache && !(edits & WEFT_EDIT_TOPOLOGY) && !take_addresses(twin, world, &edits)) {
        weft_world_destroy(twin);
        return WEFT_OUT_OF_MEMORY(error);
    }
    const weft_world old = *world;
    *world = *twin;
    world->host = old.host;
    world->cache = old.cache;
    world->stale = old.stale | edits;
    world->offload = old.offload;
    world->offload.edits = WEFT_EDIT_ALL;

    *twin = old;
    twin->cache = NULL;
    twin->offload = (weft_offload){0};
    weft_world_destroy(twin);
    return WEFT_OK;
}
