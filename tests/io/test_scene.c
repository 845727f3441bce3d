/* Every key of a YAML scene reaches the world. */
#include "io/scratch.h"

#include <stdio.h>
#include <time.h>

#define ONE_PARTICLE "particles: [{position: [0, 0, 0]}]\n"

static void reads_particles_and_springs(void **state) {
    (void)state;
    weft_world *world =
        load_text("a.yaml",
                  "version: 1\n"
                  "springs:\n"
                  "  - {between: [0, 1], stiffness: 4e1, damping: 1/2, rest: 2}\n"
                  "  - {between: [1, 0]}\n"
                  "particles:\n"
                  "  - {position: [0, 0, 0], fixed: true}\n"
                  "  - {position: [3, 0, -4], velocity: [1, 2, 3], mass: 1e-5, elasticity: .5}\n",
                  NULL);
    assert_int_equal(weft_world_dimensions(world), 3);
    assert_true(particle_of(world, 0).fixed);
    const weft_particle particle = particle_of(world, 1);
    assert_vector(particle.position, 3, 0, -4);
    assert_vector(particle.velocity, 1, 2, 3);
    assert_true(!particle.fixed && particle.mass == 1e-5 && particle.elasticity == 0.5);
    const weft_spring spring = spring_of(world, 0);
    assert_true(spring.stiffness == 40 && spring.damping == 0.5 && spring.rest == 2);
    assert_near(spring_of(world, 1).rest, 5, 1e-15);
    weft_world_destroy(world);
}

static void reads_the_simulation(void **state) {
    (void)state;
    weft_world *world =
        load_text("a.yaml",
                  ONE_PARTICLE "simulation: {integrator: midpoint, solver: cg, dt: 1/240, time: 3,"
                               " fps: 24, steps: 1e3, tolerance: 1e-6, newton: 7, threads: 2,"
                               " vector: plain}\n",
                  NULL);
    weft_settings settings = WEFT_SETTINGS_INIT;
    weft_world_get_settings(world, &settings);
    assert_true(settings.integrator == WEFT_MIDPOINT && settings.solver == WEFT_SOLVER_CG);
    assert_true(settings.dt == 1.0 / 240 && settings.duration == 3 && settings.fps == 24);
    assert_true(settings.steps == 1000 && settings.tolerance == 1e-6 && settings.newton == 7);
    assert_true(settings.threads == 2 && settings.vector_path == WEFT_VECTOR_PLAIN);

    assert_ok(weft_world_set_option(world, "steps", "auto", &test_error));
    assert_ok(weft_world_set_option(world, "dt", "auto", &test_error));
    assert_fails(weft_world_set_option(world, "dtt", "1", &test_error), WEFT_BAD_INPUT, "'dt'");
    weft_world_get_settings(world, &settings);
    assert_true(settings.dt == WEFT_AUTO && settings.steps == WEFT_AUTO && settings.newton == 7);
    weft_world_destroy(world);
}

static void reads_fields_and_walls(void **state) {
    (void)state;
    weft_world *world = load_text("a.yaml",
                                  "dimensions: 2\ngravity: [1, -2]\nviscosity: 0.25\n"
                                  "walls: {top: false, stiffness: 50}\nsimulation: {dt: 0.1}\n"
                                  "particles: [{position: [1, 2]}]\n",
                                  NULL);
    weft_fields fields = WEFT_FIELDS_INIT;
    weft_world_get_fields(world, &fields);
    assert_vector(fields.gravity, 1, -2, 0);
    assert_true(fields.viscosity == 0.25);
    weft_walls walls = WEFT_WALLS_INIT;
    weft_world_get_walls(world, &walls);
    assert_true(!walls.top && walls.left && walls.right && walls.bottom);
    assert_true(walls.extent[0] == 750 && walls.extent[1] == 550 && walls.response_time == 0.1);
    assert_true(walls.stiffness == 50 && walls.damping == WEFT_AUTO);
    weft_world_destroy(world);
}

static void reads_probe_pull_and_camera(void **state) {
    (void)state;
    weft_world *world =
        load_text("a.yaml",
                  "pull: {particle: 4, position: [2, 0, 1], rest: 0.5, stiffness: 10, damping: 1}\n"
                  "probe: {position: [1, 2, 3], radius: 0.3}\n"
                  "camera: {position: [4, 5, 6], target: [0, 1, 0], fov: 30}\n" ONE_PARTICLE
                  "cloth: [{grid: {count: [2, 2]}}]\n",
                  NULL);
    weft_probe probe = WEFT_PROBE_INIT;
    weft_world_get_probe(world, &probe);
    assert_true(probe.enabled && probe.radius == 0.3);
    assert_vector(probe.position, 1, 2, 3);
    weft_pull pull = WEFT_PULL_INIT;
    weft_world_get_pull(world, &pull);
    assert_true(pull.enabled && pull.particle == 4 && pull.rest == 0.5);
    assert_true(pull.stiffness == 10 && pull.damping == 1);
    assert_vector(pull.position, 2, 0, 1);
    weft_camera camera = WEFT_CAMERA_INIT;
    weft_world_get_camera(world, &camera);
    assert_true(camera.enabled && camera.fov == 30);
    assert_vector(camera.position, 4, 5, 6);
    assert_vector(camera.target, 0, 1, 0);
    weft_world_destroy(world);
}

