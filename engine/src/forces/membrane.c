/* A fabric's resistance to stretch and shear. membrane_law.h has the law. */
#include "forces/membrane.h"

enum { PACKETS_PER_TASK = 32, CONSTANTS_PER_PACKET = WEFT_MEMBRANE_CONSTANTS * WEFT_PACKET };

/* Past its strain limit, a fabric gains this many times its stiffness. */
static const double HARDENING = 22;

/* A mesh that bends across its edges must shorten them by a per cent or so. Much more, and cloth
 * would shrink where it should fold. What presses on it is mostly its own weight, so wrinkles
 * resist by a load F, whatever the stiffness: the buckling load, and the weight of this many cells.
 * At a compression c they bear F (WRINKLING c + CRUSHING (c - CRUSH)^2). */
static const double CELLS = 40, GRAVITY = 9.8;
static const double WRINKLING = 0.25, CRUSHING = 360, CRUSH = 0.01;

/* Wrinkles are damped as if they had a stiffness of this many F. It saves a whipping flag a fifth
 * of its iterations, where the fabric's own stiffness would lock silk for seconds. */
static const double DAMPED = 5;

/* Times the stretch stiffness: so that a soft fabric is no stiffer in wrinkles than when taut. */
static const double MOST_CRUSHING = 10;

/* A gather puckers more finely than the triangles beside it can, so they wrinkle by that much more.
 */
static double crush_of(const weft_facet *facet) {
    const weft_cloth_record *cloth = facet->cloth;
    double kept = 1;
    for (int32_t k = 0; cloth->gathers && k < 3; k++)
        kept = fmin(kept, cloth->gathers[cloth->view.triangles[3 * facet->triangle + k]]);
    for (int32_t k = 0; cloth->welded_gathers && k < 3; k++)
        kept = fmin(kept, cloth->welded_gathers[3 * facet->triangle + k]);
    return CRUSH + (1 - CRUSH) * (1 - kept);
}

static void write_shape(weft_membrane_packet *packet, int32_t lane, const weft_facet *facet) {
    int32_t order[3] = {0};
    for (int32_t k = 0; k < 3; k++) {
        int32_t rank = 0;
        for (int32_t other = 0; other < 3; other++)
            if (facet->rows[other] < facet->rows[k]) rank++;
        order[rank] = k;
    }
    for (int32_t k = 0; k < 3; k++) packet->rows[k][lane] = facet->rows[order[k]];
    const vec3 first = vec3_subtract(facet->rest.corners[order[1]], facet->rest.corners[order[0]]);
    const vec3 second = vec3_subtract(facet->rest.corners[order[2]], facet->rest.corners[order[0]]);
    const double area = packet->area[lane] = weft_facet_area(facet);
    const vec3 u = facet->rest.warp, v = vec3_cross(vec3_unit(vec3_cross(first, second)), u);
    packet->by_u[0][lane] = vec3_dot(second, v) / (2 * area);
    packet->by_v[0][lane] = -vec3_dot(second, u) / (2 * area);
    packet->by_u[1][lane] = -vec3_dot(first, v) / (2 * area);
    packet->by_v[1][lane] = vec3_dot(first, u) / (2 * area);
}

