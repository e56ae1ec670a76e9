/* The XML outlines of the thesis's appendix A. Patient, Series and fromImage set the context, and each
 * drawing belongs to the latest fromImage. Messages give a line and never quote the file. */
#include <expat.h>
#include <math.h>
#include <string.h>

#include "image/codec/codec.h"

enum { X, Y, WIDTH, HEIGHT, NUMBERS };

typedef struct {
    double x, y;
} vertex;

typedef struct {
    XML_Parser xml;
    pz_message *message;
    GString *text, *identity, *modality, *path;
    GHashTable *first_with; /* an identity -> the first patient who had it */
    unsigned patient, path_line;
    double number[NUMBERS]; /* NaN until read */
    GArray *vertices;
    GPtrArray *polygons; /* of the image in hand */
    GVariantBuilder images;
} parser;

static void refuse(parser *state, const char *cause) {
    if (state->message->error.status == PZ_OK)
        pz_set_error(&state->message->error, PZ_BAD_INPUT, "line %lu: %s",
                     XML_GetCurrentLineNumber(state->xml), cause);
    XML_StopParser(state->xml, false);
}

static void forget_numbers(parser *state) {
    for (int n = 0; n < NUMBERS; n++)
        state->number[n] = NAN;
}

static void add_vertex(parser *state, double x, double y) {
    if (isnan(x + y))
        refuse(state, "a point needs x and y, and a rectangle its width and height too");
    g_array_append_vals(state->vertices, &(vertex){x, y}, 1);
}

static void end_drawing(parser *state) {
    GArray *vertices = state->vertices;
    const double *n = state->number;
    if (vertices->len == 0) {
        if (n[WIDTH] < 1 || n[HEIGHT] < 1)
            refuse(state, "a rectangle is less than a pixel wide or high");
        for (int corner = 0; corner < 4; corner++)
            add_vertex(state, n[X] + (corner % 3 ? n[WIDTH] - 1 : 0),
                       n[Y] + (corner > 1 ? n[HEIGHT] - 1 : 0));
    } else if (g_array_index(vertices, vertex, vertices->len - 1).x == 0 &&
               g_array_index(vertices, vertex, vertices->len - 1).y == 0)
        g_array_set_size(vertices, vertices->len - 1); /* it only closes the line */
    if (!state->path->len)
        refuse(state, "a drawing has no fromImage before it");
    g_ptr_array_add(state->polygons,
                    g_variant_ref_sink(g_variant_new_fixed_array(G_VARIANT_TYPE("(dd)"), vertices->data,
                                                                 vertices->len, sizeof(vertex))));
}

static unsigned first_patient_alike(parser *state) {
    if (!state->identity->len)
        return state->patient;
    if (!g_hash_table_contains(state->first_with, state->identity->str))
        g_hash_table_insert(state->first_with, g_strdup(state->identity->str),
                            GUINT_TO_POINTER(state->patient));
    return GPOINTER_TO_UINT(g_hash_table_lookup(state->first_with, state->identity->str));
}

static void end_image(parser *state) {
    if (state->path->len)
        g_variant_builder_add(&state->images, "(uuuss@aa(dd))", state->path_line, state->patient,
                              first_patient_alike(state), state->modality->str, state->path->str,
                              g_variant_new_array(G_VARIANT_TYPE("a(dd)"),
                                                  (GVariant **)state->polygons->pdata, state->polygons->len));
    g_ptr_array_set_size(state->polygons, 0);
    g_string_truncate(state->path, 0);
}

/* Whether `name`, less any namespace, is `wanted`. */
static bool is(const char *name, const char *wanted) {
    const char *colon = strrchr(name, ':');
    return g_ascii_strcasecmp(colon ? colon + 1 : name, wanted) == 0;
}

static void on_start(void *data, const char *name, const char **attributes) {
    parser *state = data;
    g_string_truncate(state->text, 0);
    if (is(name, "Patient")) {
        state->patient++;
        g_string_truncate(state->identity, 0);
    } else if (is(name, "Series"))
        g_string_truncate(state->modality, 0);
    else if (is(name, "point"))
        forget_numbers(state);
    else if (is(name, "drawing")) {
        forget_numbers(state);
        g_array_set_size(state->vertices, 0);
        for (; *attributes; attributes += 2)
            if (is(attributes[0], "type") && !is(attributes[1], "line") && !is(attributes[1], "polygon") &&
                !is(attributes[1], "rect"))
                refuse(state, "a drawing's type is neither line nor rect");
    }
}

