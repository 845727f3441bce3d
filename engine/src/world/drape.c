/* A coarse mesh is dressed (garment/dressing.h), and the engine then settles it with its real
 * fabric. Each finer mesh is the last one subdivided, which is the same surface and so crosses
 * nothing, and is settled in its turn. */
#include "world/drape.h"

#include "garment/dressing.h"
#include "garment/fit.h"
#include "garment/sewn_mesh.h"
#include "weft/check.h"
#include "world/dress_form.h"

/* Of the body's height: the longest edge that is coarsened to. For an adult it is 2.5 cm. */
static const double COARSEST = 0.0145;

static const double STEP = 0.05; /* s */
static const double LONGEST = 5; /* s of settling */

/* Newton's, on one mesh. A good drape takes a tenth of them, and a knot would take hours. */
enum { MOST_ITERATIONS = 1500 };

/* 1/s: about critical for a skirt that swings. */
static const double DRAG = 5;

/* Body heights a second, which for an adult is 1.5 cm/s. */
static const double RESTING_SPEED = 0.009;

typedef struct draper {
    const weft_world *world;
    const weft_material *material;
    weft_arena *arena;
    weft_dress_form form;
    weft_panel_mesh panels;
    vec3 *joints;
    weft_mesh *mesh;
    weft_drape_report *report;
    int64_t last_iteration; /* of Newton's, that this mesh may have */
} draper;

static bool is_jammed(const draper *self) {
    return self->form.world->state.stats.newton_iterations > self->last_iteration;
}

static bool should_stop(void *user) {
    const draper *self = user;
    return is_jammed(self) ||
           (self->world->host.cancel && self->world->host.cancel(self->world->host.cancel_user));
}

/* Leaves the garment as the only cloth of the form's world. */
static weft_status put_on(const draper *self, weft_error *error) {
    weft_world *world = self->form.world;
    if (!weft_weld_panels(self->mesh, self->arena, &self->panels, self->joints))
        return WEFT_OUT_OF_MEMORY(error);
    if (world->model.cloth_count > 0) WEFT_TRY(weft_world_remove_cloth(world, 0, error));
    WEFT_TRY(weft_world_add_mesh(world, self->mesh, self->material, error));
    weft_fields fields = world->model.fields;
    fields.viscosity = 0;
    for (int32_t i = 0; i < world->model.particle_count; i++)
        fields.viscosity += DRAG * world->model.particles[i].mass / world->model.particle_count;
    return weft_world_set_fields(world, &fields, error);
}

/* Under the drag a speed is in proportion to the force that is left, so it tells of rest. */
static weft_status settle(draper *self, weft_error *error) {
    weft_world *world = self->form.world;
    const weft_body *body = &self->form.body;
    const int32_t count = self->panels.joint_count;
    double *speeds = WEFT_NEW(self->arena, double, count);
    if (!speeds) return WEFT_OUT_OF_MEMORY(error);
    WEFT_TRY(put_on(self, error));
    const double start = weft_world_time(world);
    self->last_iteration = world->state.stats.newton_iterations + MOST_ITERATIONS;
    self->report->faults = WEFT_DRAPE_RESTLESS;
    for (double elapsed = 0; elapsed < LONGEST && self->report->faults;) {
        const weft_status status = weft_world_step(world, error);
        if (status == WEFT_DIVERGED || is_jammed(self)) break;
        WEFT_TRY(status);
        elapsed = weft_world_time(world) - start;
        for (int32_t i = 0; i < count; i++) {
            speeds[i] = vec3_distance(self->joints[i], world->state.positions[i]) / STEP;
            self->joints[i] = world->state.positions[i];
        }
        self->report->speed = weft_quantile(speeds, count, 0.95);
        if (weft_has_fallen_off(body, weft_measure_drop(&self->panels, self->joints))) break;
        /* From rest, the drag lets it reach two thirds of its speed in this time. */
        if (elapsed * DRAG > 0.99 && self->report->speed < RESTING_SPEED * body->height)
            self->report->faults = 0;
    }
    return WEFT_OK;
}

static bool refine(draper *self) {
    const weft_panel_mesh coarse = self->panels;
    const vec3 *old = self->joints;
    if (!weft_subdivide_panels(&self->panels, self->arena, &coarse)) return false;
    const int32_t *joint_of = self->panels.joint_of;
    self->joints = WEFT_NEW(self->arena, vec3, self->panels.joint_count);
    if (!self->joints) return false;
    for (int32_t i = 0; i < coarse.vertex_count; i++)
        self->joints[joint_of[i]] = old[coarse.joint_of[i]];
    for (int32_t e = 0; e < coarse.edges.count; e++) {
        const int32_t *ends = coarse.edges.items[e].ends;
        self->joints[joint_of[coarse.vertex_count + e]] =
            vec3_scale(0.5, vec3_add(old[coarse.joint_of[ends[0]]], old[coarse.joint_of[ends[1]]]));
    }
    return true;
}

static weft_status choose_settings(draper *self, weft_error *error) {
    weft_settings settings = WEFT_SETTINGS_INIT;
    settings.threads = self->world->settings.threads;
    settings.vector_path = self->world->settings.vector_path;
    settings.dt = STEP;
    settings.sleep = 0;
    weft_world_on_cancel(self->form.world, should_stop, self);
    return weft_world_set_settings(self->form.world, &settings, error);
}

static weft_status drape(draper *self, const weft_outlines *outlines, double edge,
                         weft_error *error) {
    const weft_body *body = &self->form.body;
    double coarse = edge;
    while (2 * coarse <= COARSEST * body->height &&
           weft_check_edge_length(outlines, 8 * coarse, NULL) == WEFT_OK)
        coarse *= 2;
    WEFT_TRY(choose_settings(self, error));
    WEFT_TRY(weft_mesh_panels(&self->panels, self->arena, outlines, coarse, error));
    self->joints = WEFT_NEW(self->arena, vec3, self->panels.joint_count);
    if (!self->joints) return WEFT_OUT_OF_MEMORY(error);
    WEFT_TRY(weft_dress(&self->panels, body, self->world->host.cancel,
                        self->world->host.cancel_user, self->joints, error));
    WEFT_TRY(settle(self, error));
    while (self->panels.edge > edge) {
        if (!refine(self)) return WEFT_OUT_OF_MEMORY(error);
        WEFT_TRY(settle(self, error));
    }
    weft_drape_report *report = self->report;
    WEFT_TRY(weft_world_crossings(self->form.world, NULL, 0, &report->crossings, error));
    if (report->crossings > 0) report->faults |= WEFT_DRAPE_CROSSED;
    return weft_measure_fit(report, &self->panels, self->joints, body) ? WEFT_OK
                                                                       : WEFT_OUT_OF_MEMORY(error);
}

weft_status weft_drape(const weft_world *world, const weft_outlines *outlines, double edge,
                       const weft_material *material, weft_arena *arena, weft_mesh *mesh,
                       weft_drape_report *report, weft_error *error) {
    draper self = {
        .world = world, .material = material, .arena = arena, .mesh = mesh, .report = report};
    *report = (weft_drape_report)WEFT_DRAPE_REPORT_INIT;
    weft_status status = weft_dress_form_create(&self.form, arena, world, material, error);
    if (status == WEFT_OK) status = drape(&self, outlines, edge, error);
    weft_world_destroy(self.form.world);
    return status;
}
