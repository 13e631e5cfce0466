"""Draws any of the library's figures with Matplotlib. Users' words stay text, never mathtext."""

import re
import textwrap
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from jampa._arguments import c_text
from jampa._call import check, text_of
from jampa._native import ffi, lib
from jampa._sheet import legible, linked

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# The fields of jampa_figure, in objects that outlast the report and can be pickled.
Figure: TypeAlias = SimpleNamespace

_PLAIN: dict[str, Any] = {"parse_math": False, "usetex": False}
_DASHES = ["-", "--", ":", "-."]
_MARKERS = "os^Dvo<>"
_MOST_IN_LEGEND = 24
_TITLE_WIDTH = 60
_KEPT = "\N{ZERO WIDTH SPACE}"  # before a name, since the legend drops those that start with _


def _words(text: Any) -> str:
    return legible(text_of(text)) if text else ""


def _read_axis(axis: Any) -> Figure:
    return Figure(
        label=_words(axis.label),
        has_subscripts=axis.has_subscripts,
        log=axis.log,
        reversed=axis.reversed,
        limits=(getattr(axis, "from"), axis.to),
        categories=[_words(axis.categories[i]) for i in range(axis.category_count)],
        named=slice(axis.first_named, None, axis.stride),
    )


def _read_series(series: Any) -> Figure:
    memory = ffi.buffer(series.points, series.count * ffi.sizeof("jampa_point"))
    x, y, z = np.frombuffer(memory).reshape(-1, 3).T.copy()
    own = {"style": series.style, "colour": series.colour, "dash": series.dash, "bare": series.bare}
    return Figure(name=_words(series.name), x=x, y=y, z=z, **own)


def read_figure(report: Any, show: str | None) -> Figure:
    found, call = ffi.new("jampa_figure **"), ffi.new("jampa_call *")
    name = ffi.NULL if show is None else c_text(show)
    check(lib.jampa_report_figure(report, name, found, call), call)
    figure = found[0]
    axes = {name: _read_axis(getattr(figure, name)) for name in "xyz"}
    series = [_read_series(each) for each in linked(figure.series) if each.count]
    return Figure(title=_words(figure.title), series=series, **axes)


def _label(axis: Figure) -> dict[str, Any]:
    if axis.has_subscripts:
        return {"text": re.sub(r"_\{(.*?)\}", r"$_{\\mathrm{\1}}$", axis.label)}
    return {"text": axis.label, **_PLAIN}


def _set_axis(ax: Any, name: str, axis: Figure) -> None:
    own = getattr(ax, f"{name}axis")
    own.label.set(**_label(axis))
    if axis.log:
        ax.set(**{f"{name}scale": "log"})
    if names := axis.categories:
        is_crowded = name == "x" and len(names[axis.named]) * max(map(len, names)) > 60
        slant = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"} if is_crowded else {}
        own.set_ticks(range(len(names))[axis.named], names[axis.named], **_PLAIN, **slant)
        ax.set(**{f"{name}lim": (-0.5, len(names) - 0.5)})
    elif axis.limits[0] != axis.limits[1]:
        ax.set(**{f"{name}lim": axis.limits})
    own.set_inverted(axis.reversed)


def _draw_curve(ax: Any, figure: Figure, series: Figure, style: dict[str, Any]) -> Any:
    x, y = series.x, series.y
    is_points = series.style == lib.JAMPA_STYLE_POINTS
    usual = {"linestyle": "" if is_points else _DASHES[series.dash % len(_DASHES)], "markersize": 4}
    if series.style == lib.JAMPA_STYLE_STEPS:
        edge = figure.x.limits[1] or (x[-1] / 3 if figure.x.reversed else x[-1] + 1)
        x, y = np.append(x, edge), np.append(y, y[-1])
        usual["drawstyle"] = "steps-post"
    elif is_points or not series.bare:
        usual["marker"] = _MARKERS[max(series.colour, 0) % len(_MARKERS)]
        usual["fillstyle"] = "none" if series.colour > 0 and series.colour % 2 else "full"
    if np.isfinite(series.z).any():
        ax.errorbar(x, y, np.nan_to_num(series.z, posinf=0), fmt="none", color=style["color"])
    return ax.plot(x, y, **usual | style)[0]


