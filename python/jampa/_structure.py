"""Whether a user's classes are more separable than chance."""

import math
import textwrap
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from jampa._arguments import ArrayLike, field
from jampa._call import Call
from jampa._dataset import Dataset
from jampa._native import ffi, lib
from jampa._printing import legible
from jampa._result import Result, Row, columns_of
from jampa._structs import Array, names_of, pointer, record, text_of, view
from jampa._sweep import Job

if TYPE_CHECKING:
    from jampa._canvas import Canvas

_JOB = Job("structure")
_NULL = ffi.typeof("jampa_null")
_LEVEL = math.log10(0.05)

# A bound or a large-N value is printed to this much.
_SHOWN_LOG10 = 0.005
_SHOWN_MARGIN = 1e-6  # relative


class Structure(Result):
    """A row a null. The attributes are those of the last row, which is the verdict.

    `verdict` says it in plain words. `curves`, if asked for, has a dict for each comparison of
    classes: for each null, margins and the log10 of the chance that it reaches them.
    """

    class_: Any
    against: Any
    margin: float
    null: str
    log10_p: float
    std_error: float
    method: str
    structured: bool

    verdict: str
    curves: list[dict[str, tuple[Array, Array]]] | None

    _keys = ("class", "against", "margin", "null", "log10_p", "std_error", "method", "structured")

    def _shown_errors(self) -> dict[str, Array]:
        of_p = np.where(self["log10_p"] == 0, 0, np.fmax(self["std_error"], _SHOWN_LOG10))
        return {"margin": _SHOWN_MARGIN * abs(self["margin"]), "log10_p": of_p}

    def _remarks(self) -> list[str]:
        return [textwrap.fill(paragraph, 80) for paragraph in self.verdict.split("\n\n")]

    def _draw(self, canvas: "Canvas") -> None:
        if not self.curves:
            self._draw_evidence(canvas)
        elif len(self.curves) == 1:
            self._draw_curves(canvas, self.curves[0])
        else:
            self._draw_classes(canvas, self.curves[:-1])

    def _mark_level(self, canvas: "Canvas") -> None:
        line = canvas.ax.axhline(-_LEVEL, color="black", linestyle=":", linewidth=1)
        canvas.name(line, "p = 0.05")

    def _draw_evidence(self, canvas: "Canvas") -> None:
        from jampa._canvas import groups

        evidence = -self["log10_p"]
        if np.count_nonzero(self["null"] == "verdict") == 1:
            canvas.ax.bar(canvas.categories(self["null"]), evidence)
            canvas.titles("null", "$-\\log_{10} p$")
        else:
            x = canvas.categories(self["class"])
            for name, rows in groups(self, ["null"], np.arange(len(self))):
                marker = "*" if name == "verdict" else "o"
                canvas.line(x[rows], evidence[rows], name, ls="", marker=marker, markersize=7)
            canvas.titles("class, against the rest", "$-\\log_{10} p$")
        # So that the shuffles' 0.02 and a theory's 1e-200 are both in view.
        canvas.ax.set_yscale("symlog", linthresh=1, linscale=0.5)
        top = 2 * max(evidence[np.isfinite(evidence)].max(), 2)
        ticks = [0, *(step * 10**power for power in range(7) for step in (1, 2, 5))]
        canvas.ax.set_yticks(ticks, map(str, ticks))
        canvas.ax.set_ylim(0, top)
        self._mark_level(canvas)

    def _draw_curves(self, canvas: "Canvas", curves: dict[str, tuple[Array, Array]]) -> None:
        for null, (margins, log10_p) in curves.items():
            style = {"marker": "o", "linestyle": ""} if null == "shuffled" else {"marker": ""}
            canvas.line(margins[log10_p < 0], -log10_p[log10_p < 0], null, **style)
        canvas.name(canvas.ax.axvline(self.margin, color="black"), "observed")
        # The margins of overlapping classes need not show what the verdict found.
        canvas.ax.set_title(
            "Structured, by the soft-margin loss of shuffled labels"
            if self.structured
            else "Not shown to be structured by shuffled labels"
        )
        canvas.ax.set_yscale("log")
        canvas.ax.set_ylim(bottom=0.01)
        canvas.titles(
            "margin, in the data's units", "$-\\log_{10}$ P(the null reaches this margin)"
        )
        self._mark_level(canvas)

    def _draw_classes(self, canvas: "Canvas", each: list[dict[str, tuple[Array, Array]]]) -> None:
        verdicts = np.flatnonzero(self["null"] == "verdict")[:-1]
        x = canvas.categories(self["class"][verdicts])
        canvas.name(canvas.ax.bar(x, self["margin"][verdicts], color="lightgrey"), "observed")
        for null in dict.fromkeys(null for curves in each for null in curves):
            reached = [
                np.interp(-_LEVEL, -curves[null][1], curves[null][0]) if null in curves else np.nan
                for curves in each
            ]
            canvas.line(x, np.array(reached), f"{null}, one time in 20", linestyle="", marker="o")
        if (found := self["structured"][verdicts].astype(bool)).any():
            tops = self["margin"][verdicts][found]
            canvas.line(x[found], tops, "structured", linestyle="", marker="*", color="black")
        canvas.titles("class, against the rest", "margin, in the data's units")


