/* Every parameter, by its path: in a live world, in a scene, and in a checkpoint. */
#include "io/scratch.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { PATH_BYTES = 128, MOST_NUMBERS = 3 };

#define PARTICLES                                                                        \
    "particles: [{position: [3, 0, 0]}, {position: [4, 0, 0]}, {position: [4, 1, 0]}]\n" \
    "springs: [{between: [0, 1]}]\n"
#define SHEET "grid: {count: [4, 4], size: [0.3, 0.3]}, pins: [{corners: [0, 1]}]"
#define UNDER_SHEET(collider) "cloth: [{" SHEET "}]\ncolliders: [{" collider "}]\n"

#define DRIVEN(motion)                                    \
    "cloth: [{grid: {count: [4, 4], size: [0.3, 0.3]},\n" \
    "         pins: [{corners: [0, 1], motion: {" motion "}}]}]\n"

/* Each parameter is tried in the first of these that has it. */
static const char *const SCENES[] = {
    "dimensions: 2\nwalls: {size: [1, 1]}\n"
    "particles: [{position: [-0.01, -0.01]}, {position: [1.01, 1.01]}, {position: [0.5, 0.5]}]\n",
    "simulation: {threads: 1}\n" PARTICLES "pairwise: {strength: 0.01}\n"
    "wind: {velocity: [1, 1, 0], gusts: {}}\nprobe: {position: [0.1, -0.09, 0.2]}\n"
    "pull: {particle: 1}\ncamera: {}\n" UNDER_SHEET(
        "plane: {point: [0, -0.004, 0]}, motion: {velocity: [1, 0, 0]}"),
    "cloth: [{mesh: a.obj, fabric: silk, fabrics: {flap: denim}, rest_angle: mesh,\n"
    "         pins: [{particles: [0]}]}]\n"
    "colliders: [{mesh: {file: a.obj, translate: [0, -1, 0]}, motion: {keys: [{time: 0}, {time: "
    "1}]}}]\n",
    UNDER_SHEET("sphere: {center: [0.1, -0.1, 0.2]}, motion: {sine: {amplitude: [0.1, 0, 0]}}"),
    UNDER_SHEET("box: {center: [0, -0.5, 0]}, motion: {spin: {rate: 1}}"),
    UNDER_SHEET("capsule: {from: [0, -0.1, 0.2], to: [1, -0.1, 0.2]}"),
    DRIVEN("velocity: [1, 0, 0]"),
    DRIVEN("keys: [{time: 0}, {time: 1}]"),
    DRIVEN("sine: {amplitude: [0.1, 0, 0]}"),
    DRIVEN("spin: {rate: 1}"),
};

static void write_mesh(void) {
    write_text("a.obj",
               "v 0 0 0\nv 0.2 0 0\nv 0 0 0.2\nv 0.2 0.05 0.2\n"
               "vt 0 0\nvt 0.2 0\nvt 0 0.2\nvt 0.2 0.2\nf 1/1 3/3 2/2\ng flap\nf 2/2 3/3 4/4\n");
}

typedef struct value {
    double numbers[MOST_NUMBERS];
    int32_t count;
} value;

static value value_at(const weft_world *world, const char *path) {
    value found = {0};
    assert_ok(
        weft_world_get_value(world, path, found.numbers, MOST_NUMBERS, &found.count, &test_error));
    return found;
}

static double number_at(const weft_world *world, const char *path) {
    return value_at(world, path).numbers[0];
}

static weft_status set_number(weft_world *world, const char *path, double number) {
    return weft_world_set_value(world, path, &number, 1, &test_error);
}

static bool are_equal(value a, value b) {
    for (int32_t i = 0; i < MOST_NUMBERS; i++)
        if (a.numbers[i] != b.numbers[i]) return false;
    return a.count == b.count;
}

typedef struct subject {
    int32_t parameter;
    char path[PATH_BYTES];
    const char *scene;
    weft_world *world;
} subject;

