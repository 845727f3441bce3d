#include "fit_map.h"

#include "offscreen/headless.h"
#include "offscreen/picture_writer.h"
#include "render/failure.h"
#include "render/png.h"

#include <stdlib.h>
#include <string.h>

enum { VIEWS = 2, VIEW_WIDTH = 720, HEIGHT = 960, ROW_BYTES = 3 * VIEW_WIDTH };

static const double FOV = 0.25, PITCH = 0.1; /* rad */
static const double FILL = 0.82;             /* which leaves room for the legend */

typedef struct fit_map {
    uint8_t view[HEIGHT][ROW_BYTES];
    uint8_t whole[HEIGHT][VIEWS][ROW_BYTES];
} fit_map;

static weft_status draw_views(scene_renderer *renderer, const snapshot *shot, fit_map *map,
                              weft_error *error) {
    render_style style = RENDER_STYLE_INIT;
    style.strain = true;
    style.pins = style.shadows = false;
    style_set_fit(&style, true);
    const box bounds = snapshot_bounds(shot);
    const render_domain domain = domain_around(shot, bounds);
    for (int32_t v = 0; v < VIEWS; v++) {
        render_camera camera = {
            .viewport = {VIEW_WIDTH, HEIGHT, 1}, .yaw = v * M_PI, .pitch = PITCH, .fov = FOV};
        camera_fit(&camera, bounds, FILL);
        const weft_status status =
            renderer_draw(renderer, shot, &domain, &camera, &style, NULL, error);
        if (status != WEFT_OK) return status;
        renderer_read_pixels(renderer, (uint8_t *)map->view);
        for (int32_t row = 0; row < HEIGHT; row++)
            memcpy(map->whole[row][v], map->view[row], ROW_BYTES);
    }
    return WEFT_OK;
}

weft_status draw_fit_map(weft_world *world, const char *path, weft_error *error) {
    if (picture_kind_of(path) != PICTURE_STILL)
        return FAIL(error, WEFT_BAD_INPUT, "%s: a fit map is one picture, whose name ends in .png",
                    path);
    if (weft_world_dimensions(world) != 3 || weft_world_cloth_count(world) == 0)
        return FAIL(error, WEFT_BAD_INPUT, "%s: a fit map needs a cloth in 3D", path);
    fit_map *map = malloc(sizeof *map);
    if (!map) return FAIL_NO_MEMORY(error);
    headless screen = {0};
    snapshot shot = {0};
    weft_status status = headless_open(&screen, error);
    if (status == WEFT_OK) status = snapshot_capture(&shot, world, 1, error);
    if (status == WEFT_OK) status = draw_views(screen.renderer, &shot, map, error);
    if (status == WEFT_OK)
        status = save_png(path, VIEWS * VIEW_WIDTH, HEIGHT, (const uint8_t *)map->whole, error);
    snapshot_release(&shot);
    headless_close(&screen);
    free(map);
    return status;
}
