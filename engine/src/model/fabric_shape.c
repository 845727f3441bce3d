#include "model/fabric_shape.h"

double weft_map_over(const weft_cloth_record *cloth, weft_map map, int32_t triangle) {
    const int32_t *corners = cloth->view.triangles + 3 * (ptrdiff_t)triangle;
    const double *factors = cloth->maps[map];
    return factors ? (factors[corners[0]] + factors[corners[1]] + factors[corners[2]]) / 3 : 1;
}

/* The direction in which u grows and v does not. Any will do where the UVs have no area. */
static vec3 warp_of(const float uv[6], vec3 first, vec3 second) {
    const vec3 warp = vec3_unit(
        vec3_add_scaled(vec3_scale((double)uv[5] - uv[1], first), (double)uv[1] - uv[3], second));
    return vec3_length(warp) > 0 ? warp : vec3_unit(first);
}

weft_fabric_shape weft_fabric_shape_of(const weft_cloth_record *cloth, int32_t triangle) {
    weft_fabric_shape shape;
    for (int32_t k = 0; k < 3; k++) shape.corners[k] = weft_rest_corner(cloth, 3 * triangle + k);
    const vec3 sides[2] = {vec3_subtract(shape.corners[1], shape.corners[0]),
                           vec3_subtract(shape.corners[2], shape.corners[0])};
    shape.warp = cloth->flat_corners
                     ? (vec3){1, 0, 0}
                     : warp_of(cloth->view.uvs + 6 * (ptrdiff_t)triangle, sides[0], sides[1]);
    shape.weft = vec3_cross(vec3_unit(vec3_cross(sides[0], sides[1])), shape.warp);
    for (int32_t axis = 0; axis < 2; axis++) {
        const vec3 along = axis == 0 ? shape.warp : shape.weft;
        const double lost = weft_fabric_of(cloth, triangle)->shrink[axis] *
                            weft_map_over(cloth, WEFT_MAP_SHRINK, triangle);
        shape.kept[axis] = 1 - lost;
        for (int32_t k = 0; k < 2; k++)
            shape.corners[k + 1] =
                vec3_add_scaled(shape.corners[k + 1], -lost * vec3_dot(sides[k], along), along);
    }
    return shape;
}

double weft_shrunk_length(const weft_cloth_record *cloth, int32_t corner) {
    const weft_fabric *fabric = weft_fabric_of(cloth, corner / 3);
    if (!fabric || (fabric->shrink[0] == 0 && fabric->shrink[1] == 0))
        return cloth->view.rest_lengths[corner];
    const weft_fabric_shape shape = weft_fabric_shape_of(cloth, corner / 3);
    return vec3_distance(shape.corners[(corner + 1) % 3], shape.corners[(corner + 2) % 3]);
}
