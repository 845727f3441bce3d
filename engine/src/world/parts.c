#include "world/parts.h"

#include "core/validate.h"
#include "world/cloth.h"
#include "world/pin_motions.h"

#include <stdio.h>
#include <string.h>

static int32_t just_one(const weft_world *world) {
    (void)world;
    return 1;
}

static weft_status get_surrounding(const weft_world *world, const weft_address *at, void *self,
                                   weft_error *error) {
    (void)error;
    weft_get_surrounding(world, at->part.surrounding, self);
    return WEFT_OK;
}

static weft_status set_surrounding(weft_world *world, const weft_address *at, const void *self,
                                   weft_error *error) {
    return weft_set_surrounding(world, at->part.surrounding, self, error);
}

static weft_status get_settings(const weft_world *world, const weft_address *at, void *self,
                                weft_error *error) {
    (void)at;
    (void)error;
    weft_world_get_settings(world, self);
    return WEFT_OK;
}

static weft_status set_settings(weft_world *world, const weft_address *at, const void *self,
                                weft_error *error) {
    (void)at;
    const weft_settings *settings = self;
    if (world->state.time > 0 && settings->preroll != world->settings.preroll)
        return WEFT_FAIL(error, WEFT_BAD_INPUT, "it cannot change once the time is past 0");
    return weft_world_set_settings(world, settings, error);
}

static weft_status get_particle(const weft_world *world, const weft_address *at, void *self,
                                weft_error *error) {
    return weft_world_get_particle(world, at->items[0], self, error);
}

static weft_status set_particle(weft_world *world, const weft_address *at, const void *self,
                                weft_error *error) {
    (void)at;
    return weft_world_set_particle(world, self, error);
}

/* A scene numbers its `springs` without those of cloths. */
static weft_status find_spring(const weft_model *model, int32_t number, int32_t *index,
                               weft_error *error) {
    int32_t count = model->spring_count;
    for (int32_t c = 0; c < model->cloth_count; c++) count -= model->cloths[c].view.spring_count;
    WEFT_TRY(weft_require_index("spring", number, count, error));
    *index = number;
    for (int32_t c = 0; c < model->cloth_count; c++)
        if (model->cloths[c].view.first_spring <= *index)
            *index += model->cloths[c].view.spring_count;
    return WEFT_OK;
}

static weft_status get_spring(const weft_world *world, const weft_address *at, void *self,
                              weft_error *error) {
    int32_t index = 0;
    WEFT_TRY(find_spring(&world->model, at->items[0], &index, error));
    return weft_world_get_spring(world, index, self, error);
}

static weft_status set_spring(weft_world *world, const weft_address *at, const void *self,
                              weft_error *error) {
    int32_t index = 0;
    WEFT_TRY(find_spring(&world->model, at->items[0], &index, error));
    return weft_world_set_spring(world, index, self, error);
}

static weft_status find_cloth(const weft_world *world, int32_t index, bool is_grid,
                              const weft_cloth_record **cloth, weft_error *error) {
    WEFT_TRY(weft_require_index("cloth", index, world->model.cloth_count, error));
    *cloth = &world->model.cloths[index];
    if ((*cloth)->is_grid == is_grid) return WEFT_OK;
    return WEFT_FAIL(error, WEFT_BAD_INPUT, "cloth %d is a %s", index, is_grid ? "mesh" : "grid");
}

static weft_status get_grid(const weft_world *world, const weft_address *at, void *self,
                            weft_error *error) {
    const weft_cloth_record *cloth = NULL;
    WEFT_TRY(find_cloth(world, at->items[0], true, &cloth, error));
    *(weft_grid *)self = cloth->grid;
    return WEFT_OK;
}

static weft_status get_mesh(const weft_world *world, const weft_address *at, void *self,
                            weft_error *error) {
    const weft_cloth_record *cloth = NULL;
    WEFT_TRY(find_cloth(world, at->items[0], false, &cloth, error));
    *(weft_mesh *)self = cloth->mesh;
    return WEFT_OK;
}

static weft_status get_material(const weft_world *world, const weft_address *at, void *self,
                                weft_error *error) {
    return weft_world_get_material(world, at->items[0], self, error);
}

static weft_status set_material(weft_world *world, const weft_address *at, const void *self,
                                weft_error *error) {
    return weft_world_set_material(world, at->items[0], self, error);
}

static weft_status get_fabric(const weft_world *world, const weft_address *at, void *self,
                              weft_error *error) {
    weft_material material = WEFT_MATERIAL_INIT;
    WEFT_TRY(get_material(world, at, &material, error));
    if (material.fabric_count == 0)
        return WEFT_FAIL(error, WEFT_BAD_INPUT,
                         "cloth %d is made of springs, and cannot be given a fabric", at->items[0]);
    return weft_world_get_fabric(world, at->items[0], at->items[1], self, error);
}

