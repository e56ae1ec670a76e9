/* Times the same searches on each device alone and on all together. */
#ifndef PZ_BENCH_BENCH_H
#define PZ_BENCH_BENCH_H

#include "search/search.h"

typedef struct {
    const char *workload, *devices, *name;
    double subsets, seconds;
    double peak;        /* float multiply-adds a second, measured */
    double needed;      /* multiply-adds: N for each subset and case, until it could be abandoned */
    double start_up;    /* seconds to open and test the devices */
    pz_device_times on; /* seconds, on the device that spent the most */
    double over_parts;  /* a mix's rate over the sum of its parts' rates, or NaN */
} pz_timing;

typedef struct {
    GArray *timings; /* of pz_timing */
    GStringChunk *texts;
} pz_bench;

/* With a NULL table it generates two. Fails if any two rankings differ. Clear `bench` in either case. */
bool pz_bench_run(pz_bench *bench, const pz_table *table, const pz_options *options,
                  const pz_observer *observer, pz_error *error);
void pz_bench_clear(pz_bench *bench);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(pz_bench, pz_bench_clear)

#endif
