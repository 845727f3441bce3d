/* What surrounds the particles. A new struct needs its table, and a row in weft_surroundings. */
#include "world/tables.h"
#include "world/world.h"

#include "contact/box.h"

#include <string.h>

static const weft_field FIELDS[] = {
    {WEFT_MEMBER(weft_fields, gravity), "gravity", "m/s²", WEFT_ANY, WEFT_EDIT_FORCES,
     "The acceleration of a free fall.", WEFT_VECTOR | WEFT_ON_GPU},
    {WEFT_MEMBER(weft_fields, viscosity), "viscosity", "N·s/m", WEFT_NOT_NEGATIVE, WEFT_EDIT_FORCES,
     "Drag on each particle, for its speed.", WEFT_ON_GPU, .usual = {1e-6, 100}},
    {WEFT_MEMBER(weft_fields, pairwise_strength), "pairwise.strength", "", WEFT_ANY,
     WEFT_EDIT_FORCES, "Every two particles attract with this times m m' / r^exponent.",
     WEFT_REQUIRED | WEFT_COSTLY},
    {WEFT_MEMBER(weft_fields, pairwise_exponent), "pairwise.exponent", "", WEFT_ANY,
     WEFT_EDIT_FORCES, "The power of the distance by which the attraction falls.", WEFT_ON_GPU},
};
static const weft_table FIELDS_TABLE = {WEFT_TABLE(weft_fields, WEFT_FIELDS_INIT, FIELDS)};

static const weft_field WIND[] = {
    {WEFT_MEMBER(weft_wind, enabled), "enabled", "", WEFT_ANY, WEFT_EDIT_FORCES,
     "There is air. With no speed it is still, and drags on a cloth.", WEFT_SWITCH | WEFT_ON_GPU,
     .implied = 1},
    {WEFT_MEMBER(weft_wind, velocity), "velocity", "m/s", WEFT_ANY, WEFT_EDIT_FORCES,
     "The velocity of the air.", WEFT_VECTOR | WEFT_ON_GPU},
    {WEFT_MEMBER(weft_wind, normal), "normal", "kg/m³", WEFT_NOT_NEGATIVE, WEFT_EDIT_FORCES,
     "The pressure across the cloth is this times the relative speed times its normal part.",
     WEFT_ON_GPU, .usual = {0, 3}},
    {WEFT_MEMBER(weft_wind, tangential), "tangential", "kg/(m²·s)", WEFT_NOT_NEGATIVE,
     WEFT_EDIT_FORCES, "The drag along the cloth, per area and speed.", WEFT_ON_GPU,
     .usual = {0, 0.5}},
    {WEFT_MEMBER(weft_wind, gust_strength), "gusts.strength", "", WEFT_NOT_NEGATIVE,
     WEFT_EDIT_FORCES, "The largest change of the velocity, as a share of it.", WEFT_ON_GPU,
     .usual = {0, 1}, .implied = 0.3},
    {WEFT_MEMBER(weft_wind, gust_period), "gusts.period", "s", WEFT_POSITIVE, WEFT_EDIT_FORCES,
     "About the time from one gust to the next.", WEFT_ON_GPU, .usual = {0.1, 20}},
    {WEFT_MEMBER(weft_wind, gust_seed), "gusts.seed", "", WEFT_ANY, WEFT_EDIT_FORCES,
     "The same seed gives the same gusts.", WEFT_ON_GPU},
    {WEFT_MEMBER(weft_wind, turbulence_strength), "turbulence.strength", "", WEFT_NOT_NEGATIVE,
     WEFT_EDIT_FORCES, "The speed of the eddies, as a share of the wind's.", .usual = {0, 1},
     .implied = 0.3},
    {WEFT_MEMBER(weft_wind, turbulence_size), "turbulence.size", "m", WEFT_NOT_NEGATIVE,
     WEFT_EDIT_FORCES, "The width of the largest eddies; 0 for half a metre.",
     WEFT_ON_GPU | WEFT_JUMPS_AT_ZERO, .usual = {0.05, 10}},
    {WEFT_MEMBER(weft_wind, turbulence_seed), "turbulence.seed", "", WEFT_ANY, WEFT_EDIT_FORCES,
     "The same seed gives the same eddies.", WEFT_ON_GPU},
};
static const weft_table WIND_TABLE = {WEFT_TABLE(weft_wind, WEFT_WIND_INIT, WIND)};

