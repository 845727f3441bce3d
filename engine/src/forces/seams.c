/* Each stitch is a spring that is wound in. With g the gap from its point on an edge to its
 * vertex and r its present length,
 *
 *     E = k/2 (|g| - r)^2,
 *
 * which is quadratic once r is 0. Until then it pushes too, and so brakes the panels before they
 * meet. The stitches of a cloth all shorten in proportion, so the two sides of a gathered seam meet
 * everywhere at once. It is soft until it is nearly shut: a stiff one would drive a gather into
 * loops that lock, and force cloth past a limb instead of letting it slide. Loose panels would fall
 * past the body in that time, so the cloth's weight is borne for it until they are nearly shut.
 * They would also fly on past their seams and twist them, so until then the cloth is dragged toward
 * the velocity that it started with.
 *
 * A cloth of springs bends across a seam by the springs that it would have if it were welded. They
 * follow the same law. A fabric has hinges there instead: see hinge_law.c. */
#include "forces/force.h"

#include "model/fabric_shape.h"
#include "model/seam_edges.h"

/* Weight returns between these shares of the time that closing takes. */
static const double FIRST_WEIGHT = 0.75, FULL_WEIGHT = WEFT_SEWING_OVER;

/* The drag, over the mass. It ends as the weight is back in full. */
static const double DRAG = 25; /* 1/s */

typedef struct stitch {
    int32_t rows[3], cloth;
    double weights[3]; /* g is the sum of these times the positions */
    double stiffness, softness, first_length, last_length;
    bool is_bend_spring;
} stitch;

typedef struct seams {
    int32_t count;
    stitch *stitches;
    weft_closing *closings; /* [cloth] */
    int32_t *cloth_of;      /* [row] 1 + the sewn cloth that it belongs to, or 0 */
} seams;

/* Each side of a seam has half of the spring between the tips of two triangles. */
static void add_bend_springs(seams *self, const weft_cloth_record *cloth, int32_t index,
                             const int32_t *row_of) {
    for (int32_t e = 0; e < cloth->edges.count; e++) {
        const int32_t partner = weft_hinged_partner(cloth, e);
        if (partner < 0) continue;
        const int32_t own = cloth->view.triangles[cloth->edges.items[e].corners[0]];
        const int32_t other = cloth->view.triangles[cloth->edges.items[partner].corners[0]];
        const double factor = (weft_map_at(cloth, WEFT_MAP_BENDING, own) +
                               weft_map_at(cloth, WEFT_MAP_BENDING, other)) /
                              2;
        const double span =
            weft_span_across_seam(cloth, e, cloth->material.seam_angle * M_PI / 180);
        self->stitches[self->count++] =
            (stitch){.rows = {row_of[own], row_of[other], row_of[other]},
                     .cloth = index,
                     .weights = {1, -1, 0},
                     .stiffness = factor * cloth->material.bend / 2,
                     .first_length = span,
                     .last_length = span,
                     .is_bend_spring = true};
    }
}

static size_t count_elements(const weft_cloth_record *cloth) {
    size_t count = cloth->stitch_count;
    if (cloth->material.fabric_count > 0 || count == 0) return count;
    for (int32_t e = 0; e < cloth->edges.count; e++)
        if (weft_hinged_partner(cloth, e) >= 0) count++;
    return count;
}

static void add_cloth(const weft_term *term, int32_t index) {
    seams *self = term->data;
    const weft_cloth_record *cloth = &term->model->cloths[index];
    const int32_t *row_of = term->layout->row_of + cloth->view.first_particle;
    const double stiffness = weft_stitch_stiffness(&cloth->material);
    const double softness = weft_stitch_softness(term->model, cloth);
    for (int32_t i = 0; i < cloth->stitch_count; i++) {
        const weft_stitch *s = &cloth->stitches[i];
        if (!weft_stitch_holds(term->model, cloth, i)) continue;
        self->stitches[self->count++] =
            (stitch){.rows = {row_of[s->vertex], row_of[s->between[0]], row_of[s->between[1]]},
                     .cloth = index,
                     .weights = {1, s->along - 1, -s->along},
                     .stiffness = stiffness,
                     .softness = softness,
                     .first_length = cloth->stitch_gaps[i],
                     .last_length = weft_last_length(cloth, i)};
    }
    if (cloth->material.fabric_count == 0) add_bend_springs(self, cloth, index, row_of);
    self->closings[index] = weft_closing_of(term->model, cloth);
    for (int32_t i = 0; i < cloth->view.particle_count; i++) self->cloth_of[row_of[i]] = index + 1;
}

