/* Gives the hinges their rest angles, and a stiffness that does not depend on the triangulation.
 *
 * A triangle of area A has one curvature tensor. Edge i, with direction t, the height h over it and
 * h' in the neighbour, adds k = 2 bend / (h + h') across itself, and the plate's energy is
 *     A D / 2  sum of  ki kj ((1 - poisson) (ti.tj)^2 + poisson).
 * Along warp and weft D differs. Huber's plate then has the same energy, with each edge's normal
 * scaled by the fourth roots of the two.
 * At an edge that is no hinge, k is whatever makes that least: a free edge carries no moment.
 * A seam's edge goes from that to a hinge as the seam shuts. */
#include "forces/hinge_places.h"

static const double COLLAPSED = 1e-6; /* of a triangle's area at rest */

static double seam_angle(weft_hinge_place place) {
    const weft_cloth_record *cloth = place.cloth;
    const double angle = cloth->material.seam_angle * M_PI / 180;
    return cloth->seam_edges[place.edge - cloth->edges.items].is_flipped ? -angle : angle;
}

static void write_packet(weft_hinge_packet *packet, int32_t lane, const weft_layout *layout,
                         weft_hinge_place place) {
    vec3 x[4];
    for (int32_t k = 0; k < 4; k++) {
        packet->rows[k][lane] = weft_hinge_row(layout, place, k);
        x[k] = vec3_subtract(weft_rest_position(place.cloth, weft_hinge_particle(place, k)),
                             weft_rest_position(place.cloth, weft_hinge_particle(place, 0)));
    }
    const vec3 first = vec3_cross(x[1], x[2]), second = vec3_cross(x[3], x[1]);
    double angle = 0, least_square = vec3_dot(first, first);
    if (weft_is_seam_hinge(place)) {
        angle = seam_angle(place);
    } else {
        least_square = fmin(least_square, vec3_dot(second, second));
        if (!place.cloth->material.flat_rest_angle)
            angle = atan2(vec3_length(x[1]) * vec3_dot(first, x[3]), vec3_dot(first, second));
    }
    if (place.cloth->flat_corners) {
        least_square = INFINITY;
        for (int32_t s = 0; s < weft_count_hinge_sides(place); s++) {
            const double area = weft_rest_area(place.cloth, place.corners[s] / 3);
            least_square = fmin(least_square, 4 * area * area);
        }
    }
    packet->rest_sine[lane] = sin(angle);
    packet->rest_cosine[lane] = cos(angle);
    packet->least_square[lane] = COLLAPSED * COLLAPSED * least_square;
}

/* Of all the hinges, or of one cloth's triangles. */
typedef struct hinge_job {
    const weft_bending *bending;
    const weft_hinge_place *places;
    const weft_layout *layout;
    void (*fill)(const struct hinge_job *job, int32_t item);
    int32_t count, cloth;
} hinge_job;

static void fill_task(void *context, int32_t task, int32_t worker) {
    (void)worker;
    const hinge_job *job = context;
    const weft_range items = weft_row_task(job->count, task);
    for (int32_t i = items.first; i < items.end; i++) job->fill(job, i);
}

static void run_job(hinge_job job) {
    weft_parallel_for(job.layout->pool, weft_row_task_count(job.count), fill_task, &job);
}

/* The lanes after the last hinge repeat it. */
static void fill_lane(const hinge_job *job, int32_t lane) {
    const int32_t hinge = lane < job->bending->count ? lane : job->bending->count - 1;
    write_packet(&job->bending->packets[lane / WEFT_PACKET], lane % WEFT_PACKET, job->layout,
                 job->places[hinge]);
}

void weft_set_rest_angles(const weft_bending *bending, const weft_hinge_place *places,
                          const weft_layout *layout) {
    const int32_t packets = (bending->count + WEFT_PACKET - 1) / WEFT_PACKET;
    run_job((hinge_job){bending, places, layout, fill_lane, .count = packets * WEFT_PACKET});
}

static vec3 edge_facing(const weft_facet *facet, int32_t corner) {
    return vec3_subtract(facet->rest.corners[(corner + 2) % 3],
                         facet->rest.corners[(corner + 1) % 3]);
}

/* A triangle that is pinned all round is a rigid clamp. */
static double bending_area(const weft_layout *layout, const weft_facet *facet) {
    const double *mass = layout->mass;
    if (mass[facet->rows[0]] + mass[facet->rows[1]] + mass[facet->rows[2]] == 0) return 0;
    return weft_facet_area(facet);
}

static void measure_plate(const hinge_job *job, int32_t triangle) {
    const weft_cloth_record *cloth = &job->layout->model->cloths[job->cloth];
    if (!weft_fabric_of(cloth, triangle)) return;
    weft_plate *plate = &job->bending->plates[job->cloth][triangle];
    const weft_facet facet = weft_facet_of(job->layout, cloth, triangle);
    const double roots[2] = {sqrt(sqrt(facet.fabric->bending)),
                             sqrt(sqrt(weft_weft_bending(facet.fabric)))};
    plate->area = bending_area(job->layout, &facet);
    for (int32_t k = 0; k < 3; k++) {
        const vec3 edge = edge_facing(&facet, k), along = vec3_unit(edge);
        plate->lengths[k] = vec3_length(edge);
        plate->across[k][0] = roots[0] * vec3_dot(along, facet.rest.weft);
        plate->across[k][1] = roots[1] * vec3_dot(along, facet.rest.warp);
    }
}

/* k over the bend of the hinge that a corner faces, or 0 if there is none. A bend is positive
 * toward the front of a hinge's first triangle. */
