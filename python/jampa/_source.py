"""A user's arrays, tensors and data frames as the named, typed arrays that the library takes.

Nothing here imports the package that made them, or decides what a column is for.
"""

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from jampa._arguments import Array, c_text, pointer
from jampa._native import ffi, lib

_TYPES = {
    np.dtype(name): getattr(lib, f"JAMPA_TYPE_{name.upper()}")
    for kind, sizes in (
        ("float", (16, 32, 64)),
        ("int", (8, 16, 32, 64)),
        ("uint", (8, 16, 32, 64)),
    )
    for name in (f"{kind}{size}" for size in sizes)
}
_SPARSE = {"csr": lib.JAMPA_STORAGE_CSR, "csc": lib.JAMPA_STORAGE_CSC}


def column_names(data: Any) -> list[Any] | None:
    """Of a pandas, Polars or Arrow table, or a record array; None for anything else."""
    for names in (
        getattr(data, "column_names", None) if not hasattr(data, "iloc") else None,
        getattr(data, "columns", None) if getattr(data, "ndim", 2) == 2 else None,
        data.dtype.names if isinstance(data, np.ndarray) else None,
    ):
        if names is not None:
            return list(names)
    return None


def column_at(table: Any, names: Sequence[Any], place: int) -> Any:
    return table.iloc[:, place] if hasattr(table, "iloc") else table[names[place]]


def _is_tensor(data: Any) -> bool:
    return hasattr(type(data), "detach")


def as_array(data: Any) -> Array:
    """The user's own memory, where that is possible. What is masked becomes NaN or None."""
    if hasattr(data, "toarray"):
        data = data.toarray()
    elif _is_tensor(data):
        data = data.detach().cpu()
        data = data.to_dense() if "sparse" in str(data.layout) else data
        data = (data.float() if "bfloat" in str(data.dtype) else data).numpy()
    elif isinstance(data, list | tuple) and data and _is_tensor(data[0]):
        data = [as_array(item) for item in data]
    elif hasattr(data, "__dlpack__") and not hasattr(data, "__array__"):
        data = np.from_dlpack(data)
    values: Array = np.asarray(data)
    if values.dtype.kind in "SU" and isinstance(data, list | tuple):
        return np.asarray(data, object)  # NumPy has turned any NaN into the text "nan"
    if isinstance(data, np.ndarray) and np.any(mask := getattr(data, "mask", False)):
        return np.where(mask, np.nan if values.dtype.kind in "biuf" else None, values)  # type: ignore[arg-type]
    return values.astype(np.float32) if values.dtype.name == "bfloat16" else values


def _is_missing(item: Any) -> bool:
    try:
        return item is None or bool(item != item)
    except TypeError:  # pandas.NA has no truth value
        return True


def spelling(item: Any) -> bytes:
    """A label or a column's name, as a text file would hold it."""
    if not isinstance(item, bytes):
        item = ("" if _is_missing(item) else str(item)).encode(errors="backslashreplace")
    return bytes(item).replace(b"\0", b" ")


def _as_numbers(values: Array) -> Array | None:
    """Objects that are all floats or missing."""
    if not all(isinstance(item, float | np.floating) or _is_missing(item) for item in values.flat):
        return None
    floats = [math.nan if _is_missing(item) else item for item in values.flat]
    return np.array(floats, float).reshape(values.shape)


def _numbered(values: Array) -> tuple[Array, list[Any]]:
    """Each element's place among the distinct ones, and those."""
    if values.dtype.kind in "mM":
        values = np.where(np.isnat(values), "", values.astype(str))
    items = values.ravel().tolist()
    places = dict(zip(dict.fromkeys(items), itertools.count()))
    indices = np.fromiter(map(places.__getitem__, items), np.int32, len(items))
    return indices.reshape(values.shape), list(places)


