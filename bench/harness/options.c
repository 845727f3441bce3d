#include "harness/options.h"

#include "harness/support.h"

#include <err.h>
#include <getopt.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_SIDE = 4096, MOST_THREADS = 1024, MOST_FRAMES = 1000000, STIFFEST = 1000000000 };

const char OPTION_HELP[] =
    "  --methods A,B     the methods to time\n"
    "  --sizes N,N       particles along an edge of the sheet; beside a scene, of the textbook's\n"
    "  --threads N,N     thread counts (default: all cores; a sweep in `threads`;\n"
    "                    2 in `garments` and `drape`)\n"
    "  --frames N        frames of 1/60 s in each run; of a scene's file, at most so many\n"
    "  --repeats N       runs of each, interleaved; the median counts\n"
    "  --vector PATH     plain, avx2 or avx512 (default: the widest that runs here)\n"
    "  --device cpu|gpu  where Weft steps; gpu takes only symplectic-euler, its default\n"
    "  --gpu N           --device gpu, on this card; `weft info` lists them\n"
    "  --depths N,N      `gpu`: also these substeps a dispatch (default 0, which is lists)\n"
    "  --csv FILE        also writes the table as CSV\n"
    "  --substeps N,N    `peers`: one number for each method, to skip its search; 0 searches\n"
    "                    `garments`: a peer's substeps a frame, likewise; 0 leaves its own\n"
    "  --scenes A,B      `garments`: dress, dancer, tablecloth, stack, banner, or a scene's file\n"
    "  --stiffness K,K   `crossover`: structural stiffnesses in N/m (default 1e1 to 1e5)\n"
    "  --plot FILE.png   `crossover`: plots the costs with gnuplot\n";

static const struct option LONG_OPTIONS[] = {
    {"methods", required_argument, NULL, 'm'},
    {"sizes", required_argument, NULL, 's'},
    {"threads", required_argument, NULL, 't'},
    {"frames", required_argument, NULL, 'f'},
    {"repeats", required_argument, NULL, 'r'},
    {"vector", required_argument, NULL, 'v'},
    {"device", required_argument, NULL, 'd'},
    {"gpu", required_argument, NULL, 'g'},
    {"depths", required_argument, NULL, 'D'},
    {"csv", required_argument, NULL, 'c'},
    {"substeps", required_argument, NULL, 'n'},
    {"scenes", required_argument, NULL, 'S'},
    {"stiffness", required_argument, NULL, 'k'},
    {"plot", required_argument, NULL, 'p'},
    {"help", no_argument, NULL, 'h'},
    {0},
};

typedef struct words {
    size_t count;
    char items[LIST_CAPACITY][32];
} words;

static words split_at_commas(const char *option, const char *text) {
    words split = {0};
    do {
        if (split.count == LIST_CAPACITY)
            errx(EXIT_BAD_USAGE, "%s: more than %d values", option, LIST_CAPACITY);
        const size_t length = strcspn(text, ",");
        snprintf(split.items[split.count++], sizeof split.items[0], "%.*s", (int)length, text);
        text += length;
    } while (*text++ == ',');
    return split;
}

static int32_t parse_number(const char *option, const char *text, int32_t least, int32_t most) {
    char *end = NULL;
    const double number = strtod(text, &end);
    if (*end || number != floor(number) || number < least || number > most)
        errx(EXIT_BAD_USAGE, "%s: \"%s\" is not a whole number from %d to %d", option, text, least,
             most);
    return (int32_t)number;
}

static number_list parse_list(const char *option, const char *text, int32_t least, int32_t most) {
    const words split = split_at_commas(option, text);
    number_list list = {.count = split.count};
    for (size_t i = 0; i < list.count; i++)
        list.items[i] = parse_number(option, split.items[i], least, most);
    return list;
}

static number_list parse_numbers(const char *option, const char *text, int32_t least,
                                 int32_t most) {
    const number_list list = parse_list(option, text, least, most);
    for (size_t i = 1; i < list.count; i++)
        if (list.items[i] <= list.items[i - 1])
            errx(EXIT_BAD_USAGE, "%s: give the values in ascending order", option);
    return list;
}

