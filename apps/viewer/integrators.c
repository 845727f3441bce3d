#include "viewer/integrators.h"

static weft_integrator following(weft_integrator integrator) {
    return weft_describe_integrator(integrator + 1) ? integrator + 1 : 0;
}

/* Changes the world's settings. The automatic step is a whole frame unless that is unstable. */
static bool is_stable(weft_world *world, weft_settings settings) {
    settings.fps = 1 / settings.dt;
    settings.dt = WEFT_AUTO;
    settings.duration = 0;
    return weft_world_set_settings(world, &settings, NULL) == WEFT_OK &&
           weft_world_step_size(world) >= 1 / settings.fps;
}

weft_status choose_next_integrator(weft_world *world, const weft_world *scene, weft_error *error) {
    weft_settings original = WEFT_SETTINGS_INIT, settings = WEFT_SETTINGS_INIT;
    weft_world_get_settings(scene, &original);
    weft_world_get_settings(world, &settings);
    settings.dt = original.dt;
    for (int32_t tried = 0; weft_describe_integrator(tried); tried++) {
        settings.integrator = following(settings.integrator);
        if (weft_world_set_settings(world, &settings, NULL) == WEFT_OK) break;
    }
    const bool is_own = settings.integrator == original.integrator;
    if (!is_own && settings.dt != WEFT_AUTO && !is_stable(world, settings)) settings.dt = WEFT_AUTO;
    return weft_world_set_settings(world, &settings, error);
}