static weft_status walls_need_2d(const weft_world *world, const void *self, weft_error *error) {
    if (!weft_has_walls(self) || world->model.dimensions == 2) return WEFT_OK;
    return WEFT_FAIL(error, WEFT_BAD_INPUT, "walls need a 2D world");
}

/* Moving the box changes which particles have strayed from it. */
enum { OF_THE_BOX = WEFT_EDIT_FORCES | WEFT_EDIT_PHASE };

/* A probe takes its automatic values from the walls, also on the GPU. */
static const weft_field WALLS[] = {
    {WEFT_MEMBER(weft_walls, top), "top", "", WEFT_ANY, OF_THE_BOX, "The box has a top.",
     .rule = walls_need_2d},
    {WEFT_MEMBER(weft_walls, left), "left", "", WEFT_ANY, OF_THE_BOX, "The box has a left side.",
     .rule = walls_need_2d},
    {WEFT_MEMBER(weft_walls, right), "right", "", WEFT_ANY, OF_THE_BOX, "The box has a right side.",
     .rule = walls_need_2d},
    {WEFT_MEMBER(weft_walls, bottom), "bottom", "", WEFT_ANY, OF_THE_BOX, "The box has a floor.",
     .rule = walls_need_2d},
    {WEFT_MEMBER(weft_walls, extent), "size", "m", WEFT_POSITIVE, OF_THE_BOX,
     "The walls stand around the box from the origin to this corner.", WEFT_ON_GPU},
    {WEFT_MEMBER(weft_walls, stiffness), "stiffness", "N/m", WEFT_NOT_NEGATIVE, WEFT_EDIT_FORCES,
     "The push on a particle past a wall. Automatically it suits each mass.",
     WEFT_OR_AUTO | WEFT_ON_GPU, .usual = {1, 1e6}},
    {WEFT_MEMBER(weft_walls, damping), "damping", "N·s/m", WEFT_NOT_NEGATIVE, WEFT_EDIT_FORCES,
     "Slows a particle past a wall. Automatically it suits each mass and elasticity.",
     WEFT_OR_AUTO | WEFT_ON_GPU, .usual = {0.01, 1e4}},
    {WEFT_MEMBER(weft_walls, response_time), "response_time", "s", WEFT_POSITIVE, WEFT_EDIT_FORCES,
     .traits = WEFT_NO_KEY | WEFT_ON_GPU},
    {WEFT_MEMBER(weft_walls, stray_depth), "stray_depth", "m", WEFT_NOT_NEGATIVE, OF_THE_BOX,
     .traits = WEFT_NO_KEY | WEFT_ON_GPU},
};
static const weft_table WALLS_TABLE = {WEFT_TABLE(weft_walls, WEFT_WALLS_INIT, WALLS)};

static void follow_walls(weft_world *world, weft_edits edits) {
    if (!(edits & WEFT_EDIT_PHASE)) return;
    for (int32_t i = 0; i < world->model.particle_count; i++) weft_note_strays(world, i);
}

