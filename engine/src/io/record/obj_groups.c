#include "io/record/obj_groups.h"

#include "io/obj/names.h"
#include "model/model.h"

#include <inttypes.h>

typedef struct group_list {
    const weft_group *const *items;
    size_t count;
} group_list;

static group_list groups_of(const weft_obj_groups *groups, int32_t face) {
    return (group_list){groups->of_face + groups->start[face],
                        groups->start[face + 1] - groups->start[face]};
}

static const weft_group *first_of_kind(group_list list, weft_group_kind kind) {
    for (size_t i = 0; i < list.count; i++)
        if (list.items[i]->kind == kind) return list.items[i];
    return NULL;
}

static void open_object(weft_obj_groups *groups, const weft_group *object) {
    fputs("o ", groups->file);
    if (object)
        weft_obj_write_name(groups->file, object->name, WEFT_GROUP_OBJECT);
    else
        fprintf(groups->file, "cloth%" PRId32, groups->cloth);
    fputc('\n', groups->file);
    groups->object = object;
    groups->has_names = false;
}

static void open_material(weft_obj_groups *groups, const weft_group *material) {
    if (material == groups->material) return;
    fputs(material ? "usemtl " : "usemtl (null)", groups->file);
    if (material) weft_obj_write_name(groups->file, material->name, WEFT_GROUP_MATERIAL);
    fputc('\n', groups->file);
    groups->material = material;
}

/* A second object or material of one face can only be a `g`. */
static void open_groups(weft_obj_groups *groups, group_list list) {
    const weft_group *object = first_of_kind(list, WEFT_GROUP_OBJECT);
    const weft_group *material = first_of_kind(list, WEFT_GROUP_MATERIAL);
    if (object != groups->object) {
        open_object(groups, object);
        fputs("s 1\n", groups->file);
    }
    const bool has_names = list.count > (object ? 1U : 0U) + (material ? 1U : 0U);
    if (has_names || groups->has_names) {
        fputs(has_names ? "g" : "g off", groups->file);
        for (size_t i = 0; i < list.count; i++) {
            if (list.items[i] == object || list.items[i] == material) continue;
            fputc(' ', groups->file);
            weft_obj_write_name(groups->file, list.items[i]->name, WEFT_GROUP_NAMED);
        }
        fputc('\n', groups->file);
    }
    groups->has_names = has_names;
    open_material(groups, material);
}

bool weft_obj_groups_begin(weft_obj_groups *groups, weft_arena *arena, FILE *file,
                           const weft_mesh *mesh, int32_t cloth) {
    size_t total = 0;
    for (int32_t g = 0; g < mesh->group_count; g++) total += mesh->groups[g].face_count;
    *groups =
        (weft_obj_groups){file,
                          mesh,
                          cloth,
                          .start = WEFT_NEW(arena, size_t, mesh->face_count + 2),
                          .of_face = WEFT_NEW(arena, const weft_group *, total),
                          .first_corner = WEFT_NEW(arena, size_t, mesh->face_count + 1),
                          .covering = WEFT_NEW(arena, const weft_group *, mesh->vertex_count)};
    if (arena->failed) return false;
    size_t *next = groups->start + 1;
    for (int32_t g = 0; g < mesh->group_count; g++)
        for (int32_t i = 0; i < mesh->groups[g].face_count; i++)
            next[mesh->groups[g].faces[i] + 1]++;
    for (int32_t face = 0; face < mesh->face_count; face++) {
        next[face + 1] += next[face];
        groups->first_corner[face + 1] = groups->first_corner[face] + weft_face_size(mesh, face);
    }
    for (int32_t g = 0; g < mesh->group_count; g++)
        for (int32_t i = 0; i < mesh->groups[g].face_count; i++)
            groups->of_face[next[mesh->groups[g].faces[i]]++] = &mesh->groups[g];
    open_object(groups, first_of_kind(groups_of(groups, 0), WEFT_GROUP_OBJECT));
    return true;
}

void weft_obj_groups_enter(weft_obj_groups *groups, int32_t face) {
    const group_list own = groups_of(groups, face);
    const group_list last = face > 0 ? groups_of(groups, face - 1) : (group_list){own.items, 0};
    bool same = own.count == last.count;
    for (size_t i = 0; same && i < own.count; i++) same = own.items[i] == last.items[i];
    if (!same) open_groups(groups, own);
}

static void write_points(weft_obj_groups *groups, const weft_group *group, int64_t first_vertex) {
    for (int32_t i = 0; i < group->face_count; i++) {
        const size_t *corners = groups->first_corner + group->faces[i];
        for (size_t c = corners[0]; c < corners[1]; c++)
            groups->covering[groups->mesh->corners[c]] = group;
    }
    bool is_open = false;
    for (int32_t i = 0; i < group->vertex_count; i++) {
        if (groups->covering[group->vertices[i]] == group) continue;
        if (!is_open) open_groups(groups, (group_list){&group, 1});
        is_open = true;
        fprintf(groups->file, "p %" PRId64 "\n", first_vertex + group->vertices[i]);
    }
}

void weft_obj_groups_end(weft_obj_groups *groups, int64_t first_vertex, bool is_last) {
    for (int32_t g = 0; g < groups->mesh->group_count; g++)
        write_points(groups, &groups->mesh->groups[g], first_vertex);
    if (!is_last) open_material(groups, NULL);
}
