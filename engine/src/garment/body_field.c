/* Distances are exact beside the surface, and further out come from the neighbours' nearest points,
 * as in Danielsson (1980). Inside is where most of six rays along the axes find a winding number.
 */
#include "garment/body_field.h"

#include "contact/closest.h"

/* Of the body's height: a chin or a nose hangs by less than this, and is no arm. */
static const double SHORTEST_ARM = 0.1;

enum { INSIDE_VOTES = 4 };

typedef struct builder {
    weft_body_field *field;
    const vec3 *corners;
    int32_t triangle_count;
    int32_t size, stride[3];
    uint8_t *votes;      /* [point] */
    float (*nearest)[3]; /* [point], in cells from the origin */
    int32_t *source;     /* [point] whose `nearest` it has, or -1 */
    int32_t *queue;      /* [point] */
} builder;

static void to_cells(const weft_body_field *field, vec3 p, double cells[3]) {
    vec3_store(cells, 1, vec3_scale(1 / field->cell, vec3_subtract(p, field->origin)));
}

static bool is_inside(const builder *self, int32_t point) {
    return self->votes[point] >= INSIDE_VOTES;
}

/* Adds 1 or -1 at the first point past the triangle, on each line along the axis through it. */
static void add_crossings(const builder *self, const vec3 corners[3], int32_t axis,
                          int32_t *steps) {
    const int32_t a = (axis + 1) % 3, b = (axis + 2) % 3;
    double p[3][3];
    for (int32_t k = 0; k < 3; k++) to_cells(self->field, corners[k], p[k]);
    const int32_t last_i = (int32_t)fmax(p[0][a], fmax(p[1][a], p[2][a]));
    const int32_t last_j = (int32_t)fmax(p[0][b], fmax(p[1][b], p[2][b]));
    for (int32_t i = (int32_t)ceil(fmin(p[0][a], fmin(p[1][a], p[2][a]))); i <= last_i; i++)
        for (int32_t j = (int32_t)ceil(fmin(p[0][b], fmin(p[1][b], p[2][b]))); j <= last_j; j++) {
            double w[3];
            for (int32_t k = 0; k < 3; k++) {
                const double *from = p[(k + 1) % 3], *to = p[(k + 2) % 3];
                w[k] = (from[a] - i) * (to[b] - j) - (from[b] - j) * (to[a] - i);
            }
            if (w[0] * w[1] <= 0 || w[0] * w[2] <= 0) continue;
            const double at =
                (w[0] * p[0][axis] + w[1] * p[1][axis] + w[2] * p[2][axis]) / (w[0] + w[1] + w[2]);
            steps[i * self->stride[a] + j * self->stride[b] +
                  (int32_t)ceil(at) * self->stride[axis]] += w[0] > 0 ? 1 : -1;
        }
}

static void vote_along(const builder *self, int32_t axis) {
    const int32_t *count = self->field->count, a = (axis + 1) % 3, b = (axis + 2) % 3;
    int32_t *windings = self->queue;
    for (int32_t point = 0; point < self->size; point++) windings[point] = 0;
    for (ptrdiff_t t = 0; t < self->triangle_count; t++)
        add_crossings(self, self->corners + 3 * t, axis, windings);
    for (int32_t i = 0; i < count[a]; i++)
        for (int32_t j = 0; j < count[b]; j++) {
            const int32_t first = i * self->stride[a] + j * self->stride[b];
            const int32_t step = self->stride[axis], last = first + (count[axis] - 1) * step;
            for (int32_t point = first + step; point <= last; point += step)
                windings[point] += windings[point - step];
            for (int32_t point = first; point <= last; point += step) {
                if (windings[point] != 0) self->votes[point]++;
                if (windings[point] != windings[last]) self->votes[point]++;
            }
        }
}

/* Only points outside take part, so that a surface within another piece counts for nothing. Until
 * the end, `distances` are squares, in cells. */
static void seed_triangle(const builder *self, const vec3 corners[3]) {
    double p[3][3];
    int32_t low[3], high[3];
    for (int32_t k = 0; k < 3; k++) to_cells(self->field, corners[k], p[k]);
    for (int32_t c = 0; c < 3; c++) {
        low[c] = (int32_t)fmin(p[0][c], fmin(p[1][c], p[2][c]));
        high[c] = (int32_t)fmax(p[0][c], fmax(p[1][c], p[2][c])) + 1;
    }
    for (int32_t y = low[1]; y <= high[1]; y++)
        for (int32_t z = low[2]; z <= high[2]; z++)
            for (int32_t x = low[0]; x <= high[0]; x++) {
                const int32_t point = x + y * self->stride[1] + z * self->stride[2];
                if (is_inside(self, point)) continue;
                const vec3 pair[4] = {{x, y, z}, vec3_from(p[0]), vec3_from(p[1]), vec3_from(p[2])};
                const vec3 offset = weft_find_closest(WEFT_VERTEX_TRIANGLE, pair).offset;
                const float square = (float)vec3_dot(offset, offset);
                if (square >= self->field->distances[point]) continue;
                const vec3 foot = vec3_subtract(pair[0], offset);
                self->field->distances[point] = square;
                self->source[point] = point;
                self->nearest[point][0] = (float)foot.x;
                self->nearest[point][1] = (float)foot.y;
                self->nearest[point][2] = (float)foot.z;
            }
}

