#include "model/tally.h"

pz_tally *pz_tally_new(const pz_model *model) {
    pz_tally *tally = g_new(pz_tally, 1);
    *tally = (pz_tally){
        .classes = model->classes,
        .class_name = g_strdupv(model->class_name),
        .predicted = g_new0(size_t, model->classes),
        .count = g_new0(size_t, (size_t)model->classes * (model->classes + 1)),
        .of_class = g_new0(size_t, model->classes),
        .shares = g_array_new(FALSE, FALSE, sizeof(pz_tally_share)),
    };
    return tally;
}

void pz_tally_free(pz_tally *tally) {
    if (!tally)
        return;
    g_strfreev(tally->class_name);
    g_free(tally->predicted);
    g_free(tally->count);
    g_free(tally->of_class);
    g_free(tally->other_label);
    g_array_unref(tally->shares);
    g_free(tally);
}

void pz_tally_add(pz_tally *tally, int label, int predicted, int flags) {
    tally->cases++;
    tally->predicted[predicted]++;
    tally->ties += (flags & PZ_FLAG_TIE) != 0;
    tally->unlike += (flags & PZ_FLAG_UNLIKE) != 0;
    tally->missing += (flags & PZ_FLAG_MISSING) != 0;
    tally->other += label == PZ_OTHER_LABEL;
    if (label < 0)
        return;
    tally->labelled++;
    tally->of_class[label]++;
    tally->count[(size_t)label * (tally->classes + 1) + predicted]++;
}

void pz_tally_take_shares(pz_tally *tally, const pz_pool *pool) {
    for (const pz_worker *worker; (worker = pz_pool_worker(pool, tally->shares->len));) {
        pz_tally_share share = {worker->device, worker->units, worker->seconds};
        g_array_append_val(tally->shares, share);
    }
}
