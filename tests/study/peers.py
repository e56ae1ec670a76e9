#!/usr/bin/env python3
"""Compares Parzen with outside implementations on real tables.

    peers.py PARZEN classifiers|metrics|ranks|sequential [TABLE...]

The tables are clean CSV with the label last; the default is the bundled wine table and part of wdbc.
Exits with 77, which means skipped, when the peer is not installed.
"""

import json
import subprocess
import sys
import tempfile
import warnings
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUNDLED = ROOT / "config" / "data"
sys.path.append(str(ROOT / "bench"))
sys.dont_write_bytecode = True

try:
    import numpy as np
    import pandas as pd
    from numpy_pnn import PNN
    from scipy import stats
    from sklearn import metrics
    from sklearn.base import clone
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
    from sklearn.model_selection import LeaveOneOut
    from sklearn.neighbors import KNeighborsClassifier
    from sklearn.svm import SVC

    if sys.argv[2:3] == ["sequential"]:
        from mlxtend.feature_selection import SequentialFeatureSelector
except ImportError as missing:
    print(f"skipped: {missing}")
    sys.exit(77)


def parzen(command, table, *flags):
    with tempfile.NamedTemporaryFile(suffix=".csv") as file:
        table.to_csv(file.name, index=False)
        words = [sys.argv[1], command, file.name, "--json", "--quiet", "--label", "class", *map(str, flags)]
        return json.loads(subprocess.run(words, stdout=subprocess.PIPE, check=True).stdout)


def arrays(table):
    return table.drop(columns="class").to_numpy(float), table["class"].to_numpy(str)


def peers_for(classes):
    even = np.full(classes, 1 / classes)
    polynomial = ["svm", "--kernel", "polynomial", "--degree"]
    return [
        (["pnn"], PNN()),
        (["knn"], KNeighborsClassifier(3)),
        (["knn", "--neighbours", 7], KNeighborsClassifier(7)),
        (["lda"], LinearDiscriminantAnalysis(priors=even)),
        (["lda", "--priors", "empirical"], LinearDiscriminantAnalysis()),
        (["bayes"], QuadraticDiscriminantAnalysis(priors=even, tol=1e-12)),
        (["bayes", "--priors", "empirical"], QuadraticDiscriminantAnalysis(tol=1e-12)),
        (["svm"], SVC(gamma="auto")),
        *[([*polynomial, d], SVC(kernel="poly", degree=d, gamma="auto")) for d in (1, 2, 3)],
    ]


def held_out(peer, x, y, fold):
    predicted = y.copy()
    for tested in (fold == k for k in np.unique(fold)):
        z = (x - x[~tested].mean(axis=0)) / x[~tested].std(axis=0, ddof=1)
        predicted[tested] = clone(peer).fit(z[~tested], y[~tested]).predict(z[tested])
    return predicted


def classifiers(table):
    """Each case's class under four folds, and the truth table under leave-one-out. Ties are set aside."""
    if QuadraticDiscriminantAnalysis().fit([[0], [2], [5], [7]], [0, 0, 1, 1]).scalings_[0][0] > 1.5:
        print("skipped: this scikit-learn is older than its maximum-likelihood covariances")
        sys.exit(77)
    table = table.iloc[:, [*range(min(5, table.shape[1] - 1)), -1]]
    x, y = arrays(table)
    fold = np.arange(len(y)) % 4
    for flags, peer in peers_for(len(set(y))):
        flags = ["--method", "none", "--classifier", *flags]
        cases = parzen("validate", table.assign(fold=fold), "--fold-column", "fold", *flags)["predictions"]
        theirs = held_out(peer, x, y, fold)
        differing = sum(case["predicted"] not in (None, theirs[i]) for i, case in enumerate(cases))
        classes = parzen("search", table, *flags)["classes"]
        truth = metrics.confusion_matrix(y, held_out(peer, x, y, np.arange(len(y))))
        excess = np.maximum(np.array([c["classified_as"] for c in classes]) - truth, 0).sum()
        ties = sum(case["predicted"] is None for case in cases) + sum(c["ties"] for c in classes)
        print(*flags[3:], f": {differing} and {excess} of {len(y)} differ, {ties} ties")
        assert differing == excess == 0 and ties < len(y) / 5


