#!/usr/bin/env python3
"""Redoes the papers' three scaling tables on generated data, beside two peers, and plots them.

    bench/scaling.py build/parzen PLOT.svg [OPTIONS FOR PARZEN]

Parzen searches every subset, and is timed as a whole process. The peers would take hours to years, so
each is timed on a sample of the subsets, on all cores, and its time is extrapolated.
Needs a C compiler with OpenMP, numpy, matplotlib and mlxtend.
"""

import ctypes
import math
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from harness import generate, search, write_table
from mlxtend.feature_selection import ExhaustiveFeatureSelector
from numpy.typing import NDArray
from numpy_pnn import PNN
from sklearn.model_selection import LeaveOneOut

PUBLISHED_SAMPLE = 5000

# What varies; then its value, the cases, the features, the largest size and sigma.
SERIES = {
    "features, at 140 cases": [(f, 140, f, f, 0.2) for f in (14, 16, 18, 20)],
    "cases, at 20 features": [(n, n, 20, 20, 0.2) for n in range(80, 141, 10)],
    "pool, at 62 cases to size 6": [(f, 62, f, 6, 0.24) for f in range(20, 81, 20)],
}
METHODS = {
    "mlxtend (sampled)": ("#CC79A7", "^"),
    "published algorithm in C (sampled)": ("#E69F00", "s"),
    "Parzen": ("#0072B2", "o"),
}


def published_rate(library: ctypes.CDLL, x: NDArray, y: NDArray, largest: int, sigma: float) -> float:
    random, features = np.random.default_rng(1), x.shape[1]
    counts = np.array([math.comb(features, size) for size in range(1, largest + 1)], dtype=float)
    sizes = 1 + random.choice(largest, PUBLISHED_SAMPLE, p=counts / counts.sum())
    subsets = np.array([[size, *random.permutation(features)] for size in sizes], dtype=np.int32)
    z, labels = ((x - x.mean(0)) / x.std(0, ddof=1)).astype(np.float32), y.astype(np.int32)
    correct = np.zeros(len(sizes), dtype=np.int32)
    table = (z.ctypes, labels.ctypes, len(y), features)
    start = time.perf_counter()
    library.score_subsets(*table, ctypes.c_float(sigma), subsets.ctypes, len(sizes), correct.ctypes)
    return len(sizes) / (time.perf_counter() - start)


def mlxtend_rate(x: NDArray, y: NDArray, largest: int, sigma: float) -> float:
    """From all subsets of the commonest size among that many features and two more."""
    size = min(largest, x.shape[1] // 2)
    selector = ExhaustiveFeatureSelector(PNN(sigma), size, size, False, cv=LeaveOneOut(), n_jobs=-1)
    start = time.perf_counter()
    selector.fit(x[:, : size + 2], y)
    return len(selector.subsets_) / (time.perf_counter() - start)


def plot(seconds: dict[str, list[list[float]]], path: str) -> None:
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "parzen"})
    figure, panels = plt.subplots(1, len(SERIES), figsize=(10, 3.4), sharey=True, layout="constrained")
    for panel, (varied, points) in zip(panels, SERIES.items(), strict=True):
        for times, (name, (colour, marker)) in zip(
            np.transpose(seconds[varied]), METHODS.items(), strict=True
        ):
            panel.semilogy([point[0] for point in points], times, marker=marker, color=colour, label=name)
        panel.set_xlabel(varied)
    panels[0].set_ylabel("seconds")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper center", ncols=3, frameon=False)
    figure.savefig(path, metadata={"Date": None})


def main(program: str, picture: str, *extra: str) -> None:
    seconds: dict[str, list[list[float]]] = {}
    with tempfile.TemporaryDirectory() as folder:
        source, built = Path(__file__).with_name("published.c"), Path(folder, "published.so")
        flags = "-O3 -march=native -fopenmp -shared -fPIC".split()
        subprocess.run(["cc", *flags, source, "-o", built, "-lm"], check=True)
        library = ctypes.CDLL(str(built))
        mlxtend_rate(*generate(20, 6), 2, 0.2)  # starts its worker processes
        for varied, points in SERIES.items():
            print(f"\n| {varied} | subsets | Parzen, s | published algorithm, s | mlxtend, s |")
            print("| --- | --- | --- | --- | --- |")
            for value, cases, features, largest, sigma in points:
                x, y = generate(cases, features)
                table = write_table(Path(folder, "table.csv"), x, y)
                run = search(program, table, "--max-size", str(largest), "--sigma", str(sigma), *extra)
                subsets = run.result["subsets"]
                plain = subsets / published_rate(library, x, y, largest, sigma)
                slow = subsets / mlxtend_rate(x, y, largest, sigma)
                seconds.setdefault(varied, []).append([slow, plain, run.seconds])
                print(
                    f"| {value} | {subsets:,} | {run.seconds:.3f} | {plain:,.1f} | {slow:,.0f} |", flush=True
                )
    plot(seconds, picture)


if __name__ == "__main__":
    main(*sys.argv[1:]) if sys.argv[2:] else sys.exit(__doc__)
