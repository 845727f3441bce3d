#include "core/platform/file.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static_assert(WEFT_PATH_BYTES >= PATH_MAX, "realpath may write PATH_MAX bytes");

static FILE *stream_on(int descriptor, const char *mode) {
    if (descriptor < 0) return NULL;
    FILE *file = fdopen(descriptor, mode);
    if (!file) close(descriptor);
    return file;
}

FILE *weft_file_open(const char *path, weft_file_access access) {
    static const struct {
        int flags;
        mode_t permissions;
        const char *mode;
    } ways[] = {
        [WEFT_FILE_READ] = {O_RDONLY | O_NONBLOCK, 0, "rb"},
        [WEFT_FILE_WRITE] = {O_WRONLY, 0, "wb"},
        [WEFT_FILE_CREATE] = {O_WRONLY | O_CREAT | O_EXCL, DEFFILEMODE, "wb"},
        [WEFT_FILE_CREATE_PRIVATE] = {O_WRONLY | O_CREAT | O_EXCL, S_IRUSR | S_IWUSR, "wb"},
        [WEFT_FILE_OVERWRITE] = {O_WRONLY | O_CREAT | O_TRUNC, DEFFILEMODE, "wb"},
        [WEFT_FILE_UPDATE] = {O_RDWR | O_CREAT | O_NOFOLLOW, DEFFILEMODE, "w+b"},
    };
    return stream_on(open(path, ways[access].flags | O_CLOEXEC, ways[access].permissions),
                     ways[access].mode);
}

FILE *weft_file_open_temporary(const char *neighbour) {
    char path[WEFT_PATH_BYTES];
    snprintf(path, sizeof path, "%s.XXXXXX", neighbour);
    const int descriptor = mkostemp(path, O_CLOEXEC);
    if (descriptor >= 0) unlink(path);
    return stream_on(descriptor, "w+b");
}

static weft_file_info info_from(const struct stat *status) {
    return (weft_file_info){.regular = S_ISREG(status->st_mode),
                            .folder = S_ISDIR(status->st_mode),
                            .size = status->st_size,
                            .permissions = status->st_mode & ACCESSPERMS,
                            .volume = status->st_dev,
                            .number = status->st_ino};
}

bool weft_inspect_file(FILE *file, weft_file_info *info) {
    struct stat status;
    if (fstat(fileno(file), &status) != 0) return false;
    *info = info_from(&status);
    return true;
}

bool weft_inspect_path(const char *path, weft_file_info *info) {
    struct stat status;
    if (stat(path, &status) != 0) return false;
    *info = info_from(&status);
    return true;
}

bool weft_file_set_permissions(FILE *file, uint32_t permissions) {
    return fchmod(fileno(file), permissions) == 0;
}

bool weft_file_seek(FILE *file, int64_t offset) {
    return fseeko(file, offset, SEEK_SET) == 0;
}

int64_t weft_file_tell(FILE *file) {
    return ftello(file);
}

bool weft_file_truncate(FILE *file, int64_t size) {
    return ftruncate(fileno(file), size) == 0;
}

bool weft_file_sync(FILE *file) {
    return fflush(file) == 0 && fsync(fileno(file)) == 0;
}

int weft_file_get_byte(FILE *file) {
    return getc_unlocked(file);
}

bool weft_file_read_at(FILE *file, int64_t offset, void *to, size_t bytes) {
    for (size_t done = 0; done < bytes;) {
        errno = EIO; /* the cause of a read that is only short */
        const ssize_t count =
            pread(fileno(file), (char *)to + done, bytes - done, offset + (int64_t)done);
        if (count <= 0) return false;
        done += count;
    }
    return true;
}

void *weft_file_map(FILE *file, size_t bytes) {
    void *start = mmap(NULL, bytes, PROT_READ, MAP_SHARED, fileno(file), 0);
    return start == MAP_FAILED ? NULL : start;
}

void weft_file_unmap(void *start, size_t bytes) {
    munmap(start, bytes);
}

bool weft_path_replace(const char *from, const char *to) {
    return rename(from, to) == 0;
}

void weft_path_remove(const char *path) {
    unlink(path);
}

bool weft_path_resolve(const char *path, char resolved[WEFT_PATH_BYTES]) {
    return realpath(path, resolved) != NULL;
}

bool weft_path_is_absolute(const char *path) {
    return path[0] == '/';
}

const char *weft_path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}
