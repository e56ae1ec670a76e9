PZ_TEXT(features, "features", "COLS", "the features to use (names or globs; default: all)")
PZ_TEXT(sigmas, "sigma", "X|LIST",
        "kernel width in spreads (default: 0.7); to choose one, 0.2,0.5 or 0.1:0.9:0.02; or morita-hoya")
PZ_CHOICE(priors, "priors", "equal|empirical", "weigh classes alike (default), or by their size")
PZ_CHOICE(scale, "scale", "zscore|minmax|none",
          "a feature's spread: standard deviation (default), half its range, or 1")