static subject subject_of(int32_t parameter) {
    subject found = {.parameter = parameter};
    char pattern[PATH_BYTES];
    weft_parameter_path(parameter, pattern, sizeof pattern);
    for (const char *letter = pattern; *letter; letter++) {
        const size_t used = strlen(found.path);
        const char *item =
            used >= 8 && strcmp(found.path + used - 8, "fabrics.") == 0 ? "flap" : "0";
        snprintf(found.path + used, PATH_BYTES - used, "%s",
                 *letter == '*' ? item : (char[2]){*letter});
    }
    for (size_t i = strncmp(pattern, "walls", 5) == 0 ? 0 : 1; i < COUNT_OF(SCENES); i++) {
        found.scene = SCENES[i];
        found.world = load_text("a.yaml", found.scene, NULL);
        if (weft_world_get_value(found.world, found.path, NULL, 0, NULL, NULL) == WEFT_OK)
            return found;
        weft_world_destroy(found.world);
    }
    fail_msg("no scene here has %s", pattern);
    return found;
}

static value another_value(const subject *of) {
    value other = value_at(of->world, of->path);
    for (double *number = other.numbers; number < other.numbers + other.count; number++)
        switch (weft_parameter_type(of->parameter)) {
        case WEFT_VALUE_REAL:
            *number = *number == 0 || *number == WEFT_AUTO ? 0.015625 : 0.75 * *number;
            break;
        case WEFT_VALUE_INTEGER: *number = *number == WEFT_AUTO ? 2 : *number + 1; break;
        case WEFT_VALUE_FLAG: *number = *number == 1 ? 0 : 1; break;
        /* The first solver needs a library that a build may lack. */
        case WEFT_VALUE_CHOICE: *number = strstr(of->path, "solver") ? WEFT_SOLVER_CG : 1; break;
        }
    return other;
}

static void spell_override(const subject *of, value wanted, char text[static 256]) {
    const double *n = wanted.numbers;
    if (weft_parameter_type(of->parameter) == WEFT_VALUE_CHOICE)
        snprintf(text, 256, "%s=%s", of->path, weft_parameter_choice(of->parameter, (int32_t)*n));
    else if (wanted.count == 1)
        snprintf(text, 256, "%s=%.17g", of->path, *n);
    else if (wanted.count == 2)
        snprintf(text, 256, "%s=[%.17g, %.17g]", of->path, n[0], n[1]);
    else
        snprintf(text, 256, "%s=[%.17g, %.17g, %.17g]", of->path, n[0], n[1], n[2]);
}

static weft_status set_value(const subject *of, value wanted) {
    return weft_world_set_value(of->world, of->path, wanted.numbers, wanted.count, &test_error);
}

static bool is_fixed(int32_t parameter) {
    return weft_parameter_traits(parameter) & WEFT_PARAMETER_FIXED;
}

typedef struct comparison {
    const weft_world *before, *after;
    const char *changed;
} comparison;

static void assert_unchanged(void *user, const char *path) {
    const comparison *worlds = user;
    if (strcmp(path, worlds->changed) == 0) return;
    if (!are_equal(value_at(worlds->before, path), value_at(worlds->after, path)))
        fail_msg("%s changes %s", worlds->changed, path);
}

static void each_is_set_alone_and_read_back(void **state) {
    (void)state;
    write_mesh();
    assert_true(weft_parameter_count() > 100);
    for (int32_t p = 0; p < weft_parameter_count(); p++) {
        const subject of = subject_of(p);
        const value old = value_at(of.world, of.path), other = another_value(&of);
        assert_int_equal(weft_find_parameter(of.path), p);
        assert_true(strlen(weft_parameter_description(p)) > 5 && weft_parameter_unit(p));
        assert_false(are_equal(old, other));
        assert_ok(set_value(&of, old));

        char override[256];
        spell_override(&of, other, override);
        weft_world *loaded = load_text("a.yaml", of.scene, (const char *[]){override, NULL});
        if (!are_equal(value_at(loaded, of.path), other)) fail_msg("%s is lost", override);
        weft_world_destroy(loaded);

        weft_world *before = load_text("a.yaml", of.scene, NULL);
        if (is_fixed(p))
            assert_fails(set_value(&of, other), WEFT_BAD_INPUT, "cannot change between steps");
        else
            assert_ok(set_value(&of, other));
        assert_true(are_equal(value_at(of.world, of.path), is_fixed(p) ? old : other));
        weft_world_list_values(before, assert_unchanged, &(comparison){before, of.world, of.path});
        weft_world_destroy(before);
        weft_world_destroy(of.world);
    }
}

