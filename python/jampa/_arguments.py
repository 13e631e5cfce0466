"""Turns the user's options into the values of C fields. The library checks their ranges."""

from functools import cache
from typing import Any, TypeAlias

import numpy as np

from jampa._native import ffi, lib
from jampa._structs import Array, dtype_of, names_of

# A value, or anything that NumPy makes an array of. NumPy's own name for it is slow to import.
ArrayLike: TypeAlias = Any

_SPECIAL_COUNTS = {
    "steps": {"full": lib.JAMPA_STEPS_FULL},
    "project": {"auto": lib.JAMPA_PROJECT_AUTO},
}


def numbers(name: str, given: Any) -> Array:
    """Real numbers of any type, not copied if they are an array already."""
    try:
        values = np.asarray(given)
        if values.dtype.kind == "O":
            values = values.astype(float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be numbers, in a rectangular array: {error}") from None
    if values.dtype.kind not in "biuf":
        kind = "text" if values.dtype.kind in "SUT" else values.dtype.name
        raise ValueError(f"{name} must be real numbers, not {kind}")
    refuse_masked(name, given)
    return values


def refuse_masked(name: str, given: Any) -> None:
    if isinstance(given, np.ndarray) and np.any(getattr(given, "mask", False)):
        raise ValueError(f"{name} has masked values; fill them in, or drop them")


class Field:
    """One option of a call."""

    def __init__(self, name: str, ctype: Any) -> None:
        self.name = name
        self.dtype = dtype_of(ctype)
        self.is_real = self.dtype.kind == "f"
        self.words: dict[str, int] = _SPECIAL_COUNTS.get(name, {})
        self.most = 0 if self.is_real else np.iinfo(self.dtype).max
        self.is_enum = ctype.kind == "enum"
        if self.is_enum:
            self.words = {word: value for value, word in enumerate(names_of(ctype))}

    def encode(self, given: Any) -> Any:
        """A Python number, or an array of them."""
        if self.is_real:
            return self._reals(given)
        if isinstance(given, (str, int)):
            return self._count(given)
        values = np.asarray(given, dtype=object)
        counts = np.array([self._count(value) for value in values.flat], self.dtype)
        return counts.reshape(values.shape) if values.ndim else counts.item()

    def _reals(self, given: Any) -> float | Array:
        if isinstance(given, (float, int)) and given == given:
            return given
        values = numbers(self.name, given)
        if np.isnan(values).any():  # to the library, NaN can mean "not given"
            raise ValueError(f"{self.name} is NaN or None; give a number")
        return values if values.ndim else float(values)

    def single(self, given: Any) -> Any:
        value = self.encode(given)
        if isinstance(value, np.ndarray):
            raise ValueError(f"{self.name} takes one value here, not an array")
        return value

    def _count(self, given: Any) -> int:
        if isinstance(given, str):
            if given in self.words:
                return self.words[given]
        elif not self.is_enum and isinstance(given, int | float | np.integer | np.floating):
            if 0 <= given <= self.most and given == int(given):
                return int(given)
            if given > self.most:
                raise ValueError(f"{self.name} is {given}, far past its limit; give a smaller one")
        choices = [] if self.is_enum else ["a whole number from 0 up"]
        choices += map(repr, self.words)
        raise ValueError(f"{self.name} is {given!r}; give {' or '.join(choices)}")


@cache
def field(name: str, ctype: Any = "int") -> Field:
    return Field(name, ffi.typeof(ctype) if isinstance(ctype, str) else ctype)
