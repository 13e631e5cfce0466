"""How often simulate's error bars cover the exact law. Takes a few minutes.

Usage: python tests/long/coverage_of_simulate.py [PROGRAM]
"""

import json
import math
import statistics
import subprocess
import sys

# Margin, size, constraints, seeds.
CASES = [
    (0.5, 10, 9, 400),
    (0.5, 10, 30, 300),
    (0.5, 4, 67, 200),
    (3, 20, 17, 100),
    (0, 6, 110, 100),
]


def covers(program, margin, size, constraints, seeds):
    words = f"--margin {margin} --size {size} --constraints {constraints} --seed 1:{seeds}:1"
    command = [program, "simulate", *words.split(), "--samples", "500", "--format", "json"]
    rows = json.loads(subprocess.check_output(command))
    scores = [(row["log_psat"] - row["theory"]) / row["std_error"] for row in rows]
    one, two = (statistics.mean(abs(score) < width for score in scores) for width in (1, 2))
    print(
        f"{words}: P = {math.exp(rows[0]['theory']):.1e}, within one error {one:.0%}, "
        f"within two {two:.1%}, mean score {statistics.mean(scores):+.2f}",
        flush=True,
    )
    return two > 0.9545 - 3 * math.sqrt(0.9545 * 0.0455 / seeds)


if __name__ == "__main__":
    jampa = sys.argv[1] if len(sys.argv) > 1 else "build/jampa"
    outcomes = [covers(jampa, *case) for case in CASES]
    sys.exit(0 if all(outcomes) else 1)
