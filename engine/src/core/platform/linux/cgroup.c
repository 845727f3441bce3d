#include "core/platform/linux/cgroup.h"

#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct group {
    int version;
    char folder[PATH_MAX];
    size_t mount_length; /* of the part of `folder` that is the highest group in sight */
} group;

static FILE *open_in(const char *folder, const char *name) {
    char path[PATH_MAX];
    const int length = snprintf(path, sizeof path, "%s/%s", folder, name);
    return length < PATH_MAX ? fopen(path, "re") : NULL;
}

/* Whether a list such as "rw,cpu,cpuacct" has this word. */
static bool lists(const char *list, const char *word) {
    for (;;) {
        const size_t length = strcspn(list, ",");
        if (length == strlen(word) && strncmp(list, word, length) == 0) return true;
        if (list[length] == '\0') return false;
        list += length + 1;
    }
}

/* The lines are "number:controllers:path". A controller that none names belongs to version 2, whose
 * line names none. Returns the version, or 0 without a group. */
static int read_membership(const char *root, const char *controller, char path[PATH_MAX]) {
    FILE *file = open_in(root, "proc/self/cgroup");
    if (!file) return 0;
    int version = 0;
    for (char line[PATH_MAX]; fgets(line, sizeof line, file);) {
        char *rest = line;
        strsep(&rest, ":");
        const char *controllers = strsep(&rest, ":");
        if (!rest || (*controllers && !lists(controllers, controller))) continue;
        snprintf(path, PATH_MAX, "%s", strsep(&rest, "\n"));
        version = *controllers ? 1 : 2;
        if (version == 1) break;
    }
    fclose(file);
    return version;
}

/* The table of mounts writes spaces and backslashes as \040 and \134. */
static void unescape(char *text) {
    char *to = text;
    for (const char *from = text; *from; from++) {
        if (*from == '\\' && strspn(from + 1, "01234567") >= 3) {
            *to++ = (char)strtol((char[]){from[1], from[2], from[3], '\0'}, NULL, 8);
            from += 3;
        } else {
            *to++ = *from;
        }
    }
    *to = '\0';
}

/* Takes a line of the table of mounts: "id parent device top mount-point ... - type source
 * options". `top` is the group that appears at the mount point, which in a container is its own. */
static bool locate(group *found, char *line, const char *root, const char *controller,
                   const char *path) {
    char *rest = strstr(line, " - ");
    if (!rest) return false;
    rest += strlen(" - ");
    const char *type = strsep(&rest, " ");
    strsep(&rest, " ");
    const char *options = strsep(&rest, "\n");
    if (!options || strcmp(type, found->version == 1 ? "cgroup" : "cgroup2") != 0) return false;
    if (found->version == 1 && !lists(options, controller)) return false;

    for (int skipped = 0; skipped < 3; skipped++) strsep(&line, " ");
    char *top = strsep(&line, " "), *mount_point = strsep(&line, " ");
    if (!mount_point) return false;
    unescape(top);
    unescape(mount_point);
    const size_t shared = strcmp(top, "/") == 0 ? 0 : strlen(top);
    if (strncmp(path, top, shared) != 0 || (path[shared] != '/' && path[shared] != '\0'))
        return false;
    found->mount_length = strlen(root) + strlen(mount_point);
    return snprintf(found->folder, PATH_MAX, "%s%s%s", root, mount_point, path + shared) < PATH_MAX;
}

static bool find_group(group *found, const char *root, const char *controller) {
    char path[PATH_MAX];
    found->version = read_membership(root, controller, path);
    FILE *file = found->version ? open_in(root, "proc/self/mountinfo") : NULL;
    if (!file) return false;
    bool located = false;
    for (char line[2 * PATH_MAX]; fgets(line, sizeof line, file);) {
        located = locate(found, line, root, controller, path);
        if (located) break;
    }
    fclose(file);
    return located;
}

static double tightest(const char *root, const char *controller, double (*limit)(const group *)) {
    group each;
    if (!find_group(&each, root, controller)) return INFINITY;
    double least = INFINITY;
    for (;;) {
        least = fmin(least, limit(&each)); /* which passes over NaN */
        char *last_slash = strrchr(each.folder + each.mount_length, '/');
        if (!last_slash) return least;
        *last_slash = '\0';
    }
}

/* The first or second word of a file. NaN if it is missing, "max" or -1: there is no limit. */
static double read_number(const group *own, const char *name, int index) {
    FILE *file = open_in(own->folder, name);
    if (!file) return NAN;
    char words[2][32];
    const int count = fscanf(file, "%31s %31s", words[0], words[1]);
    fclose(file);
    if (index >= count || strspn(words[index], "0123456789") == 0) return NAN;
    return (double)strtoull(words[index], NULL, 10);
}

static double cores_of(const group *own) {
    if (own->version == 2) return read_number(own, "cpu.max", 0) / read_number(own, "cpu.max", 1);
    return read_number(own, "cpu.cfs_quota_us", 0) / read_number(own, "cpu.cfs_period_us", 0);
}

/* Caches, which count as used until the kernel needs their pages. */
static double reclaimable_bytes(const group *own) {
    const char *caches = own->version == 1 ? "total_active_file,total_inactive_file"
                                           : "active_file,inactive_file,slab_reclaimable";
    FILE *file = open_in(own->folder, "memory.stat");
    if (!file) return 0;
    double bytes = 0;
    for (char key[64], value[32]; fscanf(file, "%63s %31s", key, value) == 2;)
        if (lists(caches, key)) bytes += (double)strtoull(value, NULL, 10);
    fclose(file);
    return bytes;
}

static double free_bytes_of(const group *own) {
    const double unlimited = 0x1p62; /* version 1 writes nearly 2^63 */
    const bool first = own->version == 1;
    const double limit = read_number(own, first ? "memory.limit_in_bytes" : "memory.max", 0);
    if (!(limit < unlimited)) return INFINITY;
    const double used = read_number(own, first ? "memory.usage_in_bytes" : "memory.current", 0);
    return fmax(limit - fmax(used - reclaimable_bytes(own), 0), 0);
}

double weft_cgroup_cores(const char *root) {
    return tightest(root, "cpu", cores_of);
}

double weft_cgroup_free_bytes(const char *root) {
    return tightest(root, "memory", free_bytes_of);
}
