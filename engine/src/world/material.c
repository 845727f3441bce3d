/* The materials of cloths: their checks, and what follows from them. */
#include "world/cloth.h"

#include "core/validate.h"
#include "model/fabric_shape.h"
#include "world/tables.h"

#include <string.h>

/* Masses follow a density. Springs, which also stand in for thin triangles, follow a stiffness. */
enum {
    OF_MASS = WEFT_EDIT_MATERIALS | WEFT_EDIT_PARTICLES,
    OF_STIFFNESS = WEFT_EDIT_MATERIALS | WEFT_EDIT_SPRINGS
};

static const weft_field FABRIC[] = {
    {WEFT_MEMBER(weft_fabric, density), "density", "kg/m²", WEFT_POSITIVE, OF_MASS,
     "The mass of a square metre.", .usual = {0.01, 10}},
    {WEFT_MEMBER(weft_fabric, stretch), "stretch", "N/m", WEFT_POSITIVE, OF_STIFFNESS,
     "The stiffness against stretching, along the warp and the weft.", WEFT_PER_AXIS,
     .usual = {1, 1e6}},
    {WEFT_MEMBER(weft_fabric, shear), "shear", "N/m", WEFT_NOT_NEGATIVE, WEFT_EDIT_MATERIALS,
     "Less lets it drape over round things. Automatically it follows the stretch.", WEFT_OR_AUTO,
     .usual = {0.1, 1e6}},
    {WEFT_MEMBER(weft_fabric, poisson), "poisson", "", WEFT_BETWEEN(-1, 1), WEFT_EDIT_MATERIALS,
     "Poisson's ratio: how much it narrows as it is stretched.", .usual = {0, 0.9}},
    {WEFT_MEMBER(weft_fabric, bending), "bending", "N·m", WEFT_NOT_NEGATIVE, WEFT_EDIT_MATERIALS,
     "The stiffness against bending, along the warp and the weft. More makes wider folds.",
     WEFT_PER_AXIS | WEFT_JUMPS_AT_ZERO, .usual = {1e-8, 0.1},
     .second = offsetof(weft_fabric, weft_bending)},
    {WEFT_MEMBER(weft_fabric, thickness), "thickness", "m", WEFT_POSITIVE, WEFT_EDIT_MATERIALS,
     "How far apart its layers rest.", .usual = {1e-4, 1e-2}},
    {WEFT_MEMBER(weft_fabric, damping), "damping", "s", WEFT_NOT_NEGATIVE, OF_STIFFNESS,
     "The viscous stress is this times the stiffness times the rate of strain.",
     .usual = {1e-5, 1}},
    {WEFT_MEMBER(weft_fabric, strain_limit), "strain_limit", "", WEFT_NOT_NEGATIVE,
     WEFT_EDIT_MATERIALS, "The strain past which it stiffens sharply; 0 for none.",
     WEFT_JUMPS_AT_ZERO, .usual = {1e-3, 1}},
    {WEFT_MEMBER(weft_fabric, shrink), "shrink", "", WEFT_BETWEEN(-INFINITY, 1),
     WEFT_EDIT_MATERIALS, "The share by which the warp and the weft shorten. Under 0 they grow.",
     WEFT_PER_AXIS, .usual = {-0.5, 0.5}},
    {WEFT_MEMBER(weft_fabric, yield_curvature), "yield_curvature", "1/m", WEFT_NOT_NEGATIVE,
     WEFT_EDIT_MATERIALS, "A sharper fold leaves a crease; 0 for none.", WEFT_JUMPS_AT_ZERO,
     .usual = {1, 1000}},
};
const weft_table weft_fabric_table = {WEFT_TABLE(weft_fabric, WEFT_FABRIC_INIT, FABRIC)};

static weft_status pressure_needs_3d(const weft_world *world, const void *self, weft_error *error) {
    const weft_material *material = self;
    if (material->pressure == 0 || world->model.dimensions == 3) return WEFT_OK;
    return WEFT_FAIL(error, WEFT_BAD_INPUT, "pressure needs a 3D world");
}

static weft_status strain_is_held(const weft_world *world, const void *self, weft_error *error) {
    (void)world;
    const weft_material *material = self;
    if (material->inextensible == 0 || material->inextensible >= 1e-9) return WEFT_OK;
    return WEFT_FAIL(error, WEFT_BAD_INPUT,
                     "inextensible must be a strain from 1e-9 to under 1, not %g",
                     material->inextensible);
}

static const char *rest_angle_name(int32_t index) {
    static const char *const names[] = {"mesh", "flat"};
    return (size_t)index < WEFT_COUNT_OF(names) ? names[index] : NULL;
}

enum { OF_SPRINGS, OF_FABRICS };

static const char *kind_name(int32_t index) {
    return index == OF_SPRINGS ? "springs" : "fabric";
}

