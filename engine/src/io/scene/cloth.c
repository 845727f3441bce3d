/* The `cloth` list. */
#include "weft/cloth.h"
#include "io/scene/pins.h"
#include "io/scene/sections.h"
#include "io/scene/values.h"
#include "weft/world.h"

#include <ctype.h>

static const double default_thread_strain = 0.001;

typedef struct cloth_definition {
    weft_grid grid;
    weft_material material;
} cloth_definition;

static const weft_key grid_keys[] = {
    {"count", weft_read_integer_pair, offsetof(weft_grid, count), false},
    {"size", weft_read_real_pair, offsetof(weft_grid, extent), false},
    {"origin", weft_read_vector, offsetof(weft_grid, origin), false},
    {"u", weft_read_vector, offsetof(weft_grid, u), false},
    {"v", weft_read_vector, offsetof(weft_grid, v), false},
    {0},
};

static weft_status read_grid(const weft_scene_reader *reader, const weft_node *node, void *target) {
    weft_grid *grid = target;
    if (weft_world_dimensions(reader->world) == 2) {
        grid->v[1] = 1;
        grid->v[2] = 0;
    }
    return weft_read_map(reader, node, grid_keys, grid);
}

static const weft_key spring_material_keys[] = {
    {"density", weft_read_real, offsetof(weft_material, density), false},
    {"structural", weft_read_real, offsetof(weft_material, structural), false},
    {"shear", weft_read_real, offsetof(weft_material, shear), false},
    {"bend", weft_read_real, offsetof(weft_material, bend), false},
    {"damping", weft_read_real, offsetof(weft_material, damping), false},
    {0},
};

static weft_status read_spring_material(const weft_scene_reader *reader, const weft_node *node,
                                        void *target) {
    return weft_read_map(reader, node, spring_material_keys, target);
}

/* A flag, or the strain allowed. */
static weft_status read_inextensible(const weft_scene_reader *reader, const weft_node *node,
                                     void *target) {
    double *strain = target;
    if (node->kind == WEFT_NODE_SCALAR && !weft_node_is_null(node) &&
        !isalpha((unsigned char)node->text[0]))
        return weft_read_real(reader, node, strain);
    bool inextensible = false;
    if (weft_read_flag(reader, node, &inextensible) != WEFT_OK)
        return WEFT_MISMATCH(reader, node, "true, false or the strain allowed");
    *strain = inextensible ? default_thread_strain : 0;
    return WEFT_OK;
}

static const weft_key cloth_keys[] = {
    {"grid", read_grid, offsetof(cloth_definition, grid), .required = true},
    {"springs", read_spring_material, offsetof(cloth_definition, material), false},
    {"velocity", weft_read_vector, offsetof(cloth_definition, grid.velocity), false},
    {"inextensible", read_inextensible, offsetof(cloth_definition, material.inextensible), false},
    {.name = "pins"},
    {0},
};

static weft_status read_cloth(const weft_scene_reader *reader, const weft_node *node,
                              void *target) {
    (void)target;
    cloth_definition cloth = {WEFT_GRID_INIT, WEFT_MATERIAL_INIT};
    WEFT_TRY(weft_read_map(reader, node, cloth_keys, &cloth));
    const int32_t first_particle = weft_world_particle_count(reader->world);
    const weft_status added =
        weft_world_add_grid(reader->world, &cloth.grid, &cloth.material, reader->error);
    WEFT_TRY(weft_blame(reader, node, added));
    const weft_node *pins = weft_node_find(node, "pins");
    return pins ? weft_read_pins(reader, pins, first_particle, cloth.grid.count) : WEFT_OK;
}

weft_status weft_read_cloths(const weft_scene_reader *reader, const weft_node *node, void *target) {
    return weft_read_list(reader, node, read_cloth, target);
}
