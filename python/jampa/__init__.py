"""The jammed Parisi ansatz: the right number, with its true error, at once.

There is one function a command, with the same options, and results whose attributes are its keys.

>>> import jampa
>>> jampa.threshold(margin=0).alpha_c
2.0
"""

from jampa._call import AccuracyWarning
from jampa._capacity import Capacity, capacity
from jampa._gaps import Gaps, GapsSummary, gaps
from jampa._ground_state import GroundState, ground_state
from jampa._margin import Margin, margin
from jampa._native import lib as _lib
from jampa._order import OrderParameter
from jampa._paper import Paper, paper
from jampa._psat import FinitePsat, Psat, psat
from jampa._result import Result
from jampa._simulate import Simulation, simulate
from jampa._structs import text_of as _text_of
from jampa._structure import Structure, structure
from jampa._threshold import Threshold, threshold

__version__ = _text_of(_lib.jampa_version())

__all__ = [
    "AccuracyWarning",
    "Capacity",
    "FinitePsat",
    "Gaps",
    "GapsSummary",
    "GroundState",
    "Margin",
    "OrderParameter",
    "Paper",
    "Psat",
    "Result",
    "Simulation",
    "Structure",
    "Threshold",
    "capacity",
    "gaps",
    "ground_state",
    "margin",
    "paper",
    "psat",
    "simulate",
    "structure",
    "threshold",
]
