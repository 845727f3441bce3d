/* Accounts for the momentum that particles exchange with colliders and pins in a step: through
 * forces, which the integrator weighs as it does all others, and through each correction after it.
 * Only the last step of an advance is reported. So an explicit method leaves its earlier ones out,
 * but an implicit one cannot, since the world may fall asleep after any. */
#ifndef WEFT_WORLD_IMPULSES_H
#define WEFT_WORLD_IMPULSES_H

#include "world/step.h"

/* Before a try. */
void weft_watch_reactions(const weft_step *step, const weft_schedule *schedule);

/* As weft_system's integrand: the forces, as model/reactions.h lists them. */
void weft_find_reactions(const weft_step *step, weft_point at, bool is_solution, vec3 *forces);

/* Once a try is accepted. Returns the list that its corrections add to, or NULL if it is left out.
 */
vec3 *weft_count_step_impulses(const weft_step *step, const weft_schedule *schedule);

/* After a projection that has moved something, and stands. */
void weft_count_projection_impulses(const weft_step *step);

/* Between the state and its working copy. The second is false without memory. */
void weft_load_past_reactions(weft_cache *cache, const weft_state *state);
bool weft_reserve_reactions(const weft_cache *cache, weft_state *state);
void weft_store_reactions(const weft_cache *cache, weft_state *state);

#endif
