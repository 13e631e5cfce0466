"""The table and figures of "A Jammed Parisi Ansatz"."""

import os
from typing import TYPE_CHECKING, ClassVar

import numpy as np
from numpy.typing import NDArray

from jampa._arguments import field
from jampa._call import Call, report
from jampa._native import ffi, lib
from jampa._program import program
from jampa._result import Result, columns_of

if TYPE_CHECKING:
    from jampa._canvas import Canvas

_COLUMNS = {
    "parisi_0": "Parisi, k = 0",
    "jammed_0": "jammed, k = 0",
    "parisi_1": "Parisi, k = 1",
    "jammed_1": "jammed, k = 1",
    "full": "full",
}


class Paper(Result):
    """Table 2: thresholds by ansatz and steps, with an `error` that bounds each row.

    With no steps, the transition is first order at margins below `sigma_star`.
    """

    margin: NDArray[np.float64]
    parisi_0: NDArray[np.float64]
    jammed_0: NDArray[np.float64]
    parisi_1: NDArray[np.float64]
    jammed_1: NDArray[np.float64]
    full: NDArray[np.float64]
    error: NDArray[np.float64]

    sigma_star: float
    sigma_star_error: float

    _keys = ("margin", *_COLUMNS, "error")
    _errors: ClassVar = dict.fromkeys(_COLUMNS, "error")

    def _draw(self, canvas: "Canvas") -> None:
        for key, name in _COLUMNS.items():
            canvas.line(self.margin, self[key], name)
        canvas.ax.set_yscale("log")
        canvas.titles("margin", "alpha_c")


def paper(
    output: str | os.PathLike[str] = "out",
    *,
    tolerance: float | None = None,
    threads: int | None = None,
    quiet: bool = False,
) -> Paper:
    """Writes the paper's tables and figures into the folder `output`, and returns Table 2.

    This runs the command, whose figures need gnuplot. `tolerance` is that of the full column.
    """
    import json
    import subprocess

    words = [program(), "paper", f"--output={os.fspath(output)}", "--format=json", "--quiet"]
    if tolerance is not None:
        words.append(f"--tolerance={float(tolerance)!r}")
    if threads:
        words.append(f"--threads={field('threads').single(threads)}")
    done = subprocess.run(words, capture_output=True, encoding="utf-8", errors="replace")
    if done.returncode:
        failure = lib.JAMPA_INACCURATE if done.stdout.strip("[] \n") else lib.JAMPA_FAILED
        status = lib.JAMPA_BAD_INPUT if done.returncode == 2 else failure
        report(status, done.stderr.strip().removeprefix("jampa: ") or "the command was stopped")
    sigma = ffi.new("double[2]")
    Call(threads, quiet)(lib.jampa_tricritical_margin, sigma, sigma + 1)
    columns = columns_of(json.loads(done.stdout, parse_int=float), Paper._keys)
    return Paper(columns, (-1,), sigma_star=sigma[0], sigma_star_error=sigma[1])
