"""The compiled search of the analyser and of self-play: best-first, guided by the network.

One step walks down to a leaf, has the network judge each of its moves, and revises the nodes on the
way back. A node's value lies between its best child's and the mean of all that were searched, as
the best alone is too hopeful. Revising a node also picks the child to walk to next, so the way down
compares nothing. Won, drawn and lost positions are proven, and then left alone.
"""

from math import log, sqrt
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sttt_protocol.rules import FULL

from .evaluation import big_board_rows, board_rows, second_layer, target_row, value_of
from .features import Array
from .network import FIRST_UNITS, Network, aligned
from .state import (
    CLOSED,
    COUNT,
    DRAW,
    LOSS,
    NTH_BIT,
    PLAYABLE,
    RULES,
    SIDE,
    UNKNOWN,
    State,
    compiled,
    copy_state,
    deciding_boards,
    free_cells,
    inlined,
    play,
)
from .vectors import load, store

# A tree is an array of these, with each node's children side by side. `value`, from -1 to 1, and
# `proof` are for the side that played `move`. A node that was only judged has no visits.
NODE = np.dtype(
    [
        ("value", np.float32),
        ("visits", np.int32),
        ("first_child", np.int32),
        ("children", np.uint8),
        ("next_child", np.uint8),
        ("move", np.uint8),
        ("proof", np.uint8),
    ],
    align=True,
)
Tree = NDArray[np.void]
Node = Any
Scratch = tuple[Array, State, State, Array]

_LESS_WHEN_DECIDED = 0.5  # the share of exploration that goes as a value nears 1 or -1


class Tuning(NamedTuple):
    """The settings in which the analyser's search and self-play's differ."""

    exploration: float  # with too little, a search stays blind to moves that the network misjudges
    head_start: float  # the visits that the network's judgement counts for
    towards_best: float  # 0 for the children's mean, 1 for their best
    inertia: float  # how much of the network's own judgement outlasts the first visit
    doubt: float  # how much a move's merit falls for having had few of the visits


def new_scratch() -> Scratch:
    """Working memory for one search at a time: sums of rows, two states and a path."""
    states = aligned((2, 32), np.int64)
    return aligned((10, FIRST_UNITS), np.int16), states[0], states[1], np.zeros(82, np.uint32)


@inlined
def _expand(tree: Tree, node: Node, used: int, network: Network, scratch: Scratch) -> int:
    """Gives a node its children, each judged, from index `used` on. Returns the new count."""
    sums, state, after, _ = scratch
    first, side = network.first, 1 - state[SIDE]
    big = big_board_rows(first, state, side)
    whole, still_open = big, FULL ^ state[CLOSED]
    for n in range(COUNT[still_open]):
        board = NTH_BIT[still_open, n]
        rows = board_rows(first, state, side, board)
        store(sums, 1 + board, rows)
        whole = whole + rows
    node["first_child"] = used
    for n in range(COUNT[state[PLAYABLE]]):
        board = NTH_BIT[state[PLAYABLE], n]
        others, cells = whole - load(sums, 1 + board, FIRST_UNITS), free_cells(state, board)
        for m in range(COUNT[cells]):
            cell = NTH_BIT[cells, m]
            copy_state(state, after)
            proof = play(after, board, cell)
            if proof == UNKNOWN and deciding_boards(after, side) & after[PLAYABLE]:
                proof = LOSS
            value = float(proof - DRAW)
            if proof == UNKNOWN:
                if after[CLOSED] == state[CLOSED]:
                    rows = board_rows(first, after, side, board)
                else:
                    rows = big_board_rows(first, after, side) - big
                rows = rows + others + target_row(first, after, side)
                second = second_layer(network, state[RULES], rows, sums)
                value = -value_of(network, state[RULES], second)
            child = tree[used]
            child["value"], child["proof"], child["move"] = value, proof, board * 9 + cell
            child["visits"] = child["children"] = 0
            used += 1
    node["children"] = used - node["first_child"]
    return used


@inlined
def _revise(tree: Tree, node: Node, tuning: Tuning) -> None:
    """Counts a visit, and works out the value, the proof and the next child from the children."""
    node["visits"] += 1
    old = node["value"]
    reach = tuning.exploration * sqrt(log(node["visits"] + 1.0))
    reach *= 1 - _LESS_WHEN_DECIDED * old * old
    best, best_bound, floor, weighted, weight = -1.0, -2.0, -1.0, 0.0, 0.0
    next_child = 0
    for n in range(node["children"]):
        child = tree[np.uint64(node["first_child"] + n)]
        value, visits = child["value"], child["visits"]
        if child["proof"] == UNKNOWN:
            bound = value + reach / sqrt(visits + tuning.head_start)
            next_child = n if bound > best_bound else next_child
            best, best_bound = max(best, value), max(best_bound, bound)
            weighted += value * visits
            weight += visits
        else:
            floor = max(floor, value)
    node["next_child"] = next_child
    if floor == 1 or best_bound == -2:
        node["value"], node["proof"] = -floor, DRAW - int(floor)
    else:
        mean = (weighted + best) / (weight + 1)
        value = -max(floor, mean + tuning.towards_best * (best - mean))
        node["value"] = value + tuning.inertia * (old - value) / node["visits"]


@compiled
def search(
    tree: Tree,
    root: int,
    used: int,
    start: State,
    steps: int,
    tuning: Tuning,
    network: Network,
    scratch: Scratch,
) -> int:
    """Grows the tree by `steps` leaves, or until it is full or `root` is proven. Gives its size."""
    _, state, _, path = scratch
    if tree[root]["children"] == 0:
        tree[root]["proof"] = UNKNOWN  # a proof without its moves has to be found again
    for _ in range(steps):
        if tree[root]["proof"] != UNKNOWN or used + 81 > len(tree):
            break
        copy_state(start, state)
        depth, path[0], node = 0, root, tree[root]
        while node["children"]:
            depth += 1
            path[depth] = node["first_child"] + node["next_child"]
            node = tree[path[depth]]
            play(state, node["move"] // 9, node["move"] % 9)
        used = _expand(tree, node, used, network, scratch)
        for step in range(depth, -1, -1):
            _revise(tree, tree[path[step]], tuning)
    return used


@compiled
def merit(tree: Tree, parent: int, index: int, tuning: Tuning) -> float:
    """What a move is chosen by: its value, less some doubt if it had few of the visits.

    Of moves that are proven to draw or lose, the longest to prove is the best hope.
    """
    node = tree[index]
    doubt = tuning.doubt * log((tree[parent]["visits"] + 1) / (node["visits"] + 1))
    value: float = node["value"]
    if node["proof"] == UNKNOWN:
        return value - doubt
    return 3 * value - doubt / 100
