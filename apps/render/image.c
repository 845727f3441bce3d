#include "render/image.h"

#include "render/failure.h"
#include "weft/weft.h"

#include <errno.h>
#include <stb_image.h>
#include <string.h>
#include <sys/stat.h>

enum { CHANNELS = 4, LARGEST_SIDE = 16384 };

static weft_status decode(const char *path, FILE *file, render_image *image, weft_error *error) {
    if (!stbi_info_from_file(file, &image->width, &image->height, NULL))
        return FAIL(error, WEFT_BAD_INPUT, "%s: this texture is no PNG or JPEG image", path);
    if (image->width > LARGEST_SIDE || image->height > LARGEST_SIDE)
        return FAIL(error, WEFT_BAD_INPUT,
                    "%s: this texture has %d x %d pixels, and a side can have %d", path,
                    image->width, image->height, LARGEST_SIDE);
    image->pixels = stbi_load_from_file(file, &image->width, &image->height, NULL, CHANNELS);
    if (image->pixels) return WEFT_OK;
    return FAIL(error, WEFT_BAD_INPUT, "%s: this texture is damaged or cut short", path);
}

/* So that the hidden colour of a clear pixel does not bleed into its neighbours. */
static void multiply_by_alpha(const render_image *image) {
    for (size_t i = 0; i < (size_t)image->width * image->height; i++) {
        uint8_t *pixel = image->pixels + CHANNELS * i;
        for (int k = 0; k < 3; k++) pixel[k] = (uint8_t)((pixel[k] * pixel[3] + 127) / 255);
    }
}

weft_status image_load(const char *path, render_image *image, weft_error *error) {
    struct stat info;
    if (stat(path, &info) == 0 && !S_ISREG(info.st_mode))
        return FAIL(error, WEFT_BAD_INPUT, "%s: a texture must be a file", path);
    FILE *file = fopen(path, "rbe");
    if (!file)
        return FAIL(error, WEFT_IO_ERROR, "%s: cannot open this texture: %s", path,
                    strerror(errno));
    const weft_status status = decode(path, file, image, error);
    fclose(file);
    if (status == WEFT_OK) multiply_by_alpha(image);
    return status;
}

void image_release(render_image *image) {
    stbi_image_free(image->pixels);
    image->pixels = NULL;
}

weft_status image_check_textures(const weft_world *world, weft_error *error) {
    for (int32_t c = 0; weft_world_dimensions(world) == 3 && c < weft_world_cloth_count(world);
         c++) {
        weft_look look = WEFT_LOOK_INIT;
        weft_world_get_look(world, c, &look, NULL);
        if (!look.texture) continue;
        render_image image;
        const weft_status status = image_load(look.texture, &image, error);
        if (status != WEFT_OK) return status;
        image_release(&image);
    }
    return WEFT_OK;
}
