/* Meshes in scenes, and as scenes. */
#include "io/scratch.h"

#include <sys/stat.h>
#include <unistd.h>

#define MESH "cloth:\n- mesh: strip.obj\n"

/* Two upright squares side by side; the top row is vertices 3 to 5. */
static const char strip[] = "v 0 0 0\nv 1 0 0\nv 2 0 0\nv 0 1 0\nv 1 1 0\nv 2 1 0\n"
                            "g left\nf 1 2 5 4\ng right\nf 2 3 6 5\ng tack\np 3\n";

/* Asserts which particles are fixed, as in "x..x", and destroys the world. */
static void assert_pins(weft_world *world, const char *expected) {
    char pins[32] = "";
    for (int32_t id = 0; id < weft_world_particle_count(world); id++)
        pins[id] = particle_of(world, id).fixed ? 'x' : '.';
    assert_string_equal(pins, expected);
    weft_world_destroy(world);
}

static weft_world *with_strip(const char *scene, const char *override) {
    write_text("strip.obj", strip);
    return load_text("a.yaml", scene, (const char *[]){override, NULL});
}

static void a_mesh_is_scaled_turned_and_moved(void **state) {
    (void)state;
    weft_world *world = with_strip("cloth:\n- velocity: [4, 5, 6]\n  mesh: {translate: [0, 0, 7], "
                                   "rotate: [0, 0, 90], scale: 0.5, file: strip.obj}\n",
                                   NULL);
    const weft_particle corner = particle_of(world, 5);
    assert_vector(corner.position, -0.5, 1, 7);
    assert_vector(corner.velocity, 4, 5, 6);
    assert_pins(world, "......");
}

