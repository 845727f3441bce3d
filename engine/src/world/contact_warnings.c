#include "world/contact_warnings.h"

#include <stdio.h>

/* The spacing of a cloth is the mean of about so many edges, since each advance asks for it. */
enum { SAMPLED_EDGES = 61 };

/* Of a box's axis with gravity. With more, cloth falls on the faces that are across that axis. */
static const double LEVEL_COSINE = 0.7;

typedef struct surface_name {
    char text[32];
} surface_name;

static surface_name name_of(const weft_model *model, int32_t surface) {
    surface_name name = {"a loose particle"};
    if (surface < model->cloth_count)
        snprintf(name.text, sizeof name.text, "cloth %d", surface);
    else if (surface < model->cloth_count + model->collider_count)
        snprintf(name.text, sizeof name.text, "collider %d", surface - model->cloth_count);
    return name;
}

static void warn_of_tangle(weft_world *world, const weft_tangle *tangle, double time) {
    if (!tangle->exists || !weft_first_warning(world, WEFT_WARNED_OF_TANGLE)) return;
    const int32_t *surfaces = tangle->surfaces;
    const surface_name first = name_of(&world->model, surfaces[0]);
    const surface_name second = name_of(&world->model, surfaces[1]);
    weft_warn(world,
              "at time %.6g %s crosses %s near (%.3g, %.3g, %.3g), and is too deep, too knotted or "
              "pinned there to be moved clear; contact does not act there until they part",
              time, first.text, surfaces[0] == surfaces[1] ? "itself" : second.text,
              tangle->place.x, tangle->place.y, tangle->place.z);
}

static bool is_between(const weft_tangle *tangle, const int32_t cloths[2]) {
    const int32_t *own = tangle->surfaces;
    return (own[0] == cloths[0] && own[1] == cloths[1]) ||
           (own[0] == cloths[1] && own[1] == cloths[0]);
}

void weft_warn_of_recovery(weft_world *world, const weft_recovery *recovery, double time) {
    const weft_tangle *wrong = &recovery->wrong_layers;
    const bool warns = wrong->exists && weft_first_warning(world, WEFT_WARNED_OF_LAYERS);
    if (warns)
        weft_warn(world,
                  "at time %.6g cloth %d cannot be brought outside cloth %d, as their layers ask, "
                  "near (%.3g, %.3g, %.3g): they may be pinned, too tight or knotted there; where "
                  "they cross, contact does not act until they part",
                  time, wrong->surfaces[0], wrong->surfaces[1], wrong->place.x, wrong->place.y,
                  wrong->place.z);
    if (!warns || !is_between(&recovery->tangle, wrong->surfaces))
        warn_of_tangle(world, &recovery->tangle, time);
}

static double spacing_of(const weft_cloth_record *cloth) {
    const int32_t count = cloth->edges.count < SAMPLED_EDGES ? cloth->edges.count : SAMPLED_EDGES;
    double sum = 0;
    for (int64_t i = 0; i < count; i++)
        sum += weft_rest_length(cloth, (int32_t)(i * cloth->edges.count / count));
    return count > 0 ? sum / count : 0;
}

/* m: the least that it shows to falling cloth. A level board is wide, however thin it is. */
static double width_of(const weft_collider *shape, vec3 gravity) {
    if (shape->shape == WEFT_SHAPE_SPHERE || shape->shape == WEFT_SHAPE_CAPSULE)
        return 2 * shape->radius;
    double down[3], width = INFINITY;
    vec3_store(down, 1, vec3_unit(gravity));
    if (shape->shape == WEFT_SHAPE_BOX)
        for (int32_t axis = 0; axis < 3; axis++)
            if (fabs(down[axis]) < LEVEL_COSINE) width = fmin(width, shape->extent[axis]);
    return width;
}

void weft_warn_of_thin_solids(weft_world *world) {
    const weft_model *model = &world->model;
    if (model->dimensions == 2 || model->collider_count == 0) return;
    const weft_method method = weft_method_of(world->settings.integrator, &world->tableau);
    if (method.info.implicit) return;
    for (int32_t cloth = 0; cloth < model->cloth_count; cloth++) {
        const double spacing = spacing_of(&model->cloths[cloth]);
        for (int32_t c = 0; c < model->collider_count; c++) {
            const weft_collider *shape = &model->colliders[c].shape;
            const double width = width_of(shape, vec3_from(model->fields.gravity));
            if (width + 2 * shape->margin < spacing &&
                weft_material_meets(&model->cloths[cloth].material, shape) &&
                weft_first_warning(world, WEFT_WARNED_OF_THIN_SOLID))
                weft_warn(
                    world,
                    "collider %d is %.3g m thick, and can slip between the particles of cloth "
                    "%d, which are %.3g m apart: under %s solids meet only particles; use an "
                    "implicit integrator such as backward-euler, or a finer cloth",
                    c, width, cloth, spacing, method.info.name);
        }
    }
}

void weft_warn_of_impacts(weft_world *world, const weft_impact_report *report, double time) {
    if (report->pins_lag && weft_first_warning(world, WEFT_WARNED_OF_LAG))
        weft_warn(
            world,
            "at time %.6g pins lag behind their targets, which would take cloth through itself",
            time);
    if ((report->pinched || report->gave_up) && weft_first_warning(world, WEFT_WARNED_OF_PINCH))
        weft_warn(
            world,
            "at time %.6g a collider pinches cloth that has no way out, near (%.3g, %.3g, %.3g), "
            "and passes through it until there is room again",
            time, report->pinch.x, report->pinch.y, report->pinch.z);
}

void weft_warn_of_strain(const weft_step *step) {
    const weft_constraints *constraints = &step->cache->projection.constraints;
    if (constraints->count == 0) return;
    /* Contact comes before the strain limit, and is worth a warning at ten times that. */
    const double allowed = step->cache->mechanics.contact.uses_pipeline ? 10 : 1;
    const double excess = weft_constraints_measure(constraints, step->end.x);
    if (excess >= allowed && weft_first_warning(step->world, WEFT_WARNED_OF_STRAIN))
        weft_warn(step->world,
                  "at time %.6g an inextensible cloth has %.3g times the strain allowed: something "
                  "may be stretching it; if not, try a smaller dt",
                  step->end.time, excess);
}
