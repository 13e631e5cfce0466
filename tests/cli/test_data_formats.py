"""Files as other programs save them give the margin of the plain arrays, or say what is wrong."""

import gzip
import json
import struct
import zipfile

import h5py
import numpy as np
import openpyxl
import pandas as pd
import pytest
import scipy.io
import scipy.sparse

RNG = np.random.default_rng(6)
Y = np.repeat([0, 1], 12)
WORDS = np.array(["cat", "dög"])[Y]
X = (
    (RNG.integers(-8, 9, (24, 4)) + np.outer(Y, [40, 9, 0, 0]))
    * RNG.integers(0, 4, (24, 4)).clip([1, 0, 0, 0], 1)
    / 4
)
FRAME = pd.DataFrame(X, columns=[*"abcd"]).assign(label=WORDS)
CSV = FRAME.to_csv(index=False)


def margin(jampa, *words):
    return pytest.approx(jampa.row("margin", *words)["margin"], rel=1e-10)


def plain(jampa, features=X, labels=Y):
    np.savez(jampa.folder / "plain.npz", X=features, y=labels)
    return jampa.row("margin", "plain.npz")["margin"]


def put(jampa, content, name="data"):
    (jampa.folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


def grouped(separator, mark="."):
    spelled = [f"{value + 1200:,.2f}".translate({44: separator, 46: mark}) for value in X[:, 0]]
    return FRAME.assign(a=spelled).to_csv(index=False, sep=";", decimal=mark)


DAYS = pd.date_range("2024-03-01", periods=24)
TEXTS = {
    "title": "Spike counts, by trial\nRig 2\n\n" + CSV,
    "padded title": "Spike counts,,,,\nDate:,2024-03-01,,,\n,,,,\n" + CSV,
    "title above spaces": "My data\n" + FRAME.to_string(index=False),
    "two headers": "spikes,spikes,field,field,\n" + CSV,
    "footer": CSV + "\nExported by Rig 2\n",
    "padded footer": CSV + ",,,,\nExported by Rig 2,,,,\n",
    "dates": FRAME.assign(when=DAYS.strftime("%d.%m.%Y")).to_csv(index=False),
    "minus sign": CSV.replace("-", "\u2212"),
    "thousands": grouped(","),
    "German thousands": grouped(".", ","),
    "French thousands": grouped("\u202f", ","),
    "Swiss thousands": grouped("'"),
    "UTF-16": FRAME.to_csv(index=False, sep="\t").encode("utf-16"),
    "big-endian UTF-16": ("\ufeff" + CSV).encode("utf-16-be"),
    "gzip": gzip.compress(CSV.encode()),
    "gzip in parts": gzip.compress(CSV[:300].encode()) + gzip.compress(CSV[300:].encode()),
    "only text": CSV.replace("label", "species"),
    "no header": FRAME.to_csv(index=False, header=False),
    "a hash for a heading": FRAME.to_csv(index_label="#"),
    "empty rows and columns": FRAME.assign(e=np.nan).to_csv(index=False) + ",,,,cat,\n1,2,3,4,,\n",
    "no-break space": CSV.replace("cat", "cat\u00a0", 3),
    "a class called target": pd.DataFrame(X)
    .assign(target=np.array(["other", "target"])[Y])
    .to_csv(index=False),
}


@pytest.mark.parametrize("name", TEXTS)
def test_text(jampa, name):
    assert margin(jampa, put(jampa, TEXTS[name])) == plain(jampa)


def test_options_settle_what_the_text_leaves_open(jampa):
    name = put(jampa, "one,two,three,four,five\n1,2,3,4,5\n" + CSV)
    assert margin(jampa, name, "--skip", 2) == plain(jampa)
    name = put(jampa, "a;label\n1,000;x\n3,000;z\n")
    assert margin(jampa, name, "--decimal", "comma") == 1
    assert margin(jampa, name, "--decimal", "point") == 1000


def test_a_lone_comma_among_decimals_is_no_thousand(jampa):
    content = FRAME.assign(a=["1,234", *X[1:, 0]]).to_csv(index=False)
    assert "'1,234' on line 2" in jampa.refusal("margin", put(jampa, content))


def test_rows_and_names_that_do_not_belong(jampa):
    assert "looks like a summary" in jampa.refusal("margin", put(jampa, CSV + "99,9,0,0,Total\n"))
    assert "4 names for 5 columns" in jampa.refusal("margin", put(jampa, CSV.replace("d,", "", 1)))
    assert "line 27 is ragged" in jampa.refusal("margin", put(jampa, CSV + "\nSecond run\n" + CSV))


def test_a_surprise_after_the_first_lines(jampa):
    rows = "".join(f"{row % 7};{row % 5};x\n" for row in range(200))
    assert margin(jampa, put(jampa, "a;b;label\n" + rows + "8,5;2;z\n")) == 1.25


def test_a_zip_of_one_table(jampa):
    FRAME.to_csv(jampa.folder / "data.zip", index=False)
    assert margin(jampa, "data.zip") == plain(jampa)


def test_too_much_packed_text_is_refused_unread(jampa):
    packed = gzip.compress(RNG.bytes(3 << 20), 0)[:-4] + struct.pack("<I", 3_000_000_000)
    assert "more than 2 GB" in jampa.refusal("margin", put(jampa, packed))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"PAR1\x15\x04" + bytes(40), "Parquet file; convert it"),
        ("% iris\n@RELATION iris\n@ATTRIBUTE a REAL\n", "ARFF file; convert it"),
        ("+1 1:0.5 3:1e-3\n-1 2:4\n", "LIBSVM file; convert it"),
        (b"\x80\x02\x8a\x0a" + bytes(40), "PyTorch file; convert"),
        (gzip.compress(CSV.encode())[:-20], "truncated or damaged"),
    ],
    ids=range(5),
)
def test_other_formats_are_named(jampa, content, message):
    assert message in jampa.refusal("margin", put(jampa, content))


