#include "world/pin_motions.h"

#include "core/validate.h"
#include "world/motions.h"

/* Finds the first pin of the cloth's group with this number. */
static weft_status find_pin(const weft_model *model, int32_t cloth, int32_t number, int32_t *pin,
                            weft_error *error) {
    WEFT_TRY(weft_require_index("cloth", cloth, model->cloth_count, error));
    const weft_cloth *view = &model->cloths[cloth].view;
    const weft_particle_record *particles = model->particles;
    for (int32_t count = 0, last = 0;; count++) {
        *pin = -1;
        for (int32_t i = view->first_particle; i < view->first_particle + view->particle_count; i++)
            if (particles[i].pin_group > last && weft_is_pin(&particles[i]) &&
                (*pin < 0 || particles[i].pin_group < particles[*pin].pin_group))
                *pin = i;
        if (*pin < 0) return weft_require_index("group of pins", number, count, error);
        if (count == number) return WEFT_OK;
        last = particles[*pin].pin_group;
    }
}

weft_status weft_get_pin_motion(const weft_world *world, int32_t cloth, int32_t number,
                                weft_motion *motion, weft_error *error) {
    const weft_model *model = &world->model;
    int32_t pin = 0;
    WEFT_TRY(find_pin(model, cloth, number, &pin, error));
    const int32_t drive = model->particles[pin].drive;
    *motion = drive ? model->drives[drive - 1].motion : (weft_motion)WEFT_MOTION_INIT;
    return WEFT_OK;
}

weft_status weft_set_pin_motion(weft_world *world, int32_t cloth, int32_t number,
                                const weft_motion *motion, weft_error *error) {
    const weft_model *model = &world->model;
    weft_motion before;
    int32_t pin = 0, count = 0;
    WEFT_TRY(weft_get_pin_motion(world, cloth, number, &before, error));
    if (weft_edits_of_motion(&before, motion) == 0) return WEFT_OK;
    WEFT_TRY(find_pin(model, cloth, number, &pin, error));
    int32_t *ids = weft_allocate(model->particle_count, sizeof *ids);
    if (!ids) return WEFT_OUT_OF_MEMORY(error);
    for (int32_t i = 0; i < model->particle_count; i++)
        if (model->particles[i].pin_group == model->particles[pin].pin_group &&
            weft_is_pin(&model->particles[i]))
            ids[count++] = model->ids[i];
    const weft_status status = weft_world_drive_pins(world, ids, count, motion, error);
    weft_free(ids);
    return status;
}
