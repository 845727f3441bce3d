#include "contact/bvh.h"

#include "core/task_ranges.h"

#include <string.h>

enum { REFITS_PER_TASK = 128, SEARCHES_PER_TASK = 4 }; /* leaves */

typedef struct centroid {
    double center[3];
    int32_t triangle;
} centroid;

static void swap(centroid *a, centroid *b) {
    const centroid kept = *a;
    *a = *b;
    *b = kept;
}

/* Hoare's selection: afterwards the first `half` are nowhere past the rest along the axis. */
static void split_along(centroid *items, int32_t count, int32_t half, int32_t axis) {
    for (int32_t low = 0, high = count - 1; low < high;) {
        const double pivot = items[half].center[axis];
        int32_t i = low, j = high;
        while (i <= j) {
            while (items[i].center[axis] < pivot) i++;
            while (items[j].center[axis] > pivot) j--;
            if (i <= j) swap(&items[i++], &items[j--]);
        }
        if (j < half) low = i;
        if (i > half) high = j;
    }
}

static int32_t longest_axis(const centroid *items, int32_t count) {
    int32_t longest = 0;
    double most = 0;
    for (int32_t axis = 0; axis < 3; axis++) {
        double low = INFINITY, high = -INFINITY;
        for (int32_t i = 0; i < count; i++) {
            low = items[i].center[axis] < low ? items[i].center[axis] : low;
            high = items[i].center[axis] > high ? items[i].center[axis] : high;
        }
        if (high - low > most) longest = axis;
        most = fmax(most, high - low);
    }
    return longest;
}

/* Surfaces go their own ways, so they part first. Returns the size of the first part,
 * which is all of a leaf. */
static int32_t split(const weft_collision_mesh *mesh, centroid *items, int32_t count) {
    const int32_t first = mesh->triangles[items[0].triangle].surface;
    const int32_t last = mesh->triangles[items[count - 1].triangle].surface;
    if (first == last) {
        if (count <= WEFT_LEAF_TRIANGLES) return count;
        const int32_t full_leaves = (count / WEFT_LEAF_TRIANGLES + 1) / 2;
        split_along(items, count, full_leaves * WEFT_LEAF_TRIANGLES, longest_axis(items, count));
        return full_leaves * WEFT_LEAF_TRIANGLES;
    }
    int32_t half = 1;
    while (mesh->triangles[items[half].triangle].surface <= (first + last) / 2) half++;
    return half;
}

typedef struct builder {
    weft_bvh *bvh;
    int32_t simplex_count, corner_count;
} builder;

static void add_simplices(builder *self, int32_t t, int32_t dimension) {
    const weft_collision_mesh *mesh = self->bvh->mesh;
    const weft_collision_triangle *triangle = &mesh->triangles[t];
    const int32_t *p = triangle->points;
    weft_simplex *simplices = self->bvh->simplices;
    if (dimension == 2 && triangle->kind != WEFT_LOOSE)
        simplices[self->simplex_count++] = (weft_simplex){t, {p[0], p[1], p[2]}};
    for (int32_t k = 0; k < 3; k++) {
        if (dimension == 0 && triangle->own_points >> k & 1)
            simplices[self->simplex_count++] = (weft_simplex){t, {p[k]}};
        if (dimension == 1 && triangle->own_edges >> k & 1) {
            const int32_t edge = triangle->edges[k], *ends = mesh->edges[edge].points;
            simplices[self->simplex_count++] = (weft_simplex){edge, {ends[0], ends[1]}};
        }
    }
}

static void add_corner(builder *self, int32_t first, int32_t point) {
    for (int32_t i = first; i < self->corner_count; i++)
        if (self->bvh->corners[i] == point) return;
    self->bvh->corners[self->corner_count++] = point;
}

static void fill_leaf(builder *self, weft_bvh_leaf *leaf, const centroid *items, int32_t count) {
    for (int32_t dimension = 0; dimension < 3; dimension++) {
        leaf->simplices[dimension].first = self->simplex_count;
        for (int32_t i = 0; i < count; i++) add_simplices(self, items[i].triangle, dimension);
        leaf->simplices[dimension].end = self->simplex_count;
    }
    leaf->corners.first = self->corner_count;
    for (int32_t i = 0; i < count; i++)
        for (int32_t k = 0; k < 3; k++)
            add_corner(self, leaf->corners.first,
                       self->bvh->mesh->triangles[items[i].triangle].points[k]);
    leaf->corners.end = self->corner_count;
}

static void build(builder *self, centroid *items, int32_t count) {
    weft_bvh *bvh = self->bvh;
    const int32_t index = bvh->node_count++, half = split(bvh->mesh, items, count);
    weft_bvh_node *node = &bvh->nodes[index];
    if (half == count) {
        node->leaf = bvh->leaf_count++;
        node->kinds = bvh->mesh->triangles[items[0].triangle].kind;
        bvh->leaves[node->leaf].node = index;
        fill_leaf(self, &bvh->leaves[node->leaf], items, count);
    } else {
        build(self, items, half);
        build(self, items + half, count - half);
        node->leaf = -1;
        node->kinds = node[1].kinds | bvh->nodes[node[1].end].kinds;
    }
    node->end = bvh->node_count;
}

