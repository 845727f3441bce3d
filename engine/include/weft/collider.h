/* Solids and meshes that cloth and particles rest on, slide over and cannot pass through. */
#ifndef WEFT_COLLIDER_H
#define WEFT_COLLIDER_H

#include "weft/mesh.h"
#include "weft/motion.h"
#include "weft/rig.h"

typedef enum weft_shape {
    WEFT_SHAPE_PLANE = 0,
    WEFT_SHAPE_SPHERE,
    WEFT_SHAPE_BOX,
    WEFT_SHAPE_CAPSULE,
    WEFT_SHAPE_MESH
} weft_shape;

/* The vertices of a mesh through time: linear between samples, and held at the ends. */
typedef struct weft_point_cache {
    size_t size;
    int32_t point_count, sample_count;
    const float *positions; /* [sample_count][point_count][3], in the mesh's own coordinates */
    double fps;             /* samples a second; the first is at time 0 */
} weft_point_cache;

#define WEFT_POINT_CACHE_INIT \
    { sizeof(weft_point_cache), 0, 0, NULL, 24 }

/* A particle within the margin of the shape is pushed out by a damped spring, which never pulls.
 * Under an implicit integrator so are a cloth's edges and faces. With automatic stiffness and a
 * margin of 1 mm or more, none ends a step inside the shape itself, unless it is pinched against
 * another collider. One that starts inside is eased out. In a 2D world a box has no limit along z.
 *
 * A mesh is different: it is a surface with two sides, which may be open or cross itself, and it
 * acts only in 3D, under an implicit integrator. Where it would crush cloth, it gives way. */
typedef struct weft_collider {
    size_t size;
    weft_shape shape;
    double point[3];  /* on a plane; the centre of a sphere or a box; one end of a capsule's axis */
    double normal[3]; /* plane: out of the solid, of any length */
    double extent[3]; /* box: the lengths of its sides, which lie along x, y and z */
    double end[3];    /* capsule: the other end of its axis */
    double radius;    /* sphere and capsule */
    double friction;  /* Coulomb's coefficient */
    double margin;    /* m, or WEFT_AUTO: 2 mm for a mesh and 5 mm for the rest */
    /* N/m and N s/m for each particle, or WEFT_AUTO to suit its mass, its springs and the step. A
     * mesh takes only WEFT_AUTO. */
    double stiffness, damping;
    const weft_motion *motion; /* or NULL */
    const weft_mesh *mesh;     /* mesh: only its positions, faces, placement and weld are kept */
    const weft_point_cache *cache; /* mesh: deforms it before any motion; or NULL */
    const weft_rig *rig;           /* mesh: poses it instead, in its own coordinates; or NULL */
    /* The cache or the clip repeats from its first key. If it ends in another pose, it goes back to
     * the first at its own top speed. */
    bool loop;
    /* s: the last part of the preroll, in which it goes from the mesh to the cache's first sample,
     * or from the rig as it stands to the clip's first frame. A shorter preroll is lengthened. */
    double lead_in;
    int32_t category, ignores; /* as a material's */
} weft_collider;

#define WEFT_COLLIDER_INIT                                                                        \
    {                                                                                             \
        sizeof(weft_collider), WEFT_SHAPE_PLANE, {0, 0, 0}, {0, 1, 0}, {1, 1, 1}, {0, 1, 0}, 0.1, \
            0.3, WEFT_AUTO, WEFT_AUTO, WEFT_AUTO, NULL, NULL, NULL, NULL, false, 0, 1, 0          \
    }

/* Colliders are numbered from 0 as they are added. A mesh, its cache and its rig are copied, and
 * clones of the world share that copy. */
WEFT_API weft_status weft_world_add_collider(weft_world *world, const weft_collider *collider,
                                             weft_error *error);

/* Those after it move down by one. Pins that followed it stay fixed where they are. */
WEFT_API weft_status weft_world_remove_collider(weft_world *world, int32_t index,
                                                weft_error *error);

WEFT_API int32_t weft_world_collider_count(const weft_world *world);

