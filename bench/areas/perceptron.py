"""Thresholds and rates of the perceptron."""

import random
import statistics
import subprocess

from bench.harness import Bench, Line, Section, costs, faster, under

MARGINS = (-0.5, -1.5, -3)
RANDOM_INPUTS = 60
SWEEP = "-3:-0.03:0.03"  # 100 margins

METHOD = f"""
The baseline takes eight steps and their limit, which gives about eight digits. The random inputs
are {RANDOM_INPUTS} thresholds at margins from −5 to −0.01, and a rate at each, with α/α_c − 1
from 10⁻⁶ to 100. The sweep is `--margin {SWEEP}`.
"""


def start_up(bench: Bench) -> Line:
    empty = bench.scratch / "empty"
    compiler = ["cc", "-O2", "-x", "c", "-", "-o", str(empty)]
    subprocess.run(compiler, input=b"int main(void) { return 0; }", check=True)
    extra = bench.seconds("threshold", "--margin", 0) - bench.process([empty])
    return under("Start-up, over an empty C program", 1e3 * extra, 5, "ms")


def beside_baseline(bench: Bench) -> list[Line]:
    lines = []
    for options in ("", " --ansatz parisi --steps 8"):
        for margin in MARGINS:
            job = f"threshold --margin {margin}{options}"
            theirs = bench.baseline("threshold", margin)
            lines.append(faster(f"`{job}`", bench.seconds(*job.split()), "baseline", theirs, 300))
    table = "threshold --margin -3:0:0.1 --ansatz parisi,jammed --steps 0,1"
    ours, theirs = bench.seconds(*table.split()), bench.baseline("threshold", -1.5)
    return [
        *lines,
        faster(f"The paper's Table 2: `{table}`", ours, "one baseline run", theirs, 100),
    ]


def spread(bench: Bench) -> list[Line]:
    chance = random.Random(1)
    jobs = []
    for _ in range(RANDOM_INPUTS):
        margin = f"--margin {chance.uniform(-5, -0.01):.4f}"
        alpha_c = bench.rows("threshold", *margin.split())[0]["alpha_c"]
        alpha = alpha_c * (1 + 10 ** chance.uniform(-6, 2))
        jobs += [f"threshold {margin}", f"psat {margin} --alpha {alpha:.9g}"]
    seconds, failures = bench.survey(jobs)
    slowest = max(seconds, key=seconds.__getitem__)
    median = statistics.median(seconds.values())
    job = f"The slowest random input: `{slowest}`"
    return [costs(job, seconds[slowest], "median", median, 5), failures]


def sweep(bench: Bench) -> list[Line]:
    job = ("threshold", "--margin", SWEEP)
    margins = [row["margin"] for row in bench.rows(*job)]
    singles = sum(bench.seconds("threshold", "--margin", margin, runs=2) for margin in margins)
    one = bench.seconds(*job, runs=5)
    lines = [costs("A sweep of 100 thresholds", one, "100 single runs", singles, 0.5)]
    if not bench.cpu_time:
        two = bench.seconds(*job, threads=2, runs=5)
        lines.append(faster("The same on two threads", two, "one thread", one, 1.7))
    return lines


def memory(bench: Bench) -> list[Line]:
    limits = {
        "threshold --margin -1.5 --ansatz parisi --steps 8": 50,
        f"threshold --margin {SWEEP}": 100,
        "psat --margin -1.5 --alpha 40 --tolerance 1e-10": 100,
    }
    return [
        under(f"Memory of `{job}`", bench.megabytes(*job.split()), limit, "MB")
        for job, limit in limits.items()
    ]


def measure(bench: Bench) -> Section:
    lines = [
        *beside_baseline(bench),
        *spread(bench),
        *sweep(bench),
        start_up(bench),
        *memory(bench),
    ]
    return Section("Thresholds and P(SAT)", METHOD, lines, rank=10)
