#include "report/json.h"

#include <math.h>

#include "parzen.h"

static int append(const char *bytes, size_t count, void *out) {
    g_string_append_len(out, bytes, (gssize)count);
    return 0;
}

static void append_value(GString *out, json_t *value) {
    json_dump_callback(value ? value : json_null(), append, out, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
    json_decref(value);
}

static void next_line(GString *out, const char *indent) {
    char last = out->str[out->len - 1];
    g_string_append(out, last == '{' || last == '[' ? "\n" : ",\n");
    g_string_append(out, indent);
}

GString *pz_json_begin(int format) {
    GString *out = g_string_new("{");
    pz_json_member(out, "parzen", json_string(pz_version()));
    pz_json_member(out, "format", json_integer(format));
    return out;
}

char *pz_json_end(GString *out) {
    return g_string_free(g_string_append(out, "\n}\n"), FALSE);
}

void pz_json_member(GString *out, const char *name, json_t *value) {
    next_line(out, "  ");
    g_string_append_printf(out, "\"%s\": ", name);
    append_value(out, value);
}

void pz_json_open_list(GString *out, const char *name) {
    next_line(out, "  ");
    g_string_append_printf(out, "\"%s\": [", name);
}

void pz_json_item(GString *out, json_t *value) {
    next_line(out, "    ");
    append_value(out, value);
}

void pz_json_close_list(GString *out) {
    g_string_append(out, "\n  ]");
}

json_t *pz_json_number(double number) {
    return isfinite(number) ? json_real(number) : json_null();
}

json_t *pz_json_text(const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
}

void pz_text_free(char *text) {
    g_free(text);
}
