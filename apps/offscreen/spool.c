#include "offscreen/spool.h"

#include "render/failure.h"

#include <errno.h>
#include <string.h>

weft_status spool_failure(weft_error *error) {
    return FAIL(error, WEFT_IO_ERROR, "cannot keep the frames in a temporary file in %s: %s",
                P_tmpdir, strerror(errno));
}

static bool put(FILE *spool, const void *items, size_t size, size_t count) {
    return count == 0 || fwrite(items, size, count, spool) == count;
}

static bool get(FILE *spool, void *items, size_t size, size_t count) {
    return count == 0 || fread(items, size, count, spool) == count;
}

weft_status spool_write(FILE *spool, const snapshot *shot, weft_error *error) {
    const bool written =
        put(spool, &shot->contact_count, sizeof shot->contact_count, 1) &&
        put(spool, &shot->arrows.count, sizeof shot->arrows.count, 1) &&
        put(spool, shot->contacts, 3 * sizeof(double), shot->contact_count) &&
        put(spool, &shot->crossing_count, sizeof shot->crossing_count, 1) &&
        put(spool, shot->arrows.items, sizeof *shot->arrows.items, shot->arrows.count) &&
        put(spool, &shot->time, sizeof shot->time, 1) &&
        put(spool, shot->positions, sizeof(vec3), shot->particle_count) &&
        put(spool, shot->collider_vertices, sizeof(vec3), shot->collider_vertex_count) &&
        put(spool, shot->colliders, sizeof *shot->colliders, shot->collider_count);
    return written ? WEFT_OK : spool_failure(error);
}

weft_status spool_read(FILE *spool, snapshot *shot, weft_error *error) {
    int32_t contact_count = 0, arrow_count = 0;
    if (!get(spool, &contact_count, sizeof contact_count, 1) ||
        !get(spool, &arrow_count, sizeof arrow_count, 1))
        return spool_failure(error);
    if (!snapshot_resize_contacts(shot, contact_count) ||
        !arrows_resize(&shot->arrows, arrow_count))
        return FAIL_NO_MEMORY(error);
    const bool read =
        get(spool, shot->contacts, 3 * sizeof(double), contact_count) &&
        get(spool, &shot->crossing_count, sizeof shot->crossing_count, 1) &&
        get(spool, shot->arrows.items, sizeof *shot->arrows.items, arrow_count) &&
        get(spool, &shot->time, sizeof shot->time, 1) &&
        get(spool, shot->positions, sizeof(vec3), shot->particle_count) &&
        get(spool, shot->collider_vertices, sizeof(vec3), shot->collider_vertex_count) &&
        get(spool, shot->colliders, sizeof *shot->colliders, shot->collider_count);
    return read ? WEFT_OK : spool_failure(error);
}
