#include "core/validate.h"
#include "model/motion.h"
#include "world/mesh_colliders.h"
#include "world/motions.h"
#include "world/tables.h"

enum { MOST_COLLIDERS = 1 << 16 };

static const double SOLID_MARGIN = 0.005, MESH_MARGIN = 0.002; /* m */

static const char *shape_name(int32_t index) {
    static const char *const names[] = {"plane", "sphere", "box", "capsule", "mesh"};
    return (size_t)index < WEFT_COUNT_OF(names) ? names[index] : NULL;
}

static int32_t shape_of(const void *self) {
    return (int32_t)((const weft_collider *)self)->shape;
}

static weft_status mesh_fits(const weft_world *world, const void *self, weft_error *error) {
    const weft_collider *collider = self;
    if (collider->shape != WEFT_SHAPE_MESH) return WEFT_OK;
    if (world->model.dimensions != 3)
        return WEFT_FAIL(error, WEFT_BAD_INPUT, "a mesh collider needs a 3D world");
    if (collider->mesh) return WEFT_OK;
    return WEFT_FAIL(error, WEFT_BAD_INPUT, "a mesh collider needs a mesh");
}

static weft_status refuse_for_mesh(const weft_collider *collider, const char *name, double value,
                                   weft_error *error) {
    if (collider->shape != WEFT_SHAPE_MESH || value == WEFT_AUTO) return WEFT_OK;
    return WEFT_FAIL(error, WEFT_BAD_INPUT,
                     "%s does not apply to a mesh collider, which never gives way; leave it out",
                     name);
}

static weft_status stiffness_applies(const weft_world *world, const void *self, weft_error *error) {
    (void)world;
    return refuse_for_mesh(self, "stiffness", ((const weft_collider *)self)->stiffness, error);
}

static weft_status damping_applies(const weft_world *world, const void *self, weft_error *error) {
    (void)world;
    return refuse_for_mesh(self, "damping", ((const weft_collider *)self)->damping, error);
}

