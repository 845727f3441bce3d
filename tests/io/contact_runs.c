#include "io/contact_runs.h"

#include "support/crossings.h"
#include "support/solids.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

bool wants_full_scenes(void) {
    return getenv("WEFT_FULL_SCENES") != NULL;
}

weft_world *load_under(void **state, const char *format, ...) {
    char text[4096];
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    assert_in_range(length, 1, sizeof text - 1);
    weft_world *world = load_text("scene.yaml", text, (const char *[]){*state, NULL});
    weft_world_on_warning(world, keep_warning, NULL);
    return world;
}

void write_box(const char *path, double x, double y, double z) {
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    for (int32_t i = -1; i <= 1; i += 2)
        for (int32_t j = -1; j <= 1; j += 2)
            for (int32_t k = -1; k <= 1; k += 2)
                fprintf(file, "v %g %g %g\n", i * x / 2, j * y / 2, k * z / 2);
    fputs("f 1 2 4 3\nf 5 7 8 6\nf 1 5 6 2\nf 3 4 8 7\nf 1 3 7 5\nf 2 6 8 4\n", file);
    assert_int_equal(fclose(file), 0);
}

enum { SPOKES = 14, BALL_RINGS = 9 };

typedef struct ring {
    double radius, z;
} ring;

/* A surface of revolution about z, with flat ends. */
static void write_rings(const char *path, const ring *rings, int32_t count) {
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    for (const ring *r = rings; r < rings + count; r++)
        for (int32_t j = 0; j < SPOKES; j++)
            fprintf(file, "v %.7f %.7f %.7f\n", r->radius * cos(2 * M_PI * j / SPOKES),
                    r->radius * sin(2 * M_PI * j / SPOKES), r->z);
    for (int32_t i = 0; i + 1 < count; i++)
        for (int32_t j = 0; j < SPOKES; j++) {
            const int32_t a = 1 + i * SPOKES + j, b = 1 + i * SPOKES + (j + 1) % SPOKES;
            fprintf(file, "f %d %d %d %d\n", a, b, b + SPOKES, a + SPOKES);
        }
    fputc('f', file);
    for (int32_t j = SPOKES; j > 0; j--) fprintf(file, " %d", j);
    fputs("\nf", file);
    for (int32_t j = SPOKES; j > 0; j--) fprintf(file, " %d", -j);
    fputc('\n', file);
    assert_int_equal(fclose(file), 0);
}

void write_ball(const char *path, double radius) {
    ring rings[BALL_RINGS];
    for (int32_t i = 0; i < BALL_RINGS; i++) {
        const double polar = M_PI * (i + 0.5) / BALL_RINGS;
        rings[i] = (ring){radius * sin(polar), -radius * cos(polar)};
    }
    write_rings(path, rings, BALL_RINGS);
}

void write_pole(const char *path, double radius, double length) {
    write_rings(path, (ring[]){{radius, -length / 2}, {radius, length / 2}}, 2);
}

void write_floor(const char *path) {
    write_text(path, "v -1 0 -1\nv 1 0 -1\nv 1 0 1\nv -1 0 1\nf 1 4 3 2\n");
}

void advance_clear(weft_world *world) {
    const double time = (round(60 * weft_world_time(world)) + 1) / 60;
    assert_ok(weft_world_advance(world, time, &test_error));
    const int32_t count = count_world_crossings(world);
    const double depth = depth_in_solids(world);
    if (count > 0 || depth > 0)
        fail_msg("at %g s there are %d crossings, and a depth of %g m", time, count, depth);
}

void stay_clear_until(weft_world *world, double time) {
    while (weft_world_time(world) < time - 1e-9) advance_clear(world);
    assert_string_equal(file_warnings, "");
}

static weft_cloth cloth_of(const weft_world *world, int32_t index) {
    weft_cloth cloth = WEFT_CLOTH_INIT;
    assert_ok(weft_world_get_cloth(world, index, &cloth, &test_error));
    return cloth;
}

