/* The pairs that may come near each other along their paths. Those of triangles come from the BVH:
 * they are listed with some slack, and only points that have used theirs up are searched for again.
 */
#ifndef WEFT_CONTACT_BROAD_PHASE_H
#define WEFT_CONTACT_BROAD_PHASE_H

#include "contact/neighbors.h"
#include "contact/pair_list.h"
#include "contact/paths.h"

typedef struct weft_broad_phase {
    const weft_paths *paths;
    weft_neighbors neighbors;
    bool has_bvh; /* some triangles can meet others */
    weft_bvh bvh;
    vec3 *listed[2];      /* [point] the start and the end for which the list was made */
    double *slack;        /* [point] m: how far it may stray from those */
    double *lookahead;    /* [point] m: its part of the most that a pair's can be */
    double *reach;        /* [point] m: its part of the distance within which a pair is listed */
    weft_pair_list pairs; /* but none that a tie joins */
    /* Nor does it list a pair of two unsorted cloths with a misplaced point on each side. */
    const bool *unsorted;  /* [cloth][cloth], or NULL for none */
    const bool *misplaced; /* [point] */
} weft_broad_phase;

/* Whether two points are of cloths whose layers are being sorted. */
static inline bool weft_are_unsorted(const weft_broad_phase *broad_phase, int32_t a, int32_t b) {
    if (!broad_phase->unsorted) return false;
    const weft_collision_mesh *mesh = &broad_phase->paths->mesh;
    const int32_t cloths = mesh->layout->model->cloth_count;
    const int32_t first = mesh->surface_of[a], second = mesh->surface_of[b];
    return first < cloths && second < cloths &&
           broad_phase->unsorted[(size_t)first * cloths + second];
}

/* False without memory; release it either way. */
bool weft_broad_phase_create(weft_broad_phase *broad_phase, weft_arena *arena,
                             const weft_paths *paths);
void weft_broad_phase_release(weft_broad_phase *broad_phase);

/* Takes in new thicknesses and margins. */
void weft_broad_phase_measure(weft_broad_phase *broad_phase);

/* Has the next update search afresh, as it must when the BVH has been put to another use. */
void weft_broad_phase_forget(const weft_broad_phase *broad_phase);

/* Afterwards the list has every pair that may have an impact, or that ends within its range and its
 * lookahead. */
void weft_broad_phase_update(weft_broad_phase *broad_phase);

/* m: a pair is made a contact this far before its range, so that Newton knows of it in time. */
double weft_pair_lookahead(const weft_broad_phase *broad_phase, const weft_primitive_pair *pair);

#endif
