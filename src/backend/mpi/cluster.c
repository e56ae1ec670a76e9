#include "backend/mpi/cluster.h"

#include <dlfcn.h>
#include <sched.h>
#include <string.h>

#include "backend/backends.h"
#include "backend/mpi/post.h"
#include "backend/mpi/remote.h"
#include "backend/mpi/server.h"
#include "backend/mpi/survey.h"
#include "base/error.h"
#include "base/helper.h"
#include "base/parallel.h"

#define MODULE "parzen-mpi.so"
#define NO_MODULE "this build lacks libexec/parzen/" MODULE ": build Parzen with MPI (libopenmpi-dev)"
#define ALONE "set PARZEN_MPI=off to run them separately"
enum { LONGEST_NAP = 1000, FAREWELL = 5 * G_USEC_PER_SEC }; /* microseconds */

/* On rank 0. */
static struct {
    const pz_wire *wire; /* NULL outside a cluster */
    int ranks;
    pz_place *places;
    GMutex lock;
    GArray *remotes; /* of pz_sighting, under the lock: mpi:0, mpi:1 ... of the latest pool */
    int crowd;       /* their lanes */
} cluster;

/* The innermost launcher comes first: mpirun itself may use srun. */
static int launched_ranks(int *rank) {
    static const char *const launchers[][2] = {{"OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK"},
                                               {"PMI_SIZE", "PMI_RANK"},
                                               {"SLURM_STEP_NUM_TASKS", "SLURM_PROCID"}};
    *rank = 0;
    for (size_t l = 0; l < G_N_ELEMENTS(launchers) && g_strcmp0(g_getenv("PARZEN_MPI"), "off") != 0; l++) {
        const char *size = g_getenv(launchers[l][0]), *own = g_getenv(launchers[l][1]);
        if (size && own) {
            *rank = (int)g_ascii_strtoll(own, NULL, 10);
            return (int)g_ascii_strtoll(size, NULL, 10);
        }
    }
    return 1;
}

int pz_launched_rank(void) {
    int rank = 0;
    return launched_ranks(&rank) > 1 ? rank : 0;
}

static const pz_wire *load_wire(int ranks, pz_error *error) {
    g_autofree char *path = pz_find_helper(MODULE);
    /* MPI's own plug-ins may look for its symbols among the global ones. */
    void *module = path ? dlopen(path, RTLD_NOW | RTLD_GLOBAL) : NULL;
    const pz_wire *wire = module ? dlsym(module, PZ_WIRE_SYMBOL) : NULL;
    if (!wire)
        pz_set_error(error, PZ_FAILED, "started as %d ranks, but %s; or " ALONE, ranks,
                     path ? dlerror() : NO_MODULE);
    return wire;
}

static void digest(char *text, const void *data, size_t size) {
    g_autofree char *sum = g_compute_checksum_for_data(G_CHECKSUM_SHA256, data, size);
    g_strlcpy(text, sum, PZ_DIGEST);
}

static pz_place own_place(char **arguments) {
    pz_place place = {.threads = pz_usable_threads()};
    cpu_set_t allowed[8] = {0};
    sched_getaffinity(0, sizeof allowed, allowed);
    g_autofree char *words = g_strjoinv("\n", arguments);
    g_autofree char *command = g_strconcat(pz_version(), "\n", words, NULL);
    g_strlcpy(place.node, g_get_host_name(), sizeof place.node);
    digest(place.mask, allowed, sizeof allowed);
    digest(place.command, command, strlen(command));
    return place;
}

bool pz_cluster_join(const pz_backend *const *backends, char **arguments, pz_error *error) {
    int rank = 0, launched = launched_ranks(&rank), ranks = 0;
    const pz_wire *wire = launched > 1 ? load_wire(launched, error) : NULL;
    if (!wire)
        return launched <= 1;
    bool threaded = wire->start(&rank, &ranks);
    if (!threaded || ranks != launched) {
        wire->finish();
        return threaded ? pz_fail(error, PZ_FAILED,
                                  "started as %d ranks, but MPI sees %d: use this MPI's own mpirun, or srun "
                                  "--mpi=pmix; or " ALONE,
                                  launched, ranks)
                        : pz_fail(error, PZ_FAILED, "this MPI library does not allow threads");
    }
    pz_place place = own_place(arguments);
    cluster.places = g_new(pz_place, rank == 0 ? ranks : 0);
    wire->gather(&place, sizeof place, cluster.places);
    if (rank > 0) {
        pz_serve(wire, backends);
        wire->finish();
        return true;
    }
    cluster.wire = wire;
    cluster.ranks = ranks;
    pz_post_start(wire, NULL, LONGEST_NAP);
    for (int other = 1; other < ranks; other++)
        if (strcmp(cluster.places[other].command, place.command) != 0)
            return pz_fail(error, PZ_BAD_INPUT,
                           "rank %d has other arguments or another release than rank 0; " ALONE, other);
    return true;
}

