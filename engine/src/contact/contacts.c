#include "contact/contacts.h"

#include "contact/pair_bounds.h"
#include "contact/pair_law.h"
#include "contact/solid_pairs.h"
#include "contact/tangles.h"

enum { PAIRS_PER_TASK = 512 };

static const double OVERSHOOT_ROUNDING = 1e-3; /* of an edge */

static const double SAME_TIME = 0.02; /* of a step */

/* Two contacts of a vertex whose feet are nearer than these shares of their gap are one, and share
 * one's load. */
static const double SAME_FOOT = 0.01, NEAR_FOOT = 0.5;

typedef struct weft_first_impact {
    double time;
    vec3 normal; /* toward the point's own side */
} first_impact;

/* What one thread has found. It fills a cache line, so that no two share one. */
typedef struct weft_contact_bin {
    _Alignas(64) weft_contact_list list;
    bool failed;
} contact_bin;

/* It has all the pairs with some first parts. */
typedef struct weft_contact_task {
    weft_range pairs;
    const contact_bin *bin;
    size_t first, count; /* of its contacts, in the bin */
    size_t place;        /* in the list */
    bool has_impacts;
} contact_task;

typedef struct search {
    weft_contacts *contacts;
    const weft_contact *olds;
    size_t old_count;
} search;

/* What the bounds on a pair's distance leave open. */
typedef struct prospect {
    bool may_collide, may_be_near;
} prospect;

static weft_thread_pool *pool_of(const weft_contacts *contacts) {
    return contacts->broad_phase->paths->mesh.layout->pool;
}

bool weft_contacts_create(weft_contacts *contacts, weft_arena *arena, weft_broad_phase *broad_phase,
                          const bool *tangled) {
    *contacts = (weft_contacts){
        broad_phase, tangled,
        .first_impacts = WEFT_NEW(arena, first_impact, broad_phase->paths->mesh.point_count)};
    contacts->bins = WEFT_NEW(arena, contact_bin, weft_thread_pool_size(pool_of(contacts)));
    return !arena->failed;
}

void weft_contacts_release(weft_contacts *contacts) {
    const int32_t bins = contacts->bins ? weft_thread_pool_size(pool_of(contacts)) : 0;
    for (int32_t i = 0; i < bins; i++) weft_free(contacts->bins[i].list.items);
    weft_free(contacts->now.items);
    weft_free(contacts->next.items);
}

