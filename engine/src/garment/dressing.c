/* weft_dress runs the STAGES. Lengths are in the mesh's edges and times in steps, so a doll is
 * dressed as a person is. With edges of 2 cm, a step is a millisecond. */
#include "garment/dressing.h"

#include "core/error.h"
#include "garment/dressing_contact.h"
#include "garment/holds.h"

/* Contacts are listed in each round, and crossings are looked for in every few. */
enum { STEPS_IN_ROUND = 10, ROUNDS_IN_SEARCH = 4 };

/* The fall in a step from rest, the longest move in one, and the share of it that drag takes. */
static const double GRAVITY = 5e-4, TOP_SPEED = 0.06, DRAG = 0.01;

/* A tangle keeps this share of its speed, and reaches so many edges from its contours. */
static const double TANGLED_SPEED = 0.5;
enum { TANGLED_RINGS = 2 };

/* What is still crossed at the end is untangled with all else at a stand, and ever more widely. */
enum { LAST_ROUNDS = 150, ROUNDS_IN_RING = 15, STEPS_IN_LAST_ROUND = 3 };

/* Its numbers are those at its end, and change gradually from those of the stage before. */
typedef struct stage {
    double rounds;
    double rounds_per_gap;       /* more, for each edge's length of the widest gap */
    double open;                 /* the share of its gap that each seam has left */
    double compression, bending; /* stiffnesses */
    double arms;                 /* the share of their length that the body's arms have */
    bool repels, is_held;
} stage;

/* Cloth that is stiff to bend and easy to compress closes smoothly, and passes through itself where
 * panels are in each other's way. Only then does it fill out into folds. All but sleeves meet no
 * arm until then, and the arms grow out from the shoulders as if they were put through the
 * armholes. */
static const stage STAGES[] = {
    /* A skirt comes down from where it is placed, before its seams can catch on anything. */
    {.rounds = 25, .open = 1, .compression = 0.1, .bending = 0.05, .is_held = true},
    {.rounds = 10, .rounds_per_gap = 1, .compression = 0.1, .bending = 0.05, .is_held = true},
    {.rounds = 5, .compression = 0.1, .bending = 0.05, .is_held = true},
    {.rounds = 30, .compression = 0.3, .bending = 0.03, .repels = true, .is_held = true},
    {.rounds = 30, .compression = 0.3, .bending = 0.01, .repels = true, .is_held = true},
    {.rounds = 60, .compression = 0.3, .bending = 0.01, .arms = 1, .repels = true, .is_held = true},
    {.rounds = 30, .compression = 0.3, .bending = 0.01, .arms = 1, .repels = true},
};

/* If a dressing ends crossed, the next is tauter: until the cloth repels itself, it is so many
 * times as stiff to bend and as easy to compress. */
static const double TAUTNESS[] = {1, 4, 0.4};

typedef struct dresser {
    weft_dressing_cloth cloth;
    weft_body_contact contact;
    weft_holds holds;
    weft_repulsion repulsion;
    weft_contours contours;
    double widest_gap; /* in edges */
    stage now;
    bool (*cancel)(void *);
    void *user;
} dresser;

static double arm_level(const dresser *self) {
    const weft_body_field *field = &self->contact.body->field;
    return field->arm_top +
           self->now.arms * (field->arm_bottom - self->cloth.mesh->edge - field->arm_top);
}

/* Until the seams shut, only what is worn on the legs has weight. */
static void predict(const dresser *self) {
    const weft_dressing_cloth *cloth = &self->cloth;
    const weft_panel_mesh *mesh = cloth->mesh;
    const double top = TOP_SPEED * mesh->edge;
    for (int32_t i = 0; i < mesh->vertex_count; i++) {
        const double kept = self->contours.tangled[cloth->leader[i]] ? TANGLED_SPEED : 1 - DRAG;
        vec3 move = vec3_scale(kept, vec3_subtract(cloth->x[i], cloth->previous[i]));
        if (self->now.open == 0 || weft_part_of(mesh, i) == WEFT_PART_LEGS)
            move.y -= GRAVITY * mesh->edge;
        const double square = vec3_dot(move, move);
        if (square > top * top) move = vec3_scale(top / sqrt(square), move);
        cloth->previous[i] = cloth->x[i];
        cloth->x[i] = vec3_add(cloth->x[i], move);
    }
}

static void step(const dresser *self) {
    const stage *now = &self->now;
    const bool is_shut = now->open == 0;
    predict(self);
    weft_untangle_contours(&self->contours);
    weft_project_bends(&self->cloth, now->bending, is_shut);
    weft_project_lengths(&self->cloth, now->compression);
    if (now->repels) weft_project_repulsion(&self->repulsion);
    if (now->is_held) weft_project_holds(&self->holds, now->open);
    weft_project_seams(&self->cloth, now->open);
    if (!is_shut) weft_guide_stitches(&self->contact, arm_level(self));
    weft_project_body_contacts(&self->contact, arm_level(self),
                               is_shut ? self->contact.body->friction : 0);
}