static weft_status set_fabric(weft_world *world, const weft_address *at, const void *self,
                              weft_error *error) {
    weft_material material = world->model.cloths[at->items[0]].material;
    weft_fabric *fabrics = weft_allocate(material.fabric_count, sizeof *fabrics);
    if (!fabrics) return WEFT_OUT_OF_MEMORY(error);
    WEFT_COPY_ITEMS(fabrics, material.fabrics, material.fabric_count);
    fabrics[at->items[1]] = *(const weft_fabric *)self;
    material.fabrics = fabrics;
    const weft_status status = set_material(world, at, &material, error);
    weft_free(fabrics);
    return status;
}

static weft_status get_collider(const weft_world *world, const weft_address *at, void *self,
                                weft_error *error) {
    return weft_world_get_collider(world, at->items[0], self, error);
}

static weft_status set_collider(weft_world *world, const weft_address *at, const void *self,
                                weft_error *error) {
    return weft_world_set_collider(world, at->items[0], self, error);
}

static weft_status get_collider_mesh(const weft_world *world, const weft_address *at, void *self,
                                     weft_error *error) {
    weft_collider collider = WEFT_COLLIDER_INIT;
    WEFT_TRY(get_collider(world, at, &collider, error));
    if (!collider.mesh)
        return WEFT_FAIL(error, WEFT_BAD_INPUT, "collider %d is not a mesh", at->items[0]);
    *(weft_mesh *)self = *collider.mesh;
    return WEFT_OK;
}

static bool is_of_pins(const weft_address *at) {
    return strstr(at->part.path, "pins") != NULL;
}

static weft_status get_motion(const weft_world *world, const weft_address *at, void *self,
                              weft_error *error) {
    if (is_of_pins(at)) return weft_get_pin_motion(world, at->items[0], at->items[1], self, error);
    WEFT_TRY(weft_require_index("collider", at->items[0], world->model.collider_count, error));
    *(weft_motion *)self = world->model.colliders[at->items[0]].motion;
    return WEFT_OK;
}

static weft_status set_motion(weft_world *world, const weft_address *at, const void *self,
                              weft_error *error) {
    if (is_of_pins(at)) return weft_set_pin_motion(world, at->items[0], at->items[1], self, error);
    weft_collider collider = WEFT_COLLIDER_INIT;
    WEFT_TRY(get_collider(world, at, &collider, error));
    collider.motion = self;
    return set_collider(world, at, &collider, error);
}

static weft_status get_key(const weft_world *world, const weft_address *at, void *self,
                           weft_error *error) {
    const int32_t key = at->items[weft_count_items(&at->part) - 1];
    weft_motion motion = WEFT_MOTION_INIT;
    WEFT_TRY(get_motion(world, at, &motion, error));
    if (key < 0 || key >= motion.key_count)
        return WEFT_FAIL(error, WEFT_BAD_INPUT, "there is no key %d: the motion has %d", key,
                         motion.key_count);
    *(weft_motion_key *)self = motion.keys[key];
    return WEFT_OK;
}

static weft_status set_key(weft_world *world, const weft_address *at, const void *self,
                           weft_error *error) {
    weft_motion motion = WEFT_MOTION_INIT;
    WEFT_TRY(get_motion(world, at, &motion, error));
    weft_motion_key *keys = weft_allocate(motion.key_count, sizeof *keys);
    if (!keys) return WEFT_OUT_OF_MEMORY(error);
    WEFT_COPY_ITEMS(keys, motion.keys, motion.key_count);
    keys[at->items[weft_count_items(&at->part) - 1]] = *(const weft_motion_key *)self;
    motion.keys = keys;
    const weft_status status = set_motion(world, at, &motion, error);
    weft_free(keys);
    return status;
}

static const weft_part PARTS[] = {
    {"simulation", &weft_settings_table, get_settings, set_settings, .count = just_one},
    {"particles.*", &weft_particle_table, get_particle, .set = set_particle},
    {"springs.*", &weft_spring_table, get_spring, .set = set_spring},
    {"cloth.*.grid", &weft_grid_table, get_grid, .count = weft_world_cloth_count},
    {"cloth.*.mesh", &weft_mesh_table, get_mesh, .count = weft_world_cloth_count},
    {"cloth.*.fabric", &weft_fabric_table, get_fabric, set_fabric, .count = weft_world_cloth_count},
    {"cloth.*.fabrics.*", &weft_fabric_table, get_fabric, set_fabric, weft_world_cloth_count,
     .first_listed = 1},
    {"cloth.*", &weft_material_table, get_material, set_material, .count = weft_world_cloth_count},
    {"cloth.*.pins.*.motion", &weft_motion_table, get_motion, set_motion,
     .count = weft_world_cloth_count},
    {"cloth.*.pins.*.motion.keys.*", &weft_motion_key_table, get_key, set_key,
     .count = weft_world_cloth_count},
    {"colliders.*", &weft_collider_table, get_collider, set_collider,
     .count = weft_world_collider_count},
    {"colliders.*.mesh", &weft_collider_mesh_table, get_collider_mesh,
     .count = weft_world_collider_count},
    {"colliders.*.motion", &weft_motion_table, get_motion, set_motion,
     .count = weft_world_collider_count},
    {"colliders.*.motion.keys.*", &weft_motion_key_table, get_key, set_key,
     .count = weft_world_collider_count},
};

