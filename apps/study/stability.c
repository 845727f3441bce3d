/* weft study stability: the largest stable step, and the energy over time. */
#include "study/stable_step.h"
#include "study/trial.h"

#include <math.h>

enum { LIMIT_STEP = 1, LIMIT_VERDICT = 4 };

static const table_layout LIMITS = {"integrators",
                                    "stability.csv",
                                    {{"integrator", AS_TEXT},
                                     [LIMIT_STEP] = {"step", AS_GENERAL},
                                     {"h_omega", AS_GENERAL},
                                     {"steps_tried", AS_COUNT},
                                     [LIMIT_VERDICT] = {"verdict", AS_TEXT},
                                     {"near_rest_step", AS_GENERAL},
                                     {"near_rest_verdict", AS_TEXT},
                                     {"final_energy", AS_GENERAL}}};

enum { ENERGY_TIME = 1, ENERGY_GAIN };

static const table_layout ENERGIES = {
    NULL,
    "stability-energy.csv",
    {{"integrator", AS_TEXT}, [ENERGY_TIME] = {"time", AS_GENERAL}, {"energy", AS_GENERAL}}};

enum { ENERGY_SAMPLES = 600, KIND_COUNT = LIMIT_UNTRIED + 1 };

static const double LEAST_GAIN_SHOWN = 1e-4; /* the rest state is known no better */

static const struct {
    const char *word, *meaning;
} VERDICTS[KIND_COUNT] = {
    [LIMIT_FOUND] = {"limit", "a run four times as long gives the same step"},
    [LIMIT_AT_MOST] = {"at most", "a longer run may need a smaller step; --effort allows one"},
    [LIMIT_NONE] = {"no stable step",
                    "the longer the run, the smaller the step, as with little or no damping"},
    [LIMIT_BEYOND] = {"no limit", "every step tried is stable, up to the one shown"},
    [LIMIT_ADAPTIVE] = {"adaptive", "the method chooses its own steps"},
    [LIMIT_UNTRIED] = {"not tried", "the rest state is not known well enough"},
};

typedef struct energy_log {
    table *energies;
    const char *name;
    const launch *start;
    double gain, lowest, highest; /* the last two are of all methods */
} energy_log;

static bool log_energy(void *user, weft_world *world, int32_t stop) {
    (void)stop;
    energy_log *history = user;
    history->gain = energy_gain(history->start, world);
    history->lowest = fmin(history->lowest, history->gain);
    history->highest = fmax(history->highest, history->gain);
    table_add(history->energies,
              &(row){{{.text = history->name}, {weft_world_time(world)}, {history->gain}}});
    return history->gain < UNSTABLE_GAIN;
}

/* Returns the gain at the end, or NaN if the run did not get there. */
static double trace_energy(study *s, const method *integrator, const schedule *times,
                           energy_log *history) {
    history->name = integrator->info->name;
    const trial run = {*integrator,         times->step,
                       .keep_going = true,  .start = history->start->world,
                       .visit = log_energy, .user = history};
    return trial_run(s, &run, times).end == FINISHED ? history->gain : NAN;
}

static void add_panels(study *s, const table *limits, const energy_log *history) {
    study_add_panel(s, &(panel){"Largest stable step",
                                {"step (s)", .logarithmic = true},
                                .layers = {{limits, BARS, LIMIT_STEP, LIMIT_VERDICT, NULL}}});
    const double low = fmax(history->lowest, LEAST_GAIN_SHOWN);
    const double high = fmin(history->highest, UNSTABLE_GAIN);
    const double margin = fmax(pow(high / low, 0.04), 1.0001);
    study_add_panel(s,
                    &(panel){"Energy over time",
                             {"time (s)", .high = s->found.duration},
                             {"energy above rest / its start", true, low / margin, high * margin},
                             {{history->energies, LINES, ENERGY_TIME, ENERGY_GAIN, NULL}}});
}

void study_stability(study *s) {
    table *limits = study_add_table(s, &LIMITS);
    launches starts = launches_create(s);
    study_note(
        s, "A step is stable while the energy above rest stays under %d times its start, %.4g J.",
        UNSTABLE_GAIN, starts.scene.energy - starts.scene.rest_energy);
    study_note(s, "omega is %.4g/s. near_rest is for small motions about the rest state.",
               s->scales.omega);
    const schedule times = plan_display(s, ENERGY_SAMPLES);
    energy_log history = {study_add_table(s, &ENERGIES), NULL, &starts.scene, 1, 1, 1};
    bool seen[KIND_COUNT] = {false};
    for (int32_t m = 0; study_reaches(s, m); m++) {
        const method *integrator = &s->asked.methods[m];
        const step_limit limit = find_step_limit(s, integrator, &starts.scene);
        const step_limit near_rest = find_step_limit(s, integrator, &starts.near_rest);
        seen[limit.kind] = seen[near_rest.kind] = true;
        table_add(limits, &(row){{{.text = integrator->info->name},
                                  {limit.step},
                                  {limit.step * s->scales.omega},
                                  {(double)limit.steps},
                                  {.text = VERDICTS[limit.kind].word},
                                  {near_rest.step},
                                  {.text = VERDICTS[near_rest.kind].word},
                                  {trace_energy(s, integrator, &times, &history)}}});
    }
    for (int32_t kind = 0; kind < KIND_COUNT; kind++)
        if (seen[kind]) study_note(s, "'%s': %s.", VERDICTS[kind].word, VERDICTS[kind].meaning);
    add_panels(s, limits, &history);
    launches_release(&starts);
}
