/* The space in which a scene plays out, and the sizes that follow from it. It is worked out once,
 * so that nothing in the picture changes scale as the scene moves. */
#ifndef RENDER_DOMAIN_H
#define RENDER_DOMAIN_H

#include "render/camera.h"
#include "render/snapshot.h"

typedef struct render_domain {
    box bounds;
    double size;            /* the diagonal of the bounds; positive */
    double particle_radius; /* outside springies scenes */
    double grid_spacing;    /* 1, 2 or 5 times a power of ten */
} render_domain;

/* The box of a scene with walls. Otherwise its particles, with room to swing and to hang, and the
 * colliders that they may meet. */
render_domain domain_of(const snapshot *shot);

/* The same for particles that are known to stay in a box. */
render_domain domain_around(const snapshot *shot, box particles);

/* The one that has these bounds. */
render_domain domain_in(const snapshot *shot, box bounds);

/* Whether the domain is the box of the walls. */
bool domain_is_boxed(const snapshot *shot);

/* The scene's own camera if it has one, or else one that frames the domain. */
render_camera domain_camera(const render_domain *domain, const snapshot *shot,
                            render_viewport viewport);

/* Frames the domain from the camera's present direction. */
void domain_frame(const render_domain *domain, render_camera *camera);

/* The radius with which a particle is drawn. */
double domain_particle_radius(const render_domain *domain, const snapshot *shot, int32_t index);

/* The part of a flat camera's view that is behind no wall. */
box domain_open_region(const weft_walls *walls, const render_camera *camera);

#endif
