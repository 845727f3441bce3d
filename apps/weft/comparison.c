#include "comparison.h"

#include "progress.h"
#include "report.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Of a variation's scale. */
static const double relative_steps[STEP_COUNT] = {1e-1, 1e-2, 1e-3, 1e-4, 1e-5, 1e-6, 1e-7, 1e-8};

/* The first step should change the loss by this share: well over the solves' noise. */
static const double first_effect = 1e-7;

/* A variation has no effect if, at its whole scale, it changes the loss by less than this share. */
static const double least_effect = 1e-9;

/* Of the scale too: how far from a kink a run is taken to be clear of it. */
static const double kink_clearance = 1e-3;

weft_status record_run(gradient_check *check, weft_error *error) {
    weft_world *world = NULL;
    weft_status status = weft_world_clone(check->loss.start, &world, error);
    if (status == WEFT_OK) status = weft_tape_create(world, WEFT_AUTO, &check->tape, error);
    const int64_t frames = weft_world_frame_count(check->loss.start);
    progress bar = progress_start(check->shows_progress);
    bar.label = "recording ";
    for (int64_t frame = 0; frame < frames && status == WEFT_OK; frame++) {
        status = weft_tape_advance(check->tape, world, weft_world_frame_time(world, frame), error);
        progress_show(&bar, (double)frame / (double)frames);
    }
    if (status == WEFT_OK)
        check->loss_size = sqrt(6.0 * (double)frames * weft_world_particle_count(world));
    weft_world_destroy(world);
    return status;
}

/* The tape may have frames between those of the run, which the loss leaves out. */
static void take_loss(void *user, const weft_loss_frame *frame) {
    seeded_loss *loss = &((gradient_check *)user)->loss;
    weft_loss_frame numbered = *frame;
    numbered.frame = frame->frame < weft_world_frame_count(loss->start)
                         ? frame->frame
                         : weft_world_frame_count(loss->start) - 1;
    if (weft_world_frame_time(loss->start, numbered.frame) == frame->time)
        loss->value += loss_of_frame(loss, &numbered);
}

static void take_gradient(void *user, const char *path, const double *numbers, int64_t count) {
    variations_add(&((gradient_check *)user)->variations, path, numbers, count);
}

weft_status differentiate_run(gradient_check *check, weft_error *error) {
    check->variations = (variation_list){
        .start = check->loss.start, .seed = check->loss.seed, .length = check->loss.length};
    weft_backward backward = WEFT_BACKWARD_INIT;
    backward.loss = take_loss;
    backward.receive = take_gradient;
    backward.user = check;
    const weft_status status = weft_tape_backward(check->tape, &backward, error);
    if (status != WEFT_OK) return status;
    check->comparisons = calloc(check->variations.count + 1, sizeof *check->comparisons);
    if (!check->comparisons || check->variations.lacks_memory) return out_of_memory(error);
    for (int32_t i = 0; i < check->variations.count; i++)
        check->comparisons[i] =
            (comparison){.nearest = {.varied = &check->variations.items[i], .slope = NAN},
                         .adjoint = check->variations.items[i].adjoint,
                         .error = NAN,
                         .verdict = NOT_COMPARED};
    return WEFT_OK;
}

static bool is_open(const comparison *compared) {
    return compared->verdict >= DIFFERS && compared->verdict != AT_KINK &&
           compared->steps_tried < STEP_COUNT;
}

static double least_slope(const gradient_check *check, const variation *varied) {
    return least_effect * check->loss_size / varied->scale;
}

/* Where the loss is sensitive, this is what would change it by its own size. */
static double scale_of(const gradient_check *check, const variation *varied) {
    return fmin(varied->scale, check->loss_size / fabs(varied->adjoint));
}

static bool was_tried(const comparison *compared, double step) {
    for (int32_t i = 0; i < compared->steps_tried; i++)
        if (fabs(compared->tried[i].step) == step) return true;
    return false;
}

/* Of the steps that are left, the one nearest to the best so far. Where the loss seems to be
 * indifferent, that starts with the longest. */
static difference next_difference(const gradient_check *check, const comparison *compared) {
    const variation *varied = compared->nearest.varied;
    const double scale = scale_of(check, varied);
    const double aim = compared->nearest.step != 0
                           ? fabs(compared->nearest.step)
                           : fmin(first_effect * check->loss_size / fabs(varied->adjoint), scale);
    difference next = {.varied = varied};
    for (int32_t i = 0; i < STEP_COUNT; i++) {
        const double step = relative_steps[i] * scale;
        if (!was_tried(compared, step) &&
            (next.step == 0 || fabs(log(step / aim)) < fabs(log(next.step / aim))))
            next.step = step;
    }
    return next;
}

/* A bend that stays as the step changes is a kink: curvature's would grow with the step, and that
 * of noise would shrink. */
static bool shows_kink(const gradient_check *check, const comparison *compared,
                       const difference *taken) {
    return compared->steps_tried > 0 && fabs(taken->bend) > check->limit * fabs(taken->slope) &&
           fabs(taken->bend - compared->tried[compared->steps_tried - 1].bend) <
               0.05 * fabs(taken->bend);
}

