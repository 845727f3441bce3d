/* Each scene of scenes/ shows what its first line says. */
#include "io/contact_runs.h"
#include "io/runs.h"
#include "support/crossings.h"

#include <glob.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SCENE(name) SCENE_DIR "/" name

static weft_world *load_scene(const char *path) {
    return load_with_model(path, WEFT_MODEL_PENALTY, NULL);
}

/* NULL leaves the scene's own setting. */
static weft_world *run_scene(const char *path, const char *integrator, const char *time) {
    weft_world *world = load_scene(path);
    if (integrator) assert_ok(weft_world_set_option(world, "integrator", integrator, &test_error));
    if (time) assert_ok(weft_world_set_option(world, "time", time, &test_error));
    run_to_end(world, path);
    return world;
}

static const double *position(const weft_world *world, int32_t id) {
    return weft_world_positions(world) + 3 * weft_world_find_particle(world, id);
}

static double distance(const double *from, const double *to) {
    return hypot(to[0] - from[0], to[1] - from[1]);
}

static weft_measures measures_of(weft_world *world) {
    weft_measures measures = WEFT_MEASURES_INIT;
    assert_ok(weft_world_measure(world, &measures, &test_error));
    return measures;
}

static void each_runs_and_has_true_jacobians(void **state) {
    (void)state;
    glob_t scenes;
    assert_int_equal(glob(SCENE("*.{yaml,xsp}"), GLOB_BRACE, NULL, &scenes), 0);
    for (size_t i = 0; i < scenes.gl_pathc; i++) {
        const char *path = scenes.gl_pathv[i];
        weft_world *world = load_coarsely(path);
        assert_string_equal(file_warnings, "");
        if (!SHORT_FORM || weft_world_particle_count(world) <= 1000)
            assert_jacobians_hold(world, path);
        if (weft_world_particle_count(world) > 100 &&
            weft_world_cloth_count(world) > 0) /* its start must do */
            assert_ok(
                weft_world_set_option(world, "time", SHORT_FORM ? "0.04" : "0.1", &test_error));
        run_to_end(world, path);
        weft_world_destroy(world);
    }
    globfree(&scenes);
}

static void those_for_xspringies_run_under_its_model_too(void **state) {
    (void)state;
    glob_t scenes;
    assert_int_equal(glob(SCENE("*.xsp"), 0, NULL, &scenes), 0);
    for (size_t i = 0; i < scenes.gl_pathc; i++) {
        weft_world *world = load_with_model(scenes.gl_pathv[i], WEFT_MODEL_XSPRINGIES, NULL);
        assert_jacobians_hold(world, scenes.gl_pathv[i]);
        run_to_end(world, scenes.gl_pathv[i]);
        weft_world_destroy(world);
    }
    globfree(&scenes);
}

static void the_spring_returns_every_second(void **state) {
    (void)state;
    weft_world *world = run_scene(SCENE("spring.yaml"), NULL, NULL);
    assert_true(position(world, 1)[0] == 0);
    assert_near(position(world, 1)[1], -1.5, 1e-3);
    weft_world_destroy(world);
}

static void drag_shortens_the_flight_of_lighter_balls(void **state) {
    (void)state;
    weft_world *world = run_scene(SCENE("cannonball.yaml"), NULL, "3");
    for (int32_t id = 0; id < 3; id++) {
        const double rate = 0.5 / particle_of(world, id).mass;
        assert_near(position(world, id)[0], 2 + 20 * (1 - exp(-3 * rate)) / rate, 1e-6);
    }
    assert_true(position(world, 2)[0] > 1.5 * position(world, 0)[0]);
    weft_world_destroy(world);
}

/* The small swing's period over the arithmetic-geometric mean of 1 and cos(amplitude / 2). */
static double period_of_pendulum(double length, double gravity, double amplitude) {
    double a = 1, b = cos(amplitude / 2);
    for (int i = 0; i < 8; i++) {
        const double mean = (a + b) / 2;
        b = sqrt(a * b);
        a = mean;
    }
    return 2 * M_PI * sqrt(length / gravity) / a;
}

/* The time between the bob's first and third passage under the pivot. */
static double measure_period(weft_world *world) {
    const double step = 0.025;
    double passages[3] = {0}, offset = position(world, 2)[0] - position(world, 1)[0];
    for (int i = 1, count = 0; i <= 800 && count < 3; i++) {
        assert_ok(weft_world_advance(world, i * step, &test_error));
        const double next = position(world, 2)[0] - position(world, 1)[0];
        if ((next > 0) != (offset > 0)) passages[count++] = step * (i - next / (next - offset));
        offset = next;
    }
    return passages[2] - passages[0];
}

