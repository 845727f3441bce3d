#include "model/layout.h"

#include "model/fabric_shape.h"
#include "model/order.h"

/* A tile's forces stay in the first-level cache while every force adds to them. */
enum { LARGEST_TILE = 512 };

static int32_t round_up(int32_t count, int32_t unit) {
    return (count + unit - 1) / unit * unit;
}

static int32_t count_leaders(const weft_model *model) {
    int32_t count = 0;
    for (int32_t i = 0; i < model->particle_count; i++)
        if (weft_leader_of(model, i) == i) count++;
    return count;
}

static void end_group(weft_layout *layout, int32_t end, double spacing) {
    if (end > (layout->group_count > 0 ? layout->groups[layout->group_count - 1].end : 0))
        layout->groups[layout->group_count++] = (weft_row_group){end, spacing};
}

static void find_groups(weft_layout *layout) {
    const weft_model *model = layout->model;
    for (int32_t c = 0; c < model->cloth_count; c++) {
        const weft_cloth_record *cloth = &model->cloths[c];
        const int32_t *rows = layout->row_of + cloth->view.first_particle;
        weft_range own = {layout->rows, 0};
        double area = 0;
        for (int32_t i = 0; i < cloth->view.particle_count; i++) {
            if (rows[i] < own.first) own.first = rows[i];
            if (rows[i] >= own.end) own.end = rows[i] + 1;
        }
        for (int32_t t = 0; t < cloth->view.triangle_count; t++) area += weft_rest_area(cloth, t);
        end_group(layout, own.first, 0);
        end_group(layout, own.end, sqrt(area / (own.end - own.first)));
    }
    end_group(layout, layout->rows, 0);
}

bool weft_layout_create(weft_layout *layout, weft_arena *arena, const weft_model *model,
                        const weft_state *state, weft_thread_pool *pool) {
    const int32_t rows = count_leaders(model), threads = weft_thread_pool_size(pool);
    /* An odd number of packets keeps the planes out of each other's cache sets. */
    const int32_t stride = round_up(rows, WEFT_PACKET) | WEFT_PACKET;
    const int32_t tiles = round_up(round_up(rows + 1, LARGEST_TILE) / LARGEST_TILE, threads);
    const int32_t tile_rows = round_up(rows / tiles + 1, WEFT_PACKET);
    const size_t edges = weft_count_edges_before(model, model->cloth_count);
    *layout = (weft_layout){
        .model = model,
        .state = state,
        .pool = pool,
        .path = weft_thread_pool_path(pool),
        .rows = rows,
        .stride = stride,
        .tile_rows = tile_rows,
        .tile_count = round_up(rows, tile_rows) / tile_rows,
        .row_of = WEFT_NEW(arena, int32_t, model->particle_count),
        .index_of = WEFT_NEW(arena, int32_t, rows),
        .groups = WEFT_NEW(arena, weft_row_group, 2 * model->cloth_count + 1),
        .mass = WEFT_NEW(arena, double, 3 * stride),
        .inverse_mass = WEFT_NEW(arena, double, stride),
        .stray_walls = WEFT_NEW(arena, uint8_t, rows),
        .spring_stiffness = WEFT_NEW(arena, double, rows),
        .solid_contacts =
            WEFT_NEW(arena, weft_solid_contacts, model->collider_count > 0 ? rows : 0),
        .radius = WEFT_NEW(arena, double, rows),
        .friction_factor = WEFT_NEW(arena, double, rows),
        .filters = WEFT_NEW(arena, weft_filter, rows),
        .creases = WEFT_NEW(arena, double, edges),
        .edge_count = edges,
        .fixed_rows = WEFT_NEW(arena, int32_t, rows),
        .pin_rows = WEFT_NEW(arena, int32_t, rows),
        .pin_of = WEFT_NEW(arena, int32_t, rows),
        .has_pin = WEFT_NEW(arena, bool, rows / tile_rows + 1),
    };
    if (arena->failed || !weft_order_rows(model, layout->row_of, layout->index_of)) return false;
    find_groups(layout);
    weft_layout_update(layout, WEFT_EDIT_ALL);
    return true;
}