static void write_fabric(weft_membrane_packet *packet, int32_t lane, const weft_facet *facet) {
    const weft_fabric *fabric = facet->fabric;
    const double factor = weft_map_over(facet->cloth, WEFT_MAP_STRETCH, facet->triangle);
    const double warp = factor * fabric->stretch[0], weft = factor * fabric->stretch[1];
    const double nu = fabric->poisson, mean = sqrt(warp * weft), limit = fabric->strain_limit;
    packet->uu[lane] = warp / (1 - nu * nu);
    packet->vv[lane] = weft / (1 - nu * nu);
    packet->uv[lane] = nu * mean / (1 - nu * nu);
    packet->shear[lane] =
        fabric->shear == WEFT_AUTO ? mean / (2 * (1 + nu)) : factor * fabric->shear;
    packet->bias[lane] = sqrt(sqrt(warp / weft));

    packet->limit[lane] = limit;
    for (int32_t axis = 0; axis < 2; axis++)
        packet->kept[axis][lane] = fmin(facet->rest.kept[axis], 1);
    packet->hardening[lane] =
        limit > 0 ? HARDENING * fmax(warp, weft) / (2 * WEFT_HARDENING_ONSET * limit) : 0;

    /* Euler's load for a strip as long as the side of the square that two such triangles make. */
    const double cell = sqrt(2 * packet->area[lane]);
    const double bending = sqrt(fabric->bending * weft_weft_bending(fabric)) *
                           weft_map_over(facet->cloth, WEFT_MAP_BENDING, facet->triangle);
    packet->buckling[lane] = M_PI * M_PI * bending / (cell * cell);
    const double density =
        fabric->density * weft_map_over(facet->cloth, WEFT_MAP_DENSITY, facet->triangle);
    const double load = packet->buckling[lane] + CELLS * cell * density * GRAVITY;
    packet->wrinkled[lane] = fmin(WRINKLING * load / mean, 1);
    packet->crushing[lane] = fmin(CRUSHING * load, MOST_CRUSHING * mean);
    packet->crush[lane] = crush_of(facet);
    packet->viscosity[lane] = fmin(DAMPED * load / mean, 1) * fabric->damping;
    packet->damping[lane] = fabric->damping - packet->viscosity[lane];
}

/* A garment that release 0.1.0 began to sew goes on with the wrinkles that it had. */
static void keep_released_wrinkles(weft_membrane_packet *packet, int32_t lane) {
    packet->viscosity[lane] += packet->damping[lane];
    packet->damping[lane] = 0;
    packet->wrinkled[lane] = 0.02;
    packet->crush[lane] = 0.1;
    packet->crushing[lane] = 4 * packet->uu[lane];
}

static int32_t count_facets(const weft_model *model) {
    int32_t count = 0;
    for (int32_t c = 0; c < model->cloth_count; c++)
        for (int32_t t = 0; t < model->cloths[c].view.triangle_count; t++)
            if (weft_fabric_of(&model->cloths[c], t)) count++;
    return count;
}

/* Each with its lowest row. */
static void list_elements(const weft_layout *layout, weft_element_place *places, int32_t *lowest) {
    const weft_model *model = layout->model;
    int32_t count = 0;
    for (int32_t c = 0; c < model->cloth_count; c++)
        for (int32_t t = 0; t < model->cloths[c].view.triangle_count; t++) {
            if (!weft_fabric_of(&model->cloths[c], t)) continue;
            const weft_facet facet = weft_facet_of(layout, &model->cloths[c], t);
            places[count] = (weft_element_place){c, t};
            lowest[count++] = (int32_t)fmin(facet.rows[0], fmin(facet.rows[1], facet.rows[2]));
        }
}

static bool order_elements(const weft_membrane *self, const weft_layout *layout,
                           weft_arena *scratch) {
    weft_element_place *places = WEFT_NEW(scratch, weft_element_place, self->count);
    int32_t *lowest = WEFT_NEW(scratch, int32_t, self->count);
    if (scratch->failed) return false;
    list_elements(layout, places, lowest);
    const int32_t *order = weft_order_by_row(layout, lowest, self->count, scratch);
    for (int32_t i = 0; order && i < self->count; i++) self->places[i] = places[order[i]];
    return order != NULL;
}

static int32_t count_tasks(const weft_membrane *self) {
    return (self->packet_count + PACKETS_PER_TASK - 1) / PACKETS_PER_TASK;
}

static weft_range packets_of(const weft_membrane *self, int32_t task) {
    const int32_t first = task * PACKETS_PER_TASK, end = first + PACKETS_PER_TASK;
    return (weft_range){first, end < self->packet_count ? end : self->packet_count};
}

