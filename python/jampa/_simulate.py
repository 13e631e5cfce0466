"""P(SAT) by experiment."""

from typing import TYPE_CHECKING

from jampa._arguments import ArrayLike
from jampa._patterns import patterns, require_jammed
from jampa._psat import load_key
from jampa._result import Floats, Integers, Result, Words
from jampa._structs import Array
from jampa._sweep import Job, Sweep

if TYPE_CHECKING:
    from jampa._canvas import Canvas

_JOB = Job("simulate")


class Simulation(Result):
    """An estimate of log P(SAT), beside `theory`, which is what `psat` gives at this size."""

    margin: Floats
    size: Integers
    constraints: Integers
    alpha: Floats
    log_psat: Floats
    std_error: Floats
    theory: Floats
    theory_method: Words
    samples: Integers
    levels: Integers
    method: Words

    _hidden = ("theory_error", "seed", "given_alpha")
    _sampled = ("log_psat",)

    def _shown_errors(self) -> dict[str, Array]:
        return {"log_psat": self["std_error"], "theory": self["theory_error"]}

    def _draw(self, canvas: "Canvas") -> None:
        inputs = (load_key(self), "size", "margin", "seed")
        for name, x, rows in canvas.curves(self, inputs, "log_psat"):
            found = self["log_psat"][rows], self["std_error"][rows]
            colour = canvas.points(x, *found, name or "simulation").get_color()
            marker = "_" if len(x) == 1 else ""
            law = canvas.line(x, self["theory"][rows], color=colour, marker=marker, markersize=20)
            canvas.name(law, name, "theory")


def simulate(
    margin: ArrayLike,
    alpha: ArrayLike | None = None,
    *,
    size: ArrayLike,
    constraints: ArrayLike | None = None,
    samples: ArrayLike | None = None,
    seed: ArrayLike | None = None,
    steps: ArrayLike = "full",
    ansatz: str = "jammed",
    tolerance: ArrayLike = 1e-8,
    spectrum: ArrayLike | None = None,
    ball: tuple[float, float] | None = None,
    threads: int | None = None,
    quiet: bool = False,
) -> Simulation:
    """Draws instances, solves them, and estimates log P(SAT), however small it is.

    Args:
        samples: trials at each level, at least; 10,000 by default, or fewer for large instances.
        seed: of the random numbers; the default is fixed.

    The other options are those of `psat`. `steps` and `tolerance` govern the theory alone.
    """
    require_jammed(ansatz)
    given = {"margin": margin, "alpha": alpha, "size": size, "constraints": constraints}
    given.update(samples=samples, seed=seed, steps=steps, tolerance=tolerance)
    sweep = Sweep(_JOB, given, patterns=patterns(spectrum, ball))
    return Simulation(sweep.run(threads, quiet), sweep.shape)
