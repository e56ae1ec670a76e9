#include "bench/bench.h"

#include <math.h>

#include "base/grid.h"
#include "base/text.h"
#include "report/json.h"
#include "report/result.h"

enum { FORMAT = 1, FIGURES = 9 };

static const char *const figure_names[FIGURES] = {"subsets",
                                                  "seconds",
                                                  "subsets_per_second",
                                                  "peak_multiply_adds_per_second",
                                                  "share_of_peak",
                                                  "start_up_seconds",
                                                  "transfer_seconds",
                                                  "compute_seconds",
                                                  "rate_over_sum_of_parts"};

static double share_of_peak(const pz_timing *timing) {
    return timing->needed / timing->seconds / timing->peak;
}

static double figure_of(const pz_timing *timing, int index) {
    return (double[FIGURES]){timing->subsets,     timing->seconds,       timing->subsets / timing->seconds,
                             timing->peak,        share_of_peak(timing), timing->start_up,
                             timing->on.transfer, timing->on.compute,    timing->over_parts}[index];
}

static char *as_json(const GArray *timings) {
    GString *out = pz_json_begin(FORMAT);
    pz_json_member(out, "rankings_agree", json_true());
    pz_json_open_list(out, "timings");
    for (guint t = 0; t < timings->len; t++) {
        const pz_timing *timing = &g_array_index(timings, pz_timing, t);
        json_t *item = json_pack("{ss ss so}", "workload", timing->workload, "devices", timing->devices,
                                 "name", pz_json_text(timing->name));
        for (int f = 0; f < FIGURES; f++)
            json_object_set_new(item, figure_names[f], pz_json_number(figure_of(timing, f)));
        pz_json_item(out, item);
    }
    pz_json_close_list(out);
    return pz_json_end(out);
}

static char *as_csv(const GArray *timings) {
    g_autoptr(pz_grid) grid = pz_grid_new();
    pz_grid_figure(grid, "workload,devices,name");
    for (int f = 0; f < FIGURES; f++)
        pz_grid_text(grid, figure_names[f]);
    pz_grid_end_row(grid);
    for (guint t = 0; t < timings->len; t++) {
        const pz_timing *timing = &g_array_index(timings, pz_timing, t);
        pz_grid_text(grid, timing->workload);
        pz_grid_text(grid, timing->devices);
        pz_grid_text(grid, timing->name);
        for (int f = 0; f < FIGURES; f++)
            pz_grid_figure(grid, "%s",
                           isnan(figure_of(timing, f))
                               ? ""
                               : pz_number_text(f ? "%.6g" : "%.0f", figure_of(timing, f)).text);
        pz_grid_end_row(grid);
    }
    return pz_csv_of(grid);
}

static void print_workload(const GArray *timings, const pz_timing *first, GString *out) {
    g_string_append_printf(out, "%s: %s subsets\n", first->workload,
                           pz_count_text((uint64_t)first->subsets).text);
    g_autoptr(pz_grid) grid = pz_grid_new();
    pz_grid_titles(grid, "devices|>time|>subsets/s|>of peak|>start-up|>transfer|>compute|>of parts|name");
    for (guint t = 0; t < timings->len; t++) {
        const pz_timing *timing = &g_array_index(timings, pz_timing, t);
        if (timing->workload != first->workload)
            continue;
        pz_grid_text(grid, timing->devices);
        pz_grid_figure(grid, "%s", pz_duration_text(timing->seconds).text);
        pz_grid_figure(grid, "%s", pz_rate_text(timing->subsets / timing->seconds).text);
        pz_grid_figure(grid, "%.0f%%", 100 * share_of_peak(timing));
        pz_grid_figure(grid, "%s", pz_duration_text(timing->start_up).text);
        pz_grid_figure(grid, "%s", pz_duration_text(timing->on.transfer).text);
        pz_grid_figure(grid, "%s", pz_duration_text(timing->on.compute).text);
        pz_grid_figure(grid, "%s", isnan(timing->over_parts) ? "" : pz_percent_text(timing->over_parts).text);
        pz_grid_text(grid, timing->name);
        pz_grid_end_row(grid);
    }
    pz_grid_print(grid, out);
    g_string_append_c(out, '\n');
}

static char *as_text(const GArray *timings) {
    GString *out = g_string_new("");
    const pz_timing *first = &g_array_index(timings, pz_timing, 0);
    for (const pz_timing *at = first; at < first + timings->len && at->devices == first->devices; at++)
        print_workload(timings, at, out);
    g_string_append(
        out,
        "The rankings agree.\n"
        "of peak: the multiply-adds that the search needs, over the device's measured float peak. It can\n"
        "         pass 100%, as the CPU skips far cases and multiplies small integers.\n"
        "of parts: the mix's rate over the sum of its devices' rates alone.\n");
    return g_string_free(out, FALSE);
}

char *pz_bench_report(const pz_table *table, const pz_options *options, pz_format format,
                      const pz_observer *observer, pz_error *error) {
    g_auto(pz_bench) bench = {0};
    if (!pz_bench_run(&bench, table, options, observer, error))
        return NULL;
    return (format == PZ_FORMAT_JSON ? as_json : format == PZ_FORMAT_CSV ? as_csv : as_text)(bench.timings);
}
