#include "gradient/requests.h"

#include "core/names.h"
#include "core/validate.h"
#include "world/paths.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A factor's effect is smooth on the scale of the factor, so it is nudged by a share of itself. Any
 * other number, as a place or a strain, may have its effect over a far shorter way than its size.
 */
static const double FACTOR_NUDGE = 5e-7, OFFSET_NUDGE = 1e-7;

/* A light contact is only a tenth of a micrometre deep. */
static const double SHARE_FOR_CONTACTS = 0.04;

static const weft_edits OF_FORCES = WEFT_EDIT_PARTICLES | WEFT_EDIT_SPRINGS | WEFT_EDIT_MATERIALS |
                                    WEFT_EDIT_COLLIDERS | WEFT_EDIT_FORCES | WEFT_EDIT_POINTER;

/* By their kinds. */
static const char *const ARRAYS[] = {"positions", "velocities", "external_forces",
                                     "advances.external_forces", "advances.pins"};

double weft_nudged_factor(double factor) {
    return factor > 0 ? factor * (1 + FACTOR_NUDGE) : OFFSET_NUDGE;
}

static bool allows(const weft_world *world, const weft_request *request, const void *self,
                   int32_t component, double number) {
    const weft_table *table = request->at.part.table;
    weft_any_struct nudged;
    memcpy(&nudged, self, table->size);
    weft_set_component(request->row, &nudged, component, number);
    return weft_check_fields(table, world, &nudged, NULL, NULL) == WEFT_OK;
}

void weft_bracket_value(const weft_world *world, const weft_request *request, const void *self,
                        int32_t component, double bracket[2]) {
    const weft_field *row = request->row;
    const double number = weft_component(row, self, component);
    const bool is_factor = row->bounds.low == 0 && !isfinite(row->bounds.high) && number > 0;
    const double unit = row->usual[0] > 0 ? fmin(100 * sqrt(row->usual[0] * row->usual[1]), 1) : 1;
    const bool moves_contacts = row->edits & WEFT_EDIT_COLLIDERS && world->model.collider_count > 0;
    double nudge =
        is_factor ? FACTOR_NUDGE * number : OFFSET_NUDGE * fmax(1e-3 * fabs(number), unit);
    /* A degree moves a point of a small body by only a millimetre. */
    if (row->traits & WEFT_ANGLES) nudge *= 1000;
    if (moves_contacts) nudge *= SHARE_FOR_CONTACTS;
    /* One side serves a fine nudge, and saves evaluating every contact twice. */
    bracket[0] = moves_contacts ? number : number - nudge;
    bracket[1] = number + nudge;
    for (int32_t side = 0; side < 2; side++)
        if (!allows(world, request, self, component, bracket[side])) bracket[side] = number;
}

/* Or NULL if it has a gradient. */
static const char *find_objection(const weft_world *world, const weft_request *request,
                                  const void *self) {
    const weft_field *row = request->row;
    const weft_table *table = request->at.part.table;
    if (row->member.storage != WEFT_STORED_DOUBLE) return "it is not a real number";
    if (!request->at.part.set) return "it cannot change once it is in a world";
    if (table == &weft_settings_table || !(row->edits & OF_FORCES))
        return "no force depends on it; for the start, see 'positions' and 'velocities'";
    if (!weft_field_counts(table, row, self)) return "it does not apply here";
    if (weft_is_switched_off(table, self)) return "it is switched off";
    bool has_room = false;
    for (int32_t c = request->component; c < request->component + request->count; c++) {
        const double number = weft_component(row, self, c);
        if (row->traits & WEFT_OR_AUTO && number == WEFT_AUTO)
            return "it is auto; give it a number";
        if (fabs(number) <= DBL_MIN && (row->switch_edits || row->traits & WEFT_JUMPS_AT_ZERO))
            return "at 0 it is switched off";
        double bracket[2];
        weft_bracket_value(world, request, self, c, bracket);
        has_room |= bracket[0] < bracket[1];
    }
    return has_room ? NULL : "it can have no other value here";
}

static weft_status add(weft_requests *requests, weft_request request, const char *path,
                       weft_error *error) {
    request.path = weft_arena_copy(&requests->arena, path, strlen(path) + 1, 1);
    request.numbers = WEFT_NEW(&requests->arena, double, request.count);
    if (requests->arena.failed ||
        !WEFT_GROW(&requests->arena, requests->items, requests->capacity, requests->count + 1))
        return WEFT_OUT_OF_MEMORY(error);
    requests->items[requests->count++] = request;
    return WEFT_OK;
}

static weft_request request_value(const weft_world *world, const weft_address *at,
                                  const weft_field *row, int32_t component) {
    const int32_t whole =
        row->traits & WEFT_VECTOR ? world->model.dimensions : weft_component_count(row);
    return (weft_request){.kind = WEFT_BY_VALUE,
                          .at = *at,
                          .row = row,
                          .component = component < 0 ? 0 : component,
                          .count = component < 0 ? whole : 1};
}

static weft_status add_value(weft_requests *requests, const weft_world *world, const char *text,
                             weft_error *error) {
    weft_value_path path;
    weft_address at;
    weft_any_struct self;
    WEFT_TRY(weft_parse_path(text, &path, error));
    WEFT_TRY(weft_resolve_path(world, &path, &at, error));
    WEFT_TRY(weft_fetch(world, &at, &self, error));
    const weft_request request = request_value(world, &at, path.row, path.component);
    const char *objection = find_objection(world, &request, &self);
    if (objection) return WEFT_FAIL(error, WEFT_BAD_INPUT, "%s", objection);
    return add(requests, request, text, error);
}

