/* Panels that are sewn together and draped, from arrays. The linker sends allocations here. */
#include "io/scratch.h"
#include "panels.h"

#include <errno.h>
#include <math.h>
#include <string.h>

int real_allocate(void **block, size_t alignment, size_t size) __asm__("__real_posix_memalign");
int counted_allocate(void **block, size_t alignment, size_t size) __asm__("__wrap_posix_memalign");

static _Atomic int64_t allocations;
static int64_t doomed_allocation = -1;

int counted_allocate(void **block, size_t alignment, size_t size) {
    return allocations++ == doomed_allocation ? ENOMEM : real_allocate(block, alignment, size);
}

typedef struct garment {
    cutting pieces[2];
    weft_panel panels[2];
    weft_seam seams[4];
    weft_sewing_pattern pattern;
} garment;

static void assemble(garment *self, double edge) {
    for (int32_t i = 0; i < 2; i++) self->panels[i] = self->pieces[i].panel;
    self->pattern = pattern_of(self->panels, 2, edge);
    self->pattern.seams = self->seams;
}

static void sew(garment *self, int32_t panel, int32_t edge, int32_t to_panel, int32_t to_edge) {
    self->seams[self->pattern.seam_count++] =
        (weft_seam){sizeof(weft_seam), {panel, to_panel}, {edge, to_edge}, 0};
}

/* Its sides are edges 1 and 3, and its waist is at y = 1. */
static void cut_skirt(garment *self, double edge) {
    CUT(&self->pieces[0], "front", -0.2, -0.2, 0.2, -0.2, 0.12, 0, -0.12, 0);
    CUT(&self->pieces[1], "back", -0.2, -0.2, 0.2, -0.2, 0.12, 0, -0.12, 0);
    assemble(self, edge);
    for (int32_t i = 0; i < 2; i++) {
        self->panels[i].rotate[1] = 180 * i;
        self->panels[i].translate[1] = 1;
        self->panels[i].translate[2] = 0.15 - 0.3 * i;
    }
    sew(self, 0, 1, 1, 3);
    sew(self, 0, 3, 1, 1);
}

static const double *stitch_uv(const weft_mesh *mesh, int32_t stitch, int32_t side) {
    const weft_stitch *found = &mesh->stitches[stitch];
    return mesh->uvs + 2 * (ptrdiff_t)(side == 0 ? found->vertex : found->between[0]);
}

static void a_gather_has_matching_vertices_either_way(void **state) {
    (void)state;
    garment sewn;
    CUT(&sewn.pieces[0], "band", 0, 0, 0.1, 0, 0.1, 0.05, 0, 0.05);
    CUT(&sewn.pieces[1], "frill", 0, -0.2, 0.22, -0.2, 0.22, -0.1, 0, -0.1);
    assemble(&sewn, 0.01);
    sew(&sewn, 0, 0, 1, 2);
    for (int32_t right_wrong = 0; right_wrong < 2; right_wrong++) {
        sewn.seams[0].right_wrong = right_wrong;
        const weft_mesh mesh = mesh_pattern(&sewn.pattern);
        assert_in_range(mesh.stitch_count, 11, 23);
        for (int32_t s = 0; s < mesh.stitch_count; s++) {
            const double *band = stitch_uv(&mesh, s, 0), *frill = stitch_uv(&mesh, s, 1);
            const double share = (double)s / (mesh.stitch_count - 1);
            assert_near(hypot(band[0] - 0.1 * share, band[1]), 0, 1e-12);
            assert_near(frill[0], 0.22 * (right_wrong ? 1 - share : share), 1e-12);
            assert_near(frill[1], -0.1, 1e-12);
        }
    }
}

