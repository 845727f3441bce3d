/* Random sheets and grains are thrown at random solids and meshes. In no frame may anything cross,
 * be inside a solid, or have gained energy. WEFT_FULL_SCENES tries many more seeds. */
#include "io/contact_runs.h"
#include "support/crossings.h"
#include "support/shapes.h"
#include "support/solids.h"

#include <math.h>
#include <stdio.h>

enum { FRAMES = 24, MOST_SHEETS = 3, MOST_COLLIDERS = 3, JAMMING_SEED = 216 };

/* Of the energy at the start. Newton stops short of the answer, and bdf2 does not always lose. */
static const double ALLOWED_GAIN = 0.01;

/* m. Colliders lie within 15 cm of the origin and over the floor, and a sheet within 15 cm of its
 * centre, so all starts clear. */
static const double FLOOR = -0.15, THROWING_DISTANCE = 0.36;

static double uniform(uint64_t *seed, double low, double high) {
    return low + (high - low) * (noise(seed) + 1) / 2;
}

static void put_vector(FILE *file, const char *key, uint64_t *seed, double low, double high) {
    fprintf(file, "%s: [", key);
    for (int32_t c = 0; c < 3; c++) fprintf(file, "%.4f, ", uniform(seed, low, high));
    fputs("], ", file);
}

/* Without friction in one case of three. */
static void put_friction(FILE *file, uint64_t *seed) {
    fprintf(file, "friction: %.2f, ", fmax(uniform(seed, -0.5, 1), 0));
}

static void put_collider(FILE *file, uint64_t *seed, bool moves) {
    static const char *const MESHES[] = {"ball.obj", "box.obj", "pole.obj", "board.obj"};
    const int32_t shape = random_below(seed, 5);
    if (shape == 0) {
        fprintf(file, "- {sphere: {radius: %.4f, ", uniform(seed, 0.005, 0.08));
        put_vector(file, "center", seed, -0.04, 0.04);
    } else if (shape == 1) {
        fputs("- {box: {", file);
        put_vector(file, "size", seed, 0.004, 0.12);
        put_vector(file, "center", seed, -0.025, 0.025);
    } else if (shape == 2) {
        fprintf(file, "- {capsule: {radius: %.4f, ", uniform(seed, 0.002, 0.02));
        put_vector(file, "from", seed, -0.075, 0.075);
        put_vector(file, "to", seed, -0.075, 0.075);
    } else {
        fprintf(file, "- {mesh: {file: %s, ", MESHES[random_below(seed, COUNT_OF(MESHES))]);
        put_vector(file, "rotate", seed, -180, 180);
        put_vector(file, "translate", seed, -0.025, 0.025);
    }
    fputs("}, ", file);
    put_friction(file, seed);
    if (moves) {
        fputs("motion: {keys: [{time: 0}, {time: 0.4, ", file);
        put_vector(file, "translate", seed, -0.2, 0.2);
        put_vector(file, "rotate", seed, -180, 180);
        fputs("}]}", file);
    } else if (shape == 1) {
        fputs("motion: {keys: [{time: 0, ", file);
        put_vector(file, "rotate", seed, -180, 180);
        fputs("}]}", file);
    }
    fputs("}\n", file);
}

/* About the origin. */
static void write_sheet(const char *path, uint64_t *seed) {
    const random_sheet sheet = make_random_sheet(seed);
    const double *last = sheet.positions[sheet.vertex_count - 1];
    const double scale = uniform(seed, 0.16, 0.26) / hypot(last[0], last[2]);
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    for (int32_t i = 0; i < sheet.vertex_count; i++) {
        const double *x = sheet.positions[i];
        fprintf(file, "v %.6f %.6f %.6f\n", scale * (x[0] - last[0] / 2), scale * x[1],
                scale * (x[2] - last[2] / 2));
    }
    for (int32_t t = 0; t < sheet.triangle_count; t++)
        fprintf(file, "f %d %d %d\n", sheet.triangles[t][0] + 1, sheet.triangles[t][1] + 1,
                sheet.triangles[t][2] + 1);
    assert_int_equal(fclose(file), 0);
}

/* From a side and above, toward the origin, where all arrives at about the same time.
 * The place is written between `before` and `after`. */
static void put_throw(FILE *file, const char *before, const char *after, double distance,
                      double turn, double speed) {
    const double way[] = {0.8 * cos(turn), 0.6, 0.8 * sin(turn)};
    fprintf(file, "%s: [%.4f, %.4f, %.4f]%s", before, distance * way[0], distance * way[1],
            distance * way[2], after);
    fprintf(file, ", velocity: [%.4f, %.4f, %.4f]}\n", -speed * way[0],
            -speed * way[1] + 4.9 * distance / speed, -speed * way[2]);
}

