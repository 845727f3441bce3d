#include "linear/front_schedule.h"

#include <stdlib.h>

static const double SUBTREES_PER_THREAD = 2.5;
static const double SMALLEST_SHARED_COST = 3e6; /* multiply-adds: about 0.1 ms */

/* Deep before shallow and large before small, with the fronts of one depth side by side. */
static int compare_tasks(const void *left, const void *right) {
    const weft_front_task *a = left, *b = right;
    if (a->depth != b->depth) return a->depth > b->depth ? -1 : 1;
    if (a->group != b->group) return a->group < b->group ? -1 : 1;
    if (a->cost != b->cost) return a->cost > b->cost ? -1 : 1;
    return a->root - b->root;
}

/* Describes the subtree under each front, and returns the cost of all. */
static double measure_subtrees(const weft_front_plan *plan, weft_front_task *subtree) {
    const weft_supernode *nodes = plan->elimination.nodes;
    const double size = plan->block_size;
    double total = 0;
    for (int32_t s = 0; s < plan->elimination.node_count; s++) {
        subtree[s].root = s;
        subtree[s].first = nodes[s].first_child < 0 ? s : subtree[nodes[s].first_child].first;
        subtree[s].cost +=
            weft_front_cost(size * nodes[s].pivot_count, size * nodes[s].boundary_count);
        *(nodes[s].parent < 0 ? &total : &subtree[nodes[s].parent].cost) += subtree[s].cost;
    }
    for (int32_t s = plan->elimination.node_count - 1; s >= 0; s--)
        subtree[s].depth = nodes[s].parent < 0 ? 0 : subtree[nodes[s].parent].depth + 1;
    return total;
}

/* Overwrites `subtree` with the sweep's tasks, and counts them. Small whole trees that lie side by
 * side become one task. */
static int32_t choose_tasks(const weft_front_plan *plan, const bool *shared, double limit,
                            weft_front_task *subtree) {
    int32_t count = 0;
    bool after_tree = false;
    for (int32_t s = 0; s < plan->elimination.node_count; s++) {
        const int32_t parent = plan->elimination.nodes[s].parent;
        if (parent >= 0 && !shared[parent]) continue;
        weft_front_task task = subtree[s];
        const bool tree = parent < 0 && !shared[s];
        if (shared[s])
            task.first = s;
        else
            task.depth = INT32_MAX;
        if (tree && after_tree && subtree[count - 1].cost + task.cost <= limit) {
            task.first = subtree[--count].first;
            task.cost += subtree[count].cost;
        }
        subtree[count++] = task;
        after_tree = tree;
    }
    return count;
}

static int32_t factor_tasks_of(const weft_front_plan *plan, weft_front_task task) {
    return plan->fronts[task.root].panel_ready ? plan->fronts[task.root].groups : 1;
}

static bool list_tasks(weft_front_schedule *schedule, const weft_front_plan *plan,
                       weft_arena *arena, const weft_front_task *tasks, int32_t count) {
    *schedule = (weft_front_schedule){.sweep_count = count};
    for (int32_t i = 0; i < count; i++) schedule->factor_count += factor_tasks_of(plan, tasks[i]);
    schedule->sweep_tasks = WEFT_NEW(arena, weft_front_task, count);
    schedule->factor_tasks = WEFT_NEW(arena, weft_front_task, schedule->factor_count);
    if (arena->failed) return false;
    weft_front_task *next = schedule->factor_tasks;
    for (int32_t i = 0; i < count; i++) {
        weft_front_task task = schedule->sweep_tasks[i] = tasks[i];
        for (; task.group < factor_tasks_of(plan, task); task.group++) *next++ = task;
    }
    qsort(schedule->sweep_tasks, count, sizeof *next, compare_tasks);
    qsort(schedule->factor_tasks, schedule->factor_count, sizeof *next, compare_tasks);
    return true;
}

bool weft_schedule_fronts(weft_front_schedule *schedule, weft_front_plan *plan, weft_arena *arena,
                          const weft_pattern *pattern, int32_t threads) {
    const int32_t count = plan->elimination.node_count;
    weft_arena scratch = {0};
    weft_front_task *subtree = WEFT_NEW(&scratch, weft_front_task, count);
    bool *shared = WEFT_NEW(&scratch, bool, count);
    bool done = !scratch.failed;
    if (done) {
        const double share = measure_subtrees(plan, subtree) / (SUBTREES_PER_THREAD * threads);
        const double limit = threads > 1 ? fmax(share, SMALLEST_SHARED_COST) : (double)INFINITY;
        for (int32_t s = 0; s < count; s++) shared[s] = subtree[s].cost > limit;
        done =
            weft_plan_fronts(plan, arena, pattern, shared) &&
            list_tasks(schedule, plan, arena, subtree, choose_tasks(plan, shared, limit, subtree));
    }
    weft_arena_release(&scratch);
    return done;
}
