#!/usr/bin/env python3
"""Compares `parzen extract --nuclei` with the masks of the H&E tiles in PARZEN_DATA, and its shape features
with scikit-image's on those masks. Needs numpy, Pillow and scikit-image."""

import argparse
import csv
import os
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image
from skimage.measure import label, regionprops


def extract(program: str, image: Path, mask: Path | None, folder: Path) -> dict[str, str]:
    with (folder / "cases.csv").open("w", newline="") as file:
        csv.writer(file).writerows([["case", "image", "mask"], ["tile", image, mask or ""]])
    command = [program, "extract", str(folder / "cases.csv"), "--nuclei", "--size", "--quiet"]
    command += ["--edge-nuclei", "keep", "--save-masks", str(folder)]
    return next(csv.DictReader(subprocess.check_output(command, text=True).splitlines()))


def shape_error(features: dict[str, str], mask: np.ndarray) -> float:
    """The largest relative difference from scikit-image over the shape features."""
    nuclei = regionprops(label(mask))
    measures = {
        "AREA": [one.area for one in nuclei],
        "PERIM": [one.perimeter for one in nuclei],
        "ROUND": [4 * np.pi * one.area / one.perimeter**2 for one in nuclei if one.perimeter],
        "ECC": [one.eccentricity for one in nuclei],
        "CONCAV": [1 - one.solidity for one in nuclei],
    }
    expected = {f"{name}_mean": np.mean(values) for name, values in measures.items()}
    expected |= {f"{name}_sd": np.std(measures[name]) for name in ("AREA", "ROUND", "CONCAV")}
    return max(abs(float(features[name]) / float(value) - 1) for name, value in expected.items())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parzen", help="the program to check")
    program = parser.parse_args().parzen
    if not (data := os.environ.get("PARZEN_DATA")):
        print("skipped: PARZEN_DATA is not set")
        return
    print(f"{'tile':26}{'Dice':>6}{'found':>7}{'in mask':>9}{'shape error':>13}")
    scores = []
    for mask in sorted((Path(data).resolve() / "images/nuclei").glob("*_mask.png")):
        image = mask.with_name(mask.name.replace("_mask", ""))
        truth = np.asarray(Image.open(mask)) > 0
        with tempfile.TemporaryDirectory() as folder:
            given = extract(program, image, mask, Path(folder))
            count = extract(program, image, None, Path(folder))["NUCLEI"]
            found = np.asarray(Image.open(Path(folder) / "tile_nuclei.png")) > 0
        scores.append(2 * (found & truth).sum() / (found.sum() + truth.sum()))
        print(
            f"{image.stem:26}{scores[-1]:6.3f}{count:>7}{given['NUCLEI']:>9}{shape_error(given, truth):13.1e}"
        )
    print(f"{'mean':26}{np.mean(scores):6.3f}")


if __name__ == "__main__":
    main()
