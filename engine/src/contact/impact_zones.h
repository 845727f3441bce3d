/* The fail-safe, after Bridson, Fedkiw and Anderson (2002). Contact forces nearly always leave a
 * step whose straight paths are clear, but Newton may have stopped early. This proves every path
 * clear, and first changes the ends of those that are not, by as little as it can:
 *
 * 1. It pushes the pairs that collide apart, along their normals and by their masses. A mesh
 *    collider that yields is pushed instead of its cloth.
 * 2. If impacts remain, it gathers their points into impact zones (Provot 1997), and brings each
 *    zone's motion nearer to its mean, at last all the way. A zone that moves as one keeps its
 *    distances, so this ends.
 *
 * Both keep the momentum, so that a step that is cut short is never slow motion. */
#ifndef WEFT_CONTACT_IMPACT_ZONES_H
#define WEFT_CONTACT_IMPACT_ZONES_H

#include "contact/broad_phase.h"
#include "contact/pinches.h"

typedef struct weft_impact_report {
    bool moved;    /* some cloth */
    bool pins_lag; /* a pin is short of its target */
    bool gave_up;  /* a collider had to yield where it is not pinching */
    bool pinched;  /* a collider left some cloth no way out, and its true surface goes through it */
    vec3 pinch;    /* where */
} weft_impact_report;

typedef struct weft_impact_zones {
    weft_broad_phase *broad_phase;
    const weft_pinches *pinches;
    const bool *tangled; /* [point] */
    weft_pair_list impacts;
    struct weft_push *pushes;
    size_t push_count, push_capacity;
    bool *moved;      /* [point] since the last search */
    bool *dented;     /* [point] of a collider: a push has made it give way in this step */
    int32_t *parents; /* [point]: the zones, as sets */
    struct weft_zone *zones;
    vec3 *reactions; /* kg m: to the last changes, as model/reactions.h lists them */
} weft_impact_zones;

/* False without memory; release it either way. */
bool weft_impact_zones_create(weft_impact_zones *zones, weft_arena *arena,
                              weft_broad_phase *broad_phase, const weft_pinches *pinches,
                              const bool *tangled);
void weft_impact_zones_release(weft_impact_zones *zones);

/* Changes the paths' `end`. */
weft_impact_report weft_resolve_impacts(weft_impact_zones *zones);

#endif
