#include "render/figure.h"

#include <stdlib.h>

static const render_color PIN = {240, 170, 40, 255};
static const render_color STRETCHED = {214, 58, 44, 255};
static const render_color SQUEEZED = {30, 150, 220, 255};
static const render_color CONTACT = {150, 30, 210, 255}, CROSSING = {255, 200, 0, 255};

static const render_color FORCE = {10, 150, 60, 255};

static const double FULL_COLOR_STRAIN = 0.25;

/* Of the domain's size: the arrow for the weight of all particles on Earth, and the longest. */
static const double WEIGHT_ARROW = 0.15, LONGEST_ARROW = 0.4;
static const double EARTH_GRAVITY = 9.81; /* m/s^2 */

void figure_add(render_figure *figure, vec3 from, vec3 to, double radius, render_color color) {
    if (figure->count == figure->capacity) {
        const size_t capacity = 2 * figure->capacity + 64;
        render_capsule *grown = realloc(figure->capsules, capacity * sizeof *grown);
        if (!grown) {
            figure->out_of_memory = true;
            return;
        }
        figure->capsules = grown;
        figure->capacity = capacity;
    }
    render_capsule *added = &figure->capsules[figure->count++];
    *added = (render_capsule){.radius = (float)radius, .color = color, .particles = {-1, -1}};
    vec3_store_float(from, added->from);
    vec3_store_float(to, added->to);
}

static void add_ball(render_figure *figure, vec3 center, double radius, render_color color) {
    figure_add(figure, center, center, radius, color);
}

/* Ties the ends of the last capsule to particles, where the positions are on the card. */
static void tie_last(render_figure *figure, const snapshot *shot, int32_t from, int32_t to) {
    if (!shot->point_buffer || figure->out_of_memory) return;
    figure->capsules[figure->count - 1].particles[0] = from;
    figure->capsules[figure->count - 1].particles[1] = to;
}

/* What a scene is drawn with. */
typedef struct pen {
    const render_style *style;
    render_palette palette;
    double point; /* its size in the world */
} pen;

static render_color spring_color(const pen *with, double length, double rest) {
    const double strain = rest > 0 ? length / rest - 1 : INFINITY;
    if (with->style->strain) return style_strain_color(with->style, strain);
    if (with->style->foreground.alpha > 0) return with->palette.spring;
    return color_mix(with->palette.spring, strain > 0 ? STRETCHED : SQUEEZED,
                     fmin(fabs(strain) / FULL_COLOR_STRAIN, 1));
}

static void add_springs(render_figure *figure, const snapshot *shot, const render_domain *domain,
                        const pen *with) {
    const double thinnest = (with->style->strain ? 1.3 : 0.65) * with->point;
    const double suited =
        fmax(shot->springies.enabled ? 0 : 0.2 * domain->particle_radius, thinnest);
    const double width = with->style->spring_width;
    const double radius = width > 0 ? 0.5 * width * with->point : suited;
    for (int32_t s = 0; s < shot->spring_count; s++) {
        const snapshot_spring *spring = &shot->springs[s];
        const vec3 from = shot->positions[spring->ends[0]], to = shot->positions[spring->ends[1]];
        figure_add(figure, from, to, radius,
                   spring_color(with, vec3_distance(from, to), spring->rest));
    }
}

static void add_particles(render_figure *figure, const snapshot *shot, const render_domain *domain,
                          const pen *with) {
    for (int32_t ball = 0; ball < shot->ball_count; ball++) {
        const int32_t i = shot->balls[ball];
        const bool pin = shot->particles[i].fixed && with->style->pins;
        if (shot->particles[i].in_surface && !pin) continue;
        const double radius = fmax(domain_particle_radius(domain, shot, i), 1.5 * with->point);
        if (pin && shot->flat)
            add_ball(figure, shot->positions[i], radius + 1.2 * with->point, with->palette.ink);
        add_ball(figure, shot->positions[i], radius, pin ? PIN : with->palette.mass);
        tie_last(figure, shot, i, i);
    }
}

/* A contact shows on a cloth, and covers a lone mass. */
static void add_contacts(render_figure *figure, const snapshot *shot, const render_domain *domain,
                         const pen *with) {
    const double least = shot->triangle_count > 0 ? 0 : 1.1 * domain->particle_radius;
    for (int32_t i = 0; i < shot->contact_count; i++) {
        const bool crosses = i >= shot->contact_count - shot->crossing_count;
        add_ball(figure, vec3_load(shot->contacts + 3 * (size_t)i),
                 fmax(least, (crosses ? 4 : 2.2) * with->point), crosses ? CROSSING : CONTACT);
    }
}

