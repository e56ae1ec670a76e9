#include "experiment/design.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "experiment/syntax.h"
#include "table/names.h"

#define ONLY_ARM "main"
enum { LONGEST_NAME = 150 };

static const char *const file_keys[] = {"table", "tables", "images", "output", "arms", "record", NULL};
static const char *const arm_keys[] = {"name", NULL};

typedef struct {
    const char *path; /* as the user gave it, for messages */
    const char *folder;
    pz_error *error;
} reader;

G_GNUC_PRINTF(3, 4)
static bool refuse(const reader *file, const config_setting_t *setting, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return pz_fail(file->error, PZ_BAD_INPUT, "%s:%u: %s", file->path, config_setting_source_line(setting),
                   cause);
}

static char *absolute(const char *path, const char *folder) {
    return g_path_is_absolute(path) ? g_strdup(path) : g_build_filename(folder, path, NULL);
}

bool pz_arm_may_set(const pz_option *option) {
    return option->topic & (PZ_TOPIC_MODEL | PZ_TOPIC_SEARCH | PZ_TOPIC_SELECTION) &&
           strcmp(option->name, "seed") != 0;
}

static const pz_option *option_named(const char *name) {
    const pz_option *option = NULL;
    for (size_t index = 0; (option = pz_option_at(index)); index++)
        if (option->topic != PZ_TOPIC_PREDICTION && strcmp(option->name, name) == 0)
            break;
    return option;
}

static bool refuse_key(const reader *file, const config_setting_t *setting, bool in_arm) {
    const char *name = config_setting_name(setting);
    if (in_arm && (option_named(name) || g_strv_contains(file_keys, name)))
        return refuse(file, setting, "all arms share '%s', so it belongs outside 'arms'", name);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const char *const *key = in_arm ? arm_keys : file_keys; *key; key++)
        g_ptr_array_add(names, (void *)*key);
    const pz_option *option = NULL;
    for (size_t index = 0; (option = pz_option_at(index)); index++)
        if (in_arm ? pz_arm_may_set(option) : option->topic != PZ_TOPIC_PREDICTION)
            g_ptr_array_add(names, (void *)option->name);
    g_autofree char *hint = pz_names_hint((const char *const *)names->pdata, names->len, name);
    return refuse(file, setting, "there is no key '%s'; %s", name, hint);
}

#define TYPE(name) (1U << CONFIG_TYPE_##name)
#define WHOLE (TYPE(INT) | TYPE(INT64))
#define LISTS (TYPE(ARRAY) | TYPE(LIST))

static bool is_of(const config_setting_t *setting, unsigned types) {
    return types >> config_setting_type(setting) & 1;
}

static char *text_of(const config_setting_t *value) {
    if (is_of(value, WHOLE))
        return g_strdup_printf("%lld", config_setting_get_int64(value));
    if (is_of(value, TYPE(FLOAT)))
        return pz_exact_number(config_setting_get_float(value));
    if (is_of(value, TYPE(BOOL)))
        return g_strdup(config_setting_get_bool(value) ? "true" : "false");
    return g_strdup(config_setting_get_string(value));
}

/* The setting's value, or each of its list's, as text. `wanted` describes `types` for a message. */
static GStrv texts_of(const reader *file, const config_setting_t *setting, unsigned types,
                      const char *wanted) {
    static const char *const kinds[] = {
        [CONFIG_TYPE_GROUP] = "a group",         [CONFIG_TYPE_INT] = "a number",
        [CONFIG_TYPE_INT64] = "a number",        [CONFIG_TYPE_FLOAT] = "a number with decimals",
        [CONFIG_TYPE_STRING] = "text in quotes", [CONFIG_TYPE_BOOL] = "true or false",
        [CONFIG_TYPE_ARRAY] = "a list",          [CONFIG_TYPE_LIST] = "a list"};
    bool list = is_of(setting, types & LISTS);
    int count = list ? config_setting_length(setting) : 1;
    g_auto(GStrv) texts = g_new0(char *, count + 1);
    const char *found = count ? NULL : "an empty list";
    for (int at = 0; at < count && !found; at++) {
        const config_setting_t *value = list ? config_setting_get_elem(setting, at) : setting;
        if (!is_of(value, types & ~LISTS))
            found = kinds[config_setting_type(value)];
        else if (!*(texts[at] = text_of(value)))
            found = "empty text";
    }
    if (!found)
        return g_steal_pointer(&texts);
    refuse(file, setting, "'%s' takes %s, not %s", config_setting_name(setting), wanted, found);
    return NULL;
}

