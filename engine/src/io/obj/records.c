/* The meaning of each statement of an OBJ file. */
#include "core/platform/text.h"
#include "io/obj/contents.h"
#include "io/obj/names.h"
#include "io/obj/statements.h"
#include "io/text/numbers.h"
#include "io/text/words.h"

#include <stdlib.h>
#include <string.h>

enum { KIND_COUNT = WEFT_GROUP_OBJECT + 1, MOST_NUMBERS = 7 };

/* Each group lists its faces, so this bounds the memory that a face takes. */
enum { MOST_GROUPS_AT_ONCE = 64 };

/* Cutting n corners into triangles may take n^1.5 steps. */
enum { MOST_CORNERS_OF_A_FACE = 100000 };

/* A record may use a vertex that comes later, so the highest number is judged at the end. */
typedef struct highest_use {
    int64_t needed; /* the count that the file must reach */
    int64_t written;
    weft_place place;
} highest_use;

typedef struct parser {
    weft_obj *obj;
    weft_place place;
    weft_error *error;
    highest_use vertex_use, uv_use;
    struct {
        size_t first, end;
    } open[KIND_COUNT]; /* the spans that have not ended */
    int32_t stray_count;
    weft_error first_stray;
} parser;

#define REFUSE(read, ...) WEFT_FAIL((read)->error, WEFT_BAD_INPUT, __VA_ARGS__)

static weft_status push_index(const parser *read, weft_index_list *list, int32_t index) {
    if (list->count == list->capacity &&
        !WEFT_RESERVE(list->items, list->capacity, list->count + 1))
        return WEFT_OUT_OF_MEMORY(read->error);
    list->items[list->count++] = index;
    return WEFT_OK;
}

/* Keeps the first `kept` numbers of the record, with 0 for any that it lacks. */
static weft_status push_numbers(const parser *read, const char *name, char *words, size_t kept,
                                weft_real_list *list, int32_t *count) {
    if (!WEFT_RESERVE(list->items, list->capacity, list->count + kept))
        return WEFT_OUT_OF_MEMORY(read->error);
    for (const char *word; (word = weft_obj_next_word(&words)); ++*count) {
        double unused = 0;
        double *value = (size_t)*count < kept ? &list->items[list->count + *count] : &unused;
        WEFT_TRY(weft_parse_real(name, word, value, read->error));
    }
    list->count += kept;
    return WEFT_OK;
}

static weft_status read_vertex(parser *read, char *words) {
    int32_t count = 0;
    WEFT_TRY(push_numbers(read, "v", words, 3, &read->obj->positions, &count));
    if (count >= 3 && count <= MOST_NUMBERS) return WEFT_OK;
    return REFUSE(read, "'v' needs 3 numbers, and then at most a weight and a colour, but has %d",
                  count);
}

static weft_status read_uv(parser *read, char *words) {
    int32_t count = 0;
    WEFT_TRY(push_numbers(read, "vt", words, 2, &read->obj->uvs, &count));
    if (count >= 1 && count <= 3) return WEFT_OK;
    return REFUSE(read, "'vt' needs 1 to 3 numbers, but has %d", count);
}

static void note_use(const parser *read, highest_use *use, int64_t needed, int64_t written) {
    if (needed > use->needed) *use = (highest_use){needed, written, read->place};
}

/* From a number that counts from 1, or back from the latest of `so_far`, to an index. */
static weft_status resolve(const parser *read, const char *what, int64_t number, size_t so_far,
                           highest_use *use, int32_t *index) {
    if (number == 0) return REFUSE(read, "there is no %s 0: OBJ numbers them from 1", what);
    if (number < -(int64_t)so_far)
        return REFUSE(read, "there is no %s %lld: only %zu come before this line", what,
                      (long long)number, so_far);
    note_use(read, use, number, number);
    *index = (int32_t)(number < 0 ? (int64_t)so_far + number : number - 1);
    return WEFT_OK;
}

