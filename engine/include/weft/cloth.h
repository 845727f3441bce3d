/* Cloths: sheets of particles with a surface and a material. */
#ifndef WEFT_CLOTH_H
#define WEFT_CLOTH_H

#include "weft/base.h"

/* A rectangle of particles. Particle (i, j) is number j * count[0] + i of its cloth. */
typedef struct weft_grid {
    size_t size;
    int32_t count[2];  /* at least 2 each */
    double extent[2];  /* m, along u and v */
    double origin[3];  /* particle 0 */
    double u[3], v[3]; /* directions of any length; a 2D world needs v in its plane */
    double velocity[3];
} weft_grid;

#define WEFT_GRID_INIT                                                          \
    {                                                                           \
        sizeof(weft_grid), {32, 32}, {1, 1}, {0, 0, 0}, {1, 0, 0}, {0, 0, 1}, { \
            0, 0, 0                                                             \
        }                                                                       \
    }

/* A textile by its measured properties, which give the same drape on any mesh. */
typedef struct weft_fabric {
    size_t size;
    double density;    /* kg/m^2 */
    double stretch[2]; /* N/m: Young's modulus times thickness, along the warp and the weft */
    double shear;      /* N/m, or WEFT_AUTO for sqrt(warp weft) / (2 (1 + poisson)) */
    double poisson;    /* the geometric mean of the two ratios */
    double bending;    /* N m, of a strip that is cut along the warp */
    double thickness;  /* m */
    double damping;    /* s: the viscous stress is this times the stiffness times the strain rate */
    double strain_limit; /* past it, it stiffens sharply; 0 for none */
    double weft_bending; /* N m, or 0 for the same as `bending` */
    /* The share by which the warp and the weft shorten. It can still stretch to its first size
     * before it nears the strain limit, as an elastic band does. Under 0 it grows. */
    double shrink[2];
    double yield_curvature; /* 1/m: a sharper fold leaves a crease; 0 for none */
} weft_fabric;

/* Cotton. */
#define WEFT_FABRIC_INIT                                                                          \
    {                                                                                             \
        sizeof(weft_fabric), 0.15, {261, 261}, WEFT_AUTO, 0.243, 2.34e-6, 0.318e-3, 5e-3, 0.0608, \
            0, {0, 0}, 0                                                                          \
    }

/* The names of the presets, and then NULL. */
WEFT_API const char *weft_fabric_name(int32_t index);

/* The preset of this name. The error lists the choices. */
WEFT_API weft_status weft_find_fabric(const char *name, weft_fabric *fabric, weft_error *error);

typedef enum weft_instrument { WEFT_FAST = 0, WEFT_KES } weft_instrument;

/* What a laboratory has measured, in the units of its instrument. Pairs are of warp and weft. */
typedef struct weft_readings {
    size_t size;
    weft_instrument instrument;
    double weight;       /* g/m^2 */
    double extension[2]; /* %: FAST's E100, or KES's EMT */
    double bending[2];   /* B: FAST's uN m, or KES's cN cm^2/cm */
    double shear;        /* G: FAST's N/m, or KES's cN/(cm degree) */
    double thickness;    /* mm, or WEFT_AUTO to go by the weight */
} weft_readings;

#define WEFT_READINGS_INIT \
    { sizeof(weft_readings), WEFT_FAST, 0, {0, 0}, {0, 0}, 0, WEFT_AUTO }

/* Sets all of a fabric but its damping, shrink and yield curvature. */
WEFT_API weft_status weft_convert_readings(const weft_readings *readings, weft_fabric *fabric,
                                           weft_error *error);

/* A cloth is made of springs, or of fabrics. Mass follows area.
 *
 * On a grid, springs join neighbours (structural), diagonals (shear) and particles two apart
 * (bend). On a mesh they lie along the edges (structural) and across them (bend). */