static GStrv option_texts(const reader *file, const config_setting_t *setting, const pz_option *option) {
    if (strcmp(option->name, "sigma") == 0)
        return texts_of(file, setting, WHOLE | TYPE(FLOAT) | TYPE(STRING) | LISTS,
                        "a number, a list, or a range in quotes");
    bool several = option->value && (strstr(option->value, "COLS") || strstr(option->value, "LIST") ||
                                     strstr(option->value, "MAP"));
    g_autofree char *choices = g_strdup_printf("one of %s in quotes", option->value ? option->value : "");
    switch (pz_option_kind(option->name)) {
    case PZ_VALUE_SWITCH:
        return texts_of(file, setting, TYPE(BOOL), "true or false, without quotes");
    case PZ_VALUE_INTEGER:
        return texts_of(file, setting, WHOLE, "a whole number");
    case PZ_VALUE_NUMBER:
        return texts_of(file, setting, WHOLE | TYPE(FLOAT), "a number");
    case PZ_VALUE_CHOICE:
        return texts_of(file, setting, TYPE(STRING), choices);
    case PZ_VALUE_PATH:
        return texts_of(file, setting, TYPE(STRING), "a path in quotes");
    default: /* Columns, sheets and classes may be named by number. */
        return texts_of(file, setting,
                        TYPE(STRING) | (option->topic == PZ_TOPIC_DEVICES ? 0 : WHOLE) |
                            (several ? LISTS : 0),
                        several ? "text in quotes, or a list" : "text in quotes");
    }
}

static bool set_option(pz_options *options, const char *name, const char *value, const char *folder,
                       pz_error *error) {
    bool is_path = option_named(name) && pz_option_kind(name) == PZ_VALUE_PATH;
    g_autofree char *text = is_path ? absolute(value, folder) : g_strdup(value);
    return pz_options_set(options, name, text, error);
}

/* Sets the options of a group, and passes over the keys that are not options. */
static bool read_options(const reader *file, const config_setting_t *group, pz_options *options) {
    bool in_arm = !config_setting_is_root(group);
    for (int at = 0; at < config_setting_length(group); at++) {
        const config_setting_t *setting = config_setting_get_elem(group, at);
        const pz_option *option = option_named(config_setting_name(setting));
        if (g_strv_contains(in_arm ? arm_keys : file_keys, config_setting_name(setting)))
            continue;
        if (!option || (in_arm && !pz_arm_may_set(option)))
            return refuse_key(file, setting, in_arm);
        g_auto(GStrv) texts = option_texts(file, setting, option);
        if (!texts)
            return false;
        g_autofree char *value = g_strjoinv(strcmp(option->name, "classes") == 0 ? ";" : ",", texts);
        pz_error cause;
        if (!set_option(options, option->name, value, file->folder, &cause))
            return refuse(file, setting, "%s", cause.message + strspn(cause.message, "-"));
    }
    return true;
}

static bool override(pz_options *options, const char *const *given, pz_error *error) {
    g_autofree char *here = g_get_current_dir();
    /* A flag for one way of splitting replaces the file's. A fold column stays, or it would become a feature.
     */
    for (const char *const *flag = given; flag && *flag; flag += 2) {
        bool column = strcmp(*flag, "fold-column") == 0;
        if (column || strcmp(*flag, "folds") == 0 || strcmp(*flag, "holdout") == 0) {
            options->folds = 0;
            options->holdout = 0;
            options->repeats = column ? 0 : options->repeats;
        }
    }
    for (const char *const *flag = given; flag && *flag; flag += 2)
        if (!set_option(options, flag[0], flag[1], here, error))
            return false;
    return true;
}