static weft_status begin_round(dresser *self, int32_t round, weft_error *error) {
    if (self->cancel && self->cancel(self->user))
        return WEFT_FAIL(error, WEFT_CANCELLED, "cancelled");
    weft_list_body_contacts(&self->contact);
    const bool searches =
        self->now.open == 0 && (self->contours.crossings > 0 || round % ROUNDS_IN_SEARCH == 0);
    if ((searches && !weft_find_contours(&self->contours, TANGLED_RINGS)) ||
        (self->now.repels && !weft_list_repulsion(&self->repulsion, self->contours.tangled)))
        return WEFT_OUT_OF_MEMORY(error);
    return WEFT_OK;
}

static stage stage_at(size_t index, double tautness) {
    stage own = STAGES[index];
    if (own.repels) return own;
    own.bending *= tautness;
    own.compression /= tautness;
    return own;
}

static weft_status run_stage(dresser *self, stage to, weft_error *error) {
    const stage from = self->now;
    const int32_t steps =
        STEPS_IN_ROUND * (int32_t)(to.rounds + to.rounds_per_gap * self->widest_gap);
    self->now = to;
    for (int32_t done = 0; done < steps; done++) {
        const double left = (steps - 1.0 - done) / steps;
        self->now.open = to.open + left * (from.open - to.open);
        self->now.arms = to.arms + left * (from.arms - to.arms);
        self->now.compression = to.compression * pow(from.compression / to.compression, left);
        self->now.bending = to.bending * pow(from.bending / to.bending, left);
        if (from.open > 0) weft_gather_seams(&self->cloth, self->now.open);
        if (done % STEPS_IN_ROUND == 0) WEFT_TRY(begin_round(self, done / STEPS_IN_ROUND, error));
        step(self);
    }
    return WEFT_OK;
}

/* False without memory. */
static bool untangle(dresser *self) {
    for (int32_t round = 0; round < LAST_ROUNDS; round++) {
        weft_project_seams(&self->cloth, 0);
        if (!weft_find_contours(&self->contours, 1 + round / ROUNDS_IN_RING)) return false;
        if (self->contours.crossings == 0) break;
        weft_list_body_contacts(&self->contact);
        for (int32_t i = 0; i < STEPS_IN_LAST_ROUND; i++) {
            weft_untangle_contours(&self->contours);
            weft_project_body_contacts(&self->contact, arm_level(self), 0);
        }
    }
    return true;
}

/* False without memory. */
static bool prepare(dresser *self, weft_arena *arena, const weft_panel_mesh *mesh,
                    const weft_body *body) {
    const weft_dressing_cloth *cloth = &self->cloth;
    if (!weft_dressing_cloth_create(&self->cloth, arena, mesh) ||
        !weft_body_contact_create(&self->contact, arena, cloth, body))
        return false;
    self->widest_gap = fmin(weft_measure_gaps(cloth), 2 * body->height) / mesh->edge;

    return weft_holds_create(&self->holds, arena, &self->contact) &&
           weft_repulsion_create(&self->repulsion, arena, cloth) &&
           weft_contours_create(&self->contours, arena, cloth);
}

static weft_status dress(dresser *self, double tautness, weft_error *error) {
    self->now = stage_at(0, tautness);
    for (size_t i = 0; i < WEFT_COUNT_OF(STAGES); i++)
        WEFT_TRY(run_stage(self, stage_at(i, tautness), error));
    return untangle(self) ? WEFT_OK : WEFT_OUT_OF_MEMORY(error);
}

weft_status weft_dress(const weft_panel_mesh *mesh, const weft_body *body, bool (*cancel)(void *),
                       void *user, vec3 *joints, weft_error *error) {
    int32_t fewest = INT32_MAX;
    for (size_t attempt = 0; attempt < WEFT_COUNT_OF(TAUTNESS) && fewest > 0; attempt++) {
        weft_arena arena = {0};
        dresser self = {.cancel = cancel, .user = user};
        const weft_status status = prepare(&self, &arena, mesh, body)
                                       ? dress(&self, TAUTNESS[attempt], error)
                                       : WEFT_OUT_OF_MEMORY(error);
        const int32_t faults =
            status == WEFT_OK ? self.contours.crossings + weft_count_pierced_edges(&self.contact)
                              : INT32_MAX;
        for (int32_t i = 0; faults < fewest && i < mesh->vertex_count; i++)
            joints[mesh->joint_of[i]] = self.cloth.x[self.cloth.leader[i]];
        if (faults < fewest) fewest = faults;
        weft_arena_release(&arena);
        WEFT_TRY(status);
    }
    return WEFT_OK;
}
