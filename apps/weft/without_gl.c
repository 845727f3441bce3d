/* In a build with no OpenGL, this takes the place of view.c, render.c, fit_map.c and device.c. */
#include "command.h"
#include "device.h"
#include "fit_map.h"
#include "render/failure.h"

static const char ABSENCE[] = "this program was built without OpenGL (WEFT_WITH_GL=OFF)";
static const char SUMMARY[] = "Not in this build, which has no OpenGL";
static const char *const NO_EXAMPLES[] = {NULL};

const command view_command = {
    .name = "view",
    .operand = "[SCENE]",
    .summary = SUMMARY,
    .examples = NO_EXAMPLES,
    .absence = ABSENCE,
};

const command render_command = {
    .name = "render",
    .operand = "SCENE",
    .summary = SUMMARY,
    .examples = NO_EXAMPLES,
    .absence = ABSENCE,
};

weft_status draw_fit_map(weft_world *world, const char *path, weft_error *error) {
    (void)world;
    return FAIL(error, WEFT_DEVICE_ERROR, "%s: %s", path, ABSENCE);
}

exit_status device_open(const scene *loaded, const options *given, run_device *device) {
    (void)given;
    *device = (run_device){0};
    if (!device_is_gpu(loaded->world)) return STATUS_SUCCESS;
    return REFUSE("%s: %s; use --device cpu", loaded->name, ABSENCE);
}

weft_status device_fetch(const run_device *device, weft_error *error) {
    (void)device;
    (void)error;
    return WEFT_OK;
}

void device_close(run_device *device) {
    (void)device;
}

int32_t device_card_count(void) {
    return 0;
}

weft_status device_find(int32_t card, run_device *device, weft_error *error) {
    (void)card;
    *device = (run_device){0};
    return FAIL(error, WEFT_DEVICE_ERROR, "%s", ABSENCE);
}
