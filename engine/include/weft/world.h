/* A world and its particles and springs. Anything may change between steps.
 *
 * A particle has an id, which never changes, and an index: its place in the order of creation,
 * which is the order of every array here. The two are equal unless ids were chosen by the caller
 * or particles were removed. Springs have an index only. */
#ifndef WEFT_WORLD_H
#define WEFT_WORLD_H

#include "weft/base.h"

/* As an id: one more than the largest so far, starting at 0. */
#define WEFT_NEXT_ID INT32_MIN

typedef struct weft_particle {
    size_t size;
    int32_t id;
    bool fixed;         /* a fixed particle is moved by no force */
    double position[3]; /* m */
    double velocity[3]; /* m/s; a fixed particle keeps it but does not move by it */
    double mass;        /* kg */
    double elasticity;  /* 0 to 1: sets the automatic damping of walls */
} weft_particle;

#define WEFT_PARTICLE_INIT \
    { sizeof(weft_particle), WEFT_NEXT_ID, false, {0, 0, 0}, {0, 0, 0}, 1, 1 }

/* On the first end: (stiffness (l - rest) + damping dl/dt) toward the second. */
typedef struct weft_spring {
    size_t size;
    int32_t between[2]; /* particle ids */
    double stiffness;   /* N/m */
    double damping;     /* N s/m */
    double rest;        /* m, or WEFT_AUTO for the present distance */
} weft_spring;

#define WEFT_SPRING_INIT \
    { sizeof(weft_spring), {0, 0}, 100, 0, WEFT_AUTO }

/* Makes an empty world of 2 or 3 dimensions, at time 0, with gravity (0, -9.8, 0). */
WEFT_API weft_status weft_world_create(int32_t dimensions, weft_world **world, weft_error *error);

/* Makes an independent world with the same contents, settings, state and callbacks. Both go on
 * alike, bit for bit. */
WEFT_API weft_status weft_world_clone(const weft_world *world, weft_world **copy,
                                      weft_error *error);

/* Makes `world` as `source` is, in contents, settings and state, so that a clone is a snapshot
 * which also undoes edits. It keeps its callbacks for warnings, steps and cancelling, its GPU, and
 * what it has compiled of all that the two still share. A source on a GPU must be fetched first.
 * Pointers into `world` are no longer valid after a success. */
WEFT_API weft_status weft_world_assign(weft_world *world, const weft_world *source,
                                       weft_error *error);

/* Returns the size of a whole world as bytes, and writes them if `capacity` is enough. They need
 * none of its files. They are for passing to another process with the same build of Weft, and not
 * for keeping or comparing: they include padding and addresses. A world on a GPU must be fetched
 * first. */
WEFT_API size_t weft_world_serialize(const weft_world *world, void *bytes, size_t capacity);

/* Makes a world of such bytes, which goes on bit for bit. It has no callbacks, and its custom
 * forces need weft_world_bind_force. Bytes that are damaged, cut short or of another build are
 * refused, but forged ones are not found out: take them only from a source that you trust. */
WEFT_API weft_status weft_world_deserialize(const void *bytes, size_t size, weft_world **world,
                                            weft_error *error);

/* NULL is allowed. */
WEFT_API void weft_world_destroy(weft_world *world);

WEFT_API int32_t weft_world_dimensions(const weft_world *world);

/* `warn` hears of anything that is odd but no failure. NULL, the default, discards warnings. */
WEFT_API void weft_world_on_warning(weft_world *world, weft_warning_callback *warn, void *user);

/* Adds all of an array of particles, or none. */
WEFT_API weft_status weft_world_add_particles(weft_world *world, const weft_particle *particles,
                                              int32_t count, weft_error *error);

/* Removes all the particles with these ids, and their springs, or none. The rest keep their ids and
 * their order. A pull on one is switched off, and a springies centre returns to the middle of the
 * box. A cloth goes whole or not at all, and a particle that a custom force acts on cannot go. */
WEFT_API weft_status weft_world_remove_particles(weft_world *world, const int32_t *ids,
                                                 int32_t count, weft_error *error);

WEFT_API int32_t weft_world_particle_count(const weft_world *world);

/* The index of the particle with this id, or -1. */
WEFT_API int32_t weft_world_find_particle(const weft_world *world, int32_t id);

WEFT_API weft_status weft_world_get_particle(const weft_world *world, int32_t id,
                                             weft_particle *particle, weft_error *error);

/* Replaces the particle that has `particle->id`. This pins, unpins, places and throws. */
WEFT_API weft_status weft_world_set_particle(weft_world *world, const weft_particle *particle,
                                             weft_error *error);

/* Fixes or frees the particles with these ids, and brings them to rest. */
WEFT_API weft_status weft_world_set_fixed(weft_world *world, const int32_t *ids, int32_t count,
                                          bool fixed, weft_error *error);

/* Carries a fixed particle to `position` at a steady speed during the next advance or step. */
WEFT_API weft_status weft_world_move_pin(weft_world *world, int32_t id, const double position[3],
                                         weft_error *error);

/* Views of all particles, valid until the world next changes. */
WEFT_API const int32_t *weft_world_particle_ids(const weft_world *world); /* [count] */
WEFT_API const double *weft_world_positions(const weft_world *world);     /* [count][3] */
WEFT_API const double *weft_world_velocities(const weft_world *world);    /* [count][3] */

/* Replaces every position, every velocity or both; NULL leaves that part alone. */
WEFT_API weft_status weft_world_set_state(weft_world *world, const double *positions,
                                          const double *velocities, weft_error *error);

/* Adds all of an array of springs, or none. */
WEFT_API weft_status weft_world_add_springs(weft_world *world, const weft_spring *springs,
                                            int32_t count, weft_error *error);

/* Removes all the springs with these indices, or none. The rest keep their order. The springs of a
 * cloth cannot go. */
WEFT_API weft_status weft_world_remove_springs(weft_world *world, const int32_t *indices,
                                               int32_t count, weft_error *error);

/* Counts the springs of cloths too. */
WEFT_API int32_t weft_world_spring_count(const weft_world *world);

WEFT_API weft_status weft_world_get_spring(const weft_world *world, int32_t index,
                                           weft_spring *spring, weft_error *error);

WEFT_API weft_status weft_world_set_spring(weft_world *world, int32_t index,
                                           const weft_spring *spring, weft_error *error);

#endif
