"""The built command, for tests. JAMPA_PROGRAM names another build of it."""

import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


class Command:
    """Runs jampa in a folder of its own. Words may be numbers and paths."""

    root = ROOT
    program = Path(os.environ.get("JAMPA_PROGRAM", ROOT / "build" / "jampa")).resolve()

    def __init__(self, folder):
        self.folder = folder

    def words(self, *words):
        return [str(word) for word in (self.program, *words)]

    def run(self, *words, **options):
        """The finished process, whatever its status."""
        settings = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": 300}
        return subprocess.run(
            self.words(*words), cwd=self.folder, encoding="utf-8", check=False, **settings | options
        )

    def text(self, *words, **options):
        """The output of a run that must succeed."""
        done = self.run(*words, **options)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def rows(self, *words, **options):
        return json.loads(self.text(*words, "--format", "json", **options))

    def row(self, *words, **options):
        """The last row."""
        return self.rows(*words, **options)[-1]

    def refusal(self, *words, **options):
        """The one line of a run that must end with status 2 and no rows."""
        done = self.run(*words, **options)
        assert (done.returncode, done.stdout) == (2, ""), done.stderr
        assert done.stderr.startswith("jampa: ")
        assert done.stderr.count("\n") == 1
        return done.stderr


@pytest.fixture
def jampa(tmp_path):
    return Command(tmp_path)
