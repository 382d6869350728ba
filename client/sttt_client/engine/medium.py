"""house:medium: a shallow alpha-beta search in plain Python."""

from contextlib import suppress
from functools import cache
from math import inf
from random import Random
from time import monotonic

from sttt_protocol import Position
from sttt_protocol.rules import FULL, HAS_LINE, LINES

# A count of positions sets the strength, so that it is the same on any machine with time to spare.
_POSITIONS_A_MOVE = 3_000
_WIN = 1_000.0
_LINE_WORTH = (1, 3, 10)  # an unblocked line of a small board, by the marks already in it
_LINE_MASKS = [sum(1 << cell for cell in line) for line in LINES]


class _OutOfBudget(Exception):
    pass


def medium_move(
    position: Position,
    random: Random,
    seconds: float = inf,
    positions: int = _POSITIONS_A_MOVE,
    error: float = 0.0,
) -> int:
    """The best move of the deepest search that ended within both limits.

    Each move is overrated by a random amount of up to `error`, far less than a win is worth.
    """
    moves = position.legal
    random.shuffle(moves)
    if len(moves) == 1:
        return moves[0]
    overrated = {move: error and random.uniform(0, error) for move in moves}
    search = _Search(monotonic() + seconds, positions)
    with suppress(_OutOfBudget):
        for depth in range(81 - position.ply):
            best = -inf
            for move in moves.copy():
                to_beat = best - overrated[move]
                value = -search.value(position.play_unchecked(move), depth, -inf, -to_beat)
                if value > to_beat:
                    best = value + overrated[move]
                    moves.remove(move)
                    moves.insert(0, move)
            if abs(best) > _WIN / 2:
                break
    return moves[0]


class _Search:
    def __init__(self, deadline: float, positions: int) -> None:
        self._deadline = deadline
        self._positions_left = positions

    def value(self, position: Position, depth: int, alpha: float, beta: float) -> float:
        """What the position is worth to the side to move."""
        self._positions_left -= 1
        if position.outcome:
            if position.outcome.result == "draw":
                return 0.0
            win = _WIN - position.ply  # sooner is better
            return win if position.outcome.result == position.side else -win
        if depth == 0:
            return _estimate(position)
        if self._positions_left < 0 or monotonic() > self._deadline:
            raise _OutOfBudget
        for move in position.legal:
            alpha = max(alpha, -self.value(position.play_unchecked(move), depth - 1, -beta, -alpha))
            if alpha >= beta:
                break
        return alpha


def _estimate(position: Position) -> float:
    """The mover's chances of each line of boards, less the opponent's."""
    mine, theirs = (position.o, position.x) if position.ply & 1 else (position.x, position.o)
    my, their = zip(
        *[_chances(mine >> shift & FULL, theirs >> shift & FULL) for shift in range(0, 81, 9)],
        strict=True,
    )
    lines = sum([my[a] * my[b] * my[c] - their[a] * their[b] * their[c] for a, b, c in LINES])
    board_worth = 0.05 if position.rules == "classic" else 0.2
    free_move = 0.15 if position.target is None else 0.0
    return float(lines + board_worth * (sum(my) - sum(their)) + free_move)


@cache
def _chances(mine: int, theirs: int) -> tuple[float, float]:
    """Roughly how likely each side is to win a small board."""
    if HAS_LINE[mine] or HAS_LINE[theirs]:
        return float(HAS_LINE[mine]), float(HAS_LINE[theirs])
    my, their = _prospects(mine, theirs), _prospects(theirs, mine)
    total = my + their + 6
    return my / total, their / total


def _prospects(mine: int, theirs: int) -> int:
    return sum(_LINE_WORTH[(mine & line).bit_count()] for line in _LINE_MASKS if not theirs & line)
