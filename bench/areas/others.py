"""The commands and options that have no peer, at ordinary and at large sizes."""

from bench.harness import Bench, Line, Section, duration

METHOD = "These have no peer. They are here to show that none is out of line."

JOBS = (
    "psat --margin -1.5 --alpha 40",
    "psat --margin -1.5 --alpha 20:119:1",
    "threshold --margin -1.5 --tolerance 1e-10",
    "threshold --margin -1.5 --order-parameter",
    "threshold --margin -3:-0.003:0.003",
    "gaps --margin -1 --summary",
    "gaps --margin -1 --alpha 15",
    "ground-state --model sk --order-parameter",
    "ground-state --model max-sat:3",
    "ground-state --mix 3:1 --energy -2:-1.6:0.01",
    "free-energy --mix 2:0.8,9:0.2 --temperature 0.001:1:0.001",
    "entropy --margin -1 --alpha 10",
    "entropy --margin -1 --alpha 12.280557",
    "transitions --margin -4:0:0.1",
)


def measure(bench: Bench) -> Section:
    lines = [Line(f"`{job}`", duration(bench.seconds(*job.split()))) for job in JOBS]
    paper = bench.seconds("paper", "--output", bench.scratch / "paper", runs=1)
    return Section("Other jobs", METHOD, [*lines, Line("`paper`", duration(paper))], rank=80)
