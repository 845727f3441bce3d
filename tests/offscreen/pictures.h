/* Looking at what `weft render` wrote. */
#ifndef WEFT_TESTS_PICTURES_H
#define WEFT_TESTS_PICTURES_H

#include "cli/program.h"

/* enter_scratch, with no display for the programs that a test starts. */
int enter_darkroom(void **state);

typedef struct patch {
    int32_t width, height; /* of the whole picture */
    int32_t count;
    int32_t left, right, top, bottom; /* the outermost pixels, if there are any */
} patch;

/* The pixels whose channels all lie between those of two colours, given as 0xRRGGBB. */
patch find_colors(const char *path, uint32_t low, uint32_t high);

/* The pixels that differ at all between two pictures of one size. */
int32_t count_differences(const char *first, const char *second);

/* What ffprobe says of a video: "width,height,rate,frames\n". */
const char *probe_video(const char *path);

/* The same for other entries, as -show_entries takes them. */
const char *probe_stream(const char *path, const char *entries);

#endif