/* What follows "PREFIX.N", or NULL. */
static const char *after_item(const char *path, const char *prefix, int32_t *item) {
    char *end = NULL;
    if (strncmp(path, prefix, strlen(prefix)) != 0) return NULL;
    const long number = strtol(path + strlen(prefix), &end, 10);
    *item = number >= 0 && number < INT32_MAX ? (int32_t)number : -1;
    return end > path + strlen(prefix) ? end : NULL;
}

static weft_status add_map(weft_requests *requests, const weft_world *world, const char *path,
                           int32_t cloth, const char *name, weft_error *error) {
    WEFT_TRY(weft_require_index("cloth", cloth, world->model.cloth_count, error));
    const weft_cloth_record *record = &world->model.cloths[cloth];
    const int32_t map = weft_find_name("map", name, weft_map_name, error);
    if (map < 0) return WEFT_BAD_INPUT;
    if (map == WEFT_MAP_SHRINK && record->material.fabric_count == 0)
        return WEFT_FAIL(error, WEFT_BAD_INPUT, "only a fabric shrinks");
    const weft_request request = {
        .kind = WEFT_BY_MAP, .at.items = {cloth, map}, .count = record->view.particle_count};
    return add(requests, request, path, error);
}

static weft_status add_path(weft_requests *requests, const weft_tape *tape, const char *path,
                            weft_error *error) {
    const weft_model *model = &tape->origin->model;
    const int64_t each = 3 * (int64_t)model->particle_count, advances = tape->info.advances;
    for (size_t kind = 0; kind < WEFT_COUNT_OF(ARRAYS); kind++) {
        const weft_request request = {.kind = (weft_gradient_kind)kind,
                                      .count = kind > WEFT_BY_FORCES ? advances * each : each};
        if (strcmp(path, ARRAYS[kind]) == 0) return add(requests, request, path, error);
    }
    int32_t item = 0;
    const char *rest = after_item(path, "advances.colliders.", &item);
    if (rest && !*rest) {
        WEFT_TRY(weft_require_index("collider", item, model->collider_count, error));
        const weft_request poses = {
            .kind = WEFT_BY_POSES, .at.items = {item}, .count = 6 * advances};
        return add(requests, poses, path, error);
    }
    rest = after_item(path, "cloth.", &item);
    if (rest && strncmp(rest, ".maps.", strlen(".maps.")) == 0)
        return add_map(requests, tape->origin, path, item, rest + strlen(".maps."), error);
    return add_value(requests, tape->origin, path, error);
}

static weft_status offer_value(const weft_world *world, const weft_address *at,
                               const weft_field *row, const void *self, void *requests) {
    const weft_request request = request_value(world, at, row, -1);
    if (row->traits & WEFT_NO_KEY || find_objection(world, &request, self)) return WEFT_OK;
    if (row->traits & WEFT_COSTLY && weft_component(row, self, 0) == 0) return WEFT_OK;
    char path[WEFT_LONGEST_PATH];
    weft_spell_path(world, at, row->key, path, sizeof path);
    return add(requests, request, path, NULL);
}

static weft_status offer_springs(weft_requests *requests, const weft_world *world) {
    weft_value_path path;
    weft_any_struct spring;
    WEFT_TRY(weft_parse_path("springs.0.stiffness", &path, NULL));
    for (weft_address at = {.part = path.part}; weft_fetch(world, &at, &spring, NULL) == WEFT_OK;
         at.items[0]++)
        for (int32_t i = 0; i < weft_spring_table.count; i++)
            WEFT_TRY(offer_value(world, &at, &weft_spring_table.rows[i], &spring, requests));
    return WEFT_OK;
}

/* It can fail only for want of memory. */
static weft_status add_defaults(weft_requests *requests, const weft_tape *tape) {
    const weft_world *world = tape->origin;
    char path[WEFT_LONGEST_PATH];
    for (size_t kind = 0; kind <= WEFT_BY_FORCES; kind++)
        WEFT_TRY(add_path(requests, tape, ARRAYS[kind], NULL));
    WEFT_TRY(weft_visit_fields(world, offer_value, requests));
    WEFT_TRY(offer_springs(requests, world));
    for (int32_t c = 0; c < world->model.cloth_count; c++)
        for (int32_t map = 0; map < WEFT_MAP_KINDS; map++) {
            snprintf(path, sizeof path, "cloth.%d.maps.%s", c, weft_map_name(map));
            if (world->model.cloths[c].maps[map]) WEFT_TRY(add_path(requests, tape, path, NULL));
        }
    for (int32_t c = 0; tape->advance_count > 0 && c < world->model.collider_count; c++) {
        snprintf(path, sizeof path, "advances.colliders.%d", c);
        if (tape->advances[tape->advance_count - 1].moves[c].is_posed)
            WEFT_TRY(add_path(requests, tape, path, NULL));
    }
    return WEFT_OK;
}

weft_status weft_list_requests(weft_requests *requests, const weft_tape *tape,
                               const char *const *paths, int64_t count, weft_error *error) {
    if (!paths)
        return add_defaults(requests, tape) == WEFT_OK ? WEFT_OK : WEFT_OUT_OF_MEMORY(error);
    for (int64_t i = 0; i < count; i++) {
        const weft_status status = add_path(requests, tape, paths[i], error);
        if (status == WEFT_BAD_INPUT)
            weft_error_prefix(error, "there is no gradient by '%.200s': ", paths[i]);
        WEFT_TRY(status);
    }
    return WEFT_OK;
}

weft_edits weft_edits_of_requests(const weft_requests *requests) {
    weft_edits edits = 0;
    for (size_t i = 0; i < requests->count; i++) {
        if (requests->items[i].kind == WEFT_BY_MAP) edits |= WEFT_EDIT_MATERIALS;
        if (requests->items[i].kind == WEFT_BY_VALUE) edits |= requests->items[i].row->edits;
    }
    return edits;
}
