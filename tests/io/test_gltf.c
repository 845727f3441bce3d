/* glTF files as colliders, against poses that are worked out by hand. */
#include "io/gltf_files.h"

#include <math.h>

#define MESH "'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]}]"
#define CLIP(node, path, interpolation)                                                            \
    "'animations':[{'name':'Go','channels':[{'sampler':0,'target':{'node':" #node ",'path':'" path \
    "'}}],'samplers':[{'input':1,'output':2,'interpolation':'" interpolation "'}]}]"

static const float HALF_ROOT = 0.70710678F;

static void add_triangle(void) {
    ADD_FLOATS("VEC3", 1, 0, 0, 0, 1, 0, 0, 0, 1);
}

static void nodes_stand_by_their_matrices_in_the_default_scene(void **state) {
    (void)state;
    add_triangle();
    /* The matrix mirrors z, doubles x and turns it to y. */
    write_gltf("a.gltf",
               MESH ",'scene':1,'scenes':[{'nodes':[2]},{'nodes':[1]}],'nodes':["
                    "{'mesh':0,'translation':[0,0,1],'scale':[3,1,1],'rotation':[0,0,1,0]},"
                    "{'children':[0],'matrix':[0,2,0,0, -1,0,0,0, 0,0,-1,0, 5,0,0,1]},{'mesh':0}]");
    weft_world *world = load_body("file: a.gltf, scale: 0.5, translate: [0, 0, 1]");
    assert_int_equal(body_surface(world).vertex_count, 3);
    assert_false(body_surface(world).deforms);
    assert_point(body_at(world, 0), 0, 2.5, -3, 0.5);
    assert_point(body_at(world, 0), 1, 3, 0, 0.5);
    assert_point(body_at(world, 0), 2, 2.5, 0, 0);
    weft_world_destroy(world);
}

static void a_rotation_goes_evenly_along_the_shorter_arc(void **state) {
    (void)state;
    add_triangle();
    ADD_FLOATS("SCALAR", 1, 3);
    ADD_FLOATS("VEC4", 0, 0, 0, 1, 0, 0, -HALF_ROOT, -HALF_ROOT);
    write_gltf("a.glb", MESH ",'nodes':[{'mesh':0}]," CLIP(0, "rotation", "LINEAR"));
    weft_world *world = load_body("file: a.glb, animation: Go");
    assert_point(body_at(world, 0.5), 0, 1, 0, 0);
    assert_point(body_at(world, 1.5), 0, cos(M_PI / 8), sin(M_PI / 8), 0);
    assert_point(body_at(world, 9), 0, 0, 1, 0);
    assert_string_equal(file_warnings, "");
    weft_world_destroy(world);
}

static void a_spline_is_the_cubic_through_its_keys(void **state) {
    (void)state;
    add_triangle();
    ADD_FLOATS("SCALAR", 0, 2);
    /* x = t^3 and y = t, with slopes that must not count before and after. */
    ADD_FLOATS("VEC3", 9, 9, 9, 0, 0, 0, 0, 1, 0, 12, 1, 0, 8, 2, 0, 9, 9, 9);
    write_gltf("a.glb", MESH ",'nodes':[{'mesh':0}]," CLIP(0, "translation", "CUBICSPLINE"));
    weft_world *world = load_body("file: a.glb, animation: 0");
    assert_point(body_at(world, 0.5), 2, 0.125, 0.5, 1);
    assert_point(body_at(world, 3), 2, 8, 2, 1);
    weft_world_destroy(world);

    add_triangle();
    ADD_FLOATS("SCALAR", 0, 1);
    ADD_FLOATS("VEC4", 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0);
    write_gltf("a.glb", MESH ",'nodes':[{'mesh':0}]," CLIP(0, "rotation", "CUBICSPLINE"));
    world = load_body("file: a.glb, animation: 0");
    assert_point(body_at(world, 0.5), 0, 0, 1, 0);
    weft_world_destroy(world);
}

