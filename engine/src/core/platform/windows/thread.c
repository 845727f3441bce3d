#include "core/platform/thread.h"

#include <assert.h>
#include <math.h>
#include <windows.h>

static_assert(sizeof(SRWLOCK) == sizeof(void *) && sizeof(CONDITION_VARIABLE) == sizeof(void *),
              "a monitor has room for them");

static SRWLOCK *lock_of(weft_monitor *monitor) {
    return (SRWLOCK *)&monitor->lock;
}

static CONDITION_VARIABLE *condition_of(weft_monitor *monitor) {
    return (CONDITION_VARIABLE *)&monitor->condition;
}

unsigned weft_fork_count(void) {
    return 0;
}

static DWORD WINAPI enter(void *handle) {
    const weft_thread_handle *thread = handle;
    thread->run(thread->argument);
    return 0;
}

bool weft_thread_start(weft_thread_handle *thread, void *(*run)(void *), void *argument) {
    thread->run = run;
    thread->argument = argument;
    thread->system = CreateThread(NULL, WEFT_STACK_BYTES, enter, thread,
                                  STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    return thread->system != NULL;
}

void weft_thread_join(weft_thread_handle *thread) {
    WaitForSingleObject(thread->system, INFINITE);
    CloseHandle(thread->system);
}

void weft_thread_yield(void) {
    SwitchToThread();
}

void weft_monitor_create(weft_monitor *monitor) {
    InitializeSRWLock(lock_of(monitor));
    InitializeConditionVariable(condition_of(monitor));
}

void weft_monitor_destroy(weft_monitor *monitor) {
    (void)monitor; /* it holds nothing of the system's */
}

void weft_monitor_lock(weft_monitor *monitor) {
    AcquireSRWLockExclusive(lock_of(monitor));
}

void weft_monitor_unlock(weft_monitor *monitor) {
    ReleaseSRWLockExclusive(lock_of(monitor));
}

void weft_monitor_wait(weft_monitor *monitor) {
    SleepConditionVariableSRW(condition_of(monitor), lock_of(monitor), INFINITE, 0);
}

void weft_monitor_wait_for(weft_monitor *monitor, double seconds) {
    const DWORD milliseconds = (DWORD)ceil(1000 * seconds);
    SleepConditionVariableSRW(condition_of(monitor), lock_of(monitor), milliseconds, 0);
}

void weft_monitor_wake_all(weft_monitor *monitor) {
    WakeAllConditionVariable(condition_of(monitor));
}
