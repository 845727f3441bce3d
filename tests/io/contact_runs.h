/* Scenes of contact: their meshes, runs that must stay clear, and what is measured on them. */
#ifndef WEFT_TESTS_CONTACT_RUNS_H
#define WEFT_TESTS_CONTACT_RUNS_H

#include "io/scratch.h"

/* The state of such a test is an override that chooses the integrator. */
#define UNDER(integrator, test)                                         \
    {                                                                   \
        .name = #test " (" integrator ")", .test_func = (test),         \
        .initial_state = (char[]){"simulation.integrator=" integrator}, \
    }
#define UNDER_BOTH(test) UNDER("backward-euler", test), UNDER("bdf2", test)

/* For a long test, beside short ones that take its code through both integrators. */
#if SHORT_FORM
#define UNDER_BOTH_OR(integrator, test) UNDER(integrator, test)
#else
#define UNDER_BOTH_OR(integrator, test) UNDER_BOTH(test)
#endif

/* Whether WEFT_FULL_SCENES is set. */
bool wants_full_scenes(void);

/* Loads the scene that printf would write, with the state's override. Its warnings, those of its
 * steps too, go to `file_warnings`. */
weft_world *load_under(void **state, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Closed meshes about the origin. The pole lies along z. */
void write_box(const char *path, double x, double y, double z);
void write_ball(const char *path, double radius);
void write_pole(const char *path, double radius, double length);

/* A level square of 2 m at y = 0. */
void write_floor(const char *path);

/* Advances by 1/60 s. Nothing may cross or be inside a solid then, by the tests' own geometry. */
void advance_clear(weft_world *world);

/* The same in each frame up to a time, and without a warning. */
void stay_clear_until(weft_world *world, double time);

/* Of their positions and velocities. */
void assert_same_bits(const weft_world *a, const weft_world *b);

/* Advances the world of load_under by some seconds. A clone, and a new world that is given a
 * checkpoint's bytes, must go on as it does. */
void assert_copies_go_on_alike(void **state, weft_world *world, double by);

typedef struct spread {
    double low, mean, high;
} spread;

/* Of one component of the world's positions or velocities, over a cloth. */
spread spread_of(const weft_world *world, const double *array, int32_t cloth, int32_t axis);

/* Of the first cloth's y. */
spread heights_of(const weft_world *world);

/* The l / rest - 1 that this share of the first cloth's edges do not exceed. */
double stretch_quantile(const weft_world *world, double share);

weft_measures measure(weft_world *world);
double total_energy(weft_world *world);
double top_speed(const weft_world *world);

#endif
