/* What all kinds of cloth share. A builder drafts a record in a scratch arena, and does all else
 * that can fail; then it keeps the draft, and appends its particles and springs. */
#ifndef WEFT_WORLD_CLOTH_H
#define WEFT_WORLD_CLOTH_H

#include "world/world.h"

/* Checks a caller's material, and fills in what an older caller lacks. Its fabrics go to `arena`.
 */
weft_status weft_read_material(const weft_world *world, const weft_material *from,
                               weft_arena *arena, weft_material *material, weft_error *error);

/* Checks the groups of a mesh that is otherwise valid, and gives them the present size, in `arena`.
 */
weft_status weft_read_groups(weft_mesh *mesh, weft_arena *arena, weft_error *error);

/* Gives a cloth's springs the constants of its material. */
void weft_tune_springs(weft_model *model, const weft_cloth_record *cloth);

/* What the record's `densities` should be. NULL without memory. */
const double *weft_find_densities(const weft_cloth_record *cloth, weft_arena *arena);

/* Gives it those, and scales its masses to match. */
void weft_set_densities(weft_model *model, const weft_cloth_record *cloth, const double *densities);

/* Whether one factor of a map suits the cloth's material, and whether all do. They may be NULL. */
weft_status weft_check_factor(const weft_cloth_record *cloth, weft_map map, double factor,
                              weft_error *error);
weft_status weft_check_map(const weft_cloth_record *cloth, weft_map map, const double *factors,
                           weft_error *error);

/* Makes room for a cloth's particles and their ids. */
weft_status weft_reserve_cloth(weft_world *world, int64_t particles, weft_error *error);

/* Appends a copy of a draft, with room for its springs. Its particles and springs must follow, and
 * then weft_finish_cloth. */
weft_status weft_keep_cloth(weft_world *world, const weft_cloth_record *draft, int64_t springs,
                            weft_error *error);
void weft_finish_cloth(weft_world *world);

/* Names the next of its fabrics after the first. False without memory. */
bool weft_add_fabric_group(weft_cloth_record *cloth, const char *name);

/* That name, or NULL. */
const char *weft_fabric_group(const weft_cloth_record *cloth, int32_t fabric);

/* Warns, once for each cloth, if it has pressure and is open. */
void weft_warn_of_leaks(weft_world *world, int32_t cloth);

#endif
