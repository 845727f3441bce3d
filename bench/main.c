/* weft-bench: times Weft beside a textbook program and other engines. */
#include "harness/card.h"
#include "harness/support.h"
#include "host/signals.h"
#include "suites/suites.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>

/* Which methods a suite can time. */
typedef enum bench_scope {
    IMPLICIT_METHODS,
    WEFT_METHODS,
    ALL_ENGINES,
    OWN_SETTINGS,
    OWN_SETTINGS_AND_PEERS
} bench_scope;

typedef struct bench_suite {
    const char *name, *summary;
    suite_function *run;
    bench_scope scope;
    bench_defaults defaults;
} bench_suite;

static const bench_suite SUITES[] = {
    {"methods",
     "each integrator and solver beside the textbook program (the default)",
     methods_suite,
     WEFT_METHODS,
     {"auto,cholmod,cg,auto-converged,cholmod-converged,symplectic-euler,forward-euler,midpoint,"
      "rk4",
      "64", 30, ALL_CORES, 3}},
    {"sizes",
     "time by phase, peak memory and growth with size",
     sizes_suite,
     WEFT_METHODS,
     {"auto", "32,64,128,256,512", 10, ALL_CORES, 3}},
    {"threads",
     "the gain from more threads",
     threads_suite,
     WEFT_METHODS,
     {"auto,symplectic-euler", "16,32,64,128,256", 15, THREAD_SWEEP, 3}},
    {"together",
     "two runs at once on the same cores",
     together_suite,
     WEFT_METHODS,
     {"auto,symplectic-euler", "64,128", 60, ALL_CORES, 3}},
    {"factor",
     "the factorisation's share of the machine's peak GFLOP/s",
     factor_suite,
     IMPLICIT_METHODS,
     {"auto,cholmod", "64,128,256", 5, ALL_CORES, 3}},
    {"scenes",
     "the gain over cholmod on a grid, a shuffled grid and an irregular mesh",
     scenes_suite,
     IMPLICIT_METHODS,
     {"auto", "128", 20, ALL_CORES, 3}},
    {"crossover",
     "explicit against implicit cost, by stiffness and size",
     crossover_suite,
     IMPLICIT_METHODS,
     {"auto,auto-converged", "32,64,128", 15, ALL_CORES, 3}},
    {"peers",
     "Jolt, Bullet and Weft, each at its cheapest accurate setting",
     peers_suite,
     ALL_ENGINES,
     {"auto,symplectic-euler,jolt,bullet-2,bullet-3,bullet-4", "32,64", 120, ALL_CORES, 3}},
    {"fabric",
     "the sheet in cotton beside the textbook's springs, under the peers' rule",
     fabric_suite,
     IMPLICIT_METHODS,
     {"auto-rough,auto,auto-converged", "128", 120, ALL_CORES, 3}},
    {"world",
     "the bundled scenes with wind, colliders and threads, beside the textbook",
     world_suite,
     OWN_SETTINGS,
     {"own", "64", WHOLE_SCENE, ALL_CORES, 3}},
    {"contact",
     "the scenes in which cloth meets cloth, beside the textbook",
     contact_suite,
     OWN_SETTINGS,
     {"own", "64", WHOLE_SCENE, ALL_CORES, 3}},
    {"garments",
     "garments and drapes by phase, beside Blender's cloth and Newton's VBD",
     garments_suite,
     OWN_SETTINGS_AND_PEERS,
     {"own,addon,blender,newton-vbd", "128", WHOLE_SCENE, 2, 1}},
    {"drape",
     "PATTERN BODY [PATTERN BODY...]: the time to drape each sewing pattern",
     drape_suite,
     OWN_SETTINGS,
     {"own", "128", WHOLE_SCENE, 2, 1}},
    {"batch",
     "sixteen towels in one call beside one thread, and a reset beside a step",
     batch_suite,
     OWN_SETTINGS,
     {"own", "32", 30, 2, 3}},
    {"gpu",
     "large sheets on the graphics card, and the bandwidth that they reach",
     gpu_suite,
     WEFT_METHODS,
     {"symplectic-euler", "128,256,512,1024", 20, ALL_CORES, 3}},
};