int32_t weft_part_count(void) {
    return weft_surrounding_count + (int32_t)WEFT_COUNT_OF(PARTS);
}

weft_part weft_part_at(int32_t index) {
    if (index >= weft_surrounding_count) return PARTS[index - weft_surrounding_count];
    const weft_surrounding *surrounding = &weft_surroundings[index];
    return (weft_part){surrounding->key ? surrounding->key : "",
                       surrounding->table,
                       get_surrounding,
                       set_surrounding,
                       just_one,
                       .surrounding = surrounding};
}

int32_t weft_count_items(const weft_part *part) {
    int32_t count = 0;
    for (const char *star = strchr(part->path, '*'); star; star = strchr(star + 1, '*')) count++;
    return count;
}

weft_status weft_fetch(const weft_world *world, const weft_address *at, weft_any_struct *self,
                       weft_error *error) {
    memcpy(self, at->part.table->defaults, at->part.table->size);
    return at->part.get(world, at, self, error);
}

static void append(char *text, size_t capacity, const char *more, size_t length) {
    const size_t used = strlen(text);
    snprintf(text + used, capacity - used, "%.*s", (int)length, more);
}

static const char *item_name(const weft_world *world, const weft_address *at, int32_t level,
                             char number[static 16]) {
    const char *name = NULL;
    if (level == 1 && at->part.table == &weft_fabric_table)
        name = weft_fabric_group(&world->model.cloths[at->items[0]], at->items[1]);
    if (name && *name && !strchr(name, '.') && strlen(name) < WEFT_LONGEST_PATH / 2) return name;
    snprintf(number, 16, "%d", at->items[level]);
    return number;
}

void weft_spell_path(const weft_world *world, const weft_address *at, const char *key, char *path,
                     size_t capacity) {
    const char *rest = at->part.path;
    path[0] = '\0';
    for (int32_t level = 0; world && level < WEFT_MOST_ITEMS; level++) {
        const char *star = strchr(rest, '*');
        if (!star) break;
        char number[16];
        const char *name = item_name(world, at, level, number);
        append(path, capacity, rest, (size_t)(star - rest));
        append(path, capacity, name, strlen(name));
        rest = star + 1;
    }
    append(path, capacity, rest, strlen(rest));
    if (*at->part.path) append(path, capacity, ".", 1);
    append(path, capacity, key, strlen(key));
}

static weft_status visit_struct(const weft_world *world, const weft_address *at, const void *self,
                                weft_field_visitor *visit, void *context) {
    const weft_table *table = at->part.table;
    const int32_t count = weft_is_switched_off(table, self) ? 1 : table->count;
    for (const weft_field *row = table->rows; row < table->rows + count; row++)
        if (weft_field_counts(table, row, self)) WEFT_TRY(visit(world, at, row, self, context));
    return WEFT_OK;
}

/* The last item is counted up until there is none. One between is a group of pins. */
static weft_status visit_item(const weft_world *world, weft_address at, weft_field_visitor *visit,
                              void *context) {
    const int32_t last = weft_count_items(&at.part) - 1;
    weft_any_struct self;
    at.items[1] = at.part.first_listed;
    do {
        at.items[2] = 0;
        while (weft_fetch(world, &at, &self, NULL) == WEFT_OK) {
            WEFT_TRY(visit_struct(world, &at, &self, visit, context));
            if (last < 1) break;
            at.items[last]++;
        }
        at.items[1]++;
    } while (last == 2 && get_motion(world, &at, &self, NULL) == WEFT_OK);
    return WEFT_OK;
}

weft_status weft_visit_fields(const weft_world *world, weft_field_visitor *visit, void *context) {
    for (int32_t i = 0; i < weft_part_count(); i++) {
        const weft_part part = weft_part_at(i);
        const int32_t count = part.count ? part.count(world) : 0;
        for (int32_t item = 0; item < count; item++)
            WEFT_TRY(visit_item(world, (weft_address){part, {item}}, visit, context));
    }
    return WEFT_OK;
}

typedef struct gpu_check {
    bool of_settings;
    weft_error *error;
} gpu_check;

static weft_status check_gpu_value(const weft_world *world, const weft_address *at,
                                   const weft_field *row, const void *self, void *context) {
    const gpu_check *check = context;
    const weft_table *table = at->part.table;
    if ((table == &weft_settings_table) != check->of_settings || row->traits & WEFT_ON_GPU ||
        weft_same_field(row, self, table->defaults) ||
        (row->traits & WEFT_TRISTATE && weft_component(row, self, 0) == 0))
        return WEFT_OK;
    char path[WEFT_LONGEST_PATH];
    weft_spell_path(world, at, row->key, path, sizeof path);
    return WEFT_FAIL(check->error, WEFT_BAD_INPUT, "the GPU does not run %s", path);
}

weft_status weft_check_gpu_values(const weft_world *world, bool settings, weft_error *error) {
    return weft_visit_fields(world, check_gpu_value, &(gpu_check){settings, error});
}
