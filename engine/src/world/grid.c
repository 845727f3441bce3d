/* Builds a rectangular cloth. */
#include "world/cloth.h"

#include "core/validate.h"
#include "model/rest_shape.h"
#include "world/tables.h"

/* From particle (i + from_i, j) to (i + to_i, j + to_j). */
static const struct grid_spring {
    int32_t from_i, to_i, to_j;
    weft_spring_role role;
} GRID_SPRINGS[] = {
    {0, 1, 0, WEFT_STRUCTURAL}, {0, 0, 1, WEFT_STRUCTURAL}, {0, 1, 1, WEFT_SHEAR},
    {1, 0, 1, WEFT_SHEAR},      {0, 2, 0, WEFT_BEND},       {0, 0, 2, WEFT_BEND},
};

/* The offset of particle (i, j) from particle (0, 0). */
static vec3 offset_of(const weft_grid *grid, int32_t i, int32_t j) {
    const double du = grid->extent[0] / (grid->count[0] - 1);
    const double dv = grid->extent[1] / (grid->count[1] - 1);
    return vec3_add_scaled(vec3_scale(i * du, vec3_unit(vec3_from(grid->u))), j * dv,
                           vec3_unit(vec3_from(grid->v)));
}

static weft_status axes_span(const weft_world *world, const void *self, weft_error *error) {
    (void)world;
    const weft_grid *grid = self;
    const vec3 u = vec3_unit(vec3_from(grid->u)), v = vec3_unit(vec3_from(grid->v));
    if (vec3_length(vec3_cross(u, v)) > 1e-9) return WEFT_OK;
    return WEFT_FAIL(error, WEFT_BAD_INPUT, "a grid's u and v must be neither zero nor parallel");
}

static const weft_field GRID[] = {
    {WEFT_MEMBER(weft_grid, count), "count", "", WEFT_FROM(2, INFINITY), 0,
     "The particles along u and v.", WEFT_ON_GPU},
    {WEFT_MEMBER(weft_grid, extent), "size", "m", WEFT_POSITIVE, 0, "The lengths along u and v.",
     WEFT_ON_GPU},
    {WEFT_MEMBER(weft_grid, origin), "origin", "m", WEFT_ANY, 0, "Where particle 0 starts.",
     WEFT_VECTOR | WEFT_ON_GPU},
    {WEFT_MEMBER(weft_grid, u), "u", "", WEFT_ANY, 0, "The direction of the warp, of any length.",
     WEFT_VECTOR | WEFT_ON_GPU, .rule = axes_span},
    {WEFT_MEMBER(weft_grid, v), "v", "", WEFT_ANY, 0, "The direction of the weft, of any length.",
     WEFT_VECTOR | WEFT_ON_GPU, .rule = axes_span},
    {WEFT_MEMBER(weft_grid, velocity), "velocity", "m/s", WEFT_ANY,
     .traits = WEFT_VECTOR | WEFT_NO_KEY | WEFT_ON_GPU},
};
const weft_table weft_grid_table = {WEFT_TABLE(weft_grid, WEFT_GRID_INIT, GRID)};

static void add_particles(weft_world *world, const weft_grid *grid, double cell_mass) {
    weft_particle particle = WEFT_PARTICLE_INIT;
    vec3_store(particle.velocity, 1, vec3_from(grid->velocity));
    for (int32_t j = 0; j < grid->count[1]; j++)
        for (int32_t i = 0; i < grid->count[0]; i++) {
            vec3_store(particle.position, 1,
                       vec3_add(vec3_from(grid->origin), offset_of(grid, i, j)));
            const bool ends_row = i == 0 || i == grid->count[0] - 1;
            const bool ends_column = j == 0 || j == grid->count[1] - 1;
            particle.mass = cell_mass * (ends_row ? 0.5 : 1) * (ends_column ? 0.5 : 1);
            weft_append_particle(world, &particle);
        }
}

/* Springs of one kind get the very same rest length, so that their packets share constants. */
static void add_springs(weft_model *model, const weft_grid *grid, int32_t first) {
    const int32_t width = grid->count[0], height = grid->count[1];
    for (size_t k = 0; k < WEFT_COUNT_OF(GRID_SPRINGS); k++) {
        const struct grid_spring kind = GRID_SPRINGS[k];
        const double rest = vec3_length(offset_of(grid, kind.to_i - kind.from_i, kind.to_j));
        for (int32_t j = 0; j + kind.to_j < height; j++)
            for (int32_t i = 0; i + kind.from_i + kind.to_i < width; i++) {
                const int32_t corner = first + j * width + i;
                model->springs[model->spring_count++] = (weft_spring_record){
                    .ends = {corner + kind.from_i, corner + kind.to_j * width + kind.to_i},
                    .rest = rest,
                    .role = kind.role};
            }
    }
}

