#include "contact/layers.h"

#include "contact/layer_survey.h"
#include "contact/overlaps.h"
#include "contact/untangle.h"

#include <string.h>

/* Sorting is given up when the disorder has not fallen to this share in this time. */
static const double PROGRESS = 0.9, PATIENCE = 0.5; /* 1, s */

/* s: a garment that has been sewn takes this long to drop into its place. */
static const double DROPPING_TIME = 0.4;

static const weft_model *model_of(const weft_layers *layers) {
    return layers->broad_phase->paths->mesh.layout->model;
}

static size_t slot_of(const weft_layers *layers, int32_t a, int32_t b) {
    return (size_t)a * model_of(layers)->cloth_count + b;
}

static bool lies_outside(const weft_model *model, int32_t outer, int32_t inner) {
    const weft_material *a = &model->cloths[outer].material, *b = &model->cloths[inner].material;
    return a->layer > b->layer && weft_collides_with_cloth(a) && weft_collides_with_cloth(b) &&
           weft_filters_meet(weft_material_filter(a), weft_material_filter(b));
}

bool weft_layers_create(weft_layers *layers, weft_arena *arena, weft_broad_phase *broad_phase) {
    *layers = (weft_layers){broad_phase, .pushes = {.paths = broad_phase->paths, .arena = arena}};
    const weft_model *model = model_of(layers);
    const int32_t cloths = model->dimensions == 3 && broad_phase->has_bvh ? model->cloth_count : 0;
    size_t count = 0;
    for (int32_t outer = 0; outer < cloths; outer++)
        for (int32_t inner = 0; inner < cloths; inner++)
            if (lies_outside(model, outer, inner)) count++;
    if (count == 0) return true;
    layers->pairs = WEFT_NEW(arena, weft_layer_pair, count);
    layers->pair_of = WEFT_NEW(arena, weft_layer_pair *, (size_t)cloths * cloths);
    layers->unsorted = WEFT_NEW(arena, bool, (size_t)cloths *cloths);
    broad_phase->misplaced = layers->misplaced =
        WEFT_NEW(arena, bool, broad_phase->paths->mesh.layout->rows);
    layers->pushes.forces = WEFT_NEW(arena, vec3, broad_phase->paths->mesh.layout->rows);
    if (arena->failed) return false;
    for (int32_t outer = 0; outer < cloths; outer++)
        for (int32_t inner = 0; inner < cloths; inner++) {
            if (!lies_outside(model, outer, inner)) continue;
            weft_layer_pair *pair = &layers->pairs[layers->count++];
            pair->sorting = (weft_sorting){.outer = outer, .inner = inner};
            layers->pair_of[slot_of(layers, outer, inner)] = pair;
            layers->pair_of[slot_of(layers, inner, outer)] = pair;
        }
    return true;
}

static void unsort(weft_sorting *sorting) {
    *sorting = (weft_sorting){sorting->outer, sorting->inner, .least_depth = INFINITY};
}

static void show_unsorted(const weft_layers *layers, const weft_sorting *sorting,
                          bool is_unsorted) {
    layers->unsorted[slot_of(layers, sorting->outer, sorting->inner)] = is_unsorted;
    layers->unsorted[slot_of(layers, sorting->inner, sorting->outer)] = is_unsorted;
}

/* Whatever has changed the pairs, or has used the BVH, ends with this. */
static void tell_broad_phase(const weft_layers *layers) {
    layers->broad_phase->unsorted = NULL;
    for (int32_t i = 0; i < layers->count; i++) {
        const weft_sorting *sorting = &layers->pairs[i].sorting;
        show_unsorted(layers, sorting, !sorting->is_over);
        if (!sorting->is_over) layers->broad_phase->unsorted = layers->unsorted;
    }
    weft_broad_phase_forget(layers->broad_phase);
}

void weft_load_layers(weft_layers *layers, const weft_contact_cache *cache) {
    if (layers->count == 0) return;
    for (int32_t i = 0; i < layers->count; i++) unsort(&layers->pairs[i].sorting);
    for (size_t i = 0; i < cache->sorting_count; i++) {
        const weft_sorting *saved = &cache->sortings[i];
        weft_layer_pair *pair = layers->pair_of[slot_of(layers, saved->outer, saved->inner)];
        if (pair && pair->sorting.outer == saved->outer) pair->sorting = *saved;
    }
    tell_broad_phase(layers);
}

void weft_store_layers(const weft_layers *layers, weft_contact_cache *cache) {
    cache->sorting_count = (size_t)layers->count;
    for (int32_t i = 0; i < layers->count; i++) cache->sortings[i] = layers->pairs[i].sorting;
}

