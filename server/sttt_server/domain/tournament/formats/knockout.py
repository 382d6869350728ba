"""A seeded bracket, in which one lost pairing is the end."""

from functools import lru_cache

from ..brackets import Layout, Match, Source, first_round, neighbours
from .elimination import Elimination

_NAMES = {1: "Final", 2: "Semi-final", 4: "Quarter-final"}


class Knockout(Elimination):
    def layout(self) -> Layout:
        return lay_out(self.tournament.seated, bool(self.tournament.third_place))


@lru_cache(32)
def lay_out(players: int, third_place: bool = False) -> Layout:
    rounds: list[list[Match]] = []
    pairs: list[tuple[int | Source, int | Source]] = [*first_round(players)] if players else []
    while pairs:
        name = _NAMES.get(len(pairs), f"Round of {2 * len(pairs)}")
        rounds.append([Match("winners" if pairs[1:] else "final", name, pair) for pair in pairs])
        winners = [Source((len(rounds), board), True) for board in range(1, len(pairs) + 1)]
        pairs = [*neighbours(winners)] if pairs[1:] else []
    if third_place and players >= 4:
        one, other = (Source((len(rounds) - 1, board), False) for board in (1, 2))
        rounds[-2] = [match._replace(loser_stays=True) for match in rounds[-2]]
        rounds[-1].append(Match("third", "Third place", (one, other)))
    return rounds
