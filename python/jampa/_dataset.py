"""Features and labels together, as the calls about a user's data take them."""

from typing import Any

import numpy as np

from jampa._features import Frame, is_frame, matrix
from jampa._labels import number_groups, number_labels
from jampa._native import ffi, lib
from jampa._structs import Array, pointer


class Dataset:
    def __init__(
        self,
        X: Any,
        y: Any,
        *,
        features: Any = None,
        ignore: Any = None,
        classes: Any = None,
        groups: Any = None,
        keep_floats: bool = False,
    ) -> None:
        self.feature_names: list[Any] | None = None
        if is_frame(X):
            frame = Frame(X)
            y = frame.take("y", frame.label_column() if y is None else y)
            groups = None if groups is None else frame.take("groups", groups)
            self.feature_names, self.values = frame.features(features, ignore)
        else:
            self.values = matrix(X, keep_floats)
            if y is None:
                raise ValueError("y is missing; give each row's label")
            if features is not None or ignore is not None:
                raise ValueError("features and ignore name a data frame's columns; index an array")
        self.given_rows = len(self.values)
        self.names, self.classes = number_labels(y, self.given_rows, classes)
        self.groups = None if groups is None else number_groups(groups, self.given_rows)
        self.kept: Array = np.flatnonzero(self.classes >= 0)  # each row's position as it was given
        if len(self.kept) < self.given_rows:
            self.values, self.classes = self.values[self.kept], self.classes[self.kept]
            if self.groups is not None:
                self.groups = np.unique(self.groups[self.kept], return_inverse=True)[1].astype("i4")

    @property
    def is_float(self) -> bool:
        return bool(self.values.dtype == np.float32)

    def view(self) -> Any:
        """The C struct. It is valid for as long as this object lives."""
        struct, number = (
            ("jampa_float_data", "float") if self.is_float else ("jampa_data", "double")
        )
        fields = *self.values.shape, pointer(number, self.values), pointer("int32_t", self.classes)
        return ffi.new(f"{struct} *", fields)

    def name(self, number: int) -> Any:
        return "rest" if number == lib.JAMPA_REST else self.names[number]
