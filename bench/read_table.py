#!/usr/bin/env python3
"""Times Parzen's table reader against pandas.read_csv on generated CSV files, and measures its memory.

    bench/read_table.py build/tests/table/show_table

Parzen's time is that of the whole process, roles and classes included. pandas's is that of the
read_csv call alone, with its default parser. Needs numpy, pandas and GNU time.
"""

import argparse
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd


@dataclass(frozen=True)
class Shape:
    name: str
    features: int
    number_format: str
    identifiers: bool = False


SHAPES = [
    Shape("30 features, 6 digits", 30, "%.6g"),
    Shape("100 features, 17 digits, identifiers", 100, "%.17g", identifiers=True),
    Shape("10 features, 6 digits, identifiers", 10, "%.6g", identifiers=True),
    Shape("2,000 features, 6 digits", 2000, "%.6g"),
    Shape("784 features, whole numbers", 784, "%.0f"),
]


def write_table(path: Path, shape: Shape, megabytes: float) -> int:
    """Returns the number of rows. A block of random rows is repeated, under new identifiers."""
    random = np.random.default_rng(1)
    values = random.lognormal(2, 1.5, (200_000 // shape.features, shape.features))
    block = [
        ",".join(shape.number_format % value for value in row) + random.choice([",benign\n", ",malignant\n"])
        for row in values
    ]
    names = ["id"] * shape.identifiers + [f"f{f}" for f in range(shape.features)] + ["class"]
    rows = 0
    with path.open("w", encoding="ascii") as file:
        size = file.write(",".join(names) + "\n")
        while size < megabytes * 1e6:
            size += file.write((f"P{rows:07}," if shape.identifiers else "") + block[rows % len(block)])
            rows += 1
    return rows


def run_parzen(program: str, path: Path) -> tuple[float, int]:
    """Returns seconds and peak resident bytes. A direct child would inherit this process's peak."""
    start = time.perf_counter()
    done = subprocess.run(["time", "-f", "%M", program, path], capture_output=True, text=True, check=True)
    return time.perf_counter() - start, 1024 * int(done.stderr.split()[-1])


def run_pandas(path: Path) -> float:
    start = time.perf_counter()
    pd.read_csv(path)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("program", help="the show_table program that is built with the tests")
    parser.add_argument("--megabytes", type=float, default=100)
    parser.add_argument("--repeats", type=int, default=3, help="the best of this many runs counts")
    options = parser.parse_args()

    print(f"{options.megabytes:g} MB, pandas {pd.__version__}\n")
    print("| table | rows | Parzen, s | pandas, s | peak memory / values | time / time for a tenth |")
    print("| --- | --- | --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder:
        large, small = Path(folder, "large.csv"), Path(folder, "small.csv")
        for shape in SHAPES:
            rows = write_table(large, shape, options.megabytes)
            write_table(small, shape, options.megabytes / 10)
            runs = [
                (
                    *run_parzen(options.program, large),
                    run_pandas(large),
                    run_parzen(options.program, small)[0],
                )
                for _ in range(options.repeats)
            ]
            seconds, peak, theirs, tenth = np.min(runs, axis=0)
            memory = peak / (8 * rows * shape.features)
            figures = f"{seconds:.2f} | {theirs:.2f} | {memory:.2f} | {seconds / tenth:.1f}"
            print(f"| {shape.name} | {rows:,} | {figures} |")


if __name__ == "__main__":
    main()
