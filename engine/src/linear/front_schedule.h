/* Dividing a tree of fronts among threads. The lower part falls into subtrees, each the work of one
 * thread; the fronts above them are shared, a group of rows at a time. Every number is computed by
 * the same operations however the work is divided. */
#ifndef WEFT_LINEAR_FRONT_SCHEDULE_H
#define WEFT_LINEAR_FRONT_SCHEDULE_H

#include "linear/fronts.h"

/* The fronts from `first` to `root`: a subtree, or one shared front or one group of it. */
typedef struct weft_front_task {
    int32_t first, root, group;
    int32_t depth; /* of a shared front; subtrees count as deepest */
    double cost;
} weft_front_task;

/* In both lists a task needs only tasks before it. */
typedef struct weft_front_schedule {
    weft_front_task *factor_tasks, *sweep_tasks;
    int32_t factor_count, sweep_count;
} weft_front_schedule;

/* Completes `plan`, which has what weft_plan_fronts needs, and schedules it. False without
 * memory. */
bool weft_schedule_fronts(weft_front_schedule *schedule, weft_front_plan *plan, weft_arena *arena,
                          const weft_pattern *pattern, int32_t threads);

#endif
