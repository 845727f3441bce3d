/* Dijkstra's search from each row, over edges at the lengths that they have in a shut seam, and
 * over stitches. Cloth that is thin beside its edges ends it at once. */
#include "contact/seam_distances.h"

#include "model/rest_shape.h"
#include "model/stitches.h"

enum { MOST_REACHED = 128 };

typedef struct link {
    int32_t from, to;
    double length;
    bool is_sewn; /* a stitch, a gathered edge, or any edge of a cloth that was cut flat */
} link;

typedef struct network {
    weft_arena arena;
    link *links; /* in order of `from`, once they are indexed */
    size_t count, capacity;
    int32_t *start; /* [row + 1] into `links` */
} network;

typedef struct reached_row {
    struct weft_near_row near;
    bool by_seam;
} reached_row;

static void add_link(network *net, link added) {
    if (!WEFT_GROW(&net->arena, net->links, net->capacity, net->count + 2)) return;
    net->links[net->count++] = added;
    net->links[net->count++] = (link){added.to, added.from, added.length, added.is_sewn};
}

static double gather_of(const weft_cloth_record *cloth, const int32_t ends[2]) {
    return cloth->gathers ? fmax(cloth->gathers[ends[0]], cloth->gathers[ends[1]]) : 1;
}

static double shut_length(const weft_cloth_record *cloth, const int32_t ends[2]) {
    return gather_of(cloth, ends) * weft_rest_distance(cloth, ends[0], ends[1]);
}

static void link_stitch(network *net, const weft_cloth_record *cloth, const int32_t *row_of,
                        const weft_stitch *stitch) {
    const double length = shut_length(cloth, stitch->between);
    const double shares[2] = {stitch->along, 1 - stitch->along};
    for (int32_t k = 0; k < 2; k++)
        add_link(net, (link){row_of[stitch->vertex], row_of[stitch->between[k]], shares[k] * length,
                             true});
}

static void link_cloth(network *net, const weft_layout *layout, const weft_cloth_record *cloth) {
    const int32_t *row_of = layout->row_of + cloth->view.first_particle;
    for (int32_t e = 0; e < cloth->edges.count; e++) {
        const int32_t *ends = cloth->edges.items[e].ends;
        add_link(net, (link){row_of[ends[0]], row_of[ends[1]], shut_length(cloth, ends),
                             cloth->flat_corners || gather_of(cloth, ends) < 1});
    }
    for (int32_t i = 0; i < cloth->stitch_count; i++)
        if (weft_stitch_holds(layout->model, cloth, i))
            link_stitch(net, cloth, row_of, &cloth->stitches[i]);
    for (int32_t i = 0; i < cloth->implied_count; i++)
        link_stitch(net, cloth, row_of, &cloth->implied_stitches[i]);
}

static void index_links(network *net, int32_t rows) {
    link *sorted = WEFT_NEW(&net->arena, link, net->count);
    net->start = WEFT_NEW(&net->arena, int32_t, rows + 2);
    if (net->arena.failed) return;
    int32_t *next = net->start + 1;
    for (size_t i = 0; i < net->count; i++) next[net->links[i].from + 1]++;
    weft_counts_to_offsets(next, rows);
    for (size_t i = 0; i < net->count; i++) sorted[next[net->links[i].from]++] = net->links[i];
    net->links = sorted;
}

/* Returns the new count. */
static int32_t note_row(reached_row *reached, int32_t count, reached_row found) {
    for (int32_t i = 0; i < count; i++) {
        if (reached[i].near.row != found.near.row) continue;
        if (found.near.distance < reached[i].near.distance) reached[i] = found;
        return count;
    }
    if (count == MOST_REACHED) return count;
    reached[count] = found;
    return count + 1;
}

static int32_t search_from(const network *net, int32_t row, double radius,
                           reached_row reached[MOST_REACHED]) {
    int32_t count = 1;
    reached[0] = (reached_row){{row, 0}, false};
    for (int32_t done = 0; done < count; done++) {
        int32_t nearest = done;
        for (int32_t i = done + 1; i < count; i++)
            if (reached[i].near.distance < reached[nearest].near.distance) nearest = i;
        const reached_row at = reached[nearest];
        reached[nearest] = reached[done];
        reached[done] = at;
        for (int32_t i = net->start[at.near.row]; i < net->start[at.near.row + 1]; i++) {
            const link *way = &net->links[i];
            const reached_row next = {{way->to, at.near.distance + way->length},
                                      at.by_seam || way->is_sewn};
            if (next.near.distance < radius) count = note_row(reached, count, next);
        }
    }
    return count;
}

static void list_near_rows(weft_seam_distances *distances, weft_arena *arena, const network *net,
                           const weft_collision_mesh *mesh, double reach) {
    for (int32_t row = 0; row < mesh->layout->rows; row++) {
        reached_row reached[MOST_REACHED];
        const int32_t count = search_from(net, row, reach * mesh->radius[row], reached);
        size_t end = distances->start[row];
        for (int32_t i = 0; i < count; i++)
            if (reached[i].by_seam &&
                WEFT_GROW(arena, distances->items, distances->capacity, end + 1))
                distances->items[end++] = reached[i].near;
        distances->start[row + 1] = end;
    }
}

void weft_measure_seam_distances(weft_seam_distances *distances, weft_arena *arena,
                                 const weft_collision_mesh *mesh, double reach) {
    const weft_layout *layout = mesh->layout;
    network net = {0};
    for (int32_t c = 0; c < layout->model->cloth_count; c++)
        if (layout->model->cloths[c].stitch_count > 0 || layout->model->cloths[c].flat_corners)
            link_cloth(&net, layout, &layout->model->cloths[c]);
    if (net.count > 0) {
        if (!distances->start) distances->start = WEFT_NEW(arena, size_t, layout->rows + 1);
        index_links(&net, layout->rows);
        if (distances->start && !net.arena.failed)
            list_near_rows(distances, arena, &net, mesh, reach);
    }
    arena->failed |= net.arena.failed;
    weft_arena_release(&net.arena);
}

double weft_distance_across_seams(const weft_seam_distances *distances,
                                  const weft_primitive_pair *pair, weft_pair_kind kind) {
    double least = INFINITY;
    if (!distances->start) return least;
    for (int32_t a = 0; a < (int32_t)kind; a++) {
        const size_t *start = distances->start + pair->points[a];
        for (size_t i = start[0]; i < start[1]; i++)
            for (int32_t b = (int32_t)kind; b < 4; b++)
                if (distances->items[i].row == pair->points[b])
                    least = fmin(least, distances->items[i].distance);
    }
    return least;
}
