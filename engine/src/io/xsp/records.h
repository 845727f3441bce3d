/* The syntax of xspringies' .xsp files: a keyword and its fields on each line. */
#ifndef WEFT_IO_XSP_RECORDS_H
#define WEFT_IO_XSP_RECORDS_H

#include "weft/environment.h"
#include "weft/world.h"

typedef enum weft_xsp_kind {
    WEFT_XSP_BLANK, /* or a comment, as the header is */
    WEFT_XSP_UNKNOWN,
    WEFT_XSP_MASS,
    WEFT_XSP_SPRING,
    WEFT_XSP_FORCE,
    WEFT_XSP_CENTER,
    WEFT_XSP_SETTING /* any other */
} weft_xsp_kind;

/* Where the fields of records go, as the file has them. A record changes only its own. */
typedef struct weft_xsp_values {
    weft_xsp_kind kind;
    const char *keyword; /* points into the line */
    weft_particle mass;
    int32_t spring_id;
    weft_spring spring;
    int32_t force_number;
    weft_springies_force force;
    int32_t center;
    bool adaptive;
    double step, viscosity;
    weft_walls walls;
    weft_springies springies;
} weft_xsp_values;

/* Takes the line apart in place. The caller adds the place to a failure. */
weft_status weft_xsp_parse_record(char *line, weft_xsp_values *values, weft_error *error);

enum { WEFT_XSP_LONGEST_RECORD = 256 };

/* The reverse, for a keyword of the format. The line has no ending. */
void weft_xsp_format_record(const char *keyword, const weft_xsp_values *values,
                            char line[WEFT_XSP_LONGEST_RECORD]);

#endif
