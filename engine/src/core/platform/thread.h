/* The system's threads and locks. */
#ifndef WEFT_CORE_PLATFORM_THREAD_H
#define WEFT_CORE_PLATFORM_THREAD_H

#include <stdbool.h>

#if defined(_WIN32)
#include "core/platform/windows/thread_types.h"
#else
#include "core/platform/posix/thread_types.h"
#endif

/* Of a new thread: what Linux gives by default, where macOS would give half a MiB. */
enum { WEFT_STACK_BYTES = 8 << 20 };

/* The new thread leaves signals to the host's own threads. False if the system refuses. */
bool weft_thread_start(weft_thread_handle *thread, void *(*run)(void *), void *argument);
void weft_thread_join(weft_thread_handle *thread);

/* Changes in the child of a fork, which has none of the threads that were started before it. */
unsigned weft_fork_count(void);

/* Offers this core to another thread. */
void weft_thread_yield(void);

/* A monitor is a lock, and a condition to wait for under it. A static one starts as
 * WEFT_MONITOR_INIT. Any other is created and destroyed. */
void weft_monitor_create(weft_monitor *monitor);
void weft_monitor_destroy(weft_monitor *monitor);

void weft_monitor_lock(weft_monitor *monitor);
void weft_monitor_unlock(weft_monitor *monitor);

/* These need the lock. A wait gives it up meanwhile, and may end without cause. */
void weft_monitor_wait(weft_monitor *monitor);
void weft_monitor_wait_for(weft_monitor *monitor, double seconds); /* at most */
void weft_monitor_wake_all(weft_monitor *monitor);

#endif
