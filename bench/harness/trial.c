#include "harness/trial.h"

#include <err.h>
#include <jansson.h>
#include <math.h>
#include <stdlib.h>

/* The textbook program prints three of these. */
static const char *const METRIC_NAMES[METRIC_COUNT] = {
    [FRAME_MS] = "ms_per_frame",
    [FORCE_MS] = "force_ms",
    [ASSEMBLY_MS] = "assembly_ms",
    [FACTOR_MS] = "factor_ms",
    [SOLVE_MS] = "solve_ms",
    [PROJECTION_MS] = "projection_ms",
    [CONTACT_MS] = "contact_ms",
    [ANALYSIS_MS] = "analysis_ms",
    [STEPS] = "steps",
    [NEWTON_ITERATIONS] = "newton_iterations",
    [NEWTON_LIMIT_STEPS] = "newton_limit_steps",
    [PROJECTION_ITERATIONS] = "projection_iterations",
    [CG_ITERATIONS] = "cg_iterations",
    [FALLBACKS] = "fallbacks",
    [FACTOR_GFLOPS] = "factor_gflops",
    [SERIAL_SHARE] = "serial_share",
    [SETUP_MS] = "setup_ms",
    [ANALYSES] = "analyses",
    [PEAK_MEAN_STRAIN] = "peak_mean_strain",
    [FINAL_MEAN_Y] = "final_mean_y",
    [FINAL_CROSSINGS] = "final_crossings",
    [FINAL_STRAIN_99] = "final_strain_99",
    [FINAL_MAX_STRAIN] = "final_max_strain",
    [FINAL_SEAM_GAP] = "final_seam_gap",
    [DRAPED_PARTICLES] = "draped_particles",
    [DRAPE_IS_GOOD] = "drape_is_good",
    [PEAK_MEGABYTES] = "peak_megabytes",
    [GPU_DEPTH] = "gpu_depth",
    [GPU_GIGABYTES] = "gpu_gigabytes",
};

/* An unstable method is timed over the same number of substeps, each too short for it to blow up.
 */
double frame_length(const bench_trial *trial) {
    return (trial->method->unstable ? 1e-3 : 1) / 60;
}

char *encode_trial(const bench_trial *trial) {
    json_t *object =
        json_pack("{s:s, s:i, s:i, s:f, s:i, s:i, s:i, s:i, s:b, s:b, s:i, s:i}", "method",
                  trial->method->name, "scene", trial->scene, "side", trial->side, "stiffness",
                  trial->stiffness, "frames", trial->frames, "substeps", trial->substeps, "threads",
                  trial->threads, "vector_path", (int)trial->vector_path, "ruled", trial->ruled,
                  "on_gpu", trial->on_gpu, "card", trial->card, "depth", trial->depth);
    char *text = json_dumps(object, JSON_COMPACT);
    json_decref(object);
    if (!text) errx(EXIT_FAILURE, "out of memory");
    return text;
}

bool decode_trial(const char *text, bench_trial *trial) {
    const char *method_name = NULL;
    int vector_path = 0, ruled = 0, on_gpu = 0;
    json_t *object = json_loads(text, 0, NULL);
    const int status = json_unpack(
        object, "{s:s, s:i, s:i, s:F, s:i, s:i, s:i, s:i, s:b, s:b, s:i, s:i}", "method",
        &method_name, "scene", &trial->scene, "side", &trial->side, "stiffness", &trial->stiffness,
        "frames", &trial->frames, "substeps", &trial->substeps, "threads", &trial->threads,
        "vector_path", &vector_path, "ruled", &ruled, "on_gpu", &on_gpu, "card", &trial->card,
        "depth", &trial->depth);
    trial->method = status == 0 ? find_method(method_name) : NULL;
    trial->vector_path = (weft_vector_path)vector_path;
    trial->ruled = ruled;
    trial->on_gpu = on_gpu;
    json_decref(object);
    return trial->method != NULL;
}

bench_outcome blank_outcome(void) {
    bench_outcome blank = {0};
    for (bench_metric m = 0; m < METRIC_COUNT; m++) blank.metrics[m] = NAN;
    return blank;
}

bool has_failed(const bench_outcome *outcome) {
    return outcome->failure.message[0] != '\0';
}

void write_outcome(FILE *file, const bench_outcome *outcome) {
    json_t *object = json_object();
    if (has_failed(outcome))
        json_object_set_new(object, "failure", json_string(outcome->failure.message));
    if (outcome->note[0]) json_object_set_new(object, "note", json_string(outcome->note));
    for (bench_metric m = 0; m < METRIC_COUNT; m++)
        if (isfinite(outcome->metrics[m]))
            json_object_set_new(object, METRIC_NAMES[m], json_real(outcome->metrics[m]));
    json_dumpf(object, file, 0);
    fputc('\n', file);
    json_decref(object);
}

bool read_outcome(FILE *file, bench_outcome *outcome) {
    json_t *object = json_loadf(file, 0, NULL);
    if (!object) return false;
    *outcome = blank_outcome();
    const char *failure = json_string_value(json_object_get(object, "failure"));
    if (failure) snprintf(outcome->failure.message, sizeof outcome->failure.message, "%s", failure);
    const char *note = json_string_value(json_object_get(object, "note"));
    if (note) snprintf(outcome->note, sizeof outcome->note, "%s", note);
    for (bench_metric m = 0; m < METRIC_COUNT; m++) {
        const json_t *number = json_object_get(object, METRIC_NAMES[m]);
        if (number) outcome->metrics[m] = json_number_value(number);
    }
    json_decref(object);
    return true;
}