def _draw_series(ax: Any, figure: Figure, series: Figure, style: dict[str, Any]) -> Any:
    """Returns what stands for it in the legend."""
    x, y, z, colour = series.x, series.y, series.z, style["color"]
    if series.style == lib.JAMPA_STYLE_BARS:
        return ax.bar(x, y, 0.7, yerr=z if np.isfinite(z).any() else None, color=colour, alpha=0.6)
    if series.style == lib.JAMPA_STYLE_RIBBON:
        return ax.fill_between(x, y, z, color=colour, alpha=0.2, linewidth=0)
    if series.style == lib.JAMPA_STYLE_INTERVALS:
        ax.plot([*x, *x], [*y, *z], "_", color=colour)  # so that one of no length shows
        return ax.vlines(x, y, z, color=colour)
    if series.style == lib.JAMPA_STYLE_ANNOTATION:
        for place in zip(x, y, strict=True):
            ax.text(*place, series.name, color=colour, ha="center", va="center", **_PLAIN)
        return None
    if series.style in (lib.JAMPA_STYLE_HORIZONTAL, lib.JAMPA_STYLE_VERTICAL):
        rule, places = (
            (ax.axvline, x) if series.style == lib.JAMPA_STYLE_VERTICAL else (ax.axhline, y)
        )
        dash = _DASHES[series.dash % len(_DASHES)]
        return [rule(place, color=colour, linestyle=dash, linewidth=1) for place in places].pop()
    return _draw_curve(ax, figure, series, style)


def _draw_tiles(ax: Any, figure: Figure, style: dict[str, Any]) -> None:
    tiles, *marks = figure.series
    grid = np.full((len(figure.y.categories), len(figure.x.categories)), np.nan)
    grid[tiles.y.astype(int), tiles.x.astype(int)] = tiles.z
    low, high = figure.z.limits
    usual = {"aspect": "auto"} | ({"vmin": low, "vmax": high} if low != high else {})
    bar = ax.figure.colorbar(ax.imshow(grid, **usual | style), ax=ax)
    bar.ax.yaxis.label.set(**_label(figure.z))
    for series in marks:
        _draw_series(ax, figure, series, {"color": "black"})


def _next_colour(ax: Any) -> Any:
    """From the axes' own cycle, so that results drawn together differ."""
    (line,) = ax.plot([], [])
    line.remove()
    return line.get_color()


def _draw_all_series(ax: Any, figure: Figure, label: str, style: dict[str, Any]) -> None:
    from matplotlib import cbook, lines

    style = cbook.normalize_kwargs(style, lines.Line2D)
    colours = {lib.JAMPA_BLACK: "black"}
    for series in figure.series:
        if series.colour not in colours:
            colours[series.colour] = style["color"] if "color" in style else _next_colour(ax)
        drawn = _draw_series(ax, figure, series, style | {"color": colours[series.colour]})
        is_named = series.name or (label and series.style != lib.JAMPA_STYLE_RIBBON)
        if drawn is not None and is_named:
            name = ", ".join(filter(None, [label, series.name.replace("$", r"\$")]))
            drawn.set_label(_KEPT * name.startswith("_") + name)
    ax.grid(alpha=0.25)
    ax.set_axisbelow(True)


def _covers_data(ax: Any, box: Any) -> bool:
    paths = [line.get_transform().transform_path(line.get_path()) for line in ax.lines]
    paths += [ax.transData.transform_path(p) for each in ax.collections for p in each.get_paths()]
    return any(path.intersects_bbox(box, filled=False) for path in paths) or any(
        bar.get_window_extent().overlaps(box) for bar in ax.patches
    )


def _place_legend(ax: Any) -> None:
    """In a free part of the axes, or else beside them."""
    if not 0 < len(ax.get_legend_handles_labels()[0]) <= _MOST_IN_LEGEND:
        return
    for place in ({"loc": "best"}, {"loc": "upper left", "bbox_to_anchor": (1, 1)}):
        legend = ax.legend(fontsize="small", **place)
        for text in legend.get_texts():
            text.set(text=text.get_text().removeprefix(_KEPT), usetex=False)
        ax.autoscale_view()
        if len(place) == 1 and not _covers_data(ax, legend.get_window_extent()):
            return
    if ax.figure.figure.get_layout_engine() is None:  # or the legend would fall off the page
        ax.figure.figure.set_layout_engine("tight")


def draw(figure: Figure, ax: "Axes | None", label: str = "", **style: Any) -> "Axes":
    if ax is None:
        try:
            from matplotlib import pyplot
        except ImportError as error:
            raise ImportError("plots need Matplotlib: pip install matplotlib") from error
        _, ax = pyplot.subplots(layout="constrained")
    # Results that share the axes may differ in what their titles say.
    title = textwrap.fill(figure.title, _TITLE_WIDTH)
    if not ax.has_data():
        ax.set_title(ax.get_title() or title, fontsize="medium", **_PLAIN)
        ax.title.set_gid("jampa" if ax.get_title() == title else None)
    elif ax.title.get_gid() == "jampa" and ax.get_title() != title:
        ax.title.set_text("")
    if figure.series[0].style == lib.JAMPA_STYLE_TILES:
        _draw_tiles(ax, figure, style)
    else:
        _draw_all_series(ax, figure, str(label or ""), style)
    _set_axis(ax, "x", figure.x)
    _set_axis(ax, "y", figure.y)
    _place_legend(ax)
    return ax
