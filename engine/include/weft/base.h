/* Errors, versions and the conventions of the whole API.
 *
 * - Units are SI and y points up. A vector is three doubles; in a 2D world its z is 0.
 * - A function that can fail returns a weft_status and fills its last argument, which may be NULL.
 *   After a failure the world is as it was. The library never prints and never exits.
 * - A struct that starts with `size` can grow without breaking a compiled caller. Start it from its
 *   WEFT_*_INIT initialiser, also when the library fills it, and set its fields by name. Where
 *   the library points to one of its own, that has the library's `size`, and so has a copy of it
 *   until you set yours.
 * - A struct with no `size` never changes, unless only the library makes it: then it may grow.
 * - An enum may gain values at its end. Treat a weft_status that you do not know as a failure.
 * - Arrays and strings that are passed in are copied.
 * - A pointer may be NULL only where that is said, or for an array with no items.
 * - A callback must not change the world that calls it.
 * - One world is used by one thread at a time. Different worlds are independent. */
#ifndef WEFT_BASE_H
#define WEFT_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The version of these headers. weft_version gives that of the library in use. */
#define WEFT_VERSION_MAJOR 0
#define WEFT_VERSION_MINOR 1
#define WEFT_VERSION_PATCH 0

#if defined(_WIN32) && defined(WEFT_BUILDING_LIBRARY)
#define WEFT_VISIBLE __declspec(dllexport)
#elif defined(_WIN32)
#define WEFT_VISIBLE __declspec(dllimport)
#else
#define WEFT_VISIBLE __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
#define WEFT_API extern "C" WEFT_VISIBLE
#else
#define WEFT_API extern WEFT_VISIBLE
#endif

/* Where a field allows it: the engine chooses the value. */
#define WEFT_AUTO (-1)

typedef struct weft_world weft_world;

typedef enum weft_status {
    WEFT_OK = 0,
    WEFT_BAD_INPUT, /* an argument or a file's content is wrong */
    WEFT_IO_ERROR,  /* a file cannot be read or written */
    WEFT_NO_MEMORY,
    WEFT_DIVERGED, /* the simulation cannot go on with these settings */
    WEFT_CANCELLED,
    WEFT_DEVICE_ERROR /* there is no graphics card, or its driver fails */
} weft_status;

/* The cause of a failure, as one line of text: "file:line: cause" where a file is at fault. */
typedef struct weft_error {
    char message[1024];
} weft_error;

typedef void weft_warning_callback(void *user, const char *message);

/* The instruction set of the vector kernels. One binary holds them all. */
typedef enum weft_vector_path {
    WEFT_VECTOR_BEST = 0,
    WEFT_VECTOR_PLAIN, /* what every processor of its kind has: SSE2, or NEON on Arm */
    WEFT_VECTOR_AVX2,
    WEFT_VECTOR_AVX512
} weft_vector_path;

/* "best", "plain", "avx2" or "avx512"; NULL past the last. */
WEFT_API const char *weft_vector_path_name(weft_vector_path path);

/* The widest path that this processor runs. It runs the narrower ones too. */
WEFT_API weft_vector_path weft_best_vector_path(void);

/* The number of cores that this process may use, within its container's quota. */
WEFT_API int32_t weft_available_cores(void);

/* "major.minor.patch" */
WEFT_API const char *weft_version(void);

/* Writes "CHOLMOD 3.0.14, OpenBLAS 0.3.21 ..." to text, cut to fit. */
WEFT_API void weft_dependency_versions(char *text, size_t capacity);

#endif
