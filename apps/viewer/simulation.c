#include "viewer/simulation.h"

#include "render/failure.h"
#include "viewer/pace.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* Time units a second. A mass then falls the height of the box in under two seconds. */
static const double SPRINGIES_SPEED = 6;

struct viewer_simulation {
    const weft_world *scene;
    void (*wake)(void);
    pthread_t thread;
    viewer_report shown;   /* the window's own */
    atomic_bool interrupt; /* cancels the frame in progress */

    /* The lock guards all below. It is open while the thread is advancing the world. */
    pthread_mutex_t lock;
    pthread_cond_t changed;
    weft_world *world;
    uint64_t revision;
    bool advancing, wanted, stopping;
    run_state state;
    bool frame_asked; /* while paused */
    weft_error failure;
    viewer_pace pace;
    viewer_hand hand;
    bool hand_is_new;
    viewer_report latest;
    bool latest_is_new;
};

static void lock(viewer_simulation *sim) {
    pthread_mutex_lock(&sim->lock);
}

/* Lets the other thread look at what has changed. */
static void unlock(viewer_simulation *sim) {
    pthread_cond_broadcast(&sim->changed);
    pthread_mutex_unlock(&sim->lock);
}

static void set_state(viewer_simulation *sim, run_state state) {
    sim->state = state;
    sim->frame_asked = false;
    pace_restart(&sim->pace, pace_clock());
}

static weft_settings settings_of(const weft_world *world) {
    weft_settings settings = WEFT_SETTINGS_INIT;
    weft_world_get_settings(world, &settings);
    return settings;
}

static void apply_new_hand(viewer_simulation *sim) {
    if (sim->hand_is_new &&
        hand_apply(&sim->hand, sim->scene, sim->world, &sim->failure) != WEFT_OK)
        set_state(sim, RUN_FAILED);
    sim->hand_is_new = false;
}

static void publish(viewer_simulation *sim) {
    apply_new_hand(sim);
    viewer_report *latest = &sim->latest;
    if (snapshot_capture(&latest->shot, sim->world, sim->revision, &sim->failure) != WEFT_OK)
        set_state(sim, RUN_FAILED);
    latest->settings = settings_of(sim->world);
    latest->state = sim->state;
    latest->real_time_factor = sim->pace.factor;
    latest->failure = sim->failure;
    sim->latest_is_new = true;
    sim->wake();
}

/* The simulation's thread. */

static bool is_interrupted(void *user) {
    viewer_simulation *sim = user;
    return atomic_load(&sim->interrupt);
}

static weft_status advance_unlocked(viewer_simulation *sim, double length) {
    weft_error error;
    weft_world_on_cancel(sim->world, is_interrupted, sim);
    atomic_store(&sim->interrupt, false);
    sim->advancing = true;
    unlock(sim);
    const weft_status status =
        weft_world_advance(sim->world, weft_world_time(sim->world) + length, &error);
    lock(sim);
    sim->advancing = false;
    pthread_cond_broadcast(&sim->changed);
    if (status != WEFT_OK && status != WEFT_CANCELLED) sim->failure = error;
    return status;
}

static weft_status take_frame(viewer_simulation *sim) {
    const double length = pace_frame_length(&sim->pace, settings_of(sim->world).dt);
    weft_status status = hand_carry_pin(&sim->hand, sim->world, &sim->failure);
    if (status == WEFT_OK) status = advance_unlocked(sim, length);
    if (status != WEFT_OK) return status;
    pace_count_frame(&sim->pace, length, pace_clock());
    sim->frame_asked = false;
    return WEFT_OK;
}

static bool frame_is_due(const viewer_simulation *sim) {
    return sim->state == RUN_RUNNING ? pace_clock() >= sim->pace.due : sim->frame_asked;
}

static void update_world(viewer_simulation *sim) {
    apply_new_hand(sim);
    const weft_status status = frame_is_due(sim) ? take_frame(sim) : WEFT_OK;
    if (status != WEFT_OK && status != WEFT_CANCELLED) set_state(sim, RUN_FAILED);
    publish(sim);
}

static void wait_for_work(viewer_simulation *sim) {
    if (sim->state == RUN_RUNNING && !sim->wanted) {
        const double seconds = floor(sim->pace.due);
        const struct timespec due = {(time_t)seconds, (long)(1e9 * (sim->pace.due - seconds))};
        pthread_cond_timedwait(&sim->changed, &sim->lock, &due);
    } else {
        pthread_cond_wait(&sim->changed, &sim->lock);
    }
}

static void *run(void *user) {
    viewer_simulation *sim = user;
    lock(sim);
    while (!sim->stopping) {
        if (!sim->wanted && (sim->hand_is_new || frame_is_due(sim)))
            update_world(sim);
        else
            wait_for_work(sim);
    }
    unlock(sim);
    return NULL;
}

