/* The `particles` and `springs` lists. */
#include "io/scene/sections.h"
#include "io/scene/values.h"
#include "weft/world.h"

static const weft_key particle_keys[] = {
    {"position", weft_read_vector, offsetof(weft_particle, position), .required = true},
    {"velocity", weft_read_vector, offsetof(weft_particle, velocity), false},
    {"mass", weft_read_real, offsetof(weft_particle, mass), false},
    {"fixed", weft_read_flag, offsetof(weft_particle, fixed), false},
    {"elasticity", weft_read_real, offsetof(weft_particle, elasticity), false},
    {0},
};

static weft_status read_particle(const weft_scene_reader *reader, const weft_node *node,
                                 void *target) {
    (void)target;
    weft_particle particle = WEFT_PARTICLE_INIT;
    WEFT_TRY(weft_read_map(reader, node, particle_keys, &particle));
    return weft_blame(reader, node,
                      weft_world_add_particles(reader->world, &particle, 1, reader->error));
}

weft_status weft_read_particles(const weft_scene_reader *reader, const weft_node *node,
                                void *target) {
    return weft_read_list(reader, node, read_particle, target);
}

static const weft_key spring_keys[] = {
    {"between", weft_read_integer_pair, offsetof(weft_spring, between), .required = true},
    {"stiffness", weft_read_real, offsetof(weft_spring, stiffness), false},
    {"damping", weft_read_real, offsetof(weft_spring, damping), false},
    {"rest", weft_read_real_or_auto, offsetof(weft_spring, rest), false},
    {0},
};

static weft_status read_spring(const weft_scene_reader *reader, const weft_node *node,
                               void *target) {
    (void)target;
    weft_spring spring = WEFT_SPRING_INIT;
    WEFT_TRY(weft_read_map(reader, node, spring_keys, &spring));
    return weft_blame(reader, node,
                      weft_world_add_springs(reader->world, &spring, 1, reader->error));
}

weft_status weft_read_springs(const weft_scene_reader *reader, const weft_node *node,
                              void *target) {
    return weft_read_list(reader, node, read_spring, target);
}
