"""house:master's engine: the alpha-beta search, ever deeper until its time is up."""

from collections.abc import Mapping, Sequence
from functools import cache
from threading import TIMEOUT_MAX, Event, Thread
from time import monotonic

from sttt_protocol import Position, Rules

from .alphabeta import ONE, SURE, WIN, search
from .memory import MOST_ENTRIES, NO_MOVE, Record, is_spent, new_memory
from .network import Network, shipped_network
from .state import to_state
from .tables import make_tables
from .traps import Traps

_GLANCE = -10  # so little depth that each move is only judged
_DEPTHS = range(2, 120, 2)
_WINDOW = ONE // 64  # how far a search first looks to each side of the last one's score
_TRAP_BONUS = ONE // 180  # enough to choose among draws, and little more
_NODES_A_SECOND = 3_000_000
_FEWEST_ENTRIES = 2**16
_UNLIMITED = 2**62


class Master:
    """Searches one position at a time, and keeps what it learns for those that follow."""

    def __init__(self, network: Network | None = None) -> None:
        self._tables = make_tables(network) if network else _shipped_tables()
        self._memory = new_memory()
        self.best_move("standard", [], nodes=1)  # compiles, or loads the compiled code

    def best_move(
        self,
        rules: Rules,
        moves: Sequence[int],
        *,
        seconds: float = TIMEOUT_MAX / 2,
        nodes: int = _UNLIMITED,
        bonus: Mapping[int, float] | None = None,
    ) -> int:
        """For a game that is not over. A node is one visit to a position.

        `bonus` has points by which to overrate some of the moves.
        """
        deadline, done = monotonic() + seconds, Event()
        memory, ply, last = self._memory, len(moves), moves[-1] if moves else NO_MOVE
        position = Position.from_moves(moves, rules)
        state = to_state(position)
        memory.root, memory.states[ply, : len(state)] = ply, state
        memory.bonus = [2 * ONE * (bonus or {}).get(move, 0) for move in range(81)]
        # A table that is no larger than it need be stays in the processor's cache.
        wanted = 1 << int(min(nodes, seconds * _NODES_A_SECOND)).bit_length()
        memory.entries_in_use = max(_FEWEST_ENTRIES, min(wanted, MOST_ENTRIES))

        memory.nodes_left, memory.out_of_time = _UNLIMITED, False
        score = search(self._tables, memory, ply, last, float(_GLANCE), -2 * WIN, 2 * WIN)
        memory.nodes_left = nodes
        alarm = Thread(target=self._stop_at, args=(deadline, done))
        alarm.start()
        try:
            self._deepen(position, last, score)
        finally:
            done.set()
            alarm.join()
        return int(memory.best_move)

    def _stop_at(self, deadline: float, done: Event) -> None:
        """Compiled code cannot read a clock."""
        done.wait(deadline - monotonic())
        self._memory.out_of_time = True

    def _deepen(self, position: Position, last: int, score: int) -> None:
        memory, ply = self._memory, position.ply
        bonus, traps = memory.bonus.copy(), Traps(self._tables, memory, position)
        for depth in _DEPTHS:
            true_score = score - memory.bonus[memory.best_move]
            if abs(true_score) > SURE:
                return
            if true_score == 0:
                found, memory.bonus = traps.find(depth), bonus
                memory.bonus[found] += _TRAP_BONUS
                if is_spent(memory):
                    return
            window = _WINDOW
            alpha, beta = score - window, score + window
            while True:
                score = search(self._tables, memory, ply, last, float(depth), alpha, beta)
                if is_spent(memory):
                    return
                if alpha < score < beta:
                    break
                window *= 2
                alpha, beta = (score - window, beta) if score <= alpha else (alpha, score + window)


@cache
def _shipped_tables() -> Record:
    return make_tables(shipped_network())
