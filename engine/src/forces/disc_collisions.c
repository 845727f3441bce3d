/* `frce 4` under the penalty model: discs that overlap push apart, as a wall pushes a particle of
 * their reduced mass. Contacts come and go, so they are loose blocks of the matrix. */
#include "contact/discs.h"
#include "core/random.h"
#include "forces/tether.h"

#include <string.h>

/* A disc in a heap has six neighbours. Their stiffness together must suit the step that the walls'
 * does. */
static const double SOFTENING = 0.5, NEIGHBORS = 6;

typedef struct collisions {
    weft_discs discs;
    double *forces; /* at the point that was last prepared */
} collisions;

/* A tether on `a` from `b`, which sees their relative velocity. */
typedef struct contact {
    int32_t a, b; /* rows */
    weft_tether tether;
    vec3 velocity;
} contact;

static bool is_present(const weft_term *term) {
    const weft_springies *springies = &term->model->springies;
    return springies->enabled && springies->collisions && springies->model == WEFT_MODEL_PENALTY;
}

static bool compile(weft_term *term, weft_arena *arena) {
    const int32_t size = term->model->dimensions == 2 ? 3 * term->layout->stride : 0;
    const collisions self = {{.layout = term->layout, .arena = arena},
                             WEFT_NEW(arena, double, size)};
    term->data = WEFT_COPY(arena, &self, 1);
    return !arena->failed;
}

static weft_discs *discs_of(const weft_term *term) {
    return &((collisions *)term->data)->discs;
}

static vec3 relative(const weft_term *term, const double *vector, const contact *c) {
    return vec3_subtract(weft_row_get(term->layout, vector, c->a),
                         weft_row_get(term->layout, vector, c->b));
}

static weft_spring_law law_of(const weft_term *term, double mass, double elasticity) {
    const weft_spring_law law = weft_wall_law(&term->model->walls, mass, elasticity);
    return (weft_spring_law){SOFTENING * law.stiffness, SOFTENING * law.damping};
}

/* False if it does not push, in which case only its energy counts. */
static bool find_contact(const weft_term *term, const weft_evaluation *at, size_t index,
                         contact *c) {
    const weft_layout *layout = term->layout;
    const weft_discs *discs = discs_of(term);
    const weft_disc_pair pair = discs->pairs[index];
    const weft_particle_record *particles = term->model->particles;
    *c = (contact){.a = layout->row_of[pair.a], .b = layout->row_of[pair.b]};
    const double inverse_mass_sum = layout->inverse_mass[c->a] + layout->inverse_mass[c->b];
    const vec3 offset = relative(term, at->x, c);
    const double length = vec3_length(offset),
                 reach = weft_disc_radius(discs, pair.a) + weft_disc_radius(discs, pair.b);
    if (inverse_mass_sum == 0 || length == 0) return false;
    weft_spring_law law = law_of(term, 1 / inverse_mass_sum,
                                 (particles[pair.a].elasticity + particles[pair.b].elasticity) / 2);
    if (at->implicit && vec3_length(relative(term, at->start_x, c)) >= reach) law.damping = 0;
    c->tether =
        weft_linear_tether(law, vec3_scale(1 / length, offset), reach - length, 1 / length, true);
    c->velocity = relative(term, at->v, c);
    return weft_tether_push(&c->tether, c->velocity) > 0;
}

static void prepare(const weft_term *term, const weft_evaluation *at) {
    collisions *self = term->data;
    weft_discs_search(&self->discs, at->x);
    memset(self->forces, 0, sizeof(double) * 3 * term->layout->stride);
    for (size_t i = 0; i < self->discs.pair_count; i++) {
        contact c;
        if (!find_contact(term, at, i, &c)) continue;
        const double push = weft_tether_push(&c.tether, c.velocity);
        weft_row_add(term->layout, self->forces, c.a, vec3_scale(push, c.tether.normal));
        weft_row_add(term->layout, self->forces, c.b, vec3_scale(-push, c.tether.normal));
    }
}

static void add_force(const weft_term *term, const weft_evaluation *at, weft_range rows,
                      double *f) {
    (void)at;
    weft_add_scaled_rows(term->layout, f, 1, ((const collisions *)term->data)->forces, rows);
}

static void add_couplings(const weft_term *term, const weft_evaluation *at,
                          const weft_assembly *assembly) {
    for (size_t i = 0; i < discs_of(term)->pair_count; i++) {
        contact c;
        if (!find_contact(term, at, i, &c)) continue;
        const mat3 block = weft_tether_block(&c.tether, c.velocity, assembly);
        weft_add_diagonal(assembly, c.a, block);
        weft_add_diagonal(assembly, c.b, block);
        if (!weft_wants_column(assembly, term->layout, c.a) ||
            !weft_wants_column(assembly, term->layout, c.b))
            continue;
        weft_matrix_add_loose(assembly->matrix, c.a, c.b, -1, block.at);
        weft_matrix_add_loose(assembly->matrix, c.b, c.a, -1, block.at);
    }
}

static double energy(const weft_term *term, const weft_evaluation *at) {
    double total = 0;
    weft_discs_search(discs_of(term), at->x);
    for (size_t i = 0; i < discs_of(term)->pair_count; i++) {
        contact c;
        find_contact(term, at, i, &c);
        total += c.tether.energy;
    }
    return total;
}

/* Along any one direction, half of the neighbours count. */
static void add_rates(const weft_term *term, const weft_evaluation *at, const weft_rates *rates) {
    (void)at;
    for (int32_t row = 0; row < term->layout->rows; row++) {
        const weft_spring_law law = law_of(term, term->layout->mass[row], 0);
        weft_add_rates(term->layout, rates, row, NEIGHBORS / 2 * law.stiffness,
                       NEIGHBORS / 2 * law.damping);
    }
}

static void provoke(const weft_term *term, const weft_evaluation *at, int32_t row, double length,
                    uint64_t *random, double *x) {
    (void)at;
    (void)length;
    const weft_layout *layout = term->layout;
    const int32_t other = weft_random_below(random, layout->rows);
    const vec3 way = vec3_unit(weft_random_vector(random, 2));
    const double radius = layout->radius[other];
    weft_row_set(layout, x, row, vec3_add_scaled(weft_row_get(layout, x, other), radius, way));
}

const weft_force_type weft_disc_collisions_force = {
    .name = "collisions",
    .is_present = is_present,
    .compile = compile,
    .prepare = prepare,
    .add_force = add_force,
    .add_couplings = add_couplings,
    .energy = energy,
    .add_rates = add_rates,
    .provoke = provoke,
};