/* This curve is a line, which its parameter runs along unevenly. */
static void a_dart_is_sewn_evenly_by_length(void **state) {
    (void)state;
    garment sewn;
    CUT(&sewn.pieces[0], "bodice", -0.1, 0, -0.02, 0, 0, 0.1, 0.02, 0, 0.1, 0, 0, 0.2);
    CUT(&sewn.pieces[1], "patch", 1, 0, 1.1, 0, 1, 0.1);
    sewn.pieces[0].edges[1].curve = WEFT_CURVE_QUADRATIC;
    sewn.pieces[0].edges[1].controls[0][0] = -0.018;
    sewn.pieces[0].edges[1].controls[0][1] = 0.01;
    assemble(&sewn, 0.01);
    sew(&sewn, 0, 1, 0, 2);
    const weft_mesh mesh = mesh_pattern(&sewn.pattern);
    assert_in_range(mesh.stitch_count, 10, 11);
    for (int32_t s = 0; s < mesh.stitch_count; s++) {
        const double *left = stitch_uv(&mesh, s, 0), *right = stitch_uv(&mesh, s, 1);
        assert_near(hypot(left[0] + right[0], left[1] - right[1]), 0, 2e-5);
    }
    assert_near(measure_panel(&mesh, 0).area, 0.018, 1e-12);
}

/* The largest difference in u or v between the ends of a stitch, once u is scaled. */
static double stitch_skew(const weft_mesh *mesh, double mirror) {
    double skew = 0;
    assert_true(mesh->stitch_count > 0);
    for (int32_t s = 0; s < mesh->stitch_count; s++) {
        const double *a = stitch_uv(mesh, s, 0), *b = stitch_uv(mesh, s, 1);
        skew = fmax(skew, hypot(a[0] - mirror * b[0], a[1] - b[1]));
    }
    return skew;
}

static void older_panels_are_turned_to_face_outward(void **state) {
    (void)state;
    garment skirt;
    cut_skirt(&skirt, 0.03);
    skirt.panels[1].rotate[1] = 0;
    skirt.seams[0].edges[1] = 1;
    skirt.seams[1].edges[1] = 3;
    weft_mesh mesh = mesh_pattern(&skirt.pattern);
    assert_between(stitch_skew(&mesh, 1), 0.2, 1);
    skirt.pattern.faces_outward = true;
    mesh = mesh_pattern(&skirt.pattern);
    assert_near(stitch_skew(&mesh, 1), 0, 1e-12);
    assert_near(measure_panel(&mesh, 0).area, 0.064, 1e-12);
    assert_near(measure_panel(&mesh, 1).area, -0.064, 1e-12);
}

/* Neither side is outward, and rounding must not choose one. */
static void older_panels_in_one_plane_keep_their_faces(void **state) {
    (void)state;
    garment flat;
    cut_skirt(&flat, 0.05);
    flat.pattern.faces_outward = true;
    for (int32_t degrees = 10; degrees < 180; degrees += 20) {
        for (int32_t i = 0; i < 2; i++) {
            flat.panels[i].rotate[1] = degrees;
            flat.panels[i].translate[0] = 0.5 * i * cos(degrees * M_PI / 180);
            flat.panels[i].translate[2] = -0.5 * i * sin(degrees * M_PI / 180);
        }
        const weft_mesh mesh = mesh_pattern(&flat.pattern);
        assert_near(stitch_skew(&mesh, -1), 0, 1e-12);
    }
}

static void a_panel_is_turned_about_x_then_y_then_z(void **state) {
    (void)state;
    garment skirt;
    cut_skirt(&skirt, 0.05);
    memcpy(skirt.panels[0].rotate, (const double[]){90, 90, 180}, sizeof(double[3]));
    const weft_mesh mesh = mesh_pattern(&skirt.pattern);
    for (int32_t i = 0; i < mesh.groups[0].vertex_count; i++) {
        const ptrdiff_t vertex = mesh.groups[0].vertices[i];
        const double *uv = mesh.uvs + 2 * vertex;
        assert_vector(mesh.positions + 3 * vertex, -uv[1], 1, 0.15 - uv[0]);
    }
}

