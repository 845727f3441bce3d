/* A critically damped spring from a free particle to where its drive would have it:
 *     f = m (w^2 (target - x) + 2 w (target velocity - v)),     with the pin's frequency w. */
#include "forces/soft_pins.h"

#include "forces/force.h"

typedef struct soft_pins {
    int32_t count;
    int32_t *rows;
} soft_pins;

static bool compile(weft_term *term, weft_arena *arena) {
    const weft_layout *layout = term->layout;
    soft_pins *self = term->data = WEFT_NEW(arena, soft_pins, 1);
    if (!self) return false;
    self->rows = WEFT_NEW(arena, int32_t, layout->model->drive_count > 0 ? layout->rows : 0);
    if (arena->failed) return false;
    for (int32_t row = 0; row < layout->rows; row++)
        if (weft_is_soft_pin(weft_row_particle(layout, row))) self->rows[self->count++] = row;
    return true;
}

static bool is_present(const weft_term *term) {
    return ((const soft_pins *)term->data)->count > 0;
}

static double frequency_of(const weft_layout *layout, int32_t row) {
    return weft_row_particle(layout, row)->pin_frequency;
}

vec3 weft_soft_pin_pull(weft_drive_cursor *cursor, const weft_layout *layout,
                        const weft_evaluation *at, int32_t row) {
    const weft_moving_point target = weft_pin_target(cursor, layout, row);
    const double w = frequency_of(layout, row);
    const vec3 lag = vec3_subtract(target.x, weft_row_get(layout, at->x, row));
    const vec3 lag_rate = vec3_subtract(target.v, weft_row_get(layout, at->v, row));
    return vec3_scale(layout->mass[row] * w, vec3_add_scaled(vec3_scale(w, lag), 2, lag_rate));
}

static void add_force(const weft_term *term, const weft_evaluation *at, weft_range rows,
                      double *f) {
    const soft_pins *self = term->data;
    const weft_layout *layout = term->layout;
    weft_drive_cursor cursor;
    weft_start_cursor(&cursor, at->time);
    for (const int32_t *row = self->rows; row < self->rows + self->count; row++)
        if (weft_range_has(rows, *row))
            weft_row_add(layout, f, *row, weft_soft_pin_pull(&cursor, layout, at, *row));
}

static void add_jacobian(const weft_term *term, const weft_evaluation *at, weft_range rows,
                         const weft_assembly *assembly) {
    (void)at;
    const soft_pins *self = term->data;
    for (const int32_t *row = self->rows; row < self->rows + self->count; row++) {
        if (!weft_range_has(rows, *row)) continue;
        const double w = frequency_of(term->layout, *row);
        weft_add_diagonal(
            assembly, *row,
            mat3_scalar(term->layout->mass[*row] * w * (assembly->b * w + 2 * assembly->a)));
    }
}

static double energy(const weft_term *term, const weft_evaluation *at) {
    const soft_pins *self = term->data;
    const weft_layout *layout = term->layout;
    weft_drive_cursor cursor;
    weft_start_cursor(&cursor, at->time);
    double total = 0;
    for (const int32_t *row = self->rows; row < self->rows + self->count; row++) {
        const double speed =
            frequency_of(layout, *row) * vec3_distance(weft_pin_target(&cursor, layout, *row).x,
                                                       weft_row_get(layout, at->x, *row));
        total += layout->mass[*row] * speed * speed / 2;
    }
    return total;
}

static void add_rates(const weft_term *term, const weft_evaluation *at, const weft_rates *rates) {
    (void)at;
    const soft_pins *self = term->data;
    for (const int32_t *row = self->rows; row < self->rows + self->count; row++) {
        const double w = frequency_of(term->layout, *row), mass = term->layout->mass[*row];
        weft_add_rates(term->layout, rates, *row, mass * w * w, 2 * mass * w);
    }
}

const weft_force_type weft_soft_pins_force = {
    .name = "soft_pins",
    .is_present = is_present,
    .compile = compile,
    .compiles_after = WEFT_EDIT_PARTICLES,
    .add_force = add_force,
    .add_jacobian = add_jacobian,
    .energy = energy,
    .add_rates = add_rates,
    .can_add_energy = true,
};
