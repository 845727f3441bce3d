/* The host's moves of colliders, and the forces on them and on pins, as sections of a checkpoint.
 */
#include "world/poses.h"
#include "world/state_archive.h"

/* The times of one that is not scheduled are infinite. */
static void archive_travel(weft_archive *archive, weft_travel *travel) {
    double times[2] = {travel->departure, travel->arrival};
    if (!travel->is_scheduled) times[0] = times[1] = INFINITY;
    weft_archive_doubles(archive, times, 2);
    if (archive->reading && isfinite(times[1])) *travel = (weft_travel){true, times[0], times[1]};
}

static void archive_move(weft_archive *archive, weft_collider_move *move, size_t vertices) {
    bool moves = move->ends != NULL;
    weft_archive_flag(archive, &moves);
    if (archive->reading) {
        weft_free(move->ends);
        move->ends = moves ? weft_allocate(2 * vertices, sizeof(vec3)) : NULL;
        move->of_vertices = (weft_travel){0};
    }
    if (!moves || !weft_archive_allocated(archive, move->ends != NULL) || !move->ends) return;
    archive_travel(archive, &move->of_vertices);
    for (size_t i = 0; i < 2 * vertices; i++) weft_archive_vector(archive, &move->ends[i]);
}

void weft_archive_moves(weft_archive *archive, weft_state *state, const weft_model *model) {
    if (!weft_archive_section(archive, "TRAV", true)) return;
    for (int32_t c = 0; c < model->collider_count; c++) {
        const weft_collider_source *source = model->colliders[c].surface.source;
        if (source && source->cache.sample_count == 0)
            archive_move(archive, &state->moves[c], source->mesh.vertex_count);
    }
}

static void archive_placement(weft_archive *archive, weft_placement *placement) {
    weft_archive_doubles(archive, placement->rotation.at, 9);
    weft_archive_vector(archive, &placement->shift);
    weft_archive_require(archive, weft_is_rotation(placement->rotation, 1e-9) &&
                                      isfinite(vec3_length(placement->shift)));
}

/* Without it, no collider has been posed. */
void weft_archive_poses(weft_archive *archive, weft_state *state, const weft_model *model) {
    bool any = false;
    for (int32_t c = 0; c < model->collider_count; c++) {
        weft_collider_move *move = &state->moves[c];
        any |= move->is_posed;
        if (archive->reading)
            *move = (weft_collider_move){.ends = move->ends, .of_vertices = move->of_vertices};
    }
    if ((!any && !archive->reading) || !weft_archive_section(archive, "POSE", false)) return;
    for (int32_t c = 0; c < model->collider_count; c++) {
        weft_collider_move *move = &state->moves[c];
        weft_archive_flag(archive, &move->is_posed);
        if (!move->is_posed) continue;
        archive_placement(archive, &move->from);
        archive_placement(archive, &move->to);
        archive_travel(archive, &move->of_pose);
        weft_archive_require(archive, !move->of_pose.is_scheduled ||
                                          move->of_pose.departure < move->of_pose.arrival);
    }
}

void weft_archive_reactions(weft_archive *archive, weft_state *state, const weft_model *model) {
    if (archive->reading) {
        state->past_reaction_count = 0;
        state->lacks_reactions = true;
    }
    if ((state->lacks_reactions && !archive->reading) ||
        !weft_archive_section(archive, "LOAD", false))
        return;
    state->lacks_reactions = false;
    for (int32_t c = 0; c < model->collider_count; c++) {
        weft_archive_vector(archive, &state->reactions[c].force);
        weft_archive_vector(archive, &state->reactions[c].torque);
    }
    for (int32_t i = 0; i < model->particle_count; i++)
        if (weft_is_pin(&model->particles[i]))
            weft_archive_vector(archive, &state->particles[i].reaction);
    for (size_t i = 0; i < state->contacts.count; i++)
        weft_archive_vector(archive, &state->contacts.items[i].force);
    size_t count = state->past_reaction_count;
    weft_archive_count(archive, &count, sizeof *state->past_reactions);
    if (!weft_archive_allocated(
            archive, WEFT_RESERVE(state->past_reactions, state->capacity.past_reactions, count)))
        return;
    state->past_reaction_count = count;
    weft_archive_doubles(archive, state->past_reactions, count);
}
