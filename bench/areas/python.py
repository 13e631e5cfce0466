"""What the Python package adds to the C library's time."""

import ctypes
import os
import subprocess
import sys
from collections.abc import Callable

import numpy as np

from bench.harness import ROOT, Bench, Line, Section, costs, under

ROWS = 100_000
SCALAR_CALLS = 2000
ROUNDS = 30

METHOD = f"""
Closed-form thresholds, at margins from 0 to 3, are the cheapest rows and so show the most overhead.
The peer is a C function that makes the same library call; for the {ROWS:,} rows it also allocates
and fills the options. The two take turns, {ROUNDS} times. A Python call includes reading `alpha_c`.
"""

PEER = """
#include <jampa/jampa.h>
#include <stdlib.h>
double thresholds(size_t count, const double *margins, int repeats) {
    double last = 0;
    for (int repeat = 0; repeat < repeats; repeat++) {
        jampa_threshold_options *options = malloc(count * sizeof *options);
        jampa_threshold_result *results = malloc(count * sizeof *results);
        jampa_threshold_options usual = jampa_threshold_defaults();
        for (size_t i = 0; i < count; i++) {
            options[i] = usual;
            options[i].margin = margins[i];
        }
        jampa_threshold_sweep(count, options, results, &(jampa_call){.threads = 1});
        last = results[count - 1].alpha_c;
        free(options);
        free(results);
    }
    return last;
}
"""

IMPORT = """
import numpy, time
start = time.{clock}()
import jampa
print(time.{clock}() - start)
"""


def in_turns(bench: Bench, *jobs: Callable[[], float]) -> list[float]:
    """Each job's best seconds. They must agree."""
    assert len({job() for job in jobs}) == 1
    rounds = [[bench.call(job, runs=1) for job in jobs] for _ in range(ROUNDS)]
    return [min(seconds) for seconds in zip(*rounds, strict=True)]


def calls(bench: Bench) -> list[Line]:
    import jampa

    build, library = bench.program.parent, bench.scratch / "peer.so"
    words = [
        "cc",
        "-O2",
        "-shared",
        "-fPIC",
        f"-I{ROOT}/include",
        "-x",
        "c",
        "-",
        "-o",
        str(library),
    ]
    words += [f"-L{build}", f"-Wl,-rpath,{build}", "-ljampa"]
    subprocess.run(words, input=PEER.encode(), check=True)
    peer = ctypes.CDLL(str(library)).thresholds
    peer.restype = ctypes.c_double
    peer.argtypes = [ctypes.c_size_t, np.ctypeslib.ndpointer(float), ctypes.c_int]

    def scalars() -> float:
        for _ in range(SCALAR_CALLS):
            last = jampa.threshold(margin=0.5).alpha_c
        return float(last)

    margins, one = np.linspace(0, 3, ROWS), np.array([0.5])
    ours, theirs = in_turns(bench, scalars, lambda: peer(1, one, SCALAR_CALLS))
    scalar = under("A scalar call, over C", 1e6 * (ours - theirs) / SCALAR_CALLS, 20, "µs")
    ours, theirs = in_turns(
        bench,
        lambda: np.asarray(jampa.threshold(margins, threads=1).alpha_c)[-1],
        lambda: peer(ROWS, margins, 1),
    )
    return [scalar, costs(f"An array call of {ROWS:,} rows", ours, "C", theirs, 1.05)]


def importing(bench: Bench, package: str) -> Line:
    script = IMPORT.format(clock="thread_time" if bench.cpu_time else "perf_counter")
    found = os.environ | {"PYTHONPATH": package}
    found.pop("PYTHONDONTWRITEBYTECODE", None)  # pip compiles what it installs
    words = [sys.executable, "-c", script]
    seconds = min(float(subprocess.check_output(words, env=found)) for _ in range(10))
    return under("`import jampa`, after NumPy", 1e3 * seconds, 30, "ms")


def measure(bench: Bench) -> Section:
    package = str(bench.program.parent / "python")
    sys.path.insert(0, package)
    return Section("Python", METHOD, [*calls(bench), importing(bench, package)], rank=90)
