/* Builds a cloth from a polygon mesh. */
#include "world/cloth.h"

#include "core/validate.h"
#include "model/chart.h"
#include "model/flat_shape.h"
#include "model/mesh_springs.h"
#include "model/rest_shape.h"
#include "model/seam_edges.h"
#include "model/splits.h"
#include "world/tables.h"

#include <stdio.h>
#include <string.h>

/* With more, the corners of its triangles might not fit 32 bits. */
enum { MOST_CORNERS = 1 << 28 };

/* m: further out, the squares of areas would overflow. */
static const double FARTHEST = 1e50;

/* Cloth that is worn or crumpled has an area within this factor of that of its flat shape. */
static const double MOST_AREA_RATIO = 2;

static weft_status check_count(const char *name, int32_t count, int32_t most, const void *array,
                               weft_error *error) {
    if (count < 0 || count > most)
        return WEFT_FAIL(error, WEFT_BAD_INPUT, "a mesh can have from 0 to %d %s, not %d", most,
                         name, count);
    if (count == 0 || array) return WEFT_OK;
    return WEFT_FAIL(error, WEFT_BAD_INPUT, "a mesh has %d %s, but no array for them", count, name);
}

static const char *rest_name(int32_t index) {
    static const char *const names[] = {"positions", "uv", NULL};
    return names[index];
}

/* The last rows are for a cloth alone. */
enum { CLOTH_ROWS = 3 };

static const weft_field MESH[] = {
    {WEFT_MEMBER(weft_mesh, scale), "scale", "", WEFT_POSITIVE, 0,
     "Metres for each unit of the mesh.", WEFT_ON_GPU},
    {WEFT_MEMBER(weft_mesh, rotate), "rotate", "°", WEFT_ANY, 0,
     "Turns the scaled mesh about x, then y, then z.", WEFT_ANGLES | WEFT_ON_GPU},
    {WEFT_MEMBER(weft_mesh, translate), "translate", "m", WEFT_ANY, 0, "Shifts the turned mesh.",
     WEFT_VECTOR | WEFT_ANY_Z | WEFT_ON_GPU},
    {WEFT_MEMBER(weft_mesh, weld), "weld", "m", WEFT_ANY, 0,
     "Vertices that are no further apart move as one. Negative for none.", WEFT_ON_GPU},
    {WEFT_MEMBER(weft_mesh, velocity), "velocity", "m/s", WEFT_ANY,
     .traits = WEFT_VECTOR | WEFT_NO_KEY | WEFT_ON_GPU},
    {WEFT_MEMBER(weft_mesh, rest), "rest", "", WEFT_FROM(WEFT_REST_POSITIONS, WEFT_REST_UV), 0,
     "The rest shape is that of its positions, or of its flat UVs.", WEFT_ON_GPU,
     .choice = rest_name},
    {WEFT_MEMBER(weft_mesh, uv_scale), "uv_scale", "", WEFT_POSITIVE, 0,
     "Metres for each UV unit of a rest shape. Auto matches the mesh's area.",
     WEFT_OR_AUTO | WEFT_ON_GPU},
    {WEFT_MEMBER(weft_mesh, grain), "grain", "°", WEFT_ANY, 0,
     "The direction of the warp, from u toward v.", WEFT_ON_GPU},
};
const weft_table weft_mesh_table = {WEFT_TABLE(weft_mesh, WEFT_MESH_INIT, MESH)};
const weft_table weft_collider_mesh_table = {.type = "weft_mesh",
                                             .size = sizeof(weft_mesh),
                                             .defaults = &(const weft_mesh)WEFT_MESH_INIT,
                                             .rows = MESH,
                                             .count = WEFT_COUNT_OF(MESH) - CLOTH_ROWS};

static weft_status check_numbers(const weft_mesh *mesh, weft_error *error) {
    WEFT_TRY(weft_check_fields(&weft_mesh_table, NULL, mesh, NULL, error));
    for (int32_t i = 0; i < 3 * mesh->vertex_count; i++)
        if (!(fabs(mesh->scale * mesh->positions[i]) + fabs(mesh->translate[i % 3]) < FARTHEST))
            return WEFT_FAIL(error, WEFT_BAD_INPUT, "vertex %d is not at a finite place", i / 3);
    for (int32_t i = 0; i < 2 * mesh->uv_count; i++)
        if (!(fmax(mesh->uv_scale, 1) * fabs(mesh->uvs[i]) < 1e30))
            return WEFT_FAIL(error, WEFT_BAD_INPUT, "UV %d is not finite", i / 2);
    return WEFT_OK;
}

