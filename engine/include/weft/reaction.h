/* What cloth and loose particles do to the colliders and pins that hold them, and where they touch.
 *
 * A force is the mean over the last step: all the momentum that was exchanged in it, over its
 * length. It is 0 before the first step, and stays as it is while the world sleeps. Steps on a GPU
 * measure none, and to ask for one after them is an error. */
#ifndef WEFT_REACTION_H
#define WEFT_REACTION_H

#include "weft/base.h"

/* N, and N m about its present centre. Either may be NULL. The pull of the pins that are attached
 * to it is included. */
WEFT_API weft_status weft_world_collider_force(const weft_world *world, int32_t index,
                                               double force[3], double torque[3],
                                               weft_error *error);

/* N: writes [particle][3], which is 0 for a free one. A pin's own weight and inertia are included,
 * so pins carry the whole of a hanging cloth. Of welded particles, the first has the force of all.
 */
WEFT_API weft_status weft_world_pin_forces(const weft_world *world, double *forces,
                                           weft_error *error);

/* Makes a new group of the particles with these ids, which leave any that they were in. It pins
 * none of them. Groups are numbered from 0 as they are added. A scene makes one for each entry of a
 * cloth's `pins`. */
WEFT_API weft_status weft_world_add_pin_group(weft_world *world, const int32_t *ids, int32_t count,
                                              weft_error *error);

WEFT_API int32_t weft_world_pin_group_count(const weft_world *world);

/* The group that the particle with this id is in, or -1. */
WEFT_API int32_t weft_world_pin_group_of(const weft_world *world, int32_t id);

/* The sum over those of a group that are pinned now, and its torque about `center`, which is their
 * mean position. Any of the three may be NULL. */
WEFT_API weft_status weft_world_pin_group_force(const weft_world *world, int32_t index,
                                                double force[3], double torque[3], double center[3],
                                                weft_error *error);

typedef enum weft_owner_kind {
    WEFT_OWNER_CLOTH,
    WEFT_OWNER_COLLIDER,
    WEFT_OWNER_PARTICLE /* a loose one */
} weft_owner_kind;

/* A contact as it stood when the last step ended. A collider is always its second side. */
typedef struct weft_contact_info {
    size_t size;
    double point[3];  /* on the first side */
    double normal[3]; /* a unit vector, from the first side into the second */
    /* N: of the first on the second, with friction. Damping and the impulses of an impact are left
     * out, so these add up to a collider's force only where nothing lands. */
    double force[3];
    weft_owner_kind owner_kinds[2];
    int32_t owners[2]; /* the index of each side's cloth, collider or particle */
    /* Each side's vertex, edge or triangle, filled up with -1: the indices of particles, or of a
     * mesh collider's vertices. A solid has none. */
    int32_t vertices[2][3];
} weft_contact_info;

#define WEFT_CONTACT_INFO_INIT                                      \
    {                                                               \
        sizeof(weft_contact_info), {0, 0, 0}, {0, 0, 0}, {0, 0, 0}, \
            {WEFT_OWNER_CLOTH, WEFT_OWNER_CLOTH}, {0, 0}, {         \
            {-1, -1, -1}, {                                         \
                -1, -1, -1                                          \
            }                                                       \
        }                                                           \
    }

/* Sets *count to the number of contacts, and writes the first `capacity` of them, in the order of
 * weft_world_contact_points. The `size` of the first is taken for all. */
WEFT_API weft_status weft_world_get_contacts(const weft_world *world, weft_contact_info *contacts,
                                             int32_t capacity, int32_t *count, weft_error *error);

#endif
