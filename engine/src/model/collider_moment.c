#include "model/collider_moment.h"

/* Of the way between two shapes: a time that is only this far past one is on it, but for rounding.
 */
static const double SLACK = 1e-7;

/* s: a rig's velocity is its move over so long. */
static const double INSTANT = 1e-7;

/* `progress` counts shapes from the first, of which `last` follow it at `rate` a second. */
static void find_leg(weft_collider_moment *moment, double progress, int32_t last, double rate) {
    const double leg = fmax(fmin(ceil(progress - SLACK), last) - 1, 0);
    moment->samples[0] = (int32_t)leg;
    moment->samples[1] = last > 0 ? moment->samples[0] + 1 : 0;
    moment->share = fmax(fmin(progress - leg, 1), 0);
    moment->rate = progress >= 0 && progress <= last + SLACK ? rate : 0;
}

static void play_cache(weft_collider_moment *moment, weft_playhead at) {
    const weft_point_cache *cache = &moment->source->cache;
    if (at.to_rest) {
        moment->to = moment->source->points;
    } else if (at.blend_rate > 0) {
        moment->samples[0] = cache->sample_count - 1;
    } else {
        find_leg(moment, at.time * cache->fps, cache->sample_count - 1, at.pace * cache->fps);
        return;
    }
    moment->share = at.blend;
    moment->rate = at.blend_rate;
}

static void follow_travel(weft_collider_moment *moment, weft_travel travel, double time) {
    const double span = travel.arrival - travel.departure;
    if (travel.is_scheduled) find_leg(moment, (time - travel.departure) / span, 1, 1 / span);
}

static weft_pose between_poses(const weft_collider_move *move, vec3 center, double time) {
    weft_collider_moment leg = {0};
    follow_travel(&leg, move->of_pose, time);
    const weft_placement *from = &move->from, *to = &move->to;
    const vec3 way = vec3_subtract(to->shift, from->shift);
    const vec3 turn =
        weft_rotation_vector(mat3_multiply(to->rotation, mat3_transpose(from->rotation)));
    weft_pose pose = {to->rotation, center, to->shift, vec3_scale(leg.rate, way),
                      vec3_scale(leg.rate, turn)};
    if (leg.share == 1) return pose;
    pose.rotation = mat3_multiply(
        weft_rotation_about(vec3_unit(turn), leg.share * vec3_length(turn)), from->rotation);
    pose.shift = vec3_add_scaled(from->shift, leg.share, way);
    return pose;
}

weft_pose weft_collider_pose_at(const weft_collider_record *collider,
                                const weft_collider_move *move, double time, bool held) {
    const weft_collider *shape = &collider->shape;
    vec3 center = vec3_from(shape->point);
    if (shape->shape == WEFT_SHAPE_CAPSULE)
        center = vec3_scale(0.5, vec3_add(center, vec3_from(shape->end)));
    const weft_pose carried = weft_pose_unless_held(&collider->motion, center, time, held);
    if (!move || !move->is_posed) return carried;
    const weft_pose placed = between_poses(move, center, time);
    return weft_compose_poses(&carried, &placed);
}

weft_collider_moment weft_collider_at(const weft_collider_record *collider,
                                      const weft_collider_move *move, double time, bool held) {
    const weft_collider *shape = &collider->shape;
    const weft_collider_source *source = collider->surface.source;
    weft_collider_moment moment = {.pose = weft_collider_pose_at(collider, move, time, held),
                                   .source = source};
    if (!source) return moment;
    if (weft_has_rig(source)) {
        moment.playhead = weft_playhead_at(&source->timeline, shape, time, held);
    } else if (source->cache.sample_count > 0) {
        play_cache(&moment, weft_playhead_at(&source->timeline, shape, time, held));
    } else if (move && move->ends) {
        moment.from = move->ends;
        moment.to = move->ends + source->mesh.vertex_count;
        follow_travel(&moment, move->of_vertices, time);
    } else {
        moment.from = moment.to = source->points;
    }
    return moment;
}

void weft_remember_joints(weft_collider_moment *moment, weft_joint_memo *memo) {
    if (!moment->source || !weft_has_rig(moment->source)) return;
    weft_start_posing(&memo->now, &moment->source->rig, moment->playhead, 0);
    weft_start_posing(&memo->before, &moment->source->rig, moment->playhead, -INSTANT);
    moment->memo = memo;
}

/* Before any motion. `way` is what it goes at the moment's rate. */
static vec3 between_shapes(const weft_collider_moment *moment, int32_t vertex, vec3 *way) {
    const vec3 from = moment->from ? moment->from[vertex]
                                   : weft_cached_point(moment->source, moment->samples[0], vertex);
    const vec3 to = moment->to ? moment->to[vertex]
                               : weft_cached_point(moment->source, moment->samples[1], vertex);
    *way = vec3_subtract(to, from);
    return moment->share == 1 ? to : vec3_add_scaled(from, moment->share, *way);
}

/* Before any motion: now, or an instant before. */
static vec3 on_rig(const weft_collider_moment *moment, int32_t vertex, bool before) {
    weft_posing own, *posing = &own;
    if (moment->memo)
        posing = before ? &moment->memo->before : &moment->memo->now;
    else
        weft_start_posing(&own, &moment->source->rig, moment->playhead, before ? -INSTANT : 0);
    return weft_placed_point(moment->source, weft_posed_vertex(posing, vertex));
}

vec3 weft_collider_position(const weft_collider_moment *moment, int32_t vertex) {
    vec3 way;
    return weft_pose_apply(&moment->pose, weft_has_rig(moment->source)
                                              ? on_rig(moment, vertex, false)
                                              : between_shapes(moment, vertex, &way));
}

weft_moving_point weft_collider_vertex(const weft_collider_moment *moment, int32_t vertex) {
    const bool has_rig = weft_has_rig(moment->source);
    vec3 way = {0};
    const vec3 own = has_rig ? on_rig(moment, vertex, false) : between_shapes(moment, vertex, &way);
    if (has_rig) way = vec3_subtract(own, on_rig(moment, vertex, true));
    const vec3 x = weft_pose_apply(&moment->pose, own);
    return (weft_moving_point){x, vec3_add_scaled(weft_pose_velocity(&moment->pose, x),
                                                  has_rig ? 1 / INSTANT : moment->rate,
                                                  mat3_apply(moment->pose.rotation, way))};
}

void weft_place_mesh_collider(const weft_collider_record *collider,
                              const weft_collider_moment *moment, vec3 *positions) {
    weft_collider_moment own = *moment;
    weft_joint_memo memo;
    weft_remember_joints(&own, &memo);
    for (int32_t i = 0; i < collider->surface.vertex_count; i++)
        positions[i] = weft_collider_position(&own, moment->source->origins[i]);
}
