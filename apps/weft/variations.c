#include "variations.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_COMPONENTS = 16 };

/* The output function of SplitMix64 (Steele, Lea and Flood 2014). */
static uint64_t mix(uint64_t z) {
    z += 0x9e3779b97f4a7c15;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
}

double seeded_number(uint64_t seed, uint64_t stream, uint64_t index) {
    return ldexp((double)(mix(mix(mix(seed) + stream) + index) >> 11), -53);
}

/* Those below 0 stay clear of the loss's streams. */
static double draw(const variation_list *list, const variation *varied, int64_t index) {
    return seeded_number(list->seed, (uint64_t)(list->items - varied - 1), index);
}

static variation *append(variation_list *list, const char *path, input_kind kind,
                         int64_t capacity) {
    variation *items = reallocarray(list->items, list->count + 1, sizeof *items);
    if (items) list->items = items;
    double *numbers = items ? calloc(2 * capacity + 1, sizeof *numbers) : NULL;
    if (!numbers) {
        list->lacks_memory = true;
        return NULL;
    }
    variation *added = &items[list->count++];
    *added =
        (variation){.kind = kind, .base = numbers, .direction = numbers + capacity, .scale = 1};
    snprintf(added->path, sizeof added->path, "%s", path);
    return added;
}

static void extend(variation *varied, double base, double direction, double gradient) {
    varied->base[varied->count] = base;
    varied->direction[varied->count++] = direction;
    varied->adjoint += gradient * direction;
}

static double size_or_one(double value) {
    return value != 0 ? fabs(value) : 1;
}

static void add_value(variation_list *list, const char *path, const double *gradient,
                      int64_t count) {
    double value[MOST_COMPONENTS] = {0}, size = 0;
    weft_world_get_value(list->start, path, value, MOST_COMPONENTS, NULL, NULL);
    for (int64_t i = 0; i < count; i++) size = hypot(size, value[i]);
    for (int32_t i = 0; i < count; i++) {
        variation *added = append(list, path, INPUT_VALUE, 1);
        if (!added) return;
        if (count > 1) snprintf(added->path, sizeof added->path, "%s.%d", path, i);
        added->scale = size_or_one(size);
        extend(added, value[i], 1, gradient[i]);
    }
}

/* They come in their order, but one may lack a key. Each only grows, so that one side is allowed
 * where some are 0. */
static void add_spring(variation_list *list, const char *path, double gradient) {
    char shared[PATH_CAPACITY];
    snprintf(shared, sizeof shared, "springs.*%s", strrchr(path, '.'));
    variation *all = NULL;
    for (int32_t i = 0; i < list->count; i++)
        if (strcmp(list->items[i].path, shared) == 0) all = &list->items[i];
    if (!all) all = append(list, shared, INPUT_SPRINGS, weft_world_spring_count(list->start));
    if (!all) return;
    double value = 0;
    weft_world_get_value(list->start, path, &value, 1, NULL, NULL);
    all->count = strtol(path + strlen("springs."), NULL, 10);
    extend(all, value, size_or_one(value) * draw(list, all, all->count), gradient);
}

/* `base` is NULL for zeros. To place a driven pin would end its drive. */
static void add_vectors(variation_list *list, const char *path, input_kind kind, const double *base,
                        const double *gradient) {
    const int64_t count = 3 * (int64_t)weft_world_particle_count(list->start);
    variation *added = append(list, path, kind, count);
    if (!added) return;
    added->scale = list->length;
    const int32_t *ids = weft_world_particle_ids(list->start);
    for (int64_t i = 0; i < count; i++) {
        const bool is_free =
            i % 3 < weft_world_dimensions(list->start) &&
            !(kind == INPUT_POSITIONS && weft_world_is_driven_pin(list->start, ids[i / 3]));
        extend(added, base ? base[i] : 0, is_free ? 2 * draw(list, added, i) - 1 : 0, gradient[i]);
    }
}