def _null_bits(null: str | Sequence[str], has_groups: bool) -> int | None:
    words = null.split(",") if isinstance(null, str) else list(null)
    if words == ["all"]:
        return None
    if "manifold" in words and not has_groups:
        raise ValueError("the manifold null needs grouped rows; give groups")
    return sum({1 << field("null", _NULL).single(word) for word in words})


def _rows(data: Dataset, result: Any) -> Iterator[Row]:
    name = "all" if result.positive == lib.JAMPA_REST else data.name(result.positive)
    shared = {"class": name, "against": data.name(result.negative), "margin": result.margin}
    for null, test in zip(names_of(_NULL), result.tests, strict=True):
        if not math.isnan(test.log10_p):
            structured = result.structured if null == "verdict" else None
            yield shared | record(test) | {"null": null, "structured": structured}


def _verdict(data: Dataset, result: Any) -> str:
    text = ffi.new("char[]", lib.JAMPA_VERDICT_SIZE)
    lib.jampa_structure_verdict(ffi.addressof(result), text)
    if result.positive == lib.JAMPA_REST:
        return f"All classes. {text_of(text)}"
    other = "the rest" if result.negative == lib.JAMPA_REST else data.name(result.negative)
    return f"{legible(data.name(result.positive))} against {legible(other)}. {text_of(text)}"


def _curves(found: Any) -> list[dict[str, tuple[Array, Array]]]:
    return [
        {
            null: (curve["margin"][:count].copy(), curve["log10_p"][:count].copy())
            for null, curve in zip(names_of(_NULL), each, strict=True)
            if (count := curve["count"])
        }
        for each in view(found)["of"]
    ]


def structure(
    X: ArrayLike,
    y: ArrayLike | None = None,
    *,
    features: ArrayLike | None = None,
    ignore: ArrayLike | None = None,
    classes: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    independent_rows: bool = False,
    null: str | Sequence[str] = "all",
    shuffles: int | None = None,
    no_intercept: bool = False,
    seed: int | None = None,
    curves: bool = False,
    threads: int | None = None,
    quiet: bool = False,
) -> Structure:
    """How unlikely classes this well separated are, under a ladder of null models.

    Args:
        groups: rows that belong together, given as `y` is.
        independent_rows: each row is a trial of its own, so a group's rows of one class, and equal
            rows, need not move together.
        null: the rows to give, of "isotropic", "covariance", "manifold", "shuffled",
            "shuffled-bound" and "cover". The verdict does not depend on it.
        shuffles: 9,999 by default, falling to 999 for large data.
        curves: also find the margins that each null reaches, which `plot` then draws beside the
            observed one. It takes longer.

    The other options are those of `margin`.
    """
    data = Dataset(X, y, features=features, ignore=ignore, classes=classes, groups=groups)
    options = _JOB.single(
        {"shuffles": shuffles, "seed": seed},
        groups=pointer("int32_t", data.groups),
        independent_rows=bool(independent_rows),
        intercept=not no_intercept,
        nulls=_null_bits(null, groups is not None),
    )
    count = lib.jampa_structure_count(data.view())
    results = ffi.new(_JOB.results, count)
    room = ffi.new("jampa_structure_curves[]", count) if curves else ffi.NULL
    Call(threads, quiet)(lib.jampa_structure, data.view(), options, results, room)
    rows = [row for result in results for row in _rows(data, result)]
    return Structure(
        columns_of(rows, Structure._keys),
        None,
        verdict="\n\n".join(_verdict(data, result) for result in results),
        curves=_curves(room) if curves else None,
    )
