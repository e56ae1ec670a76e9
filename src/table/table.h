/* A labelled numeric table: what every reader produces and everything else consumes. */
#ifndef PZ_TABLE_TABLE_H
#define PZ_TABLE_TABLE_H

#include <glib.h>

#include "parzen.h"
#include "table/limits.h"

struct pz_table {
    char *source; /* the file or files, for messages; "table" for one from memory */
    size_t cases, features;
    double **column; /* [feature][case]; finite, or NaN where missing. Constant columns are still here */
    char **feature_name;

    int classes;       /* two or more, each with at least one case */
    char **class_name; /* in sorted order */
    int *label;        /* [case], an index into class_name */

    int groups;         /* 0 when each case is held out alone */
    int *group;         /* [case], from 0 to groups - 1, or NULL */
    char *group_name;   /* the column that the groups came from, or NULL */
    char **group_id;    /* [groups] and a NULL, that column's values; or NULL */
    char **case_id;     /* [case], or NULL when the table has no identifier */
    char *case_id_text; /* when not NULL, one block that holds the texts of case_id */

    int folds;         /* 0 without the option "fold-column" */
    int *fold;         /* [case], an index into fold_name, or NULL */
    char **fold_name;  /* [folds] and a NULL, that column's values in sorted order */
    char *fold_column; /* its name */

    /* What a saved model needs to read new rows alike. Each is NULL where it does not apply. */
    char *label_name, *id_name; /* the columns' names */
    char *(*words)[2];          /* [feature], the texts for 0 and 1, or two NULLs; for pz_rows_feature */
    char **merged_label; /* with "classes": each label that was kept, then a NULL; for pz_merged_class */
    char **merged_class; /* the class of each, then a NULL */

    GPtrArray *notices;   /* of char * */
    GHashTable *left_out; /* the name of a column that is no feature -> why, such as "it is the label" */
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(pz_table, pz_table_free)

/* A table with no cases, for a reader to fill in. pz_table_free releases every field with g_free. */
pz_table *pz_table_empty(const char *source);

void pz_table_add_notice(pz_table *table, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Each takes one text per case. The classes come first: one that lies in a single group is an error if the
 * groups were `inferred`, and gets a notice otherwise. */
bool pz_table_set_classes(pz_table *table, const char *const *labels, pz_error *error);
bool pz_table_set_groups(pz_table *table, const char *name, const char *const *groups, bool inferred,
                         pz_error *error);

/* Sets chosen[f] for each feature that `list`, the value of the option `option`, names: names or globs
 * with commas between them. An entry that matches no feature is an error. */
bool pz_table_choose(const pz_table *table, const char *option, const char *list, bool *chosen,
                     pz_error *error);

/* A copy of the listed cases and features, in the order given; a NULL list stands for all. Classes and
 * folds keep their numbers, so one may be left with no case. Groups are numbered afresh. It has no notices.
 */
pz_table *pz_table_subset(const pz_table *table, const int *cases, size_t case_count, const int *features,
                          size_t feature_count);

/* The class that `label` was merged into, or NULL if it is not listed. With NULL lists it is `label`. */
const char *pz_merged_class(char *const *merged_label, char *const *merged_class, const char *label);

/* A SHA-256 of all that results depend on, whatever file it came from and however that was saved. Stored
 * results and checkpoints hold it, so it must not change between releases. Release it with g_free. */
char *pz_table_checksum(const pz_table *table);

#endif
