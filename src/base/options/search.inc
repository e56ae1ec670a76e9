PZ_CHOICE(metric, "metric", "accuracy|balanced", "rank by correct cases (default), or by the mean per-class rate")
PZ_TEXT(keep, "keep", "COLS", "features that are in every subset and count toward its size")
PZ_INTEGER(min_size, "min-size", "K", 0, 1, INT_MAX, "the fewest features in a subset (default: 1)")
PZ_INTEGER(max_size, "max-size", "K", 0, 1, INT_MAX,
           "the most features in a subset (default: up to 6, by the table's size)")
PZ_INTEGER(top, "top", "N", 10, 1, PZ_MAX_TOP, "how many subsets to rank (default: 10)")
PZ_INTEGER(seed, "seed", "N", 1, 0, INT_MAX,
           "seeds random choices; a search's ranking never depends on it (default: 1)")