/* Gives it as it was set, before any motion. Its pointers are valid until the world next changes.
 * To set it again with the same `mesh`, `cache` and `rig` copies none. */
WEFT_API weft_status weft_world_get_collider(const weft_world *world, int32_t index,
                                             weft_collider *collider, weft_error *error);

WEFT_API weft_status weft_world_set_collider(weft_world *world, int32_t index,
                                             const weft_collider *collider, weft_error *error);

/* It travels to this pose during the next advance, at a steady velocity and spin and by the
 * shorter way round, so that friction carries cloth along. Then it rests. The pose counts from
 * where it was added: it turns about its centre, by a matrix that is given row by row, and that
 * centre moves by `translation`. Either may be NULL, to keep what it has.
 *
 * The centre is a plane's point, the middle of a capsule's axis, or that of the box around a mesh.
 * A `motion` carries the posed collider, as a ship does its crane. Poses wait for the preroll. */
WEFT_API weft_status weft_world_move_collider_to(weft_world *world, int32_t index,
                                                 const double translation[3],
                                                 const double rotation[9], weft_error *error);

/* Where its centre is now. */
WEFT_API weft_status weft_world_collider_center(const weft_world *world, int32_t index,
                                                double center[3], weft_error *error);

/* Where its poses and its motion have taken it by `time`: its point p is then at rotation p +
 * translation. The rotation is given row by row. Only the last travel between poses is remembered.
 */
WEFT_API weft_status weft_world_collider_pose(const weft_world *world, int32_t index, double time,
                                              double rotation[9], double translation[3],
                                              weft_error *error);

/* The triangles of a mesh collider, which are valid until its mesh is replaced. Another shape has
 * none, and no vertices. */
typedef struct weft_collider_surface {
    size_t size;
    int32_t vertex_count, triangle_count; /* the vertices are its mesh's, in their order */
    bool deforms; /* it has a cache or a rig, or weft_world_move_collider has moved it */
    const int32_t *triangles; /* [triangle_count][3] */
} weft_collider_surface;

#define WEFT_COLLIDER_SURFACE_INIT \
    { sizeof(weft_collider_surface), 0, 0, false, NULL }

WEFT_API weft_status weft_world_get_collider_surface(const weft_world *world, int32_t index,
                                                     weft_collider_surface *surface,
                                                     weft_error *error);

/* Writes where its vertices are in the world at `time`: [vertex_count][3]. The preroll has the
 * times before 0. Of the moves that weft_world_move_collider made, only the last is remembered. */
WEFT_API weft_status weft_world_collider_vertices(const weft_world *world, int32_t index,
                                                  double time, double *positions,
                                                  weft_error *error);

/* The vertices of a mesh collider with no cache or rig travel to `positions` in straight lines
 * during the next advance. They are [vertex_count][3], in the world's coordinates before any
 * motion. */
WEFT_API weft_status weft_world_move_collider(weft_world *world, int32_t index,
                                              const double *positions, int32_t vertex_count,
                                              weft_error *error);

/* Fixes the particles with these ids, and has them follow a collider from where they are now. On a
 * mesh each keeps its offset from the nearest point, in a frame that turns with that point's
 * triangle. To place, move or free one of them ends this. */
WEFT_API weft_status weft_world_attach_pins(weft_world *world, const int32_t *ids, int32_t count,
                                            int32_t collider, weft_error *error);

/* Fixes these particles of one cloth, and puts each where an animated copy of that cloth has it,
 * from now on. The cache is copied. To place, move or free one of them ends this. */
WEFT_API weft_status weft_world_animate_pins(weft_world *world, const int32_t *ids, int32_t count,
                                             const weft_point_cache *cache, weft_error *error);

/* The number of contacts that stood when the last step ended. Writes where the first `capacity` of
 * them are to `points`, as [capacity][3]. A particle has one for each solid that it touches,
 * and cloth has one for each close pair of a vertex and a triangle, or of two edges. */
WEFT_API int32_t weft_world_contact_points(const weft_world *world, double *points,
                                           int32_t capacity);

#endif
