/* A world is three things. The model is what its user has said, the state is what steps change, and
 * the cache is compiled from the two on demand. Dropping the cache changes no bit of any result.
 *
 * An advance steps the cache's working copy of the state, and stores it only if it succeeds. */
#ifndef WEFT_WORLD_WORLD_H
#define WEFT_WORLD_WORLD_H

#include "core/error.h"
#include "core/export.h"
#include "integrate/method.h"
#include "model/edits.h"
#include "model/state.h"
#include "weft/world.h"
#include "world/id_map.h"

/* Steps a world somewhere else than in its cache. engine/gpu is the only one. */
typedef struct weft_offload {
    void *self; /* NULL if there is none */
    /* Goes to a later time, and sets the world's. */
    weft_status (*advance)(void *self, double until, weft_error *error);
    void (*forget)(void *self); /* the world is about to be destroyed */
    weft_edits edits;           /* since it last looked */
} weft_offload;

/* The callbacks of the program that has the world. */
typedef struct weft_host {
    weft_warning_callback *warn;
    void *warn_user;
    weft_cancel_callback *cancel;
    void *cancel_user;
    weft_step_callback *observe;
    void *observer;
} weft_host;

struct weft_world {
    weft_model model;
    weft_settings settings;
    weft_butcher tableau; /* the user's; no stages if there is none */
    struct {
        size_t ids, particles, external_forces, springs, cloths, forces, colliders, drives;
    } capacity; /* of the model's arrays */
    weft_id_map id_map;
    int64_t next_id;
    char *sources; /* paths of the meshes that were read, each ended by a zero */
    size_t source_bytes, source_capacity;

    /* Names the last edit that set each bit. No two edits in a process have the same, so worlds
     * that share a revision are copies of one, and neither has had such an edit since. */
    uint64_t revisions[WEFT_EDIT_KINDS];

    weft_state state;

    struct weft_cache *cache; /* or NULL */
    weft_edits stale;         /* what the cache has not taken in */
    weft_offload offload;
    const struct weft_step_hooks *hooks; /* NULL but while a tape advances it */

    weft_host host;
};

/* Every edit ends here, with what it has touched. */
WEFT_FOR_GPU void weft_note_edits(weft_world *world, weft_edits edits);

void weft_stamp_revisions(weft_world *world, weft_edits edits);

/* All that may differ between two models, by their revisions. */
weft_edits weft_edits_apart(const weft_world *a, const weft_world *b);

/* Frames a second. */
WEFT_FOR_GPU double weft_frame_rate(const weft_settings *settings);

/* Whether a run has yet to give this warning, which it is then taken to give. */
static inline bool weft_first_warning(weft_world *world, uint32_t warning) {
    const bool first = !(world->state.warnings & warning);
    world->state.warnings |= warning;
    return first;
}

void weft_warn(const weft_world *world, const char *format, ...) WEFT_PRINTF(2);

/* Make room for more, without changing the contents. */
weft_status weft_reserve_particles(weft_world *world, int64_t more, weft_error *error);
weft_status weft_reserve_springs(weft_world *world, int64_t more, weft_error *error);

/* Appends a valid particle, for which there is room and whose id is free. */
void weft_append_particle(weft_world *world, const weft_particle *particle);

weft_status weft_index_of(const weft_world *world, int32_t id, int32_t *index, weft_error *error);

/* Of the particle that holds its state, which is another if it is welded. */
weft_status weft_leader_index_of(const weft_world *world, int32_t id, int32_t *index,
                                 weft_error *error);

/* Fails if the last step did not measure the forces on colliders and pins. */
weft_status weft_require_reactions(const weft_world *world, weft_error *error);

/* Fails if a custom force has no function, as after weft_world_deserialize. */
weft_status weft_require_bound_forces(const weft_world *world, weft_error *error);

/* Frees a particle that has just been placed from the walls that it is far past. */
void weft_note_strays(weft_world *world, int32_t index);

/* After a change to the preroll or a lead-in, which it is at least as long as. It is stepped at
 * negative times, and what has been stepped of it stays so. */
void weft_schedule_preroll(weft_world *world);

#endif
