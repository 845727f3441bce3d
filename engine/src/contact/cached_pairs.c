#include "contact/cached_pairs.h"

#include "contact/pair_law.h"

#include <stdlib.h>

static int32_t surface_of(const weft_collision_mesh *mesh, weft_primitive primitive) {
    switch (primitive.owner_kind) {
    case WEFT_OWNER_CLOTH: return primitive.owner;
    case WEFT_OWNER_COLLIDER: return mesh->layout->model->cloth_count + primitive.owner;
    default: return mesh->surface_count - 1;
    }
}

static weft_primitive primitive_of(const weft_model *model, int32_t surface, int32_t number) {
    if (surface < model->cloth_count) return (weft_primitive){WEFT_OWNER_CLOTH, surface, number};
    return (weft_primitive){WEFT_OWNER_COLLIDER, surface - model->cloth_count, number};
}

static bool is_in_mesh(const weft_collision_mesh *mesh, weft_primitive primitive) {
    const weft_surface_start *start = &mesh->starts[surface_of(mesh, primitive)];
    return start[1].triangle > start->triangle || start[1].point > start->point;
}

static int32_t point_of(const weft_collision_mesh *mesh, weft_primitive vertex) {
    const weft_layout *layout = mesh->layout;
    switch (vertex.owner_kind) {
    case WEFT_OWNER_CLOTH:
        return layout
            ->row_of[layout->model->cloths[vertex.owner].view.first_particle + vertex.number];
    case WEFT_OWNER_COLLIDER: return weft_collider_start(mesh, vertex.owner)->point + vertex.number;
    default: return layout->row_of[vertex.owner];
    }
}

static weft_primitive vertex_of(const weft_collision_mesh *mesh, int32_t point) {
    const weft_layout *layout = mesh->layout;
    const int32_t surface = mesh->surface_of[point];
    if (weft_is_loose_point(mesh, point))
        return (weft_primitive){WEFT_OWNER_PARTICLE, layout->index_of[point], 0};
    return primitive_of(layout->model, surface,
                        weft_is_collider_point(mesh, point)
                            ? point - mesh->starts[surface].point
                            : layout->index_of[point] -
                                  layout->model->cloths[surface].view.first_particle);
}

static bool is_solid(const weft_model *model, weft_primitive primitive) {
    return primitive.owner_kind == WEFT_OWNER_COLLIDER &&
           model->colliders[primitive.owner].shape.shape != WEFT_SHAPE_MESH;
}

static weft_primitive_pair pair_of(const weft_collision_mesh *mesh,
                                   const weft_cached_contact *contact) {
    const weft_primitive *sides = contact->sides;
    const weft_surface_start *first = &mesh->starts[surface_of(mesh, sides[0])];
    const weft_surface_start *second = &mesh->starts[surface_of(mesh, sides[1])];
    if (contact->of_edges)
        return weft_edge_pair(mesh, first->edge + sides[0].number, second->edge + sides[1].number);
    if (is_solid(mesh->layout->model, sides[1]))
        return weft_solid_pair(mesh, point_of(mesh, sides[0]), sides[1].owner);
    return weft_vertex_pair(mesh, point_of(mesh, sides[0]), second->triangle + sides[1].number);
}

static int compare_keys(const void *a, const void *b) {
    const uint64_t left = ((const weft_cached_pair *)a)->pair.key;
    const uint64_t right = ((const weft_cached_pair *)b)->pair.key;
    if (left == right) return 0;
    return left < right ? -1 : 1;
}

static bool take_over_row(weft_cached_pairs *pairs, const weft_collision_mesh *mesh,
                          const weft_obstacle *solids, int32_t row, vec3 x) {
    weft_solid_contacts *own = &mesh->layout->solid_contacts[row];
    if (!WEFT_RESERVE(pairs->items, pairs->capacity, pairs->count + own->count)) return false;
    for (const weft_solid_contact *contact = own->with; contact < own->with + own->count;
         contact++) {
        const weft_obstacle *solid = &solids[contact->collider];
        if (mesh->surface_of[row] < 0 || !solid->shape) continue;
        pairs->items[pairs->count++] =
            (weft_cached_pair){weft_solid_pair(mesh, row, contact->collider),
                               1,
                               contact->load * mesh->layout->inverse_mass[row],
                               weft_obstacle_surface(solid, x).normal,
                               vec3_subtract(x, weft_pose_apply(&solid->pose, contact->anchor)),
                               x,
                               {0, 0, 0}};
    }
    own->count = 0;
    return true;
}

