"""Writes the package's functions and result classes, from the library's own declarations.

Usage: declare.py EXTENSION OUTPUT.py
"""

import importlib.util
import itertools
import re
import sys
import textwrap
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

spec: Any = importlib.util.spec_from_file_location("jampa._native", sys.argv[1])
native = importlib.util.module_from_spec(spec)
ffi, lib = native.ffi, native.lib

HEAD = '''"""One function a command. The build writes this file from the library's declarations."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import Any, Literal, overload

from jampa._arguments import Array, ArrayLike
from jampa._command import Command
from jampa._result import Bools, Floats, Integers, Result, Words
'''

DATA_HELP = "an array or a data frame, with a row a sample"
LAYERS_HELP = (
    "; or with no y, a list of (features × points) arrays, one a class. A dict of either holds "
    "several layers, by name"
)
LABELS_HELP = "each row's label, of any type; or in a data frame, a column's name"

# By jampa_content, and by jampa_option_kind.
COLUMN_TYPES = ["Floats", "Integers", "Bools", "Words", "Any", "Any"]
OPTION_TYPES = {
    lib.JAMPA_OPTION_FLAG: "bool",
    lib.JAMPA_OPTION_FUNCTION: "str | Callable[[float], float] | None",
    lib.JAMPA_OPTION_FOLDER: "str | os.PathLike[str]",
}


def text(characters: Any) -> str:
    return str(ffi.string(characters).decode()) if characters else ""


def name_of(declared: Any) -> str:
    return text(declared).replace("-", "_")


def listed(at: Callable[[int], Any]) -> Iterator[Any]:
    return itertools.takewhile(bool, map(at, itertools.count()))


def columns(first: Any) -> Iterator[Any]:
    return listed(lambda index: first and first[index].key and first + index)


def docstring(*paragraphs: str, heading: str, entries: dict[str, str]) -> str:
    lines = [textwrap.fill(paragraph, 92) + "\n" for paragraph in paragraphs] + [f"{heading}:"]
    for name, meaning in entries.items():
        entry = f"{name}: {meaning}."
        lines.append(textwrap.fill(entry, 92, initial_indent=" " * 4, subsequent_indent=" " * 8))
    body = re.sub(r"--([a-z-]+)", lambda found: found[1].replace("-", "_"), "\n".join(lines))
    return textwrap.indent('"""' + body.replace("\\", "\\\\") + '\n"""', " " * 4)


def default_of(option: Any) -> Any:
    numeral = lib.jampa_option_default(option)  # a field does not keep its struct alive
    fallback = text(numeral.text)
    if option.kind == lib.JAMPA_OPTION_FLAG:
        return False
    if option.kind >= lib.JAMPA_OPTION_NUMBERS and re.match(r"-?\d", fallback):
        return int(fallback) if fallback.lstrip("-").isdigit() else float(fallback)
    return fallback or None


def parameter(option: Any, is_required: bool) -> str:
    default = default_of(option)
    kind = OPTION_TYPES.get(option.kind, "ArrayLike")
    if option.single and not option.words:
        kind = "int" if option.kind == lib.JAMPA_OPTION_INTEGERS else "float"
        kind += " | None" * (default is None)
    return f"{name_of(option.name)}: {kind}" + ("" if is_required else f" = {default!r}")


def result_class(name: str, layouts: list[tuple[Any, Any]]) -> str:
    types, meanings = {}, {}
    for _, layout in layouts:
        for column in columns(layout.columns):
            key = text(column.key) + "_" * (text(column.key) == "class")
            is_flat = layout.listing and not column.constant
            types[key] = (
                "Array" if is_flat else "Any" if layout.parts else COLUMN_TYPES[column.holds]
            )
            meanings[key] = text(column.help)
        for kind, group in ((name, layout.parts), ("Any", layout.extras)):
            for column in columns(group):
                types[text(column.key)], meanings[text(column.key)] = kind, text(column.help)
        if layout.remarks:
            types[text(layout.remarks)], meanings[text(layout.remarks)] = "str", "in plain words"
    makers = " or ".join(dict.fromkeys(f"`{name_of(command.name)}`" for command, _ in layouts))
    doc = docstring(f"A result of {makers}.", heading="Attributes", entries=meanings)
    fields = "".join(f"\n    {key}: {kind}" for key, kind in types.items())
    return f"class {name}(Result):\n{doc}\n{fields}"