static bool compile(weft_term *term, weft_arena *arena) {
    const weft_model *model = term->model;
    size_t count = 0;
    for (int32_t c = 0; c < model->cloth_count; c++) count += count_elements(&model->cloths[c]);
    if (count == 0) return true;
    const seams self = {0, WEFT_NEW(arena, stitch, count),
                        WEFT_NEW(arena, weft_closing, model->cloth_count),
                        WEFT_NEW(arena, int32_t, term->layout->rows)};
    term->data = WEFT_COPY(arena, &self, 1);
    if (arena->failed) return false;
    for (int32_t c = 0; c < model->cloth_count; c++)
        if (model->cloths[c].stitch_count > 0) add_cloth(term, c);
    return true;
}

static bool is_present(const weft_term *term) {
    return term->data != NULL;
}

static void list_pairs(const weft_term *term, weft_pairs *pairs) {
    const seams *self = term->data;
    for (int32_t i = 0; self && i < self->count; i++) {
        const stitch *t = &self->stitches[i];
        if (t->is_bend_spring) {
            weft_pairs_add(pairs, t->rows[0], t->rows[1],
                           t->stiffness * term->model->cloths[t->cloth].material.seam_bending);
            continue;
        }
        for (int32_t k = 0; k < 3; k++)
            weft_pairs_add(pairs, t->rows[k], t->rows[(k + 1) % 3], WEFT_UNKNOWN_STIFFNESS);
    }
}

static double stiffness_at(const weft_term *term, const stitch *t, double time) {
    const seams *self = term->data;
    if (term->layout->state->has_bare_seams) return t->is_bend_spring ? 0 : t->stiffness;
    const weft_closing closing = self->closings[t->cloth];
    const double age = weft_age_at(term->model, time);
    return t->stiffness * (t->is_bend_spring
                               ? weft_seam_firmness(&term->model->cloths[t->cloth], closing, age)
                               : weft_stitch_firmness(t->softness, closing, age));
}

typedef struct tension {
    vec3 gap;
    double share; /* 1 - r / |g| */
    double stiffness;
} tension;

static tension tension_of(const weft_term *term, const weft_evaluation *at, const stitch *t) {
    const seams *self = term->data;
    vec3 gap = {0};
    for (int32_t k = 0; k < 3; k++)
        gap = vec3_add_scaled(gap, t->weights[k], weft_row_get(term->layout, at->x, t->rows[k]));
    const double left =
        weft_closing_fade(self->closings[t->cloth], weft_age_at(term->model, at->time), 0, 1);
    const double rest = left * t->first_length + (1 - left) * t->last_length;
    const double stiffness = stiffness_at(term, t, at->time);
    if (rest == 0) return (tension){gap, 1, stiffness};
    const double length = vec3_length(gap);
    return (tension){gap, length > 0 ? 1 - rest / length : 0, stiffness};
}

/* The force that bears the weight of a row. */
static vec3 support_of(const weft_term *term, const weft_evaluation *at, int32_t row) {
    const seams *self = term->data;
    if (self->cloth_of[row] == 0) return (vec3){0};
    const double share =
        weft_closing_fade(self->closings[self->cloth_of[row] - 1],
                          weft_age_at(term->model, at->time), FIRST_WEIGHT, FULL_WEIGHT);
    return vec3_scale(-share * term->layout->mass[row], vec3_from(term->model->fields.gravity));
}

/* N s/m */
static double drag_of(const weft_term *term, double time, int32_t row) {
    const seams *self = term->data;
    if (self->cloth_of[row] == 0 || term->layout->state->has_bare_seams) return 0;
    return DRAG * term->layout->mass[row] *
           weft_closing_fade(self->closings[self->cloth_of[row] - 1],
                             weft_age_at(term->model, time), 1, FULL_WEIGHT);
}

