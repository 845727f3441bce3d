#include "contact/leaf_kernels.h"

#include "core/lanes.h"

enum { WIDTH = 2 * LANES, MOST_SIMPLICES = 3 * WEFT_LEAF_TRIANGLES };

typedef float floats __attribute__((vector_size(WEFT_VECTOR_BYTES)));
typedef int32_t integers __attribute__((vector_size(WEFT_VECTOR_BYTES)));

/* A bit for each lane in which the condition holds. */
static inline uint64_t bits_of(integers condition) {
#if defined(__AVX512F__)
    return _mm512_test_epi32_mask((__m512i)condition, (__m512i)condition);
#elif defined(__AVX2__)
    return (uint64_t)_mm256_movemask_ps((__m256)condition);
#elif defined(WEFT_NEON)
    return vaddvq_u32((uint32x4_t)condition & (uint32x4_t){1, 2, 4, 8});
#else
    int32_t bits = 0;
    for (int32_t i = 0; i < WIDTH; i++) bits |= condition[i] & 1 << i;
    return (uint64_t)bits;
#endif
}

typedef struct packet {
    floats low[2][3], high[2][3]; /* [end][axis] */
    integers points[3];
} packet;

/* A leaf's simplices of one dimension. */
typedef struct packed_simplices {
    packet packets[MOST_SIMPLICES / WIDTH];
    const weft_simplex *items;
    int32_t packet_count;
    uint64_t all, changed; /* a bit for each */
} packed_simplices;

typedef struct batch {
    weft_primitive_pair pairs[WEFT_PAIR_BATCH];
    int32_t count;
} batch;

typedef struct pair_search {
    packed_simplices own[3]; /* [dimension] */
    const weft_bvh *bvh;
    const weft_leaf_meeting *meeting;
    weft_pair_visitor *visit;
    void *context;
    batch of_vertices, of_edges;
} pair_search;

WEFT_SPECIALIZE void pack(pair_search *job, int32_t dimension) {
    const weft_range range = job->meeting->leaf->simplices[dimension];
    const int32_t count = range.end - range.first;
    packed_simplices *own = &job->own[dimension];
    own->items = job->bvh->simplices + range.first;
    own->packet_count = (count + WIDTH - 1) / WIDTH;
    own->all = (UINT64_C(1) << count) - 1;
    own->changed = 0;
    if (count > 0) own->packets[own->packet_count - 1] = (packet){0};
    for (int32_t i = 0; i < count; i++) {
        const weft_moving_box box = weft_simplex_box(job->bvh, &own->items[i], dimension);
        packet *to = &own->packets[i / WIDTH];
        const int32_t lane = i % WIDTH;
        for (int32_t end = 0; end < 2; end++)
            for (int32_t axis = 0; axis < 3; axis++) {
                to->low[end][axis][lane] = box.low[end][axis];
                to->high[end][axis][lane] = box.high[end][axis];
            }
        for (int32_t k = 0; k <= dimension; k++) to->points[k][lane] = own->items[i].points[k];
        own->changed |= (uint64_t)weft_simplex_has_changed(job->bvh, &own->items[i], dimension)
                        << i;
    }
}

static inline integers is_apart(const packet *p, const weft_moving_box *box) {
    integers apart = {0};
    for (int32_t axis = 0; axis < 3; axis++)
        apart |= ((p->low[0][axis] > box->high[0][axis]) & (p->low[1][axis] > box->high[1][axis])) |
                 ((p->high[0][axis] < box->low[0][axis]) & (p->high[1][axis] < box->low[1][axis]));
    return apart;
}

/* A bit for each of the leaf's own that meets a box. */
static inline uint64_t find_near(const packed_simplices *own, const weft_moving_box *box) {
    uint64_t bits = own->all;
    for (int32_t i = 0; i < own->packet_count; i++)
        bits &= ~(bits_of(is_apart(&own->packets[i], box)) << i * WIDTH);
    return bits;
}

/* A simplex of another leaf, and a bit for each of the leaf's own that it may make a pair with. */
typedef struct candidate {
    weft_moving_box box;
    const weft_simplex *simplex;
    uint64_t bits;
} candidate;

