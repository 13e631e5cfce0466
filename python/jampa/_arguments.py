"""Turns Python's values into a command's arguments. The library checks their ranges."""

import math
from collections.abc import Callable, Mapping
from functools import lru_cache
from numbers import Real
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from jampa._call import check, text_of
from jampa._native import ffi, lib

Array: TypeAlias = NDArray[Any]
# A value, or anything that NumPy makes an array of. NumPy's own name for it is slow to import.
ArrayLike: TypeAlias = Any


def pointer(ctype: str, array: Array | None) -> Any:
    """A contiguous NumPy array as a C array, which keeps it alive."""
    return ffi.NULL if array is None else ffi.from_buffer(f"{ctype}[]", array)


def c_text(text: str) -> Any:
    return ffi.new("char[]", text.replace("\0", "\\0").encode(errors="backslashreplace"))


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


def _spelled(given: Any, separators: str = ",:") -> str:
    """As a user would type it: {3: 0.5} is "3:0.5". A float's text keeps all its bits."""
    if isinstance(given, Mapping):
        given = given.items()
    if isinstance(given, str) or not np.iterable(given) or not separators:
        return str(given)
    given = list(given)
    if all(isinstance(item, Real) for item in given):  # a lone interval
        return separators[-1].join(map(str, given))
    return separators[0].join(_spelled(item, separators[1:]) for item in given)


@lru_cache(1024)
def _read(option: Any, text: str) -> float:
    values, count, call = ffi.new("double **"), ffi.new("size_t *"), ffi.new("jampa_call *")
    status = lib.jampa_read_values(option, c_text(text), values, count, call)
    owner = ffi.gc(values[0], lib.free)
    check(status, call)
    if count[0] != 1:
        raise ValueError(f"{text!r} is several values of {text_of(option.name)}; give a list")
    return float(owner[0])


class Function:
    """A user's function, which C calls from any thread. An exception waits until the run ends."""

    def __init__(self, function: Callable[[float], float]) -> None:
        self.function = function
        self.error: BaseException | None = None


def call_function(x: float, user: Any) -> float:
    own = ffi.from_handle(user)
    try:
        return math.nan if own.error else float(own.function(x))
    except BaseException as error:
        own.error = error
        return math.nan


ffi.def_extern(error=math.nan)(call_function)


class Option:
    """One option of a command."""

    def __init__(self, declared: Any) -> None:
        self.declared = declared
        self.name = text_of(declared.name).replace("-", "_")
        self.kind = declared.kind
        self.is_plain_number = self.kind >= lib.JAMPA_OPTION_NUMBERS and not declared.words

    def encode(self, given: Any, argument: Any, alive: list[Any]) -> tuple[int, ...]:
        """Fills in the argument, and returns its shape. `alive` gets what it points to."""
        if self.kind >= lib.JAMPA_OPTION_NUMBERS or (
            self.kind == lib.JAMPA_OPTION_LIST and not isinstance(given, str)
        ):
            return self._encode_numbers(given, argument, alive)
        if self.kind == lib.JAMPA_OPTION_FUNCTION and callable(given):
            alive += [function := Function(given), handle := ffi.new_handle(function)]
            argument.function, argument.user = lib.call_function, handle
        elif self.declared.sweeps and not isinstance(given, str | Mapping):
            items = np.array(given, object)
            if not all(isinstance(item, str | Mapping) for item in items.flat):
                raise ValueError(
                    f"{self.name} is {given!r}; give text or a dict, or a list of those"
                )
            alive += [texts := [c_text(_spelled(item)) for item in items.flat]]
            alive += [addresses := ffi.new("char *[]", [*texts, ffi.NULL])]
            argument.texts, argument.count = addresses, items.size
            return items.shape
        elif self.kind != lib.JAMPA_OPTION_FLAG or given:
            alive += [text := c_text("" if self.kind == lib.JAMPA_OPTION_DATA else _spelled(given))]
            argument.text = text
        return ()

    def _encode_numbers(self, given: Any, argument: Any, alive: list[Any]) -> tuple[int, ...]:
        if self.declared.words and isinstance(given, str | int):
            argument.value, argument.count = _read(self.declared, str(given)), 1
            return ()
        if self.declared.words:
            items = np.asarray(given, object)
            given = np.reshape([_read(self.declared, str(x)) for x in items.flat], items.shape)
        values = np.asarray(numbers(self.name, given), float, order="C")
        is_list = self.kind == lib.JAMPA_OPTION_LIST
        if is_list and (values.ndim > 1 or not values.size):
            raise ValueError(f"{self.name} has the shape {values.shape}; give one list of numbers")
        alive += [address := pointer("double", values.reshape(-1))]
        argument.values, argument.count = address, values.size
        return () if is_list or self.declared.single else values.shape
