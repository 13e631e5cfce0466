"""Runs every snippet in the README and the docs, and every example in the help.

A page's blocks run in order, in a folder that looks like a clone and holds the data files that the
docs name. A block under the comment `<!-- not run: REASON -->` is passed over.
"""

import os
import re
import subprocess
import sys
from decimal import Decimal, InvalidOperation
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build"
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^(<!-- not run: .+? -->\n)?```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def write_data(folder):
    random = np.random.default_rng(1)
    classes = np.repeat(np.arange(4), 12)
    points = random.normal(size=(4, 30))[classes] + 0.5 * random.normal(size=(48, 30))
    table = pd.DataFrame(points).add_prefix("x")
    table["label"] = np.array(["bird", "cat", "dog", "fish"])[classes]
    table["subject"] = np.arange(48) // 3
    table.to_csv(folder / "data.csv", index=False)
    np.save(folder / "features.npy", points)
    np.save(folder / "labels.npy", classes)
    np.savez(folder / "recording.npz", X=points, y=classes, run=np.arange(48) % 3)
    np.savez(folder / "network.npz", layer1=points, layer2=np.maximum(points, 0), y=classes)


class Clone:
    def __init__(self, folder):
        self.folder = folder
        for name in ("build", "examples"):
            (folder / name).symlink_to(ROOT / name)
        (folder / "run").symlink_to(BUILD / "jampa")
        write_data(folder)
        self.script = ""  # the page's Python so far

    def run(self, *words):
        path = os.pathsep.join([str(BUILD), str(Path(sys.executable).parent), os.environ["PATH"]])
        settings = {"PATH": path, "HOME": str(self.folder), "MPLBACKEND": "agg"}
        settings["PYTHONPATH"] = str(BUILD / "python")
        done = subprocess.run(
            words, cwd=self.folder, env=os.environ | settings, capture_output=True, encoding="utf-8"
        )
        assert done.returncode == 0, f"{words[-1]}\n{done.stderr}"
        return done.stdout

    def sh(self, code):
        return self.run("bash", "-eo", "pipefail", "-c", code)

    def console(self, code):
        for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", code, re.MULTILINE):
            printed = self.sh(command)
            assert agree(shown, printed), f"{command} printed\n{printed}"

    def c(self, code):
        (self.folder / "snippet.c").write_text(code)
        self.sh(f"cc -Wall -Werror snippet.c -I'{ROOT}/include' -Lbuild -ljampa -o snippet")
        self.sh("LD_LIBRARY_PATH=build ./snippet")

    def python(self, code):
        self.script += code


def same_word(shown, printed, slack):
    try:
        one, other = Decimal(shown), Decimal(printed)
        unit = Decimal(1).scaleb(max(one.as_tuple().exponent, other.as_tuple().exponent))
        return abs(one - other) <= unit + slack
    except (InvalidOperation, TypeError):
        return shown == printed


def agree(shown, printed):
    """Errors, and the digits within them, may differ with the processor."""
    if len(shown.splitlines()) != len(printed.splitlines()):
        return False
    keys = shown.split("\n")[0].split()
    for ours, theirs in zip(shown.splitlines(), printed.splitlines(), strict=True):
        ours, theirs = ours.split(), theirs.split()
        if len(ours) != len(theirs):
            return False
        errors = [
            i
            for i, (key, word) in enumerate(zip(keys, ours, strict=False))
            if key.endswith("error") and word[0].isdigit()
        ]
        slack = max((Decimal(ours[i]) for i in errors), default=Decimal("1e-12"))
        if not all(i in errors or same_word(ours[i], theirs[i], slack) for i in range(len(ours))):
            return False
    return True


def test_comparison_sees_a_wrong_digit():
    shown = "rate error\n-0.1234 2e-9\n"
    assert agree(shown, "rate  error\n-0.12341  7e-10\n")
    assert not agree(shown, "rate error\n-0.1237 2e-9\n")
    assert not agree(shown, "value error\n-0.1234 2e-9\n")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_snippets(page, tmp_path):
    clone = Clone(tmp_path)
    for excuse, language, code in BLOCK.findall(page.read_text()):
        if not excuse and language not in ("", "text"):
            getattr(clone, language)(code)
    if clone.script:
        clone.run(sys.executable, "-c", clone.script)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for target in re.findall(r"\]\((?!https?:)([^)#\s]+)[^)]*\)", page.read_text()):
        assert (page.parent / target).exists()


def test_readme_lists_every_page():
    for page in PAGES[1:]:
        assert f"](docs/{page.name})" in PAGES[0].read_text()


def test_help_examples(tmp_path):
    clone = Clone(tmp_path)
    names = re.findall(r"^  jampa (\S+)", clone.sh("jampa --help"), re.MULTILINE)
    assert "threshold" in names
    for name in names:
        examples = clone.sh(f"jampa {name} --help").split("\nExamples:\n")[1]
        for line in re.findall(r"^  (jampa .*)", examples, re.MULTILINE):
            clone.sh(line)