/* The rod stretches by 2 parts in 10,000, which lengthens the period by about as much. */
static void the_simple_pendulum_has_the_exact_period(void **state) {
    (void)state;
    const double period = period_of_pendulum(250, 100, asin(0.6));
    const weft_springies_model models[] = {WEFT_MODEL_PENALTY, WEFT_MODEL_XSPRINGIES};
    for (size_t i = 0; i < COUNT_OF(models); i++) {
        weft_world *world = load_with_model(SCENE("simple-pendulum.xsp"), models[i], NULL);
        assert_near(measure_period(world), period, 3e-4 * period);
        weft_world_destroy(world);
    }
}

static void the_orbits_close(void **state) {
    (void)state;
    weft_world *start = load_scene(SCENE("orbit.xsp"));
    weft_world *half = run_scene(SCENE("orbit.xsp"), NULL, "10");
    weft_world *end = run_scene(SCENE("orbit.xsp"), NULL, NULL);
    assert_true(distance(position(start, 4), position(half, 4)) > 300);
    for (int32_t id = 2; id <= 4; id++)
        assert_between(distance(position(start, id), position(end, id)), 0, 0.01);
    weft_world_destroy(start);
    weft_world_destroy(half);
    weft_world_destroy(end);
}

static int64_t steps_taken(const weft_world *world) {
    weft_stats stats = WEFT_STATS_INIT;
    weft_world_get_stats(world, &stats);
    return stats.steps;
}

static void ode15s_wins_on_the_stiff_scene(void **state) {
    (void)state;
    weft_world *implicit = run_scene(SCENE("stiff.yaml"), NULL, "1");
    weft_world *explicit = run_scene(SCENE("stiff.yaml"), "ode45", "1");
    assert_true(20 * steps_taken(implicit) < steps_taken(explicit));
    assert_between(distance(position(implicit, 2), position(explicit, 2)), 0, 0.01);
    weft_world_destroy(implicit);
    weft_world_destroy(explicit);
}

static void every_explicit_method_runs_the_sheet(void **state) {
    (void)state;
    for (weft_integrator each = 0; weft_describe_integrator(each); each++) {
        const weft_integrator_info *info = weft_describe_integrator(each);
        if (info->implicit) continue;
        weft_world *world = run_scene(SCENE("sheet.yaml"), info->name, "0.6");
        assert_between(position(world, 95)[1], -1.4, -0.8);
        assert_between(measures_of(world).mean_strain, 0, 0.1);
        weft_world_destroy(world);
    }
}

static void the_bridge_shortens_above_and_stretches_below(void **state) {
    (void)state;
    const double bay = 54;
    weft_world *world = run_scene(SCENE("bridge.xsp"), NULL, "9"); /* the foot of the swing */
    assert_between(distance(position(world, 16), position(world, 17)), 0.7 * bay, 0.97 * bay);
    assert_between(distance(position(world, 5), position(world, 6)), 1.02 * bay, 1.3 * bay);
    weft_world_destroy(world);
}

static void the_jelly_squashes_and_recovers(void **state) {
    (void)state;
    weft_world *world = load_scene(SCENE("jelly.xsp"));
    double peak = 0;
    for (int32_t tenth = 1; tenth <= 140; tenth++) {
        assert_ok(weft_world_advance(world, tenth / 10.0, &test_error));
        peak = fmax(peak, measures_of(world).max_strain);
    }
    assert_between(peak, 0.2, 1);
    assert_between(measures_of(world).max_strain, 0, 0.05);
    weft_world_destroy(world);
}

static void the_shower_scatters(void **state) {
    (void)state;
    weft_world *world = run_scene(SCENE("shower.xsp"), NULL, NULL);
    int32_t scattered = 0; /* the drops start within 100 pixels of the middle */
    for (int32_t id = 1; id <= weft_world_particle_count(world); id++)
        scattered += !particle_of(world, id).fixed && fabs(position(world, id)[0] - 350) > 150;
    assert_true(scattered >= 15);
    weft_world_destroy(world);
}