static void sum_spring_stiffness(const weft_layout *layout) {
    const weft_model *model = layout->model;
    for (int32_t row = 0; row < layout->rows; row++) layout->spring_stiffness[row] = 0;
    for (int32_t s = 0; s < model->spring_count; s++) {
        const weft_spring_record *spring = &model->springs[s];
        for (int32_t end = 0; end < 2; end++)
            layout->spring_stiffness[layout->row_of[spring->ends[end]]] += fabs(spring->stiffness);
    }
}

static void list_pins(weft_layout *layout) {
    layout->pin_count = 0;
    for (int32_t tile = 0; tile < layout->tile_count; tile++) layout->has_pin[tile] = false;
    for (int32_t row = 0; row < layout->rows; row++) {
        layout->pin_of[row] = -1;
        if (!weft_is_pin(weft_row_particle(layout, row))) continue;
        layout->pin_of[row] = layout->pin_count;
        layout->pin_rows[layout->pin_count++] = row;
        layout->has_pin[row / layout->tile_rows] = true;
    }
}

static void update_masses(weft_layout *layout) {
    list_pins(layout);
    layout->fixed_count = 0;
    for (int32_t row = 0; row < layout->rows; row++) {
        const weft_particle_record *particle = weft_row_particle(layout, row);
        const double mass = particle->fixed ? 0 : particle->mass;
        weft_row_set(layout, layout->mass, row, (vec3){mass, mass, mass});
        layout->inverse_mass[row] = particle->fixed ? 0 : 1 / mass;
        if (layout->model->dimensions == 2)
            layout->radius[row] = weft_springies_radius(particle->mass, particle->fixed);
        if (particle->fixed) layout->fixed_rows[layout->fixed_count++] = row;
    }
}

static void update_friction(const weft_layout *layout) {
    const weft_model *model = layout->model;
    for (int32_t row = 0; row < layout->rows; row++) layout->friction_factor[row] = 1;
    for (int32_t c = 0; c < model->cloth_count; c++)
        for (int32_t i = 0; i < model->cloths[c].view.particle_count; i++) {
            const int32_t index = model->cloths[c].view.first_particle + i;
            if (weft_leader_of(model, index) == index)
                layout->friction_factor[layout->row_of[index]] =
                    weft_map_at(&model->cloths[c], WEFT_MAP_FRICTION, i);
        }
}

static void update_filters(const weft_layout *layout) {
    const weft_model *model = layout->model;
    for (int32_t row = 0; row < layout->rows; row++) layout->filters[row] = WEFT_LOOSE_FILTER;
    for (int32_t c = 0; c < model->cloth_count; c++) {
        const weft_cloth_record *cloth = &model->cloths[c];
        for (int32_t i = 0; i < cloth->view.particle_count; i++)
            layout->filters[layout->row_of[cloth->view.first_particle + i]] =
                weft_material_filter(&cloth->material);
    }
}

void weft_layout_update(weft_layout *layout, weft_edits edits) {
    if (edits & WEFT_EDIT_TOPOLOGY) update_filters(layout);
    if (edits & WEFT_EDIT_MATERIALS) update_friction(layout);
    if (edits & WEFT_EDIT_SPRINGS) sum_spring_stiffness(layout);
    if (edits & WEFT_EDIT_PARTICLES) update_masses(layout);
}

void weft_layout_load(const weft_layout *layout, double *x, double *v) {
    const weft_state *state = layout->state;
    for (int32_t row = 0; row < layout->rows; row++) {
        const int32_t index = layout->index_of[row];
        const weft_particle_record *particle = &layout->model->particles[index];
        const bool stands_still = particle->fixed && !particle->drive;
        weft_row_set(layout, x, row, state->positions[index]);
        weft_row_set(layout, v, row, stands_still ? (vec3){0} : state->velocities[index]);
        layout->stray_walls[row] = state->particles[index].stray_walls;
        if (layout->model->collider_count > 0)
            layout->solid_contacts[row] = state->solid_contacts[index];
    }
}

weft_range weft_layout_tile(const weft_layout *layout, int32_t tile) {
    const int32_t first = tile * layout->tile_rows, end = round_up(layout->rows, WEFT_PACKET);
    return (weft_range){first, end - first < layout->tile_rows ? end : first + layout->tile_rows};
}