void pz_cluster_end(int status) {
    const pz_wire *wire = g_steal_pointer(&cluster.wire);
    if (!wire)
        return;
    uint64_t number = pz_mailbox_numbers(1);
    GAsyncQueue *mailbox = pz_mailbox_open(number);
    gint64 until = g_get_monotonic_time() + FAREWELL;
    for (int rank = 1; rank < cluster.ranks; rank++) {
        GString *draft = pz_draft(PZ_LETTER_END, 0);
        PZ_PUT(draft, number);
        pz_post(rank, pz_seal(draft), PZ_POST_LAST);
    }
    int gone = 1;
    for (pz_letter *answer; gone < cluster.ranks && (answer = pz_mailbox_wait(mailbox, until)); gone++)
        pz_letter_free(answer);
    pz_post_stop(gone == cluster.ranks);
    if (gone < cluster.ranks)
        wire->abort(status);
    wire->finish();
}

static bool list(const pz_options *options G_GNUC_UNUSED, GArray *devices G_GNUC_UNUSED, pz_error *error) {
    g_autofree char *path = pz_find_helper(MODULE);
    return pz_fail(error, PZ_FAILED, "%s",
                   path ? "other ranks' devices join by themselves, under mpirun or srun" : NO_MODULE);
}

/* How a device of another rank appears here. */
static pz_device stand_in(const pz_backend *const *backends, const pz_sighting *seen, int index) {
    const pz_device *real = &seen->device;
    pz_device device = {
        .backend = &pz_mpi_backend, .index = index, .lanes = real->lanes, .grain = real->grain};
    g_autoptr(GString) name = g_string_new("");
    g_string_printf(name, "rank %d on %.40s", seen->rank, cluster.places[seen->rank].node);
    if (seen->backend != PZ_SILENT_RANK)
        g_string_append_printf(name, ", %s:%d, %s", backends[seen->backend]->name, real->index, real->name);
    g_strlcpy(device.name, name->str, sizeof device.name);
    g_strlcpy(device.detail, real->detail, sizeof device.detail);
    g_strlcpy(device.unusable, real->unusable, sizeof device.unusable);
    return device;
}

static bool gather(const pz_backend *const *backends, const pz_options *options, GArray *devices,
                   pz_error *error) {
    if (!cluster.wire)
        return true;
    g_autoptr(GArray) sightings = pz_survey(backends, cluster.places, cluster.ranks, options, error);
    if (!sightings)
        return false;
    g_autoptr(GMutexLocker) locked G_GNUC_UNUSED = g_mutex_locker_new(&cluster.lock);
    g_clear_pointer(&cluster.remotes, g_array_unref);
    cluster.remotes = g_array_new(FALSE, FALSE, sizeof(pz_sighting));
    cluster.crowd = 0;
    for (guint s = 0; s < sightings->len; s++) {
        const pz_sighting *seen = &g_array_index(sightings, pz_sighting, s);
        pz_device device = seen->device;
        if (seen->rank > 0 || seen->backend == PZ_SILENT_RANK) {
            device = stand_in(backends, seen, (int)cluster.remotes->len);
            g_array_append_vals(cluster.remotes, seen, 1);
            cluster.crowd += device.lanes;
        }
        g_array_append_val(devices, device);
    }
    return true;
}

static void *open_device(const pz_device *device, const pz_options *options, pz_error *error) {
    g_mutex_lock(&cluster.lock);
    pz_sighting seen = g_array_index(cluster.remotes, pz_sighting, device->index);
    int crowd = cluster.crowd;
    g_mutex_unlock(&cluster.lock);
    if (seen.backend != PZ_SILENT_RANK)
        return pz_remote_open(&seen, crowd, options, error);
    pz_set_error(error, PZ_FAILED, "it does not answer when asked for its devices");
    return NULL;
}

static bool predict(void *handle G_GNUC_UNUSED, int lane G_GNUC_UNUSED,
                    const pz_queries *queries G_GNUC_UNUSED, pz_error *error) {
    return pz_fail(error, PZ_FAILED, "predictions are made on rank 0 alone");
}

/* It has no stages to test: the rank that opens a device tests it there. */
const pz_backend pz_mpi_backend = {
    .name = "mpi",
    .list = list,
    .open = open_device,
    .load = pz_remote_load,
    .screen = pz_remote_screen,
    .predict = predict,
    .close = pz_remote_close,
    .gather = gather,
};
