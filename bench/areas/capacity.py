"""Manifold capacity, beside the baseline and the public simulation."""

import importlib.util
import os
from pathlib import Path

import numpy as np
from numpy.typing import DTypeLike

from bench.harness import Bench, Line, Section, costs, duration, faster, under

PEER_VARIABLE = "JAMPA_BENCH_CORRELATED_CAPACITY"
PEER_DICHOTOMIES = 10
SIMULATION = ("--method", "simulated")

METHOD = f"""
Sizes are classes × points × features. Centres are standard normal, and so are the points about
them. The input is an NPZ file, and reading it is timed for jampa but not for the others. Mean field
takes 200 samples a class. The public simulation is `manifold_simcap_analysis` of
awakhloo/correlated_capacity with {PEER_DICHOTOMIES} dichotomies, where jampa takes its default of
25; it is measured if `{PEER_VARIABLE}` names a copy of that repository. Memory is the peak, over
the size of the matrix as the file holds it.
"""


def clouds(bench: Bench, shape: tuple[int, int, int], kind: DTypeLike = np.float64) -> Path:
    classes, points, features = shape
    chance = np.random.default_rng(shape)
    matrix = chance.standard_normal(shape, np.float32).astype(kind, copy=False)
    matrix += chance.standard_normal((classes, 1, features), np.float32)
    path = bench.scratch / f"clouds-{classes}-{points}-{features}.npz"
    np.savez(path, X=matrix.reshape(-1, features), y=np.repeat(np.arange(classes), points))
    return path


def named(shape: tuple[int, int, int]) -> str:
    return " × ".join(f"{side:,}" for side in shape)


def mean_field(bench: Bench) -> list[Line]:
    lines = []
    for shape, least in (((50, 50, 2000), 10), ((10, 180, 64), None), ((200, 10, 500), None)):
        path = clouds(bench, shape)
        ours, theirs = bench.seconds("capacity", path), bench.baseline("capacity", path)
        lines.append(faster(f"Mean field, {named(shape)}", ours, "baseline", theirs, least))
        if least:
            both = bench.seconds("capacity", path, threads=2)
            lines.append(faster("The same on two threads", both, "one thread", ours, 1.7))
    return lines


def public_simulation(bench: Bench, path: Path) -> float | None:
    if PEER_VARIABLE not in os.environ:
        return None
    source = Path(os.environ[PEER_VARIABLE], "capacity", "manifold_simcap_analysis.py")
    spec = importlib.util.spec_from_file_location("peer", source)
    if spec is None or spec.loader is None:
        raise ImportError(f"cannot load {source}")
    peer = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(peer)
    with np.load(path) as arrays:
        matrix, labels = arrays["X"], arrays["y"]
    manifolds = [matrix[labels == label].T for label in np.unique(labels)]
    return bench.call(lambda: peer.manifold_simcap_analysis(manifolds, PEER_DICHOTOMIES), runs=1)


def whole_set(bench: Bench) -> list[Line]:
    shape = (30, 20, 1000)
    path = clouds(bench, shape)
    ours, theirs = bench.seconds("capacity", path, *SIMULATION), public_simulation(bench, path)
    correlated = bench.seconds("capacity", path, "--method", "correlated")
    return [
        faster(f"Simulated, {named(shape)}", ours, "correlated_capacity", theirs, 20),
        Line(f"Correlated, {named(shape)}", duration(correlated)),
    ]


def large(bench: Bench, kind: DTypeLike) -> list[Line]:
    seconds: list[float] = []
    for classes in (250, 1000):
        shape = (classes, 100, 4096)
        path = clouds(bench, shape, kind)
        seconds.append(bench.seconds("capacity", path, runs=1 if seconds else 2))
        if classes == 1000:
            ratio = 1e6 * bench.megabytes("capacity", path, threads=2) / path.stat().st_size
        path.unlink()
    job = f"{named(shape)}, {np.dtype(kind)}"
    return [
        costs(f"Mean field, {job}", seconds[1], "a quarter of the classes", seconds[0], 4.5),
        under(f"Memory, {job}", ratio, 2, "times the matrix"),
    ]


def measure(bench: Bench) -> Section:
    lines = mean_field(bench) + whole_set(bench) + large(bench, np.float32)
    return Section("Manifold capacity", METHOD, lines + large(bench, np.float64), rank=70)
