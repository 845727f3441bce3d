/* Users' own equations and tableaux, against published values and closed forms. */
#include "worlds.h"

static weft_ode *new_ode(weft_equation equation, weft_integrator integrator, double dt,
                         double tolerance) {
    weft_ode *ode = NULL;
    weft_settings settings = WEFT_SETTINGS_INIT;
    settings.integrator = integrator;
    settings.dt = dt;
    settings.tolerance = tolerance;
    equation.size = sizeof equation;
    assert_ok(weft_ode_create(&equation, &ode, &test_error));
    assert_ok(weft_ode_set_settings(ode, &settings, &test_error));
    return ode;
}

/* Of an equation with one unknown. */
static void start(weft_ode *ode, double time, double x, double v) {
    assert_ok(weft_ode_set_state(ode, time, &x, &v, &test_error));
}

static double x_at(weft_ode *ode, double time, double *v) {
    double x = 0;
    assert_ok(weft_ode_advance(ode, time, &test_error));
    weft_ode_get_state(ode, NULL, &x, v);
    return x;
}

static void fading(void *user, double t, const double *x, const double *v, double *f) {
    (void)user;
    f[0] = v ? -t * v[0] - x[0] : 0.2 * t * x[0];
}

static void forward_euler_gives_the_textbook_tables(void **state) {
    (void)state;
    double v = 0;
    weft_ode *ode = new_ode((weft_equation){.order = 2, .count = 1, .evaluate = fading},
                            WEFT_FORWARD_EULER, 0.1, WEFT_AUTO);
    start(ode, 0, 1, 2);
    assert_near(x_at(ode, 0.1, &v), 1.2, 1e-14);
    assert_near(v, 1.9, 1e-14);
    assert_near(x_at(ode, 0.2, &v), 1.39, 1e-14);
    assert_near(v, 1.761, 1e-14);
    weft_ode_destroy(ode);

    const struct {
        weft_integrator integrator;
        double dt, expected;
    } cases[] = {{WEFT_FORWARD_EULER, 0.1, 1.1259},
                 {WEFT_FORWARD_EULER, 0.05, 1.1295},
                 {WEFT_RK4, 0.1, 1.1331}};
    for (size_t i = 0; i < 3; i++) {
        ode = new_ode((weft_equation){.order = 1, .count = 1, .evaluate = fading},
                      cases[i].integrator, cases[i].dt, WEFT_AUTO);
        start(ode, 1, 1, 0);
        assert_near(x_at(ode, 1.5, NULL), cases[i].expected, 5e-5);
        weft_ode_destroy(ode);
    }
}

/* As one equation of second order, or as two of first. */
static void van_der_pol(void *user, double t, const double *x, const double *v, double *f) {
    (void)user;
    (void)t;
    const double slope = v ? v[0] : x[1];
    f[0] = slope;
    f[v ? 0 : 1] = ((1 - x[0] * x[0]) * slope - x[0]) / 1e-6;
}

static void van_der_pol_jacobian(void *user, double t, const double *x, const double *v,
                                 double *dfdx, double *dfdv) {
    (void)user;
    (void)t;
    const double by_x = (-2 * x[0] * (v ? v[0] : x[1]) - 1) / 1e-6, by_v = (1 - x[0] * x[0]) / 1e-6;
    if (!v) dfdx[1] = 1;
    dfdx[v ? 0 : 2] = by_x;
    *(v ? dfdv : dfdx + 3) = by_v;
}

static void ode15s_solves_the_stiff_van_der_pol_equation(void **state) {
    (void)state;
    for (int32_t form = 0; form < 4; form++) {
        const weft_equation equation = {.order = 1 + form % 2,
                                        .count = 2 - form % 2,
                                        .evaluate = van_der_pol,
                                        .differentiate = form / 2 ? van_der_pol_jacobian : NULL};
        weft_ode *ode = new_ode(equation, WEFT_ODE15S, WEFT_AUTO, 1e-6);
        double y[2] = {2, 0};
        weft_stats stats = WEFT_STATS_INIT;
        assert_ok(weft_ode_set_state(ode, 0, y, NULL, &test_error));
        assert_ok(weft_ode_advance(ode, 2, &test_error));
        weft_ode_get_state(ode, NULL, y, y + 1);
        weft_ode_get_stats(ode, &stats);
        print_message("%lld steps: %.9f %.9f\n", (long long)stats.steps, y[0], y[1]);
        assert_near(y[0], 1.706167732170483, 1e-4);
        assert_near(y[1], -0.8928097010247975, 1e-4);
        assert_in_range(stats.steps, 1, 4999);
        weft_ode_destroy(ode);
    }
}

/* Nonlinear and driven, with the solution x = sin t. */
static void driven(void *user, double t, const double *x, const double *v, double *f) {
    (void)user;
    (void)v;
    f[0] = pow(sin(t), 3) - sin(t) - pow(x[0], 3);
}

