#include "contact/layer_pushes.h"

/* At this speed of parting a push has no load, and at rest it has this pressure: 4.5 kPa on cotton,
 * which is what it takes to flatten gathers under a waistband. */
static const double SPEED = 0.4, PRESSURE = 3e4; /* m/s, m/s^2 */

static const double LEAST_FREE_WEIGHT = 0.01;

bool weft_add_layer_push(weft_layer_pushes *pushes, weft_layer_push push) {
    const weft_paths *paths = pushes->paths;
    double masses[2] = {0}, free_weight = 0;
    for (int32_t k = 0; k < 4; k++) {
        const double mass = paths->mesh.layout->mass[push.rows[k]], weight = push.weights[k];
        masses[weight < 0 ? 1 : 0] += fabs(weight) * mass;
        if (mass > 0) free_weight += fabs(weight);
        push.first += weight * vec3_dot(push.normal, paths->start[push.rows[k]]);
    }
    if (free_weight < LEAST_FREE_WEIGHT) return false;
    const double lesser = fmin(masses[0], masses[1]);
    push.stiffness =
        (lesser > 0 ? lesser : masses[0] + masses[1]) * PRESSURE / (SPEED * pushes->step);
    if (WEFT_GROW(pushes->arena, pushes->items, pushes->capacity, pushes->count + 1))
        pushes->items[pushes->count++] = push;
    return true;
}

/* m: how far its spring is compressed. */
static double depth_of(const weft_layer_pushes *pushes, const weft_layer_push *push,
                       const weft_evaluation *at) {
    const weft_paths *paths = pushes->paths;
    double depth = push->first + fmin(push->lack, SPEED * (at->time - paths->start_time));
    for (int32_t k = 0; k < 4; k++)
        depth -= push->weights[k] *
                 vec3_dot(push->normal, weft_row_get(paths->mesh.layout, at->x, push->rows[k]));
    return depth;
}

void weft_sum_layer_pushes(const weft_layer_pushes *pushes, const weft_evaluation *at) {
    if (pushes->count == 0) return;
    for (int32_t row = 0; row < pushes->paths->mesh.layout->rows; row++)
        pushes->forces[row] = (vec3){0};
    for (size_t i = 0; i < pushes->count; i++) {
        const weft_layer_push *push = &pushes->items[i];
        const double load = push->stiffness * depth_of(pushes, push, at);
        for (int32_t k = 0; load > 0 && k < 4; k++)
            pushes->forces[push->rows[k]] = vec3_add_scaled(pushes->forces[push->rows[k]],
                                                            push->weights[k] * load, push->normal);
    }
}

void weft_assemble_layer_pushes(const weft_layer_pushes *pushes, const weft_evaluation *at,
                                const weft_assembly *assembly) {
    for (size_t i = 0; i < pushes->count; i++) {
        const weft_layer_push *push = &pushes->items[i];
        const bool acts = depth_of(pushes, push, at) > 0;
        if (acts || push->lack > 0) weft_matrix_expect_contact(assembly->matrix, push->rows);
        if (!acts) continue;
        weft_contact_block block = {.block = mat3_add_outer(mat3_scalar(0),
                                                            assembly->b * push->stiffness,
                                                            push->normal, push->normal)};
        for (int32_t k = 0; k < 4; k++) {
            if (pushes->paths->mesh.layout->mass[push->rows[k]] == 0) continue;
            block.rows[k] = push->rows[k];
            block.weights[k] = push->weights[k];
        }
        weft_matrix_add_contact(assembly->matrix, &block);
    }
}
