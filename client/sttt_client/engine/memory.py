"""What house:master's search works with: one record, which compiled code passes as one pointer."""

from typing import Any

import numpy as np

from .network import FIRST_UNITS, PAIRS, aligned

Record = Any
BIG_BOARDS = 128
CORRECTIONS = 4096
MOST_ENTRIES = 2**22
NO_MOVE = 81

_ENTRY = np.dtype(
    [
        ("key", np.uint64),
        ("score", np.int16),
        ("judged", np.int16),  # the network's score
        ("uncertainty", np.uint8),  # in 256ths
        ("depth", np.uint8),  # in quarters
        ("bound", np.uint8),  # what `score` is, or 0 if the position was only judged
        ("move", np.uint8),
    ],
    align=True,
)


def new_record(fields: list[Any]) -> Record:
    """All zeros. It begins on a cache line, so fields that are loaded as vectors go first."""
    kind = np.dtype((np.record, fields), align=True)
    return aligned((kind.itemsize,), np.uint8).view(kind)[0]


def new_memory() -> Record:
    """For one search at a time. The entries take 64 MB, of which only those in use are touched."""
    return new_record(
        [
            # tables.py
            ("big_sums", np.int16, (BIG_BOARDS, FIRST_UNITS)),
            ("big_boards", np.int64, (BIG_BOARDS,)),
            ("pairs", np.int16, (PAIRS,)),
            # transpositions.py
            ("entries", _ENTRY, (MOST_ENTRIES,)),
            # ordering.py
            ("moves", np.uint8, (82, 96)),  # by ply
            ("promise", np.float32, (82, 96)),
            ("history", np.float32, (2, 96, 96)),  # by side, the last move, and the move
            # corrections.py: by side, for the big board and for the board to play in
            ("corrections", np.float32, (2, 2, CORRECTIONS)),
            # alphabeta.py
            ("states", np.int64, (83, 32)),  # by ply
            ("best_move", np.int64),
            # Set by the caller of the search.
            ("root", np.int64),  # its ply
            ("bonus", np.int64, (81,)),  # added to the score of each of the root's moves
            ("entries_in_use", np.int64),  # a power of two
            ("nodes_left", np.int64),
            ("out_of_time", np.int64),  # from another thread
        ]
    )


def is_spent(memory: Record) -> bool:
    """Whether the nodes or the time have run out."""
    return bool(memory.nodes_left <= 0 or memory.out_of_time)
