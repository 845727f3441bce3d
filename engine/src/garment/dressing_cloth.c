#include "garment/dressing_cloth.h"

enum { HEAVIEST_SKIRT = 2000 }; /* vertices of any other panel */

static vec2 uv_at(const weft_panel_mesh *mesh, int32_t corner, int32_t turns) {
    return mesh->uvs[mesh->triangles[weft_next_corner(corner, turns)]];
}

static double facing_length(const weft_panel_mesh *mesh, int32_t corner) {
    return vec2_distance(uv_at(mesh, corner, 1), uv_at(mesh, corner, 2));
}

/* Each side adds its tip less the foot of that tip on the edge, over its height. */
static weft_flatness_constraint make_bend(const weft_panel_mesh *mesh, const weft_edge *edge) {
    const int32_t first = edge->corners[0];
    weft_flatness_constraint bend = {.points = {mesh->triangles[weft_next_corner(first, 1)],
                                                mesh->triangles[weft_next_corner(first, 2)]}};
    for (int32_t side = 0; side < 2; side++) {
        const int32_t corner = edge->corners[side];
        const vec2 from = uv_at(mesh, corner, 1 + side);
        const vec2 way = vec2_subtract(uv_at(mesh, corner, 2 - side), from);
        const vec2 tip = vec2_subtract(uv_at(mesh, corner, 0), from);
        const double along = vec2_dot(tip, way) / vec2_dot(way, way);
        const double weight = facing_length(mesh, corner) / fabs(vec2_cross(way, tip));
        bend.points[2 + side] = mesh->triangles[corner];
        bend.weights[2 + side] = weight;
        bend.weights[0] -= weight * (1 - along);
        bend.weights[1] -= weight * along;
    }
    double square = 0;
    for (int32_t k = 0; k < 4; k++) square += bend.weights[k] * bend.weights[k];
    for (int32_t k = 0; k < 4; k++) bend.weights[k] /= sqrt(square);
    return bend;
}

/* A seam between panels that are wound against each other is a fold, and has none. */
static void add_bends(weft_dressing_cloth *cloth, bool across_seams) {
    const int32_t *own_edge = cloth->mesh->edges.of_corner;
    for (int32_t e = 0; e < cloth->edges.count; e++) {
        const weft_edge *edge = &cloth->edges.items[e];
        const int32_t *corners = edge->corners;
        if (corners[1] < 0 || cloth->triangles[weft_next_corner(corners[1], 1)] == edge->ends[0] ||
            (own_edge[corners[0]] != own_edge[corners[1]]) != across_seams)
            continue;
        cloth->bend[cloth->bend_count++] = make_bend(cloth->mesh, edge);
    }
}

static void find_leaders(weft_dressing_cloth *cloth, int32_t *of_joint) {
    const weft_panel_mesh *mesh = cloth->mesh;
    for (int32_t i = mesh->vertex_count - 1; i >= 0; i--) of_joint[mesh->joint_of[i]] = i;
    for (int32_t i = 0; i < mesh->vertex_count; i++) {
        cloth->x[i] = cloth->previous[i] = weft_placed_vertex(mesh, i);
        cloth->leader[i] = of_joint[mesh->joint_of[i]];
        cloth->sharers[cloth->leader[i]]++;
        if (cloth->leader[i] != i) cloth->followers[cloth->follower_count++] = i;
    }
    for (int32_t c = 0; c < 3 * mesh->triangle_count; c++)
        cloth->triangles[c] = cloth->leader[mesh->triangles[c]];
}

/* One pass leaves cloth stretched by the mass that hangs from it. So a wide skirt is made light,
 * which only its seams notice. `masses` is zeroed scratch for each leader. */
