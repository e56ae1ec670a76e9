#include "image/sheet.h"

#include <math.h>

#include "base/error.h"
#include "base/grid.h"
#include "base/observer.h"
#include "base/options.h"
#include "image/nuclei.h"
#include "table/levels.h"
#include "table/names.h"

enum { MOST_MODALITIES = 100, SIZE_COLUMNS = 2 };

static pz_levels modalities_of(const pz_cases *cases) {
    g_autofree const char **texts = g_new(const char *, cases->entries->len);
    for (size_t e = 0; e < cases->entries->len; e++)
        texts[e] = pz_entry_at(cases, e)->modality;
    return pz_levels_of(texts, cases->entries->len, false);
}

bool pz_check_modalities(pz_cases *cases, pz_error *error) {
    g_auto(pz_levels) modalities = modalities_of(cases);
    for (size_t e = 0; modalities.count > 1 && e < cases->entries->len; e++)
        if (modalities.of[e] < 0)
            pz_entry_fail(pz_entry_at(cases, e), "the image has no modality, and others have several");
    return modalities.count <= MOST_MODALITIES ||
           pz_fail(error, PZ_BAD_INPUT, "%s names %d modalities, past the limit of %d", cases->shown,
                   modalities.count, MOST_MODALITIES);
}

typedef struct {
    const pz_cases *cases;
    const pz_options *options;
    pz_levels modalities;
    size_t blocks, features, width; /* a block of `width` columns per modality: features, then sizes */
    bool in_pixels[MOST_MODALITIES];
    struct mean {
        double sum, count;
    } * cell; /* [case][block][column] */
} sheet;

static size_t block_of(const sheet *table, size_t entry) {
    return table->blocks > 1 ? table->modalities.of[entry] : 0;
}

static bool is_written(const sheet *table, const pz_entry *entry) {
    return !pz_case_at(table->cases, entry->of)->failed;
}

/* A column that mixed square millimetres with pixels would tell the files' formats apart, not the cases. */
static void choose_units(sheet *table, const pz_observer *observer) {
    const pz_entry *without[MOST_MODALITIES] = {0};
    bool with[MOST_MODALITIES] = {0};
    for (size_t e = table->cases->entries->len; e-- > 0;) {
        const pz_entry *entry = pz_entry_at(table->cases, e);
        if (is_written(table, entry) && entry->measured.pixel_area > 0)
            with[block_of(table, e)] = true;
        else if (is_written(table, entry))
            without[block_of(table, e)] = entry;
    }
    for (size_t b = 0; b < table->blocks; b++) {
        table->in_pixels[b] = without[b] != NULL;
        if (table->options->size && with[b] && without[b])
            pz_notify(observer,
                      "Areas are in pixels, since some images have no pixel spacing (%s, line %zu).",
                      table->cases->shown, without[b]->line);
    }
}

static void add_entries(sheet *table) {
    for (size_t e = 0; e < table->cases->entries->len; e++) {
        const pz_entry *entry = pz_entry_at(table->cases, e);
        if (!is_written(table, entry))
            continue;
        const pz_measurement *measured = &entry->measured;
        size_t block = block_of(table, e);
        const double sizes[SIZE_COLUMNS] = {
            measured->pixels * (table->in_pixels[block] ? 1 : measured->pixel_area), measured->nuclei};
        struct mean *cell = table->cell + (entry->of * table->blocks + block) * table->width;
        for (size_t c = 0; c < table->width; c++) {
            double value =
                c < table->features ? measured->features[c] : sizes[(c - table->features) % SIZE_COLUMNS];
            if (!isnan(value))
                cell[c] = (struct mean){cell[c].sum + value, cell[c].count + 1};
        }
    }
}

static void report_gaps(const sheet *table, const pz_observer *observer) {
    for (size_t b = 0; table->blocks > 1 && b < table->blocks; b++) {
        g_autoptr(GPtrArray) names = g_ptr_array_new();
        for (size_t c = 0; c < table->cases->cases->len; c++)
            if (!pz_case_at(table->cases, c)->failed &&
                !table->cell[(c * table->blocks + b) * table->width].count)
                g_ptr_array_add(names, (gpointer)pz_case_at(table->cases, c)->name);
        g_autofree char *list =
            names->len ? pz_names_list((const char *const *)names->pdata, names->len) : NULL;
        if (list)
            pz_notify(observer, "These cases have no %s image, so those cells are empty: %s.",
                      PZ_SHOWN(table->modalities.name[b]), list);
    }
}

static void append_text(GString *csv, const char *before, const char *text) {
    pz_csv_append_text(g_string_append(csv, before), text ? text : "");
}

static void append_header(const sheet *table, GString *csv) {
    g_string_append(csv, table->cases->has_patient ? "case,patient" : "case");
    if (table->cases->fold_column)
        append_text(csv, ",", table->cases->fold_column);
    for (size_t b = 0; b < table->blocks; b++)
        for (size_t c = 0; c < table->width; c++) {
            const char *name = c < table->features
                                   ? (table->options->nuclei ? pz_nuclear_names : pz_texture_names)[c]
                               : c > table->features ? "NUCLEI"
                               : table->in_pixels[b] ? "AREA_px"
                                                     : "AREA_mm2";
            g_autofree char *full =
                g_strjoin("_", name, table->blocks > 1 ? table->modalities.name[b] : NULL, NULL);
            append_text(csv, ",", full);
        }
    g_string_append(csv, table->cases->has_class ? ",class\n" : "\n");
}

static void append_row(const sheet *table, size_t index, GString *csv) {
    const pz_case *one = pz_case_at(table->cases, index);
    append_text(csv, "", one->name);
    if (table->cases->has_patient)
        append_text(csv, ",", one->patient);
    if (table->cases->fold_column)
        append_text(csv, ",", one->fold);
    const struct mean *cell = table->cell + index * table->blocks * table->width;
    for (size_t c = 0; c < table->blocks * table->width; c++) {
        char number[G_ASCII_DTOSTR_BUF_SIZE] = "";
        if (cell[c].count)
            g_ascii_formatd(number, sizeof number, "%.15g", cell[c].sum / cell[c].count);
        g_string_append(g_string_append_c(csv, ','), number);
    }
    if (table->cases->has_class)
        append_text(csv, ",", one->class_name);
    g_string_append_c(csv, '\n');
}

char *pz_feature_sheet(const pz_cases *cases, const pz_options *options, const pz_observer *observer) {
    g_auto(pz_levels) modalities = modalities_of(cases);
    sheet table = {cases, options, modalities, MAX(modalities.count, 1),
                   .features = options->nuclei ? PZ_NUCLEAR_FEATURES : PZ_TEXTURE_FEATURES};
    table.width = table.features + (options->size ? 1 + options->nuclei : 0);
    table.cell = g_new0(struct mean, cases->cases->len * table.blocks * table.width);
    choose_units(&table, observer);
    add_entries(&table);
    report_gaps(&table, observer);
    GString *csv = g_string_new("");
    append_header(&table, csv);
    for (size_t c = 0; c < cases->cases->len; c++)
        if (!pz_case_at(cases, c)->failed)
            append_row(&table, c, csv);
    g_free(table.cell);
    return g_string_free(csv, false);
}
