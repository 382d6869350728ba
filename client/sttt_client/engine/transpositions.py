"""What house:master's search knows of the positions that it has seen, by a 64-bit key."""

import numpy as np

from sttt_protocol.rules import FULL

from .memory import Record
from .state import CLOSED, MARKS, PLAYABLE, RULES, SIDE, WON, State, inlined
from .vectors import prefetch

AT_LEAST, AT_MOST, EXACT = 1, 2, 3
_NEAR_ENOUGH = 0.2  # a search that fell short of the depth by less than this is not done again
_FACTORS = np.array([pow(0x9E3779B97F4A7C15, n, 2**64) for n in range(1, 11)], np.uint64)


@inlined
def key_of(state: State, ply_of_root: int) -> np.uint64:
    """The marks on closed boards do not matter. Whose search it is does, as it favours a side."""
    big = state[WON] | state[WON + 1] << 9 | state[CLOSED] << 18 | state[PLAYABLE] << 27
    big |= state[SIDE] << 36 | state[RULES] << 37 | (ply_of_root & 1) << 39
    key: np.uint64 = np.uint64(big) * _FACTORS[9]
    for board in range(9):
        marks = state[MARKS + board] | state[MARKS + 9 + board] << 9
        key += np.uint64(0 if state[CLOSED] >> board & 1 else marks) * _FACTORS[board]
    return key


@inlined
def index_of(memory: Record, key: np.uint64) -> np.uint64:
    return key >> np.uint64(40) & np.uint64(memory.entries_in_use - 1)


@inlined
def prefetch_entry(memory: Record, state: State, key: np.uint64, board: int, cell: int) -> None:
    """For the position after a move. If the move closes its board, it fetches a needless one."""
    side, closed = state[SIDE], state[CLOSED]
    playable = FULL ^ closed if closed >> cell & 1 else 1 << cell
    key += np.uint64(1 << cell + 9 * side) * _FACTORS[np.uint64(board)]
    key += np.uint64((playable - state[PLAYABLE]) * 2**27 + (1 - 2 * side) * 2**36) * _FACTORS[9]
    prefetch(memory.entries, index_of(memory, key))


@inlined
def settles(entry: Record, depth: float, alpha: int, beta: int) -> bool:
    """Whether the entry shows, at this depth, that the score lies outside the window."""
    wanted = AT_LEAST if entry.score >= beta else AT_MOST if entry.score <= alpha else 0
    return bool(entry.bound & wanted and entry.depth >= 4 * (depth - _NEAR_ENOUGH))


@inlined
def remember(
    entry: Record,
    key: np.uint64,
    judged: int,
    uncertainty: float,
    score: int,
    bound: int,
    move: int,
    depth: float,
) -> None:
    entry.key, entry.judged, entry.uncertainty = key, judged, int(uncertainty * 256)
    entry.score, entry.bound, entry.move = score, bound, move
    entry.depth = int(max(0.0, min(4 * depth + 1, 255.0)))
