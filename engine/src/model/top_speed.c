#include "model/top_speed.h"

/* m/s: stitches close, and contacts that start too deep are eased out, no faster than this. */
static const double SETTLING_SPEED = 1;

double weft_top_wind_speed(const weft_model *model) {
    const weft_wind *wind = &model->wind;
    const double eddies = sqrt(2.0 * WEFT_AIR_WAVES) * wind->turbulence_strength; /* all in phase */
    if (!wind->enabled) return 0;
    return vec3_length(vec3_from(wind->velocity)) * (1 + wind->gust_strength + eddies);
}

/* m: how far from a point the particles were made. */
static double reach_from(const weft_model *model, vec3 point) {
    double reach = 0;
    for (int32_t i = 0; i < model->particle_count; i++)
        reach = fmax(reach, vec3_distance(model->particles[i].home, point));
    return reach;
}

static double top_speed_of_keys(const weft_motion *motion, double radius) {
    double top = 0;
    for (int32_t i = 1; i < motion->key_count; i++) {
        const weft_motion_key *from = &motion->keys[i - 1], *to = &motion->keys[i];
        const double shift = vec3_distance(vec3_from(from->translate), vec3_from(to->translate));
        const double turn = vec3_distance(vec3_from(from->rotate), vec3_from(to->rotate));
        top = fmax(top, (shift + radius * turn * M_PI / 180) / (to->time - from->time));
    }
    return top;
}

/* Where it meets the particles. Keys turn about `center`. */
static double top_speed_of_motion(const weft_model *model, const weft_motion *motion, vec3 center) {
    switch (motion->kind) {
    case WEFT_MOTION_NONE: break;
    case WEFT_MOTION_VELOCITY: return vec3_length(vec3_from(motion->velocity));
    case WEFT_MOTION_SINE:
        return 2 * M_PI * vec3_length(vec3_from(motion->amplitude)) / motion->period;
    case WEFT_MOTION_SPIN: return fabs(motion->rate) * reach_from(model, vec3_from(motion->center));
    case WEFT_MOTION_KEYS: return top_speed_of_keys(motion, reach_from(model, center));
    }
    return 0;
}

static double top_speed_of_deformation(const weft_collider_record *collider,
                                       const weft_collider_move *move) {
    const weft_collider_source *source = collider->surface.source;
    if (!source) return 0;
    /* A lead-in peaks at 3/2 of its mean speed, and an arc is up to pi/2 of its chord. */
    const double lead_in = collider->shape.lead_in;
    const double leading = lead_in > 0 ? 0.75 * M_PI * source->timeline.lead_gap / lead_in : 0;
    if (!move->of_vertices.is_scheduled) return fmax(source->timeline.top_speed, leading);
    const int32_t count = source->mesh.vertex_count;
    double farthest = 0;
    for (int32_t i = 0; i < count; i++)
        farthest = fmax(farthest, vec3_distance(move->ends[i], move->ends[count + i]));
    return farthest / (move->of_vertices.arrival - move->of_vertices.departure);
}

static double top_speed_of_pose(const weft_model *model, const weft_collider_move *move,
                                vec3 center) {
    if (!move->of_pose.is_scheduled) return 0;
    const double turn = vec3_length(weft_rotation_vector(
        mat3_multiply(move->to.rotation, mat3_transpose(move->from.rotation))));
    return (vec3_distance(move->from.shift, move->to.shift) + turn * reach_from(model, center)) /
           (move->of_pose.arrival - move->of_pose.departure);
}

double weft_top_driving_speed(const weft_model *model, const weft_state *state) {
    double top = 0;
    for (int32_t i = 0; i < model->drive_count; i++) {
        const weft_drive *drive = &model->drives[i];
        top = fmax(top, top_speed_of_motion(model, &drive->motion, state->drive_centers[i]));
        if (drive->copy.source) top = fmax(top, drive->copy.source->timeline.top_speed);
    }
    for (int32_t c = 0; c < model->collider_count; c++) {
        const weft_collider_record *collider = &model->colliders[c];
        const vec3 center = vec3_from(collider->shape.point);
        top = fmax(top, SETTLING_SPEED + top_speed_of_deformation(collider, &state->moves[c]) +
                            top_speed_of_motion(model, &collider->motion, center) +
                            top_speed_of_pose(model, &state->moves[c], center));
    }
    for (int32_t c = 0; c < model->cloth_count; c++) {
        const weft_cloth_record *cloth = &model->cloths[c];
        if (cloth->stitch_count > 0 || weft_collides_with_cloth(&cloth->material))
            top = fmax(top, SETTLING_SPEED);
    }
    return top;
}