static void a_step_is_taken_on_its_key_with_a_warning(void **state) {
    (void)state;
    add_triangle();
    ADD_FLOATS("SCALAR", 0, 0.05F, 0.1F);
    ADD_FLOATS("VEC3", 1, 1, 1, 1, 1, 1, 3, 3, 3);
    write_gltf("a.glb", MESH ",'nodes':[{'mesh':0}]," CLIP(0, "scale", "STEP"));
    weft_world *world = load_body("file: a.glb, animation: 0");
    assert_point(body_at(world, 0.0999), 0, 1, 0, 0);
    assert_point(body_at(world, 0.1), 0, 3, 0, 0);
    assert_contains(file_warnings, "jumps 2 m at 0.1 s");
    weft_world_destroy(world);
}

static void morph_targets_add_up_before_the_node_moves(void **state) {
    (void)state;
    add_triangle();
    ADD_FLOATS("SCALAR", 0, 1);
    ADD_FLOATS("SCALAR", 0, 0, 1, 0.5F);
    ADD_FLOATS("VEC3", 1, 0, 0, 1, 0, 0, 1, 0, 0);
    ADD_FLOATS("VEC3", 0, 4, 0);
    add_view((const uint8_t[]){2}, 1, 0,
             "'componentType':5126,'type':'VEC3','count':3,'sparse':{'count':1,"
             "'indices':{'bufferView':5,'componentType':5121},'values':{'bufferView':4}}");
    write_gltf("a.glb",
               "'meshes':[{'weights':[1,1],'primitives':[{'attributes':{'POSITION':0},"
               "'targets':[{'POSITION':3},{'POSITION':5}]}]}],'nodes':[{'mesh':0},"
               "{'mesh':0,'weights':[0,0.25],'scale':[2,2,2]}]," CLIP(1, "weights", "LINEAR"));
    weft_world *world = load_body("file: a.glb, animation: Go, lead_in: 1");
    assert_point(body_at(world, -1), 5, 0, 2, 2);
    assert_point(body_at(world, 0.5), 2, 1, 4, 1);
    assert_point(body_at(world, 0.5), 4, 1, 2, 0);
    assert_point(body_at(world, 0.5), 5, 1, 2, 2);
    weft_world_destroy(world);
}

/* Two triangles along x, with an elbow at x = 1 that is bent by 90 degrees about z. Vertex 2 has a
 * fifth of its weight on the elbow, in a second set. */
static void write_arm(void) {
    ADD_FLOATS("VEC3", 0, 0, 0, 0, 0, 1, 2, 0, 0, 3, 0, 0, 3, 0, 1);
    ADD_FLOATS("SCALAR", 0);
    ADD_FLOATS("VEC4", 0, 0, HALF_ROOT, HALF_ROOT);
    ADD_FLOATS("MAT4", 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -1, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0,
               0, 1, 0, 0, 0, 0, 1);
    const uint8_t sets[5][16] = {{1, 0, 0, 0, 255},
                                 {1, 0, 0, 0, 255},
                                 {1, 0, 0, 0, 204, 0, 0, 0, 1, 1, 1, 0, 0, 0, 0, 51},
                                 {0, 0, 0, 0, 255},
                                 {0, 0, 0, 0, 255}};
#define SET "'bufferView':4,'componentType':5121,'type':'VEC4','count':5,'byteOffset':"
    add_view(sets, sizeof sets, 16, SET "0");
    add_view("", 1, 0, SET "4,'normalized':true");
    add_view("", 1, 0, SET "8");
    add_view("", 1, 0, SET "12,'normalized':true");
    add_view((const uint16_t[]){0, 1, 2, 2, 4, 3}, 12, 0,
             "'bufferView':8,'componentType':5123,'type':'SCALAR','count':6");
    write_gltf("arm.glb",
               "'meshes':[{'primitives':[{'indices':8,'attributes':{'POSITION':0,'JOINTS_0':4,"
               "'WEIGHTS_0':5,'JOINTS_1':6,'WEIGHTS_1':7}}]}],"
               "'skins':[{'joints':[3,1],'inverseBindMatrices':3}],'nodes':["
               "{'name':'Skin','mesh':0,'skin':0,'translation':[7,7,7]},{'children':[2]},"
               "{'name':'Sleeve','children':[3]},{'name':'Elbow','translation':[1,0,0]}]," CLIP(
                   3, "rotation", "LINEAR"));
}

