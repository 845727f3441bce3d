#include "options.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef enum option_kind {
    FLAG,   /* bool */
    WORD,   /* const char *: the last one given */
    LIST,   /* word_list */
    SETTING /* the key of this name under a scene's `simulation` */
} option_kind;

typedef struct option_row {
    const char *name;
    char letter;
    const char *argument;
    uint32_t group;
    option_kind kind;
    size_t offset; /* in `options` */
    const char *help;
} option_row;

#define SETTING_ROW(name, argument, help) \
    { name, 0, argument, OPTIONS_SCENE, SETTING, 0, help }

#define LOOK_ROW(name, argument, kind, member, help) \
    { name, 0, argument, OPTIONS_LOOK, kind, offsetof(options, member), help }

static const option_row rows[] = {
    {"output", 'o', "FILE", OPTIONS_RECORD, LIST, offsetof(options, outputs),
     "a .csv, .mat, .xsp, .obj, name%04d.obj, .pc2 or .glb; repeatable"},
    {"cloth", 0, "N", OPTIONS_RECORD, WORD, offsetof(options, cloth),
     "write only this cloth, from 0; {cloth} in a name writes each"},
    {"space", 0, "NAME", OPTIONS_RECORD, WORD, offsetof(options, space),
     "world, or input for each mesh file's own coordinates"},
    {"stats", 0, "FILE", OPTIONS_RECORD, WORD, offsetof(options, stats),
     "write energies, strain and work as CSV, a row a frame"},
    {"forces", 0, "FILE", OPTIONS_RECORD, WORD, offsetof(options, forces),
     "write the force on each collider and group of pins as CSV"},
    {"checkpoint", 0, "FILE", OPTIONS_RECORD, WORD, offsetof(options, checkpoint),
     "save the whole state as it goes, at the end and on a signal"},
    {"checkpoint-every", 0, "N", OPTIONS_RECORD, WORD, offsetof(options, checkpoint_every),
     "frames between checkpoints (default 60)"},
    {"resume", 0, "FILE", OPTIONS_RECORD, WORD, offsetof(options, resume),
     "go on from a checkpoint to --time, and extend the outputs"},
    {"seed", 0, "N", OPTIONS_CHECK, WORD, offsetof(options, seed),
     "choose other random states and directions (default 1)"},
    {"gradients", 0, NULL, OPTIONS_CHECK, FLAG, offsetof(options, gradients),
     "check the gradients of the whole run instead; slow"},
    {"output", 'o', "DIR", OPTIONS_STUDY, WORD, offsetof(options, directory),
     "where the CSV files and the plot go; made if missing"},
    {"integrators", 0, "A,B", OPTIONS_STUDY, WORD, offsetof(options, integrators),
     "the methods to compare; default: all"},
    {"effort", 0, "X", OPTIONS_STUDY, WORD, offsetof(options, effort),
     "allow X times the work, for longer and finer runs"},
    {"particle", 0, "ID", OPTIONS_STUDY, WORD, offsetof(options, particle),
     "phase: whose path; default: the one that moves most"},
    {"axis", 0, "x|y|z", OPTIONS_STUDY, WORD, offsetof(options, axis), "phase: which coordinate"},
    {"output", 'o', "FILE", OPTIONS_RENDER, LIST, offsetof(options, outputs),
     "a .png, name%04d.png, .gif or .mp4 file; repeatable"},
    {"speed", 0, "X", OPTIONS_RENDER, WORD, offsetof(options, speed),
     "play a video at X times the scene's frame rate"},
    {"play", 0, "FILE", OPTIONS_RENDER, WORD, offsetof(options, play),
     "draw what 'weft sim' has recorded, and simulate nothing"},
    {"body", 0, "FILE", OPTIONS_DRAPE, WORD, offsetof(options, body),
     "an .obj, .glb or .gltf in metres, with y up"},
    {"output", 'o', "FILE", OPTIONS_DRAPE, LIST, offsetof(options, outputs),
     "the garment, as .obj or .glb; repeatable"},
    {"edge", 0, "M", OPTIONS_DRAPE, WORD, offsetof(options, edge),
     "the length of the mesh's edges (default 0.01)"},
    {"fabric", 0, "NAME", OPTIONS_DRAPE, WORD, offsetof(options, fabric),
     "a preset that 'weft info' lists (default cotton)"},
    {"picture", 0, "FILE", OPTIONS_DRAPE, WORD, offsetof(options, picture),
     "a .png of front and back, coloured by strain"},
    {"scene", 0, "FILE", OPTIONS_DRAPE, WORD, offsetof(options, dressed_scene),
     "a .yaml scene that starts dressed"},
    {"compare", 0, "A,B", OPTIONS_VIEW, WORD, offsetof(options, compare),
     "run two integrators side by side"},
    LOOK_ROW("size", "WxH", WORD, size, "in pixels (default 1280x720)"),
    LOOK_ROW("show", "A,B", LIST, shown, "overlays: wireframe, strain, fit, contacts, forces"),
    LOOK_ROW("hide", "A,B", LIST, hidden, "leave out: pins, shadows"),
    LOOK_ROW("strain-range", "X", WORD, strain_range,
             "the ends of the legend (default 10%; fit 25%)"),
    LOOK_ROW("pattern", "NAME", WORD, pattern, "of cloth: weave, checker or plain"),
    LOOK_ROW("background", "RGB", WORD, background, "a colour, such as 202830 or black"),
    LOOK_ROW("foreground", "RGB", WORD, foreground, "the colour of masses, springs and walls"),
    LOOK_ROW("highlight", "RGB", WORD, highlight, "the colour of the selection, pull and probe"),
    LOOK_ROW("spring-width", "W", WORD, spring_width, "in pixels; default: to suit the scene"),
    {"set", 0, "PATH=YAML", OPTIONS_SCENE | OPTIONS_DRAPE, LIST, offsetof(options, overrides),
     "override one value of the scene; repeatable"},
    {"model", 0, "NAME", OPTIONS_SCENE, WORD, offsetof(options, model),
     "the physics of a .xsp file: penalty or xspringies"},
    SETTING_ROW("integrator", "NAME", "the method; 'weft info' lists them"),
    SETTING_ROW("solver", "NAME", "auto, cholmod or cg"),
    SETTING_ROW("dt", "S|auto", "the largest step, such as 1/120"),
    SETTING_ROW("time", "S", "the length of the run"),
    SETTING_ROW("fps", "F", "frames a second"),
    SETTING_ROW("preroll", "S", "seconds of settling before frame 0"),
    SETTING_ROW("steps", "N", "instead of --time: exactly N steps of dt"),
    SETTING_ROW("tolerance", "X", "the error allowed in a step, or Newton's last update"),
    SETTING_ROW("rtol", "R", "with error control, also allow R times each value"),
    {"adaptive", 0, NULL, OPTIONS_SCENE, FLAG, offsetof(options, adaptive),
     "give a one-step method error control"},
    {"keep-going", 0, NULL, OPTIONS_SCENE, FLAG, offsetof(options, keep_going),
     "go on after a blow-up, to watch it"},
    SETTING_ROW("newton", "N", "most Newton iterations a step; 1 is linearised"),
    {"threads", 0, "N", OPTIONS_SCENE | OPTIONS_DRAPE, SETTING, 0, "default: the cores available"},
    {"vector", 0, "PATH", OPTIONS_SCENE | OPTIONS_DRAPE, SETTING, 0, "best, plain, avx2 or avx512"},
    {"device", 0, "cpu|gpu", OPTIONS_DEVICE, SETTING, 0,
     "gpu runs spring cloth by symplectic-euler"},
    {"gpu", 0, "N", OPTIONS_CARD, WORD, offsetof(options, gpu),
     "--device gpu, on this card; 'weft info' lists them"},
    {"values", 0, NULL, OPTIONS_INFO, FLAG, offsetof(options, values),
     "list each path for --set, with its value or its default"},
    {"json", 0, NULL, OPTIONS_REPORT, FLAG, offsetof(options, json),
     "print the result as one JSON object"},
    {"quiet", 'q', NULL, OPTIONS_REPORT, FLAG, offsetof(options, quiet),
     "print only warnings and errors"},
    {"help", 'h', NULL, OPTIONS_HELP, FLAG, offsetof(options, help), "show this help"},
};

