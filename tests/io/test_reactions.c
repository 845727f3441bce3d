/* The forces on colliders and pins, against weights, Coulomb's law and the balance of momentum. */
#include "io/contact_runs.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double GRAVITY = 9.81;

#define WEIGHTED "gravity: [0, -9.81, 0]\n"

/* Gives an explicit integrator its stable step. The second has Newton finish its work. */
#define STEPPED "simulation: {dt: auto}\n"
#define CONVERGED "simulation: {dt: auto, tolerance: 1e-9, newton: 100}\n"

/* Its middle is at x = 0.05 and z = -0.02. It wants its material, and a closing brace. */
#define TOWEL(height)                                                                        \
    "cloth: [{grid: {count: [7, 7], size: [0.2, 0.2], origin: [-0.05, " height ", -0.12],\n" \
    "  u: [1, 0, 0], v: [0, 0, 1]}, "

#define SPRINGS "springs: {density: 1, structural: 200, shear: 20, damping: 0.002}"

/* Their tops are at y = 0. Each wants a closing brace. */
static const char *const TRAYS[] = {"{box: {size: [2, 0.1, 2], center: [0, -0.05, 0]}",
                                    "{mesh: {file: tray.obj, translate: [0, -0.05, 0]}"};

static bool is_implicit(void **state) {
    return strstr(*state, "backward") || strstr(*state, "bdf2");
}

static size_t count_trays(void **state) {
    write_box("tray.obj", 2, 0.1, 2);
    return is_implicit(state) ? 2 : 1;
}

static const char *material_for(void **state) {
    return is_implicit(state) ? "fabric: cotton" : SPRINGS;
}

typedef struct totals {
    double mass, center[3], momentum[3];
} totals;

static totals totals_of(const weft_world *world) {
    totals sum = {0};
    for (int32_t i = 0; i < weft_world_particle_count(world); i++) {
        weft_particle particle = WEFT_PARTICLE_INIT;
        assert_ok(weft_world_get_particle(world, i, &particle, &test_error));
        sum.mass += particle.mass;
        for (int32_t k = 0; k < 3; k++) {
            sum.center[k] += particle.mass * particle.position[k];
            sum.momentum[k] += particle.mass * particle.velocity[k];
        }
    }
    for (int32_t k = 0; k < 3; k++) sum.center[k] /= sum.mass;
    return sum;
}

static void run_until(weft_world *world, double time) {
    while (weft_world_time(world) < time - 1e-9)
        assert_ok(weft_world_advance(world, weft_world_time(world) + 1.0 / 60, &test_error));
}

static void sum_pin_forces(const weft_world *world, double sum[3]) {
    const size_t count = 3 * (size_t)weft_world_particle_count(world);
    double *forces = calloc(count, sizeof *forces);
    assert_non_null(forces);
    assert_ok(weft_world_pin_forces(world, forces, &test_error));
    sum[0] = sum[1] = sum[2] = 0;
    for (size_t i = 0; i < count; i++) sum[i % 3] += forces[i];
    free(forces);
}

/* All are of the cloth with collider 0, whose top is level. */
static void sum_contact_forces(const weft_world *world, double sum[3]) {
    weft_contact_info contacts[256] = {WEFT_CONTACT_INFO_INIT};
    int32_t count = 0;
    assert_ok(weft_world_get_contacts(world, contacts, COUNT_OF(contacts), &count, &test_error));
    assert_in_range(count, 49, COUNT_OF(contacts));
    sum[0] = sum[1] = sum[2] = 0;
    for (const weft_contact_info *contact = contacts; contact < contacts + count; contact++) {
        assert_int_equal(contact->owner_kinds[0], WEFT_OWNER_CLOTH);
        assert_int_equal(contact->owner_kinds[1], WEFT_OWNER_COLLIDER);
        assert_near(contact->normal[1], -1, 1e-3);
        if (contact->vertices[0][1] < 0)
            assert_near(contact->point[0],
                        weft_world_positions(world)[3 * (size_t)contact->vertices[0][0]], 1e-9);
        for (int32_t k = 0; k < 3; k++) sum[k] += contact->force[k];
    }
}