size_t weft_find_key(const void *items, size_t count, size_t size, uint64_t key) {
    size_t low = 0;
    while (low < count) {
        const size_t middle = (low + count) / 2;
        if (*(const uint64_t *)((const char *)items + middle * size) < key)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

/* Next to a pin, a contact would only fling the far corner. */
static bool can_move(const weft_collision_mesh *mesh, const weft_contact *contact) {
    double weight = 0;
    for (int32_t k = 0; k < 4; k++)
        if (weft_point_inverse_mass(mesh, contact->pair.points[k]) > 0)
            weight += fabs(contact->separation.weights[k]);
    return weight > 0.01;
}

/* m: the gap within which a pair is made a contact. */
static double reach_of(const weft_broad_phase *broad_phase, const weft_primitive_pair *pair) {
    const weft_collision_mesh *mesh = &broad_phase->paths->mesh;
    return weft_pair_range(mesh, pair) + (weft_is_vertex_solid(mesh, pair)
                                              ? WEFT_SOLID_LOOKAHEAD
                                              : weft_pair_lookahead(broad_phase, pair));
}

/* Two edges that are nearest at an end leave it to the vertex there. */
static prospect prospect_of(const weft_broad_phase *broad_phase, const weft_primitive_pair *pair,
                            const weft_pair_bounds *bounds, int32_t i) {
    const weft_collision_mesh *mesh = &broad_phase->paths->mesh;
    if (weft_is_with_solid(mesh, pair)) return (prospect){true, true};
    return (prospect){bounds->least[i] <= 2 * weft_pair_clearance(mesh, pair),
                      bounds->overshoot[i] < OVERSHOOT_ROUNDING &&
                          bounds->last[i] < reach_of(broad_phase, pair)};
}

static bool find_contact(weft_contacts *contacts, const weft_primitive_pair *pair, prospect open,
                         const weft_contact *old, weft_contact *contact) {
    const weft_broad_phase *broad_phase = contacts->broad_phase;
    const weft_paths *paths = broad_phase->paths;
    if (weft_is_exempt(&paths->mesh, contacts->tangled, pair)) return false;
    contact->pair = *pair;
    contact->share = 1;
    contact->is_held = contacts->holds && old;
    contact->from_impact =
        open.may_collide &&
        weft_find_collision(paths, pair, &contact->separation, &contact->time_of_impact);
    if (contact->from_impact) {
        atomic_store_explicit(&contacts->has_impacts, true, memory_order_relaxed);
        return can_move(&paths->mesh, contact) &&
               !weft_is_through_already(paths, pair, &contact->separation, contact->time_of_impact);
    }
    contact->time_of_impact = WEFT_NO_IMPACT;
    const double range = weft_pair_range(&paths->mesh, pair);
    contact->share = open.may_be_near
                         ? weft_find_proximity(paths, pair, reach_of(broad_phase, pair),
                                               contact->is_held, &contact->separation)
                         : 0;
    const bool touches =
        contact->share > 0 && weft_gap_at(&contact->separation, pair, paths->end) < range;
    /* An impact that has been averted would come back without its contact. */
    if (!touches && old && old->from_impact && weft_contact_pressure(old, paths->end) > 0) {
        contact->separation = old->separation;
        contact->share = 1;
        contact->from_impact = true;
    }
    return contact->share > 0 && can_move(&paths->mesh, contact);
}

static vec3 way_from_foot(const weft_paths *paths, const weft_contact *contact) {
    vec3 x[4];
    weft_gather_pair(&contact->pair, paths->end, x);
    return weft_weighted_sum(contact->separation.weights, x);
}

/* How far apart the feet of two contacts of one vertex are, over their gap. */
static double parting_of(const weft_paths *paths, const weft_contact *a, const weft_contact *b) {
    if (a->from_impact || b->from_impact || weft_is_vertex_solid(&paths->mesh, &a->pair) ||
        weft_is_vertex_solid(&paths->mesh, &b->pair))
        return INFINITY;
    return vec3_distance(way_from_foot(paths, a), way_from_foot(paths, b)) /
           fabs(weft_gap_at(&a->separation, &a->pair, paths->end));
}

void weft_share_load(const weft_paths *paths, weft_contact *run, int32_t count) {
    for (int32_t i = 0; i < count; i++) {
        double sharers = 1;
        for (int32_t j = 0; j < count; j++)
            if (j != i) sharers += fmax(1 - parting_of(paths, &run[i], &run[j]) / NEAR_FOOT, 0);
        run[i].share /= sharers;
    }
}

/* A vertex over an edge or in a shallow valley has a contact with each face there. They bear what
 * one would, so that its stiffness does not change as it slides. Returns how many are left. */
static int32_t merge_contacts(const weft_paths *paths, weft_contact *run, int32_t count) {
    int32_t kept = 0;
    for (int32_t i = 0; i < count; i++) {
        bool repeats = false;
        for (int32_t j = 0; j < kept; j++)
            repeats |= parting_of(paths, &run[j], &run[i]) < SAME_FOOT;
        if (!repeats) run[kept++] = run[i];
    }
    weft_share_load(paths, run, kept);
    return kept;
}

/* One task's way through its pairs, and the last contacts beside them. */
typedef struct walk {
    const search *job;
    contact_bin *bin;
    size_t run; /* where the bin's contacts with the present first part begin */
    size_t old; /* the first of the last contacts that it has not passed */
} walk;

static void end_run(walk *self) {
    const weft_paths *paths = self->job->contacts->broad_phase->paths;
    weft_contact_list *made = &self->bin->list;
    if (made->count > self->run + 1) {
        weft_contact *run = made->items + self->run;
        if (weft_may_share_load(&paths->mesh, &run->pair))
            made->count =
                self->run + merge_contacts(paths, run, (int32_t)(made->count - self->run));
    }
    self->run = made->count;
}

static void try_pair(walk *self, const weft_primitive_pair *pair, prospect open,
                     const weft_contact *old) {
    weft_contact_list *made = &self->bin->list;
    if (made->count > self->run &&
        weft_first_of(&made->items[self->run].pair) != weft_first_of(pair))
        end_run(self);
    if (made->count == made->capacity &&
        !WEFT_RESERVE(made->items, made->capacity, made->count + 1))
        self->bin->failed = true;
    else if (find_contact(self->job->contacts, pair, open, old, &made->items[made->count]))
        made->count++;
}

/* Passes the last contacts before a key, and returns the one that has it, or NULL. One that stands
 * for an averted impact may be far apart, and so in no list of pairs. It is tried all the same. */
static const weft_contact *pass_olds(walk *self, uint64_t key) {
    while (self->old < self->job->old_count) {
        const weft_contact *old = &self->job->olds[self->old];
        if (old->pair.key > key) break;
        self->old++;
        if (old->pair.key == key) return old;
        if (old->from_impact) try_pair(self, &old->pair, (prospect){true, true}, old);
    }
    return NULL;
}

/* Tries as many as make a batch of one kind, and returns how many. */
static int32_t try_batch(walk *self, const weft_primitive_pair *pairs, int32_t count) {
    const weft_broad_phase *broad_phase = self->job->contacts->broad_phase;
    const weft_paths *paths = broad_phase->paths;
    if (count > WEFT_PAIR_BATCH) count = WEFT_PAIR_BATCH;
    while (weft_kind_of(&paths->mesh, &pairs[count - 1]) != weft_kind_of(&paths->mesh, pairs))
        count--;
    weft_pair_bounds bounds;
    weft_bound_pairs(&paths->mesh, pairs, count, paths->start, paths->end, &bounds);
    for (int32_t i = 0; i < count; i++) {
        const weft_contact *old = pass_olds(self, pairs[i].key);
        const prospect open = prospect_of(broad_phase, &pairs[i], &bounds, i);
        if (open.may_collide || open.may_be_near || old) try_pair(self, &pairs[i], open, old);
    }
    return count;
}

/* The lowest key that is left to the task which starts at this pair. */
static uint64_t first_key_at(const weft_pair_list *pairs, int32_t index) {
    if ((size_t)index == pairs->count) return UINT64_MAX;
    return (uint64_t)weft_first_of(&pairs->items[index]) << 32;
}

static void search_task(void *context, int32_t index, int32_t worker) {
    const search *job = context;
    const weft_pair_list *pairs = &job->contacts->broad_phase->pairs;
    contact_task *task = &job->contacts->tasks[index];
    contact_bin *bin = &job->contacts->bins[worker];
    walk self = {job, bin, .run = bin->list.count};
    if (index > 0)
        self.old = weft_find_key(job->olds, job->old_count, sizeof *job->olds,
                                 first_key_at(pairs, task->pairs.first));
    task->bin = bin;
    task->first = bin->list.count;
    for (int32_t i = task->pairs.first; i < task->pairs.end;)
        i += try_batch(&self, pairs->items + i, task->pairs.end - i);
    pass_olds(&self, first_key_at(pairs, task->pairs.end) - 1);
    end_run(&self);
    task->count = bin->list.count - task->first;
    for (size_t i = task->first; i < bin->list.count; i++)
        task->has_impacts |= bin->list.items[i].time_of_impact < WEFT_NO_IMPACT;
}

/* A task ends where the first of a pair changes. Returns how many there are. */
static int32_t divide_pairs(weft_contacts *contacts) {
    const weft_pair_list *pairs = &contacts->broad_phase->pairs;
    if (pairs->arena->failed || !WEFT_GROW(pairs->arena, contacts->tasks, contacts->task_capacity,
                                           pairs->count / PAIRS_PER_TASK + 1))
        return 0;
    const int32_t count = (int32_t)pairs->count;
    int32_t tasks = 0, first = 0;
    do {
        int32_t end = count - first < PAIRS_PER_TASK ? count : first + PAIRS_PER_TASK;
        while (end < count &&
               weft_first_of(&pairs->items[end]) == weft_first_of(&pairs->items[end - 1]))
            end++;
        contacts->tasks[tasks++] = (contact_task){.pairs = {first, end}};
        first = end;
    } while (first < count);
    return tasks;
}

static weft_contact *contact_of(const contact_task *task, size_t i) {
    return &task->bin->list.items[task->first + i];
}

static vec3 normal_toward(const weft_collision_mesh *mesh, const weft_contact *contact, int32_t k) {
    const bool is_first = k < (int32_t)weft_kind_of(mesh, &contact->pair);
    return vec3_scale(is_first ? 1 : -1, contact->separation.normal);
}

static void note_impact(const weft_contacts *contacts, const weft_contact *contact) {
    const weft_collision_mesh *mesh = &contacts->broad_phase->paths->mesh;
    if (contact->time_of_impact == WEFT_NO_IMPACT || weft_is_with_solid(mesh, &contact->pair))
        return;
    for (int32_t k = 0; k < 4; k++) {
        first_impact *first = &contacts->first_impacts[contact->pair.points[k]];
        if (contact->time_of_impact < first->time)
            *first = (first_impact){contact->time_of_impact, normal_toward(mesh, contact, k)};
    }
}

static void find_first_impacts(const weft_contacts *contacts, int32_t tasks) {
    for (int32_t point = 0; point < contacts->broad_phase->paths->mesh.point_count; point++)
        contacts->first_impacts[point].time = WEFT_NO_IMPACT;
    for (const contact_task *task = contacts->tasks; task < contacts->tasks + tasks; task++) {
        if (!task->has_impacts) continue;
        for (size_t i = 0; i < task->count; i++) note_impact(contacts, contact_of(task, i));
    }
}

/* Once a path has gone through one thing, what it hits next means little. If that pushes the other
 * way, or is near its end, it is likely the far side of the same surface. */
static bool is_credible(const weft_contacts *contacts, const weft_contact *contact) {
    const weft_paths *paths = contacts->broad_phase->paths;
    if (weft_is_with_solid(&paths->mesh, &contact->pair)) return true;
    bool comes_first = false, is_opposed = false;
    for (int32_t k = 0; k < 4; k++) {
        const first_impact *first = &contacts->first_impacts[contact->pair.points[k]];
        comes_first |= contact->time_of_impact <= first->time + SAME_TIME;
        is_opposed |= first->time < contact->time_of_impact &&
                      vec3_dot(first->normal, normal_toward(&paths->mesh, contact, k)) < 0;
    }
    if (contact->time_of_impact < WEFT_NO_IMPACT) return comes_first && !is_opposed;
    return !is_opposed || weft_gap_at(&contact->separation, &contact->pair, paths->start) > 0;
}

static void filter_task(void *context, int32_t index, int32_t worker) {
    (void)worker;
    const weft_contacts *contacts = context;
    contact_task *task = &contacts->tasks[index];
    size_t kept = 0;
    for (size_t i = 0; i < task->count; i++) {
        if (!is_credible(contacts, contact_of(task, i))) continue;
        if (kept < i) *contact_of(task, kept) = *contact_of(task, i);
        kept++;
    }
    task->count = kept;
}

static void copy_task(void *context, int32_t index, int32_t worker) {
    (void)worker;
    const weft_contacts *contacts = context;
    const contact_task *task = &contacts->tasks[index];
    for (size_t i = 0; i < task->count; i++)
        contacts->next.items[task->place + i] = *contact_of(task, i);
}

/* Empties the bins into `next`, in the order of the tasks. */
static void gather_contacts(weft_contacts *contacts, int32_t tasks) {
    weft_arena *arena = contacts->broad_phase->pairs.arena;
    weft_contact_list *next = &contacts->next;
    size_t total = 0;
    for (contact_task *task = contacts->tasks; task < contacts->tasks + tasks; task++) {
        task->place = total;
        total += task->count;
        arena->failed |= task->bin->failed;
    }
    arena->failed |= !WEFT_RESERVE(next->items, next->capacity, total);
    next->count = arena->failed ? 0 : total;
    if (next->count > 0) weft_parallel_for(pool_of(contacts), tasks, copy_task, contacts);
    for (int32_t i = 0; i < weft_thread_pool_size(pool_of(contacts)); i++)
        contacts->bins[i].list.count = 0;
}

void weft_find_contacts(weft_contacts *contacts, bool solved) {
    weft_broad_phase_update(contacts->broad_phase);
    const int32_t tasks = divide_pairs(contacts);
    contacts->has_impacts = false;
    weft_parallel_for(pool_of(contacts), tasks, search_task,
                      &(search){contacts, contacts->now.items, solved ? contacts->now.count : 0});
    if (contacts->has_impacts) {
        find_first_impacts(contacts, tasks);
        weft_parallel_for(pool_of(contacts), tasks, filter_task, contacts);
    }
    gather_contacts(contacts, tasks);
}

void weft_adopt_contacts(weft_contacts *contacts) {
    const weft_contact_list old = contacts->now;
    contacts->now = contacts->next;
    contacts->next = old;
}