static bool read_string(const reader *file, const config_setting_t *group, const char *key, char **text) {
    const config_setting_t *setting = config_setting_get_member(group, key);
    g_auto(GStrv) texts = setting ? texts_of(file, setting, TYPE(STRING), "text in quotes") : NULL;
    *text = texts ? g_strdup(texts[0]) : NULL;
    return texts || !setting;
}

static char *stem_of(const char *name) {
    GString *stem = g_string_new("");
    for (const char *at = name; *at; at = g_utf8_next_char(at)) {
        gunichar letter = g_utf8_get_char(at);
        bool plain = g_unichar_isalnum(letter) || g_unichar_ismark(letter) || letter == '+' || letter == '_';
        g_string_append_unichar(stem, plain ? letter : stem->len ? '-' : '_');
    }
    return g_string_free(stem, FALSE);
}

static bool name_arm(const reader *file, const config_setting_t *group, pz_arm_design *arm,
                     const GArray *arms) {
    if (!read_string(file, group, "name", &arm->name))
        return false;
    if (!arm->name || strlen(arm->name) > LONGEST_NAME || !g_utf8_validate(arm->name, -1, NULL))
        return refuse(file, group,
                      "an arm needs a name of at most %d bytes of UTF-8, as in name = \"forward\";",
                      LONGEST_NAME);
    arm->stem = stem_of(arm->name);
    g_autofree char *key = pz_name_key(arm->stem);
    for (const pz_arm_design *other = (const pz_arm_design *)arms->data; other < arm; other++) {
        g_autofree char *other_key = pz_name_key(other->stem);
        if (strcmp(key, other_key) == 0)
            return refuse(file, group, "arm '%s' would have the same file names as '%s' on line %d",
                          PZ_SHOWN(arm->name), PZ_SHOWN(other->name), other->line);
    }
    return true;
}

static pz_arm_design *add_arm(pz_design *design, int line) {
    pz_arm_design arm = {.line = line, .options = pz_options_copy(design->options)};
    g_array_append_val(design->arms, arm);
    return &g_array_index(design->arms, pz_arm_design, design->arms->len - 1);
}

static bool read_arms(const reader *file, const config_setting_t *list, pz_design *design) {
    static const char form[] =
        "'arms' takes a list of groups, as in ( { name = \"a\"; }, { name = \"b\"; } )";
    if (!list) {
        pz_arm_design *only = add_arm(design, 0);
        only->name = g_strdup(ONLY_ARM);
        only->stem = g_strdup(ONLY_ARM);
        return true;
    }
    if (!is_of(list, TYPE(LIST)) || config_setting_length(list) == 0)
        return refuse(file, list, form);
    if (config_setting_length(list) > PZ_MAX_ARMS)
        return refuse(file, list, "%d arms are past the limit of %d", config_setting_length(list),
                      PZ_MAX_ARMS);
    for (int at = 0; at < config_setting_length(list); at++) {
        const config_setting_t *group = config_setting_get_elem(list, at);
        if (!is_of(group, TYPE(GROUP)))
            return refuse(file, list, form);
        pz_arm_design *arm = add_arm(design, (int)config_setting_source_line(group));
        if (!read_options(file, group, arm->options) || !name_arm(file, group, arm, design->arms))
            return false;
    }
    return true;
}

