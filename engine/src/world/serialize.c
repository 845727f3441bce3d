/* A whole world as bytes: a header, the world's struct, each of its arrays after its length, and a
 * checksum. Structs go as they lie in memory, so only a like build can read them. */
#include "core/checksum.h"
#include "model/rig.h"
#include "world/arrays.h"
#include "world/tables.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static const char MAGIC[8] = {'W', 'E', 'F', 'T', 'W', 'R', 'L', 'D'};

typedef struct header {
    char magic[sizeof MAGIC];
    char version[20];
    uint32_t layout;
    uint64_t size; /* of all, with the checksum */
} header;

static header header_of(size_t size) {
    static const size_t sizes[] = {
        sizeof(weft_world),           sizeof(weft_model),           sizeof(weft_state),
        sizeof(weft_particle_record), sizeof(weft_spring_record),   sizeof(weft_cloth_record),
        sizeof(weft_force_record),    sizeof(weft_collider_record), sizeof(weft_drive),
        sizeof(weft_fabric),          sizeof(weft_particle_state),  sizeof(weft_collider_move),
        sizeof(weft_solid_contacts),  sizeof(weft_cached_contact),  sizeof(weft_rig)};
    header own = {.layout = weft_checksum(0, sizes, sizeof sizes), .size = size};
    memcpy(own.magic, MAGIC, sizeof MAGIC);
    snprintf(own.version, sizeof own.version, "%s", weft_version());
    return own;
}

/* What a mesh collider is made from. The reader makes it again. */
typedef struct surface_inputs {
    weft_mesh mesh;
    weft_point_cache cache;
    weft_rig rig;
} surface_inputs;

static void walk_inputs(weft_walk *walk, weft_arena *arena, surface_inputs **slot) {
    WEFT_WALK(walk, arena, *slot, 1);
    surface_inputs *inputs = *slot;
    if (!inputs) return;
    weft_walk_mesh(walk, arena, &inputs->mesh);
    WEFT_WALK(walk, arena, inputs->cache.positions,
              3 * (int64_t)inputs->cache.point_count * inputs->cache.sample_count);
    weft_walk_rig(walk, arena, &inputs->rig);
}

typedef struct writer {
    weft_walk walk;
    uint8_t *bytes; /* NULL only to count them */
    size_t size;
} writer;

static void put(writer *to, const void *bytes, size_t count) {
    if (to->bytes) weft_copy_bytes(to->bytes + to->size, bytes, count);
    to->size += count;
}

static void write_array(weft_walk *walk, const weft_array *array) {
    const void *items = weft_array_items(array);
    const uint64_t length = array->count * array->item_size;
    if (!items) return;
    put((writer *)walk, &length, sizeof length);
    put((writer *)walk, items, length);
}

static void write_surface(weft_walk *walk, weft_mesh_collider *surface) {
    const weft_collider_source *source = surface->source;
    if (!source) return;
    surface_inputs *inputs = &(surface_inputs){source->mesh, source->cache, source->rig.arrays};
    walk_inputs(walk, NULL, &inputs);
}

/* Returns the size of all but the checksum. */
static size_t write_world(const weft_world *world, void *bytes, size_t size) {
    writer to = {{.visit = write_array}, bytes, 0};
    weft_world view = *world; /* which a writer only reads */
    view.cache = NULL;
    view.offload = (weft_offload){0};
    view.host = (weft_host){0};
    const header head = header_of(size);
    put(&to, &head, sizeof head);
    put(&to, &view, sizeof view);
    weft_walk_world(&to.walk, &view, write_surface);
    return to.size;
}

size_t weft_world_serialize(const weft_world *world, void *bytes, size_t capacity) {
    const size_t content = write_world(world, NULL, 0), size = content + sizeof(uint32_t);
    if (capacity < size) return size;
    write_world(world, bytes, size);
    const uint32_t checksum = weft_checksum(0, bytes, content);
    memcpy((uint8_t *)bytes + content, &checksum, sizeof checksum);
    return size;
}

typedef struct reader {
    weft_walk walk;
    const uint8_t *next;
    size_t left;
    bool is_unsound; /* any other failure is for want of memory */
} reader;

/* NULL after a failure. */
static const void *take(reader *from, size_t count) {
    if (!from->walk.failed && count > from->left) from->walk.failed = from->is_unsound = true;
    if (from->walk.failed) return NULL;
    from->left -= count;
    from->next += count;
    return from->next - count;
}

