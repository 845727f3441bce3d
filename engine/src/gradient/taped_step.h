/* What a tape keeps of one step: states and contacts, and no matrix. Its vectors are the layout's.
 */
#ifndef WEFT_GRADIENT_TAPED_STEP_H
#define WEFT_GRADIENT_TAPED_STEP_H

#include "world/step.h"

/* Of a contact's four points, as a hard impact is stopped. */
typedef struct weft_taped_impact {
    vec3 velocities[4]; /* before */
    vec3 adjoints[4];   /* of those after */
} weft_taped_impact;

typedef struct weft_taped_contact {
    weft_primitive_pair pair;
    weft_separation separation;
    double share;
    double pressure, most_pressure; /* m/s^2: as it was solved, and the cap of its pinch */
    int32_t index;                  /* among the step's contacts */
    bool is_held;
    bool is_frozen;            /* its separation does not follow its points */
    weft_taped_impact *impact; /* or NULL */

    /* The backward pass fills these. */
    int32_t cached; /* its forerunner in the step's cache, or -1 */
    weft_easing easing;
    bool slides, drags_anchor; /* friction's force is at its limit, and so is its spring alone */
    double depth_error;        /* m: how much deeper it would be, had the step converged wholly */
    vec3 slip_adjoint;         /* of what it leaves in the cache */
    double pressure_adjoint;
    double work; /* of the run that it starts, as last measured */
} weft_taped_contact;

/* One solve of M (v - base_v) = gamma f(base_x + gamma v, v). */
typedef struct weft_taped_stage {
    double time, gamma;
    /* Its base is the step's start, moved by this share of the way to an earlier state: the stage
     * before it, or for the first stage the start of the step before. */
    double earlier_share;
    double *x, *v, *change; /* the last is v - base_v */
    weft_taped_contact *contacts;
    int32_t contact_count;

    /* The backward pass fills these. */
    double *multiplier;
    weft_phase pin_adjoints; /* [fixed row][3] each, of those that are driven */
} weft_taped_stage;

enum { WEFT_MOST_TAPED_STAGES = 2 };

typedef struct weft_taped_step {
    weft_arena arena; /* holds its arrays */
    size_t bytes;
    double time, h; /* s: of its start, and its length */
    int64_t advance;
    uint32_t roughness;
    double *start_x;
    weft_cached_pairs cache; /* at its start */
    vec3 *dents;             /* likewise, or NULL for none */
    weft_taped_stage stages[WEFT_MOST_TAPED_STAGES];
    int32_t stage_count; /* 0 if the world slept */
    weft_phase end;      /* if that is a frame */
} weft_taped_step;

/* A step is kept in two parts. Start it as zero; its arena says if there was no memory. */
void weft_tape_stage(weft_taped_step *taped, const weft_step *step,
                     const weft_implicit_equation *equation, weft_phase solution, bool converged);
void weft_tape_step_end(weft_taped_step *taped, const weft_step *step, bool is_frame);

#endif