/* From two steps of which one is ten times the other, Richardson's extrapolation removes the error
 * of the second order. NaN for any other two. */
static double extrapolate(const difference *a, const difference *b) {
    const difference *fine = fabs(a->step) < fabs(b->step) ? a : b, *coarse = fine == a ? b : a;
    if (a->one_sided != b->one_sided || round(coarse->step / fine->step) != 10) return NAN;
    return fine->slope + (fine->slope - coarse->slope) / 99;
}

/* Whether two differences are ten times as near to each other as any is to the adjoint. */
static bool is_steady(const comparison *compared) {
    const double miss = fabs(compared->adjoint - compared->nearest.slope);
    for (int32_t i = 0; i < compared->steps_tried; i++)
        for (int32_t j = 0; j < i; j++)
            if (10 * fabs(compared->tried[i].slope - compared->tried[j].slope) < miss) return true;
    return !isfinite(compared->adjoint);
}

static void judge(const gradient_check *check, comparison *compared, difference taken) {
    const double adjoint = taken.varied->adjoint;
    const bool is_kink = shows_kink(check, compared, &taken);
    compared->tried[compared->steps_tried++] = taken;
    if (isnan(taken.slope)) return;
    for (int32_t i = 0, last = compared->steps_tried - 1; i < last; i++) {
        const double extrapolated = extrapolate(&compared->tried[i], &compared->tried[last]);
        if (fabs(extrapolated - adjoint) < fabs(taken.slope - adjoint)) taken.slope = extrapolated;
    }
    const double size = fmax(fabs(adjoint), fabs(taken.slope));
    const bool is_idle = isfinite(adjoint) && size < least_slope(check, taken.varied);
    const double error = is_idle ? NAN : fabs(adjoint - taken.slope) / size;
    if (!(error >= compared->error)) {
        compared->nearest = taken;
        compared->error = error;
    }
    if (is_idle)
        compared->verdict = NO_EFFECT;
    else if (error <= check->limit)
        compared->verdict = AGREES;
    else if (is_kink)
        compared->verdict = AT_KINK;
    else
        compared->verdict = is_steady(compared) ? DIFFERS : UNSTEADY;
}

/* Each round takes one more difference for the first few that are open. */
static weft_status take_rounds(gradient_check *check, weft_error *error) {
    const int32_t most = (weft_available_cores() + 1) / 2, total = check->variations.count;
    difference *round = calloc(most, sizeof *round);
    weft_status status = round ? WEFT_OK : out_of_memory(error);
    progress bar = progress_start(check->shows_progress);
    bar.label = "comparing ";
    while (round && status == WEFT_OK) {
        int32_t count = 0, settled = 0;
        for (const comparison *each = check->comparisons; each < check->comparisons + total; each++)
            if (!is_open(each))
                settled++;
            else if (count < most)
                round[count++] = next_difference(check, each);
        if (count == 0) break;
        progress_show(&bar, (double)settled / total);
        status = take_differences(&check->loss, round, count, error);
        for (int32_t i = 0; i < count; i++)
            judge(check, &check->comparisons[round[i].varied - check->variations.items], round[i]);
    }
    progress_erase();
    free(round);
    return status;
}

static weft_status compare_beside_kink(const gradient_check *check, comparison *compared,
                                       weft_error *error) {
    const variation *varied = compared->nearest.varied;
    gradient_check beside = {.loss = check->loss, .limit = check->limit};
    beside.loss.value = 0;
    beside.loss.start =
        variation_apply(varied, check->loss.start, kink_clearance * scale_of(check, varied));
    if (!beside.loss.start) return WEFT_OK;
    weft_status status = record_run(&beside, error);
    if (status == WEFT_OK) status = differentiate_run(&beside, error);
    const comparison *same = NULL;
    for (int32_t i = 0; status == WEFT_OK && i < beside.variations.count; i++)
        if (strcmp(beside.variations.items[i].path, varied->path) == 0) {
            beside.variations.items[i].scale = varied->scale;
            same = &beside.comparisons[i];
        } else {
            beside.comparisons[i].steps_tried = STEP_COUNT;
        }
    if (same) status = take_rounds(&beside, error);
    if (same && status == WEFT_OK) {
        *compared = *same;
        compared->nearest.varied = varied;
        compared->beside_kink = true;
    }
    weft_world_destroy(beside.loss.start);
    gradient_check_release(&beside);
    return status;
}

weft_status compare_gradients(gradient_check *check, weft_error *error) {
    weft_status status = take_rounds(check, error);
    for (int32_t i = 0; status == WEFT_OK && i < check->variations.count; i++)
        if (check->comparisons[i].verdict == AT_KINK)
            status = compare_beside_kink(check, &check->comparisons[i], error);
    return status;
}

void gradient_check_release(gradient_check *check) {
    free(check->comparisons);
    variations_release(&check->variations);
    weft_tape_destroy(check->tape);
}
