"""The capacity and geometry of a user's classes as manifolds."""

import itertools
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from jampa._arguments import ArrayLike, field, numbers
from jampa._call import Call
from jampa._dataset import Dataset
from jampa._native import ffi, lib
from jampa._printing import legible
from jampa._result import Result, Row, columns_of
from jampa._structs import Array, record
from jampa._sweep import Job, Sweep

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from jampa._canvas import Canvas

_JOB = Job("capacity")
_MEASURES = {
    "capacity": "std_error",
    "radius": "radius_error",
    "dimension": "dimension_error",
    "correlation": "correlation_error",
}
_KEYS = ("class", "points", *itertools.chain(*_MEASURES.items()))
_PROJECTION_KEYS = ("projected", "residual_correlation")
_SHOWN_CORRELATION = 1e-5  # relative; a table needs no more of its digits

_SATURATED = (
    "Where a row says upper-bound, about half of the dichotomies or more cannot be separated even "
    "with every feature, so the capacity is too low to measure this way. Use more features, fewer "
    "points, or the mean-field method."
)


class Capacity(Result):
    """Rows for the classes, the shuffled controls and the whole set, for each layer in turn.

    The attributes are the whole set's: one value, or an array if there are several layers or the
    options were arrays. `classes` and `controls` hold the other rows, with columns as attributes.
    """

    layer: Any
    class_: Any
    points: Any
    capacity: Any
    std_error: Any
    radius: Any
    radius_error: Any
    dimension: Any
    dimension_error: Any
    correlation: Any
    correlation_error: Any
    projected: Any
    residual_correlation: Any
    method: Any
    estimate: Any

    _errors: ClassVar = _MEASURES
    _sampled = ("capacity", "radius", "dimension")
    _hidden = ("kind", "saturated")
    _swept: Sequence[str]

    def _part(self, kind: str) -> "Capacity":
        chosen = self["kind"] == kind
        columns = {key: self[key][chosen] for key in (*self._keys, *self._hidden)}
        return Capacity(columns, (-1,), self._keys, _swept=self._swept)

    @property
    def classes(self) -> "Capacity":
        return self._part("class")

    @property
    def controls(self) -> "Capacity":
        return self._part("control")

    def _shown_errors(self) -> dict[str, Array]:
        error = np.fmax(self["correlation_error"], _SHOWN_CORRELATION * self["correlation"])
        return super()._shown_errors() | {"correlation": error, "residual_correlation": error}

    def _remarks(self) -> list[str]:
        return [textwrap.fill(_SATURATED, 80)] if self["saturated"].any() else []

    def plot(self, ax: "Axes | None" = None, show: str = "capacity") -> "Axes":
        """Draws capacity, radius, dimension or correlation: across layers, margins or classes."""
        from jampa._canvas import Canvas

        if show not in _MEASURES:
            raise ValueError(f"show is {show!r}; give one of {', '.join(_MEASURES)}")
        along = next((key for key in ("layer", "margin") if key in self._swept), "class")
        with Canvas(ax) as canvas:
            self._draw_along(canvas, along, show)
        return canvas.ax  # type: ignore[no-any-return]

    def _draw_along(self, canvas: "Canvas", along: str, show: str) -> None:
        from jampa._canvas import groups

        place = canvas.positions if along == "margin" else canvas.categories
        x, kinds = place(self[along]), self["kind"]
        others = [key for key in self._swept if key != along]
        if along == "class":
            parts = [(np.arange(len(self)), "", "o")]
        else:
            controls = np.flatnonzero(kinds == "control")
            true = (np.flatnonzero(kinds == "set"), "true labels" if len(controls) else "", "o-")
            parts = [true, (controls, "shuffled labels", "s")]
        for chosen, title, style in parts:
            for name, rows in groups(self, others, chosen):
                found = self[show][rows], self[_MEASURES[show]][rows]
                canvas.name(canvas.points(x[rows], *found, fmt=style), name, title)
        canvas.titles(along, show)


def _stack(manifolds: Sequence[Any]) -> tuple[Array, Array]:
    """A list of (features × points) arrays as rows and labels, in one copy."""
    parts = [numbers(f"manifold {index}", each) for index, each in enumerate(manifolds)]
    shapes = [part.shape for part in parts]
    if not parts or any(
        len(shape) != 2 or 0 in shape or shape[0] != shapes[0][0] for shape in shapes
    ):
        raise ValueError(
            "with no y, X must list one (features × points) array a class, all with the same "
            f"features; the shapes are {list(dict.fromkeys(shapes))[:5]}"
        )
    sizes = [points for _, points in shapes]
    dtype = np.float32 if all(part.dtype == np.float32 for part in parts) else np.float64
    rows = np.empty((sum(sizes), shapes[0][0]), dtype)
    np.concatenate([part.T for part in parts], out=rows)
    return rows, np.repeat(np.arange(len(parts)), sizes)