static bool read_paths(const reader *file, const config_setting_t *root, pz_design *design) {
    for (const char *const *key = (const char *[]){"table", "tables", "images", NULL}; *key; key++) {
        const config_setting_t *setting = config_setting_get_member(root, *key);
        if (!setting)
            continue;
        if (design->inputs->len)
            return refuse(file, setting, "give only one of 'table', 'tables' and 'images'");
        design->images = strcmp(*key, "images") == 0;
        g_auto(GStrv) paths =
            texts_of(file, setting, TYPE(STRING) | (design->images ? 0 : LISTS), "a path in quotes");
        if (!paths)
            return false;
        for (char **path = paths; *path; path++)
            g_ptr_array_add(design->inputs, absolute(*path, file->folder));
    }
    g_autofree char *output = NULL;
    if (!read_string(file, root, "output", &output))
        return false;
    design->output = output ? absolute(output, file->folder) : NULL;
    return design->inputs->len ||
           pz_fail(file->error, PZ_BAD_INPUT, "%s names no table; add a line such as table = \"cases.csv\";",
                   file->path);
}

/* Other members of the record are for people, and later releases may add more. */
static bool read_record(const reader *file, const config_setting_t *record, pz_design *design) {
    int format = 0;
    if (!record)
        return true;
    if (!config_setting_lookup_int(record, "format", &format))
        return refuse(file, record, "'record' is written by parzen run; leave it out");
    if (format > PZ_RESOLVED_FORMAT)
        return refuse(file, record, "this file is of format %d, from a newer Parzen", format);
    const config_setting_t *files = config_setting_get_member(record, "files");
    for (int at = 0; files && at < config_setting_length(files); at++) {
        const char *name = config_setting_get_string_elem(files, at);
        if (name && !strchr(name, '/'))
            g_ptr_array_add(design->files, g_strdup(name));
    }
    return read_string(file, record, "version", &design->version) &&
           read_string(file, record, "values-sha256", &design->values_checksum);
}

static void clear_arm(void *data) {
    pz_arm_design *arm = data;
    g_free(arm->name);
    g_free(arm->stem);
    pz_options_free(arm->options);
}

static bool read_all(const reader *file, const config_setting_t *root, const char *const *given,
                     pz_design *design) {
    if (!read_record(file, config_setting_get_member(root, "record"), design) ||
        !read_options(file, root, design->options) || !read_paths(file, root, design) ||
        !read_arms(file, config_setting_get_member(root, "arms"), design))
        return false;
    for (guint a = 0; a < design->arms->len; a++)
        if (!override(g_array_index(design->arms, pz_arm_design, a).options, given, file->error))
            return false;
    return override(design->options, given, file->error);
}

pz_design *pz_design_read(const char *path, const char *const *given, pz_error *error) {
    g_autofree char *shown = g_file_test(path, G_FILE_TEST_IS_DIR)
                                 ? g_build_filename(path, PZ_RESOLVED_NAME, NULL)
                                 : g_strdup(path);
    g_autoptr(config_t) config = pz_config_read(shown, error);
    if (!config)
        return NULL;
    g_autofree char *here = g_get_current_dir();
    g_autoptr(pz_design) design = g_new(pz_design, 1);
    *design = (pz_design){
        .path = absolute(shown, here),
        .inputs = g_ptr_array_new_with_free_func(g_free),
        .options = pz_options_new(),
        .arms = g_array_new(FALSE, FALSE, sizeof(pz_arm_design)),
        .files = g_ptr_array_new_with_free_func(g_free),
    };
    g_array_set_clear_func(design->arms, clear_arm);
    g_autofree char *folder = g_path_get_dirname(design->path);
    g_autofree char *real = realpath(folder, NULL);
    reader file = {shown, real ? real : folder, error};
    return read_all(&file, config_root_setting(config), given, design) ? g_steal_pointer(&design) : NULL;
}

void pz_design_free(pz_design *design) {
    if (!design)
        return;
    g_free(design->path);
    g_ptr_array_unref(design->inputs);
    g_free(design->output);
    pz_options_free(design->options);
    g_array_unref(design->arms);
    g_free(design->version);
    g_free(design->values_checksum);
    g_ptr_array_unref(design->files);
    g_free(design);
}
