"""Runs the program that PARZEN names, in a folder of its own."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

PARZEN = os.environ["PARZEN"]
HERE = Path(__file__).resolve().parent
WDBC, WINE = (str(HERE.parents[1] / "config" / "data" / name) for name in ("wdbc.csv", "wine.csv"))


def ranking(text):
    result = json.loads(text)
    return result["top"], result["best_by_size"]


class Case(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.environment = {**os.environ, "XDG_STATE_HOME": str(self.folder / "state")}

    def start(self, *words, **streams):
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **streams}
        process = subprocess.Popen(
            [PARZEN, *words], cwd=self.folder, env=self.environment, text=True, **streams
        )
        self.addCleanup(process.kill)
        return process

    def parzen(self, *words, status=0, **streams):
        process = self.start(*words, **streams)
        out, err = process.communicate()
        self.assertEqual(process.returncode, status, err)
        return out, err

    def refuses(self, message, *words):
        out, err = self.parzen(*words, status=2)
        self.assertIn(message, err)
        self.assertEqual(out, "")

    def write(self, name, text):
        (self.folder / name).write_text(text)
        return name
