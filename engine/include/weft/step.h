/* Moving a world through time, and measuring it. */
#ifndef WEFT_STEP_H
#define WEFT_STEP_H

#include "weft/base.h"

typedef enum weft_integrator {
    WEFT_TABLEAU = -1, /* the one given to weft_world_set_tableau */
    WEFT_BACKWARD_EULER = 0,
    WEFT_FORWARD_EULER,
    WEFT_SYMPLECTIC_EULER,
    WEFT_MIDPOINT,
    WEFT_RK4,
    WEFT_HEUN,
    WEFT_VERLET,
    WEFT_STORMER_VERLET,
    WEFT_LEAPFROG,
    WEFT_YOSHIDA4,
    WEFT_AB2,
    WEFT_AB3,
    WEFT_AB4,
    WEFT_TRAPEZOIDAL,
    WEFT_AM3,
    WEFT_AM4,
    WEFT_BDF2,
    WEFT_ADAPTIVE_EULER,
    WEFT_ODE45,
    WEFT_ODE15S
} weft_integrator;

typedef struct weft_integrator_info {
    const char *name;    /* as the command line spells it */
    const char *summary; /* one line */
    int32_t order;       /* the highest, where it varies */
    bool implicit;
    bool error_control;       /* chooses its own steps */
    bool multistep;           /* needs earlier steps, so `adaptive` does not suit it */
    bool second_order;        /* for x'' = a only; with damping its order is 1 */
    bool always_gains_energy; /* has no stable step on an undamped spring */
} weft_integrator_info;

/* NULL past the last integrator, so that a loop from 0 lists them. */
WEFT_API const weft_integrator_info *weft_describe_integrator(weft_integrator integrator);

WEFT_API weft_status weft_find_integrator(const char *name, weft_integrator *integrator,
                                          weft_error *error);

/* How implicit methods solve their linear systems. All reach the same answer. */
typedef enum weft_solver {
    WEFT_SOLVER_AUTO = 0, /* conjugate gradients in double precision on a cheap Cholesky factor */
    WEFT_SOLVER_CHOLMOD,  /* CHOLMOD's factor of the whole matrix */
    WEFT_SOLVER_CG        /* conjugate gradients with a block-Jacobi preconditioner */
} weft_solver;

/* NULL past the last solver. */
WEFT_API const char *weft_solver_name(weft_solver solver);

WEFT_API weft_status weft_find_solver(const char *name, weft_solver *solver, weft_error *error);

typedef enum weft_device_kind { WEFT_DEVICE_CPU = 0, WEFT_DEVICE_GPU } weft_device_kind;

typedef struct weft_settings {
    size_t size;
    weft_integrator integrator;
    weft_solver solver;
    double dt; /* s: the largest step, or WEFT_AUTO for a stable one */
    /* With error control, a step may err by tolerance + rtol |y| in each position and velocity, and
     * WEFT_AUTO is 1e-4 or a springies scene's precision. Otherwise Newton stops at an update under
     * `tolerance` in every velocity, and WEFT_AUTO is 0.01 in each cloth's root mean square. */
    double tolerance, rtol;
    int32_t newton;   /* most iterations a step; 1 is the linearised step, taken whole */
    bool adaptive;    /* gives a one-step method error control, by step doubling */
    bool keep_going;  /* a blow-up is no failure */
    bool never_retry; /* a fixed step that fails is not taken again in halves */
    int32_t threads;  /* or WEFT_AUTO for the cores available; results do not depend on it */
    weft_vector_path vector_path;
    /* Where the scene asks to run. It is only kept: the host acts on it, through weft/gpu.h. */
    weft_device_kind device;
    /* The frames of a run, for weft_world_frame_count and weft_world_frame_time. */
    double duration; /* s */
    double fps;      /* or WEFT_AUTO: 60, or 1 / dt where dt is longer than 1 / 60 */
    int64_t steps;   /* unless WEFT_AUTO, the run is this many steps of dt and has two frames */
    /* s of settling before time 0, with motions, caches and gusts held at their start. It has no
     * effect once the time is past 0. */
    double preroll;
    /* 1 lets a world with cloth sleep once it is at rest, under an implicit integrator with fixed
     * steps, and 0 does not. WEFT_AUTO is 1 unless `tolerance` is given. */
    int64_t sleep;
} weft_settings;

#define WEFT_SETTINGS_INIT                                                                        \
    {                                                                                             \
        sizeof(weft_settings), WEFT_BACKWARD_EULER, WEFT_SOLVER_AUTO, 1.0 / 60, WEFT_AUTO, 0, 50, \
            false, false, false, WEFT_AUTO, WEFT_VECTOR_BEST, WEFT_DEVICE_CPU, 2, WEFT_AUTO,      \
            WEFT_AUTO, 0, WEFT_AUTO                                                               \
    }

WEFT_API void weft_world_get_settings(const weft_world *world, weft_settings *settings);
WEFT_API weft_status weft_world_set_settings(weft_world *world, const weft_settings *settings,
                                             weft_error *error);

#define WEFT_MAX_STAGES 16

/* A Runge-Kutta method, explicit or diagonally implicit. Stage i is at time t + c[i] h and state
 * y + h sum_j a[i][j] k[j], and the step ends at y + h sum_j b[j] k[j]. */
