#include "linear/cholesky.h"

#include "core/vectors.h"
#include "linear/front_schedule.h"

#include <float.h>

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

struct weft_cholesky {
    weft_arena arena;
    weft_thread_pool *pool;
    int32_t rows;
    const weft_front_kernels *kernels;
    weft_front_plan plan;
    weft_front_schedule schedule;
    weft_front_job *jobs; /* [threads] */
    atomic_bool broke_down;
};

/* Fill-in decays with distance until it is subnormal, and x86 is very slow on such numbers. Arm
 * drops them too, to agree. Returns the mode to restore. */
static unsigned flush_subnormals(void) {
#if defined(__x86_64__)
    const unsigned denormals_are_zero = 0x40, mode = _mm_getcsr();
    _mm_setcsr(_MM_MASK_MASK | _MM_FLUSH_ZERO_ON | denormals_are_zero);
    return mode;
#elif defined(__aarch64__)
    const uint64_t flush_to_zero = 1 << 24;
    uint64_t mode = 0;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    __asm__ volatile("msr fpcr, %0" : : "r"(mode | flush_to_zero) : "memory");
    return (unsigned)mode;
#else
    return 0;
#endif
}

static void restore_mode(unsigned mode) {
#if defined(__x86_64__)
    _mm_setcsr(mode);
#elif defined(__aarch64__)
    __asm__ volatile("msr fpcr, %0" : : "r"((uint64_t)mode) : "memory");
#else
    (void)mode;
#endif
}

/* Expanders read up to a vector beyond either end of what they need. */
static void *new_numbers(weft_cholesky *cholesky, size_t count) {
    const size_t margin = WEFT_PACKET * sizeof(double);
    char *block =
        WEFT_NEW(&cholesky->arena, char, count * cholesky->kernels->number_size + 2 * margin);
    return block ? block + margin : NULL;
}

bool weft_cholesky_allocate(weft_cholesky *cholesky) {
    const weft_front_plan *plan = &cholesky->plan;
    const int32_t threads = weft_thread_pool_size(cholesky->pool);
    weft_front_job job = {
        .plan = plan,
        .panels = new_numbers(cholesky, plan->panel_size),
        .vectors = new_numbers(cholesky, plan->vector_size),
        .updates[WEFT_SHARED] = new_numbers(cholesky, plan->update_size[WEFT_SHARED]),
        .solution = new_numbers(cholesky, (size_t)cholesky->rows * plan->block_size),
    };
    cholesky->jobs = WEFT_NEW(&cholesky->arena, weft_front_job, threads);
    for (int32_t i = 0; i < threads; i++) {
        if (cholesky->arena.failed) return false;
        for (int32_t home = 0; home < WEFT_SHARED; home++)
            job.updates[home] = new_numbers(cholesky, plan->update_size[home]);
        job.partial_sums = new_numbers(cholesky, (size_t)plan->most_pivots * plan->lanes);
        cholesky->jobs[i] = job;
    }
    return !cholesky->arena.failed;
}

weft_cholesky *weft_cholesky_create(const weft_pattern *pattern, const vec3 *places,
                                    int32_t block_size, bool double_precision,
                                    weft_thread_pool *pool) {
    weft_cholesky *cholesky = weft_allocate(1, sizeof *cholesky);
    if (!cholesky) return NULL;
    const weft_vector_path path = weft_thread_pool_path(pool);
    cholesky->pool = pool;
    cholesky->rows = pattern->graph.count;
    cholesky->kernels = double_precision ? WEFT_KERNELS(weft_front_double, path)
                                         : WEFT_KERNELS(weft_front_single, path);
    weft_front_plan *plan = &cholesky->plan;
    plan->block_size = block_size;
    plan->lanes = cholesky->kernels->lanes;
    if (weft_eliminate(&plan->elimination, &cholesky->arena, &pattern->graph, places, block_size) &&
        weft_schedule_fronts(&cholesky->schedule, plan, &cholesky->arena, pattern,
                             weft_thread_pool_size(pool)))
        return cholesky;
    weft_cholesky_destroy(cholesky);
    return NULL;
}

void weft_cholesky_destroy(weft_cholesky *cholesky) {
    if (cholesky) weft_arena_release(&cholesky->arena);
    weft_free(cholesky);
}

static void await_front(const weft_front *front) {
    weft_await(&front->finished, front->groups);
}

static void await_children(const weft_front_plan *plan, const weft_front *front) {
    for (int32_t c = front->node->first_child; c >= 0; c = plan->fronts[c].node->next_sibling)
        await_front(&plan->fronts[c]);
}

