#include "world/open_seams.h"

#include "model/collider_moment.h"
#include "model/stitches.h"

#include <stdio.h>

static const double OPEN_GAP = 5e-3; /* m */

/* Seams are judged this long after their threads are wound in. */
static const double SETTLING_TIME = 0.3; /* s */

enum { SAMPLES_OF_THREAD = 64 };

typedef struct thread {
    const weft_stitch *stitch;
    vec3 from, to;
    double gap; /* m, beyond the length at which it should have stopped */
} thread;

typedef struct sewn_cloth {
    const weft_step *step;
    const weft_layout *layout;
    const weft_cloth_record *cloth;
} sewn_cloth;

static int32_t row_of(const sewn_cloth *sewn, int32_t vertex) {
    return sewn->layout->row_of[sewn->cloth->view.first_particle + vertex];
}

static vec3 position_of(const sewn_cloth *sewn, int32_t vertex) {
    return weft_row_get(sewn->layout, sewn->step->end.x, row_of(sewn, vertex));
}

static thread thread_of(const sewn_cloth *sewn, int32_t index) {
    const weft_stitch *stitch = &sewn->cloth->stitches[index];
    const vec3 from = position_of(sewn, stitch->vertex);
    const vec3 to =
        vec3_add_scaled(vec3_scale(1 - stitch->along, position_of(sewn, stitch->between[0])),
                        stitch->along, position_of(sewn, stitch->between[1]));
    return (thread){stitch, from, to,
                    vec3_distance(from, to) - weft_last_length(sewn->cloth, index)};
}

static bool pierces(const thread *t, const vec3 *points, const int32_t corners[3]) {
    const vec3 way = vec3_subtract(t->to, t->from);
    vec3 x[3];
    for (int32_t k = 0; k < 3; k++) x[k] = vec3_subtract(points[corners[k]], t->from);
    const vec3 normal = vec3_cross(vec3_subtract(x[1], x[0]), vec3_subtract(x[2], x[0]));
    const double approach = vec3_dot(normal, way), reach = vec3_dot(normal, x[0]) * approach;
    for (int32_t k = 0; k < 3; k++)
        if (vec3_dot(vec3_cross(x[k], x[(k + 1) % 3]), way) * approach < 0) return false;
    return reach > 0 && reach < approach * approach;
}

/* Signed, by Van Oosterom and Strackee's formula. */
static double solid_angle(vec3 eye, const vec3 *points, const int32_t corners[3]) {
    vec3 x[3];
    for (int32_t k = 0; k < 3; k++) x[k] = vec3_unit(vec3_subtract(points[corners[k]], eye));
    return 2 * atan2(vec3_dot(x[0], vec3_cross(x[1], x[2])),
                     1 + vec3_dot(x[0], x[1]) + vec3_dot(x[1], x[2]) + vec3_dot(x[2], x[0]));
}

/* Cloth that has dented the mesh can have its whole thread inside, where the mesh fills over half
 * of the view. */
static bool mesh_blocks(const sewn_cloth *sewn, int32_t index, const thread *t) {
    const weft_state *state = sewn->layout->state;
    const weft_collider_record *collider = &sewn->layout->model->colliders[index];
    const weft_mesh_collider *surface = &collider->surface;
    vec3 *points = WEFT_NEW(&sewn->step->cache->mechanics.arena, vec3, surface->vertex_count);
    if (!points) return false;
    const weft_collider_moment moment =
        weft_collider_at(collider, &state->moves[index], sewn->step->end.time, state->in_preroll);
    weft_place_mesh_collider(collider, &moment, points);
    double view = 0;
    for (ptrdiff_t i = 0; i < surface->triangle_count; i++) {
        if (pierces(t, points, surface->triangles + 3 * i)) return true;
        view += solid_angle(t->from, points, surface->triangles + 3 * i);
    }
    return fabs(view) > 2 * M_PI;
}

static bool solid_blocks(const weft_obstacle *solid, const thread *t) {
    const vec3 way = vec3_subtract(t->to, t->from);
    for (int32_t i = 1; i < SAMPLES_OF_THREAD; i++) {
        const vec3 point = vec3_add_scaled(t->from, (double)i / SAMPLES_OF_THREAD, way);
        if (weft_obstacle_surface(solid, point).distance < 0) return true;
    }
    return false;
}

