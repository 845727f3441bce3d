/* What makes a fabric behave as real cloth: wrinkles, a grain, readings and eddies. The scenes are
 * short forms, unless WEFT_FULL_SCENES is set. */
#include "io/runs.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void advance(weft_world *world, double until) {
    assert_ok(weft_world_advance(world, until, &test_error));
}

static weft_fabric fabric_of(const char *text) {
    char scene[300];
    snprintf(scene, sizeof scene, "cloth: [{grid: {count: [2, 2]}, fabric: %s}]", text);
    weft_world *world = load_text("a.yaml", scene, NULL);
    weft_fabric fabric = WEFT_FABRIC_INIT;
    assert_ok(weft_world_get_fabric(world, 0, 0, &fabric, &test_error));
    weft_world_destroy(world);
    return fabric;
}

static void readings_convert_by_their_units(void **state) {
    (void)state;
    const weft_fabric fast =
        fabric_of("{fast: {weight: 180, e100: [2, 12], b: [10, 4], g: 30}, damping: 0.01}");
    assert_near(fast.density, 0.18, 1e-15);
    assert_near(fast.stretch[0], 98.07 / 0.02, 1e-9);
    assert_near(fast.stretch[1], 98.07 / 0.12, 1e-9);
    assert_near(fast.bending, 5.5e-6, 1e-15);
    assert_near(fast.weft_bending, 2.2e-6, 1e-15);
    assert_true(fast.shear == 30 && fast.damping == 0.01 && fast.strain_limit >= 0.12);
    const weft_fabric kes = fabric_of("{kes: {weight: 180, emt: 10, b: 0.1, g: 1, t0: 0.5}}");
    assert_near(kes.stretch[1], 4903, 1e-9);
    assert_near(kes.shear, 57.3, 0.01);
    assert_near(kes.bending, 1e-5 * 2.6 * 0.55, 1e-15);
    assert_true(kes.weft_bending == 0 && kes.thickness == 0.5e-3);
#define CLOTH "cloth:\n- grid: {}\n  fabric:\n    "
    static const refusal cases[] = {
        {CLOTH "fast: {weight: 180, e100: 2, b: 1}", "a.yaml:4", "'g'"},
        {CLOTH "fast: {weight: 180, e100: [2, 0], b: 1, g: 1}", "a.yaml:4",
         "e100 must be positive"},
        {CLOTH "fast: {weight: 1}\n    kes: {weight: 1}", "a.yaml:5", "not both"}};
    assert_texts_refused("a.yaml", cases, COUNT_OF(cases));
}

/* Of a strip with 10 cm of overhang, whose length is along the grid's u or its v. */
static double dip_of(bool along_weft) {
    char scene[500];
    snprintf(scene, sizeof scene,
             "simulation: {dt: 0.1}\ncloth:\n- grid: {%s, origin: [-0.02, 0, 0]}\n"
             "  fabric: {density: 0.15, stretch: 1000, poisson: 0, bending: [1.8375e-4, 4.9e-4]}\n"
             "  pins: [{box: {min: [-1, -1, -1], max: [1e-6, 1, 1]}}]\n",
             along_weft ? "count: [6, 31], size: [0.02, 0.12], u: [0, 0, 1], v: [1, 0, 0]"
                        : "count: [31, 6], size: [0.12, 0.02]");
    weft_world *world = load_text("a.yaml", scene, NULL);
    advance(world, 5);
    const weft_particle tip = particle_of(world, 31 * 6 - 1);
    weft_world_destroy(world);
    return atan2(-tip.position[1], tip.position[0]) * 180 / M_PI;
}

/* density g L^3 / bending is 8 and 3, for which the elastica dips by these angles. */
static void strips_dip_by_their_own_bending(void **state) {
    (void)state;
    assert_near(dip_of(false), 41.5, 0.5);
    assert_near(dip_of(true), atan(0.3646) * 180 / M_PI, 0.5);
}

/* J/m^2 of a small square whose strain is e along a direction at this angle to the warp, and
 * `across` at right angles to that. */
static double energy_under(const char *fabric, double angle, double along, double across) {
    char scene[300];
    snprintf(
        scene, sizeof scene,
        "gravity: [0, 0, 0]\ncloth: [{grid: {count: [2, 2], size: [0.001, 0.001]}, fabric: %s}]",
        fabric);
    weft_world *world = load_text("a.yaml", scene, NULL);
    double x[4][3] = {{0}};
    for (int32_t id = 0; id < 4; id++) {
        const weft_particle at = particle_of(world, id);
        x[id][0] = (1 + along) * (cos(angle) * at.position[0] + sin(angle) * at.position[2]);
        x[id][2] = (1 + across) * (cos(angle) * at.position[2] - sin(angle) * at.position[0]);
    }
    assert_ok(weft_world_set_state(world, &x[0][0], NULL, &test_error));
    weft_measures measures = WEFT_MEASURES_INIT;
    assert_ok(weft_world_measure(world, &measures, &test_error));
    weft_world_destroy(world);
    return measures.potential_energy / 1e-6;
}

/* Tension field theory: the least of Hooke's energy over all wrinkles, by trying every direction.
 */
static double relaxed_energy(double angle, double along, double across) {
    const double c = cos(angle), s = sin(angle), moduli[3] = {400, 2000, 4 * 30};
    const double e[3] = {along * c * c + across * s * s, along * s * s + across * c * c,
                         (along - across) * c * s};
    double least = INFINITY;
    for (int32_t i = 0; i < 3600; i++) {
        const double u = cos(M_PI * i / 3600), v = sin(M_PI * i / 3600),
                     n[3] = {u * u, v * v, u * v};
        double stress = 0, stiffness = 0, hooke = 0;
        for (int32_t k = 0; k < 3; k++) {
            stress += moduli[k] * e[k] * n[k];
            stiffness += moduli[k] * n[k] * n[k];
            hooke += moduli[k] * e[k] * e[k];
        }
        least = fmin(least, (hooke - fmin(stress, 0) * stress / stiffness) / 2);
    }
    return least;
}

