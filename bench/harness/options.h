/* The options that all suites share. */
#ifndef BENCH_OPTIONS_H
#define BENCH_OPTIONS_H

#include "harness/methods.h"

enum { LIST_CAPACITY = 16, MOST_REPEATS = 99 };

/* As a count of frames: as many as each scene has. */
enum { WHOLE_SCENE = INT32_MAX };

/* As a default count of threads. The sweep is 1, 2, 4 and so on up to all the cores. */
enum { ALL_CORES = 0, THREAD_SWEEP = -1 };

typedef struct number_list {
    size_t count;
    int32_t items[LIST_CAPACITY];
} number_list;

typedef struct method_list {
    size_t count;
    const bench_method *items[LIST_CAPACITY];
} method_list;

typedef struct bench_options {
    method_list methods;
    number_list sizes, threads, stiffnesses; /* ascending, with no value twice */
    number_list substeps;                    /* for each method; 0 where it is not given */
    number_list depths;                      /* substeps a dispatch */
    int32_t frames, repeats;
    bool on_gpu;
    int32_t card; /* or WEFT_AUTO */
    weft_vector_path vector_path;
    const char *scenes;               /* names and paths between commas, or NULL */
    const char *csv_path, *plot_path; /* or NULL */
    char *const *operands;
    int32_t operand_count;
    bool help;
} bench_options;

/* A suite's defaults, as a user would type them. */
typedef struct bench_defaults {
    const char *methods, *sizes;
    int32_t frames, threads, repeats;
} bench_defaults;

extern const char OPTION_HELP[];

/* Reads argv[1] onward. Bad usage ends the program. */
bench_options parse_options(int argc, char *argv[], const bench_defaults *defaults);

int32_t largest(const number_list *list);

#endif
