#include "check_gradients.h"

#include "comparison.h"
#include "progress.h"

#include <fnmatch.h>
#include <math.h>
#include <stdio.h>

static const double smooth_limit = 1e-5, contact_limit = 1e-2;
static const double tight_tolerance = 1e-10; /* m/s, in a scene that is a metre wide */
static const double long_wait = 60;          /* s */
enum { NEWTON_ITERATIONS = 200 };

static const char *const rough_causes[] = {"unconverged", "fail_safe", "impact", "pinch", "asleep"};
enum { CAUSE_COUNT = sizeof rough_causes / sizeof rough_causes[0] };

static const char *const verdict_names[] = {"ok", "no effect", "FAILED: they differ",
                                            "FAILED: at a kink, with no derivative",
                                            "FAILED: no difference can be taken"};

static bool is_given(const options *given, const char *key) {
    char pattern[64];
    snprintf(pattern, sizeof pattern, "simulation[.=]*%s*", key);
    for (int32_t i = 0; i < given->overrides.count; i++)
        if (fnmatch(pattern, given->overrides.words[i], 0) == 0) return true;
    return options_setting(given, key) != NULL;
}

/* The largest coordinate, or 1 m. */
static double length_of(const weft_world *world) {
    const double *positions = weft_world_positions(world);
    double length = 1;
    for (int64_t i = 0; i < 3 * (int64_t)weft_world_particle_count(world); i++)
        length = fmax(length, fabs(positions[i]));
    return length;
}

static weft_status tighten(const seeded_loss *loss, const options *given, weft_error *error) {
    weft_world *world = loss->start;
    weft_settings settings = WEFT_SETTINGS_INIT;
    weft_world_get_settings(world, &settings);
    if (!is_given(given, "tolerance")) settings.tolerance = tight_tolerance * loss->length;
    if (!is_given(given, "newton")) settings.newton = NEWTON_ITERATIONS;
    return weft_world_set_settings(world, &settings, error);
}

/* It takes a run of its own, since a contact may come and go between two frames. */
static weft_status choose_limit(gradient_check *check, weft_error *error) {
    weft_world *world = NULL;
    weft_status status = weft_world_clone(check->loss.start, &world, error);
    if (status != WEFT_OK) return status;
    const double end = weft_world_frame_time(world, weft_world_frame_count(world) - 1);
    int32_t contacts = 0;
    while (status == WEFT_OK && contacts == 0 && weft_world_time(world) < end) {
        const double step = weft_world_step_size(world);
        status = weft_world_preroll_left(world) > 0
                     ? weft_world_preroll(world, step, error)
                     : weft_world_advance(world, fmin(weft_world_time(world) + step, end), error);
        if (status == WEFT_OK) status = weft_world_get_contacts(world, NULL, 0, &contacts, error);
    }
    weft_world_destroy(world);
    check->limit = contacts > 0 ? contact_limit : smooth_limit;
    return status;
}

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
    return json_pack("{s:s, s:o?, s:o?, s:o?, s:f, s:b, s:b, s:b, s:b}", "path",
                     nearest->varied->path, "adjoint", json_real(compared->adjoint), "difference",
                     json_real(nearest->slope), "error", json_real(compared->error), "step",
                     nearest->step, "one_sided", nearest->one_sided, "beside_kink",
                     compared->beside_kink, "no_effect", compared->verdict == NO_EFFECT, "passed",
                     compared->verdict < DIFFERS);
}

static exit_status conclude(const gradient_check *check, const options *given) {
    const bool has_contact = check->limit == contact_limit;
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
    const int32_t failures = counts[DIFFERS] + counts[AT_KINK] + counts[NOT_COMPARED];
    if (prints_rows) {
        print_rough_frames(rough);
        printf("%d of %d passed, with a tolerance of %g (%s contact); %d more had no effect\n",
               counts[AGREES], counts[AGREES] + failures, check->limit, has_contact ? "with" : "no",
               counts[NO_EFFECT]);
    }
    exit_status status = failures == 0 ? STATUS_SUCCESS : STATUS_FAILED;
    if (given->json)
        status = first_failure(
            status, print_json(json_pack("{s:b, s:f, s:b, s:O, s:O}", "passed", failures == 0,
                                         "tolerance", check->limit, "contact", has_contact,
                                         "rough_frames", rough, "gradients", rows)));
    json_decref(rows);
    json_decref(rough);
    return status;
}

static weft_status run_check(gradient_check *check, const options *given, weft_error *error) {
    weft_status status = tighten(&check->loss, given, error);
    const double started = wall_seconds();
    if (status == WEFT_OK) status = record_run(check, error);
    const double run_seconds = wall_seconds() - started;
    weft_world_on_warning(check->loss.start, NULL, NULL); /* the other runs would repeat them */
    if (status == WEFT_OK) status = choose_limit(check, error);
    if (status == WEFT_OK) status = differentiate_run(check, error);
    if (status != WEFT_OK) return status;
    const int32_t runs = 2 * check->variations.count;
    if (runs * run_seconds > long_wait && !given->quiet)
        print_error("This takes %d runs or more, of %.1f s each. A shorter --time is quicker.",
                    runs, run_seconds);
    return compare_gradients(check, error);
}

exit_status check_gradients(weft_world *world, uint64_t seed, const options *given) {
    gradient_check check = {.loss = {.start = world, .seed = seed, .length = length_of(world)},
                            .shows_progress = !given->quiet};
    weft_error error;
    exit_status status = report(run_check(&check, given, &error), &error);
    if (status == STATUS_SUCCESS) status = conclude(&check, given);
    gradient_check_release(&check);
    return status;
}
