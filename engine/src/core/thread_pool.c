/* No job waits for a worker to arrive: the caller takes whatever is left. So a busy machine slows
 * a pool to the speed of one thread and no further, which OpenMP's barriers do not promise. */
#include "core/thread_pool.h"

#include "core/clock.h"
#include "core/memory.h"
#include "core/platform/thread.h"

#include <stdalign.h>

enum { CACHE_LINE = 64, SPINS = 300, YIELDS = 200 };

typedef struct worker_slot {
    alignas(CACHE_LINE) atomic_int next; /* the first task of this share that nobody has taken */
    int32_t end;
    weft_thread_pool *pool;
    weft_thread_handle thread;
} worker_slot;

struct weft_thread_pool {
    alignas(CACHE_LINE) atomic_uint epoch; /* odd while a job is open */
    atomic_int inside;                     /* workers that may be reading the job */
    weft_task *task;
    void *context;
    int32_t share_count;
    double parallel_seconds;

    alignas(CACHE_LINE) atomic_int sleepers;
    atomic_bool stopping;
    int32_t size;
    int32_t started; /* threads that run, with the caller's */
    unsigned forks;  /* weft_fork_count when they started */
    weft_vector_path path;
    weft_monitor monitor;
    worker_slot workers[];
};

static void pause_briefly(int32_t attempt) {
    if (attempt >= SPINS) {
        weft_thread_yield();
        return;
    }
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("isb"); /* `yield` takes no time on a core that runs one thread */
#endif
}

void weft_await(const atomic_int *counter, int value) {
    for (int32_t attempt = 0; atomic_load(counter) != value; attempt += attempt < SPINS)
        pause_briefly(attempt);
}

static void take_tasks(weft_thread_pool *pool, int32_t worker) {
    for (int32_t i = 0; i < pool->share_count; i++) {
        worker_slot *share = &pool->workers[(worker + i) % pool->share_count];
        while (atomic_load_explicit(&share->next, memory_order_relaxed) < share->end) {
            const int32_t task = atomic_fetch_add(&share->next, 1);
            if (task < share->end) pool->task(pool->context, task, worker);
        }
    }
}

static unsigned await_new_epoch(weft_thread_pool *pool, unsigned seen) {
    for (int32_t attempt = 0; attempt < SPINS + YIELDS; attempt++) {
        const unsigned epoch = atomic_load(&pool->epoch);
        if (epoch != seen) return epoch;
        pause_briefly(attempt);
    }
    weft_monitor_lock(&pool->monitor);
    atomic_fetch_add(&pool->sleepers, 1);
    while (atomic_load(&pool->epoch) == seen) weft_monitor_wait(&pool->monitor);
    atomic_fetch_sub(&pool->sleepers, 1);
    weft_monitor_unlock(&pool->monitor);
    return atomic_load(&pool->epoch);
}

static void *serve(void *argument) {
    worker_slot *self = argument;
    weft_thread_pool *pool = self->pool;
    for (unsigned epoch = 0; !atomic_load(&pool->stopping);) {
        epoch = await_new_epoch(pool, epoch);
        if (epoch % 2 == 0) continue;
        atomic_fetch_add(&pool->inside, 1);
        if (atomic_load(&pool->epoch) == epoch) take_tasks(pool, (int32_t)(self - pool->workers));
        atomic_fetch_sub(&pool->inside, 1);
    }
    return NULL;
}

/* In the child of a fork, this forgets the parent's workers and whatever they held. */
static void start_workers(weft_thread_pool *pool, int32_t threads) {
    pool->forks = weft_fork_count();
    atomic_store(&pool->inside, 0);
    atomic_store(&pool->sleepers, 0);
    weft_monitor_create(&pool->monitor);
    for (pool->started = 1; pool->started < threads; pool->started++) {
        worker_slot *worker = &pool->workers[pool->started];
        worker->pool = pool;
        if (!weft_thread_start(&worker->thread, serve, worker)) break;
    }
}

static void announce(weft_thread_pool *pool, unsigned epochs) {
    atomic_fetch_add(&pool->epoch, epochs);
    if (atomic_load(&pool->sleepers) == 0) return;
    weft_monitor_lock(&pool->monitor);
    weft_monitor_wake_all(&pool->monitor);
    weft_monitor_unlock(&pool->monitor);
}

static _Thread_local bool works_alone;

bool weft_work_alone(bool alone) {
    const bool was = works_alone;
    works_alone = alone;
    return was;
}

static void share_out(weft_thread_pool *pool, int32_t shares, int32_t count, weft_task *task,
                      void *context) {
    if (pool->size == 1 || works_alone) {
        for (int32_t i = 0; i < count; i++) task(context, i, 0);
        return;
    }
    if (pool->forks != weft_fork_count()) start_workers(pool, pool->size);
    for (int32_t i = 0; i < shares; i++) {
        const int32_t first = (int32_t)((int64_t)count * i / shares);
        atomic_store_explicit(&pool->workers[i].next, first, memory_order_relaxed);
        pool->workers[i].end = (int32_t)((int64_t)count * (i + 1) / shares);
    }
    pool->task = task;
    pool->context = context;
    pool->share_count = shares;
    announce(pool, 1);
    take_tasks(pool, 0);
    atomic_fetch_add(&pool->epoch, 1);
    weft_await(&pool->inside, 0);
}

static void run(weft_thread_pool *pool, int32_t shares, int32_t count, weft_task *task,
                void *context) {
    if (count == 1) task(context, 0, 0);
    if (count <= 1) return;
    const double start = weft_seconds();
    share_out(pool, shares, count, task, context);
    pool->parallel_seconds += weft_seconds() - start;
}

double weft_take_parallel_seconds(weft_thread_pool *pool) {
    const double seconds = pool->parallel_seconds;
    pool->parallel_seconds = 0;
    return seconds;
}

void weft_parallel_for(weft_thread_pool *pool, int32_t count, weft_task *task, void *context) {
    run(pool, pool->size, count, task, context);
}

void weft_parallel_queue(weft_thread_pool *pool, int32_t count, weft_task *task, void *context) {
    run(pool, 1, count, task, context);
}

weft_thread_pool *weft_thread_pool_create(int32_t threads, weft_vector_path path) {
    weft_thread_pool *pool = weft_allocate(1, sizeof *pool + threads * sizeof(worker_slot));
    if (!pool) return NULL;
    pool->path = path == WEFT_VECTOR_BEST ? weft_best_vector_path() : path;
    start_workers(pool, threads);
    pool->size = pool->started;
    return pool;
}

void weft_thread_pool_destroy(weft_thread_pool *pool) {
    if (!pool) return;
    if (pool->forks != weft_fork_count()) start_workers(pool, 1);
    atomic_store(&pool->stopping, true);
    announce(pool, 2);
    for (int32_t i = 1; i < pool->started; i++) weft_thread_join(&pool->workers[i].thread);
    weft_monitor_destroy(&pool->monitor);
    weft_free(pool);
}

int32_t weft_thread_pool_size(const weft_thread_pool *pool) {
    return pool->size;
}

weft_vector_path weft_thread_pool_path(const weft_thread_pool *pool) {
    return pool->path;
}
