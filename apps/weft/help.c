#include "help.h"

static void print_scene_note(FILE *stream) {
    fputs("\nA SCENE is a .yaml, .json, .xsp, .xsp.gz or .obj file, or a bundled scene's name.\n",
          stream);
    print_bundled_scenes(stream);
}

static void print_examples(FILE *stream, const command *described, int32_t most) {
    for (int32_t i = 0; i < most; i++) {
        if (!described->examples[i]) break;
        fprintf(stream, "  weft %s %s\n", described->name, described->examples[i]);
    }
}

void print_overview(FILE *stream, const command *const *commands) {
    fputs("Weft simulates cloth and springs.\n\n"
          "Usage: weft COMMAND [SCENE] [OPTIONS]\n"
          "       weft COMMAND --help\n"
          "       weft --version\n\n"
          "Commands:\n",
          stream);
    for (const command *const *each = commands; *each; each++)
        fprintf(stream, "  %-6s %-10s %s\n", (*each)->name, (*each)->operand, (*each)->summary);
    print_scene_note(stream);
    fputs("\nExamples:\n", stream);
    for (const command *const *each = commands; *each; each++) print_examples(stream, *each, 2);
    fputs("\nExit status: 0 success; 1 the simulation diverged, a check failed or a drape is\n"
          "not good; 2 bad usage, bad input or an output that cannot be written.\n",
          stream);
}

void print_command_help(const command *described) {
    printf("Usage: weft %s %s [OPTIONS]\n\n%s.\n", described->name, described->operand,
           described->summary);
    if (described->operand_note)
        printf("\n%s\n", described->operand_note);
    else
        print_scene_note(stdout);
    puts("\nOptions, which win over the scene's own settings:");
    options_print(described->option_groups);
    puts("\nExamples:");
    print_examples(stdout, described, INT32_MAX);
}
