/* Finds the hinges, and which of them share a triangle. */
#include "forces/hinge_places.h"

/* `hinge_of` is for the edges of this hinge's cloth. */
static void link_sides(const weft_bending *bending, const weft_layout *layout, int32_t index,
                       weft_hinge_place place, const int32_t *hinge_of) {
    weft_hinge *hinge = &bending->hinges[index];
    for (int32_t s = 0; s < 2; s++)
        for (int32_t n = 0; n < 3; n++) {
            const int32_t edge =
                s < weft_count_hinge_sides(place)
                    ? weft_hinge_edge(layout, place.cloth, weft_next_corner(place.corners[s], n))
                    : -1;
            const int32_t other = hinge->sides[s].hinges[n] = edge < 0 ? index : hinge_of[edge];
            for (int32_t k = 0; k < 4; k++) {
                int32_t column = 0;
                while (column < 4 && hinge->rows[column] != bending->hinges[other].rows[k])
                    column++;
                hinge->sides[s].columns[n][k] = (uint8_t)(column < 4 ? column : 3 + 2 * s + n);
            }
        }
}

/* Every edge of the cloths that have fabrics, cloth after cloth. */
typedef struct edge_list {
    int32_t count;
    weft_hinge_place *places;
    int32_t *lowest;   /* row */
    int32_t *hinge_of; /* where it is one */
} edge_list;

static edge_list list_edges(const weft_layout *layout, weft_arena *scratch) {
    const weft_model *model = layout->model;
    const weft_cloth_record *end = model->cloths + model->cloth_count;
    size_t total = 0;
    for (const weft_cloth_record *cloth = model->cloths; cloth < end; cloth++)
        total += cloth->material.fabric_count > 0 ? cloth->edges.count : 0;
    edge_list list = {0, WEFT_NEW(scratch, weft_hinge_place, total),
                      WEFT_NEW(scratch, int32_t, total), WEFT_NEW(scratch, int32_t, total)};
    if (scratch->failed) return list;
    for (const weft_cloth_record *cloth = model->cloths; cloth < end; cloth++)
        if (cloth->material.fabric_count > 0)
            for (int32_t e = 0; e < cloth->edges.count; e++) {
                const weft_hinge_place place = weft_hinge_place_of(layout, cloth, e);
                list.places[list.count] = place;
                list.lowest[list.count++] = (int32_t)fmin(weft_hinge_row(layout, place, 0),
                                                          weft_hinge_row(layout, place, 1));
            }
    return list;
}

static bool make_hinges(weft_bending *bending, weft_hinge_place **places, const weft_layout *layout,
                        weft_arena *arena, weft_arena *scratch) {
    const edge_list list = list_edges(layout, scratch);
    const int32_t *order = weft_order_by_row(layout, list.lowest, list.count, scratch);
    if (!order) return false;
    for (int32_t i = 0; i < list.count; i++) {
        const weft_hinge_place place = list.places[order[i]];
        list.hinge_of[order[i]] = weft_is_hinge(place) ? bending->count++ : -1;
    }
    const int32_t packets = (bending->count + WEFT_PACKET - 1) / WEFT_PACKET;
    *places = WEFT_NEW(arena, weft_hinge_place, bending->count);
    bending->hinges = WEFT_NEW(arena, weft_hinge, bending->count);
    bending->packets = WEFT_NEW(arena, weft_hinge_packet, packets);
    bending->tips = weft_arena_allocate(arena, packets * WEFT_PACKET, sizeof *bending->tips);
    bending->angles = WEFT_NEW(arena, weft_hinge_angle, packets * WEFT_PACKET);
    if (arena->failed) return false;
    for (int32_t e = 0; e < list.count; e++)
        if (list.hinge_of[e] >= 0) (*places)[list.hinge_of[e]] = list.places[e];
    for (int32_t i = 0; i < bending->count; i++)
        for (int32_t k = 0; k < 4; k++)
            bending->hinges[i].rows[k] = weft_hinge_row(layout, (*places)[i], k);
    for (int32_t e = 0; e < list.count; e++) {
        const weft_hinge_place place = list.places[e];
        if (list.hinge_of[e] >= 0)
            link_sides(bending, layout, list.hinge_of[e], place,
                       list.hinge_of + e - (place.edge - place.cloth->edges.items));
    }
    return true;
}

static bool borders_seam(const weft_layout *layout, const weft_cloth_record *cloth,
                         int32_t corner) {
    return weft_faces_seam(layout, cloth, corner) ||
           weft_faces_seam(layout, cloth, weft_next_corner(corner, 1)) ||
           weft_faces_seam(layout, cloth, weft_next_corner(corner, 2));
}

static bool list_seam_sides(weft_bending *bending, const weft_hinge_place *places,
                            const weft_layout *layout, weft_arena *arena) {
    size_t capacity = 0;
    for (int32_t i = 0; i < bending->count; i++)
        for (int32_t s = 0; s < weft_count_hinge_sides(places[i]); s++) {
            if (!borders_seam(layout, places[i].cloth, places[i].corners[s])) continue;
            if (!WEFT_GROW(arena, bending->seam_sides, capacity,
                           (size_t)bending->seam_side_count + 1))
                return false;
            bending->seam_sides[bending->seam_side_count++] = (weft_seam_side){
                &bending->hinges[i].sides[s], places[i].cloth, .corner = places[i].corners[s]};
        }
    weft_closing *closings = WEFT_NEW(arena, weft_closing, layout->model->cloth_count);
    if (!closings) return false;
    for (int32_t c = 0; c < layout->model->cloth_count; c++)
        closings[c] = weft_closing_of(layout->model, &layout->model->cloths[c]);
    for (int32_t i = 0; i < bending->seam_side_count; i++)
        bending->seam_sides[i].closing =
            closings[bending->seam_sides[i].cloth - layout->model->cloths];
    return true;
}

static bool allocate_plates(weft_bending *bending, const weft_model *model, weft_arena *arena) {
    bending->plates = WEFT_NEW(arena, weft_plate *, model->cloth_count);
    for (int32_t c = 0; bending->plates && c < model->cloth_count; c++)
        if (model->cloths[c].material.fabric_count > 0)
            bending->plates[c] = WEFT_NEW(arena, weft_plate, model->cloths[c].view.triangle_count);
    return !arena->failed;
}

bool weft_find_hinges(weft_bending *bending, weft_hinge_place **places, const weft_layout *layout,
                      weft_arena *arena) {
    *bending = (weft_bending){.stride = layout->stride};
    weft_arena scratch = {0};
    const bool made = make_hinges(bending, places, layout, arena, &scratch);
    weft_arena_release(&scratch);
    return made && allocate_plates(bending, layout->model, arena) &&
           list_seam_sides(bending, *places, layout, arena) &&
           weft_list_by_tile(&bending->lists, arena, layout, bending->hinges, bending->count,
                             sizeof *bending->hinges, 4);
}
