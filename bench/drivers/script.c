#include "drivers/script.h"

#include "drivers/export.h"
#include "drivers/readings.h"
#include "drivers/scope.h"
#include "harness/process.h"
#include "harness/support.h"

#include <err.h>
#include <errno.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char SCRIPTS[] = "share/weft/bench/scripts";

/* A script opens the files that it inherits by these names. */
typedef struct script_files {
    char scene[32], answer[32];
} script_files;

static int start_blender(bench_process *child, const script_files *files, const bench_trial *trial,
                         FILE *log) {
    char count[16];
    snprintf(count, sizeof count, "%d", trial->threads);
    const bool is_addon = trial->method->engine == ENGINE_ADDON;
    const bench_path addons = installed_path("blender", "");
    if (is_addon && access(addons.text, F_OK) != 0) return ENOENT;
    const bench_path script =
        installed_path(SCRIPTS, is_addon ? "blender_addon.py" : "blender_cloth.py");
    return start_process(child,
                         (const char *[]){"blender", "--background", "--factory-startup",
                                          "--threads", count, "--python-exit-code", "1", "--python",
                                          script.text, "--", addons.text, files->scene,
                                          files->answer, NULL},
                         log);
}

static int start_newton(bench_process *child, const script_files *files, FILE *log) {
    const bench_path in_build = installed_path("newton/bin", "python");
    const bench_path script = installed_path(SCRIPTS, "newton_vbd.py");
    const char *chosen = getenv("WEFT_NEWTON_PYTHON");
    return start_process(child,
                         (const char *[]){chosen ? chosen : in_build.text, "-B", script.text,
                                          files->scene, files->answer, NULL},
                         log);
}

/* False if the peer is not installed. What it prints is dropped, but for its errors. */
static bool run_peer(const bench_trial *trial, FILE *scene, FILE *answer) {
    script_files files;
    snprintf(files.scene, sizeof files.scene, "/dev/fd/%d", fileno(scene));
    snprintf(files.answer, sizeof files.answer, "/dev/fd/%d", fileno(answer));
    FILE *log = scratch_file();
    bench_process child;
    const int error = trial->method->engine == ENGINE_NEWTON
                          ? start_newton(&child, &files, log)
                          : start_blender(&child, &files, trial, log);
    fclose(log);
    if (error == ENOENT) return false;
    if (error) errx(EXIT_FAILURE, "%s: %s", child.program, strerror(error));
    finish_process(&child);
    return true;
}

/* Positions that are not finite are a failure. */
static bool take_answer(FILE *answer, weft_world *world, int32_t frames, bench_outcome *outcome) {
    const size_t count = weft_world_particle_count(world);
    double *positions = allocate(3 * count, sizeof *positions);
    json_t *header = json_loadf(answer, JSON_DISABLE_EOF_CHECK, NULL);
    double seconds = 0;
    const char *note = NULL;
    if (json_unpack(header, "{s:F, s:s}", "seconds", &seconds, "note", &note) != 0 ||
        fgetc(answer) != '\n' || fread(positions, sizeof(double[3]), count, answer) != count)
        errx(EXIT_FAILURE, "the peer's answer is incomplete");
    outcome->metrics[FRAME_MS] = 1e3 * seconds / frames;
    snprintf(outcome->note, sizeof outcome->note, "%s", note);
    json_decref(header);

    weft_error error;
    const bool finite = weft_world_set_state(world, positions, NULL, &error) == WEFT_OK;
    if (!finite) outcome->failure = error;
    free(positions);
    return finite;
}

/* The world's own time stays 0, so a mesh that moves is replaced by its pose at `time`. */
static void freeze_collider(weft_world *world, int32_t index, double time) {
    weft_collider collider = collider_of(world, index);
    if (collider.shape != WEFT_SHAPE_MESH) return;
    weft_mesh mesh = WEFT_MESH_INIT;
    weft_collider_surface surface = WEFT_COLLIDER_SURFACE_INIT;
    weft_error error;
    require(weft_world_get_collider_surface(world, index, &surface, &error), &error);
    double *pose = allocate(3 * (size_t)surface.vertex_count, sizeof *pose);
    require(weft_world_collider_vertices(world, index, time, pose, &error), &error);
    mesh.vertex_count = surface.vertex_count;
    mesh.positions = pose;
    mesh.face_count = surface.triangle_count;
    mesh.corners = surface.triangles;
    collider.mesh = &mesh;
    collider.motion = NULL;
    collider.cache = NULL;
    require(weft_world_set_collider(world, index, &collider, &error), &error);
    free(pose);
}

bool run_script(weft_world *world, const bench_trial *trial, const bench_timeline *timeline,
                bench_outcome *outcome) {
    const char *beyond = beyond_scripts(world, timeline);
    if (beyond) {
        snprintf(outcome->note, sizeof outcome->note, "not run: its script cannot express %s",
                 beyond);
        return false;
    }
    FILE *scene = scratch_file(), *answer = scratch_file();
    export_scene(scene, world, trial, timeline);
    const bool installed = run_peer(trial, scene, answer);
    if (!installed) snprintf(outcome->note, sizeof outcome->note, "not installed");
    const bool answered = installed && take_answer(answer, world, timeline->frames, outcome);
    fclose(scene);
    fclose(answer);
    if (!answered) return false;
    for (int32_t c = 0; c < weft_world_collider_count(world); c++)
        freeze_collider(world, c, time_after(world, timeline, timeline->frames));
    return true;
}
