#include "garment/panel_mesh.h"

#include "core/error.h"
#include "garment/polygon_mesh.h"
#include "model/sets.h"
#include "model/weld.h"

enum { MOST_VERTICES = 1 << 22 };

/* Chords may cross where their curves only come close, so those are halved this many times. */
enum { MOST_HALVINGS = 3 };

/* In edges: a shorter curve would only make slivers, and shrinks to a point; and the longer side of
 * a gather has segments up to this long. */
static const double SHORTEST_CURVE = 0.075, LONGEST_SEGMENT = 1.4;

/* rad, of a curve along one segment. Its chord then leaves out 1.5% of a sector's area. */
static const double MOST_TURNING = 0.3;

weft_status weft_check_edge_length(const weft_outlines *outlines, double edge, weft_error *error) {
    const char *largest = outlines->panels[0].name;
    double vertices = 0, most_width = 0;
    for (int32_t p = 0; p < outlines->panel_count; p++) {
        const weft_outline *panel = &outlines->panels[p];
        double length = 0;
        for (int32_t i = 0; i < panel->curve_count; i++)
            length += weft_curve_length(&outlines->curves[panel->first_curve + i]);
        /* A thin panel costs by its length, and by the square that its lattice has to cover. */
        vertices += (fmax(fabs(panel->area), 1e-3 * length * length) / edge + length) / edge;
        if (length / 4 > most_width) largest = panel->name;
        most_width = fmax(most_width, length / 4);
    }
    if (!(edge > 0))
        return WEFT_FAIL(error, WEFT_BAD_INPUT,
                         "an edge of %g m cannot mesh panel '%.100s': it must be positive, as 0.01",
                         edge, largest);
    if (vertices > MOST_VERTICES)
        return WEFT_FAIL(error, WEFT_BAD_INPUT,
                         "an edge of %g m is too short: panel '%.100s' is %.3g m across, and the "
                         "pattern would have %.2g vertices, of at most %d",
                         edge, largest, most_width, vertices, MOST_VERTICES);
    if (2 * edge <= most_width) return WEFT_OK;
    return WEFT_FAIL(error, WEFT_BAD_INPUT,
                     "an edge of %g m is too long: the largest panel, '%.100s', is %.3g m across; "
                     "the edge is in metres, as 0.01",
                     edge, largest, most_width);
}

/* Curves that are sewn together, by the first of them. */
typedef struct curve_set {
    double shortest, longest, turning;
    int32_t least_segments, halvings;
} curve_set;

typedef struct mesher {
    weft_panel_mesh *mesh;
    weft_arena *arena;
    int32_t *set_of; /* [curve] */
    curve_set *sets; /* [curve] */
    struct {
        size_t uvs, panel_of, triangles;
    } capacity;
} mesher;

static void gather_curves(const mesher *self) {
    const weft_outlines *outlines = self->mesh->outlines;
    for (int32_t c = 0; c < outlines->curve_count; c++) self->set_of[c] = c;
    for (int32_t s = 0; s < outlines->seam_count; s++)
        weft_unite(self->set_of, outlines->seams[s].curves[0], outlines->seams[s].curves[1]);
    for (int32_t c = 0; c < outlines->curve_count; c++) {
        const weft_outline_curve *curve = &outlines->curves[c];
        const weft_outline *panel = &outlines->panels[curve->panel];
        const double length = weft_curve_length(curve);
        self->set_of[c] = weft_root_of(self->set_of, c);
        curve_set *set = &self->sets[self->set_of[c]];
        set->shortest = self->set_of[c] == c ? length : fmin(set->shortest, length);
        set->longest = fmax(set->longest, length);
        set->turning = fmax(set->turning, curve->turning);
        /* However small a panel is, it keeps its shape. */
        if (length > SHORTEST_CURVE * fmin(self->mesh->edge, sqrt(fabs(panel->area))))
            set->least_segments = 1;
    }
}

static int32_t count_segments(const curve_set *set, double edge) {
    if (set->least_segments == 0) return 0;
    const double by_length = fmax(round(sqrt(set->shortest * set->longest) / edge),
                                  ceil(set->longest / edge / LONGEST_SEGMENT));
    /* A tight curve gets no segments that are so short as to shrink to points. */
    const double by_turning =
        fmin(ceil(set->turning / MOST_TURNING), set->shortest / (2 * SHORTEST_CURVE * edge));
    return (int32_t)fmax(by_length, by_turning) << set->halvings;
}

