"""search, score, devices and bench, as a user runs them."""

import csv
import json
import os
import pty
import signal

from harness import WDBC, WINE, Case, ranking


def wide_table(cases, features):
    rows = [[f"f{f}" for f in range(features)] + ["class"]]
    rows += [
        [f"{(i * 37 + f * f * (i + 3)) % 101}.5" for f in range(features)] + ["ab"[i % 2]]
        for i in range(cases)
    ]
    return "\n".join(map(",".join, rows))


class Searching(Case):
    def test_text(self):
        out, err = self.parzen("search", WINE, "--max-size", "3")
        self.assertIn("Searching 377 subsets", err)
        self.assertIn("Selection score: ", out)
        self.assertIn("overstates accuracy on new cases", out)
        self.assertIn("(set by --max-size)", out)
        self.assertEqual(self.parzen("search", WINE, "--max-size", "3", "--quiet")[1], "")

    def test_score_agrees_with_search(self):
        found = json.loads(self.parzen("search", WINE, "--max-size", "4", "--json")[0])
        self.assertEqual(sum(device["subsets"] for device in found["devices"]), found["subsets"])
        winner = found["top"][0]
        scored = json.loads(
            self.parzen("score", WINE, "--features", ",".join(winner["features"]), "--json")[0]
        )
        self.assertEqual(scored["correct"], winner["correct"])
        self.assertEqual(scored["classes"], found["classes"])
        self.assertEqual(
            sum(case["class"] == case["predicted"] for case in scored["predictions"]), winner["correct"]
        )

    def test_default_size(self):
        for cases, features, size in ((40, 4, 4), (10, 9, 3), (26, 9, 4), (60, 9, 6)):
            out, _ = self.parzen("search", self.write("t.csv", wide_table(cases, features)), "--json")
            self.assertEqual(json.loads(out)["max_size"], size)

    def test_constant_column_is_left_out(self):
        table = self.write("t.csv", "a,b,class\n1.5,14.62,x\n2.5,14.62,x\n7.5,14.62,y\n8.5,14.62,y\n")
        out, err = self.parzen("search", table, "--json")
        self.assertEqual(json.loads(out)["subsets"], 1)
        self.assertIn("same in every case: b", err)

    def test_named_group_may_hold_a_whole_class(self):
        table = self.write("t.csv", "a,patient,class\n1.5,p,x\n2.5,p,x\n7.5,q,y\n8.5,r,y\n")
        self.refuses("Which is meant?", "search", table)
        out, err = self.parzen("search", table, "--group", "patient", "--json")
        self.assertIn("Class 'x' lies in one group", err)
        self.assertEqual(json.loads(out)["top"][0]["correct"], 2)

    def test_refusals(self):
        self.refuses("Use --max-size", "search", self.write("t.csv", wide_table(30, 300)), "--max-size", "20")
        self.refuses("--sigma: '0'", "search", WINE, "--sigma", "0")
        self.refuses("--sigmaa", "search", WINE, "--sigmaa", "1")
        self.refuses("--min-size: 14 is more than the 13", "search", WINE, "--min-size", "14")
        self.refuses("that --keep asks for", "search", WINE, "--keep", "hue,ash", "--max-size", "1")
        self.refuses("no feature 'nope'", "score", WINE, "--features", "nope")
        self.refuses("there is no cpu:1", "search", WINE, "--devices", "cpu:1")
        self.refuses("--sigma: one number", "bench", WINE, "--sigma", "0.2,0.5")
        self.refuses("missing.csv", "search", "missing.csv")
        self.refuses("no command 'serch'", "serch")

    def test_names_stay_text(self):
        table = self.write("t.csv", "=1+1,class\n1.5,x\n2.5,x\n7.5,y\n8.5,y\n")
        rows = list(csv.DictReader(self.parzen("search", table, "--csv")[0].splitlines()))
        self.assertEqual([row["features"] for row in rows], ["'=1+1"])

    def test_without_drivers(self):
        expected = ranking(self.parzen("search", WINE, "--json")[0])
        self.environment.update(OCL_ICD_VENDORS=str(self.folder), CUDA_VISIBLE_DEVICES="")
        listed = json.loads(self.parzen("devices", "--json")[0])
        self.assertEqual([device["backend"] for device in listed["devices"]], ["cpu"])
        self.assertLessEqual({"cuda", "opencl"}, set(listed["absent"]))
        self.assertEqual(ranking(self.parzen("search", WINE, "--json", "--threads", "5")[0]), expected)
        self.refuses("there is no opencl device", "search", WINE, "--devices", "opencl")

    def test_mixed_devices(self):
        if "opencl" in json.loads(self.parzen("devices", "--json")[0])["absent"]:
            self.skipTest("no OpenCL device")
        out, _ = self.parzen("search", WINE, "--json", "--devices", "cpu,opencl:0")
        self.assertEqual([device["subsets"] > 0 for device in json.loads(out)["devices"]], [True, True])
        self.assertEqual(ranking(out), ranking(self.parzen("search", WINE, "--json")[0]))
        timed = self.parzen("bench", WINE, "--max-size", "3", "--devices", "cpu,opencl:0", "--csv")[0]
        rows = list(csv.DictReader(timed.splitlines()))
        self.assertEqual([row["devices"] for row in rows], ["cpu:0", "opencl:0", "cpu:0,opencl:0"])
        parts = sum(float(row["subsets_per_second"]) for row in rows[:2])
        mix = float(rows[2]["subsets_per_second"]) / parts
        self.assertAlmostEqual(float(rows[2]["rate_over_sum_of_parts"]) / mix, 1, places=3)

    def test_progress_bar(self):
        terminal, its_end = pty.openpty()
        process = self.start("search", WDBC, "--max-size", "15", "--devices", "cpu", stderr=its_end)
        os.close(its_end)
        seen = b""
        while b"left, best so far" not in seen:
            seen += os.read(terminal, 1000)
        self.assertRegex(seen.decode(), r"\r\[[# ]+\] [\d.]+%, .* subsets/s")
        process.send_signal(signal.SIGINT)
        self.assertIn("Partial", process.communicate()[0])
        self.assertEqual(process.returncode, 130)
        os.close(terminal)
