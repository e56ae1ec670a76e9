#!/usr/bin/env python3
"""Times Parzen's selection methods against mlxtend's on the bundled wdbc table, under leave-one-out.

    bench/selection.py build/parzen

Both use one thread, and the figures are processor seconds: the whole process for Parzen, the fit alone
for mlxtend. Its backward selection runs in full, which takes minutes. Its exhaustive searches would take
hours, so their rate comes from the subsets of the first few features. Needs mlxtend and pandas.
"""

import argparse
import json
import resource
import subprocess
import time
from pathlib import Path
from typing import Any

import mlxtend
import pandas as pd
import sklearn
from mlxtend.feature_selection import ExhaustiveFeatureSelector, SequentialFeatureSelector
from numpy_pnn import PNN
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import LeaveOneOut
from sklearn.neighbors import KNeighborsClassifier
from threadpoolctl import threadpool_limits

TABLE = Path(__file__).resolve().parents[1] / "config" / "data" / "wdbc.csv"
SAMPLED_FEATURES = 4


def run_parzen(program: str, *flags: str) -> tuple[dict[str, Any], float]:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    words = [program, "search", str(TABLE), "--threads", "1", "--devices", "cpu", "--json", "--quiet", *flags]
    result = json.loads(subprocess.run(words, stdout=subprocess.PIPE, check=True).stdout)
    return result, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def time_fit(selector: Any, table: pd.DataFrame, features: int) -> float:
    x, y = table.iloc[:, :features].to_numpy(), table["class"].factorize()[0]
    start = time.process_time()
    with threadpool_limits(1):
        selector.fit((x - x.mean(axis=0)) / x.std(axis=0), y)
    return time.process_time() - start


def print_row(job: str, subsets: int, seconds: float, their_rate: float) -> None:
    rate = subsets / seconds
    ours = f"{subsets:,} | {seconds:.3f} | {rate:,.0f}"
    print(f"| {job} | {ours} | {their_rate:.2f} | {rate / their_rate:,.0f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("program")
    program = parser.parse_args().program
    table = pd.read_csv(TABLE)

    print(f"mlxtend {mlxtend.__version__}, scikit-learn {sklearn.__version__}\n")
    print("| job | subsets | Parzen, s | subsets/s | mlxtend, subsets/s | ratio |")
    print("| --- | --- | --- | --- | --- | --- |")
    for name, peer in (("knn", KNeighborsClassifier(3)), ("lda", LinearDiscriminantAnalysis())):
        selector = ExhaustiveFeatureSelector(peer, max_features=3, cv=LeaveOneOut(), print_progress=False)
        theirs = time_fit(selector, table, SAMPLED_FEATURES)
        result, seconds = run_parzen(program, "--classifier", name, "--max-size", "3")
        print_row(
            f"{name}, every subset of up to 3", result["subsets"], seconds, len(selector.subsets_) / theirs
        )

    selector = SequentialFeatureSelector(PNN(), k_features=1, forward=False, cv=LeaveOneOut())
    theirs = time_fit(selector, table, table.shape[1] - 1)
    result, seconds = run_parzen(program, "--method", "backward", "--max-size", "30")
    print_row("pnn, backward", result["subsets"], seconds, result["subsets"] / theirs)
    same = sum(
        best["features"] == list(table.columns[list(selector.subsets_[size]["feature_idx"])])
        for size, best in enumerate(result["best_by_size"], 1)
    )
    print(f"\nThe two backward selections agree at {same} of {len(result['best_by_size'])} sizes.")


if __name__ == "__main__":
    main()
