/* The rim of a panel is a loop of edges that all run the same way round. A stitch holds a vertex to
 * a spot on a rim, so an edge whose two ends are held lies along the stretch between their spots.
 */
#include "model/seam_edges.h"

#include "linear/pattern.h"
#include "model/rest_shape.h"
#include "model/sets.h"

/* A stretch that is longer than this many times the edge stands off it, as a pleat does. */
static const double LONGEST_STRETCH = 1.5;

/* Of two panels, the later continues an edge only if its cosine is better by this. So the choice
 * does not waver along a seam. */
static const double CLEARLY_FLATTER = 0.1;

typedef struct spot {
    int32_t edge;
    double along; /* from 0 to under 1 */
} spot;

/* A vertex at a spot. */
typedef struct hold {
    spot at;
    int32_t vertex;
    int32_t next_of_set, next_on_edge; /* 1 + the index of a hold, or 0 */
} hold;

typedef struct search {
    const weft_surface *surface;
    int32_t *leaving; /* [vertex] the edge of the rim that starts there, or -1 */
    int32_t *sets;    /* [vertex] of those that are sewn into one */
    int32_t *panels;  /* [vertex] sets too */
    hold *holds;
    int32_t hold_count;
    int32_t *first_of_set, *first_on_edge; /* [root of a set], [edge]: as a hold's next */
    weft_seam_edge *found;
    double *gathers;
    weft_arena *arena; /* of the implied stitches */
    weft_stitch *implied;
    size_t implied_count, implied_capacity;
} search;

static const weft_edge *edge_at(const search *s, int32_t edge) {
    return &s->surface->edges.items[edge];
}

static double length_of(const search *s, int32_t edge) {
    return weft_facing_length(s->surface, edge_at(s, edge)->corners[0]);
}

static int32_t tip_of(const search *s, int32_t edge) {
    return s->surface->triangles[edge_at(s, edge)->corners[0]];
}

static int32_t edge_after(const search *s, int32_t edge) {
    return s->leaving[edge_at(s, edge)->ends[1]];
}

/* Its edge is -1 if it is on no rim. */
static spot spot_of_stitch(const search *s, const weft_stitch *stitch) {
    for (int32_t k = 0; k < 2; k++) {
        const int32_t edge = s->leaving[stitch->between[k]];
        if (edge >= 0 && edge_at(s, edge)->ends[1] == stitch->between[1 - k])
            return (spot){edge, k == 0 ? stitch->along : 1 - stitch->along};
    }
    return (spot){-1, 0};
}

static void add_hold(search *s, int32_t vertex, spot at) {
    if (at.edge < 0) return;
    int32_t *of_set = &s->first_of_set[weft_root_of(s->sets, vertex)];
    s->holds[s->hold_count++] = (hold){at, vertex, *of_set, s->first_on_edge[at.edge]};
    *of_set = s->first_on_edge[at.edge] = s->hold_count;
}

/* The unit vector from an edge into its triangle. */
static vec3 way_in(const search *s, int32_t edge) {
    const int32_t *ends = edge_at(s, edge)->ends;
    const vec3 *x = s->surface->points;
    return vec3_unit(vec3_cross(weft_surface_normal(s->surface, edge_at(s, edge)->corners[0] / 3),
                                vec3_subtract(x[ends[1]], x[ends[0]])));
}

static bool can_hinge(const search *s, int32_t edge, int32_t other) {
    const weft_edge *own = edge_at(s, edge);
    const int32_t tip = tip_of(s, other);
    return !s->surface->thin[own->corners[0] / 3] &&
           !s->surface->thin[edge_at(s, other)->corners[0] / 3] && tip != tip_of(s, edge) &&
           tip != own->ends[0] && tip != own->ends[1];
}

/* The middle of the edge lies at this spot. */
static void offer(const search *s, int32_t edge, spot middle, bool runs_alike) {
    weft_seam_edge *best = &s->found[edge];
    if (!can_hinge(s, edge, middle.edge)) return;
    const vec3 way = way_in(s, edge);
    if (best->partner >= 0 && vec3_dot(way, way_in(s, middle.edge)) >
                                  vec3_dot(way, way_in(s, best->partner)) - CLEARLY_FLATTER)
        return;
    const bool is_later =
        weft_root_of(s->panels, tip_of(s, edge)) > weft_root_of(s->panels, tip_of(s, middle.edge));
    *best = (weft_seam_edge){middle.edge, middle.along, runs_alike, runs_alike && is_later};
}

/* m: along a rim between two spots. 0 unless that stretch could lie along the edge. */
static double measure_stretch(const search *s, int32_t edge, spot from, spot to) {
    double length = -from.along * length_of(s, from.edge);
    int32_t passed = 0;
    for (int32_t at = from.edge; at != to.edge; at = edge_after(s, at)) {
        if (at < 0 || at == edge || passed == s->surface->edges.count) return 0;
        if (passed > 1 && length > LONGEST_STRETCH * length_of(s, edge)) return 0;
        length += length_of(s, at);
        passed++;
    }
    length += to.along * length_of(s, to.edge);
    if (to.edge == edge && to.along > 0) return 0;
    const bool is_one_edge = passed == 0 || (passed == 1 && to.along == 0);
    return length > 0 && (is_one_edge || length <= LONGEST_STRETCH * length_of(s, edge)) ? length
                                                                                         : 0;
}

static void gather(const search *s, int32_t edge, double share) {
    for (int32_t k = 0; k < 2; k++) {
        double *kept = &s->gathers[edge_at(s, edge)->ends[k]];
        *kept = fmin(*kept, fmax(share, WEFT_TUCK));
    }
}

