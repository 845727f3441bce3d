/* Cloths of different layers end in their order. That is judged by level rays from the body's axis.
 * The dancer's takes a minute, and needs $WEFT_TEST_DATA and WEFT_FULL_SCENES. */
#include "io/contact_runs.h"
#include "support/crossings.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { SPOKES = 24, RINGS = 7 };

/* A cone about y, whose flutes deepen toward its hem. */
typedef struct skirt {
    double top, length, waist, hem; /* m: the last two are radii */
    double flutes, phase, shift;    /* m, rad, and m of its hem along x */
    bool is_inside_out;
} skirt;

static void write_faces(FILE *file, int32_t rings, bool is_inside_out) {
    for (int32_t i = 0; i + 1 < rings; i++)
        for (int32_t j = 0; j < SPOKES; j++) {
            const int32_t own = 1 + i * SPOKES + j, next = 1 + i * SPOKES + (j + 1) % SPOKES;
            const int32_t a = is_inside_out ? next : own, b = is_inside_out ? own : next;
            fprintf(file, "f %d %d %d %d\n", a, b, b + SPOKES, a + SPOKES);
        }
    assert_int_equal(fclose(file), 0);
}

static void write_skirt(const char *path, skirt shape) {
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    for (int32_t i = 0; i < RINGS; i++)
        for (int32_t j = 0; j < SPOKES; j++) {
            const double down = i / (RINGS - 1.0), angle = 2 * M_PI * j / SPOKES;
            const double r = shape.waist + down * (shape.hem - shape.waist +
                                                   shape.flutes * sin(4 * angle + shape.phase));
            fprintf(file, "v %.6f %.6f %.6f\n", r * cos(angle) + down * shape.shift,
                    shape.top - down * shape.length, r * sin(angle));
        }
    write_faces(file, RINGS, shape.is_inside_out);
}

static const char SOLID_BODY[] =
    "colliders: [{capsule: {from: [0, -0.4, 0], to: [0, 0.4, 0], "
    "radius: 0.06}}, {sphere: {center: [0, -0.1, 0], radius: 0.11}}]\n";
static const char MESH_BODY[] = "colliders: [{mesh: body.obj}]\n";

/* Much the same shape, but open at its ends and wound inward. */
static void write_body(void) {
    static const double profile[][2] = {{0.4, 0.06},   {0, 0.06},    {-0.04, 0.09}, {-0.1, 0.11},
                                        {-0.16, 0.09}, {-0.2, 0.06}, {-0.4, 0.06}};
    FILE *file = fopen("body.obj", "w");
    assert_non_null(file);
    for (size_t i = 0; i < COUNT_OF(profile); i++)
        for (int32_t j = 0; j < SPOKES; j++)
            fprintf(file, "v %.6f %g %.6f\n", profile[i][1] * cos(2 * M_PI * j / SPOKES),
                    profile[i][0], profile[i][1] * sin(2 * M_PI * j / SPOKES));
    write_faces(file, COUNT_OF(profile), true);
}

static weft_cloth cloth_of(const weft_world *world, int32_t index) {
    weft_cloth cloth = WEFT_CLOTH_INIT;
    assert_ok(weft_world_get_cloth(world, index, &cloth, &test_error));
    return cloth;
}

typedef struct ray {
    double origin[3], angle, length;
} ray;

/* How far the ray goes to its last passage through a cloth, or 0. */
static double outermost_hit(const weft_world *world, int32_t index, const ray *along) {
    const weft_cloth cloth = cloth_of(world, index);
    const double *x = weft_world_positions(world) + 3 * (ptrdiff_t)cloth.first_particle;
    const double c = cos(along->angle), s = sin(along->angle);
    double furthest = 0;
    for (int32_t t = 0; t < cloth.triangle_count; t++) {
        double ahead[3], aside[3], above[3], areas[3];
        for (int32_t k = 0; k < 3; k++) {
            const double *p = x + 3 * (ptrdiff_t)cloth.triangles[3 * t + k], *o = along->origin;
            ahead[k] = c * (p[0] - o[0]) + s * (p[2] - o[2]);
            aside[k] = c * (p[2] - o[2]) - s * (p[0] - o[0]);
            above[k] = p[1] - o[1];
        }
        for (int32_t k = 0; k < 3; k++)
            areas[k] =
                aside[(k + 1) % 3] * above[(k + 2) % 3] - aside[(k + 2) % 3] * above[(k + 1) % 3];
        if (areas[0] * areas[1] <= 0 || areas[0] * areas[2] <= 0) continue;
        const double distance = (areas[0] * ahead[0] + areas[1] * ahead[1] + areas[2] * ahead[2]) /
                                (areas[0] + areas[1] + areas[2]);
        if (distance < along->length) furthest = fmax(furthest, distance);
    }
    return furthest;
}