bool weft_load_cached_pairs(weft_cached_pairs *pairs, const weft_collision_mesh *mesh,
                            const weft_contact_cache *cache, const weft_obstacle *solids,
                            const double *x) {
    const weft_layout *layout = mesh->layout;
    pairs->count = 0;
    if (!WEFT_RESERVE(pairs->items, pairs->capacity, cache->count)) return false;
    for (size_t i = 0; i < cache->count; i++) {
        const weft_cached_contact *contact = &cache->items[i];
        if (is_in_mesh(mesh, contact->sides[0]) && is_in_mesh(mesh, contact->sides[1]))
            pairs->items[pairs->count++] = (weft_cached_pair){
                pair_of(mesh, contact), contact->bearers, contact->pressure, contact->normal,
                contact->slip,          contact->place,   contact->force};
    }
    if (layout->model->collider_count > 0)
        for (int32_t row = 0; row < layout->rows; row++)
            if (!take_over_row(pairs, mesh, solids, row, weft_row_get(layout, x, row)))
                return false;
    if (pairs->count > 1) qsort(pairs->items, pairs->count, sizeof *pairs->items, compare_keys);
    return true;
}

void weft_load_marks(const weft_collision_mesh *mesh, const weft_contact_cache *cache, vec3 *dents,
                     bool *tangled) {
    for (int32_t point = 0; point < mesh->point_count; point++) {
        dents[point] = (vec3){0};
        tangled[point] = false;
    }
    for (size_t i = 0; i < cache->mark_count; i++) {
        const weft_vertex_mark *mark = &cache->marks[i];
        if (!is_in_mesh(mesh, mark->vertex) || is_solid(mesh->layout->model, mark->vertex))
            continue;
        const int32_t point = point_of(mesh, mark->vertex);
        if (weft_is_collider_point(mesh, point)) dents[point] = mark->dent;
        tangled[point] = mark->tangled;
    }
}

static weft_cached_contact contact_of(const weft_collision_mesh *mesh,
                                      const weft_cached_pair *cached) {
    const weft_model *model = mesh->layout->model;
    const weft_primitive_pair *pair = &cached->pair;
    const int32_t first = mesh->surface_of[pair->points[0]];
    const int32_t second = mesh->surface_of[pair->points[3]];
    weft_cached_contact contact = {.of_edges = weft_kind_of(mesh, pair) == WEFT_EDGE_EDGE,
                                   cached->bearers,
                                   cached->pressure,
                                   cached->normal,
                                   cached->slip,
                                   cached->place,
                                   cached->force};
    if (contact.of_edges) {
        contact.sides[0] = primitive_of(
            model, first, weft_first_of(pair) - mesh->point_count - mesh->starts[first].edge);
        contact.sides[1] =
            primitive_of(model, second, weft_second_of(pair) - mesh->starts[second].edge);
    } else {
        const int32_t triangle = weft_second_of(pair) - mesh->starts[second].triangle;
        contact.sides[0] = vertex_of(mesh, pair->points[0]);
        contact.sides[1] =
            primitive_of(model, second, weft_is_vertex_solid(mesh, pair) ? 0 : triangle);
    }
    return contact;
}

static bool is_marked(const vec3 *dents, const bool *tangled, int32_t point) {
    return tangled[point] || vec3_dot(dents[point], dents[point]) > 0;
}

bool weft_store_contact_cache(const weft_cached_pairs *pairs, const weft_collision_mesh *mesh,
                              const vec3 *dents, const bool *tangled, weft_contact_cache *cache) {
    size_t marks = 0;
    for (int32_t point = 0; point < mesh->point_count; point++)
        if (is_marked(dents, tangled, point)) marks++;
    if (!weft_reserve_contact_cache(cache, pairs->count, marks)) return false;
    cache->count = pairs->count;
    for (size_t i = 0; i < pairs->count; i++) cache->items[i] = contact_of(mesh, &pairs->items[i]);
    cache->mark_count = 0;
    for (int32_t point = 0; point < mesh->point_count; point++)
        if (is_marked(dents, tangled, point))
            cache->marks[cache->mark_count++] =
                (weft_vertex_mark){vertex_of(mesh, point), tangled[point], dents[point]};
    return true;
}

/* The cache has no weights, so each contact counts as borne by its heaviest point. */
double weft_cached_energy(const weft_cached_pairs *pairs, const weft_collision_mesh *mesh) {
    double energy = 0;
    for (size_t i = 0; i < pairs->count; i++) {
        const weft_cached_pair *cached = &pairs->items[i];
        double weights[4] = {0}, mass = 0;
        for (int32_t k = 0; k < 4; k++) {
            const int32_t row = cached->pair.points[k];
            if (!(cached->bearers >> k & 1) || row >= mesh->layout->rows) continue;
            weights[k] = 1;
            mass = fmax(mass, mesh->layout->mass[row]);
        }
        if (mass == 0) continue;
        const weft_barrier barrier =
            weft_pair_barrier(mesh, &cached->pair, weights, weft_pair_range(mesh, &cached->pair));
        energy +=
            mass * weft_barrier_energy(&barrier, weft_tangent_at(&barrier, cached->pressure).depth);
    }
    return energy;
}
