#include "pictures.h"

#include <fcntl.h>
#include <spawn.h>
#include <stb_image.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

int enter_darkroom(void **state) {
    unsetenv("DISPLAY");
    unsetenv("WAYLAND_DISPLAY");
    setenv("LD_PRELOAD", KEEP_LOADED, true);
    setenv("ASAN_OPTIONS", "verify_asan_link_order=0", true);
    return enter_scratch(state);
}

static bool is_between(const uint8_t pixel[3], uint32_t low, uint32_t high) {
    for (int c = 2; c >= 0; c--, low >>= 8, high >>= 8)
        if (pixel[c] < (low & 255) || pixel[c] > (high & 255)) return false;
    return true;
}

patch find_colors(const char *path, uint32_t low, uint32_t high) {
    patch found = {.left = INT32_MAX};
    uint8_t *pixels = stbi_load(path, &found.width, &found.height, NULL, 3);
    if (!pixels) fail_msg("%s: %s", path, stbi_failure_reason());
    for (int32_t y = 0; pixels && y < found.height; y++)
        for (int32_t x = 0; x < found.width; x++) {
            if (!is_between(pixels + 3 * ((size_t)y * found.width + x), low, high)) continue;
            if (found.count++ == 0) found.top = y;
            if (x < found.left) found.left = x;
            if (x > found.right) found.right = x;
            found.bottom = y;
        }
    stbi_image_free(pixels);
    return found;
}

int32_t count_differences(const char *first, const char *second) {
    int width[2] = {0}, height[2] = {0};
    uint8_t *a = stbi_load(first, &width[0], &height[0], NULL, 3);
    uint8_t *b = stbi_load(second, &width[1], &height[1], NULL, 3);
    assert_true(a && b && width[0] == width[1] && height[0] == height[1]);
    int32_t count = 0;
    for (size_t i = 0; a && b && i < (size_t)width[0] * height[0]; i++)
        count += memcmp(a + 3 * i, b + 3 * i, 3) != 0;
    stbi_image_free(a);
    stbi_image_free(b);
    return count;
}

const char *probe_stream(const char *path, const char *entries) {
    static char answer[256];
    /* clang-format off */
    const char *const arguments[] = {
        "ffprobe", "-v", "error", "-count_frames", "-of", "csv=p=0",
        "-show_entries", entries, "/dev/stdin", NULL};
    /* clang-format on */
    posix_spawn_file_actions_t streams;
    posix_spawn_file_actions_init(&streams);
    posix_spawn_file_actions_addopen(&streams, STDIN_FILENO, path, O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&streams, STDOUT_FILENO, "probe", O_WRONLY | O_CREAT | O_TRUNC,
                                     0600);
    pid_t child = 0;
    const int failure =
        posix_spawnp(&child, "ffprobe", &streams, NULL, (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&streams);
    assert_int_equal(failure, 0);
    int status = -1;
    waitpid(child, &status, 0);
    assert_int_equal(status, 0);
    read_text("probe", answer, sizeof answer);
    return answer;
}

const char *probe_video(const char *path) {
    return probe_stream(path, "stream=width,height,r_frame_rate,nb_read_frames");
}
