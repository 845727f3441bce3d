/* Symbolic analysis: the order in which to eliminate a graph's vertices, and the tree of dense
 * fronts that a multifrontal Cholesky factorisation works through. */
#ifndef WEFT_LINEAR_ELIMINATION_H
#define WEFT_LINEAR_ELIMINATION_H

#include "core/vec3.h"
#include "linear/pattern.h"

/* Vertices that are eliminated together, and the later ones that this couples. Everything is
 * numbered by rank, which is place in the elimination order. */
typedef struct weft_supernode {
    int32_t first_pivot, pivot_count;
    int32_t boundary_count;
    int32_t *boundary;                 /* ascending */
    int32_t parent;                    /* or -1 */
    int32_t first_child, next_sibling; /* or -1 */
} weft_supernode;

typedef struct weft_elimination {
    int32_t *vertex; /* [rank] */
    int32_t *rank;   /* [vertex] */
    int32_t node_count;
    weft_supernode *nodes; /* in postorder: a subtree is a run that ends at its root */
} weft_elimination;

/* Takes the better of nested dissection, if there are `places`, and minimum degree. Each vertex
 * stands for `block_size` unknowns. False without memory. */
bool weft_eliminate(weft_elimination *elimination, weft_arena *arena, const weft_graph *graph,
                    const vec3 *places, int32_t block_size);

/* The multiply-adds that eliminate `pivots` unknowns from a front with `boundary` more. */
double weft_front_operations(double pivots, double boundary);

/* An estimate of the time to factor such a front and solve with it, in multiply-adds. */
double weft_front_cost(double pivots, double boundary);

#endif
