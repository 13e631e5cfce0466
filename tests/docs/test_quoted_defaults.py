"""Where a guide or a public header quotes a default, it is the one in numerics/defaults.h."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
DEFINED = re.findall(r"JP_DEFAULT_(\w+) (\d+)\s", (ROOT / "src/numerics/defaults.h").read_text())
DEFAULTS = {name: int(value) for name, value in DEFINED}


@pytest.mark.parametrize(
    ("path", "words"),
    [
        ("docs/structure.md", "{MOST_SHUFFLES:,} by default, falling to {FEWEST_SHUFFLES} "),
        ("docs/finite.md", "The default is {MOST_TRIALS:,},"),
        ("docs/capacity.md", " {CAPACITY_SAMPLES} by default, or {SIMULATED_DICHOTOMIES} "),
        ("include/jampa/structure.h", "takes {FEWEST_SHUFFLES} to {MOST_SHUFFLES:,} "),
        ("include/jampa/capacity.h", "for {CAPACITY_SAMPLES}, or for {SIMULATED_DICHOTOMIES} "),
        ("include/jampa/capacity.h", "takes up to {AT_ONCE},"),
        ("include/jampa/capacity.h", " {UNEQUAL_PERCENT}%"),
        ("include/jampa/margin.h", " {EFFORT} by default, 0 for"),
    ],
)
def test_a_quoted_default_is_the_true_one(path, words):
    assert words.format(**DEFAULTS) in (ROOT / path).read_text("utf-8")
