/* A stage's contacts as functions of all that they depend on: where their points start and end,
 * what the last step left in the cache, and the model. Newton's matrix holds their normals, weights
 * and limits of friction still, but a converged step does not. */
#ifndef WEFT_GRADIENT_CONTACT_RUNS_H
#define WEFT_GRADIENT_CONTACT_RUNS_H

#include "gradient/taped_step.h"

/* m: a hundred-thousandth of a barrier's skin and of friction's slip, and yet far over rounding. */
#define WEFT_CONTACT_NUDGE 1e-9

/* A run is the contacts that share one load. Most have one. */
typedef struct weft_contact_runs {
    weft_pipeline *pipeline;
    weft_arena *arena;
    const weft_taped_stage *stage;
    weft_contact *contacts; /* of the run that was last evaluated, */
    vec3 *forces;           /* and what each gives its first side */
    size_t longest;         /* of the runs so far; each worker has room for that many */
} weft_contact_runs;

/* Gives the pipeline a stage's paths and its step's cache. False without memory. */
bool weft_place_stage(weft_contact_runs *runs, const weft_taped_step *step,
                      const weft_taped_stage *stage);

/* Comes once for a stage, after it is placed. It fills in what each taped contact needs to be
 * evaluated, and makes those with a load the pipeline's present ones. False without memory. */
bool weft_restore_contacts(weft_contact_runs *runs);

/* The stage's run that starts at this contact. */
weft_range weft_run_at(const weft_contact_runs *runs, int32_t first);

/* Visits every run, on the pool's threads, each with a `runs` of its own. Those of one vertex come
 * on one thread. */
typedef void weft_run_visitor(const weft_contact_runs *runs, weft_range run, void *context);
void weft_visit_runs(const weft_contact_runs *runs, weft_run_visitor *visit, void *context);

/* Starts `contacts`, with all that follows from where the paths end. */
void weft_separate_run(const weft_contact_runs *runs, weft_range run);

/* Completes those, and fills `forces`. Returns what the run leaves to later steps, weighed by the
 * adjoints: its slips, its loads, and the velocities that its hard impacts lose. */
double weft_evaluate_run(const weft_contact_runs *runs, weft_range run);

/* The same, plus gamma times its forces' work on the multiplier. */
double weft_work_of_run(const weft_contact_runs *runs, weft_range run);

/* Its derivative by the slip of one of the stage's contacts, whose run was last evaluated. */
vec3 weft_work_by_slip(const weft_contact_runs *runs, weft_range run, int32_t index);

/* The part of a run's value that is one contact's hard impact. */
double weft_value_of_impact(const weft_contact_runs *runs, const weft_contact *contact,
                            const weft_taped_impact *impact);

/* Adds the work of each run that meets a collider to one of its rows. */
void weft_add_contact_work(const weft_contact_runs *runs, double *work);

#endif