/* The lanes after the last triangle repeat it, with no area. */
static void pack_task(void *context, int32_t task, int32_t worker) {
    (void)worker;
    const weft_membrane *self = ((const weft_term *)context)->data;
    const weft_layout *layout = ((const weft_term *)context)->layout;
    const weft_range packets = packets_of(self, task);
    for (int32_t p = packets.first; p < packets.end; p++)
        for (int32_t lane = 0; lane < WEFT_PACKET; lane++) {
            const int32_t i = p * WEFT_PACKET + lane;
            const weft_element_place place = self->places[i < self->count ? i : self->count - 1];
            const weft_facet facet =
                weft_facet_of(layout, &layout->model->cloths[place.cloth], place.triangle);
            write_shape(&self->packets[p], lane, &facet);
            write_fabric(&self->packets[p], lane, &facet);
            if (layout->state->has_bare_seams) keep_released_wrinkles(&self->packets[p], lane);
            if (i >= self->count) self->packets[p].area[lane] = 0;
        }
}

static void pack(weft_term term) {
    weft_parallel_for(term.layout->pool, count_tasks(term.data), pack_task, &term);
}

static bool compile(weft_term *term, weft_arena *arena) {
    weft_membrane *self = term->data = WEFT_NEW(arena, weft_membrane, 1);
    if (!self) return false;
    self->count = count_facets(term->model);
    self->packet_count = (self->count + WEFT_PACKET - 1) / WEFT_PACKET;
    self->stride = term->layout->stride;
    self->packets = WEFT_NEW(arena, weft_membrane_packet, self->packet_count);
    self->places = WEFT_NEW(arena, weft_element_place, self->count);
    weft_arena scratch = {0};
    const bool ordered = !arena->failed && order_elements(self, term->layout, &scratch);
    weft_arena_release(&scratch);
    if (!ordered) return false;
    pack(*term);
    return weft_list_by_tile(&self->lists, arena, term->layout, self->packets, self->packet_count,
                             sizeof *self->packets, 3 * WEFT_PACKET);
}

static void update(const weft_term *term, weft_edits edits) {
    if (edits & WEFT_EDIT_MATERIALS && !(edits & WEFT_EDIT_TOPOLOGY)) pack(*term);
}

static void list_pairs(const weft_term *term, weft_pairs *pairs) {
    const weft_membrane *self = term->data;
    for (const weft_membrane_packet *p = self->packets; p < self->packets + self->packet_count; p++)
        for (int32_t lane = 0; lane < WEFT_PACKET; lane++)
            for (int32_t k = 0; k < 3; k++)
                weft_pairs_add(pairs, p->rows[(k + 1) % 3][lane], p->rows[(k + 2) % 3][lane],
                               WEFT_UNKNOWN_STIFFNESS);
}

static bool bind(weft_term *term, const weft_pattern *pattern, weft_arena *arena) {
    static const int32_t facing[3][2] = {{1, 2}, {0, 2}, {0, 1}}; /* the edge that a corner faces */
    (void)arena;
    const weft_membrane *self = term->data;
    for (weft_membrane_packet *p = self->packets; p < self->packets + self->packet_count; p++)
        for (int32_t lane = 0; lane < WEFT_PACKET; lane++)
            for (int32_t k = 0; k < 3; k++)
                p->slots[k][lane] = weft_pattern_slot(pattern, p->rows[facing[k][0]][lane],
                                                      p->rows[facing[k][1]][lane]);
    return true;
}

static void add_force(const weft_term *term, const weft_evaluation *at, weft_range rows,
                      double *f) {
    WEFT_KERNELS(weft_membrane, term->layout->path)->add_force(term->data, at, rows, f);
}