static void try_neighbor(const builder *self, int32_t point, const int32_t at[3],
                         int32_t neighbor) {
    const int32_t source = self->source[neighbor];
    if (source < 0 || source == self->source[point]) return;
    float square = 0;
    for (int32_t c = 0; c < 3; c++) {
        const float gap = self->nearest[source][c] - (float)at[c];
        square += gap * gap;
    }
    if (square >= self->field->distances[point]) return;
    self->field->distances[point] = square;
    self->source[point] = source;
}

/* Through the grid from one corner, with `way` 1 or -1 along each axis. */
static void sweep(const builder *self, const int32_t way[3]) {
    const int32_t *count = self->field->count;
    for (int32_t y = 0; y < count[1]; y++)
        for (int32_t z = 0; z < count[2]; z++)
            for (int32_t x = 0; x < count[0]; x++) {
                const int32_t done[3] = {x, y, z};
                int32_t at[3], point = 0;
                for (int32_t c = 0; c < 3; c++) {
                    at[c] = way[c] > 0 ? done[c] : count[c] - 1 - done[c];
                    point += at[c] * self->stride[c];
                }
                for (int32_t c = 0; c < 3; c++)
                    if (done[c] > 0)
                        try_neighbor(self, point, at, point - way[c] * self->stride[c]);
            }
}

/* Marks, and lists from the start of the queue, the body's points that are not marked yet and can
 * be reached from one. The grid's margin keeps them off its sides. */
static int32_t flood(const builder *self, int32_t from, bool may_descend, bool *marked) {
    int32_t count = 0;
    marked[self->queue[count++] = from] = true;
    for (int32_t next = 0; next < count; next++)
        for (int32_t c = 0; c < 3; c++)
            for (int32_t way = c == 1 && !may_descend ? 1 : -1; way <= 1; way += 2) {
                const int32_t point = self->queue[next] + way * self->stride[c];
                if (marked[point] || !(self->field->distances[point] < self->field->cell / 2))
                    continue;
                marked[self->queue[count++] = point] = true;
            }
    return count;
}

/* A part is taken from its lowest point. `is_arm` is for the points of the body. */
static void find_arms(const builder *self, bool *marked, bool *is_arm) {
    weft_body_field *field = self->field;
    const int32_t shortest = (int32_t)(SHORTEST_ARM * field->count[1]);
    int32_t floor = -1, top = 0, bottom = field->count[1];
    for (int32_t point = 0; point < self->size; point++) {
        if (marked[point] || !(field->distances[point] < field->cell / 2)) continue;
        const int32_t low = point / self->stride[1];
        if (floor < 0) floor = low;
        const bool hangs = low > floor + shortest;
        const int32_t count = flood(self, point, hangs, marked);
        int32_t high = low;
        for (int32_t i = 0; i < count; i++)
            if (self->queue[i] / self->stride[1] > high) high = self->queue[i] / self->stride[1];
        if (!hangs || high - low < shortest) continue;
        for (int32_t i = 0; i < count; i++) is_arm[self->queue[i]] = true;
        if (high > top) top = high;
        if (low < bottom) bottom = low;
    }
    field->arm_top = field->origin.y + top * field->cell;
    field->arm_bottom = fmin(field->origin.y + bottom * field->cell, field->arm_top);
}

/* A point goes by the cell of its nearest one on the surface. */
static void spread_arms(const builder *self, const bool *is_arm) {
    for (int32_t point = 0; point < self->size; point++) {
        if (self->source[point] < 0) continue;
        const float *foot = self->nearest[self->source[point]];
        int32_t first = 0;
        for (int32_t c = 0; c < 3; c++) first += (int32_t)foot[c] * self->stride[c];
        for (int32_t y = 0; y < 2; y++)
            for (int32_t z = 0; z < 2; z++) {
                const bool *row = &is_arm[first + y * self->stride[1] + z * self->stride[2]];
                self->field->is_at_arm[point] |= row[0] || row[1];
            }
    }
}

