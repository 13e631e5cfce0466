"""The constant of any Max-CSP, from its predicate.

A clause applies the predicate to K random variables, each negated at random. With α clauses per
variable and α large, the best assignment satisfies a fraction mean + |energy|/√α of them. The
coefficient of q^p in ξ is the sum of the predicate's squared Fourier coefficients of degree p.
"""

from collections.abc import Callable
from itertools import combinations, product

import numpy as np

import jampa


def report(name: str, arity: int, predicate: Callable[[np.ndarray], bool]) -> None:
    spins = np.array(list(product((-1, 1), repeat=arity)))
    truth = np.array([predicate(row > 0) for row in spins], float)
    mix = {
        degree: sum(
            np.mean(truth * spins[:, subset].prod(axis=1)) ** 2
            for subset in combinations(range(arity), degree)
        )
        for degree in range(1, arity + 1)
    }
    found = jampa.ground_state(mix, spins="ising")
    print(f"{name}: {truth.mean():g} + {-found.energy:.7f}/√α")


report("not-all-equal 3-SAT", 3, lambda bits: 0 < bits.sum() < 3)
report("exactly 1 in 3", 3, lambda bits: bits.sum() == 1)
report("majority of 5", 5, lambda bits: bits.sum() >= 3)