static void share_masses(const weft_dressing_cloth *cloth, double *masses) {
    const weft_panel_mesh *mesh = cloth->mesh;
    int32_t count = 0;
    for (int32_t i = 0; i < mesh->vertex_count; i++)
        if (weft_part_of(mesh, i) == WEFT_PART_LEGS) count++;
    const double light = count > HEAVIEST_SKIRT ? (double)HEAVIEST_SKIRT / count : 1;
    for (int32_t i = 0; i < mesh->vertex_count; i++)
        masses[cloth->leader[i]] += weft_part_of(mesh, i) == WEFT_PART_LEGS ? light : 1;
    for (int32_t i = 0; i < cloth->follower_count; i++) {
        const int32_t vertex = cloth->followers[i];
        cloth->shares[i] = (weft_part_of(mesh, vertex) == WEFT_PART_LEGS ? light : 1) /
                           masses[cloth->leader[vertex]];
    }
}

static void link_edges(const weft_dressing_cloth *cloth) {
    int32_t *next = cloth->links.start + 1;
    for (int32_t e = 0; e < cloth->edges.count; e++) {
        const weft_edge *edge = &cloth->edges.items[e];
        cloth->lengths[e] =
            fmin(facing_length(cloth->mesh, edge->corners[0]),
                 facing_length(cloth->mesh, edge->corners[edge->corners[1] < 0 ? 0 : 1]));
        for (int32_t k = 0; k < 2; k++) next[edge->ends[k] + 1]++;
    }
    weft_counts_to_offsets(next, cloth->links.count);
    for (int32_t e = 0; e < cloth->edges.count; e++)
        for (int32_t k = 0; k < 2; k++)
            cloth->links.neighbor[next[cloth->edges.items[e].ends[k]]++] = e;
}

static void add_lengths(weft_dressing_cloth *cloth) {
    const weft_edges *edges = &cloth->mesh->edges;
    int32_t first_inner = edges->count;
    for (const weft_edge *edge = edges->items; edge < edges->items + edges->count; edge++) {
        const int32_t slot = edge->corners[1] < 0 ? cloth->rim_count++ : --first_inner;
        cloth->shortest[slot] = cloth->lengths[cloth->edges.of_corner[edge->corners[0]]];
        cloth->stretch[slot] =
            (weft_length_constraint){{edge->ends[0], edge->ends[1]}, cloth->shortest[slot]};
    }
}

/* Constraints that follow each other in a mesh share points, and each would wait for the last. So
 * they are dealt out in turn from far-apart stretches of their list. */
static bool interleave(void *items, int32_t count, size_t size) {
    enum { STRETCHES = 16 };
    char *copy = weft_allocate(count + 1U, size), *to = items;
    if (!copy) return false;
    weft_copy_bytes(copy, items, count * size);
    const int32_t stretch = (count + STRETCHES - 1) / STRETCHES;
    for (int32_t first = 0; first < stretch; first++)
        for (int32_t i = first; i < count; i += stretch, to += size)
            weft_copy_bytes(to, copy + i * size, size);
    weft_free(copy);
    return true;
}

bool weft_dressing_cloth_create(weft_dressing_cloth *cloth, weft_arena *arena,
                                const weft_panel_mesh *mesh) {
    const int32_t count = mesh->vertex_count, edges = mesh->edges.count;
    *cloth = (weft_dressing_cloth){.mesh = mesh,
                                   .x = WEFT_NEW(arena, vec3, count),
                                   .previous = WEFT_NEW(arena, vec3, count),
                                   .leader = WEFT_NEW(arena, int32_t, count),
                                   .triangles =
                                       WEFT_NEW(arena, int32_t, 3 * (size_t)mesh->triangle_count),
                                   .lengths = WEFT_NEW(arena, double, edges),
                                   .links = {count, WEFT_NEW(arena, int32_t, count + 2),
                                             WEFT_NEW(arena, int32_t, 2 * (size_t)edges)},
                                   .shortest = WEFT_NEW(arena, double, edges),
                                   .stretch = WEFT_NEW(arena, weft_length_constraint, edges),
                                   .bend = WEFT_NEW(arena, weft_flatness_constraint, edges),
                                   .followers = WEFT_NEW(arena, int32_t, count),
                                   .gaps = WEFT_NEW(arena, vec3, count),
                                   .shares = WEFT_NEW(arena, double, count),
                                   .sharers = WEFT_NEW(arena, int32_t, count)};
    int32_t *of_joint = WEFT_NEW(arena, int32_t, mesh->joint_count);
    double *masses = WEFT_NEW(arena, double, count);
    if (arena->failed) return false;
    find_leaders(cloth, of_joint);
    share_masses(cloth, masses);
    if (!weft_find_edges(&cloth->edges, arena, count, cloth->triangles, mesh->triangle_count))
        return false;
    link_edges(cloth);
    add_lengths(cloth);
    add_bends(cloth, false);
    cloth->inner_bend_count = cloth->bend_count;
    add_bends(cloth, true);
    return interleave(cloth->stretch + cloth->rim_count, edges - cloth->rim_count,
                      sizeof *cloth->stretch) &&
           interleave(cloth->bend, cloth->inner_bend_count, sizeof *cloth->bend);
}

