"""Reads the numbers back off the drawn figures, by their axes, and compares them with outside libraries."""

import json
import re
import sys
import unittest
from xml.etree import ElementTree

from harness import WDBC, WINE, Case

try:
    import numpy as np
    import pandas as pd
    from scipy import stats
    from sklearn import metrics
    from sklearn.preprocessing import PolynomialFeatures
except ImportError as missing:
    print(missing)
    sys.exit(77)


class Plot:
    """Coordinates have a tenth of a pixel, so `slack` is what a quarter of a pixel stands for."""

    def __init__(self, element):
        self.element = element
        self.lines = {axis: self.ruler(axis) for axis in "xy"}
        self.slack = {axis: abs(line[0]) / 4 for axis, line in self.lines.items()}

    def ruler(self, axis):
        ticks = self.element.findall(f"{{*}}g[@class='axes']/{{*}}text[@class='{axis}']")
        try:
            return np.polyfit(
                [float(tick.get(axis)) for tick in ticks], [float(tick.text) for tick in ticks], 1
            )
        except (ValueError, TypeError):
            return np.array([1, 0])

    def values(self, pairs):
        pixels = np.array(pairs, float)
        return np.column_stack([np.polyval(self.lines[axis], pixels[:, k]) for k, axis in enumerate("xy")])

    def marks(self):
        paths = self.element.findall("{*}path[@class='marks']")
        return [self.values(re.findall(r"M(\S+) ([-\d.]+)", path.get("d"))) for path in paths]

    def curves(self):
        lines = self.element.findall("{*}polyline")
        return [self.values([pair.split(",") for pair in line.get("points").split()]) for line in lines]

    def bars(self):
        spans = [(float(bar.get("x")), float(bar.get("width"))) for bar in self.element.findall("{*}rect")]
        return [np.polyval(self.lines["x"], [left, left + width]) for left, width in spans]


def gappy():
    """Two classes, with ties, missing values and a 0/1 feature, whose square is itself."""
    table = pd.read_csv(WDBC).iloc[::3, [0, 1, 4, 9, -1]].reset_index(drop=True)
    table.columns = ["a", "b", "c", "d", "class"]
    table = table.assign(a=table.a.round() + 0.5, d=(table.d > table.d.median()).astype(int))
    table.loc[::7, "b"] = np.nan
    return table


