#include "io/record/gltf_json.h"

#include <jansson.h>

/* glTF's codes, which are OpenGL's. */
enum { UNSIGNED_INT = 5125, FLOAT = 5126, VERTEX_DATA = 34962, INDEX_DATA = 34963 };

/* One tree of the whole document would grow with the run, so jansson writes it piece by piece. */
typedef struct writer {
    const weft_gltf *gltf;
    json_int_t frames, targets;
    FILE *file;
    json_int_t next_view; /* of the next accessor */
    bool follows_item;    /* so that the next needs a comma */
    bool failed;
} writer;

static void open_with(writer *out, const char *text) {
    fprintf(out->file, "%s%s", out->follows_item ? "," : "", text);
    out->follows_item = false;
}

static void close_with(writer *out, const char *text) {
    fputs(text, out->file);
    out->follows_item = true;
}

/* Releases the value, which is NULL for want of memory. Nine digits give back any float. */
static void put(writer *out, json_t *value, size_t flags) {
    open_with(out, "");
    flags |= JSON_COMPACT | JSON_REAL_PRECISION(9);
    if (!value || json_dumpf(value, out->file, flags) != 0) out->failed = true;
    json_decref(value);
    out->follows_item = true;
}

#define PUT_ITEM(out, ...) put(out, json_pack(__VA_ARGS__), 0)
#define PUT_MEMBERS(out, ...) put(out, json_pack(__VA_ARGS__), JSON_EMBED)

/* The accessors are: two for each surface of each frame, the corners of each surface, the UVs of
 * each that has them, and the times and the weights if there are targets. Each has the view of the
 * same number, and sparse weights also the next. */
static json_int_t shape_accessor(const writer *out, json_int_t frame, int32_t surface) {
    return 2 * (frame * out->gltf->surface_count + surface);
}

static json_int_t corner_accessor(const writer *out, int32_t surface) {
    return shape_accessor(out, out->frames, 0) + surface;
}

static json_int_t first_uv_accessor(const writer *out) {
    return corner_accessor(out, out->gltf->surface_count);
}

static json_int_t time_accessor(const writer *out) {
    json_int_t next = first_uv_accessor(out);
    for (int32_t s = 0; s < out->gltf->surface_count; s++)
        if (out->gltf->surfaces[s].uvs) next++;
    return next;
}

/* Moves *offset past the view. */
static void put_view(writer *out, json_int_t *offset, json_int_t bytes, int target) {
    open_with(out, "{");
    PUT_MEMBERS(out, "{si sI sI}", "buffer", 0, "byteOffset", *offset, "byteLength", bytes);
    if (target) PUT_MEMBERS(out, "{si}", "target", target);
    close_with(out, "}");
    *offset += bytes;
}

static void write_animation_views(writer *out, json_int_t offset) {
    put_view(out, &offset, 4 * out->frames, 0);
    if (weft_gltf_is_sparse(out->frames)) {
        put_view(out, &offset, 4 * out->targets, 0);
        put_view(out, &offset, 4 * out->targets, 0);
    } else {
        put_view(out, &offset, 4 * out->frames * out->targets, 0);
    }
}

static void write_views(writer *out) {
    const weft_gltf_surface *first = out->gltf->surfaces, *end = first + out->gltf->surface_count;
    json_int_t topology = 0, shapes = out->gltf->corner_bytes + out->gltf->uv_bytes;
    open_with(out, "\"bufferViews\":[");
    for (json_int_t frame = 0; frame < out->frames; frame++)
        for (const weft_gltf_surface *surface = first; surface < end; surface++) {
            put_view(out, &shapes, 12 * (json_int_t)surface->vertex_count, VERTEX_DATA);
            put_view(out, &shapes, 12 * (json_int_t)surface->vertex_count, VERTEX_DATA);
        }
    for (const weft_gltf_surface *surface = first; surface < end; surface++)
        put_view(out, &topology, 4 * (json_int_t)surface->corner_count, INDEX_DATA);
    for (const weft_gltf_surface *surface = first; surface < end; surface++)
        if (surface->uvs)
            put_view(out, &topology, 8 * (json_int_t)surface->vertex_count, VERTEX_DATA);
    if (out->targets > 0) write_animation_views(out, shapes);
    close_with(out, "]");
}