static weft_status check_corner(const weft_mesh *mesh, int32_t face, int32_t corner,
                                weft_error *error) {
    const int32_t vertex = mesh->corners[corner],
                  uv = mesh->corner_uvs ? mesh->corner_uvs[corner] : -1;
    if (vertex < 0 || vertex >= mesh->vertex_count)
        return WEFT_FAIL(error, WEFT_BAD_INPUT,
                         "face %d has vertex %d, but the mesh has %d vertices", face, vertex,
                         mesh->vertex_count);
    if (uv == -1 && mesh->rest == WEFT_REST_UV)
        return WEFT_FAIL(error, WEFT_BAD_INPUT,
                         "'rest: uv' needs UVs on every face, but face %d (from 0) has none; "
                         "export the mesh with its UVs",
                         face);
    if (uv >= -1 && uv < mesh->uv_count) return WEFT_OK;
    return WEFT_FAIL(error, WEFT_BAD_INPUT, "face %d has UV %d, but the mesh has %d UVs", face, uv,
                     mesh->uv_count);
}

static weft_status read_mesh(const weft_mesh *from, weft_mesh *mesh, weft_error *error) {
    *mesh = (weft_mesh)WEFT_MESH_INIT;
    WEFT_TRY(weft_read_sized(mesh, from, "weft_mesh", error));
    if (mesh->uv_scale == 0) mesh->uv_scale = 1;
    WEFT_TRY(
        check_count("vertices", mesh->vertex_count, WEFT_MAX_PARTICLES, mesh->positions, error));
    WEFT_TRY(check_count("faces", mesh->face_count, MOST_CORNERS / 3, mesh->corners, error));
    WEFT_TRY(check_count("UVs", mesh->uv_count, MOST_CORNERS, mesh->uvs, error));
    WEFT_TRY(check_numbers(mesh, error));
    for (int32_t face = 0, corner = 0; face < mesh->face_count; face++) {
        const int32_t size = weft_face_size(mesh, face);
        if (size < 3)
            return WEFT_FAIL(error, WEFT_BAD_INPUT, "face %d needs at least 3 corners, not %d",
                             face, size);
        if (size > MOST_CORNERS - corner)
            return WEFT_FAIL(error, WEFT_BAD_INPUT, "a mesh can have at most %d corners",
                             MOST_CORNERS);
        for (int32_t k = 0; k < size; k++) WEFT_TRY(check_corner(mesh, face, corner++, error));
    }
    return WEFT_OK;
}

static weft_status check_face_fabrics(const weft_mesh *mesh, int32_t fabric_count,
                                      weft_error *error) {
    for (int32_t face = 0; mesh->face_fabrics && fabric_count > 0 && face < mesh->face_count;
         face++)
        if (mesh->face_fabrics[face] < 0 || mesh->face_fabrics[face] >= fabric_count)
            return WEFT_FAIL(error, WEFT_BAD_INPUT,
                             "face %d has fabric %d, but the material has %d", face,
                             mesh->face_fabrics[face], fabric_count);
    return WEFT_OK;
}

static weft_status check_stitches(const weft_mesh *mesh, weft_error *error) {
    WEFT_TRY(
        check_count("stitches", mesh->stitch_count, WEFT_MAX_PARTICLES, mesh->stitches, error));
    for (int32_t i = 0; i < mesh->stitch_count; i++) {
        const weft_stitch *stitch = &mesh->stitches[i];
        const int32_t vertices[] = {stitch->vertex, stitch->between[0], stitch->between[1]};
        for (int32_t k = 0; k < 3; k++)
            if (vertices[k] < 0 || vertices[k] >= mesh->vertex_count)
                return WEFT_FAIL(error, WEFT_BAD_INPUT,
                                 "stitch %d has vertex %d, but the mesh has %d vertices", i,
                                 vertices[k], mesh->vertex_count);
        if (!(stitch->along >= 0 && stitch->along <= 1))
            return WEFT_FAIL(
                error, WEFT_BAD_INPUT,
                "cannot sew vertex %d at %.9g of the way from %d to %d: that must be from 0 to 1",
                vertices[0], stitch->along, vertices[1], vertices[2]);
    }
    return WEFT_OK;
}

