#include "study/table.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct cell_text {
    char text[64];
} cell_text;

void table_add(table *results, const row *added) {
    if (results->count == results->capacity) {
        const int32_t capacity = 2 * results->capacity + 64;
        row *rows = reallocarray(results->rows, capacity, sizeof *rows);
        results->out_of_memory |= !rows;
        if (!rows) return;
        results->rows = rows;
        results->capacity = capacity;
    }
    results->rows[results->count++] = *added;
}

void table_release(table *results) {
    free(results->rows);
}

static cell_text format_cell(column_format format, cell value) {
    cell_text shown = {"-"};
    if (format != AS_TEXT && !isfinite(value.number)) return shown;
    const size_t size = sizeof shown.text;
    switch (format) {
    case AS_TEXT: snprintf(shown.text, size, "%s", value.text); break;
    case AS_COUNT: snprintf(shown.text, size, "%.0f", value.number); break;
    case AS_DECIMAL: snprintf(shown.text, size, "%.2f", value.number); break;
    case AS_GENERAL: snprintf(shown.text, size, "%.4g", value.number); break;
    case AS_POWER: snprintf(shown.text, size, "%.2e", value.number); break;
    }
    return shown;
}

/* Line 0 holds the headings. */
static cell_text text_at(const table *results, int32_t line, int32_t c) {
    const column *heading = &results->layout->columns[c];
    return line == 0 ? format_cell(AS_TEXT, (cell){.text = heading->name})
                     : format_cell(heading->format, results->rows[line - 1].cells[c]);
}

static int column_width(const table *results, int32_t c) {
    size_t width = 0;
    for (int32_t line = 0; line <= results->count; line++) {
        const cell_text shown = text_at(results, line, c);
        if (strlen(shown.text) > width) width = strlen(shown.text);
    }
    return (int)width;
}

void table_print(const table *results, FILE *stream) {
    const column *columns = results->layout->columns;
    int widths[MOST_COLUMNS] = {0}; /* negative to align on the left */
    for (int32_t c = 0; columns[c].name; c++) {
        if (columns[c].format != AS_TEXT)
            widths[c] = column_width(results, c);
        else if (columns[c + 1].name)
            widths[c] = -column_width(results, c);
    }
    for (int32_t line = 0; line <= results->count; line++) {
        for (int32_t c = 0; columns[c].name; c++) {
            const cell_text shown = text_at(results, line, c);
            fprintf(stream, "%s%*s", c > 0 && shown.text[0] ? "  " : "", widths[c], shown.text);
        }
        fputc('\n', stream);
    }
}

void table_write_csv(const table *results, FILE *stream) {
    const column *columns = results->layout->columns;
    for (const column *each = columns; each->name; each++)
        fprintf(stream, "%s%c", each->name, each[1].name ? ',' : '\n');
    for (int32_t r = 0; r < results->count; r++) {
        for (int32_t c = 0; columns[c].name; c++) {
            const cell value = results->rows[r].cells[c];
            if (columns[c].format == AS_TEXT)
                fputs(value.text, stream);
            else if (isfinite(value.number))
                fprintf(stream, "%.17g", value.number);
            fputc(columns[c + 1].name ? ',' : '\n', stream);
        }
    }
}

static json_t *cell_as_json(column_format format, cell value) {
    if (format == AS_TEXT) return json_string(value.text);
    if (!isfinite(value.number)) return json_null();
    return format == AS_COUNT ? json_integer((json_int_t)value.number) : json_real(value.number);
}

json_t *table_as_json(const table *results) {
    const column *columns = results->layout->columns;
    json_t *list = json_array();
    for (int32_t r = 0; r < results->count; r++) {
        json_t *object = json_object();
        for (int32_t c = 0; columns[c].name; c++)
            json_object_set_new(object, columns[c].name,
                                cell_as_json(columns[c].format, results->rows[r].cells[c]));
        json_array_append_new(list, object);
    }
    return list;
}