/* The caller closes it. */
static void open_accessor(writer *out, int component, const char *type, json_int_t count) {
    open_with(out, "{");
    PUT_MEMBERS(out, "{sI si ss sI}", "bufferView", out->next_view++, "componentType", component,
                "type", type, "count", count);
}

static void put_accessor(writer *out, int component, const char *type, json_int_t count) {
    open_accessor(out, component, type, count);
    close_with(out, "}");
}

static json_t *pack_vector(const float vector[3]) {
    return json_pack("[fff]", (double)vector[0], (double)vector[1], (double)vector[2]);
}

static void write_shape_accessors(writer *out) {
    const weft_gltf *gltf = out->gltf;
    for (int64_t frame = 0; frame < out->frames; frame++)
        for (int32_t s = 0; s < gltf->surface_count; s++) {
            if (out->failed) return;
            const int64_t k = frame * gltf->surface_count + s;
            const json_int_t count = gltf->surfaces[s].vertex_count;
            weft_gltf_bounds bounds = {0};
            if (!weft_spool_read(&gltf->bounds, k * (int64_t)sizeof bounds, &bounds, sizeof bounds))
                out->failed = true;
            open_accessor(out, FLOAT, "VEC3", count);
            PUT_MEMBERS(out, "{so so}", "min", pack_vector(bounds.low), "max",
                        pack_vector(bounds.high));
            close_with(out, "}");
            put_accessor(out, FLOAT, "VEC3", count);
        }
}

static void write_animation_accessors(writer *out) {
    open_accessor(out, FLOAT, "SCALAR", out->frames);
    PUT_MEMBERS(out, "{s[f] s[f]}", "min", 0.0, "max", (double)out->gltf->last_time);
    close_with(out, "}");
    if (weft_gltf_is_sparse(out->frames))
        PUT_ITEM(out, "{si ss sI s{sI s{sI si} s{sI}}}", "componentType", FLOAT, "type", "SCALAR",
                 "count", out->frames * out->targets, "sparse", "count", out->targets, "indices",
                 "bufferView", out->next_view, "componentType", UNSIGNED_INT, "values",
                 "bufferView", out->next_view + 1);
    else
        put_accessor(out, FLOAT, "SCALAR", out->frames * out->targets);
}

static void write_accessors(writer *out) {
    const weft_gltf_surface *first = out->gltf->surfaces, *end = first + out->gltf->surface_count;
    open_with(out, "\"accessors\":[");
    write_shape_accessors(out);
    for (const weft_gltf_surface *surface = first; surface < end; surface++)
        put_accessor(out, UNSIGNED_INT, "SCALAR", surface->corner_count);
    for (const weft_gltf_surface *surface = first; surface < end; surface++)
        if (surface->uvs) put_accessor(out, FLOAT, "VEC2", surface->vertex_count);
    if (out->targets > 0) write_animation_accessors(out);
    close_with(out, "]");
}

static void put_shape(writer *out, json_int_t frame, int32_t surface, size_t flags) {
    const json_int_t positions = shape_accessor(out, frame, surface);
    put(out, json_pack("{sI sI}", "POSITION", positions, "NORMAL", positions + 1), flags);
}

static json_t *name_of(const weft_gltf_surface *surface) {
    return json_sprintf("cloth%d", surface->number);
}

/* A channel of a cloth's colour, taken from sRGB to linear light. */
static double base_color(const weft_look *look, int32_t channel) {
    if (!look->has_color) return 0.8;
    const double value = look->color[channel];
    return value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
}

