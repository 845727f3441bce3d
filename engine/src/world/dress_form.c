#include "world/dress_form.h"

#include "contact/shape.h"
#include "model/collider_moment.h"
#include "model/filter.h"

/* The cells of the distance field along the longest side of the meshes, and beyond them. */
enum { CELLS = 172, MARGIN_CELLS = 4 };

typedef struct form_builder {
    weft_dress_form *form;
    weft_arena *arena;
    weft_posed_solid *solids;
    vec3 *corners; /* of the meshes' triangles */
    size_t corner_count, capacity;
    vec3 low, high; /* of all but planes */
} form_builder;

static void include(form_builder *self, vec3 center, double radius) {
    const vec3 reach = {radius, radius, radius};
    self->low = vec3_min(self->low, vec3_subtract(center, reach));
    self->high = vec3_max(self->high, vec3_add(center, reach));
}

static weft_status add_mesh(form_builder *self, const weft_world *from, int32_t index,
                            weft_collider collider, weft_error *error) {
    weft_collider_surface surface = WEFT_COLLIDER_SURFACE_INIT;
    WEFT_TRY(weft_world_get_collider_surface(from, index, &surface, error));
    const size_t count = 3 * (size_t)surface.triangle_count;
    vec3 *points = WEFT_NEW(self->arena, vec3, surface.vertex_count);
    if (!points ||
        !WEFT_GROW(self->arena, self->corners, self->capacity, self->corner_count + count))
        return WEFT_OUT_OF_MEMORY(error);
    WEFT_TRY(weft_world_collider_vertices(from, index, from->state.time, (double *)points, error));
    for (size_t c = 0; c < count; c++)
        include(self, self->corners[self->corner_count++] = points[surface.triangles[c]], 0);
    weft_mesh mesh = WEFT_MESH_INIT;
    mesh.vertex_count = surface.vertex_count;
    mesh.positions = (const double *)points;
    mesh.face_count = surface.triangle_count;
    mesh.corners = surface.triangles;
    weft_collider still = WEFT_COLLIDER_INIT;
    still.shape = WEFT_SHAPE_MESH;
    still.mesh = &mesh;
    still.friction = collider.friction;
    still.margin = collider.margin;
    still.category = collider.category;
    still.ignores = collider.ignores;
    return weft_world_add_collider(self->form->world, &still, error);
}

static weft_status add_solid(form_builder *self, const weft_world *from, int32_t index,
                             weft_collider collider, weft_error *error) {
    const weft_collider_record *record = &from->model.colliders[index];
    const vec3 center = weft_shape_center(&record->shape);
    const weft_pose pose =
        weft_collider_pose_at(record, &from->state.moves[index], weft_world_time(from), false);
    const vec3 moved = weft_pose_apply(&pose, center);
    self->solids[self->form->body.solid_count++] = (weft_posed_solid){&record->shape, pose};
    if (collider.shape != WEFT_SHAPE_PLANE)
        include(self, moved, weft_shape_circumradius(&record->shape));
    weft_motion_key key = {0};
    vec3_store(key.translate, 1, vec3_subtract(moved, center));
    vec3_store(key.rotate, 1, weft_angles_of(pose.rotation));
    weft_motion held = WEFT_MOTION_INIT;
    held.kind = WEFT_MOTION_KEYS;
    held.keys = &key;
    held.key_count = 1;
    collider.motion = &held;
    return weft_world_add_collider(self->form->world, &collider, error);
}

static weft_status finish_body(const form_builder *self, weft_error *error) {
    weft_body *body = &self->form->body;
    const vec3 span = vec3_subtract(self->high, self->low);
    if (!(span.y > 0))
        return WEFT_FAIL(error, WEFT_BAD_INPUT,
                         "a drape needs a body: add a collider that is not flat first, and let the "
                         "cloth meet it");
    const double cell = fmax(span.x, fmax(span.y, span.z)) / CELLS;
    body->solids = self->solids;
    body->floor = self->low.y;
    body->height = span.y;
    body->middle = self->low.x + span.x / 2;
    if (self->corner_count == 0 ||
        weft_body_field_create(&body->field, self->arena, self->corners,
                               (int32_t)(self->corner_count / 3), cell, MARGIN_CELLS * cell))
        return WEFT_OK;
    return WEFT_OUT_OF_MEMORY(error);
}

weft_status weft_dress_form_create(weft_dress_form *form, weft_arena *arena, const weft_world *from,
                                   const weft_material *material, weft_error *error) {
    const int32_t count = from->model.collider_count;
    *form = (weft_dress_form){.body.friction = INFINITY};
    form_builder self = {.form = form,
                         .arena = arena,
                         .solids = WEFT_NEW(arena, weft_posed_solid, count),
                         .low = {INFINITY, INFINITY, INFINITY},
                         .high = {-INFINITY, -INFINITY, -INFINITY}};
    if (!self.solids) return WEFT_OUT_OF_MEMORY(error);
    WEFT_TRY(weft_world_create(3, &form->world, error));
    WEFT_COPY_ITEMS(form->world->model.fields.gravity, from->model.fields.gravity, 3);
    for (int32_t i = 0; i < count; i++) {
        weft_collider collider = WEFT_COLLIDER_INIT;
        WEFT_TRY(weft_world_get_collider(from, i, &collider, error));
        if (!weft_material_meets(material, &collider)) continue;
        form->body.friction = fmin(form->body.friction, collider.friction);
        WEFT_TRY((collider.shape == WEFT_SHAPE_MESH ? add_mesh : add_solid)(&self, from, i,
                                                                            collider, error));
    }
    return finish_body(&self, error);
}
