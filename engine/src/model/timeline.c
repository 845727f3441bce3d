#include "model/timeline.h"

#include "model/mesh_collider.h"

#include <float.h>

/* Of a mesh's diagonal: a gap or a jump that cloth does not feel. */
static const double UNFELT = 1e-3;

/* A clip is surveyed at these times, and at two more for each key of its fullest channel. */
enum { FEWEST_TIMES = 64 };

static double distance_of_samples(const weft_collider_source *source, int32_t a, int32_t b) {
    double square = 0;
    for (int32_t i = 0; i < source->cache.point_count; i++) {
        const vec3 from = a < 0 ? source->points[i] : weft_cached_point(source, a, i);
        const vec3 move = vec3_subtract(weft_cached_point(source, b, i), from);
        square = fmax(square, vec3_dot(move, move));
    }
    return sqrt(square);
}

/* A loop closes in whole samples, as one that was exported without its last frame does in one. */
static void survey_cache(weft_timeline *timeline, const weft_collider_source *source) {
    const int32_t last = source->cache.sample_count - 1;
    double longest = 0;
    for (int32_t k = 0; k < last; k++)
        longest = fmax(longest, distance_of_samples(source, k, k + 1));
    timeline->end = last / source->cache.fps;
    timeline->top_speed = longest * source->cache.fps;
    timeline->lead_gap = distance_of_samples(source, -1, 0);
    timeline->loop_gap = distance_of_samples(source, last, 0);
    if (timeline->loop_gap > UNFELT * source->size)
        timeline->closing = fmax(round(timeline->loop_gap / longest), 1) / source->cache.fps;
}

/* The vertices that stand for all: the one that each joint and each morph target moves most. */
typedef struct probes {
    const weft_collider_source *source;
    int32_t count;
    int32_t *vertices;
} probes;

static bool choose_probes(probes *chosen, weft_arena *scratch) {
    const weft_rig *rig = &chosen->source->rig.arrays;
    chosen->count = rig->joint_count + rig->target_count;
    chosen->vertices = WEFT_NEW(scratch, int32_t, chosen->count);
    double *levers = WEFT_NEW(scratch, double, chosen->count);
    if (scratch->failed) return false;
    for (int32_t i = 0; i < rig->influence_count; i++) {
        const weft_influence *each = &rig->influences[i];
        const vec3 arm = weft_apply_rows(rig->inverse_binds + 12 * (ptrdiff_t)each->joint,
                                         vec3_from(rig->positions + 3 * (ptrdiff_t)each->vertex));
        const double lever = each->weight * vec3_length(arm);
        if (lever < levers[each->joint]) continue;
        levers[each->joint] = lever;
        chosen->vertices[each->joint] = each->vertex;
    }
    for (int32_t i = 0; i < rig->offset_count; i++) {
        const int32_t probe = rig->joint_count + rig->offsets[i].target;
        const double lever = vec3_length(vec3_from(rig->offsets[i].offset));
        if (lever < levers[probe]) continue;
        levers[probe] = lever;
        chosen->vertices[probe] = rig->offsets[i].vertex;
    }
    return true;
}

static double distance_of_poses(const probes *chosen, weft_playhead a, weft_playhead b) {
    weft_posing from, to;
    weft_start_posing(&from, &chosen->source->rig, a, 0);
    weft_start_posing(&to, &chosen->source->rig, b, 0);
    double furthest = 0;
    for (int32_t i = 0; i < chosen->count; i++) {
        const double distance = vec3_distance(weft_posed_vertex(&from, chosen->vertices[i]),
                                              weft_posed_vertex(&to, chosen->vertices[i]));
        furthest = isnan(distance) ? (double)INFINITY : fmax(furthest, distance);
    }
    return furthest * chosen->source->mesh.scale;
}

static double distance_of_times(const probes *chosen, double a, double b) {
    return distance_of_poses(chosen, (weft_playhead){.time = a}, (weft_playhead){.time = b});
}

