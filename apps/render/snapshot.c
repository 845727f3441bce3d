#include "render/snapshot.h"

#include "render/failure.h"
#include "render/pattern.h"
#include "weft/check.h"

#include <stdlib.h>
#include <string.h>

enum { PATH_SAMPLES = 97 /* a prime, which keeps time with few periods */ };

/* The getters of this file cannot fail: every id and index comes from the world itself. */

static int32_t surface_count(const weft_world *world) {
    return weft_world_dimensions(world) == 3 ? weft_world_cloth_count(world) : 0;
}

static weft_cloth get_cloth(const weft_world *world, int32_t index) {
    weft_cloth cloth = WEFT_CLOTH_INIT;
    weft_world_get_cloth(world, index, &cloth, NULL);
    return cloth;
}

static weft_collider_surface get_surface(const weft_world *world, int32_t collider) {
    weft_collider_surface surface = WEFT_COLLIDER_SURFACE_INIT;
    weft_world_get_collider_surface(world, collider, &surface, NULL);
    return surface;
}

static bool allocate_collider_meshes(snapshot *shot, const weft_world *world) {
    size_t vertices = 0, triangles = 0;
    for (int32_t c = 0; c < weft_world_collider_count(world); c++) {
        vertices += get_surface(world, c).vertex_count;
        triangles += get_surface(world, c).triangle_count;
    }
    shot->collider_vertices = calloc(vertices + 1, sizeof *shot->collider_vertices);
    shot->collider_triangles = calloc(3 * triangles + 1, sizeof *shot->collider_triangles);
    return shot->collider_vertices && shot->collider_triangles;
}

static bool allocate_contents(snapshot *shot, const weft_world *world) {
    const size_t particles = weft_world_particle_count(world);
    size_t springs = weft_world_spring_count(world), triangles = 0;
    for (int32_t c = 0; c < surface_count(world); c++) {
        const weft_cloth cloth = get_cloth(world, c);
        springs -= cloth.spring_count;
        triangles += cloth.triangle_count;
    }
    /* One to spare, since calloc may give NULL for none. */
    shot->particles = calloc(particles + 1, sizeof *shot->particles);
    shot->balls = calloc(particles + 1, sizeof *shot->balls);
    shot->positions = calloc(particles + 1, sizeof *shot->positions);
    shot->rest_shapes = calloc(triangles + 1, sizeof *shot->rest_shapes);
    shot->cloths = calloc(surface_count(world) + (size_t)1, sizeof *shot->cloths);
    shot->contacts = NULL; /* until there are any */
    shot->springs = calloc(springs + 1, sizeof *shot->springs);
    shot->corners = calloc(3 * triangles + 1, sizeof *shot->corners);
    shot->colliders = calloc(weft_world_collider_count(world) + (size_t)1, sizeof *shot->colliders);
    const bool has_collider_meshes = allocate_collider_meshes(shot, world);
    return shot->particles && shot->balls && shot->positions && shot->rest_shapes && shot->cloths &&
           shot->springs && shot->corners && shot->colliders && has_collider_meshes;
}

static void copy_particles(snapshot *shot, const weft_world *world) {
    const int32_t *ids = weft_world_particle_ids(world);
    shot->particle_count = weft_world_particle_count(world);
    for (int32_t i = 0; i < shot->particle_count; i++) {
        weft_particle particle = WEFT_PARTICLE_INIT;
        weft_world_get_particle(world, ids[i], &particle, NULL);
        shot->particles[i] =
            (snapshot_particle){.id = ids[i],
                                .fixed = particle.fixed,
                                .is_soft_pin = weft_world_is_soft_pin(world, ids[i]),
                                .mass = particle.mass};
    }
}

static void append_springs(snapshot *shot, const weft_world *world, int32_t first, int32_t end) {
    for (int32_t s = first; s < end; s++) {
        weft_spring spring = WEFT_SPRING_INIT;
        weft_world_get_spring(world, s, &spring, NULL);
        shot->springs[shot->spring_count++] =
            (snapshot_spring){{weft_world_find_particle(world, spring.between[0]),
                               weft_world_find_particle(world, spring.between[1])},
                              spring.rest};
    }
}

/* False when out of memory. */
static bool mark_seams(const weft_world *world, int32_t index, snapshot_corner *corners,
                       size_t count) {
    bool *is_seam = calloc(count + 1, sizeof *is_seam);
    const bool found = is_seam && weft_world_find_seams(world, index, is_seam, NULL) == WEFT_OK;
    for (size_t k = 0; found && k < count; k++)
        for (size_t turns = 1; is_seam[k] && turns < 3; turns++)
            corners[k - k % 3 + (k + turns) % 3].seams |= 1 << (k % 3);
    free(is_seam);
    return found;
}

