"""A data frame and its CSV file have the same features and classes, or the same fault."""

import re

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris

import jampa

ROWS = 40
RANDOM = np.random.default_rng(2)
SIDES = np.repeat([0, 1], ROWS // 2)
POINTS = pd.DataFrame(RANDOM.integers(0, 99, (ROWS, 2)) / 4 + 30 * SIDES[:, None], columns=[*"xy"])
TABLE = POINTS.assign(label=np.array(["cat", "drug"])[SIDES])

COUNTER = np.arange(ROWS)
GAPS = np.sort(RANDOM.choice(np.arange(1, 200), ROWS, replace=False))
SHUFFLED = RANDOM.permutation(ROWS) + 1


def with_column(name, values, place=0):
    frame = TABLE.copy()
    frame.insert(place, name, values)
    return frame


def saved(command, frame):
    frame.to_csv(command.folder / "frame.csv", index=False)
    return "frame.csv"


INDICES = [
    *[(name, COUNTER) for name in ("Unnamed: 0", "...1", "index", "ID", "row_id", "X", 0)],
    *[(name, GAPS) for name in ("X", "X.1", "trial_id", "Subject ID", "PassengerId", "id.run")],
    *[(name, GAPS // 30) for name in ("subject", "Run No", "trialNum", "session", "rownames")],
    *[(name, GAPS / 4) for name in ("time", "Time (s)", "visit_date", "timestamp")],
    *[(name, GAPS // 30) for name in ("subjectid", "TRIALNO", "chunks")],
    *[(name, GAPS / 4) for name in ("trial_start_time", "Time (min)", "stim_onset")],
    ("X", SHUFFLED),
    ("X", np.roll(GAPS, ROWS // 2)),
    ("subject_id", GAPS.repeat(4)[:ROWS]),
    ("subject_id", [f"s{number}" for number in GAPS]),
]


@pytest.mark.parametrize(("name", "values"), INDICES)
def test_an_index_is_left_out_and_named(command, name, values):
    frame = with_column(name, values)
    with pytest.warns(UserWarning, match=re.escape(f"left out: '{name}' (bookkeeping)")):
        found = jampa.margin(frame)
    assert found.feature_names == ["x", "y"]
    assert found.margin == jampa.margin(TABLE).margin
    assert found.margin == command.row("margin", saved(command, frame))["margin"]
    assert found.used in command.run("margin", "frame.csv").stderr


def test_the_labels_are_found_by_a_lesser_name(command):
    frame = TABLE.rename(columns={"label": "Targets"})
    found = jampa.margin(frame)
    assert found.feature_names == ["x", "y"]
    assert found.margin == command.row("margin", saved(command, frame))["margin"]


DOUBTFUL = [
    ("Versuch", COUNTER, 0),
    ("Versuch", GAPS, 1),
    ("sujet", GAPS[::-1], 2),
    ("sujet", COUNTER // 5, 2),
    ("Versuch", COUNTER % 20, 1),
    ("Zeit", GAPS / 7, 1),
    ("seen", 739000 + SHUFFLED // 2 * 3.5, 1),
    ("seen", 1.7e12 + SHUFFLED // 2 * 864e5, 1),
    ("sujet", np.repeat([12, 11, 14, 13, 22, 21, 24, 23], 5), 1),
    (0, 2 * SHUFFLED, 0),
    ("seen", 45000 + SHUFFLED // 2 * 3, 1),
    ("sujet", np.roll(GAPS, ROWS // 2), 0),
    ("rank", SHUFFLED, 1),
    ("X", RANDOM.permutation(GAPS), 0),
]


@pytest.mark.parametrize(("name", "values", "place"), DOUBTFUL)
def test_a_doubtful_column_is_settled_by_an_option(command, name, values, place):
    frame = with_column(name, values, place)
    path = saved(command, frame)
    message = command.refusal("margin", path)
    assert f"'{name}' looks like" in message
    assert f"--ignore {name}" in message
    with pytest.raises(ValueError, match=f"looks like.*ignore='{name}'"):
        jampa.margin(frame)

    without = jampa.margin(TABLE).margin
    assert jampa.margin(frame, ignore=name).margin == without
    assert command.row("margin", path, "--ignore", place + 1)["margin"] == without
    kept = jampa.margin(frame.iloc[:, :3].to_numpy(), frame.label, keep=place).margin
    assert jampa.margin(frame, features=frame.columns[:3]).margin == kept
    assert command.row("margin", path, "--features", "1:3")["margin"] == kept
    assert command.row("margin", path, "--keep", name)["margin"] == kept


def from_arrays(X, y):
    return pd.DataFrame(X).add_prefix("f").assign(label=y)


COUNTS = RANDOM.integers(0, 9, (68, 1))
IRIS, SPECIES = load_iris(return_X_y=True)
MANY_COUNTS = np.random.default_rng(3).integers(0, 1000, (8, 3000))
MANY_COUNTS[:, 7].sort()
MORE_COUNTS = np.random.default_rng(3).integers(0, 10**6, (20, 9000))
MORE_COUNTS[:, 7].sort()
TRUE_FEATURES = {
    "iris in millimetres": from_arrays(np.rint(10 * IRIS[:100]).astype(int), SPECIES[:100]),
    "a toy": from_arrays([[1, 3], [2, 1], [3, 3]], [0, 0, 1]),
    "a sorted toy": from_arrays(np.c_[[1, 2, 3, 4, 6, 7, 8, 9], [2, 1, 3, 2] * 2], SIDES[::5]),
    "a grid": from_arrays(np.indices((3, 10)).reshape(2, -1).T, SIDES[5:35]),
    "sorted, with mixed classes": with_column("age", GAPS // 10).assign(label=COUNTER % 2),
    **{name: with_column(name, SHUFFLED % 7) for name in ("reaction_time", "runs", "time_1")},
    **{name: with_column(name, SHUFFLED % 7) for name in ("run_time", "frame_min", "rapid")},
    "a lone feature": from_arrays(GAPS, SIDES),
    "counts in order by chance": from_arrays(MANY_COUNTS, [0, 1] * 4),
    "the same in a table that is not small": from_arrays(MORE_COUNTS, [0, 1] * 10),
    "coordinates": with_column("X", RANDOM.permutation(GAPS)).rename(columns={"y": "Y"}),
    "a name that ends in id": with_column("lipid", RANDOM.permutation(GAPS)),
    "per cent identity": with_column("pct_id", SHUFFLED / 4),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", TRUE_FEATURES)
def test_true_features_are_kept(command, name):
    frame = TRUE_FEATURES[name]
    expected = jampa.margin(frame.drop(columns="label").to_numpy(), frame.label).margin
    assert jampa.margin(frame).margin == expected
    assert command.row("margin", saved(command, frame))["margin"] == expected
    assert "left out" not in command.run("margin", "frame.csv").stderr


def with_labels(first, second, odd):
    return TABLE.assign(label=[first] * 20 + [second] * 3 + [odd] + [second] * 16)


@pytest.mark.parametrize(
    ("first", "second", "odd"),
    [("cat", "drug", "drug "), ("cat", "dög", "do\u0308g"), ("2", "10", "10.0")],
)
def test_spellings_of_a_label_are_one_class(command, first, second, odd):
    frame = with_labels(first, second, odd)
    found, row = jampa.margin(frame), command.row("margin", saved(command, frame))
    assert (found.class_, found.against) == (row["class"], row["against"]) == (second, first)
    assert found.margin == row["margin"] == jampa.margin(TABLE).margin


@pytest.mark.parametrize(
    ("frame", "message"),
    [
        (with_labels("cat", "drug", "Drug"), "differs from 'drug' only in case"),
        *[(from_arrays(IRIS[:, 0], column), "look like measurements") for column in IRIS.T],
        (from_arrays(IRIS[:, 1], np.rint(10 * IRIS[:, 0])), "look like measurements"),
    ],
)
def test_faulty_labels(command, frame, message):
    assert message in command.refusal("margin", saved(command, frame))
    with pytest.raises(ValueError, match=message):
        jampa.margin(frame)


def test_a_named_class_is_trusted(command):
    frame = with_labels("cat", "drug", "Drug")
    expected = jampa.margin(frame.iloc[[*range(20), 23], :2].to_numpy(), [0] * 20 + [1]).margin
    assert jampa.margin(frame, classes=["cat", "Drug"]).margin == expected
    row = command.row("margin", saved(command, frame), "--classes", "cat,Drug")
    assert row["margin"] == expected


@pytest.mark.parametrize(
    "labels",
    [
        np.arange(32) % 16 * 22.5,
        np.append(np.arange(48) % 12 * 22.5, np.zeros(20)),
        np.arange(12),
        np.arange(24) // 2 * 7,
    ],
)
def test_many_conditions_are_classes(command, labels):
    frame = from_arrays(
        np.equal.outer(labels, np.unique(labels)) * (1 + COUNTS[: len(labels)]), labels
    )
    assert jampa.margin(frame).class_.tolist() == np.unique(labels).tolist()
    rows = command.rows("margin", saved(command, frame))
    assert [float(row["class"]) for row in rows] == np.unique(labels).tolist()


def test_labels_that_are_not_text_come_back_as_they_are():
    found = jampa.margin(POINTS, SIDES == 1, classes=[1, 0])
    assert found.class_ is False
    assert found.against is True


def test_a_rebuilt_frame_meets_its_labels_by_position():
    labels = pd.Series(SIDES, index=GAPS)
    assert jampa.margin(POINTS, labels).margin == jampa.margin(TABLE).margin
