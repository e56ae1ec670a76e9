#include "engine/checkpoint.h"

#include <glib/gstdio.h>

#include "base/error.h"
#include "base/observer.h"
#include "engine/checkpoint_file.h"

#define MOST_TIME_SHARE 0.005 /* that saving may take, unless the user sets the pace */
#define USUAL_PACE 60.0       /* seconds */

struct pz_checkpoint {
    const pz_observer *observer;
    char *path, *fingerprint;
    bool placed; /* the user chose the path */
    int lock;    /* or -1 before the file is first needed */
    bool barred; /* the file is not this run's to touch */
    bool finished, troubled;
    GPtrArray *records;
    uint64_t claimed;
    double pace, next_save, deadline;
};

static void record_free(void *record) {
    if (record)
        g_bytes_unref(record);
}

static char *write_file(pz_checkpoint *checkpoint) {
    if (checkpoint->lock < 0) {
        g_autofree char *folder = g_path_get_dirname(checkpoint->path);
        if (!checkpoint->placed)
            g_mkdir_with_parents(folder, 0700);
        char *trouble = pz_checkpoint_lock(checkpoint->path, &checkpoint->lock);
        if (trouble)
            return trouble;
    }
    return pz_checkpoint_write(checkpoint->path, checkpoint->fingerprint, checkpoint->records);
}

void pz_checkpoint_save(pz_checkpoint *checkpoint) {
    if (!checkpoint || checkpoint->barred)
        return;
    double began = pz_now();
    bool first = checkpoint->lock < 0;
    g_autofree char *trouble = write_file(checkpoint);
    if (trouble && !checkpoint->troubled)
        pz_notify(checkpoint->observer, "Progress is not being saved: the checkpoint %s %s.",
                  checkpoint->path, trouble);
    else if (first && !trouble)
        pz_notify(checkpoint->observer, "Keeping a checkpoint in %s.", checkpoint->path);
    checkpoint->troubled = trouble;
    double pace =
        checkpoint->pace > 0 ? checkpoint->pace : MAX(USUAL_PACE, (pz_now() - began) / MOST_TIME_SHARE);
    checkpoint->next_save = pz_now() + pace;
}

bool pz_checkpoint_refuse(pz_checkpoint *checkpoint, const char *why, pz_error *error) {
    checkpoint->barred = true;
    return pz_fail(error, PZ_BAD_INPUT,
                   "the checkpoint %s %s; move it away, or name another file with --checkpoint",
                   checkpoint->path, why);
}

/* The same command may be running twice. The second then goes without, unless it asked for this very file. */
static bool resume(pz_checkpoint *checkpoint, pz_error *error) {
    g_autofree char *busy = pz_checkpoint_lock(checkpoint->path, &checkpoint->lock);
    checkpoint->barred = busy;
    if (busy && checkpoint->placed)
        return pz_fail(error, PZ_BAD_INPUT, "the checkpoint %s %s", checkpoint->path, busy);
    if (busy)
        pz_notify(checkpoint->observer, "Progress is not being saved: the checkpoint %s %s.",
                  checkpoint->path, busy);
    if (busy || !g_file_test(checkpoint->path, G_FILE_TEST_EXISTS))
        return true;
    g_autofree char *trouble =
        pz_checkpoint_read(checkpoint->path, checkpoint->fingerprint, checkpoint->records);
    if (trouble)
        return pz_checkpoint_refuse(checkpoint, trouble, error);
    pz_notify(checkpoint->observer, "Resuming from the checkpoint %s.", checkpoint->path);
    return true;
}

