"""The network in compiled code, in parts, so that positions one move apart share most of the work.

The first layer is a sum of rows: those of each open board, those of the big board, and one for the
target. `features.py` says what they mean. `side` is the side to move in the position being judged.
"""

from math import sqrt

import numpy as np

from .features import (
    BIG_KINDS,
    BIG_ROWS,
    BOARD_ROWS,
    CELL_ROWS,
    DRAWN_BOARD,
    MY_BOARD,
    PROSPECTS,
    SCORE_ROWS,
    TARGET_ROWS,
    TERNARY,
    THEIR_BOARD,
    WHOLE_BOARD,
    Array,
)
from .network import (
    FIRST_ONE,
    FIRST_UNITS,
    OUTPUT_ONE,
    PAIR_SHIFT,
    PAIRS,
    SECOND_SHIFT,
    SECOND_UNITS,
    UNCERTAINTY_BIAS,
    Network,
)
from .state import (
    CLOSED,
    COUNT,
    MARKS,
    NTH_BIT,
    PLAYABLE,
    RULES,
    SIDE,
    WON,
    State,
    free_cells,
    inlined,
)
from .vectors import Vector, clamp, load, multiply_halves, shift_down, store, total, weigh_pair

_INT32_MAX = 2**31 - 1
_PAIR_WEIGHTS = 2 * SECOND_UNITS


@inlined
def prospects(own: int, blocked: int) -> int:
    packed: int = PROSPECTS[np.uint64(TERNARY[np.uint64(own)] + 2 * TERNARY[np.uint64(blocked)])]
    return packed


@inlined
def kind_of(my: int, their: int, shift: int) -> int:
    return (my >> shift & 3) * 4 + (their >> shift & 3)


@inlined
def small_prospects(state: State, side: int, board: int) -> tuple[int, int]:
    mine, theirs = state[MARKS + side * 9 + board], state[MARKS + 9 - side * 9 + board]
    return prospects(mine, theirs), prospects(theirs, mine)


@inlined
def big_prospects(state: State, side: int) -> tuple[int, int]:
    mine, theirs, closed = state[WON + side], state[WON + 1 - side], state[CLOSED]
    return prospects(mine, closed ^ mine), prospects(theirs, closed ^ theirs)


@inlined
def _board_row(board: int, my: int, their: int) -> int:
    return BOARD_ROWS + board * 16 + kind_of(my, their, WHOLE_BOARD)


@inlined
def _cell_row(board: int, cell: int, my: int, their: int) -> int:
    return CELL_ROWS + (board * 9 + cell) * 16 + kind_of(my, their, 2 * cell)


@inlined
def _score_row(state: State, side: int) -> int:
    mine, theirs = COUNT[state[WON + side]], COUNT[state[WON + 1 - side]]
    row: int = SCORE_ROWS + state[RULES] * 64 + mine * 8 + theirs
    return row


@inlined
def _big_row(state: State, side: int, board: int) -> int:
    mine, theirs, closed = state[WON + side], state[WON + 1 - side], state[CLOSED]
    my, their = big_prospects(state, side)
    kind = DRAWN_BOARD if closed >> board & 1 else kind_of(my, their, 2 * board)
    kind = MY_BOARD if mine >> board & 1 else THEIR_BOARD if theirs >> board & 1 else kind
    row: int = BIG_ROWS + (state[RULES] * 9 + board) * BIG_KINDS + kind
    return row


@inlined
def _target_row(state: State, side: int) -> int:
    board = NTH_BIT[state[PLAYABLE], 0]
    my, their = small_prospects(state, side, board)
    forced: int = board * 16 + kind_of(my, their, WHOLE_BOARD)
    return TARGET_ROWS + (forced if COUNT[state[PLAYABLE]] == 1 else 9 * 16)


@inlined
def list_rows(state: State, rows: Array) -> int:
    """For training: puts all of a position's rows in `rows`, and says how many they are."""
    side = state[SIDE]
    rows[0], rows[1], count = _score_row(state, side), _target_row(state, side), 2
    for board in range(9):
        rows[count], count = _big_row(state, side, board), count + 1
        if not state[CLOSED] >> board & 1:
            (my, their), free = small_prospects(state, side, board), free_cells(state, board)
            rows[count], count = _board_row(board, my, their), count + 1
            for n in range(COUNT[free]):
                rows[count], count = _cell_row(board, NTH_BIT[free, n], my, their), count + 1
    return count


@inlined
def board_rows(first: Array, state: State, side: int, board: int) -> Vector:
    """The sum for a board that is open."""
    (my, their), free = small_prospects(state, side, board), free_cells(state, board)
    rows = load(first, _board_row(board, my, their), FIRST_UNITS)
    for n in range(COUNT[free]):
        rows = rows + load(first, _cell_row(board, NTH_BIT[free, n], my, their), FIRST_UNITS)
    return rows


@inlined
def big_board_rows(first: Array, state: State, side: int) -> Vector:
    rows = load(first, _score_row(state, side), FIRST_UNITS)
    for board in range(9):
        rows = rows + load(first, _big_row(state, side, board), FIRST_UNITS)
    return rows


@inlined
def target_row(first: Array, state: State, side: int) -> Vector:
    return load(first, _target_row(state, side), FIRST_UNITS)


@inlined
def _weighed(network: Network, rules: int, inputs: Array, pair: int) -> Vector:
    weights = load(network.second, rules * (PAIRS // 2) + pair, _PAIR_WEIGHTS)
    return weigh_pair(inputs, pair, weights)


@inlined
def second_layer(network: Network, rules: int, rows: Vector, scratch: Array) -> Vector:
    """From the first layer's whole sum."""
    store(scratch, 0, shift_down(multiply_halves(clamp(rows, FIRST_ONE)), PAIR_SHIFT))
    # Four sums side by side, because each addition to one has to wait for the last.
    a = load(network.bias, rules, SECOND_UNITS) + _weighed(network, rules, scratch, 0)
    b, c = _weighed(network, rules, scratch, 1), _weighed(network, rules, scratch, 2)
    d = _weighed(network, rules, scratch, 3)
    for pair in range(4, PAIRS // 2, 4):
        a = a + _weighed(network, rules, scratch, pair)
        b = b + _weighed(network, rules, scratch, pair + 1)
        c = c + _weighed(network, rules, scratch, pair + 2)
        d = d + _weighed(network, rules, scratch, pair + 3)
    return shift_down(clamp(a + b + c + d, _INT32_MAX), SECOND_SHIFT)


@inlined
def _read_out(weights: Array, rules: int, second: Vector, bias: float) -> float:
    output: float = total(second * load(weights, rules, SECOND_UNITS)) * (1 / OUTPUT_ONE) + bias
    return output / sqrt(1 + output * output)


@inlined
def value_of(network: Network, rules: int, second: Vector) -> float:
    return _read_out(network.output, rules, second, 0.0)


@inlined
def uncertainty_of(network: Network, rules: int, second: Vector) -> float:
    return (1 + _read_out(network.uncertainty, rules, second, UNCERTAINTY_BIAS)) / 2
