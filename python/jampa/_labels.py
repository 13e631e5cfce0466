"""A user's labels, of any type, as the class numbers that the library takes."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from jampa._arguments import refuse_masked
from jampa._structs import Array

_FEW_CLASSES = 10


def _is_missing(label: Any) -> bool:
    try:
        return label is None or bool(label != label)
    except TypeError:  # pandas.NA has no truth value
        return True


def _in_order(labels: Sequence[Any]) -> list[Any]:
    """As the command sorts them: by value if all are numbers, even in text, and else as text."""
    try:
        if all(math.isfinite(float(label)) for label in labels):
            return sorted(labels, key=lambda label: (float(label), str(label)))
    except (TypeError, ValueError):
        pass
    return sorted(labels, key=str)


def number_labels(what: str, given: Any, rows: int) -> tuple[list[Any], Array]:
    """The distinct labels in order, and each row's place among them."""
    refuse_masked(what, given)
    # NumPy would turn a list's NaN into the text "nan".
    values = np.asarray(given, object if isinstance(given, list | tuple) else None)
    if values.shape not in ((rows,), (rows, 1), (1, rows)):
        raise ValueError(f"{what} has the shape {values.shape}; give one for each of {rows} rows")
    labels = values.ravel().tolist()
    distinct = set(labels)
    if any(map(_is_missing, distinct)):
        row = next(row for row, label in enumerate(labels) if _is_missing(label))
        raise ValueError(f"{what} is missing at position {row}; fill it in, or drop the row")
    names = _in_order(list(distinct))
    places = {name: place for place, name in enumerate(names)}
    return names, np.fromiter(map(places.__getitem__, labels), np.int32, rows)


def refuse_measurements(names: Sequence[Any], rows: int) -> None:
    is_crowded = len(names) > _FEW_CLASSES and 2 * len(names) > rows
    if is_crowded and any(isinstance(name, float) and name % 1 for name in names):
        raise ValueError(
            f"y looks like measurements, with {len(names)} values in {rows} rows; give classes"
        )


def choose_classes(names: list[Any], wanted: Any) -> tuple[list[Any], Array]:
    """The names asked for, and each old class's new number, or −1. "rest" gathers the others."""
    chosen = wanted.split(",") if isinstance(wanted, str) else list(wanted)
    known = {str(name): old for old, name in enumerate(names)}
    known.update({name: old for old, name in enumerate(names)})
    places, rest = np.full(len(names), -1, np.int32), -1
    for new, name in enumerate(chosen):
        if name in known and places[known[name]] >= 0:
            raise ValueError(f"classes names {name!r} twice")
        if name in known:
            places[known[name]] = new
            chosen[new] = names[known[name]]
        elif name == "rest" and rest < 0 and len(chosen) <= len(names):
            rest = new
        else:
            listed = ", ".join(map(repr, names[:10])) + ", …" * (len(names) > 10)
            raise ValueError(f"there is no class {name!r}; the classes are {listed}")
    return chosen, np.where(places < 0, np.int32(rest), places)
