"""The engine that scores every move: the guided search, with a tree that is kept between moves."""

from collections.abc import Sequence

import numpy as np

from sttt_protocol import Position, Rules

from . import guided
from .network import Network, shipped_network
from .search import PROOFS, Candidate
from .state import UNKNOWN, to_state

MAX_NODES = 8_000_000  # 128 MB, of which only the part in use is ever touched
_STEPS_A_SLICE = 256  # compiled code cannot be interrupted, so Ctrl-C is met between slices
_TUNING = guided.Tuning(
    exploration=0.55, head_start=5.0, towards_best=0.65, inertia=0.6, doubt=0.05
)


class Analyser:
    """Searches one position at a time, and keeps what it knows about those that follow it."""

    def __init__(self, network: Network | None = None, max_nodes: int = MAX_NODES) -> None:
        self._network = network or shipped_network()
        self._tree = np.zeros(max_nodes, guided.NODE)
        self._scratch = guided.new_scratch()
        self._game: tuple[Rules, list[int]] | None = None
        self._root = self._used = 0
        self.search("standard", [], nodes=1)  # compiles, or loads the compiled code

    def search(self, rules: Rules, moves: Sequence[int], *, nodes: int) -> list[Candidate]:
        """A node is a position whose moves are all judged. A full tree ends the search too."""
        position = Position.from_moves(moves, rules)
        if position.outcome:
            return []
        self._move_root(rules, list(moves))
        return self._search(position, nodes)

    def search_position(self, position: Position, nodes: int) -> list[Candidate]:
        """For a position whose moves are not known. It must have a legal move."""
        self._tree[0], self._used, self._root, self._game = 0, 1, 0, None
        return self._search(position, nodes)

    def _search(self, position: Position, nodes: int) -> list[Candidate]:
        state, tree, root = to_state(position), self._tree, self._root
        while True:
            steps, before = min(nodes, _STEPS_A_SLICE), self._used
            self._used = guided.search(
                tree, root, before, state, steps, _TUNING, self._network, self._scratch
            )
            nodes -= steps
            if self._used == before or nodes < 1:
                break
        ranked = sorted(
            self._children(root), key=lambda child: -guided.merit(tree, root, child, _TUNING)
        )
        return [_candidate(tree[child]) for child in ranked]

    def _move_root(self, rules: Rules, moves: list[int]) -> None:
        """Nodes are never freed: the tree starts afresh when it is running out of room."""
        known = self._game[1] if self._game and self._game[0] == rules else None
        root = self._root if known == moves[: len(known or ())] else None
        for move in moves[len(known or ()) :]:
            children = () if root is None else self._children(root)
            root = next((child for child in children if self._tree[child]["move"] == move), None)
        if root is None or self._used > len(self._tree) // 2:
            self._tree[0], self._used, root = 0, 1, 0
        self._root, self._game = root, (rules, moves)

    def _children(self, index: int) -> range:
        first = int(self._tree[index]["first_child"])
        return range(first, first + int(self._tree[index]["children"]))


def _candidate(node: guided.Node) -> Candidate:
    value, visits, _, _, _, move, proof = node.item()
    return Candidate(move, (value + 1) / 2, None if proof == UNKNOWN else PROOFS[proof], visits)
