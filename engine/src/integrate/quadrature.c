#include "integrate/quadrature.h"

#include "integrate/families.h"

static void give_room(weft_sample *samples, size_t count, weft_arena *arena, int32_t capacity) {
    for (size_t i = 0; i < count; i++)
        if (samples[i].a) samples[i].q = WEFT_NEW(arena, double, capacity);
}

bool weft_size_quadrature(weft_stepper *stepper, weft_arena *arena, int32_t size) {
    weft_quadrature *quadrature = &stepper->quadrature;
    if (size != quadrature->size) quadrature->knows_past = false;
    quadrature->size = size;
    if (size <= quadrature->capacity) return true;
    const int32_t capacity = quadrature->capacity = size + size / 2;
    give_room(&stepper->now, 1, arena, capacity);
    give_room(&stepper->next, 1, arena, capacity);
    give_room(&stepper->halfway, 1, arena, capacity);
    give_room(stepper->past, WEFT_COUNT_OF(stepper->past), arena, capacity);
    give_room(stepper->stages, WEFT_COUNT_OF(stepper->stages), arena, capacity);
    quadrature->integral = WEFT_NEW(arena, double, capacity);
    quadrature->last_mean = WEFT_NEW(arena, double, capacity);
    return !arena->failed;
}

int32_t weft_list_past_integrands(const weft_stepper *stepper,
                                  double *vectors[WEFT_MAX_PAST_INTEGRANDS]) {
    const weft_multistep *table = stepper->method.multistep;
    int32_t count = 0;
    if (weft_hands_on_acceleration(&stepper->method)) vectors[count++] = stepper->now.q;
    for (int32_t j = 1; table && j < table->steps; j++)
        if (table->slope[j] != 0) vectors[count++] = stepper->past[j - 1].q;
    if (table && table->past[1] != 0) vectors[count++] = stepper->quadrature.last_mean;
    return count;
}

/* A controller's last steps are about equal. */
bool weft_is_near_arrival(const weft_schedule *schedule) {
    if (schedule->steps_left > WEFT_MAX_PAST_INTEGRANDS) return false;
    double *vectors[WEFT_MAX_PAST_INTEGRANDS];
    const int32_t memory = weft_list_past_integrands(schedule->stepper, vectors);
    if (!schedule->stepper->controller) return schedule->steps_left <= memory;
    return schedule->until - schedule->end_time <= 2 * memory * schedule->h;
}

void weft_take_integrand(weft_stepper *stepper, weft_point at, bool is_solution, double *q) {
    weft_quadrature *quadrature = &stepper->quadrature;
    if (!quadrature->is_on) return;
    stepper->system->integrand(stepper->system->self, at, is_solution, q);
    if (quadrature->knows_past) return;
    double *vectors[WEFT_MAX_PAST_INTEGRANDS];
    for (int32_t i = weft_list_past_integrands(stepper, vectors) - 1; i >= 0; i--)
        if (vectors[i] != q) weft_copy_integrand(stepper, vectors[i], q);
    quadrature->knows_past = true;
}

void weft_copy_integrand(const weft_stepper *stepper, double *to, const double *from) {
    if (stepper->quadrature.is_on) WEFT_COPY_ITEMS(to, from, stepper->quadrature.size);
}

void weft_clear_integral(const weft_stepper *stepper) {
    const weft_quadrature *quadrature = &stepper->quadrature;
    for (int32_t i = 0; quadrature->is_on && i < quadrature->size; i++) quadrature->integral[i] = 0;
}

void weft_add_to_integral(const weft_stepper *stepper, double seconds, const double *q) {
    const weft_quadrature *quadrature = &stepper->quadrature;
    if (!quadrature->is_on || seconds == 0) return;
    for (int32_t i = 0; i < quadrature->size; i++) quadrature->integral[i] += seconds * q[i];
}

void weft_accept_integral(weft_stepper *stepper, double h) {
    weft_quadrature *quadrature = &stepper->quadrature;
    quadrature->knows_past &= quadrature->is_on;
    for (int32_t i = 0; quadrature->is_on && i < quadrature->size; i++)
        quadrature->last_mean[i] = quadrature->integral[i] / h;
}