static void the_water_parts_into_two_waves(void **state) {
    (void)state;
    const double level = 200;
    weft_world *world = run_scene(SCENE("water.xsp"), NULL, "2.4");
    assert_true(position(world, 21)[1] < level);
    assert_true(position(world, 21 - 12)[1] > level + 30);
    assert_true(position(world, 21 + 12)[1] > level + 30);
    weft_world_destroy(world);
}

/* Whether the ends of `edge` are on opposite sides of the line through `other`. */
static bool straddles(const weft_world *world, const weft_spring *edge, const weft_spring *other) {
    const double *from = position(world, other->between[0]);
    const double *to = position(world, other->between[1]);
    double product = 1;
    for (int32_t end = 0; end < 2; end++) {
        const double *x = position(world, edge->between[end]);
        product *= (to[0] - from[0]) * (x[1] - from[1]) - (to[1] - from[1]) * (x[0] - from[0]);
    }
    return product < -1e-12;
}

static int32_t count_crossings(const weft_world *world) {
    int32_t count = 0;
    for (int32_t i = 0; i < weft_world_spring_count(world); i++) {
        for (int32_t j = 0; j < i; j++) {
            const weft_spring first = spring_of(world, i), second = spring_of(world, j);
            count += straddles(world, &first, &second) && straddles(world, &second, &first);
        }
    }
    return count;
}

static void the_graph_untangles(void **state) {
    (void)state;
    weft_world *world = load_scene(SCENE("graph.yaml"));
    assert_true(count_crossings(world) > 50);
    run_to_end(world, "graph");
    assert_int_equal(count_crossings(world), 0);
    weft_world_destroy(world);
}

typedef struct extent {
    double low, high;
} extent;

static extent extent_along(const weft_world *world, int32_t axis) {
    extent all = {INFINITY, -INFINITY};
    for (int32_t id = 0; id < weft_world_particle_count(world); id++) {
        all.low = fmin(all.low, position(world, id)[axis]);
        all.high = fmax(all.high, position(world, id)[axis]);
    }
    return all;
}

/* A square bag of side 0.4 that cannot stretch is about half as thick when it is full. */
static void the_cushion_fills(void **state) {
    (void)state;
    weft_world *world = run_scene(SCENE("cushion.yaml"), NULL, "0.75");
    const extent heights = extent_along(world, 1);
    assert_between(heights.high - heights.low, 0.15, 0.26);
    weft_world_destroy(world);
}

/* The figure's neck starts 1.46 m up and its knees are at 0.49 m. A stride takes 1.1 s, and in it
 * each knee kicks the hem forward. */
static void the_dress_stays_on_the_walker(void **state) {
    (void)state;
    const bool is_full = wants_full_scenes();
    weft_world *world = (is_full ? load_scene : load_coarsely)(SCENE("walk.yaml"));
    extent front = {INFINITY, -INFINITY};
    for (int32_t tenth = 0; tenth <= (is_full ? 33 : 11); tenth++) {
        assert_ok(weft_world_advance(world, tenth / 10.0, &test_error));
        const extent heights = extent_along(world, 1);
        assert_near(heights.high, 1.45, 0.05);
        assert_near(heights.low, 0.49, 0.07);
        assert_int_equal(count_world_crossings(world), 0);
        const double reach = extent_along(world, 2).high;
        front = (extent){fmin(front.low, reach), fmax(front.high, reach)};
    }
    assert_between(front.high - front.low, 0.03, 0.3);
    assert_string_equal(file_warnings, "");
    weft_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_runs_and_has_true_jacobians),
        cmocka_unit_test(those_for_xspringies_run_under_its_model_too),
        cmocka_unit_test(the_spring_returns_every_second),
        cmocka_unit_test(drag_shortens_the_flight_of_lighter_balls),
        cmocka_unit_test(the_simple_pendulum_has_the_exact_period),
        cmocka_unit_test(the_orbits_close),
        cmocka_unit_test(ode15s_wins_on_the_stiff_scene),
        cmocka_unit_test(every_explicit_method_runs_the_sheet),
        cmocka_unit_test(the_bridge_shortens_above_and_stretches_below),
        cmocka_unit_test(the_jelly_squashes_and_recovers),
        cmocka_unit_test(the_shower_scatters),
        cmocka_unit_test(the_water_parts_into_two_waves),
        cmocka_unit_test(the_graph_untangles),
        cmocka_unit_test(the_cushion_fills),
        cmocka_unit_test(the_dress_stays_on_the_walker),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