static void find_curvature_per_bend(const hinge_job *job, int32_t corner) {
    const weft_cloth_record *cloth = &job->layout->model->cloths[job->cloth];
    weft_plate *plates = job->bending->plates[job->cloth], *own = &plates[corner / 3];
    const int32_t index = own->area > 0 ? weft_hinge_edge(job->layout, cloth, corner) : -1;
    own->per_bend[corner % 3] = 0;
    if (index < 0) return;
    const weft_hinge_place place = weft_hinge_place_of(job->layout, cloth, index);
    const bool first = place.corners[0] == corner;
    const int32_t beyond = place.corners[first ? 1 : 0];
    const weft_plate *other = &plates[beyond / 3];
    const bool alike =
        first || cloth->view.triangles[weft_next_corner(corner, 1)] == place.edge->ends[1];
    const double length = own->lengths[corner % 3];
    const bool may_differ =
        weft_is_seam_hinge(place) || cloth->flat_corners; /* the two sides' lengths */
    const double scale = may_differ ? length / other->lengths[beyond % 3] : 1;
    own->per_bend[corner % 3] = (alike ? 1 : -1) * length / (own->area + scale * other->area);
}

/* The Schur complement: the energy in the other curvatures, once this one has made it least. */
static void eliminate_free_edge(double plate[3][3], int32_t edge) {
    if (!(plate[edge][edge] > 0)) return;
    for (int32_t i = 0; i < 3; i++)
        for (int32_t j = 0; j < 3; j++)
            if (i != edge && j != edge)
                plate[i][j] -= plate[i][edge] * plate[edge][j] / plate[edge][edge];
}

/* Of the side whose tip is this corner. Unless they are `shut`, edges on seams are free. */
static void find_stiffness(double stiffness[3], const hinge_job *job,
                           const weft_cloth_record *cloth, int32_t corner, bool shut) {
    const weft_plate *own = &job->bending->plates[cloth - job->layout->model->cloths][corner / 3];
    const double nu = weft_fabric_of(cloth, corner / 3)->poisson;
    double per_bend[3], squares[3], plate[3][3];
    const double *across[3];
    for (int32_t i = 0; i < 3; i++) {
        const bool is_free =
            !shut && weft_faces_seam(job->layout, cloth, weft_next_corner(corner, i));
        per_bend[i] = is_free ? 0 : own->per_bend[(corner + i) % 3];
        across[i] = own->across[(corner + i) % 3];
        squares[i] = across[i][0] * across[i][0] + across[i][1] * across[i][1];
    }
    for (int32_t i = 0; i < 3; i++)
        for (int32_t j = 0; j < 3; j++) {
            const double product = across[i][0] * across[j][0] + across[i][1] * across[j][1];
            plate[i][j] = (1 - nu) * product * product + nu * squares[i] * squares[j];
        }
    for (int32_t edge = 1; edge < 3; edge++)
        if (per_bend[edge] == 0) eliminate_free_edge(plate, edge);
    const double factor = weft_map_over(cloth, WEFT_MAP_BENDING, corner / 3);
    for (int32_t i = 0; i < 3; i++)
        stiffness[i] = own->area * factor * per_bend[0] * plate[0][i] * per_bend[i];
}

double weft_yield_angle(const weft_layout *layout, weft_hinge_place place) {
    double least = INFINITY;
    for (int32_t s = 0; s < 2 && !weft_is_seam_hinge(place); s++) {
        const double curvature = weft_fabric_of(place.cloth, place.corners[s] / 3)->yield_curvature;
        if (curvature == 0) continue;
        const weft_facet own = weft_facet_of(layout, place.cloth, place.corners[s] / 3);
        const weft_facet other = weft_facet_of(layout, place.cloth, place.corners[1 - s] / 3);
        const double length = vec3_length(edge_facing(&own, place.corners[s]));
        least = fmin(least, curvature * (weft_facet_area(&own) + weft_facet_area(&other)) / length);
    }
    return least;
}

static void stiffen_hinge(const hinge_job *job, int32_t hinge) {
    const weft_hinge_place place = job->places[hinge];
    for (int32_t s = 0; s < weft_count_hinge_sides(place); s++) {
        weft_hinge_side *side = &job->bending->hinges[hinge].sides[s];
        find_stiffness(side->stiffness, job, place.cloth, place.corners[s], true);
        side->damping = weft_fabric_of(place.cloth, place.corners[s] / 3)->damping;
    }
}

void weft_stiffen_hinges(const weft_bending *bending, const weft_hinge_place *places,
                         const weft_layout *layout) {
    for (int32_t c = 0; c < layout->model->cloth_count; c++) {
        const int32_t count = bending->plates[c] ? layout->model->cloths[c].view.triangle_count : 0;
        run_job((hinge_job){bending, places, layout, measure_plate, count, c});
        run_job((hinge_job){bending, places, layout, find_curvature_per_bend, 3 * count, c});
    }
    const hinge_job job = {bending, places, layout, stiffen_hinge, .count = bending->count};
    run_job(job);
    for (int32_t i = 0; i < bending->seam_side_count; i++) {
        weft_seam_side *at = &bending->seam_sides[i];
        find_stiffness(at->open, &job, at->cloth, at->corner, false);
        WEFT_COPY_ITEMS(at->shut, at->side->stiffness, 3);
    }
}

/* A triangle's shut matrix exceeds its open one by a semidefinite one, so any firmness is
 * stable.
 */
void weft_firm_seams(const weft_bending *bending, double age) {
    for (int32_t i = 0; i < bending->seam_side_count; i++) {
        const weft_seam_side *at = &bending->seam_sides[i];
        const double firmness = weft_seam_firmness(at->cloth, at->closing, age);
        for (int32_t k = 0; k < 3; k++)
            at->side->stiffness[k] = at->open[k] + firmness * (at->shut[k] - at->open[k]);
    }
}