static void wrinkles_relieve_a_woven_in_any_direction(void **state) {
    (void)state;
    const char *woven = "{stretch: [400, 2000], shear: 30, poisson: 0, bending: 0}";
    for (int32_t i = 0; i < 8; i++) {
        const double expected = relaxed_energy(0.2 * i, 0.004, -0.008);
        assert_near(energy_under(woven, 0.2 * i, 0.004, -0.008), expected, 0.002 * expected);
        assert_between(energy_under(woven, 0.2 * i, -0.004, -0.008), 0, 2e-6);
    }
}

static void a_banner_folds_and_does_not_shrink(void **state) {
    (void)state;
    enum { COLUMNS = 45, ROWS = 30 };
    weft_world *world = load_text("a.yaml",
                                  "simulation: {integrator: bdf2, dt: 1/120}\n"
                                  "wind: {velocity: [8, 0, 0.8], gusts: {strength: 0.3}}\n"
                                  "cloth: [{grid: {count: [45, 30], size: [1.5, 1], v: [0, 1, 0]}, "
                                  "fabric: polyester, pins: [{edge: u0}]}]\n",
                                  NULL);
    /* It is shortest as it first sags, at 0.4 s. */
    const int32_t usual_frames = SHORT_FORM ? 6 : 27;
    for (int32_t frame = 1; frame <= (getenv("WEFT_FULL_SCENES") ? 120 : usual_frames); frame++) {
        advance(world, frame / 60.0);
        const double(*x)[3] = (const double(*)[3])weft_world_positions(world);
        double height = 0;
        for (int32_t i = COLUMNS; i < COLUMNS * ROWS; i++)
            height += hypot(hypot(x[i][0] - x[i - COLUMNS][0], x[i][1] - x[i - COLUMNS][1]),
                            x[i][2] - x[i - COLUMNS][2]) /
                      COLUMNS;
        assert_between(height, 0.97, 1.01);
    }
    weft_world_destroy(world);
}

static double hem_radius(const char *fabric) {
    enum { SIDE = 41 };
    char scene[300];
    snprintf(scene, sizeof scene,
             "wind: {}\ncolliders: [{sphere: {radius: 0.1}, friction: 0.8}]\n"
             "cloth: [{grid: {count: [41, 41], size: [0.56, 0.56], origin: [-0.28, 0.11, -0.28]}, "
             "fabric: %s}]",
             fabric);
    weft_world *world = load_text("a.yaml", scene, NULL);
    advance(world, 3);
    double sum = 0;
    for (int32_t j = 0; j < SIDE; j++)
        for (int32_t i = 0; i < SIDE; i += j == 0 || j == SIDE - 1 ? 1 : SIDE - 1) {
            const weft_particle at = particle_of(world, j * SIDE + i);
            sum += hypot(at.position[0], at.position[2]);
        }
    weft_world_destroy(world);
    return sum / (4 * (SIDE - 1));
}

/* Cusick's test is its short form. */
static void silk_hangs_closest(void **state) {
    (void)state;
    if (!getenv("WEFT_FULL_SCENES")) skip();
    const double silk = hem_radius("silk"), wool = hem_radius("wool"), denim = hem_radius("denim");
    print_message("silk %.0f, wool %.0f and denim %.0f mm\n", 1e3 * silk, 1e3 * wool, 1e3 * denim);
    assert_true(silk < wool && wool < denim);
}

enum { PROBES = 20 * 20 };

/* With only tangential drag, a flat sheet at rest shows the air's velocity along it. */
static void sample_air(const char *seed, double air[PROBES][3]) {
    weft_world *world =
        load_text("a.yaml",
                  "gravity: [0, 0, 0]\nwind: {velocity: [5, 0, 0], normal: 0, tangential: 1, "
                  "turbulence: {strength: 0.2, size: 0.1}}\n"
                  "cloth: [{grid: {count: [20, 20], size: [7.3, 7.3]}, springs: {density: 1}}]",
                  (const char *[]){seed, NULL});
    assert_ok(weft_world_accelerations(world, &air[0][0], &test_error));
    weft_world_destroy(world);
}

static void eddies_have_their_strength_and_follow_their_seed(void **state) {
    (void)state;
    static double air[PROBES][3], again[PROBES][3];
    double mean = 0, mean_square = 0;
    for (int32_t seed = 0; seed < 30; seed++) {
        char override[40];
        snprintf(override, sizeof override, "wind.turbulence.seed=%d", seed);
        sample_air(override, air);
        assert_memory_not_equal(air, again, sizeof air);
        sample_air(override, again);
        assert_memory_equal(air, again, sizeof air);
        for (int32_t i = 0; i < PROBES; i++) {
            mean += air[i][0] / (30 * PROBES);
            mean_square += (pow(air[i][0] - 5, 2) + pow(air[i][2], 2)) / (30 * PROBES);
        }
    }
    assert_near(mean, 5, 0.03);
    assert_near(mean_square, 2.0 / 3, 0.07); /* two of the three parts of (1 m/s)^2 */
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(readings_convert_by_their_units),
        cmocka_unit_test(strips_dip_by_their_own_bending),
        cmocka_unit_test(wrinkles_relieve_a_woven_in_any_direction),
        cmocka_unit_test(a_banner_folds_and_does_not_shrink),
        cmocka_unit_test(silk_hangs_closest),
        cmocka_unit_test(eddies_have_their_strength_and_follow_their_seed),
    };
    return run_in_scratch(tests);
}
