#include "scenes/triangles.h"

#include "harness/support.h"

#include <math.h>
#include <stdlib.h>

/* In cells. Under a quarter, every cell stays convex, so that either diagonal may cut it. */
static const double JITTER = 0.24;

/* One side of a triangle. */
typedef struct half_edge {
    int32_t low, high; /* its ends */
    int32_t apex;      /* the triangle's third corner */
} half_edge;

typedef struct triangle_mesh {
    bench_network sheet;
    half_edge *half_edges;
    int32_t half_edge_count;
} triangle_mesh;

/* The coordinate near grid line `line`. The border stays straight. */
static double jittered(int32_t line, int32_t side, unsigned short seed[3]) {
    const bool border = line == 0 || line == side - 1;
    return (line + (border ? 0 : JITTER * (2 * erand48(seed) - 1))) / (side - 1);
}

static void scatter_particles(bench_network *sheet, int32_t side, unsigned short seed[3]) {
    for (int32_t p = 0; p < sheet->particle_count; p++) {
        weft_particle *particle = &sheet->particles[p];
        *particle = (weft_particle)WEFT_PARTICLE_INIT;
        particle->position[0] = jittered(p % side, side, seed);
        particle->position[2] = jittered(p / side, side, seed);
        particle->mass = 0;
    }
}

/* Each corner gets a third of the triangle's mass. */
static void add_triangle(triangle_mesh *mesh, const int32_t corners[3], double density) {
    weft_particle *particles = mesh->sheet.particles;
    const double *a = particles[corners[0]].position;
    const double *b = particles[corners[1]].position;
    const double *c = particles[corners[2]].position;
    const double area = fabs((b[0] - a[0]) * (c[2] - a[2]) - (b[2] - a[2]) * (c[0] - a[0])) / 2;
    for (int k = 0; k < 3; k++) {
        const int32_t from = corners[(k + 1) % 3], to = corners[(k + 2) % 3];
        particles[corners[k]].mass += density * area / 3;
        mesh->half_edges[mesh->half_edge_count++] =
            from < to ? (half_edge){from, to, corners[k]} : (half_edge){to, from, corners[k]};
    }
}

/* Cuts each cell along a diagonal chosen at random. */
static void triangulate(triangle_mesh *mesh, int32_t side, double density, unsigned short seed[3]) {
    for (int32_t j = 0; j + 1 < side; j++)
        for (int32_t i = 0; i + 1 < side; i++) {
            const int32_t p = j * side + i;
            const int32_t ring[5] = {p, p + 1, p + side + 1, p + side, p};
            const int32_t *quad = erand48(seed) < 0.5 ? ring : ring + 1;
            add_triangle(mesh, (const int32_t[]){quad[0], quad[1], quad[2]}, density);
            add_triangle(mesh, (const int32_t[]){quad[0], quad[2], quad[3]}, density);
        }
}

static int compare_ends(const void *left, const void *right) {
    const half_edge *a = left, *b = right;
    return a->low != b->low ? a->low - b->low : a->high - b->high;
}

static void add_spring(bench_network *sheet, int32_t a, int32_t b, double stiffness,
                       double damping) {
    weft_spring spring = WEFT_SPRING_INIT;
    spring.between[0] = a;
    spring.between[1] = b;
    spring.stiffness = stiffness;
    spring.damping = damping * stiffness;
    sheet->springs[sheet->spring_count++] = spring;
}

/* Sorting puts the two halves of an inner edge side by side. The first gives the spring along the
 * edge, and the second the one across it. */
static void add_springs(triangle_mesh *mesh, const weft_material *material) {
    qsort(mesh->half_edges, mesh->half_edge_count, sizeof(half_edge), compare_ends);
    for (int32_t e = 0; e < mesh->half_edge_count; e++) {
        const half_edge *half = &mesh->half_edges[e];
        if (e > 0 && compare_ends(half - 1, half) == 0)
            add_spring(&mesh->sheet, half[-1].apex, half->apex, material->bend, material->damping);
        else
            add_spring(&mesh->sheet, half->low, half->high, material->structural,
                       material->damping);
    }
}

bench_network irregular_sheet(int32_t side, const weft_material *material) {
    unsigned short seed[3] = {4, 5, 6};
    const int32_t half_edge_count = 6 * (side - 1) * (side - 1);
    triangle_mesh mesh = {.sheet = {.particle_count = side * side,
                                    .particles = allocate(side * side, sizeof(weft_particle)),
                                    .springs = allocate(half_edge_count, sizeof(weft_spring))},
                          .half_edges = allocate(half_edge_count, sizeof(half_edge))};
    scatter_particles(&mesh.sheet, side, seed);
    triangulate(&mesh, side, material->density, seed);
    add_springs(&mesh, material);
    free(mesh.half_edges);
    return mesh.sheet;
}
