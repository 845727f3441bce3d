#include "io/text/lines.h"

#include <stdio.h>
#include <string.h>
#include <zlib.h>

enum { LONGEST_LINE = 16384, MOST_LINES = 10000000, LARGEST_FILE_MIB = 256 };

static const char byte_order_mark[] = "\xEF\xBB\xBF";

typedef struct line_reader {
    gzFile file;
    weft_place place;
    bool ended;
    char line[LONGEST_LINE + 1];
} line_reader;

static weft_status check_end_of_file(const line_reader *reader, weft_error *error) {
    int code = Z_OK;
    gzerror(reader->file, &code);
    if (code == Z_OK) return WEFT_OK;
    if (code == Z_ERRNO) return WEFT_FAIL_ON_FILE(reader->place.source, "read", error);
    if (code == Z_MEM_ERROR) return WEFT_OUT_OF_MEMORY(error);
    return WEFT_FAIL_AT(reader->place, error, "the gzip data is damaged or cut short");
}

static weft_status read_line(line_reader *reader, weft_error *error) {
    if (++reader->place.line > MOST_LINES)
        return WEFT_FAIL_AT(reader->place, error, "the text has over %d lines", MOST_LINES);
    if (gztell(reader->file) >> 20 >= LARGEST_FILE_MIB)
        return WEFT_FAIL_AT(reader->place, error, "the text is over %d MiB long", LARGEST_FILE_MIB);

    size_t length = 0;
    int byte = gzgetc(reader->file);
    for (; byte != EOF && byte != '\n' && byte != '\r'; byte = gzgetc(reader->file)) {
        if (byte == '\0')
            return WEFT_FAIL_AT(reader->place, error,
                                "this is binary data or UTF-16; save the file as UTF-8 text");
        if (length == LONGEST_LINE)
            return WEFT_FAIL_AT(reader->place, error, "the line is over %d bytes long",
                                LONGEST_LINE);
        reader->line[length++] = (char)byte;
    }
    reader->line[length] = '\0';

    if (byte == '\r') {
        byte = gzgetc(reader->file);
        if (byte != '\n') gzungetc(byte, reader->file);
    }
    reader->ended = byte == EOF;
    return reader->ended ? check_end_of_file(reader, error) : WEFT_OK;
}

static char *skip_byte_order_mark(char *line) {
    const size_t length = strlen(byte_order_mark);
    return strncmp(line, byte_order_mark, length) == 0 ? line + length : line;
}

weft_status weft_read_lines(const char *path, weft_line_callback *take, void *user,
                            weft_error *error) {
    line_reader reader = {.file = gzopen(path, "rbe"), .place = {path, 0}};
    if (!reader.file) return WEFT_FAIL_ON_FILE(path, "open", error);
    weft_status status = WEFT_OK;
    while (status == WEFT_OK && !reader.ended) {
        status = read_line(&reader, error);
        if (status == WEFT_OK)
            status = take(user, skip_byte_order_mark(reader.line), reader.place, error);
    }
    gzclose(reader.file);
    return status;
}