/* A field that several shapes share has a row for each, with its name there. */
static const weft_field COLLIDER[] = {
    {WEFT_MEMBER(weft_collider, shape), "shape", "", WEFT_NOT_NEGATIVE, WEFT_EDIT_COLLIDERS,
     .traits = WEFT_NO_KEY | WEFT_ON_GPU, .choice = shape_name, .rule = mesh_fits},
    {WEFT_MEMBER(weft_collider, point), "plane.point", "m", WEFT_ANY, WEFT_EDIT_COLLIDERS,
     "A point on the plane.", WEFT_VECTOR | WEFT_ON_GPU, .variants = 1 << WEFT_SHAPE_PLANE},
    {WEFT_MEMBER(weft_collider, normal), "plane.normal", "", WEFT_ANY, WEFT_EDIT_COLLIDERS,
     "Points out of the solid, and has any length.", WEFT_VECTOR | WEFT_NOT_ZERO | WEFT_ON_GPU,
     .variants = 1 << WEFT_SHAPE_PLANE},
    {WEFT_MEMBER(weft_collider, point), "sphere.center", "m", WEFT_ANY, WEFT_EDIT_COLLIDERS,
     "The centre of the sphere.", WEFT_VECTOR | WEFT_ON_GPU, .variants = 1 << WEFT_SHAPE_SPHERE},
    {WEFT_MEMBER(weft_collider, radius), "sphere.radius", "m", WEFT_POSITIVE, WEFT_EDIT_COLLIDERS,
     "The radius of the sphere.", WEFT_ON_GPU, .variants = 1 << WEFT_SHAPE_SPHERE},
    {WEFT_MEMBER(weft_collider, point), "box.center", "m", WEFT_ANY, WEFT_EDIT_COLLIDERS,
     "The centre of the box.", WEFT_VECTOR | WEFT_ON_GPU, .variants = 1 << WEFT_SHAPE_BOX},
    {WEFT_MEMBER(weft_collider, extent), "box.size", "m", WEFT_POSITIVE, WEFT_EDIT_COLLIDERS,
     "The lengths of its sides, along x, y and z.", WEFT_VECTOR | WEFT_ANY_Z | WEFT_ON_GPU,
     .variants = 1 << WEFT_SHAPE_BOX},
    {WEFT_MEMBER(weft_collider, point), "capsule.from", "m", WEFT_ANY, WEFT_EDIT_COLLIDERS,
     "One end of its axis.", WEFT_VECTOR | WEFT_ON_GPU, .variants = 1 << WEFT_SHAPE_CAPSULE},
    {WEFT_MEMBER(weft_collider, end), "capsule.to", "m", WEFT_ANY, WEFT_EDIT_COLLIDERS,
     "The other end of its axis.", WEFT_VECTOR | WEFT_ON_GPU, .variants = 1 << WEFT_SHAPE_CAPSULE},
    {WEFT_MEMBER(weft_collider, radius), "capsule.radius", "m", WEFT_POSITIVE, WEFT_EDIT_COLLIDERS,
     "The radius of the capsule.", WEFT_ON_GPU, .variants = 1 << WEFT_SHAPE_CAPSULE},
    {WEFT_MEMBER(weft_collider, friction), "friction", "", WEFT_NOT_NEGATIVE, WEFT_EDIT_COLLIDERS,
     "Coulomb's coefficient.", WEFT_ON_GPU, .usual = {0, 2}},
    {WEFT_MEMBER(weft_collider, margin), "margin", "m", WEFT_NOT_NEGATIVE, WEFT_EDIT_COLLIDERS,
     "The push starts this far outside. Automatically 2 mm for a mesh, and 5 mm for the rest.",
     WEFT_OR_AUTO | WEFT_ON_GPU},
    {WEFT_MEMBER(weft_collider, stiffness), "stiffness", "N/m", WEFT_POSITIVE, WEFT_EDIT_COLLIDERS,
     "The push on each particle. Automatically it suits the particle and the step.",
     WEFT_OR_AUTO | WEFT_ON_GPU, .usual = {0.01, 1e6}, .rule = stiffness_applies},
    {WEFT_MEMBER(weft_collider, damping), "damping", "N·s/m", WEFT_NOT_NEGATIVE,
     WEFT_EDIT_COLLIDERS, "Slows each particle. Automatically it suits the particle and the step.",
     WEFT_OR_AUTO | WEFT_ON_GPU, .usual = {1e-4, 1e3}, .rule = damping_applies},
    {WEFT_MEMBER(weft_collider, loop), "mesh.loop", "", WEFT_ANY, WEFT_EDIT_COLLIDERS,
     "Repeats the animation or the cache.", .variants = 1 << WEFT_SHAPE_MESH},
    {WEFT_MEMBER(weft_collider, lead_in), "mesh.lead_in", "s", WEFT_NOT_NEGATIVE,
     WEFT_EDIT_COLLIDERS, "The end of the preroll, in which it goes to its first frame.",
     WEFT_JUMPS_AT_ZERO, .variants = 1 << WEFT_SHAPE_MESH},
    {WEFT_MEMBER(weft_collider, category), "category", "", WEFT_FROM(0, INT32_MAX),
     WEFT_EDIT_COLLIDERS, "The categories that it is of, a bit each: a sum of 1, 2, 4 and so on.",
     WEFT_ON_GPU},
    {WEFT_MEMBER(weft_collider, ignores), "ignores", "", WEFT_FROM(0, INT32_MAX),
     WEFT_EDIT_COLLIDERS,
     "Cloths of these categories pass through it. Loose particles are of category 1."},
};
const weft_table weft_collider_table = {WEFT_TABLE(weft_collider, WEFT_COLLIDER_INIT, COLLIDER),
                                        shape_of, shape_name};

/* Collider `index` becomes this one; it is a zeroed record if it is new. A failure leaves it as it
 * was. */
