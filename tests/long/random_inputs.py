"""Seeded random inputs to every command, each checked against something else that is known.

    python tests/long/random_inputs.py [--count 10000] [--first 0] [--only KIND,…] [--program PATH]

A case depends only on its number, so `--first N --count 1` repeats it. Give
`--program build-sanitize/jampa`, which scripts/sanitize builds, to run under the sanitizers.
"""

import argparse
import collections
import os
import sys
import tempfile
import time
import traceback
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # must come before NumPy

import numpy as np
from random_cases import data, theory, thermal, volumes
from random_cases.trial import Refused, Trial

ROOT = Path(__file__).resolve().parents[2]
KINDS = theory.KINDS | thermal.KINDS | volumes.KINDS | data.KINDS  # each with its share of cases
CASE_FILES = ("theory.py", "thermal.py", "volumes.py", "data.py")


def kind_of(number):
    shares = np.array(list(KINDS.values()))
    return np.random.default_rng([1, number]).choice(list(KINDS), p=shares / shares.sum())


def outcome(number, kind, options, folder):
    trial = Trial(np.random.default_rng(number), options.program.resolve(), folder, options.timeout)
    try:
        kind(trial)
    except Refused as reason:
        if options.verbose:
            print(f"case {number} refused: {trial.history[-1]}: {reason}")
        return "refused"
    except Exception as fault:
        frames = traceback.extract_tb(fault.__traceback__)
        line = [f.line for f in frames if f.filename.endswith(CASE_FILES)][-1]
        print(f"case {number}: {line}: {fault!r:.1500}", *trial.history, sep="\n    ", flush=True)
        return "FAILED"
    if trial.missed and options.verbose:
        print(f"case {number} missed its tolerance: {trial.missed}")
    return "missed tolerance, within its error" if trial.missed else "right"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--count", type=int, default=10000)
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--only", help=", ".join(kind.__name__ for kind in KINDS))
    parser.add_argument("--program", type=Path, default=ROOT / "build" / "jampa")
    parser.add_argument("--timeout", type=float, default=120, help="seconds that count as a hang")
    parser.add_argument("--verbose", action="store_true", help="show refusals and misses too")
    options = parser.parse_args()
    tallies = collections.defaultdict(collections.Counter)
    seconds = collections.Counter()
    with tempfile.TemporaryDirectory() as folder:
        for number in range(options.first, options.first + options.count):
            kind = kind_of(number)
            if not options.only or kind.__name__ in options.only.split(","):
                start = time.monotonic()
                tallies[kind.__name__][outcome(number, kind, options, Path(folder))] += 1
                seconds[kind.__name__] += time.monotonic() - start
    for name, tally in sorted(tallies.items()):
        print(f"{name} ({seconds[name]:.0f} s): {dict(tally)}")
    print(f"all: {dict(sum(tallies.values(), collections.Counter()))}")
    return int(any(tally["FAILED"] for tally in tallies.values()))


if __name__ == "__main__":
    sys.exit(main())
