"""The paper command, against the paper's own Table 2."""

import csv
import itertools

import pytest

# Margin: RS PA, RS JPA and 1RSB JPA, from Winer and Herderschee.
PUBLISHED = {
    -3.0: (4915.573, 2526.293, 2526.143),
    -2.5: (833.804, 510.098, 509.707),
    -2.0: (173.348, 126.152, 125.402),
    -1.5: (43.769, 37.360, 36.567),
    -0.9: (10.676, 10.448, 10.066),
    -0.7: (7.045, 7.031, 6.816),
    -0.6: (5.779, 5.779, 5.648),
    -0.1: (2.353, 2.353, 2.352),
    0.0: (2.000, 2.000, 2.000),
}
RUNGS = ("parisi_0", "jammed_0", "parisi_1", "jammed_1", "parisi_2", "jammed_2", "full")


def numbers(path):
    with path.open() as file:
        return [{key: float(text) for key, text in row.items()} for row in csv.DictReader(file)]


def test_paper(jampa):
    printed = jampa.rows("paper", "--output", "new")
    folder = jampa.folder / "new"
    assert printed == numbers(folder / "table2.csv")
    table = {row["margin"]: row for row in printed}
    assert list(table) == [tenths / 10 for tenths in range(-30, 1)]
    for margin, published in PUBLISHED.items():
        assert tuple(round(table[margin][key], 3) for key in RUNGS[:3]) == published
    assert table[-3]["jammed_1"] == pytest.approx(2520.598553861, rel=1e-10)
    assert table[-1.5]["full"] == pytest.approx(36.36870652667, rel=1e-8)

    for row in numbers(folder / "thresholds.csv"):
        for looser, tighter in itertools.pairwise(RUNGS):
            assert row[looser] >= row[tighter] - 2 * row["error"]
    rates = numbers(folder / "figure2.csv")
    assert {row["margin"] for row in rates} == {-2, -1.5, -1, -0.5, 0, 0.5}
    for row in rates + numbers(folder / "figure3.csv"):
        assert row["lower_bound"] <= row["log_psat_per_n"] <= 0
    (sigma_star,) = numbers(folder / "sigma_star.csv")
    assert sigma_star["sigma_star"] == pytest.approx(-0.621922884833, abs=1e-12)
    for name in ("figure2", "figure3", "distance", "phase_diagram"):
        assert (folder / f"{name}.png").read_bytes().startswith(b"\x89PNG")
        assert (folder / f"{name}.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize("folder", ["file", "file/inside", ""])
def test_unwritable_folder(jampa, folder):
    (jampa.folder / "file").touch()
    assert "choose another path" in jampa.refusal("paper", "--output", folder)


def test_the_tolerance_governs_the_full_column(jampa):
    row = jampa.rows("paper", "--tolerance", 1e-4)[3]
    loose = jampa.row("threshold", "--margin", row["margin"], "--tolerance", 1e-4)
    assert row["full"] == loose["alpha_c"]
    assert row["full"] != jampa.row("threshold", "--margin", row["margin"])["alpha_c"]
