#include "garment/dressing_body.h"

#include "contact/shape.h"

/* In edges: how far the cloth keeps from the body, and from how much further it is listed. */
static const double CLEARANCE = 0.25, SLACK = 0.6;

/* The same for the middle of a triangle. It counts only where the body bulges between the corners.
 */
static const double MIDDLE_CLEARANCE = 0.15, MIDDLE_SLACK = 0.06;

/* In edges: the most that one step pushes it out by, and how far one draws a stitch across an arm.
 */
static const double LONGEST_PUSH = 0.25, GUIDING = 0.1;

/* Of the angle between sideways and the way out of its panels, for a side seam. */
static const double SIDE_COSINE = 0.7;

weft_body_sample weft_nearest_of_body(const weft_body *body, vec3 p, double arm_level) {
    weft_body_sample nearest = {.distance = INFINITY};
    if (body->field.distances) nearest = weft_sample_body(&body->field, p);
    if (nearest.is_at_arm && arm_level - p.y > nearest.distance)
        nearest = (weft_body_sample){arm_level - p.y, {0, -1, 0}, true};
    for (const weft_posed_solid *solid = body->solids; solid < body->solids + body->solid_count;
         solid++) {
        const weft_surface_point point =
            weft_shape_surface(solid->shape, weft_pose_undo(&solid->pose, p));
        if (point.distance < nearest.distance)
            nearest = (weft_body_sample){point.distance,
                                         mat3_apply(solid->pose.rotation, point.normal), false};
    }
    return nearest;
}

static vec3 face_of(const weft_outline *panel) {
    return mat3_apply(panel->rotation, (vec3){0, 0, copysign(1, panel->area)});
}

/* Under the armpits, 2 if a ray meets an arm first and -1 if it meets the rest, which is wider.
 * Otherwise 0. */
static int32_t cast_shadow(const weft_body *body, vec3 from, vec3 way) {
    for (double gone = 0; gone < body->height / 3 && from.y + gone * way.y < body->field.arm_top;) {
        const weft_body_sample at =
            weft_sample_body(&body->field, vec3_add_scaled(from, gone, way));
        if (at.distance < 0) return at.is_at_arm ? 2 : -1;
        gone += fmax(at.distance, body->field.cell);
    }
    return 0;
}

/* A sleeve covers more of the arms than of the rest. What covers nothing, as a cuff beyond the
 * hand, goes with the panel that it is sewn to. */
static void find_sleeves(const weft_body_contact *self, int32_t *votes) {
    const weft_panel_mesh *mesh = self->cloth->mesh;
    const weft_outlines *outlines = mesh->outlines;
    for (int32_t i = 0; self->body->field.distances && i < mesh->vertex_count; i++) {
        const vec3 face = face_of(&outlines->panels[mesh->panel_of[i]]);
        votes[mesh->panel_of[i]] +=
            cast_shadow(self->body, self->cloth->x[i], face) +
            cast_shadow(self->body, self->cloth->x[i], vec3_scale(-1, face));
    }
    for (int32_t i = 0; i < mesh->vertex_count; i++)
        self->arm_side[mesh->panel_of[i]] += self->cloth->x[i].x > self->body->middle ? 1 : -1;
    for (bool has_spread = true; has_spread;) {
        has_spread = false;
        for (int32_t s = 0; s < outlines->seam_count; s++) {
            int32_t *a = &votes[outlines->curves[outlines->seams[s].curves[0]].panel];
            int32_t *b = &votes[outlines->curves[outlines->seams[s].curves[1]].panel];
            if ((*a == 0) == (*b == 0)) continue;
            *a = *b = *a + *b;
            has_spread = true;
        }
    }
    for (int32_t p = 0; p < outlines->panel_count; p++) {
        const weft_body_part part = outlines->panels[p].part;
        const bool is_sleeve = part == WEFT_PART_UNKNOWN ? votes[p] > 0 : part == WEFT_PART_ARM;
        const int32_t side = self->arm_side[p] > 0 ? 1 : -1;
        self->arm_side[p] = is_sleeve ? side : 0;
    }
}

static double level_for(const weft_body_contact *self, int32_t vertex, double arm_level) {
    return weft_is_of_sleeve(self, vertex) ? -(double)INFINITY : arm_level;
}

/* m: how far a panel must go along a direction to be clear; infinite if that is far. */
static double find_way_out(const weft_body_contact *self, int32_t panel, vec3 way) {
    const weft_panel_mesh *mesh = self->cloth->mesh;
    for (double gone = 0; gone < self->body->height / 4;) {
        double least = 0;
        for (int32_t i = 0; i < mesh->vertex_count; i++)
            if (mesh->panel_of[i] == panel)
                least = fmin(least, weft_nearest_of_body(
                                        self->body, vec3_add_scaled(self->cloth->x[i], gone, way),
                                        level_for(self, i, self->body->field.arm_top))
                                        .distance);
        if (least == 0) return gone;
        gone += CLEARANCE * mesh->edge - least;
    }
    return INFINITY;
}