static void check_weight_on_tray(const weft_world *world) {
    const totals cloth = totals_of(world);
    const double weight = cloth.mass * GRAVITY;
    double force[3], torque[3];
    assert_ok(weft_world_collider_force(world, 0, force, torque, &test_error));
    assert_near(force[1] / weight, -1, 0.01);
    assert_near(hypot(force[0], force[2]) / weight, 0, 0.01);
    assert_near(torque[2] / (weight * 0.05), -1, 0.01);
    assert_near(torque[0] / (weight * 0.02), -1, 0.01);
}

static void a_towel_puts_its_weight_on_its_tray(void **state) {
    for (size_t i = 0; i < count_trays(state); i++) {
        weft_world *world =
            load_under(state, STEPPED WEIGHTED TOWEL("0.01") "%s}]\ncolliders: [%s}]\n",
                       material_for(state), TRAYS[i]);
        for (int32_t half_seconds = 1; half_seconds <= 4; half_seconds++) {
            double force[3];
            run_until(world, 0.5 * half_seconds);
            check_weight_on_tray(world);
            sum_contact_forces(world, force);
            assert_near(force[1] / (totals_of(world).mass * GRAVITY), -1, 0.01);
        }
        weft_stats stats = WEFT_STATS_INIT;
        weft_world_get_stats(world, &stats);
        assert_int_equal(stats.sleeping_steps > 0, is_implicit(state));
        weft_world_destroy(world);
    }
}

/* Gravity leans by 30 degrees, along x. */
static void a_sliding_patch_obeys_coulomb(void **state) {
    for (size_t i = 0; i < count_trays(state); i++) {
        weft_world *world = load_under(state,
                                       STEPPED "gravity: [4.905, -8.4957, 0]\n" TOWEL(
                                           "0.005") "%s}]\ncolliders: [%s, friction: 0.3}]\n",
                                       material_for(state), TRAYS[i]);
        double force[3], of_contacts[3];
        run_until(world, 0.5);
        assert_ok(weft_world_collider_force(world, 0, force, NULL, &test_error));
        sum_contact_forces(world, of_contacts);
        assert_near(force[1] / (totals_of(world).mass * 8.4957), -1, 0.01);
        assert_near(force[0] / (0.3 * force[1]), -1, 0.02);
        assert_near(of_contacts[0] / force[0], 1, 0.02);
        weft_world_destroy(world);
    }
}

#define CURTAIN                                                                              \
    STEPPED WEIGHTED "cloth: [{grid: {count: [7, 7], size: [0.3, 0.3], origin: [0, 1, 0],\n" \
                     "  u: [1, 0, 0], v: [0, -1, 0]}, "

static void pins_carry_a_hanging_cloth(void **state) {
    static const char *const holds[] = {"pins: [{edge: v0}]", "pins: [{edge: v0, response: 0.02}]",
                                        "pins: [{edge: v0, motion: {velocity: [0, 0.1, 0]}}]",
                                        "pins: [{edge: v0, attach: 0}]"};
    for (size_t i = 0; i < COUNT_OF(holds); i++) {
        weft_world *world = load_under(
            state, CURTAIN "%s, %s}]\ncolliders: [{sphere: {center: [0, 2, 0], radius: 0.1}}]\n",
            material_for(state), holds[i]);
        const double weight = totals_of(world).mass * GRAVITY;
        double sum[3], force[3], torque[3];
        run_until(world, 2);
        sum_pin_forces(world, sum);
        assert_near(sum[1] / weight, -1, 0.01);
        assert_int_equal(weft_world_pin_group_count(world), 1);
        assert_ok(weft_world_pin_group_force(world, 0, force, NULL, NULL, &test_error));
        assert_near(force[1], sum[1], 1e-12);
        assert_ok(weft_world_collider_force(world, 0, force, torque, &test_error));
        const double share = strstr(holds[i], "attach") ? 1 : 0;
        assert_near(force[1] / weight, -share, 0.01);
        assert_near(torque[2] / (0.15 * weight), -share, 0.01);
        weft_world_destroy(world);
    }
}

