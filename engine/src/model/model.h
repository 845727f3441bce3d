/* The model: everything that a world's user has said about it, as plain data in the user's order.
 * No step changes it. model/state.h has what steps change. */
#ifndef WEFT_MODEL_MODEL_H
#define WEFT_MODEL_MODEL_H

#include "core/vec3.h"
#include "model/mesh_collider.h"
#include "weft/cloth.h"
#include "weft/collider.h"
#include "weft/environment.h"
#include "weft/force.h"
#include "weft/look.h"
#include "weft/mesh.h"
#include "weft/sewing.h"

/* Indices into a planar array of three components must fit 32 bits, with room to spare. */
enum { WEFT_MAX_PARTICLES = 1 << 25, WEFT_MAX_SPRINGS = 1 << 28 };
enum { WEFT_MAP_KINDS = WEFT_MAP_SHRINK + 1 };
enum { WEFT_AIR_WAVES = 8 }; /* that make up turbulence */

typedef struct weft_particle_record {
    double mass, elasticity;
    vec3 home, home_velocity; /* as it was made */
    int32_t drive;            /* 1 + the index of the drive that it follows, or 0 */
    int32_t pin_group;        /* 1 + the index of the group that it was last put in, or 0 */
    double pin_frequency;     /* rad/s, if it has a drive and is not fixed: a soft pin */
    /* Welded particles follow the first of them, which has the mass, the pin and the row of all.
     * Each of these is a distance in indices from that leader, or 0. */
    int32_t behind_leader, next_follower;
    int32_t follower_count; /* of a leader */
    bool fixed, of_cloth;
    bool unused;        /* a vertex of no face: always fixed, but no pin */
    bool is_sewn_point; /* one that a stitch ends at. It can be pinned, and is then not `unused` */
} weft_particle_record;

typedef enum weft_spring_role {
    WEFT_STRUCTURAL,
    WEFT_SHEAR,
    WEFT_BEND,
    WEFT_TIE /* stands in for a thin triangle */
} weft_spring_role;

typedef struct weft_spring_record {
    int32_t ends[2]; /* particle indices */
    double stiffness, damping, rest;
    weft_spring_role role;
} weft_spring_record;

/* What an edge on the rim of a panel lies along once the seams are shut. */
typedef struct weft_seam_edge {
    int32_t partner; /* the edge that its middle lies on, or -1 */
    double along;    /* where, as a share of that */
    bool runs_alike; /* as the partner, so that the two panels are wound against each other, */
    bool is_flipped; /* and this is the later panel */
} weft_seam_edge;

typedef struct weft_cloth_record {
    weft_arena arena; /* holds all of its arrays */
    weft_cloth view;
    weft_grid grid;         /* as it was given, if it is one */
    weft_mesh mesh;         /* as it was given */
    weft_material material; /* its fabrics have the present size */
    const char
        *groups; /* the names of its fabrics after the first, each ended by a zero; or NULL */
    size_t group_bytes;
    weft_look look;
    weft_edges edges;
    /* [corner] where its UVs are its rest shape, and otherwise NULL: m in a plane of its triangle's
     * own, with the warp along x. */
    const vec3 *flat_corners;
    const double
        *welded_gathers; /* [corner] likewise: the share of its length that it keeps there */
    /* [triangle] into the material's fabrics, or -1 where one is too thin to be an element. NULL
     * for all 0. */
    const int32_t *triangle_fabrics;
    const double *densities; /* [particle] kg/m^2: the mean over the triangles around it */
    const double *maps[WEFT_MAP_KINDS]; /* [particle] factors, or NULL for 1 */
    const weft_stitch *stitches;        /* numbered within this cloth */
    int32_t stitch_count;
    const double *stitch_gaps;        /* [stitch] m, at the start */
    const bool *tucks;                /* [stitch]: it joins the two ends of an edge */
    const weft_seam_edge *seam_edges; /* [edge], or NULL without stitches */
    const double *gathers; /* [particle] likewise: the share of its length that a rim keeps there */
    /* Where a vertex of a seam comes to lie on an edge that it is not sewn to. They have no force.
     */
    const weft_stitch *implied_stitches;
    int32_t implied_count;
    weft_drape_report drape; /* all zero unless it was draped */
    double birth;            /* s: the world's age when it was added */
    bool is_grid, is_closed, warned_of_leaks;
} weft_cloth_record;

/* A motion that pins follow. It goes when the last of them leaves it. */
typedef struct weft_drive {
    weft_motion motion; /* it owns its keys */
    int32_t collider;   /* 1 + the index of the one that they follow instead, or 0 */
    weft_mesh_collider
        copy; /* an animated copy of their cloth that they follow instead, or empty */
    int32_t pin_count;
} weft_drive;

typedef struct weft_collider_record {
    weft_collider given; /* but for its motion, mesh, cache and rig */
    weft_collider shape; /* with a unit normal, the centre of a mesh, and in 2D a deep box */
    weft_motion motion;  /* it owns its keys */
    weft_mesh_collider surface;
    double birth; /* s: the world's age when it was given its mesh */
} weft_collider_record;

