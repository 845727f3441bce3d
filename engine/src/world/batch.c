/* Advances many worlds at once, each on one thread. */
#include "weft/batch.h"

#include "core/platform/thread.h"
#include "core/thread_pool.h"
#include "core/validate.h"
#include "world/world.h"

#include <stdlib.h>

/* s: how often the caller's thread asks `cancel` once it has only to wait. */
static const double POLLING_PERIOD = 0.02;

typedef struct batch {
    weft_world *const *worlds;
    int32_t count;
    const double *until;
    weft_batch_options options;
    weft_status *statuses;
    weft_error *errors;
    atomic_int next; /* the first world that no thread has taken */
    atomic_bool is_cancelled;

    weft_monitor monitor; /* guards the rest */
    int32_t finished;
    int32_t culprit; /* the first world that has failed, or `count` */
    weft_status status;
    weft_error cause;
} batch;

/* One world's advance. */
typedef struct turn {
    batch *batch;
    bool is_on_caller;
    weft_host host; /* the world's own */
} turn;

static bool is_cancelled(batch *self, bool is_on_caller) {
    const weft_batch_options *options = &self->options;
    if (is_on_caller && !self->is_cancelled && options->cancel && options->cancel(options->user))
        self->is_cancelled = true;
    return self->is_cancelled;
}

static bool should_stop(void *user) {
    const turn *own = user;
    return is_cancelled(own->batch, own->is_on_caller) ||
           (own->host.cancel && own->host.cancel(own->host.cancel_user));
}

static void advance_one(batch *self, int32_t index, bool is_on_caller) {
    weft_world *world = self->worlds[index];
    turn own = {self, is_on_caller, world->host};
    weft_error error;
    error.message[0] = '\0';
    weft_world_on_cancel(world, should_stop, &own);
    const weft_status status = is_cancelled(self, is_on_caller)
                                   ? WEFT_FAIL(&error, WEFT_CANCELLED, "cancelled")
                                   : weft_world_advance(world, self->until[index], &error);
    world->host = own.host;
    if (self->statuses) self->statuses[index] = status;
    if (self->errors) weft_error_set(&self->errors[index], "%s", status ? error.message : "");

    weft_monitor_lock(&self->monitor);
    if (status != WEFT_OK && index < self->culprit) {
        self->culprit = index;
        self->status = status;
        weft_error_set(&self->cause, "world %d: %s", index, error.message);
    }
    if (++self->finished == self->count) weft_monitor_wake_all(&self->monitor);
    weft_monitor_unlock(&self->monitor);
}

static void take_worlds(batch *self, bool is_on_caller) {
    const bool was_alone = weft_work_alone(true);
    for (int32_t i = self->next++; i < self->count; i = self->next++)
        if (!self->worlds[i]->offload.self) advance_one(self, i, is_on_caller);
    weft_work_alone(was_alone);
}

static void *serve(void *self) {
    take_worlds(self, false);
    return NULL;
}

static bool await_end(batch *self) {
    weft_monitor_lock(&self->monitor);
    if (self->finished < self->count) weft_monitor_wait_for(&self->monitor, POLLING_PERIOD);
    const bool has_ended = self->finished == self->count;
    weft_monitor_unlock(&self->monitor);
    return has_ended;
}

/* A GPU's context may belong to the caller's thread, so that takes the worlds that have one. */
static void run(batch *self) {
    const int64_t asked =
        self->options.threads == WEFT_AUTO ? weft_available_cores() : self->options.threads;
    weft_thread_handle workers[WEFT_MAX_THREADS - 1];
    int32_t started = 0;
    weft_monitor_create(&self->monitor);
    while (started + 1 < asked && started + 1 < self->count && started + 1 < WEFT_MAX_THREADS &&
           weft_thread_start(&workers[started], serve, self))
        started++;
    for (int32_t i = 0; i < self->count; i++)
        if (self->worlds[i]->offload.self) advance_one(self, i, true);
    take_worlds(self, true);
    while (!await_end(self)) is_cancelled(self, true);
    for (int32_t i = 0; i < started; i++) weft_thread_join(&workers[i]);
    weft_monitor_destroy(&self->monitor);
}

typedef struct entry {
    uintptr_t address;
    int32_t index;
} entry;

static int compare_entries(const void *a, const void *b) {
    const entry *first = a, *second = b;
    if (first->address == second->address) return first->index - second->index;
    return first->address < second->address ? -1 : 1;
}

static weft_status check_worlds(const batch *self, weft_error *error) {
    entry *sorted = weft_allocate(self->count, sizeof *sorted);
    if (!sorted) return WEFT_OUT_OF_MEMORY(error);
    for (int32_t i = 0; i < self->count; i++) sorted[i] = (entry){(uintptr_t)self->worlds[i], i};
    qsort(sorted, self->count, sizeof *sorted, compare_entries);
    weft_status status = WEFT_OK;
    for (int32_t i = 0; i < self->count && status == WEFT_OK; i++)
        if (sorted[i].address == 0)
            status = WEFT_FAIL(error, WEFT_BAD_INPUT, "world %d is NULL", sorted[i].index);
        else if (i > 0 && sorted[i].address == sorted[i - 1].address)
            status = WEFT_FAIL(error, WEFT_BAD_INPUT, "worlds %d and %d are the same world",
                               sorted[i - 1].index, sorted[i].index);
    weft_free(sorted);
    return status;
}

static weft_status check_batch(batch *self, const weft_batch_options *options, weft_error *error) {
    if (options) WEFT_TRY(weft_read_sized(&self->options, options, "weft_batch_options", error));
    WEFT_TRY(weft_require_positive_or_auto("threads", (double)self->options.threads, error));
    WEFT_TRY(weft_require_not_negative("count", self->count, error));
    return check_worlds(self, error);
}

weft_status weft_worlds_advance(weft_world *const *worlds, int32_t count, const double *until,
                                const weft_batch_options *options, weft_status *statuses,
                                weft_error *errors, weft_error *error) {
    batch self = {worlds,   count,  until,           WEFT_BATCH_OPTIONS_INIT,
                  statuses, errors, .culprit = count};
    const weft_status refusal = check_batch(&self, options, &self.cause);
    self.status = refusal;
    if (refusal == WEFT_OK) run(&self);
    for (int32_t i = 0; refusal != WEFT_OK && i < count; i++) {
        if (statuses) statuses[i] = refusal;
        if (errors) errors[i] = self.cause;
    }
    if (self.is_cancelled) return WEFT_FAIL(error, WEFT_CANCELLED, "cancelled");
    if (self.status != WEFT_OK && error) *error = self.cause;
    return self.status;
}
