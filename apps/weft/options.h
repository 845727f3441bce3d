/* The options of the command line. */
#ifndef WEFT_APP_OPTIONS_H
#define WEFT_APP_OPTIONS_H

#include "report.h"

/* A command takes the options of some of these groups. */
typedef enum option_group {
    OPTIONS_HELP = 1 << 0,
    OPTIONS_SCENE = 1 << 1, /* what to simulate, and how */
    OPTIONS_RECORD = 1 << 2,
    OPTIONS_CHECK = 1 << 3,
    OPTIONS_REPORT = 1 << 4,
    OPTIONS_STUDY = 1 << 5, /* and the first operand is the kind of study */
    OPTIONS_LOOK = 1 << 6,  /* the size and style of a picture: see look_options.h */
    OPTIONS_VIEW = 1 << 7,
    OPTIONS_RENDER = 1 << 8,
    OPTIONS_DEVICE = 1 << 9,
    OPTIONS_CARD = 1 << 10, /* with no window, whose card would be the one */
    OPTIONS_INFO = 1 << 11,
    OPTIONS_DRAPE = 1 << 12
} option_group;

/* Strings of argv. */
typedef struct word_list {
    const char **words;
    int32_t count;
} word_list;

typedef struct options {
    const char *scene; /* NULL if none was given */
    word_list overrides;
    word_list setting_keys, setting_values; /* such as "dt" and "1/120" */
    word_list outputs;
    const char *model, *stats, *forces, *seed, *speed;
    const char *cloth, *space;
    const char *checkpoint, *checkpoint_every, *resume;
    const char *study, *directory, *integrators, *effort, *particle, *axis;
    const char *gpu;
    const char *play;
    const char *body, *edge, *fabric, *picture, *dressed_scene;
    const char *compare; /* "A,B" */
    word_list shown, hidden;
    const char *size, *pattern, *strain_range, *background, *foreground, *highlight, *spring_width;
    bool adaptive, keep_going;
    bool gradients, values, json, quiet, help;
} options;

/* argv[0] is the command's name. Release the options after a failure too. */
exit_status options_parse(int argc, char **argv, uint32_t groups, options *given);
void options_release(options *given);

/* The last value that was given, or NULL. */
const char *options_setting(const options *given, const char *key);

/* A line of help for each option of these groups. */
void options_print(uint32_t groups);

#endif
