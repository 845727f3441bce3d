/* A bad YAML scene is refused with its line and cause. */
#include "io/scratch.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#define PAIR "particles: [{position: [0, 0, 0]}, {position: [1, 0, 0]}]\n"
#define GRID "cloth:\n- grid: {count: [4, 3]}\n"

static void refuses_bad_yaml(void **state) {
    (void)state;
    static const refusal cases[] = {
        {PAIR "gravity: [0, 0, 0\nviscosity: 1\n", "a.yaml:3: ", "starts on line 2"},
        {PAIR "simulation:\n\tdt: 1\n", "a.yaml:3: ", "spaces, not tabs"},
        {PAIR "viscosity: `1`\n", "a.yaml:2: ", "at column 12: found character"},
        {PAIR "viscosity: 1\n  gravity: 2\n", "a.yaml:3: ", "check the indentation"},
        {PAIR "viscosity: 1\nviscosity: 2\n", "a.yaml:3: ", "duplicate key 'viscosity'"},
        {PAIR "---\n" PAIR, "a.yaml:2: ", "second YAML document"},
        {PAIR "gravity: *g\n", "a.yaml:2: ", "no anchor &g"},
        {"particles: &loop [*loop]\n", "a.yaml:1: ", "no anchor &loop"},
        {PAIR "[a]: 1\n", "a.yaml:2: ", "a key must be a plain name"},
        {PAIR "probe: {<<: 1}\n", "a.yaml:2: ", "'<<' needs a map"},
        {PAIR "\n# caf\xE9 au lait\n", "a.yaml:3: ", "save the text as UTF-8"},
    };
    assert_texts_refused("a.yaml", cases, COUNT_OF(cases));
}

static void refuses_bad_keys_and_shapes(void **state) {
    (void)state;
    static const refusal cases[] = {
        {"", "a.yaml:1: ", "the scene is empty"},
        {"- 1\n", "a.yaml:1: ", "'scene' needs a map"},
        {"version: 2\nfog: 1\n", "a.yaml:1: ", "has version 2"},
        {PAIR "gravty: [0, 0, 0]\n", "a.yaml:2: ", "'gravty'; the nearest known one is 'gravity'"},
        {GRID "  springs:\n    Sheer: 1\n", "a.yaml:4: ", "nearest known one is 'shear'"},
        {PAIR "probe: {radius:1}\n", "a.yaml:2: ", "space after the colon"},
        {"particles:\n- mass: 1\n", "a.yaml:2: ", "needs the key 'position'"},
        {"particles: {position: [0, 0, 0]}\n", "a.yaml:1: ", "needs a list, not a map"},
        {PAIR "gravity: [0, 1]\n", "a.yaml:2: ", "needs a list of 3 numbers, not a list of 2"},
        {PAIR "viscosity:\n", "a.yaml:2: ", "needs a number, not an empty value"},
        {PAIR "viscosity: 1 kg\n", "a.yaml:2: ", "finite number, not '1 kg'"},
        {PAIR "viscosity: 1/0\n", "a.yaml:2: ", "finite number"},
        {PAIR "viscosity: nan\n", "a.yaml:2: ", "finite number"},
        {PAIR "viscosity: 1e999\n", "a.yaml:2: ", "finite number"},
        {PAIR "springs: [{between: [0, 0.5]}]\n", "a.yaml:2: ", "whole number, not '0.5'"},
        {PAIR "springs: [{between: [0, 4294967297]}]\n", "a.yaml:2: ", "up to 2147483647"},
        {"particles: [{position: [0, 0, 0], fixed: maybe}]", "a.yaml:1: ", "true or false"},
    };
    assert_texts_refused("a.yaml", cases, COUNT_OF(cases));
}

