"""The spherical perceptron's SAT threshold."""

from typing import TYPE_CHECKING, Any, ClassVar, Literal, overload

from jampa._arguments import ArrayLike
from jampa._order import OrderParameter, order_parameters
from jampa._patterns import patterns
from jampa._result import Floats, Result, Steps, Words
from jampa._sweep import Job, Sweep

if TYPE_CHECKING:
    from jampa._canvas import Canvas

_JOB = Job("threshold")
_INPUTS = ("margin", "ansatz", "steps")


class Threshold(Result):
    """`alpha_c` is the number of constraints per variable at the threshold."""

    margin: Floats
    ansatz: Words
    steps: Steps
    alpha_c: Floats
    error: Floats
    transition: Words
    method: Words

    _errors: ClassVar = {"alpha_c": "error"}

    def _draw(self, canvas: "Canvas") -> None:
        canvas.sweep(self, _INPUTS, "alpha_c")
        canvas.log_if_wide(self["alpha_c"])


@overload
def threshold(
    margin: ArrayLike, *, order_parameter: Literal[False] = False, **options: Any
) -> Threshold: ...
@overload
def threshold(
    margin: ArrayLike, *, order_parameter: Literal[True], **options: Any
) -> OrderParameter: ...
def threshold(  # type: ignore[misc]
    margin: ArrayLike,
    *,
    ansatz: ArrayLike = "jammed",
    steps: ArrayLike = "full",
    tolerance: ArrayLike = 1e-8,
    order_parameter: bool = False,
    spectrum: ArrayLike | None = None,
    ball: tuple[float, float] | None = None,
    threads: int | None = None,
    quiet: bool = False,
) -> Threshold | OrderParameter:
    """The number of random patterns per variable up to which one unit vector satisfies them all.

    Args:
        margin: what the overlap with every pattern must exceed.
        ansatz: "jammed" or "parisi".
        steps: of replica symmetry breaking; "full" is their limit.
        tolerance: the relative error allowed in that limit.
        order_parameter: give the solution's y(q) instead.
        spectrum: eigenvalues of the patterns' covariance, with equal weights.
        ball: (dimension, radius); each pattern is a ball, all of which must be satisfied.
        threads: every core by default. Results do not depend on it.
        quiet: show no progress.

    The first four broadcast.
    """
    given = {"margin": margin, "ansatz": ansatz, "steps": steps, "tolerance": tolerance}
    sweep = Sweep(_JOB, given, patterns=patterns(spectrum, ball))
    if order_parameter:
        return order_parameters(sweep, _INPUTS, threads, quiet)
    return Threshold(sweep.run(threads, quiet), sweep.shape)
