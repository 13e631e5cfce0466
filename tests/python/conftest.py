"""The package is imported from build/python, where ./run-tests builds it."""

import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from tests.cli.conftest import ROOT, Command

os.environ["MPLBACKEND"] = "agg"


@pytest.fixture
def command(tmp_path):
    return Command(tmp_path)


@pytest.fixture
def python(tmp_path):
    """Starts another interpreter, in a folder of its own."""
    started = []

    def start(*words, **options):
        settings = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
        found = os.environ | {"PYTHONPATH": str(ROOT / "build" / "python")}
        words = [sys.executable, *words]
        started.append(subprocess.Popen(words, cwd=tmp_path, env=found, **settings | options))
        return started[-1]

    yield start
    for child in started:
        child.kill()
        child.communicate()


@pytest.fixture
def animals():
    """Three classes of 12 rows, in no order, with five features."""
    chance = np.random.default_rng(1)
    classes = chance.permutation(np.arange(36) % 3)
    values = chance.normal(size=(36, 5)) + 3 * chance.normal(size=(3, 5))[classes]
    frame = pd.DataFrame(np.round(256 * values) / 256, columns=list("abcde"))  # exact as text
    frame["label"] = np.array(["emu", "cat", "dog"])[classes]
    return frame
