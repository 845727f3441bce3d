#include "io/yaml/parse.h"

#include "core/platform/file.h"
#include "io/text/input.h"
#include "io/yaml/compose.h"
#include "io/yaml/surrogates.h"
#include "io/yaml/tabs.h"

#include <stdio.h>
#include <string.h>

enum { MOST_FILE_MIB = 256 };

/* For bytes that are not text, libyaml knows the offset but not the line. */
static size_t line_at_offset(const char *text, size_t offset) {
    size_t feeds = 0, returns = 0;
    for (size_t i = 0; i < offset; i++) {
        feeds += text[i] == '\n';
        returns += text[i] == '\r';
    }
    return feeds > returns ? feeds : returns;
}

static const char *remedy(const yaml_parser_t *parser) {
    if (parser->error != YAML_SCANNER_ERROR) return "";
    if (*parser->buffer.pointer == '\t') return "; indent with spaces, not tabs";
    if (!strstr(parser->problem, "mapping values are not allowed")) return "";
    return "; check the indentation, and that the line before is 'key: value' or a # comment";
}

static weft_status explain_syntax_error(const yaml_parser_t *parser, const weft_composer *composer,
                                        weft_error *error) {
    const weft_place place = weft_composer_place(composer, parser->problem_mark.line);
    const weft_place start = weft_composer_place(composer, parser->context_mark.line);
    char context[128] = "";
    if (parser->context && start.line != place.line)
        snprintf(context, sizeof context, " %s that starts on line %d", parser->context,
                 start.line);
    return WEFT_FAIL_AT(place, error, "invalid YAML at column %zu: %s%s%s",
                        parser->problem_mark.column + 1, parser->problem, context, remedy(parser));
}

static weft_status explain_failure(const yaml_parser_t *parser, const weft_composer *composer,
                                   const char *text, weft_error *error) {
    if (parser->error == YAML_MEMORY_ERROR) return WEFT_OUT_OF_MEMORY(error);
    const char *odd_space = strstr(text, "\xC2\xA0");
    const size_t odd_line = odd_space ? line_at_offset(text, odd_space - text) : 0;
    /* It joins its line to the next, where the fault may then show. */
    if (parser->error != YAML_READER_ERROR && odd_space &&
        (odd_line == parser->problem_mark.line || odd_line + 1 == parser->problem_mark.line))
        return WEFT_FAIL_AT(weft_composer_place(composer, odd_line), error,
                            "invalid YAML beside a no-break space; type a plain one");
    if (parser->error != YAML_READER_ERROR) return explain_syntax_error(parser, composer, error);
    const size_t line = line_at_offset(text, parser->problem_offset);
    return WEFT_FAIL_AT(weft_composer_place(composer, line), error, "%s; save the text as UTF-8",
                        parser->problem);
}

static weft_status compose_events(yaml_parser_t *parser, weft_composer *composer, const char *text,
                                  weft_error *error) {
    weft_status status = WEFT_OK;
    for (bool ended = false; status == WEFT_OK && !ended;) {
        yaml_event_t event;
        if (!yaml_parser_parse(parser, &event))
            return explain_failure(parser, composer, text, error);
        ended = event.type == YAML_STREAM_END_EVENT;
        status = weft_compose(composer, &event, error);
        yaml_event_delete(&event);
    }
    return status;
}

static weft_status parse(weft_document *document, const char *text, size_t length, weft_node *root,
                         weft_error *error) {
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser)) return WEFT_OUT_OF_MEMORY(error);
    yaml_parser_set_input_string(&parser, (const yaml_char_t *)text, length);
    weft_composer *composer = weft_composer_create(document, root);
    const weft_status status =
        composer ? compose_events(&parser, composer, text, error) : WEFT_OUT_OF_MEMORY(error);
    weft_composer_destroy(composer);
    yaml_parser_delete(&parser);
    return status;
}

/* The text ends in a zero. The caller frees it, also after a failure. */
static weft_status read_whole(FILE *file, const char *path, char **text, size_t *length,
                              weft_error *error) {
    weft_file_info info;
    if (!weft_inspect_file(file, &info)) return WEFT_FAIL_ON_FILE(path, "read", error);
    *text = weft_allocate((size_t)info.size + 1, 1);
    if (!*text) return WEFT_OUT_OF_MEMORY(error);
    *length = fread(*text, 1, (size_t)info.size, file);
    return ferror(file) ? WEFT_FAIL_ON_FILE(path, "read", error) : WEFT_OK;
}

/* Mends in place what JSON allows and libyaml does not. */
static weft_status mend_and_parse(weft_document *document, char *text, size_t length,
                                  weft_node *root, weft_error *error) {
    weft_blank_harmless_tabs(text);
    return parse(document, text, weft_join_surrogates(text, length), root, error);
}

weft_status weft_parse_yaml_content(weft_document *document, const char *content, weft_node *root,
                                    weft_error *error) {
    const size_t length = strlen(content);
    char *text = weft_allocate(length + 1, 1);
    if (!text) return WEFT_OUT_OF_MEMORY(error);
    memcpy(text, content, length + 1);
    const weft_status status = mend_and_parse(document, text, length, root, error);
    weft_free(text);
    return status;
}

weft_status weft_parse_yaml_file(weft_document *document, weft_node *root, weft_error *error) {
    const char *path = root->place.source;
    WEFT_TRY(weft_check_input(path, MOST_FILE_MIB, error));
    FILE *file = weft_file_open(path, WEFT_FILE_READ);
    if (!file) return WEFT_FAIL_ON_FILE(path, "open", error);
    char *text = NULL;
    size_t length = 0;
    weft_status status = read_whole(file, path, &text, &length, error);
    fclose(file);
    if (status == WEFT_OK) status = mend_and_parse(document, text, length, root, error);
    weft_free(text);
    return status;
}

weft_status weft_parse_yaml_text(weft_document *document, const char *text, weft_node *root,
                                 weft_error *error) {
    return parse(document, text, strlen(text), root, error);
}