static void puts_cloth_after_the_particles(void **state) {
    (void)state;
    weft_world *world = load_text(
        "a.yaml",
        "cloth:\n"
        "  - grid: {count: [3, 2], size: [4, 1], origin: [1, 1, 1], u: [0, 0, 1], v: [0, -1, 0]}\n"
        "    springs: {density: 2, structural: 30, shear: 20, bend: 10, damping: 0.01}\n"
        "    velocity: [0, 7, 0]\n" ONE_PARTICLE,
        NULL);
    assert_int_equal(weft_world_particle_count(world), 7);
    const weft_particle middle = particle_of(world, 1 + 4);
    assert_vector(middle.position, 1, 0, 3);
    assert_vector(middle.velocity, 0, 7, 0);
    weft_material material = WEFT_MATERIAL_INIT;
    assert_ok(weft_world_get_material(world, 0, &material, &test_error));
    assert_true(material.density == 2 && material.structural == 30 && material.shear == 20);
    assert_true(material.bend == 10 && material.damping == 0.01);
    weft_world_destroy(world);
}

static void lays_a_2d_grid_in_its_plane(void **state) {
    (void)state;
    weft_world *world = load_text("a.yaml", "dimensions: 2\ncloth: [grid: {count: [2, 2]}]", NULL);
    assert_vector(particle_of(world, 3).position, 1, 1, 0);
    weft_world_destroy(world);
}

static void pins_select_within_their_cloth(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"{corners: [0, 3]}", "x..........x"},
        {"{corners: [1]}, {corners: [2]}", "...x....x..."},
        {"{edge: u0}", "x...x...x..."},
        {"{edge: u1}", "...x...x...x"},
        {"{edge: v0}", "xxxx........"},
        {"{edge: v1}", "........xxxx"},
        {"{particles: [5, 6]}", ".....xx....."},
        {"{box: {min: [0.1, 0, 0.1], max: [0.2, 0, 1]}}", ".....xx..xx."},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[256];
        snprintf(text, sizeof text,
                 ONE_PARTICLE "cloth: [{grid: {count: [4, 3], size: [0.3, 0.2]}, pins: [%s]}]",
                 cases[i][0]);
        weft_world *world = load_text("a.yaml", text, NULL);
        char fixed[13] = "";
        for (int32_t k = 0; k < 12; k++) fixed[k] = particle_of(world, 1 + k).fixed ? 'x' : '.';
        assert_string_equal(fixed, cases[i][1]);
        assert_false(particle_of(world, 0).fixed);
        weft_world_destroy(world);
    }
}

static void resolves_aliases_and_merge_keys(void **state) {
    (void)state;
    weft_world *world = load_text("a.yaml",
                                  "particles:\n"
                                  "  - &heavy {position: &here [1, 2, 3], mass: &m 5}\n"
                                  "  - {position: [0, 0, 0], <<: *heavy}\n"
                                  "  - {<<: [{mass: &m 6}, *heavy], velocity: *here}\n"
                                  "  - {position: *here, mass: *m}\n",
                                  NULL);
    assert_vector(particle_of(world, 1).position, 0, 0, 0);
    assert_vector(particle_of(world, 2).velocity, 1, 2, 3);
    const double masses[] = {5, 5, 6, 6};
    for (int32_t i = 0; i < 4; i++) assert_true(particle_of(world, i).mass == masses[i]);
    weft_world_destroy(world);
}

static double seconds_to_load_chain(int32_t count) {
    FILE *file = fopen("chain.yaml", "w");
    assert_non_null(file);
    fputs("particles:\n", file);
    for (int32_t i = 0; i < count; i++) fprintf(file, "- &p%d {position: [%d, 0, 0]}\n", i, i);
    fputs("springs:\n", file);
    for (int32_t i = 1; i < count; i++) fprintf(file, "- {between: [%d, %d]}\n", i - 1, i);
    fclose(file);

    weft_world *world = NULL;
    const clock_t start = clock();
    assert_ok(load_file("chain.yaml", NULL, &world));
    const double seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
    assert_int_equal(weft_world_spring_count(world), count - 1);
    weft_world_destroy(world);
    return seconds;
}

/* Sixteen times the size would take 256 times as long if loading were quadratic. */
static void loads_in_linear_time(void **state) {
    (void)state;
    const double small = seconds_to_load_chain(4000);
    assert_between(seconds_to_load_chain(64000) / small, 1, 64);
}

static void reads_error_control_and_the_pairwise_force(void **state) {
    (void)state;
    weft_world *world = load_text("a.yaml",
                                  "simulation: {rtol: 1e-3, adaptive: true, keep_going: true}\n"
                                  "pairwise: {strength: -4, exponent: 3}\n"
                                  "particles: [position: [0, 0, 0]]\n",
                                  NULL);
    weft_settings settings = WEFT_SETTINGS_INIT;
    weft_world_get_settings(world, &settings);
    assert_true(settings.rtol == 1e-3 && settings.adaptive && settings.keep_going);
    weft_fields fields = WEFT_FIELDS_INIT;
    weft_world_get_fields(world, &fields);
    assert_true(fields.pairwise_strength == -4 && fields.pairwise_exponent == 3);
    weft_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_particles_and_springs),
        cmocka_unit_test(reads_the_simulation),
        cmocka_unit_test(reads_fields_and_walls),
        cmocka_unit_test(reads_probe_pull_and_camera),
        cmocka_unit_test(puts_cloth_after_the_particles),
        cmocka_unit_test(lays_a_2d_grid_in_its_plane),
        cmocka_unit_test(pins_select_within_their_cloth),
        cmocka_unit_test(resolves_aliases_and_merge_keys),
        cmocka_unit_test(loads_in_linear_time),
        cmocka_unit_test(reads_error_control_and_the_pairwise_force),
    };
    return run_in_scratch(tests);
}