static void fill(const builder *self, bool *marked, bool *is_arm) {
    static const int32_t ways[][3] = {{1, 1, 1}, {-1, -1, -1}, {1, 1, -1}, {-1, -1, 1}};
    weft_body_field *field = self->field;
    for (int32_t axis = 0; axis < 3; axis++) vote_along(self, axis);
    for (int32_t point = 0; point < self->size; point++) {
        field->distances[point] = INFINITY;
        self->source[point] = -1;
    }
    for (ptrdiff_t t = 0; t < self->triangle_count; t++) seed_triangle(self, self->corners + 3 * t);
    for (size_t i = 0; i < WEFT_COUNT_OF(ways); i++) sweep(self, ways[i]);
    for (int32_t point = 0; point < self->size; point++)
        field->distances[point] = (is_inside(self, point) ? -1.0F : 1.0F) * (float)field->cell *
                                  sqrtf(field->distances[point]);
    find_arms(self, marked, is_arm);
    spread_arms(self, is_arm);
}

bool weft_body_field_create(weft_body_field *field, weft_arena *arena, const vec3 *corners,
                            int32_t triangle_count, double cell, double margin) {
    vec3 low = corners[0], high = low;
    for (ptrdiff_t i = 0; i < 3 * (ptrdiff_t)triangle_count; i++) {
        low = vec3_min(low, corners[i]);
        high = vec3_max(high, corners[i]);
    }
    /* Odd shares of a cell keep the lines of the grid off the planes that bodies are modelled on.
     */
    margin = fmax(margin, 2 * cell);
    const vec3 reach = {margin + 0.3183 * cell, margin + 0.2718 * cell, margin + 0.4142 * cell};
    *field = (weft_body_field){.origin = vec3_subtract(low, reach), .cell = cell};
    double last[3];
    to_cells(field, vec3_add(high, reach), last);
    for (int32_t c = 0; c < 3; c++) field->count[c] = (int32_t)last[c] + 2;
    const int32_t *count = field->count, size = count[0] * count[1] * count[2];
    weft_arena scratch = {0};
    const builder self = {.field = field,
                          .corners = corners,
                          .triangle_count = triangle_count,
                          .size = size,
                          .stride = {1, count[0] * count[2], count[0]},
                          .votes = WEFT_NEW(&scratch, uint8_t, size),
                          .nearest = weft_arena_allocate(&scratch, size, sizeof(float[3])),
                          .source = WEFT_NEW(&scratch, int32_t, size),
                          .queue = WEFT_NEW(&scratch, int32_t, size)};
    bool *marked = WEFT_NEW(&scratch, bool, size), *is_arm = WEFT_NEW(&scratch, bool, size);
    field->distances = WEFT_NEW(arena, float, size);
    field->is_at_arm = WEFT_NEW(arena, bool, size);
    const bool done = !scratch.failed && !arena->failed;
    if (done) fill(&self, marked, is_arm);
    weft_arena_release(&scratch);
    return done;
}

weft_body_sample weft_sample_body(const weft_body_field *field, vec3 p) {
    const int32_t stride[3] = {1, field->count[0] * field->count[2], field->count[0]};
    double at[3], share[3], beyond = 0;
    int32_t first = 0;
    to_cells(field, p, at);
    for (int32_t c = 0; c < 3; c++) {
        const double last = field->count[c] - 1.001;
        const double within = at[c] > 0 ? (at[c] < last ? at[c] : last) : 0;
        beyond += (at[c] - within) * (at[c] - within);
        first += (int32_t)within * stride[c];
        share[c] = within - (int32_t)within;
    }
    /* Trilinear: each stage has the value, and its slopes along the axes so far. */
    vec3 planes[2];
    for (int32_t y = 0; y < 2; y++) {
        const float *row = &field->distances[first + y * stride[1]], *next = row + stride[2];
        const double slopes[2] = {(double)(row[1] - row[0]), (double)(next[1] - next[0])};
        const double near = (double)row[0] + share[0] * slopes[0];
        const double far = (double)next[0] + share[0] * slopes[1];
        planes[y] = (vec3){slopes[0] + share[2] * (slopes[1] - slopes[0]),
                           near + share[2] * (far - near), far - near};
    }
    const vec3 mean = vec3_add_scaled(planes[0], share[1], vec3_subtract(planes[1], planes[0]));
    return (weft_body_sample){
        .distance = beyond > 0 ? fmax(mean.y, sqrt(beyond) * field->cell) : mean.y,
        .gradient = vec3_scale(1 / field->cell, (vec3){mean.x, planes[1].y - planes[0].y, mean.z}),
        .is_at_arm = field->is_at_arm[first]};
}
