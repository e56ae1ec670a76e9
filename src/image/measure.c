#include "image/measure.h"

#include "base/options.h"
#include "image/mask.h"
#include "image/nuclei.h"
#include "image/overlay.h"

enum { EDGE_AUTO, EDGE_KEEP, EDGE_DROP }; /* the option edge-nuclei */

typedef struct {
    pz_entry *entry;
    const pz_options *options;
    pz_codecs *codecs;
    pz_picture image;
    GArray *spans;
    const char *blamed; /* what a failure of the step in hand is about */
    pz_error error;
} work;

static bool read_region(work *job) {
    pz_entry *entry = job->entry;
    job->blamed = entry->mask_shown;
    if (entry->polygons) {
        job->spans = pz_polygon_spans(entry->polygons, &job->image, &entry->measured.clipped, &job->error);
        return job->spans != NULL;
    }
    g_auto(pz_picture) mask = {0};
    if (!pz_read_picture(job->codecs, entry->mask, true, &mask, &job->error) ||
        !pz_mask_fits(&mask, &job->image, &job->error))
        return false;
    pz_mask_reading reading = {entry->mask_label, job->options->nuclei, false};
    job->spans = pz_mask_spans(&mask, &reading, &job->error);
    entry->measured.soft = reading.soft;
    entry->measured.surrounds = job->spans && pz_mask_surrounds(pz_region_of(job->spans), &mask);
    return job->spans != NULL;
}

static bool measure_nuclei(work *job) {
    const pz_picture *image = &job->image;
    bool given = job->spans != NULL;
    job->blamed = job->entry->image_shown;
    g_autofree float *stain = pz_haematoxylin(image, &job->error);
    if (!stain)
        return false;
    if (given)
        pz_spans_split_objects(job->spans, true);
    else
        job->spans = pz_find_nuclei(stain, image->width, image->height, job->options->nucleus_diameter);
    bool keep_cut = job->options->edge_nuclei == EDGE_AUTO ? given : job->options->edge_nuclei == EDGE_KEEP;
    pz_measurement *measured = &job->entry->measured;
    measured->nuclei =
        pz_measure_nuclei(image, stain, job->spans, keep_cut, job->options, measured->features, &job->error);
    return measured->nuclei > 0;
}

static bool write_overlay(work *job) {
    g_auto(pz_picture) overlay = {0};
    job->blamed = job->entry->overlay;
    return pz_draw_overlay(&job->image, pz_region_of(job->spans), &overlay, &job->error) &&
           pz_write_png(job->codecs, job->entry->overlay, &overlay, &job->error);
}

static bool write_mask(work *job) {
    g_auto(pz_picture) mask = {0};
    job->blamed = job->entry->saved_mask;
    return pz_draw_mask(&job->image, pz_region_of(job->spans), job->options->nuclei, &mask, &job->error) &&
           pz_write_png(job->codecs, job->entry->saved_mask, &mask, &job->error);
}

static bool run(work *job) {
    pz_entry *entry = job->entry;
    pz_measurement *measured = &entry->measured;
    if (!pz_read_picture(job->codecs, entry->image, false, &job->image, &job->error) ||
        (entry->mask_shown && !read_region(job)))
        return false;
    if (job->options->nuclei ? !measure_nuclei(job)
                             : !pz_texture(&job->image, pz_region_of(job->spans), job->options,
                                           measured->features, &job->error))
        return false;
    pz_region region = pz_region_of(job->spans);
    measured->pixels = (double)pz_region_pixels(region) / pz_region_slices(region, job->image.height);
    measured->pixel_area = job->image.pixel_area;
    return (!entry->overlay || write_overlay(job)) &&
           (!entry->saved_mask || job->image.slices > 1 || write_mask(job));
}

void pz_measure(pz_entry *entry, const pz_options *options, pz_codecs *codecs) {
    work job = {entry, options, codecs, .blamed = entry->image_shown};
    if (!run(&job))
        pz_entry_fail(entry, "%s: %s", job.blamed, job.error.message);
    pz_picture_clear(&job.image);
    g_clear_pointer(&job.spans, g_array_unref);
}
