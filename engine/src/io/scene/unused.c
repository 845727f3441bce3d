#include "io/scene/unused.h"

#include "contact/box.h"
#include "world/world.h"

#include <string.h>

/* `item` is the place of the key's owner in its list of cloths or particles, or else 0. */
typedef bool condition(const weft_world *world, int32_t item);

static const weft_integrator_info *integrator_of(const weft_world *world) {
    return weft_describe_integrator(world->settings.integrator);
}

static bool is_explicit(const weft_world *world, int32_t item) {
    (void)item;
    return !integrator_of(world)->implicit;
}

static bool has_fixed_step(const weft_world *world, int32_t item) {
    (void)item;
    return !integrator_of(world)->error_control && !world->settings.adaptive;
}

static bool has_fixed_explicit_step(const weft_world *world, int32_t item) {
    return is_explicit(world, item) && has_fixed_step(world, item);
}

static bool adapts_already(const weft_world *world, int32_t item) {
    (void)item;
    return integrator_of(world)->error_control && world->settings.adaptive;
}

static bool solves_nothing(const weft_world *world, int32_t item) {
    for (int32_t i = 0; i < world->model.cloth_count; i++)
        if (world->model.cloths[i].material.inextensible > 0) return false;
    return is_explicit(world, item);
}

static bool counts_steps(const weft_world *world, int32_t item) {
    (void)item;
    return world->settings.steps != WEFT_AUTO;
}

static bool has_mesh_collider(const weft_world *world) {
    for (int32_t i = 0; i < world->model.collider_count; i++)
        if (world->model.colliders[i].surface.source) return true;
    return false;
}

/* A collider's cache plays at the scene's rate unless it has its own. */
static bool has_no_frame_rate(const weft_world *world, int32_t item) {
    return counts_steps(world, item) && !has_mesh_collider(world);
}

static bool is_2d(const weft_world *world, int32_t item) {
    (void)item;
    return world->model.dimensions == 2;
}

static bool has_no_cloth(const weft_world *world, int32_t item) {
    (void)item;
    return world->model.cloth_count == 0;
}

static bool has_still_air(const weft_world *world, int32_t item) {
    (void)item;
    return vec3_length(vec3_from(world->model.wind.velocity)) == 0;
}

/* A probe takes its automatic values from the walls. */
static bool has_no_wall_springs(const weft_world *world, int32_t item) {
    (void)item;
    return weft_follows_xspringies(&world->model) && !world->model.probe.enabled;
}

static bool is_fixed(const weft_world *world, int32_t particle) {
    return world->model.particles[particle].fixed;
}

static bool is_fixed_and_attracts_nothing(const weft_world *world, int32_t particle) {
    return is_fixed(world, particle) && world->model.fields.pairwise_strength == 0;
}

static bool has_no_automatic_damping(const weft_world *world, int32_t particle) {
    const weft_model *model = &world->model;
    const bool meets_wall = weft_has_walls(&model->walls) ||
                            (model->probe.enabled && model->probe.damping == WEFT_AUTO);
    return is_fixed(world, particle) || !meets_wall || model->walls.damping != WEFT_AUTO;
}

static bool pulls_a_pin(const weft_world *world, int32_t item) {
    (void)item;
    return is_fixed(world, world->model.pulled_particle);
}

static bool is_of_springs(const weft_world *world, int32_t cloth) {
    return world->model.cloths[cloth].material.fabric_count == 0;
}

static bool is_mesh(const weft_world *world, int32_t cloth) {
    return !world->model.cloths[cloth].is_grid;
}

static bool rests_on_positions(const weft_world *world, int32_t cloth) {
    return !world->model.cloths[cloth].flat_corners;
}

static bool is_flat(const weft_world *world, int32_t cloth) {
    return is_2d(world, cloth) || !is_mesh(world, cloth);
}

/* The springs that stand in for a mesh's thin triangles keep the structural stiffness. */
static bool has_only_threads(const weft_world *world, int32_t cloth) {
    const weft_cloth_record *record = &world->model.cloths[cloth];
    for (int32_t i = 0; i < record->view.spring_count; i++)
        if (world->model.springs[record->view.first_spring + i].role == WEFT_TIE) return false;
    return record->material.inextensible > 0;
}

static bool is_unsewn(const weft_world *world, int32_t cloth) {
    return world->model.cloths[cloth].stitch_count == 0;
}

static bool has_free_seams(const weft_world *world, int32_t cloth) {
    return world->model.cloths[cloth].material.seam_bending == 0;
}

static bool is_fabric_in_2d(const weft_world *world, int32_t cloth) {
    return is_2d(world, cloth) && !is_of_springs(world, cloth);
}

static bool collides_in_2d(const weft_world *world, int32_t cloth) {
    return is_2d(world, cloth) && weft_collides_with_cloth(&world->model.cloths[cloth].material);
}

static bool meets_no_cloth(const weft_world *world, int32_t cloth) {
    return is_2d(world, cloth) || !weft_collides_with_cloth(&world->model.cloths[cloth].material);
}

static bool has_free_loose_particle(const weft_world *world) {
    for (int32_t i = 0; i < world->model.particle_count; i++)
        if (!world->model.particles[i].of_cloth && !is_fixed(world, i)) return true;
    return false;
}