/* Runs a pass over the tree. Only the fronts that end a task report their progress. */
static void run_pass(weft_cholesky *cholesky, int32_t count, weft_task *task) {
    for (int32_t i = 0; i < cholesky->schedule.sweep_count; i++) {
        weft_front *front = &cholesky->plan.fronts[cholesky->schedule.sweep_tasks[i].root];
        atomic_store_explicit(&front->finished, 0, memory_order_relaxed);
        if (!front->panel_ready) continue;
        for (int32_t group = 0; group < front->groups; group++)
            atomic_store_explicit(&front->panel_ready[group], 0, memory_order_relaxed);
    }
    weft_parallel_queue(cholesky->pool, count, task, cholesky);
}

static void factor_task(void *context, int32_t index, int32_t worker) {
    weft_cholesky *cholesky = context;
    const weft_front_task task = cholesky->schedule.factor_tasks[index];
    const weft_front_job *job = &cholesky->jobs[worker];
    weft_front *fronts = cholesky->plan.fronts, *root = &fronts[task.root];
    const unsigned mode = flush_subnormals();
    bool positive = true;
    if (root->panel_ready) {
        await_children(&cholesky->plan, root);
        positive = cholesky->kernels->factor_group(job, root, task.group);
    } else {
        for (int32_t s = task.first; s <= task.root; s++)
            for (int32_t group = 0; group < fronts[s].groups; group++)
                positive &= cholesky->kernels->factor_group(job, &fronts[s], group);
    }
    restore_mode(mode);
    if (!positive) atomic_store(&cholesky->broke_down, true);
    atomic_fetch_add(&root->finished, root->panel_ready ? 1 : root->groups);
}

bool weft_cholesky_factor(weft_cholesky *cholesky, const double *diagonals, const double *blocks) {
    for (int32_t i = 0; i < weft_thread_pool_size(cholesky->pool); i++) {
        cholesky->jobs[i].diagonals = diagonals;
        cholesky->jobs[i].blocks = blocks;
    }
    atomic_store(&cholesky->broke_down, false);
    run_pass(cholesky, cholesky->schedule.factor_count, factor_task);
    return !atomic_load(&cholesky->broke_down);
}

static void forward_task(void *context, int32_t index, int32_t worker) {
    const weft_cholesky *cholesky = context;
    const weft_front_task task = cholesky->schedule.sweep_tasks[index];
    weft_front *fronts = cholesky->plan.fronts, *root = &fronts[task.root];
    if (root->panel_ready) await_children(&cholesky->plan, root);
    const unsigned mode = flush_subnormals();
    for (int32_t s = task.first; s <= task.root; s++)
        cholesky->kernels->sweep_forward(&cholesky->jobs[worker], &fronts[s]);
    restore_mode(mode);
    atomic_store(&root->finished, root->groups);
}

static void backward_task(void *context, int32_t index, int32_t worker) {
    const weft_cholesky *cholesky = context;
    const weft_front_schedule *schedule = &cholesky->schedule;
    const weft_front_task task = schedule->sweep_tasks[schedule->sweep_count - 1 - index];
    weft_front *fronts = cholesky->plan.fronts, *root = &fronts[task.root];
    if (root->node->parent >= 0) await_front(&fronts[root->node->parent]);
    const unsigned mode = flush_subnormals();
    for (int32_t s = task.root; s >= task.first; s--)
        cholesky->kernels->sweep_backward(&cholesky->jobs[worker], &fronts[s]);
    restore_mode(mode);
    atomic_store(&root->finished, root->groups);
}

void weft_cholesky_solve(weft_cholesky *cholesky, int32_t stride, const double *b, double *x) {
    const double largest = weft_max_abs(cholesky->pool, cholesky->plan.block_size * stride, b);
    for (int32_t i = 0; i < weft_thread_pool_size(cholesky->pool); i++) {
        weft_front_job *job = &cholesky->jobs[i];
        job->right_side = b;
        job->result = x;
        job->stride = stride;
        job->scale = 1 / fmax(largest, DBL_MIN);
    }
    run_pass(cholesky, cholesky->schedule.sweep_count, forward_task);
    run_pass(cholesky, cholesky->schedule.sweep_count, backward_task);
}

double weft_cholesky_flops(const weft_cholesky *cholesky) {
    return cholesky->plan.flops;
}

double weft_cholesky_entries(const weft_cholesky *cholesky) {
    return cholesky->plan.factor_entries;
}
