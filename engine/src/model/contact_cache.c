#include "model/contact_cache.h"

#include "core/memory.h"

bool weft_reserve_contact_cache(weft_contact_cache *cache, size_t contacts, size_t marks) {
    return WEFT_RESERVE(cache->items, cache->capacity, contacts) &&
           WEFT_RESERVE(cache->marks, cache->mark_capacity, marks);
}

bool weft_reserve_sortings(weft_contact_cache *cache, size_t count) {
    return WEFT_RESERVE(cache->sortings, cache->sorting_capacity, count);
}

void weft_release_contact_cache(weft_contact_cache *cache) {
    weft_free(cache->items);
    weft_free(cache->marks);
    weft_free(cache->sortings);
    *cache = (weft_contact_cache){0};
}

/* What becomes of the owners of one kind. */
typedef struct renumbering {
    weft_owner_kind kind;
    const int32_t *numbers; /* or NULL, if only one goes */
    int32_t gone;
    bool closes_up;
} renumbering;

/* False if its owner has gone. */
static bool renumber(const renumbering *change, weft_primitive *primitive) {
    if (primitive->owner_kind != change->kind) return true;
    if (change->numbers) {
        primitive->owner = change->numbers[primitive->owner];
        return primitive->owner >= 0;
    }
    if (primitive->owner == change->gone) return false;
    if (change->closes_up && primitive->owner > change->gone) primitive->owner--;
    return true;
}

static bool renumber_cloth(const renumbering *change, int32_t *cloth) {
    weft_primitive whole = {WEFT_OWNER_CLOTH, *cloth, 0};
    const bool stays = renumber(change, &whole);
    *cloth = whole.owner;
    return stays;
}

static void renumber_all(weft_contact_cache *cache, renumbering change) {
    size_t kept = 0;
    for (size_t i = 0; i < cache->count; i++) {
        weft_primitive *sides = cache->items[i].sides;
        if (renumber(&change, &sides[0]) && renumber(&change, &sides[1]))
            cache->items[kept++] = cache->items[i];
    }
    cache->count = kept;
    kept = 0;
    for (size_t i = 0; i < cache->mark_count; i++)
        if (renumber(&change, &cache->marks[i].vertex)) cache->marks[kept++] = cache->marks[i];
    cache->mark_count = kept;
    kept = 0;
    for (size_t i = 0; i < cache->sorting_count; i++) {
        weft_sorting *sorting = &cache->sortings[i];
        if (renumber_cloth(&change, &sorting->outer) && renumber_cloth(&change, &sorting->inner))
            cache->sortings[kept++] = *sorting;
    }
    cache->sorting_count = kept;
}

void weft_forget_owner(weft_contact_cache *cache, weft_owner_kind kind, int32_t owner) {
    renumber_all(cache, (renumbering){kind, .gone = owner});
}

void weft_remove_owner(weft_contact_cache *cache, weft_owner_kind kind, int32_t owner) {
    renumber_all(cache, (renumbering){kind, .gone = owner, .closes_up = true});
}

void weft_renumber_loose_particles(weft_contact_cache *cache, const int32_t *numbers) {
    renumber_all(cache, (renumbering){WEFT_OWNER_PARTICLE, .numbers = numbers});
}