static int32_t count_searching_leaves(const weft_bvh *bvh) {
    uint32_t later_kinds = 0;
    for (int32_t leaf = bvh->leaf_count - 1; leaf >= 0; leaf--) {
        const uint32_t kinds = bvh->nodes[bvh->leaves[leaf].node].kinds;
        later_kinds |= kinds;
        if (weft_kinds_meet(kinds, later_kinds)) return leaf + 1;
    }
    return 0;
}

bool weft_bvh_create(weft_bvh *bvh, weft_arena *arena, const weft_collision_mesh *mesh,
                     const vec3 *positions) {
    const size_t triangles = (size_t)mesh->triangle_count;
    const size_t most_leaves = triangles / WEFT_LEAF_TRIANGLES + mesh->surface_count;
    *bvh = (weft_bvh){mesh,
                      arena,
                      .nodes = WEFT_NEW(arena, weft_bvh_node, 2 * most_leaves),
                      .leaves = WEFT_NEW(arena, weft_bvh_leaf, most_leaves),
                      .simplices = WEFT_NEW(arena, weft_simplex,
                                            triangles + mesh->edge_count + mesh->point_count),
                      .corners = WEFT_NEW(arena, int32_t, 3 * triangles),
                      .boxes = WEFT_NEW(arena, weft_moving_box, 2 * most_leaves),
                      .point_boxes = WEFT_NEW(arena, weft_moving_box, mesh->point_count),
                      .changed = WEFT_NEW(arena, bool, mesh->point_count)};
    centroid *items = arena->failed ? NULL : weft_allocate(triangles, sizeof *items);
    if (!items) return false;
    for (int32_t t = 0; t < mesh->triangle_count; t++) {
        const int32_t *p = mesh->triangles[t].points;
        vec3_store(items[t].center, 1,
                   vec3_add(positions[p[0]], vec3_add(positions[p[1]], positions[p[2]])));
        items[t].triangle = t;
    }
    build(&(builder){.bvh = bvh}, items, mesh->triangle_count);
    weft_free(items);
    bvh->searching_leaves = count_searching_leaves(bvh);
    for (int32_t point = 0; point < mesh->point_count; point++)
        weft_bvh_place(bvh, point, positions[point], positions[point], 0);
    return true;
}

void weft_bvh_place(const weft_bvh *bvh, int32_t point, vec3 from, vec3 to, double reach) {
    for (int32_t end = 0; end < 2; end++) {
        const vec3 p = end ? to : from;
        const weft_corner center = {(float)p.x, (float)p.y, (float)p.z, 0};
        const float padded = (float)(reach + 1e-6 * (fabs(p.x) + fabs(p.y) + fabs(p.z) + reach));
        bvh->point_boxes[point].low[end] = center - padded;
        bvh->point_boxes[point].high[end] = center + padded;
    }
    bvh->changed[point] = true;
}

typedef struct search {
    const weft_bvh *bvh;
    weft_leaf_visitor *visit;
    void *context;
} search;

static void refit_leaf(const weft_bvh *bvh, const weft_bvh_leaf *leaf) {
    const weft_range corners = leaf->corners;
    bool changed = false;
    for (int32_t i = corners.first; i < corners.end; i++) changed |= bvh->changed[bvh->corners[i]];
    bvh->nodes[leaf->node].changed = changed;
    if (!changed) return;
    weft_moving_box box = bvh->point_boxes[bvh->corners[corners.first]];
    for (int32_t i = corners.first + 1; i < corners.end; i++)
        box = weft_join_boxes(&box, &bvh->point_boxes[bvh->corners[i]]);
    bvh->boxes[leaf->node] = box;
}

static void refit_task(void *context, int32_t task, int32_t worker) {
    (void)worker;
    const weft_bvh *bvh = ((const search *)context)->bvh;
    const weft_range leaves = weft_task_range(task, REFITS_PER_TASK, bvh->leaf_count);
    for (int32_t leaf = leaves.first; leaf < leaves.end; leaf++)
        refit_leaf(bvh, &bvh->leaves[leaf]);
}

static void refit(const weft_bvh *bvh) {
    weft_parallel_for(bvh->mesh->layout->pool, weft_task_count(REFITS_PER_TASK, bvh->leaf_count),
                      refit_task, &(search){.bvh = bvh});
    for (int32_t index = bvh->node_count - 1; index >= 0; index--) {
        weft_bvh_node *node = &bvh->nodes[index];
        if (node->leaf >= 0) continue;
        const int32_t second = node[1].end;
        node->changed = node[1].changed || bvh->nodes[second].changed;
        if (node->changed)
            bvh->boxes[index] = weft_join_boxes(&bvh->boxes[index + 1], &bvh->boxes[second]);
    }
}

