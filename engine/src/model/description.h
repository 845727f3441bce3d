/* Everything that a world's user has said about it: plain data, in the user's order. Forces and
 * solvers are compiled from it. */
#ifndef WEFT_MODEL_DESCRIPTION_H
#define WEFT_MODEL_DESCRIPTION_H

#include "core/vec3.h"
#include "weft/cloth.h"
#include "weft/environment.h"
#include "weft/force.h"

/* Indices into a planar array of three components must fit 32 bits, with room to spare. */
enum { WEFT_MAX_PARTICLES = 1 << 25, WEFT_MAX_SPRINGS = 1 << 28 };

typedef struct weft_particle_record {
    double mass, elasticity;
    vec3 home;   /* where it was made */
    vec3 target; /* where a pin is going, if `moving` */
    bool fixed, moving, of_cloth;
    uint8_t stray_walls; /* a bit for each wall that it is free of */
} weft_particle_record;

typedef enum weft_spring_role { WEFT_STRUCTURAL, WEFT_SHEAR, WEFT_BEND } weft_spring_role;

typedef struct weft_spring_record {
    int32_t ends[2]; /* particle indices */
    double stiffness, damping, rest;
    weft_spring_role role;
} weft_spring_record;

typedef struct weft_cloth_record {
    weft_cloth view; /* its arrays are in the world's arena */
    weft_material material;
} weft_cloth_record;

typedef struct weft_description {
    int32_t dimensions;
    int32_t particle_count, spring_count, cloth_count, force_count;
    int32_t *ids;
    vec3 *positions, *velocities;
    weft_particle_record *particles;
    weft_spring_record *springs;
    weft_cloth_record *cloths;
    weft_force *forces; /* with particle indices for ids, and arrays in the world's arena */
    weft_fields fields;
    weft_walls walls;
    weft_probe probe;
    weft_pull pull;
    int32_t pulled_particle; /* index */
    weft_camera camera;
    weft_springies springies;
    int32_t center_particle; /* index */
} weft_description;

static inline bool weft_follows_xspringies(const weft_description *description) {
    return description->springies.enabled && description->springies.model == WEFT_MODEL_XSPRINGIES;
}

#endif
