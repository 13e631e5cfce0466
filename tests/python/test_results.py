"""Results print, pickle, plot and go into pandas."""

import copy
import io
import pickle
import subprocess
import sys
from functools import cache

import matplotlib
import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot

import jampa

Y = np.arange(24) % 3
X = np.random.default_rng(4).normal(size=(24, 12)) + 2 * np.eye(12)[Y]

JOBS = {
    "threshold": lambda: jampa.threshold(0.5),
    "thresholds": lambda: jampa.threshold(np.linspace(-3, 0, 4)[:, None], steps=[0, 1, "full"]),
    "steps": lambda: jampa.threshold(-2, steps=[0, 1, "full"]),
    "order": lambda: jampa.threshold([-3, -2], steps=3, order_parameter=True),
    "flat order": lambda: jampa.threshold(1, order_parameter=True),
    "psat": lambda: jampa.psat([[0], [0.5]], np.linspace(0, 5, 41)),
    "finite": lambda: jampa.psat(0.1, np.linspace(0.3, 4, 12), size=[[7], [30]]),
    "gaps": lambda: jampa.gaps([-1, 0.5]),
    "exponents": lambda: jampa.gaps([-2, -1], summary=True),
    "simulate": lambda: jampa.simulate(0.5, size=5, constraints=[4, 8, 12], samples=200),
    "ground state": lambda: jampa.ground_state([{p: 1} for p in range(2, 7)]),
    "deviations": lambda: jampa.ground_state({3: 1}, energy=np.linspace(-2, -1.6, 9)),
    "glass order": lambda: jampa.ground_state("3:5/7,16:2/7", order_parameter=True),
    "margin": lambda: jampa.margin(X, Y == 1),
    "margins": lambda: jampa.margin(X, Y),
    "structure": lambda: jampa.structure(X, Y == 1, shuffles=99),
    "structures": lambda: jampa.structure(X, Y, shuffles=99),
    "curves": lambda: jampa.structure(X, Y == 1, shuffles=99, curves=True),
    "classes' curves": lambda: jampa.structure(X, Y, shuffles=99, curves=True),
    "capacity": lambda: jampa.capacity(X, Y, shuffles=1),
    "layers": lambda: jampa.capacity({"input": X, "relu": X.clip(0)}, Y, shuffles=1),
    "capacities": lambda: jampa.capacity(X, Y, margin=[0, 0.2, 0.5]),
}


@cache
def computed(name):
    return JOBS[name]()


@pytest.fixture(params=JOBS)
def result(request):
    return computed(request.param)


@pytest.fixture(autouse=True)
def close_figures():
    yield
    pyplot.close("all")


def test_pandas(result):
    frame = result.to_frame()
    assert frame.shape == (len(result), len(next(iter(result))))
    pd.testing.assert_frame_equal(pd.DataFrame(result), frame, check_dtype=False)


def test_pickle(result):
    for other in (pickle.loads(pickle.dumps(result)), copy.deepcopy(result)):
        assert type(other) is type(result)
        assert repr(other) == repr(result)
        for key in result.to_dict():
            np.testing.assert_equal(getattr(other, key), getattr(result, key))


def test_plot(result):
    ax = pickle.loads(pickle.dumps(result)).plot()
    assert ax.has_data()
    assert ax.get_xlabel()


def test_plot_has_a_curve_for_each_other_option():
    result, (_, ax) = computed("thresholds"), pyplot.subplots()
    assert result.plot(ax) is ax
    names = [text.get_text() for text in ax.get_legend().get_texts()]
    assert names == ["k = 0", "k = 1", "k = full"]
    for line, values in zip(ax.lines, result.alpha_c.T, strict=True):
        assert line.get_xydata().tolist() == np.column_stack([[-3, -2, -1, 0], values]).tolist()


def test_plot_of_a_mesh_runs_along_its_longer_axis():
    ax = jampa.psat(*np.meshgrid([0, 0.5, 1], np.linspace(0, 9, 30))).plot()
    assert [len(line.get_xdata()) for line in ax.lines] == [30, 30, 30]


def test_plot_of_pieces_has_a_bar_for_each():
    pieces = jampa.threshold([-2, -1], pieces=True)
    ends = np.array(pieces.plot().collections[0].get_segments())[:, :, 1]
    assert ends.tolist() == np.column_stack([pieces.q, pieces.q_end]).tolist()


def test_plot_keeps_a_curve_whole_where_constraints_are_rounded():
    assert [len(line.get_xdata()) for line in computed("finite").plot().lines] == [12, 12]
    by_size = jampa.psat(0.1, [[0.55], [2.15]], size=range(3, 9)).plot()
    assert [line.get_xdata().tolist() for line in by_size.lines] == 2 * [list(range(3, 9))]


@pytest.mark.parametrize("count", [2, 3])
def test_users_text_stays_text(count):
    names = np.array([r"$\oops{$", "_hidden", "two\nlines\x1b"])[:count]
    labels = names[Y % count]
    for result in (jampa.margin(X, labels), jampa.capacity(X, labels)):
        assert "\x1b" not in repr(result)
        picture = io.StringIO()
        with matplotlib.rc_context({"svg.fonttype": "none"}):
            result.plot().figure.savefig(picture, format="svg")
        for name in [r"$\oops{$", "_hidden", r"two\nlines\x1b"][:count]:
            assert f">{name}<" in picture.getvalue()


