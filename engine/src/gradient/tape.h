/* A tape keeps a window of consecutive steps, and checkpoints from which any other window can be
 * taken again, bit for bit. While the whole run fits the budget, the window is all of it. */
#ifndef WEFT_GRADIENT_TAPE_H
#define WEFT_GRADIENT_TAPE_H

#include "gradient/controls.h"
#include "gradient/taped_step.h"
#include "weft/gradient.h"

/* The start of a step, which may be within an advance. */
typedef struct weft_tape_checkpoint {
    int64_t step, advance;
    weft_state state;
    double *v; /* the layout's, in which moving pins have their speeds */
    weft_schedule schedule;
    size_t bytes;
} weft_tape_checkpoint;

typedef struct weft_tape_frame {
    double time;
    int64_t steps; /* before it */
    uint32_t roughness;
    bool lands_pins; /* it ends an advance, whose pins were then put exactly on their targets */
} weft_tape_frame;

struct weft_tape {
    weft_world *origin;   /* as the tape found it */
    weft_world *replayer; /* or NULL */
    int32_t *row_of;      /* [particle], once there is a step */
    int32_t stride;
    double budget;
    weft_tape_info info;

    /* The recorded world, as the last advance left it. */
    uint64_t revisions[WEFT_EDIT_KINDS];
    double time;
    int64_t world_steps;

    weft_arena arena; /* of the controls */
    weft_controls *advances;
    weft_tape_frame *frames;
    weft_tape_checkpoint *checkpoints; /* in order */
    weft_taped_step *window;
    int64_t advance_count, checkpoint_count; /* the preroll counts as an advance here */
    int64_t window_first, window_count;
    size_t largest_step, checkpoint_bytes;
    struct {
        size_t advances, frames, checkpoints, window;
    } capacity;
};

/* recording.c. Takes the newest of the tape's advances. A failure leaves its steps unrecorded. */
weft_status weft_record_advance(weft_tape *tape, weft_world *world, weft_error *error);

/* Makes the window hold this step. `host` may cancel that, or be NULL. */
weft_status weft_recall_step(weft_tape *tape, int64_t step, const weft_host *host,
                             weft_error *error);

/* Drops the steps and the checkpoints from this step on. */
void weft_forget_steps(weft_tape *tape, int64_t first);

static inline weft_taped_step *weft_window_step(const weft_tape *tape, int64_t step) {
    return &tape->window[step - tape->window_first];
}

/* As the host counts advances, for whom the preroll is none: -1 for that. */
static inline int64_t weft_advance_number(const weft_tape *tape, int64_t advance) {
    return tape->advances[0].is_preroll ? advance - 1 : advance;
}

/* tape.c. In the user's order; either array may be NULL. The frame's step must be in the window. */
void weft_read_taped_frame(const weft_tape *tape, int64_t frame, double *positions,
                           double *velocities);

#endif
