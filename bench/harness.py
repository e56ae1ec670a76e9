"""Generated tables, and timed runs of `parzen search`."""

import json
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray


def generate(cases: int, features: int, classes: int = 2, seed: int = 1) -> tuple[NDArray, NDArray]:
    """Correlated normal features; a third of them shift a little with the class."""
    random = np.random.default_rng(seed)
    y = random.permutation(np.arange(cases) % classes)
    shift = random.normal(size=(classes, features)) * (np.arange(features) % 3 == 0) * 0.35
    shared = random.normal(size=(cases, 8)) @ random.normal(size=(8, features)) * 0.2
    return shift[y] + shared + random.normal(size=(cases, features)), y


def write_table(path: Path, x: NDArray, y: NDArray, per_patient: int = 0) -> Path:
    names = [f"f{f}" for f in range(x.shape[1])]
    with path.open("w") as out:
        print(*["patient"] * bool(per_patient), *names, "class", sep=",", file=out)
        for i, row in enumerate(x):
            patient = [f"p{i // per_patient}"] if per_patient else []
            print(*patient, *(f"{v:.6g}" for v in row), f"c{y[i]}", sep=",", file=out)
    return path


@dataclass
class Run:
    result: dict[str, Any]
    seconds: float


def search(program: str, table: Path, *flags: str, runs: int = 3) -> Run:
    """The quickest of a few whole processes; one that takes seconds is not repeated."""
    done = []
    for _ in range(runs):
        start = time.perf_counter()
        words = [program, "search", str(table), "--json", "--quiet", *flags]
        text = subprocess.run(words, stdout=subprocess.PIPE, check=True).stdout
        done.append(Run(json.loads(text), time.perf_counter() - start))
        if done[-1].seconds > 3:
            break
    return min(done, key=lambda run: run.seconds)
