/* One run of one method on a copy of the scene, with no frames and no retried step. */
#ifndef STUDY_TRIAL_H
#define STUDY_TRIAL_H

#include "study/study.h"

/* Equal steps, and some stops among them, at which a run is looked at. */
typedef struct schedule {
    double step; /* s */
    int64_t steps;
    int32_t stops; /* the last is the end; the start is stop 0, and is not counted */
} schedule;

schedule schedule_of(double step, int64_t steps, int32_t most_stops);

/* Cuts the duration into steps no longer than `step`. */
schedule schedule_over(double duration, double step, int32_t most_stops);

double schedule_time(const schedule *times, int32_t stop);
double schedule_duration(const schedule *times);

/* --dt, or else the scene's step, cut to this many radians of the fastest motion. */
double choose_step(const study *s, double radians);

/* --time, or else the scene's duration, cut to this many steps. */
double choose_duration(const study *s, double step, double most_steps);

/* How many steps the budget pays for: of an implicit or an explicit method, or of the dearest. */
double affordable_steps(const study *s, bool implicit);
double affordable_steps_of_all(const study *s);

/* The schedule on which all methods are shown side by side, with a note that says so. */
schedule plan_display(study *s, int32_t most_stops);

/* Tells of a duration that is not the scene's. */
void note_duration(study *s, const schedule *times);

/* ode45, which makes reference runs. */
method reference_method(void);

typedef struct trial {
    method integrator;
    double step;      /* s: the largest, under error control */
    double tolerance; /* or 0: the scene's under error control, and else a tight one for Newton */
    double budget;    /* or 0 for no limit */
    bool keep_going;
    const weft_world *start;                                    /* or NULL for the scene */
    bool (*visit)(void *user, weft_world *world, int32_t stop); /* false ends the run */
    weft_step_callback *on_step;
    void *user;
} trial;

typedef enum ending { FINISHED, DIVERGED, OVER_BUDGET } ending;

typedef struct outcome {
    ending end; /* DIVERGED also if the visitor ended the run */
    weft_stats stats;
    double work;
} outcome;

outcome trial_run(study *s, const trial *run, const schedule *times);

#endif
