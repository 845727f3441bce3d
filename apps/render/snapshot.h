/* A copy of all that is seen of a world, to draw and to pick from while the world moves on. */
#ifndef RENDER_SNAPSHOT_H
#define RENDER_SNAPSHOT_H

#include "render/arrows.h"
#include "render/dye.h"
#include "render/metric.h"
#include "render/solid.h"
#include "weft/weft.h"

typedef struct snapshot_particle {
    int32_t id;
    bool fixed, is_soft_pin;
    bool in_surface; /* part of a cloth that is drawn as a surface */
    double mass;
} snapshot_particle;

typedef struct snapshot_spring {
    int32_t ends[2]; /* particle indices */
    double rest;
} snapshot_spring;

typedef struct snapshot_corner {
    int32_t particle; /* index */
    float uv[2];      /* in periods of the pattern, or widths of the texture */
    int32_t
        seams; /* bit k: it lies on a seam, which is the edge that corner k of its triangle faces */
} snapshot_corner;

typedef struct snapshot_cloth {
    int32_t first_triangle, triangle_count;
    render_dye dye;
    char *texture;    /* a path, or NULL */
    bool is_to_scale; /* the texture keeps its proportions; otherwise v counts its heights */
} snapshot_cloth;

typedef struct snapshot_collider {
    render_solid solid; /* at the moment */
    box path;           /* around all that it sweeps in the scene's time; not for a plane */
    int32_t first_vertex, vertex_count; /* of a mesh, among collider_vertices */
} snapshot_collider;

/* In 3D a cloth is a surface, and its springs are left out. In 2D it is masses and springs.
 * A zeroed snapshot is empty. */
typedef struct snapshot {
    /* The contents, which change only with the revision. */
    uint64_t revision;
    int32_t particle_count, spring_count, triangle_count, collider_count;
    snapshot_particle *particles;
    int32_t ball_count;
    int32_t *balls; /* the indices for which snapshot_shows_particle holds */
    snapshot_spring *springs;
    snapshot_corner *corners; /* [triangle_count][3] */
    metric *rest_shapes;      /* [triangle_count] */
    int32_t cloth_count;
    snapshot_cloth *cloths;
    snapshot_collider *colliders;
    int32_t collider_vertex_count, collider_triangle_count; /* of all mesh colliders together */
    uint32_t *collider_triangles;                           /* [collider_triangle_count][3] */

    /* The moment. */
    bool flat;          /* the world has two dimensions */
    double time, speed; /* see natural_speed */
    vec3 *positions;    /* [particle_count] */
    /* 0, or an OpenGL buffer with a surface_point for each particle. Surfaces, balls and the pull
     * are then drawn from it, and `positions` may be old: see renderer_read_positions. */
    uint32_t point_buffer;
    vec3 *collider_vertices; /* [collider_vertex_count] */
    int32_t contact_count, contact_capacity;
    double *contacts;       /* [contact_count][3] */
    int32_t crossing_count; /* so many of the last contacts are edges through triangles */
    arrow_list arrows;
    weft_fields fields;
    weft_wind wind;
    weft_walls walls;
    weft_probe probe;
    weft_pull pull;
    int32_t pulled; /* the index of the pull's particle, or -1 */
    weft_camera camera;
    weft_springies springies;
} snapshot;

/* `revision` starts at 1. The caller raises it after any change to the world's particles, springs,
 * cloths or colliders but their motion. A failure leaves the snapshot empty. */
weft_status snapshot_capture(snapshot *shot, const weft_world *world, uint64_t revision,
                             weft_error *error);

/* The same without positions and contacts, for a world whose state is on a card. Unless the
 * revision is new, it does no work for each particle. */
weft_status snapshot_capture_setting(snapshot *shot, const weft_world *world, uint64_t revision,
                                     weft_error *error);

/* Shows a recorded frame of the world that was captured, with its colliders at that time.
 * `positions` is [particle_count][3]. No recording has contacts or forces. */
void snapshot_pose(snapshot *shot, const weft_world *world, double time, const double *positions);

/* Adds the crossings to what was just captured. They take a search, so ask only to show them. Where
 * they cannot be counted there are none. */
void snapshot_add_crossings(snapshot *shot, const weft_world *world);

/* Sets the count, and makes room. False when out of memory. */
bool snapshot_resize_contacts(snapshot *shot, int32_t count);

/* Frees the contents, and leaves the snapshot empty. */
void snapshot_release(snapshot *shot);

/* The time that a world is shown to cover in a second: 1, or 6 for a springies scene. */
double natural_speed(const weft_world *world);

/* Whether a particle is drawn as a disc or a ball. */
static inline bool snapshot_shows_particle(const snapshot *shot, int32_t index) {
    return shot->particles[index].fixed || !shot->particles[index].in_surface;
}

/* The box around all particles. */
box snapshot_bounds(const snapshot *shot);

#endif
