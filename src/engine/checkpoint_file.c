#include "engine/checkpoint_file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define TITLE "parzen checkpoint "
#define FIRST_LINE TITLE "1\n"
enum { HASH_LINE = 65, HEADER = sizeof FIRST_LINE - 1 + 2UL * HASH_LINE, MOST_RECORDS = 1 << 30 };

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

static char *read_records(GBytes *body, GPtrArray *records) {
    g_autoptr(GVariant) list =
        g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE("a(tay)"), body, FALSE));
    for (gsize at = 0, count = g_variant_n_children(list); at < count; at++) {
        guint64 number = 0;
        g_autoptr(GVariant) bytes = NULL;
        g_variant_get_child(list, at, "(t@ay)", &number, &bytes);
        if (number < records->len || number >= MOST_RECORDS)
            return g_strdup("is damaged");
        g_ptr_array_set_size(records, (int)number);
        g_ptr_array_add(records, g_bytes_new(g_variant_get_data(bytes), g_variant_get_size(bytes)));
    }
    return NULL;
}

char *pz_checkpoint_read(const char *path, const char *fingerprint, GPtrArray *records) {
    g_autofree char *text = NULL;
    gsize length = 0;
    g_autoptr(GError) cause = NULL;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return g_strdup("is not a regular file");
    if (!g_file_get_contents(path, &text, &length, &cause))
        return g_strdup_printf("cannot be read (%s)", cause->message);
    if (!g_str_has_prefix(text, TITLE))
        return g_strdup("is damaged, or is some other file");
    if (length < HEADER)
        return g_strdup("is damaged");
    if (!g_str_has_prefix(text, FIRST_LINE))
        return g_strdup("is damaged, or from a newer Parzen");
    g_autoptr(GBytes) body = g_bytes_new(text + HEADER, length - HEADER);
    g_autofree char *hash = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, body);
    if (!g_str_has_prefix(text + HEADER - HASH_LINE, hash))
        return g_strdup("is damaged");
    if (!g_str_has_prefix(text + strlen(FIRST_LINE), fingerprint))
        return g_strdup("is of other data or settings");
    return read_records(body, records);
}

char *pz_checkpoint_write(const char *path, const char *fingerprint, const GPtrArray *records) {
    GVariantBuilder builder = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(tay)"));
    for (guint number = 0; number < records->len; number++)
        if (records->pdata[number])
            g_variant_builder_add(
                &builder, "(t@ay)", (guint64)number,
                g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING, records->pdata[number], TRUE));
    g_autoptr(GVariant) list = g_variant_ref_sink(g_variant_builder_end(&builder));
    g_autoptr(GBytes) body = g_variant_get_data_as_bytes(list);
    g_autofree char *hash = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, body);
    g_autoptr(GString) text = g_string_new("");
    g_string_printf(text, FIRST_LINE "%s\n%s\n", fingerprint, hash);
    g_string_append_len(text, g_bytes_get_data(body, NULL), (gssize)g_bytes_get_size(body));

    g_autoptr(GError) cause = NULL;
    return g_file_set_contents_full(path, text->str, (gssize)text->len, G_FILE_SET_CONTENTS_CONSISTENT, 0666,
                                    &cause)
               ? NULL
               : g_strdup_printf("cannot be written (%s)", cause->message);
}

/* A run that ends unlinks its lock, so a lock counts only if it is still the file of that name. Some cluster
 * file systems have no locks at all; a checkpoint is worth having there too. */
char *pz_checkpoint_lock(const char *path, int *lock) {
    g_autofree char *name = g_strconcat(path, ".lock", NULL);
    for (struct stat held, named;;) {
        int file = open(name, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
        if (file < 0)
            return g_strdup_printf("cannot be written (%s)", g_strerror(errno));
        bool taken = flock(file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
        if (!taken && fstat(file, &held) == 0 && stat(name, &named) == 0 && held.st_ino == named.st_ino) {
            *lock = file;
            return NULL;
        }
        close(file);
        if (taken)
            return g_strdup("is in use by another run");
    }
}

void pz_checkpoint_unlock(const char *path, int lock) {
    g_autofree char *name = g_strconcat(path, ".lock", NULL);
    struct stat about;
    if (fstat(lock, &about) == 0 && about.st_size == 0) /* or else it is somebody's file */
        unlink(name);
    close(lock);
}
