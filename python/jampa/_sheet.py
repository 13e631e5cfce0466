"""A report's rows, as NumPy columns and as a table of right digits."""

from collections.abc import Iterator
from copy import copy
from functools import cached_property
from typing import Any

import numpy as np

from jampa._arguments import Array
from jampa._call import text_of
from jampa._native import ffi, lib

_CELL = np.dtype([("kind", "i4"), ("number", "f8"), ("text", "u8")], align=True)
_ROW = np.dtype([("combination", "P"), ("part", "P")])

_MOST_ROWS = 60
_ROWS_AT_EACH_END = 10


def linked(item: Any) -> Iterator[Any]:
    while item:
        yield item
        item = item.next


def legible(value: Any) -> str:
    """Any value as one line with no control characters."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in str(value))


class Sheet:
    def __init__(self, sheet: Any, owner: Any, labels: dict[str, Any]) -> None:
        """`labels` has the user's own object for a name that was not text."""
        columns = ffi.unpack(sheet.columns, sheet.width)
        self.keys = {text_of(column.key): index for index, column in enumerate(columns)}
        self.holds = [column.holds for column in columns]
        self.constant = [key for key, index in self.keys.items() if columns[index].constant]
        self.shown = [key for key, index in self.keys.items() if not columns[index].unshown]
        memory = ffi.buffer(sheet.cells, sheet.count * sheet.width * _CELL.itemsize)
        self.cells = np.frombuffer(memory, _CELL).reshape(sheet.count, sheet.width)
        self.rows = np.frombuffer(ffi.buffer(sheet.rows, sheet.count * _ROW.itemsize), _ROW)
        self.labels = labels
        self._owner = owner
        self._columns: dict[str, Array] = {}

    @cached_property
    def _texts(self) -> dict[int, str]:
        """By address."""
        of_cells = self.cells["text"][self.cells["kind"] == lib.JAMPA_CELL_TEXT]
        addresses = {*np.unique(of_cells).tolist(), *np.unique(self.rows["part"]).tolist()} - {0}
        return {address: text_of(ffi.cast("char *", address)) for address in addresses}

    def __getstate__(self) -> dict[str, Any]:
        own = {"cells": self.cells.copy(), "rows": self.rows.copy(), "_texts": self._texts}
        return vars(self) | own | {"_owner": None, "_columns": {}}

    @property
    def answers(self) -> Array | slice:
        """The rows that belong to no part."""
        return self.rows["part"] == 0 if self.rows["part"].any() else slice(None)

    def firsts(self) -> Array:
        """The first row of each combination of the options."""
        return np.unique(self.rows["combination"], return_index=True)[1]

    def part(self, name: str) -> "Sheet":
        chosen = np.isin(
            self.rows["part"], [at for at, text in self._texts.items() if text == name]
        )
        made = copy(self)
        made.cells, made.rows, made.constant = self.cells[chosen], self.rows[chosen], []
        return made

    def column(self, key: str) -> Array:
        if key not in self._columns:
            index = self.keys[key]
            self._columns[key] = self._decode(self.cells[:, index], self.holds[index])
        return self._columns[key]

    def _decode(self, cells: Array, holds: int) -> Array:
        """What is unknown is NaN beside real numbers, and otherwise None."""
        kinds, numbers = cells["kind"], cells["number"]
        most = kinds.max(initial=0)
        if most < lib.JAMPA_CELL_INTEGER and (most > lib.JAMPA_CELL_UNKNOWN or not holds):
            return numbers.copy()
        values = np.full(len(cells), None)
        for kind, dtype in ((lib.JAMPA_CELL_INTEGER, int), (lib.JAMPA_CELL_BOOL, bool)):
            if (kinds == kind).all():
                return numbers.astype(dtype)
            values[kinds == kind] = numbers[kinds == kind].astype(dtype)
        is_real = (kinds > lib.JAMPA_CELL_UNKNOWN) & (kinds < lib.JAMPA_CELL_INTEGER)
        values[is_real] = numbers[is_real]
        is_text = kinds == lib.JAMPA_CELL_TEXT
        addresses, places = np.unique(cells["text"][is_text], return_inverse=True)
        words = [self._texts[address] for address in addresses.tolist()]
        if holds == lib.JAMPA_HOLDS_LABELS:
            words = [self.labels.get(word, word) for word in words]
        if is_text.all() and (holds == lib.JAMPA_HOLDS_WORDS or set(map(type, words)) == {int}):
            return np.take(words, places)
        values[is_text] = np.fromiter(words, object, len(words))[places]
        return values

    def _shown(self, cell: Any) -> str:
        if cell["kind"] == lib.JAMPA_CELL_TEXT:
            return legible(self._texts[int(cell["text"])])
        numeral = lib.jampa_cell_numeral(ffi.from_buffer("jampa_cell[]", cell.tobytes()))
        return text_of(numeral.text)  # a field does not keep its struct alive

    def table(self) -> str:
        count = len(self.cells)
        is_cut = count > _MOST_ROWS
        cells = (
            self.cells[np.r_[:_ROWS_AT_EACH_END, -_ROWS_AT_EACH_END:0]] if is_cut else self.cells
        )
        padded = []
        for key in self.shown:
            texts = [key, *map(self._shown, cells[:, self.keys[key]])]
            padded.append([text.ljust(max(map(len, texts))) for text in texts])
        lines = ["  ".join(texts).rstrip() for texts in zip(*padded, strict=True)]
        if is_cut:
            lines.insert(1 + _ROWS_AT_EACH_END, f"… {count - len(cells):,} more rows …")
        return "\n".join(lines)