static bool add_map(variation_list *list, const char *path, const double *gradient, int64_t count) {
    for (int32_t cloth = 0; cloth < weft_world_cloth_count(list->start); cloth++)
        for (weft_map map = 0; weft_map_name(map); map++) {
            char name[PATH_CAPACITY];
            snprintf(name, sizeof name, "cloth.%d.maps.%s", cloth, weft_map_name(map));
            if (strcmp(name, path) != 0) continue;
            const double *factors = weft_world_map(list->start, cloth, map);
            variation *added = append(list, path, INPUT_MAP, count);
            if (!added) return true;
            added->cloth = cloth;
            added->map = map;
            for (int64_t i = 0; i < count; i++) {
                const double factor = factors ? factors[i] : 1;
                extend(added, factor, size_or_one(factor) * draw(list, added, i), gradient[i]);
            }
            return true;
        }
    return false;
}

void variations_add(variation_list *list, const char *path, const double *gradient, int64_t count) {
    const weft_world *start = list->start;
    if (strcmp(path, "positions") == 0)
        add_vectors(list, path, INPUT_POSITIONS, weft_world_positions(start), gradient);
    else if (strcmp(path, "velocities") == 0)
        add_vectors(list, path, INPUT_VELOCITIES, weft_world_velocities(start), gradient);
    else if (strcmp(path, "external_forces") == 0)
        add_vectors(list, path, INPUT_FORCES, weft_world_external_forces(start), gradient);
    else if (strncmp(path, "springs.", strlen("springs.")) == 0)
        add_spring(list, path, gradient[0]);
    else if (weft_find_parameter(path) >= 0)
        add_value(list, path, gradient, count);
    else if (!add_map(list, path, gradient, count))
        append(list, path, INPUT_UNKNOWN, 0);
}

void variations_release(variation_list *list) {
    for (int32_t i = 0; i < list->count; i++) free(list->items[i].base);
    free(list->items);
}

static weft_status set_springs(weft_world *world, const variation *varied, const double *numbers) {
    weft_status status = WEFT_OK;
    for (int32_t i = 0; i < varied->count && status == WEFT_OK; i++) {
        char path[2 * PATH_CAPACITY];
        snprintf(path, sizeof path, "springs.%d%s", i, strrchr(varied->path, '.'));
        if (varied->direction[i] != 0)
            status = weft_world_set_value(world, path, &numbers[i], 1, NULL);
    }
    return status;
}

static weft_status set_inputs(weft_world *world, const variation *varied, const double *numbers) {
    switch (varied->kind) {
    case INPUT_VALUE: return weft_world_set_value(world, varied->path, numbers, 1, NULL);
    case INPUT_SPRINGS: return set_springs(world, varied, numbers);
    case INPUT_POSITIONS: return weft_world_set_state(world, numbers, NULL, NULL);
    case INPUT_VELOCITIES: return weft_world_set_state(world, NULL, numbers, NULL);
    case INPUT_FORCES: return weft_world_set_external_forces(world, numbers, NULL);
    case INPUT_MAP:
        return weft_world_set_map(world, varied->cloth, varied->map, numbers,
                                  (int32_t)varied->count, NULL);
    case INPUT_UNKNOWN: break;
    }
    return WEFT_BAD_INPUT;
}

weft_world *variation_apply(const variation *varied, const weft_world *start, double t) {
    weft_world *world = NULL;
    double *numbers = calloc(varied->count + 1, sizeof *numbers);
    if (numbers && weft_world_clone(start, &world, NULL) == WEFT_OK) {
        for (int64_t i = 0; i < varied->count; i++)
            numbers[i] = varied->base[i] + t * varied->direction[i];
        if (set_inputs(world, varied, numbers) != WEFT_OK) {
            weft_world_destroy(world);
            world = NULL;
        }
    }
    free(numbers);
    return world;
}
