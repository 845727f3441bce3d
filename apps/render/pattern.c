#include "render/pattern.h"

static const double PERIODS = 12.5; /* across a square of the cloth's area */

/* Where each corner is on a flat chart, in any units. */
typedef struct chart {
    const weft_cloth *cloth;
    const float *uvs; /* or NULL for the rest positions */
    int32_t axes[2];  /* of those */
} chart;

static const double *rest_of(const weft_cloth *cloth, size_t corner) {
    return cloth->rest_positions + 3 * (size_t)cloth->triangles[corner];
}

static vec3 chart_point(const chart *map, size_t corner) {
    if (map->uvs)
        return (vec3){map->uvs[2 * corner + map->axes[0]], map->uvs[2 * corner + map->axes[1]], 0};
    const double *rest = rest_of(map->cloth, corner);
    return (vec3){rest[map->axes[0]], rest[map->axes[1]], 0};
}

static chart chart_by_projection(const weft_cloth *cloth) {
    box bounds = BOX_EMPTY;
    for (size_t k = 0; k < 3 * (size_t)cloth->triangle_count; k++)
        bounds = box_include(bounds, vec3_load(rest_of(cloth, k)));
    const vec3 size = vec3_sub(bounds.high, bounds.low);
    const int32_t thinnest = size.z <= fmin(size.x, size.y) ? 2 : size.y <= size.x ? 1 : 0;
    return (chart){cloth, NULL, {(thinnest + 1) % 3, (thinnest + 2) % 3}};
}

/* If so, its `uvs` are those of its mesh, turned about the origin by its grain. */
static bool has_grain_from_uvs(const weft_cloth *cloth) {
    for (size_t k = 0; cloth->mesh_uvs && k < 6 * (size_t)cloth->triangle_count; k += 2) {
        const float given = hypotf(cloth->mesh_uvs[k], cloth->mesh_uvs[k + 1]);
        if (fabsf(hypotf(cloth->uvs[k], cloth->uvs[k + 1]) - given) > 1e-5f * given) return false;
    }
    return cloth->mesh_uvs != NULL;
}

/* An image stands upright in the mesh's UVs, or else along the warp. Only one that was painted for
 * the mesh, and so has no size, can lie on scraps. */
static chart chart_of_texture(const weft_cloth *cloth, double size) {
    const bool by_mesh = size > 0 ? has_grain_from_uvs(cloth) : cloth->mesh_uvs != NULL;
    return by_mesh ? (chart){cloth, cloth->mesh_uvs, {0, 1}} : (chart){cloth, cloth->uvs, {1, 0}};
}

typedef struct chart_measures {
    box bounds;
    double area, rest_area;
    vec2
        length; /* the integrals over the chart of |dX/du| and |dX/dv|, where X is the rest shape */
} chart_measures;

static chart_measures measure(const chart *map, const metric *rest_shapes) {
    chart_measures sum = {.bounds = BOX_EMPTY};
    for (size_t k = 0; k < 3 * (size_t)map->cloth->triangle_count; k += 3) {
        const metric rest = rest_shapes[k / 3];
        vec3 flat[3];
        for (size_t c = 0; c < 3; c++) {
            flat[c] = chart_point(map, k + c);
            sum.bounds = box_include(sum.bounds, flat[c]);
        }
        const vec3 a = vec3_sub(flat[1], flat[0]), b = vec3_sub(flat[2], flat[0]);
        const double area = 0.5 * fabs(vec3_cross(a, b).z);
        sum.rest_area += metric_area(rest);
        if (!(area > 0)) continue;
        sum.area += area;
        sum.length.x += 0.5 * metric_length(rest, b.y, -a.y);
        sum.length.y += 0.5 * metric_length(rest, -b.x, a.x);
    }
    return sum;
}

/* Where it distorts little, the span gets a whole number and a half, and so a stripe on each edge.
 */
static double periods_per_unit(double wanted, double span) {
    return wanted * span > 6 ? (floor(wanted * span) + 0.5) / span : wanted;
}

static vec2 scale_of_checks(const chart_measures *sum) {
    const double weight = sum->area * sqrt(sum->rest_area);
    const double per_length = weight > 0 ? PERIODS / weight : 0;
    const vec3 span = vec3_sub(sum->bounds.high, sum->bounds.low);
    return (vec2){periods_per_unit(per_length * sum->length.x, span.x),
                  periods_per_unit(per_length * sum->length.y, span.y)};
}

static vec2 scale_of_texture(const chart_measures *sum, double size) {
    const double per_length = sum->area > 0 ? 1 / (sum->area * size) : 0;
    return (vec2){per_length * sum->length.x, per_length * sum->length.y};
}

void pattern_lay(const weft_cloth *cloth, const metric *rest_shapes, const weft_look *look,
                 snapshot_corner *corners) {
    chart map = look->texture ? chart_of_texture(cloth, look->texture_size)
                              : (chart){cloth, cloth->uvs, {0, 1}};
    vec2 scale = {1, 1};
    vec3 origin = {0};
    if (!look->texture || look->texture_size > 0) {
        chart_measures sum = measure(&map, rest_shapes);
        if (!(sum.area > 0)) {
            map = chart_by_projection(cloth);
            sum = measure(&map, rest_shapes);
        }
        scale = look->texture ? scale_of_texture(&sum, look->texture_size) : scale_of_checks(&sum);
        origin = sum.bounds.low;
    }
    for (size_t k = 0; k < 3 * (size_t)cloth->triangle_count; k++) {
        const vec3 place = vec3_sub(chart_point(&map, k), origin);
        corners[k].uv[0] = (float)(scale.x * place.x);
        corners[k].uv[1] = (float)(scale.y * place.y);
    }
}
