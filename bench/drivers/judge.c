#include "drivers/judge.h"

#include "drivers/readings.h"
#include "harness/support.h"

#include <math.h>
#include <stdlib.h>

typedef struct edge {
    int32_t low, high; /* particles of its cloth */
    double rest;       /* m */
} edge;

static double distance(const double a[3], const double b[3]) {
    return hypot(hypot(a[0] - b[0], a[1] - b[1]), a[2] - b[2]);
}

static int compare_edges(const void *left, const void *right) {
    const edge *a = left, *b = right;
    return a->low != b->low ? a->low - b->low : a->high - b->high;
}

/* The sides of its triangles, sorted. Release with free. */
static edge *sides_of(const weft_cloth *cloth) {
    edge *sides = allocate(3 * (size_t)cloth->triangle_count, sizeof *sides);
    for (int32_t t = 0; t < cloth->triangle_count; t++) {
        for (int32_t k = 0; k < 3; k++) {
            const int32_t a = cloth->triangles[3 * t + k],
                          b = cloth->triangles[3 * t + (k + 1) % 3];
            const double rest = cloth->rest_lengths[3 * t + (k + 2) % 3];
            sides[3 * t + k] = a < b ? (edge){a, b, rest} : (edge){b, a, rest};
        }
    }
    qsort(sides, 3 * (size_t)cloth->triangle_count, sizeof *sides, compare_edges);
    return sides;
}

/* Writes one for each edge, and returns how many. A shortened edge has none: it stands for a
 * wrinkle that is finer than the mesh. */
static size_t measure_strains(const weft_cloth *cloth, const double *positions, double *strains) {
    const double *x = positions + 3 * cloth->first_particle;
    edge *sides = sides_of(cloth);
    size_t count = 0;
    for (int32_t s = 0; s < 3 * cloth->triangle_count; s++) {
        if (s + 1 < 3 * cloth->triangle_count && compare_edges(&sides[s], &sides[s + 1]) == 0) {
            sides[s + 1].rest = fmin(sides[s].rest, sides[s + 1].rest);
            continue;
        }
        const int32_t a = 3 * sides[s].low, b = 3 * sides[s].high;
        const double length = sides[s].rest;
        if (length > 0) strains[count++] = fmax(0, distance(x + a, x + b) / length - 1);
    }
    free(sides);
    return count;
}

static void judge_strain(const weft_world *world, double metrics[METRIC_COUNT]) {
    size_t room = 0, count = 0;
    for (int32_t c = 0; c < weft_world_cloth_count(world); c++)
        room += 3 * (size_t)cloth_of(world, c).triangle_count;
    if (room == 0) return;
    double *strains = allocate(room, sizeof *strains);
    for (int32_t c = 0; c < weft_world_cloth_count(world); c++) {
        const weft_cloth cloth = cloth_of(world, c);
        count += measure_strains(&cloth, weft_world_positions(world), strains + count);
    }
    qsort(strains, count, sizeof *strains, compare_doubles);
    if (count > 0) {
        metrics[FINAL_STRAIN_99] = strains[(99 * count - 1) / 100];
        metrics[FINAL_MAX_STRAIN] = strains[count - 1];
    }
    free(strains);
}

/* NaN if nothing is sewn. A stitch to its own edge is ignored, as Weft ignores it. */
static double widest_seam(const weft_world *world) {
    double widest = NAN;
    for (int32_t c = 0; c < weft_world_cloth_count(world); c++) {
        const weft_mesh mesh = mesh_of(world, c);
        const double *x = weft_world_positions(world) + 3 * cloth_of(world, c).first_particle;
        for (int32_t s = 0; s < mesh.stitch_count; s++) {
            const weft_stitch *stitch = &mesh.stitches[s];
            if (stitch->vertex == stitch->between[0] || stitch->vertex == stitch->between[1])
                continue;
            double point[3];
            for (int32_t k = 0; k < 3; k++)
                point[k] = (1 - stitch->along) * x[3 * stitch->between[0] + k] +
                           stitch->along * x[3 * stitch->between[1] + k];
            widest = fmax(widest, distance(x + 3 * stitch->vertex, point));
        }
    }
    return widest;
}

void judge(const weft_world *world, bench_outcome *outcome) {
    judge_strain(world, outcome->metrics);
    outcome->metrics[FINAL_SEAM_GAP] = widest_seam(world);
    outcome->metrics[FINAL_MEAN_Y] = mean_height(world);
    int32_t crossings = 0;
    weft_error error;
    if (weft_world_crossings(world, NULL, 0, &crossings, &error) == WEFT_OK)
        outcome->metrics[FINAL_CROSSINGS] = crossings;
    else
        outcome->failure = error;
}
