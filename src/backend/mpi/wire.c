#include "wire.h"

#include <mpi.h>

/* The analyzer expects each request to be waited for in the function that made it. */
/* NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker) */

typedef struct {
    MPI_Request request;
    GBytes *bytes;
    int rank;
} transfer;

static GArray *outgoing, *incoming; /* of transfer, oldest first */
static MPI_Datatype unit;

static bool start(int *rank, int *ranks) {
    int threading = 0;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &threading);
    MPI_Comm_rank(MPI_COMM_WORLD, rank);
    MPI_Comm_size(MPI_COMM_WORLD, ranks);
    MPI_Type_contiguous(PZ_WIRE_UNIT, MPI_BYTE, &unit);
    MPI_Type_commit(&unit);
    outgoing = g_array_new(FALSE, FALSE, sizeof(transfer));
    incoming = g_array_new(FALSE, FALSE, sizeof(transfer));
    return threading >= MPI_THREAD_SERIALIZED;
}

static void gather(const void *own, int size, void *all) {
    MPI_Gather(own, size, MPI_BYTE, all, size, MPI_BYTE, 0, MPI_COMM_WORLD);
}

static bool complete(transfer *moving) {
    int done = 0;
    MPI_Test(&moving->request, &done, MPI_STATUS_IGNORE);
    return done;
}

static void send_bytes(int rank, GBytes *bytes) {
    transfer out = {.bytes = bytes, .rank = rank};
    MPI_Isend(g_bytes_get_data(bytes, NULL), (int)(g_bytes_get_size(bytes) / PZ_WIRE_UNIT), unit, rank, 0,
              MPI_COMM_WORLD, &out.request);
    g_array_append_val(outgoing, out);
}

static bool begin_receiving(void) {
    MPI_Message message;
    MPI_Status status;
    int found = 0, units = 0;
    MPI_Improbe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &found, &message, &status);
    if (!found)
        return false;
    MPI_Get_count(&status, unit, &units);
    void *data = g_malloc_n(units, PZ_WIRE_UNIT);
    transfer in = {.bytes = g_bytes_new_take(data, (gsize)units * PZ_WIRE_UNIT), .rank = status.MPI_SOURCE};
    MPI_Imrecv(data, units, unit, &message, &in.request);
    g_array_append_val(incoming, in);
    return true;
}

static bool next_from_its_rank(guint index) {
    for (guint earlier = 0; earlier < index; earlier++)
        if (g_array_index(incoming, transfer, earlier).rank == g_array_index(incoming, transfer, index).rank)
            return false;
    return true;
}

/* A probe that finds nothing may itself have fetched a message, which the next one finds. */
static GBytes *receive(int *rank) {
    if (!begin_receiving())
        begin_receiving();
    for (guint t = 0; t < incoming->len; t++) {
        transfer *in = &g_array_index(incoming, transfer, t);
        if (!next_from_its_rank(t) || !complete(in))
            continue;
        GBytes *bytes = in->bytes;
        *rank = in->rank;
        g_array_remove_index(incoming, t);
        return bytes;
    }
    return NULL;
}

static bool busy(void) {
    for (guint t = outgoing->len; t-- > 0;)
        if (complete(&g_array_index(outgoing, transfer, t))) {
            g_bytes_unref(g_array_index(outgoing, transfer, t).bytes);
            g_array_remove_index_fast(outgoing, t);
        }
    return outgoing->len + incoming->len > 0;
}

/* NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker) */

static void finish(void) {
    MPI_Type_free(&unit);
    MPI_Finalize();
}

static void abort_all(int status) {
    MPI_Abort(MPI_COMM_WORLD, status);
}

__attribute__((visibility("default"))) const pz_wire pz_wire_1 = {
    .start = start,
    .gather = gather,
    .send = send_bytes,
    .receive = receive,
    .busy = busy,
    .finish = finish,
    .abort = abort_all,
};
