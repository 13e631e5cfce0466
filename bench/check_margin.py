"""Checks `jampa margin` against other solvers, on random and degenerate data.

Usage: python -m bench.check_margin [CASES [PROGRAM]]
"""

import json
import math
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import ConvexHull

from bench.harness import ROOT
from bench.margin_peers import PEERS, Matrix

TOLERANCES = {"SciPy's NNLS": 1e-9, "DAQP": 1e-5, "cvxopt": 1e-4}  # as far as each one is right
MOST_HULL_DIMENSIONS = 5


def draw(seed: int) -> tuple[Matrix, NDArray[np.bool_]]:
    chance = np.random.default_rng(seed)
    columns = int(chance.choice([1, 2, 3, 5, 12, 30]))
    rows = int(chance.integers(2, 4 * columns + 8))
    features = chance.standard_normal((rows, columns))
    if chance.random() < 0.3:
        features = features.round()
    if chance.random() < 0.2:
        features *= chance.random(features.shape) < 0.3
    if chance.random() < 0.2:
        features = features[chance.integers(rows, size=rows)]
    if chance.random() < 0.2:
        features = features[:, chance.integers(columns, size=columns)]
    return features, np.arange(rows) % 2 == 0


def nearest_facet(patterns: Matrix) -> float | None:
    """The margin of patterns that are not separable, from their whole hull."""
    _, spreads, axes = np.linalg.svd(patterns, full_matrices=False)
    inside = np.pad(patterns, ((0, 1), (0, 0))) @ axes[spreads > 1e-12 * spreads[0]].T
    if inside.shape[1] < 2:
        return float(max(inside.min(initial=0), -inside.max(initial=0)))
    if inside.shape[1] > MOST_HULL_DIMENSIONS:
        return None
    return float(ConvexHull(inside, qhull_options="Qt Q12").equations[:, -1].max())


def disagreements(program: Path, path: Path, seed: int) -> list[str]:
    features, first = draw(seed)
    np.savez(path, X=features, y=first.astype(int))
    intercept = seed % 2 == 0
    words = [str(program), "margin", str(path), "--format", "json"]
    found = json.loads(subprocess.check_output(words + ["--no-intercept"] * (not intercept)))[0]
    if intercept:  # the same problem, on the half differences between the classes
        patterns = np.concatenate(features[first][:, None] - features[~first]) / 2
    else:
        patterns = np.where(first[:, None], features, -features)
    margin = found["margin"]
    wrong = []
    for name, peer in PEERS.items():
        theirs = peer(patterns)
        if not math.isclose(theirs, max(margin, 0), rel_tol=TOLERANCES[name], abs_tol=1e-12):
            wrong.append(f"case {seed}: {margin!r}, but {name} has {theirs!r}")
    exact = None if found["separable"] else nearest_facet(patterns)
    if exact is not None and not math.isclose(exact, margin, rel_tol=1e-9, abs_tol=1e-12):
        wrong.append(f"case {seed}: {margin!r}, but the whole hull has {exact!r}")
    return wrong


def main() -> None:
    cases = int(sys.argv[1]) if len(sys.argv) > 1 else 500
    program = Path(sys.argv[2]) if len(sys.argv) > 2 else ROOT / "build" / "jampa"
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / "case.npz"
        wrong = [line for seed in range(cases) for line in disagreements(program, path, seed)]
    print(*wrong, f"{len(wrong)} disagreements in {cases} cases", sep="\n")
    sys.exit(bool(wrong))


if __name__ == "__main__":
    main()