static void forget_changes(const weft_bvh *bvh) {
    memset(bvh->changed, 0, bvh->mesh->point_count * sizeof *bvh->changed);
}

void weft_bvh_refit(const weft_bvh *bvh) {
    refit(bvh);
    forget_changes(bvh);
}

/* A leaf looks from itself on, so that two leaves meet once. */
static void search_from(const search *job, const weft_bvh_leaf *leaf, int32_t worker) {
    const weft_bvh *bvh = job->bvh;
    const weft_bvh_node *own = &bvh->nodes[leaf->node];
    const uint32_t kinds_met = weft_kinds_met(own->kinds);
    const int32_t point = bvh->corners[leaf->corners.first];
    weft_leaf_meeting meeting = {leaf, .worker = worker};
    for (int32_t index = leaf->node; index < bvh->node_count;) {
        const weft_bvh_node *node = &bvh->nodes[index];
        const bool meets = (own->changed || node->changed) && node->kinds & kinds_met &&
                           weft_boxes_meet(&bvh->boxes[leaf->node], &bvh->boxes[index]);
        index = meets ? index + 1 : node->end;
        if (!meets || node->leaf < 0 || !weft_meets_leaf(bvh, point, node->leaf)) continue;
        meeting.others[meeting.count++] = &bvh->leaves[node->leaf];
        if (meeting.count < (int32_t)WEFT_COUNT_OF(meeting.others)) continue;
        job->visit(job->context, &meeting);
        meeting.count = 0;
    }
    if (meeting.count > 0) job->visit(job->context, &meeting);
}

static void search_task(void *context, int32_t task, int32_t worker) {
    const search *job = context;
    const weft_range leaves = weft_task_range(task, SEARCHES_PER_TASK, job->bvh->searching_leaves);
    for (int32_t leaf = leaves.first; leaf < leaves.end; leaf++)
        search_from(job, &job->bvh->leaves[leaf], worker);
}

void weft_bvh_search_leaves(const weft_bvh *bvh, weft_leaf_visitor *visit, void *context) {
    refit(bvh);
    weft_parallel_for(bvh->mesh->layout->pool,
                      weft_task_count(SEARCHES_PER_TASK, bvh->searching_leaves), search_task,
                      &(search){bvh, visit, context});
    forget_changes(bvh);
}

typedef struct triangle_search {
    const weft_bvh *bvh;
    weft_bvh_visitor *visit;
    void *context;
} triangle_search;

typedef struct boxed_triangle {
    weft_moving_box box;
    int32_t index;
    bool changed;
} boxed_triangle;

/* Lists a leaf's triangles that meet a box, and returns how many. A loose particle's has no face,
 * and is known by its vertex. */
static int32_t list_triangles(const weft_bvh *bvh, const weft_bvh_leaf *leaf,
                              const weft_moving_box *within, boxed_triangle *list) {
    const int32_t dimension = bvh->nodes[leaf->node].kinds == WEFT_LOOSE ? 0 : 2;
    int32_t count = 0;
    for (int32_t i = leaf->simplices[dimension].first; i < leaf->simplices[dimension].end; i++) {
        const weft_simplex *simplex = &bvh->simplices[i];
        list[count] = (boxed_triangle){weft_simplex_box(bvh, simplex, dimension), simplex->index,
                                       weft_simplex_has_changed(bvh, simplex, dimension)};
        if (weft_boxes_meet(&list[count].box, within)) count++;
    }
    return count;
}

static void visit_triangles(void *context, const weft_leaf_meeting *meeting) {
    const triangle_search *job = context;
    const weft_bvh *bvh = job->bvh;
    const weft_moving_box *box = &bvh->boxes[meeting->leaf->node];
    boxed_triangle own[WEFT_LEAF_TRIANGLES], near[WEFT_LEAF_TRIANGLES];
    const int32_t own_count = list_triangles(bvh, meeting->leaf, box, own);
    for (int32_t other = 0; other < meeting->count; other++) {
        const int32_t near_count = list_triangles(bvh, meeting->others[other], box, near);
        for (int32_t j = 0; j < near_count; j++) {
            const int32_t end =
                meeting->others[other] == meeting->leaf && j < own_count ? j : own_count;
            for (int32_t i = 0; i < end; i++)
                if ((own[i].changed || near[j].changed) &&
                    weft_boxes_meet(&own[i].box, &near[j].box))
                    job->visit(job->context, own[i].index, near[j].index, meeting->worker);
        }
    }
}

void weft_bvh_search(const weft_bvh *bvh, weft_bvh_visitor *visit, void *context) {
    weft_bvh_search_leaves(bvh, visit_triangles, &(triangle_search){bvh, visit, context});
}