def test_a_pytorch_archive_is_named(jampa):
    with zipfile.ZipFile(jampa.folder / "x.pt", "w") as archive:
        archive.writestr("x/data.pkl", "")
    assert "PyTorch file; convert" in jampa.refusal("margin", "x.pt")


def test_a_workbook(jampa):
    with pd.ExcelWriter(jampa.folder / "data.xlsx") as writer:
        pd.DataFrame({"notes": ["by hand"]}).to_excel(writer, sheet_name="About", index=False)
        table = FRAME.assign(seen=DAYS[RNG.permutation(24)], remark='a "b",\nc')
        table.to_excel(writer, sheet_name="Data", startrow=3, startcol=1, index=False)
        writer.sheets["Data"]["A1"] = "Spike counts"
        writer.sheets["Data"].merge_cells("F5:F16")
    assert margin(jampa, "data.xlsx") == plain(jampa)
    book = openpyxl.load_workbook(jampa.folder / "data.xlsx")
    book.copy_worksheet(book["Data"])["C7"] = "=1+1"
    book.save(jampa.folder / "data.xlsx")
    assert "--sheet among 'Data', 'Data Copy'" in jampa.refusal("margin", "data.xlsx")
    assert margin(jampa, "data.xlsx", "--sheet", "Data") == plain(jampa)
    assert "row 7 was never calculated" in jampa.refusal("margin", "data.xlsx", "--sheet", 3)


def edited_workbook(jampa, old, new):
    FRAME.to_excel(jampa.folder / "plain.xlsx", index=False)
    with (
        zipfile.ZipFile(jampa.folder / "plain.xlsx") as given,
        zipfile.ZipFile(jampa.folder / "data.xlsx", "w") as edited,
    ):
        assert any(old in given.read(name) for name in given.namelist())
        for name in given.namelist():
            edited.writestr(name, given.read(name).replace(old, new))
    return "data.xlsx"


def test_a_phonetic_guide_is_no_part_of_a_label(jampa):
    name = edited_workbook(jampa, b"cat</t>", b'cat</t><rPh sb="0" eb="1"><t>neko</t></rPh>')
    assert margin(jampa, name, "--classes", "cat,dög") == plain(jampa)


def test_a_cell_outside_any_sheet_is_refused(jampa):
    name = edited_workbook(jampa, b'r="B3"', b'r="B99999999"')
    assert "workbook is damaged" in jampa.refusal("margin", name)


def test_safetensors(jampa):
    halves = (X.astype("f4").view("u4") >> 16).astype("<u2").tobytes()
    header = {
        "__metadata__": {"format": "pt"},
        "acts": {"dtype": "BF16", "shape": X.shape, "data_offsets": [0, len(halves)]},
        "y": {"dtype": "BOOL", "shape": [24], "data_offsets": [len(halves), len(halves) + 24]},
    }
    text = json.dumps(header).encode()
    content = struct.pack("<Q", len(text)) + text + halves + (Y == 1).tobytes()
    assert margin(jampa, put(jampa, content)) == plain(jampa)
    assert "truncated" in jampa.refusal("margin", put(jampa, content[:-1]))


@pytest.mark.parametrize("kind", ["csr", "csc", "coo"])
def test_scipy_sparse(jampa, kind):
    np.save(jampa.folder / "y.npy", Y)
    for values in (X, X.T):
        scipy.sparse.save_npz(jampa.folder / "x.npz", scipy.sparse.coo_array(values).asformat(kind))
        words = "x.npz", "--labels", "y.npy"
        assert margin(jampa, *words) == plain(jampa)
        assert margin(jampa, *words, "--scale", "--ignore", 2) == plain(
            jampa, (X / X.std(0))[:, [0, 2, 3]]
        )


