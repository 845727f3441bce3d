#include "io/record/format.h"

#include "core/platform/file.h"
#include "io/text/place.h"

#include <errno.h>

weft_status weft_fill_draft(const weft_recording *recording, const char *draft,
                            bool fill(const weft_recording *recording, FILE *file),
                            weft_error *error) {
    FILE *file = weft_file_open(draft, WEFT_FILE_OVERWRITE);
    if (!file) return WEFT_FAIL_ON_FILE(recording->path, "write", error);
    const bool filled = fill(recording, file) && !ferror(file);
    if (fclose(file) == 0 && filled) return WEFT_OK;
    if (errno == ENOMEM) return WEFT_OUT_OF_MEMORY(error);
    return WEFT_FAIL_ON_FILE(recording->path, "write", error);
}

void weft_recording_warn(const weft_recording *recording, const char *cause, const char *detail) {
    if (!recording->options.warn) return;
    weft_error warning;
    weft_error_set(&warning, "%s: %s%s", recording->path, cause, detail);
    recording->options.warn(recording->options.user, warning.message);
}
