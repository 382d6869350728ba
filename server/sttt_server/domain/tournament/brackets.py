"""A bracket as data: every match says where its two sides come from.

A format only lays the matches out. Who stands where, who has a bye and who is out then follow from
the winners so far, in the same way for every layout.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple, TypeVar

from .model import Board

T = TypeVar("T")
Place = tuple[int, int]  # a round and a board, each from 1
BYE = 0  # in place of a seed: nobody will ever stand here


class Source(NamedTuple):
    place: Place
    won: bool


class Match(NamedTuple):
    """A side is a seed or comes from an earlier match.

    A `replay` is played only if the lower side won the match before it.
    """

    section: Literal["winners", "losers", "final", "third"]
    name: str
    sides: tuple[int | Source, int | Source]
    loser_stays: bool = False  # it has another match
    replay: bool = False


Layout = Sequence[Sequence[Match]]  # by round and board
Sides = tuple[int | None, int | None]  # None while it is not known


def first_round(players: int) -> list[tuple[int, int]]:
    """Seeds from 1, the better first. The best seeds get the byes, and meet as late as can be."""
    order = [1]
    while len(order) < players:
        size = 2 * len(order)
        order = [seed for best in order for seed in (best, size + 1 - best)]
    return neighbours([seed if seed <= players else BYE for seed in order])


def neighbours(sides: Sequence[T]) -> list[tuple[T, T]]:
    return list(zip(sides[::2], sides[1::2], strict=True))


def matches(layout: Layout) -> Iterator[tuple[Place, Match]]:
    for number, round_matches in enumerate(layout, 1):
        for board, match in enumerate(round_matches, 1):
            yield (number, board), match


class Drawn(NamedTuple):
    """A match as far as it is known. Its `winner` is BYE if nobody goes on."""

    sides: Sides
    winner: int | None


def board_of(place: Place, sides: Sides) -> Board | None:
    """The pairing that a match needs, the better seed first. None if it needs none, or not yet."""
    if None in sides or not any(sides):
        return None
    first, *second = sorted(filter(None, sides))
    return *place, first, second[0] if second else None


def draw(layout: Layout, winners: Mapping[Board, int | None]) -> dict[Place, Drawn]:
    """Who stands in each match. A result counts only if it is between the right two entrants."""
    drawn: dict[Place, Drawn] = {}

    def who(side: int | Source) -> int | None:
        if isinstance(side, int):
            return side
        (upper, lower), winner = drawn[side.place]
        if side.won:
            return winner
        if BYE in (upper, lower, winner):
            return BYE
        return winner and (lower if winner == upper else upper)

    for place, match in matches(layout):
        upper, lower = who(match.sides[0]), who(match.sides[1])
        if match.replay and isinstance(final := match.sides[0], Source):
            unbeaten = drawn[final.place].sides[0]
            if upper == BYE or (lower and lower == unbeaten):
                upper = lower = BYE
        # A bye is expected to be taken, until its pairing says that it was forfeited.
        winner = lower if upper == BYE else upper if lower == BYE else None
        if board := board_of(place, (upper, lower)):
            winner = winners.get(board, winner)
        drawn[place] = Drawn((upper, lower), winner)
    return drawn


class Progress(NamedTuple):
    """How far a player has come. The greater ranks higher."""

    can_win: bool
    round: int
    won_third_place: bool
    has_a_match: bool


def progress(layout: Layout, drawn: Mapping[Place, Drawn]) -> dict[int, Progress]:
    """A match for third place orders its two players, and lifts neither above a finalist."""
    found = {}
    for place, match in matches(layout):
        number, (sides, winner) = place[0], drawn[place]
        for seed in filter(None, sides):
            if match.section == "third":
                found[seed] = Progress(False, number - 1, seed == winner, winner is None)
            elif winner in (None, seed):
                found[seed] = Progress(True, number + bool(winner), False, True)
            else:
                found[seed] = Progress(False, number, False, False)
    return found
