"""The probability that random constraints can all be satisfied: its rate, or its exact law."""

import sys
from typing import TYPE_CHECKING, Any, ClassVar, Literal, overload

import numpy as np

from jampa._arguments import ArrayLike
from jampa._order import OrderParameter, order_parameters
from jampa._patterns import patterns, require_jammed
from jampa._result import Floats, Integers, Result, Steps, Words
from jampa._structs import Array
from jampa._sweep import Job, Sweep

if TYPE_CHECKING:
    from jampa._canvas import Canvas

_RATE = Job("psat")
_FINITE = Job("finite_psat")
_INPUTS = ("alpha", "margin", "steps")
_BOUND_ERROR = 1e-13  # relative; it is a closed form, so rounding is its only error


class Psat(Result):
    """The rates (1/N) log P at large N. `lower_bound` is the paper's Eq. 30."""

    margin: Floats
    alpha: Floats
    steps: Steps
    log_psat_per_n: Floats
    error: Floats
    log_punsat_per_n: Floats
    lower_bound: Floats
    method: Words

    _errors: ClassVar = {"log_psat_per_n": "error", "log_punsat_per_n": "error"}

    def _shown_errors(self) -> dict[str, Array]:
        return super()._shown_errors() | {"lower_bound": _BOUND_ERROR * abs(self["lower_bound"])}

    def _draw(self, canvas: "Canvas") -> None:
        canvas.sweep(self, _INPUTS, "log_psat_per_n")


class FinitePsat(Result):
    """log P at a finite size. `method` says whether it is exact."""

    margin: Floats
    size: Integers
    constraints: Integers
    alpha: Floats
    steps: Steps
    log_psat: Floats
    log_punsat: Floats
    error: Floats
    method: Words

    _hidden = ("given_alpha",)

    def _shown_errors(self) -> dict[str, Array]:
        # The logarithm of the likelier outcome is about minus the other's probability, so the
        # other's error is a relative one for it.
        error, is_exact = self["error"], self["method"] == "exact"
        relative = 2 * (error + sys.float_info.epsilon)
        return {
            key: np.where(is_exact, np.fmin(error, relative * abs(self[key])), error)
            for key in ("log_psat", "log_punsat")
        }

    def _draw(self, canvas: "Canvas") -> None:
        canvas.sweep(self, (load_key(self), "size", "margin", "steps"), "log_psat")


def load_key(result: Result) -> str:
    """The option that gave the number of constraints. `alpha` itself is M/N, after rounding."""
    return "constraints" if np.isnan(result["given_alpha"]).all() else "given_alpha"


@overload
def psat(
    margin: ArrayLike, alpha: ArrayLike, *, order_parameter: Literal[True], **options: Any
) -> OrderParameter: ...
@overload
def psat(
    margin: ArrayLike, alpha: ArrayLike | None = None, *, size: ArrayLike, **options: Any
) -> FinitePsat: ...
@overload
def psat(margin: ArrayLike, alpha: ArrayLike, **options: Any) -> Psat: ...
def psat(  # type: ignore[misc]
    margin: ArrayLike,
    alpha: ArrayLike | None = None,
    *,
    size: ArrayLike | None = None,
    constraints: ArrayLike | None = None,
    steps: ArrayLike = "full",
    ansatz: str = "jammed",
    tolerance: ArrayLike = 1e-8,
    order_parameter: bool = False,
    spectrum: ArrayLike | None = None,
    ball: tuple[float, float] | None = None,
    threads: int | None = None,
    quiet: bool = False,
) -> Psat | FinitePsat | OrderParameter:
    """The rate (1/N) log P(SAT) for αN random patterns, or with `size`, log P(SAT) itself.

    Args:
        margin: what the overlap with every pattern must exceed.
        alpha: constraints per variable.
        size: the number of variables N.
        constraints: the number of patterns M, in place of `alpha`; it needs `size`.

    These broadcast. The other options are those of `threshold`.
    """
    require_jammed(ansatz)
    given = {"margin": margin, "alpha": alpha, "steps": steps, "tolerance": tolerance}
    if size is not None:
        if order_parameter:
            raise ValueError("a finite size has no order parameter; leave out one of the two")
        given.update(size=size, constraints=constraints)
        sweep = Sweep(_FINITE, given, patterns=patterns(spectrum, ball))
        return FinitePsat(sweep.run(threads, quiet), sweep.shape)
    if alpha is None or constraints is not None:
        raise ValueError("psat needs alpha, or size and constraints")
    sweep = Sweep(_RATE, given, patterns=patterns(spectrum, ball))
    if order_parameter:
        return order_parameters(sweep, ("margin", "alpha", "steps"), threads, quiet)
    return Psat(sweep.run(threads, quiet), sweep.shape)
