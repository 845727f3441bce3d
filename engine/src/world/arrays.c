#include "world/arrays.h"

#define OWN(array, count) WEFT_WALK(walk, arena, array, count)

void weft_walk_mesh(weft_walk *walk, weft_arena *arena, weft_mesh *mesh) {
    OWN(mesh->positions, 3 * (size_t)mesh->vertex_count);
    OWN(mesh->start, 3 * (size_t)mesh->vertex_count);
    OWN(mesh->stitches, mesh->stitch_count);
    OWN(mesh->face_sizes, mesh->face_count);
    const int64_t corners = weft_count_corners(mesh);
    OWN(mesh->corners, corners);
    OWN(mesh->uvs, 2 * (size_t)mesh->uv_count);
    OWN(mesh->corner_uvs, corners);
    OWN(mesh->face_fabrics, mesh->face_count);
    OWN(mesh->groups, mesh->group_count);
    weft_group *groups = (weft_group *)mesh->groups; /* the mesh's own */
    for (int32_t i = 0; groups && i < mesh->group_count; i++) {
        weft_walk_text(walk, arena, &groups[i].name);
        OWN(groups[i].faces, groups[i].face_count);
        OWN(groups[i].vertices, groups[i].vertex_count);
    }
}

void weft_walk_cloth(weft_walk *walk, weft_cloth_record *cloth) {
    weft_arena *arena = weft_walk_arena(walk, &cloth->arena);
    const size_t vertices = cloth->view.particle_count, triangles = cloth->view.triangle_count;
    OWN(cloth->view.triangles, 3 * triangles);
    OWN(cloth->view.uvs, 6 * triangles);
    OWN(cloth->view.mesh_uvs, 6 * triangles);
    OWN(cloth->view.rest_positions, 3 * vertices);
    OWN(cloth->view.rest_lengths, 3 * triangles);
    OWN(cloth->flat_corners, 3 * triangles);
    OWN(cloth->welded_gathers, 3 * triangles);
    OWN(cloth->material.fabrics, cloth->material.fabric_count);
    weft_walk_text(walk, arena, &cloth->look.texture);
    OWN(cloth->groups, cloth->group_bytes);
    OWN(cloth->edges.items, cloth->edges.count);
    OWN(cloth->edges.of_corner, 3 * triangles);
    OWN(cloth->triangle_fabrics, triangles);
    OWN(cloth->densities, vertices);
    for (int32_t map = 0; map < WEFT_MAP_KINDS; map++) OWN(cloth->maps[map], vertices);
    OWN(cloth->stitches, cloth->stitch_count);
    OWN(cloth->stitch_gaps, cloth->stitch_count);
    OWN(cloth->tucks, cloth->stitch_count);
    OWN(cloth->seam_edges, cloth->edges.count);
    OWN(cloth->gathers, vertices);
    OWN(cloth->implied_stitches, cloth->implied_count);
    weft_walk_mesh(walk, arena, &cloth->mesh);
}

void weft_walk_force(weft_walk *walk, weft_force_record *record) {
    weft_arena *arena = weft_walk_arena(walk, &record->arena);
    weft_force *force = &record->force;
    weft_walk_text(walk, arena, &force->name);
    OWN(force->particles, (int64_t)force->element_count * force->stencil_size);
}

/* Records that could not be copied are not there to be released. */
#define WALK_RECORDS(name, count)                                          \
    do {                                                                   \
        WEFT_WALK_GROWING(walk, model->name, world->capacity.name, count); \
        if (walk->replaces && !model->name) (count) = 0;                   \
    } while (0)

void weft_walk_structure(weft_walk *walk, weft_world *world) {
    weft_model *model = &world->model;
    WEFT_WALK_GROWING(walk, model->ids, world->capacity.ids, model->particle_count);
    WEFT_WALK_GROWING(walk, model->particles, world->capacity.particles, model->particle_count);
    WEFT_WALK_GROWING(walk, model->springs, world->capacity.springs, model->spring_count);
    WALK_RECORDS(colliders, model->collider_count);
    WALK_RECORDS(cloths, model->cloth_count);
    for (int32_t i = 0; i < model->cloth_count; i++) weft_walk_cloth(walk, &model->cloths[i]);
    WALK_RECORDS(forces, model->force_count);
    for (int32_t i = 0; i < model->force_count; i++) weft_walk_force(walk, &model->forces[i]);
}

static void walk_motion(weft_walk *walk, weft_motion *motion) {
    WEFT_WALK(walk, NULL, motion->keys, motion->key_count);
}

void weft_walk_world(weft_walk *walk, weft_world *world, weft_surface_visitor *visit_surface) {
    weft_model *model = &world->model;
    weft_walk_structure(walk, world);
    for (int32_t i = 0; i < model->collider_count; i++) {
        walk_motion(walk, &model->colliders[i].motion);
        visit_surface(walk, &model->colliders[i].surface);
    }
    WALK_RECORDS(drives, model->drive_count);
    for (int32_t i = 0; i < model->drive_count; i++) {
        walk_motion(walk, &model->drives[i].motion);
        visit_surface(walk, &model->drives[i].copy);
    }
    WEFT_WALK_GROWING(walk, model->external_forces, world->capacity.external_forces,
                      model->particle_count);
    WEFT_WALK(walk, NULL, world->id_map.entries, world->id_map.capacity);
    WEFT_WALK_GROWING(walk, world->sources, world->source_capacity, world->source_bytes);
    weft_walk_state(walk, &world->state, model);
}
