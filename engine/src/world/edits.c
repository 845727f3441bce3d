/* What an edit costs the state. */
#include "world/world.h"

/* After these, earlier steps do not lead up to the next. */
static const weft_edits DISCONTINUITIES = WEFT_EDIT_ALL & ~(WEFT_EDIT_TOPOLOGY | WEFT_EDIT_THREADS);

/* These may change the energy, or how stiff the stiffest mode is. */
static const weft_edits OF_PHYSICS = WEFT_EDIT_TOPOLOGY | WEFT_EDIT_PARTICLES | WEFT_EDIT_SPRINGS |
                                     WEFT_EDIT_MATERIALS | WEFT_EDIT_COLLIDERS | WEFT_EDIT_FORCES |
                                     WEFT_EDIT_PHASE;

void weft_stamp_revisions(weft_world *world, weft_edits edits) {
    static atomic_uint_least64_t latest;
    const uint64_t revision = atomic_fetch_add(&latest, 1) + 1;
    for (int32_t bit = 0; bit < WEFT_EDIT_KINDS; bit++)
        if (edits >> bit & 1) world->revisions[bit] = revision;
}

weft_edits weft_edits_apart(const weft_world *a, const weft_world *b) {
    weft_edits edits = 0;
    for (int32_t bit = 0; bit < WEFT_EDIT_KINDS; bit++)
        if (a->revisions[bit] != b->revisions[bit]) edits |= 1U << bit;
    return edits;
}

void weft_note_edits(weft_world *world, weft_edits edits) {
    weft_state *state = &world->state;
    if (edits & ~WEFT_EDIT_THREADS) state->rest = (weft_rest){0};
    if (edits & DISCONTINUITIES) {
        state->history = (weft_history){0};
        state->has_acceleration = false;
    }
    if (edits & (WEFT_EDIT_PHASE | WEFT_EDIT_PARTICLES | WEFT_EDIT_METHOD))
        state->history_count = 0;

    if (edits & (WEFT_EDIT_TOPOLOGY | WEFT_EDIT_METHOD))
        weft_forget_pattern(&state->solver);
    else if (edits & (WEFT_EDIT_PARTICLES | WEFT_EDIT_SPRINGS | WEFT_EDIT_MATERIALS))
        state->solver.solves_until_review = WEFT_SOLVES_BEFORE_REVIEW;

    if (edits & (WEFT_EDIT_TOPOLOGY | WEFT_EDIT_PHASE | WEFT_EDIT_PARTICLES | WEFT_EDIT_COLLIDERS |
                 WEFT_EDIT_METHOD))
        state->was_edited = true;
    if (edits & (OF_PHYSICS | WEFT_EDIT_POINTER)) state->budget.is_open = false;
    if (edits & (OF_PHYSICS | WEFT_EDIT_METHOD | WEFT_EDIT_STEP_SIZE)) state->has_rates = false;
    if (edits & WEFT_EDIT_METHOD)
        state->warnings &= ~(uint32_t)(WEFT_WARNED_OF_GAIN | WEFT_WARNED_OF_EXPLICIT_CLOTH);

    weft_stamp_revisions(world, edits);
    world->stale |= edits;
    world->offload.edits |= edits;
}
