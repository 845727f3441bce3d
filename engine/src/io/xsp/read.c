/* Each record goes to the world as it is read, so that a refusal has its line. Springs and the
 * centre wait for the end, because they may come before their masses. */
#include "io/xsp/read.h"

#include "core/memory.h"
#include "io/text/lines.h"
#include "io/xsp/records.h"
#include "weft/step.h"

#include <math.h>

enum { NO_CENTER = -1, COLLISION_FORCE = 4, MOST_WARNINGS = 10 };

static const double default_step = 0.025;
static const double default_duration = 20;
static const double stray_depth = 20; /* pixels */

typedef struct waiting_spring {
    weft_spring spring;
    weft_place place;
} waiting_spring;

typedef struct xsp_reader {
    weft_world *world;
    const weft_load_options *options;
    weft_xsp_values values;
    weft_place place; /* of the record in hand */
    weft_place center_place;
    waiting_spring *springs;
    size_t spring_count, spring_capacity;
    int32_t record_count, warning_count;
} xsp_reader;

static void warn(xsp_reader *reader, const char *subject, const char *consequence) {
    if (!reader->options->warn || ++reader->warning_count > MOST_WARNINGS) return;
    weft_error warning;
    weft_error_set(&warning, "'%.40s' %s%s", subject, consequence,
                   reader->warning_count == MOST_WARNINGS ? "; further warnings are left out" : "");
    weft_prefix_place(reader->place, &warning);
    reader->options->warn(reader->options->user, warning.message);
}

static void warn_if_not_simulated(xsp_reader *reader) {
    static const char *const forces[] = {"frce 1", "frce 2", "frce 3", "frce 4"};
    const weft_xsp_values *values = &reader->values;
    const int32_t number = values->force_number;
    if (values->kind == WEFT_XSP_FORCE && values->force.enabled && number >= 1 && number <= 4)
        warn(reader, forces[number - 1], "is ignored: of the frce records only gravity acts");
    if (values->kind == WEFT_XSP_ADAPTIVE && values->adaptive)
        warn(reader, "adpt 1", "is ignored: the step is fixed");
}

static weft_status apply_settings(xsp_reader *reader, weft_error *error) {
    weft_xsp_values *values = &reader->values;
    weft_settings settings = WEFT_SETTINGS_INIT;
    settings.integrator = WEFT_RK4;
    settings.dt = values->walls.response_time = values->step;
    settings.duration = default_duration;
    if (values->step <= 0) /* or the engine would take -1 for WEFT_AUTO */
        return WEFT_FAIL(error, WEFT_BAD_INPUT, "the step must be positive, not %g", values->step);

    weft_fields fields = {sizeof fields, .viscosity = values->viscosity};
    const weft_springies_force *gravity = &values->springies.gravity;
    if (gravity->enabled) {
        const double angle = gravity->parameter * M_PI / 180; /* 0 is down, 90 is right */
        fields.gravity[0] = gravity->strength * sin(angle);
        fields.gravity[1] = -gravity->strength * cos(angle);
    }
    WEFT_TRY(weft_world_set_settings(reader->world, &settings, error));
    WEFT_TRY(weft_world_set_fields(reader->world, &fields, error));
    WEFT_TRY(weft_world_set_walls(reader->world, &values->walls, error));
    return weft_world_set_springies(reader->world, &values->springies, error);
}

static weft_status apply_force(xsp_reader *reader, weft_error *error) {
    weft_springies *springies = &reader->values.springies;
    weft_springies_force *const forces[] = {&springies->gravity, &springies->center_of_mass,
                                            &springies->attraction, &springies->wall_repulsion};
    const int32_t number = reader->values.force_number;
    if (number == COLLISION_FORCE)
        springies->collisions = reader->values.force.enabled;
    else if (number >= 0 && number < COLLISION_FORCE)
        *forces[number] = reader->values.force;
    else
        warn(reader, "frce", "has a number outside 0 to 4, and is skipped");
    return apply_settings(reader, error);
}