static bool touches(const stitch *t, weft_range rows) {
    return weft_range_has(rows, t->rows[0]) || weft_range_has(rows, t->rows[1]) ||
           weft_range_has(rows, t->rows[2]);
}

static void add_force(const weft_term *term, const weft_evaluation *at, weft_range rows,
                      double *f) {
    const seams *self = term->data;
    for (const stitch *t = self->stitches; t < self->stitches + self->count; t++) {
        if (!touches(t, rows)) continue;
        const tension now = tension_of(term, at, t);
        for (int32_t k = 0; k < 3; k++)
            if (weft_range_has(rows, t->rows[k]))
                weft_row_add(term->layout, f, t->rows[k],
                             vec3_scale(-now.stiffness * now.share * t->weights[k], now.gap));
    }
    rows = weft_real_rows(term->layout, rows);
    for (int32_t row = rows.first; row < rows.end; row++) {
        weft_row_add(term->layout, f, row, support_of(term, at, row));
        const double drag = drag_of(term, at->time, row);
        if (drag == 0) continue;
        const vec3 lag = vec3_subtract(weft_row_particle(term->layout, row)->home_velocity,
                                       weft_row_get(term->layout, at->v, row));
        weft_row_add(term->layout, f, row, vec3_scale(drag, lag));
    }
}

/* d2E/dg2 = k (share I + (1 - share) n n^T), with n along the gap. The solver drops a
 * negative share. */
static void add_jacobian(const weft_term *term, const weft_evaluation *at, weft_range rows,
                         const weft_assembly *assembly) {
    const seams *self = term->data;
    for (const stitch *t = self->stitches; t < self->stitches + self->count; t++) {
        if (!touches(t, rows)) continue;
        const tension now = tension_of(term, at, t);
        const double share = weft_wants_exact(assembly) ? now.share : fmax(now.share, 0);
        const vec3 n = vec3_unit(now.gap);
        const mat3 block = mat3_add_outer(mat3_scalar(share), 1 - share, n, n);
        for (int32_t i = 0; i < 3; i++)
            for (int32_t j = 0; j < 3 && weft_range_has(rows, t->rows[i]); j++)
                weft_add_block(assembly,
                               weft_pattern_slot(assembly->matrix->pattern, t->rows[i], t->rows[j]),
                               assembly->b * now.stiffness * t->weights[i] * t->weights[j], &block);
    }
    rows = weft_real_rows(term->layout, rows);
    for (int32_t row = rows.first; row < rows.end; row++) {
        const double drag = drag_of(term, at->time, row);
        if (drag > 0) weft_add_diagonal(assembly, row, mat3_scalar(assembly->a * drag));
    }
}

static double energy(const weft_term *term, const weft_evaluation *at) {
    const seams *self = term->data;
    double total = 0;
    for (const stitch *t = self->stitches; t < self->stitches + self->count; t++) {
        const tension now = tension_of(term, at, t);
        total += now.stiffness * now.share * now.share * vec3_dot(now.gap, now.gap) / 2;
    }
    for (int32_t row = 0; row < term->layout->rows; row++)
        total -= vec3_dot(support_of(term, at, row), weft_row_get(term->layout, at->x, row));
    return total;
}

/* Gershgorin's bound for a stitch, whose weights add up to 2 in size. */
static void add_rates(const weft_term *term, const weft_evaluation *at, const weft_rates *rates) {
    for (int32_t row = 0; row < term->layout->rows; row++)
        weft_add_rates(term->layout, rates, row, 0, drag_of(term, at->time, row));
    const seams *self = term->data;
    for (const stitch *t = self->stitches; t < self->stitches + self->count; t++)
        for (int32_t k = 0; k < 3; k++)
            weft_add_rates(term->layout, rates, t->rows[k],
                           2 * stiffness_at(term, t, INFINITY) * fabs(t->weights[k]), 0);
}

const weft_force_type weft_seams_force = {
    .name = "seams",
    .is_present = is_present,
    .compile = compile,
    .compiles_after = WEFT_EDIT_MATERIALS | WEFT_EDIT_PARTICLES,
    .list_pairs = list_pairs,
    .add_force = add_force,
    .add_jacobian = add_jacobian,
    .energy = energy,
    .add_rates = add_rates,
};