static void print_help(const bench_suite *chosen) {
    puts(
        "usage: weft-bench [SUITE] [OPTIONS]\n\n"
        "Times the sheet of scenes/hang.yaml, or other scenes. Every run is a process of its own.\n"
        "\nSuites:");
    for (size_t i = 0; i < COUNT_OF(SUITES); i++)
        printf("  %-10s %s\n", SUITES[i].name, SUITES[i].summary);
    printf("\nOptions:\n%s\nMethods:", OPTION_HELP);
    for (size_t i = 0; method_at(i); i++)
        printf("%s %s", i % 6 == 0 ? "\n " : "", method_at(i)->name);
    printf(
        "\nA solver's name is backward Euler with one Newton step; -converged allows 50,\n"
        "and -rough solves that one step to a tolerance of 10.\n"
        "`own` is a scene's own settings.\n"
        "blender, and addon for Weft's add-on, run if Blender is on the PATH. newton-vbd runs if\n"
        "$WEFT_NEWTON_PYTHON names a Python that has Newton, or the build has one in newton/.\n\n"
        "Defaults of `%s`:\n  --sizes %s --repeats %d",
        chosen->name, chosen->defaults.sizes, chosen->defaults.repeats);
    if (chosen->defaults.frames != WHOLE_SCENE) printf(" --frames %d", chosen->defaults.frames);
    printf("\n  --methods %s\n\n", chosen->defaults.methods);
    puts(
        "Examples:\n"
        "  weft-bench --sizes 128 --threads 1,2 --methods auto,symplectic-euler\n"
        "  weft-bench crossover --plot crossover.png --csv crossover.csv\n"
        "  weft-bench garments --scenes banner,my-skirt.yaml --methods own,blender\n\n"
        "The exit status is 1 if a run fails or disagrees with the textbook, and 2 for bad usage.");
}

static const bench_suite *find_suite(const char *name) {
    for (size_t i = 0; i < COUNT_OF(SUITES); i++)
        if (strcmp(SUITES[i].name, name) == 0) return &SUITES[i];
    errx(EXIT_BAD_USAGE, "no suite \"%s\"; --help lists them", name);
}

static void check_method(const bench_suite *suite, const bench_method *method, bool on_gpu) {
    const bool takes_own = suite->scope == OWN_SETTINGS || suite->scope == OWN_SETTINGS_AND_PEERS;
    const bench_scope home = method->keeps_settings ? OWN_SETTINGS_AND_PEERS : ALL_ENGINES;
    if (is_peer(method) && suite->scope != home)
        errx(EXIT_BAD_USAGE, "%s runs only in the suite `%s`", method->name,
             home == ALL_ENGINES ? "peers" : "garments");
    if (method->keeps_settings != takes_own)
        errx(EXIT_BAD_USAGE, "`own` is Weft's one method in `world`, `contact`, `garments`, "
                             "`drape` and `batch`, and only there");
    if (on_gpu && !is_peer(method) && method->integrator != WEFT_SYMPLECTIC_EULER)
        errx(EXIT_BAD_USAGE, "the GPU runs only symplectic-euler, not %s", method->name);
    if (is_explicit(method) && suite->scope == IMPLICIT_METHODS)
        errx(EXIT_BAD_USAGE, "`%s` takes implicit methods, not %s", suite->name, method->name);
}

static void check_options(const bench_suite *suite, const bench_options *options) {
    for (size_t m = 0; m < options->methods.count; m++)
        check_method(suite, options->methods.items[m], options->on_gpu || suite->run == gpu_suite);
    if (options->operand_count > 0 && suite->run != drape_suite)
        errx(EXIT_BAD_USAGE, "unexpected \"%s\"; the suite's name comes first",
             options->operands[0]);
    if (options->scenes && suite->run != garments_suite)
        errx(EXIT_BAD_USAGE, "only the suite `garments` takes --scenes");
    if (options->plot_path && suite->run != crossover_suite)
        errx(EXIT_BAD_USAGE, "only the suite `crossover` has a plot");
}

int main(int argc, char *argv[]) {
    prepare_signals();
    const bench_suite *suite = &SUITES[0];
    if (argc > 1 && argv[1][0] != '-') {
        suite = find_suite(argv[1]);
        argv[1] = argv[0];
        argv++;
        argc--;
    }
    const bench_options options = parse_options(argc, argv, &suite->defaults);
    if (options.help) {
        print_help(suite);
        return EXIT_SUCCESS;
    }
    check_options(suite, &options);
    bench_report report = open_report(&options);
    if (options.on_gpu || suite->run == gpu_suite) print_card(options.card);
    suite->run(&options, &report);
    return close_report(&report);
}
