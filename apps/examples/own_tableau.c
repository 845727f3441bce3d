/* Solves y' = 0.2 t y from y(1) = 1 with Ralston's method of third order. */
#include <weft/weft.h>

#include <stdio.h>

static void grow(void *user, double time, const double *y, const double *unused, double *slope) {
    (void)user;
    (void)unused;
    slope[0] = 0.2 * time * y[0];
}

int main(void) {
    static const double a[3][3] = {{0}, {0.5}, {0, 0.75}}, b[3] = {2.0 / 9, 3.0 / 9, 4.0 / 9};
    weft_tableau ralston = WEFT_TABLEAU_INIT;
    ralston.stages = ralston.order = 3;
    ralston.a = (const double *)a;
    ralston.b = b;
    weft_equation equation = WEFT_EQUATION_INIT;
    equation.evaluate = grow;

    weft_ode *ode = NULL;
    weft_error error;
    double y = 1;
    const bool failed =
        weft_ode_create(&equation, &ode, &error) || weft_ode_set_tableau(ode, &ralston, &error) ||
        weft_ode_set_state(ode, 1, &y, NULL, &error) || weft_ode_advance(ode, 1.5, &error);
    if (failed) {
        fprintf(stderr, "%s\n", error.message);
    } else {
        weft_ode_get_state(ode, NULL, &y, NULL);
        printf("y(1.5) = %.6f\n", y);
    }
    weft_ode_destroy(ode);
    return failed;
}
