#include "garment/dressing_contact.h"

/* In edges: the distance that joints keep, and how much further apart they are listed. */
static const double DISTANCE = 0.8, SLACK = 0.4;

/* Of their path along the cloth, for joints that are near. A gather needs that room. */
static const double SHARE_OF_PATH = 0.4;

/* Lists in the grid's `found` the joints within a path of this length, which it leaves in `paths`.
 */
static int32_t find_paths(const weft_repulsion *self, int32_t from, double longest) {
    const weft_dressing_cloth *cloth = self->cloth;
    int32_t *found = self->grid.found, count = 1;
    self->paths[found[0] = from] = 0;
    for (int32_t next = 0; next < count; next++) {
        for (int32_t i = next + 1; i < count; i++) {
            const int32_t other = found[i];
            if (self->paths[other] >= self->paths[found[next]]) continue;
            found[i] = found[next];
            found[next] = other;
        }
        const int32_t at = found[next];
        for (int32_t i = cloth->links.start[at]; i < cloth->links.start[at + 1]; i++) {
            const int32_t edge = cloth->links.neighbor[i], to = weft_far_end(cloth, edge, at);
            const double path = self->paths[at] + cloth->lengths[edge];
            if (path >= longest || path >= self->paths[to]) continue;
            if (isinf(self->paths[to])) found[count++] = to;
            self->paths[to] = path;
        }
    }
    return count;
}

bool weft_repulsion_create(weft_repulsion *self, weft_arena *arena,
                           const weft_dressing_cloth *cloth) {
    const int32_t count = cloth->mesh->vertex_count;
    const double edge = cloth->mesh->edge;
    *self = (weft_repulsion){.cloth = cloth,
                             .first_neighbor = WEFT_NEW(arena, int32_t, count + 1),
                             .paths = WEFT_NEW(arena, double, count)};
    if (!weft_box_grid_create(&self->grid, arena, count, 2 * (DISTANCE + SLACK) * edge))
        return false;
    for (int32_t i = 0; i < count; i++) self->paths[i] = INFINITY;
    size_t total = 0, capacity = 0;
    for (int32_t from = 0; from < count; from++) {
        const int32_t found = find_paths(self, from, DISTANCE / SHARE_OF_PATH * edge);
        if (!WEFT_GROW(arena, self->neighbors, capacity, total + found)) return false;
        for (int32_t i = 0; i < found; i++) {
            const int32_t to = self->grid.found[i];
            if (to > from)
                self->neighbors[total++] = (weft_length_constraint){{from, to}, self->paths[to]};
            self->paths[to] = INFINITY;
        }
        self->first_neighbor[from + 1] = (int32_t)total;
    }
    return true;
}

static bool list_pairs_of(weft_repulsion *self, int32_t from, const bool *tangled) {
    const weft_dressing_cloth *cloth = self->cloth;
    const double edge = cloth->mesh->edge, range = (DISTANCE + SLACK) * edge;
    const vec3 x = cloth->x[from], reach = {range, range, range};
    const int32_t found = weft_box_grid_search(
        &self->grid, &(weft_grid_box){vec3_subtract(x, reach), vec3_add(x, reach)}, from + 1);
    if (!WEFT_GROW(self->grid.arena, self->pairs, self->capacity, self->count + found))
        return false;
    const int32_t first = self->first_neighbor[from], end = self->first_neighbor[from + 1];
    for (int32_t i = first; i < end; i++)
        self->paths[self->neighbors[i].ends[1]] = self->neighbors[i].length;
    for (int32_t i = 0; i < found; i++) {
        const int32_t to = self->grid.found[i];
        const double share = SHARE_OF_PATH * self->paths[to];
        const double distance = share < DISTANCE * edge ? share : DISTANCE * edge;
        const double listed = distance * (1 + SLACK / DISTANCE);
        const vec3 way = vec3_subtract(cloth->x[to], x);
        if (vec3_dot(way, way) < listed * listed && cloth->leader[to] == to &&
            !(tangled[from] && tangled[to]))
            self->pairs[self->count++] = (weft_length_constraint){{from, to}, distance};
    }
    for (int32_t i = first; i < end; i++) self->paths[self->neighbors[i].ends[1]] = INFINITY;
    return true;
}

bool weft_list_repulsion(weft_repulsion *self, const bool *tangled) {
    const weft_dressing_cloth *cloth = self->cloth;
    for (int32_t i = 0; i < self->grid.count; i++)
        self->grid.boxes[i] = (weft_grid_box){cloth->x[i], cloth->x[i]};
    self->count = 0;
    if (!weft_box_grid_fill(&self->grid)) return false;
    for (int32_t i = 0; i < self->grid.count; i++)
        if (cloth->leader[i] == i && !list_pairs_of(self, i, tangled)) return false;
    return true;
}

void weft_project_repulsion(const weft_repulsion *self) {
    vec3 *x = self->cloth->x;
    for (size_t i = 0; i < self->count; i++) {
        const weft_length_constraint pair = self->pairs[i];
        const vec3 a = x[pair.ends[0]], b = x[pair.ends[1]], way = vec3_subtract(b, a);
        const double square = vec3_dot(way, way), least = pair.length * pair.length;
        if (square >= least) continue;
        const double share = 0.5 * (square - least) / (square + least);
        x[pair.ends[0]] = vec3_add_scaled(a, share, way);
        x[pair.ends[1]] = vec3_add_scaled(b, -share, way);
    }
}