static bool reserve(mesher *self, int32_t more_vertices, int32_t more_triangles) {
    weft_panel_mesh *mesh = self->mesh;
    const size_t vertices = (size_t)mesh->vertex_count + more_vertices;
    return WEFT_GROW(self->arena, mesh->uvs, self->capacity.uvs, vertices) &&
           WEFT_GROW(self->arena, mesh->panel_of, self->capacity.panel_of, vertices) &&
           WEFT_GROW(self->arena, mesh->triangles, self->capacity.triangles,
                     3 * ((size_t)mesh->triangle_count + more_triangles));
}

/* Writes a panel's rims after the mesh's vertices. Returns their points, or -1 without memory. */
static int32_t sample_rims(mesher *self, const weft_outline *panel) {
    weft_panel_mesh *mesh = self->mesh;
    const int32_t end = panel->first_curve + panel->curve_count;
    int32_t total = 0;
    for (int32_t c = panel->first_curve; c < end; c++) {
        total += mesh->rims[c].segments = count_segments(&self->sets[self->set_of[c]], mesh->edge);
        /* Each edge may be gathered from one that is far longer. */
        if (total > (MOST_VERTICES << MOST_HALVINGS) - mesh->vertex_count) return -1;
    }
    if (!reserve(self, total, 0)) return -1;
    for (int32_t c = panel->first_curve, first = 0; c < end && total > 0; c++) {
        weft_rim *rim = &mesh->rims[c];
        rim->vertices = WEFT_NEW(self->arena, int32_t, rim->segments + 1);
        if (!rim->vertices) return -1;
        for (int32_t k = 0; k <= rim->segments; k++)
            rim->vertices[k] = mesh->vertex_count + (first + k) % total;
        for (int32_t k = 0; k < rim->segments; k++)
            mesh->uvs[rim->vertices[k]] =
                weft_curve_point(&mesh->outlines->curves[c], (double)k / rim->segments);
        first += rim->segments;
    }
    return total;
}

static bool add_panel(mesher *self, int32_t panel, const weft_polygon_mesh *from) {
    weft_panel_mesh *mesh = self->mesh;
    if (!reserve(self, from->point_count, from->triangle_count)) return false;
    const int32_t turns = mesh->outlines->panels[panel].area > 0 ? 1 : 2;
    for (int32_t t = 0; t < from->triangle_count; t++, mesh->triangle_count++)
        for (int32_t k = 0; k < 3; k++)
            mesh->triangles[3 * mesh->triangle_count + k] =
                mesh->vertex_count + from->triangles[3 * t + turns * k % 3];
    for (int32_t i = 0; i < from->point_count; i++) {
        mesh->uvs[mesh->vertex_count] = from->points[i];
        mesh->panel_of[mesh->vertex_count++] = panel;
    }
    return true;
}

/* Returns whether any of a panel's curves could be halved. */
static bool halve_curves(const mesher *self, const weft_outline *panel) {
    bool any = false;
    for (int32_t c = panel->first_curve; c < panel->first_curve + panel->curve_count; c++) {
        curve_set *set = &self->sets[self->set_of[c]];
        if (self->mesh->outlines->curves[c].turning == 0 || set->halvings == MOST_HALVINGS)
            continue;
        set->halvings++;
        any = true;
    }
    return any;
}

static weft_status refuse_crossing(const weft_panel_mesh *mesh, const weft_outline *panel,
                                   int32_t point, weft_error *error) {
    int32_t c = panel->first_curve;
    for (; point >= mesh->rims[c].segments; c++) point -= mesh->rims[c].segments;
    return WEFT_FAIL(error, WEFT_BAD_INPUT,
                     "panel '%.100s': its outline crosses or touches itself at edge %d",
                     panel->name, mesh->outlines->curves[c].number);
}

/* Sets `again` if the panels must be meshed anew, with more segments. */
static weft_status mesh_panel(mesher *self, int32_t index, bool *again, weft_error *error) {
    weft_panel_mesh *mesh = self->mesh;
    const weft_outline *panel = &mesh->outlines->panels[index];
    const int32_t count = sample_rims(self, panel);
    weft_polygon_mesh polygon = {0};
    weft_arena scratch = {0};
    const bool done =
        count >= 0 &&
        (count < 3 || (weft_mesh_polygon(&polygon, &scratch, mesh->uvs + mesh->vertex_count, count,
                                         mesh->edge) &&
                       add_panel(self, index, &polygon)));
    weft_arena_release(&scratch);
    if (!done) return WEFT_OUT_OF_MEMORY(error);
    if (polygon.crossing < 0) return WEFT_OK;
    *again = halve_curves(self, panel);
    if (*again) return WEFT_OK;
    if (count >= 3) return refuse_crossing(mesh, panel, polygon.crossing, error);
    return WEFT_FAIL(error, WEFT_BAD_INPUT, "panel '%.100s': it has no area", panel->name);
}

