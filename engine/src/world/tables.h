/* The tables of the public structs. */
#ifndef WEFT_WORLD_TABLES_H
#define WEFT_WORLD_TABLES_H

#include "world/table.h"

extern const weft_table weft_settings_table, weft_particle_table, weft_spring_table,
    weft_grid_table, weft_mesh_table, weft_material_table, weft_fabric_table, weft_collider_table,
    weft_motion_table, weft_motion_key_table;
extern const weft_table weft_collider_mesh_table; /* the rows of a mesh that only place it */
extern const weft_table weft_readings_tables[];   /* [instrument] */

/* A struct of weft/environment.h, of which a model has one. */
typedef struct weft_surrounding {
    const char *key; /* in a scene: "" if its fields are keys of the scene itself, or NULL */
    const weft_table *table;
    size_t offset; /* in the model */
    /* Or NULL. Updates what follows from it, once it has been replaced. */
    void (*follow)(weft_world *world, weft_edits edits);
} weft_surrounding;

/* The places of the first in the list. Any may follow them. */
enum {
    WEFT_THE_FIELDS,
    WEFT_THE_WIND,
    WEFT_THE_SPRINGIES,
    WEFT_THE_WALLS,
    WEFT_THE_PROBE,
    WEFT_THE_PULL,
    WEFT_THE_CAMERA
};

extern const weft_surrounding weft_surroundings[];
extern const int32_t weft_surrounding_count;

/* These take a caller's struct. */
void weft_get_surrounding(const weft_world *world, const weft_surrounding *which, void *to);
weft_status weft_set_surrounding(weft_world *world, const weft_surrounding *which, const void *from,
                                 weft_error *error);

#endif
