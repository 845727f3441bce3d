/* Gives contacts their barriers, the tangents that Newton works with, and their friction. */
#ifndef WEFT_CONTACT_LOADS_H
#define WEFT_CONTACT_LOADS_H

#include "contact/contacts.h"
#include "contact/pinches.h"

typedef struct weft_loads {
    weft_contacts *contacts;
    const weft_pinches *pinches;
    weft_cached_pairs cache; /* as the last step left it */
    double *pressures;       /* [row] m/s^2: the largest that it bore then */
    vec3 *normals;           /* [row]: of that contact, or 0 */
    double step;             /* s */
    struct weft_load_tally *tallies;
    size_t tally_capacity;
} weft_loads;

/* False without memory; release it either way. */
bool weft_loads_create(weft_loads *loads, weft_arena *arena, weft_contacts *contacts,
                       const weft_pinches *pinches);
void weft_loads_release(weft_loads *loads);

/* Comes before the contacts of a step of h, which is 0 for those of an instant. */
void weft_begin_loads(weft_loads *loads, double h);

/* Completes the contacts' `next`. Returns how many differ from `now` by enough to solve again. */
int32_t weft_find_loads(weft_loads *loads, bool solved, bool is_swinging);

/* What the last step left of this contact, or NULL. */
const weft_cached_pair *weft_find_cached_pair(const weft_loads *loads, const weft_contact *contact);

/* Out of a start that is deeper than the last load explains. A converged step leaves every contact
 * on the border to that, so a derivative must stay on one side. */
typedef enum weft_easing { WEFT_EASED_IF_DEEP, WEFT_NEVER_EASED, WEFT_ALWAYS_EASED } weft_easing;

/* Completes one contact as Newton would leave it at the paths' end, where its load and its depth
 * agree. `most` is the cap of its pinch. */
void weft_load_exactly(const weft_loads *loads, const weft_cached_pair *cached, double most,
                       weft_easing easing, weft_contact *contact);

/* Replaces the cache by the contacts that have a load at these positions, and the rows' pressures
 * and normals by theirs. */
void weft_cache_loads(weft_loads *loads, const vec3 *positions);

#endif
