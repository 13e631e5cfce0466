"""Which columns, arrays and rows reach a command."""

import numpy as np
import pandas as pd
import pytest
import scipy.stats

RNG = np.random.default_rng(7)
Y = np.repeat([0, 1], 20)
X = RNG.normal(size=(40, 3)).round(2) + np.outer(Y, [8, 0, 0])
FRAME = pd.DataFrame(X, columns=[*"abc"]).assign(label=np.array(["cat", "dog"])[Y])


def saved(jampa, frame, **options):
    frame.to_csv(jampa.folder / "data.csv", index=False, **options)
    return "data.csv"


def arrays(jampa, **named):
    np.savez(jampa.folder / "data.npz", **named)
    return "data.npz"


def margin(jampa, *words):
    return pytest.approx(jampa.row("margin", *words)["margin"], rel=1e-10)


def plain(jampa, features=X, labels=Y):
    np.savez(jampa.folder / "plain.npz", X=features, y=labels)
    return jampa.row("margin", "plain.npz")["margin"]


def used(jampa, *words):
    return jampa.run(*words).stderr


@pytest.mark.parametrize("code", [Y, 7 - 3.5 * Y, Y == 1, np.where(np.arange(40), Y, np.nan)])
def test_recoded_labels_are_no_feature(jampa, code):
    name = saved(jampa, FRAME.assign(code=code)[["a", "code", "b", "c", "label"]])
    assert margin(jampa, name) == margin(jampa, name, "--features", "a:c").expected == plain(jampa)
    assert "left out: 'code' (the labels again)" in used(jampa, "margin", name)
    name = arrays(jampa, X=np.c_[X, code], y=Y)
    assert margin(jampa, name) == plain(jampa)
    assert "'column 4' (the labels again)" in used(jampa, "margin", name)


def test_a_copy_is_found_among_many_features_and_in_few_rows(jampa):
    rows = slice(15, 25)
    name = arrays(jampa, X=np.c_[RNG.normal(size=(10, 3000)), Y[rows]], y=Y[rows])
    assert "3000 features" in used(jampa, "margin", name)
    np.save(jampa.folder / "y.npy", Y[18:22])
    name = saved(jampa, FRAME.assign(kind=Y)[18:22])
    assert "'kind' (the labels again)" in used(jampa, "margin", name, "--labels", "y.npy")


def test_random_bits_are_not_taken_for_the_labels(jampa):
    name = arrays(jampa, X=RNG.integers(0, 2, (10, 3000)), y=Y[15:25])
    assert "3000 features" in used(jampa, "margin", name)


def test_recoded_labels_are_used_by_name(jampa):
    name = saved(jampa, FRAME.assign(code=3 * Y))
    assert margin(jampa, name, "--features", "code") == 1.5
    assert "4 features" in used(jampa, "margin", name, "--keep", "code")


@pytest.mark.parametrize("unit", [1, 0.07, 2.0**200])
def test_many_recodes_are_treated_alike_in_any_unit(jampa, unit):
    centres = unit * np.array([[1, 0, 3, 4, 0], [0, 2, 5, 1, 1]])[Y]
    name = arrays(jampa, X=np.c_[X, centres], y=Y)
    assert "'column 8' have one value in each class" in jampa.refusal("margin", name)
    assert "8 features" in used(jampa, "margin", name, "--keep", "first:last")
    name = saved(jampa, FRAME.assign(**dict(zip("pqrs", centres.T[:4], strict=True))))
    assert margin(jampa, name) == plain(jampa)
    assert margin(jampa, arrays(jampa, X=centres, y=Y)) == unit * 19**0.5 / 2


def test_sparse_features_of_a_tiny_class_are_kept(jampa):
    pairs = np.array(np.triu_indices(40, 1))
    words = np.eye(40)[pairs].sum(0).T  # each in two rows
    assert "780 features" in used(jampa, "margin", arrays(jampa, X=words, y=np.arange(40) < 2))


def test_the_labels_are_never_the_features(jampa):
    assert "no matrix" in jampa.refusal("margin", arrays(jampa, y=Y), "--labels", "y")
    assert "both" in jampa.refusal("margin", "data.npz", "--labels", "y", "--features", "y")
    assert "the labels again" in jampa.refusal("margin", arrays(jampa, X=np.eye(2)[Y], y=Y))


