PZ_TEXT(features, "features", "COLS", "the features to use (names or globs; default: all)")
PZ_NUMBER(sigma, "sigma", "X", 0.7, 1e-30, 1e30, "kernel width, in units of each feature's spread (default: 0.7)")
PZ_CHOICE(priors, "priors", "equal|empirical", "weigh classes alike (default), or by their size")
PZ_CHOICE(scale, "scale", "zscore|minmax|none",
          "a feature's spread: standard deviation (default), half its range, or 1")
