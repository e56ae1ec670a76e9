/* Cases and regions from XML outlines. Their paths often hold a patient's name, so messages never show them.
 */
#include <string.h>

#include "base/error.h"
#include "base/observer.h"
#include "image/cases.h"

typedef struct {
    guint32 line, patient, first_alike;
    const char *modality;
    char *path; /* with forward slashes */
    GVariant *polygons;
    const char *taker; /* of a list's images, the one whose path is most like this one */
    int likeness;
    bool contested; /* another file is as like it */
} drawn;

static void drawn_clear(void *data) {
    drawn *image = data;
    g_free(image->path);
    g_variant_unref(image->polygons);
}

/* Returns a GArray of drawn. */
static GArray *read_drawn(pz_cases *cases, pz_codecs *codecs, const char *path, pz_error *error) {
    g_autoptr(GVariant) images = pz_read_outlines(codecs, path, error);
    if (!images)
        return NULL;
    GArray *all = g_array_new(false, false, sizeof(drawn));
    g_array_set_clear_func(all, drawn_clear);
    for (size_t i = 0; i < g_variant_n_children(images); i++) {
        drawn image = {0};
        g_variant_get_child(images, i, "(uuu&ss@aa(dd))", &image.line, &image.patient, &image.first_alike,
                            &image.modality, &image.path, &image.polygons);
        image.modality = *image.modality ? g_string_chunk_insert_const(cases->strings, image.modality) : NULL;
        g_strdelimit(image.path, "\\", '/');
        g_array_append_val(all, image);
    }
    return all;
}

static void add_polygons(pz_entry *entry, const drawn *image) {
    if (!entry->polygons)
        entry->polygons = g_ptr_array_new_with_free_func((GDestroyNotify)g_variant_unref);
    for (size_t p = 0; p < g_variant_n_children(image->polygons); p++)
        g_ptr_array_add(entry->polygons, g_variant_get_child_value(image->polygons, p));
}

/* The file was outlined on another machine, so ever shorter tails of its path are tried in our folder. */
static const char *locate(pz_cases *cases, const char *path) {
    for (const char *tail = path; tail; tail = strchr(tail + 1, '/')) {
        g_autofree char *here = g_build_filename(cases->folder, tail, NULL);
        if (g_file_test(here, G_FILE_TEST_IS_REGULAR))
            return pz_cases_text(cases, "%s", here);
    }
    return g_path_is_absolute(path) && g_file_test(path, G_FILE_TEST_IS_REGULAR)
               ? pz_cases_text(cases, "%s", path)
               : NULL;
}

/* `owners` maps a located file to the first entry that took it. */
static void add_image(pz_cases *cases, const drawn *image, GHashTable *owners, GPtrArray *paths) {
    pz_entry entry = {.of = cases->cases->len - 1,
                      .line = image->line,
                      .modality = image->modality,
                      .image = locate(cases, image->path),
                      .image_shown = "the image",
                      .mask_shown = "the outline"};
    add_polygons(&entry, image);
    gpointer owner = NULL;
    if (!entry.image)
        pz_entry_fail(&entry,
                      "the image is not in %s, under its name or any end of its path; see --image-folder",
                      cases->folder);
    else if (!g_hash_table_lookup_extended(owners, entry.image, NULL, &owner))
        g_hash_table_insert(owners, (gpointer)entry.image, GUINT_TO_POINTER(cases->entries->len));
    else if (g_ascii_strcasecmp(paths->pdata[GPOINTER_TO_UINT(owner)], image->path) != 0) {
        pz_entry *other = pz_entry_at(cases, GPOINTER_TO_UINT(owner));
        pz_entry_fail(&entry, "the images of lines %zu and %zu have one name; keep them in their own folders",
                      other->line, entry.line);
        pz_entry_fail(other, "%s", entry.problem);
    }
    g_ptr_array_add(paths, image->path);
    g_array_append_val(cases->entries, entry);
}