static int32_t kind_of_material(const void *self) {
    return ((const weft_material *)self)->fabric_count > 0 ? OF_FABRICS : OF_SPRINGS;
}

/* They decide which layers are sorted, and which colliders it may now overlap. */
enum { OF_FILTERS = WEFT_EDIT_TOPOLOGY | WEFT_EDIT_MATERIALS | WEFT_EDIT_COLLIDERS };

static const weft_field MATERIAL[] = {
    {WEFT_MEMBER(weft_material, density), "springs.density", "kg/m²", WEFT_POSITIVE, OF_MASS,
     "The mass of a square metre.", WEFT_ON_GPU, .usual = {0.01, 10}, .variants = 1 << OF_SPRINGS},
    {WEFT_MEMBER(weft_material, structural), "springs.structural", "N/m", WEFT_NOT_NEGATIVE,
     OF_STIFFNESS, "The stiffness of the springs between neighbours.", WEFT_ON_GPU,
     .usual = {1, 1e6}, .variants = 1 << OF_SPRINGS},
    {WEFT_MEMBER(weft_material, shear), "springs.shear", "N/m", WEFT_NOT_NEGATIVE, OF_STIFFNESS,
     "The stiffness of the springs along diagonals.", WEFT_ON_GPU, .usual = {0.01, 1e5},
     .variants = 1 << OF_SPRINGS},
    {WEFT_MEMBER(weft_material, bend), "springs.bend", "N/m", WEFT_NOT_NEGATIVE, OF_STIFFNESS,
     "The stiffness of the springs between particles two apart.", WEFT_ON_GPU, .usual = {1e-3, 1e4},
     .variants = 1 << OF_SPRINGS},
    {WEFT_MEMBER(weft_material, damping), "springs.damping", "s", WEFT_NOT_NEGATIVE, OF_STIFFNESS,
     "Each spring's damping is this times its stiffness.", WEFT_ON_GPU, .usual = {1e-5, 1},
     .variants = 1 << OF_SPRINGS},
    {WEFT_MEMBER(weft_material, thickness), "springs.thickness", "m", WEFT_POSITIVE,
     WEFT_EDIT_MATERIALS, "How far apart its layers rest.", WEFT_ON_GPU, .usual = {1e-4, 1e-2},
     .variants = 1 << OF_SPRINGS},
    {WEFT_MEMBER(weft_material, inextensible), "inextensible", "", WEFT_FROM_UP_TO(0, 1),
     WEFT_EDIT_MATERIALS, "The strain that structural springs may reach; 0 for any.",
     .usual = {1e-3, 0.2}, .variants = 1 << OF_SPRINGS,
     .switch_edits = WEFT_EDIT_TOPOLOGY | WEFT_EDIT_SPRINGS, .rule = strain_is_held},
    {WEFT_MEMBER(weft_material, flat_rest_angle), "rest_angle", "", WEFT_NOT_NEGATIVE,
     WEFT_EDIT_MATERIALS, "A fabric bends about the shape of its mesh, or about flat.", WEFT_ON_GPU,
     .variants = 1 << OF_FABRICS, .choice = rest_angle_name},
    {WEFT_MEMBER(weft_material, pressure), "pressure", "Pa", WEFT_ANY, WEFT_EDIT_MATERIALS,
     "Inside a closed cloth. An open one is pushed along its normals.", .usual = {0, 100},
     .rule = pressure_needs_3d},
    {WEFT_MEMBER(weft_material, self_collision), "self_collision", "", WEFT_FROM(0, 1),
     WEFT_EDIT_TOPOLOGY | WEFT_EDIT_MATERIALS,
     "Cloths that have it touch themselves and one another. Automatically fabrics have it.",
     WEFT_TRISTATE | WEFT_OR_AUTO},
    {WEFT_MEMBER(weft_material, friction), "friction", "", WEFT_NOT_NEGATIVE, WEFT_EDIT_MATERIALS,
     "Coulomb's coefficient against cloth. Two cloths take their mean.", WEFT_ON_GPU,
     .usual = {0, 2}},
    {WEFT_MEMBER(weft_material, seam_bending), "seams.bending", "", WEFT_NOT_NEGATIVE,
     WEFT_EDIT_MATERIALS, "A shut seam bends as its cloth does, times this; 0 for a free hinge.",
     WEFT_ON_GPU, .usual = {0, 10}, .switch_edits = WEFT_EDIT_TOPOLOGY},
    {WEFT_MEMBER(weft_material, seam_angle), "seams.angle", "°", WEFT_FROM(-180, 180),
     WEFT_EDIT_MATERIALS, "The fold at which a shut seam rests, toward the front of the cloth.",
     WEFT_ON_GPU, .usual = {-180, 180}},
    {WEFT_MEMBER(weft_material, layer), "layer", "", WEFT_FROM(-1e9, 1e9),
     WEFT_EDIT_TOPOLOGY | WEFT_EDIT_MATERIALS, "A higher layer lies outside a lower one.",
     WEFT_ON_GPU},
    {WEFT_MEMBER(weft_material, category), "category", "", WEFT_FROM(0, INT32_MAX), OF_FILTERS,
     "The categories that it is of, a bit each: a sum of 1, 2, 4 and so on.", WEFT_ON_GPU},
    {WEFT_MEMBER(weft_material, ignores), "ignores", "", WEFT_FROM(0, INT32_MAX), OF_FILTERS,
     "It passes through the colliders and other cloths of these categories."},
};
const weft_table weft_material_table = {WEFT_TABLE(weft_material, WEFT_MATERIAL_INIT, MATERIAL),
                                        kind_of_material, kind_name};

