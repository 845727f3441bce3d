#include "study/study.h"

#include "study/oscillator.h"

#include <assert.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>

static const double BUDGET = 5e8; /* about a second */
static const double LONGEST_FRAME = 1e6;

bool study_check(study *s, weft_status status) {
    if (s->status == WEFT_OK) s->status = status;
    return s->status == WEFT_OK;
}

void study_fail(study *s, weft_status status, const char *cause) {
    if (s->status != WEFT_OK) return;
    s->status = status;
    snprintf(s->error.message, sizeof s->error.message, "%s", cause);
}

double *study_allocate_vectors(study *s, size_t count) {
    double *values = calloc(count * 3 * weft_world_particle_count(s->world), sizeof *values);
    if (!values) study_fail(s, WEFT_NO_MEMORY, "out of memory");
    return values;
}

weft_world *study_copy_world(study *s, const weft_world *world) {
    weft_world *copy = NULL;
    if (s->status != WEFT_OK || !study_check(s, weft_world_clone(world, &copy, &s->error)))
        return NULL;
    weft_world_on_warning(copy, NULL, NULL);
    return copy;
}

/* Symplectic Euler is stable up to 2 / omega, so its automatic step bounds omega. */
static double fastest_rate(study *s) {
    oscillator spring;
    if (oscillator_recognize(s->world, &spring)) return spring.omega;
    weft_world *copy = study_copy_world(s, s->world);
    if (!copy) return NAN;
    weft_settings settings = WEFT_SETTINGS_INIT;
    settings.integrator = WEFT_SYMPLECTIC_EULER;
    settings.dt = WEFT_AUTO;
    settings.fps = 1 / LONGEST_FRAME;
    study_check(s, weft_world_set_settings(copy, &settings, &s->error));
    const double step = weft_world_step_size(copy);
    weft_world_destroy(copy);
    return fmax(2 / step, 1 / s->scales.duration);
}

static double size_of_state(const weft_world *world, double omega) {
    const double *x = weft_world_positions(world), *v = weft_world_velocities(world);
    double size = 0;
    for (int32_t i = 0; i < 3 * weft_world_particle_count(world); i++)
        size = fmax(size, fmax(fabs(x[i]), fabs(v[i]) / omega));
    return size > 0 ? size : 1;
}

/* The constants are rough ratios of measured times. */
static void estimate_work(const weft_world *world, scene_scales *scales) {
    weft_fields fields = WEFT_FIELDS_INIT;
    weft_world_get_fields(world, &fields);
    const double particles = weft_world_particle_count(world);
    const double pairs = fields.pairwise_strength != 0 ? particles * particles : 0;
    scales->evaluation_work = 200 + 2 * particles + weft_world_spring_count(world) + 5 * pairs;
    scales->iteration_work = 1500 + 400 * particles + 50 * pairs;
}

bool study_prepare(study *s) {
    scene_scales *scales = &s->scales;
    weft_settings settings = WEFT_SETTINGS_INIT;
    weft_world_get_settings(s->world, &settings);
    scales->duration = weft_world_frame_time(s->world, weft_world_frame_count(s->world) - 1);
    if (!(scales->duration > 0)) study_fail(s, WEFT_BAD_INPUT, "a study needs a time above 0");
    if (weft_world_particle_count(s->world) == 0)
        study_fail(s, WEFT_BAD_INPUT, "a study needs a scene with particles");
    scales->omega = fastest_rate(s);
    scales->size = size_of_state(s->world, scales->omega);
    s->asked.has_dt &= settings.dt != WEFT_AUTO;
    scales->dt = settings.dt != WEFT_AUTO ? settings.dt : 1.0 / 60;
    scales->budget = BUDGET * s->asked.effort;
    estimate_work(s->world, scales);

    chart *plot = &s->found.plot;
    for (int32_t m = 0; m < s->asked.method_count; m++)
        plot->curves[plot->curve_count++] = s->asked.methods[m].info->name;
    return s->status == WEFT_OK;
}

void study_release(study *s) {
    for (int32_t t = 0; t < s->found.table_count; t++) table_release(&s->found.tables[t]);
}

bool study_reaches(study *s, int32_t method_index) {
    progress_show(&s->bar, (double)method_index / s->asked.method_count);
    return s->status == WEFT_OK && method_index < s->asked.method_count;
}

table *study_add_table(study *s, const table_layout *layout) {
    assert(s->found.table_count < MOST_TABLES);
    table *added = &s->found.tables[s->found.table_count++];
    added->layout = layout;
    return added;
}

void study_add_panel(study *s, const panel *added) {
    chart *plot = &s->found.plot;
    plot->panels[plot->panel_count++] = *added;
}

void study_note(study *s, const char *format, ...) {
    assert(s->found.note_count < MOST_NOTES);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(s->found.notes[s->found.note_count++], sizeof s->found.notes[0], format, arguments);
    va_end(arguments);
}
