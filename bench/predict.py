#!/usr/bin/env python3
"""Prints Morita and Hoya's table of prediction times, for their 13 data sets and each back end.

    PARZEN_DATA=FOLDER bench/predict.py build [--peer SCRIPT]

FOLDER/prediction has NAME-train.csv and NAME-test.csv, perhaps packed with xz, and FOLDER/tables has
NAME.csv for the six sets whose split was not published; those are split at random into parts of the
published sizes. Times are microseconds per pattern with the model prepared and the patterns in memory.
"""

import argparse
import json
import lzma
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Published:
    name: str
    cpu: float
    gpu: float
    accuracy: float
    training: int = 0  # where the split is unpublished


SETS = [
    Published("abalone", 20.7, 96.0, 58.07, 2088),
    Published("balance-scale", 3.3, 96.3, 67.91, 428),
    Published("cmc", 13.2, 96.5, 46.30, 1000),
    Published("ionosphere", 8.2, 99.0, 89.40),
    Published("isolet", 1733.2, 333.5, 77.10),
    Published("letter", 523.8, 124.0, 96.20),
    Published("mnist", 66065.8, 3876.0, 96.81),
    Published("optdigits", 270.5, 153.8, 98.16),
    Published("pendigits", 212.0, 112.4, 97.31),
    Published("statlog", 183.9, 117.0, 82.70),
    Published("tic-tac-toe", 8.3, 93.2, 75.59, 663),
    Published("wdbc", 14.5, 94.6, 97.08, 398),
    Published("yeast", 10.2, 97.8, 52.19, 890),
]
SKIPPED = 77


def output_of(*words: object) -> str:
    return subprocess.run([str(word) for word in words], stdout=subprocess.PIPE, text=True, check=True).stdout


def lay_out(data: Path, each: Published, train: Path, test: Path) -> None:
    if each.training:
        header, *rows = (data / "tables" / f"{each.name}.csv").read_text().splitlines()
        random.Random(1).shuffle(rows)
        train.write_text("\n".join([header, *rows[: each.training], ""]))
        test.write_text("\n".join([header, *rows[each.training :], ""]))
        return
    for part, path in ("train", train), ("test", test):
        plain = data / "prediction" / f"{each.name}-{part}.csv"
        if plain.exists():
            shutil.copyfile(plain, path)
        else:
            path.write_bytes(lzma.decompress(plain.with_suffix(".csv.xz").read_bytes()))


def usable_backends(parzen: Path, model: Path, table: Path, wanted: list[str]) -> list[str]:
    usable = []
    for name in wanted:
        command = [str(parzen), "predict", str(model), str(table), "--quiet", "--devices", name]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode == 0:
            usable.append(name)
        else:
            print(f"Skipped {name}: {done.stderr.strip()}", file=sys.stderr)
    return usable


def peer_time(script: Path, train: Path, test: Path) -> float:
    found = re.search(r"([\d.]+) us per pattern", output_of(sys.executable, script, train, test))
    if not found:
        sys.exit(f"{script} printed no time")
    return float(found[1])


def process_seconds(parzen: Path, model: Path, test: Path, one: Path) -> float:
    """The median time of a whole process that loads the model and classifies one case."""
    with test.open() as rows:
        one.write_text(rows.readline() + rows.readline())
    times = []
    for _ in range(5):
        start = time.perf_counter()
        output_of(parzen, "predict", model, one, "--quiet")
        times.append(time.perf_counter() - start)
    return sorted(times)[len(times) // 2]


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.1f}" if value >= 10 else f"{value:.2f}"


def print_row(cells: list[str]) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def print_titles(backends: list[str], peer: bool) -> None:
    titles = ["set", "correct", "accuracy", "published", "published CPU", "published GPU"]
    titles += [f"{name}, {way}" for name in backends for way in ("batch", "singly")]
    titles += ["peer", f"peer / {backends[0]}"] * peer + ["one case, whole process, ms"]
    print_row(titles)
    print_row(["---"] * len(titles))


def cells_for(each: Published, runs: list[dict[str, Any]]) -> list[str]:
    correct, cases = runs[0]["correct"], runs[0]["cases"]
    if any(run["correct"] != correct for run in runs):
        sys.exit(f"{each.name}: the back ends disagree")
    cells = [each.name + "*" * bool(each.training), f"{correct} of {cases}", f"{100 * correct / cases:.2f}"]
    cells += [f"{each.accuracy:.2f}", f"{each.cpu:,.0f}", f"{each.gpu:,.0f}"]
    return cells + [figure(run[way]) for run in runs for way in ("batch", "single")]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("build", type=Path, help="a build folder, with the tests")
    parser.add_argument("--sets", nargs="+", choices=[each.name for each in SETS], metavar="NAME")
    parser.add_argument("--devices", nargs="+", default=["cpu", "opencl", "cuda"])
    parser.add_argument("--seconds", type=float, default=0.5, help="the best run within this time counts")
    parser.add_argument(
        "--peer", type=Path, help="a script that takes TRAIN TEST and prints 'T us per pattern'"
    )
    parser.add_argument("--peer-runs", type=int, default=5, help="the best of this many counts")
    options = parser.parse_args()
    if "PARZEN_DATA" not in os.environ:
        print("Skipped: PARZEN_DATA is not set", file=sys.stderr)
        sys.exit(SKIPPED)

    parzen, timer = options.build / "parzen", options.build / "tests" / "model" / "predict_timer"
    rule = ["--method", "none", "--scale", "minmax", "--sigma", "morita-hoya"]
    backends: list[str] = []
    with tempfile.TemporaryDirectory() as folder:
        train, test, one, model = (
            Path(folder, name) for name in ("train.csv", "test.csv", "one.csv", "model")
        )
        for each in SETS:
            if options.sets and each.name not in options.sets:
                continue
            lay_out(Path(os.environ["PARZEN_DATA"]), each, train, test)
            output_of(parzen, "train", train, *rule, "--quiet", "-o", model)
            process = process_seconds(parzen, model, test, one)
            if not backends:
                backends = usable_backends(parzen, model, one, options.devices)
                if not backends:
                    sys.exit(SKIPPED)
                print_titles(backends, bool(options.peer))
            runs = [
                json.loads(output_of(timer, model, test, options.seconds, "devices", name))
                for name in backends
            ]
            cells = cells_for(each, runs)
            if options.peer:
                peer = min(peer_time(options.peer, train, test) for _ in range(options.peer_runs))
                cells += [figure(peer), f"{peer / runs[0]['batch']:.1f}"]
            print_row([*cells, f"{1000 * process:.1f}"])
    print("\n* split at random, so its accuracy is not comparable with the published one")


if __name__ == "__main__":
    main()
