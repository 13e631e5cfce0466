"""What every result is: a table with the command's keys, which are also its attributes."""

import contextlib
import math
import textwrap
from collections.abc import Callable, Iterator
from functools import cached_property
from operator import attrgetter
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from jampa._arguments import Array
from jampa._call import in_keywords, text_of
from jampa._figure import Figure, draw, read_figure
from jampa._native import ffi, lib
from jampa._sheet import Sheet, legible, linked

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas import DataFrame

# One value for one row, and otherwise an array with the shape of the broadcast options.
Floats: TypeAlias = float | NDArray[np.float64]
Integers: TypeAlias = int | NDArray[np.integer[Any]]
Bools: TypeAlias = bool | NDArray[np.bool_]
Words: TypeAlias = str | NDArray[np.str_]


_SCALARS: dict[int, Callable[[Any], Any]] = {
    **dict.fromkeys(range(lib.JAMPA_CELL_EXACT, lib.JAMPA_CELL_INTEGER), attrgetter("number")),
    lib.JAMPA_CELL_INTEGER: lambda cell: int(cell.number),
    lib.JAMPA_CELL_TEXT: lambda cell: text_of(cell.text),
}


def _keys(columns: Any) -> Iterator[str]:
    while columns and columns.key:
        yield text_of(columns.key)
        columns += 1


def _lines(text: Any) -> list[str]:
    return [legible(line) for line in text_of(text).split("\n")[:-1]] if text else []


class Result:
    """Rows with the command's keys.

    `result.key` has the shape of the options, and `result["key"]` is the flat column. Iterating
    gives a dict a row, as the command's JSON does, so `pandas.DataFrame(result)` works.
    """

    notes: list[str]
    used: str
    feature_names: list[Any] | None

    def __init__(self, report: Any, shape: tuple[int, ...], data: dict[str, Any]) -> None:
        """Nothing is read from the report until it is asked for."""
        self._report = report
        self._shape = shape
        self._data = data

    @classmethod
    def _listing(cls, sheet: Sheet) -> "Result":
        made = cls(None, (), {})
        vars(made).update(_sheet=sheet, _is_listing=True, _extras={}, _figures={})
        return made

    @cached_property
    def _sheet(self) -> Sheet:
        return Sheet(self._report.sheets, self._report, self._data.get("labels", {}))

    @cached_property
    def _is_listing(self) -> bool:
        return bool(self._report.layout.listing)

    @cached_property
    def _extras(self) -> dict[str, Any]:
        """Every attribute that is not a column."""
        report, layout = self._report, self._report.layout
        found: dict[str, Any] = dict.fromkeys(_keys(layout.extras))
        found |= {name: self._listing(self._sheet.part(name)) for name in _keys(layout.parts)}
        for sheet in linked(report.sheets.next):
            own = Sheet(sheet, report, self._sheet.labels)
            found[text_of(sheet.name)] = Result._listing(own)
        for block in linked(report.blocks):
            shape = list(block.shape)[: block.rank]
            values = np.frombuffer(ffi.buffer(block.values, 8 * math.prod(shape))).reshape(shape)
            found[text_of(block.name)] = values.copy() if shape else values.item()
        found["notes"] = [in_keywords(line) for line in _lines(report.notes)]
        found["remarks"] = [in_keywords(line) for line in _lines(report.remarks)]
        if layout.remarks:
            found[text_of(layout.remarks)] = "\n\n".join(found["remarks"])
        found |= self._data.get("attributes", {})
        return found

    @cached_property
    def _figures(self) -> dict[str | None, Figure]:
        """For a copy, which has no report to ask."""
        found = {}
        for show in (None, *(text_of(each.name) for each in linked(self._report.figures))):
            with contextlib.suppress(ValueError, RuntimeError):
                found[show] = read_figure(self._report, show)
        return found

    def __getstate__(self) -> dict[str, Any]:
        state = {name: getattr(self, name) for name in ("_is_listing", "_extras", "_figures")}
        return vars(self) | state | {"_sheet": self._sheet, "_report": None}

    def __getitem__(self, key: str) -> Array:
        if key not in self._sheet.keys:
            raise KeyError(f"{key!r} is not one of the keys: {', '.join(self._sheet.keys)}")
        return self._sheet.column(key)

    if not TYPE_CHECKING:  # so that a type checker catches a misspelt key

        def __getattr__(self, name: str) -> Any:
            if name.startswith("_"):
                raise AttributeError(name)
            # Reading a lone row through NumPy would cost more than computing it.
            report = None if self._shape or self._data else self._report
            if report and (rows := report.sheets).count == 1 and not report.layout.listing:
                cell = lib.jampa_cell_at(rows, 0, name.encode())
                if read := _SCALARS.get(cell.kind):
                    return read(cell)
            value = vars(self)[name] = self._value(name)
            return value

    def _value(self, name: str) -> Any:
        key, sheet, shape = "class" if name == "class_" else name, self._sheet, self._shape
        if key not in sheet.keys:
            if name in self._extras:
                return self._extras[name]
            keys = ", ".join(sheet.keys)
            raise AttributeError(f"{type(self).__name__} has no {name!r}; its keys are {keys}")
        values, size = sheet.column(key), math.prod(shape)
        if self._is_listing and key not in sheet.constant:
            return values
        values = values[sheet.firsts() if self._is_listing else sheet.answers]
        if size and len(values) % size:
            return values
        if len(values) != size or self._data.get("is_several"):
            shape = (-1, *shape) if size else shape
        return values.reshape(shape) if shape else values.item()

    def __dir__(self) -> list[str]:
        keys = ("class_" if key == "class" else key for key in self._sheet.keys)
        return sorted({*super().__dir__(), *keys, *filter(str.isidentifier, self._extras)})

    def __len__(self) -> int:
        return len(self._sheet.cells)

    def __iter__(self) -> Iterator[dict[str, Any]]:
        columns = self.to_dict()
        for values in zip(*(column.tolist() for column in columns.values()), strict=True):
            yield dict(zip(columns, values, strict=True))

    def __repr__(self) -> str:
        extras = self._extras
        paragraphs = [*extras.get("remarks", ()), *extras.get("notes", ())]
        table = extras.get("brief", self)._sheet.table()
        return "\n\n".join([table, *(textwrap.fill(each, 80) for each in paragraphs)])

    def to_dict(self) -> dict[str, Array]:
        """The flat columns, by key."""
        return {key: self[key] for key in self._sheet.keys}

    def to_frame(self) -> "DataFrame":
        """The rows as a pandas data frame."""
        import pandas

        return pandas.DataFrame(self.to_dict())

    def plot(self, ax: "Axes | None" = None, show: str | None = None, **style: Any) -> "Axes":
        """Draws the result with Matplotlib, on `ax` or in a new figure, and returns the axes.

        `show` names the column to draw. `label` starts each name in the legend, and `color`,
        `marker`, `linestyle`, `linewidth`, `alpha` and the like go to Matplotlib.
        """
        if self._report:
            return draw(read_figure(self._report, show), ax, **style)
        if show not in self._figures:
            raise ValueError(
                "a copy or a part lacks this figure; draw the result that it came from"
            )
        return draw(self._figures[show], ax, **style)