enum { DIRECTIONS = 36, HEIGHTS = 40 };

/* Of the directions about the axis. Those in which no ray meets both cloths are neither. */
typedef struct order {
    int32_t right, wrong;
} order;

/* The rays start over the axis's point, 1 cm apart. */
static order order_of(const weft_world *world, int32_t outer, int32_t inner, const double *axis) {
    order found = {0};
    for (int32_t j = 0; j < DIRECTIONS; j++) {
        bool meets = false, is_wrong = false;
        for (int32_t i = 0; i < HEIGHTS; i++) {
            const ray along = {
                {axis[0], axis[1] + 0.01 * i, axis[2]}, 0.01 + 2 * M_PI * j / DIRECTIONS, 0.3};
            const double a = outermost_hit(world, outer, &along);
            const double b = outermost_hit(world, inner, &along);
            meets |= a > 0 && b > 0;
            is_wrong |= a > 0 && b > a;
        }
        if (is_wrong) found.wrong++;
        if (meets && !is_wrong) found.right++;
    }
    return found;
}

static const double AXIS[] = {0, -0.3, 0};

static double most_stretch(weft_world *world) {
    return measure(world).max_strain;
}

static double top_of(const weft_world *world, int32_t cloth) {
    return spread_of(world, weft_world_positions(world), cloth, 1).high;
}

static void assert_worn_in_order(weft_world *world, int32_t outer, int32_t inner) {
    assert_string_equal(file_warnings, "");
    assert_int_equal(count_world_crossings(world), 0);
    assert_int_equal(order_of(world, outer, inner, AXIS).right, DIRECTIONS);
    assert_between(most_stretch(world), 0, 0.08);
    assert_between(top_of(world, outer), -0.07, 0.05);
    assert_between(top_of(world, inner), -0.07, 0.05);
}

static void advance(weft_world *world, double by) {
    assert_ok(weft_world_advance(world, weft_world_time(world) + by, &test_error));
}

static void set_layer(weft_world *world, int32_t cloth, int64_t layer) {
    weft_material material = WEFT_MATERIAL_INIT;
    assert_ok(weft_world_get_material(world, cloth, &material, &test_error));
    material.layer = layer;
    assert_ok(weft_world_set_material(world, cloth, &material, &test_error));
}

static weft_world *load_two(void **state, const char *body, int32_t first, int32_t second) {
    write_body();
    return load_under(state, "%scloth: [{mesh: a.obj, layer: %d}, {mesh: b.obj, layer: %d}]\n",
                      body, first, second);
}

/* They cross by 6 cm, and are wound against each other. */
static void write_crossed_skirts(void) {
    write_skirt("a.obj", (skirt){0, 0.2, 0.08, 0.22, .flutes = 0.03});
    write_skirt("b.obj", (skirt){0.01, 0.2, 0.08, 0.22, 0.03, M_PI, 0.02, true});
}

static void crossed_skirts_are_sorted_either_way(void **state) {
    write_crossed_skirts();
    for (int32_t outer = 0; outer < 2; outer++) {
        weft_world *world = load_two(state, outer ? MESH_BODY : SOLID_BODY, 0, outer ? 1 : -1);
        assert_true(count_world_crossings(world) > 50);
        advance(world, 0.6);
        assert_worn_in_order(world, outer, 1 - outer);
        weft_world_destroy(world);
    }
}

static void three_skirts_in_the_wrong_order_change_places(void **state) {
    write_skirt("a.obj", (skirt){0, 0.2, 0.075, 0.2, .is_inside_out = true});
    write_skirt("b.obj", (skirt){0, 0.2, 0.083, 0.23, .flutes = 0});
    write_skirt("c.obj", (skirt){0, 0.2, 0.091, 0.26, .flutes = 0});
    weft_world *world = load_under(
        state, "%scloth: [{mesh: a.obj, layer: 7}, {mesh: b.obj, layer: 2}, {mesh: c.obj}]\n",
        SOLID_BODY);
    assert_int_equal(order_of(world, 0, 2, AXIS).wrong, DIRECTIONS);
    advance(world, 0.7);
    assert_worn_in_order(world, 0, 1);
    assert_worn_in_order(world, 1, 2);
    weft_world_destroy(world);
}

