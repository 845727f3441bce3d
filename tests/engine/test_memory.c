/* What the engine allocates, and what it does when that fails. */
#include "allocations.h"
#include "meshes.h"

static void a_warm_step_allocates_nothing(void **state) {
    (void)state;
    for (weft_integrator method = 0; weft_describe_integrator(method); method++) {
        weft_world *world = new_sheet(30, 30, 1e-4);
        const weft_probe probe = WEFT_PROBE_INIT;
        SET(world, integrator, method);
        SET(world, dt, 1e-5);
        const int64_t cold = allocations;
        assert_ok(weft_world_step(world, &test_error));
        const int64_t warm = allocations;
        assert_ok(weft_world_set_probe(world, &probe, &test_error));
        assert_ok(weft_world_move_pin(world, 0, (const double[]){0, 1e-5, 0}, &test_error));
        advance(world, 1e-4);
        assert_true(warm > cold && allocations == warm);
        weft_world_destroy(world);
    }
}

static void ignore(void *user, const weft_check_result *result) {
    (void)user;
    (void)result;
}

/* A pentagon, a face that is welded on and wound against it, and a triangle that is only a line. */
static double mend_a_mesh(void) {
    const double positions[][3] = {{0, 2, 0}, {1, 2, 0}, {1, 2, 1},  {0.5, 2, 0.5}, {0, 2, 1},
                                   {0, 2, 0}, {1, 2, 0}, {0, 2, -1}, {0, 3, 0}};
    const int32_t corners[] = {0, 1, 2, 3, 4, 5, 6, 7, 0, 0, 8}, sizes[] = {5, 3, 3};
    weft_fabric fabric = WEFT_FABRIC_INIT;
    weft_material material = material_of(&fabric, 1);
    weft_mesh mesh = mesh_of(positions[0], 9, corners, sizes, 3);
    weft_mesh_report report = WEFT_MESH_REPORT_INIT;
    mesh.weld = 0;
    material.pressure = 1;
    weft_world *world = NULL, *copy = NULL;
    SURVIVE(weft_world_create(3, &world, &test_error));
    weft_mesh below = mesh;
    weft_collider body = WEFT_COLLIDER_INIT;
    below.translate[1] = -5;
    body.shape = WEFT_SHAPE_MESH;
    body.mesh = &below;
    SURVIVE(weft_world_add_collider(world, &body, &test_error));
    SURVIVE(weft_world_attach_pins(world, NULL, 0, 0, &test_error));
    double vertices[9 * 3];
    assert_ok(weft_world_collider_vertices(world, 0, 0, vertices, &test_error));
    SURVIVE(weft_world_move_collider(world, 0, vertices, 9, &test_error));
    SURVIVE(weft_inspect_mesh(&mesh, &report, &test_error));
    SURVIVE(weft_world_add_mesh(world, &mesh, &material, &test_error));
    fabric.density *= 2;
    SURVIVE(weft_world_set_material(world, 0, &material, &test_error));
    SURVIVE(weft_world_clone(world, &copy, &test_error));
    weft_world_destroy(world);
    SURVIVE(weft_world_step(copy, &test_error));
    assert_int_equal(weft_world_particle_count(copy), 9);
    const double y = mean_of(copy, weft_world_positions(copy), 1);
    weft_world_destroy(copy);
    return y;
}

static double live_a_life(void) {
    const weft_grid grid = {sizeof grid, {4, 3}, {1, 1}, {0}, {1, 0, 0}, {0, 0, 1}, {0}};
    const weft_material material = {.size = sizeof material,
                                    .thickness = 1e-3,
                                    .density = 0.2,
                                    .shear = 1,
                                    .bend = 0.1,
                                    .inextensible = 1e-3};
    const weft_motion_key keys[] = {{0, {0}, {0}}, {1, {0, 1, 0}, {0}}};
    const weft_motion rise = {
        .size = sizeof rise, .kind = WEFT_MOTION_KEYS, .keys = keys, .key_count = 2};
    weft_collider ground = WEFT_COLLIDER_INIT;
    ground.motion = &rise;
    const weft_particle anchor = {sizeof anchor, 50, true, {0, 1, 0}, {0}, 1, 1};
    const weft_spring rope = {sizeof rope, {50, 51}, 100, 1, 1};
    weft_world *world = NULL, *copy = NULL;
    SURVIVE(weft_world_create(3, &world, &test_error));
    SURVIVE(weft_world_add_particles(world, &anchor, 1, &test_error));
    SURVIVE(weft_world_add_grid(world, &grid, &material, &test_error));
    SURVIVE(weft_world_add_springs(world, &rope, 1, &test_error));
    SURVIVE(weft_world_add_collider(world, &ground, &test_error));
    SURVIVE(weft_world_drive_pins(world, &anchor.id, 1, &rise, &test_error));
    SURVIVE(weft_world_clone(world, &copy, &test_error));
    SURVIVE(weft_world_check(world, 1, ignore, NULL, &test_error));
    for (weft_solver solver = 0; weft_solver_name(solver); solver++) {
        SET(copy, solver, solver);
        SURVIVE(weft_world_step(copy, &test_error));
    }
    const double y = weft_world_positions(copy)[4];
    weft_world_destroy(world);
    weft_world_destroy(copy);
    return y;
}

static void each_allocation_may_fail(void **state) {
    (void)state;
    fail_each_allocation(live_a_life, 1);
    fail_each_allocation(mend_a_mesh, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_warm_step_allocates_nothing),
        cmocka_unit_test(each_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