class Source:
    """The C struct, with everything that it points to."""

    def __init__(self, name: str | None, kind: int, count: int) -> None:
        self._alive: list[Any] = []
        self.arrays = ffi.new("jampa_array[]", count)
        title = ffi.NULL if name is None else self._keep(c_text(name))
        self.struct = ffi.new("jampa_source *", (title, kind, count, self.arrays))

    def _keep(self, thing: Any) -> Any:
        self._alive.append(thing)
        return thing

    def name(self, array: Any, name: Any) -> None:
        array.name = self._keep(ffi.new("char[]", spelling(name)))

    def put_numbers(self, array: Any, values: Array) -> None:
        if values.dtype not in _TYPES or any(step % values.itemsize for step in values.strides):
            native = values.dtype.newbyteorder("=")
            values = values.astype(native if native in _TYPES else float)
        if values.ndim > lib.JAMPA_MAX_AXES:
            values = values.reshape(len(values), -1)
        array.type, array.rank = _TYPES[values.dtype], values.ndim
        array.shape = values.shape
        array.strides = [step // values.itemsize for step in values.strides]
        array.values = ffi.cast("void *", self._keep(values).__array_interface__["data"][0])

    def _put_words(self, array: Any, indices: Array, distinct: Sequence[Any]) -> None:
        block = np.frombuffer(b"".join(spelling(item) + b"\0" for item in distinct), np.uint8)
        starts = np.append(0, np.flatnonzero(block == 0) + 1)[:-1] + self._keep(block).ctypes.data
        array.words = self._keep(pointer("char *", starts.astype(np.uintp)))
        array.word_count, array.is_text = len(distinct), True
        self.put_numbers(array, indices)

    def put_values(self, array: Any, given: Any) -> None:
        """Numbers, or else text. Categories are text, even if they are numbers."""
        try:
            self._put_values(array, given)
        except (TypeError, ValueError):
            array.fault = self._keep(c_text("holds lists or arrays; stack them into a matrix"))
            array.rank, array.shape = 1, [len(given)]

    def _put_values(self, array: Any, given: Any) -> None:
        kind = str(getattr(given, "dtype", ""))
        if hasattr(given, "factorize") and kind.startswith(("category", "str")):  # pandas
            indices, distinct = given.factorize()
            self._put_words(array, indices, distinct.tolist())
            return
        values = as_array(given)
        if values.dtype.kind == "c":
            array.fault = self._keep(c_text("is complex; give real numbers"))
            array.rank, array.shape = 1, [values.size]
        elif values.dtype.kind in "iuf":
            self.put_numbers(array, values)
        elif values.dtype.kind == "b" and values.squeeze().ndim > 1:
            self.put_numbers(array, values.view(np.uint8))
        elif values.dtype.kind == "b":
            self._put_words(array, values.view(np.uint8), (False, True))
        elif values.dtype.kind == "O" and (floats := _as_numbers(values)) is not None:
            self.put_numbers(array, floats)
        else:
            self._put_words(array, *_numbered(values))

    def put_matrix(self, array: Any, given: Any, name: str) -> None:
        if hasattr(given, "tocsr") and given.ndim == 2:
            given = given if getattr(given, "format", None) in _SPARSE else given.tocsr()
            array.storage, array.rank, array.shape = _SPARSE[given.format], 2, given.shape
            self.put_parts(array, [given.data, given.indices, given.indptr], name)
            return
        try:
            values = as_array(given)
            if values.dtype.kind == "O":
                values = values.astype(float) if (own := _as_numbers(values)) is None else own
        except (TypeError, ValueError) as error:
            raise ValueError(f"{name} must be numbers, in a rectangular array: {error}") from None
        if values.dtype.kind not in "biuf":
            kind = "text" if values.dtype.kind in "SUT" else values.dtype.name
            raise ValueError(f"{name} must be real numbers, not {kind}")
        # Further axes are flattened in C's order, however they lie in memory.
        values = np.ascontiguousarray(values) if values.ndim > 2 else values
        self.put_numbers(array, values.view(np.uint8) if values.dtype.kind == "b" else values)

    def put_parts(self, array: Any, parts: Sequence[Any], name: str) -> None:
        own = array.parts = self._keep(ffi.new("jampa_array[]", len(parts)))
        for place, part in enumerate(parts):
            self.put_matrix(own[place], as_array(part), name)


def _blocks(table: Any, names: Sequence[Any]) -> Iterator[Any]:
    """Each column. pandas is far quicker at giving many of one type together."""
    types = table.dtypes.tolist() if hasattr(table, "iloc") else [None] * len(names)
    start = 0
    for own, run in itertools.groupby(types, lambda own: own in _TYPES and own.name):
        places = range(start, start := start + len(list(run)))
        if own:
            yield from table.iloc[:, places.start : places.stop].to_numpy().T
        else:
            yield from (column_at(table, names, place) for place in places)


def table_source(table: Any, names: Sequence[Any]) -> Source:
    source = Source(None, lib.JAMPA_SOURCE_TABLE, len(names))
    for array, name, column in zip(source.arrays, names, _blocks(table, names), strict=True):
        source.name(array, name)
        if type(column) is np.ndarray and column.dtype in _TYPES:
            source.put_numbers(array, column)
        else:
            source.put_values(array, column)
    return source


def matrix_source(X: Any, is_classes: bool) -> Source:
    source = Source(None, lib.JAMPA_SOURCE_ARRAYS, 1)
    array = source.arrays[0]
    source.name(array, "X")
    if is_classes:
        array.storage, array.rank, array.shape = lib.JAMPA_STORAGE_COLUMNS_LIST, 1, [len(X)]
        source.put_parts(array, X, "each class")
    else:
        source.put_matrix(array, X, "X")
    return source


def values_source(given: Any, title: str) -> Source:
    source = Source(title, lib.JAMPA_SOURCE_ARRAYS, 1)
    source.name(source.arrays[0], getattr(given, "name", None) or title)
    source.put_values(source.arrays[0], given)
    return source
