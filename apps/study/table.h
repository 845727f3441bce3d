/* Rows of results, as aligned text, CSV or JSON. */
#ifndef STUDY_TABLE_H
#define STUDY_TABLE_H

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum { MOST_COLUMNS = 10 };

/* How a column is printed. CSV and JSON keep every digit. */
typedef enum column_format { AS_TEXT, AS_COUNT, AS_DECIMAL, AS_GENERAL, AS_POWER } column_format;

typedef struct column {
    const char *name; /* NULL past the last */
    column_format format;
} column;

/* Text is not copied and needs no quoting. A number that is not finite is left out. */
typedef union cell {
    double number;
    const char *text;
} cell;

typedef struct row {
    cell cells[MOST_COLUMNS];
} row;

typedef struct table_layout {
    const char *key;  /* in JSON; NULL for a series, which is too long to print */
    const char *file; /* its CSV file's name */
    column columns[MOST_COLUMNS + 1];
} table_layout;

typedef struct table {
    const table_layout *layout;
    row *rows;
    int32_t count, capacity;
    bool out_of_memory; /* rows were lost */
} table;

void table_add(table *results, const row *added);
void table_release(table *results);

void table_print(const table *results, FILE *stream);
void table_write_csv(const table *results, FILE *stream);

/* A list with an object for each row. */
json_t *table_as_json(const table *results);

#endif
