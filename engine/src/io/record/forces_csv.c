/* A row for each collider, group of pins and fixed loose particle in each frame. */
#include "core/error.h"
#include "io/record/format.h"
#include "weft/collider.h"
#include "weft/reaction.h"
#include "weft/step.h"
#include "world/tables.h"
#include "world/world.h"

#include <inttypes.h>

typedef struct row {
    const char *kind, *name;
    int32_t index;
    double force[3], torque[3], center[3];
} row;

static weft_status write_header(const weft_recording *recording, const weft_world *world,
                                weft_error *error) {
    (void)world, (void)error;
    if (recording->frames == 0)
        fputs("frame,time,kind,index,name,fx,fy,fz,tx,ty,tz,cx,cy,cz\n", recording->file);
    return WEFT_OK;
}

static void write_row(FILE *file, int64_t frame, double time, const row *own) {
    const double *const vectors[] = {own->force, own->torque, own->center};
    fprintf(file, "%" PRId64 ",%.17g,%s,%" PRId32 ",%s", frame, time, own->kind, own->index,
            own->name);
    for (int32_t i = 0; i < 9; i++) fprintf(file, ",%.17g", vectors[i / 3][i % 3]);
    fputc('\n', file);
}

/* Those of a scene's `particles`, which are in no group. */
static weft_status write_loose_pins(FILE *file, const weft_world *world, int64_t frame,
                                    weft_error *error) {
    for (int32_t i = 0; i < world->model.particle_count; i++) {
        const weft_particle_record *particle = &world->model.particles[i];
        if (particle->of_cloth || particle->pin_group || !weft_is_pin(particle)) continue;
        WEFT_TRY(weft_require_reactions(world, error));
        row own = {"particle", "pin", .index = world->model.ids[i]};
        vec3_store(own.force, 1, world->state.particles[i].reaction);
        vec3_store(own.center, 1, world->state.positions[i]);
        write_row(file, frame, weft_world_time(world), &own);
    }
    return WEFT_OK;
}

static weft_status write_rows(const weft_recording *recording, weft_world *world, int64_t frame,
                              weft_error *error) {
    for (int32_t c = 0; c < weft_world_collider_count(world); c++) {
        weft_collider collider = WEFT_COLLIDER_INIT;
        WEFT_TRY(weft_world_get_collider(world, c, &collider, error));
        row own = {"collider", weft_collider_table.variant_name((int32_t)collider.shape),
                   .index = c};
        WEFT_TRY(weft_world_collider_force(world, c, own.force, own.torque, error));
        WEFT_TRY(weft_world_collider_center(world, c, own.center, error));
        write_row(recording->file, frame, weft_world_time(world), &own);
    }
    for (int32_t g = 0; g < weft_world_pin_group_count(world); g++) {
        row own = {"pins", "pins", .index = g};
        WEFT_TRY(weft_world_pin_group_force(world, g, own.force, own.torque, own.center, error));
        write_row(recording->file, frame, weft_world_time(world), &own);
    }
    return write_loose_pins(recording->file, world, frame, error);
}

const weft_record_format weft_forces_csv = {.begin = write_header, .write_frame = write_rows};