/* The first that the thread passes through, or -1. */
static int32_t find_blocking_collider(const sewn_cloth *sewn, const thread *t) {
    const weft_model *model = sewn->layout->model;
    const weft_sweep *sweep = &sewn->step->cache->mechanics.contact.solids.sweep;
    weft_sweep_place(sweep, sewn->step->start.time, sewn->step->end.time);
    for (int32_t i = 0; i < model->collider_count; i++)
        if (weft_material_meets(&sewn->cloth->material, &model->colliders[i].shape) &&
            (model->colliders[i].surface.source ? mesh_blocks(sewn, i, t)
                                                : solid_blocks(&sweep->after[i], t)))
            return i;
    return -1;
}

static bool is_pinned(const sewn_cloth *sewn, int32_t vertex) {
    return sewn->layout->inverse_mass[row_of(sewn, vertex)] == 0;
}

static void explain(const sewn_cloth *sewn, const thread *t, char *text, size_t size) {
    const weft_stitch *stitch = t->stitch;
    const int32_t collider = find_blocking_collider(sewn, t);
    if (is_pinned(sewn, stitch->vertex) && is_pinned(sewn, stitch->between[0]) &&
        is_pinned(sewn, stitch->between[1]))
        snprintf(text, size, "both sides are pinned");
    else if (collider >= 0)
        snprintf(
            text, size,
            "collider %d is in the way; place the panels so that their threads pass clear of it",
            collider);
    else
        snprintf(text, size,
                 "the cloth does not reach, though the thread pulls with %.3g N; it may be too "
                 "tight, held by pins, or caught on other cloth",
                 t->gap * weft_stitch_stiffness(&sewn->cloth->material));
}

static void warn_of_open_seams(const sewn_cloth *sewn) {
    const weft_model *model = sewn->layout->model;
    thread widest = {0};
    int32_t open = 0;
    for (int32_t i = 0; i < sewn->cloth->stitch_count; i++) {
        const thread t = thread_of(sewn, i);
        if (!weft_stitch_holds(model, sewn->cloth, i) || !(t.gap > OPEN_GAP)) continue;
        open++;
        if (t.gap > widest.gap) widest = t;
    }
    if (!widest.stitch) return;
    char cause[200];
    explain(sewn, &widest, cause, sizeof cause);
    const vec3 middle = vec3_scale(0.5, vec3_add(widest.from, widest.to));
    weft_warn(sewn->step->world,
              "at time %.6g a seam of cloth %d has not shut: %d %s open, the widest by %.0f mm "
              "between vertices %d and %d, near (%.3g, %.3g, %.3g), where %s",
              sewn->step->end.time, (int32_t)(sewn->cloth - model->cloths), open,
              open == 1 ? "stitch is" : "stitches are", 1e3 * widest.gap, widest.stitch->vertex,
              widest.stitch->between[widest.stitch->along > 0.5 ? 1 : 0], middle.x, middle.y,
              middle.z, cause);
}

static void warn_of_idle_stitches(const weft_world *world, int32_t index) {
    const int32_t idle = weft_count_idle_stitches(&world->model, &world->model.cloths[index]);
    if (idle > 0)
        weft_warn(
            world,
            "cloth %d has %d %s to a vertex that is in no face and is not pinned, which holds "
            "nothing",
            index, idle, idle == 1 ? "stitch" : "stitches");
}

static bool passes_age(const weft_step *step, double age) {
    const weft_model *model = &step->world->model;
    return weft_age_at(model, step->start.time) <= age &&
           age < weft_age_at(model, step->cache->stepper.time);
}

void weft_watch_seams(const weft_step *step) {
    const weft_model *model = &step->world->model;
    for (int32_t c = 0; c < model->cloth_count; c++) {
        const weft_cloth_record *cloth = &model->cloths[c];
        if (cloth->stitch_count == 0) continue;
        const weft_closing closing = weft_closing_of(model, cloth);
        if (passes_age(step, closing.start)) warn_of_idle_stitches(step->world, c);
        if (passes_age(step, closing.start + closing.duration + SETTLING_TIME))
            warn_of_open_seams(&(sewn_cloth){step, &step->cache->mechanics.layout, cloth});
    }
}
