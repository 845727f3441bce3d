/* Small scenes that every platform runs. Each is one sheet of `side` x `side` particles. */
#ifndef WEFT_TESTS_PLATFORMS_SCENES_H
#define WEFT_TESTS_PLATFORMS_SCENES_H

#include <weft/weft.h>

typedef struct scene {
    const char *name;
    void (*build)(weft_world *world, int32_t side);
    bool has_contact;
    double tolerance; /* m/s: Newton's. What it leaves unsolved depends on the vector path. */
    double agreement; /* m: how far apart two platforms may end */
} scene;

enum { SCENE_COUNT = 3, WIDEST = 29 };

extern const scene scenes[SCENE_COUNT];

/* Ends the program with the message of `last_error`, unless all is well. */
void must(weft_status status);
extern weft_error last_error;

#endif