/* Its barbs face the eye. */
static void add_arrow(render_figure *figure, vec3 tail, vec3 way, vec3 forward, const pen *with) {
    const vec3 tip = vec3_add(tail, way);
    const double length = vec3_length(way), barb = fmin(0.3 * length, 12 * with->point);
    const vec3 back = vec3_add(tip, vec3_scale(-barb / length, way));
    const vec3 aside = vec3_scale(0.45 * barb / length, vec3_cross(way, forward));
    const double radius = fmin(0.15 * barb, 2 * with->point) + 0.4 * with->point;
    figure_add(figure, tail, tip, radius, FORCE);
    figure_add(figure, vec3_add(back, aside), tip, radius, FORCE);
    figure_add(figure, vec3_sub(back, aside), tip, radius, FORCE);
}

/* Lengths go by the root of the force, so that one pin of many and a hard grip both show. */
static void add_forces(render_figure *figure, const snapshot *shot, const render_domain *domain,
                       const render_camera *camera, const pen *with) {
    double weight = 0;
    for (int32_t i = 0; i < shot->particle_count; i++)
        weight += EARTH_GRAVITY * shot->particles[i].mass;
    for (int32_t i = 0; i < shot->arrows.count; i++) {
        const render_arrow *arrow = &shot->arrows.items[i];
        const double force = vec3_length(arrow->force);
        const double length =
            domain->size * fmin(WEIGHT_ARROW * sqrt(force / weight), LONGEST_ARROW);
        const vec3 way = vec3_scale(length / force, arrow->force);
        if (length > with->point)
            add_arrow(figure, arrow->pushes ? vec3_sub(arrow->place, way) : arrow->place, way,
                      camera_get_axes(camera).forward, with);
    }
}

/* Each wall lies just outside the open region, and runs on where no other meets it. */
static void add_walls(render_figure *figure, const weft_walls *walls, box open, const pen *with) {
    const double radius = 1.5 * with->point;
    if (open.low.x > open.high.x || open.low.y > open.high.y) return;
    const double left = open.low.x - radius, right = open.high.x + radius;
    const double bottom = open.low.y - radius, top = open.high.y + radius;
    const vec3 corners[4] = {
        {left, bottom, 0}, {right, bottom, 0}, {right, top, 0}, {left, top, 0}};
    const bool present[4] = {walls->bottom, walls->right, walls->top, walls->left};
    for (int side = 0; side < 4; side++)
        if (present[side])
            figure_add(figure, corners[side], corners[(side + 1) % 4], radius, with->palette.ink);
}

static void add_pull(render_figure *figure, const snapshot *shot, const pen *with) {
    const vec3 handle = vec3_load(shot->pull.position);
    figure_add(figure, shot->positions[shot->pulled], handle, 1.2 * with->point,
               with->style->highlight);
    tie_last(figure, shot, shot->pulled, -1);
    add_ball(figure, handle, 5 * with->point, with->style->highlight);
}

static void add_probe(render_figure *figure, const weft_probe *probe, render_color color) {
    color.alpha /= 2;
    add_ball(figure, vec3_load(probe->position), probe->radius, color);
}

void figure_add_scene(render_figure *figure, const snapshot *shot, const render_domain *domain,
                      const render_camera *camera, const render_style *style) {
    const pen with = {style, style_palette(style, shot->flat),
                      camera->viewport.density * camera_pixel_size(camera, camera->distance)};
    if (shot->flat)
        add_walls(figure, &shot->walls, domain_open_region(&shot->walls, camera), &with);
    if (!shot->springies.enabled || shot->springies.show_springs)
        add_springs(figure, shot, domain, &with);
    add_particles(figure, shot, domain, &with);
    if (style->contacts) add_contacts(figure, shot, domain, &with);
    if (style->forces) add_forces(figure, shot, domain, camera, &with);
    if (shot->pulled >= 0) add_pull(figure, shot, &with);
    if (shot->probe.enabled) /* last, since it is translucent */
        add_probe(figure, &shot->probe, style->highlight);
}

void figure_clear(render_figure *figure) {
    figure->count = 0;
    figure->out_of_memory = false;
}

void figure_release(render_figure *figure) {
    free(figure->capsules);
    *figure = (render_figure){0};
}