def overloads(name: str, first: list[str], layouts: list[Any], options: dict[str, Any]) -> str:
    """So that a type checker knows the class that an option selects."""
    lines = []
    for layout in sorted(layouts, key=lambda layout: not layout.option):
        selector = name_of(layout.option)
        words = [*first, "**options: Any"]
        if selector and not any(word.startswith(f"{selector}:") for word in first):
            is_flag = options[selector].kind == lib.JAMPA_OPTION_FLAG
            words[-1:-1] = ["*", f"{selector}: {'Literal[True]' if is_flag else 'ArrayLike'}"]
        lines += ["@overload", f"def {name}({', '.join(words)}) -> {text(layout.name)}: ..."]
    return "\n".join(lines) + "\n"


def function(index: int, command: Any) -> str:
    name, layouts = name_of(command.name), list(listed(command.layouts.__getitem__))
    every = {name_of(o.name): o for o in listed(lambda i: lib.jampa_option_at(command, i))}
    options = {
        key: option
        for key, option in every.items()
        if option.kind != lib.JAMPA_OPTION_FILE and not option.files_only and key != "labels"
    }
    positional = text(command.positional).split()
    # Python wants a default after one with a default. The library then asks for the value.
    required = list(itertools.takewhile(lambda key: options[key].required, positional))
    first = [parameter(options[key], key in required) for key in positional]
    meanings = {key: text(option.help) for key, option in options.items()}
    if command.inputs:
        first = ["X: ArrayLike", "y: ArrayLike = None", *first]
        of_data = DATA_HELP + LAYERS_HELP * (command.inputs == lib.JAMPA_SOME_DATASETS)
        meanings = {"X": of_data, "y": LABELS_HELP} | meanings
    rest = [
        parameter(each, each.required) for key, each in options.items() if key not in positional
    ]
    classes = list(dict.fromkeys(text(layout.name) for layout in layouts))
    swept = [
        f"`{key}`"
        for key, option in options.items()
        if option.sweeps or (option.kind >= lib.JAMPA_OPTION_NUMBERS and not option.single)
    ]
    summary = text(command.summary)
    paragraphs = [f"{summary[0].upper()}{summary[1:]}.", *text(command.description).split("\n")]
    paragraphs += [f"These take arrays, which broadcast: {', '.join(swept)}."] * bool(swept)
    values = ", ".join(key if key in options else "None" for key in every)
    defaults = tuple(default_of(option) for option in every.values())
    return (
        f"_{name} = Command({index}, {defaults!r}, [{', '.join(text(x.name) for x in layouts)}])\n"
        + (overloads(name, first, layouts, options) if len(classes) > 1 else "")
        + f"def {name}({', '.join([*first, '*', *rest])}) -> {' | '.join(classes)}:\n"
        + docstring(*paragraphs, heading="Args", entries=meanings)
        + f"\n    return _{name}.run(({values}){', X, y' * bool(command.inputs)})"
    )


def main() -> None:
    commands = list(listed(lib.jampa_command_at))
    classes: dict[str, list[tuple[Any, Any]]] = {}
    for command in commands:
        for layout in listed(command.layouts.__getitem__):
            classes.setdefault(text(layout.name), []).append((command, layout))
    parts = [
        '# mypy: disable-error-code="misc, overload-overlap, no-any-return"\n' + HEAD,
        f"__all__ = {sorted([*classes, *(name_of(command.name) for command in commands)])}",
        *itertools.starmap(result_class, classes.items()),
        *itertools.starmap(function, enumerate(commands)),
    ]
    Path(sys.argv[2]).write_text("\n\n\n".join(parts) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
