/* matio is loaded when a .mat file first needs it. It brings HDF5 and some thirty more libraries,
 * which nothing else should wait for, or be unable to run without. */
#ifndef WEFT_IO_TEXT_MATIO_LIBRARY_H
#define WEFT_IO_TEXT_MATIO_LIBRARY_H

#include "weft/base.h"

#include <matio.h>

#define WEFT_MATIO_FUNCTIONS(EACH) \
    EACH(Close)                    \
    EACH(CreateVer)                \
    EACH(GetLibraryVersion)        \
    EACH(Open)                     \
    EACH(VarCreate)                \
    EACH(VarFree)                  \
    EACH(VarReadDataLinear)        \
    EACH(VarReadInfo)              \
    EACH(VarWrite)

#define WEFT_MATIO_POINTER(name) __typeof__(Mat_##name) *(name);

/* Each is Mat_NAME, once weft_load_matio has succeeded. */
extern struct weft_matio_functions { WEFT_MATIO_FUNCTIONS(WEFT_MATIO_POINTER) } weft_matio;

/* `path` is that of the file that needs it, for the error. */
weft_status weft_load_matio(const char *path, weft_error *error);

#endif
