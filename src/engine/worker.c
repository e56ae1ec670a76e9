#include "engine/worker.h"

#include "base/error.h"
#include "base/observer.h"
#include "engine/audit.h"

pz_worker *pz_worker_open(const pz_device *device, const pz_options *options, bool own, pz_error *error) {
    double began = pz_now();
    pz_error cause = {0};
    void *handle = device->unusable[0] ? NULL : device->backend->open(device, options, &cause);
    if (!handle || !pz_self_test(device, handle, &cause)) {
        pz_set_error(error, device->unusable[0] ? PZ_BAD_INPUT : PZ_FAILED, "%s:%d (%s) cannot be used: %s",
                     device->backend->name, device->index, device->name,
                     device->unusable[0] ? device->unusable : cause.message);
        if (handle)
            device->backend->close(handle);
        return NULL;
    }
    pz_worker *worker = g_atomic_rc_box_new(pz_worker);
    *worker = (pz_worker){
        .device = *device,
        .handle = handle,
        .lanes = g_new0(pz_lane, device->lanes),
        .own = own,
        .helpers = own ? 1 : options->threads,
        .start_up = pz_now() - began,
    };
    for (int l = 0; l < device->lanes; l++)
        worker->lanes[l] = (pz_lane){worker, l, .seat = {.device = worker, .grain = device->grain}};
    return worker;
}

static void worker_clear(void *data) {
    pz_worker *worker = data;
    worker->device.backend->close(worker->handle);
    g_free(worker->lanes);
}

void pz_worker_release(void *worker) {
    if (worker)
        g_atomic_rc_box_release_full(worker, worker_clear);
}
