"""What the network sees of a position: a few dozen features, each a row of its first layer.

Everything is seen by the side to move. The network is not shown marks, but what each empty cell is
worth to each side, its *prospect*: 0 if no line through it is still open to that side, or else 1, 2
or 3 for the marks that the best such line would then hold. The big board is described in the same
way, with boards for cells. A side's prospect in a whole board is that of its best cell.
"""

from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sttt_protocol.rules import FULL, LINES

Array = NDArray[Any]

MY_BOARD, THEIR_BOARD, DRAWN_BOARD, BIG_KINDS = 16, 17, 18, 19  # after the 16 pairs of prospects
WHOLE_BOARD = 18  # in PROSPECTS, the bits of the board's own prospect

# Where each group of rows begins.
CELL_ROWS, BOARD_ROWS, TARGET_ROWS, BIG_ROWS, SCORE_ROWS, FEATURES = accumulate(
    [
        0,
        81 * 16,  # an empty cell of an open board, and both prospects
        9 * 16,  # an open board, and both prospects
        9 * 16 + 1,  # the same for the board to play in, or a free move
        3 * 9 * BIG_KINDS,  # for each rule set: a cell of the big board
        3 * 8 * 8,  # for each rule set: how many boards each side has won
    ]
)

# Where each group of weights begins among those for the order of moves: see `ordering.py`.
MOVE_WEIGHTS, BOARD_WEIGHTS, SENDING_WEIGHTS, REPLY_WEIGHTS, MOVE_FEATURES = accumulate(
    [0, 81 * 16, 16 * 16 * 16, 16 * 18 * 16, 18 * 10 * 10]
)

BITS = np.arange(FULL + 1)[:, None] >> np.arange(9) & 1
TERNARY = (BITS @ 3 ** np.arange(9)).astype(np.int16)


def _prospect_table() -> Array:
    cells = np.arange(3**9)[:, None] // 3 ** np.arange(9) % 3
    best = np.zeros_like(cells)
    for line in map(list, LINES):
        worth = ((cells[:, line] == 1).sum(axis=1) + 1) * (cells[:, line] != 2).all(axis=1)
        best[:, line] = np.maximum(best[:, line], worth[:, None])
    best *= cells == 0
    packed: Array = best @ 4 ** np.arange(9) | best.max(axis=1) << WHOLE_BOARD
    return packed.astype(np.int32)


# At TERNARY[own] + 2 * TERNARY[blocked]: two bits for each cell, and then two for the board.
PROSPECTS = _prospect_table()
