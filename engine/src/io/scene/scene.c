#include "io/scene/scene.h"

#include "io/scene/sections.h"
#include "io/scene/unused.h"
#include "io/scene/values.h"
#include "model/model.h"
#include "weft/world.h"

#include <string.h>

enum { SCENE_VERSION = 1 };

/* In the order of need: a cache uses the frame rate, and pins and springs what comes before them.
 */
static const weft_key scene_keys[] = {
    {.name = "version"},
    {.name = "dimensions"},
    {.name = "simulation", .read = weft_read_simulation},
    {.name = "colliders", .read = weft_read_colliders},
    {.name = "particles", .read = weft_read_particles},
    {.name = "cloth", .read = weft_read_cloths},
    {.name = "springs", .read = weft_read_springs},
    {0},
};

static const weft_key adjustable_keys[] = {
    {.name = "simulation", .read = weft_read_simulation},
    {0},
};

/* Gravity comes first, since a cloth may be hung against it. The other surroundings come last,
 * since they may use the step or hold any particle. */
static weft_status read_scene(const weft_scene_reader *reader, const weft_key *keys) {
    WEFT_TRY(weft_read_scene_fields(reader, reader->root, keys));
    for (const weft_key *key = keys; key->name; key++) {
        const weft_node *item = weft_node_find(reader->root, key->name);
        if (item && key->read) WEFT_TRY(key->read(reader, item, NULL));
    }
    WEFT_TRY(weft_read_surroundings(reader, reader->root));
    weft_warn_of_unused_keys(reader, reader->root);
    return WEFT_OK;
}

const char *weft_scene_short_form(const char *owner, const char *key) {
    if (strcmp(owner, "fabrics") == 0 || strcmp(key, "fabric") == 0) return "base";
    return strcmp(key, "mesh") == 0 || strcmp(key, "pattern") == 0 || strcmp(key, "cache") == 0
               ? "file"
               : NULL;
}

static weft_status check_version(const weft_scene_reader *reader, const weft_node *node) {
    int32_t version = 0;
    WEFT_TRY(weft_read_integer(reader, node, &version));
    if (version == SCENE_VERSION) return WEFT_OK;
    return WEFT_FAIL_AT(node->place, reader->error,
                        "the scene has version %d, and this Weft reads version %d", version,
                        SCENE_VERSION);
}

weft_status weft_scene_create_world(const weft_node *root, weft_world **world, weft_error *error) {
    const weft_scene_reader reader = {.error = error};
    const weft_node *version = weft_node_find(root, "version");
    if (version) WEFT_TRY(check_version(&reader, version));

    int32_t dimensions = 3;
    const weft_node *given = weft_node_find(root, "dimensions");
    if (given) WEFT_TRY(weft_read_integer(&reader, given, &dimensions));
    return weft_locate((given ? given : root)->place, weft_world_create(dimensions, world, error),
                       error);
}

weft_status weft_scene_build(const weft_node *root, weft_world *world, weft_warnings *warnings,
                             weft_error *error) {
    WEFT_TRY(read_scene(&(weft_scene_reader){world, error, warnings, root}, scene_keys));
    if (weft_world_particle_count(world) > 0) return WEFT_OK;
    return WEFT_FAIL_AT(root->place, error, "the scene is empty; give it 'particles' or 'cloth'");
}

weft_status weft_scene_adjust(const weft_node *root, weft_world *world, weft_warnings *warnings,
                              weft_error *error) {
    return read_scene(&(weft_scene_reader){world, error, warnings, root}, adjustable_keys);
}
