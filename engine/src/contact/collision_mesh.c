#include "contact/collision_mesh.h"

#include "model/collider_moment.h"

/* Of a cloth's thickness. Under its own weight it then settles at that thickness from another. */
static const double CLOTH_RADIUS = 0.575;

static const double LOOSE_THICKNESS = 1e-3; /* m */

/* A cloth or a mesh collider, in its own numbering. */
typedef struct sheet {
    const weft_cloth_record *cloth; /* NULL for a collider */
    int32_t triangle_count;
    const int32_t *triangles;
    weft_edges edges;
    uint8_t kind;
} sheet;

/* In two dimensions, so are those of a cloth. */
static bool is_loose(const weft_layout *layout, int32_t row) {
    return !weft_row_particle(layout, row)->of_cloth || layout->model->dimensions == 2;
}

static int32_t count_loose(const weft_layout *layout) {
    const weft_model *model = layout->model;
    const bool can_meet =
        model->collider_count > 0 || (model->dimensions == 3 && model->cloth_count > 0);
    int32_t count = 0;
    for (int32_t row = 0; row < layout->rows; row++)
        if (can_meet && is_loose(layout, row)) count++;
    return count;
}

/* Empty for a solid, and for a cloth that can meet nothing. */
static sheet sheet_of(const weft_model *model, int32_t surface, bool everything, bool has_loose) {
    if (surface >= model->cloth_count) {
        const weft_mesh_collider *own = &model->colliders[surface - model->cloth_count].surface;
        return (sheet){NULL, own->triangle_count, own->triangles, own->edges, WEFT_OF_COLLIDER};
    }
    const weft_cloth_record *cloth = &model->cloths[surface];
    const bool self = everything || weft_collides_with_cloth(&cloth->material);
    if (model->dimensions == 2 || !(self || has_loose || model->collider_count > 0))
        return (sheet){0};
    return (sheet){cloth, cloth->view.triangle_count, cloth->view.triangles, cloth->edges,
                   WEFT_OF_CLOTH | (self ? WEFT_SELF_COLLIDING : 0)};
}

weft_surface_start weft_count_collider_parts(const weft_collider_record *collider) {
    const weft_mesh_collider *own = &collider->surface;
    switch (collider->shape.shape) {
    case WEFT_SHAPE_MESH:
        return (weft_surface_start){own->vertex_count, own->edges.count, own->triangle_count};
    case WEFT_SHAPE_BOX: return (weft_surface_start){8, 12, 0};
    case WEFT_SHAPE_CAPSULE: return (weft_surface_start){2, 1, 0};
    default: return (weft_surface_start){1, 0, 0};
    }
}

static void count_parts(weft_collision_mesh *mesh, const sheet *sheets, int32_t loose) {
    const weft_model *model = mesh->layout->model;
    weft_surface_start *starts = mesh->starts;
    starts[0].point = mesh->layout->rows;
    for (int32_t s = 0; s < mesh->surface_count; s++) {
        weft_surface_start own = {.triangle = loose};
        if (s < model->cloth_count)
            own = (weft_surface_start){0, sheets[s].edges.count, sheets[s].triangle_count};
        else if (s < mesh->surface_count - 1)
            own = weft_count_collider_parts(&model->colliders[s - model->cloth_count]);
        starts[s + 1] = (weft_surface_start){starts[s].point + own.point, starts[s].edge + own.edge,
                                             starts[s].triangle + own.triangle};
    }
    mesh->point_count = starts[mesh->surface_count].point;
    mesh->edge_count = starts[mesh->surface_count].edge;
    mesh->triangle_count = starts[mesh->surface_count].triangle;
}

static int32_t point_of(const weft_collision_mesh *mesh, const sheet *from, int32_t surface,
                        int32_t number) {
    return from->cloth ? mesh->layout->row_of[from->cloth->view.first_particle + number]
                       : mesh->starts[surface].point + number;
}

static void add_sheet(weft_collision_mesh *mesh, const sheet *from, int32_t surface) {
    const weft_surface_start *start = &mesh->starts[surface];
    for (int32_t t = 0; t < from->triangle_count; t++) {
        weft_collision_triangle *triangle = &mesh->triangles[start->triangle + t];
        *triangle = (weft_collision_triangle){.surface = surface, .kind = from->kind};
        mesh->kinds |= from->kind;
        for (int32_t k = 0; k < 3; k++) {
            const int32_t corner = 3 * t + k, edge = from->edges.of_corner[corner];
            const int32_t point = point_of(mesh, from, surface, from->triangles[corner]);
            triangle->points[k] = point;
            triangle->edges[k] = start->edge + edge;
            if (mesh->surface_of[point] < 0) triangle->own_points |= (uint8_t)(1 << k);
            if (from->edges.items[edge].corners[0] == corner)
                triangle->own_edges |= (uint8_t)(1 << k);
            mesh->surface_of[point] = surface;
        }
    }
    for (int32_t e = 0; e < from->edges.count; e++) {
        const weft_edge *edge = &from->edges.items[e];
        weft_collision_edge *to = &mesh->edges[start->edge + e];
        for (int32_t k = 0; k < 2; k++) {
            const int32_t corner = edge->corners[edge->corners[1] < 0 ? 0 : k];
            to->points[k] = point_of(mesh, from, surface, edge->ends[k]);
            to->tips[k] = point_of(mesh, from, surface, from->triangles[corner]);
        }
    }
}