static weft_status read_fabrics(const weft_world *world, weft_material *material, weft_arena *arena,
                                weft_error *error) {
    if (!material->fabrics)
        return WEFT_FAIL(error, WEFT_BAD_INPUT, "fabric_count is %d, but there are no fabrics",
                         material->fabric_count);
    if (material->inextensible != 0)
        return WEFT_FAIL(error, WEFT_BAD_INPUT,
                         "inextensible is for springs; give a fabric a strain_limit");
    weft_fabric *fabrics = WEFT_NEW(arena, weft_fabric, material->fabric_count);
    if (!fabrics) return WEFT_OUT_OF_MEMORY(error);
    for (int32_t i = 0; i < material->fabric_count; i++) {
        fabrics[i] = (weft_fabric)WEFT_FABRIC_INIT;
        const weft_status status = weft_read_fields(
            &weft_fabric_table, world, weft_sized_item(material->fabrics, i), &fabrics[i], error);
        if (status != WEFT_OK && material->fabric_count > 1)
            weft_error_prefix(error, "fabrics[%d]: ", i);
        WEFT_TRY(status);
    }
    material->fabrics = fabrics;
    return WEFT_OK;
}

weft_status weft_read_material(const weft_world *world, const weft_material *from,
                               weft_arena *arena, weft_material *material, weft_error *error) {
    *material = (weft_material)WEFT_MATERIAL_INIT;
    WEFT_TRY(weft_read_fields(&weft_material_table, world, from, material, error));
    WEFT_TRY(weft_require_not_negative("fabric_count", material->fabric_count, error));
    if (material->fabric_count > 0) return read_fabrics(world, material, arena, error);
    material->fabrics = NULL;
    return WEFT_OK;
}

void weft_tune_springs(weft_model *model, const weft_cloth_record *cloth) {
    const weft_material *material = &cloth->material;
    double stiffness[] = {[WEFT_STRUCTURAL] = material->inextensible > 0 ? 0 : material->structural,
                          [WEFT_SHEAR] = material->shear,
                          [WEFT_BEND] = material->bend,
                          [WEFT_TIE] = material->fabric_count > 0 ? 0 : material->structural};
    double damping = material->damping;
    if (material->inextensible > 0 && material->structural == 0)
        stiffness[WEFT_TIE] = ((weft_material)WEFT_MATERIAL_INIT).structural;
    for (int32_t i = 0; i < material->fabric_count; i++) {
        const weft_fabric *fabric = &material->fabrics[i];
        const double stretch = fmax(fabric->stretch[0], fabric->stretch[1]);
        if (stretch <= stiffness[WEFT_TIE]) continue;
        stiffness[WEFT_TIE] = stretch;
        damping = fabric->damping;
    }
    for (int32_t i = 0; i < cloth->view.spring_count; i++) {
        weft_spring_record *spring = &model->springs[cloth->view.first_spring + i];
        const weft_map map = spring->role == WEFT_BEND ? WEFT_MAP_BENDING : WEFT_MAP_STRETCH;
        double factor = 0;
        for (int32_t end = 0; end < 2; end++)
            factor += weft_map_at(cloth, map, spring->ends[end] - cloth->view.first_particle) / 2;
        spring->stiffness = factor * stiffness[spring->role];
        spring->damping = damping * spring->stiffness;
    }
}

