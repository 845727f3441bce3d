/* weft study: from the command line to a study, and on to its results. */
#include "command.h"
#include "study/publish.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct study_kind {
    const char *name;
    void (*run)(study *s);
    bool fixed_steps; /* by default, it leaves out the methods with error control */
} study_kind;

static const study_kind KINDS[] = {{"order", study_order, true},
                                   {"stability", study_stability, false},
                                   {"cost", study_cost, false},
                                   {"phase", study_phase, false}};

static const study_kind *find_kind(const char *name) {
    for (size_t i = 0; i < sizeof KINDS / sizeof KINDS[0]; i++)
        if (strcmp(KINDS[i].name, name) == 0) return &KINDS[i];
    return NULL;
}

static void add_method(study_request *asked, weft_integrator id, bool adaptive) {
    for (int32_t m = 0; m < asked->method_count; m++)
        if (asked->methods[m].id == id) return;
    const weft_integrator_info *info = weft_describe_integrator(id);
    if (asked->method_count < MOST_METHODS)
        asked->methods[asked->method_count++] =
            (method){id, info, info->error_control || (adaptive && !info->multistep)};
}

static exit_status add_listed_methods(study_request *asked, const char *list, bool adaptive) {
    for (const char *rest = list;; rest++) {
        const int length = (int)strcspn(rest, ",");
        char name[64];
        snprintf(name, sizeof name, "%.*s", length, rest);
        weft_integrator id = WEFT_BACKWARD_EULER;
        weft_error error;
        if (weft_find_integrator(name, &id, &error) != WEFT_OK)
            return REFUSE("--integrators %s: %s", list, error.message);
        add_method(asked, id, adaptive);
        rest += length;
        if (*rest == '\0') return STATUS_SUCCESS;
    }
}

static exit_status choose_methods(study *s, const study_kind *kind, const options *given) {
    weft_settings settings = WEFT_SETTINGS_INIT;
    weft_world_get_settings(s->world, &settings);
    const bool adaptive = settings.adaptive && options_setting(given, "adaptive");
    if (options_setting(given, "integrator")) add_method(&s->asked, settings.integrator, adaptive);
    if (given->integrators) return add_listed_methods(&s->asked, given->integrators, adaptive);
    if (s->asked.method_count > 0) return STATUS_SUCCESS;
    for (weft_integrator id = 0; weft_describe_integrator(id); id++)
        if (!kind->fixed_steps || !weft_describe_integrator(id)->error_control)
            add_method(&s->asked, id, adaptive);
    return STATUS_SUCCESS;
}

/* NaN unless all of the text is a number. */
static double parse_number(const char *text) {
    char *end = NULL;
    const double value = strtod(text, &end);
    return end > text && *end == '\0' ? value : NAN;
}

static exit_status choose_coordinate(study *s, const options *given) {
    if (given->particle) {
        const double id = parse_number(given->particle);
        if (id == floor(id) && fabs(id) <= INT32_MAX)
            s->asked.particle = weft_world_find_particle(s->world, (int32_t)id);
        if (s->asked.particle < 0)
            return REFUSE("--particle %s: the scene has no particle with this id", given->particle);
    }
    if (!given->axis) return STATUS_SUCCESS;
    const int32_t dimensions = weft_world_dimensions(s->world);
    s->asked.axis = given->axis[0] - 'x';
    if (s->asked.axis >= 0 && s->asked.axis < dimensions && !given->axis[1]) return STATUS_SUCCESS;
    return REFUSE("--axis %s: the axis must be %s", given->axis,
                  dimensions == 2 ? "x or y" : "x, y or z");
}

static exit_status read_request(study *s, const study_kind *kind, const options *given) {
    s->asked = (study_request){
        .effort = given->effort ? parse_number(given->effort) : 1,
        .particle = ANY,
        .axis = ANY,
        .has_dt = options_setting(given, "dt"),
        .has_time = options_setting(given, "time") || options_setting(given, "steps"),
        .has_tolerance = options_setting(given, "tolerance"),
        .has_newton = options_setting(given, "newton"),
    };
    if (!(s->asked.effort > 0 && isfinite(s->asked.effort)))
        return REFUSE("--effort %s: the effort must be a positive number", given->effort);
    if (choose_methods(s, kind, given) != STATUS_SUCCESS) return STATUS_REFUSED;
    return choose_coordinate(s, given);
}

static exit_status report_failure(const study *s, const scene *loaded) {
    print_error("%s: %s", loaded->name, s->error.message);
    return s->status == WEFT_DIVERGED ? STATUS_FAILED : STATUS_REFUSED;
}

static exit_status run_study(const scene *loaded, const options *given) {
    const study_kind *kind = find_kind(given->study);
    if (!kind)
        return REFUSE("weft study: unknown study '%s'; choose order, stability, cost or phase",
                      given->study);
    if (!given->directory || !given->directory[0])
        return REFUSE("weft study: needs -o DIR, a directory for the CSV files and the plot");

    study s = {.world = loaded->world, .bar = progress_start(!given->quiet)};
    if (read_request(&s, kind, given) != STATUS_SUCCESS) return STATUS_REFUSED;
    if (!study_prepare(&s)) return report_failure(&s, loaded);
    if (prepare_directory(given->directory) != STATUS_SUCCESS) return STATUS_REFUSED;
    kind->run(&s);
    progress_erase();
    const exit_status status =
        s.status == WEFT_OK ? publish(&s, given) : report_failure(&s, loaded);
    study_release(&s);
    return status;
}

static const char *const examples[] = {
    "order oscillator -o results",
    "stability pendulum -o results --integrators forward-euler,midpoint,rk4",
    "cost stiff -o results --integrators rk4,bdf2,ode45,ode15s",
    "phase oscillator -o results --dt 1/20 --time 3",
    NULL,
};

const command study_command = {
    .name = "study",
    .operand = "KIND SCENE",
    .summary = "Compare integrators; KIND is order, stability, cost or phase",
    .examples = examples,
    .option_groups = OPTIONS_SCENE | OPTIONS_STUDY | OPTIONS_REPORT,
    .run = run_study,
};