static void read_number(parser *state, const char *text, double *number) {
    char *end = NULL;
    *number = g_ascii_strtod(text, &end);
    if (end == text || *end || !(fabs(*number) <= 1e6))
        refuse(state, "a coordinate is not a number of pixels, such as 12 or 12.5");
}

static void on_end(void *data, const char *name) {
    static const char *const numbers[NUMBERS] = {"x", "y", "width", "height"};
    parser *state = data;
    const char *text = g_strstrip(state->text->str);
    bool known = *text && g_ascii_strcasecmp(text, "Not Available") != 0;
    for (int n = 0; n < NUMBERS; n++)
        if (is(name, numbers[n]))
            read_number(state, text, &state->number[n]);
    if (is(name, "point"))
        add_vertex(state, state->number[X], state->number[Y]);
    else if (is(name, "drawing"))
        end_drawing(state);
    else if (is(name, "SeriesModality") && known)
        g_string_assign(state->modality, text);
    else if ((is(name, "PatientName") || is(name, "PatientID")) && known)
        g_string_append_printf(state->identity, "%s\n", text);
    else if (is(name, "Series") || is(name, "Patient"))
        end_image(state);
    else if (is(name, "fromImage")) {
        end_image(state);
        g_string_assign(state->path, text);
        state->path_line = (unsigned)XML_GetCurrentLineNumber(state->xml);
    }
    g_string_truncate(state->text, 0);
}

static void on_text(void *data, const char *text, int length) {
    g_string_append_len(((parser *)data)->text, text, length);
}

/* expat knows UTF-8, UTF-16 and Latin-1 itself. This adds the one-byte code pages of Windows. */
static int on_encoding(void *data, const char *name, XML_Encoding *encoding) {
    (void)data;
    for (int byte = 0; byte < 256; byte++) {
        g_autofree char *utf8 = g_convert(&(char){(char)byte}, 1, "UTF-8", name, NULL, NULL, NULL);
        encoding->map[byte] = utf8 ? (int)g_utf8_get_char(utf8) : -1;
    }
    return XML_STATUS_OK;
}

static void parse(parser *state, FILE *file) {
    XML_SetUserData(state->xml, state);
    XML_SetElementHandler(state->xml, on_start, on_end);
    XML_SetCharacterDataHandler(state->xml, on_text);
    XML_SetUnknownEncodingHandler(state->xml, on_encoding, NULL);
    char block[1 << 16];
    for (size_t got = 1; got;) {
        got = fread(block, 1, sizeof block, file);
        if (XML_Parse(state->xml, block, (int)got, !got) != XML_STATUS_OK) {
            g_autofree char *cause =
                g_strdup_printf("the XML is cut short, damaged or not in its declared encoding (%s)",
                                XML_ErrorString(XML_GetErrorCode(state->xml)));
            refuse(state, cause);
            return;
        }
    }
    end_image(state);
}

bool codec_read_outlines(FILE *file, pz_message *message) {
    g_autoptr(GString) text = g_string_new(""), identity = g_string_new("");
    g_autoptr(GString) modality = g_string_new(""), path = g_string_new("");
    g_autoptr(GHashTable) first_with = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GArray) vertices = g_array_new(false, false, sizeof(vertex));
    g_autoptr(GPtrArray) polygons = g_ptr_array_new_with_free_func((GDestroyNotify)g_variant_unref);
    parser state = {
        XML_ParserCreate(NULL), message, text, identity, modality, path, first_with, .vertices = vertices,
        .polygons = polygons};
    g_variant_builder_init(&state.images, G_VARIANT_TYPE(PZ_OUTLINES_TYPE));
    parse(&state, file);
    XML_ParserFree(state.xml);
    g_autoptr(GVariant) images = g_variant_ref_sink(g_variant_builder_end(&state.images));
    if (message->error.status != PZ_OK)
        return false;
    message->size = g_variant_get_size(images);
    message->picture.pixels = g_memdup2(g_variant_get_data(images), message->size);
    return true;
}
