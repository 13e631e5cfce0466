"""Random inputs to free-energy and transitions."""

import itertools
import math

from .theory import any_mixture, both
from .trial import agree, ordered

OBSERVABLES = ("energy", "entropy", "magnetisation", "overlap")
TIGHT = 1e-11


def any_glass(trial, spins):
    """Its options, and the size of its energy."""
    plain = [(trial.pick(2, 2, 3, 4, trial.whole(3, 30)), 0.5)]
    pair = [
        (trial.pick(2, 2, 3), trial.between(0.05, 1)),
        (trial.whole(3, 20), trial.between(0.01, 1)),
    ]
    terms = trial.pick(plain, pair, any_mixture(trial))
    size = math.sqrt(sum(c for _, c in terms))
    field = size * trial.pick(0, 0, trial.between(-3, 3), trial.sized(1e-6, 30))
    mix = ",".join(f"{p}:{c}" for p, c in terms)
    return {"spins": spins, "mix": mix, "field": field}, size


def transitions_of(trial, given):
    rows = trial.rows("transitions", **given, kind="at,dynamical,static,gardner")
    key = "temperature" if "temperature" in rows[0] else "alpha"
    return {row["kind"]: row[key] for row in rows if row[key] and not row["preempted"]}


def beside(trial, value):
    return value * (1 + trial.pick(-1, 1) * trial.pick(1e-6, trial.sized(1e-6, 0.1)))


def agree_in_all(row, other):
    agree(row["free_energy"], other["free_energy"], both(row, other))
    for key in OBSERVABLES:
        agree(row[key], other[key], both(row, other, key=f"{key}_error"))


def check_order_parameter(trial, given, row):
    """It ends at the self-overlap and, with no field, gives the energy as −β ∫ ξ′ x dq."""
    steps = trial.rows("free-energy", **given, order_parameter=True)
    assert all(step["weight"] >= 0 for step in steps)
    agree(steps[-1]["q"], row["overlap"], steps[-1]["q_error"] + row["overlap_error"])
    terms = [tuple(map(float, term.split(":"))) for term in given["mix"].split(",")]

    def rest(gap):  # ξ(1) − ξ(1 − gap)
        return sum(c * (-math.expm1(p * math.log1p(-gap)) if gap < 1 else 1) for p, c in terms)

    if given["field"] == 0:
        energy = sum(step["weight"] * rest(step["one_minus_q"]) for step in steps)
        doubt = 0
        for step, after in itertools.pairwise([*steps, {"one_minus_q": 0}]):
            gap = step["one_minus_q"]
            doubt += step["error"] * (rest(gap) - rest(after["one_minus_q"]))
            doubt += step["weight"] * (rest(gap + step["q_error"]) - rest(gap))
        for before, step, after in zip(steps, steps[1:], steps[2:], strict=False):
            if step["density"]:  # a staircase misses its curve to second order
                ends = rest(before["one_minus_q"]) + rest(after["one_minus_q"])
                doubt += step["weight"] * abs(ends - 2 * rest(step["one_minus_q"]))
        beta = 1 / given["temperature"]
        agree(-beta * energy, row["energy"], beta * doubt + row["energy_error"], 1e-13)


def free_energies(trial, spins):
    given, size = any_glass(trial, spins)
    temperature = size * trial.pick(trial.sized(1e-4, 100), trial.between(0.02, 1.5))
    points = (
        [t for t in transitions_of(trial, given).values() if t > 1e-4 * size]
        if trial.chance(0.3)
        else []
    )
    temperature = beside(trial, trial.pick(*points)) if points else temperature
    step = 1e-3 * temperature
    row = trial.row("free-energy", **given, temperature=temperature)
    colder, tight, warmer = (
        trial.rows(
            "free-energy",
            **given,
            temperature=[temperature - step, temperature, temperature + step],
            tolerance=TIGHT,
        )
        if trial.chance(0.2)
        else [trial.row("free-energy", **given, temperature=temperature, tolerance=TIGHT)] * 3
    )
    assert row["phase"] == tight["phase"]
    agree_in_all(row, tight)
    if colder is not tight:  # the free energy is concave, and its slope is minus the entropy
        doubt = row["entropy_error"] + both(colder, tight, warmer) / step
        ordered((colder["free_energy"] - tight["free_energy"]) / step, row["entropy"], doubt)
        ordered(row["entropy"], (tight["free_energy"] - warmer["free_energy"]) / step, doubt)
    few = trial.row("free-energy", **given, temperature=temperature, steps=trial.pick(0, 1, 2, 3))
    ordered(few["free_energy"], row["free_energy"], both(few, row))
    if row["phase"] == "rs" or row["phase"] == f"{few['steps']}rsb":
        agree_in_all(few, row)
    if trial.chance(0.25):
        check_order_parameter(trial, given | {"temperature": temperature}, row)
    if spins == "ising" and temperature < 0.01 * size:
        ground = trial.row("ground-state", **given)
        ordered(row["free_energy"], ground["energy"], both(row, ground))
        ordered(ground["energy"], row["energy"], ground["error"] + row["energy_error"])


def warm_ising(trial):
    free_energies(trial, "ising")


def warm_sphere(trial):
    free_energies(trial, "spherical")


def first_transition(trial):
    """The symmetric phase ends where `transitions` says, or never."""
    given, size = any_glass(trial, trial.pick("ising", "spherical"))
    points = transitions_of(trial, given)
    if "static" in points:
        ordered(points["static"], points["dynamical"])
    first = points.get("static", points.get("at", 0))
    above = trial.row("free-energy", **given, temperature=max(first * (1 + 1e-6), 1e-4 * size))
    assert above["phase"] == "rs"
    # In a very weak field the replicon of a sphere is below rounding on both sides.
    faint = given["spins"] == "spherical" and 0 < abs(given["field"]) < 1e-4 * size
    if (
        first > 1e-4 * size
        and not faint
        and set(given["mix"].replace(",", ":").split(":")[::2]) - {"1", "2"}
    ):
        assert trial.row("free-energy", **given, temperature=first * (1 - 1e-6))["phase"] != "rs"


KINDS = {
    warm_ising: 8,
    warm_sphere: 6,
    first_transition: 2,
}