/* It goes the way that it faces, unless the other is far shorter. */
static void move_panel_out(const weft_body_contact *self, int32_t panel) {
    const weft_dressing_cloth *cloth = self->cloth;
    const vec3 face = face_of(&cloth->mesh->outlines->panels[panel]);
    const double forward = find_way_out(self, panel, face);
    const double backward = find_way_out(self, panel, vec3_scale(-1, face));
    const double shift = forward <= 4 * backward ? forward : -backward;
    for (int32_t i = 0; isfinite(shift) && i < cloth->mesh->vertex_count; i++)
        if (cloth->mesh->panel_of[i] == panel)
            cloth->x[i] = cloth->previous[i] = vec3_add_scaled(cloth->x[i], shift, face);
}

vec3 weft_way_out(const weft_panel_mesh *mesh, const weft_edge *edge) {
    const vec3 along = vec3_subtract(weft_placed_vertex(mesh, edge->ends[1]),
                                     weft_placed_vertex(mesh, edge->ends[0]));
    return vec3_cross(vec3_unit(along),
                      face_of(&mesh->outlines->panels[mesh->panel_of[edge->ends[0]]]));
}

/* Whether an edge of a rim is of a sleeve, or down the outer side of the legs. */
static bool is_guided(const weft_body_contact *self, const weft_edge *edge) {
    const weft_panel_mesh *mesh = self->cloth->mesh;
    const int32_t vertex = edge->ends[0];
    const double side = copysign(1, self->cloth->x[vertex].x - self->body->middle);
    return weft_is_of_sleeve(self, vertex) || (weft_part_of(mesh, vertex) == WEFT_PART_LEGS &&
                                               side * weft_way_out(mesh, edge).x > SIDE_COSINE);
}

static void find_outward(const weft_body_contact *self) {
    const weft_panel_mesh *mesh = self->cloth->mesh;
    for (const weft_edge *e = mesh->edges.items; e < mesh->edges.items + mesh->edges.count; e++) {
        if (e->corners[1] >= 0 || !is_guided(self, e)) continue;
        for (int32_t k = 0; k < 2; k++)
            self->outward[e->ends[k]] =
                vec3_add_scaled(self->outward[e->ends[k]], 0.5, weft_way_out(mesh, e));
    }
}

bool weft_body_contact_create(weft_body_contact *self, weft_arena *arena,
                              const weft_dressing_cloth *cloth, const weft_body *body) {
    const weft_panel_mesh *mesh = cloth->mesh;
    const int32_t panels = mesh->outlines->panel_count;
    *self = (weft_body_contact){.cloth = cloth,
                                .body = body,
                                .arm_side = WEFT_NEW(arena, int32_t, panels),
                                .vertices = WEFT_NEW(arena, int32_t, mesh->vertex_count),
                                .triangles = WEFT_NEW(arena, int32_t, mesh->triangle_count),
                                .outward = WEFT_NEW(arena, vec3, mesh->vertex_count),
                                .is_near = WEFT_NEW(arena, bool, mesh->vertex_count)};
    int32_t *votes = WEFT_NEW(arena, int32_t, panels);
    if (arena->failed) return false;
    find_sleeves(self, votes);
    find_outward(self);
    for (int32_t p = 0; p < panels; p++) move_panel_out(self, p);
    return true;
}

static vec3 middle_of(const vec3 *x, const int32_t corners[3]) {
    return vec3_scale(1.0 / 3, vec3_add(x[corners[0]], vec3_add(x[corners[1]], x[corners[2]])));
}

void weft_list_body_contacts(weft_body_contact *self) {
    const weft_panel_mesh *mesh = self->cloth->mesh;
    const vec3 *x = self->cloth->x;
    self->vertex_count = self->triangle_count = 0;
    for (int32_t i = 0; i < mesh->vertex_count; i++) {
        self->is_near[i] = weft_nearest_of_body(self->body, x[i], -(double)INFINITY).distance <
                           (CLEARANCE + SLACK) * mesh->edge;
        if (self->is_near[i]) self->vertices[self->vertex_count++] = i;
    }
    for (int32_t t = 0; t < mesh->triangle_count; t++) {
        const int32_t *corners = mesh->triangles + 3 * (ptrdiff_t)t;
        if ((self->is_near[corners[0]] || self->is_near[corners[1]] || self->is_near[corners[2]]) &&
            weft_nearest_of_body(self->body, middle_of(x, corners), -(double)INFINITY).distance <
                (MIDDLE_CLEARANCE + MIDDLE_SLACK) * mesh->edge)
            self->triangles[self->triangle_count++] = t;
    }
}

