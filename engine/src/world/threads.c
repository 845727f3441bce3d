#include "world/threads.h"

/* Counts them, and lists them if there is a place. */
static int32_t list_threads(const weft_layout *layout, weft_thread *items) {
    const weft_description *d = layout->description;
    int32_t count = 0;
    for (int32_t c = 0; c < d->cloth_count; c++) {
        const weft_cloth_record *cloth = &d->cloths[c];
        for (int32_t i = 0; cloth->material.inextensible > 0 && i < cloth->view.spring_count; i++) {
            const weft_spring_record *spring = &d->springs[cloth->view.first_spring + i];
            if (spring->role != WEFT_STRUCTURAL || spring->rest == 0) continue;
            if (items)
                items[count] = (weft_thread){
                    {layout->row_of[spring->ends[0]], layout->row_of[spring->ends[1]]},
                    spring->rest,
                    cloth->material.inextensible};
            count++;
        }
    }
    return count;
}

bool weft_threads_create(weft_threads *threads, const weft_layout *layout, weft_arena *arena) {
    const int32_t count = list_threads(layout, NULL);
    *threads = (weft_threads){layout, count, WEFT_NEW(arena, weft_thread, count),
                              WEFT_NEW(arena, double, count), WEFT_NEW(arena, vec3, count)};
    if (arena->failed) return false;
    list_threads(layout, threads->items);
    return true;
}

static vec3 span_of(const weft_threads *threads, int32_t index, const double *vector) {
    const int32_t *ends = threads->items[index].ends;
    return vec3_subtract(weft_row_get(threads->layout, vector, ends[1]),
                         weft_row_get(threads->layout, vector, ends[0]));
}

double weft_threads_measure(const weft_threads *threads, const double *x) {
    double worst = 0;
    for (int32_t i = 0; i < threads->count; i++) {
        const vec3 span = span_of(threads, i, x);
        const double length = vec3_length(span), rest = threads->items[i].rest;
        threads->strain[i] = length / rest - 1;
        const double *inverse_mass = threads->layout->inverse_mass;
        const int32_t *ends = threads->items[i].ends;
        if (length < rest && inverse_mass[ends[0]] + inverse_mass[ends[1]] == 0)
            threads->strain[i] = 0; /* slack between two pins, which nothing could mend */
        threads->gradient[i] = vec3_scale(length > 0 ? 1 / (length * rest) : 0, span);
        const double ratio = fabs(threads->strain[i]) / threads->items[i].limit;
        if (!(ratio <= worst)) worst = isnan(ratio) ? (double)INFINITY : ratio;
    }
    return worst;
}

double weft_thread_derivative(const weft_threads *threads, int32_t index, const double *direction) {
    return vec3_dot(threads->gradient[index], span_of(threads, index, direction));
}

/* Bellman and Ford's relaxation, forward and backward in turn, which a grid needs few rounds of. */
static void find_reach(const weft_threads *threads, int32_t from, double *distance) {
    for (int32_t row = 0; row < threads->layout->rows; row++)
        distance[row] = row == from ? 0 : (double)INFINITY;
    for (bool changed = true; changed;) {
        changed = false;
        for (int32_t i = 0; i < 2 * threads->count; i++) {
            const weft_thread *thread =
                &threads->items[i < threads->count ? i : 2 * threads->count - 1 - i];
            for (int32_t end = 0; end < 2; end++) {
                const double through =
                    distance[thread->ends[1 - end]] + thread->rest * (1 + thread->limit);
                if (through >= distance[thread->ends[end]]) continue;
                distance[thread->ends[end]] = through;
                changed = true;
            }
        }
    }
}

weft_status weft_threads_check_reach(const weft_threads *threads, const double *x, double *distance,
                                     weft_error *error) {
    const weft_layout *layout = threads->layout;
    const int32_t *ids = layout->description->ids;
    for (int32_t i = 0; i < layout->fixed_count; i++) {
        const int32_t a = layout->fixed_rows[i];
        find_reach(threads, a, distance);
        for (int32_t j = i + 1; j < layout->fixed_count; j++) {
            const int32_t b = layout->fixed_rows[j];
            const double apart =
                vec3_distance(weft_row_get(layout, x, a), weft_row_get(layout, x, b));
            if (apart > distance[b])
                return WEFT_FAIL(
                    error, WEFT_DIVERGED,
                    "pins %d and %d are %.6g m apart, but the inextensible cloth between them "
                    "reaches only %.6g m; keep them closer, or allow more strain",
                    ids[layout->index_of[a]], ids[layout->index_of[b]], apart, distance[b]);
        }
    }
    return WEFT_OK;
}