static void gives_the_line_of_a_value_that_the_engine_refuses(void **state) {
    (void)state;
    static const refusal cases[] = {
        {"particles:\n- position: [0, 0, 0]\n  mass: 0\n  fixed: no\n", "a.yaml:3: ", "mass"},
        {"particles:\n- {position: [0, 0, 0], mass: -1}\n", "a.yaml:2: ", "mass"},
        {PAIR "springs:\n- between: [0, 1]\n- between: [0, 7]\n", "a.yaml:4: ", "no particle 7"},
        {PAIR "springs: [{between: [0, 1], rest: -1}]\n", "a.yaml:2: ", "'rest' needs a positive"},
        {PAIR "simulation:\n  time: 1\n  dt: 0\n  fps: 9\n", "a.yaml:4: ", "dt"},
        {PAIR "simulation:\n  dt: 1\n  time: -1\n", "a.yaml:4: ", "-1"},
        {PAIR "simulation: {dt: -1}\n", "a.yaml:2: ", "'dt' needs a positive"},
        {PAIR "simulation:\n  integrator: rk5\n", "a.yaml:3: ", "rk4"},
        {PAIR "dimensions: 4\n", "a.yaml:2: ", "2 or 3, not 4"},
        {PAIR "walls: {}\n", "a.yaml:2: ", "2D"},
        {PAIR "pull: {particle: 2}\n", "a.yaml:2: ", "no particle 2"},
        {GRID "  springs:\n    bend: 1\n    density: 0\n", "a.yaml:5: ", "density"},
        {"cloth:\n- grid: {count: [100000, 100000]}\n", "a.yaml:2: ", "particles"},
    };
    assert_texts_refused("a.yaml", cases, COUNT_OF(cases));
}

static void refuses_bad_pins(void **state) {
    (void)state;
    static const refusal cases[] = {
        {GRID "  pins: [corners: [4]]\n", "a.yaml:3: ", "corners 0 to 3, not 4"},
        {GRID "  pins: [particles: [12]]\n", "a.yaml:3: ", "particles 0 to 11, not 12"},
        {GRID "  pins: [particles: [-1]]\n", "a.yaml:3: ", "not -1"},
        {GRID "  pins: [edge: top]\n", "a.yaml:3: ", "from u0, u1, v0, v1"},
        {GRID "  pins:\n  - edge: u0\n  - box: {min: [5, 5, 5], max: [6, 6, 6]}\n",
         "a.yaml:5: ", "selects nothing"},
    };
    assert_texts_refused("a.yaml", cases, COUNT_OF(cases));
}

static void refuses_an_alias_bomb(void **state) {
    (void)state;
    char text[2048] = "- &a0 [1, 1]\n";
    for (int32_t i = 1; i < 70; i++) {
        const size_t used = strlen(text);
        snprintf(text + used, sizeof text - used, "- &a%d [*a%d, *a%d]\n", i, i - 1, i - 1);
    }
    assert_texts_refused("a.yaml", &(refusal){text, "a.yaml:22: ", "aliases stand for more"}, 1);
}

static void refuses_deep_nesting_and_wide_maps(void **state) {
    (void)state;
    static char text[100000];
    memset(text, '[', sizeof text - 1);
    assert_texts_refused("a.yaml", &(refusal){text, "a.yaml:1: ", "nested over 32 deep"}, 1);
    for (size_t i = 0; i < 1000; i++) snprintf(text + 8 * i, 9, "k%03zu: 1\n", i);
    assert_texts_refused("a.yaml", &(refusal){text, "a.yaml:257: ", "at most 256 keys"}, 1);
}

static void refuses_what_is_no_scene_file(void **state) {
    (void)state;
    weft_world *world = NULL;
    assert_fails(load_file("no.yaml", NULL, &world), WEFT_IO_ERROR,
                 "no.yaml: cannot open: No such");
    assert_fails(load_file("no.xsp", NULL, &world), WEFT_IO_ERROR, "no.xsp: cannot open: No such");
    assert_int_equal(mkdir("dir.yaml", 0700) | mkdir("dir.xsp", 0700), 0);
    assert_fails(load_file("dir.yaml", NULL, &world), WEFT_IO_ERROR, "dir.yaml: cannot read: Is a");
    assert_fails(load_file("dir.xsp", NULL, &world), WEFT_IO_ERROR, "dir.xsp: cannot read: Is a");
    assert_fails(load_file("a.txt", NULL, &world), WEFT_BAD_INPUT, "extensions are .yaml, .yml");
    write_text("a.yaml", "particles: [{position: [0, 0, 0], mass: 0}]");
    assert_int_equal(weft_world_load("a.yaml", NULL, &world, NULL), WEFT_BAD_INPUT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(refuses_bad_yaml),
        cmocka_unit_test(refuses_bad_keys_and_shapes),
        cmocka_unit_test(gives_the_line_of_a_value_that_the_engine_refuses),
        cmocka_unit_test(refuses_bad_pins),
        cmocka_unit_test(refuses_an_alias_bomb),
        cmocka_unit_test(refuses_deep_nesting_and_wide_maps),
        cmocka_unit_test(refuses_what_is_no_scene_file),
    };
    return run_in_scratch(tests);
}
