/* Many worlds in one call. */
#include "io/runs.h"

#include <stdatomic.h>
#include <stdio.h>

enum { WORLDS = 5 };

static _Thread_local bool is_caller;

/* The first is large enough for a pool of its own. */
static void make_worlds(weft_world *worlds[WORLDS]) {
    for (int32_t i = 0; i < WORLDS; i++) {
        const int32_t side = i == 0 ? 30 : 6 + i;
        char text[256];
        snprintf(text, sizeof text,
                 "{simulation: {threads: 2}, colliders: [{sphere: {center: [0.5, -0.11, 0.5]}}],"
                 " cloth: [{grid: {count: [%d, %d]}, fabric: cotton}]}",
                 side, side);
        assert_ok(weft_world_load_text(text, "towel", NULL, &worlds[i], &test_error));
    }
}

static void destroy_worlds(weft_world *worlds[WORLDS]) {
    for (int32_t i = 0; i < WORLDS; i++) weft_world_destroy(worlds[i]);
}

static weft_batch_options on_threads(int32_t threads) {
    weft_batch_options options = WEFT_BATCH_OPTIONS_INIT;
    options.threads = threads;
    return options;
}

static void a_batch_gives_the_bits_of_one_by_one(void **state) {
    (void)state;
    weft_world *worlds[WORLDS], *plain[WORLDS];
    make_worlds(worlds);
    make_worlds(plain);
    for (int32_t threads = 1; threads <= 3; threads++) {
        const weft_batch_options options = on_threads(threads);
        double until[WORLDS];
        for (int32_t i = 0; i < WORLDS; i++) until[i] = 0.05 * threads + 0.01 * i;
        assert_ok(weft_worlds_advance(worlds, WORLDS, until, &options, NULL, NULL, &test_error));
        for (int32_t i = 0; i < WORLDS; i++) {
            assert_ok(weft_world_advance(plain[i], until[i], &test_error));
            assert_memory_equal(weft_world_positions(worlds[i]), weft_world_positions(plain[i]),
                                3 * sizeof(double) * weft_world_particle_count(plain[i]));
        }
    }
    destroy_worlds(worlds);
    destroy_worlds(plain);
}

static bool always(void *user) {
    (void)user;
    return true;
}

static void one_failure_does_not_stop_the_rest(void **state) {
    (void)state;
    weft_world *worlds[WORLDS];
    weft_status statuses[WORLDS];
    weft_error errors[WORLDS];
    const double until[WORLDS] = {0.02, -1, 0.02, 0.02, 0.02};
    const weft_status expected[WORLDS] = {[1] = WEFT_BAD_INPUT, [3] = WEFT_CANCELLED};
    make_worlds(worlds);
    weft_world_on_cancel(worlds[3], always, NULL);
    assert_fails(weft_worlds_advance(worlds, WORLDS, until, NULL, statuses, errors, &test_error),
                 WEFT_BAD_INPUT, "world 1: ");
    for (int32_t i = 0; i < WORLDS; i++) {
        assert_int_equal(statuses[i], expected[i]);
        assert_int_equal(errors[i].message[0] == '\0', expected[i] == WEFT_OK);
        assert_near(weft_world_time(worlds[i]), expected[i] == WEFT_OK ? 0.02 : 0, 0);
    }
    assert_fails(weft_world_step(worlds[3], &test_error), WEFT_CANCELLED, "");
    destroy_worlds(worlds);
}

static void bad_batches_are_refused_whole(void **state) {
    (void)state;
    weft_world *worlds[WORLDS];
    weft_status statuses[3];
    const double until[3] = {1, 1, 1};
    const weft_batch_options none = on_threads(0);
    make_worlds(worlds);
    assert_fails(weft_worlds_advance((weft_world *[]){worlds[1], worlds[2], worlds[1]}, 3, until,
                                     NULL, statuses, NULL, &test_error),
                 WEFT_BAD_INPUT, "worlds 0 and 2 are the same");
    assert_int_equal(statuses[1], WEFT_BAD_INPUT);
    assert_near(weft_world_time(worlds[2]), 0, 0);
    assert_fails(weft_worlds_advance(worlds, 3, until, &none, NULL, NULL, &test_error),
                 WEFT_BAD_INPUT, "threads");
    assert_ok(weft_worlds_advance(NULL, 0, NULL, NULL, NULL, NULL, &test_error));
    destroy_worlds(worlds);
}

/* The caller's own world ends at once, so that it has only to wait while the other's never does. */
static atomic_bool worker_is_busy, asked_elsewhere;

static bool cancel_busy_worker(void *user) {
    (void)user;
    if (!is_caller) asked_elsewhere = true;
    return worker_is_busy;
}

static bool stop_on_caller(void *user) {
    (void)user;
    if (!is_caller) worker_is_busy = true;
    while (!worker_is_busy) {
    }
    return is_caller;
}

static void the_callers_thread_cancels_the_others(void **state) {
    (void)state;
    weft_world *worlds[WORLDS];
    weft_status statuses[WORLDS];
    const double until[WORLDS] = {1e5, 1e5, 1e5, 1e5, 1e5};
    weft_batch_options options = on_threads(2);
    options.cancel = cancel_busy_worker;
    is_caller = true;
    make_worlds(worlds);
    for (int32_t i = 0; i < WORLDS; i++) weft_world_on_cancel(worlds[i], stop_on_caller, NULL);
    assert_fails(weft_worlds_advance(worlds, 2, until, &options, statuses, NULL, &test_error),
                 WEFT_CANCELLED, "cancelled");
    assert_false(asked_elsewhere);
    for (int32_t i = 0; i < 2; i++) {
        assert_int_equal(statuses[i], WEFT_CANCELLED);
        assert_near(weft_world_time(worlds[i]), 0, 0);
    }
    destroy_worlds(worlds);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_batch_gives_the_bits_of_one_by_one),
        cmocka_unit_test(one_failure_does_not_stop_the_rest),
        cmocka_unit_test(bad_batches_are_refused_whole),
        cmocka_unit_test(the_callers_thread_cancels_the_others),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
