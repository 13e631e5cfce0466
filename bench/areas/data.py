"""A user's file, end to end: reading text, and the tests for structure."""

import os
from contextlib import AbstractContextManager, nullcontext
from functools import partial

import numpy as np
import pandas as pd
from sklearn.datasets import load_digits, load_iris

from bench.harness import Bench, Line, Section, faster, under

COPIES = 20  # of a block of rows, since writing a large table takes far longer than reading it

METHOD = f"""
Each table is {COPIES} copies of a block of Gaussian rows, with two classes far apart. Our time is
the whole `margin` command, solver included; pandas's is `read_csv` alone, which by default does
not round correctly. `structure` runs with its defaults on scikit-learn's copies of the iris and
digits data, and on Gaussian rows in 8 classes and 12 groups.
"""


def pandas_on_one_thread() -> AbstractContextManager[object]:
    """From version 3.1, pandas reads a large file on several."""
    has_threads = hasattr(pd.options.mode, "max_threads")
    return pd.option_context("mode.max_threads", 1) if has_threads else nullcontext()


def reading(bench: Bench, rows: int, columns: int, digits: str) -> list[Line]:
    labels = np.arange(rows // COPIES) % 2
    features = np.random.default_rng(0).standard_normal((len(labels), columns))
    features[:, 0] += 100 * labels
    frame = pd.DataFrame(features).add_prefix("f").assign(label=np.array(["cat", "dog"])[labels])
    header, block = frame.to_csv(index=False, float_format=f"%{digits}").split("\n", 1)
    path = bench.scratch / "table.csv"
    with path.open("w") as file:
        file.writelines([header, "\n", *[block] * COPIES])
    job = f"`margin` on a CSV file, {rows:,} × {columns}, written as `%{digits}`"
    with pandas_on_one_thread():
        theirs = bench.call(partial(pd.read_csv, path))
    lines = [faster(job, bench.seconds("margin", path), "pandas, reading only", theirs, 1)]
    ours = bench.seconds("margin", path, threads=len(os.sched_getaffinity(0)))
    theirs = bench.call(partial(pd.read_csv, path))
    lines.append(faster("The same, both on every core", ours, "pandas, reading only", theirs, 1))
    if rows * columns >= 50_000_000:
        share = bench.megabytes("margin", path) * 1e6 / (COPIES * features.nbytes)
        lines.append(under("Its peak memory", share, 3, "× the matrix"))
    path.unlink()
    return lines


def structure(bench: Bench) -> list[Line]:
    path = bench.scratch / "classes.npz"
    row = np.arange(864)
    noise = np.random.default_rng(0).standard_normal((864, 530)) + 4 * np.eye(530)[row % 8]
    lines = []
    for name, (features, labels), options in (
        ("iris", load_iris(return_X_y=True), ()),
        ("digits", load_digits(return_X_y=True), ()),
        ("864 × 530", (noise, row % 8), ()),
        ("864 × 530, with `--groups`", (noise, row % 8), ("--groups", "run")),
    ):
        np.savez(path, X=features, y=labels, run=np.arange(len(labels)) // 72)
        seconds = bench.seconds("structure", path, *options)
        lines.append(under(f"`structure` on {name}", seconds, 10, "s"))
    return lines


def measure(bench: Bench) -> Section:
    lines = reading(bench, 100_000, 500, ".17g") + reading(bench, 20_000, 100, ".4f")
    lines += reading(bench, 1_000_000, 4, ".1f") + reading(bench, 20_000, 200, ".0f")
    lines += reading(bench, 100_000, 10, ".6e") + structure(bench)
    return Section("Data files and structure", METHOD, lines, rank=45)
