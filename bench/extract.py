#!/usr/bin/env python3
"""Times `parzen extract` beside pyradiomics and mahotas, and on a region the size of a mammogram.

Needs numpy and Pillow; a peer that is not installed is skipped. The ultrasound cases come from
PARZEN_DATA. Parzen is timed as a whole process, and the peers without their start-up and imports.
"""

import argparse
import csv
import importlib
import importlib.util
import logging
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

Pairs = list[tuple[Path, Path]]
LEVELS = 32
PYRADIOMICS_FEATURES = {
    "firstorder": "Mean Variance Skewness Kurtosis",
    "glcm": "JointEnergy Contrast Correlation Autocorrelation SumSquares Idm JointEntropy SumEntropy "
    "JointAverage ClusterTendency DifferenceVariance DifferenceEntropy",
    "glrlm": "GrayLevelNonUniformity RunLengthNonUniformity LongRunEmphasis ShortRunEmphasis RunPercentage",
}


def run_pyradiomics(pairs: Pairs) -> None:
    """Only the features that Parzen has, and without their ranges over angles."""
    module = importlib.import_module("radiomics.featureextractor")
    logging.getLogger("radiomics").setLevel(logging.ERROR)
    extractor = module.RadiomicsFeatureExtractor(binCount=LEVELS, label=255, additionalInfo=False)
    extractor.disableAllFeatures()
    extractor.enableFeaturesByName(**{kind: names.split() for kind, names in PYRADIOMICS_FEATURES.items()})
    for image, mask in pairs:
        extractor.execute(str(image), str(mask))


def run_mahotas(pairs: Pairs) -> None:
    """Haralick's features alone: mahotas has no run lengths."""
    features = importlib.import_module("mahotas.features")
    for image, mask in pairs:
        inside = np.asarray(Image.open(mask)) > 0
        values = np.asarray(Image.open(image))[inside].astype(np.int64)
        levels = np.zeros(inside.shape, np.uint8)
        levels[inside] = np.minimum(LEVELS, LEVELS * (values - values.min()) // np.ptp(values) + 1)
        features.haralick(levels, ignore_zeros=True, return_mean_ptp=True)


def run_parzen(program: str, cases: Path, *options: str) -> None:
    subprocess.run([program, "extract", str(cases), *options], check=True, stdout=subprocess.DEVNULL)


def seconds(work: Callable[[], None]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def compare(title: str, program: str, cases: Path, repeats: int) -> None:
    with cases.open(newline="") as file:
        pairs = [(cases.parent / row["image"], cases.parent / row["mask"]) for row in csv.DictReader(file)]
    tools: dict[str, Callable[[], None]] = {
        "parzen": partial(run_parzen, program, cases),
        "parzen, 1 thread": partial(run_parzen, program, cases, "--threads", "1"),
    }
    print(title)
    for name, module, run in (
        ("pyradiomics", "radiomics", run_pyradiomics),
        ("mahotas", "mahotas", run_mahotas),
    ):
        if importlib.util.find_spec(module):
            tools[name] = partial(run, pairs)
        else:
            print(f"  {name}: skipped, not installed")
    # The tools take turns, so that a busy spell slows them alike.
    best = np.min([[seconds(work) for work in tools.values()] for _ in range(repeats)], axis=0)
    for name, taken in zip(tools, best, strict=True):
        print(f"  {name:18}{taken:8.3f} s{taken / best[0]:7.1f}x")


def draw_mammogram(folder: Path) -> Path:
    """Smooth 12-bit structure under noise, in a 16-bit PNG, all but a pixel of it inside the region."""
    random = np.random.default_rng(1)
    size = (2394, 3062)
    coarse = Image.fromarray(random.normal(2000, 400, (96, 75)).astype(np.float32))
    pixels = np.asarray(coarse.resize(size)) + random.normal(0, 60, size[::-1])
    Image.fromarray(pixels.clip(0, 4095).astype(np.uint16)).save(folder / "image.png")
    mask = Image.new("L", size, 255)
    mask.putpixel((0, 0), 0)  # pyradiomics refuses a mask without background
    mask.save(folder / "mask.png")
    (folder / "cases.csv").write_text("case,image,mask\nlarge,image.png,mask.png\n")
    return folder / "cases.csv"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parzen", help="the program to time")
    parser.add_argument("--repeats", type=int, default=5, help="the best of these counts (default: 5)")
    arguments = parser.parse_args()
    if data := os.environ.get("PARZEN_DATA"):
        cases = Path(data) / "images/ultrasound/cases.csv"
        compare("ultrasound lesions", arguments.parzen, cases, arguments.repeats)
    else:
        print("ultrasound lesions: skipped, PARZEN_DATA is not set")
    with tempfile.TemporaryDirectory() as folder:
        compare(
            "one region of 2,394 x 3,062", arguments.parzen, draw_mammogram(Path(folder)), arguments.repeats
        )


if __name__ == "__main__":
    main()
