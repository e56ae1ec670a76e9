/* A model's file: a line with the format's version, a line of JSON, the training values and a checksum. */
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <zlib.h>

#include "base/error.h"
#include "base/output.h"
#include "base/parallel.h"
#include "model/parts.h"

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN); /* as the values and the checksum are in the file */

static const char MAGIC[] = "parzen model ";
enum { FIRST_LINE = 32, PIECE = 8 << 20 };
#define LARGEST_FILE (sizeof(double) * PZ_MAX_CELLS + ((size_t)1 << 30))

typedef struct {
    const unsigned char *bytes;
    size_t size;
    uLong *sums; /* [piece] */
} summing;

static size_t piece_size(const summing *work, size_t piece) {
    return MIN(PIECE, work->size - piece * PIECE);
}

static void sum_piece(void *context, size_t piece, int thread G_GNUC_UNUSED) {
    const summing *work = context;
    work->sums[piece] = crc32_z(0, work->bytes + piece * PIECE, piece_size(work, piece));
}

/* The CRC-32 of gzip and PNG, continued from `sum`. */
static uint32_t checksum(uLong sum, const void *bytes, size_t size) {
    size_t pieces = (size + PIECE - 1) / PIECE;
    g_autofree uLong *sums = g_new0(uLong, pieces);
    summing work = {bytes, size, sums};
    pz_parallel_for(pieces > 1 ? pz_usable_threads() : 1, pieces, sum_piece, &work);
    for (size_t piece = 0; piece < pieces; piece++)
        sum = crc32_combine(sum, sums[piece], (z_off_t)piece_size(&work, piece));
    return (uint32_t)sum;
}

static size_t value_bytes(const pz_model *model) {
    return (size_t)model->cases * model->features * sizeof(double);
}

/* The two lines, with blanks that align the values. */
static GString *head_of(const pz_model *model, uint32_t *sum) {
    json_auto_t *description = pz_model_describe(model);
    char *text = json_dumps(description, 0);
    GString *head = g_string_new("");
    g_string_printf(head, "%s%d\n%s", MAGIC, PZ_MODEL_FORMAT, text);
    free(text);
    while ((head->len + 1) % sizeof(double))
        g_string_append_c(head, ' ');
    g_string_append_c(head, '\n');
    *sum = checksum(checksum(0, head->str, head->len), model->value, value_bytes(model));
    return head;
}

char *pz_model_encode(const pz_model *model, size_t *size) {
    uint32_t sum = 0;
    g_autoptr(GString) head = head_of(model, &sum);
    *size = head->len + value_bytes(model) + sizeof sum;
    char *bytes = g_malloc(*size);
    memcpy(mempcpy(mempcpy(bytes, head->str, head->len), model->value, value_bytes(model)), &sum, sizeof sum);
    return bytes;
}

bool pz_model_save(const pz_model *model, const char *path, pz_error *error) {
    uint32_t sum = 0;
    g_autoptr(GString) head = head_of(model, &sum);
    g_auto(pz_output) output = {0};
    return pz_output_open(&output, path, error) && pz_output_write(&output, head->str, head->len, error) &&
           pz_output_write(&output, model->value, value_bytes(model), error) &&
           pz_output_write(&output, &sum, sizeof sum, error) && pz_output_finish(&output, error);
}

/* Returns the length of the first line, or 0. */
static size_t check_version(const char *bytes, size_t size, const char *source, pz_error *error) {
    g_autofree char *line = g_strndup(size ? bytes : "", MIN(size, FIRST_LINE));
    char *end = line;
    guint64 version = g_str_has_prefix(line, MAGIC) ? g_ascii_strtoull(line + strlen(MAGIC), &end, 10) : 0;
    if (end == line)
        return pz_fail(error, PZ_BAD_INPUT, "%s is not a Parzen model; 'parzen train' makes one", source);
    if (version == 0 || *end != '\n')
        return pz_fail(error, PZ_BAD_INPUT, "%s is damaged: its first line is cut or changed", source);
    if (version > PZ_MODEL_FORMAT)
        return pz_fail(error, PZ_BAD_INPUT,
                       "%s is a model of format %" G_GUINT64_FORMAT
                       ", from a newer Parzen; version %s reads formats up to %d",
                       source, version, pz_version(), PZ_MODEL_FORMAT);
    return end + 1 - line;
}

/* Takes over `bytes`, which are aligned for doubles. */
static pz_model *adopt(char *bytes, size_t size, const char *source, pz_error *error) {
    g_autoptr(pz_model) model = g_new0(pz_model, 1);
    model->storage = bytes;
    size_t start = check_version(bytes, size, source, error);
    if (!start)
        return NULL;
    uint32_t sum = 0;
    size -= sizeof sum;
    memcpy(&sum, bytes + size, sizeof sum);
    const char *end = size > start ? memchr(bytes + start, '\n', size - start) : NULL;
    if (!end || sum != checksum(0, bytes, size)) {
        pz_set_error(
            error, PZ_BAD_INPUT,
            "%s is damaged: its checksum is wrong, so it was cut short or changed; copy or train it again",
            source);
        return NULL;
    }
    size_t head = end + 1 - bytes;
    json_auto_t *description = json_loadb(bytes + start, head - start, 0, NULL);
    if (!pz_model_interpret(model, description, source, error))
        return NULL;
    if (head % sizeof(double) || size - head != value_bytes(model)) {
        pz_set_error(error, PZ_BAD_INPUT, "%s is damaged: its values do not match its description", source);
        return NULL;
    }
    model->value = (const double *)(bytes + head);
    return pz_model_derive(model, source, error) ? g_steal_pointer(&model) : NULL;
}

pz_model *pz_model_decode(const void *bytes, size_t size, pz_error *error) {
    return adopt(g_memdup2(bytes, size), size, "the model", error);
}

/* Reads the rest of a file that began with `*size` bytes. It may be a pipe. */
static char *read_rest(FILE *file, const char *first, size_t *size) {
    struct stat about = {0};
    fstat(fileno(file), &about);
    size_t room = CLAMP((size_t)about.st_size, FIRST_LINE, LARGEST_FILE) + 1;
    char *bytes = memcpy(g_malloc(room), first, *size);
    while ((*size += fread(bytes + *size, 1, room - *size, file)) == room && room <= LARGEST_FILE)
        bytes = g_realloc(bytes, room = MIN(2 * room, LARGEST_FILE + 1));
    return bytes;
}

pz_model *pz_model_load(const char *path, pz_error *error) {
    g_autofree char *source = g_utf8_make_valid(path, -1);
    FILE *file = fopen(path, "rbe");
    char first[FIRST_LINE];
    size_t size = file ? fread(first, 1, sizeof first, file) : 0;
    g_autofree char *bytes = check_version(first, size, source, error) ? read_rest(file, first, &size) : NULL;
    bool failed = !file || ferror(file);
    if (failed)
        pz_set_error(error, PZ_BAD_INPUT, "cannot read %s: %s", source, g_strerror(errno));
    if (file)
        fclose(file);
    return bytes && !failed ? adopt(g_steal_pointer(&bytes), size, source, error) : NULL;
}