def test_a_list_called_x_is_not_the_features(jampa):
    assert margin(jampa, arrays(jampa, x=X[:, 1], rates=X, y=Y)) == plain(jampa)


def test_record_numbers_with_no_header(jampa):
    frame = FRAME.assign(record=RNG.integers(10**5, 10**7, 40)).iloc[:, ::-1]
    name = saved(jampa, frame, header=False)
    assert "record numbers" in jampa.refusal("margin", name)
    assert margin(jampa, name, "--ignore", "column 1") == plain(jampa)


def test_columns_of_an_array_are_chosen_by_number(jampa):
    name = arrays(jampa, X=X, y=Y)
    expected = plain(jampa, X[:, [0, 2]])
    for options in (("--ignore", "column 2"), ("--ignore", 2), ("--features", "1,last")):
        assert margin(jampa, name, *options) == expected


def test_one_hot_columns(jampa):
    name = saved(jampa, pd.get_dummies(FRAME))
    assert margin(jampa, name, "--labels", "label_cat:label_dog") == plain(jampa)


def test_scattered_gaps(jampa):
    values = X.copy()
    values[[3, 5], 1] = np.nan
    name = arrays(jampa, X=values, y=Y)
    assert "2 missing values in 2 of 40 rows and 1 of 3 columns" in jampa.refusal("margin", name)
    rows = np.isfinite(values).all(1)
    assert margin(jampa, name, "--missing", "drop-rows") == plain(jampa, X[rows], Y[rows])
    assert margin(jampa, name, "--missing", "drop-columns") == plain(jampa, X[:, [0, 2]])


def test_gaps_in_other_classes_do_not_matter(jampa):
    other = pd.DataFrame({"a": [1.0, 2], "b": [np.nan, "lost"], "label": "emu"})
    assert margin(jampa, saved(jampa, pd.concat([other, FRAME])), "--classes", "cat,dog") == plain(
        jampa
    )


def test_faults_are_told_together(jampa):
    frame = FRAME.assign(n=np.arange(40), a=[np.nan, *X[1:, 0]], b=["lost", *X[1:, 1]])
    message = jampa.refusal("margin", saved(jampa, frame))
    assert all(part in message for part in ("--ignore b", "--ignore n", "--missing"))
    frame = frame.rename(columns={"label": "kind"}).assign(sex=[*"fm"] * 20)
    assert "--labels. Also, there are missing" in jampa.refusal("margin", saved(jampa, frame))


def test_scale(jampa):
    name = arrays(jampa, X=np.c_[X * [1e-200, 1, 1e200], np.full(40, 0.1)], y=Y)
    assert margin(jampa, name, "--scale") == plain(jampa, X / X.std(0))


@pytest.mark.parametrize("axis", ["2", "-1", "time", "times"])
def test_a_result_for_each_index(jampa, axis):
    epochs, times = X[:, :, None] * [1, 2, 3, 4], np.float32([-0.1, 0, 0.1, 0.2])
    rows = jampa.rows("margin", arrays(jampa, X=epochs, y=Y, times=times), "--over", axis)
    assert [row["coordinate"] for row in rows] == [-0.1, 0, 0.1, 0.2]
    assert [row["margin"] for row in rows] == pytest.approx(plain(jampa) * np.arange(1, 5))
    assert "40 x 3 x 4, with the samples along axis 0, axes 1 and 2 flattened" in used(
        jampa, "margin", "data.npz"
    )
    assert "takes another axis" in jampa.refusal("margin", "data.npz", "--over", 0)


@pytest.mark.parametrize(
    ("names", "options"),
    [
        (("a/X", "a/y", "b/X", "b/y"), ()),
        (("X_train", "y_train", "X_test", "y_test"), ()),
        (("a", "one", "b", "two"), ("--labels", "one,two")),
    ],
)
def test_layers_with_their_own_labels(jampa, names, options):
    name = arrays(jampa, **dict(zip(names, (X, Y, X[4:34], Y[4:34]), strict=True)))
    lines = used(jampa, "capacity", name, "--layers", "all", "--method", "mean-field", *options)
    assert (
        f"{names[0]}: 40 rows, 3 features from '{names[0]}', 2 classes from '{names[1]}'" in lines
    )
    assert (
        f"{names[2]}: 30 rows, 3 features from '{names[2]}', 2 classes from '{names[3]}'" in lines
    )