static void write_surface(const weft_grid *grid, int32_t *triangles, float *uvs) {
    static const int32_t corners[6][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};
    const int32_t width = grid->count[0], height = grid->count[1];
    for (int32_t j = 0; j + 1 < height; j++)
        for (int32_t i = 0; i + 1 < width; i++)
            for (int32_t c = 0; c < 6; c++) {
                *triangles++ = (j + corners[c][1]) * width + i + corners[c][0];
                *uvs++ = (float)(i + corners[c][0]) / (float)(width - 1);
                *uvs++ = (float)(j + corners[c][1]) / (float)(height - 1);
            }
}

static bool draft_quads(const weft_grid *grid, weft_arena *scratch, weft_mesh *mesh) {
    const int32_t width = grid->count[0], height = grid->count[1];
    const int32_t count = width * height, cells = (width - 1) * (height - 1);
    double *positions = WEFT_NEW(scratch, double, 3 * (size_t)count);
    double *uvs = WEFT_NEW(scratch, double, 2 * (size_t)count);
    int32_t *sizes = WEFT_NEW(scratch, int32_t, cells);
    int32_t *corners = WEFT_NEW(scratch, int32_t, 4 * (size_t)cells);
    if (scratch->failed) return false;
    *mesh = (weft_mesh)WEFT_MESH_INIT;
    mesh->vertex_count = mesh->uv_count = count;
    mesh->face_count = cells;
    mesh->positions = positions;
    mesh->uvs = uvs;
    mesh->face_sizes = sizes;
    mesh->corners = mesh->corner_uvs = corners;
    vec3_store(mesh->velocity, 1, vec3_from(grid->velocity));
    for (int32_t k = 0; k < count; k++, positions += 3) {
        const int32_t i = k % width, j = k / width, quad[] = {k, k + 1, k + width + 1, k + width};
        vec3_store(positions, 1, vec3_add(vec3_from(grid->origin), offset_of(grid, i, j)));
        *uvs++ = i / (width - 1.0);
        *uvs++ = j / (height - 1.0);
        if (i + 1 == width || j + 1 == height) continue;
        *sizes++ = 4;
        for (int32_t c = 0; c < 4; c++) *corners++ = quad[c];
    }
    return true;
}

static bool draft_surface(const weft_grid *grid, weft_arena *scratch, weft_cloth_record *cloth) {
    if (!draft_quads(grid, scratch, &cloth->mesh)) return false;
    const int32_t count = cloth->mesh.vertex_count, triangle_count = 2 * cloth->mesh.face_count;
    int32_t *triangles = WEFT_NEW(scratch, int32_t, 3 * (size_t)triangle_count);
    float *uvs = WEFT_NEW(scratch, float, 6 * (size_t)triangle_count);
    if (scratch->failed) return false;
    write_surface(grid, triangles, uvs);
    cloth->view = (weft_cloth){.size = sizeof cloth->view,
                               .particle_count = count,
                               .triangle_count = triangle_count,
                               .triangles = triangles,
                               .uvs = uvs,
                               .rest_positions = cloth->mesh.positions,
                               .mesh_uvs = uvs};
    cloth->densities = weft_find_densities(cloth, scratch);
    cloth->view.rest_lengths = weft_find_rest_lengths(cloth, scratch);
    return !scratch->failed &&
           weft_find_edges(&cloth->edges, scratch, count, triangles, triangle_count);
}

static weft_status add_grid(weft_world *world, const weft_grid *grid, const weft_material *material,
                            weft_arena *scratch, weft_error *error) {
    weft_model *model = &world->model;
    weft_cloth_record cloth = {.grid = *grid, .is_grid = true};
    WEFT_TRY(weft_read_material(world, material, scratch, &cloth.material, error));
    const int64_t count = (int64_t)grid->count[0] * grid->count[1];
    WEFT_TRY(weft_reserve_cloth(world, count, error));
    if (!draft_surface(grid, scratch, &cloth)) return WEFT_OUT_OF_MEMORY(error);
    const double cell_mass =
        cloth.densities[0] * vec3_length(vec3_cross(offset_of(grid, 1, 0), offset_of(grid, 0, 1)));
    WEFT_TRY(weft_require_positive("the mass of a cell", cell_mass, error));
    const bool has_springs = cloth.material.fabric_count == 0;
    WEFT_TRY(weft_keep_cloth(
        world, &cloth, has_springs ? (int64_t)WEFT_COUNT_OF(GRID_SPRINGS) * count : 0, error));
    if (has_springs) add_springs(model, grid, model->particle_count);
    add_particles(world, grid, cell_mass);
    weft_finish_cloth(world);
    return WEFT_OK;
}

weft_status weft_world_add_grid(weft_world *world, const weft_grid *grid,
                                const weft_material *material, weft_error *error) {
    weft_grid own = WEFT_GRID_INIT;
    weft_arena scratch = {0};
    WEFT_TRY(weft_read_fields(&weft_grid_table, world, grid, &own, error));
    const weft_status status = add_grid(world, &own, material, &scratch, error);
    weft_arena_release(&scratch);
    return status;
}