enum {
    ROW_COUNT = sizeof rows / sizeof rows[0],
    OPERAND = 1,           /* getopt's code for an argument that is no option */
    FIRST_LONG_CODE = 256, /* of options without a letter */
};

static int code_of(const option_row *row) {
    return row->letter ? row->letter : FIRST_LONG_CODE + (int)(row - rows);
}

/* Of rows that share a letter, the one in these groups. */
static const option_row *find_row(int code, uint32_t groups) {
    const option_row *found = NULL;
    for (const option_row *row = rows; row < rows + ROW_COUNT; row++)
        if (code_of(row) == code && (!found || row->group & groups)) found = row;
    return found;
}

typedef struct getopt_tables {
    char letters[2 * ROW_COUNT + 3];
    struct option names[ROW_COUNT + 1];
} getopt_tables;

static getopt_tables make_getopt_tables(void) {
    getopt_tables tables = {.letters = "-:"}; /* operands in order, and no messages */
    char *letter = tables.letters + strlen(tables.letters);
    for (int32_t i = 0; i < ROW_COUNT; i++) {
        const option_row *row = &rows[i];
        const int argument = row->argument ? required_argument : no_argument;
        tables.names[i] = (struct option){row->name, argument, NULL, code_of(row)};
        if (row->letter) *letter++ = row->letter;
        if (row->letter && row->argument) *letter++ = ':';
    }
    return tables;
}

