#include "engine/record.h"

/* The job's number of blocks; part, first and end of each unfinished range; its findings. */
#define RECORD_TYPE "(ta(itt)ai)"

static uint64_t blocks_of(const pz_job *job) {
    return g_array_index(job->ranges, pz_range, job->ranges->len - 1).end;
}

GBytes *pz_job_record(pz_job *job, const GArray *unfinished) {
    GVariantBuilder ranges = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(itt)"));
    for (guint r = 0; r < unfinished->len; r++) {
        pz_range range = g_array_index(unfinished, pz_range, r);
        if (range.job == job)
            g_variant_builder_add(&ranges, "(itt)", range.part, range.first, range.end);
    }
    g_autoptr(GArray) findings = job->findings(job);
    g_autoptr(GVariant) record = g_variant_ref_sink(g_variant_new(
        "(ta(itt)@ai)", blocks_of(job), &ranges,
        g_variant_new_fixed_array(G_VARIANT_TYPE_INT32, findings->data, findings->len, sizeof(int32_t))));
    return g_variant_get_data_as_bytes(record);
}

GArray *pz_job_resume(pz_job *job, GBytes *record) {
    g_autoptr(GVariant) whole =
        g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(RECORD_TYPE), record, FALSE));
    g_autoptr(GVariantIter) saved = NULL;
    g_autoptr(GVariant) found = NULL;
    uint64_t blocks = 0;
    g_variant_get(whole, "(ta(itt)@ai)", &blocks, &saved, &found);

    g_autoptr(GArray) ranges = g_array_new(FALSE, FALSE, sizeof(pz_range));
    for (pz_range range = {.job = job};
         g_variant_iter_next(saved, "(itt)", &range.part, &range.first, &range.end);) {
        if ((guint)range.part >= job->ranges->len)
            return NULL;
        pz_range part = g_array_index(job->ranges, pz_range, range.part);
        if (range.first < part.first || range.first > range.end || range.end > part.end)
            return NULL;
        range.block_rows = part.block_rows;
        g_array_append_val(ranges, range);
    }
    gsize count = 0;
    const int32_t *findings = g_variant_get_fixed_array(found, &count, sizeof(int32_t));
    return blocks == blocks_of(job) && job->restore(job, findings, count) ? g_steal_pointer(&ranges) : NULL;
}
