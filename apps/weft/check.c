/* weft check: Jacobians against central differences. */
#include "weft/check.h"
#include "check_gradients.h"
#include "command.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

typedef struct findings {
    bool print_rows;
    json_t *forces;
    int32_t count, failures;
} findings;

static const char *verdict(const weft_check_result *result) {
    if (result->passed) return "ok";
    if (result->active_samples == 0) return "FAILED: never active";
    if (!result->semidefinite) return "FAILED: the solver's matrix is not semidefinite";
    return "FAILED: wrong Jacobian";
}

static void take_result(void *user, const weft_check_result *result) {
    findings *found = user;
    if (found->print_rows && found->count == 0)
        printf("%-12s %11s %11s %8s\n", "force", "df/dx error", "df/dv error", "samples");
    if (found->print_rows)
        printf("%-12s %11.1e %11.1e %8d  %s\n", result->name, result->error_x, result->error_v,
               result->active_samples, verdict(result));
    else if (!result->passed)
        print_error("%s: %s", result->name, verdict(result));
    found->count++;
    if (!result->passed) found->failures++;

    /* An error that is not finite becomes null. */
    json_t *entry = json_pack("{s:s, s:o?, s:o?, s:i, s:b, s:b}", "name", result->name, "error_x",
                              json_real(result->error_x), "error_v", json_real(result->error_v),
                              "active_samples", result->active_samples, "semidefinite",
                              result->semidefinite, "passed", result->passed);
    json_array_append_new(found->forces, entry);
}

static exit_status parse_seed(const char *text, uint64_t *seed) {
    char *end = NULL;
    errno = 0;
    *seed = strtoull(text, &end, 10);
    if (isdigit((unsigned char)*text) && *end == '\0' && errno == 0) return STATUS_SUCCESS;
    return REFUSE("--seed %s: the seed must be a whole number from 0 to 2^64 - 1", text);
}

static exit_status conclude(const findings *found, const options *given) {
    const bool passed = found->failures == 0;
    const exit_status status = passed ? STATUS_SUCCESS : STATUS_FAILED;
    if (given->json) {
        json_t *object = json_pack("{s:b, s:f, s:O}", "passed", passed, "tolerance",
                                   WEFT_CHECK_TOLERANCE, "forces", found->forces);
        return first_failure(status, print_json(object));
    }
    if (found->print_rows)
        printf("%d of %d passed, with a tolerance of %g\n", found->count - found->failures,
               found->count, WEFT_CHECK_TOLERANCE);
    return status;
}

static exit_status check(const scene *loaded, const options *given) {
    uint64_t seed = 1;
    if (given->seed && parse_seed(given->seed, &seed) != STATUS_SUCCESS) return STATUS_REFUSED;
    if (given->gradients) return check_gradients(loaded->world, seed, given);

    findings found = {.print_rows = !given->json && !given->quiet, .forces = json_array()};
    weft_error error;
    exit_status status =
        report(weft_world_check(loaded->world, seed, take_result, &found, &error), &error);
    if (status == STATUS_SUCCESS) status = conclude(&found, given);
    json_decref(found.forces);
    return status;
}

static const char *const examples[] = {
    "oscillator",
    "hang --set 'probe={position: [0.5, 0, 0.5]}' --seed 7 --json",
    "flag --gradients --set 'cloth.0.grid.count=[8, 8]' --time 0.3",
    NULL,
};

const command check_command = {
    .name = "check",
    .operand = "SCENE",
    .summary = "Compare Jacobians or gradients with central differences",
    .examples = examples,
    .option_groups = OPTIONS_SCENE | OPTIONS_CHECK | OPTIONS_REPORT,
    .run = check,
};