/* Takes single steps. In each, what the holders get and what the cloth keeps must add up to the
 * impulse of gravity. Returns the worst miss, over the largest impulse. */
static double worst_imbalance(weft_world *world, double until) {
    double worst = 0, largest = 0;
    while (weft_world_time(world) < until) {
        const totals before = totals_of(world);
        const double start = weft_world_time(world);
        assert_ok(weft_world_step(world, &test_error));
        const totals after = totals_of(world);
        const double h = weft_world_time(world) - start;
        double on_collider[3], on_pins[3];
        assert_ok(weft_world_collider_force(world, 0, on_collider, NULL, &test_error));
        sum_pin_forces(world, on_pins);
        for (int32_t k = 0; k < 3; k++) {
            const double given = h * (on_collider[k] + on_pins[k]);
            const double fall = k == 1 ? -GRAVITY * after.mass * h : 0;
            worst = fmax(worst, fabs(given + after.momentum[k] - before.momentum[k] - fall));
            largest = fmax(largest, fabs(given));
        }
    }
    assert_true(largest > 0);
    return worst / largest;
}

static void throw_down(weft_world *world, double speed) {
    for (int32_t i = 0; i < weft_world_particle_count(world); i++) {
        weft_particle particle = WEFT_PARTICLE_INIT;
        assert_ok(weft_world_get_particle(world, i, &particle, &test_error));
        particle.velocity[0] = 0.3 * speed;
        particle.velocity[1] = -speed;
        if (!particle.fixed) assert_ok(weft_world_set_particle(world, &particle, &test_error));
    }
}

/* The faster throw overruns the contact forces, so that the corrections have to stop it. */
static void momentum_balances_through_an_impact(void **state) {
    for (size_t i = 0; i < count_trays(state); i++)
        for (int32_t speed = 2; speed <= 20; speed *= 10) {
            weft_world *world =
                load_under(state, CONVERGED WEIGHTED TOWEL("0.03") "%s}]\ncolliders: [%s}]\n",
                           material_for(state), TRAYS[i]);
            throw_down(world, speed);
            assert_between(worst_imbalance(world, 0.1), 0, 1e-6);
            weft_world_destroy(world);
        }
}

static void momentum_balances_with_inextensible_cloth(void **state) {
    weft_world *world = load_under(state,
                                   CONVERGED WEIGHTED TOWEL("0.05") SPRINGS
                                   ", inextensible: true, pins: [{edge: v0}]}]\n"
                                   "colliders: [%s}]\n",
                                   TRAYS[0]);
    assert_between(worst_imbalance(world, 0.3), 0, 1e-6);
    weft_world_destroy(world);
}

/* It lands aslant on a ball, where straight paths cut through, so that the fail-safe has work. */
static void momentum_balances_in_a_crash(void **state) {
    static const char *const balls[] = {"sphere: {radius: 0.05, center",
                                        "mesh: {file: ball.obj, translate"};
    write_ball("ball.obj", 0.05);
    for (size_t i = 0; i < COUNT_OF(balls); i++) {
        weft_world *world =
            load_under(state,
                       CONVERGED WEIGHTED TOWEL(
                           "0.03") "fabric: cotton}]\ncolliders: [{%s: [0.05, -0.05, 0]}}]\n",
                       balls[i]);
        throw_down(world, 10);
        assert_between(worst_imbalance(world, 0.1), 0, 1e-4);
        weft_world_destroy(world);
    }
}

