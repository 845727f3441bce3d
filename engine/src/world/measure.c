#include "world/simulation.h"

static void measure_strain(const weft_description *d, weft_measures *measures) {
    int32_t count = 0;
    for (int32_t s = 0; s < d->spring_count; s++) {
        const weft_spring_record *spring = &d->springs[s];
        if (spring->role != WEFT_STRUCTURAL || spring->rest == 0) continue;
        const double length =
            vec3_distance(d->positions[spring->ends[0]], d->positions[spring->ends[1]]);
        const double strain = fabs(length / spring->rest - 1);
        measures->mean_strain += strain;
        if (strain > measures->max_strain) measures->max_strain = strain;
        count++;
    }
    if (count > 0) measures->mean_strain /= count;
}

weft_status weft_world_measure(weft_world *world, weft_measures *measures, weft_error *error) {
    WEFT_TRY(weft_simulation_prepare(world, error));
    const weft_mechanics *mechanics = &world->simulation->mechanics;
    const weft_layout *layout = &mechanics->layout;
    const weft_evaluation now = weft_simulation_now(world->simulation);
    weft_measures own = WEFT_MEASURES_INIT;
    own.kinetic_energy = weft_kinetic_energy(layout, now.v);
    for (int32_t i = 0; i < mechanics->acting_count; i++) {
        const weft_term *term = &mechanics->acting[i];
        if (term->type->energy) own.potential_energy += term->type->energy(term, &now);
    }
    vec3 momentum = {0};
    for (int32_t row = 0; row < layout->rows; row++)
        momentum = vec3_add_scaled(momentum, layout->mass[row], weft_row_get(layout, now.v, row));
    vec3_store(own.momentum, 1, momentum);
    measure_strain(&world->description, &own);
    weft_copy_sized(measures, &own);
    return WEFT_OK;
}

weft_status weft_world_accelerations(weft_world *world, double *accelerations, weft_error *error) {
    WEFT_TRY(weft_simulation_prepare(world, error));
    const weft_mechanics *mechanics = &world->simulation->mechanics;
    const weft_evaluation now = weft_simulation_now(world->simulation);
    double *a = world->simulation->stepper.next.a; /* free between steps */
    weft_mechanics_accelerate(mechanics, &now, a, NULL, 0);
    for (int32_t row = 0; row < mechanics->layout.rows; row++)
        vec3_store(accelerations + 3 * mechanics->layout.index_of[row], 1,
                   weft_row_get(&mechanics->layout, a, row));
    return WEFT_OK;
}
