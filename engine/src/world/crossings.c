/* Counts a world's crossings, whether or not its cloths collide. */
#include "contact/overlaps.h"
#include "contact/solid_crossings.h"
#include "weft/check.h"
#include "world/crowding.h"
#include "world/world.h"

/* A cloth that is stretched so many times over is noise, in which all pairs may cross. */
static const double BLOWN_UP = 20;

static bool has_blown_up(const weft_state *state, const weft_cloth_record *cloth) {
    const vec3 *x = state->positions + cloth->view.first_particle;
    double length = 0, rest = 0;
    for (int32_t e = 0; e < cloth->edges.count; e++) {
        const int32_t *ends = cloth->edges.items[e].ends;
        length += vec3_distance(x[ends[0]], x[ends[1]]);
        rest += weft_rest_length(cloth, e);
    }
    return !(length < BLOWN_UP * rest);
}

static bool add_untied(weft_places *places, const weft_pair_list *list, const vec3 *positions) {
    weft_neighbors neighbors;
    if (list->count > 0 && !weft_neighbors_create(&neighbors, list->arena, list->mesh))
        return false;
    for (size_t i = 0; i < list->count; i++) {
        const weft_overlap overlap = weft_overlap_of(list->mesh, &list->items[i], positions);
        if (!weft_is_tied_overlap(&neighbors, &overlap)) weft_add_place(places, overlap.place);
    }
    return !list->arena->failed;
}

static bool add_mesh_crossings(weft_places *places, weft_arena *arena,
                               const weft_collision_mesh *mesh, const vec3 *positions) {
    weft_bvh bvh;
    weft_pair_list list;
    bool found =
        weft_pair_list_create(&list, arena, mesh) && weft_bvh_create(&bvh, arena, mesh, positions);
    if (found) {
        weft_search_crossings(&list, &bvh, positions, 0);
        found = add_untied(places, &list, positions);
    }
    weft_pair_list_release(&list);
    return found;
}

/* False without memory. */
static bool find(weft_places *places, weft_arena *arena, const weft_layout *layout) {
    const double time = layout->state->time;
    weft_collision_mesh mesh;
    if (!weft_collision_mesh_create(&mesh, arena, layout, true)) return false;
    if (mesh.triangle_count == 0) return true;
    vec3 *positions = WEFT_NEW(arena, vec3, mesh.point_count);
    weft_obstacle *solids = WEFT_NEW(arena, weft_obstacle, layout->model->collider_count);
    if (arena->failed) return false;
    for (int32_t row = 0; row < layout->rows; row++)
        positions[row] = layout->state->positions[layout->index_of[row]];
    weft_place_colliders(&mesh, time, positions);
    weft_place_obstacles(solids, layout, time);
    return add_mesh_crossings(places, arena, &mesh, positions) &&
           weft_add_solid_crossings(places, arena, &mesh, solids, positions);
}

weft_status weft_world_crossings(const weft_world *world, double *points, int32_t capacity,
                                 int32_t *count, weft_error *error) {
    const weft_model *model = &world->model;
    *count = 0;
    if (model->cloth_count == 0 || model->dimensions == 2) return WEFT_OK;
    for (int32_t c = 0; c < model->cloth_count; c++) {
        if (has_blown_up(&world->state, &model->cloths[c]))
            return WEFT_FAIL(error, WEFT_DIVERGED, "cloth %d has blown up", c);
        WEFT_TRY(weft_check_crowding(world, c, error));
    }
    weft_thread_pool *pool = weft_thread_pool_create(1, world->settings.vector_path);
    weft_layout layout;
    weft_arena arena = {0};
    weft_places places = {.capacity = capacity};
    places.points = points;
    const bool found = pool && weft_layout_create(&layout, &arena, model, &world->state, pool) &&
                       find(&places, &arena, &layout);
    if (found) *count = places.count;
    weft_arena_release(&arena);
    weft_thread_pool_destroy(pool);
    return found ? WEFT_OK : WEFT_OUT_OF_MEMORY(error);
}
