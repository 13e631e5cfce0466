"""Other solvers' largest margins through the origin, for signed patterns; 0 if not separable."""

from collections.abc import Callable

import cvxopt
import daqp
import numpy as np
import scipy.optimize
from numpy.typing import NDArray

Matrix = NDArray[np.float64]


def attained(patterns: Matrix, direction: Matrix) -> float:
    least = float((patterns @ direction).min())
    return least / float(np.linalg.norm(direction)) if least > 0 else 0.0


def by_nnls(patterns: Matrix) -> float:
    """The distance to the hull, as the distance from (0, 1) to the cone of the (z, 1)."""
    lifted = np.pad(patterns, ((0, 0), (0, 1)), constant_values=1)
    apex = np.zeros(lifted.shape[1])
    apex[-1] = 1
    weights, _ = scipy.optimize.nnls(lifted.T, apex, maxiter=10**6)
    return float(np.linalg.norm(np.average(patterns, axis=0, weights=weights)))


def by_daqp(patterns: Matrix) -> float:
    rows, columns = patterns.shape
    bounds = np.full(rows, 1e30), np.ones(rows), np.zeros(rows, np.int32)
    direction, _, flag, _ = daqp.solve(
        np.eye(columns), np.zeros(columns), patterns, *bounds, iter_limit=10**6
    )
    return attained(patterns, direction) if flag > 0 else 0.0


def by_cvxopt(patterns: Matrix) -> float:
    """At its default tolerances, which give fewer digits than the others."""
    rows, columns = patterns.shape
    parts = np.eye(columns), np.zeros(columns), -patterns, np.full(rows, -1.0)
    try:
        found = cvxopt.solvers.qp(*map(cvxopt.matrix, parts), options={"show_progress": False})
    except (ValueError, ArithmeticError):  # how it often ends on infeasible constraints
        return 0.0
    return attained(patterns, np.array(found["x"])[:, 0])


PEERS: dict[str, Callable[[Matrix], float]] = {
    "SciPy's NNLS": by_nnls,
    "DAQP": by_daqp,
    "cvxopt": by_cvxopt,
}