class Figures(Case):
    def draw(self, command, table, *words):
        table.to_csv(self.folder / "t.csv", index=False)
        return json.loads(self.parzen(command, "t.csv", *words, "--report", "r.html", "--json")[0])

    def figure(self, name):
        return ElementTree.parse(self.folder / f"r.{name}.svg").getroot()

    def rows(self, caption):
        tables = ElementTree.parse(self.folder / "r.html").iter("table")
        table = next(table for table in tables if caption in table.find("caption").text)
        return [["".join(cell.itertext()) for cell in row] for row in table.find("tbody")]

    def tables(self):
        wine = pd.read_csv(WINE).iloc[:, [0, 1, 4, 12, -1]]
        wine.columns = ["a", "b", "c", "d", "class"]
        return gappy(), wine

    def close(self, found, expected, slack):
        np.testing.assert_allclose(found, expected, rtol=0, atol=slack)

    def test_roc_and_truth_table(self):
        for table in self.tables():
            for classifier in ("pnn", "knn"):
                found = self.draw(
                    "validate", table, "--method", "none", "--repeats", "1", "--classifier", classifier
                )
                classes = sorted(set(table["class"]))
                scores = np.array([case["scores"] for case in found["predictions"]])
                figure = self.figure("held-out-roc")
                curves = Plot(figure).curves()[1:]
                areas = re.findall(r"AUC ([\d.]{5})", "".join(figure.itertext()))
                drawn = range(len(classes)) if len(classes) > 2 else [1]
                for c, curve, area in zip(drawn, curves, areas, strict=True):
                    own = table["class"] == classes[c]
                    self.assertEqual(area, f"{metrics.roc_auc_score(own, scores[:, c]):.3f}")
                    alarms, hits, _ = metrics.roc_curve(own, scores[:, c])
                    x, y = curve.T / 100
                    self.assertTrue((y <= np.interp(x + 0.001, alarms, hits) + 0.001).all())
                    self.assertTrue((y >= np.interp(x - 0.001, alarms, hits, left=0) - 0.001).all())
                    self.close(metrics.auc(x, y), float(area), 0.002)
                cells = self.figure("held-out-truth").findall("{*}text[@class='count']")
                counts = np.array([int(cell.text) for cell in cells]).reshape(len(classes), -1)
                self.assertEqual(
                    counts[:, : len(classes)].tolist(), [c["classified_as"] for c in found["classes"]]
                )

    def test_repeats(self):
        found = self.draw("validate", gappy(), "--max-size", "2", "--holdout", "0.3", "--repeats", "7")
        roc, splits = self.figure("held-out-roc"), Plot(self.figure("splits"))
        self.assertIn(f"AUC {found['auc']['mean']:.3f}", "".join(roc.itertext()))
        self.close(metrics.auc(*Plot(roc).curves()[1].T / 100), found["auc"]["mean"], 0.002)
        accuracy = [100 * split["correct"] / split["cases"] for split in found["splits"]]
        self.close(splits.marks()[1][:, 1], accuracy, splits.slack["y"])
        times = pd.Series(sum((split["features"] for split in found["splits"]), [])).value_counts()
        self.close([bar[1] for bar in Plot(self.figure("times-chosen")).bars()], 100 * times / 7, 0.1)
        worst = self.rows("most often misclassified")
        for row in worst:
            case = found["predictions"][int(row[0]) - 1]
            self.assertEqual(row[-2], f"{case['wrong']} of {case['tested']}")
        shares = sorted(
            (case["wrong"] / max(case["tested"], 1) for case in found["predictions"]), reverse=True
        )
        self.assertEqual([np.divide(*map(int, row[-2].split(" of "))) for row in worst], shares[:15])

    def test_scores_by_size(self):
        found = self.draw("search", gappy())
        plot = Plot(self.figure("by-size"))
        benign, malignant, overall = (marks[:, 1] for marks in plot.marks())
        sizes = gappy()["class"].value_counts().sort_index().to_numpy()
        expected = [100 * best["correct"] / sizes.sum() for best in found["best_by_size"]]
        self.close(overall, expected, plot.slack["y"])
        self.close(np.average([benign, malignant], axis=0, weights=sizes), expected, plot.slack["y"])

    def test_box_plots(self):
        for table in self.tables():
            self.draw("search", table, "--method", "none")
            panels = self.figure("boxes").findall("{*}g[@class='panel']")
            self.assertEqual(sorted(panel[0].text for panel in panels), list("abcd"))
            for panel in panels:
                plot, outliers = Plot(panel), []
                lines = np.array(plot.curves())[:, :, 0].reshape(-1, 3, 2)
                groups = table.groupby("class")[panel[0].text]
                for (_, column), bar, (left, right, middle) in zip(groups, plot.bars(), lines, strict=True):
                    values = column.dropna().to_numpy()
                    lower, median, upper = np.percentile(values, [25, 50, 75])
                    reach = 1.5 * (upper - lower)
                    inside = (values >= lower - reach) & (values <= upper + reach)
                    expected = [values[inside].min(), lower, median, upper, values[inside].max()]
                    self.close([left[0], bar[0], middle[0], bar[1], right[1]], expected, plot.slack["x"])
                    outliers += [values[~inside]] if not inside.all() else []
                for marks, values in zip(plot.marks(), outliers, strict=True):
                    apart = abs(marks[:, :1] - values)
                    self.assertLess(apart.min(axis=1).max(), plot.slack["x"])
                    self.assertLess(apart.min(axis=0).max(), 16 * plot.slack["x"])

    def test_rank_tests(self):
        for table in self.tables():
            best = self.draw("search", table, "--max-size", "2")["top"][0]["features"]
            found = pd.read_csv(self.folder / "r.rank-tests.csv")
            samples = [
                [column.dropna() for _, column in table.groupby("class")[name]] for name in found.feature
            ]
            tests = [
                stats.mannwhitneyu(*one, method="asymptotic") if len(one) == 2 else stats.kruskal(*one)
                for one in samples
            ]
            p = [test.pvalue for test in tests]
            self.assertEqual(p, sorted(p))
            np.testing.assert_allclose(found.statistic, [test.statistic for test in tests], rtol=1e-9)
            np.testing.assert_allclose(found[["p", "q"]].T, [p, stats.false_discovery_control(p)], rtol=1e-5)
            self.assertEqual(sorted(found.feature[found.chosen == 1]), best)
            for row, one, test in zip(self.rows("tests (descriptive)"), samples, tests, strict=True):
                np.testing.assert_allclose(np.array(row[1:-4], float), [np.median(x) for x in one], rtol=1e-3)
                self.assertEqual(row[-2], f"{test.pvalue:.2g}")

    def test_map(self):
        for table in self.tables():
            self.draw("search", table, "--method", "none")
            features = table[list("abcd")].fillna(table[list("abcd")].median())
            terms = PolynomialFeatures(2).fit_transform(stats.zscore(features.to_numpy()))
            labels, classes = pd.factorize(table["class"], sort=True)
            angles = 2 * np.pi * labels / len(classes)
            targets = (
                labels[:, None] if len(classes) == 2 else np.column_stack([np.sin(angles), np.cos(angles)])
            )
            fitted = terms @ np.linalg.lstsq(terms, targets, rcond=1e-10)[0]
            plot = Plot(self.figure("map"))
            self.assertEqual(len(plot.marks()), len(classes))
            for c, marks in enumerate(plot.marks()):
                for k in range(targets.shape[1]):
                    self.close(marks[:, k], fitted[labels == c, k], plot.slack["xy"[k]])


if __name__ == "__main__":
    unittest.main()