weft_status weft_inspect_mesh(const weft_mesh *mesh, weft_mesh_report *report, weft_error *error) {
    weft_mesh own;
    weft_surface surface;
    weft_arena scratch = {0};
    WEFT_TRY(read_mesh(mesh, &own, error));
    WEFT_TRY(check_stitches(&own, error));
    const bool done = weft_surface_create(&surface, &scratch, &own) &&
                      weft_count_split_edges(&surface, &scratch, &own);
    weft_arena_release(&scratch);
    if (!done) return WEFT_OUT_OF_MEMORY(error);
    return weft_write_sized(report, &surface.report, "weft_mesh_report", error);
}

/* A mesh that was turned into the plane misses it by rounding. */
static weft_status press_flat(const weft_surface *surface, weft_error *error) {
    for (int32_t i = 0; i < surface->vertex_count; i++) {
        if (fabs(surface->points[i].z) > 1e-12 * weft_surface_size(surface))
            return WEFT_FAIL(error, WEFT_BAD_INPUT,
                             "vertex %d must have z = 0 in a 2D world, not %g", i,
                             surface->points[i].z);
        surface->points[i].z = 0;
    }
    return WEFT_OK;
}

/* Where each vertex starts. */
static weft_status find_start(const weft_surface *s, const weft_mesh *mesh, int32_t dimensions,
                              vec3 *start, weft_error *error) {
    for (int32_t i = 0; i < s->vertex_count; i++) {
        start[i] =
            mesh->start ? vec3_from(mesh->start + 3 * (ptrdiff_t)s->leaders[i]) : s->points[i];
        if (mesh->start && !(vec3_length(start[i]) < FARTHEST))
            return WEFT_FAIL(error, WEFT_BAD_INPUT, "vertex %d does not start at a finite place",
                             i);
        if (dimensions == 2 && start[i].z != 0)
            return WEFT_FAIL(error, WEFT_BAD_INPUT,
                             "vertex %d must start at z = 0 in a 2D world, not %g", i, start[i].z);
    }
    return WEFT_OK;
}

static weft_status draft_seams(weft_cloth_record *cloth, weft_arena *scratch,
                               const weft_surface *surface, const weft_stitch_list *stitches,
                               const vec3 *start, weft_error *error) {
    if (stitches->count == 0 && stitches->stray_count == 0) return WEFT_OK;
    if (stitches->stray_count == cloth->mesh.stitch_count)
        return WEFT_FAIL(error, WEFT_BAD_INPUT,
                         "there is nothing to sew: every stitch lies along the edge of a face, or "
                         "joins vertices of no face");
    double *gaps = WEFT_NEW(scratch, double, stitches->count);
    if (!gaps || !weft_find_seam_edges(cloth, scratch, surface, stitches))
        return WEFT_OUT_OF_MEMORY(error);
    for (int32_t i = 0; i < stitches->count; i++)
        gaps[i] = weft_stitch_gap(&stitches->items[i], start);
    cloth->stitches = stitches->items;
    cloth->stitch_count = stitches->count;
    cloth->stitch_gaps = gaps;
    cloth->tucks = stitches->is_tuck;
    return WEFT_OK;
}

static bool draft_cloth(weft_cloth_record *cloth, weft_arena *scratch, const weft_surface *s) {
    const int32_t *face_fabrics =
        cloth->material.fabric_count > 0 ? cloth->mesh.face_fabrics : NULL;
    float *uvs = WEFT_NEW(scratch, float, 6 * (size_t)s->triangle_count);
    int32_t *fabrics = WEFT_NEW(scratch, int32_t, s->triangle_count);
    float *mesh_uvs =
        cloth->mesh.corner_uvs ? WEFT_NEW(scratch, float, 6 * (size_t)s->triangle_count) : NULL;
    if (scratch->failed) return false;
    weft_write_grain(s, &cloth->mesh, uvs);
    if (mesh_uvs) weft_write_mesh_uvs(s, &cloth->mesh, mesh_uvs);
    for (int32_t t = 0; t < s->triangle_count; t++) {
        fabrics[t] = face_fabrics ? face_fabrics[s->faces[t]] : 0;
        if (s->thin[t]) fabrics[t] = -1;
    }
    cloth->view = (weft_cloth){.size = sizeof cloth->view,
                               .particle_count = s->vertex_count,
                               .triangle_count = s->triangle_count,
                               .triangles = s->triangles,
                               .uvs = uvs,
                               .rest_positions = (const double *)s->points,
                               .mesh_uvs = mesh_uvs};
    cloth->edges = s->edges;
    cloth->flat_corners = s->flat_corners;
    cloth->view.rest_lengths = weft_find_rest_lengths(cloth, scratch);
    if (scratch->failed) return false;
    if (s->flat_corners) cloth->welded_gathers = weft_find_welded_gathers(cloth, scratch);
    cloth->triangle_fabrics = fabrics;
    cloth->is_closed = s->report.boundary_edges == 0;
    cloth->densities = weft_find_densities(cloth, scratch);
    return !scratch->failed;
}