static bool touches_only_colliders(const weft_world *world, int32_t cloth) {
    if (is_2d(world, cloth)) return true;
    return !weft_collides_with_cloth(&world->model.cloths[cloth].material) &&
           !has_free_loose_particle(world);
}

static bool touches_only_solids(const weft_world *world, int32_t cloth) {
    return touches_only_colliders(world, cloth) && !has_mesh_collider(world);
}

static const char without_contact[] =
    "in 2D, or without self-collision, loose particles or a mesh collider";
static const char without_wall_springs[] = "under the xspringies model, whose walls bounce";

enum { LONGEST_PATH = 5 };

/* In a path, "*" is any item of a list or a map. Of the rules for one path, the first that holds
 * gives the reason. */
static const struct rule {
    const char *path[LONGEST_PATH + 1];
    condition *holds;
    const char *reason;
} rules[] = {
    {{"simulation", "solver"}, solves_nothing, "under an explicit integrator"},
    {{"simulation", "newton"}, is_explicit, "under an explicit integrator"},
    {{"simulation", "tolerance"},
     has_fixed_explicit_step,
     "under an explicit integrator without error control"},
    {{"simulation", "rtol"}, has_fixed_step, "without error control"},
    {{"simulation", "adaptive"},
     adapts_already,
     "under an integrator with error control of its own"},
    {{"simulation", "time"}, counts_steps, "beside 'steps'"},
    {{"simulation", "fps"}, has_no_frame_rate, "beside 'steps'"},
    {{"walls", "stiffness"}, has_no_wall_springs, without_wall_springs},
    {{"walls", "damping"}, has_no_wall_springs, without_wall_springs},
    {{"wind"}, has_no_cloth, "without cloth; 'viscosity' slows loose particles"},
    {{"wind", "gusts"}, has_still_air, "without a 'velocity' to vary"},
    {{"wind", "turbulence"}, has_still_air, "without a 'velocity' to vary"},
    {{"camera"}, is_2d, "in 2D"},
    {{"pull"}, pulls_a_pin, "on a fixed particle"},
    {{"particles", "*", "velocity"}, is_fixed, "on a fixed particle"},
    {{"particles", "*", "mass"}, is_fixed_and_attracts_nothing, "on a fixed particle"},
    {{"particles", "*", "elasticity"},
     has_no_automatic_damping,
     "unless a free particle meets walls or a probe with automatic damping"},
    {{"cloth", "*", "color"}, is_2d, "in 2D"},
    {{"cloth", "*", "texture"}, is_2d, "in 2D"},
    {{"cloth", "*", "self_collision"}, collides_in_2d, "in 2D"},
    {{"cloth", "*", "layer"}, meets_no_cloth, "in 2D, or without self-collision"},
    {{"cloth", "*", "friction"},
     touches_only_colliders,
     "in 2D, or without self-collision or loose particles; a collider has its own"},
    {{"cloth", "*", "mesh", "uv_scale"}, rests_on_positions, "without 'rest: uv'"},
    {{"cloth", "*", "mesh", "grain"}, is_of_springs, "with 'springs'; it is for a fabric"},
    {{"cloth", "*", "rest_angle"}, is_of_springs, "with 'springs'; it is for a fabric"},
    {{"cloth", "*", "rest_angle"}, is_flat, "on a grid or in 2D, where the rest shape is flat"},
    {{"cloth", "*", "seams"}, is_unsewn, "without 'sew'"},
    {{"cloth", "*", "seams"}, is_fabric_in_2d, "on a fabric in 2D, which cannot bend"},
    {{"cloth", "*", "seams", "angle"}, has_free_seams, "on a seam with no bending"},
    {{"cloth", "*", "springs", "structural"}, has_only_threads, "in an inextensible cloth"},
    {{"cloth", "*", "springs", "shear"}, is_mesh, "on a mesh, which has no diagonals"},
    {{"cloth", "*", "springs", "thickness"}, touches_only_solids, without_contact},
    {{"cloth", "*", "fabric", "thickness"}, touches_only_solids, without_contact},
    {{"cloth", "*", "fabrics", "*", "thickness"}, touches_only_solids, without_contact},
};

/* Finds the first key at `path` below `node` for which the condition holds. */
static bool find_unused(const weft_world *world, condition *holds, const char *const *path,
                        const weft_node *node, int32_t item, const weft_node **key) {
    *key = node;
    if (!*path) return holds(world, item);
    const bool is_list = node->kind == WEFT_NODE_LIST;
    for (int32_t i = 0; i < node->count; i++) {
        const weft_node *next = &node->items[i];
        if (strcmp(*path, "*") != 0 && (is_list || strcmp(*path, next->key) != 0)) continue;
        if (find_unused(world, holds, path + 1, next, is_list ? i : item, key)) return true;
    }
    return false;
}

void weft_warn_of_unused_keys(const weft_scene_reader *reader, const weft_node *root) {
    const weft_node *key = NULL, *previous = NULL;
    for (const struct rule *rule = rules; rule < rules + WEFT_COUNT_OF(rules); rule++) {
        if (!find_unused(reader->world, rule->holds, rule->path, root, 0, &key) || key == previous)
            continue;
        previous = key;
        weft_error text;
        weft_error_set(&text, "'%s' has no effect %s", key->key, rule->reason);
        weft_prefix_place(key->place, &text);
        weft_warn_once(reader->warnings, text.message);
    }
}
