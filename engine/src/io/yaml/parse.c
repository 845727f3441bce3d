#include "io/yaml/parse.h"

#include "io/yaml/compose.h"

#include <stdio.h>
#include <string.h>

/* For bytes that are not text, libyaml knows the offset but not the line. */
static size_t line_at_offset(FILE *file, size_t offset) {
    size_t line = 0;
    if (!file || fseek(file, 0, SEEK_SET) != 0) return line;
    for (size_t i = 0; i < offset; i++) line += getc(file) == '\n';
    return line;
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
                                   FILE *file, weft_error *error) {
    if (parser->error == YAML_MEMORY_ERROR) return WEFT_OUT_OF_MEMORY(error);
    if (parser->error != YAML_READER_ERROR) return explain_syntax_error(parser, composer, error);
    if (file && ferror(file))
        return WEFT_FAIL_ON_FILE(weft_composer_place(composer, 0).source, "read", error);
    const size_t line = line_at_offset(file, parser->problem_offset);
    return WEFT_FAIL_AT(weft_composer_place(composer, line), error, "%s; save the text as UTF-8",
                        parser->problem);
}

static weft_status compose_events(yaml_parser_t *parser, weft_composer *composer, FILE *file,
                                  weft_error *error) {
    weft_status status = WEFT_OK;
    for (bool ended = false; status == WEFT_OK && !ended;) {
        yaml_event_t event;
        if (!yaml_parser_parse(parser, &event))
            return explain_failure(parser, composer, file, error);
        ended = event.type == YAML_STREAM_END_EVENT;
        status = weft_compose(composer, &event, error);
        yaml_event_delete(&event);
    }
    return status;
}

/* Reads the file, or else the text. */
static weft_status parse(weft_document *document, FILE *file, const char *text, weft_node *root,
                         weft_error *error) {
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser)) return WEFT_OUT_OF_MEMORY(error);
    if (file)
        yaml_parser_set_input_file(&parser, file);
    else
        yaml_parser_set_input_string(&parser, (const yaml_char_t *)text, strlen(text));
    weft_composer *composer = weft_composer_create(document, root);
    const weft_status status =
        composer ? compose_events(&parser, composer, file, error) : WEFT_OUT_OF_MEMORY(error);
    weft_composer_destroy(composer);
    yaml_parser_delete(&parser);
    return status;
}

weft_status weft_parse_yaml_file(weft_document *document, weft_node *root, weft_error *error) {
    FILE *file = fopen(root->place.source, "rbe");
    if (!file) return WEFT_FAIL_ON_FILE(root->place.source, "open", error);
    const weft_status status = parse(document, file, "", root, error);
    fclose(file);
    return status;
}

weft_status weft_parse_yaml_text(weft_document *document, const char *text, weft_node *root,
                                 weft_error *error) {
    return parse(document, NULL, text, root, error);
}
