/* A cloth's colour and texture, and the seams that show on it. */
#include "weft/look.h"

#include "core/validate.h"
#include "model/islands.h"
#include "world/tables.h"
#include "world/world.h"

#include <string.h>

static const weft_field LOOK[] = {
    {WEFT_MEMBER(weft_look, color), "color", "", WEFT_FROM(0, 1), 0,
     "Red, green and blue, in sRGB.", WEFT_ON_GPU},
    {WEFT_MEMBER(weft_look, texture_size), "texture.size", "m", WEFT_NOT_NEGATIVE, 0,
     "The width of one repeat of the image; 0 lays it by the mesh's UVs.", WEFT_ON_GPU},
};
static const weft_table LOOK_TABLE = {WEFT_TABLE(weft_look, WEFT_LOOK_INIT, LOOK)};

weft_status weft_world_get_look(const weft_world *world, int32_t cloth, weft_look *look,
                                weft_error *error) {
    WEFT_TRY(weft_require_index("cloth", cloth, world->model.cloth_count, error));
    weft_look own = world->model.cloths[cloth].look;
    own.size = sizeof own;
    return weft_write_sized(look, &own, "weft_look", error);
}

weft_status weft_world_set_look(weft_world *world, int32_t cloth, const weft_look *look,
                                weft_error *error) {
    WEFT_TRY(weft_require_index("cloth", cloth, world->model.cloth_count, error));
    weft_cloth_record *record = &world->model.cloths[cloth];
    weft_look own = WEFT_LOOK_INIT;
    WEFT_TRY(weft_read_fields(&LOOK_TABLE, world, look, &own, error));
    if (own.texture && record->look.texture && strcmp(own.texture, record->look.texture) == 0) {
        own.texture = record->look.texture;
    } else if (own.texture) {
        own.texture = WEFT_COPY(&record->arena, own.texture, strlen(own.texture) + 1);
        record->arena.failed = false;
        if (!own.texture) return WEFT_OUT_OF_MEMORY(error);
    }
    record->look = own;
    return WEFT_OK;
}

weft_status weft_world_find_seams(const weft_world *world, int32_t cloth, bool *is_seam,
                                  weft_error *error) {
    WEFT_TRY(weft_require_index("cloth", cloth, world->model.cloth_count, error));
    const weft_cloth_record *record = &world->model.cloths[cloth];
    for (int32_t c = 0; c < 3 * record->view.triangle_count; c++)
        is_seam[c] =
            record->seam_edges && record->seam_edges[record->edges.of_corner[c]].partner >= 0;
    if (record->is_grid || !record->mesh.corner_uvs) return WEFT_OK;

    weft_surface surface;
    weft_arena scratch = {0};
    const bool made = weft_surface_create(&surface, &scratch, &record->mesh);
    if (made) weft_mark_island_borders(&surface, &record->mesh, is_seam);
    weft_arena_release(&scratch);
    return made ? WEFT_OK : WEFT_OUT_OF_MEMORY(error);
}
