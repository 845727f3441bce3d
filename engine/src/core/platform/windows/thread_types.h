/* The types of thread.h, without <windows.h>, whose macros take such names as `near` and `small`.
 */
#ifndef WEFT_CORE_PLATFORM_WINDOWS_THREAD_TYPES_H
#define WEFT_CORE_PLATFORM_WINDOWS_THREAD_TYPES_H

typedef struct weft_thread_handle {
    void *system;
    void *(*run)(void *);
    void *argument;
} weft_thread_handle;

typedef struct weft_monitor {
    void *lock;      /* an SRWLOCK */
    void *condition; /* a CONDITION_VARIABLE */
} weft_monitor;

#define WEFT_MONITOR_INIT \
    { 0, 0 }

#endif
