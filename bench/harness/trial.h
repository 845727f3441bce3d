/* What weft-bench asks of a driver, and what the driver answers. Both travel as JSON. */
#ifndef BENCH_TRIAL_H
#define BENCH_TRIAL_H

#include "harness/methods.h"

#include <stdio.h>

/* N/m: the structural springs of scenes/hang.yaml. */
#define HANG_STIFFNESS 1000.0

/* The rule under which engines are compared. The mean structural strain stays under the limit in
 * every frame, and some particle is below RULE_HEIGHT by RULE_FRAME: strain alone could be kept
 * low by falling in slow motion. */
#define RULE_STRAIN 0.01
#define RULE_HEIGHT (-0.9)
#define RULE_FRAME 28

typedef struct bench_trial {
    const bench_method *method;
    int32_t scene;    /* a row of the table of scenes; 0 is the grid of scenes/hang.yaml */
    const char *file; /* or NULL: a garment's scene, instead; it travels beside the JSON */
    const char *body; /* or NULL: `file` is then a sewing pattern to drape on it, as one frame */
    int32_t side;     /* particles along an edge; with a file, all of them */
    double stiffness; /* N/m, structural; shear and bend keep their proportion */
    int32_t frames;
    int32_t substeps; /* in a frame, or WEFT_AUTO */
    int32_t threads;
    weft_vector_path vector_path;
    bool ruled; /* breaking the rule is a failure */
    bool on_gpu;
    int32_t card;  /* or WEFT_AUTO */
    int32_t depth; /* there: substeps a dispatch, as in weft_gpu_options */
} bench_trial;

/* Times and counts are for one frame, and leave out set-up. */
typedef enum bench_metric {
    FRAME_MS,
    FORCE_MS,
    ASSEMBLY_MS,
    FACTOR_MS,
    SOLVE_MS,
    PROJECTION_MS,
    CONTACT_MS,
    ANALYSIS_MS, /* a garment's set-up inside its frames, which FRAME_MS includes */
    STEPS,
    NEWTON_ITERATIONS,
    NEWTON_LIMIT_STEPS,
    PROJECTION_ITERATIONS,
    CG_ITERATIONS,
    FALLBACKS,
    FACTOR_GFLOPS,
    SERIAL_SHARE,
    SETUP_MS,
    ANALYSES, /* in the whole run */
    PEAK_MEAN_STRAIN,
    FINAL_MEAN_Y,
    FINAL_CROSSINGS,
    FINAL_STRAIN_99, /* the 99th percentile over the edges */
    FINAL_MAX_STRAIN,
    FINAL_SEAM_GAP, /* m: the widest */
    DRAPED_PARTICLES,
    DRAPE_IS_GOOD, /* 1 or 0 */
    PEAK_MEGABYTES,
    GPU_DEPTH,
    GPU_GIGABYTES, /* moved in a second */
    METRIC_COUNT
} bench_metric;

typedef struct bench_outcome {
    double metrics[METRIC_COUNT]; /* NaN where there is no measurement */
    weft_error failure;           /* empty if the trial ran to its end */
    char note[256]; /* what a peer leaves out of the scene, or why there is no measurement */
} bench_outcome;

/* s: the simulated length of a frame. */
double frame_length(const bench_trial *trial);

/* Release with free. */
char *encode_trial(const bench_trial *trial);
bool decode_trial(const char *text, bench_trial *trial);

bench_outcome blank_outcome(void);
bool has_failed(const bench_outcome *outcome);
void write_outcome(FILE *file, const bench_outcome *outcome);
bool read_outcome(FILE *file, bench_outcome *outcome);

#endif
