"""The report as a user asks for it: its files, its words, and what it refuses."""

import csv
import json
import os
import random
import shlex
import unittest
from xml.etree import ElementTree

from harness import WDBC, WINE, Case

SHARED = {"boxes.svg", "map.svg"}
SELECTION = {"by-size.svg", "selection-truth.svg", "selection-roc.svg"}
HELD_OUT = {"held-out-truth.svg", "held-out-roc.svg", "splits.svg", "times-chosen.svg"}
TAGS = """html head meta title style body section div h1 h2 h3 p b bdi span ul li code figure figcaption
    table caption thead tbody tr th td svg g path polyline rect text""".split()


def words(element):
    return "".join(element.itertext())


class Pages(Case):
    def page(self, name="r.html"):
        """Pages are written as well-formed XML, so a stray bracket or byte fails here."""
        root = ElementTree.parse(self.folder / name).getroot()
        for element in root.iter():
            self.assertIn(element.tag.split("}")[-1], TAGS)
            for key, value in element.attrib.items():
                self.assertNotRegex(key, "^on|href|src")
                self.assertNotRegex(value, r"\b(nan|inf)\b|url\(")
        self.assertNotRegex(words(root), r"\bnan\b|\(null\)|url\(|@import")
        return root

    def beside(self, prefix="r."):
        return {path.name[len(prefix) :] for path in self.folder.glob(prefix + "*")}

    def table(self, names, rows, name="t.csv"):
        with open(self.folder / name, "w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([names, *rows])
        return name

    def test_search_estimates_nothing(self):
        out, _ = self.parzen(
            "search", WINE, "--max-size", "2", "--sigma", "0.4,0.8", "--report", "r.html", "--json"
        )
        best, page = json.loads(out)["top"][0], self.page()
        answer = page.find("body/section")
        self.assertEqual([words(name) for name in answer.iter("bdi")], best["features"])
        self.assertEqual(words(answer.find(".//div[@class='held-out']/p")), "Not estimated")
        self.assertIn(f"{best['correct']} of 178", words(answer.find(".//div[@class='selection']")))
        self.assertIsNone(page.find("body/section[@class='held-out']"))
        self.assertNotIn("artial", words(page))
        self.assertNotIn(os.path.dirname(WINE), words(page))
        self.assertEqual(
            self.beside(), SHARED | SELECTION | {"html", "by-sigma.svg", "devices.svg", "rank-tests.csv"}
        )
        for path in self.folder.glob("*.svg"):
            self.assertIn(
                path.read_text("utf-8").split("<!-- parzen ")[0], (self.folder / "r.html").read_text("utf-8")
            )

    def test_validation_leads_with_held_out_accuracy(self):
        given = ["--max-size", "2", "--repeats", "2", "--features", "mean_*", "--permutations", "2"]
        found = json.loads(self.parzen("validate", WDBC, *given, "--report", "r.html", "--json")[0])
        page = self.page()
        self.assertEqual(words(page.find(".//div[@class='held-out']/p")), f"{found['accuracy']['mean']:.1%}")
        self.assertIsNone(page.find("body/section[@class='selection']"))
        self.assertEqual(self.beside() - {"devices.svg"}, SHARED | HELD_OUT | {"html", "rank-tests.csv"})
        again = json.loads(
            self.parzen("validate", WDBC, *shlex.split(words(page.find(".//code"))), "--json")[0]
        )
        for member in ("splits", "predictions", "permutation_test"):
            self.assertEqual(again[member], found[member])

    def test_run_writes_every_arm(self):
        design = f'table = "{WINE}"; max-size = 2; folds = 3; repeats = 1; arms = ({{name = "a";}}%s);'
        self.parzen("run", self.write("e.cfg", design % ', {name = "b"; classifier = "lda";}'), "-o", "out")
        each = SHARED | SELECTION | HELD_OUT
        figures = {f"{arm}.{name}" for arm in "ab" for name in each} | {"arms.svg", "devices.svg"}
        self.assertEqual({path.name for path in self.folder.glob("out/*.svg")}, figures)
        answer = self.page("out/report.html").find("body/section/table/tbody")
        arms = json.loads((self.folder / "out/summary.json").read_text())["arms"]
        self.assertEqual(
            [words(row[2]) for row in answer], [f"{arm['accuracy']['mean']:.1%}" for arm in arms]
        )
        self.parzen("run", self.write("e.cfg", design % ""), "-o", "out", "--report", "r.html")
        figures = {f"a.{name}" for name in each} | {"devices.svg"}
        self.assertEqual({path.name for path in self.folder.glob("out/*.svg")}, figures)
        self.assertEqual(words(self.page()), words(self.page("out/report.html")))

    def test_users_words_stay_text(self):
        names = ["<script>", "=2+2", "a\x01b\ufffe\u202e]]>", "'\"&amp;<!--", "輝度" * 60]
        labels = ["=1+1", "</svg><img src=x>", "@x"]
        draw = random.Random(1)
        rows = [
            [f"=A{i}", *(draw.gauss(i % 3, 1.5) for _ in names), labels[i % 3], f"=F{i % 2}"]
            for i in range(36)
        ]
        table = self.table(["id", *names, "class", "site"], rows, "<b>.csv")
        arms = '({name = "=3+3<i>"; min-size = 5; max-size = 5;}, {name = "+x"; max-size = 1;})'
        self.parzen(
            "run", self.write("e.cfg", f'table = "{table}"; fold-column = "site"; arms = {arms};'), "-o", "o"
        )
        for command in ("search", "validate"):
            out, _ = self.parzen(command, table, "--ignore", "site", "--csv", "--report", f"o/{command}.html")
            self.write(f"o/{command}.csv", out)
        model = next(self.folder.glob("o/*.model"))
        self.write("o/predicted.csv", self.parzen("predict", str(model), table)[0])
        for path in self.folder.glob("o/*.html"):
            for text in ("<script>", "=1+1", "</svg><img src=x>", "'\"&amp;<!--", "<b>.csv"):
                self.assertIn(text, words(self.page(path)))
            self.assertNotIn("\u202e", words(self.page(path)))
        drawn = [words(self.page(path)) for path in self.folder.glob("o/*.svg")]
        self.assertGreater(len(drawn), 25)
        self.assertTrue(any("<script>" in text and "=1+1" in text for text in drawn))
        cells = set()
        for path in self.folder.glob("o/*.csv"):
            with open(path, newline="", encoding="utf-8") as file:
                cells.update(cell for row in csv.reader(file) for cell in row)
        self.assertLessEqual({"<script>", "'=1+1", "'=2+2", "'=A0", "'=F0", "'=3+3<i>", "'@x"}, cells)
        self.assertEqual([cell for cell in cells if cell.startswith(("=", "+", "@"))], [])

    def test_awkward_values(self):
        rows = [
            [
                (i % 5 - 2) * 8e307,
                (i % 7) * 1e-310,
                1e9 + i * 1e-6,
                3,
                "" if i % 2 else i % 3,
                i % 4 // 2,
                "ab"[i % 2],
            ]
            for i in range(1, 41)
        ]
        table = self.table(["huge", "tiny", "narrow", "flat", "gaps", "binary", "class"], rows)
        for command in ("search", "validate"):
            self.parzen(command, table, "--method", "none", "--report", "r.html")
            self.assertIn("Features used", words(self.page()))
        self.parzen(
            "search",
            self.table(["x", "class"], [[1.5, "a"], [2, "a"], [3, "b"], [4, "b"]]),
            "--report",
            "r.html",
        )
        self.page()

    def test_many_classes(self):
        for classes, words_expected in ((14, "Truth table"), (40, "classified")):
            rows = [[i % classes + i / 999, i % 7 + 0.5, f"c{i % classes}"] for i in range(4 * classes)]
            self.parzen("search", self.table(["x", "z", "class"], rows), "--report", "r.html")
            self.assertIn("Only the largest classes are drawn", words(self.page()))
            self.assertIn(words_expected, words(self.page()))
            self.assertEqual("selection-truth.svg" in self.beside(), classes == 14)

    def test_large_tables_give_small_pages(self):
        draw = random.Random(2)
        for cases, features in ((5000, 2), (12, 20000)):
            rows = [[*(f"{draw.random():.3f}" for _ in range(features)), "ab"[i % 2]] for i in range(cases)]
            table = self.table([*(f"f{f}" for f in range(features)), "class"], rows)
            self.parzen("search", table, "--max-size", "1", "--features", "f0,f1", "--report", "r.html")
            self.assertLess((self.folder / "r.html").stat().st_size, 300_000)
            self.assertEqual(len((self.folder / "r.rank-tests.csv").read_text().splitlines()), features + 1)

    def test_a_stopped_search_says_so(self):
        limits = ["--max-size", "12", "--time-limit", "1", "--devices", "cpu", "--threads", "1"]
        self.parzen("search", WDBC, *limits, "--report", "r.html", status=130)
        answer = self.page().find("body/section")
        self.assertRegex(words(answer[0]), "^Partial result")
        self.assertIn("partial search", words(self.page("r.by-size.svg")))

    def test_old_figures_go(self):
        design = self.write("e.cfg", f'table = "{WINE}"; max-size = 1; folds = 2; repeats = 1;')
        self.parzen("search", WINE, "--max-size", "1", "--report", "r.b.html")
        self.parzen("run", design, "--report", "r.html")
        self.write("r.copy.map.svg", (self.folder / "r.main.map.svg").read_text("utf-8"))
        others = {name for name in self.beside() if name.startswith(("b.", "copy."))}
        self.assertLessEqual({"b.map.svg", "copy.map.svg"}, others)
        for command, figures in (("search", SELECTION), ("validate", HELD_OUT)):
            self.parzen(command, WINE, "--max-size", "1", "--report", "./r.html")
            self.assertEqual(
                self.beside() - {"html", "rank-tests.csv", "devices.svg"}, others | SHARED | figures
            )

    def test_users_own_files_stay(self):
        given = ["search", WINE, "--max-size", "1", "--report", "r.html"]
        self.parzen(*given)
        edited = (self.folder / "r.map.svg").read_text("utf-8").replace("fitted", "Fitted")
        for name, text in (("r.map.svg", edited), ("r.splits.svg", "<svg/>"), ("r.rank-tests.csv", "a,b\n")):
            self.refuses(self.write(name, text) + " has been edited", *given)
            self.assertEqual((self.folder / name).read_text("utf-8"), text)
            (self.folder / name).unlink()
        self.parzen(*given)

    def test_counts_say_what_they_count(self):
        self.parzen("search", WINE, "--max-size", "1", "--sigma", "0.4,0.8", "--report", "r.html")
        for text in ("Subsets of 1 feature,", "same score from 0.4,0.8", "26 pairs of subset and sigma"):
            self.assertIn(text, words(self.page()))
        given = ["--max-size", "1", "--repeats", "3", "--prefilter", "5"]
        self.parzen("validate", WINE, *given, "--report", "r.html")
        self.assertRegex(words(self.page()), "kept the 5 of 13 features.*from a pool of 5,")
        self.assertIn("sum of 3 repeats", words(self.page("r.held-out-truth.svg")))
        self.assertNotIn("were given", words(self.page()))

    def test_given_features_are_not_called_held_out(self):
        self.parzen("validate", WINE, "--method", "none", "--report", "r.html")
        for place in (".//div[@class='held-out']", "body/section[@class='held-out']"):
            self.assertIn("if these cases chose them", words(self.page().find(place)))
        self.assertNotIn("chosen without it", words(self.page()))

    def test_missed_classes_are_counted(self):
        for classes, rest in ((6, "1 more class."), (7, "2 more classes.")):
            rows = [[i + 0.5, f"c{i % classes}"] for i in range(4 * classes)]
            self.assertIn(rest, self.parzen("search", self.table(["x", "class"], rows), "--sigma", "0.01")[0])

    def test_bad_paths_are_refused_before_the_work(self):
        text = "x,class\n1.5,a\n2,a\n3,b\n4,b\n"
        inputs = [self.write(name, text) for name in ("t.html", "r.rank-tests.csv")]
        os.mkdir(self.folder / "folder.html")
        os.symlink("t.html", self.folder / "link.html")
        for command in ("search", "validate"):
            self.refuses("ends in .html", command, "--report", "r.rank-tests.csv", WINE)
            self.refuses("nowhere", command, "absent.csv", "--report", "nowhere/r.html")
            self.refuses("folder.html", command, "absent.csv", "--report", "folder.html")
            self.refuses("t.html", command, "t.html", "--report", "./t.html")
            self.refuses("link.html", command, "t.html", "--report", "link.html")
            self.refuses("r.rank-tests.csv", command, "r.rank-tests.csv", "--report", "r.html")
        design = self.write("e.cfg", 'table = "t.html";')
        self.refuses("t.html", "run", design, "--report", "t.html")
        self.assertFalse((self.folder / "e-results").exists())
        self.write("report.html", "mine")
        self.refuses("report.html", "run", design, "-o", ".")
        self.assertEqual([(self.folder / name).read_text() for name in inputs], [text, text])


if __name__ == "__main__":
    unittest.main()
