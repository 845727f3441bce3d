/* An irregular triangle mesh. */
#ifndef BENCH_TRIANGLES_H
#define BENCH_TRIANGLES_H

#include "scenes/network.h"

/* A square metre of side x side scattered particles, those inside with four to eight neighbours.
 * Every edge is a structural spring, and a bend spring crosses every inner edge. Particles 0 and
 * side - 1 are corners. */
bench_network irregular_sheet(int32_t side, const weft_material *material);

#endif
