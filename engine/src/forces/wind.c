/* Wejchert and Haumann's wind, on each particle of a cloth:
 *     f = A (normal |w| (w.n) n + tangential (w - (w.n) n)),     where w = air - v.
 * A is the particle's share of the area, taken from its mass, so that a falling sheet stays flat. n
 * is the direction of the normal N of one-rings.h. */
#include "core/random.h"
#include "forces/laws.h"
#include "forces/one_ring.h"
#include "forces/turbulence.h"

typedef struct wind {
    double *area_per_mass; /* [row] m^2/kg; 0 outside cloths */
    weft_one_rings rings;
    weft_turbulence turbulence;
    vec3 air; /* at the time that was last prepared */
} wind;

/* A particle's patch of cloth. */
typedef struct patch {
    vec3 n, w;
    double inverse_length;     /* of N */
    double speed, across;      /* |w| and w.n */
    double normal, tangential; /* the two coefficients, times A */
} patch;

static bool is_present(const weft_term *term) {
    return term->model->wind.enabled && term->model->cloth_count > 0;
}

static bool compile(weft_term *term, weft_arena *arena) {
    wind *self = term->data = WEFT_NEW(arena, wind, 1);
    if (!self) return false;
    self->area_per_mass = WEFT_NEW(arena, double, term->layout->rows);
    return self->area_per_mass &&
           weft_find_one_rings(&self->rings, arena, term->layout, weft_has_area);
}

static void update(const weft_term *term, weft_edits edits) {
    const weft_model *model = term->model;
    wind *self = term->data;
    if (edits & WEFT_EDIT_FORCES)
        self->turbulence = weft_turbulence_of(&model->wind, model->dimensions);
    if (!(edits & WEFT_EDIT_MATERIALS)) return;
    for (int32_t c = 0; c < model->cloth_count; c++) {
        const weft_cloth_record *cloth = &model->cloths[c];
        for (int32_t i = 0; i < cloth->view.particle_count; i++) {
            const int32_t index = cloth->view.first_particle + i;
            if (weft_leader_of(model, index) == index)
                self->area_per_mass[term->layout->row_of[index]] = 1 / cloth->densities[i];
        }
    }
}

/* A random vector for each whole `phase`, and a smooth blend between them. */
static vec3 gust_at(const weft_model *model, double phase) {
    const double whole = floor(phase), t = phase - whole, blend = t * t * (3 - 2 * t);
    vec3 gust = {0};
    for (int32_t i = 0; i < 2; i++) {
        uint64_t random =
            weft_mix(model->wind.gust_seed) + weft_mix((uint64_t)(int64_t)fmod(whole + i, 0x1p52));
        gust = vec3_add_scaled(gust, i ? blend : 1 - blend,
                               weft_random_vector(&random, model->dimensions));
    }
    return gust;
}

/* Gusts change the speed, and swerve by half as much. Together they stay within the strength. */
vec3 weft_air_at(const weft_layout *layout, double time) {
    const weft_model *model = layout->model;
    const weft_wind *law = &model->wind;
    const vec3 mean = vec3_from(law->velocity), way = vec3_unit(mean);
    const vec3 gust = gust_at(model, layout->state->in_preroll ? 0 : 2 * time / law->gust_period);
    const vec3 shaped = vec3_scale(0.5, vec3_add_scaled(gust, vec3_dot(gust, way), way));
    const double size = law->gust_strength * vec3_length(mean) / fmax(vec3_length(shaped), 1);
    return vec3_add_scaled(mean, size, shaped);
}

static void prepare(const weft_term *term, const weft_evaluation *at) {
    ((wind *)term->data)->air = weft_air_at(term->layout, at->time);
}

/* The solver's matrix cannot hold the force's dependence on the normal, which is not symmetric, and
 * in a strong wind Newton would hardly converge. So a method of first order takes the normals and
 * the places of the step's start, which is as accurate. */
static bool lags_normals(const weft_evaluation *at) {
    return at->lag > 0;
}

static const double *places_of(const weft_evaluation *at) {
    return lags_normals(at) ? at->start_x : at->x;
}

/* Of the derivatives by those. */
static double place_weight(const weft_evaluation *at, const weft_assembly *assembly) {
    if (!weft_wants_exact(assembly)) return 0;
    return lags_normals(at) ? assembly->c : assembly->b;
}

static double eddy_time(const weft_term *term, const weft_evaluation *at) {
    return term->layout->state->in_preroll ? 0 : at->time;
}

static vec3 air_at_row(const weft_term *term, const weft_evaluation *at, int32_t row) {
    const wind *self = term->data;
    if (self->turbulence.count == 0) return self->air;
    const vec3 x = weft_row_get(term->layout, places_of(at), row);
    return vec3_add(self->air, weft_eddy_velocity(&self->turbulence, x, eddy_time(term, at)));
}

