/* The ways to step a cloth that the benchmark compares. */
#ifndef BENCH_METHODS_H
#define BENCH_METHODS_H

#include "weft/weft.h"

typedef enum bench_engine {
    ENGINE_WEFT,
    ENGINE_TEXTBOOK,
    ENGINE_JOLT,
    ENGINE_BULLET,
    ENGINE_BLENDER,
    ENGINE_ADDON, /* Weft in Blender, which is run as a peer is */
    ENGINE_NEWTON
} bench_engine;

typedef struct bench_method {
    const char *name;
    bench_engine engine;
    int32_t iterations; /* in a substep, at most: Newton's, or a peer's sweeps over its springs */
    weft_integrator integrator;
    weft_solver solver;
    bool unstable;       /* no step is stable on undamped springs */
    bool keeps_settings; /* those of the scene's file stand instead of these */
    double tolerance;    /* 0 for the default */
} bench_method;

/* Those that a user may choose; NULL past the last. */
const bench_method *method_at(size_t index);

/* NULL for an unknown name. */
const bench_method *find_method(const char *name);

bool is_peer(const bench_method *method);
bool is_explicit(const bench_method *method);

/* The textbook program's implicit or explicit mode. */
const bench_method *yardstick_of(const bench_method *method);

/* The method solves the same equations as its yardstick, so the two must give the same cloth. */
bool follows_yardstick(const bench_method *method);

#endif
