/* Scenes from text, snapshots and worlds as bytes. test_state.c tries the last two on every bundled
 * scene, among random edits. */
#include "io/runs.h"

#include "core/checksum.h"
#include "world/cache.h"

#include <errno.h>
#include <string.h>

int real_allocate(void **block, size_t alignment, size_t size) __asm__("__real_posix_memalign");
int counted_allocate(void **block, size_t alignment, size_t size) __asm__("__wrap_posix_memalign");

static int64_t allocations, doomed_allocation = -1;

int counted_allocate(void **block, size_t alignment, size_t size) {
    return allocations++ == doomed_allocation ? ENOMEM : real_allocate(block, alignment, size);
}

static const char TOWEL[] =
    "cloth: [{grid: {count: [8, 8], size: [0.3, 0.3], origin: [0, 0.01, 0]}, fabric: cotton}]\n"
    "colliders: [{plane: {}}, {sphere: {center: [0.1, -0.04, 0.1], radius: 0.045}}]\n";

static weft_world *world_of(const char *text) {
    weft_world *world = NULL;
    assert_ok(weft_world_load_text(text, "a scene", NULL, &world, &test_error));
    return world;
}

static weft_world *clone_of(const weft_world *world) {
    weft_world *copy = NULL;
    assert_ok(weft_world_clone(world, &copy, &test_error));
    return copy;
}

static uint8_t *bytes_of(const weft_world *world, size_t *size) {
    *size = weft_world_serialize(world, NULL, 0);
    uint8_t *bytes = test_malloc(*size);
    assert_int_equal(weft_world_serialize(world, bytes, *size), *size);
    return bytes;
}

static void advance_by(weft_world *world, double seconds) {
    assert_ok(weft_world_advance(world, weft_world_time(world) + seconds, &test_error));
}

static void assert_same_reactions(const weft_world *a, const weft_world *b) {
    for (int32_t c = 0; c < weft_world_collider_count(a); c++) {
        double first[6], second[6];
        assert_ok(weft_world_collider_force(a, c, first, first + 3, &test_error));
        assert_ok(weft_world_collider_force(b, c, second, second + 3, &test_error));
        assert_memory_equal(first, second, sizeof first);
    }
    assert_int_equal(weft_world_pin_group_count(a), weft_world_pin_group_count(b));
}

static void assert_go_on_alike(weft_world *a, weft_world *b) {
    assert_same_reactions(a, b);
    advance_by(a, 0.04);
    advance_by(b, 0.04);
    assert_same_reactions(a, b);
    assert_int_equal(weft_world_particle_count(a), weft_world_particle_count(b));
    assert_memory_equal(weft_world_positions(a), weft_world_positions(b),
                        sizeof(vec3) * weft_world_particle_count(a));
}

static void text_loads_as_its_file_would(void **state) {
    (void)state;
    weft_world *from_file = load_text("towel.yaml", TOWEL, NULL), *world = world_of(TOWEL);
    assert_go_on_alike(from_file, world);
    weft_world_destroy(from_file);
    weft_world_destroy(world);

    weft_load_options options = WEFT_LOAD_OPTIONS_INIT;
    options.overrides = (const char *[]){"cloth.0.fabric=silk"};
    options.override_count = 1;
    assert_ok(weft_world_load_text("{\n\t\"cloth\": [{\"mesh\": \"meshes/disc.obj\"}]\n}",
                                   SCENE_DIR "/no such file", &options, &world, &test_error));
    weft_fabric fabric = WEFT_FABRIC_INIT, silk = WEFT_FABRIC_INIT;
    assert_ok(weft_world_get_fabric(world, 0, 0, &fabric, &test_error));
    assert_ok(weft_find_fabric("silk", &silk, &test_error));
    assert_near(fabric.density, silk.density, 0);
    weft_world_destroy(world);
    assert_fails(weft_world_load_text("\nclothes: []", "<dict>", NULL, &world, &test_error),
                 WEFT_BAD_INPUT, "<dict>:2");
    assert_null(world);
}

static void count_step(void *user, double time, double length) {
    (void)time;
    (void)length;
    ++*(int32_t *)user;
}

static void a_reset_keeps_the_callbacks_and_all_that_is_compiled(void **state) {
    (void)state;
    weft_world *world = world_of(TOWEL), *start = clone_of(world), *plain = clone_of(world);
    int32_t steps = 0;
    weft_world_on_step(world, count_step, &steps);
    advance_by(world, 0.1);
    const double *mass = world->cache->mechanics.layout.mass;
    const weft_preconditioner *analysis = world->cache->solver.preconditioner;
    const weft_cloth_record *cloth = world->model.cloths;
    const int32_t *triangles = cloth->view.triangles;
    assert_ok(weft_world_set_fixed(world, &(int32_t){0}, 1, true, &test_error));
    assert_ok(weft_world_assign(world, start, &test_error));
    assert_false(world->stale & (WEFT_EDIT_TOPOLOGY | WEFT_EDIT_METHOD | WEFT_EDIT_MATERIALS));
    assert_true(world->model.cloths == cloth && cloth->view.triangles == triangles);
    assert_near(weft_world_time(world), 0, 0);
    steps = 0;
    assert_go_on_alike(world, plain);
    assert_true(steps > 0);
    assert_ptr_equal(world->cache->mechanics.layout.mass, mass);
    assert_ptr_equal(world->cache->solver.kept, analysis);
    assert_ptr_equal(world->cache->solver.preconditioner, analysis);
    weft_world_destroy(world);
    weft_world_destroy(start);
    weft_world_destroy(plain);
}