static void put_sheet(FILE *file, uint64_t *seed, int32_t index, double speed) {
    static const char *const FABRICS[] = {"cotton", "wool",  "wool-lycra", "polyester",
                                          "paper",  "denim", "silk"};
    char path[32];
    snprintf(path, sizeof path, "sheet%d.obj", index);
    write_sheet(path, seed);
    const size_t fabric = random_below(seed, COUNT_OF(FABRICS) + 1);
    if (fabric < COUNT_OF(FABRICS))
        fprintf(file, "- {fabric: %s, ", FABRICS[fabric]);
    else
        fputs("- {springs: {}, self_collision: true, ", file);
    put_friction(file, seed);
    fprintf(file, "mesh: {file: %s, ", path);
    put_vector(file, "rotate", seed, -180, 180);
    const double turn = 2 * M_PI * (index + 0.1 * noise(seed)) / MOST_SHEETS;
    put_throw(file, "translate", "}", THROWING_DISTANCE, turn, speed * uniform(seed, 0.8, 1.2));
}

/* A collider that moves is alone, since it could pinch cloth against another. */
static void write_scene(const char *path, uint64_t seed, bool moves) {
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    noise(&seed);
    const double speed = 1.5 * pow(10, uniform(&seed, 0, 1));
    fputs("cloth:\n", file);
    for (int32_t i = random_below(&seed, 2); i < MOST_SHEETS; i++) put_sheet(file, &seed, i, speed);
    fputs("colliders:\n", file);
    for (int32_t i = moves ? 0 : random_below(&seed, MOST_COLLIDERS); i >= 0; i--)
        put_collider(file, &seed, moves);
    if (!moves) fprintf(file, "- {plane: {point: [0, %g, 0]}}\n", FLOOR);
    fputs("particles:\n", file);
    put_throw(file, "- {mass: 0.0005, position", "", 1.5 * THROWING_DISTANCE, M_PI * noise(&seed),
              1.5 * speed);
    assert_int_equal(fclose(file), 0);
}

/* J: gravity's potential at the floor. */
static double energy_at_floor(const weft_world *world) {
    double mass = 0;
    for (int32_t i = 0; i < weft_world_particle_count(world); i++)
        mass += particle_of(world, i).mass;
    return 9.8 * mass * FLOOR;
}

static bool keeps_the_properties(void **state, uint64_t seed) {
    const bool moves = seed % 4 == 3;
    weft_world *world = NULL;
    write_scene("random.yaml", seed, moves);
    assert_ok(load_file("random.yaml", (const char *[]){*state, NULL}, &world));
    weft_world_on_warning(world, keep_warning, NULL);
    double least = total_energy(world);
    const double scale = least - energy_at_floor(world);
    bool holds = true;
    for (int32_t frame = 0; holds && frame <= FRAMES; frame++) {
        assert_ok(weft_world_advance(world, frame / 60.0, &test_error));
        const int32_t crossings = count_world_crossings(world);
        const double depth = depth_in_solids(world), energy = total_energy(world);
        const double gain = moves ? 0 : (energy - least) / scale;
        least = fmin(least, energy);
        holds = crossings == 0 && depth == 0 && gain <= ALLOWED_GAIN && file_warnings[0] == '\0';
        if (!holds)
            print_error("seed %d, frame %d: %d crossings, %g m deep, a gain of %g %s\n", (int)seed,
                        frame, crossings, depth, gain, file_warnings);
    }
    weft_world_destroy(world);
    return holds;
}

static void whatever_is_thrown_stays_clear_and_gains_nothing(void **state) {
    write_ball("ball.obj", 0.06);
    write_box("box.obj", 0.1, 0.06, 0.02);
    write_pole("pole.obj", 0.004, 0.2);
    write_text("board.obj", "v -0.07 0 -0.07\nv 0.07 0 -0.07\nv 0 0 0.1\nf 1 2 3\n");
    int32_t failures = 0;
    for (uint64_t seed = 0; seed < (wants_full_scenes() ? 400 : 8); seed++)
        if (!keeps_the_properties(state, seed)) failures++;
    /* Here cloth jams under a huge load, which must not excuse what the fail-safe adds. */
    if (!keeps_the_properties(state, JAMMING_SEED)) failures++;
    assert_int_equal(failures, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        UNDER_BOTH(whatever_is_thrown_stays_clear_and_gains_nothing)};
    return run_in_scratch(tests);
}
