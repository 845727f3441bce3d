#include "world/cloth.h"

#include "core/validate.h"

weft_status weft_read_material(const weft_material *from, weft_material *material,
                               weft_error *error) {
    *material = (weft_material)WEFT_MATERIAL_INIT;
    weft_copy_sized(material, from);
    WEFT_TRY(weft_require_positive("density", material->density, error));
    WEFT_TRY(weft_require_not_negative("structural", material->structural, error));
    WEFT_TRY(weft_require_not_negative("shear", material->shear, error));
    WEFT_TRY(weft_require_not_negative("bend", material->bend, error));
    if (material->inextensible != 0 &&
        !(material->inextensible >= 1e-9 && material->inextensible < 1))
        return WEFT_FAIL(error, WEFT_BAD_INPUT,
                         "inextensible must be a strain from 1e-9 to under 1, not %g",
                         material->inextensible);
    return weft_require_not_negative("damping", material->damping, error);
}

void weft_tune_springs(weft_description *description, const weft_cloth_record *cloth) {
    const weft_material *material = &cloth->material;
    const double stiffness[] = {[WEFT_STRUCTURAL] =
                                    material->inextensible > 0 ? 0 : material->structural,
                                [WEFT_SHEAR] = material->shear,
                                [WEFT_BEND] = material->bend};
    for (int32_t i = 0; i < cloth->view.spring_count; i++) {
        weft_spring_record *spring = &description->springs[cloth->view.first_spring + i];
        spring->stiffness = stiffness[spring->role];
        spring->damping = material->damping * spring->stiffness;
    }
}

int32_t weft_world_cloth_count(const weft_world *world) {
    return world->description.cloth_count;
}

weft_status weft_world_get_cloth(const weft_world *world, int32_t index, weft_cloth *cloth,
                                 weft_error *error) {
    WEFT_TRY(weft_require_index("cloth", index, world->description.cloth_count, error));
    weft_copy_sized(cloth, &world->description.cloths[index].view);
    return WEFT_OK;
}

weft_status weft_world_get_material(const weft_world *world, int32_t cloth, weft_material *material,
                                    weft_error *error) {
    WEFT_TRY(weft_require_index("cloth", cloth, world->description.cloth_count, error));
    weft_copy_sized(material, &world->description.cloths[cloth].material);
    return WEFT_OK;
}

weft_status weft_world_set_material(weft_world *world, int32_t cloth, const weft_material *material,
                                    weft_error *error) {
    weft_description *d = &world->description;
    weft_material checked;
    WEFT_TRY(weft_require_index("cloth", cloth, d->cloth_count, error));
    WEFT_TRY(weft_read_material(material, &checked, error));
    weft_cloth_record *record = &d->cloths[cloth];
    const double heavier = checked.density / record->material.density;
    for (int32_t i = 0; i < record->view.particle_count; i++)
        d->particles[record->view.first_particle + i].mass *= heavier;
    record->material = checked;
    weft_tune_springs(d, record);
    weft_mark_stale(world, WEFT_STALE_STRUCTURE);
    return WEFT_OK;
}
