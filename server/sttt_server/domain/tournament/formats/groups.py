"""Another format, played in several groups side by side, with a table for each.

Seeds are dealt to the groups forwards and then backwards, latecomers too.
"""

from collections import defaultdict
from string import ascii_uppercase

from ..model import Entrant, Facts, Pairing
from ..standings import Line
from .base import Format, NextRound


class Groups(Format):
    def __init__(self, format: Format) -> None:
        super().__init__(format.tournament)
        self._format = format

    def group_of(self, seed: int) -> str:
        row, column = divmod(seed - 1, count := self.tournament.group_count)
        return ascii_uppercase[count - 1 - column if row % 2 else column]

    def _split(self, facts: Facts) -> list[Facts]:
        entrants: dict[str, dict[int, Entrant]] = defaultdict(dict)
        pairings: dict[str, list[Pairing]] = defaultdict(list)
        for seed, entrant in facts.entrants.items():
            entrants[self.group_of(seed)][seed] = entrant
        for pairing in facts.pairings:
            pairings[self.group_of(pairing.first)].append(pairing)
        return [Facts(facts.tournament, entrants[one], pairings[one]) for one in sorted(entrants)]

    def table(self, facts: Facts) -> list[Line]:
        return [line for group in self._split(facts) for line in self._format.table(group)]

    def next_round(self, facts: Facts) -> NextRound:
        groups = [self._format.next_round(group) for group in self._split(facts)]
        return NextRound(
            [pair for group in groups for pair in group.pairs],
            max(group.rounds for group in groups),
            sum(group.games_ahead for group in groups),
        )
