/* Which cloths and colliders meet. */
#ifndef WEFT_MODEL_FILTER_H
#define WEFT_MODEL_FILTER_H

#include "weft/collider.h"

typedef struct weft_filter {
    uint32_t category, ignores;
} weft_filter;

#define WEFT_LOOSE_FILTER ((weft_filter){1, 0})

static inline weft_filter weft_material_filter(const weft_material *material) {
    return (weft_filter){(uint32_t)material->category, (uint32_t)material->ignores};
}

static inline weft_filter weft_collider_filter(const weft_collider *collider) {
    return (weft_filter){(uint32_t)collider->category, (uint32_t)collider->ignores};
}

static inline bool weft_filters_meet(weft_filter a, weft_filter b) {
    return ((a.ignores & b.category) | (b.ignores & a.category)) == 0;
}

static inline bool weft_material_meets(const weft_material *material,
                                       const weft_collider *collider) {
    return weft_filters_meet(weft_material_filter(material), weft_collider_filter(collider));
}

#endif