/* Those that keep their own length of step take many in one call, and are left out. */
static void every_integrator_weighs_its_forces(void **state) {
    (void)state;
    const weft_integrator_info *info = NULL;
    for (int32_t i = 0; (info = weft_describe_integrator((weft_integrator)i)); i++) {
        if (info->error_control) continue;
        void *override = (char[]){"simulation.dt=2e-4"};
        weft_world *world =
            load_under(&override,
                       WEIGHTED "simulation: {integrator: %s, tolerance: 1e-10}\n" TOWEL("0.006")
                           SPRINGS ", pins: [{edge: v0}]}]\ncolliders: [%s}]\n",
                       info->name, TRAYS[0]);
        throw_down(world, 1);
        const double imbalance = worst_imbalance(world, 0.006);
        if (!(imbalance < 1e-6)) fail_msg("%s misses by %g", info->name, imbalance);
        weft_world_destroy(world);
    }
}

static void error_control_finds_the_weight(void **state) {
    static const char *const methods[] = {"ode45", "ode15s", "rk4, adaptive: true",
                                          "backward-euler, adaptive: true"};
    for (size_t i = 0; i < COUNT_OF(methods); i++) {
        void *override = (char[]){"simulation.tolerance=1e-6"};
        weft_world *world = load_under(&override,
                                       WEIGHTED "simulation: {integrator: %s}\n" TOWEL("0.005")
                                           SPRINGS "}]\ncolliders: [%s}]\n",
                                       methods[i], TRAYS[0]);
        run_until(world, 0.2);
        check_weight_on_tray(world);
        weft_world_destroy(world);
    }
    (void)state;
}

static void check_same_forces(const weft_world *world, const weft_world *twin) {
    double forces[2][9];
    for (int32_t i = 0; i < 2; i++) {
        assert_ok(
            weft_world_collider_force(i ? twin : world, 0, forces[i], forces[i] + 3, &test_error));
        sum_pin_forces(i ? twin : world, forces[i] + 6);
    }
    assert_true(forces[0][1] < 0 && forces[0][7] < 0);
    assert_memory_equal(forces[0], forces[1], sizeof forces[0]);
}

/* The twin has two threads, and goes on from a checkpoint. */
static void forces_are_the_same_bits_in_a_restored_twin(void **state) {
    weft_world *worlds[2];
    for (int32_t i = 0; i < 2; i++)
        worlds[i] = load_under(
            state,
            WEIGHTED "simulation: {dt: auto, threads: %d}\n"
                     "cloth: [{grid: {count: [30, 30], size: [0.3, 0.3], origin: [0, 0.006, 0],\n"
                     "  u: [1, 0, 0], v: [0, 0, 1]}, %s, pins: [{edge: v0}]}]\ncolliders: [%s}]\n",
            1 + i, material_for(state), TRAYS[0]);
    weft_checkpoint *checkpoint = NULL;
    run_until(worlds[0], 0.05);
    assert_ok(weft_world_save(worlds[0], NULL, &checkpoint, &test_error));
    assert_ok(weft_world_restore(worlds[1], checkpoint, &test_error));
    check_same_forces(worlds[0], worlds[1]);
    for (int32_t i = 0; i < 2; i++) assert_ok(weft_world_step(worlds[i], &test_error));
    check_same_forces(worlds[0], worlds[1]);
    weft_checkpoint_destroy(checkpoint);
    for (int32_t i = 0; i < 2; i++) weft_world_destroy(worlds[i]);
}

#define UNDER_ALL(test) UNDER_BOTH(test), UNDER("symplectic-euler", test), UNDER("rk4", test)

int main(void) {
    const struct CMUnitTest tests[] = {
        UNDER_ALL(a_towel_puts_its_weight_on_its_tray),
        UNDER_ALL(a_sliding_patch_obeys_coulomb),
        UNDER_ALL(pins_carry_a_hanging_cloth),
        UNDER_ALL(momentum_balances_through_an_impact),
        UNDER_ALL(momentum_balances_with_inextensible_cloth),
        UNDER_BOTH(momentum_balances_in_a_crash),
        cmocka_unit_test(every_integrator_weighs_its_forces),
        cmocka_unit_test(error_control_finds_the_weight),
        UNDER_BOTH(forces_are_the_same_bits_in_a_restored_twin),
        UNDER("verlet", forces_are_the_same_bits_in_a_restored_twin),
    };
    return run_in_scratch(tests);
}
