#include "table/lines.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#include "base/error.h"
#include "table/limits.h"

enum { CHUNK = 64 << 10, WIDEST_DECODING = 8, SAMPLE_BYTES = 48 << 10, SAMPLE_LINES = 200 };

struct pz_lines {
    char *source, *encoding;
    gzFile file;
    GIConv decoder; /* valid when there is an encoding */
    char raw[CHUNK];
    size_t raw_length, unpacked;
    bool ended, undecodable;

    GString *text;
    size_t at, number; /* the next line's offset in `text`, and the last line's number */
    bool marked;
    size_t mark, marked_number, longest;
    char section_sign;
};

static bool read_raw(pz_lines *lines, pz_error *error) {
    int got = gzread(lines->file, lines->raw + lines->raw_length, (unsigned)(CHUNK - lines->raw_length));
    int cause = errno, status = Z_OK;
    gzerror(lines->file, &status);
    if (status == Z_ERRNO)
        return pz_fail(error, PZ_BAD_INPUT, "cannot read %s: %s", lines->source, g_strerror(cause));
    if (got < 0 || status != Z_OK)
        return pz_fail(error, PZ_BAD_INPUT, "%s: the gzip data is damaged or cut short", lines->source);
    lines->raw_length += (size_t)got;
    lines->unpacked += (size_t)got;
    lines->ended = got == 0;
    return true;
}

/* zlib cannot tell how far it is into a pipe, so there only the table's own limits apply. */
static bool check_packing(pz_lines *lines, pz_error *error) {
    if (lines->unpacked <= PZ_FREE_UNPACKED_BYTES || gzdirect(lines->file))
        return true;
    z_off_t packed = gzoffset(lines->file);
    return packed < 0 || lines->unpacked - PZ_FREE_UNPACKED_BYTES <= (size_t)packed * PZ_MAX_PACKING_RATIO ||
           pz_fail(
               error, PZ_BAD_INPUT,
               "%s unpacks to more than %d MiB plus %d times its size, which is the limit; unpack it first",
               lines->source, PZ_FREE_UNPACKED_BYTES >> 20, PZ_MAX_PACKING_RATIO);
}

/* A character that the chunk's end cuts in two stays in `raw`. */
static void decode(pz_lines *lines) {
    size_t start = lines->text->len, room = WIDEST_DECODING * lines->raw_length;
    g_string_set_size(lines->text, start + room);
    char *from = lines->raw, *to = lines->text->str + start;
    bool stopped = g_iconv(lines->decoder, &from, &lines->raw_length, &to, &room) == (gsize)-1;
    lines->undecodable = stopped && (errno == EILSEQ || lines->ended);
    g_string_truncate(lines->text, (size_t)(to - lines->text->str));
    memmove(lines->raw, from, lines->raw_length);
}

static bool read_more(pz_lines *lines, pz_error *error) {
    if (lines->undecodable)
        return pz_fail(error, PZ_BAD_INPUT, "%s, line %zu: this is not %s text; check --encoding",
                       lines->source, lines->number + 1, lines->encoding);
    if (!lines->marked) {
        g_string_erase(lines->text, 0, (gssize)lines->at);
        lines->at = 0;
    }
    if (lines->raw_length < CHUNK && !(read_raw(lines, error) && check_packing(lines, error)))
        return false;
    if (lines->encoding) {
        decode(lines);
        lines->ended &= !lines->undecodable;
    } else {
        g_string_append_len(lines->text, lines->raw, (gssize)lines->raw_length);
        lines->raw_length = 0;
    }
    return true;
}

pz_lines *pz_lines_open(int descriptor, const char *source, const char *encoding, pz_error *error) {
    g_autoptr(pz_lines) lines = g_new0(pz_lines, 1);
    lines->source = g_strdup(source);
    lines->text = g_string_new("");
    lines->file = gzdopen(descriptor, "rb");
    if (!lines->file) {
        close(descriptor);
        pz_set_error(error, PZ_FAILED, "not enough memory to read %s", source);
        return NULL;
    }
    if (encoding && (lines->decoder = g_iconv_open("UTF-8", encoding)) == (GIConv)-1) {
        pz_set_error(error, PZ_BAD_INPUT, "--encoding: '%s' is not known; `iconv -l` lists the names",
                     encoding);
        return NULL;
    }
    lines->encoding = g_strdup(encoding);
    return read_raw(lines, error) ? g_steal_pointer(&lines) : NULL;
}

void pz_lines_free(pz_lines *lines) {
    if (!lines)
        return;
    if (lines->file)
        gzclose(lines->file);
    if (lines->encoding)
        g_iconv_close(lines->decoder);
    g_string_free(lines->text, true);
    g_free(lines->source);
    g_free(lines->encoding);
    g_free(lines);
}

