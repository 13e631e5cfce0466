"""The library's structs and enums as NumPy sees them, worked out from the compiled types."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jampa._native import ffi, lib

Array = NDArray[Any]

_PLAIN = {"double": "f8", "float": "f4", "_Bool": "?", "size_t": "P"}


def text_of(characters: Any) -> str:
    # A message may be cut in the middle of a character.
    return str(ffi.string(characters).decode(errors="replace"))


@cache
def dtype_of(ctype: Any) -> np.dtype[Any]:
    if ctype.kind == "struct":
        return np.dtype(
            {
                "names": [name for name, _ in ctype.fields],
                "formats": [dtype_of(field.type) for _, field in ctype.fields],
                "offsets": [field.offset for _, field in ctype.fields],
                "itemsize": ffi.sizeof(ctype),
            }
        )
    if ctype.kind == "array":
        is_text = ctype.item.cname == "char"
        return np.dtype(f"S{ctype.length}" if is_text else (dtype_of(ctype.item), ctype.length))
    kind = "u" if ctype.kind == "pointer" or ctype.cname.startswith("u") else "i"
    return np.dtype(_PLAIN.get(ctype.cname, f"{kind}{ffi.sizeof(ctype)}"))


@cache
def fields_of(ctype: Any) -> dict[str, Any]:
    return {name: field.type for name, field in ctype.fields}


@cache
def names_of(enum: Any) -> list[str]:
    """An enum's words, in the order of their values."""
    name = getattr(lib, enum.cname.removeprefix("enum ") + "_name")
    values = sorted(value for value, word in enum.elements.items() if not word.endswith("_COUNT"))
    return [text_of(name(value)) for value in values]


def view(structs: Any) -> Array:
    """A C array as a NumPy array that shares its memory."""
    return np.frombuffer(ffi.buffer(structs), dtype_of(ffi.typeof(structs).item))


def pointer(ctype: str, array: Array | None) -> Any:
    """A contiguous NumPy array as a C array, which keeps it alive."""
    return ffi.NULL if array is None else ffi.from_buffer(f"{ctype}[]", array)


def column(structs: Any, key: str) -> Array:
    """One field of every struct, with words for enums."""
    ctype = fields_of(ffi.typeof(structs).item)[key]
    values: Array = view(structs)[key]
    if ctype.kind == "enum":
        return np.take(names_of(ctype), values)
    if values.dtype.kind == "S":
        return np.array([value.split(b"\0")[0].decode() for value in values.tolist()], str)
    if key == "steps" and (is_full := values == lib.JAMPA_STEPS_FULL).any():
        values = values.astype(object)
        values[is_full] = "full"
    return values


def record(struct: Any) -> dict[str, Any]:
    """The fields of one struct, with words for enums."""
    return {
        key: names_of(ctype)[getattr(struct, key)] if ctype.kind == "enum" else getattr(struct, key)
        for key, ctype in fields_of(ffi.typeof(struct)).items()
    }
