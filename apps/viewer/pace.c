#include "viewer/pace.h"

#include <math.h>
#include <time.h>

/* Seconds. */
static const double FRAME = 1.0 / 60;
static const double MAX_DEBT = 0.1;
static const double MEASURING_PERIOD = 0.5;

double pace_clock(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

void pace_restart(viewer_pace *pace, double now) {
    *pace = (viewer_pace){.speed = pace->speed, .due = now, .measured_since = now};
}

double pace_frame_length(const viewer_pace *pace, double dt) {
    const double ideal = pace->speed * FRAME;
    return dt > 0 ? dt * fmax(floor(ideal / dt + 1e-9), 1) : ideal;
}

void pace_count_frame(viewer_pace *pace, double length, double now) {
    pace->due = fmax(pace->due + length / pace->speed, now - MAX_DEBT);

    /* A frame that ends early still lasts until the next is due. */
    const double end = fmax(now, pace->due);
    pace->measured_time += length;
    if (end - pace->measured_since < MEASURING_PERIOD) return;
    pace->factor = pace->measured_time / pace->speed / (end - pace->measured_since);
    pace->measured_since = end;
    pace->measured_time = 0;
}