/* At a key that steps, or that has the time of the one before it. */
static void find_jump(weft_timeline *timeline, const probes *chosen, const weft_channel *channel) {
    const ptrdiff_t width = weft_key_width(channel);
    for (int32_t k = 1; k < channel->key_count; k++) {
        const double time = channel->times[k], instant = 2 * (double)FLT_EPSILON * fabs(time);
        if (timeline->jump > 0 && time >= timeline->jump_time) return;
        if ((channel->interpolation != WEFT_INTERPOLATION_STEP && time > channel->times[k - 1]) ||
            WEFT_SAME_ITEMS(channel->values + k * width, channel->values + (k - 1) * width, width))
            continue;
        const double jump = distance_of_times(chosen, time - instant, time + instant);
        if (jump <= UNFELT * chosen->source->size) continue;
        timeline->jump = jump;
        timeline->jump_time = time;
    }
}

static void survey_clip(weft_timeline *timeline, const probes *chosen) {
    const weft_rig *rig = &chosen->source->rig.arrays;
    int64_t most_keys = 0;
    for (int32_t i = 0; i < rig->channel_count; i++) {
        const weft_channel *channel = &rig->channels[i];
        const double first = channel->times[0], last = channel->times[channel->key_count - 1];
        timeline->start = i == 0 ? first : fmin(timeline->start, first);
        timeline->end = i == 0 ? last : fmax(timeline->end, last);
        if (channel->key_count > most_keys) most_keys = channel->key_count;
        find_jump(timeline, chosen, channel);
    }
    const int64_t count = FEWEST_TIMES + 2 * most_keys;
    const double interval = (timeline->end - timeline->start) / (double)count;
    for (int64_t k = 0; interval > 0 && k < count; k++) {
        const double time = timeline->start + (double)k * interval;
        timeline->top_speed =
            fmax(timeline->top_speed, distance_of_times(chosen, time, time + interval) / interval);
    }
    timeline->lead_gap =
        distance_of_poses(chosen, (weft_playhead){.blend = 1, .to_rest = true}, (weft_playhead){0});
    timeline->loop_gap = distance_of_times(chosen, timeline->end, timeline->start);
    if (timeline->loop_gap > UNFELT * chosen->source->size && timeline->top_speed > 0)
        timeline->closing = timeline->loop_gap / timeline->top_speed;
}

bool weft_survey_timeline(weft_timeline *timeline, const weft_collider_source *source,
                          weft_arena *scratch) {
    *timeline = (weft_timeline){0};
    if (source->cache.sample_count > 0) survey_cache(timeline, source);
    if (!weft_has_rig(source)) return true;
    probes chosen = {.source = source};
    if (!choose_probes(&chosen, scratch)) return false;
    survey_clip(timeline, &chosen);
    return true;
}

/* It starts and ends at rest, by the cubic 3 u^2 - 2 u^3. */
static weft_playhead leading_in(double lead_in, double time) {
    if (lead_in == 0 || time >= 0) return (weft_playhead){0};
    const double u = fmin(-time / lead_in, 1);
    return (weft_playhead){
        .blend = u * u * (3 - 2 * u), .blend_rate = -6 * u * (1 - u) / lead_in, .to_rest = true};
}

weft_playhead weft_playhead_at(const weft_timeline *timeline, const weft_collider *collider,
                               double time, bool held) {
    if (held) return leading_in(collider->lead_in, time);
    const double period = timeline->end - timeline->start + timeline->closing;
    if (!collider->loop || time <= timeline->end || !(period > 0))
        return (weft_playhead){.time = time, .pace = 1};
    const double past_end = fmod(time - timeline->end, period);
    if (past_end >= timeline->closing)
        return (weft_playhead){.time = timeline->start + past_end - timeline->closing, .pace = 1};
    return (weft_playhead){.time = timeline->end,
                           .blend = past_end / timeline->closing,
                           .blend_rate = 1 / timeline->closing};
}
