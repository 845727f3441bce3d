/* The groups of an OBJ file. */
#include "core/error.h"
#include "core/validate.h"
#include "io/obj/contents.h"
#include "io/obj/names.h"

#include <stdlib.h>
#include <string.h>

static int compare_names(const weft_obj_span *a, const weft_obj_span *b) {
    return a->kind != b->kind ? (int)a->kind - (int)b->kind : strcmp(a->name, b->name);
}

static int compare_spans(const void *first, const void *second) {
    const weft_obj_span *a = first, *b = second;
    const int order = compare_names(a, b);
    return order != 0 ? order : (a->from.faces > b->from.faces) - (a->from.faces < b->from.faces);
}

/* Collects the members of one group after another. */
typedef struct collector {
    int32_t *faces, *vertices;
    int32_t face_count, vertex_count;
    bool *taken; /* for each vertex */
} collector;

static void take_vertex(collector *members, int32_t vertex) {
    if (members->taken[vertex]) return;
    members->taken[vertex] = true;
    members->vertices[members->vertex_count++] = vertex;
}

static void take_elements(collector *members, const weft_obj *obj, const weft_obj_span *span) {
    for (size_t face = span->from.faces; face < span->to.faces; face++)
        /* "g a a" has the same span twice. */
        if (members->face_count == 0 || members->faces[members->face_count - 1] < (int32_t)face)
            members->faces[members->face_count++] = (int32_t)face;
    for (size_t i = span->from.corners; i < span->to.corners; i++)
        take_vertex(members, obj->corners.items[i]);
    for (size_t i = span->from.points; i < span->to.points; i++)
        take_vertex(members, obj->points.items[i]);
    /* Blender writes all of an object's loose edges after its last face, whatever their groups. */
    if (span->kind != WEFT_GROUP_OBJECT && span->to.faces > span->from.faces) return;
    for (size_t i = span->from.edge_ends; i < span->to.edge_ends; i++)
        take_vertex(members, obj->edges.items[i]);
}

static void add_group(weft_obj *obj, const weft_obj_span *spans, size_t count, collector *members) {
    members->face_count = members->vertex_count = 0;
    for (size_t i = 0; i < count; i++) take_elements(members, obj, &spans[i]);
    const bool has_elements = members->vertex_count > 0;
    if (!has_elements)
        for (size_t i = 0; i < count; i++)
            for (size_t vertex = spans[i].from.vertices; vertex < spans[i].to.vertices; vertex++)
                take_vertex(members, (int32_t)vertex);
    if (members->vertex_count == 0) return;

    for (int32_t i = 0; i < members->vertex_count; i++)
        members->taken[members->vertices[i]] = false;
    obj->groups[obj->group_count++] = (weft_group){
        .size = sizeof(weft_group),
        .name = spans->name,
        .kind = spans->kind,
        .face_count = members->face_count,
        .vertex_count = members->vertex_count,
        .faces = WEFT_COPY(&obj->arena, members->faces, members->face_count),
        .vertices = WEFT_COPY(&obj->arena, members->vertices, members->vertex_count),
    };
}

weft_status weft_obj_gather_groups(weft_obj *obj, weft_error *error) {
    if (obj->span_count == 0) return WEFT_OK;
    qsort(obj->spans, obj->span_count, sizeof *obj->spans, compare_spans);
    const size_t vertex_count = obj->positions.count / 3;
    weft_arena scratch = {0};
    collector members = {.faces = WEFT_NEW(&scratch, int32_t, obj->face_sizes.count),
                         .vertices = WEFT_NEW(&scratch, int32_t, vertex_count),
                         .taken = WEFT_NEW(&scratch, bool, vertex_count)};
    obj->groups = WEFT_NEW(&obj->arena, weft_group, obj->span_count);
    const bool ready = !scratch.failed && obj->groups;
    if (ready)
        for (size_t first = 0, end = 1; end <= obj->span_count; end++) {
            if (end < obj->span_count && compare_names(&obj->spans[first], &obj->spans[end]) == 0)
                continue;
            add_group(obj, &obj->spans[first], end - first, &members);
            first = end;
        }
    weft_arena_release(&scratch);
    return ready && !obj->arena.failed ? WEFT_OK : WEFT_OUT_OF_MEMORY(error);
}

int32_t weft_obj_group_count(const weft_obj *obj) {
    return obj->group_count;
}

weft_status weft_obj_get_group(const weft_obj *obj, int32_t index, weft_group *group,
                               weft_error *error) {
    if (index < 0 || index >= obj->group_count)
        return WEFT_FAIL(error, WEFT_BAD_INPUT, "there is no group %d; the mesh has %d", index,
                         obj->group_count);
    return weft_write_sized(group, &obj->groups[index], "weft_group", error);
}

weft_status weft_obj_find_group(const weft_obj *obj, const char *name, weft_group *group,
                                weft_error *error) {
    int32_t index = 0;
    WEFT_TRY(weft_find_group(obj->groups, obj->group_count, name, &index, error));
    return weft_obj_get_group(obj, index, group, error);
}
