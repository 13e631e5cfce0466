"""Python and the command give the same keys, rows and bits, and take the same options."""

import inspect
import itertools
import math
import re

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import jampa

COMMANDS = [name for name in jampa.__all__ if name.islower()]

# Files, and choices that belong to the result's methods.
COMMAND_ONLY = {
    "format",
    "output",
    "plot",
    "help",
    "labels",
    "layers",
    "weights",
    "support",
    "show",
    "id",
    "header",
    "sheet",
    "skip",
    "decimal",
}


def as_json(value):
    if isinstance(value, float) and not math.isfinite(value):
        return None if math.isnan(value) else str(value)
    return value


def words_for(options):
    for name, value in options.items():
        yield "--" + name.replace("_", "-")
        if value is not True:
            yield ",".join(map(str, value)) if isinstance(value, list | tuple) else value


def check_rows(result, rows):
    assert [list(row) for row in result] == [list(row) for row in rows]
    assert [{key: as_json(value) for key, value in row.items()} for row in result] == rows


THEORY = [
    ("threshold", {"margin": [-3, -1.5, 0, 0.5]}),
    ("threshold", {"margin": -3, "steps": [0, 1, 2, "full"], "ansatz": "parisi"}),
    ("threshold", {"margin": -1, "tolerance": 1e-5}),
    ("threshold", {"margin": [-1, 0.3], "ball": (5, 0.3)}),
    ("threshold", {"margin": [-3, -1], "steps": 2, "order_parameter": True}),
    ("psat", {"margin": -1.5, "alpha": [1, 40]}),
    ("psat", {"margin": 0.5, "alpha": [0.2, 2], "spectrum": [0.1, 1.9]}),
    ("psat", {"margin": -1.5, "alpha": 40, "order_parameter": True}),
    ("psat", {"margin": [-0.5, 0.1], "size": 200, "constraints": 1400}),
    ("psat", {"margin": 0, "size": [3, 50], "alpha": 0.9}),
    ("gaps", {"margin": [-1, 0.5], "steps": 2}),
    ("gaps", {"margin": -1, "alpha": 15, "summary": True}),
    ("simulate", {"margin": 0.5, "size": 5, "constraints": [6, 20], "samples": 300}),
    ("simulate", {"margin": 0, "size": 4, "alpha": 2, "samples": 300, "seed": 7}),
    ("ground_state", {"mix": "3:5/7,16:2/7", "field": [0, 0.3]}),
    ("ground_state", {"mix": "3:1", "energy": [-2, -1.7], "steps": 1}),
    ("ground_state", {"model": "sk"}),
    ("ground_state", {"model": "max-sat:3", "spins": "spherical"}),
    ("ground_state", {"model": "sk", "steps": 2, "order_parameter": True}),
]


@pytest.mark.parametrize(("name", "options"), THEORY)
def test_theory(command, name, options):
    rows = command.rows(name.replace("_", "-"), *words_for(options))
    check_rows(getattr(jampa, name)(**options), rows)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("margin", {}),
        ("margin", {"classes": ["emu", "cat"], "no_intercept": True}),
        ("margin", {"classes": ["dog", "rest"], "features": ["a", "b"], "effort": 2, "seed": 3}),
        ("structure", {"shuffles": 99}),
        ("structure", {"classes": ["dog", "cat"], "null": ["cover", "isotropic"], "ignore": "c"}),
        ("capacity", {}),
        ("capacity", {"shuffles": 2, "project": 1, "samples": 50, "seed": 5, "margin": 0.1}),
        ("capacity", {"method": "correlated", "summary": True}),
    ],
)
def test_data(command, animals, name, options):
    animals.to_csv(command.folder / "animals.csv")
    rows = command.rows(name, "animals.csv", *words_for(options))
    check_rows(getattr(jampa, name)(animals, **options), rows)


def test_groups(command, animals):
    animals["subject"] = animals.label + (animals.index % 3).astype(str)
    options = {"groups": "subject", "classes": ["cat", "dog"], "shuffles": 99}
    animals.to_csv(command.folder / "animals.csv")
    rows = command.rows("structure", "animals.csv", *words_for(options))
    assert "manifold" in [row["null"] for row in rows]
    check_rows(jampa.structure(animals, **options), rows)


def test_layers(command, animals):
    X, y = animals[list("abcde")].to_numpy(), animals.label.to_numpy(str)
    layers = {"first": X, "second": np.tanh(X).astype(np.float32)}
    np.savez(command.folder / "network.npz", y=y, **layers)
    rows = command.rows("capacity", "network.npz", "--layers", "first,second")
    result = jampa.capacity(layers, y)
    check_rows(result, rows)
    assert result.capacity.tolist() == [row["capacity"] for row in rows if row["class"] == "all"]


def test_paper(command):
    result = jampa.paper(command.folder / "from python")
    check_rows(result, command.rows("paper"))
    table = (command.folder / "from python" / "table2.csv").read_text()
    assert table == (command.folder / "out" / "table2.csv").read_text()
    below, above = jampa.threshold(result.sigma_star + np.array([-0.01, 0.01]), steps=0).transition
    assert (below, above) == ("first-order", "second-order")


def test_paper_tells_of_files_that_it_could_not_write(tmp_path):
    (tmp_path / "low tolerance").touch()
    with pytest.raises(ValueError, match="low tolerance"):
        jampa.paper(tmp_path / "low tolerance", tolerance=1e-3)


@settings(max_examples=25, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
@given(
    margins=st.lists(st.floats(-6, 10), min_size=1, max_size=3),
    alphas=st.lists(st.floats(0, 1e6), min_size=1, max_size=3),
    steps=st.integers(0, 2),
)
def test_random_sweeps(command, margins, alphas, steps):
    result = jampa.psat(np.array(margins)[:, None], alphas, steps=steps)
    options = {"margin": margins, "alpha": alphas, "steps": steps}
    check_rows(result, command.rows("psat", *words_for(options)))
    for (i, margin), (j, alpha) in itertools.product(enumerate(margins), enumerate(alphas)):
        assert jampa.psat(margin, alpha, steps=steps).log_psat_per_n == result.log_psat_per_n[i, j]


@pytest.mark.parametrize("name", COMMANDS)
def test_options_match(command, name):
    manual = command.text(name.replace("_", "-"), "--help")
    offered = {word.replace("-", "_") for word in re.findall(r"^ +--([a-z-]+)", manual, re.M)}
    taken = set(inspect.signature(getattr(jampa, name)).parameters)
    assert "threads" in offered
    assert offered - COMMAND_ONLY == taken - COMMAND_ONLY - {"X", "y"}


def test_every_command_has_a_function(command):
    listed = re.findall(r"^  ([a-z][a-z-]+)  ", command.text("--help"), re.M)
    assert {name.replace("-", "_") for name in listed} - {"manual"} == set(COMMANDS)


def test_version(command):
    assert jampa.__version__ in command.text("--version").split()
