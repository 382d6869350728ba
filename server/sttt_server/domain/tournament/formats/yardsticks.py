"""Another format, after whose end every team meets each yardstick.

Those pairings are round 0. The other format sees neither them nor the yardsticks, so they change no
pairing and no place. A league needs none of this, since it rates its yardsticks like anybody.
"""

from collections.abc import Collection, Sequence

from ..brackets import Layout
from ..model import YARDSTICK_GAMES, Board, Entrant, Facts, Pairing, Tournament
from ..scoring import Pairs
from ..standings import Line, add_meeting
from .base import Format, Schedule, Verdict


class WithYardsticks(Format):
    def __init__(self, format: Format) -> None:
        super().__init__(format.tournament)
        self._format = format

    def table(self, facts: Facts) -> list[Line]:
        """The yardsticks come last, each with its score against all the teams."""
        table = self._format.table(_without_yardsticks(facts))
        if yardsticks := [seed for seed, one in facts.entrants.items() if one.house]:
            lines = {seed: Line(seed, rank=len(table) + 1) for seed in facts.entrants}
            for meeting in facts.meetings:
                if not meeting.round:
                    add_meeting(lines, meeting)
            table += [lines[seed] for seed in yardsticks]
        return table

    def schedule(self, facts: Facts) -> Schedule:
        schedule, unmet = self._format.schedule(_without_yardsticks(facts)), _yet_to_meet(facts)
        if schedule.games_ahead is not None:
            ahead = schedule.games_ahead + len(unmet) * YARDSTICK_GAMES
            schedule = schedule._replace(games_ahead=ahead)
        under_way = [one for one in facts.pairings if not one.round]
        if any(one.is_open for one in under_way):  # whatever the host has reopened waits for them
            return schedule._replace(round=self.tournament.round, missing=())
        after = max((one.board for one in under_way), default=0)
        return schedule._replace(after_the_end=_at_once(unmet, after))

    def verdict(self, pairing: Pairing) -> Verdict:
        return self._format.verdict(pairing) if pairing.round else Verdict(len(pairing.slots))

    def pair_free(self, free: Sequence[Entrant], others_playing: bool, now: int) -> Pairs:
        return self._format.pair_free([one for one in free if not one.house], others_playing, now)

    def drops_unplayed(self, sides: Sequence[Entrant], now: int) -> bool:
        return not sides[-1].house and self._format.drops_unplayed(sides, now)

    def begin(self, now: int) -> Tournament:
        return self._format.begin(now)

    def goes_on(self, entrants: Collection[Entrant], now: int) -> bool:
        return self._format.goes_on(entrants, now)

    def layout(self) -> Layout:
        return self._format.layout()

    def decider(self) -> str | None:
        return self._format.decider()

    def group_of(self, seed: int) -> str | None:
        return self._format.group_of(seed)


def _without_yardsticks(facts: Facts) -> Facts:
    teams = {seed: one for seed, one in facts.entrants.items() if not one.house}
    return Facts(facts.tournament, teams, [one for one in facts.pairings if one.round])


def _yet_to_meet(facts: Facts) -> list[tuple[int, int]]:
    """Each as a team and a yardstick. A team with no bot has nothing to measure."""
    met = {one.seeds for one in facts.pairings if not one.round}
    active = [one for one in facts.entrants.values() if one.active]
    teams = [one.seed for one in active if one.version]
    pairs = [(team, one.seed) for one in active if one.house for team in teams]
    return [pair for pair in pairs if pair not in met]


def _at_once(pairs: Sequence[tuple[int, int]], after: int) -> list[Board]:
    """An entrant sits in one pairing at a time."""
    boards: list[Board] = []
    busy: set[int] = set()
    for pair in pairs:
        if busy.isdisjoint(pair):
            busy.update(pair)
            boards.append((0, after + len(boards) + 1, *pair))
    return boards
