#include "differences.h"

#include "report.h"

#include <math.h>
#include <stdlib.h>

double loss_of_frame(const seeded_loss *loss, const weft_loss_frame *frame) {
    const double *const states[] = {frame->positions, frame->velocities};
    double *const derivatives[] = {frame->by_positions, frame->by_velocities};
    const int64_t count = 3 * (int64_t)weft_world_particle_count(loss->start);
    double sum = 0;
    for (int32_t part = 0; part < (frame->frame > 0 ? 2 : 1); part++)
        for (int64_t i = 0; i < count; i++) {
            const double phase = 2 * M_PI * seeded_number(loss->seed, 2 * frame->frame + part, i);
            const double angle = states[part][i] / loss->length;
            sum += 2 * cos(phase + angle / 2) * sin(angle / 2);
            if (derivatives[part]) derivatives[part][i] = cos(phase + angle) / loss->length;
        }
    return sum;
}

/* Makes the worlds at t = step and -step, or else at step and 2 step, of either sign. */
static bool make_pair(const seeded_loss *loss, difference *taken, weft_world *pair[2]) {
    pair[0] = variation_apply(taken->varied, loss->start, taken->step);
    if (!pair[0]) {
        taken->step = -taken->step;
        pair[0] = variation_apply(taken->varied, loss->start, taken->step);
    }
    if (!pair[0]) return false;
    pair[1] = variation_apply(taken->varied, loss->start, -taken->step);
    taken->one_sided = !pair[1];
    if (!pair[1]) pair[1] = variation_apply(taken->varied, loss->start, 2 * taken->step);
    if (!pair[1]) weft_world_destroy(pair[0]);
    return pair[1] != NULL;
}

typedef struct runs {
    int32_t count;
    weft_world **worlds;
    double *until, *losses;
    weft_status *statuses;
} runs;

static weft_status run_all(const seeded_loss *loss, const runs *all, weft_error *error) {
    weft_settings settings = WEFT_SETTINGS_INIT;
    weft_world_get_settings(loss->start, &settings);
    weft_batch_options batch = WEFT_BATCH_OPTIONS_INIT;
    batch.threads = settings.threads;
    for (int64_t frame = 0; frame < weft_world_frame_count(loss->start); frame++) {
        const double time = weft_world_frame_time(loss->start, frame);
        for (int32_t i = 0; i < all->count; i++)
            all->until[i] = isnan(all->losses[i]) ? weft_world_time(all->worlds[i]) : time;
        const weft_status status = weft_worlds_advance(all->worlds, all->count, all->until, &batch,
                                                       all->statuses, NULL, error);
        if (status != WEFT_OK && status != WEFT_DIVERGED) return status;
        for (int32_t i = 0; i < all->count; i++) {
            const weft_loss_frame state = {.frame = frame,
                                           .positions = weft_world_positions(all->worlds[i]),
                                           .velocities = weft_world_velocities(all->worlds[i])};
            all->losses[i] += all->statuses[i] == WEFT_OK ? loss_of_frame(loss, &state) : NAN;
        }
    }
    return WEFT_OK;
}

static weft_status take_with(const seeded_loss *loss, difference *differences, int32_t count,
                             runs *all, weft_error *error) {
    for (difference *each = differences; each < differences + count; each++) {
        const bool made = make_pair(loss, each, &all->worlds[all->count]);
        each->slope = made ? 0 : NAN;
        if (made) all->count += 2;
    }
    const weft_status status = run_all(loss, all, error);
    const double *pair = all->losses;
    for (difference *each = differences; each < differences + count; each++) {
        if (isnan(each->slope)) continue;
        const double change = each->one_sided
                                  ? 4 * (pair[0] - loss->value) - (pair[1] - loss->value)
                                  : pair[0] - pair[1];
        each->slope = change / (2 * each->step);
        each->bend = each->one_sided ? NAN : (pair[0] + pair[1] - 2 * loss->value) / each->step;
        pair += 2;
    }
    for (int32_t i = 0; i < all->count; i++) weft_world_destroy(all->worlds[i]);
    return status;
}

weft_status take_differences(const seeded_loss *loss, difference *differences, int32_t count,
                             weft_error *error) {
    const size_t most = 2 * (size_t)count;
    runs all = {.worlds = calloc(most, sizeof(weft_world *)),
                .until = calloc(most, sizeof *all.until),
                .losses = calloc(most, sizeof *all.losses),
                .statuses = calloc(most, sizeof *all.statuses)};
    const weft_status status = all.worlds && all.until && all.losses && all.statuses
                                   ? take_with(loss, differences, count, &all, error)
                                   : out_of_memory(error);
    free(all.worlds);
    free(all.until);
    free(all.losses);
    free(all.statuses);
    return status;
}
