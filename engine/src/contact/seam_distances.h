/* How far apart points of a cloth are along its surface, once its seams are shut. */
#ifndef WEFT_CONTACT_SEAM_DISTANCES_H
#define WEFT_CONTACT_SEAM_DISTANCES_H

#include "contact/collision_mesh.h"

/* For each row, the near ones that a seam has brought nearer, or in a cloth that was cut flat all
 * near ones. Start it as zero. */
typedef struct weft_seam_distances {
    size_t *start; /* [row + 1] into `items`, or NULL if no cloth has any */
    struct weft_near_row {
        int32_t row;
        double distance; /* m */
    } * items;
    size_t capacity;
} weft_seam_distances;

/* Finds those within `reach` times a row's radius. The arena says if memory ran out. */
void weft_measure_seam_distances(weft_seam_distances *distances, weft_arena *arena,
                                 const weft_collision_mesh *mesh, double reach);

/* m: the least between the two sides of a pair of one cloth, or infinity. */
double weft_distance_across_seams(const weft_seam_distances *distances,
                                  const weft_primitive_pair *pair, weft_pair_kind kind);

#endif