/* A box's corner has a bit for each axis along which it is on the far side. */
static void add_skeleton(const weft_collision_mesh *mesh, weft_shape shape, int32_t surface) {
    const weft_surface_start *start = &mesh->starts[surface];
    const int32_t first = start->point;
    weft_collision_edge *edge = mesh->edges + start->edge;
    for (int32_t point = first; point < start[1].point; point++) mesh->surface_of[point] = surface;
    if (shape == WEFT_SHAPE_CAPSULE)
        *edge = (weft_collision_edge){{first, first + 1}, {first, first}};
    if (shape != WEFT_SHAPE_BOX) return;
    for (int32_t axis = 0; axis < 3; axis++) {
        const int32_t along = 1 << axis, across[2] = {1 << (axis + 1) % 3, 1 << (axis + 2) % 3};
        for (int32_t corner = 0; corner < 8; corner++)
            if (!(corner & along))
                *edge++ = (weft_collision_edge){
                    {first + corner, first + (corner | along)},
                    {first + (corner ^ across[0]), first + (corner ^ across[1])}};
    }
}

static void add_loose(weft_collision_mesh *mesh) {
    const int32_t surface = mesh->surface_count - 1;
    int32_t next = mesh->starts[surface].triangle;
    if (next == mesh->triangle_count) return;
    mesh->kinds |= WEFT_LOOSE;
    for (int32_t row = 0; row < mesh->layout->rows; row++) {
        if (!is_loose(mesh->layout, row)) continue;
        mesh->triangles[next++] = (weft_collision_triangle){
            {row, row, row}, .surface = surface, .own_points = 1, .kind = WEFT_LOOSE};
        mesh->surface_of[row] = surface;
    }
}

static double thickness_of(const weft_cloth_record *cloth, int32_t triangle) {
    const weft_fabric *own = weft_fabric_of(cloth, triangle);
    const weft_fabric *fabric = own ? own : cloth->material.fabrics; /* a thin one has the first */
    return fabric ? fabric->thickness : cloth->material.thickness;
}

void weft_collision_mesh_measure(const weft_collision_mesh *mesh) {
    const weft_model *model = mesh->layout->model;
    for (int32_t point = 0; point < mesh->point_count; point++) {
        if (weft_is_collider_point(mesh, point))
            mesh->radius[point] = weft_point_collider(mesh, point)->margin;
        else
            mesh->radius[point] =
                weft_is_loose_point(mesh, point) ? CLOTH_RADIUS * LOOSE_THICKNESS : 0;
    }
    for (int32_t t = 0; t < mesh->starts[model->cloth_count].triangle; t++) {
        const weft_collision_triangle *triangle = &mesh->triangles[t];
        const double radius =
            CLOTH_RADIUS * thickness_of(&model->cloths[triangle->surface],
                                        t - mesh->starts[triangle->surface].triangle);
        for (int32_t k = 0; k < 3; k++)
            mesh->radius[triangle->points[k]] = fmax(mesh->radius[triangle->points[k]], radius);
    }
}

static bool link_points(weft_collision_mesh *mesh, weft_arena *arena) {
    weft_graph *graph = &mesh->graph;
    *graph = (weft_graph){mesh->point_count, WEFT_NEW(arena, int32_t, mesh->point_count + 2),
                          WEFT_NEW(arena, int32_t, 2 * (size_t)mesh->edge_count)};
    if (arena->failed) return false;
    int32_t *next = graph->start + 1, cloth_edges = 0;
    for (int32_t e = 0; e < mesh->edge_count; e++)
        for (int32_t k = 0; k < 2; k++) next[mesh->edges[e].points[k] + 1]++;
    weft_counts_to_offsets(next, mesh->point_count);
    for (int32_t e = 0; e < mesh->edge_count; e++) {
        const int32_t *ends = mesh->edges[e].points;
        graph->neighbor[next[ends[0]]++] = ends[1];
        graph->neighbor[next[ends[1]]++] = ends[0];
        if (weft_is_collider_point(mesh, ends[0])) continue;
        const double length = vec3_distance(weft_row_particle(mesh->layout, ends[0])->home,
                                            weft_row_particle(mesh->layout, ends[1])->home);
        mesh->spacing += (length - mesh->spacing) / ++cloth_edges;
    }
    return true;
}

