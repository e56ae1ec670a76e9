import os
import subprocess
from pathlib import Path

import pandas as pd
import pytest


@pytest.fixture(autouse=True)
def own_state_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))


@pytest.fixture
def wine():
    table = pd.read_csv(Path(__file__).parents[2] / "config/data/wine.csv")
    return table.drop(columns="class"), table["class"]


@pytest.fixture
def command():
    """Runs the program, and returns what it printed."""
    program = Path(os.environ["PARZEN_BUILD"]) / "parzen"
    return lambda *words: subprocess.check_output([program, *words], text=True)
