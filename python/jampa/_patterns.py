"""Structure in the perceptron's patterns: a spectrum, or balls."""

from typing import Any

import numpy as np

from jampa._arguments import ArrayLike, numbers
from jampa._structs import pointer


def patterns(spectrum: ArrayLike | None, ball: ArrayLike | None) -> dict[str, Any] | None:
    """The fields of jampa_patterns."""
    if spectrum is None and ball is None:
        return None
    fields: dict[str, Any] = {}
    if spectrum is not None:
        eigenvalues = np.ascontiguousarray(numbers("spectrum", spectrum), float)
        if eigenvalues.ndim != 1 or not eigenvalues.size:
            raise ValueError(
                f"spectrum has the shape {eigenvalues.shape}; give one list of eigenvalues"
            )
        fields.update(spectrum=pointer("double", eigenvalues), spectrum_size=eigenvalues.size)
    if ball is not None:
        pair = numbers("ball", ball)
        if pair.shape != (2,):
            raise ValueError(f"ball is {ball!r}; give a dimension and a radius, as in (5, 0.3)")
        fields.update(ball_dimension=float(pair[0]), ball_radius=float(pair[1]))
    return fields


def require_jammed(ansatz: str) -> None:
    if not isinstance(ansatz, str) or ansatz != "jammed":
        raise ValueError("only thresholds and ground states have another ansatz; leave it out")
