/* The derivatives of a loss through a run of backward-euler or bdf2, by the adjoint method.
 *
 * A tape records advances of one world. The loss may depend on the positions and velocities in any
 * of its frames, and one backward pass gives its gradient by every parameter. That is the gradient
 * of steps that have converged, so give the world a `tolerance`, such as 1e-8. */
#ifndef WEFT_GRADIENT_H
#define WEFT_GRADIENT_H

#include "weft/step.h"

typedef struct weft_tape weft_tape;

/* Starts a tape at the world's present state, of which it keeps a copy. `budget` is the bytes that
 * its steps may take, or WEFT_AUTO for 1 GiB. Past that it keeps checkpoints, and takes steps again
 * when it needs them. What has no gradient is refused by name. */
WEFT_API weft_status weft_tape_create(const weft_world *world, double budget, weft_tape **tape,
                                      weft_error *error);

/* NULL is allowed. */
WEFT_API void weft_tape_destroy(weft_tape *tape);

/* Does what weft_world_advance does, to the bit, and records it. Between two advances the host may
 * move pins and colliders, and set external forces. Any other edit or step is refused. */
WEFT_API weft_status weft_tape_advance(weft_tape *tape, weft_world *world, double until,
                                       weft_error *error);

typedef struct weft_tape_info {
    size_t size;
    /* Frame 0 is the start, after any preroll. The rest are the ends of the advances, and of the
     * steps that end on a frame of the world's. */
    int64_t frames;
    int64_t advances; /* that moved the time on */
    int64_t steps, replayed_steps;
    int64_t bytes, peak_bytes; /* of what the budget is for */
} weft_tape_info;

#define WEFT_TAPE_INFO_INIT \
    { sizeof(weft_tape_info), 0, 0, 0, 0, 0, 0 }

WEFT_API void weft_tape_get_info(const weft_tape *tape, weft_tape_info *info);

/* NaN for a frame that is not there. */
WEFT_API double weft_tape_frame_time(const weft_tape *tape, int64_t frame);

/* Why the gradient through the steps that lead to a frame is only approximate. */
enum {
    WEFT_ROUGH_UNCONVERGED = 1 << 0, /* Newton or its contacts stopped short, or the adjoint did */
    WEFT_ROUGH_FAIL_SAFE = 1 << 1,   /* it moved something, or crossed cloth was moved apart */
    WEFT_ROUGH_IMPACT = 1 << 2,      /* a contact kept the normal of an impact within the step */
    WEFT_ROUGH_PINCH = 1 << 3,       /* colliders gave way to the cloth between them */
    WEFT_ROUGH_ASLEEP = 1 << 4
};

/* A sum of those. */
WEFT_API uint32_t weft_tape_frame_roughness(const weft_tape *tape, int64_t frame);

/* Writes a frame's state, [particle][3] each; either may be NULL. Past the budget, it is cheapest
 * to read frames from the last to the first, and `cancel`, which may be NULL, can stop that. */
WEFT_API weft_status weft_tape_read(weft_tape *tape, int64_t frame, double *positions,
                                    double *velocities, weft_cancel_callback *cancel,
                                    void *cancel_user, weft_error *error);

/* One frame, as a loss sees it. The arrays are [particle][3], and the last two start as zero. */
typedef struct weft_loss_frame {
    int64_t frame;
    double time;
    const double *positions, *velocities;
    double *by_positions, *by_velocities; /* the loss's derivatives */
} weft_loss_frame;

typedef void weft_loss_callback(void *user, const weft_loss_frame *frame);
typedef void weft_gradient_callback(void *user, const char *path, const double *numbers,
                                    int64_t count);

/* A gradient is named by a path of weft/parameters.h, and has its numbers. There are also:
 *
 *   positions, velocities     [particle][3] at the start, which no other path changes
 *   external_forces           [particle][3], for a change that lasts the whole run
 *   cloth.N.maps.NAME         [vertex]
 *   advances.external_forces  [advance][particle][3]
 *   advances.pins             [advance][particle][3]: by where a fixed particle is as each ends,
 *                             or where a soft pin is put before it
 *   advances.colliders.N      [advance][6]: likewise by a collider's translation, and by a further
 *                             turn about x, y and z in radians */
typedef struct weft_backward {
    size_t size;
    weft_loss_callback *loss; /* is called for each frame, from the last to the first */
    /* [path_count], or NULL for the first three, the maps and the poses that the world has, and
     * each of its values that has a gradient, with those of its springs. A pairwise strength of 0
     * is left out, for its cost. */
    const char *const *paths;
    int64_t path_count;
    weft_gradient_callback *receive; /* is called for each, once all are known */
    void *user;                      /* of those two */
    weft_warning_callback *warn;     /* or NULL; hears of frames that are rough */
    void *warn_user;
    weft_cancel_callback *cancel; /* or NULL */
    void *cancel_user;
} weft_backward;

#define WEFT_BACKWARD_INIT \
    { sizeof(weft_backward), NULL, NULL, 0, NULL, NULL, NULL, NULL, NULL, NULL }

/* It needs no world, and may be repeated with another loss. A path that has no gradient is refused,
 * with the reason. */
WEFT_API weft_status weft_tape_backward(weft_tape *tape, const weft_backward *backward,
                                        weft_error *error);

#endif
