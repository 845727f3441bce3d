/* Getting and setting a world's values by their paths. */
#include "weft/parameters.h"

#include "core/names.h"
#include "core/validate.h"
#include "world/motions.h"
#include "world/paths.h"

#include <string.h>

static weft_status fetch(const weft_world *world, const weft_value_path *path, weft_address *at,
                         weft_any_struct *self, weft_error *error) {
    WEFT_TRY(weft_resolve_path(world, path, at, error));
    return weft_fetch(world, at, self, error);
}

static weft_status require_variant(const weft_value_path *path, const void *self,
                                   weft_error *error) {
    const weft_table *table = path->part.table;
    if (weft_field_counts(table, path->row, self)) return WEFT_OK;
    return WEFT_FAIL(error, WEFT_BAD_INPUT, "that does not apply, since this has '%s'",
                     table->variant_name(table->variant_of(self)));
}

static int32_t count_in(const weft_world *world, const weft_value_path *path) {
    if (path->component >= 0) return 1;
    return path->row->traits & WEFT_VECTOR ? world->model.dimensions
                                           : weft_component_count(path->row);
}

static weft_status at_path(const char *text, weft_status status, weft_error *error) {
    if (status != WEFT_OK) weft_error_prefix(error, "%.200s: ", text);
    return status;
}

weft_status weft_world_get_value(const weft_world *world, const char *path, double *numbers,
                                 int32_t capacity, int32_t *count, weft_error *error) {
    weft_value_path parsed;
    weft_address at;
    weft_any_struct self;
    WEFT_TRY(weft_parse_path(path, &parsed, error));
    WEFT_TRY(at_path(path, fetch(world, &parsed, &at, &self, error), error));
    WEFT_TRY(at_path(path, require_variant(&parsed, &self, error), error));
    const int32_t first = parsed.component >= 0 ? parsed.component : 0;
    const int32_t found = count_in(world, &parsed);
    for (int32_t i = 0; i < found && i < capacity; i++)
        numbers[i] = weft_component(parsed.row, &self, first + i);
    if (count) *count = found;
    return WEFT_OK;
}

static weft_status put_number(const weft_field *row, const char *name, double number,
                              int32_t component, void *self, weft_error *error) {
    /* A large seed has lost digits on its way here. */
    if (number == weft_component(row, self, component)) return WEFT_OK;
    WEFT_TRY(weft_check_number(row, name, number, error));
    const weft_storage storage = row->member.storage;
    if (storage == WEFT_STORED_BOOL && number != 0 && number != 1)
        return WEFT_FAIL(error, WEFT_BAD_INPUT, "%s must be 0 or 1, not %g", name, number);
    const double most = storage == WEFT_STORED_INT64 ? 0x1p53 : INT32_MAX;
    if (storage != WEFT_STORED_DOUBLE && (number != floor(number) || fabs(number) > most))
        return WEFT_FAIL(error, WEFT_BAD_INPUT,
                         "%s must be a whole number up to %.0f in size, not %g", name, most,
                         number);
    weft_set_component(row, self, component, number);
    return WEFT_OK;
}

static weft_status put_numbers(const weft_world *world, const weft_value_path *path,
                               const char *name, const double *numbers, int32_t count, void *self,
                               weft_error *error) {
    const weft_field *row = path->row;
    const int32_t wanted = count_in(world, path);
    if (count == 1 && path->component >= 0)
        return put_number(row, name, *numbers, path->component, self, error);
    if (count == 1 && row->traits & WEFT_ANGLES && world->model.dimensions == 2)
        return put_number(row, name, *numbers, 2, self, error);
    const bool serves_all = count == 1 && row->traits & WEFT_PER_AXIS;
    if (count != wanted && !serves_all)
        return WEFT_FAIL(error, WEFT_BAD_INPUT, "%s needs %d number%s, not %d", name, wanted,
                         wanted == 1 ? "" : "s", count);
    for (int32_t i = 0; i < wanted; i++)
        WEFT_TRY(put_number(row, name, numbers[serves_all ? 0 : i], i, self, error));
    return WEFT_OK;
}

/* A collider that stands still takes the kind of motion that the row belongs to. */
static void start_motion(const weft_world *world, const weft_field *row, weft_motion *motion) {
    if (motion->kind != WEFT_MOTION_NONE) return;
    *motion = weft_default_motion(world->model.dimensions);
    while (!weft_field_counts(&weft_motion_table, row, motion)) motion->kind++;
}

weft_status weft_world_set_value(weft_world *world, const char *path, const double *numbers,
                                 int32_t count, weft_error *error) {
    weft_value_path parsed;
    weft_address at;
    weft_any_struct before, after;
    WEFT_TRY(weft_parse_path(path, &parsed, error));
    WEFT_TRY(at_path(path, fetch(world, &parsed, &at, &before, error), error));
    const weft_table *table = parsed.part.table;
    memcpy(&after, &before, table->size);
    if (table == &weft_motion_table) start_motion(world, parsed.row, (weft_motion *)&after);
    WEFT_TRY(at_path(path, require_variant(&parsed, &after, error), error));
    WEFT_TRY(put_numbers(world, &parsed, path, numbers, count, &after, error));

    const bool changes = !weft_same_field(parsed.row, &before, &after);
    if (changes && weft_is_switched_off(table, &before))
        weft_set_component(&table->rows[0], &after, 0, 1);
    if (parsed.part.set) return at_path(path, parsed.part.set(world, &at, &after, error), error);
    if (!changes) return WEFT_OK;
    return WEFT_FAIL(error, WEFT_BAD_INPUT,
                     "%s cannot change between steps; give it as the scene is loaded", path);
}

static weft_status set_preset(weft_world *world, const weft_value_path *path, const char *name,
                              weft_error *error) {
    weft_address at;
    weft_any_struct fabric;
    WEFT_TRY(fetch(world, path, &at, &fabric, error));
    WEFT_TRY(weft_find_fabric(name, (weft_fabric *)&fabric, error));
    return path->part.set(world, &at, &fabric, error);
}

weft_status weft_world_set_choice(weft_world *world, const char *path, const char *name,
                                  weft_error *error) {
    weft_value_path parsed;
    if (weft_parse_fabric_path(path, &parsed))
        return at_path(path, set_preset(world, &parsed, name, error), error);
    WEFT_TRY(weft_parse_path(path, &parsed, error));
    const weft_field *row = parsed.row;
    double number = WEFT_AUTO;
    if (row->choice) {
        number = weft_find_name(row->key, name, row->choice, error);
        if (number < 0) return at_path(path, WEFT_BAD_INPUT, error);
    } else if (!(row->traits & WEFT_OR_AUTO) || strcmp(name, "auto") != 0) {
        return WEFT_FAIL(error, WEFT_BAD_INPUT, "%s needs a number, not '%.40s'", path, name);
    }
    return weft_world_set_value(world, path, &number, 1, error);
}

typedef struct listener {
    weft_value_callback *visit;
    void *user;
} listener;

static weft_status list_value(const weft_world *world, const weft_address *at,
                              const weft_field *row, const void *self, void *context) {
    (void)self;
    if (row->traits & WEFT_NO_KEY) return WEFT_OK;
    const listener *to = context;
    char path[WEFT_LONGEST_PATH];
    weft_spell_path(world, at, row->key, path, sizeof path);
    to->visit(to->user, path);
    return WEFT_OK;
}

void weft_world_list_values(const weft_world *world, weft_value_callback *visit, void *user) {
    weft_visit_fields(world, list_value, &(listener){visit, user});
}
