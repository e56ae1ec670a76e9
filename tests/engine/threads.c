#include <glib.h>
#include <glib/gstdio.h>
#include <limits.h>
#include <sched.h>

#include "base/parallel.h"

static char *mount;

static void write_in(const char *folder, const char *name, const char *text) {
    g_autofree char *path = g_build_filename(mount, folder, name, NULL);
    g_autofree char *parent = g_path_get_dirname(path);
    g_mkdir_with_parents(parent, 0700);
    g_assert_true(g_file_set_contents(path, text, -1, NULL));
}

static void test_quotas(void) {
    mount = g_dir_make_tmp(NULL, NULL);
    write_in("slice", "cpu.max", "250000 100000\n");
    write_in("slice/job", "cpu.max", "max 100000\n");
    write_in("cpu,cpuacct/job", "cpu.cfs_quota_us", "50000\n");
    write_in("cpu,cpuacct/job", "cpu.cfs_period_us", "100000\n");
    write_in("cpu,cpuacct/free", "cpu.cfs_quota_us", "-1\n");
    g_assert_cmpint(pz_cgroup_threads(mount, "0::/slice/job\n"), ==, 3);
    g_assert_cmpint(pz_cgroup_threads(mount, "0::/\n"), ==, INT_MAX);
    g_assert_cmpint(pz_cgroup_threads(mount, "3:memory:/slice\n2:cpu,cpuacct:/job\n"), ==, 1);
    g_assert_cmpint(pz_cgroup_threads(mount, "2:cpu,cpuacct:/free\n"), ==, INT_MAX);
    g_spawn_sync(NULL, (char *[]){"rm", "-r", mount, NULL}, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL,
                 NULL, NULL);
}

static void test_affinity(void) {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    g_assert_cmpint(sched_setaffinity(0, sizeof one, &one), ==, 0);
    g_assert_cmpint(pz_usable_threads(), ==, 1);
}

int main(int count, char **words) {
    g_test_init(&count, &words, NULL);
    g_test_add_func("/threads/quotas", test_quotas);
    g_test_add_func("/threads/affinity", test_affinity);
    return g_test_run();
}