static double driven_error(weft_integrator integrator, const weft_tableau *tableau, double dt,
                           double tolerance) {
    weft_ode *ode = new_ode((weft_equation){.order = 2, .count = 1, .evaluate = driven}, integrator,
                            dt, tolerance);
    if (tableau) assert_ok(weft_ode_set_tableau(ode, tableau, &test_error));
    double v = 0;
    start(ode, 0.5, sin(0.5), cos(0.5));
    const double error = x_at(ode, 2.5, &v) - sin(2.5);
    weft_ode_destroy(ode);
    return hypot(error, v - cos(2.5));
}

static void every_method_keeps_its_order_where_time_matters(void **state) {
    (void)state;
    for (weft_integrator method = 0; weft_describe_integrator(method); method++) {
        const weft_integrator_info *info = weft_describe_integrator(method);
        if (info->error_control) {
            assert_between(driven_error(method, NULL, WEFT_AUTO, 1e-9), 0,
                           info->order > 1 ? 1e-7 : 2e-4);
            continue;
        }
        const double ratio = driven_error(method, NULL, 0.02, WEFT_AUTO) /
                             driven_error(method, NULL, 0.01, WEFT_AUTO);
        assert_near(log2(ratio), info->order, 0.1);
    }
}

static void a_users_tableau_has_its_order(void **state) {
    (void)state;
    const double kutta_a[] = {0, 0, 0, 0.5, 0, 0, -1, 2, 0},
                 kutta_b[] = {1.0 / 6, 2.0 / 3, 1.0 / 6};
    const double g = 0.5 + sqrt(3) / 6, crouzeix_a[] = {g, 0, 1 - 2 * g, g},
                 crouzeix_b[] = {0.5, 0.5};
    weft_tableau tableaux[] = {{sizeof *tableaux, 3, 3, kutta_a, kutta_b, NULL, NULL},
                               {sizeof *tableaux, 2, 3, crouzeix_a, crouzeix_b, NULL, NULL}};
    for (size_t i = 0; i < 2; i++) {
        const double ratio = driven_error(WEFT_RK4, &tableaux[i], 0.02, WEFT_AUTO) /
                             driven_error(WEFT_RK4, &tableaux[i], 0.01, WEFT_AUTO);
        assert_near(log2(ratio), 3, 0.1);
    }
    /* Kutta's method is stable up to h w = sqrt 3. */
    weft_world *world = new_oscillator(1e6, 0, 1e-3);
    assert_ok(weft_world_set_tableau(world, tableaux, &test_error));
    SET(world, dt, WEFT_AUTO);
    assert_between(weft_world_step_size(world) * 1e3, 0.9 * sqrt(3), sqrt(3));
    weft_world_destroy(world);

    tableaux[0].embedded = (const double[]){0, 1, 0};
    assert_between(driven_error(WEFT_RK4, tableaux, WEFT_AUTO, 1e-8), 0, 1e-7);
}

static void square(void *user, double t, const double *x, const double *v, double *f) {
    (void)user;
    (void)t;
    (void)v;
    f[0] = x[0] * x[0];
}

static void what_cannot_be_done_is_refused_with_its_cause(void **state) {
    (void)state;
    weft_ode *ode = new_ode((weft_equation){.order = 1, .count = 1, .evaluate = square}, WEFT_ODE45,
                            WEFT_AUTO, WEFT_AUTO);
    start(ode, 0, 1, 0);
    assert_fails(weft_ode_advance(ode, 2, &test_error), WEFT_DIVERGED,
                 "diverged at time 1"); /* 1 / (1 - t) */
    assert_near(x_at(ode, 0.5, NULL), 2, 1e-3);

    weft_settings settings = WEFT_SETTINGS_INIT;
    settings.integrator = WEFT_VERLET;
    assert_fails(weft_ode_set_settings(ode, &settings, &test_error), WEFT_BAD_INPUT,
                 "second order");
    settings.integrator = WEFT_AB2;
    settings.adaptive = true;
    assert_fails(weft_ode_set_settings(ode, &settings, &test_error), WEFT_BAD_INPUT, "one-step");
    settings.integrator = WEFT_TABLEAU;
    assert_fails(weft_ode_set_settings(ode, &settings, &test_error), WEFT_BAD_INPUT,
                 "no integrator");
    const double full[] = {0.25, -0.04, 0.54, 0.25}, halves[] = {0.5, 0.5};
    const weft_tableau gauss = {sizeof gauss, 2, 4, full, halves, NULL, NULL};
    assert_fails(weft_ode_set_tableau(ode, &gauss, &test_error), WEFT_BAD_INPUT,
                 "above its diagonal");
    weft_ode_destroy(ode);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(forward_euler_gives_the_textbook_tables),
        cmocka_unit_test(ode15s_solves_the_stiff_van_der_pol_equation),
        cmocka_unit_test(every_method_keeps_its_order_where_time_matters),
        cmocka_unit_test(a_users_tableau_has_its_order),
        cmocka_unit_test(what_cannot_be_done_is_refused_with_its_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
