#!/usr/bin/env python3
"""Times PNNSelector.fit against `parzen search` on the same tables, in alternation.

    PYTHONPATH=build/python bench/python.py build/parzen

The command is timed as a whole process that reads a CSV file, and the fit from a DataFrame in memory, after
the imports. Both use every core. The figures are medians. Needs pandas.
"""

import argparse
import json
import os
import resource
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from parzen import PNNSelector

# Cases, features, the largest subset, and repeats.
WORKLOADS = [(60, 12, 3, 41), (150, 30, 4, 21), (500, 40, 4, 7), (100, 2000, 2, 7), (5000, 8, 2, 5)]


def processor_seconds() -> float:
    uses = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(use.ru_utime + use.ru_stime for use in uses)


def cost(work: Callable[[], object]) -> tuple[float, float]:
    began, used = time.perf_counter(), processor_seconds()
    work()
    return time.perf_counter() - began, processor_seconds() - used


def compare(program: str, path: Path, cases: int, features: int, size: int, repeats: int) -> str:
    y = np.arange(cases) % 2
    values = np.random.default_rng(cases).normal(size=(cases, features))
    values[:, :4] += y[:, None]
    X = pd.DataFrame(values.round(5)).add_prefix("feature_")
    X.assign(label=y).to_csv(path, index=False)
    words = [program, "search", str(path), "--label", "label", "--max-size", str(size), "--json", "-q"]
    selector = PNNSelector(max_size=size)
    ranking = [one["features"] for one in json.loads(subprocess.check_output(words))["top"]]
    assert [list(one.features) for one in selector.fit(X, y).ranking_] == ranking

    costs = [
        (cost(lambda: subprocess.check_output(words)), cost(lambda: selector.fit(X, y)))
        for _ in range(repeats)
    ]
    command, python = np.median(costs, axis=0)
    return (
        f"| {cases} x {features}, up to {size} | {command[0]:.4f} | {python[0]:.4f} "
        f"| {python[0] / command[0]:.2f} | {python[1] / command[1]:.2f} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("program")
    program = parser.parse_args().program
    print(f"{len(os.sched_getaffinity(0))} cores, load {os.getloadavg()[0]:.1f}")
    print("| cases x features, size | command, s | Python, s | ratio | ratio of processor time |")
    with tempfile.TemporaryDirectory() as folder:
        for workload in WORKLOADS:
            print(compare(program, Path(folder) / "table.csv", *workload), flush=True)


if __name__ == "__main__":
    main()
