/* A world on the card as a program uses it: edits, failures and repeatability. */
#include "gpu/twins.h"

#include <dlfcn.h>
#include <math.h>

#define HUNG GRID "  pins: [{corners: [0, 1]}]\n"
#define BUSY                                                           \
    GRID "  pins: [{corners: [0], motion: {velocity: [0, 0.2, 0]}}]\n" \
         "wind: {velocity: [4, 0, 1], gusts: {strength: 0.5, period: 0.1}}\n"
#define BALL "colliders: [sphere: {center: [0.4, -0.21, 0.3], radius: 0.2}]\n"

static void assert_same_bits(const weft_world *a, const weft_world *b) {
    const size_t size = weft_world_particle_count(a) * sizeof(double[3]);
    assert_memory_equal(weft_world_positions(a), weft_world_positions(b), size);
    assert_memory_equal(weft_world_velocities(a), weft_world_velocities(b), size);
}

/* The second keeps its state on the card, and is looked at only now and then. */
static void two_runs_give_identical_bits(void **state) {
    (void)state;
    static const char *const scenes[] = {BUSY, BUSY BALL, MESH BALL};
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        const twins pair = make_twins(scenes[i], NULL, WEFT_AUTO);
        weft_gpu_options options = WEFT_GPU_OPTIONS_INIT;
        weft_gpu *second = NULL;
        options.keep_state = true;
        assert_ok(weft_gpu_open(&options, &second, &test_error));
        assert_ok(weft_gpu_attach(second, pair.cpu, &test_error));
        advance_twins(&pair, 4);
        assert_near(particle_of(pair.cpu, 50).position[1], 0, 0);
        assert_ok(weft_gpu_fetch(second, &test_error));
        assert_same_bits(pair.cpu, pair.card);
        advance_twins(&pair, 1);
        weft_gpu_close(second);
        assert_same_bits(pair.cpu, pair.card);
        release_twins(&pair);
    }
}

/* The card is ahead of the world when the reset comes. */
static void a_reset_and_a_batch_reach_the_card(void **state) {
    (void)state;
    const twins pair = make_twins(BUSY BALL, NULL, WEFT_AUTO);
    weft_gpu_options options = WEFT_GPU_OPTIONS_INIT;
    weft_gpu *second = NULL;
    options.keep_state = true;
    assert_ok(weft_gpu_open(&options, &second, &test_error));
    assert_ok(weft_gpu_attach(second, pair.cpu, &test_error));
    assert_ok(weft_world_advance(pair.cpu, 0.03, &test_error));
    assert_ok(weft_world_assign(pair.cpu, pair.card, &test_error));
    assert_ok(weft_worlds_advance((weft_world *[]){pair.cpu, pair.card}, 2,
                                  (const double[]){0.02, 0.02}, NULL, NULL, NULL, &test_error));
    weft_gpu_close(second);
    assert_same_bits(pair.cpu, pair.card);
    assert_ok(weft_world_set_value(pair.card, "colliders.0.ignores", (const double[]){1}, 1,
                                   &test_error));
    assert_fails(weft_world_step(pair.card, &test_error), WEFT_BAD_INPUT, "ignores");
    release_twins(&pair);
}

static void lists_and_every_depth_of_tile_agree(void **state) {
    (void)state;
    static const int32_t depths[] = {0, 1, 3, 8};
    for (size_t i = 0; i < COUNT_OF(depths); i++) {
        const twins pair = make_twins(BUSY, "cloth.0.springs.damping=1e-4", depths[i]);
        advance_twins(&pair, 2);
        assert_int_equal(substeps_per_dispatch(pair.gpu), depths[i]);
        assert_between(distance_between(pair.cpu, pair.card), 0, 1e-6);
        release_twins(&pair);
    }
}

/* These are gentle, since cloth that buckles amplifies any rounding. */
static void edit(weft_world *world, int32_t stage) {
    weft_probe probe = {sizeof probe, true, {0.4 + 0.005 * stage, -0.2, 0.3}, 0.2, WEFT_AUTO, 0};
    weft_spring spring = WEFT_SPRING_INIT;
    assert_ok(weft_world_set_probe(world, &probe, &test_error));
    if (stage == 2) assert_ok(weft_world_set_fixed(world, (int32_t[]){400}, 1, true, &test_error));
    if (stage == 3) assert_ok(weft_world_move_pin(world, 0, (double[]){0, 0.01, 0}, &test_error));
    if (stage != 5) return;
    assert_ok(weft_world_get_spring(world, 7, &spring, &test_error));
    spring.rest *= 0.9;
    assert_ok(weft_world_set_spring(world, 7, &spring, &test_error));
}

static void edits_reach_the_card_and_the_state_comes_back(void **state) {
    (void)state;
    const twins pair =
        make_twins(HUNG "simulation: {preroll: 1/60}\n", "cloth.0.springs.damping=5e-4", 2);
    for (int32_t stage = 0; stage < 8; stage++) {
        if (stage == 7) weft_gpu_detach(pair.gpu);
        edit(pair.cpu, stage);
        edit(pair.card, stage);
        advance_twins(&pair, 1);
        assert_between(distance_between(pair.cpu, pair.card), 0, 1e-5);
        assert_int_equal(substeps_per_dispatch(pair.gpu) > 0, stage < 5);
    }
    assert_vector(particle_of(pair.card, 0).position, 0, 0.01, 0);
    release_twins(&pair);
}

