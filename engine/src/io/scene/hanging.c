#include "io/scene/hanging.h"

#include "core/error.h"
#include "core/memory.h"
#include "weft/environment.h"
#include "weft/reaction.h"
#include "weft/world.h"

#include <math.h>

/* A piece is level if its height is under this share of its width. */
static const double level_share = 0.1;
/* The share of its height by which an upright piece is held. */
static const double top_share = 0.04;

enum { ACROSS, UP, DEPTH };

typedef struct piece {
    bool used;
    double low[3], high[3];
    int32_t corners[2]; /* furthest back, to the left and to the right */
    double reaches[2];
} piece;

typedef struct hanger {
    const double *positions;
    int32_t up_axis;
    double up_sign;
    int32_t *parents; /* a forest, with a tree for each piece */
    piece *pieces;    /* at the roots */
} hanger;

static int32_t root_of(const hanger *hang, int32_t vertex) {
    int32_t *parents = hang->parents;
    while (parents[vertex] != vertex) vertex = parents[vertex] = parents[parents[vertex]];
    return vertex;
}

static void find_up(const weft_world *world, hanger *hang) {
    weft_fields fields = WEFT_FIELDS_INIT;
    weft_world_get_fields(world, &fields);
    hang->up_axis = 1;
    for (int32_t axis = 0; axis < 3; axis++)
        if (fabs(fields.gravity[axis]) > fabs(fields.gravity[hang->up_axis])) hang->up_axis = axis;
    hang->up_sign = fields.gravity[hang->up_axis] > 0 ? -1 : 1;
}

static double coordinate(const hanger *hang, int32_t vertex, int32_t direction) {
    const int32_t axis = (hang->up_axis + direction + 2) % 3;
    return (direction == UP ? hang->up_sign : 1) * hang->positions[3 * (size_t)vertex + axis];
}

static void include_vertex(const hanger *hang, int32_t vertex) {
    piece *part = &hang->pieces[root_of(hang, vertex)];
    for (int32_t direction = 0; direction < 3; direction++) {
        const double x = coordinate(hang, vertex, direction);
        if (!part->used || x < part->low[direction]) part->low[direction] = x;
        if (!part->used || x > part->high[direction]) part->high[direction] = x;
    }
    /* Under 45 degrees from the side, so that a diamond is not held twice by one corner. */
    const double across = coordinate(hang, vertex, ACROSS), depth = coordinate(hang, vertex, DEPTH);
    const double reaches[2] = {-across - depth / 2, across - depth / 2};
    for (int32_t side = 0; side < 2; side++) {
        if (part->used && reaches[side] <= part->reaches[side]) continue;
        part->reaches[side] = reaches[side];
        part->corners[side] = vertex;
    }
    part->used = true;
}

static bool is_held(const hanger *hang, int32_t vertex) {
    const piece *part = &hang->pieces[root_of(hang, vertex)];
    if (!part->used) return false;
    const double height = part->high[UP] - part->low[UP];
    const double width =
        fmax(part->high[ACROSS] - part->low[ACROSS], part->high[DEPTH] - part->low[DEPTH]);
    if (height < level_share * width)
        return vertex == part->corners[0] || vertex == part->corners[1];
    return coordinate(hang, vertex, UP) >= part->high[UP] - top_share * height;
}

static void join(const hanger *hang, int32_t a, int32_t b) {
    const int32_t root = root_of(hang, a);
    hang->parents[root_of(hang, b)] = root;
}

static void find_pieces(const weft_world *world, const weft_cloth *cloth, const hanger *hang) {
    const size_t corner_count = 3 * (size_t)cloth->triangle_count;
    for (int32_t i = 0; i < cloth->particle_count; i++) hang->parents[i] = i;
    for (size_t i = 0; i < corner_count; i++)
        join(hang, cloth->triangles[i - i % 3], cloth->triangles[i]);
    for (int32_t i = 0; i < cloth->spring_count; i++) {
        weft_spring spring = WEFT_SPRING_INIT;
        weft_world_get_spring(world, cloth->first_spring + i, &spring, NULL);
        join(hang, spring.between[0] - cloth->first_particle,
             spring.between[1] - cloth->first_particle);
    }
    for (size_t i = 0; i < corner_count; i++) include_vertex(hang, cloth->triangles[i]);
}

weft_status weft_hang_cloth(weft_world *world, const weft_cloth *cloth, weft_error *error) {
    weft_arena scratch = {0};
    hanger hang = {.positions = weft_world_positions(world) + 3 * (size_t)cloth->first_particle,
                   .parents = WEFT_NEW(&scratch, int32_t, cloth->particle_count),
                   .pieces = WEFT_NEW(&scratch, piece, cloth->particle_count)};
    int32_t *ids = WEFT_NEW(&scratch, int32_t, cloth->particle_count);
    int32_t count = 0;
    if (!scratch.failed) {
        find_up(world, &hang);
        find_pieces(world, cloth, &hang);
        for (int32_t i = 0; i < cloth->particle_count; i++)
            if (is_held(&hang, i)) ids[count++] = cloth->first_particle + i;
    }
    weft_status status = scratch.failed ? WEFT_OUT_OF_MEMORY(error)
                                        : weft_world_set_fixed(world, ids, count, true, error);
    if (status == WEFT_OK) status = weft_world_add_pin_group(world, ids, count, error);
    weft_arena_release(&scratch);
    return status;
}