static const weft_field PROBE[] = {
    {WEFT_MEMBER(weft_probe, enabled), "enabled", "", WEFT_ANY, WEFT_EDIT_FORCES,
     "There is a probe: a circular or spherical wall.", WEFT_SWITCH | WEFT_ON_GPU, .implied = 1},
    {WEFT_MEMBER(weft_probe, position), "position", "m", WEFT_ANY, WEFT_EDIT_POINTER,
     "The centre of the probe.", WEFT_VECTOR | WEFT_ON_GPU},
    {WEFT_MEMBER(weft_probe, radius), "radius", "m", WEFT_POSITIVE, WEFT_EDIT_POINTER,
     "The radius of the probe.", WEFT_ON_GPU},
    {WEFT_MEMBER(weft_probe, stiffness), "stiffness", "N/m", WEFT_NOT_NEGATIVE, WEFT_EDIT_FORCES,
     "The push on a particle inside. Automatically it is firm enough to carry a cloth.",
     WEFT_OR_AUTO | WEFT_ON_GPU},
    {WEFT_MEMBER(weft_probe, damping), "damping", "N·s/m", WEFT_NOT_NEGATIVE, WEFT_EDIT_FORCES,
     "Slows a particle inside. Automatically it is that of the walls.", WEFT_OR_AUTO | WEFT_ON_GPU},
};
static const weft_table PROBE_TABLE = {WEFT_TABLE(weft_probe, WEFT_PROBE_INIT, PROBE)};

static weft_status pulled_exists(const weft_world *world, const void *self, weft_error *error) {
    const weft_pull *pull = self;
    return pull->enabled ? weft_index_of(world, pull->particle, &(int32_t){0}, error) : WEFT_OK;
}

static const weft_field PULL[] = {
    {WEFT_MEMBER(weft_pull, enabled), "enabled", "", WEFT_ANY, WEFT_EDIT_FORCES,
     "A spring ties one particle to a point.", WEFT_SWITCH | WEFT_ON_GPU, .implied = 1},
    {WEFT_MEMBER(weft_pull, particle), "particle", "", WEFT_ANY, WEFT_EDIT_FORCES,
     "The id of the particle that is pulled.", WEFT_REQUIRED | WEFT_ON_GPU, .rule = pulled_exists},
    {WEFT_MEMBER(weft_pull, position), "position", "m", WEFT_ANY, WEFT_EDIT_POINTER,
     "The point that it is pulled to.", WEFT_VECTOR | WEFT_ON_GPU},
    {WEFT_MEMBER(weft_pull, rest), "rest", "m", WEFT_NOT_NEGATIVE, WEFT_EDIT_POINTER,
     "The length at which the spring is slack.", WEFT_ON_GPU},
    {WEFT_MEMBER(weft_pull, stiffness), "stiffness", "N/m", WEFT_NOT_NEGATIVE, WEFT_EDIT_FORCES,
     "The pull for each metre. Automatically it is firm and stable.", WEFT_OR_AUTO | WEFT_ON_GPU},
    {WEFT_MEMBER(weft_pull, damping), "damping", "N·s/m", WEFT_NOT_NEGATIVE, WEFT_EDIT_FORCES,
     "The drag along the spring.", WEFT_OR_AUTO | WEFT_ON_GPU},
};
static const weft_table PULL_TABLE = {WEFT_TABLE(weft_pull, WEFT_PULL_INIT, PULL)};

static void follow_pull(weft_world *world, weft_edits edits) {
    (void)edits;
    const weft_pull *pull = &world->model.pull;
    world->model.pulled_particle =
        pull->enabled ? weft_world_find_particle(world, pull->particle) : 0;
}

static weft_status camera_looks(const weft_world *world, const void *self, weft_error *error) {
    const weft_camera *camera = self;
    if (world->model.dimensions == 2 ||
        vec3_distance(vec3_from(camera->position), vec3_from(camera->target)) > 0)
        return WEFT_OK;
    return WEFT_FAIL(error, WEFT_BAD_INPUT, "the camera's position and target must differ");
}

