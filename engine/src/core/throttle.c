#include "core/clock.h"
#include "weft/step.h"

bool weft_throttled_cancel(void *throttle) {
    weft_throttle *self = throttle;
    const double now = weft_seconds();
    if (now < self->next_time) return false;
    self->next_time = now + self->interval;
    if (!self->cancel(self->user)) return false;
    self->next_time = 0;
    return true;
}
