/* The mesh of one panel, against closed forms. */
#include "io/scratch.h"
#include "panels.h"

#include <glob.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static panel_measures mesh_one(const cutting *piece, double edge) {
    const weft_sewing_pattern pattern = pattern_of(&piece->panel, 1, edge);
    const weft_mesh mesh = mesh_pattern(&pattern);
    return measure_panel(&mesh, 0);
}

/* A quick refusal, which leaves the world empty. */
static void assert_refused(const cutting *piece, double edge, const char *cause) {
    const weft_sewing_pattern pattern = pattern_of(&piece->panel, 1, edge);
    weft_world *world = NULL;
    assert_ok(weft_world_create(3, &world, &test_error));
    assert_fails(add_in_cotton(world, &pattern), WEFT_BAD_INPUT, cause);
    assert_contains(test_error.message, "'yoke'");
    assert_int_equal(weft_world_particle_count(world), 0);
    weft_world_destroy(world);
}

static void cut_square(cutting *piece) {
    CUT(piece, "yoke", 0, 0, 0.2, 0, 0.2, 0.2, 0, 0.2);
}

static void bend_to_bezier(weft_panel_edge *edge, weft_curve curve, const double controls[4]) {
    edge->curve = curve;
    memcpy(edge->controls, controls, sizeof edge->controls);
}

static void a_rectangle_is_exact_in_either_winding(void **state) {
    (void)state;
    cutting pieces[2];
    CUT(&pieces[0], "yoke", 0, 0, 0.1, 0, 0.2, 0, 0.3, 0, 0.3, 0.2, 0, 0.2);
    CUT(&pieces[1], "yoke", 0, 0, 0, 0.1, 0, 0.2, 0.3, 0.2, 0.3, 0);
    for (int32_t i = 0; i < 2; i++) {
        const panel_measures found = mesh_one(&pieces[i], 0.01);
        assert_near(found.area, i == 0 ? 0.06 : -0.06, 1e-12);
        assert_near(found.perimeter, 1, 1e-12);
        assert_between(found.least_angle, 28, 60);
        assert_between(found.longest_edge, 0.01, 0.016);
    }
}

/* The chord subtends 60 degrees, so the small arc is a sixth of the circle. */
static void arcs_of_all_four_kinds_keep_their_area_and_length(void **state) {
    (void)state;
    for (int32_t kind = 0; kind < 4; kind++) {
        const bool large = kind & 1, outward = kind & 2;
        const double angle = (large ? 5 : 1) * M_PI / 3, segment = 0.005 * (angle - sin(angle));
        cutting piece;
        CUT(&piece, "yoke", -0.05, 0, 0.05, 0, 0.2, 0, 0.2, 0.3, -0.2, 0.3, -0.2, 0);
        bend_to_arc(&piece.edges[0], 0.1, large, outward);
        const panel_measures found = mesh_one(&piece, 0.01);
        assert_near(found.area, outward ? 0.12 + segment : 0.12 - segment, 0.012 * segment);
        assert_near(found.perimeter, 1.3 + 0.1 * angle, 3e-4);
        assert_between(found.least_angle, 24, 60);
    }
}

static void a_disc_is_two_semicircles_with_rounded_radii(void **state) {
    (void)state;
    cutting piece;
    CUT(&piece, "yoke", -0.1, 0, 0.1, 0);
    bend_to_arc(&piece.edges[0], 0.09999, false, true);
    bend_to_arc(&piece.edges[1], 0.09999, true, true);
    const panel_measures found = mesh_one(&piece, 0.005);
    assert_near(found.area, 0.01 * M_PI, 2e-5);
    assert_near(found.perimeter, 0.2 * M_PI, 1e-4);
    assert_between(found.least_angle, 24, 60);
    piece.edges[1].radius = 0.09;
    assert_refused(&piece, 0.01, "edge 1 has ends 0.2 m apart");
}

/* Both are the parabola v = 0.1 - 10 u^2, whose area is Archimedes'. */
static void bezier_curves_keep_their_area_and_length(void **state) {
    (void)state;
    const double controls[2][4] = {{0, 0.2}, {0.1 / 3, 0.4 / 3, -0.1 / 3, 0.4 / 3}};
    for (int32_t i = 0; i < 2; i++) {
        cutting piece;
        CUT(&piece, "yoke", -0.1, 0, 0.1, 0);
        bend_to_bezier(&piece.edges[1], WEFT_CURVE_QUADRATIC + i, controls[i]);
        const panel_measures found = mesh_one(&piece, 0.004);
        assert_near(exact_area(&piece.panel), 0.04 / 3, 1e-15);
        assert_near(found.area, 0.04 / 3, 1e-5);
        assert_near(found.perimeter, 0.2 + 0.1 * sqrt(5) + 0.05 * asinh(2), 1e-4);
    }
}