static void each_panel_weighs_as_its_fabric(void **state) {
    (void)state;
    garment skirt;
    cut_skirt(&skirt, 0.03);
    weft_fabric fabrics[2] = {WEFT_FABRIC_INIT, WEFT_FABRIC_INIT};
    weft_material material = WEFT_MATERIAL_INIT;
    fabrics[0].density = 0.1;
    fabrics[1].density = 0.5;
    material.fabrics = fabrics;
    material.fabric_count = 2;
    weft_world *world = NULL;
    assert_ok(weft_world_create(3, &world, &test_error));
    skirt.panels[0].fabric = 2;
    assert_fails(weft_world_add_pattern(world, &skirt.pattern, &material, &test_error),
                 WEFT_BAD_INPUT, "panel 'front': it has fabric 2");
    skirt.panels[0].fabric = 1;
    assert_ok(weft_world_add_pattern(world, &skirt.pattern, &material, &test_error));
    double masses[2] = {0};
    for (int32_t i = 0; i < weft_world_particle_count(world); i++) {
        const weft_particle particle = particle_of(world, i);
        masses[particle.position[2] > 0 ? 0 : 1] += particle.mass;
    }
    assert_near(masses[0], 0.064 * 0.5, 1e-9);
    assert_near(masses[1], 0.064 * 0.1, 1e-9);
    weft_drape_report report = WEFT_DRAPE_REPORT_INIT;
    assert_fails(weft_world_get_drape_report(world, 0, &report, &test_error), WEFT_BAD_INPUT,
                 "not draped");
    weft_world_destroy(world);
}

static void a_stitch_to_nowhere_is_refused(void **state) {
    (void)state;
    garment skirt;
    cut_skirt(&skirt, 0.05);
    weft_world *world = NULL;
    assert_ok(weft_world_create(3, &world, &test_error));
    skirt.seams[1].edges[1] = 4;
    assert_fails(add_in_cotton(world, &skirt.pattern), WEFT_BAD_INPUT,
                 "panel 'back': stitch 1 goes to edge 4");
    skirt.seams[1].panels[1] = -1;
    assert_fails(add_in_cotton(world, &skirt.pattern), WEFT_BAD_INPUT, "stitch 1 goes to panel -1");
    skirt.seams[1] = (weft_seam){sizeof(weft_seam), {1, 1}, {2, 2}, 0};
    assert_fails(add_in_cotton(world, &skirt.pattern), WEFT_BAD_INPUT,
                 "panel 'back': stitch 1 joins edge 2 to itself");
    skirt.panels[1].name = "front";
    assert_fails(add_in_cotton(world, &skirt.pattern), WEFT_BAD_INPUT, "two panels are named");
    weft_world_destroy(world);
}

static weft_world *world_with(const weft_collider *body, int32_t threads) {
    weft_world *world = NULL;
    weft_settings settings = WEFT_SETTINGS_INIT;
    settings.threads = threads;
    assert_ok(weft_world_create(3, &world, &test_error));
    assert_ok(weft_world_set_settings(world, &settings, &test_error));
    assert_ok(weft_world_add_collider(world, body, &test_error));
    return world;
}

/* Its girth is more than the skirt's waist. */
static weft_collider hips(void) {
    weft_collider body = WEFT_COLLIDER_INIT;
    body.shape = WEFT_SHAPE_CAPSULE;
    body.point[1] = 0.1;
    body.end[1] = 0.92;
    body.radius = 0.09;
    body.friction = 0.5;
    return body;
}

static weft_world *drape_skirt(const weft_collider *body, int32_t threads) {
    garment skirt;
    cut_skirt(&skirt, 0.03);
    skirt.pattern.drape = true;
    weft_world *world = world_with(body, threads);
    weft_drape_report report = WEFT_DRAPE_REPORT_INIT;
    assert_ok(add_in_cotton(world, &skirt.pattern));
    assert_ok(weft_world_get_drape_report(world, 0, &report, &test_error));
    assert_int_equal(report.faults, 0);
    assert_int_equal(report.seams, 2);
    return world;
}

