/* The `cloth` list. */
#include "weft/cloth.h"
#include "io/scene/fabrics.h"
#include "io/scene/fields.h"
#include "io/scene/look.h"
#include "io/scene/maps.h"
#include "io/scene/pattern.h"
#include "io/scene/pins.h"
#include "io/scene/sections.h"
#include "io/scene/values.h"
#include "model/stitches.h"
#include "weft/world.h"
#include "world/crowding.h"
#include "world/world.h"

#include <ctype.h>
#include <string.h>

static const double default_thread_strain = 0.001;

typedef struct cloth_definition {
    weft_grid grid;
    weft_scene_mesh source;
    weft_scene_pattern pattern;
    weft_material material;
    double velocity[3];
    bool sew;
    weft_arena arena; /* for the arrays of `source` and `material` */
} cloth_definition;

static weft_status read_grid(const weft_scene_reader *reader, const weft_node *node, void *target) {
    weft_grid *grid = target;
    if (weft_world_dimensions(reader->world) == 2) {
        grid->v[1] = 1;
        grid->v[2] = 0;
    }
    return weft_read_checked(reader, node, (weft_struct_reader){&weft_grid_table, .self = grid});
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
    {.name = "grid"},
    {.name = "mesh"},
    {.name = "pattern"},
    {.name = "springs"},
    {.name = "fabric"},
    {.name = "fabrics"},
    {"velocity", weft_read_vector, offsetof(cloth_definition, velocity), false},
    {"inextensible", read_inextensible, offsetof(cloth_definition, material.inextensible), false},
    {"sew", weft_read_flag, offsetof(cloth_definition, sew), false},
    {.name = "maps"},
    {.name = "pins"},
    {.name = "color"},
    {.name = "texture"},
    {0},
};

static bool has_override(const weft_node *node) {
    bool found = node->place.line == 0;
    for (int32_t i = 0; i < node->count; i++) found |= node->items[i].place.line == 0;
    return found;
}

/* Leaves at most one of two keys that exclude each other. An override replaces what a file says. */
static weft_status keep_one(const weft_scene_reader *reader, const weft_node **first,
                            const weft_node **second) {
    if (!*first || !*second) return WEFT_OK;
    if (has_override(*first) == has_override(*second))
        return WEFT_FAIL_AT((*second)->place, reader->error, "a cloth has '%s' or '%s', not both",
                            (*first)->key, (*second)->key);
    *(has_override(*first) ? second : first) = NULL;
    return WEFT_OK;
}

static weft_status read_shape(const weft_scene_reader *reader, const weft_node *node,
                              cloth_definition *cloth) {
    const weft_node *mesh = weft_node_find_given(node, "mesh");
    const weft_node *pattern = weft_node_find_given(node, "pattern");
    /* An empty `grid` alone is the default one. */
    const weft_node *grid =
        mesh || pattern ? weft_node_find_given(node, "grid") : weft_node_find(node, "grid");
    WEFT_TRY(keep_one(reader, &grid, &mesh));
    WEFT_TRY(keep_one(reader, grid ? &grid : &mesh, &pattern));
    if (pattern)
        return weft_read_pattern(reader, pattern, &cloth->arena, &cloth->pattern, &cloth->source);
    if (mesh) return weft_read_cloth_mesh(reader, mesh, &cloth->arena, &cloth->source);
    if (grid) return read_grid(reader, grid, &cloth->grid);
    return WEFT_FAIL_AT(node->place, reader->error,
                        "'cloth' needs the key 'grid', 'mesh' or 'pattern'");
}

/* With neither key, a grid has springs and a mesh is cotton. */
static weft_status read_material(const weft_scene_reader *reader, const weft_node *node,
                                 cloth_definition *cloth) {
    const weft_node *springs = weft_node_find_given(node, "springs");
    const weft_node *fabric = weft_node_find_given(node, "fabric");
    if (!fabric) fabric = weft_node_find_given(node, "fabrics");
    WEFT_TRY(keep_one(reader, &springs, &fabric));
    if (springs)
        return weft_read_struct(
            reader, springs,
            (weft_struct_reader){&weft_material_table, &cloth->material, .group = "springs."});
    if (!fabric && !weft_mesh_of(&cloth->source)) return WEFT_OK;
    if (cloth->material.inextensible != 0)
        return WEFT_FAIL_AT(weft_node_find(node, "inextensible")->place, reader->error,
                            "'inextensible' is for 'springs'; a fabric has a 'strain_limit'");
    return weft_read_fabrics(reader, node, &cloth->arena, &cloth->source, &cloth->material);
}

