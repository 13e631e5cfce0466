"""Hands a call's data to the library, which decides what each column is for."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from jampa._arguments import c_text
from jampa._call import check, keep_exception, text_of, warn
from jampa._native import ffi, lib
from jampa._sheet import legible
from jampa._source import (
    as_array,
    column_at,
    column_names,
    matrix_source,
    spelling,
    table_source,
    values_source,
)

_MAIN = "<X>"


def _was_made_afresh(index: Any, other: Any) -> bool:
    """As when X is rebuilt after scaling. A count beside itself shifted is a slip instead."""
    rows = len(index)
    first, *_ = listed = list(other)
    is_shifted = first in range(rows) and listed == [first + step for step in range(rows)]
    return list(index) == list(range(rows)) and not is_shifted


def _check_same_index(frame: Any, what: str, given: Any) -> None:
    ours: Any = getattr(frame, "index", None)
    theirs: Any = getattr(given, "index", None)
    is_indexed = hasattr(ours, "equals") and hasattr(theirs, "equals")
    if not is_indexed or len(ours) != len(theirs) or ours.equals(theirs):
        return
    by_position = f"give {what}.to_numpy() to match rows by position"
    if set(ours) == set(theirs):
        raise ValueError(
            f"X and {what} have one index in two orders; {by_position}, "
            f"or {what}.loc[X.index] to match them by index"
        )
    if not _was_made_afresh(ours, theirs) and not _was_made_afresh(theirs, ours):
        raise ValueError(f"X and {what} have different indices; {by_position}")


def _as_csv(items: Any) -> str:
    words = (spelling(item).decode(errors="backslashreplace") for item in items)
    return ",".join('"' + word.replace('"', '""') + '"' for word in words)


class DataSet:
    """One data set's sources, by the names that its options use."""

    def __init__(self, X: Any, given: dict[str, Any]) -> None:
        if isinstance(X, str) or hasattr(X, "__fspath__"):
            raise TypeError(
                "X must be an array or a data frame; read the file with NumPy or pandas"
            )
        self.X, self.y, self.columns = X, given.get("labels"), column_names(X)
        self.is_classes = self.y is None and isinstance(X, list | tuple) and bool(X)
        self.is_classes = self.is_classes and as_array(X[0]).ndim > 1
        names = self.columns
        main = matrix_source(X, self.is_classes) if names is None else table_source(X, names)
        self.sources = {_MAIN: main}
        self.texts = {name: c_text(self._spell(name, value)) for name, value in given.items()}

    def _spell(self, option: str, given: Any) -> str:
        if isinstance(given, str):
            return given
        if self.columns is not None and self._is_column(given):
            return str(given)
        if option in ("labels", "groups"):
            return self._add("y" if option == "labels" else option, given)
        if option == "confounds" and (names := column_names(given)) is not None:
            columns = [column_at(given, names, place) for place in range(len(names))]
            return _as_csv(self._add(repr(n), c) for n, c in zip(names, columns, strict=True))
        if option == "confounds" and not (
            isinstance(given, list | tuple) and all(map(self._is_column, given))
        ):
            return self._add(option, given)
        return self._spell_list(option, given)

    def _spell_list(self, option: str, given: Any) -> str:
        items = list(given) if np.iterable(given) else [given]
        if not items and option == "classes":
            raise ValueError("classes is empty; name two or more")
        if self.columns is None and option != "classes":
            count = int(np.prod(np.shape(self.X)[1:]))
            items = np.flatnonzero(items).tolist() if np.asarray(items).dtype == bool else items
            items = [
                x if isinstance(x, str) else f"column {x + 1 + count * (x < 0)}" for x in items
            ]
        return _as_csv(items)

    def _is_column(self, name: Any) -> bool:
        if isinstance(name, tuple):
            return name in (self.columns or ())
        return isinstance(name, str | int | np.integer)

    def _add(self, title: str, given: Any) -> str:
        _check_same_index(self.X, title, given)
        key = f"<values {len(self.sources)}>"
        self.sources[key] = values_source(given, title)
        return key

    def open(self, options: Any, data: Any, call: Any) -> int:
        own = ffi.new("jampa_dataset_options *", options[0])
        for name, text in self.texts.items():
            setattr(own, name, text if text[0] != b"\0" else ffi.NULL)
        handle = ffi.new_handle(self)
        loader = ffi.new("jampa_loader *", {"open": lib.open_source, "user": handle})
        loader.keywords = True
        return int(lib.jampa_dataset_open(loader, _MAIN.encode(), own, data, call))

    def own_labels(self, data: Any) -> dict[str, Any]:
        """A label that is not text comes back as it was given."""
        names = [text_of(name) for name in data.classes.names[0 : data.classes.count]]
        y = self.y
        if self.columns is not None and (y is None or self._is_column(y)):
            place = [str(name).strip() for name in self.columns]
            name = text_of(data.label_name) if data.label_name else None
            y = column_at(self.X, self.columns, place.index(name)) if name in place else ()
        is_series = hasattr(y, "iloc") and getattr(y, "ndim", 0) == 1
        values: Any = y if is_series else as_array(y)
        if self.is_classes or values.size > data.source_row_count:  # numbered by their places
            places = column_names(y) or range(len(self.X) if self.is_classes else values.size)
            return {name: places[int(name)] for name in names if name.isdigit()}
        classes = np.frombuffer(ffi.buffer(data.classes.of_row, 4 * data.rows), np.int32)
        some_row = np.empty(len(names), int)
        some_row[classes] = np.arange(data.rows)
        rows = [data.source_rows[row] for row in some_row.tolist()]
        found = as_array(values.take(rows)).tolist() if values.size else names
        pairs = zip(names, found, strict=True)
        return {name: own for name, own in pairs if name != "rest" and not isinstance(own, str)}


