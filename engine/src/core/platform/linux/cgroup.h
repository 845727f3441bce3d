/* The limits of Linux's control groups, as containers and batch systems set them. The tightest of
 * the process's own group and those above it counts, in either version of the interface.
 *
 * `root` goes before every path that is read: "" for this machine's. */
#ifndef WEFT_CORE_PLATFORM_LINUX_CGROUP_H
#define WEFT_CORE_PLATFORM_LINUX_CGROUP_H

/* The processor time that is allowed, in cores. Infinite without a quota. */
double weft_cgroup_cores(const char *root);

/* The limit, less what is in use and cannot be reclaimed. Infinite without a limit. */
double weft_cgroup_free_bytes(const char *root);

#endif
