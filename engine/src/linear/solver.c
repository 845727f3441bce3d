#include "linear/solver.h"

#include "core/clock.h"
#include "core/error.h"
#include "core/names.h"

#include <stdlib.h>
#include <string.h>

enum {
    FACTOR_ITERATIONS = 40,  /* about the cost of factoring the whole matrix instead */
    USUAL_ITERATIONS = 2,    /* with a new factor */
    ANALYSIS_ITERATIONS = 6, /* about the cost of analysing again */
    LAYERED_ITERATIONS = 12, /* the fewest to expect where contact blocks have no room */
    FEW_CONTACTS = 1000,     /* room for so many costs next to nothing */
    LAST_RESORT_ITERATIONS = 50000,
};

/* A Jacobi step shows little of the gain of the slow modes, so it must aim this much lower. So does
 * CHOLMOD, where blocks outside its pattern make it iterate. */
static const double LAST_RESORT_MARGIN = 1e-2;

bool weft_linear_solver_create(weft_linear_solver *solver, weft_arena *arena, weft_solver kind,
                               const weft_matrix *matrix, const vec3 *places,
                               weft_thread_pool *pool, weft_stats *stats) {
    *solver = (weft_linear_solver){.kind = kind, .places = places, .stats = stats};
    return weft_cg_create(&solver->cg, arena, matrix, pool);
}

static void drop_preconditioner(weft_linear_solver *solver) {
    weft_preconditioner *own = solver->preconditioner;
    if (own && own != solver->kept) own->destroy(own);
    solver->preconditioner = NULL;
    solver->factored = false;
}

/* Keeps the present one in place of the last. False without memory. */
static bool keep_preconditioner(weft_linear_solver *solver) {
    if (!weft_copy_choices(&solver->kept_choices, &solver->choices)) return false;
    if (solver->kept) solver->kept->destroy(solver->kept);
    solver->kept = solver->preconditioner;
    return true;
}

void weft_linear_solver_release(weft_linear_solver *solver) {
    drop_preconditioner(solver);
    if (solver->kept) solver->kept->destroy(solver->kept);
    weft_release_choices(&solver->kept_choices);
    weft_release_choices(&solver->choices);
    *solver = (weft_linear_solver){0};
}

bool weft_linear_solver_adopt(weft_linear_solver *solver, const weft_solver_choices *choices) {
    const bool suits =
        choices->has_analysis && weft_choices_share_analysis(&solver->choices, choices);
    if (solver->preconditioner && !suits) {
        if (!solver->kept && !keep_preconditioner(solver)) return false;
        solver->keeps_next = true;
        drop_preconditioner(solver);
    }
    return weft_copy_choices(&solver->choices, choices);
}

static void ask_for_analysis(weft_linear_solver *solver) {
    drop_preconditioner(solver);
    solver->choices.has_analysis = false;
    solver->choices.wasted = 0;
}

static bool uses_cholmod(const weft_linear_solver *solver) {
    return solver->kind == WEFT_SOLVER_CHOLMOD ||
           (solver->kind == WEFT_SOLVER_AUTO && solver->choices.fallbacks.cholmod);
}

static bool uses_fast_factor(const weft_linear_solver *solver) {
    return solver->kind == WEFT_SOLVER_AUTO && !uses_cholmod(solver);
}

/* Work is counted and never timed, so that every run decides alike. Its unit is a multiply-add of
 * the factorisation, beside which it is dear to fetch a number from memory. */
static double factor_work(const weft_preconditioner *factor) {
    return factor->flops / 2 + 40 * factor->entries;
}

static double sweep_work(const weft_preconditioner *factor) {
    return 20 * factor->entries;
}

static double product_work(const weft_matrix *matrix) {
    return 250.0 * matrix->pattern->upper_count + 400.0 * (double)matrix->contact_count;
}

static bool create_preconditioner(weft_linear_solver *solver) {
    const weft_matrix *matrix = solver->cg.matrix;
    const bool keeps = solver->keeps_next;
    solver->keeps_next = false;
    drop_preconditioner(solver);
    if (solver->kept && weft_choices_share_analysis(&solver->kept_choices, &solver->choices))
        solver->preconditioner = solver->kept;
    else if (solver->kind == WEFT_SOLVER_CG)
        solver->preconditioner = weft_jacobi_create(matrix, solver->cg.pool);
    else if (uses_cholmod(solver) && weft_load_cholmod(NULL) == WEFT_OK)
        solver->preconditioner = weft_cholmod_create(matrix, solver->places);
    else
        solver->preconditioner =
            weft_fast_factor_create(matrix, solver->places, &solver->choices, solver->cg.pool);
    if (!solver->preconditioner) return false;
    return !keeps || solver->preconditioner == solver->kept || keep_preconditioner(solver);
}

