#include "core/platform/thread.h"

#include <sched.h>
#include <signal.h>
#include <time.h>

static unsigned forks; /* written only while the process has one thread */

static void count_fork(void) {
    forks++;
}

static void watch_forks(void) {
    pthread_atfork(NULL, NULL, count_fork);
}

unsigned weft_fork_count(void) {
    return forks;
}

bool weft_thread_start(weft_thread_handle *thread, void *(*run)(void *), void *argument) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_forks);
    sigset_t all, host;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &host); /* for the new thread to inherit */
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, WEFT_STACK_BYTES);
    const bool started = pthread_create(&thread->system, &attributes, run, argument) == 0;
    pthread_attr_destroy(&attributes);
    pthread_sigmask(SIG_SETMASK, &host, NULL);
    return started;
}

void weft_thread_join(weft_thread_handle *thread) {
    pthread_join(thread->system, NULL);
}

void weft_thread_yield(void) {
    sched_yield();
}

void weft_monitor_create(weft_monitor *monitor) {
    pthread_mutex_init(&monitor->mutex, NULL);
    pthread_cond_init(&monitor->condition, NULL);
}

void weft_monitor_destroy(weft_monitor *monitor) {
    pthread_cond_destroy(&monitor->condition);
    pthread_mutex_destroy(&monitor->mutex);
}

void weft_monitor_lock(weft_monitor *monitor) {
    pthread_mutex_lock(&monitor->mutex);
}

void weft_monitor_unlock(weft_monitor *monitor) {
    pthread_mutex_unlock(&monitor->mutex);
}

void weft_monitor_wait(weft_monitor *monitor) {
    pthread_cond_wait(&monitor->condition, &monitor->mutex);
}

void weft_monitor_wait_for(weft_monitor *monitor, double seconds) {
    enum { NANOSECONDS = 1000000000 };
    struct timespec end;
    clock_gettime(CLOCK_REALTIME, &end);
    const long long nanoseconds = end.tv_nsec + (long long)(seconds * NANOSECONDS);
    end.tv_sec += nanoseconds / NANOSECONDS;
    end.tv_nsec = nanoseconds % NANOSECONDS;
    pthread_cond_timedwait(&monitor->condition, &monitor->mutex, &end);
}

void weft_monitor_wake_all(weft_monitor *monitor) {
    pthread_cond_broadcast(&monitor->condition);
}
