/* A state as the sections of a checkpoint. A reader fills a state that has room for the model, and
 * a failure may leave it half read. */
#ifndef WEFT_WORLD_STATE_ARCHIVE_H
#define WEFT_WORLD_STATE_ARCHIVE_H

#include "core/archive.h"
#include "world/cache.h"

/* Writes it and changes nothing, or reads it. */
void weft_archive_state(weft_archive *archive, weft_state *state, const weft_model *model);

/* Whether a state that was read has the history that the cache's integrator needs, and choices that
 * its solver can take. */
bool weft_state_suits(const weft_state *state, const weft_cache *cache);

/* version_1.c. It leaves the cache's working copy undefined. The integrator's history is read only
 * if the world `steps_alike`. */
void weft_read_version_1(weft_archive *archive, weft_state *state, weft_cache *cache,
                         bool steps_alike);

/* The fields that both versions have. */
void weft_archive_stats(weft_archive *archive, weft_stats *stats);
void weft_archive_time(weft_archive *archive, double *time, const weft_model *model);
void weft_archive_fallbacks(weft_archive *archive, weft_fallbacks *fallbacks);
void weft_archive_history(weft_archive *archive, weft_history *history);

/* contact_archive.c */
void weft_archive_contacts(weft_archive *archive, weft_contact_cache *contacts,
                           const weft_model *model);
void weft_archive_solid_contacts(weft_archive *archive, weft_solid_contacts *contacts,
                                 int32_t colliders);

/* collider_archive.c */
void weft_archive_poses(weft_archive *archive, weft_state *state, const weft_model *model);
void weft_archive_reactions(weft_archive *archive, weft_state *state, const weft_model *model);
void weft_archive_moves(weft_archive *archive, weft_state *state, const weft_model *model);

#endif
