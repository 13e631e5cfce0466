"""Values, lists, ranges, refusals and help, which every command shares."""

import math
import re
from decimal import Decimal

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st


def margins(jampa, text):
    return [row["margin"] for row in jampa.rows("threshold", "--steps", 0, "--margin", text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("-1.5", [-1.5]),
        ("-1,-0.5, 2", [-1, -0.5, 2]),
        ("-3:0:0.1", [float(f"-{tenths // 10}.{tenths % 10}") for tenths in range(30, -1, -1)]),
        ("1:3", [1, 2, 3]),
        ("0.3:0:-0.1", [0.3, 0.2, 0.1, 0]),
        ("0:1:0.3", [0, 0.3, 0.6, 0.9]),
        ("1:1:0.5", [1]),
        ("1e-3:3e-3:1e-3,5", [0.001, 0.002, 0.003, 5]),
    ],
)
def test_values(jampa, text, expected):
    assert margins(jampa, text) == expected


@settings(
    max_examples=40,
    derandomize=True,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.integers(-3000, 3000), st.integers(1, 200), st.integers(0, 15), st.integers(3, 12))
def test_ranges_hold_the_typed_decimals(jampa, start, step, steps, places):
    exact = [Decimal(start + i * step).scaleb(-places) for i in range(steps + 1)]
    text = f"{exact[0]}:{exact[-1]}:{Decimal(step).scaleb(-places)}"
    assert margins(jampa, text) == [float(value) for value in exact]


def test_zero_has_no_sign(jampa):
    assert [math.copysign(1, zero) for zero in margins(jampa, "-0,-0.3:0:0.1")[::4]] == [1, 1]


def test_each_combination_is_a_row(jampa):
    rows = jampa.rows("psat", "--margin", "0,1", "--alpha", "3:4", "--steps", "0,full")
    assert [(row["margin"], row["alpha"], row["steps"]) for row in rows] == [
        (margin, alpha, steps) for margin in (0, 1) for alpha in (3, 4) for steps in (0, "full")
    ]


def test_swept_option_without_a_column_gets_one(jampa):
    rows = jampa.rows("threshold", "--margin", 0, "--tolerance", "1e-6,1e-9")
    assert [row["tolerance"] for row in rows] == [1e-6, 1e-9]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("", "no command"),
        ("thresh", "'thresh' is not a command"),
        ("threshold", "--margin is missing"),
        ("threshold --margin", "missing argument"),
        ("threshold --margin --steps 1", "--margin needs a value"),
        ("threshold --margin nan", "finite number"),
        ("threshold --margin inf", "finite number"),
        ("threshold --margin 1e999", "finite number"),
        ("threshold --margin 0:inf:1", "finite number"),
        ("threshold --margin 1,,2", "finite number"),
        ("threshold --margin 1:2:3:4", "finite number"),
        ("threshold --margin 1x", "'1x'"),
        ("threshold --margin 1:0:0.1", "empty range"),
        ("threshold --margin 0:1:0", "endless range"),
        ("threshold --margin 0:0:0", "endless range"),
        ("threshold --margin 0:1:1e-300", "limit of 1000000 rows"),
        ("psat --margin 0:1:0.001 --alpha 0:1:0.001", "limit of 1000000 rows"),
        ("threshold --margin -1000", "margin is -1000"),
        ("threshold --margin 0:1000:0.01", "margin is 30.01"),
        ("threshold --margin 0,1000 --order-parameter", "margin is 1000"),
        ("threshold --margin 0 --steps 1.5", "whole number"),
        ("threshold --margin 0 --steps -1", "from 0 to 40, or full"),
        ("threshold --margin 0 --steps 0:41", "from 0 to 40, or full"),
        ("threshold --margin 0 --tolerance 0", "tolerance"),
        ("threshold --margin 0 --ansatz other", "jammed or parisi"),
        ("threshold --margin 0 --format csv,json", "one value"),
        ("threshold --margin 0 --threads -1", "whole number"),
        ("threshold --margin 0 --bogus", "--bogus: unknown option"),
        ("threshold --margin 0 extra", "'extra'"),
        ("threshold --margin 0 --ball 5", "a dimension and a radius"),
        ("threshold --margin 0 --spectrum absent.txt", "absent.txt"),
        ("psat --margin 0 --alpha -1", "alpha is -1"),
        ("psat --margin 0 --alpha 1 --ansatz parisi", "Parisi"),
    ],
)
def test_refusals(jampa, line, cause):
    assert cause in jampa.refusal(*line.split())


def test_a_seed_changes_nothing_where_nothing_is_sampled(jampa):
    words = ["threshold", "--margin", -1]
    assert jampa.rows(*words, "--seed", 7) == jampa.rows(*words)
    assert "--seed" in jampa.refusal(*words, "--seed", "x")


def test_refusal_stays_on_one_line(jampa):
    assert r"'1\n\x1b[2J'" in jampa.refusal("threshold", "--margin", "1\n\x1b[2J")


def test_version(jampa):
    version = re.fullmatch(r"jampa (\d+\.\d+\.\d+)\n", jampa.text("--version"))[1]
    assert f"\nversion: {version}\n" in (jampa.root / "CITATION.cff").read_text()
    assert f"\n## {version}\n" in (jampa.root / "CHANGELOG.md").read_text()


def test_every_command_has_help_with_examples(jampa):
    listed = jampa.text("--help").split("Commands:\n")[1].split("\n\n")[0]
    names = re.findall(r"^  (\S+)", listed, re.MULTILINE)
    assert {"threshold", "psat", "paper"} <= set(names)
    for name in names:
        text = jampa.text(name, "--help")
        assert text == jampa.text("help", name)
        assert f"Examples:\n  jampa {name}" in text
