/* Where the cloth that is put on a body meets that body. */
#ifndef WEFT_GARMENT_DRESSING_BODY_H
#define WEFT_GARMENT_DRESSING_BODY_H

#include "garment/body_field.h"
#include "garment/dressing_cloth.h"
#include "model/motion.h"
#include "weft/collider.h"

typedef struct weft_posed_solid {
    const weft_collider *shape;
    weft_pose pose;
} weft_posed_solid;

/* All the colliders. */
typedef struct weft_body {
    weft_body_field field; /* of the meshes; it has no distances if there are none */
    const weft_posed_solid *solids;
    int32_t solid_count;
    double floor, height, middle; /* m; the last is along x */
    double friction;              /* the least */
} weft_body;

/* Of the arms, only what is above `arm_level` counts. */
weft_body_sample weft_nearest_of_body(const weft_body *body, vec3 p, double arm_level);

typedef struct weft_body_contact {
    const weft_dressing_cloth *cloth;
    const weft_body *body;
    int32_t *arm_side; /* [panel] 1 or -1, along x, for a sleeve; otherwise 0 */
    /* The vertices and the triangles that are near the body. */
    int32_t *vertices, *triangles;
    int32_t vertex_count, triangle_count;
    bool *is_near; /* [vertex] */
    vec3 *outward; /* [vertex] on a rim that is guided: away from its panel, as that is placed */
} weft_body_contact;

/* A sleeve always meets the arms. */
static inline bool weft_is_of_sleeve(const weft_body_contact *self, int32_t vertex) {
    return self->arm_side[self->cloth->mesh->panel_of[vertex]] != 0;
}

/* Also moves each panel that starts in the body out of it. False without memory. */
bool weft_body_contact_create(weft_body_contact *self, weft_arena *arena,
                              const weft_dressing_cloth *cloth, const weft_body *body);

/* The unit vector in a placed panel that leads out of it across an edge of its rim. */
vec3 weft_way_out(const weft_panel_mesh *mesh, const weft_edge *edge);

/* A list serves for a few steps. */
void weft_list_body_contacts(weft_body_contact *self);

/* The open seams along a sleeve must pass on either side of the arm, and those down the sides must
 * pass outside the legs. This draws a stitch that is on the wrong side across, and keeps one that
 * is on the right side there. */
void weft_guide_stitches(const weft_body_contact *self, double arm_level);

/* Those that go well into the body, as where a seam has caught on a limb. */
int32_t weft_count_pierced_edges(const weft_body_contact *self);

void weft_project_body_contacts(const weft_body_contact *self, double arm_level, double friction);

#endif