/* v, v/vt, v//vn or v/vt/vn. The UV is -1 where there is none. */
static weft_status read_corner(parser *read, char *word, int32_t *vertex, int32_t *uv) {
    int64_t numbers[3] = {0};
    bool given[3] = {false};
    char *end = word;
    for (size_t part = 0; part < 3; part++) {
        if (part > 0 && *end != '/') break;
        const char *start = part == 0 ? end : end + 1;
        numbers[part] = strtoll(start, &end, 10);
        given[part] = end != start;
    }
    WEFT_TRY(weft_require_ascii(end, read->error));
    if (!given[0] || *end != '\0')
        return REFUSE(
            read, "a corner needs whole numbers, as in 1, 1/2, 1//3 or 1/2/3, not '%.40s'", word);
    const weft_obj *obj = read->obj;
    *uv = -1;
    WEFT_TRY(
        resolve(read, "vertex", numbers[0], obj->positions.count / 3, &read->vertex_use, vertex));
    if (!given[1]) return WEFT_OK;
    return resolve(read, "UV", numbers[1], obj->uvs.count / 2, &read->uv_use, uv);
}

/* `uvs` may be NULL. */
static weft_status push_corners(parser *read, char *words, weft_index_list *vertices,
                                weft_index_list *uvs) {
    for (char *word; (word = weft_obj_next_word(&words));) {
        int32_t vertex = 0, uv = 0;
        WEFT_TRY(read_corner(read, word, &vertex, &uv));
        WEFT_TRY(push_index(read, vertices, vertex));
        if (uvs) WEFT_TRY(push_index(read, uvs, uv));
    }
    return WEFT_OK;
}

static weft_status read_face(parser *read, char *words) {
    weft_obj *obj = read->obj;
    const size_t first = obj->corners.count;
    WEFT_TRY(push_corners(read, words, &obj->corners, &obj->corner_uvs));
    const int32_t size = (int32_t)(obj->corners.count - first);
    if (size < 3) return REFUSE(read, "a face needs at least 3 corners, but has %d", size);
    if (size > MOST_CORNERS_OF_A_FACE)
        return REFUSE(read, "a face may have at most %d corners", MOST_CORNERS_OF_A_FACE);
    return push_index(read, &obj->face_sizes, size);
}

static weft_status read_points(parser *read, char *words) {
    return push_corners(read, words, &read->obj->points, NULL);
}

static weft_status read_polyline(parser *read, char *words) {
    weft_obj *obj = read->obj;
    const size_t first = obj->points.count;
    WEFT_TRY(read_points(read, words));
    for (size_t i = first + 1; i < obj->points.count; i++) {
        WEFT_TRY(push_index(read, &obj->edges, obj->points.items[i - 1]));
        WEFT_TRY(push_index(read, &obj->edges, obj->points.items[i]));
    }
    /* A line of one vertex stays a point. */
    if (obj->points.count > first + 1) obj->points.count = first;
    return WEFT_OK;
}

static weft_status read_stitch(parser *read, char *words) {
    const char *fields[4];
    for (size_t i = 0; i < WEFT_COUNT_OF(fields); i++) fields[i] = weft_obj_next_word(&words);
    if (!fields[3] || *words != '\0')
        return REFUSE(read, "'stitch' needs 3 vertices and a share of the way along an edge");
    int32_t ends[3] = {0};
    for (size_t i = 0; i < WEFT_COUNT_OF(ends); i++) {
        WEFT_TRY(weft_parse_integer("stitch", fields[i], &ends[i], read->error));
        if (ends[i] < 0)
            return REFUSE(read, "there is no vertex %d: 'stitch' numbers them from 0", ends[i]);
        note_use(read, &read->vertex_use, (int64_t)ends[i] + 1, ends[i]);
    }
    weft_stitch stitch = {ends[0], {ends[1], ends[2]}, 0};
    WEFT_TRY(weft_parse_real("stitch", fields[3], &stitch.along, read->error));
    weft_obj *obj = read->obj;
    if (!WEFT_RESERVE(obj->stitches, obj->stitch_capacity, obj->stitch_count + 1))
        return WEFT_OUT_OF_MEMORY(read->error);
    obj->stitches[obj->stitch_count++] = stitch;
    return WEFT_OK;
}

static weft_obj_mark present_mark(const weft_obj *obj) {
    return (weft_obj_mark){obj->positions.count / 3, obj->face_sizes.count, obj->corners.count,
                           obj->points.count, obj->edges.count};
}

static void close_spans(parser *read, weft_group_kind kind) {
    weft_obj *obj = read->obj;
    for (size_t i = read->open[kind].first; i < read->open[kind].end; i++)
        obj->spans[i].to = present_mark(obj);
    read->open[kind].first = read->open[kind].end = obj->span_count;
}

