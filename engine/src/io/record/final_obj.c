/* The last frame as Wavefront OBJ: each cloth with the faces, UVs and groups that it was given. */
#include "core/memory.h"
#include "io/record/format.h"
#include "io/record/obj_groups.h"
#include "io/text/place.h"
#include "weft/step.h"
#include "weft/world.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

typedef struct obj_state {
    weft_world *first; /* a copy of the first frame, for its meshes */
    double *positions;
    double time;
} obj_state;

/* OBJ numbers vertices and UVs from 1, through the whole file. */
typedef struct obj_numbers {
    int64_t vertex, uv;
} obj_numbers;

static weft_status begin(const weft_recording *recording, const weft_world *world,
                         weft_error *error) {
    obj_state *state = recording->state;
    state->positions = weft_allocate(recording->excerpt.particle_count, sizeof(double[3]));
    if (!state->positions) return WEFT_OUT_OF_MEMORY(error);
    return weft_world_clone(world, &state->first, error);
}

static weft_status keep_frame(const weft_recording *recording, weft_world *world, int64_t frame,
                              weft_error *error) {
    (void)frame, (void)error;
    obj_state *state = recording->state;
    const weft_excerpt *excerpt = &recording->excerpt;
    memcpy(state->positions, excerpt->positions, excerpt->particle_count * sizeof(double[3]));
    state->time = weft_world_time(world);
    return WEFT_OK;
}

/* A face has a UV at every corner, or at none. */
static void write_face(FILE *file, const weft_mesh *mesh, size_t start, size_t end,
                       obj_numbers first) {
    bool has_uvs = mesh->corner_uvs != NULL;
    for (size_t c = start; c < end; c++) has_uvs = has_uvs && mesh->corner_uvs[c] >= 0;
    fputc('f', file);
    for (size_t c = start; c < end; c++) {
        fprintf(file, " %" PRId64, first.vertex + mesh->corners[c]);
        if (has_uvs) fprintf(file, "/%" PRId64, first.uv + mesh->corner_uvs[c]);
    }
    fputc('\n', file);
}

static void write_cloth(FILE *file, const weft_excerpt_cloth *cloth, const double *positions,
                        obj_numbers first, weft_obj_groups *groups) {
    const weft_mesh *mesh = &cloth->mesh;
    for (size_t i = 0; i < (size_t)mesh->vertex_count; i++) {
        const double *x = positions + cloth->offset + 3 * i;
        fprintf(file, "v %.9g %.9g %.9g\n", x[0], x[1], x[2]);
    }
    for (size_t i = 0; i < (size_t)mesh->uv_count; i++)
        fprintf(file, "vt %.9g %.9g\n", mesh->uvs[2 * i], mesh->uvs[2 * i + 1]);
    fputs("s 1\n", file);
    for (int32_t f = 0; f < mesh->face_count; f++) {
        weft_obj_groups_enter(groups, f);
        write_face(file, mesh, groups->first_corner[f], groups->first_corner[f + 1], first);
    }
}

static bool write_file(const weft_recording *recording, FILE *file) {
    const obj_state *state = recording->state;
    fprintf(file, "# Weft, at time %.9g\n", state->time);
    obj_numbers first = {1, 1};
    for (int32_t c = 0; c < recording->excerpt.cloth_count; c++) {
        const weft_excerpt_cloth cloth =
            weft_excerpt_get_cloth(&recording->excerpt, state->first, c);
        weft_arena scratch = {0};
        weft_obj_groups groups;
        const bool ready =
            weft_obj_groups_begin(&groups, &scratch, file, &cloth.mesh, cloth.number);
        if (ready) {
            write_cloth(file, &cloth, state->positions, first, &groups);
            weft_obj_groups_end(&groups, first.vertex, c + 1 == recording->excerpt.cloth_count);
        }
        weft_arena_release(&scratch);
        if (!ready) {
            errno = ENOMEM;
            return false;
        }
        first.vertex += cloth.mesh.vertex_count;
        first.uv += cloth.mesh.uv_count;
    }
    return true;
}

static weft_status finish(const weft_recording *recording, const char *draft, weft_error *error) {
    return weft_fill_draft(recording, draft, write_file, error);
}

static void release(void *state) {
    const obj_state *own = state;
    weft_world_destroy(own->first);
    weft_free(own->positions);
}

const weft_record_format weft_final_obj = {
    .state_size = sizeof(obj_state),
    .needs = WEFT_NEEDS_CLOTH | WEFT_NEEDS_SAME_PARTICLES | WEFT_NEEDS_FLOATS,
    .begin = begin,
    .write_frame = keep_frame,
    .finish = finish,
    .release = release,
};
