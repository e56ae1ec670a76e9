PZ_CHOICE(method, "method", "exhaustive|forward|backward|floating-forward|floating-backward|none",
          "try every subset (default), add or drop one feature at a time, or use them all")
PZ_INTEGER(prefilter, "prefilter", "M", 0, 0, INT_MAX,
           "first keep the M features that separate best and correlate least")
PZ_NUMBER(rank_weight, "rank-weight", "X", 1, 0, 1e6, "the prefilter's weight on the rank statistic (default: 1)")
PZ_NUMBER(correlation_weight, "correlation-weight", "X", 1, 0, 1e6,
          "the prefilter's penalty on correlation (default: 1)")
PZ_CHOICE(classifier, "classifier", "pnn|knn|lda|bayes|svm", "what scores a subset (default: pnn)")
PZ_INTEGER(neighbours, "neighbours", "K", 3, 1, 1000, "for knn: how many cases vote (default: 3)")
PZ_NUMBER(ridge, "ridge", "X", 1e-8, 1e-12, 1e6,
          "for lda and bayes: the share of each variance added to covariances (default: 1e-8)")
PZ_CHOICE(kernel, "kernel", "rbf|polynomial", "for svm: the kernel (default: rbf)")
PZ_INTEGER(degree, "degree", "N", 3, 1, 3, "for svm: the polynomial's degree (default: 3)")