/* A clone has no cache, so the two part if a row lacks an edit that it needs. */
static void each_edit_reaches_the_cache(void **state) {
    (void)state;
    write_mesh();
    for (int32_t p = 0; p < weft_parameter_count(); p++) {
        const subject of = subject_of(p);
        weft_world *twin = NULL;
        assert_ok(weft_world_advance(of.world, strstr(of.path, "preroll") ? 0 : 0.05, &test_error));
        if (!is_fixed(p)) assert_ok(set_value(&of, another_value(&of)));
        assert_ok(weft_world_clone(of.world, &twin, &test_error));
        assert_int_equal(weft_world_advance(of.world, 0.1, NULL),
                         weft_world_advance(twin, 0.1, NULL));
        if (memcmp(weft_world_positions(of.world), weft_world_positions(twin),
                   sizeof(double[3]) * weft_world_particle_count(twin)) != 0)
            fail_msg("the cache misses %s", of.path);
        weft_world_destroy(twin);
        weft_world_destroy(of.world);
    }
}

static bool is_no_physics(const char *path) {
    return strstr(path, "simulation.") || strstr(path, "camera.");
}

static void each_belongs_to_the_fingerprint(void **state) {
    (void)state;
    write_mesh();
    for (int32_t p = 0; p < weft_parameter_count(); p++) {
        const subject of = subject_of(p);
        weft_checkpoint *saved = NULL;
        char override[256];
        spell_override(&of, another_value(&of), override);
        weft_world *other = load_text("a.yaml", of.scene, (const char *[]){override, NULL});
        assert_ok(weft_world_save(of.world, NULL, &saved, &test_error));
        if (!is_no_physics(of.path) && weft_world_restore(other, saved, NULL) == WEFT_OK)
            fail_msg("a checkpoint does not notice %s", override);
        weft_checkpoint_destroy(saved);
        weft_world_destroy(other);
        weft_world_destroy(of.world);
    }
}

static void assert_refused(const subject *of, double number) {
    const value old = value_at(of->world, of->path);
    value wrong = old;
    wrong.numbers[old.count - 1] = number;
    assert_fails(set_value(of, wrong), WEFT_BAD_INPUT, of->path);
    assert_true(are_equal(value_at(of->world, of->path), old));
    /* A scene spells these with words. */
    if (weft_parameter_type(of->parameter) == WEFT_VALUE_CHOICE) return;
    char override[256], place[280];
    spell_override(of, wrong, override);
    snprintf(place, sizeof place, "--set %s: ", override);
    assert_load_refused("a.yaml", (const char *[]){override, NULL},
                        &(refusal){override, place, ""});
}

static void each_is_refused_outside_its_range(void **state) {
    (void)state;
    write_mesh();
    for (int32_t p = 0; p < weft_parameter_count(); p++) {
        const subject of = subject_of(p);
        const uint32_t traits = weft_parameter_traits(p);
        double range[2];
        weft_parameter_range(p, range);
        assert_refused(&of, NAN);
        if (isfinite(range[0])) assert_refused(&of, range[0] - 2);
        if (isfinite(range[1])) assert_refused(&of, range[1] + 1);
        if (traits & WEFT_PARAMETER_ABOVE_LEAST) assert_refused(&of, range[0]);
        if (traits & WEFT_PARAMETER_BELOW_MOST) assert_refused(&of, range[1]);
        if (weft_parameter_type(p) != WEFT_VALUE_REAL) assert_refused(&of, 0.5);
        weft_world_destroy(of.world);
    }
}

