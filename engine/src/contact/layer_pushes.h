/* The soft contact between two cloths that are being sorted. Each push is a one-sided spring along
 * a fixed normal, whose rest length grows at a fixed speed from where the step found it. So it
 * bears a bounded pressure however deep it starts, and flings nothing. It has no friction. */
#ifndef WEFT_CONTACT_LAYER_PUSHES_H
#define WEFT_CONTACT_LAYER_PUSHES_H

#include "contact/paths.h"
#include "model/evaluation.h"

typedef struct weft_layer_push {
    int32_t rows[4];
    double weights[4]; /* they sum to 1 on one side, and to -1 on the other */
    vec3 normal;       /* along which their weighted sum must grow */
    double lack;       /* m: by how much; negative if there is room to spare */
    double first;      /* m: where that sum is at the start */
    double stiffness;  /* N/m */
} weft_layer_push;

typedef struct weft_layer_pushes {
    const weft_paths *paths;
    weft_arena *arena; /* says if memory ran out */
    double step;       /* s */
    weft_layer_push *items;
    size_t count, capacity;
    vec3 *forces; /* [row] */
} weft_layer_pushes;

/* Takes one that is filled in as far as its lack. False if pins hold both of its sides. */
bool weft_add_layer_push(weft_layer_pushes *pushes, weft_layer_push push);

/* Sums them into `forces`, unless there is none. */
void weft_sum_layer_pushes(const weft_layer_pushes *pushes, const weft_evaluation *at);

void weft_assemble_layer_pushes(const weft_layer_pushes *pushes, const weft_evaluation *at,
                                const weft_assembly *assembly);

#endif
