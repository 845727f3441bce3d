/* The tape's C API. python/tests/test_gradient_physics.py compares with central differences. */
#include "allocations.h"
#include "meshes.h"

#include <string.h>

enum { SIDE = 2, NUMBERS = 3 * SIDE * SIDE, MOST_NUMBERS = 512 };

/* A backward pass whose loss is the sum of the x coordinates in one frame. */
typedef struct pass {
    int64_t frame, particle_count;
    bool is_of_velocities;
    int64_t polls_left; /* until it is cancelled */
    int64_t count;
    double numbers[MOST_NUMBERS]; /* of all its gradients, one after the other */
} pass;

static void give_loss(void *user, const weft_loss_frame *frame) {
    const pass *self = user;
    for (int64_t i = 0; frame->frame == self->frame && i < self->particle_count; i++)
        (self->is_of_velocities ? frame->by_velocities : frame->by_positions)[3 * i] = 1;
}

static void keep_gradient(void *user, const char *path, const double *numbers, int64_t count) {
    (void)path;
    pass *self = user;
    assert_true(self->count + count <= MOST_NUMBERS);
    memcpy(self->numbers + self->count, numbers, count * sizeof *numbers);
    self->count += count;
}

static bool count_down(void *user) {
    return --*(int64_t *)user < 0;
}

static weft_tape_info info_of(const weft_tape *tape) {
    weft_tape_info info = WEFT_TAPE_INFO_INIT;
    weft_tape_get_info(tape, &info);
    return info;
}

/* Of the last frame. */
static pass new_pass(const weft_tape *tape, const weft_world *world) {
    return (pass){info_of(tape).frames - 1, weft_world_particle_count(world),
                  .polls_left = INT64_MAX};
}

/* The paths end with NULL. */
static weft_status differentiate(weft_tape *tape, const char *const *paths, pass *self) {
    weft_backward backward = WEFT_BACKWARD_INIT;
    backward.loss = give_loss;
    backward.receive = keep_gradient;
    backward.user = self;
    backward.cancel = count_down;
    backward.cancel_user = &self->polls_left;
    backward.paths = paths;
    while (paths[backward.path_count]) backward.path_count++;
    return weft_tape_backward(tape, &backward, &test_error);
}

static weft_tape *record(weft_world *world, double budget, double until) {
    weft_tape *tape = NULL;
    assert_ok(weft_tape_create(world, budget, &tape, &test_error));
    assert_ok(weft_tape_advance(tape, world, until, &test_error));
    return tape;
}

/* Fabric that lies on the ground, and is dragged by a corner. */
static weft_world *new_towel(void) {
    weft_fabric fabric = WEFT_FABRIC_INIT;
    fabric.bending = 1e-3; /* so that no part of the hinges' Jacobian is negligible */
    const weft_collider ground = WEFT_COLLIDER_INIT;
    weft_world *world = new_patch(SIDE, 0.2, 0.006, material_of(&fabric, 1));
    assert_ok(weft_world_add_collider(world, &ground, &test_error));
    assert_ok(weft_world_set_fixed(world, (const int32_t[]){0}, 1, true, &test_error));
    assert_ok(weft_world_move_pin(world, 0, (const double[]){-0.15, 0.02, -0.12}, &test_error));
    SET(world, integrator, WEFT_BDF2);
    SET(world, tolerance, 1e-9);
    SET(world, threads, 1);
    return world;
}

static const char *const TOWEL_PATHS[] = {"velocities",
                                          "advances.pins",
                                          "advances.colliders.0",
                                          "cloth.0.fabric.bending",
                                          "cloth.0.maps.density",
                                          "colliders.0.friction",
                                          NULL};

/* With the frequency w, a step of backward Euler turns (u, v / w) by atan(w h), and shrinks it by
 * sqrt(1 + w^2 h^2). So after n steps from rest the stretch is u0 s cos(n atan(w h)), where
 * s = (1 + w^2 h^2)^(-n/2). A unit mass has the stiffness w^2. */
static void an_oscillator_has_its_closed_form(void **state) {
    (void)state;
    const double w = 5, h = 0.01, n = 40, u0 = 0.2;
    const double s = pow(1 + w * w * h * h, -n / 2), angle = n * atan(w * h);
    const double by_w = -u0 * s * n * h * (w * h * cos(angle) + sin(angle)) / (1 + w * w * h * h);
    weft_world *world = new_oscillator(w * w, 0, u0);
    SET(world, integrator, WEFT_BACKWARD_EULER);
    SET(world, dt, h);
    SET(world, fps, 1 / h);
    SET(world, tolerance, 1e-12);
    weft_tape *tape = record(world, WEFT_AUTO, n * h);
    pass found = new_pass(tape, world);
    const char *const paths[] = {"positions",      "velocities",       "springs.0.stiffness",
                                 "springs.0.rest", "particles.1.mass", NULL};
    assert_ok(differentiate(tape, paths, &found));
    assert_int_equal(found.count, 15);
    assert_near(found.numbers[0], 2 - s * cos(angle), 1e-9); /* the anchor moves both */
    assert_near(found.numbers[3], s * cos(angle), 1e-9);
    assert_near(found.numbers[9], s * sin(angle) / w, 1e-9);
    assert_near(found.numbers[12], by_w / (2 * w), 1e-8);
    assert_near(found.numbers[13], 1 - s * cos(angle), 1e-6);
    assert_near(found.numbers[14], -by_w * w / 2, 1e-6);
    weft_tape_destroy(tape);
    weft_world_destroy(world);
}

