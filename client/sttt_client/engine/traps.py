"""Finds the moves whose natural reply is a mistake. A natural reply is a short search's choice.

A draw is often in sight with half of the game still to come, and several moves lead to it. Most of
the games that are won from there are won by such a trap.
"""

from functools import cached_property

from sttt_protocol import Position

from .alphabeta import ONE, WIN, search
from .memory import Record, is_spent
from .state import State, to_state

_NATURAL_DEPTH = 8.0
_LEAST_DEPTH = 14  # a search sees the mistake only if it is well deeper than the one that made it
_MISTAKE = ONE // 10  # what a reply must give away
_REFUTED = ONE // 4  # a move is no trap if even its natural reply scores this much


class Traps:
    """For one search of `position`, whose memory it borrows between two depths."""

    def __init__(self, tables: Record, memory: Record, position: Position) -> None:
        self._tables, self._memory, self._position = tables, memory, position

    def find(self, depth: int) -> list[int]:
        """In a level position. It means nothing once the nodes or the time have run out."""
        if depth < _LEAST_DEPTH:
            return []
        ply = self._position.ply + 2
        return [
            move
            for move, (reply, state) in self._natural_replies.items()
            if self._score(state, ply, reply, depth - 2.0, _MISTAKE, _MISTAKE + 1) > _MISTAKE
        ]

    @cached_property
    def _natural_replies(self) -> dict[int, tuple[int, State]]:
        """With the root at the opponent's turn, nothing that the deep search knows is drawn on."""
        memory, ply, replies = self._memory, self._position.ply + 1, {}
        borrowed = memory.root, memory.bonus.copy(), memory.best_move
        memory.root, memory.bonus = ply, 0
        for move in self._position.legal:
            after = self._position.play(move)
            if after.outcome:
                continue
            score = self._score(to_state(after), ply, move, _NATURAL_DEPTH, -2 * WIN, 2 * WIN)
            if is_spent(memory):
                break
            reply = int(memory.best_move)
            if score < _REFUTED and not (later := after.play(reply)).outcome:
                replies[move] = reply, to_state(later)
        memory.root, memory.bonus, memory.best_move = borrowed
        return replies

    def _score(self, state: State, ply: int, last: int, depth: float, alpha: int, beta: int) -> int:
        self._memory.states[ply, : len(state)] = state
        return search(self._tables, self._memory, ply, last, depth, alpha, beta)