static int compare_contacts(const void *a, const void *b) {
    const int32_t *first = a, *second = b;
    int32_t k = 0;
    while (k < 3 && first[k] == second[k]) k++;
    return first[k] - second[k];
}

/* In a tight fold the same pairs come and go, so those that had room keep it until they are many.
 */
static bool add_expected_contacts(weft_solver_choices *choices, const weft_matrix *matrix) {
    if (choices->contact_count > 2 * matrix->expected_count + FEW_CONTACTS)
        choices->contact_count = 0;
    const size_t total = choices->contact_count + matrix->expected_count;
    if (!WEFT_RESERVE(choices->contacts, choices->contact_capacity, total)) return false;
    WEFT_COPY_ITEMS(choices->contacts + choices->contact_count, matrix->expected,
                    matrix->expected_count);
    qsort(choices->contacts, total, sizeof *choices->contacts, compare_contacts);
    size_t kept = 1;
    for (size_t i = 1; i < total; i++)
        if (compare_contacts(choices->contacts[i], choices->contacts[kept - 1]) != 0)
            memmove(choices->contacts[kept++], choices->contacts[i], sizeof *choices->contacts);
    choices->contact_count = kept;
    return true;
}

/* Gives the expected contact blocks room, unless that costs more than the iterations that it
 * saves. Those are slowly forgotten, so that a refusal gets another chance. */
static bool offer_room(weft_linear_solver *solver) {
    weft_solver_choices *choices = &solver->choices;
    weft_room *room = &choices->room;
    const weft_matrix *matrix = solver->cg.matrix;
    if (!add_expected_contacts(choices, matrix)) return false;
    drop_preconditioner(solver);
    solver->preconditioner =
        weft_fast_factor_analyze(matrix, solver->places, choices, solver->cg.pool);
    if (!solver->preconditioner) return false;
    const double added =
        factor_work(solver->preconditioner) - room->bare_factor_work +
        USUAL_ITERATIONS * (sweep_work(solver->preconditioner) - room->bare_sweep_work);
    room->price = fmax(added, 0) / (room->bare_sweep_work + product_work(matrix));
    room->iterations = fmax(0.9 * room->iterations, LAYERED_ITERATIONS);
    if (room->price <= room->iterations) return weft_fast_factor_allocate(solver->preconditioner);
    room->refused = (int32_t)matrix->expected_count;
    choices->contact_count = 0;
    return create_preconditioner(solver);
}

static bool choose_analysis(weft_linear_solver *solver) {
    weft_room *room = &solver->choices.room;
    const bool expects = uses_fast_factor(solver) && solver->cg.matrix->expected_count > 0;
    room->refused = 0;
    if (!expects || room->bare_factor_work == 0) {
        solver->choices.contact_count = 0;
        if (!create_preconditioner(solver)) return false;
        room->bare_factor_work = factor_work(solver->preconditioner);
        room->bare_sweep_work = sweep_work(solver->preconditioner);
    }
    return !expects || offer_room(solver);
}

/* One that was chosen earlier and then dropped is repeated as it was. */
static weft_status analyze(weft_linear_solver *solver) {
    solver->fresh = !solver->choices.has_analysis;
    if (solver->preconditioner) return WEFT_OK;
    const double start = weft_seconds();
    const bool done = solver->fresh ? choose_analysis(solver) : create_preconditioner(solver);
    solver->stats->setup_seconds += weft_seconds() - start;
    if (!done) {
        drop_preconditioner(solver);
        return WEFT_NO_MEMORY;
    }
    if (solver->fresh) solver->stats->analyses++;
    solver->choices.has_analysis = true;
    return WEFT_OK;
}

static weft_status factor(const weft_linear_solver *solver) {
    const double start = weft_seconds();
    const weft_status status = solver->preconditioner->factor(solver->preconditioner);
    solver->stats->factorizations++;
    solver->stats->factor_flops += solver->preconditioner->flops;
    solver->stats->factor_seconds += weft_seconds() - start;
    return status;
}

static bool is_layered(const weft_linear_solver *solver) {
    return solver->choices.room.refused > 0;
}