typedef struct weft_tableau {
    size_t size;
    int32_t stages; /* 1 to WEFT_MAX_STAGES */
    int32_t order;
    const double *a; /* [stages][stages], zero above the diagonal */
    const double *b; /* [stages] */
    const double *c; /* [stages], or NULL for the sums of a's rows */
    /* [stages] or NULL: the weights of a result of one order less, which give error control. */
    const double *embedded;
} weft_tableau;

#define WEFT_TABLEAU_INIT \
    { sizeof(weft_tableau), 1, 1, NULL, NULL, NULL, NULL }

/* Keeps the method, and makes WEFT_TABLEAU the integrator. */
WEFT_API weft_status weft_world_set_tableau(weft_world *world, const weft_tableau *tableau,
                                            weft_error *error);

/* Frame 0 is the start and is counted. Frame k is at k / fps, and the last at the duration. A run
 * of `steps` ends after that many of weft_world_step_size. */
WEFT_API int64_t weft_world_frame_count(const weft_world *world);
WEFT_API double weft_world_frame_time(weft_world *world, int64_t frame);

WEFT_API double weft_world_time(const weft_world *world);

/* Moves the world to the time `until`, in steps no longer than dt, which are equal unless there is
 * error control. An implicit step that fails is retried in halves. On WEFT_DIVERGED the message has
 * the time, the cause and a remedy. After any failure the world is where this call found it.
 *
 * What is left of the preroll comes first, as an advance of its own. So frame 0 is ready after an
 * advance to 0. */
WEFT_API weft_status weft_world_advance(weft_world *world, double until, weft_error *error);

/* The seconds of preroll that are still to be stepped. */
WEFT_API double weft_world_preroll_left(const weft_world *world);

/* Steps up to this many of them, for a host that shows the settling. The time stays 0, and moves of
 * pins and colliders wait for the advance that leaves it. Fails as an advance does. */
WEFT_API weft_status weft_world_preroll(weft_world *world, double seconds, weft_error *error);

/* dt, or the step that WEFT_AUTO stands for: a stable one for an explicit method, and at most a
 * frame. NaN without memory. */
WEFT_API double weft_world_step_size(weft_world *world);

/* Advances by that much. */
WEFT_API weft_status weft_world_step(weft_world *world, weft_error *error);

/* `cancel` is asked often during an advance, on the caller's thread. True ends the advance with
 * WEFT_CANCELLED. */
typedef bool weft_cancel_callback(void *user);
WEFT_API void weft_world_on_cancel(weft_world *world, weft_cancel_callback *cancel, void *user);

/* For a `cancel` that is slow to ask, as one in another language is. */
typedef struct weft_throttle {
    weft_cancel_callback *cancel;
    void *user;
    double interval;  /* s of wall time */
    double next_time; /* the library's own; 0 has `cancel` asked at the next chance */
} weft_throttle;

/* A weft_cancel_callback whose `user` is a weft_throttle. It asks that one once in its interval,
 * and every time while the answer is true. */
WEFT_API bool weft_throttled_cancel(void *throttle);

/* `observe` hears of each step that stands: when it ended, and its length. It must not call the
 * world. */
typedef void weft_step_callback(void *user, double time, double step);
WEFT_API void weft_world_on_step(weft_world *world, weft_step_callback *observe, void *user);

/* The work done since the world was made. Subtract two readings to get that of a frame. */
typedef struct weft_stats {
    size_t size;
    int64_t steps;
    int64_t retried_steps; /* failed or too inexact, and taken again with a smaller step */
    int64_t force_evaluations;
    int64_t newton_iterations;
    int64_t newton_limit_steps; /* steps that used all their iterations without converging */
    int64_t linear_iterations;  /* of conjugate gradients */
    int64_t analyses, factorizations;
    int64_t solver_fallbacks; /* times that `auto` turned to a more exact factor */
    double factor_flops;
    double last_step;     /* s */
    double total_seconds; /* wall time, which includes the phases below */
    double setup_seconds; /* compiling the world and analysing its matrix */
    double force_seconds, assembly_seconds, factor_seconds, solve_seconds;
    int64_t projection_iterations; /* for inextensible cloth */
    double projection_seconds;
    double contact_seconds; /* finding an implicit step's contacts, and proving its paths clear */
    double serial_seconds;  /* the part of `total_seconds` outside the loops that threads share */
    int64_t sleeping_steps; /* those of `steps` that the world slept through */
} weft_stats;

#define WEFT_STATS_INIT \
    { sizeof(weft_stats), 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0 }

WEFT_API void weft_world_get_stats(const weft_world *world, weft_stats *stats);

/* Writes every particle's present acceleration: [count][3], m/s^2. */
WEFT_API weft_status weft_world_accelerations(weft_world *world, double *accelerations,
                                              weft_error *error);

typedef struct weft_measures {
    size_t size;
    double kinetic_energy;   /* J */
    double potential_energy; /* J: of every force that has one, with gravity's from the origin */
    double momentum[3];      /* kg m/s */
    double mean_strain;      /* of |l / rest - 1| over structural springs and those of no cloth */
    double max_strain;
} weft_measures;

#define WEFT_MEASURES_INIT \
    { sizeof(weft_measures), 0, 0, {0, 0, 0}, 0, 0 }

WEFT_API weft_status weft_world_measure(weft_world *world, weft_measures *measures,
                                        weft_error *error);

#endif