def test_an_output_never_replaces_a_file_of_labels(jampa):
    words = "margin", arrays(jampa, X=X), "--labels", saved(jampa, FRAME) + ":label"
    assert "would replace" in jampa.refusal(*words, "--output", "data.csv")


def test_doubts_and_guesses_are_told_with_the_first_refusal(jampa):
    frame = FRAME.assign(chick=np.arange(40) // 4).drop(columns="label")
    assert "--ignore chick" in jampa.refusal("margin", saved(jampa, frame.assign(diet=Y)))
    name = saved(jampa, frame.assign(diet=Y, sex=[*"fm"] * 20, a=[np.nan, *X[1:, 0]]))
    assert "taken from 'sex', the only text with few values; --labels" in jampa.refusal(
        "margin", name
    )


@pytest.mark.parametrize("form", ["{}.png", "{}-Jan", "{}.01.", "< {} DM"])
def test_names_dates_and_bins_are_no_amounts(jampa, form):
    name = saved(jampa, FRAME.assign(what=[form.format(1 + i % 28) for i in range(40)]))
    assert margin(jampa, name) == plain(jampa)


def test_labels_in_an_unnamed_index_or_beside_remarks(jampa):
    assert margin(jampa, saved(jampa, FRAME.rename(columns={"label": ""}).iloc[:, ::-1])) == plain(
        jampa
    )
    frame = FRAME.rename(columns={"label": "kind"}).assign(notes=[""] * 38 + ["bad", "redo"])
    assert margin(jampa, saved(jampa, frame)) == plain(jampa)


def test_layers_with_no_labels_are_not_classes(jampa):
    assert "no labels" in jampa.refusal("margin", arrays(jampa, conv=X, pooled=X[:, :2]))
    name = arrays(jampa, cat=X[1:20].T, dog=X[20:].T, rate=1000)
    assert margin(jampa, name, "--sample-axis", 1) == plain(jampa, X[1:], Y[1:])


def test_channel_names_are_not_the_labels(jampa):
    name = arrays(jampa, trial=X[:, :, None] * [1, 0], label=["Fz", "Cz", "Pz"], trialinfo=Y)
    assert "'label' all differ" in jampa.refusal("margin", name)
    assert margin(jampa, name, "--labels", "trialinfo") == plain(jampa)


def test_row_numbers_in_an_array(jampa):
    name = arrays(jampa, X=np.c_[np.arange(1, 41), X], y=Y)
    assert "--ignore 1" in jampa.refusal("margin", name)
    assert margin(jampa, name, "--ignore", 1) == plain(jampa)
    assert "4 features" in used(jampa, "margin", name, "--keep", 1)


@pytest.mark.parametrize("code", [[1, 2, 3, 4], [3, 1, 4, 2]])
def test_a_code_in_blocks_is_left_out_with_no_doubt(jampa, code):
    name = saved(jampa, FRAME.assign(code=np.repeat(code, 10), label=np.repeat([*"pqrs"], 10)))
    assert "left out: 'code' (the labels again)" in used(jampa, "margin", name)


ORDER = np.random.default_rng(1).permutation(40)
TICKS = np.arange(40)


@pytest.mark.parametrize(("name", "values"), [("t", 0.72 * TICKS), ("TR", TICKS % 10)])
def test_times_in_shuffled_rows(jampa, name, values):
    file = saved(jampa, FRAME.assign(**{name: values}).iloc[ORDER])
    assert f"'{name}' looks like a time" in jampa.refusal("margin", file)
    assert margin(jampa, file, "--ignore", name) == plain(jampa)
    assert "4 features" in used(jampa, "margin", file, "--keep", name)


LIKE_TIMES = {
    "grid": np.linspace(-1, 1, 40),
    "quantile": scipy.stats.norm.ppf((TICKS + 0.5) / 40),
    "hypercube": (TICKS + np.cos(TICKS) ** 2) / 40,
    "salary": 30000 + 12 * TICKS**2,
    "price": 725000 + 9 * TICKS**2,
    "revenue": 4e8 + 3e5 * TICKS**2,
    "t": np.sin(TICKS),
    "TR": TICKS**2 // 300,
}


@pytest.mark.parametrize("name", LIKE_TIMES)
def test_measurements_are_not_taken_for_times(jampa, name):
    file = saved(jampa, FRAME.assign(**{name: LIKE_TIMES[name]}).iloc[ORDER])
    assert "4 features" in used(jampa, "margin", file)
