"""What a tournament's games are worth."""

from collections.abc import Iterable
from enum import Enum
from functools import lru_cache
from typing import NamedTuple

from sttt_protocol import Result

# The first mover and the second. A bye has no second.
Pairs = list[tuple[int, int | None]]


class Mark(Enum):
    """One game, from one player's side."""

    WIN = "1"
    DRAW = "="
    LOSS = "0"
    FORFEIT_WIN = "+"
    FORFEIT_LOSS = "-"
    BOTH_ABSENT = "!"

    @property
    def for_opponent(self) -> "Mark":
        return _OPPOSITES.get(self, self)


PLAYED = (Mark.WIN, Mark.DRAW, Mark.LOSS)
_POINTS = {Mark.WIN: 1.0, Mark.FORFEIT_WIN: 1.0, Mark.DRAW: 0.5}
_OPPOSITES = {
    Mark.WIN: Mark.LOSS,
    Mark.LOSS: Mark.WIN,
    Mark.FORFEIT_WIN: Mark.FORFEIT_LOSS,
    Mark.FORFEIT_LOSS: Mark.FORFEIT_WIN,
}


def points(marks: Iterable[Mark]) -> float:
    return sum([_POINTS.get(mark, 0.0) for mark in marks], 0.0)


@lru_cache(1024)
def read_marks(text: str) -> tuple[Mark, ...]:
    return tuple(map(Mark, text))


def mark_of(result: Result, index: int, *, forfeit: bool = False) -> Mark:
    """For a pairing's first player, who is X in the games of even index."""
    if result == "draw":
        return Mark.DRAW
    won = Mark.FORFEIT_WIN if forfeit else Mark.WIN
    return won if result == "xo"[index % 2] else won.for_opponent


def result_of(mark: Mark, index: int) -> Result:
    if mark in (Mark.DRAW, Mark.BOTH_ABSENT):
        return "draw" if mark is Mark.DRAW else "void"
    return "x" if (points([mark]) == 1) == (index % 2 == 0) else "o"


class Meeting(NamedTuple):
    """A pairing's finished games, from `first`'s side. Players are numbers; a bye has no `second`.

    A league counts how many `times` two `versions` met so.
    """

    round: int
    first: int
    second: int | None
    marks: tuple[Mark, ...]
    times: int = 1
    versions: tuple[int, int] = (0, 0)

    @property
    def took_part(self) -> bool:
        """Whether `first` came to any of its games."""
        return any(mark not in (Mark.FORFEIT_LOSS, Mark.BOTH_ABSENT) for mark in self.marks)

    def turned(self) -> "Meeting":
        """From the side of `second`."""
        assert self.second is not None
        marks = tuple([mark.for_opponent for mark in self.marks])
        return Meeting(self.round, self.second, self.first, marks, self.times, self.versions[::-1])