/* Both have had as many edits, of the same kind. */
static void siblings_and_strangers_are_told_apart(void **state) {
    (void)state;
    weft_world *first = world_of(TOWEL), *second = clone_of(first);
    weft_world *stranger = world_of("{dimensions: 2, cloth: [{grid: {count: [3, 3]}}]}");
    double factors[64];
    for (int32_t round = 0; round < 2; round++) { /* only in the first has one of them no map */
        for (size_t i = 0; i < COUNT_OF(factors); i++) factors[i] = 50 + round;
        assert_ok(weft_world_set_map(first, 0, WEFT_MAP_BENDING, factors, 64, &test_error));
        factors[9] = 1000;
        assert_ok(weft_world_set_map(second, 0, round ? WEFT_MAP_BENDING : WEFT_MAP_FRICTION,
                                     factors, 64, &test_error));
        advance_by(first, 0.05);
        assert_ok(weft_world_assign(first, second, &test_error));
        assert_go_on_alike(first, second);
        assert_ok(weft_world_set_map(second, 0, WEFT_MAP_BENDING, factors, 64, &test_error));
    }
    assert_ok(weft_world_assign(first, stranger, &test_error));
    assert_ok(weft_world_assign(first, first, &test_error));
    assert_go_on_alike(first, stranger);
    weft_world_destroy(first);
    weft_world_destroy(second);
    weft_world_destroy(stranger);
}

static void pull_down(void *user, weft_element *element) {
    element->force[1] = -*(const double *)user;
}

static void add_pull(weft_world *world, double *newtons) {
    weft_force force = WEFT_FORCE_INIT;
    force.name = "sinker";
    force.element_count = 1;
    force.particles = &(int32_t){5};
    force.evaluate = pull_down;
    force.user = newtons;
    assert_ok(weft_world_add_force(world, &force, &test_error));
}

static void a_custom_force_must_be_bound_again(void **state) {
    (void)state;
    weft_world *world = world_of(TOWEL), *copy = NULL;
    double newtons = 0.01;
    size_t size = 0;
    add_pull(world, &newtons);
    advance_by(world, 0.05);
    assert_ok(weft_world_add_pin_group(world, &(int32_t){0}, 1, &test_error));
    assert_ok(
        weft_world_move_collider_to(world, 1, (const double[]){0.01, 0, 0}, NULL, &test_error));
    uint8_t *bytes = bytes_of(world, &size);
    assert_ok(weft_world_deserialize(bytes, size, &copy, &test_error));
    assert_fails(weft_world_step(copy, &test_error), WEFT_BAD_INPUT, "force 0, `sinker`");
    assert_fails(weft_world_measure(copy, &(weft_measures)WEFT_MEASURES_INIT, &test_error),
                 WEFT_BAD_INPUT, "weft_world_bind_force");
    assert_fails(weft_world_bind_force(copy, 1, pull_down, NULL, &test_error), WEFT_BAD_INPUT,
                 "force 1");
    assert_ok(weft_world_bind_force(copy, 0, pull_down, &newtons, &test_error));
    assert_go_on_alike(world, copy);
    test_free(bytes);
    weft_world_destroy(world);
    weft_world_destroy(copy);
}

static void other_bytes_are_refused(void **state) {
    (void)state;
    enum { VERSION_AT = 8, LAYOUT_AT = 28 };
    weft_world *world = world_of(TOWEL);
    size_t size = 0;
    uint8_t *bytes = bytes_of(world, &size);
    uint8_t untouched[4] = {0};
    assert_int_equal(weft_world_serialize(world, untouched, sizeof untouched), size);
    assert_int_equal(untouched[0], 0);
    weft_world_destroy(world);
    assert_fails(weft_world_deserialize(NULL, 0, &world, &test_error), WEFT_BAD_INPUT, "is empty");
    assert_fails(weft_world_deserialize(TOWEL, sizeof TOWEL, &world, &test_error), WEFT_BAD_INPUT,
                 "not a serialised world");
    for (size_t length = 1; length < size; length += 1 + length / 2)
        assert_fails(weft_world_deserialize(bytes, length, &world, &test_error), WEFT_BAD_INPUT,
                     "cut short");
    for (size_t at = 40; at < size; at += 1 + at / 2) {
        bytes[at] ^= 4;
        assert_fails(weft_world_deserialize(bytes, size, &world, &test_error), WEFT_BAD_INPUT,
                     "checksum");
        bytes[at] ^= 4;
    }
    for (size_t at = VERSION_AT; at <= LAYOUT_AT; at += LAYOUT_AT - VERSION_AT) {
        bytes[at] ^= 1;
        const uint32_t checksum = weft_checksum(0, bytes, size - sizeof checksum);
        memcpy(bytes + size - sizeof checksum, &checksum, sizeof checksum);
        assert_fails(weft_world_deserialize(bytes, size, &world, &test_error), WEFT_BAD_INPUT,
                     "another build");
        bytes[at] ^= 1;
    }
    assert_null(world);
    test_free(bytes);
}

