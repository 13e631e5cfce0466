"""Random inputs to entropy, cavity and the algorithmic energy."""

import math

from .theory import any_spectrum, both
from .thermal import any_glass, beside, transitions_of
from .trial import agree, ordered


def any_constraint(trial):
    half = trial.between(0.05, 3)
    low = trial.between(-2, 1)
    return trial.pick(
        {"margin": trial.pick(trial.between(-8, 5), trial.between(-3, 0), -trial.sized(1e-3, 1))},
        {"margin": trial.between(-3, 0)},
        {
            "activation": trial.pick("relu", "erf", "tanh", "square", "gelu"),
            "margin": trial.between(-1, 1),
        },
        {
            "mix": f"{trial.pick(0, 1, 1, 2)}:1,{trial.whole(2, 8)}:{trial.between(0.05, 1)}",
            "margin": trial.between(-2, 1),
        },
        {"allow": trial.pick(f"{-half}:{half}", f"-inf:{-half},{half}:inf", f"{low}:{low + half}")},
    )


def near_end(trial, end):
    return min(end, 1e20) * trial.pick(trial.between(0.01, 0.99), 1 - trial.sized(1e-6, 0.5))


def volumes(trial):
    given = any_constraint(trial)
    end = trial.row("threshold", **given, ansatz="parisi", tolerance=1e-9)["alpha_c"]
    alpha = near_end(trial, end)
    points = list(transitions_of(trial, given).values()) if trial.chance(0.15) else []
    alpha = min(beside(trial, trial.pick(*points)), end * (1 - 1e-6)) if points else alpha
    row = trial.row("entropy", **given, alpha=alpha)
    tight = trial.row("entropy", **given, alpha=alpha, tolerance=1e-10)
    assert -math.inf < row["entropy"] < 0
    agree(row["entropy"], tight["entropy"], both(row, tight))
    agree(row["overlap"], tight["overlap"], both(row, tight, key="overlap_error"))
    assert points or row["phase"] == tight["phase"]
    few = trial.row("entropy", **given, alpha=alpha, steps=trial.pick(0, 1, 2))
    ordered(row["entropy"], few["entropy"], both(few, row))
    if trial.chance(0.1):
        assert trial.row("entropy", **given, alpha=end * (1 + 1e-6))["entropy"] == -math.inf


def rare_gaps(trial):
    """A set that is nearly a half-line loses its volume in the same way with any steps."""
    wall, far, gap = trial.between(0, 1.5), trial.between(2, 3), trial.sized(0.01, 0.5)
    allow, gap = trial.pick(
        (f"-inf:{-trial.between(7.5, 11)},{wall}:inf", 1), (f"{wall}:{far},{far + gap}:inf", gap)
    )
    given = {"allow": allow}
    steps, excess = trial.pick("full", "full", 1, 2), trial.sized(1e-7, 1e-2)
    rows, ends = [], []
    for k in (0, steps):
        end = trial.row("threshold", **given, ansatz="parisi", steps=k, tolerance=1e-12)["alpha_c"]
        rows.append(trial.row("entropy", **given, alpha=end * (1 - excess), steps=k))
        ends.append(end)
    move = max(1 - ends[1] / ends[0], 0) + 1e-11
    # Steps lie where 1 − q is about the gap's square, and gain about the root of move over that.
    slack = min(2 * move / excess, 3 * math.sqrt(move) / gap * (1 + math.log1p(move / excess)))
    agree(rows[0]["entropy"], rows[1]["entropy"], both(*rows) + slack)
    tight = trial.row("entropy", **given, alpha=rows[1]["alpha"], steps=steps, tolerance=1e-11)
    agree(rows[1]["entropy"], tight["entropy"], both(rows[1], tight))


def check_volume(trial, given, alpha):
    """Against a tighter run, and against the mean volume of the best fixed direction."""
    row = trial.row("entropy", **given, alpha=alpha)
    tight = trial.row("entropy", **given, alpha=alpha, tolerance=1e-10)
    assert -math.inf < row["entropy"] <= 0
    agree(row["entropy"], tight["entropy"], both(row, tight))
    agree(row["overlap"], tight["overlap"], both(row, tight, key="overlap_error"))
    assert row["phase"] == tight["phase"]
    annealed = trial.row("psat", **given, alpha=alpha, steps=0)["lower_bound"]
    ordered(row["entropy"], annealed, row["error"], 1e-12)
    return row


