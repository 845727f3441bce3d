/* Small glTF files that tests write, and the colliders that are made of them. */
#ifndef WEFT_TESTS_GLTF_FILES_H
#define WEFT_TESTS_GLTF_FILES_H

#include "io/contact_runs.h"

enum { BYTE = 5120, UNSIGNED_BYTE, SHORT, UNSIGNED_SHORT, UNSIGNED_INT = 5125, FLOAT };

/* Each adds the next buffer view of the next file, and an accessor with the same number. JSON here
 * has ' for ", and `more` starts with a comma. */
void add_view(const void *bytes, size_t size, int32_t stride, const char *accessor);
void add_floats(const char *type, const float *numbers, size_t size, const char *more);

#define ADD_FLOATS(type, ...) \
    add_floats(type, (const float[]){__VA_ARGS__}, sizeof((const float[]){__VA_ARGS__}), "")

/* Writes those and the members that printf would. A .gltf has its buffer in "the data.bin". */
void write_gltf(const char *path, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* A scene of one particle and a collider, whose `mesh` has the keys that printf would write. It has
 * a preroll of 2 s. */
weft_world *load_body(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* [vertex][3] of collider 0, valid until the next call. */
const double *body_at(const weft_world *world, double time);

weft_collider_surface body_surface(const weft_world *world);

#define assert_point(points, index, x, y, z)                     \
    do {                                                         \
        const double *point = (points) + 3 * (ptrdiff_t)(index); \
        assert_near(point[0], x, 1e-6);                          \
        assert_near(point[1], y, 1e-6);                          \
        assert_near(point[2], z, 1e-6);                          \
    } while (0)

#endif
