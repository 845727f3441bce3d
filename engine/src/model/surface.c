#include "model/surface.h"

#include "model/flat_shape.h"
#include "model/motion.h"
#include "model/polygon.h"
#include "model/sets.h"
#include "model/weld.h"

#include <string.h>

static void place_points(const weft_surface *s, const weft_mesh *mesh) {
    weft_motion_key key = {0};
    memcpy(key.translate, mesh->translate, sizeof key.translate);
    memcpy(key.rotate, mesh->rotate, sizeof key.rotate);
    const weft_motion held = {.kind = WEFT_MOTION_KEYS, .keys = &key, .key_count = 1};
    const weft_pose pose = weft_pose_at(&held, (vec3){0}, 0);
    for (int32_t i = 0; i < s->vertex_count; i++) {
        const vec3 given = vec3_from(mesh->positions + 3 * (ptrdiff_t)i);
        s->points[i] = weft_pose_apply(&pose, vec3_scale(mesh->scale, given));
        s->leaders[i] = i;
    }
}

static bool weld_points(const weft_surface *s, const weft_mesh *mesh, int64_t corner_count) {
    if (mesh->weld < 0) return true;
    for (int64_t c = 0; c < corner_count; c++) s->used[mesh->corners[c]] = true;
    if (!weft_weld(s->points, s->used, s->vertex_count, mesh->weld, s->leaders)) return false;
    for (int32_t i = 0; i < s->vertex_count; i++) {
        s->leaders[i] = weft_root_of(s->leaders, i);
        s->used[i] = false;
    }
    return true;
}

/* The faces by their leaders, without a corner that only repeats the one before it. */
typedef struct outlines {
    int32_t *start;    /* [face + 1] */
    int32_t *vertices; /* [corner] */
    int32_t *sources;  /* [corner] of the mesh */
    vec3 *uvs;         /* [corner of the mesh] if they are the rest shape, or NULL */
} outlines;

static void trace_outlines(const weft_surface *s, const weft_mesh *mesh, const outlines *to) {
    for (int32_t face = 0, first = 0, count = 0; face < mesh->face_count; face++) {
        const int32_t size = weft_face_size(mesh, face);
        for (int32_t k = 0; k < size; k++) {
            const int32_t vertex = s->leaders[mesh->corners[first + k]];
            if (to->uvs) {
                const double *uv = mesh->uvs + 2 * (ptrdiff_t)mesh->corner_uvs[first + k];
                to->uvs[first + k] = (vec3){uv[0], uv[1], 0};
            }
            if (vertex == s->leaders[mesh->corners[first + (k + size - 1) % size]]) continue;
            to->vertices[count] = vertex;
            to->sources[count++] = first + k;
        }
        to->start[face + 1] = count;
        first += size;
    }
}

static void add_line(weft_surface *s, int32_t a, int32_t b) {
    s->report.thin_triangles++;
    if (a == b) return;
    int32_t *ends = s->lines + 2 * (ptrdiff_t)s->line_count++;
    ends[0] = a;
    ends[1] = b;
}

/* `cuts` is scratch for its triangles. */
static bool cut_face(weft_surface *s, const outlines *from, int32_t face, int32_t *cuts) {
    const int32_t size = from->start[face + 1] - from->start[face];
    const int32_t *vertices = from->vertices + from->start[face];
    if (size < 3) {
        add_line(s, size ? vertices[0] : 0, size ? vertices[1] : 0);
        return true;
    }
    if (!(from->uvs ? weft_cut_polygon(from->uvs, from->sources + from->start[face], size, cuts)
                    : weft_cut_polygon(s->points, vertices, size, cuts)))
        return false;
    for (int32_t t = 0; t < size - 2; t++, cuts += 3) {
        const int32_t a = vertices[cuts[0]], b = vertices[cuts[1]], c = vertices[cuts[2]];
        if (a == b || b == c || c == a) {
            add_line(s, a, a == b ? c : b);
            continue;
        }
        for (int32_t k = 0; k < 3; k++) {
            s->triangles[3 * s->triangle_count + k] = vertices[cuts[k]];
            s->sources[3 * s->triangle_count + k] = from->sources[from->start[face] + cuts[k]];
        }
        s->faces[s->triangle_count++] = face;
    }
    return true;
}