/* False when out of memory. */
static bool append_surface(snapshot *shot, const weft_world *world, const weft_cloth *cloth) {
    const int32_t index = shot->cloth_count++;
    const size_t corner_count = 3 * (size_t)cloth->triangle_count;
    snapshot_corner *corners = shot->corners + 3 * (size_t)shot->triangle_count;
    metric *shapes = shot->rest_shapes + shot->triangle_count;
    weft_look look = WEFT_LOOK_INIT;
    weft_world_get_look(world, index, &look, NULL);
    shot->cloths[index] = (snapshot_cloth){
        shot->triangle_count, cloth->triangle_count, dye_of(&look, index, surface_count(world)),
        look.texture ? strdup(look.texture) : NULL, look.texture_size > 0};
    for (size_t k = 0; k < corner_count; k++)
        corners[k].particle = cloth->first_particle + cloth->triangles[k];
    for (int32_t t = 0; t < cloth->triangle_count; t++)
        shapes[t] = metric_of_lengths(cloth->rest_lengths + 3 * (size_t)t);
    pattern_lay(cloth, shapes, &look, corners);
    for (int32_t i = 0; i < cloth->particle_count; i++)
        shot->particles[cloth->first_particle + i].in_surface = true; /* welded or unused too */
    shot->triangle_count += cloth->triangle_count;
    return (!look.texture || shot->cloths[index].texture) &&
           mark_seams(world, index, corners, corner_count);
}

static void pose_collider(snapshot *shot, const weft_world *world, int32_t index, double time) {
    snapshot_collider *collider = &shot->colliders[index];
    vec3 *vertices = shot->collider_vertices + collider->first_vertex;
    weft_world_collider_vertices(world, index, time, (double *)vertices, NULL);
    collider->solid = collider->vertex_count > 0
                          ? solid_around_mesh(vertices, collider->vertex_count)
                          : solid_of(world, index, time);
}

static void pose_colliders(snapshot *shot, const weft_world *world, double time) {
    for (int32_t c = 0; c < shot->collider_count; c++) pose_collider(shot, world, c, time);
}

static void trace_path(snapshot *shot, const weft_world *world, int32_t index) {
    weft_settings settings = WEFT_SETTINGS_INIT;
    weft_collider definition = WEFT_COLLIDER_INIT;
    weft_world_get_settings(world, &settings);
    weft_world_get_collider(world, index, &definition, NULL);
    snapshot_collider *collider = &shot->colliders[index];
    const int32_t last = definition.motion || get_surface(world, index).deforms ? PATH_SAMPLES : 0;
    collider->path = BOX_EMPTY;
    for (int32_t k = 0; k <= last; k++) {
        pose_collider(shot, world, index, settings.duration * k / PATH_SAMPLES);
        collider->path = box_union(collider->path, solid_bounds(&collider->solid));
    }
}

static void append_collider(snapshot *shot, const weft_world *world) {
    const int32_t index = shot->collider_count++;
    const weft_collider_surface surface = get_surface(world, index);
    uint32_t *corners = shot->collider_triangles + 3 * (size_t)shot->collider_triangle_count;
    for (size_t k = 0; k < 3 * (size_t)surface.triangle_count; k++)
        corners[k] = shot->collider_vertex_count + surface.triangles[k];
    shot->colliders[index].first_vertex = shot->collider_vertex_count;
    shot->colliders[index].vertex_count = surface.vertex_count;
    shot->collider_vertex_count += surface.vertex_count;
    shot->collider_triangle_count += surface.triangle_count;
    trace_path(shot, world, index);
}

/* False when out of memory. */
static bool copy_contents(snapshot *shot, const weft_world *world) {
    copy_particles(shot, world);
    while (shot->collider_count < weft_world_collider_count(world)) append_collider(shot, world);
    int32_t next_spring = 0;
    for (int32_t c = 0; c < surface_count(world); c++) {
        const weft_cloth cloth = get_cloth(world, c);
        if (!append_surface(shot, world, &cloth)) return false;
        append_springs(shot, world, next_spring, cloth.first_spring);
        next_spring = cloth.first_spring + cloth.spring_count;
    }
    append_springs(shot, world, next_spring, weft_world_spring_count(world));
    for (int32_t i = 0; i < shot->particle_count; i++)
        if (snapshot_shows_particle(shot, i)) shot->balls[shot->ball_count++] = i;
    return true;
}

static void copy_positions(snapshot *shot, const double *positions) {
    for (int32_t i = 0; i < shot->particle_count; i++)
        shot->positions[i] = vec3_load(positions + 3 * (size_t)i);
}