const double *weft_find_densities(const weft_cloth_record *cloth, weft_arena *arena) {
    const weft_material *material = &cloth->material;
    const double first =
        material->fabric_count > 0 ? material->fabrics[0].density : material->density;
    double *densities = WEFT_NEW(arena, double, cloth->view.particle_count);
    double *areas = WEFT_NEW(arena, double, cloth->view.particle_count);
    if (!densities || !areas) return NULL;
    for (int32_t t = 0; material->fabric_count > 1 && t < cloth->view.triangle_count; t++) {
        const weft_fabric *fabric = weft_fabric_of(cloth, t);
        const double area = weft_rest_area(cloth, t);
        for (int32_t c = 3 * t; fabric && c < 3 * t + 3; c++) {
            areas[cloth->view.triangles[c]] += area;
            densities[cloth->view.triangles[c]] += area * fabric->density;
        }
    }
    for (int32_t i = 0; i < cloth->view.particle_count; i++)
        densities[i] = (areas[i] > 0 ? densities[i] / areas[i] : first) *
                       weft_map_at(cloth, WEFT_MAP_DENSITY, i);
    return densities;
}

void weft_set_densities(weft_model *model, const weft_cloth_record *cloth,
                        const double *densities) {
    double *own = (double *)cloth->densities;
    for (int32_t i = 0; i < cloth->view.particle_count; i++) {
        model->particles[cloth->view.first_particle + i].mass *= densities[i] / own[i];
        own[i] = densities[i];
    }
}

weft_status weft_world_get_material(const weft_world *world, int32_t cloth, weft_material *material,
                                    weft_error *error) {
    WEFT_TRY(weft_require_index("cloth", cloth, world->model.cloth_count, error));
    return weft_write_sized(material, &world->model.cloths[cloth].material, "weft_material", error);
}

weft_status weft_world_get_fabric(const weft_world *world, int32_t cloth, int32_t index,
                                  weft_fabric *fabric, weft_error *error) {
    WEFT_TRY(weft_require_index("cloth", cloth, world->model.cloth_count, error));
    const weft_material *material = &world->model.cloths[cloth].material;
    if (index < 0 || index >= material->fabric_count)
        return WEFT_FAIL(error, WEFT_BAD_INPUT, "there is no fabric %d: cloth %d has %d", index,
                         cloth, material->fabric_count);
    return weft_write_sized(fabric, &material->fabrics[index], "weft_fabric", error);
}

static weft_edits edits_of_change(const weft_cloth_record *cloth, weft_material after) {
    weft_material before = cloth->material;
    before.self_collision = weft_collides_with_cloth(&before);
    after.self_collision = weft_collides_with_cloth(&after);
    weft_edits edits = weft_edits_between(&weft_material_table, &before, &after);
    for (int32_t i = 0; i < before.fabric_count; i++)
        edits |= weft_edits_between(&weft_fabric_table, &before.fabrics[i], &after.fabrics[i]);
    return cloth->view.spring_count > 0 ? edits : edits & ~(weft_edits)WEFT_EDIT_SPRINGS;
}

static weft_status change_material(weft_world *world, int32_t index, const weft_material *material,
                                   weft_arena *scratch, weft_error *error) {
    weft_model *model = &world->model;
    weft_cloth_record *cloth = &model->cloths[index], changed = *cloth;
    const int32_t fabric_count = cloth->material.fabric_count;
    WEFT_TRY(weft_read_material(world, material, scratch, &changed.material, error));
    if (changed.material.fabric_count != fabric_count)
        return WEFT_FAIL(error, WEFT_BAD_INPUT,
                         "cloth %d was made with a fabric_count of %d, which cannot become %d",
                         index, fabric_count, changed.material.fabric_count);
    WEFT_TRY(weft_check_map(&changed, WEFT_MAP_SHRINK, cloth->maps[WEFT_MAP_SHRINK], error));
    const double *densities = weft_find_densities(&changed, scratch);
    if (!densities) return WEFT_OUT_OF_MEMORY(error);

    weft_edits edits = edits_of_change(cloth, changed.material);
    if (world->state.has_bare_seams &&
        (changed.material.seam_bending != cloth->material.seam_bending ||
         changed.material.seam_angle != cloth->material.seam_angle)) {
        world->state.has_bare_seams = false;
        edits |= WEFT_EDIT_TOPOLOGY;
    }
    weft_set_densities(model, cloth, densities);
    /* The array is the cloth's own, and keeps its length. */
    if (fabric_count > 0)
        changed.material.fabrics =
            memcpy((weft_fabric *)cloth->material.fabrics, changed.material.fabrics,
                   fabric_count * sizeof(weft_fabric));
    cloth->material = changed.material;
    if (edits & WEFT_EDIT_SPRINGS) weft_tune_springs(model, cloth);
    weft_warn_of_leaks(world, index);
    weft_note_edits(world, edits);
    return WEFT_OK;
}

weft_status weft_world_set_material(weft_world *world, int32_t cloth, const weft_material *material,
                                    weft_error *error) {
    WEFT_TRY(weft_require_index("cloth", cloth, world->model.cloth_count, error));
    weft_arena scratch = {0};
    const weft_status status = change_material(world, cloth, material, &scratch, error);
    weft_arena_release(&scratch);
    return status;
}
