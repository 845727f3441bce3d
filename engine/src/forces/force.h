/* What a force is to the engine. A new one is a file that defines a weft_force_type, and a row in
 * the list of forces/list.h. A force is a function of the model and of what it is evaluated at: it
 * keeps no state.
 *
 * Work is divided by rows, not by elements: a force is handed a tile, and adds to that tile's rows
 * only, always in the same order. An element that spans two tiles is evaluated by both. So there is
 * no locking and no colouring, and no result depends on the tiling or on the threads. */
#ifndef WEFT_FORCES_FORCE_H
#define WEFT_FORCES_FORCE_H

#include "forces/list.h"
#include "model/evaluation.h"

typedef struct weft_force_type weft_force_type;

/* One force of a world. */
typedef struct weft_term {
    const weft_force_type *type;
    const char *name;
    const weft_layout *layout;
    const weft_model *model;
    struct weft_contact_stage *contact; /* for the forces of contacts */
    int32_t instance;                   /* of a custom force */
    weft_arena arena;                   /* holds `data`; if that cannot grow, it says so */
    void *data;                         /* whatever `compile` makes */
} weft_term;

/* Only `name`, `is_present` and `add_force` are required. */
struct weft_force_type {
    const char *name;
    const void *parameters; /* for functions that several types share */
    bool (*is_present)(const weft_term *term);

    /* Arranges its elements, whether it is present or not. It comes again, with an empty arena,
     * after an edit of the topology or one in `compiles_after`. False without memory. */
    bool (*compile)(weft_term *term, weft_arena *arena);
    weft_edits compiles_after;
    /* Takes in other edits, in place. After `compile` it is told of all. */
    void (*update)(const weft_term *term, weft_edits edits);

    /* Lists the pairs of rows that it couples, which only the topology may change, and then learns
     * their slots in the matrix. False without memory. */
    void (*list_pairs)(const weft_term *term, weft_pairs *pairs);
    bool (*bind)(weft_term *term, const weft_pattern *pattern, weft_arena *arena);

    /* Comes on one thread before the tiles of a force or a Jacobian. */
    void (*prepare)(const weft_term *term, const weft_evaluation *at);
    /* Follows that before an exact df/dx. It may take memory from the arena. */
    void (*prepare_exact)(weft_term *term, const weft_evaluation *at);
    void (*add_force)(const weft_term *term, const weft_evaluation *at, weft_range rows, double *f);
    void (*add_jacobian)(const weft_term *term, const weft_evaluation *at, weft_range rows,
                         const weft_assembly *assembly);
    /* Comes on one thread after the tiles, for what lies outside the pattern. */
    void (*add_couplings)(const weft_term *term, const weft_evaluation *at,
                          const weft_assembly *assembly);
    double (*energy)(const weft_term *term, const weft_evaluation *at);
    void (*add_rates)(const weft_term *term, const weft_evaluation *at, const weft_rates *rates);

    /* For gradients, where only the constants that `update` packs set a force. The second writes
     * those, and unless `rows` is NULL a row of each one's element. The third adds to `slopes` the
     * derivatives of multiplier.f by them, times `weight`. */
    size_t (*count_constants)(const weft_term *term);
    void (*list_constants)(const weft_term *term, double *values, int32_t *rows);
    void (*add_slopes)(const weft_term *term, const weft_evaluation *at, const double *multiplier,
                       double weight, double *slopes);

    /* For the checker: moves the free particle `row` to where the force acts on it. */
    void (*provoke)(const weft_term *term, const weft_evaluation *at, int32_t row, double length,
                    uint64_t *random, double *x);

    bool can_add_energy; /* beyond what `energy` and model/top_speed.h account for */
    bool rates_vary;     /* with the state */
    bool runs_on_gpu;    /* shaders/compute has it too */
    bool reads_start;    /* it varies smoothly with start_x, and its Jacobian heeds `c` */
    bool is_internal;    /* only materials and springs set it, which spares gradients work */
};

#define WEFT_DECLARE_FORCE(name) extern const weft_force_type weft_##name##_force;
WEFT_FOR_EACH_FORCE(WEFT_DECLARE_FORCE)
WEFT_DECLARE_FORCE(custom)

#endif