static void draped_skirts_change_places_with_their_layers(void **state) {
    write_skirt("a.obj", (skirt){0, 0.2, 0.08, 0.22, .flutes = 0.01});
    write_skirt("b.obj", (skirt){0, 0.2, 0.085, 0.24, .flutes = 0.01});
    weft_world *world = load_two(state, MESH_BODY, 0, 1);
    stay_clear_until(world, 0.4);
    set_layer(world, 0, 2);
    advance(world, 0.6);
    assert_worn_in_order(world, 0, 1);
    weft_world_destroy(world);
}

static void skirts_with_no_body_are_sorted(void **state) {
    write_crossed_skirts();
    weft_world *world = load_two(state, "gravity: [0, 0, 0]\n", 1, 0);
    advance(world, 0.25);
    assert_string_equal(file_warnings, "");
    assert_int_equal(count_world_crossings(world), 0);
    assert_int_equal(order_of(world, 0, 1, AXIS).right, DIRECTIONS);
    weft_world_destroy(world);
}

static double height_of(const weft_world *world, int32_t cloth) {
    return spread_of(world, weft_world_positions(world), cloth, 1).mean;
}

#define SHEET "{fabric: cotton, grid: {count: [6, 6], size: [0.2, 0.2], "

/* The first two start in one place, the second is wound the other way, and the last falls. */
static void sheets_are_stacked_by_their_layers(void **state) {
    weft_world *world = load_under(
        state, "colliders: [{plane: {}}]\ncloth:\n"
               "- " SHEET "origin: [0, 0.005, 0]}, layer: 3}\n"
               "- " SHEET "origin: [0, 0.005, 0], u: [0, 0, 1], v: [1, 0, 0]}, layer: 2}\n"
               "- " SHEET "origin: [0.01, 0.15, 0.02]}, layer: 1}\n");
    advance(world, 0.5);
    stay_clear_until(world, 0.7);
    for (int32_t upper = 0; upper < 2; upper++) { /* friction may hold a wrinkle in it */
        const spread over = spread_of(world, weft_world_positions(world), upper, 1);
        const spread under = spread_of(world, weft_world_positions(world), upper + 1, 1);
        assert_true(over.mean > under.mean + 1e-4);
        assert_between(over.low - under.low, 0, 1e-3);
    }
    weft_world_destroy(world);
}

static void layers_that_start_in_order_change_nothing(void **state) {
    write_skirt("a.obj", (skirt){0, 0.2, 0.08, 0.22, .flutes = 0.01});
    write_skirt("b.obj", (skirt){0, 0.2, 0.085, 0.24, .flutes = 0.01});
    weft_world *plain = load_two(state, SOLID_BODY, 0, 0);
    weft_world *layered = load_two(state, SOLID_BODY, 0, 1);
    advance(plain, 0.2);
    advance(layered, 0.2);
    assert_same_bits(plain, layered);
    weft_world_destroy(plain);
    weft_world_destroy(layered);
}

/* The higher sheet starts beside the lower, and is thrown under it. Neither an edit nor a copy may
 * then pull it through. */
static void sorted_cloths_keep_whatever_order_they_come_to(void **state) {
    weft_world *world = load_under(
        state, "gravity: [0, 0, 0]\ncloth:\n"
               "- " SHEET "origin: [5, 0, 0]}}\n"
               "- " SHEET "origin: [0, 0, 0]}, pins: [{corners: [0, 1, 2, 3]}]}\n"
               "- " SHEET "origin: [0.21, -0.01, 0]}, layer: 1, velocity: [-0.5, 0, 0]}\n");
    stay_clear_until(world, 0.3);
    assert_copies_go_on_alike(state, world, 0.05);
    assert_ok(weft_world_remove_cloth(world, 0, &test_error));
    set_layer(world, 1, 5);
    stay_clear_until(world, 0.5);
    assert_near(height_of(world, 1), -0.01, 1e-6);
    weft_world_destroy(world);
}