/* These are left where a face repeats part of a larger one. */
static bool drop_repeated_triangles(weft_surface *s, bool *repeats) {
    if (!weft_find_repeats((weft_lists){s->triangle_count, s->triangles, NULL, 3}, s->vertex_count,
                           repeats))
        return false;
    int32_t kept = 0;
    for (int32_t t = 0; t < s->triangle_count; t++) {
        if (repeats[t]) continue;
        for (int32_t k = 0; k < 3; k++) {
            s->triangles[3 * kept + k] = s->triangles[3 * t + k];
            s->sources[3 * kept + k] = s->sources[3 * t + k];
        }
        s->faces[kept++] = s->faces[t];
    }
    s->report.duplicate_faces += s->triangle_count - kept;
    s->triangle_count = kept;
    return true;
}

static bool cut_faces(weft_surface *s, weft_arena *arena, const weft_mesh *mesh,
                      int64_t corner_count) {
    const size_t most = corner_count - 2 * (int64_t)mesh->face_count;
    const outlines faces = {
        WEFT_NEW(arena, int32_t, mesh->face_count + 1), WEFT_NEW(arena, int32_t, corner_count),
        WEFT_NEW(arena, int32_t, corner_count),
        mesh->rest == WEFT_REST_UV ? WEFT_NEW(arena, vec3, corner_count) : NULL};
    bool *repeats = WEFT_NEW(arena, bool, most);
    int32_t *cuts = WEFT_NEW(arena, int32_t, 3 * (most - mesh->face_count + 1));
    s->triangles = WEFT_NEW(arena, int32_t, 3 * most);
    s->sources = WEFT_NEW(arena, int32_t, 3 * most);
    s->faces = WEFT_NEW(arena, int32_t, most);
    s->thin = WEFT_NEW(arena, bool, most);
    s->lines = WEFT_NEW(arena, int32_t, 2 * most);
    if (arena->failed) return false;
    trace_outlines(s, mesh, &faces);
    if (!weft_find_repeats((weft_lists){mesh->face_count, faces.vertices, faces.start, 0},
                           s->vertex_count, repeats))
        return false;
    for (int32_t face = 0; face < mesh->face_count; face++)
        if (repeats[face] && faces.start[face + 1] - faces.start[face] >= 3)
            s->report.duplicate_faces++;
        else if (!cut_face(s, &faces, face, cuts))
            return false;
    return drop_repeated_triangles(s, repeats);
}

/* Lists the vertices that something holds, and counts the pieces. `pieces` is scratch for each. */
static void find_pieces(weft_surface *s, int32_t *pieces) {
    for (int32_t i = 0; i < s->vertex_count; i++) pieces[i] = i;
    for (int32_t c = 0; c < 3 * s->triangle_count; c++) {
        s->used[s->triangles[c]] = true;
        weft_unite(pieces, s->triangles[c], s->triangles[c - c % 3]);
    }
    for (int32_t end = 0; end < 2 * s->line_count; end++) {
        s->used[s->lines[end]] = true;
        weft_unite(pieces, s->lines[end], s->lines[end - end % 2]);
    }
    for (int32_t i = 0; i < s->vertex_count; i++) {
        s->used[i] = s->used[s->leaders[i]];
        if (!s->used[i]) s->leaders[i] = i;
        s->points[i] = s->points[s->leaders[i]];
        if (!s->used[i]) s->report.unused_vertices++;
        if (s->leaders[i] != i) s->report.welded_vertices++;
        if (s->used[i] && s->leaders[i] == i && pieces[i] == i) s->report.pieces++;
    }
}