/* Beyond these, a more exact factor is the cheaper way. */
static int32_t iteration_limit(const weft_linear_solver *solver) {
    if (is_layered(solver))
        return (int32_t)fmin(FACTOR_ITERATIONS + 4 * solver->choices.room.price,
                             LAST_RESORT_ITERATIONS);
    return solver->preconditioner->omitted_contacts > 0 && !solver->fresh ? 3 * ANALYSIS_ITERATIONS
                                                                          : FACTOR_ITERATIONS;
}

static void count_iterations(weft_linear_solver *solver) {
    weft_solver_choices *choices = &solver->choices;
    const int32_t iterations = solver->cg.iterations;
    solver->stats->linear_iterations += iterations;
    if (is_layered(solver))
        choices->room.iterations += (iterations - choices->room.iterations) / 8;
    else if (solver->preconditioner->omitted_contacts > 0 && iterations > USUAL_ITERATIONS)
        choices->wasted += iterations - USUAL_ITERATIONS;
}

static weft_status iterate(weft_linear_solver *solver, weft_linear_task task,
                           int32_t most_iterations) {
    const double start = weft_seconds();
    weft_status status = WEFT_OK;
    if (uses_cholmod(solver) && !weft_matrix_leaves_pattern(solver->cg.matrix)) {
        status = solver->preconditioner->apply(solver->preconditioner, task.b, task.x);
    } else {
        const bool last_resort = solver->kind == WEFT_SOLVER_CG || uses_cholmod(solver);
        const double margin = last_resort ? LAST_RESORT_MARGIN : 1;
        task.absolute *= margin;
        task.relative *= margin;
        status = weft_cg_solve(&solver->cg, solver->preconditioner, &task,
                               last_resort ? LAST_RESORT_ITERATIONS : most_iterations);
        count_iterations(solver);
    }
    solver->stats->solve_seconds += weft_seconds() - start;
    return status;
}

/* Turns to a more exact factor, if there is one. A breakdown blames the omitted hinges and then the
 * precision, and a stall the omitted contact blocks and then the omitted blocks. */
static bool fall_back(weft_linear_solver *solver, bool broke_down) {
    weft_fallbacks *fallbacks = &solver->choices.fallbacks;
    const weft_preconditioner *failed = solver->preconditioner;
    if (!uses_fast_factor(solver)) return false;
    if (!broke_down && (is_layered(solver) || (failed->omitted_contacts > 0 && !solver->fresh))) {
        if (is_layered(solver)) solver->choices.room.iterations = 4 * solver->choices.room.price;
        ask_for_analysis(solver);
        return true;
    }
    if (broke_down && failed->may_be_rash)
        fallbacks->cautious = true;
    else if (failed->omits_blocks && (!broke_down || fallbacks->double_precision))
        fallbacks->whole_matrix = true;
    else if (!fallbacks->double_precision)
        fallbacks->double_precision = true;
    else
        fallbacks->cholmod = true;
    fallbacks->solves_left = WEFT_FIRST_FALLBACK_WAIT << fallbacks->setbacks;
    if (fallbacks->setbacks < WEFT_MOST_SETBACKS) fallbacks->setbacks++;
    solver->stats->solver_fallbacks++;
    solver->choices.room.bare_factor_work = 0;
    ask_for_analysis(solver);
    return true;
}

static void review_fallbacks(weft_linear_solver *solver) {
    weft_fallbacks *fallbacks = &solver->choices.fallbacks;
    if (fallbacks->solves_left == 0) return;
    fallbacks->solves_left--;
    if (fallbacks->solves_left > 0) return;
    *fallbacks = (weft_fallbacks){.setbacks = fallbacks->setbacks};
    solver->choices.room.bare_factor_work = 0;
    ask_for_analysis(solver);
}

/* Contacts come and go. A new analysis is due once the contact blocks that are left out have cost
 * as much as one, or when most of those that the pattern was augmented for have gone. A refusal
 * stands until it has proved the dearer way, or most of the contacts have gone. */
static void review_contacts(weft_linear_solver *solver) {
    const weft_solver_choices *choices = &solver->choices;
    const size_t expected = solver->cg.matrix->expected_count;
    if (is_layered(solver) ? choices->room.iterations > 2 * choices->room.price ||
                                 (size_t)choices->room.refused > 2 * expected
                           : choices->wasted > ANALYSIS_ITERATIONS ||
                                 choices->contact_count > 4 * expected + FEW_CONTACTS)
        ask_for_analysis(solver);
}

