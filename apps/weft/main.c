#include "command.h"
#include "help.h"
#include "host/signals.h"
#include "weft/world.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

static const command *const commands[] = {
    &view_command,  &sim_command,   &render_command, &drape_command,
    &check_command, &study_command, &info_command,   NULL};

static const command *find_command(const char *name) {
    const command *const *each = commands;
    while (*each && strcmp((*each)->name, name) != 0) each++;
    return *each;
}

static exit_status run_with_options(const command *chosen, const options *given) {
    if (given->help) {
        print_command_help(chosen);
        return STATUS_SUCCESS;
    }
    const char *name = given->scene ? given->scene : chosen->default_scene;
    if (!name && chosen->run_without_scene) return chosen->run_without_scene(given);
    if (!name)
        return REFUSE("weft %s: needs a scene, as in 'weft %s %s'", chosen->name, chosen->name,
                      chosen->examples[0]);
    if (chosen->run_on_mesh && is_mesh_file(name) && !given->values)
        return chosen->run_on_mesh(name, given);
    if (chosen->run_on_gltf && is_gltf_file(name)) return chosen->run_on_gltf(name, given);
    if (chosen->load_and_run) return chosen->load_and_run(name, given);

    scene loaded;
    exit_status status = scene_load(name, given, &loaded);
    if (status == STATUS_SUCCESS) status = chosen->run(&loaded, given);
    weft_world_destroy(loaded.world);
    return status;
}

/* argv[0] is the command's name. */
static exit_status run_command(int argc, char **argv) {
    const command *chosen = find_command(argv[0]);
    if (!chosen) return REFUSE("weft: unknown command '%s'; see 'weft --help'", argv[0]);
    if (chosen->absence) return REFUSE("weft %s: %s", chosen->name, chosen->absence);
    options given;
    exit_status status = options_parse(argc, argv, chosen->option_groups, &given);
    if (status == STATUS_SUCCESS) status = run_with_options(chosen, &given);
    options_release(&given);
    return status;
}

static bool asks_for_help(const char *word) {
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0;
}

static exit_status run_program(int argc, char **argv) {
    if (argc < 2) {
        print_overview(stderr, commands);
        return STATUS_REFUSED;
    }
    if (strcmp(argv[1], "--version") == 0) {
        printf("weft %s\n", weft_version());
        return STATUS_SUCCESS;
    }
    if (!asks_for_help(argv[1])) return run_command(argc - 1, argv + 1);

    const command *topic = argc > 2 ? find_command(argv[2]) : NULL;
    if (topic && !topic->absence)
        print_command_help(topic);
    else
        print_overview(stdout, commands);
    return STATUS_SUCCESS;
}

/* As after `weft info | head -1`, where the rest was not wanted. */
static bool has_lost_its_reader(int descriptor) {
    struct pollfd stream = {.fd = descriptor};
    return poll(&stream, 1, 0) == 1 && (stream.revents & (POLLERR | POLLHUP)) != 0;
}

int main(int argc, char **argv) {
    prepare_signals();
    const exit_status status = run_program(argc, argv);
    if (fflush(stdout) == 0 && !ferror(stdout)) return (int)status;
    const int cause = errno;
    if (has_lost_its_reader(STDOUT_FILENO)) return (int)status;
    return REFUSE("weft: cannot write to standard output: %s", strerror(cause));
}