static exit_status append(word_list *list, const char *word) {
    const char **words = reallocarray(list->words, list->count + 1, sizeof *words);
    if (!words) return REFUSE("weft: out of memory");
    words[list->count++] = word;
    list->words = words;
    return STATUS_SUCCESS;
}

static exit_status store(options *given, const option_row *row, const char *value) {
    void *target = (char *)given + row->offset;
    switch (row->kind) {
    case FLAG: *(bool *)target = true; break;
    case WORD: *(const char **)target = value; break;
    case LIST: return append(target, value);
    case SETTING:
        return first_failure(append(&given->setting_keys, row->name),
                             append(&given->setting_values, value));
    }
    return STATUS_SUCCESS;
}

static exit_status store_operand(options *given, const char *command, const char *word,
                                 uint32_t groups) {
    if (groups & OPTIONS_STUDY && !given->study) {
        given->study = word;
        return STATUS_SUCCESS;
    }
    if (given->scene)
        return REFUSE("weft %s: takes one scene, but got '%s' and '%s'", command, given->scene,
                      word);
    given->scene = word;
    return STATUS_SUCCESS;
}

/* Acts on what getopt_long returned. */
static exit_status take(options *given, int code, char **argv, uint32_t groups) {
    const char *command = argv[0];
    if (code == OPERAND) return store_operand(given, command, optarg, groups);
    const bool misused = code == '?' || code == ':';
    const option_row *row = find_row(misused ? optopt : code, groups);
    if (!row) {
        const char letter[] = {'-', (char)optopt, '\0'};
        return REFUSE("weft %s: unknown option '%s'; see 'weft %s --help'", command,
                      optopt ? letter : argv[optind - 1], command);
    }
    if (!(row->group & groups))
        return REFUSE("weft %s: --%s is not an option of this command", command, row->name);
    if (misused)
        return REFUSE("weft %s: --%s takes %s", command, row->name,
                      row->argument ? row->argument : "no value");
    return store(given, row, optarg);
}

exit_status options_parse(int argc, char **argv, uint32_t groups, options *given) {
    *given = (options){0};
    const getopt_tables tables = make_getopt_tables();
    exit_status status = STATUS_SUCCESS;
    while (status == STATUS_SUCCESS) {
        const int code = getopt_long(argc, argv, tables.letters, tables.names, NULL);
        if (code == -1) break;
        status = take(given, code, argv, groups | OPTIONS_HELP);
    }
    if (status != STATUS_SUCCESS) return status;
    for (int i = optind; i < argc; i++) { /* those after "--" */
        status = store_operand(given, argv[0], argv[i], groups);
        if (status != STATUS_SUCCESS) return status;
    }
    if (options_setting(given, "steps") && options_setting(given, "time"))
        return REFUSE("weft %s: give --steps or --time, not both", argv[0]);
    if (given->gpu && !options_setting(given, "device"))
        return first_failure(append(&given->setting_keys, "device"),
                             append(&given->setting_values, "gpu"));
    return STATUS_SUCCESS;
}

void options_release(options *given) {
    free(given->overrides.words);
    free(given->setting_keys.words);
    free(given->setting_values.words);
    free(given->outputs.words);
    free(given->shown.words);
    free(given->hidden.words);
}

const char *options_setting(const options *given, const char *key) {
    for (int32_t i = given->setting_keys.count - 1; i >= 0; i--)
        if (strcmp(given->setting_keys.words[i], key) == 0) return given->setting_values.words[i];
    return NULL;
}

void options_print(uint32_t groups) {
    for (const option_row *row = rows; row < rows + ROW_COUNT; row++) {
        if (!(row->group & (groups | OPTIONS_HELP))) continue;
        const char letter[] = {'-', row->letter, ',', '\0'};
        char usage[32];
        snprintf(usage, sizeof usage, "--%s %s", row->name, row->argument ? row->argument : "");
        printf("  %3s %-20s %s\n", row->letter ? letter : "", usage, row->help);
    }
}