/* A vertex has a third of each triangle around it, or with none a tenth of the mean share. */
static weft_status find_masses(const weft_cloth_record *cloth, const weft_surface *s,
                               double *masses, weft_error *error) {
    const int32_t leaders = s->vertex_count - s->report.unused_vertices - s->report.welded_vertices;
    for (int32_t c = 0; c < 3 * s->triangle_count; c++)
        if (!s->thin[c / 3]) masses[s->triangles[c]] += weft_rest_area(cloth, c / 3) / 3;
    for (int32_t i = 0; i < s->vertex_count; i++) {
        if (masses[i] == 0) masses[i] = 0.1 * s->report.area / leaders;
        masses[i] *= cloth->densities[i];
        WEFT_TRY(weft_require_positive("the mass of a vertex", masses[i], error));
    }
    return WEFT_OK;
}

static void add_particles(weft_world *world, const weft_surface *s, const vec3 *start,
                          const double *masses, const double velocity[3]) {
    weft_particle_record *records = world->model.particles + world->model.particle_count;
    weft_particle particle = WEFT_PARTICLE_INIT;
    for (int32_t i = 0; i < s->vertex_count; i++) {
        vec3_store(particle.position, 1, start[i]);
        vec3_store(particle.velocity, 1, s->used[i] ? vec3_from(velocity) : (vec3){0});
        particle.mass = masses[i];
        particle.fixed = !s->used[i];
        weft_append_particle(world, &particle);
        records[i].unused = !s->used[i];
        records[i].behind_leader = i - s->leaders[i];
        if (s->leaders[i] == i) continue;
        weft_particle_record *leader = &records[s->leaders[i]];
        records[i].next_follower = leader->next_follower;
        leader->next_follower = records[i].behind_leader;
        leader->follower_count++;
    }
}

/* Returns how many there are. */
static int32_t mark_sewn_points(weft_particle_record *records, const weft_stitch_list *stitches) {
    int32_t count = 0;
    for (int32_t i = 0; i < stitches->count; i++) {
        const weft_stitch *stitch = &stitches->items[i];
        const int32_t vertices[] = {stitch->vertex, stitch->between[0], stitch->between[1]};
        for (int32_t k = 0; k < 3; k++) {
            weft_particle_record *record = &records[vertices[k]];
            if (record->unused && !record->is_sewn_point) count++;
            record->is_sewn_point = record->unused;
        }
    }
    return count;
}

static void warn_of_faults(const weft_world *world, const weft_mesh_report *report,
                           int32_t stray_stitches) {
    const struct {
        int32_t count;
        const char *one, *many, *remedy;
    } faults[] = {
        {(int32_t)report->split_edges, "split edge", "split edges",
         "it comes apart there; 'weld: 1e-5' joins it"},
        {report->thin_triangles, "zero-area triangle", "zero-area triangles", "held by springs"},
        {report->duplicate_faces, "duplicate face", "duplicate faces", "dropped"},
        {report->non_manifold_edges, "non-manifold edge", "non-manifold edges",
         "a third face hangs freely"},
        {report->flipped_faces, "face wound the wrong way", "faces wound the wrong way",
         "turned over"},
        {report->unused_vertices, "unused vertex", "unused vertices", "left in place"},
        {stray_stitches, "stitch along an edge or between unused vertices",
         "stitches along edges or between unused vertices", "dropped"},
    };
    char text[400] = "";
    for (size_t i = 0; i < WEFT_COUNT_OF(faults); i++) {
        const size_t length = strlen(text);
        if (faults[i].count == 0) continue;
        snprintf(text + length, sizeof text - length, "%s%d %s (%s)", length ? ", " : "",
                 faults[i].count, faults[i].count == 1 ? faults[i].one : faults[i].many,
                 faults[i].remedy);
    }
    if (text[0])
        weft_warn(world, "the mesh of cloth %d has %s", world->model.cloth_count - 1, text);
}

