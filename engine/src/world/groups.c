/* Takes in the groups of a caller's mesh. */
#include "world/cloth.h"

#include "core/validate.h"

static weft_status check_members(const weft_group *group, const char *what, const int32_t *members,
                                 int32_t count, int32_t limit, weft_error *error) {
    if (count < 0 || (count > 0 && !members))
        return WEFT_FAIL(error, WEFT_BAD_INPUT,
                         "the group '%.100s' has a %s_count of %d, but no array of so many",
                         group->name, what, count);
    for (int32_t i = 0; i < count; i++)
        if (members[i] < 0 || members[i] >= limit)
            return WEFT_FAIL(error, WEFT_BAD_INPUT,
                             "the group '%.100s' has %s %d, but the mesh has only %d", group->name,
                             what, members[i], limit);
    return WEFT_OK;
}

static weft_status read_group(const weft_mesh *mesh, int32_t index, weft_group *group,
                              weft_error *error) {
    *group = (weft_group)WEFT_GROUP_INIT;
    WEFT_TRY(weft_read_sized(group, weft_sized_item(mesh->groups, index), "weft_group", error));
    if (!group->name || !*group->name)
        return WEFT_FAIL(error, WEFT_BAD_INPUT, "group %d has no name", index);
    WEFT_TRY(
        weft_require_index("kind of group", (int32_t)group->kind, WEFT_GROUP_OBJECT + 1, error));
    WEFT_TRY(
        check_members(group, "face", group->faces, group->face_count, mesh->face_count, error));
    return check_members(group, "vertex", group->vertices, group->vertex_count, mesh->vertex_count,
                         error);
}

weft_status weft_read_groups(weft_mesh *mesh, weft_arena *arena, weft_error *error) {
    if (mesh->group_count < 0 || (mesh->group_count > 0 && !mesh->groups))
        return WEFT_FAIL(error, WEFT_BAD_INPUT,
                         "a mesh has a group_count of %d, but no array of so many",
                         mesh->group_count);
    weft_group *groups = WEFT_NEW(arena, weft_group, mesh->group_count);
    if (!groups) return WEFT_OUT_OF_MEMORY(error);
    for (int32_t i = 0; i < mesh->group_count; i++)
        WEFT_TRY(read_group(mesh, i, &groups[i], error));
    mesh->groups = groups;
    return WEFT_OK;
}
