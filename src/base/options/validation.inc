PZ_INTEGER(folds, "folds", "K", 0, 2, 100000, "split the cases into K parts, and test on each in turn (default: 10)")
PZ_NUMBER(holdout, "holdout", "X", 0, 0.01, 0.99, "test on this share of the cases instead, such as 0.3")
PZ_INTEGER(repeats, "repeats", "N", 0, 1, 10000, "how often to split afresh (default: 5)")
PZ_INTEGER(permutations, "permutations", "P", 0, 0, 1000000, "do it all again on P shuffles of the labels, for a p-value")
PZ_TEXT(positive, "positive", "CLASS", "the class that sensitivity refers to")

#undef PZ_TOPIC
#define PZ_TOPIC PZ_TOPIC_EXPERIMENT
PZ_SWITCH(dry_run, "dry-run", "show the plan and an estimated time, and write nothing")
PZ_SWITCH(watch, "watch", "keep running, and redesign whenever a table changes")
