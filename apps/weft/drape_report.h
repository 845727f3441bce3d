/* What weft drape prints. */
#ifndef WEFT_APP_DRAPE_REPORT_H
#define WEFT_APP_DRAPE_REPORT_H

#include "scene.h"

/* Of the first cloth. STATUS_FAILED unless its drape is good. */
exit_status report_drape(const scene *loaded, const options *given, double seconds);

#endif
