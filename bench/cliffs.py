#!/usr/bin/env python3
"""Times awkward searches on the CPU against the plain two-class one above them,
per subset and pair of cases.

    bench/cliffs.py build/parzen [OPTIONS FOR PARZEN]

Needs numpy.
"""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from harness import generate, search, write_table
from numpy.typing import NDArray

CASES, FEATURES = 156, 52


def jobs() -> Iterator[tuple[str, tuple[NDArray, NDArray], str]]:
    x, y = plain = generate(CASES, FEATURES)
    yield "plain", plain, "--max-size 6"
    yield "6 classes", generate(CASES, FEATURES, 6), "--max-size 6"
    yield "26 classes", generate(CASES, FEATURES, 26), "--max-size 6"
    yield "groups of 4", plain, "--max-size 6"
    yield "three values to a feature", (np.clip(np.round(x), -1, 1), y), "--max-size 6"
    for flags in ("--metric balanced", "--top 10000", "--sigma 0.01", "--sigma 0.2", "--sigma 20"):
        yield f"`{flags}`", plain, f"--max-size 6 {flags}"
    yield "`--keep` 2", generate(CASES, FEATURES + 2), "--max-size 8 --keep f0,f1"
    yield "separable", (x + 6 * y[:, None], y), "--max-size 8"
    yield "20 cases", generate(20, 90), "--max-size 6"
    yield "20,000 features", generate(CASES, 20000), "--max-size 2"
    yield "plain, few subsets", generate(CASES, 100), "--max-size 2"
    yield "5,000 cases", generate(5000, 100), "--max-size 2"


def main(program: str, *extra: str) -> None:
    print("| job | table | subsets | s | ps per subset and pair | against plain |")
    print("| --- | --- | --- | --- | --- | --- |")
    plain = 0.0
    with tempfile.TemporaryDirectory() as folder:
        for name, (x, y), flags in jobs():
            table = write_table(Path(folder, "table.csv"), x, y, 4 if name.startswith("groups") else 0)
            run = search(program, table, "--devices", "cpu", *flags.split(), *extra)
            seconds = run.result["seconds"]
            each = seconds / run.result["subsets"] / len(y) ** 2 * 1e12
            plain = each if name.startswith("plain") else plain
            print(
                f"| {name} | {len(y):,} × {x.shape[1]:,} | {run.result['subsets']:,} | {seconds:.3f} "
                f"| {each:.2f} | {each / plain:.1f} |",
                flush=True,
            )


if __name__ == "__main__":
    main(*sys.argv[1:]) if sys.argv[1:] else sys.exit(__doc__)
