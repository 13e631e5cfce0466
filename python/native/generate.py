"""Writes the extension's C source from the headers themselves, so that nothing mirrors them.

Usage: generate.py OUTPUT.c COMPILER INCLUDE_FOLDER
"""

import re
import subprocess
import sys
from pathlib import Path

import cffi

HEADER = "jampa/jampa.h"
BESIDES = """
void free(void *);
extern "Python" bool take_progress(const jampa_request *, const char *);
extern "Python" double call_function(double, void *);
extern "Python" jampa_status load_input(
    const jampa_request *, size_t, const jampa_dataset_options *, jampa_dataset *, jampa_call *);
extern "Python" jampa_status open_source(
    const jampa_loader *, const char *, jampa_source **, jampa_call *);
extern "Python" void unload_input(jampa_dataset *);
"""


def declarations(compiler: str, folder: str) -> str:
    """The preprocessed header, less what came from the system's headers."""
    words = [compiler, "-E", "-std=c17", "-D__attribute__(x)=", f"-I{folder}", f"{folder}/{HEADER}"]
    parts = re.split(r'^# \d+ "(.*)".*$', subprocess.check_output(words, text=True), flags=re.M)
    sources, texts = parts[1::2], parts[2::2]
    pairs = zip(sources, texts, strict=True)
    return "".join(text for source, text in pairs if source.startswith(f"{folder}/"))


def without_unused(text: str) -> str:
    """Binding only the functions that the package names keeps the extension quick to build."""
    sources = "".join(path.read_text("utf-8") for path in Path(__file__).parents[1].glob("*/*.py"))
    used = set(re.findall(r"lib\.(\w+)", sources))
    function = r"[^;{}]*\b(jampa_\w+)\([^;]*;"
    return re.sub(function, lambda found: found[0] * (found[1] in used), text)


def main() -> None:
    output, compiler, folder = sys.argv[1:]
    builder = cffi.FFI()
    builder.cdef(without_unused(declarations(compiler, folder)) + BESIDES)
    builder.set_source("jampa._native", f"#include <{HEADER}>", compiler_verbose=False)
    builder.emit_c_code(output)
    Path(output).touch()  # cffi leaves an unchanged file as it is


if __name__ == "__main__":
    main()