def _dataset(X: Any, y: Any, **choices: Any) -> Dataset:
    if y is None and isinstance(X, list | tuple):
        X, y = _stack(X)
    return Dataset(X, y, keep_floats=True, **choices)


def _measure(
    call: Call, data: Dataset, options: Any, shuffles: int, summary: bool
) -> Iterator[Row]:
    """The classes, the controls, and last the whole set."""
    function = lib.jampa_capacity_float if data.is_float else lib.jampa_capacity
    names = [ffi.new("char[]", legible(name).encode()) for name in data.names]
    options.names = name_list = ffi.new("char *[]", names)
    manifolds = ffi.new("jampa_manifold[]", len(name_list))
    results = ffi.new(_JOB.results, 1 + shuffles)
    for shuffle in range(1 + shuffles):
        options.shuffle = shuffle
        call(function, data.view(), options, results + shuffle, ffi.NULL if shuffle else manifolds)
    whole, *controls = map(record, results)
    if options.method == lib.JAMPA_CAPACITY_MEAN_FIELD and not summary:
        for name, found in zip(data.names, manifolds, strict=True):
            is_exact = found.std_error == 0 and whole["estimate"] == "sampled"
            estimate = "exact" if is_exact else whole["estimate"]
            yield record(found) | {"class": name, "kind": "class", "estimate": estimate}
    for control in controls:
        yield control | {"class": "shuffled", "kind": "control"}
    yield whole | {"class": "all", "kind": "set"}


def capacity(
    X: ArrayLike | Sequence[ArrayLike] | Mapping[Any, ArrayLike],
    y: ArrayLike | None = None,
    *,
    features: ArrayLike | None = None,
    ignore: ArrayLike | None = None,
    classes: ArrayLike | None = None,
    method: ArrayLike = "mean-field",
    margin: ArrayLike = 0,
    samples: ArrayLike | None = None,
    project: ArrayLike = 0,
    shuffles: int = 0,
    summary: bool = False,
    seed: ArrayLike | None = None,
    threads: int | None = None,
    quiet: bool = False,
) -> Capacity:
    """How many classes like these, per feature, a plane can split at random; and their geometry.

    Args:
        X: as for `margin`; or with no `y`, a list of (features × points) arrays, one a class.
            A dict of either holds several layers, by name.
        method: "mean-field", "correlated" or "simulated".
        margin: in units of each centre's distance from the mean.
        samples: 200 by default, or 25 dichotomies in a simulation.
        project: how many directions that the centres share to take out first, or "auto".
        shuffles: controls, each with the labels dealt out at random.
        summary: leave out the rows of classes.

    `method`, `margin`, `samples`, `project` and `seed` broadcast. The other options are those of
    `margin`.
    """
    given = {"method": method, "margin": margin, "samples": samples, "project": project}
    sweep = Sweep(_JOB, given | {"seed": seed})
    shuffles = field("shuffles").single(shuffles)
    is_layered = isinstance(X, Mapping)
    layers = X if isinstance(X, Mapping) else {None: X}
    swept = ["layer"] * is_layered + sweep.swept
    call = Call(threads, quiet, parts=len(layers) * len(sweep.options) * (1 + shuffles))
    rows = []
    for layer, values in layers.items():
        try:
            data = _dataset(values, y, features=features, ignore=ignore, classes=classes)
            for index in range(len(sweep.options)):
                inputs = {key: sweep[key].item(index) for key in ("method", *sweep.swept)}
                found = _measure(call, data, sweep.options + index, shuffles, summary)
                rows += [row | inputs | {"layer": layer} for row in found]
        except ValueError as error:
            raise ValueError(f"{legible(layer)}: {error}" if is_layered else str(error)) from None
    projects = sweep["project"].any()
    keys = [*swept, *_KEYS, *(_PROJECTION_KEYS if projects else ()), "method", "estimate"]
    keys = list(dict.fromkeys(keys))
    shape = (len(layers),) * is_layered + sweep.shape
    sets = columns_of([row for row in rows if row["kind"] == "set"], keys)
    whole = {key: values.reshape(shape) if shape else values.item() for key, values in sets.items()}
    whole["class_"] = whole.pop("class")
    columns = columns_of(rows, [*keys, *Capacity._hidden])
    return Capacity(columns, None, keys, _swept=swept, **whole)