static weft_status open_span(parser *read, weft_group_kind kind, const char *name) {
    if (weft_obj_is_no_name(name)) return WEFT_OK;
    weft_obj *obj = read->obj;
    const char *copy = weft_obj_read_name(&obj->arena, name);
    if (!copy || !WEFT_RESERVE(obj->spans, obj->span_capacity, obj->span_count + 1))
        return WEFT_OUT_OF_MEMORY(read->error);
    obj->spans[obj->span_count++] = (weft_obj_span){copy, kind, .from = present_mark(obj)};
    read->open[kind].end = obj->span_count;
    return WEFT_OK;
}

static weft_status read_groups(parser *read, char *words) {
    close_spans(read, WEFT_GROUP_NAMED);
    for (const char *name; (name = weft_obj_next_word(&words));)
        WEFT_TRY(open_span(read, WEFT_GROUP_NAMED, name));
    if (read->obj->span_count - read->open[WEFT_GROUP_NAMED].first <= MOST_GROUPS_AT_ONCE)
        return WEFT_OK;
    return REFUSE(read, "'g' may have at most %d names", MOST_GROUPS_AT_ONCE);
}

static weft_status read_material(parser *read, char *name) {
    close_spans(read, WEFT_GROUP_MATERIAL);
    return open_span(read, WEFT_GROUP_MATERIAL, name);
}

static weft_status read_object(parser *read, char *name) {
    close_spans(read, WEFT_GROUP_NAMED);
    close_spans(read, WEFT_GROUP_OBJECT);
    return open_span(read, WEFT_GROUP_OBJECT, name);
}

static const struct {
    const char *keyword;
    weft_status (*read)(parser *read, char *words); /* NULL if it means nothing to a cloth */
} records[] = {
    {"v", read_vertex},      {"f", read_face},   {"vt", read_uv},    {"vn", NULL},
    {"l", read_polyline},    {"p", read_points}, {"g", read_groups}, {"usemtl", read_material},
    {"o", read_object},      {"s", NULL},        {"mtllib", NULL},   {"vp", NULL},
    {"stitch", read_stitch}, {"seam", NULL},
};

static bool is_record(const char *line) {
    for (size_t i = 0; i < WEFT_COUNT_OF(records); i++)
        if (weft_obj_starts_with(line, records[i].keyword)) return true;
    return false;
}

static weft_status take_statement(void *user, char *words, weft_place place, weft_error *error) {
    parser *read = user;
    read->place = place;
    const char *keyword = weft_obj_next_word(&words);
    for (size_t i = 0; i < WEFT_COUNT_OF(records); i++)
        if (weft_same_word(keyword, records[i].keyword))
            return records[i].read ? weft_locate(place, records[i].read(read, words), error)
                                   : WEFT_OK;
    /* To skip "v", a no-break space and its numbers would renumber the vertices. */
    WEFT_TRY(weft_locate(place, weft_require_ascii(keyword, error), error));
    if (read->stray_count++ == 0) {
        weft_error_set(&read->first_stray, "'%.40s' starts no record of a mesh", keyword);
        weft_prefix_place(place, &read->first_stray);
    }
    return WEFT_OK;
}

static weft_status check_use(const highest_use *use, const char *what, size_t count,
                             weft_error *error) {
    if (use->needed <= (int64_t)count) return WEFT_OK;
    return WEFT_FAIL_AT(use->place, error, "there is no %s %lld: the file has %zu", what,
                        (long long)use->written, count);
}

weft_status weft_obj_read_records(const char *path, weft_warning_callback *warn, void *user,
                                  weft_obj *obj, weft_error *error) {
    parser read = {.obj = obj, .place = {path, 1}, .error = error};
    WEFT_TRY(weft_obj_read_statements(path, is_record, take_statement, &read, error));
    for (int32_t kind = 0; kind < KIND_COUNT; kind++) close_spans(&read, (weft_group_kind)kind);

    /* This comes first, because a mistyped record may explain a failure below. */
    if (warn && read.stray_count > 0) {
        weft_error warning;
        weft_error_set(&warning, "%s; skipped %d such line%s", read.first_stray.message,
                       read.stray_count, read.stray_count == 1 ? "" : "s");
        warn(user, warning.message);
    }
    const size_t vertex_count = obj->positions.count / 3;
    if (obj->face_sizes.count == 0)
        return WEFT_FAIL_AT(read.place, error, "the file ends with no faces ('f' records); %s",
                            vertex_count > 0 ? "export a surface, not points or curves"
                                             : "it is empty, or is not a Wavefront OBJ");
    WEFT_TRY(check_use(&read.vertex_use, "vertex", vertex_count, error));
    return check_use(&read.uv_use, "UV", obj->uvs.count / 2, error);
}
