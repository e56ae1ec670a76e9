/* Prediction. A work-item takes one vector of queries through one stretch of training cases, a run at a time.
 *
 *              <-- TILE_VECTORS --->
 *              +----+----+----+----+    A work-group has one tile of queries, so its loads of them meet in
 * the stretch s  |  0 |  1 |  2 |  3 |    first cache. Neighbouring groups have the same stretches and other
 *   s + 1      |  4 |  5 |  6 |  7 |    tiles, so their loads of training cases meet in the second.
 *              +----+----+----+----+
 *
 * A sum is kept as a pair: the least distance so far, and the sum of 2^(least - distance). */

enum { TILE_VECTORS = PZ_TILE_VECTORS(PZ_ITEMS) };

typedef struct {
    floats to[PZ_RUN];
} run_distances;

/* Differences, not the expanded square: their error is a fraction of the distance, wherever the cases lie. */
PZ_FUNCTION run_distances measure_run(PZ_GLOBAL const floats *query, PZ_GLOBAL const pz_run_feature *run,
                                      int features) {
    run_distances total;
    EACH (j, PZ_RUN) {
        total.to[j] = FLOATS(0);
    }
    ROLLED
    for (int left = features; left > 0; left -= PZ_FEATURES_AT_ONCE) {
        run_distances part;
        EACH (j, PZ_RUN) {
            part.to[j] = FLOATS(0);
        }
        UNROLL_TWICE
        for (int f = min(left, (int)PZ_FEATURES_AT_ONCE); f > 0; f--, query += TILE_VECTORS, run++) {
            floats own = *query;
            EACH (j, PZ_RUN) {
                floats apart = own - run->of_case[j];
                part.to[j] = part.to[j] + apart * apart;
            }
        }
        EACH (j, PZ_RUN) {
            total.to[j] = total.to[j] + part.to[j];
        }
    }
    return total;
}

/* NOLINTNEXTLINE(misc-unused-parameters): all kernels take the same buffers */
KERNEL(sum_stretches) {
    int tile_count = job.count / TILE_VECTORS, tile = GROUP % tile_count;
    int stretch = GROUP / tile_count * (PZ_ITEMS / TILE_VECTORS) + ITEM / TILE_VECTORS;
    if (stretch >= job.stretches)
        return;
    PZ_GLOBAL const floats *query =
        queries + (pz_u64)tile * job.features * TILE_VECTORS + ITEM % TILE_VECTORS;
    PZ_GLOBAL const int *first_run = starts + job.classes + 1;
    floats least = FLOATS(PZ_UNREACHED), sum = FLOATS(0);
    ROLLED
    for (int r = first_run[stretch], end = first_run[stretch + 1]; r < end; r++) {
        run_distances run = measure_run(query, training + (pz_u64)r * job.features, job.features);
        floats before = least;
        EACH (j, PZ_RUN) {
            least = min(least, run.to[j]);
        }
        sum = sum * EXP2(least - before);
        EACH (j, PZ_RUN) {
            sum = sum + EXP2(least - run.to[j]);
        }
    }
    PZ_GLOBAL floats *pair =
        pairs + (pz_u64)2 * stretch * job.count + tile * TILE_VECTORS + ITEM % TILE_VECTORS;
    pair[0] = least;
    pair[job.count] = sum;
}

/* A work-item takes one vector of queries and one class. Kahan's sum does not drift with the class's size. */
/* NOLINTNEXTLINE(misc-unused-parameters): all kernels take the same buffers */
KERNEL(sum_classes) {
    int vector = (GROUP * PZ_ITEMS + ITEM) % job.count, class_index = (GROUP * PZ_ITEMS + ITEM) / job.count;
    if (class_index >= job.classes)
        return;
    int first = starts[class_index], end = starts[class_index + 1];
    floats least = FLOATS(PZ_UNREACHED), sum = FLOATS(0), excess = FLOATS(0);
    for (int stretch = first; stretch < end; stretch++)
        least = min(least, pairs[(pz_u64)2 * stretch * job.count + vector]);
    for (int stretch = first; stretch < end; stretch++) {
        PZ_GLOBAL const floats *pair = pairs + (pz_u64)2 * stretch * job.count + vector;
        floats term = pair[job.count] * EXP2(least - pair[0]) - excess, next = sum + term;
        excess = (next - sum) - term;
        sum = next;
    }
    scores[2 * class_index * job.count + vector] = least;
    scores[(2 * class_index + 1) * job.count + vector] = sum;
}
