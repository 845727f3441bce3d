/* The contact cache, as the API lists it. */
#include "contact/shape.h"
#include "core/validate.h"
#include "model/collider_moment.h"
#include "world/world.h"

int32_t weft_world_contact_points(const weft_world *world, double *points, int32_t capacity) {
    const weft_state *state = &world->state;
    int32_t count = 0;
    for (size_t i = 0; i < state->contacts.count; i++, count++)
        if (count < capacity)
            vec3_store(points + 3 * (size_t)count, 1, state->contacts.items[i].place);
    if (world->model.collider_count == 0) return count;
    for (int32_t i = 0; i < world->model.particle_count; i++)
        for (int32_t k = 0; k < state->solid_contacts[i].count; k++, count++)
            if (count < capacity) vec3_store(points + 3 * (size_t)count, 1, state->positions[i]);
    return count;
}

/* `corners` is 1 for a vertex, 2 for an edge and 3 for a triangle. */
static int32_t vertex_of(const weft_model *model, weft_primitive of, int32_t corners, int32_t k) {
    if (of.owner_kind == WEFT_OWNER_PARTICLE) return k == 0 ? of.owner : -1;
    if (of.owner_kind == WEFT_OWNER_CLOTH) {
        const weft_cloth_record *cloth = &model->cloths[of.owner];
        const int32_t first = cloth->view.first_particle;
        if (corners == 3) return first + cloth->view.triangles[3 * of.number + k];
        return first + (corners == 2 ? cloth->edges.items[of.number].ends[k] : of.number);
    }
    const weft_mesh_collider *surface = &model->colliders[of.owner].surface;
    if (!surface->source) return -1;
    if (corners == 3) return surface->source->triangles[3 * of.number + k];
    return surface->source
        ->origins[corners == 2 ? surface->edges.items[of.number].ends[k] : of.number];
}

static weft_contact_info describe_pair(const weft_model *model,
                                       const weft_cached_contact *contact) {
    const bool is_swapped = contact->sides[0].owner_kind == WEFT_OWNER_COLLIDER;
    const double sign = is_swapped ? 1 : -1;
    weft_contact_info info = WEFT_CONTACT_INFO_INIT;
    vec3_store(info.point, 1, contact->place);
    vec3_store(info.normal, 1, vec3_scale(sign, contact->normal));
    vec3_store(info.force, 1, vec3_scale(sign, contact->force));
    for (int32_t side = 0; side < 2; side++) {
        const int32_t to = is_swapped ? 1 - side : side;
        const int32_t corners = contact->of_edges ? 2 : 1 + 2 * side;
        info.owner_kinds[to] = contact->sides[side].owner_kind;
        info.owners[to] = contact->sides[side].owner;
        for (int32_t k = 0; k < corners; k++)
            info.vertices[to][k] = vertex_of(model, contact->sides[side], corners, k);
    }
    return info;
}

static int32_t cloth_of(const weft_model *model, int32_t particle) {
    for (int32_t c = 0; c < model->cloth_count; c++) {
        const int32_t number = particle - model->cloths[c].view.first_particle;
        if (number >= 0 && number < model->cloths[c].view.particle_count) return c;
    }
    return -1;
}

/* Friction's spring is as stiff as the contact, and its anchor has slid to within Coulomb's limit.
 */
static weft_contact_info describe_touch(const weft_world *world, int32_t particle,
                                        const weft_solid_contact *touch) {
    const weft_state *state = &world->state;
    const weft_collider_record *solid = &world->model.colliders[touch->collider];
    const weft_pose pose = weft_collider_pose_at(solid, &state->moves[touch->collider], state->time,
                                                 state->in_preroll);
    const vec3 x = state->positions[particle];
    const vec3 inward = vec3_scale(
        -1, mat3_apply(pose.rotation,
                       weft_shape_surface(&solid->shape, weft_pose_undo(&pose, x)).normal));
    const vec3 slip = vec3_subtract(x, weft_pose_apply(&pose, touch->anchor));
    const vec3 along = vec3_add_scaled(slip, -vec3_dot(slip, inward), inward);
    const vec3 direction = vec3_add_scaled(inward, touch->depth > 0 ? 1 / touch->depth : 0, along);
    const int32_t cloth = cloth_of(&world->model, particle);
    weft_contact_info info = WEFT_CONTACT_INFO_INIT;
    vec3_store(info.point, 1, x);
    vec3_store(info.normal, 1, inward);
    vec3_store(info.force, 1, vec3_scale(touch->load, direction));
    info.owner_kinds[0] = cloth < 0 ? WEFT_OWNER_PARTICLE : WEFT_OWNER_CLOTH;
    info.owners[0] = cloth < 0 ? particle : cloth;
    info.vertices[0][0] = particle;
    info.owner_kinds[1] = WEFT_OWNER_COLLIDER;
    info.owners[1] = touch->collider;
    return info;
}

static weft_status write_contact(weft_contact_info *contacts, int32_t place, weft_contact_info info,
                                 weft_error *error) {
    weft_contact_info *to = (void *)((char *)contacts + contacts->size * place);
    to->size = contacts->size;
    return weft_write_sized(to, &info, "weft_contact_info", error);
}

weft_status weft_world_get_contacts(const weft_world *world, weft_contact_info *contacts,
                                    int32_t capacity, int32_t *count, weft_error *error) {
    const weft_state *state = &world->state;
    int32_t place = 0;
    *count = weft_world_contact_points(world, NULL, 0);
    for (size_t i = 0; i < state->contacts.count && place < capacity; i++)
        WEFT_TRY(write_contact(contacts, place++,
                               describe_pair(&world->model, &state->contacts.items[i]), error));
    for (int32_t i = 0; world->model.collider_count > 0 && i < world->model.particle_count; i++)
        for (int32_t k = 0; k < state->solid_contacts[i].count && place < capacity; k++)
            WEFT_TRY(write_contact(contacts, place++,
                                   describe_touch(world, i, &state->solid_contacts[i].with[k]),
                                   error));
    return WEFT_OK;
}
