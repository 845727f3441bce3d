/* Loading an OBJ file, and the views of its geometry. */
#include "core/error.h"
#include "core/platform/text.h"
#include "io/obj/contents.h"

#include <math.h>

/* m: from a swatch to a curtain. */
static const double smallest_cloth = 0.02, largest_cloth = 5;

static weft_status fill(const char *path, weft_warning_callback *warn, void *user, weft_obj *obj,
                        weft_error *error) {
    weft_locale *host_locale = NULL;
    WEFT_TRY(weft_enter_c_locale(&host_locale, error));
    const weft_status status = weft_obj_read_records(path, warn, user, obj, error);
    weft_leave_c_locale(host_locale);
    return status == WEFT_OK ? weft_obj_gather_groups(obj, error) : status;
}

weft_status weft_obj_load(const char *path, weft_warning_callback *warn, void *user, weft_obj **obj,
                          weft_error *error) {
    *obj = weft_allocate(1, sizeof **obj);
    if (!*obj) return WEFT_OUT_OF_MEMORY(error);
    const weft_status status = fill(path, warn, user, *obj, error);
    if (status == WEFT_OK) return WEFT_OK;
    weft_obj_destroy(*obj);
    *obj = NULL;
    return status;
}

void weft_obj_destroy(weft_obj *obj) {
    if (!obj) return;
    void *const blocks[] = {obj->positions.items, obj->uvs.items,        obj->face_sizes.items,
                            obj->corners.items,   obj->corner_uvs.items, obj->points.items,
                            obj->edges.items,     obj->stitches,         obj->spans};
    for (size_t i = 0; i < WEFT_COUNT_OF(blocks); i++) weft_free(blocks[i]);
    weft_arena_release(&obj->arena);
    weft_free(obj);
}

void weft_obj_get_mesh(const weft_obj *obj, weft_mesh *mesh) {
    weft_mesh view = WEFT_MESH_INIT;
    weft_copy_sized(&view, mesh);
    view.vertex_count = (int32_t)(obj->positions.count / 3);
    view.face_count = (int32_t)obj->face_sizes.count;
    view.uv_count = (int32_t)(obj->uvs.count / 2);
    view.positions = obj->positions.items;
    view.face_sizes = obj->face_sizes.items;
    view.corners = obj->corners.items;
    view.uvs = obj->uvs.items;
    view.corner_uvs = view.uv_count > 0 ? obj->corner_uvs.items : NULL;
    view.groups = obj->groups;
    view.group_count = obj->group_count;
    weft_copy_sized(mesh, &view);
}

double weft_obj_likely_scale(const weft_obj *obj) {
    double width = 0;
    for (size_t axis = 0; axis < 3; axis++) {
        double low = INFINITY, high = -INFINITY;
        for (size_t i = 0; i < obj->corners.count; i++) {
            const double x = obj->positions.items[3 * (size_t)obj->corners.items[i] + axis];
            low = fmin(low, x);
            high = fmax(high, x);
        }
        width = fmax(width, high - low);
    }
    if (!isnormal(width) || (width >= smallest_cloth && width <= largest_cloth)) return 1;
    return pow(10, -round(log10(width)));
}

void weft_obj_get_seams(const weft_obj *obj, weft_obj_seams *seams) {
    const weft_obj_seams view = {sizeof view, (int32_t)(obj->edges.count / 2),
                                 (int32_t)obj->stitch_count, obj->edges.items, obj->stitches};
    weft_copy_sized(seams, &view);
}
