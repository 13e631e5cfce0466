"""One call into the library: its progress, Ctrl-C, and its status as an exception."""

import os
import re
import sys
import threading
import warnings
from typing import Any

from jampa._native import ffi, lib


class AccuracyWarning(UserWarning):
    """A tolerance was missed. The result is still given, with its true error."""


_ERRORS: dict[int, type[BaseException]] = {
    lib.JAMPA_BAD_INPUT: ValueError,
    lib.JAMPA_NO_MEMORY: MemoryError,
    lib.JAMPA_CANCELLED: KeyboardInterrupt,
    lib.JAMPA_FAILED: RuntimeError,
}

_LINE_WIDTH = 72
_REPORT, _CALL = ffi.typeof("jampa_report **"), ffi.typeof("jampa_call *")

# An exception cannot pass through C, so it waits here until the call has returned, as does a
# progress line that has yet to be cleared.
_pending = threading.local()


def keep_exception(_kind: object, error: BaseException, _traceback: object) -> None:
    _pending.error = error


def _is_watched() -> bool:
    stream = sys.stderr
    if stream is None or threading.current_thread() is not threading.main_thread():
        return False
    return type(stream).__module__.startswith("ipykernel") or stream.isatty()


def _draw(line: str) -> None:
    # Notebooks obey a carriage return, but not a terminal's code for clearing the line.
    print(f"\r{line:<{_LINE_WIDTH}}", end="" if line else "\r", file=sys.stderr, flush=True)


def take_progress(_request: Any, line: Any) -> bool:
    """Running any Python here is what lets a signal handler raise, and so cancel the call."""
    if text_of(line) and _is_watched():
        _pending.line = True
        _draw(f"jampa {text_of(line)}")
    return True


ffi.def_extern(error=False, onerror=keep_exception)(take_progress)


def warn(message: str, category: type[Warning]) -> None:
    """Warns at the user's line, however deep in the package we are."""
    outwards, frame = 1, sys._getframe()
    while frame.f_back and frame.f_code.co_filename.startswith(os.path.dirname(__file__) + os.sep):
        outwards, frame = outwards + 1, frame.f_back
    warnings.warn(message, category, stacklevel=outwards)


def text_of(characters: Any) -> str:
    # A message may be cut in the middle of a character.
    return str(ffi.string(characters).decode(errors="replace"))


def _as_keyword(option: re.Match[str]) -> str:
    name, value = option.groups()
    return f"{name}={value if re.fullmatch(r'[-.0-9]+', value) else repr(value)}"


def in_keywords(message: str) -> str:
    """The library names an option as the command line does."""
    start, cue, example = message.partition(", as in --")
    if cue:
        message = f"{start}, as in " + re.sub(r"(--\S+) (\S*[^\s,])", _as_keyword, f"--{example}")
    return re.sub(r"(?<![\w'-])--([a-z][a-z-]*)", lambda name: name[1].replace("-", "_"), message)


def check(status: int, call: Any) -> None:
    if status == lib.JAMPA_INACCURATE:
        warn(in_keywords(text_of(call.message)), AccuracyWarning)
    elif status:
        raise _ERRORS[status](in_keywords(text_of(call.message)))


def run_request(request: Any) -> tuple[int, Any, Any]:
    """The status, the call and the report. It runs without the GIL."""
    found, call, pending = ffi.new(_REPORT), ffi.new(_CALL), vars(_pending)
    try:
        status = lib.jampa_run_command(request, found, call)
    finally:
        report = ffi.gc(found[0], lib.jampa_report_free)
        if pending and pending.pop("line", False):
            _draw("")
    if status and "error" in pending:
        raise pending.pop("error")
    return status, call, report