static void a_scene_is_refused_with_the_path_and_the_line(void **state) {
    (void)state;
    static const refusal cases[] = {
        {"cloth:\n- grid:\n- grid:\n  fabric:\n    damping: 1\n    poisson: 1\n    density: 1\n",
         "a.yaml:6: ", "cloth.1.fabric.poisson must be above -1 and below 1, not 1"},
        {"cloth:\n- mesh: a.obj\n  fabrics:\n    flap:\n      stretch: [1, 0]\n",
         "a.yaml:5: ", "cloth.0.fabrics.flap.stretch must be positive"},
        {"cloth:\n- grid:\n  friction: 1\n  springs:\n    shear: -1\n",
         "a.yaml:5: ", "cloth.0.springs.shear must be zero or more"},
        {PARTICLES "wind:\n  gusts:\n    strength: 1\n    period: 0\n  normal: 1\n",
         "a.yaml:6: ", "wind.gusts.period must be positive"},
        {"colliders:\n- plane:\n  motion:\n    sine:\n      period: 0\n      amplitude: [1, 0, "
         "0]\n",
         "a.yaml:5: ", "colliders.0.motion.sine.period must be positive"},
        {"colliders:\n- mesh: a.obj\n  friction: 1\n  damping: 1\n",
         "a.yaml:4: ", "does not apply"},
        {PARTICLES "pull:\n  rest: 1\n  particle: 9\n", "a.yaml:5: ", "no particle 9"},
        {PARTICLES "simulation:\n  integrator: bdf2\n  adaptive: true\n", "a.yaml:5: ", "one-step"},
        {"dimensions: 2\ncloth:\n- grid:\n  pressure: 1\n", "a.yaml:4: ", "needs a 3D world"},
    };
    write_mesh();
    assert_texts_refused("a.yaml", cases, COUNT_OF(cases));
}

static void paths_lead_to_the_fields_of_the_structs(void **state) {
    (void)state;
    write_mesh();
    weft_world *world =
        load_text("a.yaml",
                  PARTICLES "cloth: [{" SHEET "}, {mesh: a.obj, fabrics: {flap: denim}}]\n"
                            "colliders: [{plane: {}}]\n",
                  NULL);
    weft_fabric fabric = WEFT_FABRIC_INIT;
    assert_ok(set_number(world, "cloth.1.fabrics.flap.stretch", 7));
    assert_ok(set_number(world, "cloth.1.fabrics.1.stretch.1", 8));
    assert_ok(weft_world_get_fabric(world, 1, 1, &fabric, &test_error));
    assert_true(fabric.stretch[0] == 7 && fabric.stretch[1] == 8 && fabric.density == 0.324);
    assert_ok(weft_world_set_choice(world, "cloth.1.fabrics.flap.shear", "auto", &test_error));
    assert_true(number_at(world, "cloth.1.fabrics.flap.shear") == WEFT_AUTO);
    assert_ok(weft_world_set_choice(world, "cloth.1.fabric", "paper", &test_error));
    assert_true(number_at(world, "cloth.1.fabric.bending") == 7.42e-3);

    /* The scene's one spring comes after those of the grid. */
    assert_ok(set_number(world, "springs.0.stiffness", 5));
    assert_true(spring_of(world, weft_world_spring_count(world) - 1).stiffness == 5);

    weft_settings settings = WEFT_SETTINGS_INIT;
    assert_ok(weft_world_set_choice(world, "simulation.integrator", "bdf2", &test_error));
    assert_ok(set_number(world, "simulation.keep_going", 1));
    weft_world_get_settings(world, &settings);
    assert_true(settings.integrator == WEFT_BDF2 && settings.keep_going);

    assert_ok(set_number(world, "wind.normal", number_at(world, "wind.normal")));
    assert_true(number_at(world, "wind.enabled") == 0);
    assert_ok(set_number(world, "wind.velocity.2", 3));
    assert_true(number_at(world, "wind.enabled") == 1);

    double rotation[9], shift[3];
    assert_ok(set_number(world, "colliders.0.motion.velocity.1", 2));
    assert_ok(weft_world_collider_pose(world, 0, 3, rotation, shift, &test_error));
    assert_vector(shift, 0, 6, 0);
    weft_world_destroy(world);
}

