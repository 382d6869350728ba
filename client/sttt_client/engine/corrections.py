"""Corrects the network's score by how wrong it has lately been in like positions.

Positions are alike if their big boards are, or if the boards to play in are. A correction is
counted in units of the score's uncertainty.
"""

import numpy as np

from .memory import CORRECTIONS, Record
from .state import MARKS, NTH_BIT, PLAYABLE, SIDE, WON, State, inlined

_BIG_SHARE, _SMALL_SHARE = 0.65, 0.33
_STEP, _LONGEST_STEP = 0.014, 0.1  # for each ply of the search that found the error, and in all
_LARGEST = 2.0
_LEAST_UNCERTAINTY = 0.02


@inlined
def _index(x: int, o: int, state: State) -> np.uint64:
    return np.uint64(((x * 521 + o) * 523 + state[PLAYABLE]) * 0x9E3779B1 >> 20 & CORRECTIONS - 1)


@inlined
def _indices(state: State) -> tuple[np.uint64, np.uint64]:
    board = NTH_BIT[np.uint64(state[PLAYABLE]), 0]
    big = _index(state[WON], state[WON + 1], state)
    return big, _index(state[MARKS + board], state[MARKS + 9 + board], state)


@inlined
def correction(memory: Record, state: State, uncertainty: float) -> float:
    (big, small), known = _indices(state), memory.corrections[state[SIDE]]
    errors: float = _BIG_SHARE * known[0, big] + _SMALL_SHARE * known[1, small]
    return errors * uncertainty


@inlined
def note_error(
    memory: Record, state: State, uncertainty: float, error: float, depth: float
) -> None:
    (big, small), known = _indices(state), memory.corrections[state[SIDE]]
    step = min(_STEP * (max(depth, 0.0) + 1), _LONGEST_STEP)
    error = max(-_LARGEST, min(error / (uncertainty + _LEAST_UNCERTAINTY), _LARGEST))
    known[0, big] += step * (error - known[0, big])
    known[1, small] += step * (error - known[1, small])
