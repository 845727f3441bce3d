/* A fabric's resistance to bending. hinge_law.c has the law. */
#include "forces/bending.h"

#include "model/rest_shape.h"

enum { PACKETS_PER_TASK = 128 };

/* 1/s. Across a flat sheet, bending has only the mass beside it. The fast factor may leave out the
 * long couplings of a hinge whose tips vibrate more slowly than this: at a step of 1/60 s that
 * costs a few iterations, and saves seven eighths of the arithmetic. */
static const double LIGHT_FREQUENCY = 600;

typedef struct bending_term {
    weft_bending bending;
    weft_hinge_place *places;
    double **creases;     /* [hinge] among the layout's */
    double *yield_angles; /* [hinge] */
    bool can_yield;
} bending_term;

static const weft_bending *bending_of(const weft_term *term) {
    return &((const bending_term *)term->data)->bending;
}

static const weft_bending_kernels *kernels_of(const weft_term *term) {
    return WEFT_KERNELS(weft_bending, term->layout->path);
}

static bool is_present(const weft_term *term) {
    const weft_bending *bending = bending_of(term);
    for (int32_t hinge = 0; hinge < bending->count; hinge++) {
        const weft_hinge_place place = ((const bending_term *)term->data)->places[hinge];
        for (int32_t s = 0; s < 2; s++) {
            const weft_fabric *fabric = weft_fabric_of(place.cloth, place.corners[s] / 3);
            if (fabric->bending > 0 || weft_weft_bending(fabric) > 0) return true;
        }
    }
    return false;
}

static bool compile(weft_term *term, weft_arena *arena) {
    bending_term *self = term->data = WEFT_NEW(arena, bending_term, 1);
    if (!self || !weft_find_hinges(&self->bending, &self->places, term->layout, arena))
        return false;
    const weft_model *model = term->model;
    self->creases = WEFT_NEW(arena, double *, self->bending.count);
    self->yield_angles = WEFT_NEW(arena, double, self->bending.count);
    size_t *first_edges = WEFT_NEW(arena, size_t, model->cloth_count + 1);
    if (arena->failed) return false;
    for (int32_t c = 0; c < model->cloth_count; c++)
        first_edges[c + 1] = first_edges[c] + model->cloths[c].edges.count;
    for (int32_t hinge = 0; hinge < self->bending.count; hinge++) {
        const weft_hinge_place place = self->places[hinge];
        self->creases[hinge] = term->layout->creases + first_edges[place.cloth - model->cloths] +
                               (place.edge - place.cloth->edges.items);
    }
    return true;
}

static void update(const weft_term *term, weft_edits edits) {
    bending_term *self = term->data;
    if (edits & (WEFT_EDIT_MATERIALS | WEFT_EDIT_PARTICLES))
        weft_stiffen_hinges(&self->bending, self->places, term->layout);
    if (!(edits & WEFT_EDIT_MATERIALS)) return;
    weft_set_rest_angles(&self->bending, self->places, term->layout);
    self->can_yield = false;
    for (int32_t hinge = 0; hinge < self->bending.count; hinge++) {
        self->yield_angles[hinge] = weft_yield_angle(term->layout, self->places[hinge]);
        self->can_yield |= isfinite(self->yield_angles[hinge]) != 0;
    }
}

/* -1 where it has no such column. */
static void find_columns(const weft_bending *bending, int32_t hinge,
                         int32_t rows[WEFT_HINGE_COLUMNS]) {
    for (int32_t column = 0; column < WEFT_HINGE_COLUMNS; column++) rows[column] = -1;
    for (int32_t s = 0; s < 2; s++) {
        const weft_hinge_side *side = &bending->hinges[hinge].sides[s];
        for (int32_t edge = 0; edge < 3; edge++)
            for (int32_t k = 0; k < 4; k++)
                rows[side->columns[edge][k]] = bending->hinges[side->hinges[edge]].rows[k];
    }
}

/* N/m: of a hinge against the move of a tip, when it is at rest. */
static double tip_stiffness(const weft_term *term, int32_t hinge) {
    const weft_hinge_side *sides = bending_of(term)->hinges[hinge].sides;
    const weft_hinge_place place = ((const bending_term *)term->data)->places[hinge];
    const weft_cloth_record *cloth = place.cloth;
    const vec3 origin = weft_rest_position(cloth, place.edge->ends[0]);
    const vec3 along =
        vec3_unit(vec3_subtract(weft_rest_position(cloth, place.edge->ends[1]), origin));
    double height = INFINITY;
    for (int32_t s = 0; s < 2; s++) {
        if (place.corners[s] < 0) continue;
        const vec3 tip = weft_rest_position(cloth, cloth->view.triangles[place.corners[s]]);
        height = fmin(height, cloth->flat_corners
                                  ? weft_place_tip(cloth, place.corners[s], 0).height
                                  : vec3_length(vec3_cross(along, vec3_subtract(tip, origin))));
    }
    return (sides[0].stiffness[0] + sides[1].stiffness[0]) / (height * height);
}