static vec3 push_of(const weft_body_contact *self, vec3 p, double arm_level, double clearance) {
    const double edge = self->cloth->mesh->edge;
    const weft_body_sample nearest = weft_nearest_of_body(self->body, p, arm_level);
    const double depth = clearance * edge - nearest.distance;
    if (depth <= 0) return (vec3){0};
    return vec3_scale(depth < LONGEST_PUSH * edge ? depth : LONGEST_PUSH * edge, nearest.gradient);
}

/* The place on a segment that is nearest to the body, to about an edge. */
static weft_body_sample nearest_along(const weft_body_contact *self, vec3 from, vec3 to,
                                      double arm_level) {
    const double edge = self->cloth->mesh->edge, length = vec3_distance(from, to);
    weft_body_sample nearest = {.distance = INFINITY};
    for (double gone = 0; gone < length;) {
        const weft_body_sample at = weft_nearest_of_body(
            self->body, vec3_add_scaled(from, gone / length, vec3_subtract(to, from)), arm_level);
        if (at.distance < nearest.distance) nearest = at;
        gone += fmax(at.distance - edge / 2, edge / 2);
    }
    return nearest;
}

static vec3 guide_stitch(const weft_body_contact *self, int32_t a, int32_t b, double arm_level) {
    const weft_dressing_cloth *cloth = self->cloth;
    const double edge = cloth->mesh->edge;
    const int32_t side = self->arm_side[cloth->mesh->panel_of[a]];
    const vec3 outward = vec3_scale(0.5, vec3_add(self->outward[a], self->outward[b]));
    const weft_body_sample nearest =
        nearest_along(self, cloth->x[a], cloth->x[b], level_for(self, a, arm_level));
    const bool is_own_limb = nearest.is_at_arm == (side != 0);
    if (is_own_limb && vec3_dot(nearest.gradient, outward) < 0)
        return vec3_scale(GUIDING * edge, outward);
    /* A wide sleeve may reach across the trunk. */
    if (side != 0 && !is_own_limb && nearest.distance < 0 &&
        cloth->x[a].y < self->body->field.arm_top)
        return (vec3){side * GUIDING * edge, 0, 0};
    const double depth = fmax(CLEARANCE * edge - nearest.distance, 0);
    return vec3_scale(fmin(depth, LONGEST_PUSH * edge), nearest.gradient);
}

void weft_guide_stitches(const weft_body_contact *self, double arm_level) {
    const weft_dressing_cloth *cloth = self->cloth;
    for (int32_t i = 0; i < cloth->follower_count; i++) {
        const int32_t a = cloth->followers[i], b = cloth->leader[a];
        if (vec3_dot(self->outward[a], self->outward[b]) <= 0) continue;
        const vec3 push = guide_stitch(self, a, b, arm_level);
        cloth->x[a] = vec3_add(cloth->x[a], push);
        cloth->x[b] = vec3_add(cloth->x[b], push);
    }
}

void weft_project_body_contacts(const weft_body_contact *self, double arm_level, double friction) {
    vec3 *x = self->cloth->x;
    for (int32_t i = 0; i < self->triangle_count; i++) {
        const int32_t *corners = self->cloth->mesh->triangles + 3 * (ptrdiff_t)self->triangles[i];
        const vec3 push = push_of(self, middle_of(x, corners),
                                  level_for(self, corners[0], arm_level), MIDDLE_CLEARANCE);
        for (int32_t k = 0; k < 3; k++) x[corners[k]] = vec3_add_scaled(x[corners[k]], 0.5, push);
    }
    for (int32_t i = 0; i < self->vertex_count; i++) {
        const int32_t vertex = self->vertices[i];
        const vec3 push = push_of(self, x[vertex], level_for(self, vertex, arm_level), CLEARANCE);
        const double square = vec3_dot(push, push);
        if (square == 0) continue;
        x[vertex] = vec3_add(x[vertex], push);
        const vec3 move = vec3_subtract(x[vertex], self->cloth->previous[vertex]);
        const vec3 slip = vec3_add_scaled(move, -vec3_dot(move, push) / square, push);
        const double held = friction * friction * square, whole = vec3_dot(slip, slip);
        x[vertex] = vec3_add_scaled(x[vertex], held < whole ? -sqrt(held / whole) : -1, slip);
    }
}

int32_t weft_count_pierced_edges(const weft_body_contact *self) {
    const weft_panel_mesh *mesh = self->cloth->mesh;
    const vec3 *x = self->cloth->x;
    int32_t count = 0;
    for (const weft_edge *e = mesh->edges.items; e < mesh->edges.items + mesh->edges.count; e++) {
        const vec3 middle = vec3_scale(0.5, vec3_add(x[e->ends[0]], x[e->ends[1]]));
        if (weft_nearest_of_body(self->body, middle, -(double)INFINITY).distance <
            -CLEARANCE * mesh->edge)
            count++;
    }
    return count;
}