/* It is the one that the world has been given, and the motion's from the first step on. */
static void a_driven_pin_starts_with_its_own_velocity(void **state) {
    (void)state;
    weft_world *world = new_oscillator(25, 0, 0.2);
    weft_motion motion = WEFT_MOTION_INIT;
    motion.kind = WEFT_MOTION_VELOCITY;
    assert_ok(weft_world_drive_pins(world, (const int32_t[]){0}, 1, &motion, &test_error));
    assert_true(weft_world_is_driven_pin(world, 0) && !weft_world_is_driven_pin(world, 1));
    SET(world, integrator, WEFT_BDF2);
    weft_tape *tape = record(world, WEFT_AUTO, 0.1);
    for (int64_t frame = 0; frame < 2; frame++) {
        pass found = {frame, 1, .is_of_velocities = true, .polls_left = INT64_MAX};
        assert_ok(differentiate(tape, (const char *[]){"velocities", NULL}, &found));
        assert_true(found.numbers[0] == (frame == 0));
    }
    weft_tape_destroy(tape);
    weft_world_destroy(world);
}

static void what_has_no_gradient_is_refused_by_name(void **state) {
    (void)state;
    static const struct {
        const char *path;
        double value;
        const char *name;
    } worlds[] = {{"simulation.integrator", WEFT_RK4, "through rk4"},
                  {"simulation.newton", 1, "'newton' is 1"},
                  {"cloth.0.fabric.yield_curvature", 100, "'yield_curvature' of cloth 0"}};
    weft_tape *tape = NULL;
    for (size_t i = 0; i < sizeof worlds / sizeof worlds[0]; i++) {
        weft_world *world = new_towel();
        assert_ok(weft_world_set_value(world, worlds[i].path, &worlds[i].value, 1, &test_error));
        assert_fails(weft_tape_create(world, WEFT_AUTO, &tape, &test_error), WEFT_BAD_INPUT,
                     worlds[i].name);
        assert_null(tape);
        weft_world_destroy(world);
    }

    weft_world *world = new_towel();
    assert_ok(weft_tape_create(world, 100, &tape, &test_error));
    assert_fails(weft_tape_advance(tape, world, 0.05, &test_error), WEFT_BAD_INPUT, "too small");
    weft_tape_destroy(tape);
    tape = record(world, WEFT_AUTO, 0.05);
    const char *const paths[] = {"simulation.dt",        "cloth.0.layer",
                                 "cloth.0.fabric.shear", "cloth.0.maps.color",
                                 "advances.colliders.1", "nonsense"};
    for (size_t i = 0; i < sizeof paths / sizeof paths[0]; i++) {
        pass found = new_pass(tape, world);
        assert_fails(differentiate(tape, (const char *[]){"gravity", paths[i], NULL}, &found),
                     WEFT_BAD_INPUT, paths[i]);
        assert_int_equal(found.count, 0);
    }
    assert_fails(weft_tape_read(tape, 4, NULL, NULL, NULL, NULL, &test_error), WEFT_BAD_INPUT,
                 "no frame 4");
    assert_ok(weft_world_set_value(world, "gravity.0", &(double){1}, 1, &test_error));
    assert_fails(weft_tape_advance(tape, world, 0.1, &test_error), WEFT_BAD_INPUT, "edited");
    advance(world, 0.1);
    assert_fails(weft_tape_advance(tape, world, 0.2, &test_error), WEFT_BAD_INPUT, "not where");
    weft_tape_destroy(tape);
    weft_world_destroy(world);
}

static void recording_changes_no_bit(void **state) {
    (void)state;
    weft_world *world = new_towel(), *plain = clone_of(world);
    weft_tape *tape = record(world, WEFT_AUTO, 0.3);
    advance(plain, 0.3);
    double x[NUMBERS], v[NUMBERS];
    assert_ok(weft_tape_read(tape, 18, x, v, NULL, NULL, &test_error));
    assert_memory_equal(x, weft_world_positions(plain), sizeof x);
    advance(world, 0.4); /* from all the state that it was left with */
    advance(plain, 0.4);
    assert_memory_equal(weft_world_positions(world), weft_world_positions(plain), sizeof x);
    assert_memory_equal(weft_world_velocities(world), weft_world_velocities(plain), sizeof v);
    weft_tape_destroy(tape);
    weft_world_destroy(world);
    weft_world_destroy(plain);
}

