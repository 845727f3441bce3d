/* Solves Van der Pol's equation where it is very stiff: x'' = ((1 - x^2) x' - x) / 1e-6. */
#include <weft/weft.h>

#include <stdio.h>

static void van_der_pol(void *user, double time, const double *x, const double *v, double *a) {
    (void)user;
    (void)time;
    a[0] = ((1 - x[0] * x[0]) * v[0] - x[0]) / 1e-6;
}

int main(void) {
    weft_equation equation = WEFT_EQUATION_INIT;
    equation.order = 2;
    equation.evaluate = van_der_pol; /* with no `differentiate`, the Jacobian is estimated */
    weft_settings settings = WEFT_SETTINGS_INIT;
    settings.integrator = WEFT_ODE15S;
    settings.tolerance = 1e-6;

    weft_ode *ode = NULL;
    weft_error error;
    double x = 2, v = 0;
    const bool failed =
        weft_ode_create(&equation, &ode, &error) || weft_ode_set_settings(ode, &settings, &error) ||
        weft_ode_set_state(ode, 0, &x, &v, &error) || weft_ode_advance(ode, 2, &error);
    if (failed) {
        fprintf(stderr, "%s\n", error.message);
    } else {
        weft_ode_get_state(ode, NULL, &x, &v);
        printf("at t = 2, x = %.4f and v = %.4f\n", x, v);
    }
    weft_ode_destroy(ode);
    return failed;
}