class Inputs:
    """A call's data sets, each made when the command asks for it."""

    def __init__(self, request: Any, X: Any, y: Any, options: dict[str, Any]) -> None:
        self.is_several = isinstance(X, Mapping)
        self.given = list(X.items()) if self.is_several else [(None, X)]
        self.options = options | ({} if y is None else {"labels": y})
        self.labels = {str(name): name for name, _ in self.given if self.is_several}
        self.feature_names: list[Any] | None = None
        self.used: dict[str, bool] = {}  # each line, and whether it tells of something left out
        names = [c_text(str(name)) for name, _ in self.given]
        self._alive = names, ffi.new("char *[]", names), ffi.new_handle(self)
        request.input_count, request.user = len(names), self._alive[2]
        request.input_names = self._alive[1] if self.is_several else ffi.NULL
        request.load, request.unload = lib.load_input, lib.unload_input

    def _options_of(self, name: Any) -> dict[str, Any]:
        """A dict gives each data set its own labels, groups or confounds."""
        for option, value in self.options.items():
            if isinstance(value, Mapping) and name not in value:
                raise ValueError(f"the {option} are a dict, so it needs the key of each layer of X")
        return {
            key: own[name] if isinstance(own, Mapping) else own for key, own in self.options.items()
        }

    def load(self, index: int, options: Any, data: Any, call: Any) -> None:
        name, X = self.given[index]
        prefix = f"{legible(name)}: " if self.is_several else ""
        try:
            data_set = DataSet(X, self._options_of(name))
            check(data_set.open(options, data, call), call)
        except ValueError as error:
            raise ValueError(f"{prefix}{error}") from None
        _open_sets[data.holdings] = data_set
        self.labels |= data_set.own_labels(data)
        self.used[prefix + text_of(data.used)] = data.left_out
        if data_set.columns is not None:
            self.feature_names = [
                data_set.columns[j] for j in data.source_columns[0 : data.columns]
            ]

    def described(self) -> dict[str, Any]:
        """What the result needs to know, once the run is over."""
        del self._alive  # the handle refers to this object, and would keep the data
        for line, tells_of_loss in self.used.items():
            if tells_of_loss:
                warn(line, UserWarning)
        attributes = {"feature_names": self.feature_names, "used": "\n".join(self.used)}
        return {"labels": self.labels, "is_several": self.is_several, "attributes": attributes}


# The library may use a data set's memory until it is unloaded.
_open_sets: dict[Any, DataSet] = {}


def open_source(loader: Any, name: Any, source: Any, _call: Any) -> int:
    found = ffi.from_handle(loader.user).sources.get(text_of(name))
    source[0] = found.struct if found else ffi.NULL
    return int(lib.JAMPA_OK)


def load_input(request: Any, index: int, options: Any, data: Any, call: Any) -> int:
    ffi.from_handle(request.user).load(index, options, data, call)
    return int(lib.JAMPA_OK)


def unload_input(data: Any) -> None:
    data_set = _open_sets.pop(data.holdings, None)
    lib.jampa_dataset_free(data)
    del data_set


for _callback in (open_source, load_input):
    ffi.def_extern(error=lib.JAMPA_BAD_INPUT, onerror=keep_exception)(_callback)
ffi.def_extern()(unload_input)
