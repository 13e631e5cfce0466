"""Broadcasts options into an array of C structs, for one threaded call over all of them."""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from jampa._arguments import Field, field
from jampa._call import Call
from jampa._native import ffi, lib
from jampa._structs import Array, column, dtype_of, fields_of, view

_NEVER_NONE = ("margin", "size")  # the library's default would be a wrong answer


class Job:
    """The types and functions that the library names after one of its calls."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.defaults = self.function("defaults")
        self.options = ffi.typeof(f"jampa_{name}_options[]")
        self.results = ffi.typeof(f"jampa_{name}_result[]")

    def function(self, ending: str) -> Any:
        return getattr(lib, f"jampa_{self.name}_{ending}")

    @cached_property
    def fields(self) -> dict[str, Field]:
        return {
            name: field(name, ctype)
            for name, ctype in fields_of(self.options.item).items()
            if ctype.kind in ("primitive", "enum") and ctype.cname != "_Bool"
        }

    def single(self, given: Mapping[str, Any], **fixed: Any) -> Any:
        """One options struct, for a call that takes no arrays. The arguments are as for Sweep."""
        sweep = Sweep(self, given, **fixed)
        if sweep.swept:
            raise ValueError(f"{sweep.swept[0]} takes one value here, not an array")
        return sweep.options


def _allocate(ctype: Any, count: int) -> Any:
    # NumPy asks for huge pages, which spares a large sweep most of its page faults.
    return ffi.from_buffer(ctype, np.empty(count * ffi.sizeof(ctype.item), np.uint8))


class Sweep:
    """A job's rows. `sweep[key]` is a column of the results, or else of the options."""

    def __init__(self, job: Job, given: Mapping[str, Any], **fixed: Any) -> None:
        """Options that are None keep the library's defaults. `fixed` ones are C values already."""
        self.job = job
        self.shape: tuple[int, ...] = ()
        self.options = ffi.new(job.options, [job.defaults()])
        self.results: Any = None
        self.added: dict[str, Array] = {}  # columns that the structs lack
        self._alive = fixed
        first, fields, arrays = self.options[0], job.fields, {}
        for name, value in fixed.items():
            if type(value) is np.ndarray:
                arrays[name] = value
            elif value is not None:
                setattr(first, name, value)
        for name, value in given.items():
            if value is not None or name in _NEVER_NONE:
                value = fields[name].encode(value)
                if type(value) is np.ndarray:
                    arrays[name] = value
                else:
                    setattr(first, name, value)
        self.swept = list(arrays)
        if arrays:
            self._broadcast(arrays)

    def _broadcast(self, arrays: dict[str, Array]) -> None:
        try:
            self.shape = np.broadcast_shapes(*(array.shape for array in arrays.values()))
        except ValueError:
            shapes = ", ".join(f"{name} {array.shape}" for name, array in arrays.items())
            raise ValueError(
                f"these shapes do not broadcast: {shapes}; for every combination, give each "
                "option an axis of its own, as in margin[:, None]"
            ) from None
        whole = np.dtype((np.void, dtype_of(self.job.options.item).itemsize))
        first = view(self.options).view(whole)
        self.options = _allocate(self.job.options, math.prod(self.shape))
        rows = view(self.options)
        rows.view(whole)[:] = first
        for name, array in arrays.items():
            rows.reshape(self.shape)[name] = array

    def run(self, threads: int | None, quiet: bool) -> "Sweep":
        count = len(self.options)
        self.results = (_allocate if self.shape else ffi.new)(self.job.results, count)
        Call(threads, quiet)(self.job.function("sweep"), count, self.options, self.results)
        return self

    def __getitem__(self, key: str) -> Array:
        if key in self.added:
            return self.added[key]
        if key.startswith("given_"):  # an option that shares its name with a result
            return column(self.options, key.removeprefix("given_"))
        is_result = self.results is not None and key in fields_of(self.job.results.item)
        return column(self.results if is_result else self.options, key)

    def scalar(self, key: str) -> Any:
        """The one row's value. Going through NumPy would cost a float more than its computing."""
        value = getattr(self.results[0], key, None)
        return value if type(value) is float else self[key].item()

    def spread(self, keys: Sequence[str], counts: Array | int) -> dict[str, Array]:
        """Columns for a table in which each row of the sweep has several."""
        return {key: np.repeat(self[key], counts) for key in keys}

    def shaped(self, values: Array) -> Any:
        """A column in the shape of the options."""
        return values.reshape(self.shape) if self.shape else values.item()
