#include "render/domain.h"

static const double DEGREE = M_PI / 180;
static const double LARGEST_PROP = 4; /* times the scene: a larger collider is only scenery */

bool domain_is_boxed(const snapshot *shot) {
    const weft_walls *walls = &shot->walls;
    return shot->springies.enabled || walls->top || walls->left || walls->right || walls->bottom;
}

static bool is_blown(const snapshot *shot) {
    return shot->wind.enabled && shot->triangle_count > 0 &&
           vec3_length(vec3_load(shot->wind.velocity)) > 0;
}

/* With gravity, or halfway between that and the wind. */
static vec3 hanging_direction(const snapshot *shot) {
    const vec3 downwind = is_blown(shot) ? vec3_unit(vec3_load(shot->wind.velocity)) : (vec3){0};
    return vec3_unit(vec3_add(vec3_unit(vec3_load(shot->fields.gravity)), downwind));
}

/* Where gravity may take particles that hang from the fixed ones: as far below the pins as the
 * farthest is from them now, and out of the wind as far to the other side. With no pins they fall
 * out of any frame. */
static box swing_bounds(const snapshot *shot) {
    box bounds = snapshot_bounds(shot), pins = BOX_EMPTY;
    for (int32_t i = 0; i < shot->particle_count; i++)
        if (shot->particles[i].fixed || shot->particles[i].is_soft_pin)
            pins = box_include(pins, shot->positions[i]);
    const vec3 down = hanging_direction(shot);
    if (pins.low.x > pins.high.x || vec3_length(down) == 0) return bounds;

    for (int32_t i = 0; i < shot->particle_count; i++) {
        const vec3 pivot = box_nearest(pins, shot->positions[i]);
        const vec3 arm = vec3_sub(shot->positions[i], pivot);
        const vec3 mirrored = vec3_sub(vec3_scale(2 * vec3_dot(arm, down), down), arm);
        if (!is_blown(shot)) bounds = box_include(bounds, vec3_add(pivot, mirrored));
        bounds = box_include(bounds, vec3_add_scaled(pivot, vec3_length(arm), down));
    }
    return bounds;
}

/* Adds the near side of each collider, and the whole path of those that would not dwarf the rest.
 */
static box include_colliders(const snapshot *shot, box particles) {
    box near = particles;
    for (int32_t c = 0; c < shot->collider_count; c++)
        near = box_include(near, solid_nearest(&shot->colliders[c].solid, box_center(particles)));
    box bounds = near;
    for (int32_t c = 0; c < shot->collider_count; c++) {
        const snapshot_collider *collider = &shot->colliders[c];
        const bool is_prop = box_diagonal(collider->path) <= LARGEST_PROP * box_diagonal(near);
        if (is_prop && !collider->solid.is_plane) bounds = box_union(bounds, collider->path);
    }
    if (shot->flat) bounds.low.z = bounds.high.z = 0;
    return bounds;
}

/* Of the domain's size. Springs stretch more than cloth, which may flutter or slide. */
static double spare_room(const snapshot *shot) {
    if (shot->triangle_count == 0) return 0.15;
    return is_blown(shot) || shot->collider_count > 0 ? 0.1 : 0.04;
}

static box with_room(const snapshot *shot, box particles) {
    const box bounds = include_colliders(shot, particles);
    const double size = box_diagonal(bounds);
    const double margin = size > 0 ? spare_room(shot) * size : 1;
    const vec3 padding = {margin, margin, shot->flat ? 0 : margin};
    return (box){vec3_sub(bounds.low, padding), vec3_add(bounds.high, padding)};
}

/* Small beside the domain, and beside a typical spring. */
static double particle_radius(const snapshot *shot, double domain_size) {
    double total_rest = 0;
    for (int32_t s = 0; s < shot->spring_count; s++) total_rest += shot->springs[s].rest;
    if (total_rest <= 0) return (shot->triangle_count > 0 ? 0.005 : 0.015) * domain_size;
    return fmin(0.015 * domain_size, 0.12 * total_rest / shot->spring_count);
}

static double round_length(double length) {
    const double decade = pow(10, floor(log10(length)));
    return decade * (length >= 5 * decade ? 5 : length >= 2 * decade ? 2 : 1);
}

render_domain domain_in(const snapshot *shot, box bounds) {
    const double size = box_diagonal(bounds);
    return (render_domain){bounds, size, particle_radius(shot, size), round_length(size / 10)};
}

static box walls_box(const snapshot *shot) {
    return (box){.high = {shot->walls.extent[0], shot->walls.extent[1], 0}};
}

render_domain domain_of(const snapshot *shot) {
    if (domain_is_boxed(shot)) return domain_in(shot, walls_box(shot));
    return domain_around(shot, shot->particle_count > 0 ? swing_bounds(shot) : (box){0});
}

render_domain domain_around(const snapshot *shot, box particles) {
    return domain_in(shot, domain_is_boxed(shot) ? box_union(walls_box(shot), particles)
                                                 : with_room(shot, particles));
}

render_camera domain_camera(const render_domain *domain, const snapshot *shot,
                            render_viewport viewport) {
    render_camera camera = {.viewport = viewport, .fov = 30 * DEGREE, .flat = shot->flat};
    if (shot->flat) {
        domain_frame(domain, &camera);
    } else if (shot->camera.enabled) {
        camera.fov = shot->camera.fov * DEGREE;
        camera_look_at(&camera, vec3_load(shot->camera.position), vec3_load(shot->camera.target));
    } else {
        camera.yaw = 35 * DEGREE;
        camera.pitch = 18 * DEGREE;
        domain_frame(domain, &camera);
    }
    return camera;
}

void domain_frame(const render_domain *domain, render_camera *camera) {
    /* In 3D the corners of the box are mostly empty, and may be cut off. */
    camera_fit(camera, domain->bounds, camera->flat ? 0.88 : 1.1);
}

double domain_particle_radius(const render_domain *domain, const snapshot *shot, int32_t index) {
    const snapshot_particle *particle = &shot->particles[index];
    return shot->springies.enabled ? weft_springies_radius(particle->mass, particle->fixed)
                                   : domain->particle_radius;
}

box domain_open_region(const weft_walls *walls, const render_camera *camera) {
    box open = {camera_unproject(camera, (vec2){0, camera->viewport.height}, camera->distance),
                camera_unproject(camera, (vec2){camera->viewport.width, 0}, camera->distance)};
    if (walls->left) open.low.x = fmax(open.low.x, 0);
    if (walls->bottom) open.low.y = fmax(open.low.y, 0);
    if (walls->right) open.high.x = fmin(open.high.x, walls->extent[0]);
    if (walls->top) open.high.y = fmin(open.high.y, walls->extent[1]);
    return open;
}