static weft_status read_collider(weft_world *world, const weft_collider *from, int32_t index,
                                 weft_error *error) {
    weft_collider_record *record = &world->model.colliders[index];
    weft_collider own = WEFT_COLLIDER_INIT;
    weft_motion motion = WEFT_MOTION_INIT;
    WEFT_TRY(weft_read_fields(&weft_collider_table, world, from, &own, error));
    const bool is_mesh = own.shape == WEFT_SHAPE_MESH;
    if (own.margin == WEFT_AUTO) own.margin = is_mesh ? MESH_MARGIN : SOLID_MARGIN;
    WEFT_TRY(weft_read_motion(world, own.motion, &motion, error));
    const weft_edits edits = weft_edits_between(&weft_collider_table, &record->given, &own) |
                             weft_edits_of_motion(&record->motion, &motion);
    if (!weft_own_motion(&motion)) return WEFT_OUT_OF_MEMORY(error);
    if (!is_mesh) own.mesh = NULL;
    const weft_status status = weft_replace_collider_mesh(world, index, &own, error);
    weft_release_motion(status == WEFT_OK ? &record->motion : &motion);
    WEFT_TRY(status);
    own.motion = NULL;
    own.mesh = NULL;
    own.cache = NULL;
    own.rig = NULL;
    record->motion = motion;
    record->given = record->shape = own;
    vec3_store(record->shape.normal, 1, vec3_unit(vec3_from(own.normal)));
    if (is_mesh) vec3_store(record->shape.point, 1, record->surface.source->center);
    if (world->model.dimensions == 2) record->shape.extent[2] = hypot(own.extent[0], own.extent[1]);
    weft_note_edits(world, edits);
    return WEFT_OK;
}

weft_status weft_world_add_collider(weft_world *world, const weft_collider *collider,
                                    weft_error *error) {
    weft_model *model = &world->model;
    if (model->collider_count == MOST_COLLIDERS)
        return WEFT_FAIL(error, WEFT_BAD_INPUT, "a world has at most %d colliders", MOST_COLLIDERS);
    /* Its motion may be another collider's, which is about to move in memory. */
    weft_collider own = WEFT_COLLIDER_INIT;
    weft_motion motion = WEFT_MOTION_INIT;
    WEFT_TRY(weft_read_sized(&own, collider, "weft_collider", error));
    if (own.motion) WEFT_TRY(weft_read_sized(&motion, own.motion, "weft_motion", error));
    own.motion = &motion;
    if (!WEFT_RESERVE(model->colliders, world->capacity.colliders, model->collider_count + 1) ||
        !weft_state_reserve(&world->state, model->particle_count, model->collider_count + 1,
                            model->drive_count))
        return WEFT_OUT_OF_MEMORY(error);
    WEFT_TRY(read_collider(world, &own, model->collider_count, error));
    model->collider_count++;
    if (own.lead_in > 0) weft_schedule_preroll(world);
    weft_note_edits(world, WEFT_EDIT_TOPOLOGY | WEFT_EDIT_COLLIDERS);
    return WEFT_OK;
}

int32_t weft_world_collider_count(const weft_world *world) {
    return world->model.collider_count;
}

weft_status weft_world_get_collider(const weft_world *world, int32_t index, weft_collider *collider,
                                    weft_error *error) {
    WEFT_TRY(weft_require_index("collider", index, world->model.collider_count, error));
    const weft_collider_record *record = &world->model.colliders[index];
    weft_collider own = record->given;
    if (record->motion.kind != WEFT_MOTION_NONE) own.motion = &record->motion;
    const weft_collider_source *source = record->surface.source;
    if (source) own.mesh = &source->mesh;
    if (source && source->cache.sample_count > 0) own.cache = &source->cache;
    if (source && weft_has_rig(source)) own.rig = &source->rig.arrays;
    return weft_write_sized(collider, &own, "weft_collider", error);
}

weft_status weft_world_set_collider(weft_world *world, int32_t index, const weft_collider *collider,
                                    weft_error *error) {
    WEFT_TRY(weft_require_index("collider", index, world->model.collider_count, error));
    const weft_collider *given = &world->model.colliders[index].given;
    const double old_lead_in = given->lead_in;
    WEFT_TRY(read_collider(world, collider, index, error));
    if (given->lead_in != old_lead_in || given->lead_in > world->model.preroll)
        weft_schedule_preroll(world);
    return WEFT_OK;
}
