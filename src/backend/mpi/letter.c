#include "backend/mpi/letter.h"

#include <string.h>

#include "backend/mpi/wire.h"
#include "base/error.h"

enum { ALIGNMENT = 8 }; /* of each value, so that it can be used where it lies */

static size_t padding(size_t size, size_t unit) {
    return -size % unit;
}

static void pad(GString *draft, size_t unit) {
    static const char zeros[PZ_WIRE_UNIT];
    g_string_append_len(draft, zeros, (gssize)padding(draft->len, unit));
}

void pz_put(GString *draft, const void *data, size_t size) {
    pad(g_string_append_len(draft, data, (gssize)size), ALIGNMENT);
}

void *pz_take(pz_letter *letter, size_t size) {
    void *value = letter->unread;
    letter->unread += size + padding(size, ALIGNMENT);
    return value;
}

GString *pz_draft(pz_letter_kind kind, uint64_t mailbox) {
    GString *draft = g_string_new("");
    PZ_PUT(draft, kind);
    PZ_PUT(draft, mailbox);
    return draft;
}

GBytes *pz_seal(GString *draft) {
    pad(draft, PZ_WIRE_UNIT);
    return g_string_free_to_bytes(draft);
}

pz_letter *pz_letter_new(int sender, GBytes *bytes) {
    pz_letter *letter = g_new(pz_letter, 1);
    *letter = (pz_letter){.sender = sender, .bytes = bytes, .unread = (char *)g_bytes_get_data(bytes, NULL)};
    letter->kind = PZ_TAKE(letter, pz_letter_kind);
    letter->mailbox = PZ_TAKE(letter, uint64_t);
    return letter;
}

void pz_letter_free(void *letter) {
    g_bytes_unref(((pz_letter *)letter)->bytes);
    g_free(letter);
}

static void put_text(GString *draft, const char *text) {
    pz_put(draft, text, strlen(text) + 1);
}

static const char *take_text(pz_letter *letter) {
    return pz_take(letter, strlen(letter->unread) + 1);
}

void pz_put_options(GString *draft, const pz_options *options) {
    const pz_option *option = NULL;
    for (size_t index = 0; (option = pz_option_at(index)); index++) {
        g_autofree char *value =
            option->topic == PZ_TOPIC_DEVICES ? pz_options_get(options, option->name) : NULL;
        if (value) {
            put_text(draft, option->name);
            put_text(draft, value);
        }
    }
    put_text(draft, "");
}

pz_options *pz_take_options(pz_letter *letter) {
    pz_options *options = pz_options_new();
    for (const char *name; *(name = take_text(letter));)
        pz_options_set(options, name, take_text(letter), NULL);
    return options;
}

static size_t bar_bytes(int size) {
    return offsetof(pz_bar, pivot) + size * sizeof(int);
}

void pz_put_bars(GString *draft, const pz_sheet *sheet, const pz_bar *bars) {
    for (int size = sheet->min_size; size <= sheet->max_size; size++)
        pz_put(draft, &bars[size], bar_bytes(size));
}

void pz_take_bars(pz_letter *letter, const pz_sheet *sheet, pz_bar *bars) {
    for (int size = sheet->min_size; size <= sheet->max_size; size++)
        memcpy(&bars[size], pz_take(letter, bar_bytes(size)), bar_bytes(size));
}

GString *pz_draft_done(uint64_t mailbox, const pz_error *failure) {
    GString *draft = pz_draft(PZ_LETTER_DONE, mailbox);
    pz_status status = failure ? MAX(failure->status, PZ_FAILED) : PZ_OK;
    PZ_PUT(draft, status);
    put_text(draft, failure ? failure->message : "");
    return draft;
}

bool pz_take_outcome(pz_letter *letter, pz_error *error) {
    pz_status status = PZ_TAKE(letter, pz_status);
    const char *message = take_text(letter);
    return status == PZ_OK || pz_fail(error, status, "%s", message);
}