static void a_wrong_path_is_explained(void **state) {
    (void)state;
    weft_world *world = load_text("a.yaml", PARTICLES UNDER_SHEET("sphere: {}"), NULL);
    assert_ok(weft_world_advance(world, 0.02, &test_error));
    static const char *const cases[][2] = {
        {"", "it has gravity, viscosity"},
        {"wind.speed", "wind has enabled, velocity, normal"},
        {"cloth.0.pins.0.edge", "only as a scene is loaded"},
        {"cloth.1.friction", "cloth.1.friction: there is no cloth 1"},
        {"cloth.first.friction", "'first' is no item's number"},
        {"cloth.0.fabric.bending", "made of springs"},
        {"cloth.0.fabrics.collar.bending", "no group 'collar'"},
        {"cloth.0.mesh.scale", "cloth 0 is a grid"},
        {"colliders.0.capsule.radius", "this has 'sphere'"},
        {"colliders.0.motion.keys.-1.time", "no key -1"},
        {"springs.1.rest", "no spring 1"},
        {"gravity.3", "no value 'gravity.3'"},
        {"gravity.", "no value 'gravity.'"},
        {"gravity", "needs 3 numbers, not 1"},
        {"simulation.preroll", "once the time is past 0"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_fails(set_number(world, cases[i][0], 2), WEFT_BAD_INPUT, cases[i][1]);
    assert_fails(weft_world_set_choice(world, "simulation.solver", "lu", &test_error),
                 WEFT_BAD_INPUT, "choose from auto, cholmod, cg");
    assert_fails(weft_world_set_choice(world, "viscosity", "auto", &test_error), WEFT_BAD_INPUT,
                 "needs a number");
    weft_world_destroy(world);
}

static void the_list_has_units_ranges_and_defaults(void **state) {
    (void)state;
    const int32_t stretch = weft_find_parameter("cloth.*.fabric.stretch");
    double range[2];
    weft_parameter_range(stretch, range);
    assert_string_equal(weft_parameter_unit(stretch), "N/m");
    assert_int_equal(weft_parameter_components(stretch), 2);
    assert_true(range[0] == 0 && isinf(range[1]) && weft_parameter_default(stretch, 1) == 261);
    assert_int_equal(weft_parameter_traits(stretch),
                     WEFT_PARAMETER_ABOVE_LEAST | WEFT_PARAMETER_PER_AXIS);
    assert_string_equal(weft_parameter_choice(weft_find_parameter("cloth.3.rest_angle"), 1),
                        "flat");
    assert_int_equal(weft_find_parameter("cloth.0.fabric.sheen"), -1);
    assert_null(weft_parameter_unit(weft_parameter_count()));
    assert_true(isnan(weft_parameter_default(-1, 0)));
}

static void defaults_need_no_macro(void **state) {
    (void)state;
    weft_fabric fabric = {0};
    assert_ok(weft_struct_defaults("weft_fabric", &fabric, sizeof fabric, &test_error));
    assert_true(fabric.size == sizeof fabric && fabric.shear == WEFT_AUTO &&
                fabric.strain_limit == 0.0608);

    /* An older caller's struct is shorter. */
    weft_record_options options = {.cloth = 5};
    const size_t older = offsetof(weft_record_options, cloth);
    assert_ok(weft_struct_defaults("weft_record_options", &options, older, &test_error));
    assert_true(options.size == older && options.cloth == 5);
    assert_fails(weft_struct_defaults("weft_fabric", &fabric, 0, &test_error), WEFT_BAD_INPUT,
                 "bytes");
    assert_fails(weft_struct_defaults("fabric", &fabric, sizeof fabric, &test_error),
                 WEFT_BAD_INPUT, "no struct");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_is_set_alone_and_read_back),
        cmocka_unit_test(each_edit_reaches_the_cache),
        cmocka_unit_test(each_belongs_to_the_fingerprint),
        cmocka_unit_test(each_is_refused_outside_its_range),
        cmocka_unit_test(a_scene_is_refused_with_the_path_and_the_line),
        cmocka_unit_test(paths_lead_to_the_fields_of_the_structs),
        cmocka_unit_test(a_wrong_path_is_explained),
        cmocka_unit_test(the_list_has_units_ranges_and_defaults),
        cmocka_unit_test(defaults_need_no_macro),
    };
    return run_in_scratch(tests);
}
