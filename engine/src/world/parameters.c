/* The list of parameters: each row that has a key, of each part in turn. */
#include "weft/parameters.h"

#include "world/paths.h"

typedef struct entry {
    weft_part part;
    const weft_field *row; /* NULL if there is no such parameter */
} entry;

static entry entry_at(int32_t parameter) {
    int32_t number = 0;
    for (int32_t i = 0; i < weft_part_count(); i++) {
        const weft_part part = weft_part_at(i);
        for (int32_t r = 0; r < part.table->count; r++) {
            const weft_field *row = &part.table->rows[r];
            if (row->traits & WEFT_NO_KEY) continue;
            if (number++ == parameter) return (entry){part, row};
        }
    }
    return (entry){0};
}

static const weft_field *row_at(int32_t parameter) {
    static const weft_field none = {.bounds = {.low = NAN, .high = NAN}};
    const weft_field *row = entry_at(parameter).row;
    return row ? row : &none;
}

int32_t weft_parameter_count(void) {
    int32_t count = 0;
    for (int32_t i = 0; i < weft_part_count(); i++) {
        const weft_table *table = weft_part_at(i).table;
        for (int32_t r = 0; r < table->count; r++)
            if (!(table->rows[r].traits & WEFT_NO_KEY)) count++;
    }
    return count;
}

int32_t weft_find_parameter(const char *path) {
    weft_value_path parsed;
    return weft_parse_path(path, &parsed, NULL) == WEFT_OK ? parsed.parameter : -1;
}

void weft_parameter_path(int32_t parameter, char *path, size_t capacity) {
    if (capacity == 0) return;
    const entry found = entry_at(parameter);
    path[0] = '\0';
    if (found.row)
        weft_spell_path(NULL, &(weft_address){.part = found.part}, found.row->key, path, capacity);
}

const char *weft_parameter_unit(int32_t parameter) {
    return row_at(parameter)->unit;
}

const char *weft_parameter_description(int32_t parameter) {
    return row_at(parameter)->description;
}

weft_value_type weft_parameter_type(int32_t parameter) {
    const weft_field *row = row_at(parameter);
    if (row->choice) return WEFT_VALUE_CHOICE;
    if (row->member.storage == WEFT_STORED_BOOL || row->traits & WEFT_TRISTATE)
        return WEFT_VALUE_FLAG;
    return row->member.storage == WEFT_STORED_DOUBLE ? WEFT_VALUE_REAL : WEFT_VALUE_INTEGER;
}

const char *weft_parameter_choice(int32_t parameter, int32_t index) {
    const weft_field *row = row_at(parameter);
    return row->choice && index >= 0 ? row->choice(index) : NULL;
}

int32_t weft_parameter_components(int32_t parameter) {
    return weft_component_count(row_at(parameter));
}

double weft_parameter_default(int32_t parameter, int32_t component) {
    const entry found = entry_at(parameter);
    if (!found.row || component < 0 || component >= weft_component_count(found.row)) return NAN;
    return weft_component(found.row, found.part.table->defaults, component);
}

void weft_parameter_range(int32_t parameter, double range[2]) {
    const weft_field *row = row_at(parameter);
    const weft_value_type type = weft_parameter_type(parameter);
    range[0] = row->bounds.low;
    range[1] = row->bounds.high;
    if (type != WEFT_VALUE_FLAG && type != WEFT_VALUE_CHOICE) return;
    int32_t last = 1;
    while (weft_parameter_choice(parameter, last + 1)) last++;
    range[0] = 0;
    range[1] = last;
}

void weft_parameter_usual_range(int32_t parameter, double range[2]) {
    WEFT_COPY_ITEMS(range, row_at(parameter)->usual, 2);
}

uint32_t weft_parameter_traits(int32_t parameter) {
    const entry found = entry_at(parameter);
    const weft_field *row = found.row;
    uint32_t traits = 0;
    if (!row) return traits;
    if (row->traits & WEFT_OR_AUTO) traits |= WEFT_PARAMETER_AUTO;
    if (row->bounds.above_low) traits |= WEFT_PARAMETER_ABOVE_LEAST;
    if (row->bounds.below_high) traits |= WEFT_PARAMETER_BELOW_MOST;
    if (row->traits & WEFT_PER_AXIS) traits |= WEFT_PARAMETER_PER_AXIS;
    if (!found.part.set) traits |= WEFT_PARAMETER_FIXED;
    if (row->traits & WEFT_ON_GPU) traits |= WEFT_PARAMETER_RUNS_ON_GPU;
    return traits;
}
