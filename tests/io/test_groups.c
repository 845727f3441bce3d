/* The groups of a mesh, from arrays to a cloth, and through an OBJ file. */
#include "io/runs.h"

static const double POSITIONS[][3] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0}, {2, 0, 0}};
static const int32_t CORNERS[] = {0, 1, 2, 1, 3, 2, 1, 4, 3};
static const int32_t NUMBERS[] = {0, 1, 2, 3, 4};

static weft_group group_of(const char *name, weft_group_kind kind, int32_t face) {
    return (weft_group){sizeof(weft_group), name, kind, 1, 3, NUMBERS + face, CORNERS + 3 * face};
}

static weft_status add_mesh(weft_world *world, const weft_group *groups, int32_t count) {
    weft_mesh mesh = WEFT_MESH_INIT;
    mesh.vertex_count = 5;
    mesh.face_count = 3;
    mesh.positions = POSITIONS[0];
    mesh.corners = CORNERS;
    mesh.groups = groups;
    mesh.group_count = count;
    return weft_world_add_mesh(world, &mesh, &(weft_material)WEFT_MATERIAL_INIT, &test_error);
}

static uint32_t set_of(const int32_t *members, int32_t count) {
    uint32_t set = 0;
    for (int32_t i = 0; i < count; i++) set |= 1U << members[i];
    return set;
}

/* A second cloth, which has no groups, must stay out of them. */
static void assert_written_back(const weft_group *groups, int32_t count) {
    weft_world *world = NULL, *clone = NULL;
    assert_ok(weft_world_create(3, &world, &test_error));
    assert_ok(add_mesh(world, groups, count));
    assert_ok(add_mesh(world, NULL, 0));
    assert_ok(weft_world_clone(world, &clone, &test_error));
    weft_world_destroy(world);
    assert_ok(record(clone, "a.obj", false, 1));
    weft_world_destroy(clone);
    weft_obj *obj = NULL;
    assert_ok(weft_obj_load("a.obj", keep_warning, NULL, &obj, &test_error));
    assert_string_equal(file_warnings, "");
    for (const weft_group *given = groups; given < groups + count; given++) {
        weft_group read = WEFT_GROUP_INIT;
        assert_ok(weft_obj_find_group(obj, given->name, &read, &test_error));
        assert_string_equal(read.name, given->name);
        assert_int_equal(read.kind, given->kind);
        assert_int_equal(set_of(read.faces, read.face_count),
                         set_of(given->faces, given->face_count));
        assert_int_equal(set_of(read.vertices, read.vertex_count),
                         set_of(given->vertices, given->vertex_count));
    }
    weft_obj_destroy(obj);
}

static void every_kind_of_group_is_written(void **state) {
    (void)state;
    const weft_group groups[] = {
        group_of("front", WEFT_GROUP_NAMED, 0),
        group_of("back", WEFT_GROUP_NAMED, 1),
        group_of("patch", WEFT_GROUP_NAMED, 1),
        group_of("Material #25", WEFT_GROUP_MATERIAL, 2),
        group_of("Left sleeve", WEFT_GROUP_OBJECT, 1),
        {sizeof(weft_group), "hem", WEFT_GROUP_NAMED, 0, 2, NULL, NUMBERS + 3},
        {sizeof(weft_group), "more", WEFT_GROUP_NAMED, 1, 5, NUMBERS + 1, NUMBERS},
        {sizeof(weft_group), "dots", WEFT_GROUP_MATERIAL, 0, 1, NULL, NUMBERS},
        {sizeof(weft_group), "hook", WEFT_GROUP_OBJECT, 0, 1, NULL, NUMBERS + 4},
    };
    for (int32_t count = 1; count <= (int32_t)COUNT_OF(groups); count++)
        assert_written_back(groups, count);
    char text[2000];
    read_text("a.obj", text, sizeof text);
    assert_contains(text, "\ng front\nf 1 2 3\no Left sleeve\n");
    assert_contains(text, "\nusemtl Material #25\n");
}

static void names_stay_text(void **state) {
    (void)state;
    const char *const names[] = {"left sleeve", " a ",   "a # b",     "a#",   "a\nv 0 0 0",
                                 "a\\",         "off",   "(null)",    "100%", "a%20b",
                                 "a%2520",      "é\t\r", "1.#INF # x"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        for (weft_group_kind kind = WEFT_GROUP_NAMED; kind <= WEFT_GROUP_OBJECT; kind++) {
            const weft_group group = group_of(names[i], kind, 1);
            assert_written_back(&group, 1);
        }
}

static void a_scene_works_on_the_file_that_it_wrote(void **state) {
    (void)state;
    write_text("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\ng top%20hook\nv 1 1 0\n"
                        "g\nf 1 2 3\nusemtl thick cuff\nf 2 4 3\n");
    const char *scene = "cloth: [{mesh: a.obj, fabrics: {thick cuff: {density: 0.6}},\n"
                        "         pins: [group: top hook, group: top%20hook]}]\n";
    weft_world *first = load_text("a.yaml", scene, NULL);
    assert_ok(record(first, "b.obj", false, 1));
    weft_world *second = load_text("a.yaml", scene, (const char *[]){"cloth.0.mesh=b.obj", NULL});
    for (int32_t i = 0; i < 4; i++) assert_int_equal(particle_of(second, i).fixed, i == 3);
    assert_near(particle_of(second, 0).mass, 0.15 / 6, 1e-12);
    assert_near(particle_of(second, 3).mass, 0.6 / 6, 1e-12);
    weft_world_destroy(first);
    weft_world_destroy(second);
}

static void bad_groups_are_refused(void **state) {
    (void)state;
    weft_world *world = NULL;
    assert_ok(weft_world_create(3, &world, &test_error));
    weft_group group = group_of("", WEFT_GROUP_NAMED, 0);
    assert_fails(add_mesh(world, NULL, 1), WEFT_BAD_INPUT, "group_count of 1");
    assert_fails(add_mesh(world, &group, 1), WEFT_BAD_INPUT, "group 0 has no name");
    group.name = "hem";
    group.faces = NUMBERS + 3;
    assert_fails(add_mesh(world, &group, 1), WEFT_BAD_INPUT, "'hem' has face 3");
    group.faces = NUMBERS;
    group.vertices = NULL;
    assert_fails(add_mesh(world, &group, 1), WEFT_BAD_INPUT, "vertex_count of 3");
    assert_int_equal(weft_world_cloth_count(world), 0);
    weft_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_group_is_written),
        cmocka_unit_test(names_stay_text),
        cmocka_unit_test(a_scene_works_on_the_file_that_it_wrote),
        cmocka_unit_test(bad_groups_are_refused),
    };
    return run_in_scratch(tests);
}