/* Of the used vertices, or of all if none is used. */
static void find_bounds(weft_surface *s) {
    for (int32_t i = 0, seen = 0; i < s->vertex_count; i++) {
        if (!s->used[i] && s->report.pieces > 0) continue;
        const double p[3] = {s->points[i].x, s->points[i].y, s->points[i].z};
        for (int32_t c = 0; c < 3; c++) {
            if (!seen || p[c] < s->report.low[c]) s->report.low[c] = p[c];
            if (!seen || p[c] > s->report.high[c]) s->report.high[c] = p[c];
        }
        seen = true;
    }
}

/* A triangle is thin if it is low beside its own length, or small beside its neighbours, by this
 * share. `reach` is scratch, for the longest edge around each vertex. */
static void find_thin_triangles(const weft_surface *s, double share, double *reach, bool *thin) {
    const double rounding =
        1e-12 * (vec3_length(vec3_from(s->report.low)) + vec3_length(vec3_from(s->report.high)));
    for (int32_t i = 0; i < s->vertex_count; i++) reach[i] = 0;
    for (int32_t c = 0; c < 3 * s->triangle_count; c++) {
        double *around = &reach[s->triangles[c]];
        *around = fmax(*around, weft_facing_length(s, weft_widest_corner(s, c / 3)));
    }
    for (int32_t t = 0; t < s->triangle_count; t++) {
        const double longest = weft_facing_length(s, weft_widest_corner(s, t));
        const vec3 a = weft_surface_corner(s, 3 * t);
        const vec3 normal = vec3_cross(vec3_subtract(weft_surface_corner(s, 3 * t + 1), a),
                                       vec3_subtract(weft_surface_corner(s, 3 * t + 2), a));
        thin[t] = vec3_length(normal) <= longest * fmax(share * longest, rounding);
        for (int32_t c = 3 * t; c < 3 * t + 3; c++)
            thin[t] |= longest < share * reach[s->triangles[c]];
    }
}

/* A sliver is held only by springs, so a drape may have opened it a little. */
static bool find_rest_shape(weft_surface *s, weft_arena *arena, const weft_mesh *mesh) {
    double *reach = WEFT_NEW(arena, double, s->vertex_count);
    bool *looks_thin = WEFT_NEW(arena, bool, s->triangle_count);
    if (arena->failed) return false;
    for (int32_t t = 0; t < s->triangle_count; t++)
        s->report.area += vec3_length(weft_surface_normal(s, t)) / 2;
    if (mesh->rest == WEFT_REST_UV) {
        find_thin_triangles(s, 30 * WEFT_THIN, reach, looks_thin);
        if (!weft_cut_flat(s, arena, mesh)) return false;
    }
    find_thin_triangles(s, WEFT_THIN, reach, s->thin);
    for (int32_t t = s->triangle_count - 1; t >= 0; t--) {
        s->report.thin_triangles += s->thin[t];
        if (s->flat_corners && s->thin[t] && !looks_thin[t]) s->bare_face = s->faces[t];
    }
    return true;
}

bool weft_surface_create(weft_surface *surface, weft_arena *arena, const weft_mesh *mesh) {
    const int32_t count = mesh->vertex_count;
    const int64_t corner_count = weft_count_corners(mesh);
    *surface = (weft_surface){.vertex_count = count,
                              .points = WEFT_NEW(arena, vec3, count),
                              .leaders = WEFT_NEW(arena, int32_t, count),
                              .used = WEFT_NEW(arena, bool, count),
                              .bare_face = -1,
                              .report = WEFT_MESH_REPORT_INIT};
    int32_t *pieces = WEFT_NEW(arena, int32_t, count);
    if (arena->failed) return false;
    place_points(surface, mesh);
    if (!weld_points(surface, mesh, corner_count) || !cut_faces(surface, arena, mesh, corner_count))
        return false;
    surface->report.triangles = surface->triangle_count;
    find_pieces(surface, pieces);
    find_bounds(surface);
    return find_rest_shape(surface, arena, mesh) && weft_orient_surface(surface, arena, mesh);
}
