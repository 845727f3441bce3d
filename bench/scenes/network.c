#include "scenes/network.h"

#include "harness/support.h"

#include <stdlib.h>

static bench_network allocate_network(int32_t particle_count, int32_t spring_count) {
    return (bench_network){particle_count, spring_count,
                           allocate(particle_count, sizeof(weft_particle)),
                           allocate(spring_count, sizeof(weft_spring))};
}

weft_status read_network(const weft_world *world, bench_network *copy, weft_error *error) {
    *copy = allocate_network(weft_world_particle_count(world), weft_world_spring_count(world));
    weft_status status = WEFT_OK;
    for (int32_t p = 0; p < copy->particle_count && status == WEFT_OK; p++) {
        copy->particles[p] = (weft_particle)WEFT_PARTICLE_INIT;
        status = weft_world_get_particle(world, p, &copy->particles[p], error);
    }
    for (int32_t s = 0; s < copy->spring_count && status == WEFT_OK; s++) {
        copy->springs[s] = (weft_spring)WEFT_SPRING_INIT;
        status = weft_world_get_spring(world, s, &copy->springs[s], error);
    }
    return status;
}

/* Fisher-Yates, inside out. Release with free. */
static int32_t *random_permutation(int32_t count) {
    unsigned short seed[3] = {1, 2, 3};
    int32_t *permutation = allocate(count, sizeof *permutation);
    for (int32_t i = 0; i < count; i++) {
        const int32_t other = (int32_t)(erand48(seed) * (i + 1));
        permutation[i] = permutation[other];
        permutation[other] = i;
    }
    return permutation;
}

weft_status add_shuffled(weft_world *world, const bench_network *source, weft_error *error) {
    bench_network shuffled = allocate_network(source->particle_count, source->spring_count);
    int32_t *particle_place = random_permutation(source->particle_count);
    int32_t *spring_place = random_permutation(source->spring_count);
    for (int32_t p = 0; p < source->particle_count; p++) {
        weft_particle *particle = &shuffled.particles[particle_place[p]];
        *particle = source->particles[p];
        particle->id = particle_place[p];
    }
    for (int32_t s = 0; s < source->spring_count; s++) {
        weft_spring *spring = &shuffled.springs[spring_place[s]];
        *spring = source->springs[s];
        for (int end = 0; end < 2; end++)
            spring->between[end] = particle_place[spring->between[end]];
    }
    free(particle_place);
    free(spring_place);

    weft_status status =
        weft_world_add_particles(world, shuffled.particles, shuffled.particle_count, error);
    if (status == WEFT_OK)
        status = weft_world_add_springs(world, shuffled.springs, shuffled.spring_count, error);
    release_network(&shuffled);
    return status;
}

void release_network(bench_network *network) {
    free(network->particles);
    free(network->springs);
    *network = (bench_network){0};
}