def ball_volumes(trial):
    margin = trial.pick(trial.between(-8, 30), trial.between(-8, 0), trial.between(-2, 2), 0)
    dimension = trial.pick(trial.whole(1, 20), trial.sized(1, 1e6))
    radius = trial.pick(trial.sized(1e-8, 1e4), trial.sized(0.1, 3))
    ball = trial.pick([dimension, radius], [dimension, radius], [1, 1])
    given = {"margin": margin, "ball": ball}
    end = trial.row("threshold", **given, ansatz="parisi")
    alpha = near_end(trial, end["alpha_c"]) * trial.pick(1, 1, 1, trial.sized(1e-30, 1))
    row = check_volume(trial, given, alpha)
    assert (row["steps"], row["method"]) == (end["steps"], end["method"])
    if ball == [1, 1]:  # two independent points
        twin = trial.row("entropy", margin=margin / math.sqrt(2), alpha=2 * alpha, steps=0)
        agree(row["entropy"], twin["entropy"], both(row, twin))
        agree(row["overlap"], twin["overlap"], both(row, twin, key="overlap_error"))
    else:
        point = trial.row("entropy", margin=margin, alpha=alpha, steps=0)
        ordered(row["entropy"], point["entropy"], both(row, point))
    assert trial.row("entropy", **given, alpha=end["alpha_c"] * (1 + 1e-9))["phase"] == "unsat"


def coloured_volumes(trial):
    spectrum, unit = any_spectrum(trial), 2.0 ** trial.rng.integers(-100, 100)
    margin = trial.pick(trial.between(-9, 3), trial.between(-2, 0), -trial.sized(1e-3, 1), 0)
    margin *= math.sqrt(trial.pick(max(spectrum), min(spectrum), min(spectrum)))
    spectrum += [0.0] * trial.pick(0, 0, 0, 3)
    given = {"margin": margin, "spectrum": spectrum}
    end = trial.row("threshold", **given, ansatz="parisi", tolerance=1e-9)
    alpha = near_end(trial, end["alpha_c"])
    alpha = trial.sized(1e-3, 1e20) if end["alpha_c"] > 1e20 else alpha
    row = check_volume(trial, given, alpha)
    assert row["steps"] == end["steps"]
    twin = {"margin": margin * unit, "spectrum": [c * unit**2 for c in spectrum[::-1]] * 17}
    other = trial.row("entropy", **twin, alpha=alpha, steps=trial.pick("full", 0, 1, 2))
    ordered(row["entropy"], other["entropy"], both(row, other))
    if other["steps"] == row["steps"] or row["phase"] in ("rs", f"{other['steps']}rsb"):
        agree(row["entropy"], other["entropy"], both(row, other))
        agree(row["overlap"], other["overlap"], both(row, other, key="overlap_error"))
    if trial.chance(0.3) and end["alpha_c"] < 9e19:
        assert trial.row("entropy", **given, alpha=end["alpha_c"] * (1 + 1e-6))["phase"] == "unsat"


def algorithms(trial):
    given, _ = any_glass(trial, trial.pick("ising", "ising", "spherical"))
    row = trial.row("ground-state", **given, algorithmic=True)
    tight = trial.row("ground-state", **given, algorithmic=True, tolerance=3e-8)
    key, error = "algorithmic_energy", "algorithmic_error"
    agree(row[key], tight[key], both(row, tight, key=error))
    ordered(row["energy"], row[key], row["error"] + row[error])
    if not row["overlap_gap"]:
        agree(row["energy"], row[key], row["error"] + row[error])


def cavities(trial):
    given, size = any_glass(trial, "ising")
    given |= trial.pick({}, {"algorithmic": True}, {"temperature": size * trial.sized(0.01, 2)})
    given |= {
        "q": [trial.pick(0, trial.sized(1e-4, 1)), trial.between(0, 1), 1 - trial.sized(1e-4, 1)],
        "h": [0, *(size * trial.pick(-1, 1) * trial.sized(1e-3, 9) for _ in range(20))],
    }
    errors = {"phi": "error"} | {key: f"{key}_error" for key in ("phi_h", "phi_hh", "y")}
    for row, tight in zip(
        trial.rows("cavity", **given), trial.rows("cavity", **given, tolerance=1e-13), strict=True
    ):
        assert abs(row["phi_h"]) <= 1
        assert row["phi_hh"] >= 0
        for key, error in errors.items():
            if row[error] is not None and tight[error] is not None:
                agree(row[key], tight[key], both(row, tight, key=error))


KINDS = {
    volumes: 3,
    rare_gaps: 0.3,
    ball_volumes: 1,
    coloured_volumes: 1,
    algorithms: 2,
    cavities: 0.5,
}
