#include "garment/holds.h"

#include "model/sets.h"

/* Of the angle between straight up and the way out of its panels, for a seam along the top. */
static const double TOP_COSINE = 0.3;

/* Of the body's height: how far a seam may be placed over its support, or under it in the body, and
 * the lowest that shoulders are. */
static const double LONGEST_DROP = 0.15, LONGEST_RISE = 0.06, LOWEST_SUPPORT = 0.72;

/* Moves a point to the body, straight down or from inside straight up. */
static bool find_support(const weft_body *body, vec3 *p) {
    const double lowest =
        fmax(p->y - LONGEST_DROP * body->height, body->floor + LOWEST_SUPPORT * body->height);
    const double highest = p->y + LONGEST_RISE * body->height, stride = 2e-3 * body->height;
    double distance = weft_nearest_of_body(body, *p, body->field.arm_top).distance;
    const double side = copysign(1, distance);
    while (side * distance > 0 && p->y > lowest && p->y < highest) {
        p->y -= distance + side * stride;
        distance = weft_nearest_of_body(body, *p, body->field.arm_top).distance;
    }
    return p->y > lowest && p->y < highest;
}

/* Whether a corner faces the top edge of a panel that may lie on the shoulders or the head. */
static bool faces_top(const weft_body_contact *contact, int32_t corner) {
    const weft_panel_mesh *mesh = contact->cloth->mesh;
    const weft_edge *edge = &mesh->edges.items[mesh->edges.of_corner[corner]];
    return edge->corners[1] < 0 && !weft_is_of_sleeve(contact, edge->ends[0]) &&
           weft_part_of(mesh, edge->ends[0]) != WEFT_PART_LEGS &&
           weft_way_out(mesh, edge).y > TOP_COSINE;
}

/* Both arrays are zeroed scratch for each leader. */
static void hold_seams(weft_holds *self, const weft_body_contact *contact, vec3 *joints,
                       bool *is_top) {
    const weft_dressing_cloth *cloth = self->cloth;
    const int32_t count = cloth->mesh->vertex_count;
    for (const weft_edge *e = cloth->edges.items; e < cloth->edges.items + cloth->edges.count; e++)
        if (e->corners[1] >= 0 && faces_top(contact, e->corners[0]) &&
            faces_top(contact, e->corners[1]))
            is_top[e->ends[0]] = is_top[e->ends[1]] = true;
    for (int32_t i = 0; i < count; i++) {
        const int32_t leader = cloth->leader[i];
        joints[leader] = vec3_add_scaled(joints[leader], 1.0 / cloth->sharers[leader], cloth->x[i]);
    }
    for (int32_t i = 0; i < count; i++) {
        const vec3 joint = joints[cloth->leader[i]];
        weft_held_vertex held = {i, joint, vec3_subtract(cloth->x[i], joint)};
        if (is_top[cloth->leader[i]] && find_support(contact->body, &held.support))
            self->held[self->held_count++] = held;
    }
}

static bool hold_top_rim(weft_holds *self, weft_arena *arena) {
    const weft_dressing_cloth *cloth = self->cloth;
    const int32_t count = cloth->mesh->vertex_count;
    int32_t *rims = WEFT_NEW(arena, int32_t, count), *sizes = WEFT_NEW(arena, int32_t, count);
    double *levels = WEFT_NEW(arena, double, count);
    self->rim = WEFT_NEW(arena, int32_t, count);
    if (arena->failed) return false;
    for (int32_t i = 0; i < count; i++) rims[i] = i;
    for (const weft_edge *e = cloth->edges.items; e < cloth->edges.items + cloth->edges.count; e++)
        if (e->corners[1] < 0) weft_unite(rims, e->ends[0], e->ends[1]);
    for (int32_t i = 0; i < count; i++) {
        const int32_t rim = weft_root_of(rims, cloth->leader[i]);
        levels[rim] += (cloth->x[i].y - levels[rim]) / ++sizes[rim];
    }
    int32_t top = -1;
    for (int32_t i = 0; i < count; i++)
        if (sizes[i] > cloth->sharers[i] && (top < 0 || levels[i] > levels[top])) top = i;
    for (int32_t i = 0; i < count; i++)
        if (weft_root_of(rims, cloth->leader[i]) == top) self->rim[self->rim_count++] = i;
    if (top >= 0) self->rim_level = levels[top];
    return true;
}

bool weft_holds_create(weft_holds *self, weft_arena *arena, const weft_body_contact *contact) {
    const weft_dressing_cloth *cloth = contact->cloth;
    const int32_t count = cloth->mesh->vertex_count;
    *self = (weft_holds){.cloth = cloth,
                         .middle = contact->body->middle,
                         .held = WEFT_NEW(arena, weft_held_vertex, count)};
    vec3 *joints = WEFT_NEW(arena, vec3, count);
    bool *is_top = WEFT_NEW(arena, bool, count);
    if (arena->failed) return false;
    hold_seams(self, contact, joints, is_top);
    return self->held_count > 0 || hold_top_rim(self, arena);
}

/* A seam may move toward the middle, as a sleeve's does to its armhole. */
void weft_project_holds(const weft_holds *self, double open) {
    vec3 *x = self->cloth->x;
    for (const weft_held_vertex *held = self->held; held < self->held + self->held_count; held++) {
        vec3 joint = vec3_add_scaled(x[held->vertex], -open, held->offset);
        if (fabs(joint.x - self->middle) > fabs(held->support.x - self->middle))
            joint.x = held->support.x;
        joint.y = fmax(joint.y, held->support.y);
        joint.z = held->support.z;
        x[held->vertex] = vec3_add_scaled(joint, open, held->offset);
    }
    double sag = 0;
    for (int32_t i = 0; i < self->rim_count; i++)
        sag += (self->rim_level - x[self->rim[i]].y) / self->rim_count;
    for (int32_t i = 0; sag > 0 && i < self->rim_count; i++) x[self->rim[i]].y += sag;
}
