"""Two brackets, so that nobody is out after one lost pairing.

Whoever loses in the winners' bracket drops into the losers' bracket. That plays by turns among its
own and against those who have just dropped, who come in reverse order every other time so that
few meet twice. The two champions meet in a grand final, which is played again if the one who had
not lost yet loses it.
"""

from collections.abc import Iterable
from functools import lru_cache

from ..brackets import Layout, Match, Source, neighbours
from . import knockout
from .elimination import Elimination


class DoubleElimination(Elimination):
    second_call = True

    def layout(self) -> Layout:
        return lay_out(self.tournament.seated) if self.tournament.seated else []


@lru_cache(32)
def lay_out(players: int) -> Layout:
    single = knockout.lay_out(players)
    depth = len(single)
    rounds: list[list[Match]] = [[] for _ in range(2 * depth + 1)]
    for number, matches in enumerate(single, 1):
        name = "Winners' final" if number == depth else f"Winners' round {number}"
        rounds[number - 1] += [
            Match("winners", name, match.sides, loser_stays=True) for match in matches
        ]

    def dropped(number: int) -> list[Source]:
        return [Source((number, board + 1), False) for board in range(len(single[number - 1]))]

    def play(number: int, pairs: Iterable[tuple[Source, Source]]) -> list[Source]:
        name = "Losers' final" if number == 2 * depth - 1 else f"Losers' round {number - 1}"
        winners = []
        for pair in pairs:
            rounds[number - 1].append(Match("losers", name, pair))
            winners.append(Source((number, len(rounds[number - 1])), True))
        return winners

    left = dropped(1)
    for number in range(2, depth + 1):
        left = play(2 * number - 2, neighbours(left))
        arrivals = dropped(number)[:: 1 if number % 2 else -1]
        left = play(2 * number - 1, zip(arrivals, left, strict=True))
    final, champions = (2 * depth, 1), (Source((depth, 1), True), left[0])
    rounds[-2].append(Match("final", "Grand final", champions, loser_stays=True))
    again = Source(final, False), Source(final, True)
    rounds[-1].append(Match("final", "Grand final replay", again, replay=True))
    return rounds