void weft_seam_vertices(const weft_panel_mesh *mesh, const weft_outline_seam *seam, int32_t stitch,
                        int32_t vertices[2]) {
    const weft_rim *first = &mesh->rims[seam->curves[0]], *second = &mesh->rims[seam->curves[1]];
    vertices[0] = first->vertices[stitch];
    vertices[1] = second->vertices[seam->right_wrong ? stitch : second->segments - stitch];
}

/* Finds the edges and the joints. False without memory. */
static bool connect(weft_panel_mesh *mesh, weft_arena *arena) {
    int32_t *sets = mesh->joint_of = WEFT_NEW(arena, int32_t, mesh->vertex_count);
    if (!sets) return false;
    for (int32_t i = 0; i < mesh->vertex_count; i++) sets[i] = i;
    for (int32_t s = 0; s < mesh->outlines->seam_count; s++) {
        const weft_outline_seam *seam = &mesh->outlines->seams[s];
        for (int32_t k = 0; k <= mesh->rims[seam->curves[0]].segments; k++) {
            int32_t vertices[2];
            weft_seam_vertices(mesh, seam, k, vertices);
            weft_unite(sets, vertices[0], vertices[1]);
        }
    }
    /* A vertex's parent comes before it, and so has its joint's number by then. */
    mesh->joint_count = 0;
    for (int32_t i = 0; i < mesh->vertex_count; i++)
        sets[i] = sets[i] == i ? mesh->joint_count++ : sets[sets[i]];
    return weft_find_edges(&mesh->edges, arena, mesh->vertex_count, mesh->triangles,
                           mesh->triangle_count);
}

/* The new triangles follow those that they are cut from, so that the panels stay in order. */
static bool split_edge(mesher *self, weft_edge edge) {
    weft_panel_mesh *mesh = self->mesh;
    if (!reserve(self, 1, 2)) return false;
    const int32_t middle = mesh->vertex_count++;
    mesh->uvs[middle] = vec2_between(mesh->uvs[edge.ends[0]], mesh->uvs[edge.ends[1]], 0.5);
    mesh->panel_of[middle] = mesh->panel_of[edge.ends[0]];
    for (int32_t side = 1; side >= 0; side--) {
        const int32_t corner = edge.corners[side];
        for (int32_t c = 3 * mesh->triangle_count++ - 1; c >= corner - corner % 3; c--)
            mesh->triangles[c + 3] = mesh->triangles[c];
        mesh->triangles[weft_next_corner(corner, 1)] = middle;
        mesh->triangles[weft_next_corner(corner, 2) + 3] = middle;
    }
    return true;
}

/* An inner edge whose ends are sewn to each other, or to those of another edge, as across the
 * corner of a pocket. It would spoil the sewn surface. Returns -1 for none, or without memory. */
static int32_t find_pinched_edge(const weft_panel_mesh *mesh, weft_arena *scratch) {
    const int32_t count = mesh->edges.count;
    int32_t *order = WEFT_NEW(scratch, int32_t, count);
    int32_t *ends = WEFT_NEW(scratch, int32_t, 2 * (size_t)count);
    bool *repeats = WEFT_NEW(scratch, bool, count);
    if (scratch->failed) return -1;
    int32_t rim_count = 0, first_inner = count;
    for (int32_t e = 0; e < count; e++) {
        const weft_edge *edge = &mesh->edges.items[e];
        const ptrdiff_t slot = edge->corners[1] < 0 ? rim_count++ : --first_inner;
        order[slot] = e;
        for (int32_t k = 0; k < 2; k++) ends[2 * slot + k] = mesh->joint_of[edge->ends[k]];
    }
    if (!weft_find_repeats((weft_lists){count, ends, NULL, 2}, mesh->joint_count, repeats))
        scratch->failed = true;
    for (ptrdiff_t slot = first_inner; slot < count; slot++)
        if (repeats[slot] || ends[2 * slot] == ends[2 * slot + 1]) return order[slot];
    return -1;
}

static bool connect_without_pinches(mesher *self) {
    weft_panel_mesh *mesh = self->mesh;
    for (;;) {
        weft_arena scratch = {0};
        const int32_t edge = connect(mesh, &scratch) ? find_pinched_edge(mesh, &scratch) : -1;
        const bool done =
            !scratch.failed && (edge < 0 || split_edge(self, mesh->edges.items[edge]));
        weft_arena_release(&scratch);
        if (!done || edge < 0) return done && connect(mesh, self->arena);
    }
}