def write_anndata(file, encoding="csr_matrix"):
    matrix = scipy.sparse.csr_array(X.astype("f4"))
    group = file.create_group("X")
    group.attrs.update({"encoding-type": encoding, "shape": X.shape})
    group.update({name: getattr(matrix, name) for name in ("data", "indices", "indptr")})
    file["obs/kind/categories"] = ["cat", "dög"]
    file["obs/kind/codes"] = np.r_[-1, Y[1:]].astype("i1")
    file["obsm/X_umap"] = X[:, :2]


def test_anndata(jampa):
    with h5py.File(jampa.folder / "data.h5ad", "w") as file:
        write_anndata(file)
    for options in ((), ("--labels", "kind", "--classes", "cat,dög")):
        assert margin(jampa, "data.h5ad", *options) == plain(jampa, X[1:], Y[1:])
    with h5py.File(jampa.folder / "data.h5ad", "r+") as file:
        file["X/indices"][0] = 4
    assert "do not fit its shape" in jampa.refusal("margin", "data.h5ad")
    with h5py.File(jampa.folder / "data.h5ad", "r+") as file:
        del file["X"]
    assert "no matrix of features" in jampa.refusal("margin", "data.h5ad")


def virtual(file, source, rows=24):
    layout = h5py.VirtualLayout(X.shape, "f8")
    layout[:rows] = h5py.VirtualSource(source, "raw", X.shape)[:rows]
    file.create_virtual_dataset("X", layout)


def half_written(file, **options):
    file.create_dataset("X", X.shape, "f8", chunks=(4, 4), **options)[:20] = X[:20]


def packed(file):
    file["X"] = ((X - 3) * 4).astype("i2")
    file["X"].attrs.update(scale_factor=0.25, add_offset=3, _FillValue=-999)


def with_fill_value(file):
    file["X"] = np.where(X[3, 0] == X, -999.9, X).astype("f4")
    file["X"].attrs["_FillValue"] = -999.9


HDF5_FEATURES = {
    "soft link": (lambda file: file.update(raw=X, X=h5py.SoftLink("/raw")), None),
    "external link": (lambda file: file.update(X=h5py.ExternalLink("other.h5", "/raw")), None),
    "virtual": (lambda file: virtual(file, "other.h5"), None),
    "packed": (packed, None),
    "broken link": (
        lambda file: file.update(X=h5py.SoftLink("/gone")),
        "'X' is damaged, is a link",
    ),
    "absent source": (lambda file: virtual(file, "gone.h5"), "'X' is virtual"),
    "half mapped": (lambda file: virtual(file, "other.h5", 20), "'X' is virtual"),
    "half written": (half_written, "never written"),
    "fill value": (with_fill_value, "missing value"),
    "unknown encoding": (lambda file: write_anndata(file, "other"), "'X' is sparse"),
}


@pytest.mark.parametrize("name", HDF5_FEATURES)
def test_no_neighbour_stands_in_for_hdf5_features(jampa, name):
    write, message = HDF5_FEATURES[name]
    with h5py.File(jampa.folder / "other.h5", "w") as file:
        file["raw"] = X
    with h5py.File(jampa.folder / "data.h5", "w", userblock_size=1024) as file:
        file.update(y=Y, neighbour=X[::-1] * 3)
        write(file)
    if message:
        assert message in jampa.refusal("margin", "data.h5")
    else:
        assert margin(jampa, "data.h5") == plain(jampa)


def test_chunks_that_read_as_nan_are_empty_rows(jampa):
    with h5py.File(jampa.folder / "data.h5", "w") as file:
        file["y"] = Y
        half_written(file, fillvalue=np.nan)
    assert margin(jampa, "data.h5") == plain(jampa, X[:20], Y[:20])


def cells(parts):
    return np.fromiter(parts, object)


MATLAB = {
    "nested structs": {"ds": {"samples": X, "sa": {"targets": WORDS.astype(object)}}},
    "cells of trials": {"trial": cells(X.reshape(24, 2, 2)), "y": Y},
    "cells of classes": {"data": cells([X[:12], X[12:]])},
    "named classes": {"data": cells([X[:12], X[12:]]), "labels": cells(["cat", "dog"])},
    "an array of structs": {
        "trial": np.array([*zip(X, Y, strict=True)], [("rates", object), ("label", object)])
    },
    "one-hot by columns": {"X": X.T, "targets": np.eye(2)[Y].T},
}


@pytest.mark.parametrize("name", MATLAB)
def test_matlab(jampa, name):
    scipy.io.savemat(jampa.folder / "data.mat", MATLAB[name])
    assert margin(jampa, "data.mat") == plain(jampa)