static void a_grid_that_stretches_too_far_for_tiles_goes_on_with_lists(void **state) {
    (void)state;
    const twins pair = make_twins("cloth:\n- grid: {count: [3, 3], size: [0.01, 0.01]}\n"
                                  "  springs: {structural: 1e-5, shear: 0, bend: 0}\n"
                                  "  pins: [edge: v0]\n",
                                  "simulation.dt=1e-3", WEFT_AUTO);
    advance_twins(&pair, 1);
    assert_true(substeps_per_dispatch(pair.gpu) > 0);
    advance_twins(&pair, 20);
    assert_int_equal(substeps_per_dispatch(pair.gpu), 0);
    assert_between(particle_of(pair.card, 7).position[1], -1, -0.5);
    assert_between(distance_between(pair.cpu, pair.card), 0, 1e-5);
    release_twins(&pair);
}

static bool cancel_on_second_ask(void *asks) {
    return ++*(int32_t *)asks == 2;
}

static void a_failed_advance_leaves_the_world_as_it_was(void **state) {
    (void)state;
    const twins pair = make_twins(HUNG, NULL, WEFT_AUTO);
    int32_t asks = 0;
    weft_world_on_cancel(pair.card, cancel_on_second_ask, &asks);
    assert_fails(weft_world_advance(pair.card, 1, &test_error), WEFT_CANCELLED, "cancelled");
    advance_twins(&pair, 2);
    assert_ok(weft_world_set_option(pair.card, "dt", "0.01", &test_error));
    assert_fails(weft_world_advance(pair.card, 1, &test_error), WEFT_DIVERGED, "dt auto");
    assert_ok(weft_world_set_option(pair.card, "dt", "auto", &test_error));
    advance_twins(&pair, 1);
    assert_between(distance_between(pair.cpu, pair.card), 0, 1e-5);
    release_twins(&pair);
}

static void what_the_card_does_not_run_is_refused_by_name(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"cloth.0={grid: {count: [3, 3]}, fabric: cotton}", "cloth 0 has a fabric"},
        {"cloth.0.self_collision=true", "self_collision"},
        {"cloth.0.inextensible=true", "inextensible"},
        {"cloth.0.pressure=1", "pressure"},
        {"pairwise={strength: 1}", "pairwise"},
        {"colliders=[mesh: {file: sheet.obj, translate: [0, -1, 0]}]", "mesh collider"},
        {"simulation.integrator=rk4", "not rk4"},
        {"simulation.adaptive=true", "adaptive"}};
    const twins pair = make_twins(HUNG, NULL, WEFT_AUTO);
    assert_fails(weft_gpu_attach(pair.gpu, pair.cpu, &test_error), WEFT_BAD_INPUT, "already");
    assert_ok(weft_world_set_option(pair.card, "integrator", "bdf2", &test_error));
    assert_fails(weft_world_advance(pair.card, 1, &test_error), WEFT_BAD_INPUT, "not bdf2");
    weft_gpu_detach(pair.gpu);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        weft_world *world = load_explicit(HUNG, cases[i][0]);
        assert_fails(weft_gpu_attach(pair.gpu, world, &test_error), WEFT_BAD_INPUT, cases[i][1]);
        weft_world_destroy(world);
    }
    release_twins(&pair);
}

/* Stands in for EGL's, which refuses on a thread that has a GLX context current. */
static bool egl_refuses;
unsigned eglMakeCurrent(void *display, void *draw, void *read, void *context);
__attribute__((visibility("default"))) unsigned eglMakeCurrent(void *display, void *draw,
                                                               void *read, void *context) {
    unsigned (*real)(void *, void *, void *, void *) = NULL;
    *(void **)&real = dlsym(dlopen("libEGL.so.1", RTLD_NOW), "eglMakeCurrent");
    return !egl_refuses && real(display, draw, read, context);
}

static void a_context_that_cannot_be_entered_is_an_error(void **state) {
    (void)state;
    const twins pair = make_twins(HUNG, NULL, WEFT_AUTO);
    egl_refuses = true;
    const weft_status status = weft_world_advance(pair.card, 1.0 / 60, &test_error);
    egl_refuses = false;
    assert_fails(status, WEFT_DEVICE_ERROR, "GLX");
    assert_near(weft_world_time(pair.card), 0, 0);
    advance_twins(&pair, 1);
    assert_near(distance_between(pair.cpu, pair.card), 0, 1e-6);
    release_twins(&pair);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_runs_give_identical_bits),
        cmocka_unit_test(a_reset_and_a_batch_reach_the_card),
        cmocka_unit_test(lists_and_every_depth_of_tile_agree),
        cmocka_unit_test(edits_reach_the_card_and_the_state_comes_back),
        cmocka_unit_test(a_grid_that_stretches_too_far_for_tiles_goes_on_with_lists),
        cmocka_unit_test(a_failed_advance_leaves_the_world_as_it_was),
        cmocka_unit_test(what_the_card_does_not_run_is_refused_by_name),
        cmocka_unit_test(a_context_that_cannot_be_entered_is_an_error),
    };
    return run_in_scratch(tests);
}
