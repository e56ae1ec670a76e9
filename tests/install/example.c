#include <parzen.h>
#include <stdio.h>

int main(int count, char **words) {
    pz_error error = {PZ_BAD_INPUT, "usage: example TABLE"};
    pz_options *options = pz_options_new();
    pz_table *table = NULL;
    if (count == 2 && pz_options_set(options, "max-size", "3", &error))
        table = pz_table_read((const char *[]){words[1]}, 1, options, &error);
    pz_result *result = table ? pz_search(table, options, NULL, &error) : NULL;

    if (result) {
        const pz_subset *best = pz_result_top(result, 0);
        printf("%zu of %zu correct with", best->correct, pz_table_cases(table));
        for (size_t f = 0; f < best->size; f++)
            printf(" %s", pz_table_feature_name(table, best->features[f]));
        printf("\n");
    } else {
        fprintf(stderr, "%s\n", error.message);
    }
    int status = result ? 0 : (int)error.status;
    pz_result_free(result);
    pz_table_free(table);
    pz_options_free(options);
    return status;
}
