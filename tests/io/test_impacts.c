/* The friction of a hard landing, and the energy that contacts hold, against closed forms. */
#include "io/contact_runs.h"

#include "world/cache.h"

#define PATCH "grid: {count: [3, 3], size: [0.2, 0.2], origin: [-0.9, %g, 0]}, fabric: cotton"
#define EXACTLY "tolerance: 1e-6, newton: 200"

/* Of the floor's impulse on a patch that falls at 2 m/s and slides: that along it, over that across
 * it. The heights take the landing through all of a step. */
static void assert_landings_have_friction(void **state, const char *simulation, const char *floor,
                                          double speed, double error) {
    const double time = 0.2, friction = 0.3;
    for (int32_t i = 0; i < 8; i++) {
        weft_world *world = load_under(state,
                                       "simulation: {%s}\ncolliders: [{%s, friction: %g}]\n"
                                       "cloth: [{" PATCH ", velocity: [%g, -2, 0]}]\n",
                                       simulation, floor, friction, 0.05 + 0.005 * i, speed);
        stay_clear_until(world, time);
        const double *v = weft_world_velocities(world);
        const double along = speed - spread_of(world, v, 0, 0).mean;
        const double across = spread_of(world, v, 0, 1).mean + 2 + 9.8 * time;
        assert_near(along / across, friction, error * friction);
        weft_world_destroy(world);
    }
}

static void a_landing_loses_the_speed_that_coulomb_says(void **state) {
    write_floor("floor.obj");
    assert_landings_have_friction(state, EXACTLY, "plane: {}", 4, 1e-3);
    assert_landings_have_friction(state, EXACTLY, "mesh: floor.obj", 4, 1e-3);
    assert_landings_have_friction(state, EXACTLY, "plane: {}, motion: {velocity: [-4, 0, 0]}", 0,
                                  1e-3);
    assert_landings_have_friction(state, "", "plane: {}", 4, 0.03);
}

/* Friction could take twice its speed, and must not turn it round. */
static void a_steep_landing_sticks(void **state) {
    for (int32_t i = 0; i < 8; i++) {
        weft_world *world = load_under(state,
                                       "colliders: [{plane: {}, friction: 0.5}]\n"
                                       "cloth: [{" PATCH ", velocity: [0.5, -2, 0]}]\n",
                                       0.05 + 0.005 * i);
        while (weft_world_time(world) < 0.1) {
            advance_clear(world);
            assert_between(spread_of(world, weft_world_velocities(world), 0, 0).low, -0.01, 0.501);
        }
        assert_between(top_speed(world), 0, 0.01);
        weft_world_destroy(world);
    }
}

/* A step may gain that much and no more. A spring of k under a weight w holds w^2 / 2k. */
static void contacts_hold_the_work_of_their_loads(void **state) {
    const double weight = 0.1 * 9.8, stiffness = 500;
    weft_world *world = load_under(state,
                                   "particles: [{position: [0, 0.005, 0], mass: 0.1}]\n"
                                   "colliders: [{plane: {}, stiffness: %g}]\n",
                                   stiffness);
    stay_clear_until(world, 1);
    const weft_pipeline *pipeline = &world->cache->mechanics.contact.pipeline;
    const double held = weft_cached_energy(&pipeline->loads.cache, &pipeline->paths.mesh);
    assert_near(held, weight * weight / (2 * stiffness), 1e-3 * held);
    weft_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        UNDER_BOTH(a_landing_loses_the_speed_that_coulomb_says),
        UNDER_BOTH(a_steep_landing_sticks),
        UNDER("backward-euler", contacts_hold_the_work_of_their_loads),
    };
    return run_in_scratch(tests);
}
