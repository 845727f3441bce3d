/* glTF repeats a vertex wherever its normal or its UV changes. Left so, a body is many open pieces,
 * and has no inside. */
#include "io/gltf/contents.h"
#include "model/posing.h"
#include "model/sets.h"
#include "model/weld.h"

/* Of the mesh's reach, or of a whole weight: what single precision leaves between equals. */
static const double ROUNDING = 1e-6;

/* A vertex is compared with so many of the latest that are at its place and are no twins. */
enum { MOST_TRIES = 32 };

/* Whether each joint of `a` has the same weight in `b`. */
static bool has_joints_of(const weft_indexed_rig *rig, int32_t b, int32_t a) {
    const weft_influence *all = rig->arrays.influences;
    for (int32_t i = rig->first_influence[a]; i < rig->first_influence[a + 1]; i++) {
        double weight = 0;
        for (int32_t k = rig->first_influence[b]; k < rig->first_influence[b + 1]; k++)
            if (all[k].joint == all[i].joint) weight += all[k].weight;
        if (fabs(weight - all[i].weight) > ROUNDING) return false;
    }
    return true;
}

static bool move_alike(const weft_indexed_rig *rig, int32_t a, int32_t b, double tolerance) {
    const int32_t *first = rig->first_offset, count = first[a + 1] - first[a];
    if (count != first[b + 1] - first[b]) return false;
    for (int32_t i = 0; i < count; i++) {
        const weft_morph_offset *x = &rig->arrays.offsets[first[a] + i],
                                *y = &rig->arrays.offsets[first[b] + i];
        if (x->target != y->target ||
            vec3_distance(vec3_from(x->offset), vec3_from(y->offset)) > tolerance)
            return false;
    }
    return has_joints_of(rig, a, b) && has_joints_of(rig, b, a);
}

static bool join_twins(const weft_gltf *gltf, const weft_indexed_rig *rig, weft_arena *scratch) {
    const int32_t count = rig->arrays.vertex_count;
    const vec3 *points = (const vec3 *)rig->arrays.positions;
    bool *used = WEFT_NEW(scratch, bool, count);
    int32_t *places = WEFT_NEW(scratch, int32_t, count), *twins = WEFT_NEW(scratch, int32_t, count);
    /* A list for each place, of its vertices that are no twins, from the latest back. */
    int32_t *latest = WEFT_NEW(scratch, int32_t, count),
            *earlier = WEFT_NEW(scratch, int32_t, count);
    if (scratch->failed) return false;
    double tolerance = 0;
    for (int32_t i = 0; i < count; i++) {
        places[i] = twins[i] = i;
        latest[i] = -1;
        tolerance = fmax(tolerance, ROUNDING * vec3_length(points[i]));
    }
    for (int32_t c = 0; c < 3 * gltf->triangle_count; c++) used[gltf->corners[c]] = true;
    if (!weft_weld(points, used, count, tolerance, places)) return false;
    for (int32_t i = 0; i < count; i++) {
        int32_t *head = &latest[weft_root_of(places, i)];
        for (int32_t k = *head, tries = 0; k >= 0 && tries < MOST_TRIES && twins[i] == i;
             k = earlier[k], tries++)
            if (move_alike(rig, i, k, tolerance)) twins[i] = k;
        if (twins[i] != i) continue;
        earlier[i] = *head;
        *head = i;
    }
    for (int32_t c = 0; c < 3 * gltf->triangle_count; c++)
        gltf->corners[c] = twins[gltf->corners[c]];
    return true;
}

weft_status weft_gltf_join_vertices(weft_gltf *gltf, weft_arena *scratch, weft_error *error) {
    const int32_t count = gltf->rig.vertex_count;
    weft_indexed_rig rig;
    WEFT_TRY(weft_index_rig(&rig, scratch, &gltf->rig, NULL, count, error));
    gltf->standing = WEFT_NEW(&gltf->arena, double, 3 * (size_t)count);
    if (!gltf->standing || !join_twins(gltf, &rig, scratch)) return WEFT_OUT_OF_MEMORY(error);
    weft_posing posing;
    weft_start_posing(&posing, &rig, (weft_playhead){0}, 0);
    for (int32_t i = 0; i < count; i++) {
        const vec3 point = weft_posed_vertex(&posing, i);
        if (!isfinite(vec3_length(point)))
            return WEFT_FAIL(error, WEFT_BAD_INPUT, "vertex %d stands at no finite place", i);
        vec3_store(gltf->standing + 3 * (ptrdiff_t)i, 1, point);
    }
    return WEFT_OK;
}