/* But for rounding, since windows are summed apart. */
static void assert_same_gradients(const pass *a, const pass *b) {
    assert_int_equal(a->count, b->count);
    assert_true(a->numbers[a->count - 1] != 0);
    for (int64_t i = 0; i < a->count; i++)
        assert_near(a->numbers[i], b->numbers[i], 1e-6 * (1 + fabs(b->numbers[i])));
}

static void a_long_run_keeps_to_its_budget(void **state) {
    (void)state;
    weft_world *world = new_towel(), *twin = clone_of(world);
    weft_tape *whole = record(twin, WEFT_AUTO, 1000 / 60.0);
    const double budget = (double)info_of(whole).bytes / 40;
    weft_tape *tape = record(world, budget, 1000 / 60.0);
    pass expected = new_pass(whole, twin), found = expected;
    assert_ok(differentiate(whole, TOWEL_PATHS, &expected));
    assert_ok(differentiate(tape, TOWEL_PATHS, &found));
    assert_same_gradients(&found, &expected);
    assert_int_equal(info_of(tape).steps, 1000);
    assert_between((double)info_of(tape).peak_bytes, budget / 2, budget);
    assert_between((double)info_of(tape).replayed_steps, 900, 4000);
    weft_tape_destroy(whole);
    weft_tape_destroy(tape);
    weft_world_destroy(world);
    weft_world_destroy(twin);
}

/* Of a towel's run of 0.2 s, which is then taken in several windows. */
static double small_budget(void) {
    weft_world *world = new_towel();
    weft_tape *tape = record(world, WEFT_AUTO, 0.2);
    const double budget = 0.8 * (double)info_of(tape).bytes;
    weft_tape_destroy(tape);
    weft_world_destroy(world);
    return budget;
}

static void cancelling_spoils_nothing(void **state) {
    (void)state;
    weft_world *world = new_towel(), *twin = clone_of(world);
    weft_tape *whole = record(twin, WEFT_AUTO, 0.2), *tape = NULL;
    pass expected = new_pass(whole, twin), found = expected;
    assert_ok(differentiate(whole, TOWEL_PATHS, &expected));

    assert_ok(weft_tape_create(world, small_budget(), &tape, &test_error));
    weft_world_on_cancel(world, count_down, &(int64_t){5});
    assert_int_equal(weft_tape_advance(tape, world, 0.2, NULL), WEFT_CANCELLED);
    assert_true(weft_world_time(world) == 0 && info_of(tape).frames == 1);
    weft_world_on_cancel(world, NULL, NULL);
    assert_ok(weft_tape_advance(tape, world, 0.2, &test_error));
    assert_int_equal(weft_tape_read(tape, 2, NULL, NULL, count_down, &(int64_t){0}, NULL),
                     WEFT_CANCELLED);

    int64_t polls = 0;
    for (found.polls_left = 0; differentiate(tape, TOWEL_PATHS, &found) == WEFT_CANCELLED;
         found.polls_left = polls) {
        assert_int_equal(found.count, 0);
        polls += 1 + polls / 2;
    }
    assert_true(polls > 12);
    assert_same_gradients(&found, &expected);
    weft_tape_destroy(whole);
    weft_tape_destroy(tape);
    weft_world_destroy(world);
    weft_world_destroy(twin);
}

static weft_world *towel;
static double towel_budget;
static pass towel_gradients;

static double differentiate_towel(void) {
    weft_world *world = NULL;
    weft_tape *tape = NULL;
    SURVIVE(weft_world_clone(towel, &world, &test_error));
    SURVIVE(weft_tape_create(world, towel_budget, &tape, &test_error));
    SURVIVE(weft_tape_advance(tape, world, 0.2, &test_error));
    pass found = new_pass(tape, world);
    SURVIVE(differentiate(tape, TOWEL_PATHS, &found));
    assert_true(info_of(tape).replayed_steps > 0);
    const double x = mean_of(world, weft_world_positions(world), 0);
    weft_tape_destroy(tape);
    weft_world_destroy(world);
    if (towel_gradients.count == 0) towel_gradients = found;
    assert_same_gradients(&found, &towel_gradients);
    return x;
}

static void each_allocation_may_fail(void **state) {
    (void)state;
    towel = new_towel();
    towel_budget = small_budget();
    fail_each_allocation(differentiate_towel, SHORT_FORM ? 7 : 1);
    weft_world_destroy(towel);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_oscillator_has_its_closed_form),
        cmocka_unit_test(a_driven_pin_starts_with_its_own_velocity),
        cmocka_unit_test(what_has_no_gradient_is_refused_by_name),
        cmocka_unit_test(recording_changes_no_bit),
        cmocka_unit_test(a_long_run_keeps_to_its_budget),
        cmocka_unit_test(cancelling_spoils_nothing),
        cmocka_unit_test(each_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