/* The capsule is given lying down and aside, and its motion stands it up. */
static void a_solid_body_is_dressed_as_it_stands(void **state) {
    (void)state;
    const weft_motion_key key = {.translate = {-2, 0.51, 0}, .rotate = {90, 30, 0}};
    const weft_motion motion = {
        .size = sizeof motion, .kind = WEFT_MOTION_KEYS, .keys = &key, .key_count = 1};
    weft_collider body = hips();
    memcpy(body.point, (const double[]){2, 0, -0.41}, sizeof body.point);
    memcpy(body.end, (const double[]){2, 0, 0.41}, sizeof body.end);
    body.motion = &motion;
    weft_world *world = drape_skirt(&body, 1);
    double nearest = 1;
    for (int32_t i = 0; i < weft_world_particle_count(world); i++) {
        const double *p = weft_world_positions(world) + 3 * (ptrdiff_t)i;
        const double gap = hypot(hypot(p[0], p[2]), fmax(p[1] - 0.92, 0)) - body.radius;
        assert_between(gap, 0, 0.1);
        assert_between(p[1], 0.7, 1.05);
        nearest = fmin(nearest, gap);
    }
    assert_between(nearest, 0, 0.006);
    weft_world_destroy(world);
}

static bool count_down(void *polls) {
    return --*(int32_t *)polls < 0;
}

static void a_drape_can_be_cancelled_at_any_time(void **state) {
    (void)state;
    garment skirt;
    cut_skirt(&skirt, 0.04);
    skirt.pattern.drape = true;
    const weft_collider body = hips();
    weft_world *worlds[2] = {world_with(&body, 1), world_with(&body, 2)};
    int32_t polls = INT32_MAX;
    weft_world_on_cancel(worlds[0], count_down, &polls);
    weft_world_on_cancel(worlds[1], count_down, &polls);
    assert_ok(add_in_cotton(worlds[0], &skirt.pattern));
    const int32_t all = INT32_MAX - polls, moments[] = {0, all / 2, all - 1};
    for (size_t i = 0; i < COUNT_OF(moments); i++) {
        polls = moments[i];
        assert_int_equal(add_in_cotton(worlds[1], &skirt.pattern), WEFT_CANCELLED);
        assert_int_equal(weft_world_particle_count(worlds[1]), 0);
    }
    polls = INT32_MAX;
    assert_ok(add_in_cotton(worlds[1], &skirt.pattern));
    assert_memory_equal(weft_world_positions(worlds[0]), weft_world_positions(worlds[1]),
                        weft_world_particle_count(worlds[0]) * sizeof(double[3]));
    weft_world_destroy(worlds[0]);
    weft_world_destroy(worlds[1]);
}

/* Refuses every `stride`th allocation in turn. A few are only wished for. */
static void fail_allocations(const weft_sewing_pattern *pattern, int64_t stride) {
    const weft_collider body = hips();
    int32_t failures = 0;
    for (int64_t doomed = 0;; doomed += stride) {
        weft_world *world = world_with(&body, 1);
        allocations = 0;
        doomed_allocation = doomed;
        const weft_status status = add_in_cotton(world, pattern);
        doomed_allocation = -1;
        const int64_t made = allocations;
        if (status != WEFT_OK) {
            assert_fails(status, WEFT_NO_MEMORY, "memory");
            assert_int_equal(weft_world_particle_count(world), 0);
            failures++;
        }
        weft_world_destroy(world);
        if (made <= doomed) break;
    }
    assert_true(failures > 10);
}

static void any_allocation_may_fail(void **state) {
    (void)state;
    garment skirt;
    cut_skirt(&skirt, 0.06);
    skirt.pattern.drape = true;
    fail_allocations(&skirt.pattern, 13);
    skirt.pattern.drape = false;
    sew(&skirt, 0, 0, 1, 0); /* a bag, whose corners are pinched */
    fail_allocations(&skirt.pattern, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_gather_has_matching_vertices_either_way),
        cmocka_unit_test(a_dart_is_sewn_evenly_by_length),
        cmocka_unit_test(older_panels_are_turned_to_face_outward),
        cmocka_unit_test(older_panels_in_one_plane_keep_their_faces),
        cmocka_unit_test(a_panel_is_turned_about_x_then_y_then_z),
        cmocka_unit_test(each_panel_weighs_as_its_fabric),
        cmocka_unit_test(a_stitch_to_nowhere_is_refused),
        cmocka_unit_test(a_solid_body_is_dressed_as_it_stands),
        cmocka_unit_test(a_drape_can_be_cancelled_at_any_time),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, forget_mesh);
}
