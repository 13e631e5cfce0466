"""The distributions of gaps and contact forces."""

from typing import TYPE_CHECKING, Any, ClassVar, Literal, overload

import numpy as np
from numpy.typing import NDArray

from jampa._arguments import ArrayLike
from jampa._native import lib
from jampa._patterns import require_jammed
from jampa._result import Floats, Result, Steps
from jampa._structs import Array
from jampa._sweep import Job, Sweep

if TYPE_CHECKING:
    from jampa._canvas import Canvas

_JOB = Job("gaps")
_INPUTS = ("margin", "alpha", "steps")
_THRESHOLD_ERROR = 1e-8  # relative: the library's default tolerance
_SHOWN_VALUE = 1e-7  # relative; a point of the grid needs no more digits in a table


def _alpha_error(result: Result, is_given: bool) -> dict[str, Array]:
    return {} if is_given else {"alpha": _THRESHOLD_ERROR * result["alpha"]}


class GapsSummary(Result):
    """Small gaps h have the density h^−gamma, and small forces f have f^theta."""

    margin: Floats
    alpha: Floats
    steps: Steps
    contacts_per_variable: Floats
    error: Floats
    gamma: Floats
    gamma_error: Floats
    theta: Floats
    theta_error: Floats

    _errors: ClassVar = {
        "contacts_per_variable": "error",
        "gamma": "gamma_error",
        "theta": "theta_error",
    }
    _inputs: tuple[str, ...]

    def _shown_errors(self) -> dict[str, Array]:
        return super()._shown_errors() | _alpha_error(self, "alpha" in self._inputs)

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

    _inputs: tuple[str, ...]

    def _shown_errors(self) -> dict[str, Array]:
        errors = {"value": _SHOWN_VALUE * self.value, "density": self.error}
        return errors | _alpha_error(self, "alpha" in self._inputs)

    def _draw(self, canvas: "Canvas") -> None:
        from jampa._canvas import groups, varying

        shown = np.flatnonzero((self.value > 1e-6) & (self.density > 1e-3))
        for name, rows in groups(self, ["kind", *varying(self, self._inputs)], shown):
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
    ansatz: str = "jammed",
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
    require_jammed(ansatz)
    sweep = Sweep(_JOB, {"margin": margin, "alpha": alpha, "steps": steps}).run(threads, quiet)
    inputs = ("margin", "steps") if alpha is None else _INPUTS
    if summary:
        sweep.added["error"] = sweep["contacts_error"]
        return GapsSummary(sweep, sweep.shape, _inputs=inputs)
    points = lib.JAMPA_GAPS_POINTS
    columns = sweep.spread(_INPUTS, 2 * points)
    columns["kind"] = np.tile(np.repeat(["gap", "force"], points), len(sweep.options))
    for key in ("value", "density", "error"):
        columns[key] = np.hstack([sweep["gaps"][key], sweep["forces"][key]]).ravel()
    return Gaps(columns, (-1,), _inputs=inputs)
