"""Threads, processes, Ctrl-C and progress."""

import io
import os
import pty
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import jampa

ENDLESS = "jampa.simulate(0.5, size=40, constraints=60, samples=10**7, threads=2, quiet={})"


def mixed_work(seed):
    chance = np.random.default_rng(seed)
    X, y = chance.normal(size=(120, 90)), np.arange(120) % 2
    results = [
        jampa.threshold(chance.uniform(-3, 0, 2), steps=2),
        jampa.psat(chance.uniform(0, 1), size=50, constraints=100),
        jampa.simulate(0.2, size=5, constraints=10, samples=200, seed=seed),
        jampa.ground_state({3: 1, 4: chance.uniform()}),
        jampa.margin(X, y),
        jampa.structure(X[:30, :3], y[:30], shuffles=49),
        jampa.capacity(X, np.arange(120) % 6, samples=20),
    ]
    return repr([list(result) for result in results])


def test_eight_threads_give_the_serial_results():
    serial = list(map(mixed_work, range(8)))
    barrier = threading.Barrier(8)

    def work(seed):
        barrier.wait()
        return mixed_work(seed)

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(work, range(8))) == serial


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_processes_after_threaded_work(python, method):
    script = f"""if True:
        import functools, multiprocessing, jampa
        job = functools.partial(jampa.threshold, steps=1, threads=2)
        margins = [[-1, -2, -3], [-0.5, -1.5]]
        here = [list(job(each)) for each in margins]
        with multiprocessing.get_context("{method}").Pool(2) as pool:
            print([list(result) for result in pool.map(job, margins)] == here)
        print(list(job(margins[0])) == here[0])"""
    assert python("-c", script).communicate(timeout=120)[0].split() == ["True", "True"]


@pytest.fixture
def alarm():
    """Raises TimeoutError in the main thread after some seconds."""

    def ring(*_):
        raise TimeoutError

    before = signal.signal(signal.SIGALRM, ring)
    yield lambda seconds: signal.setitimer(signal.ITIMER_REAL, seconds)
    signal.setitimer(signal.ITIMER_REAL, 0)
    signal.signal(signal.SIGALRM, before)


def test_other_threads_run_during_a_call():
    # Progress reports take the GIL only ten times a second, and this thread needs it far oftener.
    margins = np.linspace(0, 1, 10**6)
    worker = threading.Thread(target=jampa.threshold, args=[margins], kwargs={"threads": 1})
    worker.start()
    turns = 0
    while worker.is_alive():
        worker.join(1e-4)
        turns += 1
    assert turns > 50


def test_a_signal_handlers_exception_comes_through(alarm):
    alarm(0.2)
    with pytest.raises(TimeoutError):
        jampa.threshold(np.linspace(-3, -1, 10**5))
    assert jampa.threshold(0).alpha_c == 2


def test_an_exception_in_a_users_function_comes_through():
    with pytest.raises(ZeroDivisionError):
        jampa.threshold(0, activation=lambda x: x / 0)


def test_progress_on_a_terminal_then_ctrl_c(python):
    ours, theirs = pty.openpty()
    script = f"""if True:
        import signal, jampa
        signal.signal(signal.SIGINT, signal.default_int_handler)
        try: {ENDLESS.format(False)}
        except KeyboardInterrupt: print(jampa.threshold(0).alpha_c)"""
    child = python("-c", script, stderr=theirs)
    os.close(theirs)
    with open(ours, "rb", buffering=0) as terminal:
        shown = b""
        while b"%" not in shown:
            shown += terminal.read(1000)
        child.send_signal(signal.SIGINT)
        assert child.communicate(timeout=60)[0] == "2.0\n"
    assert shown.startswith(b"\rjampa [")


class Notebook(io.StringIO):
    __module__ = "ipykernel.iostream"


@pytest.mark.parametrize(
    ("kind", "quiet", "is_shown"),
    [(Notebook, False, True), (Notebook, True, False), (io.StringIO, False, False)],
)
def test_where_progress_is_shown(alarm, monkeypatch, kind, quiet, is_shown):
    monkeypatch.setattr(sys, "stderr", stream := kind())
    alarm(1.6)
    with pytest.raises(TimeoutError):
        eval(ENDLESS.format(quiet))
    assert ("jampa [" in stream.getvalue()) == is_shown
    assert stream.getvalue().split("\r")[-1] == ""


def test_import_loads_nothing_heavy(python):
    script = "import sys, jampa; print(*sys.modules)"
    loaded = set(python("-c", script).communicate(timeout=60)[0].split())
    assert "jampa" in loaded
    assert not loaded & {"pandas", "matplotlib", "scipy", "pycparser", "subprocess"}
