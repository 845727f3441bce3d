#include "io/obj/names.h"

#include "core/error.h"
#include "io/text/words.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

char *weft_compose_name(weft_arena *arena, const char *name) {
    utf8proc_uint8_t *composed = NULL;
    if (utf8proc_map((const utf8proc_uint8_t *)name, 0, &composed,
                     UTF8PROC_NULLTERM | UTF8PROC_STABLE | UTF8PROC_COMPOSE) ==
        UTF8PROC_ERROR_NOMEM)
        return NULL;
    const char *text = composed ? (const char *)composed : name;
    char *copy = WEFT_COPY(arena, text, strlen(text) + 1);
    free(composed);
    return copy;
}

static bool is_utf8(const char *name) {
    return utf8proc_decompose((const utf8proc_uint8_t *)name, 0, NULL, 0, UTF8PROC_NULLTERM) >= 0;
}

static bool is_ascii(const char *name) {
    return weft_require_ascii(name, NULL) == WEFT_OK;
}

bool weft_obj_is_no_name(const char *word) {
    return *word == '\0' || strcmp(word, "(null)") == 0 || strcmp(word, "off") == 0;
}

/* The character that the text starts by standing for, or 0. */
static char unescape(const char *text) {
    if (text[0] != '%' || text[1] < '0' || text[1] > '7' || !isxdigit((unsigned char)text[2]))
        return 0;
    return (char)strtol((const char[]){text[1], text[2], '\0'}, NULL, 16);
}

const char *weft_obj_read_name(weft_arena *arena, const char *word) {
    char *name = weft_compose_name(arena, word), *to = name;
    if (!name) return NULL;
    for (const char *from = name; *from; from++) {
        const char escaped = unescape(from);
        *to++ = (char)(escaped ? escaped : *from);
        if (escaped) from += 2;
    }
    *to = '\0';
    return name;
}

static bool needs_escape(const char *name, const char *at, weft_group_kind kind) {
    const bool is_word = kind == WEFT_GROUP_NAMED, is_last = at[1] == '\0';
    if (*at == ' ') return is_word || at == name || is_last;
    if (*at == '#') return is_word || is_last || at[1] == ' ';
    if (*at == '\\') return is_last;
    return (unsigned char)*at < ' ' || *at == 0x7F || unescape(at) ||
           (at == name && weft_obj_is_no_name(name));
}

void weft_obj_write_name(FILE *file, const char *name, weft_group_kind kind) {
    for (const char *at = name; *at; at++)
        if (needs_escape(name, at, kind))
            fprintf(file, "%%%02X", (unsigned)*at);
        else
            fputc(*at, file);
}

static weft_status refuse_name(const weft_group *groups, int32_t count, const char *name,
                               weft_error *error) {
    if (count == 0)
        return WEFT_FAIL(error, WEFT_BAD_INPUT,
                         "unknown group '%.100s': the mesh has none; export it with its groups",
                         name);
    const char *nearest = groups[0].name;
    for (int32_t i = 0; i < count; i++) {
        const char *known = groups[i].name;
        if (!is_ascii(name) && !is_utf8(known))
            return WEFT_FAIL(error, WEFT_BAD_INPUT,
                             "unknown group '%.100s': the mesh has names in another encoding, such "
                             "as Latin-1; save it as UTF-8 text",
                             name);
        if (weft_edit_distance(name, known) < weft_edit_distance(name, nearest)) nearest = known;
    }
    return WEFT_FAIL(error, WEFT_BAD_INPUT,
                     "unknown group '%.100s'; the nearest in the mesh is '%.100s'", name, nearest);
}

/* -1 if there is none, or no memory. */
static int32_t find_composed(const weft_group *groups, int32_t count, const char *name,
                             weft_arena *scratch) {
    int32_t found = -1;
    const bool has_accents = !is_ascii(name);
    for (int32_t i = 0; i < count; i++) {
        const char *known =
            has_accents ? weft_compose_name(scratch, groups[i].name) : groups[i].name;
        if (!known) scratch->failed = true;
        if (known && strcmp(known, name) == 0 && (found < 0 || groups[i].kind < groups[found].kind))
            found = i;
    }
    return found;
}

weft_status weft_find_group(const weft_group *groups, int32_t count, const char *name,
                            int32_t *index, weft_error *error) {
    weft_arena scratch = {0};
    const char *composed = weft_compose_name(&scratch, name),
               *read = weft_obj_read_name(&scratch, name);
    weft_status status = WEFT_OK;
    *index = composed ? find_composed(groups, count, composed, &scratch) : -1;
    if (*index < 0 && read) *index = find_composed(groups, count, read, &scratch);
    if (!composed || !read || scratch.failed)
        status = WEFT_OUT_OF_MEMORY(error);
    else if (*index < 0)
        status = refuse_name(groups, count, composed, error);
    weft_arena_release(&scratch);
    return status;
}
