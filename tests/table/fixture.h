/* Files in a scratch folder, and tables as text that a test can compare. */
#ifndef PZ_TESTS_TABLE_FIXTURE_H
#define PZ_TESTS_TABLE_FIXTURE_H

#include "base/options.h"
#include "table/table.h"

/* Runs the tests that were added, inside a scratch folder that it removes afterwards. */
int run_in_scratch_folder(void);

/* A negative `length` is that of the string. Both return `name`. */
const char *write_file(const char *name, const char *bytes, gssize length);
const char *append_gzip(const char *name, const char *text, size_t times);

/* `settings` is NULL or "name=value|name=value". */
pz_options *options_of(const char *settings);

/* `paths` has spaces between the files. */
pz_table *read_files(const char *paths, const char *settings, pz_error *error);

/* "a=1,2 b=3,nan class:x,y groups:0,1 id:p,q folds:k,l", without the parts that the table lacks.
 * A NULL table gives "error: " and the message. */
char *table_text(const pz_table *table, const pz_error *error);

/* `expected` is a glob for table_text. `notice`, unless NULL, must be part of a notice. */
void check_files(const char *paths, const char *settings, const char *expected, const char *notice);

/* The same for a file called t.csv. */
typedef struct {
    const char *name, *file, *settings, *expected, *notice;
} example;
void add_examples(const char *topic, const example *examples, size_t count);

#endif
