#include "render/dye.h"

#include <math.h>

static const render_color RED = {209, 48, 41, 255}, BLUE = {33, 89, 168, 255};
static const render_color BLACK = {0, 0, 0, 255}, WHITE = {255, 255, 255, 255};

/* Neighbours differ in lightness too, and none is the colliders' grey-green. */
static const render_color HUES[] = {{209, 48, 41, 255},  {40, 104, 196, 255}, {232, 168, 32, 255},
                                    {46, 140, 72, 255},  {134, 74, 176, 255}, {238, 116, 40, 255},
                                    {24, 168, 190, 255}, {222, 92, 152, 255}};
enum { HUE_COUNT = sizeof HUES / sizeof *HUES };

static uint8_t channel(double share) {
    return (uint8_t)lround(255 * share);
}

render_dye dye_of(const weft_look *look, int32_t cloth, int32_t cloth_count) {
    const render_color own = {channel(look->color[0]), channel(look->color[1]),
                              channel(look->color[2]), 255};
    if (look->has_color) return (render_dye){own, own, true};
    if (look->texture) return (render_dye){WHITE, WHITE, true};
    if (cloth_count == 1) return (render_dye){RED, BLUE, false};
    const int32_t round = cloth / HUE_COUNT; /* each is paler */
    const render_color hue = color_mix(HUES[cloth % HUE_COUNT], WHITE, 0.7 * round / (round + 1.0));
    return (render_dye){hue, color_mix(hue, BLACK, 0.2), false};
}