static bool check_text(const pz_lines *lines, const char *text, size_t length, pz_error *error) {
    unsigned char bits = 0; /* this loop is vectorised, and spares ASCII the full check */
    for (size_t i = 0; i < length; i++)
        bits |= (unsigned char)text[i];
    const char *bad = text + length;
    if ((bits < 0x80 || g_utf8_validate_len(text, length, &bad)) &&
        (*bad || bad == lines->text->str + lines->text->len))
        return true;
    return pz_fail(error, PZ_BAD_INPUT,
                   "%s, line %zu: byte 0x%02X %s. Name the file's encoding with --encoding, such as "
                   "windows-1252 or utf-16; of files that are not text, only xlsx and gzip are read",
                   lines->source, lines->number + 1, (unsigned char)*bad,
                   *bad ? "is not valid UTF-8" : "(NUL) has no place in UTF-8 text");
}

/* Reads on until the next line and the two bytes that may end it are in `text`. */
static bool find_line_end(pz_lines *lines, size_t *length, pz_error *error) {
    for (*length = 0;;) {
        *length += strcspn(lines->text->str + lines->at + *length, "\r\n");
        if (*length > PZ_MAX_ROW_BYTES)
            return pz_fail(error, PZ_BAD_INPUT, "%s, line %zu is longer than the limit of %d MiB",
                           lines->source, lines->number + 1, PZ_MAX_ROW_BYTES >> 20);
        size_t end = lines->at + *length;
        if (lines->ended || end + (lines->text->str[end] == '\r' && !lines->undecodable) < lines->text->len)
            return true;
        if (!read_more(lines, error))
            return false;
    }
}

bool pz_lines_next(pz_lines *lines, pz_line *line, pz_error *error) {
    *line = (pz_line){.number = lines->number};
    size_t length = 0;
    if (!find_line_end(lines, &length, error))
        return false;
    const char *text = lines->text->str + lines->at, *end = text + length;
    if (lines->at == lines->text->len || (lines->section_sign && *text == lines->section_sign))
        return true;
    if (!check_text(lines, text, length, error))
        return false;
    lines->at += length + (*end != '\0') + (*end == '\r' && end[1] == '\n');
    lines->longest = MAX(lines->longest, length);
    size_t byte_order_mark = strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    *line = (pz_line){text + byte_order_mark, length - byte_order_mark, ++lines->number};
    return true;
}

bool pz_lines_skip_to(pz_lines *lines, size_t number, pz_error *error) {
    pz_line line = {.text = ""};
    while (line.text && lines->number + 1 < number)
        if (!pz_lines_next(lines, &line, error))
            return false;
    return true;
}

bool pz_lines_peek(pz_lines *lines, size_t length, pz_line *ahead, pz_error *error) {
    while (lines->text->len - lines->at < length && !lines->ended && !lines->undecodable)
        if (!read_more(lines, error))
            return false;
    *ahead =
        (pz_line){lines->text->str + lines->at, MIN(length, lines->text->len - lines->at), lines->number + 1};
    return true;
}

void pz_lines_pass(pz_lines *lines, size_t length, size_t number) {
    lines->at += length;
    lines->number = number;
}

void pz_lines_mark(pz_lines *lines) {
    lines->marked = true;
    lines->mark = lines->at;
    lines->marked_number = lines->number;
    lines->longest = 0;
}

void pz_lines_rewind(pz_lines *lines) {
    lines->marked = false;
    lines->at = lines->mark;
    lines->number = lines->marked_number;
}

/* However wide the table is, the sample holds a header and a few rows. */
bool pz_lines_seen_enough(const pz_lines *lines) {
    size_t bytes = lines->at - lines->mark;
    return bytes >= SAMPLE_BYTES + 3 * lines->longest || bytes > PZ_MAX_ROW_BYTES ||
           (lines->number - lines->marked_number >= SAMPLE_LINES && bytes > SAMPLE_BYTES / 4);
}

bool pz_lines_next_section(pz_lines *lines, char sign, pz_line *heading, pz_error *error) {
    lines->section_sign = '\0';
    bool ok = true;
    while ((ok = pz_lines_next(lines, heading, error)) && heading->text && *heading->text != sign)
        continue;
    lines->section_sign = sign;
    lines->number = 0;
    return ok;
}

bool pz_lines_exhausted(const pz_lines *lines) {
    return lines->ended && lines->at == lines->text->len;
}

bool pz_lines_start_with(const pz_lines *lines, const char *bytes) {
    return lines->raw_length >= strlen(bytes) && memcmp(lines->raw, bytes, strlen(bytes)) == 0;
}

bool pz_lines_copy_bytes(pz_lines *lines, int descriptor, size_t most, pz_error *error) {
    while (!lines->ended) {
        if (lines->unpacked > most)
            return pz_fail(error, PZ_BAD_INPUT, "%s is larger than the limit of %zu MiB; save it as CSV",
                           lines->source, most >> 20);
        if (write(descriptor, lines->raw, lines->raw_length) != (ssize_t)lines->raw_length)
            return pz_fail(error, PZ_FAILED, "cannot copy %s: %s", lines->source, g_strerror(errno));
        lines->raw_length = 0;
        if (!read_raw(lines, error))
            return false;
    }
    return true;
}
