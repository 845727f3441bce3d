#include "gradient/roughness.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* By their bits. */
static const char *const CAUSES[] = {
    "a solve did not converge; try more 'newton' iterations, a looser 'tolerance' or a smaller dt",
    "the fail-safe moved cloth, which counts as a constant push; try a smaller dt",
    "an impact within a step set a contact's normal, which counts as constant; try a smaller dt",
    "colliders gave way to the cloth between them, which counts as constant",
    "the world slept; give it a 'tolerance', or set 'sleep' to false",
};

/* "3, 7-9", or "" for none. */
static void list_frames(const weft_tape *tape, uint32_t cause, char *text, size_t capacity) {
    enum { LONGEST_ITEM = 64 };
    text[0] = '\0';
    for (int64_t first = 0; first < tape->info.frames; first++) {
        if (!(tape->frames[first].roughness & cause)) continue;
        int64_t last = first;
        while (weft_tape_frame_roughness(tape, last + 1) & cause) last++;
        size_t used = strlen(text);
        if (used + LONGEST_ITEM > capacity) {
            snprintf(text + used, capacity - used, " and more");
            return;
        }
        used += snprintf(text + used, capacity - used, "%s%" PRId64, used ? ", " : "", first);
        if (last > first) snprintf(text + used, capacity - used, "-%" PRId64, last);
        first = last;
    }
}

void weft_warn_of_roughness(const weft_tape *tape, const weft_world *world) {
    if (world->settings.tolerance == WEFT_AUTO)
        weft_warn(world, "the gradient is that of converged steps, which the automatic tolerance "
                         "only comes near; set simulation.tolerance, such as to 1e-6");
    for (uint32_t bit = 0; bit < WEFT_COUNT_OF(CAUSES); bit++) {
        char frames[256];
        list_frames(tape, 1U << bit, frames, sizeof frames);
        if (frames[0])
            weft_warn(world, "the gradient is approximate in frame%s %s: %s",
                      strpbrk(frames, ",-") ? "s" : "", frames, CAUSES[bit]);
    }
}
