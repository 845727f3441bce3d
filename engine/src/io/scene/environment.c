/* The keys for what surrounds the particles. Each changes only the values that it gives. */
#include "weft/environment.h"
#include "io/scene/sections.h"
#include "io/scene/values.h"
#include "weft/step.h"

static weft_status read_field(const weft_scene_reader *reader, const weft_node *node,
                              weft_node_reader *read, size_t offset) {
    weft_fields fields = WEFT_FIELDS_INIT;
    weft_world_get_fields(reader->world, &fields);
    WEFT_TRY(read(reader, node, (char *)&fields + offset));
    return weft_blame(reader, node, weft_world_set_fields(reader->world, &fields, reader->error));
}

weft_status weft_read_gravity(const weft_scene_reader *reader, const weft_node *node,
                              void *target) {
    (void)target;
    return read_field(reader, node, weft_read_vector, offsetof(weft_fields, gravity));
}

weft_status weft_read_viscosity(const weft_scene_reader *reader, const weft_node *node,
                                void *target) {
    (void)target;
    return read_field(reader, node, weft_read_real, offsetof(weft_fields, viscosity));
}

static const weft_key pairwise_keys[] = {
    {"strength", weft_read_real, offsetof(weft_fields, pairwise_strength), .required = true},
    {"exponent", weft_read_real, offsetof(weft_fields, pairwise_exponent), false},
    {0},
};

static weft_status read_pairwise_law(const weft_scene_reader *reader, const weft_node *node,
                                     void *target) {
    return weft_read_map(reader, node, pairwise_keys, target);
}

weft_status weft_read_pairwise(const weft_scene_reader *reader, const weft_node *node,
                               void *target) {
    (void)target;
    return read_field(reader, node, read_pairwise_law, 0);
}

static const weft_key wall_keys[] = {
    {"size", weft_read_real_pair, offsetof(weft_walls, extent), false},
    {"top", weft_read_flag, offsetof(weft_walls, top), false},
    {"left", weft_read_flag, offsetof(weft_walls, left), false},
    {"right", weft_read_flag, offsetof(weft_walls, right), false},
    {"bottom", weft_read_flag, offsetof(weft_walls, bottom), false},
    {"stiffness", weft_read_real_or_auto, offsetof(weft_walls, stiffness), false},
    {"damping", weft_read_real_or_auto, offsetof(weft_walls, damping), false},
    {0},
};

static weft_status change_walls(const weft_scene_reader *reader, const weft_node *node,
                                weft_walls *walls) {
    WEFT_TRY(weft_read_map(reader, node, wall_keys, walls));
    return weft_blame(reader, node, weft_world_set_walls(reader->world, walls, reader->error));
}

weft_status weft_read_walls(const weft_scene_reader *reader, const weft_node *node, void *target) {
    (void)target;
    weft_settings settings = WEFT_SETTINGS_INIT;
    weft_world_get_settings(reader->world, &settings);
    weft_walls walls = WEFT_WALLS_INIT;
    walls.top = walls.left = walls.right = walls.bottom = true;
    if (settings.dt != WEFT_AUTO) walls.response_time = settings.dt;
    return change_walls(reader, node, &walls);
}

weft_status weft_read_wall_changes(const weft_scene_reader *reader, const weft_node *node,
                                   void *target) {
    (void)target;
    weft_walls walls = WEFT_WALLS_INIT;
    weft_world_get_walls(reader->world, &walls);
    return change_walls(reader, node, &walls);
}

static const weft_key probe_keys[] = {
    {"position", weft_read_vector, offsetof(weft_probe, position), false},
    {"radius", weft_read_real, offsetof(weft_probe, radius), false},
    {"stiffness", weft_read_real_or_auto, offsetof(weft_probe, stiffness), false},
    {"damping", weft_read_real_or_auto, offsetof(weft_probe, damping), false},
    {0},
};

weft_status weft_read_probe(const weft_scene_reader *reader, const weft_node *node, void *target) {
    (void)target;
    weft_probe probe = WEFT_PROBE_INIT;
    probe.enabled = true;
    WEFT_TRY(weft_read_map(reader, node, probe_keys, &probe));
    return weft_blame(reader, node, weft_world_set_probe(reader->world, &probe, reader->error));
}

static const weft_key pull_keys[] = {
    {"particle", weft_read_integer, offsetof(weft_pull, particle), .required = true},
    {"position", weft_read_vector, offsetof(weft_pull, position), false},
    {"rest", weft_read_real, offsetof(weft_pull, rest), false},
    {"stiffness", weft_read_real_or_auto, offsetof(weft_pull, stiffness), false},
    {"damping", weft_read_real_or_auto, offsetof(weft_pull, damping), false},
    {0},
};

weft_status weft_read_pull(const weft_scene_reader *reader, const weft_node *node, void *target) {
    (void)target;
    weft_pull pull = WEFT_PULL_INIT;
    pull.enabled = true;
    WEFT_TRY(weft_read_map(reader, node, pull_keys, &pull));
    return weft_blame(reader, node, weft_world_set_pull(reader->world, &pull, reader->error));
}

static const weft_key camera_keys[] = {
    {"position", weft_read_vector, offsetof(weft_camera, position), false},
    {"target", weft_read_vector, offsetof(weft_camera, target), false},
    {"fov", weft_read_real, offsetof(weft_camera, fov), false},
    {0},
};

weft_status weft_read_camera(const weft_scene_reader *reader, const weft_node *node, void *target) {
    (void)target;
    weft_camera camera = WEFT_CAMERA_INIT;
    camera.enabled = true;
    WEFT_TRY(weft_read_map(reader, node, camera_keys, &camera));
    return weft_blame(reader, node, weft_world_set_camera(reader->world, &camera, reader->error));
}
