/* How a garment sits on a body. */
#ifndef WEFT_GARMENT_FIT_H
#define WEFT_GARMENT_FIT_H

#include "garment/dressing_body.h"

/* The value that this share of them are under. It sorts them. */
double weft_quantile(double *values, int32_t count, double share);

/* m: from the top of the placed panels down to that of the joints. Of those for the legs, only one
 * that ends highest counts. */
double weft_measure_drop(const weft_panel_mesh *mesh, const vec3 *joints);
bool weft_has_fallen_off(const weft_body *body, double drop);

/* Fills all of a report but what it says of crossings and of speed. False without memory. */
bool weft_measure_fit(weft_drape_report *report, const weft_panel_mesh *mesh, const vec3 *joints,
                      const weft_body *body);

#endif