void weft_begin_layers(weft_layers *layers) {
    layers->pushes.count = 0;
    if (!weft_is_sorting(layers)) return;
    memset(layers->misplaced, true, layers->broad_phase->paths->mesh.layout->rows * sizeof(bool));
    weft_broad_phase_forget(layers->broad_phase);
}

void weft_unsort_crossed_layers(weft_layers *layers, const bool *tangled) {
    if (layers->count == 0) return;
    const weft_paths *paths = layers->broad_phase->paths;
    weft_arena scratch = {0};
    weft_pair_list found;
    if (weft_pair_list_create(&found, &scratch, &paths->mesh))
        weft_find_crossings(&found, &layers->broad_phase->bvh, paths->start, 0);
    for (size_t i = 0; i < found.count; i++) {
        const weft_overlap overlap = weft_overlap_of(&paths->mesh, &found.items[i], paths->start);
        weft_layer_pair *pair =
            weft_layer_pair_at(layers, overlap.sides[0].points[0], overlap.sides[1].points[0]);
        if (pair && pair->sorting.is_over && !weft_is_marked_overlap(tangled, &overlap))
            unsort(&pair->sorting);
    }
    layers->pushes.arena->failed |= scratch.failed;
    weft_pair_list_release(&found);
    weft_arena_release(&scratch);
    tell_broad_phase(layers);
}

/* Where pins forbid the order, cloths that are clear of each other are best left so. */
static bool is_finished(const weft_layers *layers, weft_layer_pair *pair) {
    const double time = layers->broad_phase->paths->start_time;
    const weft_disorder *disorder = &pair->disorder;
    weft_sorting *sorting = &pair->sorting;
    const double worn = weft_time_since_sewing(layers, pair);
    if (worn < 0 || disorder->depth == 0) {
        unsort(sorting);
    } else if (disorder->depth < PROGRESS * sorting->least_depth) {
        sorting->least_depth = disorder->depth;
        sorting->since = time;
    }
    if (worn < DROPPING_TIME) return false;
    return disorder->depth == 0 || (disorder->is_pinned && disorder->of_crossings == 0) ||
           time > sorting->since + PATIENCE;
}

/* Where crossings outweigh the points on the wrong side, the smaller part is the wrong one. */
static bool has_shallow_remains(const weft_layers *layers, const weft_layer_pair *pair) {
    const weft_disorder *disorder = &pair->disorder;
    return 2 * disorder->of_crossings > disorder->depth &&
           disorder->depth >= PROGRESS * pair->sorting.least_depth &&
           weft_time_since_sewing(layers, pair) >= 0;
}

/* What this cannot mend is not left tangled, as the pushes go on. */
static bool untangle_remains(weft_layers *layers, double *x, vec3 *dents, const bool *tangled) {
    bool any = false;
    for (const weft_layer_pair *pair = layers->pairs; pair < layers->pairs + layers->count;
         pair++) {
        if (!has_shallow_remains(layers, pair)) continue;
        show_unsorted(layers, &pair->sorting, false);
        any = true;
    }
    if (!any) return false;
    weft_arena scratch = {0};
    bool *marks = WEFT_COPY(&scratch, tangled, layers->broad_phase->paths->mesh.point_count);
    const bool moved =
        marks && weft_untangle(layers->broad_phase, x, dents, marks, &(weft_tangle){0});
    layers->pushes.arena->failed |= scratch.failed;
    weft_arena_release(&scratch);
    return moved;
}

bool weft_sort_layers(weft_layers *layers, double h, double *x, vec3 *dents, const bool *tangled) {
    if (!weft_is_sorting(layers)) return false;
    layers->pushes.step = h;
    for (int32_t i = 0; i < layers->count; i++)
        layers->pairs[i].is_surveyed = !layers->pairs[i].sorting.is_over;
    weft_survey_layers(layers);
    const bool moved = untangle_remains(layers, x, dents, tangled);
    if (moved) weft_survey_layers(layers);
    return moved;
}

bool weft_hand_over_layers(weft_layers *layers) {
    if (!weft_is_sorting(layers)) return false;
    bool any = false;
    for (weft_layer_pair *pair = layers->pairs; pair < layers->pairs + layers->count; pair++) {
        if (!pair->is_surveyed || !is_finished(layers, pair)) continue;
        pair->sorting.is_over = any = true;
        pair->is_surveyed = pair->disorder.depth > 0;
    }
    tell_broad_phase(layers);
    return any;
}

weft_tangle weft_judge_layers(weft_layers *layers) {
    weft_survey_layers(layers);
    tell_broad_phase(layers);
    for (const weft_layer_pair *pair = layers->pairs; pair < layers->pairs + layers->count; pair++)
        if (pair->sorting.is_over && pair->disorder.depth > 0)
            return (weft_tangle){
                true, pair->disorder.place, {pair->sorting.outer, pair->sorting.inner}};
    return (weft_tangle){0};
}
