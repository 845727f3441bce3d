/* Where two cloths of different layers are out of order.
 *
 * Each vertex looks both ways along its outward direction (outward.h), as far as a collider or its
 * own cloth, for the first face of each other cloth. If that faces the same way, the two cover the
 * same part of the body, and the higher belongs outside. If they face each other, as a sleeve and a
 * skirt do, each belongs outside the other. */
#ifndef WEFT_CONTACT_LAYER_SURVEY_H
#define WEFT_CONTACT_LAYER_SURVEY_H

#include "contact/layers.h"

/* Of the cloths that two points are part of, or NULL. */
weft_layer_pair *weft_layer_pair_at(const weft_layers *layers, int32_t a, int32_t b);

/* s: since the stitches of both cloths were wound in. It is infinite if they have none. */
double weft_time_since_sewing(const weft_layers *layers, const weft_layer_pair *pair);

/* Finds the disorder of the pairs that are surveyed, and replaces the pushes by those of the
 * unsorted ones. It uses the BVH. */
void weft_survey_layers(weft_layers *layers);

#endif
