/* The limits of control groups, read from imitations of /proc and /sys in a scratch folder. */
#include "core/platform/linux/cgroup.h"
#include "io/scratch.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

/* Makes the folders on the way. */
static void put(const char *root, const char *name, const char *text) {
    char path[256];
    snprintf(path, sizeof path, "%s/%s", root, name);
    for (char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    write_text(path, text);
}

static void the_tightest_group_of_version_2_counts(void **state) {
    (void)state;
    const char *root = "nested";
    put(root, "proc/self/cgroup", "0::/jobs/job:7/step\n");
    put(root, "proc/self/mountinfo",
        "22 1 8:1 / / rw,relatime shared:1 - ext4 /dev/sda1 rw\n"
        "30 22 0:26 / /control\\040groups rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate\n");
    put(root, "control groups/jobs/job:7/step/cpu.max", "max 100000\n");
    put(root, "control groups/jobs/job:7/step/memory.max", "max\n");
    put(root, "control groups/jobs/job:7/step/memory.current", "100\n");
    assert_true(isinf(weft_cgroup_cores(root)) && isinf(weft_cgroup_free_bytes(root)));

    put(root, "control groups/jobs/job:7/cpu.max", "250000 100000\n");
    put(root, "control groups/jobs/cpu.max", "400000 50000\n");
    assert_near(weft_cgroup_cores(root), 2.5, 0);

    put(root, "control groups/jobs/job:7/memory.max", "8000000000\n");
    put(root, "control groups/jobs/job:7/memory.current", "7000000000\n");
    put(root, "control groups/jobs/job:7/memory.stat",
        "anon 1000000000\nfile 5900000000\nshmem 900000000\ninactive_file 3000000000\n"
        "active_file 2000000000\nslab_reclaimable 50000000\nslab_unreclaimable 50000000\n");
    assert_near(weft_cgroup_free_bytes(root), 6.05e9, 0);

    /* The limit above is higher, but other jobs have used most of it, and then more than all. */
    put(root, "control groups/jobs/memory.max", "20000000000\n");
    put(root, "control groups/jobs/memory.current", "19000000000\n");
    assert_near(weft_cgroup_free_bytes(root), 1e9, 0);
    put(root, "control groups/jobs/memory.current", "20000004096\n");
    assert_near(weft_cgroup_free_bytes(root), 0, 0);
}

static void a_container_of_version_2_is_its_own_top(void **state) {
    (void)state;
    const char *root = "container";
    put(root, "proc/self/cgroup", "0::/\n");
    put(root, "proc/self/mountinfo", "30 22 0:26 / /sys/fs/cgroup ro - cgroup2 cgroup rw\n");
    put(root, "sys/fs/cgroup/cpu.max", "50000 100000\n");
    put(root, "sys/fs/cgroup/memory.max", "536870912\n");
    put(root, "sys/fs/cgroup/memory.current", "870912\n");
    put(root, "sys/fs/cpu.max", "1 100000\n"); /* no group */
    assert_near(weft_cgroup_cores(root), 0.5, 0);
    assert_near(weft_cgroup_free_bytes(root), 536e6, 0);
}

/* Beside an empty version 2, with the container's own groups mounted under the host's names. */
static void version_1_is_found_by_its_controllers(void **state) {
    (void)state;
    const char *root = "hybrid";
    put(root, "proc/self/cgroup",
        "5:cpuset:/other\n4:memory:/docker/ab/inner\n3:cpu,cpuacct:/docker/ab\n0::/docker/ab\n");
    put(root, "proc/self/mountinfo",
        "31 30 0:27 / /sys/unified rw - cgroup2 cgroup2 rw\n"
        "32 30 0:28 / /sys/cpuset rw - cgroup cgroup rw,cpuset\n"
        "33 30 0:29 /docker/a /sys/another rw - cgroup cgroup rw,cpu,cpuacct\n"
        "34 30 0:29 /docker/ab /sys/cpu,cpuacct rw master:9 - cgroup cgroup rw,cpu,cpuacct\n"
        "35 30 0:30 /docker/ab /sys/memory rw - cgroup cgroup rw,memory\n");
    put(root, "sys/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
    put(root, "sys/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
    put(root, "sys/memory/inner/memory.limit_in_bytes", "9223372036854771712\n");
    put(root, "sys/memory/inner/memory.usage_in_bytes", "4096\n");
    assert_true(isinf(weft_cgroup_cores(root)) && isinf(weft_cgroup_free_bytes(root)));

    put(root, "sys/cpu,cpuacct/cpu.cfs_quota_us", "300000\n");
    put(root, "sys/memory/memory.limit_in_bytes", "1000000\n");
    put(root, "sys/memory/memory.usage_in_bytes", "900000\n");
    put(root, "sys/memory/memory.stat",
        "inactive_file 1\nactive_file 2\ntotal_inactive_file 300000\ntotal_active_file 50000\n");
    assert_near(weft_cgroup_cores(root), 3, 0);
    assert_near(weft_cgroup_free_bytes(root), 450000, 0);
    put(root, "sys/memory/inner/memory.limit_in_bytes", "204096\n");
    assert_near(weft_cgroup_free_bytes(root), 200000, 0);
}

static void without_groups_there_is_no_limit(void **state) {
    (void)state;
    assert_true(isinf(weft_cgroup_cores("absent")) && isinf(weft_cgroup_free_bytes("absent")));
    put("garbled", "proc/self/cgroup", "\n:\n0::/a\n");
    put("garbled", "proc/self/mountinfo", "\n - \n - cgroup2\n1 - cgroup2 none rw\n");
    assert_true(isinf(weft_cgroup_cores("garbled")) && isinf(weft_cgroup_free_bytes("garbled")));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tightest_group_of_version_2_counts),
        cmocka_unit_test(a_container_of_version_2_is_its_own_top),
        cmocka_unit_test(version_1_is_found_by_its_controllers),
        cmocka_unit_test(without_groups_there_is_no_limit),
    };
    return run_in_scratch(tests);
}
