#include "model/rest_shape.h"

const double *weft_find_rest_lengths(const weft_cloth_record *cloth, weft_arena *arena) {
    double *lengths = WEFT_NEW(arena, double, 3 * (size_t)cloth->view.triangle_count);
    for (int32_t c = 0; lengths && c < 3 * cloth->view.triangle_count; c++)
        lengths[c] = vec3_distance(weft_rest_corner(cloth, weft_next_corner(c, 1)),
                                   weft_rest_corner(cloth, weft_next_corner(c, 2)));
    return lengths;
}

double weft_rest_distance(const weft_cloth_record *cloth, int32_t a, int32_t b) {
    const int32_t edge = cloth->flat_corners ? weft_edge_between(&cloth->edges, a, b) : -1;
    return edge >= 0 ? weft_rest_length(cloth, edge)
                     : vec3_distance(weft_rest_position(cloth, a), weft_rest_position(cloth, b));
}

weft_tip_place weft_place_tip(const weft_cloth_record *cloth, int32_t corner, double from) {
    const vec3 origin = weft_rest_corner(cloth, weft_next_corner(corner, 1));
    const vec3 way = vec3_subtract(weft_rest_corner(cloth, weft_next_corner(corner, 2)), origin);
    const vec3 tip = vec3_subtract(weft_rest_corner(cloth, corner), origin);
    return (weft_tip_place){vec3_dot(tip, vec3_unit(way)) - from * vec3_length(way),
                            vec3_length(vec3_cross(tip, vec3_unit(way)))};
}

double weft_span_between(weft_tip_place own, weft_tip_place other, bool runs_alike, double angle) {
    return vec3_length((vec3){own.along - (runs_alike ? other.along : -other.along),
                              own.height + other.height * cos(angle), other.height * sin(angle)});
}
