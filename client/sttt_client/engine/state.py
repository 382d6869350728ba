"""The rules as the searches need them: a state that changes in place, compiled by numba.

numba's cache notices a change only in the file of the function that it stored. After editing this
file or another that compiled code draws on, delete the `*.nbi` files in `__pycache__`.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

from sttt_protocol import Position
from sttt_protocol.rules import FULL, HAS_LINE, RULE_SETS

from .vectors import load, store

# Results, in half points, for the side that has just moved.
LOSS, DRAW, WIN, UNKNOWN = range(4)

# A state is an array of integers. A side is 0 or 1; these are the offsets of its parts.
State = NDArray[np.int64]
MARKS = 0  # 9 bits for each side and board, at side * 9 + board
WON = 18  # for each side, the boards that it has won
THREATS = 20  # for each side, the boards that it can win with one move
CLOSED = 22
PLAYABLE = 23
SIDE = 24
RULES = 25
_SIZE = RULES + 1

_STANDARD, _MAJORITY = RULE_SETS.index("standard"), RULE_SETS.index("majority")

_MASKS = range(FULL + 1)
_HAS_LINE = np.array(HAS_LINE)
COUNT = np.array([mask.bit_count() for mask in _MASKS], np.int8)
NTH_BIT = np.array([sorted(range(9), key=lambda i: ~mask >> i & 1) for mask in _MASKS], np.int8)
_COMPLETES_LINE = np.array(
    [sum(HAS_LINE[mask | 1 << i] << i for i in range(9)) for mask in _MASKS], np.int16
)

_Function = TypeVar("_Function", bound=Callable[..., Any])


def compiled(function: _Function) -> _Function:
    """Compiled code lets go of the GIL, so a search never stalls the bot's connection."""
    return _compile(function)


def _compile(function: _Function, **options: Any) -> _Function:
    options |= {"nogil": True, "error_model": "numpy"}
    try:
        return cast(_Function, numba.njit(cache=True, **options)(function))
    except RuntimeError:  # there is no folder that numba may write its cache to
        return cast(_Function, numba.njit(**options)(function))


def compiled_loosely(function: _Function) -> _Function:
    """As `compiled`, but sums of floats may be taken in any order, so that they vectorise."""
    return _compile(function, fastmath=True)


def inlined(function: _Function) -> _Function:
    return cast(_Function, numba.njit(forceinline=True, error_model="numpy")(function))


def to_state(position: Position) -> State:
    state = np.zeros(_SIZE, np.int64)
    for side, (mine, theirs) in enumerate([(position.x, position.o), (position.o, position.x)]):
        for board in range(9):
            marks = mine >> board * 9 & FULL
            state[MARKS + side * 9 + board] = marks
            if int(_COMPLETES_LINE[marks]) & ~(theirs >> board * 9):
                state[THREATS + side] |= 1 << board
    state[WON : WON + 2] = position.x_boards, position.o_boards
    state[CLOSED] = position.closed
    state[PLAYABLE] = sum(1 << board for board in position.playable_boards)
    state[SIDE] = position.ply & 1
    state[RULES] = RULE_SETS.index(position.rules)
    return state


@inlined
def copy_state(source: State, target: State) -> None:
    store(target, 0, load(source, 0, _SIZE))


@inlined
def free_cells(state: State, board: int) -> int:
    free: int = FULL ^ (state[MARKS + board] | state[MARKS + 9 + board])
    return free


@inlined
def play(state: State, board: int, cell: int) -> int:
    """Makes a move, and gives its result for the mover: UNKNOWN while the game goes on."""
    side = state[SIDE]
    rival = 1 - side
    state[SIDE] = rival
    state[MARKS + side * 9 + board] |= 1 << cell
    mine, theirs = state[MARKS + side * 9 + board], state[MARKS + rival * 9 + board]
    free, bit = FULL ^ (mine | theirs), 1 << board
    my_threat, their_threat = _COMPLETES_LINE[mine] & free != 0, _COMPLETES_LINE[theirs] & free != 0
    state[THREATS + side] = state[THREATS + side] & ~bit | my_threat << board
    state[THREATS + rival] = state[THREATS + rival] & ~bit | their_threat << board
    if _HAS_LINE[mine]:
        state[WON + side] |= bit
        state[CLOSED] |= bit
        won = state[WON + side]
        if _HAS_LINE[won] or (state[RULES] == _STANDARD and COUNT[won] >= 5):
            return WIN
    elif not free:
        state[CLOSED] |= bit
    still_open = FULL ^ state[CLOSED]
    state[PLAYABLE] = 1 << cell if still_open >> cell & 1 else still_open
    if still_open:
        return UNKNOWN
    lead = COUNT[state[WON + side]] - COUNT[state[WON + rival]]
    if state[RULES] != _MAJORITY or lead == 0:
        return DRAW
    return WIN if lead > 0 else LOSS


@inlined
def deciding_boards(state: State, side: int) -> int:
    """The open boards in which one move wins the game for `side`."""
    won = state[WON + side]
    fifth_board = state[RULES] == _STANDARD and COUNT[won] == 4
    wanted = FULL if fifth_board else _COMPLETES_LINE[won]
    deciding: int = wanted & state[THREATS + side] & ~state[CLOSED]
    return deciding


@inlined
def may_win(state: State, side: int) -> bool:
    """False if `side` could not win even with every board that still has a line for it."""
    hopes = 0
    for board in range(9):
        hopes |= _HAS_LINE[np.uint64(FULL ^ state[MARKS + 9 - side * 9 + board])] << board
    boards = np.uint64(hopes & ~state[CLOSED] | state[WON + side])
    if _HAS_LINE[boards] or (state[RULES] == _STANDARD and COUNT[boards] >= 5):
        return True
    return bool(state[RULES] == _MAJORITY and COUNT[boards] > COUNT[state[WON + 1 - side]])


@inlined
def next_random(random: int) -> int:
    """Xorshift on 32 bits."""
    random ^= random << 13 & 0xFFFFFFFF
    random ^= random >> 17
    return random ^ random << 5 & 0xFFFFFFFF


@inlined
def pick_bit(mask: int, random: int) -> int:
    """One of the set bits, chosen by the low 16 bits of `random`."""
    bit: int = NTH_BIT[mask, (random & 0xFFFF) * COUNT[mask] >> 16]
    return bit