/* Only the length of a text is not known before it is read. */
static void read_array(weft_walk *walk, const weft_array *array) {
    reader *from = (reader *)walk;
    uint64_t length = 0;
    if (!weft_array_items(array)) return;
    const void *field = take(from, sizeof length);
    if (field) memcpy(&length, field, sizeof length);
    if (field && array->count > 0 && length != array->count * array->item_size)
        walk->failed = from->is_unsound = true;
    weft_replace_array(walk, array, take(from, length), length);
}

static void read_surface(weft_walk *walk, weft_mesh_collider *surface) {
    if (!surface->source) return;
    *surface = (weft_mesh_collider){0};
    weft_arena scratch = {0};
    surface_inputs unread, *inputs = &unread;
    walk_inputs(walk, &scratch, &inputs);
    if (inputs && !walk->failed) {
        const weft_status status = weft_mesh_collider_create(
            surface, &inputs->mesh, inputs->cache.sample_count > 0 ? &inputs->cache : NULL,
            inputs->rig.vertex_count > 0 ? &inputs->rig : NULL, NULL);
        walk->failed = status != WEFT_OK;
        ((reader *)walk)->is_unsound = status == WEFT_BAD_INPUT;
    }
    weft_arena_release(&scratch);
}

static weft_status check_bytes(const uint8_t *bytes, size_t size, weft_error *error) {
    const header own = header_of(size);
    header head;
    uint32_t checksum = 0;
    if (size == 0 || memcmp(bytes, MAGIC, size < sizeof MAGIC ? size : sizeof MAGIC) != 0)
        return WEFT_FAIL(error, WEFT_BAD_INPUT, "not a serialised world: it %s",
                         size == 0 ? "is empty" : "does not start with WEFTWRLD");
    if (size < sizeof head + sizeof checksum)
        return WEFT_FAIL(error, WEFT_BAD_INPUT, "the serialised world is cut short, at %zu bytes",
                         size);
    memcpy(&head, bytes, sizeof head);
    memcpy(&checksum, bytes + size - sizeof checksum, sizeof checksum);
    if (head.size != size)
        return WEFT_FAIL(error, WEFT_BAD_INPUT,
                         "the serialised world is %s: it has %zu bytes, and its header says "
                         "%" PRIu64,
                         size < head.size ? "cut short" : "damaged", size, head.size);
    if (checksum != weft_checksum(0, bytes, size - sizeof checksum))
        return WEFT_FAIL(error, WEFT_BAD_INPUT,
                         "the serialised world is damaged: its checksum is wrong");
    if (memcmp(&head, &own, sizeof head) == 0) return WEFT_OK;
    return WEFT_FAIL(error, WEFT_BAD_INPUT,
                     "the world was serialised by another build of Weft: version %.19s with layout "
                     "%08" PRIx32 ", and this is %s with %08" PRIx32
                     "; a scene and a checkpoint pass between builds",
                     head.version, head.layout, own.version, own.layout);
}

/* Into a zeroed world, which can be destroyed after a failure. */
static weft_status read_world(reader *from, weft_world *world, weft_error *error) {
    const void *own = take(from, sizeof *world);
    if (own) memcpy(world, own, sizeof *world);
    weft_walk_world(&from->walk, world, read_surface);
    if (from->is_unsound || (!from->walk.failed && from->left > 0))
        return WEFT_FAIL(error, WEFT_BAD_INPUT,
                         "the world was serialised by another build of Weft: its arrays differ");
    if (from->walk.failed) return WEFT_OUT_OF_MEMORY(error);
    for (int32_t i = 0; i < world->model.force_count; i++) {
        world->model.forces[i].force.evaluate = NULL;
        world->model.forces[i].force.user = NULL;
    }
    weft_stamp_revisions(world, WEFT_EDIT_ALL); /* those of another process mean nothing here */
    /* This processor may lack its vector path. */
    return weft_check_fields(&weft_settings_table, world, &world->settings, NULL, error);
}

weft_status weft_world_deserialize(const void *bytes, size_t size, weft_world **world,
                                   weft_error *error) {
    *world = NULL;
    WEFT_TRY(check_bytes(bytes, size, error));
    weft_world *made = weft_allocate(1, sizeof *made);
    if (!made) return WEFT_OUT_OF_MEMORY(error);
    reader from = {{read_array, .replaces = true, .is_reading = true},
                   (const uint8_t *)bytes + sizeof(header),
                   .left = size - sizeof(header) - sizeof(uint32_t)};
    const weft_status status = read_world(&from, made, error);
    if (status == WEFT_OK)
        *world = made;
    else
        weft_world_destroy(made);
    return status;
}