static bool has_couplings(const weft_linear_solver *solver) {
    return solver->choices.coupling_count == (size_t)solver->cg.matrix->pattern->upper_count;
}

bool weft_linear_solver_reads_stiffness(const weft_linear_solver *solver) {
    return solver->kind == WEFT_SOLVER_AUTO &&
           (!has_couplings(solver) || solver->choices.solves_until_review == 1);
}

/* Any classes give the right answer, so a stiffness that keeps changing costs no analysis. Once it
 * has settled, the couplings are classed anew. False without memory. */
static bool review_couplings(weft_linear_solver *solver) {
    weft_solver_choices *choices = &solver->choices;
    const bool due = weft_linear_solver_reads_stiffness(solver);
    if (choices->solves_until_review > 0) choices->solves_until_review--;
    if (!due) return true;
    const size_t count = solver->cg.matrix->pattern->upper_count;
    uint8_t *couplings = weft_allocate(count, sizeof *couplings);
    if (!couplings || !weft_classify_couplings(solver->cg.matrix->pattern, couplings)) {
        weft_free(couplings);
        return false;
    }
    if (!has_couplings(solver) || !WEFT_SAME_ITEMS(couplings, choices->couplings, count))
        ask_for_analysis(solver);
    weft_free(choices->couplings);
    choices->couplings = couplings;
    choices->coupling_count = choices->coupling_capacity = count;
    choices->solves_until_review = 0;
    return true;
}

/* The last factor gets as many iterations as a new one would cost. One of layers is cheap beside
 * the iterations that it needs anyway. */
static bool reuse_factor(weft_linear_solver *solver, const weft_linear_task *task) {
    if (!task->near_last || !solver->factored || !uses_fast_factor(solver) || is_layered(solver))
        return false;
    const weft_preconditioner *last = solver->preconditioner;
    const double worth = factor_work(last) / (sweep_work(last) + product_work(solver->cg.matrix));
    return iterate(solver, *task, (int32_t)fmin(ceil(worth), FACTOR_ITERATIONS)) == WEFT_OK;
}

static weft_status renew_factor(weft_linear_solver *solver) {
    weft_status status = analyze(solver);
    if (status == WEFT_OK) status = factor(solver);
    solver->factored = status == WEFT_OK;
    return status;
}

weft_status weft_linear_factor(weft_linear_solver *solver) {
    if (!review_couplings(solver)) return WEFT_NO_MEMORY;
    review_fallbacks(solver);
    review_contacts(solver);
    WEFT_TRY(renew_factor(solver));
    if (solver->fresh || is_layered(solver) || solver->preconditioner->omitted_contacts == 0)
        return WEFT_OK;
    ask_for_analysis(solver);
    return renew_factor(solver);
}

weft_status weft_linear_solve(weft_linear_solver *solver, const weft_linear_task *task,
                              weft_error *error) {
    const int32_t size = weft_matrix_vector_size(solver->cg.matrix);
    weft_status status = WEFT_OK;
    if (!review_couplings(solver)) return WEFT_OUT_OF_MEMORY(error);
    review_fallbacks(solver);
    review_contacts(solver);
    if (reuse_factor(solver, task)) return WEFT_OK;
    do {
        status = renew_factor(solver);
        if (solver->factored) status = iterate(solver, *task, iteration_limit(solver));
        /* What a failed solve leaves is no guess for the next. */
        if (status != WEFT_OK) memset(task->x, 0, size * sizeof *task->x);
    } while (status == WEFT_DIVERGED && fall_back(solver, !solver->factored));

    if (status == WEFT_NO_MEMORY) return WEFT_OUT_OF_MEMORY(error);
    if (status == WEFT_OK) return status;
    return WEFT_FAIL(error, status, "%s",
                     solver->factored ? "conjugate gradients did not converge"
                                      : "the matrix is not positive definite");
}

static const char *solver_name(int32_t index) {
    static const char *const names[] = {"auto", "cholmod", "cg"};
    return (size_t)index < WEFT_COUNT_OF(names) ? names[index] : NULL;
}

const char *weft_solver_name(weft_solver solver) {
    return solver_name((int32_t)solver);
}

weft_status weft_find_solver(const char *name, weft_solver *solver, weft_error *error) {
    const int32_t index = weft_find_name("solver", name, solver_name, error);
    if (index < 0) return WEFT_BAD_INPUT;
    *solver = (weft_solver)index;
    return WEFT_OK;
}
