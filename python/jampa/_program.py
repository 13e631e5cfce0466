"""The command line's program, which Python needs only to fill a folder with files."""

import os
from typing import Any

import jampa
from jampa._call import in_keywords, text_of


def program() -> str:
    # An editable install has two folders: the sources, and what was built.
    paths = (os.path.join(folder, "bin", "jampa") for folder in jampa.__path__)
    return next(filter(os.path.isfile, paths))


def write_folder(command: Any, options: dict[str, Any], warning: str) -> None:
    """The program writes the files, with gnuplot. `warning` has been given already."""
    import subprocess

    words = [program(), text_of(command.name), "--quiet"]
    words += [f"--{name}={value}" for name, value in options.items() if value and value is not True]
    child = subprocess.run(words, capture_output=True, check=False)
    message = child.stderr.decode(errors="replace").strip().removeprefix("jampa: ")
    if child.returncode and not (warning and message == warning):
        failure = ValueError if child.returncode == 2 else RuntimeError
        raise failure(in_keywords(message) or "the program was stopped")
