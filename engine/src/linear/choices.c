#include "linear/choices.h"

#include <string.h>

/* A coupling is weak where it is under this fraction of the vertex's fifth stiffest. Five hold a
 * vertex of a sheet firmly, on an edge too. */
static const float WEAK_FRACTION = 0.25F;
enum { FIRM_COUPLINGS = 5 };

bool weft_reserve_choices(weft_solver_choices *to, const weft_solver_choices *from) {
    return WEFT_RESERVE(to->couplings, to->coupling_capacity, from->coupling_count) &&
           WEFT_RESERVE(to->contacts, to->contact_capacity, from->contact_count);
}

bool weft_copy_choices(weft_solver_choices *to, const weft_solver_choices *from) {
    if (!weft_reserve_choices(to, from)) return false;
    weft_solver_choices copy = *from;
    copy.couplings = to->couplings;
    copy.coupling_capacity = to->coupling_capacity;
    copy.contacts = to->contacts;
    copy.contact_capacity = to->contact_capacity;
    WEFT_COPY_ITEMS(copy.couplings, from->couplings, from->coupling_count);
    WEFT_COPY_ITEMS(copy.contacts, from->contacts, from->contact_count);
    *to = copy;
    return true;
}

void weft_release_choices(weft_solver_choices *choices) {
    weft_free(choices->couplings);
    weft_free(choices->contacts);
    *choices = (weft_solver_choices){0};
}

bool weft_choices_share_analysis(const weft_solver_choices *a, const weft_solver_choices *b) {
    const weft_fallbacks *first = &a->fallbacks, *second = &b->fallbacks;
    return first->cautious == second->cautious &&
           first->double_precision == second->double_precision &&
           first->whole_matrix == second->whole_matrix && first->cholmod == second->cholmod &&
           (a->room.refused > 0) == (b->room.refused > 0) &&
           a->coupling_count == b->coupling_count && a->contact_count == b->contact_count &&
           WEFT_SAME_ITEMS(a->couplings, b->couplings, a->coupling_count) &&
           WEFT_SAME_ITEMS(a->contacts, b->contacts, a->contact_count);
}

void weft_forget_pattern(weft_solver_choices *choices) {
    choices->coupling_count = choices->contact_count = 0;
    choices->solves_until_review = choices->wasted = 0;
    choices->has_analysis = false;
    choices->room = (weft_room){0};
}

static float weak_threshold(const weft_pattern *pattern, int32_t row) {
    float stiffest[FIRM_COUPLINGS] = {0};
    for (int32_t e = pattern->graph.start[row]; e < pattern->graph.start[row + 1]; e++) {
        float stiffness = pattern->stiffness[e];
        if (!isfinite(stiffness)) continue;
        for (int32_t i = 0; i < FIRM_COUPLINGS; i++) {
            const float displaced = fminf(stiffness, stiffest[i]);
            stiffest[i] = fmaxf(stiffness, stiffest[i]);
            stiffness = displaced;
        }
    }
    return WEAK_FRACTION * stiffest[FIRM_COUPLINGS - 1];
}

bool weft_classify_couplings(const weft_pattern *pattern, uint8_t *couplings) {
    const weft_graph *graph = &pattern->graph;
    float *threshold = weft_allocate(graph->count, sizeof *threshold);
    if (!threshold) return false;
    for (int32_t row = 0; row < graph->count; row++) threshold[row] = weak_threshold(pattern, row);
    memset(couplings, WEFT_COUPLING_FIRM, pattern->upper_count);
    for (int32_t row = 0; row < graph->count; row++)
        for (int32_t e = graph->start[row]; e < graph->start[row + 1]; e++) {
            const int32_t column = graph->neighbor[e];
            const float stiffness = pattern->stiffness[e];
            if (column < row || stiffness > fminf(threshold[row], threshold[column])) continue;
            couplings[pattern->slot[e]] =
                stiffness == WEFT_NEGLIGIBLE ? WEFT_COUPLING_NEGLIGIBLE : WEFT_COUPLING_WEAK;
        }
    weft_free(threshold);
    return true;
}
