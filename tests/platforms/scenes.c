#include "scenes.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

weft_error last_error;

void must(weft_status status) {
    if (status == WEFT_OK) return;
    fprintf(stderr, "%s\n", last_error.message);
    exit(EXIT_FAILURE);
}

static void hang_springs(weft_world *world, int32_t side) {
    weft_grid grid = WEFT_GRID_INIT;
    grid.count[0] = grid.count[1] = side;
    const weft_material material = WEFT_MATERIAL_INIT;
    must(weft_world_add_grid(world, &grid, &material, &last_error));
    must(weft_world_set_fixed(world, (const int32_t[]){0, side - 1}, 2, true, &last_error));
}

/* A rippled square of cotton, 0.4 m wide and turned by these degrees. Its shape, and the masses
 * that follow from it, come from the platform's own sines and so differ in their last bits. */
static void add_cotton(weft_world *world, int32_t side, const double rotate[3],
                       bool self_collision) {
    static double positions[WIDEST * WIDEST][3];
    static int32_t corners[WIDEST * WIDEST][6];
    const double pi = 3.14159265358979323846;
    for (int32_t j = 0; j < side; j++)
        for (int32_t i = 0; i < side; i++) {
            const double u = (double)i / (side - 1), v = (double)j / (side - 1);
            const int32_t k = j * side + i;
            positions[k][0] = 0.4 * (u - 0.5);
            positions[k][1] = 0.002 * sin(4 * pi * u) * cos(3 * pi * v);
            positions[k][2] = 0.4 * (v - 0.5);
            const int32_t quad[6] = {k, k + side, k + 1, k + 1, k + side, k + side + 1};
            for (int32_t c = 0; c < 6 && i + 1 < side && j + 1 < side; c++)
                corners[j * (side - 1) + i][c] = quad[c];
        }
    weft_mesh mesh = WEFT_MESH_INIT;
    mesh.vertex_count = side * side;
    mesh.face_count = 2 * (side - 1) * (side - 1);
    mesh.positions = (const double *)positions;
    mesh.corners = (const int32_t *)corners;
    for (int32_t axis = 0; axis < 3; axis++) mesh.rotate[axis] = rotate[axis];
    const weft_fabric cotton = WEFT_FABRIC_INIT;
    weft_material material = WEFT_MATERIAL_INIT;
    material.fabrics = &cotton;
    material.fabric_count = 1;
    material.self_collision = self_collision;
    must(weft_world_add_mesh(world, &mesh, &material, &last_error));
}

static void wave_flag(weft_world *world, int32_t side) {
    add_cotton(world, side, (const double[]){90, 31, 0}, false);
    int32_t edge[WIDEST];
    for (int32_t i = 0; i < side; i++) edge[i] = i;
    weft_motion sway = WEFT_MOTION_INIT;
    sway.kind = WEFT_MOTION_SINE;
    sway.amplitude[0] = 0.02;
    must(weft_world_drive_pins(world, edge, side, &sway, &last_error));
    weft_wind wind = WEFT_WIND_INIT;
    wind.enabled = true;
    wind.velocity[2] = 2;
    wind.gust_strength = 0.3;
    wind.turbulence_strength = 0.2;
    must(weft_world_set_wind(world, &wind, &last_error));
}

/* On a spinning ball, and beside it on a turned plate that rises. */
static void drape_cotton(weft_world *world, int32_t side) {
    add_cotton(world, side, (const double[]){0, 17, 0}, true);
    weft_motion motion = WEFT_MOTION_INIT;
    motion.kind = WEFT_MOTION_SPIN;
    motion.rate = 1;
    weft_collider ball = WEFT_COLLIDER_INIT;
    ball.shape = WEFT_SHAPE_SPHERE;
    ball.point[1] = -0.108;
    ball.motion = &motion;
    must(weft_world_add_collider(world, &ball, &last_error));

    weft_mesh mesh = WEFT_MESH_INIT;
    mesh.vertex_count = 3;
    mesh.face_count = 1;
    mesh.positions = (const double[]){0, 0, 0, 0.1, 0, 0, 0, 0.1, 0};
    mesh.corners = (const int32_t[]){0, 1, 2};
    mesh.rotate[0] = 90;
    mesh.translate[0] = 0.08;
    mesh.translate[1] = -0.008;
    motion.kind = WEFT_MOTION_VELOCITY;
    motion.velocity[1] = 0.05;
    weft_collider plate = WEFT_COLLIDER_INIT;
    plate.shape = WEFT_SHAPE_MESH;
    plate.mesh = &mesh;
    plate.motion = &motion;
    must(weft_world_add_collider(world, &plate, &last_error));
}

const scene scenes[SCENE_COUNT] = {
    {"springs", hang_springs, false, 1e-6, 1e-9},
    {"flag", wave_flag, false, 1e-10, 1e-9},
    {"contact", drape_cotton, true, 1e-4, 1e-6},
};
