#include "base/parallel.h"

#include <glib.h>
#include <limits.h>
#include <math.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <string.h>

/* Word `index` of a small file as a number. 0 when it is missing or is "max". */
static double number_in(const char *folder, const char *name, unsigned index) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL))
        return 0;
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    return index < g_strv_length(words) ? g_ascii_strtod(words[index], NULL) : 0;
}

static int quota_in(const char *folder, bool unified) {
    double quota = number_in(folder, unified ? "cpu.max" : "cpu.cfs_quota_us", 0);
    if (quota <= 0)
        return INT_MAX;
    double period = number_in(folder, unified ? "cpu.max" : "cpu.cfs_period_us", unified);
    return (int)fmin(ceil(quota / period), INT_MAX);
}

int pz_cgroup_threads(const char *mount, const char *membership) {
    int threads = INT_MAX;
    g_auto(GStrv) lines = g_strsplit(membership, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, ":", 3); /* number:controllers:path */
        if (g_strv_length(fields) < 3)
            continue;
        g_auto(GStrv) controllers = g_strsplit(fields[1], ",", -1);
        bool unified = !controllers[0];
        if (!unified && !g_strv_contains((const char *const *)controllers, "cpu"))
            continue;
        for (char *end = strchr(fields[2], '\0'); end; end = strrchr(fields[2], '/')) {
            *end = '\0';
            g_autofree char *folder = g_build_filename(mount, fields[1], fields[2], NULL);
            int quota = quota_in(folder, unified);
            threads = MIN(threads, quota);
        }
    }
    return threads;
}

int pz_usable_threads(void) {
    cpu_set_t allowed[8]; /* room for 8,192 processors */
    int threads = sched_getaffinity(0, sizeof allowed, allowed) == 0 ? CPU_COUNT_S(sizeof allowed, allowed)
                                                                     : (int)g_get_num_processors();
    g_autofree char *membership = NULL;
    if (!g_file_get_contents("/proc/self/cgroup", &membership, NULL, NULL))
        return threads;
    int quota = pz_cgroup_threads("/sys/fs/cgroup", membership);
    return MIN(threads, quota);
}

typedef struct {
    pz_task task;
    void *context;
    size_t count;
    atomic_size_t next;
    atomic_int workers;
} loop;

static void *run_loop(void *data) {
    loop *shared = data;
    int worker = atomic_fetch_add(&shared->workers, 1);
    for (size_t index; (index = atomic_fetch_add(&shared->next, 1)) < shared->count;)
        shared->task(shared->context, index, worker);
    return NULL;
}

/* Threads live for one loop only, so a process that forks between searches inherits no stale pool. */
void pz_parallel_for(int threads, size_t count, pz_task task, void *context) {
    loop shared = {.task = task, .context = context, .count = count};
    g_autoptr(GPtrArray) helpers = g_ptr_array_new();
    for (size_t t = 1; t < (size_t)threads && t < count && atomic_load(&shared.next) < count; t++) {
        GThread *thread = g_thread_try_new("parzen", run_loop, &shared, NULL);
        if (thread)
            g_ptr_array_add(helpers, thread);
    }
    run_loop(&shared);
    for (guint t = 0; t < helpers->len; t++)
        g_thread_join(helpers->pdata[t]);
}
