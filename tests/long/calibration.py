"""How often `jampa structure` calls shuffled labels structured. It should be 5% at most.

    python tests/long/calibration.py [--runs 1000] [FILE.csv FILE.npz …]

With no files it takes synthetic features. A file needs a column `label`, or arrays X and y.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import binomtest

ROOT = Path(__file__).resolve().parents[2]


def synthetic(rng):
    def normal(rows=120, columns=10):
        return rng.standard_normal((rows, columns))

    even = np.arange(120) % 2
    return {
        "anisotropic": (normal() * 10.0 ** np.arange(10) @ normal(10), even),
        "heavy-tailed": (normal() / normal(), even),
        "sparse": (normal(columns=60) > 2, even),
        "off-centre": (normal() + 1e6, even),
        "unbalanced": (normal(), np.arange(120) < 4),
        "repeated rows": (np.repeat(normal(30), 4, axis=0), even),
        "wide": (normal(columns=300), even),
        "six classes": (np.exp(normal()), np.arange(120) % 6),
    }


def load(path):
    if path.suffix == ".npz":
        with np.load(path) as arrays:
            return arrays["X"], arrays["y"]
    frame = pd.read_csv(path)
    labels = frame.pop("label")
    return frame.to_numpy(), np.asarray(labels, str)


def alarms(features, labels, options, rng):
    """How many runs the verdict, and for comparison the covariance null, put below 0.05."""
    counts = {"verdict": 0, "covariance": 0}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "data.npz"
        for run in range(options.runs):
            np.savez(path, X=features, y=rng.permutation(labels))
            words = [options.program, "structure", path, "--seed", str(run), "--format", "json"]
            last = {row["null"]: row for row in json.loads(subprocess.check_output(words))}
            for null in counts:
                counts[null] += last[null]["log10_p"] < np.log10(0.05)
    return counts


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--runs", type=int, default=1000)
    parser.add_argument("--program", default=ROOT / "build" / "jampa")
    options = parser.parse_args()
    rng = np.random.default_rng(0)
    cases = {path.name: load(path) for path in options.files} or synthetic(rng)
    failed = False
    for name, (features, labels) in cases.items():
        counts = alarms(features, labels, options, rng)
        too_many = binomtest(counts["verdict"], options.runs, 0.05, "greater").pvalue < 0.002
        failed |= too_many
        shares = ", ".join(f"{null} {count}/{options.runs}" for null, count in counts.items())
        print(f"{name}: {shares}{'  TOO MANY' if too_many else ''}", flush=True)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
