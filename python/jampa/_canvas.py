"""Drawing with Matplotlib. Users' words become plain text here, and never mathtext or TeX."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from jampa._printing import legible
from jampa._result import Result
from jampa._structs import Array

_PLAIN: dict[str, Any] = {"parse_math": False, "usetex": False}
_MOST_TICKS = 40
_MOST_IN_LEGEND = 24
_MOST_MARKED_POINTS = 25

_TITLES = {
    "alpha": "constraints per variable α",
    "alpha_c": "threshold $α_c$",
    "constraints": "constraints M",
    "energy": "ground-state energy per spin",
    "log_p_per_n": "(1/N) log P(ground state ≤ NE)",
    "log_psat": "log P(SAT)",
    "log_psat_per_n": "(1/N) log P(SAT)",
    "margin": "margin σ",
    "one_minus_q": "1 − q",
    "q": "overlap q",
    "size": "variables N",
    "steps": "steps k",
    "target_energy": "energy per spin E",
    "y": "order parameter y(q)",
}
_SYMBOLS = {
    "alpha": "α = ",
    "ansatz": "",
    "constraints": "M = ",
    "given_alpha": "α = ",
    "kind": "",
    "layer": "",
    "margin": "σ = ",
    "method": "",
    "model": "",
    "null": "",
    "size": "N = ",
    "spins": "",
    "steps": "k = ",
    "target_energy": "E = ",
}


def _distinct(values: Array) -> list[Any]:
    return list(dict.fromkeys(values.tolist()))


def _short(value: Any) -> str:
    return re.sub("^-", "−", f"{value:.6g}") if isinstance(value, float) else legible(value)


def varying(columns: Result | Mapping[str, Array], keys: Iterable[str]) -> list[str]:
    """Those of the keys that take several values, the one with the most first."""
    counts = {key: len(set(map(str, columns[key].tolist()))) for key in keys}
    return sorted((key for key in counts if counts[key] > 1), key=lambda key: -counts[key])


def groups(
    columns: Result | Mapping[str, Array], keys: Sequence[str], rows: Array
) -> Iterator[tuple[str, Array]]:
    """A name and the row numbers for each combination of the keys' values."""
    found: dict[tuple[Any, ...], list[int]] = {}
    for row, *values in zip(rows, *(columns[key][rows].tolist() for key in keys), strict=True):
        found.setdefault(tuple(values), []).append(row)
    for combination, members in found.items():
        pairs = zip(keys, combination, strict=True)
        name = ", ".join(_SYMBOLS.get(key, f"{key} = ") + _short(value) for key, value in pairs)
        yield name, np.array(members)


class Canvas:
    """Axes, and the legend that they get at the end of a `with` block."""

    def __init__(self, ax: Any) -> None:
        if ax is None:
            try:
                from matplotlib import pyplot
            except ImportError as error:
                raise ImportError("plots need Matplotlib: pip install matplotlib") from error
            _, ax = pyplot.subplots(layout="constrained")
        self.ax: Any = ax
        self._entries: list[tuple[Any, str]] = []

    def __enter__(self) -> "Canvas":
        return self

    def __exit__(self, *_: object) -> None:
        self.ax.grid(alpha=0.25)
        self.ax.set_axisbelow(True)
        if 0 < len(self._entries) <= _MOST_IN_LEGEND:
            handles, names = zip(*self._entries, strict=True)
            legend = self.ax.legend(handles, ["-"] * len(names), fontsize="small")
            for text, name in zip(legend.get_texts(), names, strict=True):
                text.set(text=name, **_PLAIN)

    def name(self, handle: Any, *parts: str) -> None:
        """Puts something drawn in the legend, unless it has no name."""
        if name := ", ".join(filter(None, parts)):
            self._entries.append((handle, name))

    def titles(self, x: str, y: str) -> None:
        """Of the axes: each is a key, or else the text itself."""
        self.ax.set(xlabel=_TITLES.get(x, x), ylabel=_TITLES.get(y, y))

    def positions(self, values: Array) -> Array:
        """Numbers stand for themselves. Anything else is a category along x."""
        return values if values.dtype.kind in "iuf" else self.categories(values)

    def categories(self, values: Array) -> Array:
        places = {value: place for place, value in enumerate(_distinct(values))}
        names = [legible(value) for value in places]
        stride = 1 + len(names) // _MOST_TICKS
        shown = slice((len(names) - 1) % stride, None, stride)
        is_crowded = len(names[shown]) * max(map(len, names)) > 60
        slant = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"} if is_crowded else {}
        self.ax.set_xticks(range(len(names))[shown], names[shown], **_PLAIN, **slant)
        self.ax.set_xlim(-0.5, len(names) - 0.5)
        return np.array([places[value] for value in values.tolist()])

    def line(self, x: Array, y: Array, name: str = "", **style: Any) -> Any:
        marker = "o" if len(x) <= _MOST_MARKED_POINTS else ""
        (line,) = self.ax.plot(x, y, **{"marker": marker, "markersize": 4} | style)
        self.name(line, name)
        return line

    def points(self, x: Array, y: Array, error: Array, name: str = "", **style: Any) -> Any:
        """With error bars."""
        error = np.where(np.isfinite(error), error, 0)
        drawn = self.ax.errorbar(x, y, error, **{"fmt": "o", "markersize": 4} | style)
        self.name(drawn, name)
        return drawn.lines[0]

    def curves(
        self, result: Result, inputs: Sequence[str], y: str
    ) -> Iterator[tuple[str, Array, Array]]:
        """Splits a sweep into curves along its most varied input: (name, x, row numbers)."""
        swept = varying(result, inputs)
        along = (swept or inputs)[0].removeprefix("given_")
        x = self.positions(result[along])
        self.titles(along, y)
        for name, rows in groups(result, swept[1:], np.argsort(x, kind="stable")):
            yield name, x[rows], rows

    def sweep(self, result: Result, inputs: Sequence[str], y: str) -> None:
        for name, x, rows in self.curves(result, inputs, y):
            self.line(x, result[y][rows], name)

    def log_if_wide(self, values: Array) -> None:
        if len(values) and values.max() > 20 * values.min() > 0:
            self.ax.set_yscale("log")