@pytest.mark.parametrize("turn", [np.asarray, np.transpose])
def test_an_array_a_class(jampa, turn):
    np.savez(jampa.folder / "data.npz", cat=turn(X[2:12]), dog=turn(X[12:]))
    options = ("--sample-axis", 1) if turn is np.transpose else ()
    assert margin(jampa, "data.npz", *options) == plain(jampa, X[2:], Y[2:])
    assert jampa.row("margin", "data.npz", *options)["class"] == "dog"


def test_class_values_keep_their_names(jampa):
    for labels, name in ((np.float32([0.1, 0.3])[Y], "0.3"), (Y + 2**60, str(2**60 + 1))):
        np.savez(jampa.folder / "data.npz", X=X, y=labels)
        assert jampa.row("margin", "data.npz", "--classes", f"rest,{name}")["class"] == name


@pytest.mark.parametrize("seed", range(60))
def test_random_ways_to_save_a_table(jampa, seed):
    chance = np.random.default_rng(seed)

    def pick(*choices):
        return choices[chance.integers(len(choices))]

    rows, separator = pick(9, 30, 150), pick(",", ";", "\t", "|", " ")
    labels = chance.permutation(rows) % 2
    values = chance.normal(size=(rows, pick(1, 2, 7))) + 30 * labels[:, None]
    values = (values * pick(0.1, 1, 100)).round(pick(1, 2, 4))
    words = np.array(pick(["a", "b"], ["big cat", 'a "dog"'], ["x,y;z", "é"], [False, True]))
    frame = pd.DataFrame(values).add_prefix(pick("f", "a b, "))
    frame.insert(pick(0, 1, frame.shape[1]), "Class", words[labels])
    if pick(False, True):
        frame.insert(pick(0, 1), "note", [pick("ok", "", "two\nlines", "-5") for _ in labels])
        frame.loc[::3, "note"] = "fine"
    options = {
        "sep": separator,
        "decimal": pick(".", ".", ","),
        "quoting": pick(0, 0, 1) if separator != " " else 1,
        "index": pick(False, True),
        "lineterminator": pick("\n", "\r\n"),
    }
    content = pick("", "\ufeff", "# a comment\n", "\n\n") + frame.to_csv(**options)
    content = pick(content, content.rstrip("\r\n"), content + "\n\n")
    assert margin(jampa, put(jampa, content)) == plain(jampa, values, labels)


def test_a_damaged_fill_value_is_no_crash(jampa):
    with h5py.File(jampa.folder / "data.h5", "w", libver="earliest") as file:
        file["X"], file["y"] = X, Y
    content = (jampa.folder / "data.h5").read_bytes()
    message = bytes([2, 2, 2, 1, 0, 0, 0])  # then the top byte of the value's size
    assert message + b"\0" in content
    name = put(jampa, content.replace(message + b"\0", message + b"\xf0"))
    done = jampa.run("margin", name)
    assert "damaged" in done.stderr if done.returncode else margin(jampa, name) == plain(jampa)


@pytest.mark.parametrize(
    ("sizes", "damaged"),
    [((24, 4), (24, 3)), ((24, 4), (24, 5)), ((1, 24), (1, 2**26)), ((1, 1), (1, 2**26))],
)
def test_a_damaged_size_in_a_mat_file_is_refused(jampa, sizes, damaged):
    scipy.io.savemat(jampa.folder / "data.mat", {"s": {"X": X}, "y": WORDS.astype(object)})
    assert margin(jampa, "data.mat") == plain(jampa)
    old, new = (struct.pack("<4i", 5, 8, *own) for own in (sizes, damaged))
    name = put(jampa, (jampa.folder / "data.mat").read_bytes().replace(old, new, 1))
    assert "is damaged" in jampa.refusal("margin", name)


def test_octaves_sparse_logical_matrix_is_not_damage(jampa):
    mask = scipy.sparse.identity(3, bool, "csc")
    scipy.io.savemat(jampa.folder / "data.mat", {"mask": mask, "X": X, "y": Y})
    content = bytearray((jampa.folder / "data.mat").read_bytes())
    assert content[144] == 5  # the first variable's class: sparse
    content[144] = 9  # bytes
    assert margin(jampa, put(jampa, bytes(content))) == plain(jampa)


def test_a_damaged_chunk_size_is_no_crash(jampa):
    with h5py.File(jampa.folder / "data.h5", "w", libver="earliest") as file:
        file.create_dataset("X", data=X, chunks=X.shape, compression="gzip")
        file["y"] = Y
    old, new = (struct.pack("<3i", 24, width, 8) for width in (4, 40000))
    name = put(jampa, (jampa.folder / "data.h5").read_bytes().replace(old, new))
    assert "is damaged" in jampa.refusal("margin", name)
