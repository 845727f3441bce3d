#include "check_gradients.h"

#include "comparison.h"
#include "progress.h"
#include "trial_run.h"

#include <math.h>
#include <stdio.h>

static const double smooth_limit = 1e-5, contact_limit = 1e-2;
static const double long_wait = 60; /* s */

static const char *const rough_causes[] = {"unconverged", "fail_safe", "impact", "pinch", "asleep"};
enum { CAUSE_COUNT = sizeof rough_causes / sizeof rough_causes[0] };

static const char *const verdict_keys[VERDICT_COUNT] = {"ok",       "no_effect", "differs",
                                                        "unsteady", "kink",      "not_compared"};
static const char *const verdict_names[VERDICT_COUNT] = {
    "ok",
    "no effect",
    "FAILED: they differ",
    "FAILED: inconclusive, as the differences are unsteady",
    "FAILED: at a kink, with no derivative",
    "FAILED: no difference can be taken"};

/* {cause: [frame]}, with only the causes that occur. */
static json_t *rough_frames(const weft_tape *tape) {
    weft_tape_info info = WEFT_TAPE_INFO_INIT;
    weft_tape_get_info(tape, &info);
    json_t *rough = json_object();
    for (int32_t cause = 0; cause < CAUSE_COUNT; cause++) {
        json_t *frames = json_array();
        for (int64_t frame = 0; frame < info.frames; frame++)
            if (weft_tape_frame_roughness(tape, frame) & (1U << cause))
                json_array_append_new(frames, json_integer(frame));
        if (json_array_size(frames) > 0) json_object_set(rough, rough_causes[cause], frames);
        json_decref(frames);
    }
    return rough;
}

static void print_rough_frames(json_t *rough) {
    if (json_object_size(rough) == 0) printf("no frame is rough\n");
    const char *cause = NULL;
    json_t *frames = NULL;
    json_object_foreach(rough, cause, frames) {
        printf("rough frames, %s:", cause);
        for (size_t i = 0; i < json_array_size(frames); i++)
            printf(" %" JSON_INTEGER_FORMAT, json_integer_value(json_array_get(frames, i)));
        putchar('\n');
    }
}

static void print_row(const comparison *compared) {
    const difference *nearest = &compared->nearest;
    char error[16] = "-";
    if (!isnan(compared->error)) snprintf(error, sizeof error, "%.1e", compared->error);
    printf("%-40s %14.6e %14.6e %8s  %s%s%s\n", nearest->varied->path, compared->adjoint,
           nearest->slope, error, verdict_names[compared->verdict],
           nearest->one_sided ? " (one-sided)" : "",
           compared->beside_kink ? " (beside a kink)" : "");
}

/* A number that is not finite becomes null. */
static json_t *row_as_json(const comparison *compared) {
    const difference *nearest = &compared->nearest;
    return json_pack("{s:s, s:o?, s:o?, s:o?, s:f, s:b, s:b, s:b, s:b, s:s}", "path",
                     nearest->varied->path, "adjoint", json_real(compared->adjoint), "difference",
                     json_real(nearest->slope), "error", json_real(compared->error), "step",
                     nearest->step, "one_sided", nearest->one_sided, "beside_kink",
                     compared->beside_kink, "no_effect", compared->verdict == NO_EFFECT, "passed",
                     compared->verdict < DIFFERS, "verdict", verdict_keys[compared->verdict]);
}

/* What to try after a failure. */
static void print_advice(const gradient_check *check, int32_t differing) {
    weft_tape_info info = WEFT_TAPE_INFO_INIT;
    weft_tape_get_info(check->tape, &info);
    int64_t smooth = 0;
    while (smooth < info.frames && weft_tape_frame_roughness(check->tape, smooth) == 0) smooth++;
    if (smooth < info.frames) {
        printf(
            "Through rough frames a gradient is only approximate; a smaller --dt may mend them.\n");
        if (smooth > 1)
            printf("--time %.9g checks the run before the first.\n",
                   weft_tape_frame_time(check->tape, smooth - 1));
    } else if (differing == 0) {
        printf("The run is too sensitive, or jumps with those values; try a shorter --time.\n");
    }
}

static exit_status conclude(const gradient_check *check, const trial_run *trial,
                            const options *given) {
    const bool prints_rows = !given->json && !given->quiet;
    if (prints_rows) printf("%-40s %14s %14s %8s\n", "gradient", "adjoint", "difference", "error");
    int32_t counts[VERDICT_COUNT] = {0};
    json_t *rows = json_array(), *rough = rough_frames(check->tape);
    for (int32_t i = 0; i < check->variations.count; i++) {
        const comparison *compared = &check->comparisons[i];
        counts[compared->verdict]++;
        json_array_append_new(rows, row_as_json(compared));
        if (prints_rows)
            print_row(compared);
        else if (compared->verdict >= DIFFERS)
            print_error("%s: %s", compared->nearest.varied->path, verdict_names[compared->verdict]);
    }
    const int32_t failures = check->variations.count - counts[AGREES] - counts[NO_EFFECT];
    if (prints_rows) {
        print_rough_frames(rough);
        printf("%d of %d passed over %.3g s of %.3g, with a tolerance of %g (%s contact); %d more "
               "had no effect\n",
               counts[AGREES], counts[AGREES] + failures, trial->time, trial->whole_time,
               check->limit, trial->has_contact ? "with" : "no", counts[NO_EFFECT]);
        if (failures > 0) print_advice(check, counts[DIFFERS]);
    }
    exit_status status = failures == 0 ? STATUS_SUCCESS : STATUS_FAILED;
    if (given->json)
        status = first_failure(
            status, print_json(json_pack(
                        "{s:b, s:f, s:f, s:f, s:b, s:O, s:O}", "passed", failures == 0, "time",
                        trial->time, "scene_time", trial->whole_time, "tolerance", check->limit,
                        "contact", trial->has_contact, "rough_frames", rough, "gradients", rows)));
    json_decref(rows);
    json_decref(rough);
    return status;
}

static weft_status run_check(gradient_check *check, trial_run *trial, const options *given,
                             weft_error *error) {
    weft_status status = prepare_runs(check->loss.start, given, trial, error);
    if (status != WEFT_OK) return status;
    check->loss.length = trial->length;
    check->limit = trial->has_contact ? contact_limit : smooth_limit;
    if (trial->time < trial->whole_time && !given->quiet)
        print_error("To be quick, this checks the first %.3g s of %.3g. --time sets that.",
                    trial->time, trial->whole_time);
    const double started = wall_seconds();
    status = record_run(check, error);
    const double run_seconds = wall_seconds() - started;
    weft_world_on_warning(check->loss.start, NULL, NULL); /* the other runs would repeat them */
    if (status == WEFT_OK) status = differentiate_run(check, error);
    if (status != WEFT_OK) return status;
    const int32_t runs = 2 * check->variations.count;
    if (runs * run_seconds > long_wait && !given->quiet)
        print_error("This takes %d runs or more, of %.1f s each. A shorter --time is quicker.",
                    runs, run_seconds);
    return compare_gradients(check, error);
}

exit_status check_gradients(weft_world *world, uint64_t seed, const options *given) {
    gradient_check check = {.loss = {.start = world, .seed = seed},
                            .shows_progress = !given->quiet};
    trial_run trial;
    weft_error error;
    exit_status status = report(run_check(&check, &trial, given, &error), &error);
    if (status == STATUS_SUCCESS) status = conclude(&check, &trial, given);
    gradient_check_release(&check);
    return status;
}
