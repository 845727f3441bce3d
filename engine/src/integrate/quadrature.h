/* Integrates a vector q(t, x, v) over a step, with the weights that the method gives the
 * acceleration. If q is a force, the integral is therefore the impulse that the step has given it.
 * It changes nothing that the step does. */
#ifndef WEFT_INTEGRATE_QUADRATURE_H
#define WEFT_INTEGRATE_QUADRATURE_H

#include "integrate/schedule.h"

/* Sets the length of q, after which the past is unknown if that is new. False without memory. */
bool weft_size_quadrature(weft_stepper *stepper, weft_arena *arena, int32_t size);

enum { WEFT_MAX_PAST_INTEGRANDS = WEFT_MAX_STEPS + 1 };

/* Lists what the next step reads of earlier ones, and counts it. If that is unknown, the first
 * value of the step stands in for all. */
int32_t weft_list_past_integrands(const weft_stepper *stepper,
                                  double *vectors[WEFT_MAX_PAST_INTEGRANDS]);

/* Whether the schedule's next try may count toward the integral over its last step. */
bool weft_is_near_arrival(const weft_schedule *schedule);

/* For the methods. While the quadrature is off, these do nothing. */
void weft_take_integrand(weft_stepper *stepper, weft_point at, bool is_solution, double *q);
void weft_copy_integrand(const weft_stepper *stepper, double *to, const double *from);
void weft_clear_integral(const weft_stepper *stepper);
void weft_add_to_integral(const weft_stepper *stepper, double seconds, const double *q);

/* When a step of h is accepted. */
void weft_accept_integral(weft_stepper *stepper, double h);

#endif