static void add_jacobian(const weft_term *term, const weft_evaluation *at, weft_range rows,
                         const weft_assembly *assembly) {
    WEFT_KERNELS(weft_membrane, term->layout->path)->add_jacobian(term->data, at, rows, assembly);
}

static double energy(const weft_term *term, const weft_evaluation *at) {
    return WEFT_KERNELS(weft_membrane, term->layout->path)->energy(term->data, at);
}

/* The area times the sum of the corners' squared gradients. No eigenvalue of a triangle's stiffness
 * passes this times its largest modulus. */
static double shape_factor(const weft_membrane_packet *p, int32_t lane) {
    const double u1 = p->by_u[0][lane], u2 = p->by_u[1][lane];
    const double v1 = p->by_v[0][lane], v2 = p->by_v[1][lane];
    return 2 * p->area[lane] * (u1 * u1 + u1 * u2 + u2 * u2 + v1 * v1 + v1 * v2 + v2 * v2);
}

static void add_rates(const weft_term *term, const weft_evaluation *at, const weft_rates *rates) {
    (void)at;
    const weft_membrane *self = term->data;
    for (const weft_membrane_packet *p = self->packets; p < self->packets + self->packet_count; p++)
        for (int32_t lane = 0; lane < WEFT_PACKET; lane++) {
            const double modulus =
                fmax(fmax(p->uu[lane], p->vv[lane]) + fabs(p->uv[lane]), 2 * p->shear[lane]);
            const double hardened = 2 * p->hardening[lane] * WEFT_HARDENING_ONSET * p->limit[lane];
            const double shape = shape_factor(p, lane);
            for (int32_t k = 0; k < 3; k++)
                weft_add_rates(term->layout, rates, p->rows[k][lane], shape * (modulus + hardened),
                               shape * modulus * (p->damping[lane] + p->viscosity[lane]));
        }
}

static size_t count_constants(const weft_term *term) {
    return (size_t)((const weft_membrane *)term->data)->packet_count * CONSTANTS_PER_PACKET;
}

static void list_constants(const weft_term *term, double *values, int32_t *rows) {
    const weft_membrane *self = term->data;
    for (ptrdiff_t p = 0; p < self->packet_count; p++) {
        WEFT_COPY_ITEMS(values + p * CONSTANTS_PER_PACKET,
                        weft_membrane_constants(&self->packets[p]), CONSTANTS_PER_PACKET);
        for (int32_t i = 0; rows && i < CONSTANTS_PER_PACKET; i++)
            *rows++ = self->packets[p].rows[0][i % WEFT_PACKET];
    }
}

typedef struct slope_job {
    const weft_term *term;
    const weft_evaluation *at;
    const double *multiplier;
    double weight, *slopes;
} slope_job;

static void slope_task(void *context, int32_t task, int32_t worker) {
    (void)worker;
    const slope_job *job = context;
    const weft_membrane *self = job->term->data;
    const weft_range packets = packets_of(self, task);
    for (ptrdiff_t p = packets.first; p < packets.end; p++)
        WEFT_KERNELS(weft_membrane, job->term->layout->path)
            ->add_slopes(self, job->at, self->packets[p], job->multiplier, job->weight,
                         job->slopes + p * CONSTANTS_PER_PACKET);
}

static void add_slopes(const weft_term *term, const weft_evaluation *at, const double *multiplier,
                       double weight, double *slopes) {
    weft_parallel_for(term->layout->pool, count_tasks(term->data), slope_task,
                      &(slope_job){term, at, multiplier, weight, slopes});
}

const weft_force_type weft_membrane_force = {
    .name = "membrane",
    .is_present = weft_has_fabric,
    .compile = compile,
    .update = update,
    .bind = bind,
    .list_pairs = list_pairs,
    .add_force = add_force,
    .add_jacobian = add_jacobian,
    .energy = energy,
    .add_rates = add_rates,
    .count_constants = count_constants,
    .list_constants = list_constants,
    .add_slopes = add_slopes,
};