double weft_measure_gaps(const weft_dressing_cloth *cloth) {
    double widest = 0;
    for (int32_t i = 0; i < cloth->follower_count; i++) {
        const int32_t vertex = cloth->followers[i];
        cloth->gaps[i] = vec3_subtract(cloth->x[vertex], cloth->x[cloth->leader[vertex]]);
        widest = fmax(widest, vec3_length(cloth->gaps[i]));
    }
    return widest;
}

void weft_gather_seams(const weft_dressing_cloth *cloth, double open) {
    for (int32_t i = 0; i < cloth->rim_count; i++) {
        weft_length_constraint *edge = &cloth->stretch[i];
        const double cut =
            vec2_distance(cloth->mesh->uvs[edge->ends[0]], cloth->mesh->uvs[edge->ends[1]]);
        edge->length = cloth->shortest[i] + open * (cut - cloth->shortest[i]);
    }
}

/* The error is (l^2 - rest^2) / (l^2 + rest^2) of the edge, as in Jakobsen (2001): that needs no
 * root, and stays bounded. */
void weft_project_lengths(const weft_dressing_cloth *cloth, double compression) {
    vec3 *x = cloth->x;
    for (int32_t e = 0; e < cloth->mesh->edges.count; e++) {
        const weft_length_constraint edge = cloth->stretch[e];
        const vec3 a = x[edge.ends[0]], b = x[edge.ends[1]], way = vec3_subtract(b, a);
        const double square = vec3_dot(way, way), rest = edge.length * edge.length;
        const double whole = 0.5 * (square - rest) / (square + rest), eased = compression * whole;
        const double share = whole > eased ? whole : eased;
        x[edge.ends[0]] = vec3_add_scaled(a, share, way);
        x[edge.ends[1]] = vec3_add_scaled(b, -share, way);
    }
}

void weft_project_bends(const weft_dressing_cloth *cloth, double stiffness, bool across_seams) {
    vec3 *x = cloth->x;
    const int32_t count = across_seams ? cloth->bend_count : cloth->inner_bend_count;
    for (const weft_flatness_constraint *bend = cloth->bend; bend < cloth->bend + count; bend++) {
        vec3 sum = {0};
        for (int32_t k = 0; k < 4; k++)
            sum = vec3_add_scaled(sum, bend->weights[k], x[bend->points[k]]);
        for (int32_t k = 0; k < 4; k++)
            x[bend->points[k]] =
                vec3_add_scaled(x[bend->points[k]], -stiffness * bend->weights[k], sum);
    }
}

void weft_project_seams(const weft_dressing_cloth *cloth, double open) {
    vec3 *x = cloth->x;
    for (int32_t i = 0; i < cloth->follower_count; i++) {
        const int32_t vertex = cloth->followers[i], leader = cloth->leader[vertex];
        x[vertex] = vec3_subtract(vec3_add_scaled(x[vertex], -open, cloth->gaps[i]), x[leader]);
    }
    for (int32_t i = 0; i < cloth->follower_count; i++) {
        const int32_t vertex = cloth->followers[i], leader = cloth->leader[vertex];
        x[leader] = vec3_add_scaled(x[leader], cloth->shares[i], x[vertex]);
    }
    for (int32_t i = 0; i < cloth->follower_count; i++) {
        const int32_t vertex = cloth->followers[i];
        x[vertex] = vec3_add_scaled(x[cloth->leader[vertex]], open, cloth->gaps[i]);
    }
}
