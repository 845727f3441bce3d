#include "world/paths.h"

#include "core/validate.h"
#include "world/cloth.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static size_t step_length(const char *text) {
    return strcspn(text, ".");
}

/* As in a scene's keep-going and keep_going, - and _ are alike. */
static bool same_letters(const char *a, const char *b, size_t length) {
    for (size_t i = 0; i < length; i++)
        if (a[i] != b[i] && !(strchr("-_", a[i]) && strchr("-_", b[i]))) return false;
    return true;
}

/* Whether the text starts with these keys, in which * is any item. `rest` is what follows them. */
static bool starts_with_keys(const char *text, const char *keys, const char **items,
                             const char **rest) {
    while (*keys) {
        const size_t length = step_length(text), wanted = step_length(keys);
        if (length == 0) return false;
        if (*keys == '*')
            *items++ = text;
        else if (length != wanted || !same_letters(text, keys, length))
            return false;
        text += length;
        keys += wanted;
        if (*text == '.' && text[1]) text++;
        if (*keys == '.') keys++;
    }
    *rest = text;
    return true;
}

/* Of the step that starts the text. */
static bool parse_number(const char *text, int32_t *number) {
    char *end = NULL;
    const long long value = strtoll(text, &end, 10);
    if (end == text || end != text + step_length(text) || llabs(value) > INT32_MAX) return false;
    *number = (int32_t)value;
    return true;
}

static bool names_row(const char *key, const weft_field *row, int32_t *component) {
    const char *items[WEFT_MOST_ITEMS], *rest = NULL;
    *component = -1;
    if (!starts_with_keys(key, row->key, items, &rest)) return false;
    if (!*rest) return true;
    const int32_t count = weft_component_count(row);
    return count > 1 && !strchr(rest, '.') && parse_number(rest, component) && *component >= 0 &&
           *component < count;
}

static void append_key(char *list, size_t capacity, const char *key) {
    const size_t used = strlen(list);
    snprintf(list + used, capacity - used, "%s%s", used ? ", " : "", key);
}

static weft_status refuse_path(const char *text, const weft_part *nearest, weft_error *error) {
    char keys[640] = "";
    for (int32_t i = 0; i < nearest->table->count; i++)
        if (!(nearest->table->rows[i].traits & WEFT_NO_KEY))
            append_key(keys, sizeof keys, nearest->table->rows[i].key);
    const size_t length = strlen(nearest->path);
    for (int32_t i = 0; i < weft_part_count(); i++) {
        const char *items[WEFT_MOST_ITEMS], *below = NULL;
        if (starts_with_keys(weft_part_at(i).path, nearest->path, items, &below) && *below)
            append_key(keys, sizeof keys, below);
    }
    return WEFT_FAIL(
        error, WEFT_BAD_INPUT,
        "a world has no value '%.200s': %s has %s; files, groups and the like are given "
        "only as a scene is loaded",
        text, length > 0 ? nearest->path : "it", keys);
}

weft_status weft_parse_path(const char *text, weft_value_path *path, weft_error *error) {
    weft_part nearest = weft_part_at(WEFT_THE_FIELDS);
    int32_t parameter = 0;
    for (int32_t i = 0; i < weft_part_count(); i++) {
        *path = (weft_value_path){.part = weft_part_at(i)};
        const weft_table *table = path->part.table;
        const char *key = "";
        const bool is_within = starts_with_keys(text, path->part.path, path->items, &key);
        if (is_within && strlen(path->part.path) > strlen(nearest.path)) nearest = path->part;
        for (path->row = table->rows; path->row < table->rows + table->count; path->row++) {
            if (path->row->traits & WEFT_NO_KEY) continue;
            path->parameter = parameter++;
            if (is_within && names_row(key, path->row, &path->component)) return WEFT_OK;
        }
    }
    return refuse_path(text, &nearest, error);
}

bool weft_parse_fabric_path(const char *text, weft_value_path *path) {
    for (int32_t i = 0; i < weft_part_count(); i++) {
        *path = (weft_value_path){.part = weft_part_at(i)};
        if (path->part.table != &weft_fabric_table) continue;
        const char *key = NULL;
        if (starts_with_keys(text, path->part.path, path->items, &key) &&
            (!*key || strcmp(key, "base") == 0))
            return true;
    }
    return false;
}

static bool find_group(const weft_world *world, int32_t cloth, const char *text, int32_t *fabric) {
    if (cloth < 0 || cloth >= world->model.cloth_count) return false;
    const weft_cloth_record *record = &world->model.cloths[cloth];
    for (*fabric = 0; *fabric < record->material.fabric_count; ++*fabric) {
        const char *name = weft_fabric_group(record, *fabric);
        if (name && strlen(name) == step_length(text) && strncmp(name, text, strlen(name)) == 0)
            return true;
    }
    return false;
}

weft_status weft_resolve_path(const weft_world *world, const weft_value_path *path,
                              weft_address *at, weft_error *error) {
    *at = (weft_address){.part = path->part};
    for (int32_t level = 0; level < WEFT_MOST_ITEMS; level++) {
        const char *text = path->items[level];
        const bool is_fabric = level == 1 && path->part.table == &weft_fabric_table;
        if (!text || (is_fabric && find_group(world, at->items[0], text, &at->items[1]))) continue;
        if (parse_number(text, &at->items[level])) continue;
        return WEFT_FAIL(error, WEFT_BAD_INPUT,
                         is_fabric ? "no group '%.*s' has a fabric" : "'%.*s' is no item's number",
                         (int)fmin((double)step_length(text), 100), text);
    }
    return WEFT_OK;
}