static void a_skin_blends_its_joints_and_leads_in_by_turning_them(void **state) {
    (void)state;
    write_arm();
    weft_world *world = load_body("file: arm.glb, animation: Go, lead_in: 1");
    assert_point(body_at(world, 0), 1, 0, 0, 1);
    assert_point(body_at(world, 0), 2, 0.8 * 2 + 0.2 * 1, 0.2 * 1, 0);
    assert_point(body_at(world, 0), 3, 1, 2, 0);
    assert_point(body_at(world, -1.5), 3, 3, 0, 0);
    assert_point(body_at(world, -0.5), 3, 1 + sqrt(2), sqrt(2), 0);
    weft_world_destroy(world);
}

static void an_ignored_node_takes_the_joints_below_it(void **state) {
    (void)state;
    write_arm();
    const char *const keys[] = {"file: arm.glb, ignore: [Elbow]", "file: arm.glb, ignore: Sleeve",
                                "file: arm.glb, ignore: [3], animation: Go"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        weft_world *world = load_body("%s", keys[i]);
        const weft_collider_surface surface = body_surface(world);
        assert_int_equal(surface.triangle_count, 1);
        for (int32_t k = 0; k < 3; k++) assert_in_range(surface.triangles[k], 0, 2);
        weft_world_destroy(world);
    }
#define ARM(keys) "colliders: [{mesh: {file: arm.glb, " keys "}}]"
    const refusal cases[] = {
        {ARM("ignore: [Skin]"), "a.yaml:1:", "leaves no face"},
        {ARM("ignore: [Elbw]"), "a.yaml:1:", "the nearest in the file is 'Elbow'"},
        {ARM("animation: go"), "a.yaml:1:", "the nearest in the file is 'Go'"},
        {ARM("animation: 1"), "a.yaml:1:", "no clip 1: the file has 1"},
        {ARM("animation: 0, lead_in: -1"), "a.yaml:1:", "lead_in"},
    };
    assert_texts_refused("a.yaml", cases, COUNT_OF(cases));
}

static weft_mesh_report inspect(const char *path) {
    weft_gltf *gltf = NULL;
    weft_mesh mesh = WEFT_MESH_INIT;
    weft_mesh_report report = WEFT_MESH_REPORT_INIT;
    assert_ok(weft_gltf_load(path, NULL, NULL, &gltf, &test_error));
    weft_gltf_get_mesh(gltf, &mesh);
    assert_ok(weft_inspect_mesh(&mesh, &report, &test_error));
    weft_gltf_destroy(gltf);
    return report;
}

/* A tetrahedron, of a strip and a fan that each have their own vertices. */
static void split_vertices_join_unless_they_can_part(void **state) {
    (void)state;
#define STRIP "{'mode':5,'attributes':{'POSITION':0}}"
#define FAN "{'mode':6,'attributes':{'POSITION':1}}"
    for (int32_t apart = 0; apart < 2; apart++) {
        ADD_FLOATS("VEC3", 0, 0, 0, 0, 1, 0, 1, 0, 0, 0, 0, 1);
        ADD_FLOATS("VEC3", 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1, 0);
        write_gltf("a.glb", "%s",
                   apart ? "'nodes':[{'mesh':0},{'mesh':1}],"
                           "'meshes':[{'primitives':[" STRIP "]},{'primitives':[" FAN "]}]"
                         : "'nodes':[{'mesh':0}],'meshes':[{'primitives':[" STRIP "," FAN
                           ",{'mode':1,'attributes':{'POSITION':0}}]}]");
        const weft_mesh_report report = inspect("a.glb");
        assert_int_equal(report.triangles, 4);
        assert_int_equal(report.boundary_edges, 8 * apart);
        assert_int_equal(report.flipped_faces, 0);
        assert_near(report.area, 1.5 + sqrt(0.75), 1e-12);
    }
}