static method_list parse_methods(const char *text) {
    const words split = split_at_commas("--methods", text);
    method_list list = {.count = split.count};
    for (size_t i = 0; i < list.count; i++) {
        list.items[i] = find_method(split.items[i]);
        if (!list.items[i])
            errx(EXIT_BAD_USAGE, "--methods: no method \"%s\"; --help lists them", split.items[i]);
    }
    return list;
}

static weft_vector_path parse_vector_path(const char *text) {
    for (weft_vector_path path = WEFT_VECTOR_PLAIN; path <= weft_best_vector_path(); path++)
        if (strcmp(text, weft_vector_path_name(path)) == 0) return path;
    errx(EXIT_BAD_USAGE, "--vector: this processor has no path \"%s\"; its widest is %s", text,
         weft_vector_path_name(weft_best_vector_path()));
}

static bool parse_device(const char *text) {
    if (strcmp(text, "cpu") != 0 && strcmp(text, "gpu") != 0)
        errx(EXIT_BAD_USAGE, "--device: give cpu or gpu, not \"%s\"", text);
    return text[0] == 'g';
}

static bench_options default_options(const bench_defaults *defaults) {
    bench_options chosen = {.depths = {1, {0}},
                            .sizes = parse_numbers("--sizes", defaults->sizes, 2, LARGEST_SIDE),
                            .stiffnesses = {5, {10, 100, 1000, 10000, 100000}},
                            .frames = defaults->frames,
                            .repeats = defaults->repeats,
                            .card = WEFT_AUTO,
                            .vector_path = weft_best_vector_path()};
    const int32_t cores = weft_available_cores();
    for (int32_t threads = 1; defaults->threads == THREAD_SWEEP && threads < cores; threads *= 2)
        chosen.threads.items[chosen.threads.count++] = threads;
    chosen.threads.items[chosen.threads.count++] =
        defaults->threads > 0 ? defaults->threads : cores;
    return chosen;
}

static void set_option(bench_options *chosen, int key, const char *text) {
    switch (key) {
    case 'm': chosen->methods = parse_methods(text); break;
    case 's': chosen->sizes = parse_numbers("--sizes", text, 2, LARGEST_SIDE); break;
    case 't': chosen->threads = parse_numbers("--threads", text, 1, MOST_THREADS); break;
    case 'k': chosen->stiffnesses = parse_numbers("--stiffness", text, 1, STIFFEST); break;
    case 'n': chosen->substeps = parse_list("--substeps", text, 0, MOST_FRAMES); break;
    case 'f': chosen->frames = parse_number("--frames", text, 1, MOST_FRAMES); break;
    case 'r': chosen->repeats = parse_number("--repeats", text, 1, MOST_REPEATS); break;
    case 'v': chosen->vector_path = parse_vector_path(text); break;
    case 'd': chosen->on_gpu = parse_device(text); break;
    case 'g':
        chosen->card = parse_number("--gpu", text, 0, INT32_MAX);
        chosen->on_gpu = true;
        break;
    case 'D': chosen->depths = parse_numbers("--depths", text, 0, 8); break;
    case 'S': chosen->scenes = text; break;
    case 'c': chosen->csv_path = text; break;
    case 'p': chosen->plot_path = text; break;
    case 'h': chosen->help = true; break;
    default: errx(EXIT_BAD_USAGE, "--help lists the options");
    }
}

bench_options parse_options(int argc, char *argv[], const bench_defaults *defaults) {
    bench_options chosen = default_options(defaults);
    int key = 0;
    while ((key = getopt_long(argc, argv, "h", LONG_OPTIONS, NULL)) != -1)
        set_option(&chosen, key, optarg);
    chosen.operands = argv + optind;
    chosen.operand_count = argc - optind;
    if (chosen.card != WEFT_AUTO && !chosen.on_gpu)
        errx(EXIT_BAD_USAGE, "give --gpu or --device cpu, not both");
    if (chosen.methods.count == 0)
        chosen.methods = parse_methods(chosen.on_gpu ? "symplectic-euler" : defaults->methods);
    return chosen;
}

int32_t largest(const number_list *list) {
    return list->items[list->count - 1];
}
