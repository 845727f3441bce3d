#include "device.h"

#include "weft/gpu.h"
#include "weft/step.h"

#include <stdlib.h>

static weft_settings settings_of(const weft_world *world) {
    weft_settings settings = WEFT_SETTINGS_INIT;
    weft_world_get_settings(world, &settings);
    return settings;
}

static exit_status refuse_option(const char *name, const char *value) {
    return REFUSE("--%s%s%s: the GPU runs only symplectic-euler with a fixed step, and stops at a "
                  "blow-up; leave this out, or use --device cpu",
                  name, value ? " " : "", value ? value : "");
}

static exit_status refuse_scene(const scene *loaded, const weft_error *error) {
    return REFUSE("%s: %s; use --device cpu", loaded->name, error->message);
}

exit_status device_check(const scene *loaded, const options *given) {
    if (!device_is_gpu(loaded->world)) return STATUS_SUCCESS;
    const weft_integrator integrator = settings_of(loaded->world).integrator;
    if (options_setting(given, "integrator") && integrator != WEFT_SYMPLECTIC_EULER)
        return refuse_option("integrator", weft_describe_integrator(integrator)->name);
    if (given->adaptive) return refuse_option("adaptive", NULL);
    if (given->keep_going) return refuse_option("keep-going", NULL);
    if (given->forces) return refuse_option("forces", NULL);
    if (given->compare) return refuse_option("compare", given->compare);
    weft_error error;
    if (weft_gpu_check_world(loaded->world, &error) != WEFT_OK) return refuse_scene(loaded, &error);
    return STATUS_SUCCESS;
}

void device_announce(const scene *loaded, const options *given) {
    if (given->quiet || !device_is_gpu(loaded->world)) return;
    print_error("%s: the GPU implies symplectic-euler%s, over the scene's own settings",
                loaded->name, options_setting(given, "dt") ? "" : " and --dt auto");
}

static weft_status open_card(int32_t card, run_device *device, weft_error *error) {
    weft_gpu_options wanted = WEFT_GPU_OPTIONS_INIT;
    wanted.keep_state = true;
    const weft_status status = weft_gpu_open_card(card, &wanted, &device->gpu, error);
    if (status != WEFT_OK) return status;
    weft_gpu_info info = WEFT_GPU_INFO_INIT;
    weft_gpu_get_info(device->gpu, &info);
    snprintf(device->name, sizeof device->name, "%s", info.name);
    device->is_software = info.is_software;
    return WEFT_OK;
}

static exit_status open_given_card(const char *text, run_device *device) {
    char *end = NULL;
    const long card = strtol(text, &end, 10);
    if (end == text || *end || card < 0 || card > INT32_MAX)
        return REFUSE("--gpu %s: give the number of a card; 'weft info' lists them", text);
    weft_error error;
    if (open_card((int32_t)card, device, &error) != WEFT_OK)
        return REFUSE("--gpu %s: %s", text, error.message);
    return STATUS_SUCCESS;
}

static weft_status suit_settings(weft_world *world, const options *given, weft_error *error) {
    weft_settings settings = settings_of(world);
    settings.integrator = WEFT_SYMPLECTIC_EULER;
    settings.adaptive = settings.keep_going = false;
    if (!options_setting(given, "dt")) settings.dt = WEFT_AUTO;
    return weft_world_set_settings(world, &settings, error);
}

exit_status device_open(const scene *loaded, const options *given, run_device *device) {
    *device = (run_device){0};
    if (!device_is_gpu(loaded->world))
        return given->gpu ? REFUSE("--gpu %s: give this or --device cpu, not both", given->gpu)
                          : STATUS_SUCCESS;
    if (device_check(loaded, given) != STATUS_SUCCESS) return STATUS_REFUSED;
    weft_error error;
    if (given->gpu) {
        if (open_given_card(given->gpu, device) != STATUS_SUCCESS) return STATUS_REFUSED;
    } else if (open_card(WEFT_AUTO, device, &error) != WEFT_OK) {
        return refuse_scene(loaded, &error);
    }
    if (suit_settings(loaded->world, given, &error) != WEFT_OK ||
        weft_gpu_attach(device->gpu, loaded->world, &error) != WEFT_OK)
        return refuse_scene(loaded, &error);
    device_announce(loaded, given);
    if (device->is_software)
        print_error("warning: %s is a software renderer, and slower than --device cpu",
                    device->name);
    return STATUS_SUCCESS;
}

weft_status device_fetch(const run_device *device, weft_error *error) {
    return device->gpu ? weft_gpu_fetch(device->gpu, error) : WEFT_OK;
}

void device_close(run_device *device) {
    weft_gpu_close(device->gpu);
    device->gpu = NULL;
}

int32_t device_card_count(void) {
    return weft_gpu_card_count();
}

weft_status device_find(int32_t card, run_device *device, weft_error *error) {
    *device = (run_device){0};
    const weft_status status = open_card(card, device, error);
    device_close(device);
    return status;
}