#define FRAMED "pins: [{edge: u0}, {edge: u1}, {edge: v0}, {edge: v1}]}\n"

/* The two sheets are in frames, which cross. */
static void an_order_that_pins_forbid_draws_one_warning(void **state) {
    weft_world *world =
        load_under(state, "cloth:\n"
                          "- " SHEET "}, " FRAMED "- " SHEET
                          "origin: [0.01, -0.02, 0.01], u: [5, 1, 0]}, layer: 1, " FRAMED);
    advance(world, 0.3);
    assert_copies_go_on_alike(state, world, 0.9);
    assert_contains(file_warnings, "cloth 1 cannot be brought outside cloth 0");
    assert_int_equal(count_lines(file_warnings), 1);
    assert_between(most_stretch(world), 0, 0.08);
    weft_world_destroy(world);
}

static void cloths_that_pins_hold_in_the_wrong_order_stay_clear(void **state) {
    weft_world *world = load_under(state, "cloth:\n"
                                          "- " SHEET "}, " FRAMED "- " SHEET
                                          "origin: [0, -0.02, 0]}, layer: 1, " FRAMED);
    for (int32_t frame = 0; frame < 10; frame++) advance_clear(world);
    assert_contains(file_warnings, "cloth 1 cannot be brought outside cloth 0");
    assert_int_equal(count_lines(file_warnings), 1);
    weft_world_destroy(world);
}

static void a_layer_needs_self_collision(void **state) {
    weft_world_destroy(load_under(state, "cloth: [{grid: {count: [3, 3]}, layer: 1}]\n"));
    assert_contains(file_warnings, "'layer' has no effect");
}

static void wear_skirt_and_shirt(void **state, int32_t skirt_index, int32_t skirt_layer) {
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s", data_path("dancer", "."));
    const char *const names[] = {"shirt", "skirt"};
    weft_world *world = load_under(
        state,
        "simulation: {preroll: 1, fps: 25}\n"
        "colliders: [{mesh: {file: '%s/body.obj', cache: {file: '%s/rumba.pc2', fps: 25}},\n"
        "  friction: 0.4}]\n"
        "cloth: [{mesh: '%s/%s.obj', sew: true, layer: %d}, {mesh: '%s/%s.obj', sew: true, "
        "layer: %d}]\n",
        folder, folder, folder, names[1 - skirt_index], skirt_index ? 0 : skirt_layer, folder,
        names[skirt_index], skirt_index ? skirt_layer : 0);
    assert_ok(weft_world_advance(world, 0.04, &test_error));
    const int32_t outer = skirt_layer > 0 ? skirt_index : 1 - skirt_index;
    assert_null(strstr(file_warnings, "layers"));
    assert_int_equal(count_world_crossings(world), 0);
    assert_int_equal(order_of(world, outer, 1 - outer, (double[]){0, 0.65, -0.02}).right,
                     DIRECTIONS);
    assert_between(top_of(world, skirt_index), 0.93, 1.05);
    assert_between(stretch_quantile(world, 0.99), 0, 0.1);
    weft_world_destroy(world);
}

static void the_dancers_skirt_goes_over_the_shirt_or_under_it(void **state) {
    if (!wants_full_scenes()) skip();
    for (int32_t skirt_index = 0; skirt_index < 2; skirt_index++)
        for (int32_t layer = -1; layer <= 1; layer += 2)
            wear_skirt_and_shirt(state, skirt_index, layer);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        UNDER_BOTH(crossed_skirts_are_sorted_either_way),
        UNDER("backward-euler", three_skirts_in_the_wrong_order_change_places),
        UNDER("backward-euler", draped_skirts_change_places_with_their_layers),
        UNDER("backward-euler", skirts_with_no_body_are_sorted),
        UNDER_BOTH(sheets_are_stacked_by_their_layers),
        UNDER("backward-euler", layers_that_start_in_order_change_nothing),
        UNDER("bdf2", sorted_cloths_keep_whatever_order_they_come_to),
        UNDER_BOTH(an_order_that_pins_forbid_draws_one_warning),
        UNDER("backward-euler", cloths_that_pins_hold_in_the_wrong_order_stay_clear),
        UNDER("backward-euler", a_layer_needs_self_collision),
        UNDER("backward-euler", the_dancers_skirt_goes_over_the_shirt_or_under_it),
    };
    return run_in_scratch(tests);
}
