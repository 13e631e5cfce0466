"""A user's features, from an array or a data frame, as the matrix that the library takes."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from jampa._arguments import numbers
from jampa._structs import Array

# These follow the command's rules for a text file, so that both read one table alike.
_LABEL_RANKS = (("label", "class", "target"), ("labels", "targets"), ("y",))
_LABEL_NAMES = sum(_LABEL_RANKS, ())
_UNNAMED = re.compile(r"(Unnamed: \d+(\.\d+)?|\.\.\.\d+)?")  # a saved index, as it is read back
_INDEX_NAMES = ("id", "index", "idx", "level_0", "rowid", "row_id")
_ROWS_TO_TELL_AN_INDEX = 8
_COLUMNS_AT_ONCE = 32  # a data frame is copied in parts, so that it is only copied once


def is_frame(data: Any) -> bool:
    return hasattr(data, "columns")


def matrix(data: Any, keep_floats: bool = False) -> Array:
    """A row a sample. It is the user's own memory if that is a C-ordered array of doubles."""
    if isinstance(data, str) or hasattr(data, "__fspath__"):
        raise TypeError("X must be an array or a data frame; read the file with NumPy or pandas")
    values = numbers("X", data.toarray() if hasattr(data, "toarray") else data)
    if not values.ndim or not values.size:
        raise ValueError(f"X has the shape {values.shape}; give a row for each sample")
    dtype = np.float32 if keep_floats and values.dtype == np.float32 else np.float64
    return np.require(values, dtype, ["C", "A"]).reshape(len(values), -1)


def _names(given: Any) -> list[Any]:
    return [] if given is None else [given] if isinstance(given, str | int) else list(given)


def _plain(name: Any) -> str:
    return str(name).strip().lower()


class Frame:
    """A data frame, whose columns are features until they are taken for something else."""

    def __init__(self, frame: Any) -> None:
        self._frame = frame
        self._all = list(frame.columns)
        self._taken: set[Any] = set()
        if len(set(self._all)) < len(self._all):
            twice = next(name for name in self._all if self._all.count(name) > 1)
            raise ValueError(f"X has two columns called {twice!r}; rename one")

    def _check(self, names: Sequence[Any]) -> None:
        if unknown := [name for name in names if name not in self._all]:
            known = ", ".join(map(repr, self._all[:10])) + ", …" * (len(self._all) > 10)
            raise ValueError(f"X has no column {unknown[0]!r}; its columns are {known}")

    def label_column(self) -> Any:
        ranked = ([name for name in self._all if _plain(name) in rank] for rank in _LABEL_RANKS)
        found = next(filter(None, ranked), [])
        if len(found) != 1:
            cause = f"could be any of {found}" if found else "have none of the usual names"
            raise ValueError(f"the labels {cause}; give y, as a column's name or as values")
        return found[0]

    def take(self, what: str, given: Any) -> Any:
        """The values of a column that is named, or that was taken from this frame."""
        if isinstance(given, str | int):
            self._check([given])
            self._taken.add(given)
            return self._frame[given]
        ours, theirs = getattr(self._frame, "index", None), getattr(given, "index", None)
        is_indexed = hasattr(ours, "equals") and hasattr(theirs, "equals")
        if is_indexed and not ours.equals(theirs) and set(ours) == set(theirs):  # type: ignore[union-attr, arg-type]
            raise ValueError(
                f"X and {what} have one index in two orders; give {what}.loc[X.index] to match "
                f"rows by index, or {what}.to_numpy() to match them by position"
            )
        # Labels left among the features would make any data separable.
        values = np.ravel(given)
        own_name = getattr(given, "name", None)
        for name in self._all:
            is_likely = name == own_name or _plain(name) in _LABEL_NAMES
            if is_likely and self._frame[name].to_numpy().tolist() == values.tolist():
                self._taken.add(name)
        return given

    def _indices(self, left_out: set[Any]) -> set[Any]:
        """Rows are often sorted by class, and then their index alone would separate the classes."""
        unnamed = {name for name in self._all if _UNNAMED.fullmatch(str(name).strip())}
        found = unnamed | {name for name in self._all if _plain(name) in _INDEX_NAMES}
        first = next((name for name in self._all if name not in unnamed), None)
        has_others = not left_out.union(found, [first]).issuperset(self._all)
        # R reads an unnamed column as X; pandas numbers the columns of a file with no header.
        if first in ("X", 0) and has_others and len(self._frame) >= _ROWS_TO_TELL_AN_INDEX:
            values = self._frame[first].to_numpy().tolist()
            if any(values == list(range(start, start + len(values))) for start in (0, 1)):
                found.add(first)
        return found

    def feature_names(self, features: Any, ignore: Any) -> list[Any]:
        self._check(_names(features) + _names(ignore))
        left_out = self._taken.union(_names(ignore))
        indices = self._indices(left_out)
        usual = [name for name in self._all if name not in indices]
        names = [name for name in _names(features) or usual if name not in left_out]
        if not names:
            raise ValueError("X has no columns left as features")
        return names

    def matrix(self, names: Sequence[Any]) -> Array:
        values = np.empty((len(self._frame), len(names)))
        for start in range(0, len(names), _COLUMNS_AT_ONCE):
            part = names[start : start + _COLUMNS_AT_ONCE]
            block = np.asarray(self._frame[part])
            if block.dtype.kind not in "biuf":
                block = np.column_stack([self._numbers(name) for name in part])
            values[:, start : start + len(part)] = block
        return values

    def _numbers(self, name: Any) -> Array:
        try:
            return numbers(f"the column {name!r}", self._frame[name])
        except ValueError as error:
            raise ValueError(f"{error}; encode it, or name it in ignore") from None
