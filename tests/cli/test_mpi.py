"""jampa-mpi on real ranks of this machine."""

import os
import shutil
import signal
import subprocess
import time

import pytest


@pytest.fixture
def on_ranks(jampa):
    program = jampa.program.with_name("jampa-mpi")
    launcher = shutil.which("mpiexec.mpich") or shutil.which("mpiexec")
    if not (program.exists() and launcher):
        pytest.skip("needs MPI, and a build with -DJAMPA_MPI=ON")

    def start(ranks, words, *other_rank):
        return subprocess.Popen(
            [launcher, "-hosts", "127.0.0.1", "-n", str(ranks), program, *words.split()]
            + ([":", "-n", "1", program, *other_rank] if other_rank else []),
            cwd=jampa.folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            env=os.environ | {"OMP_NUM_THREADS": "1"},
        )

    return start


@pytest.mark.parametrize(
    "words",
    [
        "simulate --margin 0.5 --size 6 --constraints 5,25 --samples 500",
        "simulate --margin -0.5,2 --size 2 --constraints 12 --samples 200 --steps 0",
        "psat --margin 0.1:0.5:0.1 --size 50 --alpha 2",
        "threshold --margin -1,0.5 --steps 0",
    ],
)
def test_ranks_change_no_bit(jampa, on_ranks, words):
    words += " --format csv"
    alone = jampa.text(*words.split())
    for ranks in (1, 2, 3):
        job = on_ranks(ranks, words)
        assert job.communicate(timeout=120) == (alone, "")
        assert job.returncode == 0


def test_bad_input_is_told_once(on_ranks):
    job = on_ranks(2, "psat --margin 0 --alpha 1,-1")
    output, errors = job.communicate(timeout=60)
    assert (job.returncode, output) == (2, "")
    assert errors == "jampa: alpha is -1; give one from 0 to 1e+20\n"


def test_a_rank_that_fails_alone_ends_the_job(jampa, on_ranks):
    (jampa.folder / "here.txt").write_text("1\n2\n")
    words = "psat --margin 0 --alpha 3 --spectrum"
    job = on_ranks(1, f"{words} here.txt", *words.split(), "missing.txt")
    _, errors = job.communicate(timeout=60)
    assert job.returncode != 0
    assert "another rank stopped early" in errors


def test_an_interrupted_run_keeps_its_rows(jampa, on_ranks):
    job = on_ranks(
        2, "simulate --margin 0 --size 30 --constraints 20,600 --samples 100 --output a.csv"
    )
    partial = jampa.folder / "a.csv.partial"
    deadline = time.monotonic() + 60
    while not (partial.exists() and partial.read_text().count("\n") == 2):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    job.send_signal(signal.SIGINT)
    job.communicate(timeout=60)
    assert partial.read_text().splitlines()[1].startswith("0,30,20,")
    assert not (jampa.folder / "a.csv").exists()