/* With a rig, a point cache, a moved mesh, drives, a map, a look and a custom force, in mid-run. */
static weft_world *world_of_everything(double *newtons) {
    static const char scene[] =
        "cloth: [{grid: {count: [3, 3], origin: [0, 3, 0]}, fabric: cotton}]\n"
        "colliders: [{mesh: {file: meshes/walker.glb, animation: 0}}, {mesh: meshes/disc.obj}]";
    weft_world *world = NULL;
    assert_ok(weft_world_load_text(scene, SCENE_DIR "/all", NULL, &world, &test_error));
    weft_motion motion = WEFT_MOTION_INIT;
    motion.kind = WEFT_MOTION_KEYS;
    motion.keys = (const weft_motion_key[]){{0}, {1, .translate = {0, 0.1, 0}}};
    motion.key_count = 2;
    assert_ok(weft_world_drive_pins(world, &(int32_t){0}, 1, &motion, &test_error));
    float samples[2][27];
    for (int32_t i = 0; i < 27; i++) {
        samples[0][i] = (float)weft_world_positions(world)[i];
        samples[1][i] = samples[0][i] + 0.01F;
    }
    const weft_point_cache cache = {sizeof cache, 9, 2, samples[0], 5};
    assert_ok(weft_world_animate_pins(world, &(int32_t){2}, 1, &cache, &test_error));
    const double factors[9] = {1, 2, 3, 4, 5, 6, 7, 8, 9};
    assert_ok(weft_world_set_map(world, 0, WEFT_MAP_DENSITY, factors, 9, &test_error));
    weft_look look = WEFT_LOOK_INIT;
    look.texture = "dots.png";
    assert_ok(weft_world_set_look(world, 0, &look, &test_error));
    add_pull(world, newtons);
    const weft_collider_source *disc = world->model.colliders[1].surface.source;
    assert_ok(weft_world_move_collider(world, 1, (const double *)disc->points,
                                       disc->mesh.vertex_count, &test_error));
    advance_by(world, 0.04);
    return world;
}

/* Fails each allocation of a call in turn, until it needs no more. */
#define SURVIVE_EACH_FAILURE(call, check)               \
    for (int64_t passed = 0;; passed++) {               \
        doomed_allocation = allocations + passed;       \
        const weft_status status = (call);              \
        doomed_allocation = -1;                         \
        if (status == WEFT_OK && passed > 20) break;    \
        assert_fails(status, WEFT_NO_MEMORY, "memory"); \
        assert_true(check);                             \
    }

static void any_allocation_may_fail(void **state) {
    (void)state;
    double newtons = 0.01;
    weft_world *world = world_of_everything(&newtons), *snapshot = clone_of(world), *copy = NULL;
    size_t size = 0;
    uint8_t *bytes = bytes_of(world, &size);
    SURVIVE_EACH_FAILURE(weft_world_deserialize(bytes, size, &copy, &test_error), !copy)
    test_free(bytes);
    advance_by(world, 0.04);
    const weft_world before = *world;
    SURVIVE_EACH_FAILURE(weft_world_assign(world, snapshot, &test_error),
                         world->state.positions == before.state.positions &&
                             world->model.cloths == before.model.cloths && !world->stale)
    assert_ok(weft_world_bind_force(copy, 0, pull_down, &newtons, &test_error));
    assert_go_on_alike(world, copy);

    weft_look look = WEFT_LOOK_INIT;
    assert_ok(weft_world_get_look(copy, 0, &look, &test_error));
    assert_string_equal(look.texture, "dots.png");
    const weft_collider_source *first = world->model.colliders[0].surface.source;
    assert_true(weft_has_rig(first));
    assert_int_equal(copy->model.colliders[0].surface.source->rig.checksum, first->rig.checksum);
    weft_world_destroy(world);
    weft_world_destroy(snapshot);
    weft_world_destroy(copy);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_loads_as_its_file_would),
        cmocka_unit_test(a_reset_keeps_the_callbacks_and_all_that_is_compiled),
        cmocka_unit_test(siblings_and_strangers_are_told_apart),
        cmocka_unit_test(a_custom_force_must_be_bound_again),
        cmocka_unit_test(other_bytes_are_refused),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return run_in_scratch(tests);
}