static void write_materials(writer *out) {
    open_with(out, "\"materials\":[");
    for (int32_t s = 0; s < out->gltf->surface_count; s++) {
        const weft_gltf_surface *surface = &out->gltf->surfaces[s];
        const weft_look *look = &surface->look;
        PUT_ITEM(out, "{so sb s{s[ffff] sf sf}}", "name", name_of(surface), "doubleSided", true,
                 "pbrMetallicRoughness", "baseColorFactor", base_color(look, 0),
                 base_color(look, 1), base_color(look, 2), 1.0, "metallicFactor", 0.0,
                 "roughnessFactor", 0.9);
    }
    close_with(out, "]");
}

static void write_meshes(writer *out) {
    json_int_t uv_accessor = first_uv_accessor(out);
    open_with(out, "\"meshes\":[");
    for (int32_t s = 0; s < out->gltf->surface_count; s++) {
        const weft_gltf_surface *surface = &out->gltf->surfaces[s];
        open_with(out, "{");
        PUT_MEMBERS(out, "{so}", "name", name_of(surface));
        open_with(out, "\"primitives\":[{\"attributes\":{");
        put_shape(out, 0, s, JSON_EMBED);
        if (surface->uvs) PUT_MEMBERS(out, "{sI}", "TEXCOORD_0", uv_accessor++);
        close_with(out, "}");
        PUT_MEMBERS(out, "{sI si}", "indices", corner_accessor(out, s), "material", s);
        if (out->targets > 0) open_with(out, "\"targets\":[");
        for (json_int_t frame = 1; frame < out->frames; frame++) put_shape(out, frame, s, 0);
        close_with(out, out->targets > 0 ? "]}]}" : "}]}");
    }
    close_with(out, "]");
}

/* A node for each surface. They all follow the same weights. */
static void write_scene(writer *out) {
    json_t *nodes = json_array(), *roots = json_array(), *channels = json_array();
    for (int32_t s = 0; s < out->gltf->surface_count; s++) {
        json_t *name = name_of(&out->gltf->surfaces[s]);
        if (json_array_append_new(nodes, json_pack("{so si}", "name", name, "mesh", s)) ||
            json_array_append_new(roots, json_integer(s)) ||
            json_array_append_new(channels, json_pack("{si s{si ss}}", "sampler", 0, "target",
                                                      "node", s, "path", "weights")))
            out->failed = true;
    }
    PUT_MEMBERS(out, "{si s[{so}] so}", "scene", 0, "scenes", "nodes", roots, "nodes", nodes);
    if (out->targets > 0)
        PUT_MEMBERS(out, "{s[{ss sO s[{sI sI ss}]}]}", "animations", "name", "simulation",
                    "channels", channels, "samplers", "input", time_accessor(out), "output",
                    time_accessor(out) + 1, "interpolation", "LINEAR");
    json_decref(channels);
}

int64_t weft_gltf_buffer_bytes(const weft_gltf *gltf, int64_t frames, bool sparse) {
    const int64_t weights = (sparse ? 8 : 4 * frames) * (frames - 1);
    const int64_t animation = frames > 1 ? 4 * frames + weights : 0;
    return gltf->corner_bytes + gltf->uv_bytes + frames * gltf->frame_bytes + animation;
}

int64_t weft_gltf_most_json_bytes(const weft_gltf *gltf, int64_t frames) {
    return 2048 + (1024 + 512 * frames) * gltf->surface_count;
}

bool weft_gltf_write_json(const weft_gltf *gltf, int64_t frames, FILE *file) {
    writer out = {gltf, frames, frames - 1, .file = file};
    open_with(&out, "{");
    PUT_MEMBERS(&out, "{s{ss ss}}", "asset", "version", "2.0", "generator", "Weft");
    write_scene(&out);
    write_materials(&out);
    write_meshes(&out);
    write_accessors(&out);
    write_views(&out);
    PUT_MEMBERS(&out, "{s[{sI}]}", "buffers", "byteLength",
                (json_int_t)weft_gltf_buffer_bytes(gltf, frames, weft_gltf_is_sparse(frames)));
    close_with(&out, "}");
    return !out.failed;
}
