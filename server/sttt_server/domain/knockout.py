"""A seeded bracket, and who goes on from a match."""

from collections.abc import Sequence

from .scoring import Mark, points

EXTRA_PAIRS = 2


def bracket_rounds(players: int) -> int:
    return (players - 1).bit_length()


def first_round(players: int) -> list[tuple[int, int | None]]:
    """Seeds from 1, the better first. The best seeds get the byes, and meet as late as can be."""
    order = [1]
    while len(order) < players:
        size = 2 * len(order)
        order = [seed for best in order for seed in (best, size + 1 - best)]
    return [
        (better, worse if worse <= players else None)
        for better, worse in zip(order[::2], order[1::2], strict=True)
    ]


def next_round(winners: Sequence[int]) -> list[tuple[int, int | None]]:
    """The winners of neighbouring boards meet, the better seed first."""
    return [(min(pair), max(pair)) for pair in zip(winners[::2], winners[1::2], strict=True)]


def lead(marks: Sequence[Mark]) -> float:
    """The first player's points less the second's."""
    return points(marks) - points([mark.for_opponent for mark in marks])


def needs_extra_pair(marks: Sequence[Mark], games_per_pairing: int) -> bool:
    """A level match gets two more games, `EXTRA_PAIRS` times at most, unless both stayed away."""
    room = len(marks) < games_per_pairing + 2 * EXTRA_PAIRS
    return lead(marks) == 0 and room and marks[-1] is not Mark.BOTH_ABSENT


def first_goes_on(marks: Sequence[Mark], *, first_left: bool, second_left: bool) -> bool:
    """One who has left the tournament yields. A match that stays level goes to the better seed."""
    return second_left if first_left != second_left else lead(marks) >= 0
