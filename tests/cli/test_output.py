"""Tables, CSV, JSON, files and plots."""

import csv
import io
import json
import stat
from decimal import Decimal
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.image import imread

RATES = ("psat", "--margin", "-1.5,0,0.5", "--alpha", "0.5,2.01,40,1e6", "--steps", 0)
ONE = ("threshold", "--margin", 0.5)


def test_csv_and_json_hold_the_same_bits(jampa):
    rows = jampa.rows(*RATES)
    texts = list(csv.DictReader(io.StringIO(jampa.text(*RATES, "--format", "csv"))))
    assert len(rows) == 12
    for row, text in zip(rows, texts, strict=True):
        assert list(row) == list(text)
        for key, value in row.items():
            if isinstance(value, float):
                assert float(text[key]) == value
            else:
                assert text[key] == ("" if value is None else str(value))


def test_unknown_and_infinite(jampa):
    rows = jampa.rows("psat", "--margin", "-1,0", "--alpha", 0.5, "--steps", 0)
    assert [row["log_punsat_per_n"] for row in rows] == [None, "-inf"]


def test_table_shows_only_right_digits(jampa):
    header, *lines = (line.split() for line in jampa.text(*RATES).splitlines())
    for row, line in zip(jampa.rows(*RATES), lines, strict=True):
        shown = dict(zip(header, line, strict=True))
        value, error = Decimal(row["log_psat_per_n"]), Decimal(row["error"])
        digits = Decimal(shown["log_psat_per_n"])
        half_unit = Decimal(1).scaleb(digits.as_tuple().exponent) / 2
        assert abs(digits - value) + error <= half_unit + abs(value) * Decimal(2**-52)
        assert value == 0 or len(digits.as_tuple().digits) >= 9
        assert row["error"] <= float(shown["error"]) <= 1.1 * row["error"]


def test_table_keeps_its_digits_at_a_power_of_ten(jampa):
    assert " 1.000 " in jampa.text("gaps", "--margin", -1, "--summary")


def test_order_parameters_line_up(jampa):
    text = jampa.text("psat", "--margin", "-1.5,0.5", "--alpha", "0.5,10", "--order-parameter")
    assert len({line.rindex(" ") for line in text.splitlines()}) == 1


def test_threads_do_not_change_the_bits(jampa):
    job = ("psat", "--margin", "-2:1:0.25", "--alpha", "1:60", "--steps", 0, "--format", "csv")
    assert jampa.text(*job, "--threads", 1) == jampa.text(*job, "--threads", 3)


def test_long_output_is_whole(jampa):
    rows = jampa.rows("threshold", "--margin", "0:3:0.001")
    assert [row["margin"] for row in rows] == [i / 1000 for i in range(3001)]


@pytest.mark.parametrize(
    ("name", "form"), [("a.csv", "csv"), ("a.JSON", "json"), ("a.txt", "table")]
)
def test_format_follows_the_ending(jampa, name, form):
    assert jampa.text(*ONE, "--output", name) == ""
    assert [path.name for path in jampa.folder.iterdir()] == [name]
    assert (jampa.folder / name).read_text() == jampa.text(*ONE, "--format", form)


def test_format_overrules_the_ending(jampa):
    assert ".csv, .json or .txt" in jampa.refusal(*ONE, "--output", "a.dat")
    jampa.text(*ONE, "--output", "a.dat", "--format", "json")
    assert json.loads((jampa.folder / "a.dat").read_text())[0]["margin"] == 0.5


def test_replacing_a_file_keeps_its_links_and_mode(jampa):
    target, link = jampa.folder / "target.csv", jampa.folder / "link.csv"
    target.write_text("old")
    target.chmod(0o600)
    link.symlink_to(target)
    jampa.text(*ONE, "--output", link)
    assert link.is_symlink()
    assert target.read_text().startswith("margin,")
    assert stat.S_IMODE(target.stat().st_mode) == 0o600


def test_output_to_a_device(jampa):
    assert jampa.text(*ONE, "--output", "/dev/stdout") == jampa.text(*ONE)


@pytest.mark.parametrize("option", ["--output", "--plot"])
@pytest.mark.parametrize("path", ["absent/a", "folder", "file/a"])
def test_unwritable_path(jampa, option, path):
    ending = ".csv" if option == "--output" else ".png"
    (jampa.folder / f"folder{ending}").mkdir()
    (jampa.folder / "file").touch()
    assert f"cannot write '{path}{ending}'" in jampa.refusal(*ONE, option, path + ending)


def test_bad_input_leaves_an_old_file_alone(jampa):
    old = jampa.folder / "a.csv"
    old.write_text("old")
    jampa.refusal("threshold", "--margin", "0,1000", "--output", old, "--plot", "a.png")
    assert old.read_text() == "old"
    assert list(jampa.folder.iterdir()) == [old]


def test_output_never_replaces_an_input(jampa):
    spectrum = jampa.folder / "spectrum.csv"
    spectrum.write_text("1\n2\n")
    assert "also uses" in jampa.refusal(*ONE, "--spectrum", spectrum, "--output", "spectrum.csv")
    assert spectrum.read_text() == "1\n2\n"


@pytest.mark.parametrize(
    ("ending", "start"), [("png", b"\x89PNG"), ("pdf", b"%PDF"), ("svg", b"<?xml")]
)
def test_plot_formats(jampa, ending, start):
    name = f'it\'s "a" `touch run` $plot\n.{ending}'
    assert jampa.text(*RATES, "--plot", name) == jampa.text(*RATES)
    assert [path.name for path in jampa.folder.iterdir()] == [name]
    assert (jampa.folder / name).read_bytes().startswith(start)


def test_plot_names_its_curves(jampa):
    jampa.text(*RATES, "--plot", "a.svg")
    text = "".join(ElementTree.parse(jampa.folder / "a.svg").getroot().itertext())
    for words in ("σ = −1.5", "σ = 0.5", "constraints per variable α", "log P(SAT)"):
        assert words in text


@pytest.mark.parametrize("options", ["", "--order-parameter", "--steps 0,1,full"])
def test_plot_of_one_point_or_level(jampa, options):
    jampa.text(*ONE, *options.split(), "--plot", "a.svg")
    assert ElementTree.parse(jampa.folder / "a.svg").getroot().tag.endswith("svg")


def save_classes(jampa, count):
    labels = np.arange(4 * count) % count
    points = np.random.default_rng(0).normal(size=(4 * count, count)) + 9 * np.eye(count)[labels]
    np.savez(jampa.folder / "data.npz", X=points, y=labels)


def test_a_crowded_axis_names_the_whole_set(jampa):
    save_classes(jampa, 41)
    jampa.text("capacity", "data.npz", "--method=mean-field", "--samples=4", "--plot=a.svg")
    assert "(all)" in "".join(ElementTree.parse(jampa.folder / "a.svg").getroot().itertext())


def test_the_colour_bar_and_its_label_are_on_the_page(jampa):
    save_classes(jampa, 3)
    jampa.text("structure", "data.npz", "--pairs", "--shuffles=19", "--plot=a.png")
    assert (imread(jampa.folder / "a.png")[:, -10:] == 1).all()


def test_plot_refusals(jampa):
    assert ".png, .svg or .pdf" in jampa.refusal(*ONE, "--plot", "a.gif")
    crowd = ("psat", "--margin", "0:1:0.01", "--alpha", "1:200")
    assert "101 curves" in jampa.refusal(*crowd, "--plot", "a.png")
    assert list(jampa.folder.iterdir()) == []
