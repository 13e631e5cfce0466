"""Spin glasses at a temperature, volumes, and the algorithmic energy."""

import random
import statistics

from bench.areas.spins import random_glass
from bench.harness import Bench, Line, Section, costs, faster

RANDOM_INPUTS = 500
GRID = "--model sk --temperature 0.01:1:0.01 --field 0.01:1:0.01"

METHOD = f"""
The baseline computes the SK free energy at T = 0.3 from eight steps and their limit. The grid has
100 temperatures by 100 fields, each from 0.01 to 1, and over half of it lies in the glass phase.
The random set has {RANDOM_INPUTS} of the spin glasses' mixtures, with both kinds of spin, at
temperatures from 0.01 to 2 on a logarithmic scale.
"""


def slowest(bench: Bench) -> list[Line]:
    chance = random.Random(1)
    jobs = [
        f"free-energy --spins {chance.choice(['ising', 'spherical'])} {random_glass(chance)} "
        f"--temperature {0.01 * 200 ** chance.random():.3g}"
        for _ in range(RANDOM_INPUTS)
    ]
    seconds, failures = bench.survey(jobs)
    job = max(seconds, key=seconds.__getitem__)
    median = statistics.median(seconds.values())
    return [
        costs(f"The slowest random input: `{job}`", seconds[job], "median", median, 10),
        failures,
    ]


def measure(bench: Bench) -> Section:
    def seconds(job: str) -> float:
        return bench.seconds(*job.split())

    baseline = bench.baseline("warm")
    sk = seconds("ground-state --model sk")
    warm = "free-energy --model sk --temperature 0.3"
    algorithmic = "ground-state --spins ising --mix 3:0.5 --algorithmic"
    lines = [
        faster(f"`{warm}`", seconds(warm), "baseline", baseline, 500),
        costs("The grid", seconds(f"free-energy {GRID}"), "one baseline run", baseline, 5),
        *slowest(bench),
        costs(f"`{algorithmic}`", seconds(algorithmic), "SK's ground state", sk, 30),
    ]
    return Section("Temperature and algorithms", METHOD, lines, rank=25)