static void edges_may_be_reversed_and_shuffled(void **state) {
    (void)state;
    cutting piece;
    cut_square(&piece);
    bend_to_arc(&piece.edges[1], 0.15, false, true);
    bend_to_bezier(&piece.edges[2], WEFT_CURVE_CUBIC, (const double[]){0.15, 0.3, 0.05, 0.15});
    const panel_measures plain = mesh_one(&piece, 0.01);
    assert_near(plain.area, exact_area(&piece.panel), 2e-5);
    piece.edges[1] = (weft_panel_edge){.size = sizeof *piece.edges, .ends = {0, 3}};
    piece.edges[2].ends[0] = 3;
    piece.edges[2].ends[1] = 2;
    bend_to_bezier(&piece.edges[2], WEFT_CURVE_CUBIC, (const double[]){0.05, 0.15, 0.15, 0.3});
    piece.edges[3] = (weft_panel_edge){.size = sizeof *piece.edges, .ends = {2, 1}};
    bend_to_arc(&piece.edges[3], 0.15, false, false);
    const panel_measures mixed = mesh_one(&piece, 0.01);
    assert_near(mixed.area, plain.area, 1e-12);
    assert_near(mixed.perimeter, plain.perimeter, 1e-12);
}

static void awkward_outlines_keep_their_area(void **state) {
    (void)state;
    cutting pieces[6];
    /* A narrow dart, a spike, a tiny edge, an edge of no length, and a strip under one edge wide.
     */
    CUT(&pieces[0], "yoke", 0, 0, 0.1, 0, 0.1005, 0.15, 0.101, 0, 0.2, 0, 0.2, 0.2, 0, 0.2);
    CUT(&pieces[1], "yoke", 0, 0, 0.1, 0, 0.101, -0.3, 0.102, 0, 0.2, 0, 0.2, 0.2, 0, 0.2);
    CUT(&pieces[2], "yoke", 0, 0, 0.2, 0, 0.2, 1e-7, 0.2, 0.2, 0, 0.2);
    CUT(&pieces[3], "yoke", 0, 0, 0.2, 0, 0.2, 0, 0.2, 0.2, 0, 0.2);
    CUT(&pieces[4], "yoke", 0, 0, 0.5, 0.5, 0.499, 0.501, -0.001, 0.001);
    /* Whole numbers on the circle of radius 5, which stay on it however they are rounded. */
    CUT(&pieces[5], "yoke", 5, 0, 4, 3, 3, 4, 0, 5, -3, 4, -4, 3, -5, 0, -4, -3, -3, -4, 0, -5, 3,
        -4, 4, -3);
    for (int32_t i = 0; i < 6; i++)
        assert_near(mesh_one(&pieces[i], i < 5 ? 0.01 : 3).area, exact_area(&pieces[i].panel),
                    1e-7);
    assert_between(mesh_one(&pieces[2], 0.01).least_angle, 28, 60);
}

/* The chords of the outer arc would cut the inner one. */
static void curves_that_only_come_close_do_not_cross(void **state) {
    (void)state;
    cutting piece;
    CUT(&piece, "yoke", -0.1, 0, 0.1, 0);
    bend_to_arc(&piece.edges[0], 0.1, false, true);
    bend_to_arc(&piece.edges[1], 0.1001, false, false);
    const double area = exact_area(&piece.panel);
    assert_near(mesh_one(&piece, 0.02).area, area, 0.03 * area);
}

static double draw(uint64_t *seed) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (double)(*seed >> 11) * 0x1p-53;
}

/* Stars cannot cross themselves. Corners at random on a grid mostly do, and are often in line. */
static void random_polygons_are_meshed_exactly_or_refused(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int32_t trial = 0; trial < 300; trial++) {
        double corners[MOST_CORNERS][2];
        const int32_t count = 5 + trial % 20;
        for (int32_t k = 0; k < count; k++) {
            const double angle = (trial % 2 ? 2 : -2) * M_PI * (k + 0.7 * draw(&seed)) / count;
            const double radius = 0.05 + 0.15 * draw(&seed);
            corners[k][0] = 3 + radius * cos(angle);
            corners[k][1] = radius * sin(angle);
        }
        cutting piece;
        cut_polygon(&piece, "yoke", (const double *)corners, count);
        const double edge = 0.02 + 0.02 * draw(&seed);
        const panel_measures found = mesh_one(&piece, edge);
        assert_near(found.area, exact_area(&piece.panel), 1e-12);
        assert_between(found.longest_edge, 0, 2 * edge);
    }
    int32_t refused = 0;
    for (int32_t trial = 0; trial < 400; trial++) {
        double corners[12];
        for (int32_t k = 0; k < 12; k++) corners[k] = floor(5 * draw(&seed)) / 16;
        cutting piece;
        cut_polygon(&piece, "yoke", corners, 4 + trial % 3);
        const weft_sewing_pattern pattern = pattern_of(&piece.panel, 1, 1.0 / 32);
        weft_world *world = NULL;
        assert_ok(weft_world_create(3, &world, &test_error));
        const weft_status status = add_in_cotton(world, &pattern);
        weft_world_destroy(world);
        if (status == WEFT_OK) {
            assert_near(mesh_one(&piece, pattern.edge).area, exact_area(&piece.panel), 1e-12);
        } else {
            assert_fails(status, WEFT_BAD_INPUT, "'yoke'");
            refused++;
        }
    }
    assert_in_range(refused, 100, 350);
}

