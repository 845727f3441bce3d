#include "world/mechanics.h"

#include "model/attachment.h"

#include <string.h>

/* With fewer, a thread costs more than it saves. */
enum { ROWS_PER_THREAD = 400 };

#define ADDRESS_OF_FORCE(name) &weft_##name##_force,
static const weft_force_type *const BUILT_IN[] = {WEFT_FOR_EACH_FORCE(ADDRESS_OF_FORCE)};

int32_t weft_useful_threads(const weft_model *model, const weft_settings *settings) {
    const int32_t asked =
        settings->threads == WEFT_AUTO ? weft_available_cores() : settings->threads;
    const double worthwhile = fmax(1, model->particle_count / (double)ROWS_PER_THREAD);
    return (int32_t)fmin(fmin(asked, WEFT_MAX_THREADS), worthwhile);
}

static bool bind_term(const weft_mechanics *mechanics, weft_term *term) {
    return !term->type->bind || term->type->bind(term, &mechanics->pattern, &term->arena);
}

static bool compile_term(const weft_mechanics *mechanics, weft_term *term) {
    weft_arena_release(&term->arena);
    term->data = NULL;
    if (term->type->compile && !term->type->compile(term, &term->arena)) return false;
    if (term->type->update) term->type->update(term, WEFT_EDIT_ALL);
    return !mechanics->has_pattern || bind_term(mechanics, term);
}

bool weft_mechanics_create(weft_mechanics *mechanics, const weft_model *model,
                           const weft_state *state, weft_thread_pool *pool) {
    const int32_t built_in = WEFT_COUNT_OF(BUILT_IN), count = built_in + model->force_count;
    *mechanics = (weft_mechanics){.pool = pool};
    weft_arena *arena = &mechanics->arena;
    weft_layout *layout = &mechanics->layout;
    weft_contact_stage *contact = &mechanics->contact;
    mechanics->terms = WEFT_NEW(arena, weft_term, count);
    mechanics->acting = WEFT_NEW(arena, const weft_term *, count);
    contact->discs = (weft_discs){.layout = layout, .arena = arena};
    if (!weft_layout_create(layout, arena, model, state, pool) ||
        !weft_solids_create(&contact->solids, arena, layout) ||
        !weft_pipeline_create(&contact->pipeline, layout))
        return false;
    mechanics->pin_forces = WEFT_NEW(arena, double, 3 * layout->stride);
    if (!mechanics->pin_forces) return false;
    for (int32_t i = 0; i < count; i++) {
        const weft_force_type *type = i < built_in ? BUILT_IN[i] : &weft_custom_force;
        weft_term *term = &mechanics->terms[mechanics->term_count++];
        *term = (weft_term){type, type->name, layout, model, contact, .instance = i - built_in};
        if (!compile_term(mechanics, term)) return false;
    }
    return true;
}

void weft_mechanics_release(weft_mechanics *mechanics) {
    for (int32_t i = 0; i < mechanics->term_count; i++)
        weft_arena_release(&mechanics->terms[i].arena);
    weft_pipeline_release(&mechanics->contact.pipeline);
    weft_arena_release(&mechanics->arena);
    *mechanics = (weft_mechanics){0};
}

bool weft_mechanics_update_terms(weft_mechanics *mechanics, weft_edits edits) {
    weft_layout_update(&mechanics->layout, edits);
    if (edits & (WEFT_EDIT_PARTICLES | WEFT_EDIT_SPRINGS | WEFT_EDIT_MATERIALS))
        mechanics->has_stiffness = false;
    for (int32_t i = 0; i < mechanics->term_count; i++) {
        weft_term *term = &mechanics->terms[i];
        if (edits & term->type->compiles_after) {
            if (!compile_term(mechanics, term)) return false;
        } else if (term->type->update) {
            term->type->update(term, edits);
        }
    }
    return true;
}

bool weft_mechanics_update(weft_mechanics *mechanics, weft_edits edits) {
    if (!weft_mechanics_update_terms(mechanics, edits)) return false;
    weft_pipeline *pipeline = &mechanics->contact.pipeline;
    if (edits & (WEFT_EDIT_MATERIALS | WEFT_EDIT_COLLIDERS) && weft_pipeline_has_work(pipeline))
        weft_pipeline_measure(pipeline);
    return !pipeline->arena.failed;
}

static void list_acting_terms(weft_mechanics *mechanics) {
    mechanics->acting_count = 0;
    for (int32_t i = 0; i < mechanics->term_count; i++) {
        const weft_term *term = &mechanics->terms[i];
        if (term->type->is_present(term)) mechanics->acting[mechanics->acting_count++] = term;
    }
}