/* The window's thread. */

static viewer_simulation *create(const weft_world *scene, void (*wake)(void)) {
    viewer_simulation *sim = calloc(1, sizeof *sim);
    if (!sim) return NULL;
    weft_springies springies = WEFT_SPRINGIES_INIT;
    weft_world_get_springies(scene, &springies);
    sim->scene = scene;
    sim->wake = wake;
    sim->revision = 1;
    sim->pace.speed = springies.enabled ? SPRINGIES_SPEED : 1;

    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&sim->changed, &monotonic);
    pthread_condattr_destroy(&monotonic);
    pthread_mutex_init(&sim->lock, NULL);
    return sim;
}

static void destroy(viewer_simulation *sim) {
    pthread_mutex_destroy(&sim->lock);
    pthread_cond_destroy(&sim->changed);
    snapshot_release(&sim->shown.shot);
    snapshot_release(&sim->latest.shot);
    weft_world_destroy(sim->world);
    free(sim);
}

static weft_status launch(viewer_simulation *sim, weft_error *error) {
    const weft_status status = weft_world_clone(sim->scene, &sim->world, error);
    if (status != WEFT_OK) return status;
    publish(sim);
    if (sim->state == RUN_FAILED) return FAIL_NO_MEMORY(error);
    const int code = pthread_create(&sim->thread, NULL, run, sim);
    return code == 0 ? WEFT_OK
                     : FAIL(error, WEFT_NO_MEMORY, "cannot start a thread: %s", strerror(code));
}

weft_status simulation_start(const weft_world *scene, void (*wake)(void),
                             viewer_simulation **started, weft_error *error) {
    viewer_simulation *sim = create(scene, wake);
    if (!sim) return FAIL_NO_MEMORY(error);
    const weft_status status = launch(sim, error);
    if (status == WEFT_OK)
        *started = sim;
    else
        destroy(sim);
    return status;
}

void simulation_stop(viewer_simulation *sim) {
    if (!sim) return;
    simulation_borrow(sim);
    sim->stopping = true;
    unlock(sim);
    pthread_join(sim->thread, NULL);
    destroy(sim);
}

const viewer_report *simulation_report(viewer_simulation *sim) {
    pthread_mutex_lock(&sim->lock);
    if (sim->latest_is_new) {
        const viewer_report spare = sim->shown;
        sim->shown = sim->latest;
        sim->latest = spare;
        sim->latest_is_new = false;
    }
    pthread_mutex_unlock(&sim->lock);
    return &sim->shown;
}

static bool is_idle(const viewer_hand *hand) {
    return hand->grip == GRIP_NONE && hand->probe_radius == 0;
}

void simulation_set_hand(viewer_simulation *sim, const viewer_hand *hand) {
    lock(sim);
    if (!is_idle(hand) || !is_idle(&sim->hand)) sim->hand_is_new = true;
    sim->hand = *hand;
    unlock(sim);
}

/* A frame in progress is cancelled, and reports the new state as it ends. */
static void change_state(viewer_simulation *sim, run_state state) {
    set_state(sim, state);
    if (sim->advancing)
        atomic_store(&sim->interrupt, true);
    else
        publish(sim);
}

void simulation_toggle_pause(viewer_simulation *sim) {
    lock(sim);
    change_state(sim, sim->state == RUN_RUNNING ? RUN_PAUSED : RUN_RUNNING);
    unlock(sim);
}

void simulation_step(viewer_simulation *sim) {
    lock(sim);
    if (sim->state != RUN_PAUSED) change_state(sim, RUN_PAUSED);
    sim->frame_asked = true;
    unlock(sim);
}

weft_world *simulation_borrow(viewer_simulation *sim) {
    lock(sim);
    sim->wanted = true;
    atomic_store(&sim->interrupt, true);
    while (sim->advancing) pthread_cond_wait(&sim->changed, &sim->lock);
    return sim->world;
}

void simulation_give_back(viewer_simulation *sim) {
    sim->wanted = false;
    sim->revision++;
    publish(sim);
    unlock(sim);
}

weft_status simulation_reset(viewer_simulation *sim, weft_error *error) {
    const weft_settings settings = settings_of(simulation_borrow(sim));
    weft_world *fresh = NULL;
    weft_status status = weft_world_clone(sim->scene, &fresh, error);
    if (status == WEFT_OK) status = weft_world_set_settings(fresh, &settings, error);
    if (status == WEFT_OK) {
        weft_world_destroy(sim->world);
        sim->world = fresh;
        sim->hand_is_new = true;
        set_state(sim, sim->state == RUN_PAUSED ? RUN_PAUSED : RUN_RUNNING);
    } else {
        weft_world_destroy(fresh);
    }
    simulation_give_back(sim);
    return status;
}