static weft_status check_room(const weft_scene_reader *reader, const weft_node *node,
                              const weft_material *material) {
    if (!weft_collides_with_cloth(material) || weft_world_dimensions(reader->world) == 2)
        return WEFT_OK;
    weft_error cause;
    const int32_t newest = weft_world_cloth_count(reader->world) - 1;
    const weft_status status = weft_check_crowding(reader->world, newest, &cause);
    if (status == WEFT_NO_MEMORY) return WEFT_OUT_OF_MEMORY(reader->error);
    if (status == WEFT_OK) return WEFT_OK;
    return WEFT_FAIL_AT(node->place, reader->error,
                        "%s; check the units, or give it 'self_collision: false'", cause.message);
}

/* The engine has refused the cloth. Its seams are at fault if it would have taken it without. */
static const weft_node *find_refused(const weft_scene_reader *reader, const weft_node *node,
                                     const cloth_definition *cloth) {
    weft_mesh unsewn = cloth->source.mesh;
    unsewn.stitch_count = 0;
    weft_world *trial = NULL;
    const bool is_sewing =
        cloth->sew &&
        weft_world_create(weft_world_dimensions(reader->world), &trial, NULL) == WEFT_OK &&
        weft_world_add_mesh(trial, &unsewn, &cloth->material, NULL) == WEFT_OK;
    weft_world_destroy(trial);
    if (is_sewing) return weft_node_find(node, "sew");
    return weft_node_find(node, weft_mesh_of(&cloth->source) ? "mesh" : "grid");
}

static weft_status check_stitches(const weft_scene_reader *reader, const weft_node *node) {
    const weft_model *model = &reader->world->model;
    const weft_cloth_record *cloth = &model->cloths[model->cloth_count - 1];
    if (cloth->stitch_count == 0 || weft_count_idle_stitches(model, cloth) < cloth->stitch_count)
        return WEFT_OK;
    return WEFT_FAIL_AT(weft_node_find(node, "sew")->place, reader->error,
                        "there is nothing to sew: every stitch ends at a vertex that is in no face "
                        "and is not pinned");
}

static weft_status add_shape(const weft_scene_reader *reader, const weft_node *node,
                             cloth_definition *cloth) {
    if (cloth->sew)
        WEFT_TRY(weft_sew_scene_mesh(reader, weft_node_find(node, "sew"), &cloth->arena,
                                     &cloth->source));
    const bool is_mesh = weft_mesh_of(&cloth->source) != NULL;
    memcpy(is_mesh ? cloth->source.mesh.velocity : cloth->grid.velocity, cloth->velocity,
           sizeof cloth->velocity);
    const weft_status added =
        is_mesh ? weft_add_scene_mesh(reader, &cloth->source, &cloth->material)
                : weft_world_add_grid(reader->world, &cloth->grid, &cloth->material, reader->error);
    if (added == WEFT_OK) return WEFT_OK;
    return weft_locate_within(find_refused(reader, node, cloth), added, reader->error);
}

/* Its errors name its own file. */
static weft_status add_pattern(const weft_scene_reader *reader, const weft_node *node,
                               const cloth_definition *cloth) {
    const weft_node *velocity = weft_node_find_given(node, "velocity");
    if (velocity)
        return WEFT_FAIL_AT(velocity->place, reader->error,
                            "a 'pattern' starts with no 'velocity'");
    return weft_add_scene_pattern(reader, &cloth->pattern, &cloth->source, &cloth->material);
}

static weft_status build_cloth(const weft_scene_reader *reader, const weft_node *node,
                               cloth_definition *cloth) {
    WEFT_TRY(weft_read_struct(
        reader, node,
        (weft_struct_reader){&weft_material_table, &cloth->material, cloth_keys, .target = cloth}));
    WEFT_TRY(read_shape(reader, node, cloth));
    WEFT_TRY(read_material(reader, node, cloth));
    WEFT_TRY(weft_check_struct(reader, node, &weft_material_table, &cloth->material));
    WEFT_TRY(cloth->pattern.loaded ? add_pattern(reader, node, cloth)
                                   : add_shape(reader, node, cloth));
    WEFT_TRY(weft_name_fabrics(reader, node));
    WEFT_TRY(check_room(reader, node, &cloth->material));
    WEFT_TRY(weft_read_look(reader, node));
    const weft_node *maps = weft_node_find_given(node, "maps");
    if (maps) WEFT_TRY(weft_read_maps(reader, maps));
    const weft_node *pins = weft_node_find(node, "pins");
    if (pins) WEFT_TRY(weft_read_pins(reader, pins));
    return check_stitches(reader, node);
}

static weft_status read_cloth(const weft_scene_reader *reader, const weft_node *node,
                              void *target) {
    (void)target;
    cloth_definition cloth = {.grid = WEFT_GRID_INIT, .material = WEFT_MATERIAL_INIT};
    const weft_status status = build_cloth(reader, node, &cloth);
    weft_obj_destroy(cloth.source.obj);
    weft_sewing_pattern_destroy(cloth.pattern.loaded);
    weft_arena_release(&cloth.arena);
    return status;
}

weft_status weft_read_cloths(const weft_scene_reader *reader, const weft_node *node, void *target) {
    return weft_read_list(reader, node, read_cloth, target);
}