void weft_mechanics_choose_terms(weft_mechanics *mechanics, bool implicit) {
    weft_contact_stage *contact = &mechanics->contact;
    contact->uses_pipeline = implicit && weft_pipeline_has_work(&contact->pipeline);
    contact->uses_solids = !implicit && contact->solids.sweep.solid_count > 0;
    list_acting_terms(mechanics);
}

void weft_mechanics_add_explicit_terms(weft_mechanics *mechanics) {
    mechanics->contact.uses_solids = mechanics->contact.solids.sweep.solid_count > 0;
    list_acting_terms(mechanics);
}

static bool build_pattern(const weft_mechanics *mechanics, weft_pattern *pattern,
                          weft_arena *arena) {
    weft_pairs pairs = {0};
    for (int32_t i = 0; i < mechanics->term_count; i++) {
        const weft_term *term = &mechanics->terms[i];
        if (term->type->list_pairs) term->type->list_pairs(term, &pairs);
    }
    return weft_pattern_build(pattern, arena, mechanics->layout.rows, &pairs);
}

bool weft_mechanics_need_pattern(weft_mechanics *mechanics) {
    if (mechanics->has_pattern) return true;
    const weft_layout *layout = &mechanics->layout;
    mechanics->places = WEFT_NEW(&mechanics->arena, vec3, layout->rows);
    if (!mechanics->places || !build_pattern(mechanics, &mechanics->pattern, &mechanics->arena))
        return false;
    for (int32_t row = 0; row < layout->rows; row++)
        mechanics->places[row] = weft_row_particle(layout, row)->home;
    for (int32_t i = 0; i < mechanics->term_count; i++)
        if (!bind_term(mechanics, &mechanics->terms[i])) return false;
    mechanics->has_pattern = mechanics->has_stiffness = true;
    return true;
}

bool weft_mechanics_need_stiffness(weft_mechanics *mechanics) {
    if (mechanics->has_stiffness) return true;
    weft_arena scratch = {0};
    weft_pattern fresh;
    mechanics->has_stiffness = build_pattern(mechanics, &fresh, &scratch);
    if (mechanics->has_stiffness)
        WEFT_COPY_ITEMS(mechanics->pattern.stiffness, fresh.stiffness,
                        fresh.graph.start[fresh.graph.count]);
    weft_arena_release(&scratch);
    return mechanics->has_stiffness;
}

bool weft_mechanics_ran_out_of_memory(const weft_mechanics *mechanics) {
    for (int32_t i = 0; i < mechanics->term_count; i++)
        if (mechanics->terms[i].arena.failed) return true;
    return mechanics->arena.failed || mechanics->contact.pipeline.arena.failed;
}

void weft_mechanics_drive(const weft_mechanics *mechanics, double time, double *x, double *v) {
    const weft_layout *layout = &mechanics->layout;
    if (layout->model->drive_count == 0) return;
    weft_drive_cursor cursor;
    weft_start_cursor(&cursor, time);
    for (int32_t i = 0; i < layout->fixed_count; i++) {
        const int32_t row = layout->fixed_rows[i];
        if (!weft_row_particle(layout, row)->drive) continue;
        const weft_moving_point place = weft_pin_target(&cursor, layout, row);
        weft_row_set(layout, x, row, place.x);
        weft_row_set(layout, v, row, place.v);
    }
}

static void prepare_terms(const weft_mechanics *mechanics, const weft_evaluation *at) {
    for (int32_t i = 0; i < mechanics->acting_count; i++) {
        const weft_term *term = mechanics->acting[i];
        if (term->type->prepare) term->type->prepare(term, at);
    }
}

typedef struct force_job {
    const weft_mechanics *mechanics;
    const weft_evaluation *at;
    double *a;
    const weft_sum *then;
    int32_t count;
} force_job;

static weft_range shifted(weft_range rows, int32_t by) {
    return (weft_range){rows.first + by, rows.end + by};
}

static void sum_forces(const force_job *job, weft_range rows) {
    const weft_mechanics *mechanics = job->mechanics;
    for (int32_t c = 0; c < 3; c++)
        memset(job->a + c * mechanics->layout.stride + rows.first, 0,
               (rows.end - rows.first) * sizeof(double));
    for (int32_t i = 0; i < mechanics->acting_count; i++)
        mechanics->acting[i]->type->add_force(mechanics->acting[i], job->at, rows, job->a);
}

