/* Particles and springs as plain lists, outside any world. */
#ifndef BENCH_NETWORK_H
#define BENCH_NETWORK_H

#include "weft/weft.h"

/* A spring's ends are indices into `particles`. */
typedef struct bench_network {
    int32_t particle_count, spring_count;
    weft_particle *particles;
    weft_spring *springs;
} bench_network;

/* Copies a world whose ids are its indices. Release the copy even after a failure. */
weft_status read_network(const weft_world *world, bench_network *copy, weft_error *error);

/* Adds the particles and springs to an empty world, both in a random order that is the same in
 * every run. */
weft_status add_shuffled(weft_world *world, const bench_network *source, weft_error *error);

void release_network(bench_network *network);

#endif