void assert_same_bits(const weft_world *a, const weft_world *b) {
    const size_t size = sizeof(double[3]) * weft_world_particle_count(a);
    assert_memory_equal(weft_world_positions(a), weft_world_positions(b), size);
    assert_memory_equal(weft_world_velocities(a), weft_world_velocities(b), size);
}

static weft_world *restore_through_bytes(void **state, const weft_world *from) {
    weft_checkpoint *saved = NULL, *parsed = NULL;
    weft_world *to = NULL;
    size_t size = 0;
    assert_ok(load_file("scene.yaml", (const char *[]){*state, NULL}, &to));
    assert_ok(weft_world_save(from, NULL, &saved, &test_error));
    const void *bytes = weft_checkpoint_bytes(saved, &size);
    assert_ok(weft_checkpoint_parse(bytes, size, &parsed, &test_error));
    assert_ok(weft_world_restore(to, parsed, &test_error));
    weft_checkpoint_destroy(saved);
    weft_checkpoint_destroy(parsed);
    return to;
}

void assert_copies_go_on_alike(void **state, weft_world *world, double by) {
    weft_world *copies[2] = {restore_through_bytes(state, world)};
    assert_ok(weft_world_clone(world, &copies[1], &test_error));
    const double end = weft_world_time(world) + by;
    assert_ok(weft_world_advance(world, end, &test_error));
    for (size_t i = 0; i < COUNT_OF(copies); i++) {
        weft_world_on_warning(copies[i], NULL, NULL);
        assert_ok(weft_world_advance(copies[i], end, &test_error));
        assert_same_bits(copies[i], world);
        weft_world_destroy(copies[i]);
    }
}

spread spread_of(const weft_world *world, const double *array, int32_t cloth, int32_t axis) {
    const weft_cloth own = cloth_of(world, cloth);
    spread all = {INFINITY, 0, -INFINITY};
    for (int32_t i = 0; i < own.particle_count; i++) {
        const double x = array[3 * (own.first_particle + i) + axis];
        all = (spread){fmin(all.low, x), all.mean + x / own.particle_count, fmax(all.high, x)};
    }
    return all;
}

spread heights_of(const weft_world *world) {
    return spread_of(world, weft_world_positions(world), 0, 1);
}

static double length_of(const double *x, ptrdiff_t a, ptrdiff_t b) {
    return hypot(x[3 * a] - x[3 * b],
                 hypot(x[3 * a + 1] - x[3 * b + 1], x[3 * a + 2] - x[3 * b + 2]));
}

static int ascending(const void *left, const void *right) {
    const double a = *(const double *)left, b = *(const double *)right;
    if (a == b) return 0;
    return a < b ? -1 : 1;
}

/* An edge counts once for each of its triangles. */
double stretch_quantile(const weft_world *world, double share) {
    const weft_cloth cloth = cloth_of(world, 0);
    const double *x = weft_world_positions(world) + 3 * (ptrdiff_t)cloth.first_particle;
    const int32_t count = 3 * cloth.triangle_count;
    double *strains = test_calloc(count, sizeof *strains);
    for (int32_t t = 0; t < cloth.triangle_count; t++)
        for (int32_t k = 0; k < 3; k++) {
            const int32_t a = cloth.triangles[3 * t + k], b = cloth.triangles[3 * t + (k + 1) % 3];
            strains[3 * t + k] = length_of(x, a, b) / cloth.rest_lengths[3 * t + (k + 2) % 3] - 1;
        }
    qsort(strains, count, sizeof *strains, ascending);
    const double strain = strains[(int32_t)ceil(share * (count - 1))];
    test_free(strains);
    return strain;
}

weft_measures measure(weft_world *world) {
    weft_measures measures = WEFT_MEASURES_INIT;
    assert_ok(weft_world_measure(world, &measures, &test_error));
    return measures;
}

double total_energy(weft_world *world) {
    const weft_measures measures = measure(world);
    return measures.kinetic_energy + measures.potential_energy;
}

double top_speed(const weft_world *world) {
    const double *v = weft_world_velocities(world);
    double most = 0;
    for (int32_t i = 0; i < weft_world_particle_count(world); i++, v += 3)
        most = fmax(most, hypot(v[0], hypot(v[1], v[2])));
    return most;
}