static void accelerate_tile(void *context, int32_t tile, int32_t worker) {
    (void)worker;
    const force_job *job = context;
    const weft_mechanics *mechanics = job->mechanics;
    const weft_layout *layout = &mechanics->layout;
    const weft_vector_kernels *kernels = WEFT_KERNELS(weft_vector, layout->path);
    const weft_range rows = weft_layout_tile(layout, tile);
    sum_forces(job, rows);
    for (int32_t c = 0; c < 3; c++) {
        double *plane = job->a + c * layout->stride;
        if (mechanics->watches_pins && layout->has_pin[tile])
            WEFT_COPY_ITEMS(mechanics->pin_forces + c * layout->stride + rows.first,
                            plane + rows.first, rows.end - rows.first);
        kernels->multiply(plane, plane, layout->inverse_mass, rows);
        for (int32_t i = 0; i < job->count; i++)
            kernels->sum(&job->then[i], shifted(rows, c * layout->stride));
    }
}

void weft_mechanics_accelerate(const weft_mechanics *mechanics, const weft_evaluation *at,
                               double *a, const weft_sum *then, int32_t count) {
    prepare_terms(mechanics, at);
    weft_parallel_for(mechanics->pool, mechanics->layout.tile_count, accelerate_tile,
                      &(force_job){mechanics, at, a, then, count});
}

static void load_pins_of_tile(void *context, int32_t tile, int32_t worker) {
    (void)worker;
    const force_job *job = context;
    const weft_layout *layout = &job->mechanics->layout;
    if (layout->has_pin[tile]) sum_forces(job, weft_layout_tile(layout, tile));
}

void weft_mechanics_load_pins(const weft_mechanics *mechanics, const weft_evaluation *at) {
    if (mechanics->layout.pin_count == 0) return;
    prepare_terms(mechanics, at);
    weft_parallel_for(mechanics->pool, mechanics->layout.tile_count, load_pins_of_tile,
                      &(force_job){mechanics, at, mechanics->pin_forces, NULL, 0});
}

typedef struct assembly_job {
    const weft_mechanics *mechanics;
    const weft_evaluation *at;
    double mass_weight;
    const weft_assembly *assembly;
} assembly_job;

static void assemble_tile(void *context, int32_t tile, int32_t worker) {
    (void)worker;
    const assembly_job *job = context;
    const weft_mechanics *mechanics = job->mechanics;
    const weft_range rows = weft_layout_tile(&mechanics->layout, tile);
    const weft_range real_rows = weft_real_rows(&mechanics->layout, rows);
    weft_matrix_clear_rows(job->assembly->matrix, real_rows);
    for (int32_t row = real_rows.first; row < real_rows.end; row++) {
        double *diagonal = weft_matrix_diagonal(job->assembly->matrix, row);
        diagonal[0] = diagonal[4] = diagonal[8] = job->mass_weight * mechanics->layout.mass[row];
    }
    for (int32_t i = 0; i < mechanics->acting_count; i++) {
        const weft_term *term = mechanics->acting[i];
        if (term->type->add_jacobian) term->type->add_jacobian(term, job->at, rows, job->assembly);
    }
}

void weft_mechanics_assemble(const weft_mechanics *mechanics, const weft_evaluation *at,
                             double mass_weight, const weft_assembly *assembly) {
    const weft_layout *layout = &mechanics->layout;
    prepare_terms(mechanics, at);
    for (int32_t i = 0; weft_wants_curvature(assembly) && i < mechanics->acting_count; i++) {
        weft_term *term = &mechanics->terms[mechanics->acting[i] - mechanics->terms];
        if (term->type->prepare_exact) term->type->prepare_exact(term, at);
    }
    weft_parallel_for(mechanics->pool, layout->tile_count, assemble_tile,
                      &(assembly_job){mechanics, at, mass_weight, assembly});
    weft_matrix_clear_lists(assembly->matrix);
    for (int32_t i = 0; i < mechanics->acting_count; i++) {
        const weft_term *term = mechanics->acting[i];
        if (term->type->add_couplings) term->type->add_couplings(term, at, assembly);
    }
    weft_matrix_index_contacts(assembly->matrix);
    if (assembly->has_fixed_columns) return;
    for (int32_t i = 0; i < layout->fixed_count; i++)
        weft_matrix_isolate_row(assembly->matrix, layout->fixed_rows[i]);
}

weft_largest_rates weft_mechanics_rates(const weft_mechanics *mechanics, const weft_evaluation *at,
                                        const weft_rates *rates) {
    const int32_t stride = mechanics->layout.stride;
    memset(rates->frequency_squared, 0, stride * sizeof(double));
    memset(rates->damping, 0, stride * sizeof(double));
    for (int32_t i = 0; i < mechanics->acting_count; i++) {
        const weft_term *term = mechanics->acting[i];
        if (term->type->add_rates) term->type->add_rates(term, at, rates);
    }
    return (weft_largest_rates){weft_max_abs(mechanics->pool, stride, rates->frequency_squared),
                                weft_max_abs(mechanics->pool, stride, rates->damping)};
}