static patch patch_of(const weft_term *term, const weft_evaluation *at, int32_t row) {
    const wind *self = term->data;
    const vec3 sum = weft_ring_normal(&self->rings, places_of(at), row);
    const double length = vec3_length(sum),
                 area = self->area_per_mass[row] * term->layout->mass[row];
    patch p = {.w =
                   vec3_subtract(air_at_row(term, at, row), weft_row_get(term->layout, at->v, row)),
               .inverse_length = length > 0 ? 1 / length : 0,
               .normal = area * term->model->wind.normal,
               .tangential = area * term->model->wind.tangential};
    p.n = vec3_scale(p.inverse_length, sum);
    p.speed = vec3_length(p.w);
    p.across = vec3_dot(p.w, p.n);
    return p;
}

/* f = tangential w + this times (w.n) n */
static double excess_of(const patch *p) {
    return p->normal * p->speed - p->tangential;
}

static void add_force(const weft_term *term, const weft_evaluation *at, weft_range rows,
                      double *f) {
    for (int32_t row = rows.first; row < weft_real_rows(term->layout, rows).end; row++) {
        const patch p = patch_of(term, at, row);
        weft_row_add(term->layout, f, row,
                     vec3_add_scaled(vec3_scale(p.tangential, p.w), excess_of(&p) * p.across, p.n));
    }
}

/* -df/dv = tangential I + excess n n^T + normal (w.n) n w^T / |w|. The solver takes the part of the
 * last w that lies along n, and omits how the eddies vary with x. */
static void add_jacobian(const weft_term *term, const weft_evaluation *at, weft_range rows,
                         const weft_assembly *assembly) {
    for (int32_t row = rows.first; row < weft_real_rows(term->layout, rows).end; row++) {
        const patch p = patch_of(term, at, row);
        const vec3 w = weft_wants_exact(assembly) ? p.w : vec3_scale(p.across, p.n);
        const vec3 right = vec3_add_scaled(vec3_scale(excess_of(&p), p.n),
                                           p.speed > 0 ? p.normal * p.across / p.speed : 0, w);
        const mat3 drag = mat3_add_outer(mat3_scalar(p.tangential), 1, p.n, right);
        weft_add_diagonal(assembly, row, mat3_scale(assembly->a, drag));
        if (place_weight(at, assembly) == 0) continue;
        const mat3 shear =
            weft_eddy_gradient(&((const wind *)term->data)->turbulence,
                               weft_row_get(term->layout, places_of(at), row), eddy_time(term, at));
        weft_add_diagonal(assembly, row,
                          mat3_scale(-place_weight(at, assembly), mat3_multiply(drag, shear)));
    }
}

/* df/dN = excess (n w^T + (w.n) I) (I - n n^T) / |N|. That is not symmetric, so the solver omits
 * it. */
static void add_couplings(const weft_term *term, const weft_evaluation *at,
                          const weft_assembly *assembly) {
    const wind *self = term->data;
    weft_assembly by_places = *assembly;
    by_places.b = place_weight(at, assembly);
    if (by_places.b == 0) return;
    for (int32_t row = 0; row < term->layout->rows; row++) {
        const patch p = patch_of(term, at, row);
        const mat3 by_normal = mat3_multiply(mat3_add_outer(mat3_scalar(p.across), 1, p.n, p.w),
                                             mat3_add_outer(mat3_scalar(1), -1, p.n, p.n));
        weft_add_normal_couplings(&self->rings, places_of(at), row,
                                  mat3_scale(excess_of(&p) * p.inverse_length, by_normal),
                                  &by_places);
    }
}

/* A tilt of the surface by an edge's length changes the force by about normal |w|^2. The speed is
 * doubled, for what it may come to within a frame. */
static void add_rates(const weft_term *term, const weft_evaluation *at, const weft_rates *rates) {
    prepare(term, at);
    for (int32_t row = 0; row < term->layout->rows; row++) {
        const patch p = patch_of(term, at, row);
        weft_add_rates(term->layout, rates, row,
                       2 * p.normal * p.speed * p.speed * sqrt(p.inverse_length),
                       4 * p.normal * p.speed + p.tangential);
    }
}

const weft_force_type weft_wind_force = {
    .name = "wind",
    .is_present = is_present,
    .runs_on_gpu = true,
    .compile = compile,
    .update = update,
    .prepare = prepare,
    .add_force = add_force,
    .add_jacobian = add_jacobian,
    .add_couplings = add_couplings,
    .add_rates = add_rates,
    .rates_vary = true,
    .reads_start = true,
};