typedef struct weft_material {
    size_t size;
    double density;                 /* kg/m^2 */
    double structural, shear, bend; /* N/m */
    double damping;                 /* s: each spring's damping is this times its stiffness */
    /* Unless this is 0, the structural springs become threads, whose strain a projection after each
     * step keeps under it. */
    double inextensible;
    /* With any fabrics, nothing above applies. A cloth's count of them cannot change. */
    const weft_fabric *fabrics; /* [fabric_count] */
    int32_t fabric_count;
    bool flat_rest_angle; /* a fabric tends to lie flat, and not as its mesh does */
    double pressure;      /* Pa, from inside */
    /* 1, 0, or WEFT_AUTO for 1 with fabrics and 0 with springs. Cloths that have it touch
     * themselves and one another, and under an implicit integrator they never cross, unless they
     * start too tangled to be moved apart. */
    int32_t self_collision;
    double friction;  /* Coulomb's coefficient against particles and cloth; two take their mean */
    double thickness; /* m, of a cloth of springs */
    /* A seam that has shut bends as its cloth does, times this factor: 0 leaves a free hinge. */
    double seam_bending;
    double seam_angle; /* degrees by which it then folds, toward the front of its first panel */
    /* A higher layer lies outside a lower one. Cloths with self-collision that start crossed or in
     * the wrong order are brought into this one, and so are those whose order is changed. */
    int64_t layer;
    /* Sets of 31 bits. Two cloths, or a cloth and a collider, pass through one another if either
     * ignores a category of the other. Loose particles are of category 1. */
    int32_t category, ignores;
} weft_material;

#define WEFT_MATERIAL_INIT                                                                       \
    {                                                                                            \
        sizeof(weft_material), 0.2, 1000, 100, 1, 0, 0, NULL, 0, false, 0, WEFT_AUTO, 0.3, 1e-3, \
            1, 0, 0, 1, 0                                                                        \
    }

/* A view of one cloth, valid until the world's contents next change. */
typedef struct weft_cloth {
    size_t size;
    int32_t first_particle, particle_count; /* indices in the world; the ids are consecutive too */
    int32_t first_spring, spring_count;
    int32_t triangle_count;
    const int32_t *triangles; /* [triangle_count][3], numbered within this cloth */
    const float *uvs;         /* [triangle_count][3][2], for each corner; u is the warp */
    /* [particle_count][3], m: its mesh as placed. It has no strain there, unless its UVs are its
     * rest shape. */
    const double *rest_positions;
    /* Laid out as `uvs`: those that the mesh came with, for its textures, or NULL. `uvs` are these,
     * turned by its grain, or a projection if these are missing or in scraps. */
    const float *mesh_uvs;
    const double
        *rest_lengths; /* [triangle_count][3], m: of the edge that each corner faces, as cut */
} weft_cloth;

#define WEFT_CLOTH_INIT \
    { sizeof(weft_cloth), 0, 0, 0, 0, 0, NULL, NULL, NULL, NULL, NULL }

/* Adds a cloth after the particles that exist. Cloths are numbered from 0 as they are added. */
WEFT_API weft_status weft_world_add_grid(weft_world *world, const weft_grid *grid,
                                         const weft_material *material, weft_error *error);

/* Removes it with its particles, as weft_world_remove_particles does. Those after it move down by
 * one. */
WEFT_API weft_status weft_world_remove_cloth(weft_world *world, int32_t index, weft_error *error);

WEFT_API int32_t weft_world_cloth_count(const weft_world *world);

WEFT_API weft_status weft_world_get_cloth(const weft_world *world, int32_t index, weft_cloth *cloth,
                                          weft_error *error);

/* The fabrics that it points to are the world's, and change with its material. They can be passed
 * back as they are, but may be larger than yours: read them with weft_world_get_fabric. */
WEFT_API weft_status weft_world_get_material(const weft_world *world, int32_t cloth,
                                             weft_material *material, weft_error *error);

WEFT_API weft_status weft_world_get_fabric(const weft_world *world, int32_t cloth, int32_t index,
                                           weft_fabric *fabric, weft_error *error);

/* Masses follow the density. */
WEFT_API weft_status weft_world_set_material(weft_world *world, int32_t cloth,
                                             const weft_material *material, weft_error *error);

/* A map has a factor for each vertex of a cloth, which scales one thing about its material. */
typedef enum weft_map {
    WEFT_MAP_STRETCH = 0, /* and shear; positive */
    WEFT_MAP_BENDING,
    WEFT_MAP_DENSITY,  /* positive */
    WEFT_MAP_FRICTION, /* against cloth and against colliders */
    WEFT_MAP_SHRINK    /* of a fabric */
} weft_map;

/* Their keys in a scene, and then NULL. */
WEFT_API const char *weft_map_name(int32_t index);

/* `count` must be the cloth's particle count. NULL factors remove the map. */
WEFT_API weft_status weft_world_set_map(weft_world *world, int32_t cloth, weft_map map,
                                        const double *factors, int32_t count, weft_error *error);

/* The factors, until the world's contents next change. NULL if there are none but 1. */
WEFT_API const double *weft_world_map(const weft_world *world, int32_t cloth, weft_map map);

#endif
