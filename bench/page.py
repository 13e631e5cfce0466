"""Measures every area and rewrites docs/performance.md; or measures some, and prints them."""

import argparse
import importlib
import os
import pkgutil
import platform
import re
import sys
import tempfile
import time
from pathlib import Path

from bench import areas
from bench.harness import ROOT, Bench, Line, Section

VERDICTS = {True: "met", False: "**missed**", None: ""}

INTRODUCTION = """# Performance

`bench/run --baseline PATH/timing.py` measures everything here in one run, and writes this page.
The baseline is a plain NumPy, SciPy and Numba version of the same mathematics. It is not part of
this project, and without it those ratios are left out. `bench/run AREA` measures one area.

Times are wall-clock times of the whole process on one thread, unless a line says otherwise.
Short jobs are repeated for a second, and the fastest run counts.
"""


def machine() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    system = platform.freedesktop_os_release()["PRETTY_NAME"]
    cores = len(os.sched_getaffinity(0))
    return f"Measured on {model[1] if model else platform.machine()}, {cores} cores, {system}.\n"


def table_row(line: Line) -> str:
    cells = (line.job, line.ours, line.peer, line.ratio, line.target, VERDICTS[line.met])
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |\n"


def markdown(section: Section) -> str:
    header = "| Job | jampa | Beside | Ratio | Target | |\n|---|---|---|---|---|---|\n"
    rows = "".join(map(table_row, section.lines))
    return f"## {section.title}\n\n{section.method.strip()}\n\n{header}{rows}"


def read_arguments(known: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__)
    parser.add_argument("areas", nargs="*", metavar="AREA", help=", ".join(known))
    parser.add_argument("--baseline", type=Path, help="the baseline's timing.py")
    parser.add_argument("--program", type=Path, default=ROOT / "build" / "jampa")
    parser.add_argument(
        "--cpu-time", action="store_true", help="for a busy machine; leaves the page as it is"
    )
    arguments = parser.parse_args()
    if unknown := set(arguments.areas) - set(known):
        parser.error(f"no area {', '.join(unknown)}: give any of {', '.join(known)}")
    return arguments


def main() -> None:
    # Before any area imports NumPy.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    known = [module.name for module in pkgutil.iter_modules(areas.__path__)]
    arguments = read_arguments(known)
    sections: list[Section] = []
    start = time.monotonic()
    with tempfile.TemporaryDirectory() as scratch:
        program = arguments.program.resolve()
        bench = Bench(program, arguments.baseline, Path(scratch), arguments.cpu_time)
        for name in arguments.areas or known:
            print(f"measuring {name}, {time.monotonic() - start:.0f} s in", file=sys.stderr)
            sections.append(importlib.import_module(f"bench.areas.{name}").measure(bench))
            print(markdown(sections[-1]), flush=True)
    if not arguments.areas and not arguments.cpu_time:
        sections.sort(key=lambda section: section.rank)
        page = "\n".join([INTRODUCTION, machine(), *map(markdown, sections)])
        (ROOT / "docs" / "performance.md").write_text(page)


if __name__ == "__main__":
    main()
