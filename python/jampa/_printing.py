"""A result as an aligned table that shows only right digits, in the command's own numerals."""

import math
from collections.abc import Container, Mapping
from typing import Any

from jampa._native import lib
from jampa._structs import Array, text_of

_MOST_ROWS = 60
_ROWS_AT_EACH_END = 10


def legible(value: Any) -> str:
    """Any value as one line with no control characters."""
    if isinstance(value, float):
        return f"{value:.15g}"
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in str(value))


def _cell(key: str, value: Any, error: float | None, sampled: bool) -> str:
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return "-"
    if error is not None:
        numeral = (lib.sampled_numeral if sampled else lib.sure_numeral)(value, error)
    elif key.endswith("error"):
        numeral = lib.error_numeral(value)
    elif key in ("lower", "upper"):  # rounding could carry a bound past the value
        numeral = lib.exact_numeral(value)
    else:
        return legible(value)
    return text_of(numeral.text)


def table(
    columns: Mapping[str, Array], errors: Mapping[str, Array], sampled: Container[str]
) -> str:
    count = len(next(iter(columns.values())))
    is_cut = count > _MOST_ROWS
    ends = [*range(_ROWS_AT_EACH_END), *range(count - _ROWS_AT_EACH_END, count)]
    rows = ends if is_cut else range(count)
    padded = []
    for key, values in columns.items():
        error = errors.get(key)
        cells = [key]
        cells += (
            _cell(key, values.item(i), None if error is None else error[i], key in sampled)
            for i in rows
        )
        width = max(map(len, cells))
        pad = str.rjust if values.dtype.kind in "iuf" else str.ljust
        padded.append([pad(cell, width) for cell in cells])
    lines = ["  ".join(cells).rstrip() for cells in zip(*padded, strict=True)]
    if is_cut:
        lines.insert(1 + _ROWS_AT_EACH_END, f"… {count - len(rows):,} more rows …")
    return "\n".join(lines)