pz_checkpoint *pz_checkpoint_open(GChecksum *fingerprint, const pz_options *options,
                                  const pz_observer *observer, pz_error *error) {
    const char *hash = g_checksum_get_string(fingerprint);
    g_autoptr(pz_checkpoint) checkpoint = g_new(pz_checkpoint, 1);
    *checkpoint = (pz_checkpoint){
        .observer = observer,
        .path = options->checkpoint
                    ? g_strdup(options->checkpoint)
                    : g_strdup_printf("%s/parzen/%.16s.checkpoint", g_get_user_state_dir(), hash),
        .fingerprint = g_strdup(hash),
        .placed = options->checkpoint,
        .lock = -1,
        .records = g_ptr_array_new_with_free_func(record_free),
        .pace = options->checkpoint_every,
        .next_save = pz_now() + (options->checkpoint_every > 0 ? options->checkpoint_every : USUAL_PACE),
        .deadline = options->time_limit > 0 ? pz_now() + options->time_limit : G_MAXDOUBLE,
    };
    if ((checkpoint->placed || g_file_test(checkpoint->path, G_FILE_TEST_EXISTS)) &&
        !resume(checkpoint, error))
        return NULL;
    g_autofree char *trouble = checkpoint->placed ? write_file(checkpoint) : NULL;
    if (trouble) {
        checkpoint->barred = true;
        pz_set_error(error, PZ_FAILED, "the checkpoint %s %s", checkpoint->path, trouble);
        return NULL;
    }
    return g_steal_pointer(&checkpoint);
}

void pz_checkpoint_finish(pz_checkpoint *checkpoint) {
    if (checkpoint)
        checkpoint->finished = true;
}

static void settle_file(pz_checkpoint *checkpoint) {
    const pz_observer *observer = checkpoint->observer;
    if (!checkpoint->finished && checkpoint->records->len > 0) {
        g_autofree char *trouble = write_file(checkpoint);
        if (trouble)
            pz_notify(observer, "Progress was not saved: the checkpoint %s %s.", checkpoint->path, trouble);
        else
            pz_notify(observer, "Saved to %s: the same command resumes from there.", checkpoint->path);
    } else if (checkpoint->lock >= 0 && checkpoint->finished && observer && observer->spent) {
        g_free(write_file(checkpoint)); /* if this fails, the earlier save still stands */
        observer->spent(observer->context, checkpoint->path);
    } else if (checkpoint->lock >= 0) {
        g_unlink(checkpoint->path);
    }
}

void pz_checkpoint_close(pz_checkpoint *checkpoint) {
    if (!checkpoint)
        return;
    if (!checkpoint->barred)
        settle_file(checkpoint);
    if (checkpoint->lock >= 0)
        pz_checkpoint_unlock(checkpoint->path, checkpoint->lock);
    g_ptr_array_unref(checkpoint->records);
    g_free(checkpoint->path);
    g_free(checkpoint->fingerprint);
    g_free(checkpoint);
}

uint64_t pz_checkpoint_claim(pz_checkpoint *checkpoint, size_t count) {
    return checkpoint ? (checkpoint->claimed += count) - count : 0;
}

GBytes *pz_checkpoint_recall(pz_checkpoint *checkpoint, uint64_t number) {
    GBytes *record =
        checkpoint && number < checkpoint->records->len ? checkpoint->records->pdata[number] : NULL;
    return record ? g_bytes_ref(record) : NULL;
}

void pz_checkpoint_record(pz_checkpoint *checkpoint, uint64_t number, GBytes *record) {
    if (!checkpoint)
        return;
    g_ptr_array_set_size(checkpoint->records, (int)MAX(checkpoint->records->len, number + 1));
    record_free(checkpoint->records->pdata[number]);
    checkpoint->records->pdata[number] = g_bytes_ref(record);
}

bool pz_checkpoint_due(const pz_checkpoint *checkpoint) {
    return checkpoint && !checkpoint->barred && pz_now() >= checkpoint->next_save;
}

bool pz_checkpoint_in_time(const pz_checkpoint *checkpoint, pz_error *error) {
    return !checkpoint || pz_now() < checkpoint->deadline ||
           pz_fail(error, PZ_INTERRUPTED, "stopped at the time limit");
}
