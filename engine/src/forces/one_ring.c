#include "forces/one_ring.h"

static int32_t corner_row(const weft_layout *layout, const weft_cloth *cloth, int32_t corner,
                          int32_t turns) {
    return layout
        ->row_of[cloth->first_particle + cloth->triangles[weft_next_corner(corner, turns)]];
}

bool weft_find_one_rings(weft_one_rings *rings, weft_arena *arena, const weft_layout *layout,
                         weft_triangle_filter *filter) {
    const weft_model *model = layout->model;
    *rings = (weft_one_rings){layout, WEFT_NEW(arena, int32_t, layout->rows + 2), NULL};
    if (!rings->start) return false;
    int32_t *next = rings->start + 1;
    for (int32_t c = 0; c < model->cloth_count; c++)
        for (int32_t i = 0; i < 3 * model->cloths[c].view.triangle_count; i++)
            if (filter(&model->cloths[c], i / 3))
                next[corner_row(layout, &model->cloths[c].view, i, 0) + 1]++;
    weft_counts_to_offsets(next, layout->rows);
    rings->items = WEFT_NEW(arena, weft_ring_edge, next[layout->rows]);
    if (!rings->items) return false;
    for (int32_t c = 0; c < model->cloth_count; c++) {
        const weft_cloth *cloth = &model->cloths[c].view;
        for (int32_t i = 0; i < 3 * cloth->triangle_count; i++)
            if (filter(&model->cloths[c], i / 3))
                rings->items[next[corner_row(layout, cloth, i, 0)]++] = (weft_ring_edge){
                    corner_row(layout, cloth, i, 1), corner_row(layout, cloth, i, 2)};
    }
    return true;
}

/* A corner changes N by the cross product with the edge that faces it. */
void weft_add_normal_couplings(const weft_one_rings *rings, const double *x, int32_t row,
                               mat3 by_normal, const weft_assembly *assembly) {
    const weft_layout *layout = rings->layout;
    if (layout->mass[row] == 0) return;
    for (int32_t i = rings->start[row]; i < rings->start[row + 1]; i++) {
        const int32_t corners[] = {row, rings->items[i].j, rings->items[i].k};
        for (int32_t k = 0; k < 3; k++) {
            const int32_t column = corners[k];
            if (!weft_wants_column(assembly, layout, column)) continue;
            const vec3 facing =
                weft_row_span(layout, x, corners[(k + 1) % 3], corners[(k + 2) % 3]);
            const mat3 block = mat3_multiply(by_normal, mat3_cross(facing));
            weft_matrix_add_loose(assembly->matrix, row, column, -assembly->b, block.at);
        }
    }
}