static void list_pairs(const weft_term *term, weft_pairs *pairs) {
    const weft_bending *bending = bending_of(term);
    const weft_hinge_place *places = ((const bending_term *)term->data)->places;
    const double *inverse_mass = term->layout->inverse_mass;
    weft_firm_seams(bending, INFINITY);
    for (int32_t hinge = 0; hinge < bending->count; hinge++) {
        int32_t rows[WEFT_HINGE_COLUMNS];
        find_columns(bending, hinge, rows);
        const double squared =
            tip_stiffness(term, hinge) * fmax(inverse_mass[rows[2]], inverse_mass[rows[3]]);
        const double stiffness =
            squared > LIGHT_FREQUENCY * LIGHT_FREQUENCY ? WEFT_UNKNOWN_STIFFNESS : WEFT_NEGLIGIBLE;
        /* The other pairs are edges, or are listed by the hinges next to this one. */
        weft_pairs_add(pairs, rows[2], rows[3], stiffness);
        if (places[hinge].edge->corners[1] < 0) /* the far tip of a seam has no edge to its ends */
            for (int32_t end = 0; end < 2; end++)
                weft_pairs_add(pairs, rows[end], rows[3], stiffness);
        for (int32_t column = 4; column < WEFT_HINGE_COLUMNS; column++)
            if (rows[column] >= 0)
                weft_pairs_add(pairs, rows[column < 6 ? 3 : 2], rows[column], stiffness);
    }
}

static bool bind(weft_term *term, const weft_pattern *pattern, weft_arena *arena) {
    weft_bending *bending = &((bending_term *)term->data)->bending;
    bending->slots = weft_arena_allocate(arena, bending->count, sizeof *bending->slots);
    if (!bending->slots) return false;
    for (int32_t hinge = 0; hinge < bending->count; hinge++) {
        int32_t rows[WEFT_HINGE_COLUMNS];
        find_columns(bending, hinge, rows);
        for (int32_t k = 0; k < 4; k++)
            for (int32_t column = 0; column < WEFT_HINGE_COLUMNS; column++)
                bending->slots[hinge][k][column] =
                    rows[column] < 0 ? INT32_MAX
                                     : weft_pattern_slot(pattern, rows[k], rows[column]);
    }
    return true;
}

/* Of an angle that is within a turn and a half. */
static double within_half_turn(double angle) {
    return fabs(angle) > M_PI ? angle - copysign(2 * M_PI, angle) : angle;
}

typedef struct measurement {
    const weft_term *term;
    const weft_evaluation *at;
    int32_t packets;
} measurement;

static void measure_task(void *context, int32_t task, int32_t worker) {
    (void)worker;
    const measurement *job = context;
    const int32_t first = task * PACKETS_PER_TASK, end = first + PACKETS_PER_TASK;
    kernels_of(job->term)->measure(bending_of(job->term), job->at,
                                   (weft_range){first, end < job->packets ? end : job->packets});
    if (!job->term->layout->has_creases) return;
    const bending_term *self = job->term->data;
    for (int32_t hinge = first * WEFT_PACKET;
         hinge < end * WEFT_PACKET && hinge < self->bending.count; hinge++) {
        double *bend = &self->bending.angles[hinge].bend;
        *bend = within_half_turn(*bend - *self->creases[hinge]);
    }
}

static double age_of_seams(const weft_term *term, const weft_evaluation *at) {
    return term->layout->state->has_bare_seams ? -INFINITY : weft_age_at(term->model, at->time);
}

static void prepare(const weft_term *term, const weft_evaluation *at) {
    weft_firm_seams(bending_of(term), age_of_seams(term, at));
    const int32_t packets = (bending_of(term)->count + WEFT_PACKET - 1) / WEFT_PACKET;
    weft_parallel_for(term->layout->pool, (packets + PACKETS_PER_TASK - 1) / PACKETS_PER_TASK,
                      measure_task, &(measurement){term, at, packets});
}

