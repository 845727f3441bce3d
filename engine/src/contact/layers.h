/* Sorts cloths of different layers, so that the higher lies outside the lower.
 *
 * Two such cloths are unsorted when they are new to each other, when their order changes, and when
 * an edit makes them cross. Each step then surveys them (layer_survey.h). Where they are misplaced,
 * ordinary contact gives way to a soft one that knows their sides (layer_pushes.h). Once they are
 * sewn, in order and clear of each other, they are ordinary cloths, whatever they do later. */
#ifndef WEFT_CONTACT_LAYERS_H
#define WEFT_CONTACT_LAYERS_H

#include "contact/layer_pushes.h"
#include "contact/tangles.h"

/* What the last survey found between two cloths. */
typedef struct weft_disorder {
    double depth;        /* m: summed over the points on the wrong side, and the crossings */
    double of_crossings; /* m: their part of that */
    vec3 place;          /* of one of those */
    bool is_pinned;      /* pins hold both on the wrong side */
} weft_disorder;

typedef struct weft_layer_pair {
    weft_sorting sorting;
    bool is_surveyed; /* it is unsorted, or was until this step */
    weft_disorder disorder;
} weft_layer_pair;

typedef struct weft_layers {
    weft_broad_phase *broad_phase;
    weft_layer_pair *pairs; /* every two cloths that meet and differ in their layers */
    int32_t count;
    weft_layer_pair **pair_of; /* [cloth][cloth], or NULL for two that are no such pair */
    bool *unsorted;            /* [cloth][cloth], for the broad phase */
    bool *misplaced;           /* [row], likewise */
    weft_layer_pushes pushes;
} weft_layers;

/* False without memory. */
bool weft_layers_create(weft_layers *layers, weft_arena *arena, weft_broad_phase *broad_phase);

/* Between the contact cache and its working copy. The cache must have room for `count`. */
void weft_load_layers(weft_layers *layers, const weft_contact_cache *cache);
void weft_store_layers(const weft_layers *layers, weft_contact_cache *cache);

static inline bool weft_is_sorting(const weft_layers *layers) {
    return layers->broad_phase->unsorted != NULL;
}

/* Forgets the last survey. */
void weft_begin_layers(weft_layers *layers);

/* Comes after an edit. What was tangled before it does not count. */
void weft_unsort_crossed_layers(weft_layers *layers, const bool *tangled);

/* Surveys the unsorted pairs, and makes the pushes of a step of h. Shallow crossings that the
 * pushes have stalled on are moved apart, as by weft_untangle. Returns whether x has changed. */
bool weft_sort_layers(weft_layers *layers, double h, double *x, vec3 *dents, const bool *tangled);

/* Comes next, and returns whether it has handed any pair over to ordinary contact. That must then
 * be untangled, and judged. */
bool weft_hand_over_layers(weft_layers *layers);

/* Gives one of the pairs just handed over that is still out of order, the outer cloth first. */
weft_tangle weft_judge_layers(weft_layers *layers);

#endif