static const weft_field CAMERA[] = {
    {WEFT_MEMBER(weft_camera, enabled), "enabled", "", WEFT_ANY, 0,
     "The scene says where it is seen from.", WEFT_SWITCH | WEFT_ON_GPU, .implied = 1},
    {WEFT_MEMBER(weft_camera, position), "position", "m", WEFT_ANY, 0, "Where the camera starts.",
     WEFT_VECTOR | WEFT_ANY_Z | WEFT_ON_GPU, .rule = camera_looks},
    {WEFT_MEMBER(weft_camera, target), "target", "m", WEFT_ANY, 0, "What the camera looks at.",
     WEFT_VECTOR | WEFT_ANY_Z | WEFT_ON_GPU, .rule = camera_looks},
    {WEFT_MEMBER(weft_camera, fov), "fov", "°", WEFT_BETWEEN(0, 180), 0,
     "The vertical field of view.", WEFT_ON_GPU},
};
static const weft_table CAMERA_TABLE = {WEFT_TABLE(weft_camera, WEFT_CAMERA_INIT, CAMERA)};

static weft_status springies_fit(const weft_world *world, const void *self, weft_error *error) {
    const weft_springies *springies = self;
    if (springies->enabled && world->model.dimensions != 2)
        return WEFT_FAIL(error, WEFT_BAD_INPUT, "a springies scene needs a 2D world");
    if ((size_t)springies->model > WEFT_MODEL_XSPRINGIES)
        return WEFT_FAIL(error, WEFT_BAD_INPUT, "there is no model %d", springies->model);
    if (!springies->has_center) return WEFT_OK;
    return weft_index_of(world, springies->center, &(int32_t){0}, error);
}