/* The bytes are 127, 0, 0, 0 and 0, -128, 0, 0 and 0, 0, 127, 0. */
#define QUANTISED(version, uri, more)                                                              \
    "{\"asset\":{\"version\":\"" version "\"},\"buffers\":[{\"byteLength\":12,\"uri\":\"" uri      \
    "\"}],\"bufferViews\":[{\"buffer\":0,\"byteLength\":12,\"byteStride\":4}],\"accessors\":[{"    \
    "\"bufferView\":0,\"componentType\":5120,\"normalized\":true,\"type\":\"VEC3\",\"count\":3}]," \
    "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0}}]}],\"nodes\":[{\"mesh\":"      \
    "0" more "}"
#define DATA "data:application/octet-stream;base64,fwAAAACAAAAAAH8A"
#define NEEDS(extension) QUANTISED("2.0", DATA, "}],\"extensionsRequired\":[\"" extension "\"]")

static void a_data_uri_may_hold_normalised_integers(void **state) {
    (void)state;
    write_text("a.gltf", "\xEF\xBB\xBF" NEEDS("KHR_mesh_quantization\",\"KHR_texture_basisu"));
    weft_world *world = load_body("file: a.gltf");
    assert_point(body_at(world, 0), 0, 1, 0, 0);
    assert_point(body_at(world, 0), 1, 0, -1, 0);
    weft_world_destroy(world);
}

static void bad_files_are_refused_by_their_cause(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {NEEDS("KHR_draco_mesh_compression"),
         "a.gltf: it needs the extension KHR_draco_mesh_compression"},
        {NEEDS("EXT_meshopt_compression"), "EXT_meshopt_compression"},
        {NEEDS("EXT_mesh_gpu_instancing"), "EXT_mesh_gpu_instancing"},
        {QUANTISED("1.0", DATA, "}]"), "glTF 1.0"},
        {QUANTISED("2.0", "data:;base64,fwAA", "}]"), "3 of its 12 bytes"},
        {QUANTISED("2.0", DATA, ",\"children\":[0]}]"), "in a circle"},
        {QUANTISED("2.0", DATA, ",\"skin\":0}]"), "node 0: it names number 0 of the skins"},
        {QUANTISED("2.0", DATA, ",\"rotation\":[0,0,0,0]}]"), "is no rotation"},
        {QUANTISED("2.0", DATA, ",\"matrix\":[1,0,0,0,1,1,0,0,0,0,1,0,0,0,0,1]}]"), "shears"},
        {"{\n\"asset\" 1}", "a.gltf:2:"},
        {"glTF\2", "cut short"},
    };
    weft_gltf *gltf = NULL;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_text("a.gltf", cases[i][0]);
        assert_fails(weft_gltf_load("a.gltf", NULL, NULL, &gltf, &test_error), WEFT_BAD_INPUT,
                     cases[i][1]);
    }
    write_text("a.gltf", QUANTISED("2.0", "lost%20one.bin", "}]"));
    assert_fails(weft_gltf_load("a.gltf", NULL, NULL, &gltf, &test_error), WEFT_IO_ERROR,
                 "lost one.bin: cannot open");
    add_view("", 1, 0, "'bufferView':0,'componentType':5126,'type':'VEC3','count':3");
    write_gltf("a.glb", MESH ",'nodes':[{'mesh':0}]");
    assert_fails(weft_gltf_load("a.glb", NULL, NULL, &gltf, &test_error), WEFT_BAD_INPUT,
                 "POSITION: accessor 0: it runs past the end");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nodes_stand_by_their_matrices_in_the_default_scene),
        cmocka_unit_test(a_rotation_goes_evenly_along_the_shorter_arc),
        cmocka_unit_test(a_spline_is_the_cubic_through_its_keys),
        cmocka_unit_test(a_step_is_taken_on_its_key_with_a_warning),
        cmocka_unit_test(morph_targets_add_up_before_the_node_moves),
        cmocka_unit_test(a_skin_blends_its_joints_and_leads_in_by_turning_them),
        cmocka_unit_test(an_ignored_node_takes_the_joints_below_it),
        cmocka_unit_test(split_vertices_join_unless_they_can_part),
        cmocka_unit_test(a_data_uri_may_hold_normalised_integers),
        cmocka_unit_test(bad_files_are_refused_by_their_cause),
    };
    return run_in_scratch(tests);
}