void snapshot_pose(snapshot *shot, const weft_world *world, double time, const double *positions) {
    shot->time = time;
    shot->contact_count = shot->crossing_count = shot->arrows.count = 0;
    copy_positions(shot, positions);
    pose_colliders(shot, world, time);
}

static void copy_setting(snapshot *shot, const weft_world *world) {
    shot->point_buffer = 0;
    shot->contact_count = shot->crossing_count = shot->arrows.count = 0;
    shot->flat = weft_world_dimensions(world) == 2;
    shot->time = weft_world_time(world);
    shot->speed = natural_speed(world);
    pose_colliders(shot, world, shot->time - weft_world_preroll_left(world));
    weft_world_get_fields(world, &shot->fields);
    weft_world_get_wind(world, &shot->wind);
    weft_world_get_walls(world, &shot->walls);
    weft_world_get_probe(world, &shot->probe);
    weft_world_get_pull(world, &shot->pull);
    weft_world_get_camera(world, &shot->camera);
    weft_world_get_springies(world, &shot->springies);
    shot->pulled = shot->pull.enabled ? weft_world_find_particle(world, shot->pull.particle) : -1;
}

bool snapshot_resize_contacts(snapshot *shot, int32_t count) {
    if (count > shot->contact_capacity) {
        double *grown = reallocarray(shot->contacts, count, 3 * sizeof *grown);
        if (!grown) return false;
        shot->contacts = grown;
        shot->contact_capacity = count;
    }
    shot->contact_count = count;
    shot->crossing_count = 0;
    return true;
}

void snapshot_add_crossings(snapshot *shot, const weft_world *world) {
    const int32_t first = shot->contact_count;
    int32_t count = 0;
    if (weft_world_crossings(world, NULL, 0, &count, NULL) != WEFT_OK || count == 0 ||
        !snapshot_resize_contacts(shot, first + count))
        return;
    if (weft_world_crossings(world, shot->contacts + 3 * (size_t)first, count, &count, NULL) ==
        WEFT_OK)
        shot->crossing_count = count;
    shot->contact_count = first + shot->crossing_count;
}

static weft_status run_out_of_memory(snapshot *shot, weft_error *error) {
    snapshot_release(shot);
    return FAIL_NO_MEMORY(error);
}

weft_status snapshot_capture_setting(snapshot *shot, const weft_world *world, uint64_t revision,
                                     weft_error *error) {
    if (shot->revision != revision) {
        snapshot_release(shot);
        if (!allocate_contents(shot, world) || !copy_contents(shot, world))
            return run_out_of_memory(shot, error);
        copy_positions(shot, weft_world_positions(world));
        shot->revision = revision;
    }
    copy_setting(shot, world);
    return WEFT_OK;
}

weft_status snapshot_capture(snapshot *shot, const weft_world *world, uint64_t revision,
                             weft_error *error) {
    const weft_status status = snapshot_capture_setting(shot, world, revision, error);
    if (status != WEFT_OK) return status;
    if (!snapshot_resize_contacts(shot, weft_world_contact_points(world, NULL, 0)) ||
        !arrows_capture(&shot->arrows, world))
        return run_out_of_memory(shot, error);
    weft_world_contact_points(world, shot->contacts, shot->contact_count);
    copy_positions(shot, weft_world_positions(world));
    return WEFT_OK;
}

void snapshot_release(snapshot *shot) {
    free(shot->particles);
    free(shot->balls);
    free(shot->positions);
    free(shot->rest_shapes);
    for (int32_t c = 0; c < shot->cloth_count; c++) free(shot->cloths[c].texture);
    free(shot->cloths);
    free(shot->contacts);
    arrows_release(&shot->arrows);
    free(shot->springs);
    free(shot->corners);
    free(shot->colliders);
    free(shot->collider_vertices);
    free(shot->collider_triangles);
    *shot = (snapshot){.fields = WEFT_FIELDS_INIT,
                       .wind = WEFT_WIND_INIT,
                       .walls = WEFT_WALLS_INIT,
                       .probe = WEFT_PROBE_INIT,
                       .pull = WEFT_PULL_INIT,
                       .pulled = -1,
                       .camera = WEFT_CAMERA_INIT,
                       .springies = WEFT_SPRINGIES_INIT};
}

double natural_speed(const weft_world *world) {
    weft_springies springies = WEFT_SPRINGIES_INIT;
    weft_world_get_springies(world, &springies);
    return springies.enabled ? 6 : 1;
}

box snapshot_bounds(const snapshot *shot) {
    box bounds = BOX_EMPTY;
    for (int32_t i = 0; i < shot->particle_count; i++)
        bounds = box_include(bounds, shot->positions[i]);
    return bounds;
}