/* These come from the records of a .xsp file, and have no keys. */
#define SETTING(name, edits) \
    { WEFT_MEMBER(weft_springies, name), #name, "", WEFT_ANY, edits, .traits = WEFT_NO_KEY }
/* NOLINTBEGIN(bugprone-macro-parentheses): `name` is a member */
#define FORCE(name, edits) \
    SETTING(name.enabled, edits), SETTING(name.strength, edits), SETTING(name.parameter, edits)
/* NOLINTEND(bugprone-macro-parentheses) */

static const weft_field SPRINGIES[] = {
    {WEFT_MEMBER(weft_springies, enabled), "a springies scene", "", WEFT_ANY, WEFT_EDIT_FORCES,
     .traits = WEFT_SWITCH | WEFT_NO_KEY, .rule = springies_fit},
    SETTING(model, WEFT_EDIT_FORCES),
    FORCE(gravity, 0),
    FORCE(center_of_mass, WEFT_EDIT_FORCES),
    FORCE(attraction, WEFT_EDIT_FORCES),
    FORCE(wall_repulsion, WEFT_EDIT_FORCES),
    SETTING(collisions, WEFT_EDIT_FORCES),
    SETTING(has_center, WEFT_EDIT_FORCES),
    SETTING(center, WEFT_EDIT_FORCES),
    SETTING(stickiness, WEFT_EDIT_FORCES),
    SETTING(precision, 0),
    SETTING(new_mass, 0),
    SETTING(new_elasticity, 0),
    SETTING(new_stiffness, 0),
    SETTING(new_damping, 0),
    SETTING(new_fixed, 0),
    SETTING(show_springs, 0),
    SETTING(grid_snap, 0),
    SETTING(grid_size, 0),
};
static const weft_table SPRINGIES_TABLE = {
    WEFT_TABLE(weft_springies, WEFT_SPRINGIES_INIT, SPRINGIES)};

static void follow_springies(weft_world *world, weft_edits edits) {
    (void)edits;
    const weft_springies *springies = &world->model.springies;
    world->model.center_particle =
        springies->has_center ? weft_world_find_particle(world, springies->center) : 0;
}

const weft_surrounding weft_surroundings[] = {
    [WEFT_THE_FIELDS] = {"", &FIELDS_TABLE, offsetof(weft_model, fields), NULL},
    [WEFT_THE_WIND] = {"wind", &WIND_TABLE, offsetof(weft_model, wind), NULL},
    [WEFT_THE_SPRINGIES] = {NULL, &SPRINGIES_TABLE, offsetof(weft_model, springies),
                            follow_springies},
    [WEFT_THE_WALLS] = {"walls", &WALLS_TABLE, offsetof(weft_model, walls), follow_walls},
    [WEFT_THE_PROBE] = {"probe", &PROBE_TABLE, offsetof(weft_model, probe), NULL},
    [WEFT_THE_PULL] = {"pull", &PULL_TABLE, offsetof(weft_model, pull), follow_pull},
    [WEFT_THE_CAMERA] = {"camera", &CAMERA_TABLE, offsetof(weft_model, camera), NULL},
};
const int32_t weft_surrounding_count = WEFT_COUNT_OF(weft_surroundings);

void weft_get_surrounding(const weft_world *world, const weft_surrounding *which, void *to) {
    weft_copy_sized(to, (const char *)&world->model + which->offset);
}

weft_status weft_set_surrounding(weft_world *world, const weft_surrounding *which, const void *from,
                                 weft_error *error) {
    void *kept = (char *)&world->model + which->offset;
    weft_any_struct own;
    memcpy(&own, kept, which->table->size);
    WEFT_TRY(weft_read_fields(which->table, world, from, &own, error));
    const weft_edits edits = weft_edits_between(which->table, kept, &own);
    memcpy(kept, &own, which->table->size);
    if (which->follow) which->follow(world, edits);
    weft_note_edits(world, edits);
    return WEFT_OK;
}

void weft_world_get_fields(const weft_world *world, weft_fields *fields) {
    weft_copy_sized(fields, &world->model.fields);
}

weft_status weft_world_set_fields(weft_world *world, const weft_fields *fields, weft_error *error) {
    return weft_set_surrounding(world, &weft_surroundings[WEFT_THE_FIELDS], fields, error);
}

void weft_world_get_wind(const weft_world *world, weft_wind *wind) {
    weft_copy_sized(wind, &world->model.wind);
}

weft_status weft_world_set_wind(weft_world *world, const weft_wind *wind, weft_error *error) {
    return weft_set_surrounding(world, &weft_surroundings[WEFT_THE_WIND], wind, error);
}

void weft_world_get_walls(const weft_world *world, weft_walls *walls) {
    weft_copy_sized(walls, &world->model.walls);
}

weft_status weft_world_set_walls(weft_world *world, const weft_walls *walls, weft_error *error) {
    return weft_set_surrounding(world, &weft_surroundings[WEFT_THE_WALLS], walls, error);
}

void weft_world_get_probe(const weft_world *world, weft_probe *probe) {
    weft_copy_sized(probe, &world->model.probe);
}

weft_status weft_world_set_probe(weft_world *world, const weft_probe *probe, weft_error *error) {
    return weft_set_surrounding(world, &weft_surroundings[WEFT_THE_PROBE], probe, error);
}

void weft_world_get_pull(const weft_world *world, weft_pull *pull) {
    weft_copy_sized(pull, &world->model.pull);
}

weft_status weft_world_set_pull(weft_world *world, const weft_pull *pull, weft_error *error) {
    return weft_set_surrounding(world, &weft_surroundings[WEFT_THE_PULL], pull, error);
}

void weft_world_get_camera(const weft_world *world, weft_camera *camera) {
    weft_copy_sized(camera, &world->model.camera);
}

weft_status weft_world_set_camera(weft_world *world, const weft_camera *camera, weft_error *error) {
    return weft_set_surrounding(world, &weft_surroundings[WEFT_THE_CAMERA], camera, error);
}

void weft_world_get_springies(const weft_world *world, weft_springies *springies) {
    weft_copy_sized(springies, &world->model.springies);
}

weft_status weft_world_set_springies(weft_world *world, const weft_springies *springies,
                                     weft_error *error) {
    return weft_set_surrounding(world, &weft_surroundings[WEFT_THE_SPRINGIES], springies, error);
}
