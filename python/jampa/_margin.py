"""The largest margin of a user's data."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from jampa._arguments import ArrayLike
from jampa._call import Call
from jampa._dataset import Dataset
from jampa._native import ffi, lib
from jampa._printing import legible
from jampa._result import Bools, Floats, Integers, Result, Words, columns_of
from jampa._structs import Array, pointer, record
from jampa._sweep import Job

if TYPE_CHECKING:
    from jampa._canvas import Canvas

_JOB = Job("margin")


class Margin(Result):
    """One value for two classes; for more, an array with each class against the rest.

    The plane is `X @ weights + intercept`, and it is positive on the side of `class_`.
    `dual` has an entry for each row of X, and is positive at the support vectors.
    """

    class_: Any
    against: Any
    margin: Floats
    lower: Floats
    upper: Floats
    separable: Bools
    support: Integers
    method: Words

    weights: NDArray[np.float64]
    intercept: Floats
    dual: NDArray[np.float64]
    feature_names: list[Any] | None

    _keys = ("class", "against", "margin", "lower", "upper", "separable", "support", "method")
    _sides: list[tuple[Any, Array, Array]]  # for two classes: name, rows and their distances

    def _shown_errors(self) -> dict[str, Array]:
        # A lower bound is attained, so its own digits are right however far the other one is.
        above = np.where(self["method"] == "exact", self["upper"] - self["margin"], 0)
        return {"margin": np.fmax(above, self["margin"] - self["lower"])}

    def _draw(self, canvas: "Canvas") -> None:
        if self._shape:
            canvas.ax.bar(canvas.categories(self["class"]), self.margin)
            canvas.titles("class", "margin against the rest")
            return
        for name, rows, distances in self._sides:
            canvas.line(rows, distances, legible(name), linestyle="", marker="o", markersize=3)
        for edge in (self.margin, -self.margin):
            line = canvas.ax.axhline(edge, color="black", linestyle="--", linewidth=1)
        canvas.name(line, "margin")
        canvas.titles("row", "distance from the plane")


def _comparisons(data: Dataset, no_intercept: bool, **given: Any) -> Any:
    count = len(data.names) if len(data.names) > 2 else 1
    usual = _JOB.single(given, intercept=not no_intercept)
    options = ffi.new(_JOB.options, [usual[0]] * count)
    for index, each in enumerate(options):
        each.positive, each.negative = (index, lib.JAMPA_REST) if count > 1 else (1, 0)
    return options


def _sides(data: Dataset, weights: Array, intercept: float) -> list[tuple[Any, Array, Array]]:
    # einsum keeps to this thread, where NumPy's BLAS would start a team of its own.
    distances = np.einsum("ij,j->i", data.values, weights) + intercept
    members = [data.classes == number for number in (0, 1)]
    return [
        (name, data.kept[rows], distances[rows])
        for name, rows in zip(data.names, members, strict=True)
    ]


def margin(
    X: ArrayLike,
    y: ArrayLike | None = None,
    *,
    features: ArrayLike | None = None,
    ignore: ArrayLike | None = None,
    classes: ArrayLike | None = None,
    no_intercept: bool = False,
    effort: float = 1,
    seed: int | None = None,
    threads: int | None = None,
    quiet: bool = False,
) -> Margin:
    """Half the widest gap between two classes, in the data's units; negative if they overlap.

    Args:
        X: an array or a data frame, with a row a sample.
        y: each row's label, of any type; or a data frame's column, which by default is the one
            called label, class, target or y.
        features: the data frame's columns to use; by default, all the others.
        ignore: its columns to leave out.
        classes: the labels to keep; "rest" gathers those not named.
        no_intercept: make the plane pass through the origin.
        effort: of the search for a negative margin; 0 only decides separability.
        seed: of that search; the default is fixed.
        threads: every core by default. Results do not depend on it.
        quiet: show no progress.
    """
    data = Dataset(X, y, features=features, ignore=ignore, classes=classes)
    options = _comparisons(data, no_intercept, effort=effort, seed=seed)
    count = len(options)
    results = ffi.new(_JOB.results, count)
    weights, duals = np.zeros((count, data.values.shape[1])), np.zeros((count, len(data.values)))
    room = [[pointer("double", row) for row in pair] for pair in zip(weights, duals, strict=True)]
    vectors = ffi.new("jampa_margin_vectors[]", room)
    Call(threads, quiet)(lib.jampa_margin_sweep, data.view(), count, options, results, vectors)

    rows = [
        {"class": data.name(asked.positive), "against": data.name(asked.negative), **record(found)}
        for asked, found in zip(options, results, strict=True)
    ]
    dual = np.zeros((count, data.given_rows))
    dual[:, data.kept] = duals
    intercept = np.array([found.intercept for found in results])
    if count > 1:
        plane: dict[str, Any] = {"weights": weights, "intercept": intercept, "dual": dual}
    else:
        plane = {"weights": weights[0], "intercept": intercept.item(), "dual": dual[0]}
        plane["_sides"] = _sides(data, weights[0], intercept.item())
    shape = (count,) if count > 1 else ()
    return Margin(columns_of(rows, Margin._keys), shape, feature_names=data.feature_names, **plane)
