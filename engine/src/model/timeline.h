/* The span of a collider's cache or clip, how fast it moves, and where it is at a time. */
#ifndef WEFT_MODEL_TIMELINE_H
#define WEFT_MODEL_TIMELINE_H

#include "model/posing.h"
#include "weft/collider.h"

/* Each length is that of the vertex that goes furthest. All zero for a mesh with no animation. */
typedef struct weft_timeline {
    double start, end;      /* s: of the first and the last key */
    double top_speed;       /* m/s */
    double lead_gap;        /* m: from the mesh as it stands to the first frame */
    double loop_gap;        /* m: from the last frame to the first */
    double closing;         /* s: that a loop takes over that gap, or 0 if there is next to none */
    double jump, jump_time; /* m and s: the first jump between two keys that matters, or 0 */
} weft_timeline;

struct weft_collider_source;

/* Of a source that has all but its timeline. False without memory. */
bool weft_survey_timeline(weft_timeline *timeline, const struct weft_collider_source *source,
                          weft_arena *scratch);

/* One that is `held` is in the preroll, where only the lead-in moves it. */
weft_playhead weft_playhead_at(const weft_timeline *timeline, const weft_collider *collider,
                               double time, bool held);

#endif