bool pz_cases_from_outlines(pz_cases *cases, const pz_observer *observer, pz_error *error) {
    g_auto(pz_codecs) codecs = {0};
    pz_error cause = {0};
    g_autoptr(GArray) all = read_drawn(cases, &codecs, cases->source, &cause);
    if (!all)
        return pz_fail(error, cause.status, "%s: %s", cases->shown, cause.message);
    g_autoptr(GHashTable) owners = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    for (guint i = 0, patient = G_MAXUINT; i < all->len; i++) {
        const drawn *image = &g_array_index(all, drawn, i);
        if (g_variant_n_children(image->polygons) == 0) {
            pz_notify(observer, "An image without drawings is left out (%s, line %u).", cases->shown,
                      image->line);
            continue;
        }
        if (image->patient != patient) {
            pz_case next = {.name = pz_cases_text(cases, "case%03u", image->patient),
                            .patient = pz_cases_text(cases, "patient%03u", image->first_alike)};
            g_array_append_val(cases->cases, next);
            cases->has_patient |= image->first_alike != image->patient;
        }
        patient = image->patient;
        add_image(cases, image, owners, paths);
    }
    if (cases->cases->len == 0)
        return pz_fail(error, PZ_BAD_INPUT, "%s has no fromImage element with a drawing after it",
                       cases->shown);
    pz_notify(observer,
              "Cases are numbered in the order of the patients in %s, and have no class. For classes, "
              "name that file in the mask column of a list.",
              cases->shown);
    return true;
}

/* How many names at the end of two paths are the same. */
static int common_names(const char *one, const char *other) {
    g_auto(GStrv) a = g_strsplit(one, "/", -1), b = g_strsplit(other, "/", -1);
    int common = 0;
    for (guint i = g_strv_length(a), j = g_strv_length(b); i && j && !g_ascii_strcasecmp(a[--i], b[--j]);)
        common++;
    return common;
}

/* Scanners give every patient's images the same names. Drawings made on one of them must not go to others. */
static void claim(drawn *image, const char *file, int likeness) {
    if (likeness > image->likeness) {
        image->taker = file;
        image->likeness = likeness;
        image->contested = false;
    }
    image->contested |= likeness == image->likeness && file != image->taker;
}

/* Returns the first of the drawn images that the entry has taken its polygons from, or NULL. */
static drawn *attach(pz_entry *entry, GArray *all) {
    const char *name = strrchr(entry->image, '/');
    drawn *best = NULL;
    name = name ? name + 1 : entry->image;
    int most = 0;
    bool tie = false;
    for (guint i = 0; i < all->len; i++) {
        drawn *image = &g_array_index(all, drawn, i);
        const char *slash = strrchr(image->path, '/');
        if (g_ascii_strcasecmp(slash ? slash + 1 : image->path, name) != 0)
            continue;
        int common = common_names(entry->image, image->path);
        if (common > most) {
            g_clear_pointer(&entry->polygons, g_ptr_array_unref);
            most = common;
            best = image;
            tie = false;
        }
        if (best && common == most) {
            tie |= g_ascii_strcasecmp(best->path, image->path) != 0;
            add_polygons(entry, image);
        }
    }
    if (tie || !entry->polygons || entry->polygons->len == 0)
        pz_entry_fail(entry, "%s: %s", entry->mask_shown,
                      tie ? "it outlines several images of this name; keep them in their own folders"
                          : "it has no drawing on an image of this name");
    return entry->problem ? NULL : best;
}

void pz_cases_attach_outlines(pz_cases *cases) {
    g_auto(pz_codecs) codecs = {0};
    g_autoptr(GHashTable) files =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_array_unref);
    g_autofree drawn **taken = g_new0(drawn *, cases->entries->len);
    for (size_t e = 0; e < cases->entries->len; e++) {
        pz_entry *entry = pz_entry_at(cases, e);
        if (entry->problem || !entry->mask || !pz_names_xml(entry->mask))
            continue;
        pz_error cause = {0};
        GArray *all = g_hash_table_lookup(files, entry->mask);
        if (!all && (all = read_drawn(cases, &codecs, entry->mask, &cause)))
            g_hash_table_insert(files, (gpointer)entry->mask, all);
        if (all)
            taken[e] = attach(entry, all);
        else
            pz_entry_fail(entry, "%s: %s", entry->mask_shown, cause.message);
        if (taken[e])
            claim(taken[e], entry->image, common_names(entry->image, taken[e]->path));
    }
    for (size_t e = 0; e < cases->entries->len; e++) {
        pz_entry *entry = pz_entry_at(cases, e);
        if (taken[e] && (taken[e]->contested || taken[e]->taker != entry->image))
            pz_entry_fail(entry,
                          "%s: its drawing at line %u suits another image of this name as well or better",
                          entry->mask_shown, taken[e]->line);
    }
}
