/* Keeps a simulation in time with the clock. The clock decides when a frame is taken, and never
 * how long it is, so a run gives the same states on any machine. */
#ifndef VIEWER_PACE_H
#define VIEWER_PACE_H

typedef struct viewer_pace {
    double speed;  /* simulated time that should pass in a second */
    double due;    /* when the next frame should start */
    double factor; /* the speed reached lately, over `speed`; 0 until it is known */
    double measured_since, measured_time;
} viewer_pace;

/* Seconds of CLOCK_MONOTONIC. */
double pace_clock(void);

/* Forgets any debt: the next frame is due `now`. */
void pace_restart(viewer_pace *pace, double now);

/* The simulated time of one frame: as many whole steps of `dt` as fit a sixtieth of a second, and
 * at least one. `dt` may be WEFT_AUTO. */
double pace_frame_length(const viewer_pace *pace, double dt);

/* Counts a frame that ended `now`. Later frames make up a short delay, but not a long one. */
void pace_count_frame(viewer_pace *pace, double length, double now);

#endif