/* Of what is held on the edge `at`, which spans these shares of `edge`. */
static void imply_stitches(search *s, int32_t edge, int32_t at, double first, double last) {
    const int32_t *ends = edge_at(s, edge)->ends;
    for (int32_t i = s->first_on_edge[at]; i > 0; i = s->holds[i - 1].next_on_edge) {
        const hold *held = &s->holds[i - 1];
        const double along = first + held->at.along * (last - first);
        if (along < 0 || along > 1 || held->vertex == ends[0] || held->vertex == ends[1]) continue;
        if (WEFT_GROW(s->arena, s->implied, s->implied_capacity, s->implied_count + 1))
            s->implied[s->implied_count++] = (weft_stitch){held->vertex, {ends[0], ends[1]}, along};
    }
}

static void lay_along(search *s, int32_t edge, spot from, spot to, bool runs_alike) {
    const double length = measure_stretch(s, edge, from, to);
    if (length == 0) return;
    gather(s, edge, length / length_of(s, edge));
    /* Where `at` begins and ends, as shares of the stretch. */
    double first = -from.along * length_of(s, from.edge) / length;
    for (int32_t at = from.edge;; at = edge_after(s, at)) {
        if (at == to.edge && to.along == 0) return;
        const double last = first + length_of(s, at) / length, middle = (first + last) / 2;
        if (first <= 0.5 && 0.5 < last)
            offer(s, edge, (spot){at, (0.5 - first) / (last - first)}, runs_alike);
        if (middle >= 0 && middle <= 1)
            offer(s, at, (spot){edge, runs_alike ? middle : 1 - middle}, runs_alike);
        gather(s, at, length_of(s, edge) / length);
        imply_stitches(s, edge, at, runs_alike ? first : 1 - first, runs_alike ? last : 1 - last);
        if (at == to.edge) return;
        first = last;
    }
}

static void follow_edge(search *s, int32_t edge) {
    const int32_t first = weft_root_of(s->sets, edge_at(s, edge)->ends[0]);
    const int32_t second = weft_root_of(s->sets, edge_at(s, edge)->ends[1]);
    if (first == second) {
        gather(s, edge, 0);
        return;
    }
    for (int32_t i = s->first_of_set[first]; i > 0; i = s->holds[i - 1].next_of_set)
        for (int32_t j = s->first_of_set[second]; j > 0; j = s->holds[j - 1].next_of_set) {
            lay_along(s, edge, s->holds[i - 1].at, s->holds[j - 1].at, true);
            lay_along(s, edge, s->holds[j - 1].at, s->holds[i - 1].at, false);
        }
}

static void find_rims(const search *s, const weft_stitch_list *stitches) {
    const bool *used = s->surface->used;
    for (int32_t vertex = 0; vertex < s->surface->vertex_count; vertex++) {
        s->leaving[vertex] = -1;
        s->sets[vertex] = s->panels[vertex] = vertex;
        s->gathers[vertex] = 1;
    }
    for (int32_t e = 0; e < s->surface->edges.count; e++) {
        const weft_edge *edge = edge_at(s, e);
        s->found[e].partner = -1;
        weft_unite(s->panels, edge->ends[0], edge->ends[1]);
        if (edge->corners[1] < 0) s->leaving[edge->ends[0]] = e;
    }
    for (int32_t i = 0; i < stitches->count; i++) {
        const weft_stitch *stitch = &stitches->items[i];
        if (stitch->between[0] == stitch->between[1] && used[stitch->vertex] &&
            used[stitch->between[0]])
            weft_unite(s->sets, stitch->vertex, stitch->between[0]);
    }
}

bool weft_find_seam_edges(weft_cloth_record *cloth, weft_arena *arena, const weft_surface *surface,
                          const weft_stitch_list *stitches) {
    const int32_t count = surface->vertex_count;
    search s = {surface,
                .leaving = WEFT_NEW(arena, int32_t, count),
                .sets = WEFT_NEW(arena, int32_t, count),
                .panels = WEFT_NEW(arena, int32_t, count),
                .holds = WEFT_NEW(arena, hold, count + stitches->count),
                .first_of_set = WEFT_NEW(arena, int32_t, count),
                .first_on_edge = WEFT_NEW(arena, int32_t, surface->edges.count),
                .found = WEFT_NEW(arena, weft_seam_edge, surface->edges.count),
                .gathers = WEFT_NEW(arena, double, count),
                .arena = arena};
    if (arena->failed) return false;
    find_rims(&s, stitches);
    for (int32_t vertex = 0; vertex < count; vertex++)
        add_hold(&s, vertex, (spot){s.leaving[vertex], 0});
    for (int32_t i = 0; i < stitches->count; i++)
        add_hold(&s, stitches->items[i].vertex, spot_of_stitch(&s, &stitches->items[i]));
    for (int32_t e = 0; e < surface->edges.count; e++)
        if (edge_at(&s, e)->corners[1] < 0) follow_edge(&s, e);
    cloth->seam_edges = s.found;
    cloth->gathers = s.gathers;
    cloth->implied_stitches = s.implied;
    cloth->implied_count = (int32_t)s.implied_count;
    return !arena->failed;
}

double weft_span_across_seam(const weft_cloth_record *cloth, int32_t edge, double angle) {
    const weft_seam_edge *seam = &cloth->seam_edges[edge];
    const weft_edge *edges = cloth->edges.items;
    return weft_span_between(weft_place_tip(cloth, edges[edge].corners[0], 0.5),
                             weft_place_tip(cloth, edges[seam->partner].corners[0], seam->along),
                             seam->runs_alike, angle);
}
