/* The commands, given an OBJ or a glTF file. */
#include "cli/program.h"

/* In centimetres: a square, a split triangle twice over, and a vertex that nothing uses. */
static const char faulty[] = "v 0 0 0\nv 50 0 0\nv 50 60 0\nv 0 60 0\nv 50 0 0\nv 50 60 0\n"
                             "v 80 0 0\nv 1 1 0\ng body\nf 1 2 3 4\ng caf\xE9\nf 5 7 6\nf 5 7 6\n";

static void info_describes_a_mesh(void **state) {
    (void)state;
    write_text("a.OBJ", faulty);
    run_weft("info a.OBJ", 0);
    assert_contains(program_output, "2 pieces");
    assert_contains(program_output, "(0, 0, 0) to (80, 60, 0)");
    assert_contains(program_output, "1 split edge, which 'weld: 1e-5' joins\n");
    assert_contains(program_output, "1 duplicate face\n");
    assert_contains(program_output, "1 unused vertex\n");
    assert_contains(program_output, "body: 1 face, 4 vertices");
    assert_contains(program_errors, "try 'scale: 0.01'");
    assert_int_equal(count_lines(program_errors), 1);

    run_weft("info a.OBJ --json --set cloth.0.mesh.scale=0.01 --set cloth.0.mesh.weld=1e-5", 0);
    assert_string_equal(program_errors, "");
    const json_t *mesh = printed_json();
    assert_near(number_in(mesh, "vertices"), 8, 0);
    assert_near(number_in(mesh, "pieces"), 1, 0);
    assert_near(number_in(mesh, "area"), 0.5 * 0.6 + 0.3 * 0.6 / 2, 1e-12);
    assert_near(number_in(json_object_get(mesh, "faults"), "duplicate_faces"), 1, 0);
    assert_near(number_in(json_object_get(mesh, "faults"), "split_edges"), 0, 0);
    assert_near(number_in(json_array_get(json_object_get(mesh, "groups"), 1), "faces"), 2, 0);
}

static void info_takes_no_seam_for_a_split(void **state) {
    (void)state;
    write_text(
        "a.obj",
        "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3\nf 4 5 6\nl 2 4\nl 6 3\n");
    run_weft("info a.obj", 0);
    assert_contains(program_output, "faults      none");
}

static void info_lists_the_clips_and_joints_of_a_character(void **state) {
    (void)state;
    run_weft("info '" SCENE_DIR "/meshes/walker.glb'", 0);
    assert_contains(program_output, "1 piece, 0 boundary edges");
    assert_contains(program_output, "clip        0   Walk, 1.1 s\n");
    assert_contains(program_output, "joint       1    Spine\n");
    run_weft("info --json '" SCENE_DIR "/meshes/walker.glb'", 0);
    const json_t *file = printed_json();
    assert_near(number_in(json_array_get(json_object_get(file, "clips"), 0), "duration"), 1.1,
                1e-6);
    assert_int_equal(json_array_size(json_object_get(file, "nodes")), 17);
    assert_int_equal(json_array_size(json_object_get(file, "joints")), 16);
    run_weft("info lost.gltf", 2);
    assert_contains(program_errors, "lost.gltf: cannot open");
}

static void info_describes_fabrics(void **state) {
    (void)state;
    run_weft("info", 0);
    assert_contains(program_output, "kg/m^2");
    assert_contains(program_output, "  denim        0.324     411    2028");
    run_weft("info --json", 0);
    const json_t *presets = json_object_get(printed_json(), "fabrics");
    assert_near(number_in(json_object_get(presets, "wool"), "density"), 0.235, 0);

    run_weft("info cushion", 0);
    assert_contains(program_output, "denim: 0.324 kg/m^2");
    assert_contains(program_output, "60 Pa");
    run_weft("info cushion --json", 0);
    const json_t *cloth = json_array_get(json_object_get(printed_json(), "cloth"), 0);
    assert_int_equal(json_array_size(json_object_get(cloth, "fabrics")), 2);
}

static void sim_hangs_a_mesh(void **state) {
    (void)state;
    write_text("a.obj", faulty);
    run_weft("sim a.obj --set cloth.0.mesh.scale=0.01 --time 0.5 --json", 0);
    assert_near(number_in(printed_json(), "particles"), 8, 0);
    assert_between(number_in(printed_json(), "final_mean_y"), 0.15, 0.23);
    assert_int_equal(count_lines(program_errors), 1);
    assert_contains(program_errors, "a.obj: ");

    write_text("a.obj", "v 0,5 0 0\n");
    run_weft("info a.obj", 2);
    assert_contains(program_errors, "a.obj:1: ");
    run_weft("sim lost.obj", 2);
    assert_string_equal(program_errors, "lost.obj: cannot open: No such file or directory\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(info_describes_a_mesh),
        cmocka_unit_test(info_takes_no_seam_for_a_split),
        cmocka_unit_test(info_lists_the_clips_and_joints_of_a_character),
        cmocka_unit_test(info_describes_fabrics),
        cmocka_unit_test(sim_hangs_a_mesh),
    };
    return run_in_scratch(tests);
}
