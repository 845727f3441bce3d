#include "model/mesh_collider.h"

#include "core/checksum.h"
#include "core/error.h"
#include "core/validate.h"
#include "model/motion.h"
#include "model/surface.h"

#include <string.h>

static weft_status check_cache(const weft_point_cache *cache, const weft_mesh *mesh,
                               weft_error *error) {
    if (cache->point_count != mesh->vertex_count)
        return WEFT_FAIL(error, WEFT_BAD_INPUT,
                         "the cache has %d points, and its mesh has %d vertices; export both from "
                         "the same object, with the same modifiers",
                         cache->point_count, mesh->vertex_count);
    if (cache->sample_count < 1 || !cache->positions)
        return WEFT_FAIL(error, WEFT_BAD_INPUT, "the cache has no samples");
    WEFT_TRY(weft_require_positive("fps", cache->fps, error));
    const size_t sample_size = 3 * (size_t)cache->point_count;
    for (size_t i = 0; i < sample_size * cache->sample_count; i++)
        if (!isfinite(cache->positions[i]))
            return WEFT_FAIL(error, WEFT_BAD_INPUT,
                             "sample %zu of the cache has point %zu at no finite place",
                             i / sample_size, i % sample_size / 3);
    return WEFT_OK;
}

/* What a collider needs of a valid mesh, with arrays in the arena. */
static weft_mesh copy_geometry(weft_arena *arena, const weft_mesh *from) {
    weft_mesh mesh = WEFT_MESH_INIT;
    mesh.vertex_count = from->vertex_count;
    mesh.face_count = from->face_count;
    mesh.positions = WEFT_COPY(arena, from->positions, 3 * (size_t)from->vertex_count);
    if (from->face_sizes) mesh.face_sizes = WEFT_COPY(arena, from->face_sizes, from->face_count);
    mesh.corners = WEFT_COPY(arena, from->corners, weft_count_corners(from));
    mesh.scale = from->scale;
    memcpy(mesh.rotate, from->rotate, sizeof mesh.rotate);
    memcpy(mesh.translate, from->translate, sizeof mesh.translate);
    mesh.weld = from->weld;
    return mesh;
}

static mat3 placement_of(const weft_mesh *mesh) {
    weft_motion_key key = {0};
    memcpy(key.rotate, mesh->rotate, sizeof key.rotate);
    const weft_motion turn = {.kind = WEFT_MOTION_KEYS, .keys = &key, .key_count = 1};
    return mat3_scale(mesh->scale, weft_pose_at(&turn, (vec3){0}, 0).rotation);
}

/* Numbers the vertices that the triangles use, as they come. False without memory. */
static bool build_collider(weft_mesh_collider *collider, weft_arena *scratch) {
    weft_collider_source *source = collider->source;
    weft_arena *arena = &source->arena;
    weft_surface surface;
    if (arena->failed || !weft_surface_create(&surface, scratch, &source->mesh)) return false;
    const int32_t corner_count = 3 * surface.triangle_count;
    int32_t *numbers = WEFT_NEW(scratch, int32_t, surface.vertex_count); /* from 1 */
    int32_t *origins = WEFT_NEW(arena, int32_t, surface.vertex_count);
    int32_t *triangles = WEFT_NEW(arena, int32_t, corner_count);
    vec3 *positions = WEFT_NEW(arena, vec3, surface.vertex_count);
    source->points = WEFT_COPY(arena, surface.points, surface.vertex_count);
    source->triangles = WEFT_COPY(arena, surface.triangles, corner_count);
    if (!numbers || arena->failed) return false;
    for (int32_t corner = 0; corner < corner_count; corner++) {
        const int32_t vertex = surface.triangles[corner];
        if (numbers[vertex] == 0) {
            origins[collider->vertex_count] = vertex;
            positions[collider->vertex_count] = surface.points[vertex];
            numbers[vertex] = ++collider->vertex_count;
        }
        triangles[corner] = numbers[vertex] - 1;
    }
    const vec3 low = vec3_from(surface.report.low), high = vec3_from(surface.report.high);
    source->origins = origins;
    source->center = vec3_scale(0.5, vec3_add(low, high));
    source->size = vec3_distance(low, high);
    collider->triangle_count = surface.triangle_count;
    collider->triangles = triangles;
    collider->positions = (const double *)positions;
    return weft_find_edges(&collider->edges, arena, collider->vertex_count, triangles,
                           collider->triangle_count);
}