weft_status weft_mesh_panels(weft_panel_mesh *mesh, weft_arena *arena,
                             const weft_outlines *outlines, double edge, weft_error *error) {
    *mesh = (weft_panel_mesh){.outlines = outlines,
                              .edge = edge,
                              .rims = WEFT_NEW(arena, weft_rim, outlines->curve_count)};
    mesher self = {.mesh = mesh,
                   .arena = arena,
                   .set_of = WEFT_NEW(arena, int32_t, outlines->curve_count),
                   .sets = WEFT_NEW(arena, curve_set, outlines->curve_count)};
    if (arena->failed) return WEFT_OUT_OF_MEMORY(error);
    gather_curves(&self);
    for (bool again = true; again;) {
        again = false;
        mesh->vertex_count = mesh->triangle_count = 0;
        for (int32_t p = 0; p < outlines->panel_count && !again; p++)
            WEFT_TRY(mesh_panel(&self, p, &again, error));
    }
    return connect_without_pinches(&self) ? WEFT_OK : WEFT_OUT_OF_MEMORY(error);
}

/* A new vertex of a rim goes onto its curve, unless the triangle beside it is too low for that. */
static bool subdivide_rim(const weft_panel_mesh *fine, weft_arena *arena,
                          const weft_panel_mesh *coarse, int32_t curve, const int32_t *edge_from) {
    const weft_rim *from = &coarse->rims[curve];
    weft_rim *rim = &fine->rims[curve];
    *rim = (weft_rim){2 * from->segments, WEFT_NEW(arena, int32_t, 2 * from->segments + 1)};
    if (!rim->vertices) return false;
    for (int32_t k = 0; k <= rim->segments; k++) {
        rim->vertices[k] = from->vertices[k / 2];
        if (k % 2 == 0) continue;
        const int32_t e = edge_from[from->vertices[k / 2]];
        const weft_edge *edge = &coarse->edges.items[e];
        const vec2 a = coarse->uvs[edge->ends[0]], b = coarse->uvs[edge->ends[1]];
        const vec2 tip = coarse->uvs[coarse->triangles[edge->corners[0]]];
        const vec2 p =
            weft_curve_point(&coarse->outlines->curves[curve], (double)k / rim->segments);
        const double height =
            fabs(vec2_cross(vec2_subtract(b, a), vec2_subtract(tip, a))) / vec2_distance(a, b);
        rim->vertices[k] = coarse->vertex_count + e;
        if (vec2_distance(p, fine->uvs[rim->vertices[k]]) < height / 6)
            fine->uvs[rim->vertices[k]] = p;
    }
    return true;
}

bool weft_subdivide_panels(weft_panel_mesh *fine, weft_arena *arena,
                           const weft_panel_mesh *coarse) {
    const int32_t old = coarse->vertex_count, count = old + coarse->edges.count;
    *fine = (weft_panel_mesh){.outlines = coarse->outlines,
                              .edge = coarse->edge / 2,
                              .vertex_count = count,
                              .triangle_count = 4 * coarse->triangle_count,
                              .uvs = WEFT_NEW(arena, vec2, count),
                              .panel_of = WEFT_NEW(arena, int32_t, count),
                              .triangles =
                                  WEFT_NEW(arena, int32_t, 12 * (size_t)coarse->triangle_count),
                              .rims = WEFT_NEW(arena, weft_rim, coarse->outlines->curve_count)};
    int32_t *edge_from = WEFT_NEW(arena, int32_t, old); /* [vertex of a rim] */
    if (arena->failed) return false;
    WEFT_COPY_ITEMS(fine->uvs, coarse->uvs, old);
    WEFT_COPY_ITEMS(fine->panel_of, coarse->panel_of, old);
    for (int32_t e = 0; e < coarse->edges.count; e++) {
        const int32_t *ends = coarse->edges.items[e].ends;
        fine->uvs[old + e] = vec2_between(coarse->uvs[ends[0]], coarse->uvs[ends[1]], 0.5);
        fine->panel_of[old + e] = coarse->panel_of[ends[0]];
        if (coarse->edges.items[e].corners[1] < 0) edge_from[ends[0]] = e;
    }
    for (ptrdiff_t t = 0; t < coarse->triangle_count; t++) {
        const int32_t *facing = coarse->edges.of_corner + 3 * t;
        int32_t *to = fine->triangles + 12 * t;
        for (ptrdiff_t k = 0; k < 3; k++) {
            to[3 * k] = coarse->triangles[3 * t + k];
            to[3 * k + 1] = old + facing[(k + 2) % 3];
            to[3 * k + 2] = old + facing[(k + 1) % 3];
            to[9 + k] = old + facing[k];
        }
    }
    for (int32_t c = 0; c < coarse->outlines->curve_count; c++)
        if (!subdivide_rim(fine, arena, coarse, c, edge_from)) return false;
    return connect(fine, arena);
}
