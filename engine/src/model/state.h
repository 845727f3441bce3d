/* The state: all that steps change, and so all that the next step depends on beside the model. It
 * is plain data in the user's order of particles, cloths and colliders. A clone and a checkpoint
 * are each one copy of it, and a failed advance rolls back by loading it again. */
#ifndef WEFT_MODEL_STATE_H
#define WEFT_MODEL_STATE_H

#include "core/walk.h"
#include "integrate/stepper.h"
#include "linear/choices.h"
#include "model/contact_cache.h"
#include "model/model.h"
#include "model/motion.h"

typedef struct weft_particle_state {
    /* Of a pin: where it is going, if `moving`. If it has a drive, where it is in the drive's
     * frame, which on a mesh collider is that of the point `attachment`. On a copy of its cloth it
     * is the offset from its own vertex there. */
    vec3 target;
    weft_barycentric attachment;
    int32_t copy_vertex;
    bool moving;
    uint8_t stray_walls; /* a bit for each wall that it is free of */
    vec3 reaction;       /* N: on a pin, the mean over the last step */
} weft_particle_state;

/* The times for which an advance has taken up a move of the host's. All zero until one has. */
typedef struct weft_travel {
    bool is_scheduled;
    double departure, arrival;
} weft_travel;

/* The last moves that the host gave a collider. All zero if there was none. */
typedef struct weft_collider_move {
    vec3 *ends; /* [2][a mesh's vertex]: from where, and to where */
    weft_travel of_vertices;
    bool is_posed;
    weft_placement from, to;
    weft_travel of_pose;
} weft_collider_move;

/* N, and N m about the origin. */
typedef struct weft_wrench {
    vec3 force, torque;
} weft_wrench;

static inline void weft_add_force_at(weft_wrench *wrench, vec3 place, vec3 force) {
    wrench->force = vec3_add(wrench->force, force);
    wrench->torque = vec3_add(wrench->torque, vec3_cross(place, force));
}

/* What the run has had to spend since a time at which it was sound. world/blow_up.h keeps it. */
typedef struct weft_energy_budget {
    bool is_open;
    bool had_surprise;     /* a gain has been put down to a force that acted unseen */
    double since;          /* s */
    double stored;         /* J: the magnitudes of all its energies then, added up */
    double supplied;       /* J: by forces that have no potential */
    double driving_speed;  /* m/s: the most that pins, colliders and stitches have had */
    double examined_speed; /* m/s: the energy was sound at this speed */
} weft_energy_budget;

/* Bounds on the fastest modes, from which the automatic step follows. */
typedef struct weft_largest_rates {
    double frequency_squared, damping; /* 1/s^2 and 1/s */
} weft_largest_rates;

/* How near the world is to sleep. world/rest.c keeps it, and an edit zeroes it. */
typedef struct weft_rest {
    bool is_asleep;
    bool is_watched; /* it is awake but slow, and each particle has a record */
    bool was_calm;   /* in the last window of time */
    int32_t windows; /* that have closed, up to WEFT_WINDOWS_FOR_RATIO */
    double elapsed;  /* s of the present one */
} weft_rest;

enum { WEFT_WINDOWS_FOR_RATIO = 2 };

typedef struct weft_rest_record {
    vec3 mean;     /* m: a particle's position over the last window, */
    vec3 shift;    /* m: less that over the one before */
    vec3 change;   /* m: less the shift before */
    vec3 integral; /* m s: of its offset from `mean`, in the present window */
} weft_rest_record;

/* Warnings that a run gives once. */
enum {
    WEFT_WARNED_OF_GAIN = 1 << 1,
    WEFT_WARNED_OF_STRAIN = 1 << 2,
    WEFT_WARNED_OF_LAG = 1 << 3,
    WEFT_WARNED_OF_PINCH = 1 << 4,
    WEFT_WARNED_OF_EXPLICIT_CLOTH = 1 << 5,
    WEFT_WARNED_OF_TANGLE = 1 << 8,
    WEFT_WARNED_OF_THIN_SOLID = 1 << 9,
    WEFT_WARNED_OF_LAYERS = 1 << 12
};

typedef struct weft_state {
    double time;     /* s; the preroll runs from minus its length to 0 */
    bool in_preroll; /* motions, caches and gusts are held at their start */

    vec3 *positions, *velocities;   /* [particle] */
    weft_particle_state *particles; /* [particle] */
    vec3 *drive_centers;            /* [drive]: what its keys turn about */
    weft_collider_move *moves;      /* [collider] */
    weft_wrench *reactions;         /* [collider]: on it, the mean over the last step */

    weft_solid_contacts *solid_contacts; /* [particle], if there are colliders */
    weft_contact_cache contacts;
    bool lacks_reactions; /* the last step was not the processor's, or its checkpoint had none */
    bool was_edited;      /* since the last step, so that anything may overlap */
    /* Release 0.1.0 began this run, so its seams go on without bending, drag or room for gathers.
     */
    bool has_bare_seams;

    /* rad: how far the rest angle of each edge has yielded, cloth after cloth. Edges past the count
     * have not. */
    double *creases;
    size_t crease_count;

    weft_history history;
    bool has_acceleration;  /* the first of the vectors is the present one */
    int32_t history_count;  /* 0, or as many as weft_list_history gives */
    vec3 *history_vectors;  /* [particle][history_count] */
    double *past_reactions; /* the vectors of weft_list_past_integrands, if they are known */
    size_t past_reaction_count;
    weft_solver_choices solver;

    weft_rest rest;
    weft_rest_record *rest_records; /* [particle], while it is watched */

    weft_energy_budget budget;
    bool has_rates;
    weft_largest_rates rates;
    uint32_t warnings;
    weft_stats stats;

    struct {
        size_t positions, velocities, particles, drive_centers, moves, solid_contacts,
            history_vectors, rest_records, creases, reactions, past_reactions;
    } capacity;
} weft_state;

/* Makes room for so many particles, colliders and drives. New items are zero. False without memory.
 */
bool weft_state_reserve(weft_state *state, size_t particles, size_t colliders, size_t drives);

void weft_walk_state(weft_walk *walk, weft_state *state, const weft_model *model);

/* False without memory; release the copy either way. */
bool weft_state_copy(weft_state *copy, const weft_state *state, const weft_model *model);
void weft_state_release(weft_state *state);

/* Forgets the contacts of a collider, and the move of its vertices. */
void weft_forget_collider(weft_state *state, const weft_model *model, int32_t collider);

/* Drops the creases of so many edges, from the first of a cloth that is removed. */
void weft_remove_creases(weft_state *state, size_t first, size_t count);

/* Gives a leader's position and velocity to its followers. */
static inline void weft_share_phase(const weft_state *state, const weft_model *model,
                                    int32_t leader) {
    for (int32_t i = model->particles[leader].next_follower; i > 0;
         i = model->particles[leader + i].next_follower) {
        state->positions[leader + i] = state->positions[leader];
        state->velocities[leader + i] = state->velocities[leader];
    }
}

#endif
