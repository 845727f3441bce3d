/* A comparison of integrators on one scene: what was asked, and what was found. */
#ifndef STUDY_STUDY_H
#define STUDY_STUDY_H

#include "progress.h"
#include "study/chart.h"
#include "weft/weft.h"

enum { MOST_METHODS = MOST_CURVES, MOST_TABLES = 3, MOST_NOTES = 12, ANY = -1 };

typedef struct method {
    weft_integrator id;
    const weft_integrator_info *info;
    bool controlled; /* chooses its own steps */
} method;

typedef struct study_request {
    method methods[MOST_METHODS];
    int32_t method_count;
    double effort;                                    /* scales the work allowed */
    int32_t particle, axis;                           /* of `phase`: an index and 0 to 2, or ANY */
    bool has_dt, has_time, has_tolerance, has_newton; /* given, so not the study's to choose */
} study_request;

/* What a study needs to know of any scene to choose its steps. */
typedef struct scene_scales {
    double dt, duration; /* s: the scene's own */
    double omega;        /* 1/s: the fastest vibration or decay */
    double size;         /* m: the largest of x and v / omega at the start */
    /* Work is counted, not timed, so that results repeat. Its unit is one spring's force. */
    double evaluation_work, iteration_work;
    double budget; /* for each method */
} scene_scales;

typedef struct findings {
    double duration;       /* s */
    const char *reference; /* what errors are measured against, or NULL */
    table tables[MOST_TABLES];
    int32_t table_count;
    char notes[MOST_NOTES][200];
    int32_t note_count;
    chart plot;
} findings;

typedef struct study {
    weft_world *world; /* every run starts from a copy */
    study_request asked;
    scene_scales scales;
    findings found;
    progress bar;
    weft_status status; /* the first failure, after which no run starts */
    weft_error error;
} study;

/* Measures the scales. */
bool study_prepare(study *s);
void study_release(study *s);

/* Keeps the status of a call that was given &s->error. True while nothing has failed. */
bool study_check(study *s, weft_status status);

void study_fail(study *s, weft_status status, const char *cause);

/* Zeros, [count][particles][3], or NULL and the study has failed. Release with free. */
double *study_allocate_vectors(study *s, size_t count);

/* A copy that gives no warnings, or NULL and the study has failed. */
weft_world *study_copy_world(study *s, const weft_world *world);

/* The condition of a loop over the methods. It also shows progress. */
bool study_reaches(study *s, int32_t method_index);

table *study_add_table(study *s, const table_layout *layout);
void study_add_panel(study *s, const panel *added);
void study_note(study *s, const char *format, ...) __attribute__((format(printf, 2, 3)));

void study_order(study *s);
void study_stability(study *s);
void study_cost(study *s);
void study_phase(study *s);

#endif
