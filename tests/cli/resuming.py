"""Checkpoints. PARZEN_KILLS sets how many runs are killed."""

import json
import os
import random
import shutil
import signal
import time

from harness import HERE, WDBC, WINE, Case, ranking

SEARCH = ("search", WDBC, "--max-size", "5", "--sigma", "0.3", "--top", "200", "--json", "--devices", "cpu")
ENDLESS = ("search", WDBC, "--max-size", "15", "--json", "--devices", "cpu")
SAVING = ("--checkpoint", "saved", "--checkpoint-every", "0.01")


class Resuming(Case):
    def wait_for_work(self, process):
        """Until a checkpoint holds a record."""
        saved = self.folder / "saved"
        while process.poll() is None and not (saved.exists() and saved.stat().st_size > 150):
            time.sleep(0.005)

    def test_killed_runs_give_the_same_ranking(self):
        began = time.monotonic()
        expected = ranking(self.parzen(*SEARCH, "--threads", "1")[0])
        whole, chance, kills = time.monotonic() - began, random.Random(1), 0
        while kills < int(os.environ.get("PARZEN_KILLS", 2)):
            process = self.start(*SEARCH, *SAVING, "--threads", "1")
            time.sleep(chance.uniform(0, whole))
            process.kill()
            process.communicate()
            kills += process.returncode == -signal.SIGKILL
            self.assertEqual(ranking(self.parzen(*SEARCH, *SAVING, "--threads", "3")[0]), expected)
            self.assertFalse((self.folder / "saved").exists())

    def test_time_limit_and_default_place(self):
        covered = []
        while len(covered) < 2 or covered[-1] == covered[0]:
            out, err = self.parzen(*ENDLESS, "--time-limit", str(0.5 * 2 ** (len(covered) // 2)), status=130)
            self.assertTrue(json.loads(out)["partial"])
            self.assertEqual("Resuming" in err, bool(covered))
            covered.append(json.loads(out)["covered"])
        self.assertEqual(covered, sorted(covered))
        self.assertEqual(len(list((self.folder / "state" / "parzen").iterdir())), 1)

    def test_a_long_top_list_can_be_stopped(self):
        """Scouting for this list takes many minutes."""
        process = self.start(*ENDLESS, "--top", "1000000", "--time-limit", "0.2", "--threads", "1")
        out, err = process.communicate(timeout=60)
        self.assertEqual(process.returncode, 130, err)
        self.assertTrue(json.loads(out)["partial"])

    def test_others_checkpoints_are_left_alone(self):
        process = self.start(*ENDLESS, *SAVING)
        self.wait_for_work(process)
        self.refuses("in use by another run", *ENDLESS, *SAVING)
        process.terminate()
        self.assertTrue(json.loads(process.communicate()[0])["partial"])
        self.assertEqual(process.returncode, 130)

        saved = self.folder / "saved"
        good = saved.read_bytes()
        self.refuses("other data or settings", *ENDLESS, *SAVING, "--sigma", "0.6")
        self.refuses("other data or settings", "search", WINE, *SAVING)
        self.assertEqual(saved.read_bytes(), good)
        for bad in (good[:-3], good[:-1] + b"?", good.replace(b"point 1", b"point 2"), b"", b"a,b\n1,2\n"):
            saved.write_bytes(bad)
            self.refuses("is damaged", *ENDLESS, *SAVING)
            self.assertEqual(saved.read_bytes(), bad)

    def test_failed_output_keeps_the_checkpoint(self):
        with open("/dev/full", "w") as full:
            self.assertIn("No space left", self.parzen("search", WINE, *SAVING, status=1, stdout=full)[1])
        reader, writer = os.pipe()
        os.close(reader)
        self.assertIn("Broken pipe", self.parzen("search", WINE, *SAVING, status=1, stdout=writer)[1])
        os.close(writer)
        resumed = self.parzen("search", WINE, *SAVING, "--json")[0]
        self.assertEqual(json.loads(resumed)["devices"][0]["subsets"], 0)
        self.assertEqual(ranking(resumed), ranking(self.parzen("search", WINE, "--json")[0]))
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_studies_resume(self):
        self.write("study.cfg", f'tables = ["{WINE}"]; max-size = 5; repeats = 4;')
        for command, member in (
            (("validate", WINE, "--max-size", "5", "--repeats", "8"), "splits"),
            (("validate", WINE, "--method", "forward", "--repeats", "8"), "splits"),
            (("search", WDBC, "--max-size", "3", "--sigma", "0.2:0.9:0.05"), "top"),
            (("run", "study.cfg", "-o", "out"), "arms"),
        ):
            words = (*command, "--json", "--threads", "1", "--devices", "cpu")
            expected = json.loads(self.parzen(*words)[0])[member]
            process = self.start(*words, *SAVING)
            self.wait_for_work(process)
            process.kill()
            process.communicate()
            self.assertEqual(json.loads(self.parzen(*words, *SAVING)[0])[member], expected)

    def test_format_1(self):
        shutil.copy(HERE / "format-1.checkpoint", self.folder / "saved")
        resumed = self.parzen(*SEARCH, *SAVING)[0]
        self.assertTrue(0 < json.loads(resumed)["devices"][0]["subsets"] < json.loads(resumed)["subsets"])
        self.assertEqual(ranking(resumed), ranking(self.parzen(*SEARCH)[0]))
