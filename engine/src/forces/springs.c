/* Damped springs between particles. spring_kernels.c has their law. */
#include "contact/stage.h"
#include "forces/spring_packets.h"

#include <string.h>

/* Contact needs to know the tension of inextensible cloth, which the projection finds too late. So
 * where the pipeline acts, its threads are also springs, which hold a strip of it at this
 * acceleration with their strain, or with the least strain below. */
static const double THREAD_ACCELERATION = 100, LEAST_THREAD_STRAIN = 1e-3; /* m/s^2 */

typedef struct springs {
    weft_spring_packets packets;
    weft_spring_record *with_threads; /* or NULL */
    weft_spring_packets packets_with_threads;
    /* Under xspringies a fixed mass does not move, but damping sees the velocity that it stores. */
    bool uses_stored_velocity;
    double *seen_v;
} springs;

static bool is_present(const weft_term *term) {
    return term->model->spring_count > 0;
}

/* NULL if no cloth is inextensible. */
static weft_spring_record *stiffen_threads(const weft_model *model, weft_arena *arena) {
    weft_spring_record *records = NULL;
    for (int32_t c = 0; c < model->cloth_count; c++) {
        const weft_cloth_record *cloth = &model->cloths[c];
        if (cloth->material.inextensible == 0) continue;
        if (!records) records = WEFT_COPY(arena, model->springs, model->spring_count);
        if (!records) return NULL;
        /* The strip is one spacing wide and root(count) long, and the spacing cancels. */
        const double strain = fmax(cloth->material.inextensible, LEAST_THREAD_STRAIN);
        const double load =
            cloth->material.density * sqrt(cloth->view.particle_count) * THREAD_ACCELERATION;
        for (int32_t i = 0; i < cloth->view.spring_count; i++) {
            weft_spring_record *spring = &records[cloth->view.first_spring + i];
            if (spring->role == WEFT_STRUCTURAL && spring->rest > 0)
                spring->stiffness = load * spring->rest / strain;
        }
    }
    return records;
}

static const weft_spring_packets *packets_of(const weft_term *term) {
    const springs *self = term->data;
    return self->with_threads && term->contact->uses_pipeline ? &self->packets_with_threads
                                                              : &self->packets;
}

static bool compile(weft_term *term, weft_arena *arena) {
    springs *self = term->data = WEFT_NEW(arena, springs, 1);
    if (!self) return false;
    self->seen_v =
        WEFT_NEW(arena, double, term->model->dimensions == 2 ? 3 * term->layout->stride : 0);
    if (weft_pipeline_has_work(&term->contact->pipeline))
        self->with_threads = stiffen_threads(term->model, arena);
    return weft_pack_springs(&self->packets, arena, term->layout, term->model->springs) &&
           (!self->with_threads || weft_pack_springs(&self->packets_with_threads, arena,
                                                     term->layout, self->with_threads));
}

static vec3 stored_velocity(const weft_term *term, int32_t row) {
    return term->layout->state->velocities[term->layout->index_of[row]];
}

static void update(const weft_term *term, weft_edits edits) {
    (void)edits;
    springs *self = term->data;
    self->uses_stored_velocity = false;
    if (!weft_follows_xspringies(term->model)) return;
    for (int32_t i = 0; i < term->layout->fixed_count; i++)
        if (vec3_length(stored_velocity(term, term->layout->fixed_rows[i])) > 0)
            self->uses_stored_velocity = true;
}

static void prepare(const weft_term *term, const weft_evaluation *at) {
    const springs *self = term->data;
    const weft_layout *layout = term->layout;
    if (!self->uses_stored_velocity) return;
    memcpy(self->seen_v, at->v, sizeof(double) * 3 * layout->stride);
    for (int32_t i = 0; i < layout->fixed_count; i++)
        weft_row_set(layout, self->seen_v, layout->fixed_rows[i],
                     stored_velocity(term, layout->fixed_rows[i]));
}

static weft_evaluation as_seen(const springs *self, const weft_evaluation *at) {
    weft_evaluation seen = *at;
    if (self->uses_stored_velocity) seen.v = self->seen_v;
    return seen;
}

static bool bind(weft_term *term, const weft_pattern *pattern, weft_arena *arena) {
    springs *self = term->data;
    return weft_bind_springs(&self->packets, arena, pattern) &&
           (!self->with_threads || weft_bind_springs(&self->packets_with_threads, arena, pattern));
}

static int32_t end_row(const weft_term *term, int32_t spring, int32_t end) {
    return term->layout->row_of[term->model->springs[spring].ends[end]];
}

static void list_pairs(const weft_term *term, weft_pairs *pairs) {
    const springs *self = term->data;
    const weft_spring_record *records =
        self->with_threads ? self->with_threads : term->model->springs;
    for (int32_t s = 0; s < term->model->spring_count; s++)
        weft_pairs_add(pairs, end_row(term, s, 0), end_row(term, s, 1), records[s].stiffness);
}

static void add_force(const weft_term *term, const weft_evaluation *at, weft_range rows,
                      double *f) {
    const springs *self = term->data;
    const weft_evaluation seen = as_seen(self, at);
    WEFT_KERNELS(weft_spring, term->layout->path)->add_force(packets_of(term), &seen, rows, f);
}

static void add_jacobian(const weft_term *term, const weft_evaluation *at, weft_range rows,
                         const weft_assembly *assembly) {
    const springs *self = term->data;
    const weft_evaluation seen = as_seen(self, at);
    WEFT_KERNELS(weft_spring, term->layout->path)
        ->add_jacobian(packets_of(term), &seen, rows, assembly);
}

static double energy(const weft_term *term, const weft_evaluation *at) {
    double total = 0;
    for (int32_t s = 0; s < term->model->spring_count; s++) {
        const weft_spring_record *spring = &term->model->springs[s];
        const double stretch =
            vec3_distance(weft_row_get(term->layout, at->x, end_row(term, s, 0)),
                          weft_row_get(term->layout, at->x, end_row(term, s, 1))) -
            spring->rest;
        total += spring->stiffness * stretch * stretch / 2;
    }
    return total;
}

/* Whichever way the springs point, no frequency squared passes the largest sum, over the springs at
 * a particle, of k (1 / m + 1 / m'). */
static void add_rates(const weft_term *term, const weft_evaluation *at, const weft_rates *rates) {
    (void)at;
    const double *inverse_mass = term->layout->inverse_mass;
    for (int32_t s = 0; s < term->model->spring_count; s++) {
        const weft_spring_record *spring = &term->model->springs[s];
        const int32_t rows[2] = {end_row(term, s, 0), end_row(term, s, 1)};
        const double inverse_mass_sum = inverse_mass[rows[0]] + inverse_mass[rows[1]];
        for (int32_t end = 0; end < 2; end++) {
            if (inverse_mass[rows[end]] == 0) continue;
            rates->frequency_squared[rows[end]] += fabs(spring->stiffness) * inverse_mass_sum;
            rates->damping[rows[end]] += fabs(spring->damping) * inverse_mass_sum;
        }
    }
}

const weft_force_type weft_springs_force = {
    .name = "springs",
    .is_present = is_present,
    .runs_on_gpu = true,
    .compile = compile,
    .compiles_after = WEFT_EDIT_SPRINGS | WEFT_EDIT_MATERIALS,
    .update = update,
    .bind = bind,
    .list_pairs = list_pairs,
    .prepare = prepare,
    .add_force = add_force,
    .add_jacobian = add_jacobian,
    .energy = energy,
    .add_rates = add_rates,
    .is_internal = true,
};
