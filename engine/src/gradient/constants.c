#include "gradient/constants.h"

#include <string.h>

static int32_t count_of_kind(const weft_constants *self, weft_row_constant kind) {
    const weft_layout *layout = &self->mechanics->layout;
    if (!self->mechanics->contact.uses_pipeline) return 0;
    return kind == WEFT_ROW_CONSTANTS ? layout->model->cloth_count : layout->rows;
}

static size_t place_of(const weft_constants *self, weft_row_constant kind, int32_t index) {
    return self->first[self->mechanics->term_count] +
           (size_t)kind * count_of_kind(self, WEFT_ROW_MASS) + index;
}

double *weft_contact_constant(const weft_constants *self, weft_row_constant kind, int32_t index) {
    const weft_layout *layout = &self->mechanics->layout;
    switch (kind) {
    case WEFT_ROW_MASS: return &layout->mass[index];
    case WEFT_ROW_FRICTION: return &layout->friction_factor[index];
    case WEFT_ROW_RADIUS: return &self->mechanics->contact.pipeline.paths.mesh.radius[index];
    case WEFT_ROW_SPRINGS: return &layout->spring_stiffness[index];
    default: return &layout->model->cloths[index].material.friction;
    }
}

double *weft_contact_slope(const weft_constants *self, weft_row_constant kind, int32_t index) {
    return &self->slopes[place_of(self, kind, index)];
}

static void list_constants(const weft_constants *self, double *values, int32_t *rows) {
    for (int32_t i = 0; i < self->mechanics->term_count; i++) {
        const weft_term *term = &self->mechanics->terms[i];
        if (term->type->list_constants)
            term->type->list_constants(term, values + self->first[i],
                                       rows ? rows + self->first[i] : NULL);
    }
    size_t place = place_of(self, WEFT_ROW_MASS, 0);
    for (weft_row_constant kind = WEFT_ROW_MASS; kind <= WEFT_ROW_CONSTANTS; kind++)
        for (int32_t i = 0; i < count_of_kind(self, kind); i++, place++) {
            values[place] = *weft_contact_constant(self, kind, i);
            if (rows) rows[place] = kind == WEFT_ROW_CONSTANTS ? 0 : i;
        }
}

bool weft_constants_create(weft_constants *self, weft_arena *arena,
                           const weft_mechanics *mechanics) {
    *self =
        (weft_constants){mechanics, .first = WEFT_NEW(arena, size_t, mechanics->term_count + 1)};
    if (!self->first) return false;
    for (int32_t i = 0; i < mechanics->term_count; i++) {
        const weft_term *term = &mechanics->terms[i];
        self->first[i + 1] =
            self->first[i] + (term->type->count_constants ? term->type->count_constants(term) : 0);
    }
    self->count = place_of(self, WEFT_ROW_CONSTANTS, count_of_kind(self, WEFT_ROW_CONSTANTS));
    self->slopes = WEFT_NEW(arena, double, self->count);
    self->unnudged = WEFT_NEW(arena, double, self->count);
    self->nudged = WEFT_NEW(arena, double, self->count);
    self->rows = WEFT_NEW(arena, int32_t, self->count);
    return !arena->failed;
}

void weft_add_slopes(const weft_constants *self, const weft_evaluation *at,
                     const double *multiplier, double gamma) {
    for (int32_t i = 0; self->mechanics && i < self->mechanics->acting_count; i++) {
        const weft_term *term = self->mechanics->acting[i];
        if (term->type->add_slopes)
            term->type->add_slopes(term, at, multiplier, gamma,
                                   self->slopes + self->first[term - self->mechanics->terms]);
    }
}

void weft_note_constants(const weft_constants *self) {
    if (self->mechanics) list_constants(self, self->unnudged, self->rows);
}

void weft_add_work_of_constants(const weft_constants *self, double *work) {
    if (self->mechanics) list_constants(self, self->nudged, NULL);
    for (size_t i = 0; i < self->count; i++)
        if (self->nudged[i] != self->unnudged[i])
            work[self->rows[i]] += self->slopes[i] * (self->nudged[i] - self->unnudged[i]);
}

void weft_clear_slopes(const weft_constants *self) {
    if (self->mechanics) memset(self->slopes, 0, self->count * sizeof *self->slopes);
}