/* Of a collider that has its mesh and its cache. */
static weft_status complete_collider(weft_mesh_collider *collider, const weft_rig *rig,
                                     weft_arena *scratch, weft_error *error) {
    weft_collider_source *source = collider->source;
    if (!build_collider(collider, scratch)) return WEFT_OUT_OF_MEMORY(error);
    if (rig)
        WEFT_TRY(weft_index_rig(&source->rig, &source->arena, rig, source->mesh.positions,
                                source->mesh.vertex_count, error));
    if (!weft_survey_timeline(&source->timeline, source, scratch)) return WEFT_OUT_OF_MEMORY(error);
    if (!rig || isfinite(source->timeline.top_speed + source->timeline.lead_gap)) return WEFT_OK;
    return WEFT_FAIL(error, WEFT_BAD_INPUT, "the rig takes the mesh to no finite place");
}

weft_status weft_mesh_collider_create(weft_mesh_collider *collider, const weft_mesh *mesh,
                                      const weft_point_cache *cache, const weft_rig *rig,
                                      weft_error *error) {
    if (cache && rig)
        return WEFT_FAIL(error, WEFT_BAD_INPUT, "a collider has a cache or a rig, not both");
    weft_mesh_report report = WEFT_MESH_REPORT_INIT;
    WEFT_TRY(weft_inspect_mesh(mesh, &report, error));
    if (report.triangles == 0)
        return WEFT_FAIL(error, WEFT_BAD_INPUT, "the mesh of a collider needs a face");
    weft_mesh given = WEFT_MESH_INIT;
    weft_point_cache samples = WEFT_POINT_CACHE_INIT;
    weft_copy_sized(&given, mesh);
    if (cache) {
        WEFT_TRY(weft_read_sized(&samples, cache, "weft_point_cache", error));
        WEFT_TRY(check_cache(&samples, &given, error));
    }

    weft_arena arena = {0}, scratch = {0};
    weft_mesh_collider made = {.source = WEFT_NEW(&arena, weft_collider_source, 1)};
    if (!made.source) return WEFT_OUT_OF_MEMORY(error);
    atomic_init(&made.source->owners, 1);
    const size_t numbers = 3 * (size_t)samples.point_count * samples.sample_count;
    samples.positions = WEFT_COPY(&arena, samples.positions, numbers);
    made.source->cache = samples;
    made.source->mesh = copy_geometry(&arena, &given);
    made.source->placement = placement_of(&given);
    made.source->arena = arena;
    const weft_status status = complete_collider(&made, rig, &scratch, error);
    weft_arena_release(&scratch);
    if (status != WEFT_OK) {
        weft_mesh_collider_release(&made);
        return status;
    }
    made.source->cache_checksum = weft_checksum(0, samples.positions, numbers * sizeof(float));
    *collider = made;
    return WEFT_OK;
}

void weft_mesh_collider_retain(const weft_mesh_collider *collider) {
    if (collider->source) atomic_fetch_add(&collider->source->owners, 1);
}

void weft_mesh_collider_release(const weft_mesh_collider *collider) {
    if (collider->source && atomic_fetch_sub(&collider->source->owners, 1) == 1)
        weft_arena_release(&collider->source->arena);
}

bool weft_same_mesh_collider(const weft_mesh_collider *a, const weft_mesh_collider *b) {
    const weft_collider_source *first = a->source, *second = b->source;
    if (!first || !second || weft_has_rig(first) || weft_has_rig(second) ||
        first->mesh.vertex_count != second->mesh.vertex_count ||
        a->triangle_count != b->triangle_count ||
        first->cache.sample_count != second->cache.sample_count)
        return false;
    const size_t vertices = first->mesh.vertex_count;
    return first->cache.fps == second->cache.fps && first->mesh.weld == second->mesh.weld &&
           WEFT_SAME_ITEMS(first->mesh.positions, second->mesh.positions, 3 * vertices) &&
           WEFT_SAME_ITEMS(first->points, second->points, vertices) &&
           WEFT_SAME_ITEMS(first->triangles, second->triangles, 3 * a->triangle_count) &&
           WEFT_SAME_ITEMS(first->cache.positions, second->cache.positions,
                           3 * vertices * first->cache.sample_count);
}

double weft_cache_misfit(const weft_collider_source *source) {
    double mean_square = 0;
    for (int32_t i = 0; i < source->cache.point_count; i++) {
        const vec3 gap = vec3_subtract(weft_cached_point(source, 0, i), source->points[i]);
        mean_square += vec3_dot(gap, gap) / source->cache.point_count;
    }
    return sqrt(mean_square);
}
