"""The largest margin, beside general solvers."""

import math
import subprocess
from collections.abc import Iterable
from functools import partial
from pathlib import Path

import numpy as np

from bench.harness import BUDGET_SECONDS, ROOT, Bench, Line, Over, Section, faster, under, within
from bench.margin_peers import PEERS, Matrix

QUICK = ("DAQP", "SciPy's NNLS")
PATIENCE_SECONDS = 10

METHOD = f"""
Patterns are Gaussian, rows × features, through the origin. Tall ones are labelled by a random
plane. Each line names the fastest of cvxopt, SciPy's NNLS and DAQP whose answer agrees with ours
to 10⁻⁹; cvxopt is let off with 10⁻⁵. A peer is stopped after {PATIENCE_SECONDS} s. Those that would
take minutes are left out: cvxopt on the tall, wide and overlapping inputs, and NNLS on the largest.
"Call" lines time the library call alone. The peers only tell that overlapping data is not
separable, which is `--effort 0`; the default goes on to search for the negative margin.
"""


def gaussian(rows: int, columns: int) -> Matrix:
    return np.random.default_rng([rows, columns]).standard_normal((rows, columns))


def separable(rows: int, columns: int) -> Matrix:
    patterns = gaussian(rows, columns)
    patterns *= np.sign(patterns @ gaussian(1, columns)[0])[:, None]
    return patterns


def time_peer(bench: Bench, name: str, patterns: Matrix) -> tuple[float, float]:
    answers: list[float] = []
    return bench.call(lambda: answers.append(PEERS[name](patterns))), answers[0]


def fastest_peer(
    bench: Bench, patterns: Matrix, margin: float, names: Iterable[str]
) -> tuple[str, float]:
    """A peer is stopped once it cannot be the fastest. If all are, the seconds are `Over`."""
    seconds: dict[str, float] = {}
    for name in names:
        patience = min([PATIENCE_SECONDS, *(2 * (t + BUDGET_SECONDS) for t in seconds.values())])
        outcome = within(patience, partial(time_peer, bench, name, patterns))
        tolerance = 1e-5 if name == "cvxopt" else 1e-9
        if outcome is None:
            seconds[name] = Over(patience)
        elif math.isclose(outcome[1], max(margin, 0), rel_tol=tolerance, abs_tol=1e-13):
            seconds[name] = outcome[0]
    if not seconds:
        raise RuntimeError(f"no peer agrees with a margin of {margin} on {patterns.shape}")
    return min(seconds.items(), key=lambda item: item[1])


def build_timer(bench: Bench) -> Path:
    timer, libraries = bench.scratch / "margin_timer", bench.program.parent
    subprocess.run(["cmake", "--build", libraries, "-t", "jampa"], check=True, capture_output=True)
    source = ROOT / "bench" / "margin_timer.c"
    linking = [f"-L{libraries}", f"-Wl,-rpath,{libraries}", "-ljampa", "-lm"]
    subprocess.run(["cc", "-O2", f"-I{ROOT}/include", source, "-o", timer, *linking], check=True)
    return timer


def calls(
    bench: Bench, timer: Path, kind: str, patterns: Matrix, names: Iterable[str]
) -> list[Line]:
    path = bench.scratch / "patterns"
    patterns.tofile(path)
    rows, columns = patterns.shape

    def ours(effort: int) -> list[float]:
        words = [str(word) for word in (timer, path, rows, columns, effort)]
        return [float(word) for word in subprocess.check_output(words).split()]

    seconds, margin = ours(0)
    peer = fastest_peer(bench, patterns, margin, names)
    job = f"Call, {kind}, {rows:,} × {columns:,}"
    lines = [faster(job, seconds, *peer, 1)]
    if margin <= 0:
        lines.append(faster("The same with the negative margin", ours(1)[0], *peer, 1))
    return lines


def command(bench: Bench, patterns: Matrix, names: Iterable[str], least: float) -> list[Line]:
    path = bench.scratch / "patterns.npz"
    labels = np.arange(len(patterns)) % 2
    np.savez(path, X=patterns * (2.0 * labels - 1)[:, None], y=labels)
    job = ("margin", path, "--no-intercept")
    name, theirs = fastest_peer(bench, patterns, bench.rows(*job)[0]["margin"], names)
    theirs = type(theirs)(theirs + bench.call(lambda: np.load(path)["X"]))
    title = "`margin` on an NPZ file, {:,} × {:,}".format(*patterns.shape)
    return [
        faster(title, bench.seconds(*job), f"NumPy and {name}", theirs, least),
        under("Its peak memory", bench.megabytes(*job) * 1e6 / patterns.nbytes, 3, "× the matrix"),
    ]


def measure(bench: Bench) -> Section:
    timer = build_timer(bench)
    lines = command(bench, gaussian(1800, 1000), PEERS, 8)
    lines += command(bench, separable(100_000, 500), ["DAQP"], 2)
    for shape in ((15, 10), (80, 50), (500, 300)):
        lines += calls(bench, timer, "small", gaussian(*shape), PEERS)
    lines += calls(bench, timer, "tall", separable(10_000, 100), QUICK)
    lines += calls(bench, timer, "wide", gaussian(300, 3000), QUICK)
    for shape in ((100, 4), (300, 100), (5000, 50), (2500, 1000)):
        lines += calls(bench, timer, "overlapping", gaussian(*shape), QUICK)
    return Section("The largest margin", METHOD, lines, rank=40)
