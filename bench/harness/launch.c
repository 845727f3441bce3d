#include "harness/launch.h"

#include "harness/process.h"
#include "harness/support.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *const DRIVERS[] = {
    [ENGINE_WEFT] = "weft-driver",
    [ENGINE_TEXTBOOK] = "weft-textbook",
    [ENGINE_JOLT] = "jolt-driver",
    [ENGINE_BULLET] = "bullet-driver",
};

/* It serves every engine that takes a garment. */
static const char GARMENT_DRIVER[] = "weft-garment-driver";

typedef struct bench_job {
    bench_process process;
    FILE *output;
} bench_job;

static bench_path driver_of(const bench_method *method) {
    return installed_path("libexec", DRIVERS[method->engine]);
}

bool has_driver(const bench_method *method) {
    return access(driver_of(method).text, X_OK) == 0;
}

static bench_job start_job(const char *const arguments[]) {
    bench_job started = {.output = scratch_file()};
    const int error = start_process(&started.process, arguments, started.output);
    if (error) errx(EXIT_FAILURE, "%s: %s", arguments[0], strerror(error));
    return started;
}

static bench_job start_textbook(const bench_trial *trial) {
    char side[16], frames[16], substeps[16];
    snprintf(side, sizeof side, "%d", trial->side);
    snprintf(frames, sizeof frames, "%d", trial->frames);
    snprintf(substeps, sizeof substeps, "%d", trial->substeps);
    const bench_path driver = driver_of(trial->method);
    if (is_explicit(trial->method))
        return start_job((const char *[]){driver.text, "explicit", side, frames, substeps, NULL});
    return start_job((const char *[]){driver.text, "implicit", side, frames, NULL});
}

static bench_job start_trial(const bench_trial *trial) {
    if (trial->method->engine == ENGINE_TEXTBOOK) return start_textbook(trial);
    char *request = encode_trial(trial);
    const bench_path driver =
        trial->file ? installed_path("libexec", GARMENT_DRIVER) : driver_of(trial->method);
    const bench_job started =
        start_job((const char *[]){driver.text, request, trial->file, trial->body, NULL});
    free(request);
    return started;
}

static bench_outcome finish_job(const bench_job *job) {
    const double peak_bytes = finish_process(&job->process);
    bench_outcome result;
    rewind(job->output);
    if (!read_outcome(job->output, &result))
        errx(EXIT_FAILURE, "%s: its output is not JSON", job->process.program);
    fclose(job->output);
    result.metrics[PEAK_MEGABYTES] = peak_bytes / 1e6;
    return result;
}

bench_outcome launch(const bench_trial *trial) {
    const bench_job only = start_trial(trial);
    return finish_job(&only);
}

bench_outcome launch_pair(const bench_trial *trial) {
    const bench_job jobs[2] = {start_trial(trial), start_trial(trial)};
    const bench_outcome first = finish_job(&jobs[0]), second = finish_job(&jobs[1]);
    return second.metrics[FRAME_MS] > first.metrics[FRAME_MS] ? second : first;
}
