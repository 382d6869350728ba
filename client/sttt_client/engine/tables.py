"""The network laid out for house:master's search, which judges positions one at a time.

The rows of each state of each small board are added up beforehand, so that the first layer is a sum
of eleven rows at most. The sums for recent big boards are kept too.
"""

import numpy as np

from sttt_protocol.rules import FULL, HAS_LINE

from .evaluation import (
    big_board_rows,
    board_rows,
    second_layer,
    target_row,
    uncertainty_of,
    value_of,
)
from .features import BITS, PROSPECTS, TERNARY, Array
from .memory import BIG_BOARDS, Record, new_record
from .network import FIRST_UNITS, Network
from .state import CLOSED, COUNT, MARKS, NTH_BIT, RULES, SIDE, WON, State, compiled, inlined
from .vectors import load, store


def _patterns() -> tuple[Array, Array]:
    """Open boards that look alike to the network share a pattern.

    Gives each board's pattern by its ternary number, and the two sides' marks in each pattern.
    """
    mine, theirs = np.nonzero(BITS @ BITS.T == 0)
    is_open = ~np.take(HAS_LINE, mine) & ~np.take(HAS_LINE, theirs) & (mine | theirs != FULL)
    mine, theirs = mine[is_open], theirs[is_open]
    number, opposite = TERNARY[mine] + 2 * TERNARY[theirs], TERNARY[theirs] + 2 * TERNARY[mine]
    looks = (mine | theirs) << 40 | PROSPECTS[number].astype(np.int64) << 20 | PROSPECTS[opposite]
    _, firsts, patterns = np.unique(looks, return_index=True, return_inverse=True)
    by_number = np.zeros(3**9, np.uint16)
    by_number[number] = patterns
    return by_number, np.stack([mine[firsts], theirs[firsts]], axis=1)


_PATTERNS, _PATTERN_MARKS = _patterns()


def make_tables(network: Network) -> Record:
    """It has the network's fields, and takes 40 MB."""
    layers = network._asdict()
    tables = new_record(
        [
            ("boards", np.int16, (len(_PATTERN_MARKS) * 9, FIRST_UNITS)),
            *((name, layer.dtype, layer.shape) for name, layer in layers.items()),
        ]
    )
    for name, layer in layers.items():
        tables[name] = layer
    _add_up_boards(tables, _PATTERN_MARKS, np.zeros(RULES + 1, np.int64))
    return tables


@compiled
def _add_up_boards(tables: Record, marks: Array, state: State) -> None:
    for pattern in range(len(marks)):
        for board in range(9):
            state[MARKS + board], state[MARKS + 9 + board] = marks[pattern, 0], marks[pattern, 1]
            store(tables.boards, pattern * 9 + board, board_rows(tables.first, state, 0, board))


@inlined
def judge(tables: Record, memory: Record, state: State) -> tuple[float, float]:
    """The value for the side to move, and its uncertainty."""
    side, rules = state[SIDE], state[RULES]
    big = state[WON + side] | state[WON + 1 - side] << 9 | state[CLOSED] << 18 | rules + 1 << 27
    slot = big * 0x9E3779B1 >> 25 & BIG_BOARDS - 1
    if memory.big_boards[slot] != big:
        memory.big_boards[slot] = big
        store(memory.big_sums, slot, big_board_rows(tables.first, state, side))
    rows = load(memory.big_sums, slot, FIRST_UNITS) + target_row(tables.first, state, side)
    still_open = FULL ^ state[CLOSED]
    for n in range(COUNT[still_open]):
        board = NTH_BIT[still_open, n]
        mine, theirs = state[MARKS + side * 9 + board], state[MARKS + 9 - side * 9 + board]
        pattern = _PATTERNS[np.uint64(TERNARY[np.uint64(mine)] + 2 * TERNARY[np.uint64(theirs)])]
        rows = rows + load(tables.boards, pattern * 9 + board, FIRST_UNITS)
    second = second_layer(tables, rules, rows, memory.pairs)
    return value_of(tables, rules, second), uncertainty_of(tables, rules, second)
