#include "viewer/hand.h"

static weft_pull pull_of(const viewer_hand *hand, const weft_world *scene) {
    weft_pull pull = WEFT_PULL_INIT;
    if (hand->grip == GRIP_PULL) {
        pull.enabled = true;
        pull.particle = hand->particle;
        vec3_store(hand->position, pull.position);
    } else {
        weft_world_get_pull(scene, &pull);
    }
    return pull;
}

static weft_probe probe_of(const viewer_hand *hand, const weft_world *scene) {
    weft_probe probe = WEFT_PROBE_INIT;
    weft_world_get_probe(scene, &probe);
    if (hand->probe_radius > 0) {
        probe.enabled = true;
        probe.radius = hand->probe_radius;
        vec3_store(hand->probe_position, probe.position);
    }
    return probe;
}

weft_status hand_apply(const viewer_hand *hand, const weft_world *scene, weft_world *world,
                       weft_error *error) {
    const weft_pull pull = pull_of(hand, scene);
    const weft_probe probe = probe_of(hand, scene);
    const weft_status status = weft_world_set_pull(world, &pull, error);
    return status == WEFT_OK ? weft_world_set_probe(world, &probe, error) : status;
}

weft_status hand_carry_pin(const viewer_hand *hand, weft_world *world, weft_error *error) {
    if (hand->grip != GRIP_PIN) return WEFT_OK;
    double position[3];
    vec3_store(hand->position, position);
    return weft_world_move_pin(world, hand->particle, position, error);
}
