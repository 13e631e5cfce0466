"""The distributions of gaps and contact forces."""

from typing import TYPE_CHECKING, Any, ClassVar, Literal, overload

import numpy as np
from numpy.typing import NDArray

from jampa._arguments import ArrayLike
from jampa._native import lib
from jampa._result import Floats, Result, Steps
from jampa._sweep import Job, Sweep

if TYPE_CHECKING:
    from jampa._canvas import Canvas

_JOB = Job("gaps")
_INPUTS = ("margin", "alpha", "steps")


class GapsSummary(Result):
    """Small gaps h have the density h^−gamma, and small forces f have f^theta."""

    margin: Floats
    alpha: Floats
    steps: Steps
    contacts_per_variable: Floats
    contacts_error: Floats
    gamma: Floats
    gamma_error: Floats
    theta: Floats
    theta_error: Floats

    _errors: ClassVar = {
        "contacts_per_variable": "contacts_error",
        "gamma": "gamma_error",
        "theta": "theta_error",
    }
    _inputs: tuple[str, ...]

    def _draw(self, canvas: "Canvas") -> None:
        for name, x, rows in canvas.curves(self, self._inputs, ""):
            for key, title in zip(self._errors, ("contacts per variable", "γ", "θ"), strict=True):
                error = self[self._errors[key]][rows]
                canvas.name(canvas.points(x, self[key][rows], error, fmt="o-"), name, title)


class Gaps(Result):
    """A row a point of a density. Each integrates to 1, and forces have mean 1."""

    margin: NDArray[np.float64]
    alpha: NDArray[np.float64]
    steps: NDArray[Any]
    kind: NDArray[np.str_]
    value: NDArray[np.float64]
    density: NDArray[np.float64]
    error: NDArray[np.float64]

    _errors: ClassVar = {"density": "error"}

    def _draw(self, canvas: "Canvas") -> None:
        from jampa._canvas import groups, varying

        shown = np.flatnonzero((self.value > 0) & (self.density > 1e-6))
        for name, rows in groups(self, ["kind", *varying(self, _INPUTS)], shown):
            canvas.line(self.value[rows], self.density[rows], name)
        canvas.ax.set(xscale="log", yscale="log")
        canvas.titles("gap, or force over its mean", "density")


@overload
def gaps(
    margin: ArrayLike, alpha: ArrayLike = None, *, summary: Literal[False] = False, **options: Any
) -> Gaps: ...
@overload
def gaps(
    margin: ArrayLike, alpha: ArrayLike = None, *, summary: Literal[True], **options: Any
) -> GapsSummary: ...
def gaps(  # type: ignore[misc]
    margin: ArrayLike,
    alpha: ArrayLike | None = None,
    *,
    steps: ArrayLike = "full",
    summary: bool = False,
    threads: int | None = None,
    quiet: bool = False,
) -> Gaps | GapsSummary:
    """The gaps and contact forces of SAT instances, at the threshold or beyond it.

    Args:
        alpha: α_c or above; α_c by default.
        summary: give the contacts per variable and the exponents instead.

    The other options are those of `threshold`.
    """
    sweep = Sweep(_JOB, {"margin": margin, "alpha": alpha, "steps": steps}).run(threads, quiet)
    if summary:
        inputs = ("margin", "steps") if alpha is None else _INPUTS
        return GapsSummary(sweep, sweep.shape, _inputs=inputs)
    points = lib.JAMPA_GAPS_POINTS
    columns = sweep.spread(_INPUTS, 2 * points)
    columns["kind"] = np.tile(np.repeat(["gap", "force"], points), len(sweep.options))
    for key in ("value", "density", "error"):
        columns[key] = np.hstack([sweep["gaps"][key], sweep["forces"][key]]).ravel()
    return Gaps(columns, (-1,))
