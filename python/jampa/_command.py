"""Runs any command: broadcasts its options, makes one call, and wraps the report."""

import math
import os
from functools import cached_property
from typing import Any

import numpy as np

from jampa._arguments import Function, Option, pointer
from jampa._call import check, run_request, text_of
from jampa._dataset import Inputs
from jampa._native import ffi, lib
from jampa._program import write_folder
from jampa._result import Result

_REQUEST = ffi.typeof("jampa_request *")
_USUAL = {"is_broadcast": True, "drawing": lib.JAMPA_MAY_DRAW, "take_progress": lib.take_progress}


class Command:
    def __init__(self, index: int, defaults: tuple[Any, ...], classes: list[type[Result]]) -> None:
        """`classes` has one for each of its layouts."""
        self.declared = lib.jampa_command_at(index)
        self.blank = ffi.new(_REQUEST, _USUAL | {"command": self.declared})[0]
        self.defaults = defaults
        self.classes = {self.declared.layouts[i]: each for i, each in enumerate(classes)}

    @cached_property
    def options(self) -> list[Option]:
        return [Option(lib.jampa_option_at(self.declared, i)) for i in range(len(self.defaults))]

    @cached_property
    def folder(self) -> int | None:
        kinds = [option.kind for option in self.options]
        return kinds.index(lib.JAMPA_OPTION_FOLDER) if lib.JAMPA_OPTION_FOLDER in kinds else None

    def run(self, values: tuple[Any, ...], *data: Any) -> Any:
        """`values` has one for each option, and `data` is X and y."""
        if (at := self.folder) is not None:
            values = (*values[:at], os.fspath(values[at]), *values[at + 1 :])
        request, defaults = ffi.new(_REQUEST, self.blank), self.defaults
        alive: list[Any] = []
        shapes = {}
        for index, value in enumerate(values):
            # An equal value counts as given, since a command may let another default apply.
            if value is None or value is defaults[index]:
                continue
            option, argument = self.options[index], request.arguments[index]
            if option.is_plain_number and type(value) in (float, int):
                argument.value, argument.count = value, 1
            elif own := option.encode(value, argument, alive):
                shapes[index] = own
        shape = self._broadcast(shapes, request, alive) if shapes else ()
        request.rows = math.prod(shape)
        inputs = Inputs(request, data[0], data[1], self._data_options(values)) if data else None
        status, call, report = run_request(request)
        for each in alive:
            if type(each) is Function and each.error:
                raise each.error
        if status:
            check(status, call)
        if at is not None:
            named = {option.name: value for option, value in zip(self.options, values, strict=True)}
            write_folder(self.declared, named, text_of(call.message))
        return self.classes[report.layout](report, shape, inputs.described() if inputs else {})

    def _data_options(self, values: tuple[Any, ...]) -> dict[str, Any]:
        return {
            option.name: value
            for option, value in zip(self.options, values, strict=True)
            if option.kind == lib.JAMPA_OPTION_DATA and value is not None
        }

    def _broadcast(
        self, shapes: dict[int, tuple[int, ...]], request: Any, alive: list[Any]
    ) -> tuple[int, ...]:
        try:
            shape = np.broadcast_shapes(*shapes.values())
        except ValueError:
            listing = ", ".join(f"{self.options[i].name} {own}" for i, own in shapes.items())
            raise ValueError(
                f"these shapes do not broadcast: {listing}; for every combination, give each "
                "option an axis of its own, as in margin[:, None]"
            ) from None
        for index, own in shapes.items():
            if math.prod(own) != math.prod(shape):
                places = np.arange(math.prod(own), dtype=np.uintp).reshape(own)
                alive.append(pointer("size_t", np.broadcast_to(places, shape).flatten()))
                request.arguments[index].places = alive[-1]
        return shape
