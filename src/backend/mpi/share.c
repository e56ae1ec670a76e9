#include "backend/mpi/share.h"

#include <string.h>

#include "engine/devices.h"

enum { UNDECIDED = -1 };

int pz_share_threads(const pz_place *places, int ranks, int rank) {
    const pz_place *own = &places[rank];
    int sharers = 1, later = 0;
    for (int r = 0; r < ranks; r++)
        if (r != rank && strcmp(places[r].node, own->node) == 0 && strcmp(places[r].mask, own->mask) == 0) {
            sharers++;
            later += r > rank;
        }
    /* What is left over goes to the last, as rank 0 has the coordinating to do. */
    return MAX(1, own->threads / sharers + (later < own->threads % sharers));
}

/* A card that has no identity is known by its number. */
static bool one_card(const pz_place *places, const pz_sighting *a, const pz_sighting *b) {
    if (a->backend == 0 || b->backend == 0 || strcmp(places[a->rank].node, places[b->rank].node) != 0)
        return false;
    if (a->device.uuid[0] || a->device.pci[0])
        return pz_same_card(&a->device, &b->device);
    return a->backend == b->backend && a->device.index == b->device.index;
}

static bool has_better_claim(const pz_sighting *a, const pz_sighting *b, const int *cards) {
    return a->backend != b->backend ? a->backend < b->backend : cards[a->rank] < cards[b->rank];
}

GArray *pz_share_cards(const pz_place *places, int ranks, const GArray *sightings) {
    const pz_sighting *all = (const pz_sighting *)sightings->data;
    g_autofree int *cards = g_new0(int, ranks), *owner = g_new(int, sightings->len);
    GArray *kept = g_array_new(FALSE, FALSE, sizeof(pz_sighting));
    for (guint s = 0; s < sightings->len; s++)
        owner[s] = all[s].backend == 0 ? all[s].rank : UNDECIDED;
    for (guint s = 0; s < sightings->len; s++) {
        if (owner[s] == UNDECIDED) {
            const pz_sighting *best = &all[s];
            for (guint other = s; other < sightings->len; other++)
                if (one_card(places, &all[s], &all[other]) && has_better_claim(&all[other], best, cards))
                    best = &all[other];
            for (guint other = s; other < sightings->len; other++)
                if (one_card(places, &all[s], &all[other]))
                    owner[other] = best->rank;
            cards[best->rank]++;
        }
        if (owner[s] == all[s].rank)
            g_array_append_val(kept, all[s]);
    }
    return kept;
}