static weft_status add_mass(xsp_reader *reader, weft_error *error) {
    weft_particle particle = reader->values.mass;
    particle.fixed = particle.mass < 0;
    particle.mass = fabs(particle.mass);
    if (particle.mass == 0) {
        warn(reader, "mass", "of 0 becomes a free mass of 1, as in xspringies");
        particle.mass = 1;
    }
    return weft_world_add_particles(reader->world, &particle, 1, error);
}

static weft_status keep_spring(xsp_reader *reader, weft_error *error) {
    const weft_spring *spring = &reader->values.spring;
    if (spring->rest < 0) /* the engine would take -1 for WEFT_AUTO */
        return WEFT_FAIL(error, WEFT_BAD_INPUT, "the rest length %g is negative", spring->rest);
    if (!WEFT_RESERVE(reader->springs, reader->spring_capacity, reader->spring_count + 1))
        return WEFT_OUT_OF_MEMORY(error);
    reader->springs[reader->spring_count++] = (waiting_spring){*spring, reader->place};
    return WEFT_OK;
}

static weft_status apply_record(xsp_reader *reader, weft_error *error) {
    switch (reader->values.kind) {
    case WEFT_XSP_MASS: return add_mass(reader, error);
    case WEFT_XSP_SPRING: return keep_spring(reader, error);
    case WEFT_XSP_FORCE: return apply_force(reader, error);
    case WEFT_XSP_CENTER: reader->center_place = reader->place; return WEFT_OK;
    default: return apply_settings(reader, error);
    }
}

static weft_status read_record(void *user, char *line, weft_place place, weft_error *error) {
    xsp_reader *reader = user;
    reader->place = place;
    WEFT_TRY(weft_locate(place, weft_xsp_parse_record(line, &reader->values, error), error));
    if (reader->values.kind == WEFT_XSP_BLANK) return WEFT_OK;
    if (reader->values.kind == WEFT_XSP_UNKNOWN) {
        warn(reader, reader->values.keyword, "is no record of xspringies; the line is skipped");
        return WEFT_OK;
    }
    reader->record_count++;
    warn_if_not_simulated(reader);
    return weft_locate(place, apply_record(reader, error), error);
}

static weft_status read_file(xsp_reader *reader, const char *path, weft_error *error) {
    WEFT_TRY(weft_read_lines(path, read_record, reader, error));
    const weft_place start = {path, 1};
    if (reader->record_count == 0)
        return WEFT_FAIL_AT(start, error, "the file has no records of xspringies");

    for (size_t i = 0; i < reader->spring_count; i++) {
        const waiting_spring *waiting = &reader->springs[i];
        const weft_status added = weft_world_add_springs(reader->world, &waiting->spring, 1, error);
        WEFT_TRY(weft_locate(waiting->place, added, error));
    }
    if (reader->values.center != NO_CENTER) {
        reader->values.springies.has_center = true;
        reader->values.springies.center = reader->values.center;
    }
    return weft_locate(reader->center_place, apply_settings(reader, error), error);
}

static weft_xsp_values default_values(void) {
    weft_xsp_values values = {.mass = WEFT_PARTICLE_INIT,
                              .spring = WEFT_SPRING_INIT,
                              .center = NO_CENTER,
                              .step = default_step,
                              .walls = WEFT_WALLS_INIT,
                              .springies = WEFT_SPRINGIES_INIT};
    values.walls.top = values.walls.left = values.walls.right = values.walls.bottom = true;
    values.walls.stray_depth = stray_depth;
    values.springies.enabled = true;
    return values;
}

weft_status weft_xsp_read(const char *path, const weft_load_options *options, weft_world *world,
                          weft_error *error) {
    xsp_reader reader = {world, options, .values = default_values()};
    const weft_status status = read_file(&reader, path, error);
    weft_free(reader.springs);
    return status;
}