static void rate_gradient_task(void *context, int32_t task, int32_t worker) {
    (void)worker;
    const measurement *job = context;
    const weft_bending *bending = bending_of(job->term);
    kernels_of(job->term)->measure_rate_gradients(bending, job->at,
                                                  weft_row_task(bending->count, task));
}

static void prepare_exact(weft_term *term, const weft_evaluation *at) {
    weft_bending *bending = &((bending_term *)term->data)->bending;
    if (!bending->rate_gradients)
        bending->rate_gradients =
            weft_arena_allocate(&term->arena, bending->count, sizeof *bending->rate_gradients);
    if (!bending->rate_gradients) return;
    weft_parallel_for(term->layout->pool, weft_row_task_count(bending->count), rate_gradient_task,
                      &(measurement){term, .at = at});
}

/* The return mapping of perfect plasticity. */
bool weft_yield_hinges(const weft_term *term, const weft_evaluation *at) {
    const bending_term *self = term->data;
    if (!self->can_yield) return false;
    prepare(term, at);
    bool any = false;
    for (int32_t hinge = 0; hinge < self->bending.count; hinge++) {
        const double bend = self->bending.angles[hinge].bend;
        if (!(fabs(bend) > self->yield_angles[hinge])) continue;
        *self->creases[hinge] = within_half_turn(*self->creases[hinge] + bend -
                                                 copysign(self->yield_angles[hinge], bend));
        any = true;
    }
    return any;
}

static void add_force(const weft_term *term, const weft_evaluation *at, weft_range rows,
                      double *f) {
    (void)at;
    kernels_of(term)->add_force(bending_of(term), rows, f);
}

static void add_jacobian(const weft_term *term, const weft_evaluation *at, weft_range rows,
                         const weft_assembly *assembly) {
    kernels_of(term)->add_jacobian(bending_of(term), at, rows, assembly);
}

static double energy(const weft_term *term, const weft_evaluation *at) {
    const weft_bending *bending = bending_of(term);
    double total = 0;
    prepare(term, at);
    for (int32_t hinge = 0; hinge < bending->count; hinge++)
        for (int32_t s = 0; s < 2; s++) {
            const weft_hinge_side *side = &bending->hinges[hinge].sides[s];
            for (int32_t edge = 0; edge < 3; edge++)
                total += bending->angles[hinge].bend * side->stiffness[edge] *
                         bending->angles[side->hinges[edge]].bend / 2;
        }
    return total;
}

/* Gershgorin's bound on K makes each hinge a spring of its own. */
static void add_rates(const weft_term *term, const weft_evaluation *at, const weft_rates *rates) {
    const weft_bending *bending = bending_of(term);
    prepare(term, at);
    weft_firm_seams(bending, INFINITY);
    for (int32_t hinge = 0; hinge < bending->count; hinge++) {
        double stiffness = 0, damping = 0, lever = 0;
        for (int32_t s = 0; s < 2; s++) {
            const weft_hinge_side *side = &bending->hinges[hinge].sides[s];
            for (int32_t edge = 0; edge < 3; edge++) {
                stiffness += fabs(side->stiffness[edge]);
                damping += fabs(side->stiffness[edge]) * side->damping;
            }
        }
        vec3 gradient[4];
        weft_hinge_gradient(bending->tips[hinge], gradient);
        for (int32_t k = 0; k < 4; k++) lever += vec3_length(gradient[k]);
        for (int32_t k = 0; k < 4; k++) {
            const double reach = lever * vec3_length(gradient[k]);
            weft_add_rates(term->layout, rates, bending->hinges[hinge].rows[k], reach * stiffness,
                           reach * damping);
        }
    }
}

static size_t count_constants(const weft_term *term) {
    return weft_count_hinge_constants(bending_of(term));
}

static void list_constants(const weft_term *term, double *values, int32_t *rows) {
    weft_list_hinge_constants(bending_of(term), values, rows);
}

static void add_slopes(const weft_term *term, const weft_evaluation *at, const double *multiplier,
                       double weight, double *slopes) {
    prepare(term, at);
    weft_add_hinge_slopes(bending_of(term), age_of_seams(term, at), multiplier, weight, slopes);
}

const weft_force_type weft_bending_force = {
    .name = "bending",
    .is_present = is_present,
    .compile = compile,
    .bind = bind,
    .list_pairs = list_pairs,
    .update = update,
    .prepare = prepare,
    .prepare_exact = prepare_exact,
    .add_force = add_force,
    .add_jacobian = add_jacobian,
    .energy = energy,
    .add_rates = add_rates,
    .count_constants = count_constants,
    .list_constants = list_constants,
    .add_slopes = add_slopes,
};
