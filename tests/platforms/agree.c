/* Shows that platforms agree, through the public API alone. check.sh runs it on each.
 *
 *   agree run NAME             runs the scenes, and leaves NAME-SCENE.checkpoint and .positions
 *   agree compare NAME OTHER   holds NAME's results against OTHER's, and goes on from its
 * checkpoints
 */
#include "scenes.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Newton takes many iterations to a tight tolerance, and qemu is slow, so that sheet is small. */
enum {
    SIDE = 10,
    NUMBERS = 3 * SIDE * SIDE,
    SAVED_FRAME = 4,
    LAST_FRAME = 5,
    MOST_BYTES = 1 << 20
};

static void require(bool holds, const scene *own, const char *failure) {
    if (holds) return;
    fprintf(stderr, "%s: %s\n", own->name, failure);
    exit(EXIT_FAILURE);
}

static FILE *open_result(const char *name, const scene *own, const char *kind, const char *mode) {
    char path[256];
    snprintf(path, sizeof path, "%s-%s.%s", name, own->name, kind);
    FILE *file = fopen(path, mode);
    require(file != NULL, own, "a file cannot be opened");
    return file;
}

static void write_result(const char *name, const scene *own, const char *kind, const void *bytes,
                         size_t size) {
    FILE *file = open_result(name, own, kind, "wb");
    require(fwrite(bytes, 1, size, file) == size && fclose(file) == 0, own, "a write failed");
}

static size_t read_result(const char *name, const scene *own, const char *kind, void *bytes,
                          size_t capacity) {
    FILE *file = open_result(name, own, kind, "rb");
    const size_t size = fread(bytes, 1, capacity, file);
    fclose(file);
    return size;
}

static weft_world *build(const scene *own, int32_t side, int32_t threads, double tolerance) {
    weft_world *world = NULL;
    must(weft_world_create(3, &world, &last_error));
    weft_settings settings = WEFT_SETTINGS_INIT;
    settings.threads = threads;
    settings.tolerance = tolerance;
    must(weft_world_set_settings(world, &settings, &last_error));
    own->build(world, side);
    return world;
}

static void advance(weft_world *world, int32_t from_frame, int32_t to_frame) {
    for (int32_t frame = from_frame + 1; frame <= to_frame; frame++)
        must(weft_world_advance(world, frame / 60.0, &last_error));
}

/* The largest difference of a coordinate, or NaN. */
static double distance(const double *a, const double *b, int32_t count) {
    double most = 0;
    for (int32_t i = 0; i < count && !isnan(most); i++)
        if (!(fabs(a[i] - b[i]) <= most)) most = fabs(a[i] - b[i]);
    return most;
}

static int32_t count_contacts(const weft_world *world, const scene *own) {
    const int32_t contacts = weft_world_contact_points(world, NULL, 0);
    require((contacts > 0) == own->has_contact, own, "the contacts are not as they should be");
    return contacts;
}

/* On a sheet that is large enough for the engine to share out. */
static void compare_threads(const char *name, const scene *own) {
    weft_world *one = build(own, WIDEST, 1, WEFT_AUTO), *two = build(own, WIDEST, 2, WEFT_AUTO);
    advance(one, 0, 3);
    advance(two, 0, 3);
    require(distance(weft_world_positions(one), weft_world_positions(two), 3 * WIDEST * WIDEST) ==
                0,
            own, "one and two threads differ");
    printf("%s, %s: one and two threads give the same bits, with %d contacts\n", name, own->name,
           count_contacts(two, own));
    weft_world_destroy(one);
    weft_world_destroy(two);
}

static void run(const char *name, const scene *own) {
    static double start[NUMBERS];
    weft_world *world = build(own, SIDE, 1, own->tolerance);
    memcpy(start, weft_world_positions(world), sizeof start);
    advance(world, 0, SAVED_FRAME);
    weft_checkpoint *checkpoint = NULL;
    must(weft_world_save(world, NULL, &checkpoint, &last_error));
    size_t size = 0;
    const void *bytes = weft_checkpoint_bytes(checkpoint, &size);
    write_result(name, own, "checkpoint", bytes, size);
    weft_checkpoint_destroy(checkpoint);

    advance(world, SAVED_FRAME, LAST_FRAME);
    const double *end = weft_world_positions(world);
    write_result(name, own, "positions", end, sizeof start);
    require(distance(end, start, NUMBERS) > 0.01, own, "the cloth has not moved");
    count_contacts(world, own);
    weft_world_destroy(world);
    compare_threads(name, own);
}

static void compare(const char *name, const char *other, const scene *own) {
    static double ours[NUMBERS], theirs[NUMBERS];
    static char bytes[MOST_BYTES];
    require(read_result(name, own, "positions", ours, sizeof ours) == sizeof ours &&
                read_result(other, own, "positions", theirs, sizeof theirs) == sizeof theirs,
            own, "the positions are cut short");
    weft_checkpoint *checkpoint = NULL;
    const size_t size = read_result(other, own, "checkpoint", bytes, sizeof bytes);
    must(weft_checkpoint_parse(bytes, size, &checkpoint, &last_error));
    weft_world *world = build(own, SIDE, 1, own->tolerance);
    must(weft_world_restore(world, checkpoint, &last_error));
    weft_checkpoint_destroy(checkpoint);
    advance(world, SAVED_FRAME, LAST_FRAME);

    const double whole = distance(ours, theirs, NUMBERS);
    const double resumed = distance(weft_world_positions(world), theirs, NUMBERS);
    printf("%s against %s, %s: %.1e m apart, and %.1e m from its checkpoint\n", name, other,
           own->name, whole, resumed);
    require(whole <= own->agreement && resumed <= own->agreement, own, "the platforms differ");
    weft_world_destroy(world);
}

/* Windows' own printf has no %zu, and the library words this error with it. */
static void check_printf(void) {
    weft_checkpoint *none = NULL;
    weft_checkpoint_parse("WEFTCKPT", 8, &none, &last_error);
    if (!strstr(last_error.message, "at 8 bytes")) must(WEFT_BAD_INPUT);
}

int main(int argc, char **argv) {
    const bool runs = argc == 3 && strcmp(argv[1], "run") == 0;
    if (!runs && (argc != 4 || strcmp(argv[1], "compare") != 0)) {
        fputs("Usage: agree run NAME | agree compare NAME OTHER\n", stderr);
        return 2;
    }
    check_printf();
    if (runs)
        printf("%s: the vector path is %s, and there are %d cores\n", argv[2],
               weft_vector_path_name(weft_best_vector_path()), weft_available_cores());
    for (const scene *own = scenes; own < scenes + SCENE_COUNT; own++) {
        if (runs)
            run(argv[2], own);
        else
            compare(argv[2], argv[3], own);
    }
    return EXIT_SUCCESS;
}
