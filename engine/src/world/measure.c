#include "world/blow_up.h"
#include "world/cache.h"

#include "core/validate.h"
#include "model/fabric_shape.h"

static void count_strain(const weft_world *world, int32_t a, int32_t b, double rest,
                         weft_measures *measures) {
    const double strain =
        fabs(vec3_distance(world->state.positions[a], world->state.positions[b]) / rest - 1);
    measures->mean_strain += strain;
    if (strain > measures->max_strain) measures->max_strain = strain;
}

/* Of the edges of its elements. Returns how many there are. */
static int32_t measure_fabric(const weft_world *world, const weft_cloth_record *cloth,
                              weft_measures *measures) {
    const int32_t first = cloth->view.first_particle;
    int32_t count = 0;
    for (int32_t e = 0; e < cloth->edges.count; e++) {
        const int32_t *corners = cloth->edges.items[e].corners, *ends = cloth->edges.items[e].ends;
        const int32_t tightest = weft_tightest_corner(cloth, e);
        const int32_t corner = weft_fabric_of(cloth, tightest / 3)
                                   ? tightest
                                   : corners[tightest == corners[0] ? 1 : 0];
        if (corner < 0 || !weft_fabric_of(cloth, corner / 3)) continue;
        count_strain(world, first + ends[0], first + ends[1], weft_shrunk_length(cloth, corner),
                     measures);
        count++;
    }
    return count;
}

static void measure_strain(const weft_world *world, weft_measures *measures) {
    const weft_model *model = &world->model;
    int32_t count = 0;
    for (int32_t s = 0; s < model->spring_count; s++) {
        const weft_spring_record *spring = &model->springs[s];
        if (spring->role != WEFT_STRUCTURAL || spring->rest == 0) continue;
        count_strain(world, spring->ends[0], spring->ends[1], spring->rest, measures);
        count++;
    }
    for (int32_t c = 0; c < model->cloth_count; c++)
        if (model->cloths[c].material.fabric_count > 0)
            count += measure_fabric(world, &model->cloths[c], measures);
    if (count > 0) measures->mean_strain /= count;
}

/* Between steps, the contacts are those of paths that go nowhere. */
static weft_status prepare_query(weft_world *world, weft_error *error) {
    WEFT_TRY(weft_refresh_cache(world, error));
    weft_contact_stage *contact = &world->cache->mechanics.contact;
    if (!contact->uses_pipeline) return WEFT_OK;
    const weft_evaluation now = weft_cache_now(world->cache);
    weft_pipeline_begin(&contact->pipeline, now.time, now.x, 0);
    weft_pipeline_detect(&contact->pipeline, now.time, now.x);
    if (!weft_mechanics_ran_out_of_memory(&world->cache->mechanics)) return WEFT_OK;
    weft_drop_cache(world);
    return WEFT_OUT_OF_MEMORY(error);
}

static weft_status take_measures(weft_world *world, weft_error *error) {
    WEFT_TRY(prepare_query(world, error));
    const weft_mechanics *mechanics = &world->cache->mechanics;
    const weft_layout *layout = &mechanics->layout;
    const weft_evaluation now = weft_cache_now(world->cache);
    weft_measures own = WEFT_MEASURES_INIT;
    own.kinetic_energy = weft_kinetic_energy(layout, now.v);
    for (int32_t i = 0; i < mechanics->acting_count; i++) {
        const weft_term *term = mechanics->acting[i];
        if (term->type->energy) own.potential_energy += term->type->energy(term, &now);
    }
    vec3 momentum = {0};
    for (int32_t row = 0; row < layout->rows; row++)
        momentum = vec3_add_scaled(momentum, layout->mass[row], weft_row_get(layout, now.v, row));
    vec3_store(own.momentum, 1, momentum);
    measure_strain(world, &own);
    world->cache->measures = own;
    world->cache->has_measures = true;
    return WEFT_OK;
}

weft_status weft_world_measure(weft_world *world, weft_measures *measures, weft_error *error) {
    WEFT_TRY(weft_refresh_cache(world, error));
    if (!world->cache->rest.is_asleep || !world->cache->has_measures)
        WEFT_TRY(take_measures(world, error));
    return weft_write_sized(measures, &world->cache->measures, "weft_measures", error);
}

weft_status weft_world_accelerations(weft_world *world, double *accelerations, weft_error *error) {
    WEFT_TRY(prepare_query(world, error));
    const weft_mechanics *mechanics = &world->cache->mechanics;
    const weft_evaluation now = weft_cache_now(world->cache);
    double *a = world->cache->stepper.next.a; /* free between steps */
    weft_mechanics_accelerate(mechanics, &now, a, NULL, 0);
    for (int32_t i = 0; i < world->model.particle_count; i++)
        vec3_store(accelerations + 3 * (ptrdiff_t)i, 1,
                   weft_row_get(&mechanics->layout, a, mechanics->layout.row_of[i]));
    return WEFT_OK;
}
