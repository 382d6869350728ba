"""The order in which house:master's search tries moves: by their *promise*.

Part of it is learnt in training: a sum of four weights, each for one feature of the move, whose
softmax is the chance that the move is the best. The rest is the move's history in this search.
"""

import numpy as np

from .evaluation import big_prospects, kind_of, small_prospects
from .features import BOARD_WEIGHTS, MOVE_WEIGHTS, REPLY_WEIGHTS, SENDING_WEIGHTS, WHOLE_BOARD
from .memory import NO_MOVE, Record
from .network import WEIGHT_ONE
from .state import CLOSED, COUNT, NTH_BIT, PLAYABLE, SIDE, THREATS, State, free_cells, inlined
from .transpositions import prefetch_entry

_CLOSED_BOARD, _SAME_BOARD = 16, 17  # after the 16 pairs of prospects
_ANY_MOVE = NO_MOVE + 1  # in the history, in place of the last move
_HISTORY, _HISTORY_AS_REPLY = 1.5, 0.9
_STEP, _LONGEST_STEP = 0.032, 0.25  # of the history: for each ply of the search, and in all


@inlined
def move_features(state: State, board: int, cell: int) -> tuple[int, int, int, int]:
    """The cell itself; its board; the board that it sends to; and the replies to be had there."""
    side, closed = state[SIDE], state[CLOSED]
    (my, their), (my_big, their_big) = (
        small_prospects(state, side, board),
        big_prospects(state, side),
    )
    kind, whole = kind_of(my, their, 2 * cell), kind_of(my, their, WHOLE_BOARD)
    if closed >> cell & 1:
        sent, sent_big = _CLOSED_BOARD, COUNT[state[THREATS + 1 - side] & ~closed]
        replies, safe = COUNT[closed], 0
    else:
        my_there, their_there = small_prospects(state, side, cell)
        sent = _SAME_BOARD if cell == board else kind_of(my_there, their_there, WHOLE_BOARD)
        sent_big, free = kind_of(my_big, their_big, 2 * cell), free_cells(state, cell)
        replies, safe = COUNT[free], COUNT[free & ~closed & ~state[THREATS + side]]
    return (
        MOVE_WEIGHTS + (board * 9 + cell) * 16 + kind,
        BOARD_WEIGHTS + (kind * 16 + whole) * 16 + kind_of(my_big, their_big, 2 * board),
        SENDING_WEIGHTS + (kind * 18 + sent) * 16 + sent_big,
        REPLY_WEIGHTS + (sent * 10 + replies) * 10 + safe,
    )


@inlined
def list_moves(
    tables: Record, memory: Record, ply: int, last: int, known: int, key: np.uint64
) -> tuple[int, float]:
    """Lists the moves after the `known` one, if any. Gives their number and the highest promise."""
    state, count, highest = memory.states[ply], int(known != NO_MOVE), -np.inf
    history = memory.history[state[SIDE]]
    for n in range(COUNT[state[PLAYABLE]]):
        board = NTH_BIT[state[PLAYABLE], n]
        cells = free_cells(state, board)
        for m in range(COUNT[cells]):
            cell = NTH_BIT[cells, m]
            prefetch_entry(memory, state, key, board, cell)
            move, learnt = board * 9 + cell, 0
            for feature in move_features(state, board, cell):
                learnt += tables.ordering[np.uint64(feature)]
            promise = learnt / WEIGHT_ONE + _HISTORY * history[_ANY_MOVE, move]
            promise += _HISTORY_AS_REPLY * history[last, move]
            memory.moves[ply, count], memory.promise[ply, count] = move, promise
            highest, count = max(highest, promise), count + (move != known)
    return count, highest


@inlined
def bring_forward(memory: Record, ply: int, place: int, count: int) -> tuple[int, float]:
    """Swaps the most promising of the moves from `place` on into that place, and gives it."""
    moves, promise = memory.moves[ply], memory.promise[ply]
    best, highest = place, promise[place]
    for other in range(place + 1, count):
        best, highest = other if promise[other] > highest else best, max(highest, promise[other])
    moves[place], moves[best] = moves[best], moves[place]
    promise[place], promise[best] = highest, promise[place]
    return moves[place] + 0, highest  # widened, or the search would be compiled twice


@inlined
def note_cutoff(memory: Record, ply: int, last: int, place: int, depth: float) -> None:
    """The move in `place` was good enough, and those before it were not."""
    history, step = (
        memory.history[memory.states[ply, SIDE]],
        min(_STEP * (depth + 1), _LONGEST_STEP),
    )
    for tried in range(place + 1):
        move, aim = memory.moves[ply, tried], 1.0 if tried == place else -1.0
        history[_ANY_MOVE, move] += step * (aim - history[_ANY_MOVE, move])
        history[last, move] += step * (aim - history[last, move])
