#include "render/texture.h"

#include "render/failure.h"
#include "render/image.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static weft_status upload(render_texture *texture, const char *path, const render_image *image,
                          weft_error *error) {
    texture_release(texture);
    texture->aspect = (double)image->width / image->height;
    glGenTextures(1, &texture->name);
    glBindTexture(GL_TEXTURE_2D, texture->name);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, image->width, image->height, 0, GL_RGBA,
                 GL_UNSIGNED_BYTE, image->pixels);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    glGenerateMipmap(GL_TEXTURE_2D);
    if (glGetError() != GL_NO_ERROR)
        return FAIL(error, WEFT_NO_MEMORY,
                    "%s: the graphics driver cannot hold a texture of %d x %d pixels", path,
                    image->width, image->height);
    texture->path = strdup(path);
    return texture->path ? WEFT_OK : FAIL_NO_MEMORY(error);
}

weft_status texture_update(render_texture *texture, const char *path, weft_error *error) {
    if (!path) {
        texture_release(texture);
        return WEFT_OK;
    }
    struct stat info = {0};
    const bool is_held = texture->path && strcmp(texture->path, path) == 0;
    const bool is_unchanged = stat(path, &info) == 0 &&
                              info.st_mtim.tv_sec == texture->written.tv_sec &&
                              info.st_mtim.tv_nsec == texture->written.tv_nsec;
    if (is_held && is_unchanged) return WEFT_OK;
    render_image image;
    weft_status status = image_load(path, &image, error);
    if (status != WEFT_OK) return is_held ? WEFT_OK : status;
    status = upload(texture, path, &image, error);
    texture->written = info.st_mtim;
    image_release(&image);
    return status;
}

void texture_release(render_texture *texture) {
    glDeleteTextures(1, &texture->name);
    free(texture->path);
    *texture = (render_texture){0};
}
