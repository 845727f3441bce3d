/* --set PATH=YAML */
#include "io/scratch.h"

static const char scene[] = "particles:\n"
                            "  - &first {position: [1, 2, 3]}\n"
                            "  - *first\n"
                            "cloth: [{grid: {count: [2, 2]}, springs: {density: 1}}]\n";

static void replaces_values_and_creates_what_is_missing(void **state) {
    (void)state;
    const char *const overrides[] = {
        "cloth.0.grid.count=[9,9]",   "cloth.0.grid.count=[3,4]",
        "cloth.0.pins.0.corners=[3]", "particles.2={position: [0, 0, 7]}",
        "probe.radius=1/4",           NULL};
    weft_world *world = load_text("a.yaml", scene, overrides);
    assert_int_equal(weft_world_particle_count(world), 3 + 12);
    assert_vector(particle_of(world, 2).position, 0, 0, 7);
    assert_true(particle_of(world, 14).fixed);
    weft_probe probe = WEFT_PROBE_INIT;
    weft_world_get_probe(world, &probe);
    assert_true(probe.enabled && probe.radius == 0.25);
    weft_world_destroy(world);
}

static void changes_one_use_of_an_anchor(void **state) {
    (void)state;
    const char *const overrides[] = {"particles.1.position.0=9", NULL};
    weft_world *world = load_text("a.yaml", scene, overrides);
    assert_vector(particle_of(world, 0).position, 1, 2, 3);
    assert_vector(particle_of(world, 1).position, 9, 2, 3);
    weft_world_destroy(world);
}

static void errors_name_the_override(void **state) {
    (void)state;
    static const refusal cases[] = {
        {"gravity", "--set gravity: ", "PATH=VALUE"},
        {"probe..radius=1", "--set probe..radius=1: ", "empty part"},
        {"gravity=[0,", "--set gravity=[0,: ", "invalid YAML"},
        {"simulaton.dt=1", "--set simulaton.dt=1: ", "nearest known one is 'simulation'"},
        {"cloth.2.grid={}", "--set cloth.2.grid={}: ", "'cloth' has no item 2"},
        {"cloth.grid={}", "--set cloth.grid={}: ", "as in cloth.0.grid"},
        {"cloth.0.springs.density.x=1", "--set cloth.0.springs.density.x=1: ", "single value"},
        {"cloth.0.springs.density=-1", "--set cloth.0.springs.density=-1: ", "density"},
        {"cloth.0.grid.count.1=1", "--set cloth.0.grid.count.1=1: ", "at least 2"},
        {"particles.0.mass=0", "--set particles.0.mass=0: ", "mass"},
    };
    write_text("a.yaml", scene);
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_load_refused("a.yaml", (const char *[]){cases[i].input, NULL}, &cases[i]);
}

static void a_fault_of_the_file_keeps_its_line(void **state) {
    (void)state;
    const refusal expected = {"particles:\n- position: [0, 0, 0]\n  mass: 0\n",
                              "a.yaml:3: ", "mass"};
    write_text("a.yaml", expected.input);
    assert_load_refused("a.yaml", (const char *[]){"particles.0.fixed=true", NULL}, &expected);
}

static void adjusts_a_springies_file(void **state) {
    (void)state;
    const char *const overrides[] = {"gravity=[1,2]",
                                     "viscosity=3",
                                     "walls.size=[90, 80]",
                                     "pull={particle: 42}",
                                     "probe.radius=5",
                                     "simulation.time=4",
                                     NULL};
    weft_world *world =
        load_text("a.xsp", "step 0.5\nwall 0 1 0 1\nmass 42 1 1 0 0 1 1\n", overrides);
    weft_fields fields = WEFT_FIELDS_INIT;
    weft_world_get_fields(world, &fields);
    assert_true(fields.gravity[0] == 1 && fields.gravity[1] == 2 && fields.viscosity == 3);
    weft_walls walls = WEFT_WALLS_INIT;
    weft_world_get_walls(world, &walls);
    assert_true(walls.extent[0] == 90 && walls.response_time == 0.5 && walls.stray_depth == 20);
    assert_true(!walls.top && walls.left && !walls.right && walls.bottom);
    weft_pull pull = WEFT_PULL_INIT;
    weft_world_get_pull(world, &pull);
    assert_true(pull.enabled && pull.particle == 42);
    weft_settings settings = WEFT_SETTINGS_INIT;
    weft_world_get_settings(world, &settings);
    assert_true(settings.duration == 4 && settings.dt == 0.5 && settings.integrator == WEFT_RK4);
    weft_world_destroy(world);

    const refusal geometry = {"cloth=[]", "--set cloth=[]: ", "unknown key 'cloth'"};
    assert_load_refused("a.xsp", (const char *[]){geometry.input, NULL}, &geometry);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(replaces_values_and_creates_what_is_missing),
        cmocka_unit_test(changes_one_use_of_an_anchor),
        cmocka_unit_test(errors_name_the_override),
        cmocka_unit_test(a_fault_of_the_file_keeps_its_line),
        cmocka_unit_test(adjusts_a_springies_file),
    };
    return run_in_scratch(tests);
}