typedef struct weft_force_record {
    weft_arena arena; /* holds its name and its particles */
    weft_force force; /* with particle indices for ids */
} weft_force_record;

typedef struct weft_model {
    int32_t dimensions;
    int32_t particle_count, spring_count, cloth_count, force_count, collider_count, drive_count;
    int32_t *ids;
    weft_particle_record *particles;
    weft_spring_record *springs;
    weft_cloth_record *cloths;
    weft_force_record *forces;
    vec3 *external_forces; /* [particle] N, or NULL for none */
    weft_collider_record *colliders;
    weft_drive *drives;
    int32_t pin_group_count;
    bool has_lost_drives; /* which version 1 of checkpoints still counted */
    weft_fields fields;
    weft_wind wind;
    weft_walls walls;
    weft_probe probe;
    weft_pull pull;
    int32_t pulled_particle; /* index */
    weft_camera camera;
    weft_springies springies;
    int32_t center_particle; /* index */
    double preroll;          /* s: stepping starts at minus this time */
} weft_model;

static inline bool weft_is_soft_pin(const weft_particle_record *particle) {
    return particle->drive && !particle->fixed;
}

/* Hard or soft. Of welded particles, the leader is the pin. */
static inline bool weft_is_pin(const weft_particle_record *particle) {
    return (particle->fixed || particle->drive) && !particle->unused &&
           particle->behind_leader == 0;
}

/* The edges of the cloths before this one. */
static inline size_t weft_count_edges_before(const weft_model *model, int32_t cloth) {
    size_t count = 0;
    for (int32_t c = 0; c < cloth; c++) count += model->cloths[c].edges.count;
    return count;
}

/* How long the world has been stepped by this time, with its preroll. */
static inline double weft_age_at(const weft_model *model, double time) {
    return time + model->preroll;
}

/* NULL in a cloth of springs, and for a thin triangle. */
static inline const weft_fabric *weft_fabric_of(const weft_cloth_record *cloth, int32_t triangle) {
    const int32_t index = cloth->triangle_fabrics ? cloth->triangle_fabrics[triangle] : 0;
    return cloth->material.fabric_count > 0 && index >= 0 ? &cloth->material.fabrics[index] : NULL;
}

/* False for a thin triangle. */
static inline bool weft_has_area(const weft_cloth_record *cloth, int32_t triangle) {
    return !cloth->triangle_fabrics || cloth->triangle_fabrics[triangle] >= 0;
}

static inline bool weft_collides_with_cloth(const weft_material *material) {
    return material->self_collision == WEFT_AUTO ? material->fabric_count > 0
                                                 : material->self_collision != 0;
}

/* Of a particle that is numbered within its cloth. */
static inline vec3 weft_rest_position(const weft_cloth_record *cloth, int32_t number) {
    return vec3_from(cloth->view.rest_positions + 3 * (ptrdiff_t)number);
}

/* Only the corners of one triangle can be compared. */
static inline vec3 weft_rest_corner(const weft_cloth_record *cloth, int32_t corner) {
    return cloth->flat_corners ? cloth->flat_corners[corner]
                               : weft_rest_position(cloth, cloth->view.triangles[corner]);
}

static inline double weft_rest_area(const weft_cloth_record *cloth, int32_t triangle) {
    const vec3 a = weft_rest_corner(cloth, 3 * triangle);
    return vec3_length(vec3_cross(vec3_subtract(weft_rest_corner(cloth, 3 * triangle + 1), a),
                                  vec3_subtract(weft_rest_corner(cloth, 3 * triangle + 2), a))) /
           2;
}

/* Of the corners that face an edge, the one whose triangle has it shortest. */
static inline int32_t weft_tightest_corner(const weft_cloth_record *cloth, int32_t edge) {
    const int32_t *corners = cloth->edges.items[edge].corners;
    const double *lengths = cloth->view.rest_lengths;
    return corners[corners[1] >= 0 && lengths[corners[1]] < lengths[corners[0]] ? 1 : 0];
}

static inline double weft_rest_length(const weft_cloth_record *cloth, int32_t edge) {
    return cloth->view.rest_lengths[weft_tightest_corner(cloth, edge)];
}

static inline int32_t weft_face_size(const weft_mesh *mesh, int32_t face) {
    return mesh->face_sizes ? mesh->face_sizes[face] : 3;
}

static inline int64_t weft_count_corners(const weft_mesh *mesh) {
    int64_t count = 0;
    for (int32_t face = 0; face < mesh->face_count; face++) count += weft_face_size(mesh, face);
    return count;
}

/* The particle that this one moves with, which is itself unless it is welded. */
static inline int32_t weft_leader_of(const weft_model *model, int32_t index) {
    return index - model->particles[index].behind_leader;
}

static inline bool weft_follows_xspringies(const weft_model *model) {
    return model->springies.enabled && model->springies.model == WEFT_MODEL_XSPRINGIES;
}

#endif