def measures_of(cases, classes):
    y, predicted = [c["class"] for c in cases], [c["predicted"] or "(tie)" for c in cases]
    scores = np.array([c["scores"] for c in cases])
    found = {
        "accuracy": metrics.accuracy_score(y, predicted),
        "balanced_accuracy": metrics.balanced_accuracy_score(y, predicted),
        "mcc": metrics.matthews_corrcoef(y, predicted),
    }
    if len(classes) > 2:
        return found | {"auc": metrics.roc_auc_score(y, scores, multi_class="ovr")}
    specificity, sensitivity = metrics.recall_score(y, predicted, labels=classes, average=None)
    return found | {
        "auc": metrics.roc_auc_score(y, scores[:, 1]),
        "sensitivity": sensitivity,
        "specificity": specificity,
    }


def check_metrics(table):
    for scheme in (["--folds", 4], ["--holdout", 0.3, "--classifier", "knn"]):
        result = parzen("validate", table, "--max-size", 1, "--repeats", 3, *scheme)
        classes = [c["class"] for c in result["classes"]]
        tests = [case | test for case in result["predictions"] for test in case["by_repeat"]]
        repeats = pd.DataFrame(
            measures_of([t for t in tests if t["repeat"] == r], classes) for r in (1, 2, 3)
        )
        for name, values in repeats.items():
            np.testing.assert_allclose(
                [result[name]["mean"], result[name]["sd"]], [values.mean(), values.std()], atol=1e-12
            )
        scores = np.array([s["correct"] / s["cases"] for s in result["splits"]])
        tested = np.mean([s["cases"] for s in result["splits"]])
        error = scores.std(ddof=1) * np.sqrt(1 / len(scores) + tested / (len(table) - tested))
        interval = np.clip(stats.t.interval(0.95, len(scores) - 1, scores.mean(), error), 0, 1)
        np.testing.assert_allclose(result["accuracy"]["interval"], interval, atol=1e-9)


def rank_test(column, y):
    parts = [column[y == c] for c in np.unique(y)]
    if len(parts) > 2:
        h, p = stats.kruskal(*parts)
        return h / (len(y) - 1), p
    u, p = stats.mannwhitneyu(*parts, method="asymptotic")
    return abs(2 * u / len(parts[0]) / len(parts[1]) - 1), p


def ranks(table):
    x, y = arrays(table)
    criterion, p = np.array([rank_test(column, y) for column in x.T]).T
    correlation = np.abs(np.corrcoef(x.T))
    for weight in (1, 0.3):
        kept = parzen(
            "search", table, "--prefilter", x.shape[1], "--correlation-weight", weight, "--max-size", 1
        )["prefilter"]
        taken = []
        for one in kept:
            merit = criterion - weight * correlation[taken].sum(axis=0) / max(len(taken), 1)
            merit[taken] = -np.inf
            f = table.columns.get_loc(one["feature"])
            assert merit[f] >= merit.max() - 1e-11
            np.testing.assert_allclose(
                [one["criterion"], one["p"]], [criterion[f], p[f]], rtol=1e-8, atol=1e-300
            )
            taken.append(f)
        assert len(taken) == x.shape[1]


def sequential(table):
    x, y = arrays(table)
    size = x.shape[1]
    for method in ("forward", "backward", "floating-forward", "floating-backward"):
        forward = method.endswith("forward")
        peer = SequentialFeatureSelector(
            PNN(0.4),
            k_features=size if forward else 1,
            forward=forward,
            floating=method.startswith("floating"),
            scoring=lambda model, x, y: float(model.predict(x)[0] == y[0]),
            cv=LeaveOneOut(),
        ).fit(x, y)
        theirs = [
            ([table.columns[f] for f in sorted(best["feature_idx"])], round(best["avg_score"] * len(y)))
            for _, best in sorted(peer.subsets_.items())
        ]
        result = parzen("search", table, "--method", method, "--sigma", 0.4, "--max-size", size)
        print(method, [correct for _, correct in theirs])
        assert [(best["features"], best["correct"]) for best in result["best_by_size"]] == theirs


def main():
    warnings.simplefilter("ignore")
    check = {"classifiers": classifiers, "metrics": check_metrics, "ranks": ranks, "sequential": sequential}[
        sys.argv[2]
    ]
    tables = [pd.read_csv(path, dtype={"class": str}) for path in sys.argv[3:]]
    if not tables:
        tables = [pd.read_csv(BUNDLED / "wine.csv")[::3], pd.read_csv(BUNDLED / "wdbc.csv")[::9]]
        if check is sequential:
            tables = [tables[1].iloc[:45, [1, 4, 5, 8, 9, 11, 13, 14, -1]]]
    for table in tables:
        check(table)


if __name__ == "__main__":
    main()
