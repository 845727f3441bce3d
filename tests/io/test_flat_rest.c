/* Meshes whose UVs are their rest shape, against closed forms. */
#include "io/contact_runs.h"
#include "io/runs.h"

#include <math.h>
#include <stdio.h>

enum { CELLS = 10, ROW = CELLS + 1 };

static const double SIDE = 0.2; /* m */

/* From a point of the flat square to three coordinates, or to a UV. `j` is the cell's row. */
typedef void placement(double u, double v, double x[3]);
typedef void layout(double u, double v, int32_t j, double uv[2]);

static void level(double u, double v, double x[3]) {
    x[0] = u, x[1] = 0, x[2] = v;
}

static void as_cut(double u, double v, int32_t j, double uv[2]) {
    (void)j;
    uv[0] = u, uv[1] = v;
}

/* Rows of cells from `first_turned` on are wound the other way. */
static void write_square(placement *place, layout *lay, int32_t first_turned) {
    FILE *file = fopen("a.obj", "w");
    assert_non_null(file);
    double x[3];
    for (int32_t j = 0; j < ROW; j++)
        for (int32_t i = 0; i < ROW; i++) {
            place(SIDE * i / CELLS, SIDE * j / CELLS, x);
            fprintf(file, "v %.17g %.17g %.17g\n", x[0], x[1], x[2]);
        }
    for (int32_t j = 0; j < CELLS; j++)
        for (int32_t i = 0; i < CELLS; i++) {
            static const int32_t corners[4][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
            int32_t vertices[4];
            for (int32_t k = 0; k < 4; k++) {
                const int32_t *step = corners[j < first_turned ? k : 3 - k];
                lay(SIDE * (i + step[0]) / CELLS, SIDE * (j + step[1]) / CELLS, j, x);
                fprintf(file, "vt %.17g %.17g\n", x[0], x[1]);
                vertices[k] = (j + step[1]) * ROW + i + step[0] + 1;
            }
            fprintf(file, "f %d/-4 %d/-3 %d/-2 %d/-1\n", vertices[0], vertices[1], vertices[2],
                    vertices[3]);
        }
    fclose(file);
}

static weft_world *load_square(const char *mesh_keys, const char *cloth_keys) {
    char text[400];
    snprintf(text, sizeof text,
             "gravity: [0, 0, 0]\ncloth: [{mesh: {file: a.obj, rest: uv, %s}, %s}]\n", mesh_keys,
             cloth_keys);
    weft_world *world = load_text("a.yaml", text, NULL);
    weft_world_on_warning(world, keep_warning, NULL);
    return world;
}

static double total_mass(const weft_world *world) {
    double mass = 0;
    for (int32_t i = 0; i < weft_world_particle_count(world); i++)
        mass += particle_of(world, i).mass;
    return mass;
}

static double distance(const weft_world *world, int32_t a, int32_t b) {
    const double *p = weft_world_positions(world) + 3 * a, *q = weft_world_positions(world) + 3 * b;
    return hypot(hypot(p[0] - q[0], p[1] - q[1]), p[2] - q[2]);
}

static void stretched(double u, double v, double x[3]) {
    level(1.02 * u, v, x);
}

/* In centimetres, where a float has no digit left for them. One island is mirrored onto the other.
 */
static void far_and_mirrored(double u, double v, int32_t j, double uv[2]) {
    uv[0] = 1e8 + 100 * u, uv[1] = -1e8 + 100 * (j < CELLS / 2 ? v : SIDE - v);
}

static void stretch_is_from_the_uvs_along_the_grain(void **state) {
    (void)state;
    write_square(stretched, far_and_mirrored, CELLS);
    /* The modulus of an orthotropic sheet along a line, at no Poisson's ratio. */
    for (int32_t grain = 0; grain <= 90; grain += 30) {
        char keys[64];
        snprintf(keys, sizeof keys, "uv_scale: 0.01, grain: %d", grain);
        weft_world *world = load_square(
            keys, "fabric: {density: 0.2, stretch: [300, 100], shear: 50, poisson: 0, bending: 1}");
        const double c = pow(cos(grain * M_PI / 180), 2), s = 1 - c;
        const double modulus = 300 * c * c + 100 * s * s + 4 * 50 * c * s;
        assert_string_equal(file_warnings, "");
        assert_near(total_mass(world), 0.2 * SIDE * SIDE, 1e-9);
        assert_near(measure(world).max_strain, 0.02, 1e-7);
        assert_near(measure(world).potential_energy, SIDE * SIDE * modulus * 0.02 * 0.02 / 2, 1e-8);
        weft_world_destroy(world);
    }
}

static void the_grain_turns_any_mesh(void **state) {
    (void)state;
    write_square(level, as_cut, CELLS);
    weft_world *world = load_text("a.yaml",
                                  "gravity: [0, 0, 0]\ncloth: [{mesh: {file: a.obj, grain: 90}, "
                                  "fabric: {stretch: [300, 100], poisson: 0}}]\n",
                                  NULL);
    for (int32_t i = 0; i < ROW * ROW; i++) {
        weft_particle particle = particle_of(world, i);
        particle.position[2] *= 1.02;
        assert_ok(weft_world_set_particle(world, &particle, &test_error));
    }
    assert_near(measure(world).potential_energy, SIDE * SIDE * 300 * 0.02 * 0.02 / 2, 1e-8);
    weft_world_destroy(world);
}

static const double TURN = 0.1; /* rad for each cell */

/* Its edges keep their lengths. */
static void rolled(double u, double v, double x[3]) {
    const double radius = SIDE / CELLS / (2 * sin(TURN / 2)), angle = TURN * CELLS * u / SIDE;
    x[0] = radius * sin(angle), x[1] = radius * cos(angle), x[2] = v;
}

static void it_bends_about_flat_unless_told(void **state) {
    (void)state;
    write_square(rolled, as_cut, CELLS);
    weft_world *world = load_square("", "fabric: {bending: 1e-4, poisson: 0}");
    const double curvature = TURN * CELLS / SIDE,
                 plate = SIDE * SIDE * 1e-4 * curvature * curvature / 2;
    assert_between(measure(world).potential_energy, 0.85 * plate, plate); /* its ends are free */
    assert_jacobians_hold(world, "a roll");
    weft_world_destroy(world);
    world = load_square("", "rest_angle: mesh");
    assert_near(measure(world).potential_energy, 0, 1e-15);
    weft_world_destroy(world);
}

static void springs_have_their_flat_lengths(void **state) {
    (void)state;
    write_square(rolled, as_cut, CELLS);
    weft_world *world = load_square("uv_scale: 1.1", "springs: {}");
    assert_true(weft_world_spring_count(world) > 5 * CELLS * CELLS);
    for (int32_t i = 0; i < weft_world_spring_count(world); i++) {
        const weft_spring spring = spring_of(world, i);
        const int32_t a = spring.between[0], b = spring.between[1], rows = a / ROW - b / ROW;
        assert_near(spring.rest, 1.1 * SIDE / CELLS * hypot(a % ROW - b % ROW, rows), 1e-12);
    }
    weft_world_destroy(world);
}

static double fullness;

static void full(double u, double v, int32_t j, double uv[2]) {
    uv[0] = u * (j < CELLS - 1 ? 1 : fullness), uv[1] = v;
}

static void a_welded_gather_leaves_the_short_side_its_length(void **state) {
    (void)state;
    for (int32_t i = 0; i < 2; i++) {
        fullness = i == 0 ? 2.2 : 6;
        write_square(level, full, CELLS);
        weft_world *world = load_square("", "");
        weft_cloth cloth = WEFT_CLOTH_INIT;
        assert_ok(weft_world_get_cloth(world, 0, &cloth, &test_error));
        assert_near(cloth.rest_lengths[2], SIDE / CELLS, 1e-12);
        assert_near(cloth.rest_lengths[6 * CELLS * (CELLS - 1) + 2], fullness * SIDE / CELLS,
                    1e-12);
        assert_near(total_mass(world), 0.15 * SIDE * SIDE * (CELLS - 1 + fullness) / CELLS, 1e-12);
        assert_ok(weft_world_advance(world, 0.5, &test_error));
        double seam = 0;
        for (int32_t k = ROW * (CELLS - 1); k < ROW * CELLS - 1; k++)
            seam += distance(world, k, k + 1);
        assert_between(seam / SIDE, 0.99, 1.01);
        weft_world_destroy(world);
    }
}

static const double THICKNESS = 2e-3;

/* The second half lies back on the first, nearer than its thickness. */
static void folded(double u, double v, double x[3]) {
    const bool is_back = u > 0.51 * SIDE;
    level(is_back ? SIDE - u : u, v, x);
    x[1] = is_back ? 0.4 * THICKNESS : 0;
}

static void layers_that_lie_on_each_other_keep_their_thickness(void **state) {
    (void)state;
    write_square(folded, as_cut, CELLS);
    weft_world *world = load_text(
        "a.yaml",
        "cloth: [{mesh: {file: a.obj, rest: uv}, fabric: {thickness: 2e-3, bending: 1e-8},\n"
        "         pins: [box: {min: [-1, -1, -1], max: [1, 0, 1]}]}]\n",
        NULL);
    assert_ok(weft_world_advance(world, 0.5, &test_error));
    const int32_t upper = ROW * (CELLS / 2) + CELLS - 2;
    assert_between(weft_world_positions(world)[3 * upper + 1], 0.85 * THICKNESS, 1.05 * THICKNESS);
    weft_world_destroy(world);
}

/* The halves are at 60 degrees. */
static void creased(double u, double v, double x[3]) {
    const double from_fold = u - SIDE / 2;
    x[0] = from_fold / 2, x[1] = fabs(from_fold) * sqrt(0.75), x[2] = v;
}

static void cloth_that_is_thicker_than_its_edges_can_still_fold(void **state) {
    (void)state;
    write_square(creased, as_cut, CELLS);
    weft_world *world = load_square("", "rest_angle: mesh, fabric: {thickness: 0.03}");
    assert_ok(weft_world_advance(world, 0.5, &test_error));
    assert_near(distance(world, 0, CELLS), SIDE / 2, 1e-6);
    weft_world_destroy(world);
}

static void crushed(double u, double v, double x[3]) {
    level(u, v > 0.51 * SIDE ? v - 0.99999 * SIDE / CELLS : v, x);
}

static void crushed_triangles_are_still_cloth(void **state) {
    (void)state;
    write_square(crushed, as_cut, CELLS);
    weft_world *world = load_square("", "");
    assert_int_equal(weft_world_spring_count(world), 0);
    assert_near(total_mass(world), 0.15 * SIDE * SIDE, 1e-12);
    assert_ok(weft_world_advance(world, 1, &test_error));
    assert_between(measure(world).max_strain, 0, 0.02);
    assert_string_equal(file_warnings, "");
    weft_world_destroy(world);
}

static void a_drape_that_is_loaded_stays_at_rest(void **state) {
    (void)state;
    write_square(level, as_cut, CELLS);
    const char *scene =
        "viscosity: 5e-4\ncloth: [{mesh: {file: a.obj, rest: uv}}]\n"
        "colliders: [{sphere: {center: [0.1, -0.051, 0.1], radius: 0.05}, friction: 0.5}]\n";
    weft_world *draped = load_text("a.yaml", scene, NULL);
    assert_ok(weft_world_advance(draped, 3, &test_error));
    assert_between(heights_of(draped).low, -0.15, -0.05);
    weft_recorder *recorder = NULL;
    const weft_record_options options = WEFT_RECORD_OPTIONS_INIT;
    assert_ok(weft_recorder_open("b.obj", &options, &recorder, &test_error));
    assert_ok(weft_recorder_write(recorder, draped, 0, &test_error));
    assert_ok(weft_recorder_close(recorder, &test_error));
    weft_world *loaded =
        load_text("a.yaml", scene, (const char *[]){"cloth.0.mesh.file=b.obj", NULL});
    assert_string_equal(file_warnings, "");
    assert_ok(weft_world_advance(loaded, 0.5, &test_error));
    for (int32_t i = 0; i < 3 * ROW * ROW; i++)
        assert_near(weft_world_positions(loaded)[i], weft_world_positions(draped)[i], 1e-3);
    weft_world_destroy(draped);
    weft_world_destroy(loaded);
}

static void two_panels(double u, double v, int32_t j, double uv[2]) {
    as_cut(j < CELLS - 4 ? u : -u, v, j, uv);
}

static void a_lapel_is_no_fault(void **state) {
    (void)state;
    write_square(level, as_cut, CELLS - 4);
    weft_world_destroy(load_square("", ""));
    assert_contains(file_warnings, "40 faces wound the wrong way");
    write_square(level, two_panels, CELLS - 4);
    weft_world *world = load_square("", "");
    assert_string_equal(file_warnings, "");
    assert_near(measure(world).potential_energy, 0, 1e-15);
    weft_world_destroy(world);
}

static void in_centimetres(double u, double v, int32_t j, double uv[2]) {
    as_cut(100 * u, 100 * v, j, uv);
}

static void the_scale_of_the_uvs_is_found(void **state) {
    (void)state;
    write_square(level, in_centimetres, CELLS);
    weft_world_destroy(load_square("", ""));
    assert_contains(file_warnings, "'uv_scale: 0.01'");
    weft_world *world = load_square("uv_scale: auto", "");
    assert_string_equal(file_warnings, "");
    assert_near(measure(world).max_strain, 0, 1e-12);
    weft_world_destroy(world);
}

static void keys_that_do_nothing_are_named(void **state) {
    (void)state;
    write_square(level, as_cut, CELLS);
    weft_world_destroy(load_text(
        "a.yaml", "cloth: [{mesh: {file: a.obj, uv_scale: 2, grain: 5}, springs: {}}]", NULL));
    assert_contains(file_warnings, "'uv_scale' has no effect without 'rest: uv'");
    assert_contains(file_warnings, "'grain' has no effect with 'springs'");
    write_text("a.yaml", "colliders: [{mesh: {file: a.obj, rest: uv}}]");
    assert_load_refused("a.yaml", NULL, &(refusal){"", "a.yaml:1", "'rest'"});
}

static void faces_need_uvs_with_an_area(void **state) {
    (void)state;
    write_text("a.yaml", "cloth: [{mesh: {file: a.obj, rest: uv}}]\n");
    const char *const faces[][2] = {{"f 2 4 3", "face 1 (from 0) has none"},
                                    {"f 2/1 4/2 3/2", "those of face 1 (from 0) have none"}};
    for (size_t i = 0; i < COUNT_OF(faces); i++) {
        char text[200];
        snprintf(text, sizeof text,
                 "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\n%s\n",
                 faces[i][0]);
        write_text("a.obj", text);
        assert_load_refused("a.yaml", NULL, &(refusal){text, "a.yaml:1", faces[i][1]});
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stretch_is_from_the_uvs_along_the_grain),
        cmocka_unit_test(the_grain_turns_any_mesh),
        cmocka_unit_test(it_bends_about_flat_unless_told),
        cmocka_unit_test(springs_have_their_flat_lengths),
        cmocka_unit_test(a_welded_gather_leaves_the_short_side_its_length),
        cmocka_unit_test(layers_that_lie_on_each_other_keep_their_thickness),
        cmocka_unit_test(cloth_that_is_thicker_than_its_edges_can_still_fold),
        cmocka_unit_test(crushed_triangles_are_still_cloth),
        cmocka_unit_test(a_drape_that_is_loaded_stays_at_rest),
        cmocka_unit_test(a_lapel_is_no_fault),
        cmocka_unit_test(the_scale_of_the_uvs_is_found),
        cmocka_unit_test(keys_that_do_nothing_are_named),
        cmocka_unit_test(faces_need_uvs_with_an_area),
    };
    return run_in_scratch(tests);
}
