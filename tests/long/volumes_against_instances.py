"""The entropy of balls and of coloured patterns, against the volumes of sampled instances.

    python tests/long/volumes_against_instances.py [PROGRAM]

A cloud of unit vectors is pushed to ever larger margins, and half of it survives each push.
"""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
SIZE, CLOUD, MOVES, INSTANCES = 60, 400, 25, 16
FINITE_SIZE = 0.5 / SIZE


def on_sphere(points):
    return points / np.linalg.norm(points, axis=1, keepdims=True)


def log_volume(rng, margins_of, wanted):
    cloud = on_sphere(rng.standard_normal((CLOUD, SIZE)))
    margins, total, step = margins_of(cloud), 0.0, 0.5 / np.sqrt(SIZE)
    while True:
        level = min(np.median(margins), wanted)
        survivors = np.flatnonzero(margins > level)
        total += np.log(len(survivors) / CLOUD)
        if level == wanted:
            return total
        chosen = rng.choice(survivors, CLOUD)
        cloud, margins = cloud[chosen], margins[chosen]
        for _ in range(MOVES):
            moved = on_sphere(cloud + step * rng.standard_normal(cloud.shape))
            reached = margins_of(moved)
            kept = reached > level
            cloud[kept], margins[kept] = moved[kept], reached[kept]
            step *= np.exp(kept.mean() - 0.3)


def balls(rng, count):
    axes = rng.standard_normal((count * 4, SIZE))

    def margins_of(cloud):
        fields = (cloud @ axes.T).reshape(CLOUD, count, 4)
        return (fields[..., 0] - 0.5 * np.linalg.norm(fields[..., 1:], axis=2)).min(axis=1)

    return margins_of


def coloured(rng, count):
    patterns = rng.standard_normal((count, SIZE)) * np.sqrt(np.repeat([0.2, 1.8], SIZE // 2))
    return lambda cloud: (cloud @ patterns.T).min(axis=1)


def main():
    program = sys.argv[1] if len(sys.argv) > 1 else ROOT / "build" / "jampa"
    rng = np.random.default_rng(1)
    failed = False
    for draw, model, margin, alpha in (
        (balls, "--ball=3,0.5", -0.5, 0.5),
        (coloured, "--spectrum=0.2,1.8", -0.7, 2),
    ):
        count = round(alpha * SIZE)
        found = [log_volume(rng, draw(rng, count), margin) / SIZE for _ in range(INSTANCES)]
        mean, error = np.mean(found), np.std(found, ddof=1) / np.sqrt(INSTANCES)
        words = ["entropy", model, f"--margin={margin}", f"--alpha={alpha}", "--format=json"]
        theory = json.loads(subprocess.check_output([program, *words]))[0]["entropy"]
        print(f"{model}: sampled {mean:.3f} ± {error:.3f}, theory {theory:.3f}")
        failed |= abs(mean - theory) > 3 * error + FINITE_SIZE
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
