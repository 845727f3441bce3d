/* Which edges of a cloth are hinges. */
#ifndef WEFT_FORCES_HINGE_PLACES_H
#define WEFT_FORCES_HINGE_PLACES_H

#include "forces/bending.h"

/* Its second corner is -1 on a rim that is not sewn. In a plane nothing bends. */
static inline weft_hinge_place weft_hinge_place_of(const weft_layout *layout,
                                                   const weft_cloth_record *cloth, int32_t index) {
    const weft_edge *edge = &cloth->edges.items[index];
    const int32_t partner = layout->model->dimensions == 3 ? weft_hinged_partner(cloth, index) : -1;
    const int32_t beyond = partner < 0 ? edge->corners[1] : cloth->edges.items[partner].corners[0];
    return (weft_hinge_place){cloth, edge, {edge->corners[0], beyond}};
}

static inline bool weft_is_hinge(weft_hinge_place place) {
    const int32_t *corners = place.corners, *triangles = place.cloth->view.triangles;
    return corners[1] >= 0 && weft_fabric_of(place.cloth, corners[0] / 3) &&
           weft_fabric_of(place.cloth, corners[1] / 3) &&
           triangles[corners[0]] != triangles[corners[1]];
}

static inline bool weft_is_seam_hinge(weft_hinge_place place) {
    return place.corners[1] != place.edge->corners[1];
}

/* The sides that it bends. */
static inline int32_t weft_count_hinge_sides(weft_hinge_place place) {
    return weft_is_seam_hinge(place) ? 1 : 2;
}

/* The edge that a corner faces, if it is a hinge of that corner's triangle. Otherwise -1. */
static inline int32_t weft_hinge_edge(const weft_layout *layout, const weft_cloth_record *cloth,
                                      int32_t corner) {
    const int32_t index = cloth->edges.of_corner[corner];
    const weft_edge *edge = &cloth->edges.items[index];
    const bool joined = edge->corners[0] == corner || edge->corners[1] == corner;
    return joined && weft_is_hinge(weft_hinge_place_of(layout, cloth, index)) ? index : -1;
}

static inline bool weft_faces_seam(const weft_layout *layout, const weft_cloth_record *cloth,
                                   int32_t corner) {
    return cloth->seam_edges &&
           weft_is_seam_hinge(weft_hinge_place_of(layout, cloth, cloth->edges.of_corner[corner]));
}

/* The hinge's particle k, numbered within its cloth. */
static inline int32_t weft_hinge_particle(weft_hinge_place place, int32_t k) {
    return k < 2 ? place.edge->ends[k] : place.cloth->view.triangles[place.corners[k - 2]];
}

static inline int32_t weft_hinge_row(const weft_layout *layout, weft_hinge_place place, int32_t k) {
    return layout->row_of[place.cloth->view.first_particle + weft_hinge_particle(place, k)];
}

#endif