static void paths_start_at_the_scene_or_for_an_override_here(void **state) {
    (void)state;
    write_text("strip.obj", strip);
    assert_int_equal(mkdir("inner", 0700), 0);
    write_text("inner/strip.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    assert_pins(load_text("inner/a.yaml", MESH, NULL), "...");
    assert_pins(load_text("inner/a.yaml", MESH, (const char *[]){"cloth.0.mesh.scale=2", NULL}),
                "...");
    assert_pins(
        load_text("inner/a.yaml", MESH, (const char *[]){"cloth.0.mesh.file=strip.obj", NULL}),
        "......");
    assert_int_equal(unlink("inner/a.yaml") | unlink("inner/strip.obj") | rmdir("inner"), 0);
    assert_pins(with_strip("cloth: [{grid: {}}]", "cloth.0.mesh=strip.obj"), "......");

    write_text("a.yaml", "cloth:\n- mesh: lost.obj\n");
    weft_world *world = NULL;
    assert_fails(load_file("a.yaml", NULL, &world), WEFT_IO_ERROR,
                 "a.yaml:2: lost.obj: cannot open");
}

static void pins_go_by_group_box_and_index(void **state) {
    (void)state;
    assert_pins(with_strip(MESH, "cloth.0.pins.0.group=left"), "xx.xx.");
    assert_pins(with_strip(MESH, "cloth.0.pins.0.group=[left, tack]"), "xxxxx.");
    assert_pins(with_strip(MESH, "cloth.0.pins.0.box={min: [1, 1, 0], max: [2, 1, 0]}"), "....xx");
    assert_pins(with_strip(MESH "  pins: [{particles: [0]}, {group: tack}]\n",
                           "particles.0.position=[0, 0, 0]"),
                ".x.x...");
}

static void groups_have_their_own_fabrics(void **state) {
    (void)state;
    weft_world *world =
        with_strip(MESH "  fabric: wool\n  fabrics: {left: {density: 0.4}, right: denim}\n",
                   "cloth.0.fabrics.right.density=0.8");
    weft_material material = WEFT_MATERIAL_INIT;
    assert_ok(weft_world_get_material(world, 0, &material, &test_error));
    assert_int_equal(material.fabric_count, 3);
    assert_near(material.fabrics[1].stretch[1], 96.6, 0);
    assert_near(material.fabrics[2].stretch[1], 2028, 0);
    double mass = 0;
    for (int32_t id = 0; id < 6; id++) mass += particle_of(world, id).mass;
    assert_near(mass, 0.4 + 0.8, 1e-12);
    weft_world_destroy(world);
}

static void a_mesh_is_cotton_unless_it_has_springs(void **state) {
    (void)state;
    for (int32_t springs = 0; springs < 2; springs++) {
        weft_world *world = with_strip(MESH, springs ? "cloth.0.springs={}" : NULL);
        weft_material material = WEFT_MATERIAL_INIT;
        assert_ok(weft_world_get_material(world, 0, &material, &test_error));
        assert_int_equal(material.fabric_count, !springs);
        if (!springs) assert_near(material.fabrics[0].density, 0.15, 0);
        weft_world_destroy(world);
    }
}

static void each_warning_names_the_file_once(void **state) {
    (void)state;
    write_text("odd.obj", "hello\nv 0 0 0\nv 90 0 0\nv 0 90 0\nv 1 1 1\nf 1 2 3\n");
    weft_world_destroy(load_text("a.yaml", "cloth: [{mesh: odd.obj}, {mesh: odd.obj}]", NULL));
    assert_int_equal(count_lines(file_warnings), 4); /* each cloth has its own faults */
    assert_contains(file_warnings, "odd.obj:1: 'hello'");
    assert_contains(file_warnings,
                    "\nodd.obj: this is large for a cloth in metres; try 'scale: 0.01'");
    assert_contains(file_warnings, "unused");
    weft_world_destroy(load_text("a.yaml", "cloth: [{mesh: {file: odd.obj, scale: 1}}]", NULL));
    assert_int_equal(count_lines(file_warnings), 2);
}

static void a_bare_mesh_hangs_by_each_piece(void **state) {
    (void)state;
    assert_pins(load_text("A.OBJ", strip, NULL), "...xxx");
    assert_pins(load_text("a.obj", strip, (const char *[]){"cloth.0.mesh.rotate=[90, 0, 0]", NULL}),
                "x.x...");
    assert_pins(load_text("a.obj", strip, (const char *[]){"gravity=[9, 0, 0]", NULL}), "x..x..");
    assert_pins(load_text("a.obj", strip, (const char *[]){"cloth.0.pins.0.group=tack", NULL}),
                "..x...");
    assert_pins(load_text("a.obj", strip, (const char *[]){"cloth.0.pins=[]", NULL}), "......");

    const char *split = "v 0 2 0\nv 0 1 0\nv 1 1 0\nv 0 1 0\nv 1 1 0\nv 0 0 0\nf 1 2 3\nf 4 6 5\n";
    assert_pins(load_text("a.obj", split, NULL), "x..xx.");
    assert_pins(load_text("a.obj", split, (const char *[]){"cloth.0.mesh.weld=1e-5", NULL}),
                "x.....");
}

static void refuses_bad_meshes(void **state) {
    (void)state;
    write_text("strip.obj", strip);
    write_text("bad.obj", "v 0 0 0\nv 1 0\n");
    static const refusal cases[] = {
        {MESH "  pins: [{group: rihgt}]\n", "a.yaml:3: ", "nearest in the mesh is 'right'"},
        {MESH "  pins: [{corners: [0]}]\n", "a.yaml:3: ", "'corners' is for a grid"},
        {MESH "  pins: [{edge: u0}]\n", "a.yaml:3: ", "'edge' is for a grid"},
        {MESH "  pins: [{particles: [6]}]\n", "a.yaml:3: ", "0 to 5, not 6"},
        {MESH "  fabrics: {tack: wool}\n", "a.yaml:3: ", "has no faces"},
        {MESH "  fabrics: [wool]\n", "a.yaml:3: ", "'group: fabric' pairs"},
        {MESH "  fabrics:\n    left:\n      density: -1\n", "a.yaml:5: ", "density"},
        {MESH "  grid: {}\n", "a.yaml:2: ", "'grid' or 'mesh', not both"},
        {"cloth:\n- fabric: wool\n", "a.yaml:2: ", "needs the key 'grid', 'mesh' or 'pattern'"},
        {"cloth:\n- mesh: {scale: 2}\n", "a.yaml:2: ", "needs the key 'file'"},
        {"cloth:\n- mesh: shirt.fbx\n", "a.yaml:2: ", "needs a .obj"},
        {"cloth:\n- mesh: {file: strip.obj, weld: true}\n", "a.yaml:2: ", "a distance in metres"},
        {"cloth:\n- mesh:\n    file: strip.obj\n    scale: 0\n", "a.yaml:4: ", "scale"},
        {"cloth:\n- mesh: bad.obj\n", "bad.obj:2: ", "needs 3 numbers"},
    };
    assert_texts_refused("a.yaml", cases, COUNT_OF(cases));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mesh_is_scaled_turned_and_moved),
        cmocka_unit_test(paths_start_at_the_scene_or_for_an_override_here),
        cmocka_unit_test(pins_go_by_group_box_and_index),
        cmocka_unit_test(groups_have_their_own_fabrics),
        cmocka_unit_test(a_mesh_is_cotton_unless_it_has_springs),
        cmocka_unit_test(each_warning_names_the_file_once),
        cmocka_unit_test(a_bare_mesh_hangs_by_each_piece),
        cmocka_unit_test(refuses_bad_meshes),
    };
    return run_in_scratch(tests);
}