static bool list_fans(weft_collision_mesh *mesh, weft_arena *arena) {
    const int32_t faces = mesh->starts[mesh->surface_count - 1].triangle;
    weft_graph *fans = &mesh->fans;
    *fans = (weft_graph){mesh->point_count, WEFT_NEW(arena, int32_t, mesh->point_count + 2),
                         WEFT_NEW(arena, int32_t, 3 * (size_t)faces)};
    if (arena->failed) return false;
    int32_t *next = fans->start + 1;
    for (int32_t t = 0; t < faces; t++)
        for (int32_t k = 0; k < 3; k++) next[mesh->triangles[t].points[k] + 1]++;
    weft_counts_to_offsets(next, mesh->point_count);
    for (int32_t t = 0; t < faces; t++)
        for (int32_t k = 0; k < 3; k++) fans->neighbor[next[mesh->triangles[t].points[k]]++] = t;
    return true;
}

bool weft_collision_mesh_create(weft_collision_mesh *mesh, weft_arena *arena,
                                const weft_layout *layout, bool everything) {
    const weft_model *model = layout->model;
    const int32_t count = model->cloth_count + model->collider_count, loose = count_loose(layout);
    sheet *sheets = WEFT_NEW(arena, sheet, count);
    *mesh = (weft_collision_mesh){layout, .surface_count = count + 1,
                                  .starts = WEFT_NEW(arena, weft_surface_start, count + 2)};
    if (arena->failed) return false;
    for (int32_t s = 0; s < count; s++) sheets[s] = sheet_of(model, s, everything, loose > 0);
    count_parts(mesh, sheets, loose);
    if (mesh->triangle_count == 0) return true;
    mesh->triangles = WEFT_NEW(arena, weft_collision_triangle, mesh->triangle_count);
    mesh->edges = WEFT_NEW(arena, weft_collision_edge, mesh->edge_count);
    mesh->surface_of = WEFT_NEW(arena, int32_t, mesh->point_count);
    mesh->radius = WEFT_NEW(arena, double, mesh->point_count);
    if (arena->failed) return false;
    for (int32_t point = 0; point < mesh->point_count; point++) mesh->surface_of[point] = -1;
    for (int32_t s = 0; s < count; s++) add_sheet(mesh, &sheets[s], s);
    for (int32_t c = 0; c < model->collider_count; c++)
        if (!model->colliders[c].surface.source)
            add_skeleton(mesh, model->colliders[c].shape.shape, model->cloth_count + c);
    add_loose(mesh);
    weft_collision_mesh_measure(mesh);
    return link_points(mesh, arena) && list_fans(mesh, arena);
}

void weft_place_rows(const weft_collision_mesh *mesh, const double *x, vec3 *positions) {
    for (int32_t row = 0; row < mesh->layout->rows; row++)
        positions[row] = weft_row_get(mesh->layout, x, row);
}

static void place_collider(const weft_collider_record *collider, const weft_collider_moment *moment,
                           vec3 *points) {
    const weft_collider *shape = &collider->shape;
    if (shape->shape == WEFT_SHAPE_MESH) {
        weft_place_mesh_collider(collider, moment, points);
        return;
    }
    for (int32_t i = 0; i < weft_count_collider_parts(collider).point; i++) {
        vec3 point =
            vec3_from(i == 1 && shape->shape == WEFT_SHAPE_CAPSULE ? shape->end : shape->point);
        if (shape->shape == WEFT_SHAPE_BOX)
            point = vec3_add(point, (vec3){shape->extent[0] * (i & 1 ? 0.5 : -0.5),
                                           shape->extent[1] * (i & 2 ? 0.5 : -0.5),
                                           shape->extent[2] * (i & 4 ? 0.5 : -0.5)});
        points[i] = weft_pose_apply(&moment->pose, point);
    }
}

void weft_place_colliders(const weft_collision_mesh *mesh, double time, vec3 *positions) {
    const weft_model *model = mesh->layout->model;
    const weft_state *state = mesh->layout->state;
    for (int32_t c = 0; c < model->collider_count; c++) {
        const weft_collider_moment moment =
            weft_collider_at(&model->colliders[c], &state->moves[c], time, state->in_preroll);
        place_collider(&model->colliders[c], &moment,
                       positions + weft_collider_start(mesh, c)->point);
    }
}

void weft_collision_mesh_place_at_home(const weft_collision_mesh *mesh, vec3 *positions) {
    const weft_model *model = mesh->layout->model;
    for (int32_t row = 0; row < mesh->layout->rows; row++)
        positions[row] = weft_row_particle(mesh->layout, row)->home;
    for (int32_t c = 0; c < model->collider_count; c++) {
        const weft_collider_record *collider = &model->colliders[c];
        const double time = collider->birth - model->preroll;
        const weft_collider_moment moment = weft_collider_at(collider, NULL, time, time < 0);
        place_collider(collider, &moment, positions + weft_collider_start(mesh, c)->point);
    }
}
