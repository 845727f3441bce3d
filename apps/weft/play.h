/* The recording that `weft render --play` draws: one file, or one for each cloth. */
#ifndef WEFT_APP_PLAY_H
#define WEFT_APP_PLAY_H

#include "options.h"
#include "weft/files.h"

typedef struct play_part {
    weft_replay *replay;
    int32_t first_particle;
} play_part;

typedef struct play {
    play_part *parts;
    int32_t part_count;
    int64_t frame_count; /* to draw */
    double frame_rate;   /* in a unit of the scene's time */
    double last_time;
    double *positions; /* [particle_count][3], of the frame that was read last */
} play;

/* Refuses a recording of another scene, and prints the cause. The world, which has not been
 * stepped, is given the recording's length. Close it after a failure too. */
exit_status play_open(play *recorded, weft_world *world, const options *given);
void play_close(play *recorded);

double play_time(const play *recorded, int64_t frame);
weft_status play_read(play *recorded, int64_t frame, weft_error *error);

#endif
