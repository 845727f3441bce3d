#include "io/record/draft.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

bool weft_draft_aim(weft_draft *draft, const char *path) {
    struct stat info;
    if (!realpath(path, draft->target) || stat(draft->target, &info) != 0) return false;
    draft->permissions = info.st_mode & ACCESSPERMS;
    if (!S_ISREG(info.st_mode)) errno = ENOTSUP;
    return S_ISREG(info.st_mode);
}

bool weft_draft_create(weft_draft *draft) {
    snprintf(draft->path, sizeof draft->path, "%s.XXXXXX", draft->target);
    draft->descriptor = mkostemp(draft->path, O_CLOEXEC);
    return draft->descriptor >= 0;
}

bool weft_draft_commit(const weft_draft *draft) {
    fchmod(draft->descriptor, draft->permissions); /* which some file systems do not have */
    if (fsync(draft->descriptor) != 0 || rename(draft->path, draft->target) != 0) {
        weft_draft_discard(draft);
        return false;
    }
    close(draft->descriptor);
    return true;
}

void weft_draft_discard(const weft_draft *draft) {
    const int cause = errno;
    close(draft->descriptor);
    unlink(draft->path);
    errno = cause;
}