static void doubt_uv_scale(const weft_world *world, const weft_surface *s, const weft_mesh *mesh) {
    if (mesh->rest != WEFT_REST_UV || mesh->uv_scale == WEFT_AUTO || s->report.area == 0) return;
    const double ratio = pow(mesh->uv_scale / s->matching_uv_scale, 2);
    if (fmax(ratio, 1 / ratio) <= MOST_AREA_RATIO) return;
    weft_warn(world,
              "the UVs of cloth %d have %.3g times the area of its mesh; they match with "
              "'uv_scale: %.3g', or 'uv_scale: auto'",
              world->model.cloth_count - 1, ratio, s->matching_uv_scale);
}

static weft_status check_surface(const weft_surface *s, const weft_mesh *mesh, weft_error *error) {
    if (s->bare_face >= 0)
        return WEFT_FAIL(error, WEFT_BAD_INPUT,
                         "'rest: uv' needs UVs with an area, but those of face %d (from 0) have "
                         "none; unwrap it",
                         s->bare_face);
    if (memchr(s->thin, false, s->triangle_count)) return WEFT_OK;
    if (mesh->face_count == 0) return WEFT_FAIL(error, WEFT_BAD_INPUT, "the mesh has no faces");
    if (s->report.welded_vertices == 0 && mesh->weld <= 0)
        return WEFT_FAIL(error, WEFT_BAD_INPUT, "no face of the mesh has any area");
    return WEFT_FAIL(error, WEFT_BAD_INPUT, "no face of the mesh has any area after a weld of %g m",
                     mesh->weld);
}

static weft_status add_mesh(weft_world *world, weft_cloth_record *cloth, weft_arena *scratch,
                            weft_error *error) {
    weft_model *model = &world->model;
    const weft_mesh *mesh = &cloth->mesh;
    weft_surface surface;
    weft_spring_list springs;
    weft_stitch_list stitches;
    WEFT_TRY(weft_require_vector("velocity", mesh->velocity, model->dimensions, error));
    WEFT_TRY(check_face_fabrics(mesh, cloth->material.fabric_count, error));
    WEFT_TRY(check_stitches(mesh, error));
    WEFT_TRY(weft_read_groups(&cloth->mesh, scratch, error));
    WEFT_TRY(weft_reserve_cloth(world, mesh->vertex_count, error));
    if (!weft_surface_create(&surface, scratch, mesh) ||
        !weft_count_split_edges(&surface, scratch, mesh))
        return WEFT_OUT_OF_MEMORY(error);
    WEFT_TRY(check_surface(&surface, mesh, error));
    if (model->dimensions == 2) WEFT_TRY(press_flat(&surface, error));
    double *masses = WEFT_NEW(scratch, double, mesh->vertex_count);
    vec3 *start = WEFT_NEW(scratch, vec3, mesh->vertex_count);
    if (!masses || !start || !draft_cloth(cloth, scratch, &surface) ||
        !weft_list_stitches(&stitches, scratch, &surface, mesh) ||
        !weft_list_mesh_springs(&springs, scratch, &surface, cloth))
        return WEFT_OUT_OF_MEMORY(error);
    WEFT_TRY(find_masses(cloth, &surface, masses, error));
    WEFT_TRY(find_start(&surface, mesh, model->dimensions, start, error));
    WEFT_TRY(draft_seams(cloth, scratch, &surface, &stitches, start, error));
    WEFT_TRY(weft_keep_cloth(world, cloth, springs.count, error));

    for (int32_t i = 0; i < springs.count; i++) {
        for (int32_t end = 0; end < 2; end++) springs.items[i].ends[end] += model->particle_count;
        model->springs[model->spring_count++] = springs.items[i];
    }
    add_particles(world, &surface, start, masses, mesh->velocity);
    surface.report.unused_vertices -=
        mark_sewn_points(model->particles + model->particle_count - mesh->vertex_count, &stitches);
    weft_finish_cloth(world);
    warn_of_faults(world, &surface.report, stitches.stray_count);
    doubt_uv_scale(world, &surface, mesh);
    return WEFT_OK;
}

weft_status weft_world_add_mesh(weft_world *world, const weft_mesh *mesh,
                                const weft_material *material, weft_error *error) {
    weft_cloth_record cloth = {0};
    weft_arena scratch = {0};
    WEFT_TRY(read_mesh(mesh, &cloth.mesh, error));
    weft_status status = weft_read_material(world, material, &scratch, &cloth.material, error);
    if (status == WEFT_OK) status = add_mesh(world, &cloth, &scratch, error);
    weft_arena_release(&scratch);
    return status;
}