static void a_faulty_outline_is_refused_by_name(void **state) {
    (void)state;
    cutting piece;
    cut_square(&piece);
    piece.panel.edge_count = 3;
    assert_refused(&piece, 0.01, "open: no edge goes on from edge 2 at vertex 3");
    cut_square(&piece);
    piece.edges[2].ends[1] = 0;
    assert_refused(&piece, 0.01, "closes without edge 3");
    piece.edges[2].ends[1] = 4;
    assert_refused(&piece, 0.01, "edge 2 ends at vertex 4");
    CUT(&piece, "yoke", 0, 0, 0.2, 0.2, 0.2, 0, 0, 0.2);
    assert_refused(&piece, 0.01, "crosses or touches itself");
    CUT(&piece, "yoke", 0, 0, 0.3, 0.2, 0.2, 0, 0, 0.13);
    assert_refused(&piece, 0.01, "crosses or touches itself");
    CUT(&piece, "yoke", 0, 0, 0.1, 0, 0.2, 0);
    assert_refused(&piece, 0.01, "crosses or touches itself");
    cut_square(&piece);
    bend_to_bezier(&piece.edges[0], WEFT_CURVE_QUADRATIC, (const double[4]){0.1, 0.21});
    bend_to_bezier(&piece.edges[2], WEFT_CURVE_QUADRATIC, (const double[4]){0.1, -0.01});
    assert_refused(&piece, 0.01, "crosses or touches itself");
    piece.edges[0].curve = 7;
    assert_refused(&piece, 0.01, "unknown kind of curve");
    cut_square(&piece);
    piece.panel.part = 7;
    assert_refused(&piece, 0.01, "unknown part");
    cut_square(&piece);
    piece.vertices[2][1] = NAN;
    assert_refused(&piece, 0.01, "edge 1 is not within");
}

static void an_absurd_edge_is_refused(void **state) {
    (void)state;
    cutting piece;
    cut_square(&piece);
    assert_refused(&piece, 0, "must be positive");
    assert_refused(&piece, -0.01, "must be positive");
    assert_refused(&piece, NAN, "must be positive");
    assert_refused(&piece, 1e-9, "too short");
    assert_refused(&piece, 1e-300, "too short");
    assert_refused(&piece, 2, "the edge is in metres");
    assert_refused(&piece, INFINITY, "too long");
}

static void assert_real_areas(const char *path, double edge) {
    weft_sewing_pattern *loaded = NULL;
    assert_ok(weft_sewing_pattern_load(path, &loaded, &test_error));
    weft_sewing_pattern pattern = *loaded;
    pattern.edge = edge;
    const weft_mesh mesh = mesh_pattern(&pattern);
    for (int32_t p = 0; p < pattern.panel_count; p++) {
        const double share = fabs(measure_panel(&mesh, p).area / exact_area(&pattern.panels[p]));
        if (!(fabs(share - 1) < 0.01))
            fail_msg("%s at %g m: %s has %g of its area", path, edge, pattern.panels[p].name,
                     share);
    }
    weft_sewing_pattern_destroy(loaded);
}

static void real_patterns_keep_their_areas(void **state) {
    (void)state;
    glob_t found;
    assert_int_equal(glob(data_path("patterns", "*.json"), 0, NULL, &found), 0);
    assert_int_equal(glob(data_path("patterns", "older/*.json"), GLOB_APPEND, NULL, &found), 0);
    assert_int_equal(found.gl_pathc, 39);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        assert_real_areas(found.gl_pathv[i], 0.02);
        if (getenv("WEFT_FULL_SCENES")) assert_real_areas(found.gl_pathv[i], 0.01);
    }
    globfree(&found);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rectangle_is_exact_in_either_winding),
        cmocka_unit_test(arcs_of_all_four_kinds_keep_their_area_and_length),
        cmocka_unit_test(a_disc_is_two_semicircles_with_rounded_radii),
        cmocka_unit_test(bezier_curves_keep_their_area_and_length),
        cmocka_unit_test(edges_may_be_reversed_and_shuffled),
        cmocka_unit_test(awkward_outlines_keep_their_area),
        cmocka_unit_test(curves_that_only_come_close_do_not_cross),
        cmocka_unit_test(random_polygons_are_meshed_exactly_or_refused),
        cmocka_unit_test(a_faulty_outline_is_refused_by_name),
        cmocka_unit_test(an_absurd_edge_is_refused),
        cmocka_unit_test(real_patterns_keep_their_areas),
    };
    return cmocka_run_group_tests(tests, NULL, forget_mesh);
}
