"""The order parameter y(q) behind a result."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, ClassVar

import numpy as np
from numpy.typing import NDArray

from jampa._call import Call
from jampa._native import ffi
from jampa._result import Floats, Result
from jampa._structs import Array, view
from jampa._sweep import Sweep

if TYPE_CHECKING:
    from jampa._canvas import Canvas

_STEP_KEYS = ("q", "one_minus_q", "y", "m_tilde")


class OrderParameter(Result):
    """A row a piece: `y` holds from `q` up to the next row's. `error` is that of `y`.

    `gamma` has the shape of the options. The other attributes are columns.
    """

    gamma: Floats
    q: NDArray[np.float64]
    one_minus_q: NDArray[np.float64]
    y: NDArray[np.float64]
    m_tilde: NDArray[np.float64]
    error: NDArray[np.float64]
    q_error: NDArray[np.float64]

    _hidden = ("relative_error",)
    _errors: ClassVar = {"q": "q_error", "one_minus_q": "q_error", "y": "error"}

    def _shown_errors(self) -> dict[str, Array]:
        is_first, relative = self.q == 0, self["relative_error"]
        of_first = relative[is_first][np.cumsum(is_first) - 1]
        with np.errstate(invalid="ignore"):
            return super()._shown_errors() | {
                "gamma": of_first * self["gamma"],
                "m_tilde": np.where(is_first, 0, (relative + of_first) * self.m_tilde),
            }

    def _draw(self, canvas: "Canvas") -> None:
        from jampa._canvas import groups, varying

        # The perceptron's steps crowd towards q = 1, where y grows as a power.
        is_crowded = "margin" in self._keys and (self.q > 0).any()
        inputs = varying(self, self._keys[: self._keys.index("gamma")])
        for name, rows in groups(self, inputs, np.arange(len(self))):
            starts = (self.one_minus_q if is_crowded else self.q)[rows]
            end = starts[-1] / 3 if is_crowded else 1
            x, y = np.append(starts, end), self.y[np.append(rows, rows[-1])]
            canvas.line(x, y, name, drawstyle="steps-post", marker="")
        canvas.titles("one_minus_q" if is_crowded else "q", "y")
        canvas.log_if_wide(self.y[self.y > 0])
        if is_crowded:
            canvas.ax.set_xscale("log")
            canvas.ax.xaxis.set_inverted(True)


def order_parameters(
    sweep: Sweep, inputs: Sequence[str], threads: int | None, quiet: bool
) -> OrderParameter:
    count = len(sweep.options)
    orders = ffi.new("jampa_order_parameter[]", count)
    call = Call(threads, quiet, parts=count)
    for row in range(count):
        call(sweep.job.function("order_parameter"), sweep.options + row, orders + row)
    found = view(orders)
    counts, slots = found["count"].astype(int), found["steps"]
    steps = slots[np.arange(slots.shape[1]) < counts[:, None]]
    sweep.added["gamma"] = found["gamma"].copy()
    columns = sweep.spread([*inputs, "gamma"], counts) | {key: steps[key] for key in _STEP_KEYS}
    columns["error"] = steps["error"] * steps["y"]
    columns["q_error"] = np.where(steps["q"] > 0, steps["error"] * steps["one_minus_q"], 0)
    hidden = {"relative_error": steps["error"]}
    return OrderParameter(
        columns | hidden, (-1,), list(columns), gamma=sweep.shaped(sweep["gamma"])
    )
