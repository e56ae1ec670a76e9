#ifndef PZ_BASE_PARALLEL_H
#define PZ_BASE_PARALLEL_H

#include <stddef.h>

/* How many threads the process may keep busy: its affinity mask, capped by its cgroup's CPU quota. */
int pz_usable_threads(void);

/* The tightest CPU quota, rounded up, of the cgroups that `membership` (the text of /proc/self/cgroup)
 * names and of their parents, with the hierarchies mounted under `mount`. INT_MAX when there is none. */
int pz_cgroup_threads(const char *mount, const char *membership);

/* `worker` is below the thread count and is never shared by two calls at one time. */
typedef void (*pz_task)(void *context, size_t index, int worker);

/* Runs task(context, 0 .. count - 1) on up to `threads` threads, the caller's among them. */
void pz_parallel_for(int threads, size_t count, pz_task task, void *context);

#endif
