#include "backend/mpi/survey.h"

#include "backend/mpi/post.h"
#include "base/error.h"
#include "engine/devices.h"
#include "engine/errand.h"

/* Of --device-timeout. The pool gives the whole survey no more than all of it. */
#define PATIENCE 0.8

GBytes *pz_survey_answer(const pz_backend *const *backends, pz_letter *question) {
    uint64_t mailbox = PZ_TAKE(question, uint64_t);
    g_autoptr(pz_options) options = pz_take_options(question);
    pz_error error = {0};
    g_autoptr(GArray) named = pz_named_devices(backends, options, &error);
    if (!named)
        return pz_seal(pz_draft_done(mailbox, &error));
    g_autoptr(GArray) devices = named->len ? g_array_ref(named) : pz_automatic_devices(backends, options);
    GString *answer = pz_draft_done(mailbox, NULL);
    PZ_PUT(answer, devices->len);
    for (guint d = 0; d < devices->len; d++) {
        pz_sighting seen = {.device = g_array_index(devices, pz_device, d)};
        while (backends[seen.backend] != seen.device.backend)
            seen.backend++;
        PZ_PUT(answer, seen);
    }
    return pz_seal(answer);
}

typedef struct {
    const pz_backend *const *backends;
    pz_letter *question;
} own_survey;

static void *answer_here(void *data) {
    g_autofree own_survey *survey = data;
    g_autoptr(pz_letter) question = survey->question;
    return pz_letter_new(0, pz_survey_answer(survey->backends, question));
}

static GBytes *question_for(uint64_t mailbox, pz_options options, int fair_threads) {
    options.threads = options.threads ? options.threads : fair_threads;
    GString *draft = pz_draft(PZ_LETTER_SURVEY, 0);
    PZ_PUT(draft, mailbox);
    pz_put_options(draft, &options);
    return pz_seal(draft);
}

/* Fills answers[rank] for the ranks that answer in time. */
static void ask_all(const pz_backend *const *backends, const pz_place *places, int ranks,
                    const pz_options *options, pz_letter **answers) {
    uint64_t number = pz_mailbox_numbers(1);
    GAsyncQueue *mailbox = pz_mailbox_open(number);
    gint64 until = g_get_monotonic_time() + (gint64)(PATIENCE * options->device_timeout * G_USEC_PER_SEC);
    for (int rank = 0; rank < ranks; rank++) {
        GBytes *question = question_for(number, *options, pz_share_threads(places, ranks, rank));
        if (rank > 0) {
            pz_post(rank, question, PZ_POST_EAGER);
            continue;
        }
        own_survey here = {backends, pz_letter_new(0, question)};
        pz_errand(mailbox, answer_here, g_memdup2(&here, sizeof here));
    }
    for (int asked = 0; asked < ranks; asked++) {
        pz_letter *answer = pz_mailbox_wait(mailbox, until);
        if (answer)
            answers[answer->sender] = answer;
    }
    pz_mailbox_close(number);
}

static bool read_answer(pz_letter *answer, const pz_place *place, GArray *sightings, pz_error *error) {
    pz_error cause = {0};
    if (!pz_take_outcome(answer, &cause))
        return pz_fail(error, cause.status, "rank %d on %s: %s", answer->sender, place->node, cause.message);
    for (guint left = PZ_TAKE(answer, guint); left > 0; left--) {
        pz_sighting seen = PZ_TAKE(answer, pz_sighting);
        seen.rank = answer->sender;
        g_array_append_val(sightings, seen);
    }
    return true;
}

GArray *pz_survey(const pz_backend *const *backends, const pz_place *places, int ranks,
                  const pz_options *options, pz_error *error) {
    g_autofree pz_letter **answers = g_new0(pz_letter *, ranks);
    g_autoptr(GArray) sightings = g_array_new(FALSE, FALSE, sizeof(pz_sighting));
    g_autoptr(GArray) silent = g_array_new(FALSE, FALSE, sizeof(pz_sighting));
    bool sound = true;
    ask_all(backends, places, ranks, options, answers);
    for (int rank = 0; rank < ranks; rank++) {
        g_autoptr(pz_letter) answer = answers[rank];
        if (answer)
            sound = sound && read_answer(answer, &places[rank], sightings, error);
        else
            g_array_append_vals(silent, &(pz_sighting){rank, PZ_SILENT_RANK, {.lanes = 1}}, 1);
    }
    return sound ? g_array_append_vals(pz_share_cards(places, ranks, sightings), silent->data, silent->len)
                 : NULL;
}
