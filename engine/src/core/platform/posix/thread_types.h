/* The types of thread.h. */
#ifndef WEFT_CORE_PLATFORM_POSIX_THREAD_TYPES_H
#define WEFT_CORE_PLATFORM_POSIX_THREAD_TYPES_H

#include <pthread.h>

typedef struct weft_thread_handle {
    pthread_t system;
} weft_thread_handle;

typedef struct weft_monitor {
    pthread_mutex_t mutex;
    pthread_cond_t condition;
} weft_monitor;

#define WEFT_MONITOR_INIT \
    { PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER }

#endif