def test_heat_map_marks_the_structured_pairs():
    labels = np.where(Y == 2, 2, np.arange(24) // 12)  # the data do not tell 0 from 1
    result = jampa.structure(X + 4 * np.eye(12)[Y] * (Y == 2)[:, None], labels, pairs=True)
    marks = {text.get_position() for text in result.plot().texts if text.get_text() == "*"}
    assert marks == {(0, 2), (2, 0), (1, 2), (2, 1)}


@pytest.mark.parametrize(("count", "is_marked"), [(12, True), (13, False)])
def test_a_line_marks_its_points_while_they_are_few(count, is_marked):
    result = jampa.threshold(np.linspace(0, 1, count))
    for _ in range(2):
        assert (result.plot().lines[0].get_marker() != "None") == is_marked


def test_results_share_axes_under_their_own_labels_and_colours():
    margins = np.linspace(0, 1, 30)
    ax = jampa.threshold(margins).plot(label="plain", c="red", lw=3)
    assert ax.get_title() == "Spherical perceptron"
    jampa.threshold(margins, ball=(5, 0.3)).plot(ax, label="_balls")
    assert [text.get_text() for text in ax.get_legend().get_texts()] == ["plain", "_balls"]
    assert (ax.lines[0].get_color(), ax.lines[0].get_linewidth()) == ("red", 3)
    assert ax.lines[1].get_color() != "red"
    assert ax.get_title() == ""  # neither title holds for both


def test_plot_names_the_fixed_parameters():
    ax = jampa.psat(-0.5, np.linspace(0, 9, 30)[:, None], steps=[0, 1]).plot(show="lower_bound")
    assert ax.get_title().endswith(": σ = −0.5")
    assert ax.get_ylabel() == "lower bound"
    assert ax.lines[0].get_linestyle() != ax.lines[1].get_linestyle()  # they coincide
    with pytest.raises(ValueError, match="show cannot be 'beauty'"):
        computed("threshold").plot(show="beauty")


@pytest.mark.parametrize("curves", [2, 20])
def test_legend_is_clear_of_the_data_and_on_the_page(curves):
    figure, ax = pyplot.subplots(figsize=(4, 4))
    jampa.psat(np.linspace(0, 2, curves)[:, None], np.linspace(0, 9, 99)).plot(ax)
    figure.canvas.draw()
    box = ax.get_legend().get_window_extent()
    assert not any(box.count_contains(ax.transData.transform(x.get_xydata())) for x in ax.lines)
    assert box.x1 <= figure.bbox.x1
    assert (box.x0 > ax.bbox.x1) == (curves == 20)


def test_a_result_outlives_the_arrays_that_it_was_given():
    margins = np.linspace(0, 1, 4)
    result = jampa.threshold([[0], [1]], steps=1, tolerance=(loose := np.array([1e-3, 1e-4])))
    other = jampa.threshold(margins)
    margins[:], loose[:] = 9, 9
    assert other.plot().lines[0].get_xdata().tolist() == np.linspace(0, 1, 4).tolist()
    assert "tolerance = 0.001" in [line.get_label() for line in result.plot().lines]


def test_numbers_ignore_the_locale(python, tmp_path, monkeypatch):
    subprocess.run(["localedef", "-i", "de_DE", "-f", "ISO-8859-1", tmp_path / "de"], check=True)
    monkeypatch.setenv("LOCPATH", str(tmp_path))
    script = """if True:
        import locale, sys, jampa
        locale.setlocale(locale.LC_NUMERIC, sys.argv[1])
        print(locale.localeconv()["decimal_point"])
        print(jampa.psat(0.5, [0.25, 2.5], spectrum="0.5:1.5:0.5"))
        print(jampa.simulate(0.5, size=4, constraints=6, samples=200))
        print(jampa.ground_state("2:1-c,3:c,4:0.25", coefficient=0.5))
        print(jampa.threshold(0.5, steps=[0, 1]).plot().get_title())
        try: jampa.threshold([0.5, 30.5])
        except ValueError as error: print(error)"""
    german, plain = (python("-c", script, name).communicate(timeout=60)[0] for name in ("de", "C"))
    assert (german[0], plain[0]) == (",", ".")
    assert german[1:] == plain[1:]
    assert "30.5" in german


def test_plot_names_its_missing_package(monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    with pytest.raises(ImportError, match="pip install matplotlib"):
        computed("threshold").plot()


def test_only_right_digits_are_printed(command):
    result = jampa.threshold(-1.5, tolerance=1e-4)
    shown = repr(result).splitlines()[1].split()
    assert shown == command.text("threshold", "--margin", -1.5, "--tolerance", 1e-4).split()[-7:]
    assert shown[3] == f"{jampa.threshold(-1.5).alpha_c:.{len(shown[3]) - 3}f}"


def test_printing_reads_no_freed_memory(python, monkeypatch):
    # glibc then overwrites each block as it is freed.
    monkeypatch.setenv("GLIBC_TUNABLES", "glibc.malloc.tcache_count=0:glibc.malloc.perturb=165")
    child = python("-c", "import jampa; print(jampa.threshold(0.5))")
    assert child.communicate(timeout=60)[0] == f"{jampa.threshold(0.5)}\n"


def test_long_tables_are_cut():
    lines = repr(jampa.threshold(np.linspace(0, 1, 5000))).splitlines()
    assert len(lines) == 22
    assert "4,980 more rows" in lines[11]


def test_no_rows():
    result = jampa.threshold([])
    assert (result.alpha_c.shape, list(result), len(repr(result).splitlines())) == ((0,), [], 1)


def test_unknown_key_lists_the_keys():
    result = computed("threshold")
    assert "alpha_c" in dir(result)
    with pytest.raises(AttributeError, match="alpha_c"):
        _ = result.alpha
    with pytest.raises(KeyError, match="alpha_c"):
        result["alpha"]


def test_having_no_pieces_is_explained():
    found = jampa.threshold([0, 1], pieces=True)
    assert len(found) == 0
    assert ["no pieces" in note for note in found.notes] == [True]
