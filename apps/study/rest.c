#include "study/rest.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_STEPS = 40, ITERATIONS = 8 };

static const double GROWTH = 1.5;
static const double SETTLED = 1e-4;   /* of the energy lost so far */
static const double ROUNDING = 1e-12; /* of an energy */
static const double NUDGE = 1e-4;     /* of the scene's scale of speed */

/* NaN on failure. */
static double total_energy(weft_world *world) {
    weft_measures measures = WEFT_MEASURES_INIT;
    if (weft_world_measure(world, &measures, NULL) != WEFT_OK) return NAN;
    return measures.kinetic_energy + measures.potential_energy;
}

double energy_gain(const energy_scale *scale, weft_world *world) {
    return (total_energy(world) - scale->rest) / (scale->start - scale->rest);
}

/* A step of backward Euler from a standstill only goes downhill. Returns the energy after it. */
static double creep(const study *s, weft_world *world, double step, const double *zeros) {
    weft_settings settings = WEFT_SETTINGS_INIT;
    settings.dt = step;
    settings.newton = ITERATIONS;
    settings.tolerance = 1e-9 * s->scales.size / step;
    if (weft_world_set_settings(world, &settings, NULL) != WEFT_OK ||
        weft_world_step(world, NULL) != WEFT_OK ||
        weft_world_set_state(world, NULL, zeros, NULL) != WEFT_OK)
        return NAN;
    return total_energy(world);
}

/* Returns the lowest energy on the way. */
static double settle(study *s, weft_world *world, const double *zeros) {
    study_check(s, weft_world_set_state(world, NULL, zeros, &s->error));
    const double first = total_energy(world);
    const double longest = fmax(s->scales.duration, 10 / s->scales.omega);
    double lowest = first, step = fmin(s->scales.dt, longest);
    for (int32_t i = 0; i < MOST_STEPS; i++) {
        const double drop = lowest - creep(s, world, step, zeros);
        if (isnan(drop)) break;
        lowest -= fmax(drop, 0);
        if (step == longest && drop <= SETTLED * (first - lowest)) return lowest;
        step = fmin(GROWTH * step, longest);
    }
    study_note(s, "The scene does not come to rest; the lowest energy reached stands for that.");
    return lowest;
}

/* Gives the particles small velocities with no pattern, which stir every mode. */
static void nudge(study *s, double *velocities) {
    const double speed = NUDGE * s->scales.omega * s->scales.size;
    for (int32_t i = 0; i < 3 * weft_world_particle_count(s->world); i++)
        if (i % 3 < weft_world_dimensions(s->world)) velocities[i] = speed * sin(1 + (double)i * i);
    study_check(s, weft_world_set_state(s->world, NULL, velocities, &s->error));
    study_note(s, "The scene starts at rest, so its particles get speeds up to %.2g m/s.", speed);
}

static bool is_at_rest(const energy_scale *scale) {
    return !(scale->start - scale->rest > ROUNDING * fabs(scale->start));
}

energy_scale find_energy_scale(study *s) {
    energy_scale scale = {NAN, total_energy(s->world)};
    double *velocities = study_allocate(s, (size_t)3 * weft_world_particle_count(s->world));
    weft_world *copy = study_copy_world(s);
    if (velocities && copy) {
        scale.rest = settle(s, copy, velocities);
        if (is_at_rest(&scale)) nudge(s, velocities);
        scale.start = total_energy(s->world);
        if (is_at_rest(&scale)) study_fail(s, WEFT_BAD_INPUT, "nothing in this scene can move");
    }
    weft_world_destroy(copy);
    free(velocities);
    return scale;
}
