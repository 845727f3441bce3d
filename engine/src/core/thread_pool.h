/* The one door to threads. */
#ifndef WEFT_CORE_THREAD_POOL_H
#define WEFT_CORE_THREAD_POOL_H

#include "weft/base.h"

#include <stdatomic.h>

enum { WEFT_MAX_THREADS = 256 };

/* The caller's thread and its workers, and the vector path that they run. */
typedef struct weft_thread_pool weft_thread_pool;

/* `worker` is below weft_thread_pool_size, and no two tasks that run at once have the same. */
typedef void weft_task(void *context, int32_t task, int32_t worker);

/* NULL without memory. If the system refuses threads, the pool is smaller. */
weft_thread_pool *weft_thread_pool_create(int32_t threads, weft_vector_path path);
void weft_thread_pool_destroy(weft_thread_pool *pool);

int32_t weft_thread_pool_size(const weft_thread_pool *pool);
weft_vector_path weft_thread_pool_path(const weft_thread_pool *pool);

/* Runs tasks 0 to count - 1 and returns when all have ended. Each thread starts on the same share
 * every time, which keeps its data in its cache, and then helps the others. */
void weft_parallel_for(weft_thread_pool *pool, int32_t count, weft_task *task, void *context);

/* The same, but tasks start in order, so that a task may wait for an earlier one. */
void weft_parallel_queue(weft_thread_pool *pool, int32_t count, weft_task *task, void *context);

/* While this is on, the calling thread runs every loop of any pool by itself, and leaves the
 * workers asleep. Returns whether it was on. */
bool weft_work_alone(bool alone);

/* The wall time of the loops of more than one task since the last call, on any number of threads.
 */
double weft_take_parallel_seconds(weft_thread_pool *pool);

/* Waits until *counter is `value`: spinning briefly, then giving the core away. */
void weft_await(const atomic_int *counter, int value);

#endif
