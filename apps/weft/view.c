/* weft view: the window. */
#include "viewer/view.h"
#include "command.h"

static exit_status view(const scene *loaded, const options *given) {
    (void)given;
    weft_error error;
    return report(view_run(loaded->world, loaded->name, &error), &error);
}

static const char *const examples[] = {"hang", "oscillator --integrator forward-euler", NULL};

const command view_command = {
    .name = "view",
    .operand = "[SCENE]",
    .summary = "Watch a scene in a window, and pull at it",
    .examples = examples,
    .option_groups = OPTIONS_SCENE,
    .default_scene = "hang",
    .run = view,
};
