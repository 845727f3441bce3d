#include "model/layout.h"

#include "linear/pattern.h"

#include <stdlib.h>

/* A tile's forces stay in the first-level cache while every force adds to them. */
enum { LARGEST_TILE = 512, SMALLEST_SCATTERED = 1024 };

static int32_t round_up(int32_t count, int32_t unit) {
    return (count + unit - 1) / unit * unit;
}

/* Whether the springs join particles at so many distances apart that the user's order has neither
 * locality nor regular runs to lose. `seen` is scratch. */
static bool is_scattered(const weft_description *description, bool *seen) {
    int32_t distances = 0;
    for (int32_t s = 0; s < description->spring_count; s++) {
        const int32_t *ends = description->springs[s].ends;
        distances += !seen[abs(ends[0] - ends[1])];
        seen[abs(ends[0] - ends[1])] = true;
    }
    return description->particle_count >= SMALLEST_SCATTERED &&
           distances > description->particle_count / 8;
}

/* Breadth first, as Cuthill and McKee did: neighbours end up in neighbouring levels. */
static void order_by_levels(const weft_layout *layout, const weft_graph *graph) {
    for (int32_t i = 0; i < layout->rows; i++) layout->row_of[i] = -1;
    for (int32_t row = 0, placed = 0, seed = 0; row < layout->rows; row++) {
        if (row == placed) {
            while (layout->row_of[seed] >= 0) seed++;
            layout->index_of[layout->row_of[seed] = placed++] = seed;
        }
        const int32_t index = layout->index_of[row];
        for (int32_t e = graph->start[index]; e < graph->start[index + 1]; e++) {
            const int32_t other = graph->neighbor[e];
            if (layout->row_of[other] < 0)
                layout->index_of[layout->row_of[other] = placed++] = other;
        }
    }
}

static bool choose_order(const weft_layout *layout) {
    const weft_description *description = layout->description;
    for (int32_t i = 0; i < layout->rows; i++) layout->row_of[i] = layout->index_of[i] = i;
    weft_arena scratch = {0};
    bool *seen = WEFT_NEW(&scratch, bool, layout->rows);
    bool done = !scratch.failed;
    if (done && is_scattered(description, seen)) {
        weft_pairs pairs = {0};
        weft_pattern pattern;
        for (int32_t s = 0; s < description->spring_count; s++)
            weft_pairs_add(&pairs, description->springs[s].ends[0], description->springs[s].ends[1],
                           1);
        done = weft_pattern_build(&pattern, &scratch, layout->rows, &pairs);
        if (done) order_by_levels(layout, &pattern.graph);
    }
    weft_arena_release(&scratch);
    return done;
}

bool weft_layout_create(weft_layout *layout, weft_arena *arena, const weft_description *description,
                        weft_team *team) {
    const int32_t rows = description->particle_count, threads = weft_team_size(team);
    /* An odd number of packets keeps the planes out of each other's cache sets. */
    const int32_t stride = round_up(rows, WEFT_PACKET) | WEFT_PACKET;
    const int32_t tiles = round_up(round_up(rows + 1, LARGEST_TILE) / LARGEST_TILE, threads);
    const int32_t tile_rows = round_up(rows / tiles + 1, WEFT_PACKET);
    *layout = (weft_layout){
        .description = description,
        .team = team,
        .path = weft_team_path(team),
        .rows = rows,
        .stride = stride,
        .tile_rows = tile_rows,
        .tile_count = round_up(rows, tile_rows) / tile_rows,
        .row_of = WEFT_NEW(arena, int32_t, rows),
        .index_of = WEFT_NEW(arena, int32_t, rows),
        .mass = WEFT_NEW(arena, double, 3 * stride),
        .inverse_mass = WEFT_NEW(arena, double, stride),
        .stray_walls = WEFT_NEW(arena, uint8_t, rows),
        .spring_stiffness = WEFT_NEW(arena, double, rows),
        .touches = WEFT_NEW(arena, weft_touches, description->collider_count > 0 ? rows : 0),
        .radius = WEFT_NEW(arena, double, rows),
        .fixed_rows = WEFT_NEW(arena, int32_t, rows),
    };
    if (arena->failed || !choose_order(layout)) return false;
    for (int32_t i = 0; i < 2 * description->spring_count; i++) {
        const weft_spring_record *spring = &description->springs[i / 2];
        layout->spring_stiffness[layout->row_of[spring->ends[i % 2]]] += fabs(spring->stiffness);
    }
    weft_layout_refresh(layout);
    return true;
}

void weft_layout_refresh(weft_layout *layout) {
    layout->fixed_count = 0;
    for (int32_t row = 0; row < layout->rows; row++) {
        const weft_particle_record *particle = weft_row_particle(layout, row);
        const double mass = particle->fixed ? 0 : particle->mass;
        weft_row_set(layout, layout->mass, row, (vec3){mass, mass, mass});
        layout->inverse_mass[row] = particle->fixed ? 0 : 1 / mass;
        if (layout->description->dimensions == 2)
            layout->radius[row] = weft_springies_radius(particle->mass, particle->fixed);
        layout->stray_walls[row] = particle->stray_walls;
        if (layout->description->collider_count > 0)
            layout->touches[row] = layout->description->touches[layout->index_of[row]];
        if (particle->fixed) layout->fixed_rows[layout->fixed_count++] = row;
    }
}

weft_range weft_layout_tile(const weft_layout *layout, int32_t tile) {
    const int32_t first = tile * layout->tile_rows, end = round_up(layout->rows, WEFT_PACKET);
    return (weft_range){first, end - first < layout->tile_rows ? end : first + layout->tile_rows};
}
