"""A user's features, from an array or a data frame, as the matrix that the library takes."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from jampa._arguments import numbers
from jampa._structs import Array

_LABEL_NAMES = ("label", "class", "target", "y")
_INDEX_NAME = re.compile(r"(Unnamed: \d+(\.\d+)?)?")  # a saved index, as pandas and Polars read it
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
        found = [name for name in self._all if str(name).lower() in _LABEL_NAMES]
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
            is_likely = name == own_name or str(name).lower() in _LABEL_NAMES
            if is_likely and self._frame[name].to_numpy().tolist() == values.tolist():
                self._taken.add(name)
        return given

    def feature_names(self, features: Any, ignore: Any) -> list[Any]:
        self._check(_names(features) + _names(ignore))
        left_out = self._taken.union(_names(ignore))
        usual = [name for name in self._all if not _INDEX_NAME.fullmatch(str(name))]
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
