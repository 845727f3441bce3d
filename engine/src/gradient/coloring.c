#include "gradient/coloring.h"

#include "model/fabric_shape.h"

#include <string.h>

static const weft_edits LOCAL_EDITS = WEFT_EDIT_MATERIALS;

typedef struct variable {
    const weft_request *request;
    int32_t index;   /* among its numbers */
    int32_t rows[2]; /* it acts on these, and on their neighbours */
    double number, nudged;
    bool reaches_further; /* to the neighbours of those neighbours */
} variable;

typedef struct coloring {
    weft_differences *differences;
    const weft_graph *reach; /* the rows whose work each row has a part in */
    variable *variables;
    size_t count, capacity;
    int32_t *owners; /* [row]: 1 + the variable of the present colour that acts on it, or 0 */
    double *factors; /* [particle] scratch */
} coloring;

static weft_status list_variables(coloring *self, const weft_request *request, weft_error *error) {
    const weft_world *world = self->differences->adjoint->tape->origin;
    const int32_t *row_of = self->differences->adjoint->layout->row_of;
    if (!WEFT_GROW(&self->differences->arena, self->variables, self->capacity,
                   self->count + (size_t)request->count))
        return WEFT_OUT_OF_MEMORY(error);
    if (request->kind == WEFT_BY_MAP) {
        const weft_cloth_record *cloth = &world->model.cloths[request->at.items[0]];
        /* A triangle's size is in the stiffness of each hinge of the one across a seam. */
        const bool crosses_seams =
            request->at.items[1] == WEFT_MAP_SHRINK && cloth->stitch_count > 0;
        for (int32_t i = 0; i < request->count; i++) {
            const int32_t row = row_of[cloth->view.first_particle + i];
            const double factor = weft_map_at(cloth, (weft_map)request->at.items[1], i);
            self->variables[self->count++] = (variable){
                request, i, {row, row}, factor, weft_nudged_factor(factor), crosses_seams};
        }
        return WEFT_OK;
    }
    weft_any_struct owner;
    WEFT_TRY(weft_fetch(world, &request->at, &owner, error));
    const weft_spring *spring = (const weft_spring *)&owner;
    const int32_t first = row_of[weft_world_find_particle(world, spring->between[0])];
    const int32_t second = row_of[weft_world_find_particle(world, spring->between[1])];
    for (int32_t i = 0; i < request->count; i++) {
        const double number = weft_component(request->row, &owner, i);
        const double nudged = number + weft_nudged_factor(fabs(number)) - fabs(number);
        self->variables[self->count++] =
            (variable){request, i, {first, second}, number, nudged, false};
    }
    return WEFT_OK;
}

/* With an `owner` of 0, these only say whether all the rows are free. */
static bool claim_around(const coloring *self, int32_t row, int32_t owner) {
    const weft_graph *graph = self->reach;
    for (int32_t e = graph->start[row] - 1; e < graph->start[row + 1]; e++) {
        int32_t *own = &self->owners[e < graph->start[row] ? row : graph->neighbor[e]];
        if (owner == 0 && *own != 0) return false;
        *own = owner;
    }
    return true;
}

static bool claim_rows(const coloring *self, const variable *each, int32_t owner) {
    const int32_t *start = self->reach->start + each->rows[0];
    for (int32_t e = start[0]; each->reaches_further && e < start[1]; e++)
        if (!claim_around(self, self->reach->neighbor[e], owner)) return false;
    return claim_around(self, each->rows[0], owner) && claim_around(self, each->rows[1], owner);
}

/* Of the variables that are left, brings those of the next colour to the front, in their order.
 * Returns how many. */
static size_t choose_color(const coloring *self, variable *left, size_t count, variable *spare) {
    size_t chosen = 0, passed = 0;
    memset(self->owners, 0, self->reach->count * sizeof *self->owners);
    for (size_t i = 0; i < count; i++) {
        if (!claim_rows(self, &left[i], 0)) {
            spare[passed++] = left[i];
            continue;
        }
        left[chosen++] = left[i];
        claim_rows(self, &left[i], (int32_t)chosen);
    }
    WEFT_COPY_ITEMS(left + chosen, spare, passed);
    return chosen;
}

/* A map's variables are consecutive, and are set together. */
static weft_status set_variables(const coloring *self, const variable *variables, size_t count,
                                 bool nudged, weft_error *error) {
    weft_adjoint *adjoint = self->differences->adjoint;
    for (size_t i = 0; i < count;) {
        const weft_request *request = variables[i].request;
        if (request->kind == WEFT_BY_VALUE) {
            WEFT_TRY(weft_set_requested(adjoint, request, 0,
                                        nudged ? variables[i].nudged : variables[i].number, error));
            i++;
            continue;
        }
        const int32_t cloth = request->at.items[0];
        const weft_map map = (weft_map)request->at.items[1];
        for (int32_t k = 0; k < request->count; k++)
            self->factors[k] = weft_map_at(&adjoint->world->model.cloths[cloth], map, k);
        for (; i < count && variables[i].request == request; i++)
            self->factors[variables[i].index] = nudged ? variables[i].nudged : variables[i].number;
        WEFT_TRY(weft_world_set_map(adjoint->world, cloth, map, self->factors,
                                    (int32_t)request->count, error));
    }
    return WEFT_OK;
}

static weft_status difference_color(const coloring *self, const variable *variables, size_t count,
                                    weft_error *error) {
    const weft_differences *differences = self->differences;
    double *work = differences->work[0];
    WEFT_TRY(set_variables(self, variables, count, true, error));
    WEFT_TRY(weft_measure_work(differences->adjoint, differences->steps, LOCAL_EDITS, work, error));
    for (int32_t i = 0; i < weft_work_size(differences->adjoint->layout); i++) {
        const int32_t row = i % self->reach->count;
        if (self->owners[row] == 0) continue;
        const variable *owner = &variables[self->owners[row] - 1];
        owner->request->numbers[owner->index] +=
            (work[i] - differences->unnudged[i]) / (owner->nudged - owner->number);
    }
    return set_variables(self, variables, count, false, error);
}

weft_status weft_difference_by_colors(weft_differences *differences, const weft_requests *requests,
                                      weft_error *error) {
    const weft_layout *layout = differences->adjoint->layout;
    coloring self = {differences, .reach = &differences->adjoint->mechanics->pattern.graph};
    for (size_t i = 0; i < requests->count; i++)
        if (weft_is_local(&requests->items[i]))
            WEFT_TRY(list_variables(&self, &requests->items[i], error));
    if (self.count == 0) return WEFT_OK;
    self.owners = WEFT_NEW(&differences->arena, int32_t, layout->rows);
    self.factors = WEFT_NEW(&differences->arena, double, layout->model->particle_count);
    variable *spare = WEFT_NEW(&differences->arena, variable, self.count);
    if (!self.owners || !self.factors || !spare) return WEFT_OUT_OF_MEMORY(error);
    WEFT_TRY(weft_need_unnudged_work(differences, LOCAL_EDITS, error));
    for (size_t done = 0; done < self.count;) {
        const size_t count = choose_color(&self, self.variables + done, self.count - done, spare);
        WEFT_TRY(difference_color(&self, self.variables + done, count, error));
        done += count;
    }
    return WEFT_OK;
}
