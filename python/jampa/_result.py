"""What every result is: a table with the command's keys, which are also its attributes."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, TypeAlias

import numpy as np
from numpy.typing import NDArray

from jampa._printing import table
from jampa._structs import Array
from jampa._sweep import Sweep

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas import DataFrame

    from jampa._canvas import Canvas

# One value for one row, and otherwise an array with the shape of the broadcast options.
Floats: TypeAlias = float | NDArray[np.float64]
Integers: TypeAlias = int | NDArray[np.integer[Any]]
Bools: TypeAlias = bool | NDArray[np.bool_]
Words: TypeAlias = str | NDArray[np.str_]
Steps: TypeAlias = int | str | NDArray[Any]

Row: TypeAlias = dict[str, Any]


def columns_of(rows: Sequence[Row], keys: Sequence[str]) -> dict[str, Array]:
    """Rows as columns. What a row lacks is unknown: NaN beside floats, and otherwise None."""
    columns = {}
    for key in keys:
        values = [row.get(key) for row in rows]
        kinds = set(map(type, values))
        if kinds <= {float, type(None)}:
            columns[key] = np.array(values, float)
        elif kinds in ({int}, {bool}):
            columns[key] = np.array(values)
        else:
            columns[key] = np.fromiter(values, object, len(values))
    return columns


class Result:
    """Rows with the command's keys.

    `result.key` has the shape of the options, and `result["key"]` is the flat column. Iterating
    gives a dict a row, as the command's JSON does, so `pandas.DataFrame(result)` works.
    """

    # For printing: each estimate's column, and the column of its absolute error.
    _errors: ClassVar[Mapping[str, str]] = {}
    _sampled: ClassVar[tuple[str, ...]] = ()  # the estimates whose errors are standard errors
    _keys: tuple[str, ...] = ()
    _hidden: ClassVar[tuple[str, ...]] = ()  # columns that only printing and plots use

    def __init_subclass__(cls) -> None:
        """Unless a class lists its keys, they are the attributes that it declares."""
        if "_keys" not in vars(cls):
            cls._keys = tuple(name for name in cls.__annotations__ if not name.startswith("_"))

    def __init__(
        self,
        columns: Mapping[str, Array] | Sweep,
        shape: tuple[int, ...] | None,
        keys: Sequence[str] | None = None,
        **attributes: Any,
    ) -> None:
        """With no shape, the last row speaks for the whole, and the attributes are its values."""
        self._columns = columns
        self._shape = shape
        if keys:
            self._keys = tuple(keys)
        if attributes:
            vars(self).update(attributes)

    def __getitem__(self, key: str) -> Array:
        if key not in self._keys and key not in self._hidden:
            raise KeyError(f"{key!r} is not one of the keys: {', '.join(self._keys)}")
        return self._columns[key]

    if not TYPE_CHECKING:  # so that a type checker catches a misspelt key

        def __getattr__(self, name: str) -> Any:
            key = "class" if name == "class_" else name
            if key not in self._keys:
                raise AttributeError(
                    f"{type(self).__name__} has no {name!r}; its keys are {', '.join(self._keys)}"
                )
            value = self._value(key)
            vars(self)[name] = value
            return value

    def _value(self, key: str) -> Any:
        if self._shape:
            return self._columns[key].reshape(self._shape)
        if isinstance(self._columns, Sweep):
            return self._columns.scalar(key)
        return self._columns[key].item(-1)

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *(key.replace("class", "class_") for key in self._keys)})

    def __len__(self) -> int:
        return len(self[self._keys[-1]])

    def __iter__(self) -> Iterator[Row]:
        for values in zip(*(self[key].tolist() for key in self._keys), strict=True):
            yield dict(zip(self._keys, values, strict=True))

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_columns": {key: self[key] for key in self._keys + self._hidden}}

    def __repr__(self) -> str:
        return "\n\n".join(
            [table(self.to_dict(), self._shown_errors(), self._sampled), *self._remarks()]
        )

    def _shown_errors(self) -> dict[str, Array]:
        return {key: self[error] for key, error in self._errors.items() if key in self._keys}

    def _remarks(self) -> list[str]:
        return []

    def to_dict(self) -> dict[str, Array]:
        """The flat columns, by key."""
        return {key: self[key] for key in self._keys}

    def to_frame(self) -> "DataFrame":
        """The rows as a pandas data frame."""
        import pandas

        return pandas.DataFrame(self.to_dict())

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draws the result with Matplotlib, on `ax` or in a new figure, and returns the axes."""
        from jampa._canvas import Canvas

        with Canvas(ax) as canvas:
            self._draw(canvas)
        return canvas.ax  # type: ignore[no-any-return]

    def _draw(self, canvas: "Canvas") -> None:
        raise NotImplementedError
