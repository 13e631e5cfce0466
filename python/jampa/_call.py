"""One call into the library: its threads, its progress, Ctrl-C, and its status as an exception."""

import os
import sys
import threading
import warnings
from typing import Any

from jampa._arguments import field
from jampa._native import ffi, lib
from jampa._structs import text_of


class AccuracyWarning(UserWarning):
    """A tolerance was missed. The result is still given, with its true error."""


_ERRORS: dict[int, type[BaseException]] = {
    lib.JAMPA_BAD_INPUT: ValueError,
    lib.JAMPA_NO_MEMORY: MemoryError,
    lib.JAMPA_CANCELLED: KeyboardInterrupt,
    lib.JAMPA_FAILED: RuntimeError,
}

_FIRST_REPORT_SECONDS = 1.0
_ENOUGH_TO_FORECAST = 0.02
_BAR_WIDTH = 30
_LINE_WIDTH = 72

_WATCH = ffi.typeof("watch *")
_THREADS = field("threads")

# An exception cannot pass through C, so it waits here until the call has returned.
_interruption = threading.local()


def _keep_exception(_kind: object, error: BaseException, _traceback: object) -> None:
    _interruption.error = error


def _is_watched() -> bool:
    stream = sys.stderr
    if stream is None or threading.current_thread() is not threading.main_thread():
        return False
    return type(stream).__module__.startswith("ipykernel") or stream.isatty()


def _draw(line: str) -> None:
    # Notebooks obey a carriage return, but not a terminal's code for clearing the line.
    print(f"\r{line:<{_LINE_WIDTH}}", end="" if line else "\r", file=sys.stderr, flush=True)


def on_progress(watch: Any, fraction: float, seconds: float) -> bool:
    """Running any Python here is what lets a signal handler raise, and so cancel the call."""
    if seconds >= _FIRST_REPORT_SECONDS and not watch.quiet and _is_watched():
        done = min(max(fraction, 0.0), 1.0)
        line = f"jampa [{'=' * int(done * _BAR_WIDTH):<{_BAR_WIDTH}}] {done:4.0%}  {seconds:.0f} s"
        if done > _ENOUGH_TO_FORECAST:
            line += f", about {seconds * (1 - done) / done + 0.5:.0f} s left"
        watch.on_screen = True
        _draw(line)
    return True


ffi.def_extern(error=False, onerror=_keep_exception)(on_progress)


def warn(message: str, category: type[Warning]) -> None:
    """Warns at the user's line, however deep in the package we are."""
    level, frame = 1, sys._getframe()
    while frame.f_back and frame.f_code.co_filename.startswith(os.path.dirname(__file__) + os.sep):
        level, frame = level + 1, frame.f_back
    warnings.warn(message, category, stacklevel=level)


class Call:
    """Runs library functions, without the GIL. `parts` of them share one progress bar."""

    def __init__(self, threads: int | None = None, quiet: bool = False, parts: int = 1) -> None:
        self._watch = ffi.new(_WATCH)
        count = 0 if threads is None else _THREADS.single(threads)
        lib.watch_begin(self._watch, lib.on_progress, count, bool(quiet))
        if parts > 1:
            self._watch.share = 1 / parts

    def __call__(self, function: Any, *arguments: Any) -> None:
        watch = self._watch
        try:
            status = function(*arguments, ffi.addressof(watch, "call"))
        finally:
            if watch.on_screen:
                watch.on_screen = False
                _draw("")
        if not watch.listener:
            raise vars(_interruption).pop("error", KeyboardInterrupt)
        watch.offset += watch.share
        if status:
            report(status, text_of(watch.call.message))


def report(status: int, message: str) -> None:
    if status != lib.JAMPA_INACCURATE:
        raise _ERRORS[status](message)
    warn(message, AccuracyWarning)