/* Clears the bits of a packet's that are apart from the other, or share a point with it. */
WEFT_SPECIALIZE void rule_out(const packed_simplices *own, int32_t index, candidate *other,
                              int32_t dimension) {
    const packet *p = &own->packets[index];
    integers out = is_apart(p, &other->box);
    for (int32_t a = 0; a <= 2 - dimension; a++)
        for (int32_t b = 0; b <= dimension; b++) out |= p->points[a] == other->simplex->points[b];
    other->bits &= ~(bits_of(out) << index * WIDTH);
}

static void flush(const pair_search *job, batch *full) {
    if (full->count > 0) job->visit(job->context, full->pairs, full->count, job->meeting->worker);
    full->count = 0;
}

WEFT_SPECIALIZE void add_pair(pair_search *job, const weft_simplex *own, const weft_simplex *other,
                              int32_t dimension) {
    const weft_collision_mesh *mesh = job->bvh->mesh;
    batch *to = dimension == 1 ? &job->of_edges : &job->of_vertices;
    if (dimension == 0) to->pairs[to->count] = weft_vertex_pair(mesh, other->points[0], own->index);
    if (dimension == 1) to->pairs[to->count] = weft_edge_pair(mesh, own->index, other->index);
    if (dimension == 2) to->pairs[to->count] = weft_vertex_pair(mesh, own->points[0], other->index);
    if (++to->count == WEFT_PAIR_BATCH) flush(job, to);
}

/* Lists the other leaf's simplices that meet the leaf's box, and returns how many. */
WEFT_SPECIALIZE int32_t list_candidates(const pair_search *job, const weft_bvh_leaf *leaf,
                                        int32_t dimension, uint64_t near, candidate *list) {
    const weft_bvh *bvh = job->bvh;
    const weft_moving_box own_box = bvh->boxes[job->meeting->leaf->node];
    const weft_range range = leaf->simplices[dimension];
    const uint64_t changed = near & job->own[2 - dimension].changed;
    int32_t count = 0;
    for (int32_t i = range.first; i < range.end; i++) {
        const weft_simplex *other = &bvh->simplices[i];
        const weft_moving_box box = weft_simplex_box(bvh, other, dimension);
        uint64_t bits = weft_simplex_has_changed(bvh, other, dimension) ? near : changed;
        if (dimension == 1 && leaf == job->meeting->leaf)
            bits &= (UINT64_C(1) << (i - range.first)) - 1;
        list[count] = (candidate){box, other, bits};
        count += weft_boxes_meet(&box, &own_box) ? 1 : 0;
    }
    return count;
}

/* The other leaf's simplices of a dimension, against those that they make pairs with. */
WEFT_SPECIALIZE void meet(pair_search *job, const weft_bvh_leaf *leaf, int32_t dimension) {
    const weft_bvh *bvh = job->bvh;
    const packed_simplices *own = &job->own[2 - dimension];
    const uint64_t wanted = bvh->nodes[leaf->node].changed ? own->all : own->changed;
    const uint64_t near = wanted ? wanted & find_near(own, &bvh->boxes[leaf->node]) : 0;
    if (!near) return;
    candidate others[MOST_SIMPLICES];
    const int32_t count = list_candidates(job, leaf, dimension, near, others);
    for (int32_t index = 0; index < own->packet_count; index++) {
        if (!(near >> index * WIDTH & ((UINT64_C(1) << WIDTH) - 1))) continue;
        for (int32_t i = 0; i < count; i++) rule_out(own, index, &others[i], dimension);
    }
    for (int32_t i = 0; i < count; i++)
        for (uint64_t bits = others[i].bits; bits; bits &= bits - 1)
            add_pair(job, &own->items[__builtin_ctzll(bits)], others[i].simplex, dimension);
}

static void find_pairs(const weft_bvh *bvh, const weft_leaf_meeting *meeting,
                       weft_pair_visitor *visit, void *context) {
    pair_search job; /* too large to clear */
    job.bvh = bvh;
    job.meeting = meeting;
    job.visit = visit;
    job.context = context;
    job.of_vertices.count = job.of_edges.count = 0;
    pack(&job, 0);
    pack(&job, 1);
    pack(&job, 2);
    for (int32_t i = 0; i < meeting->count; i++) {
        meet(&job, meeting->others[i], 0);
        meet(&job, meeting->others[i], 1);
        if (meeting->others[i] != meeting->leaf) meet(&job, meeting->others[i], 2);
    }
    flush(&job, &job.of_vertices);
    flush(&job, &job.of_edges);
}

const weft_leaf_kernels WEFT_KERNEL_TABLE(weft_leaf) = {find_pairs};
