"""Whoever is free is paired, until the time is up. Pauses and outages are given back."""

from bisect import bisect_left
from collections.abc import Collection, Sequence
from typing import NamedTuple

from ..model import Entrant, Facts, Tournament
from ..scoring import Pairs
from .base import Format, Schedule

DURATION_MS = 30 * 60_000
REMATCH_WAIT_MS = 20_000


class Arena(Format):
    def begin(self, now: int) -> Tournament:
        duration_ms = self.tournament.duration_ms or DURATION_MS
        return self.tournament.but(round=1, running_at=now, ends_at=now + duration_ms)

    def schedule(self, facts: Facts) -> Schedule:
        return Schedule(1)

    def goes_on(self, entrants: Collection[Entrant], now: int) -> bool:
        return not self.tournament.time_is_up(now)

    def pair_free(self, free: Sequence[Entrant], others_playing: bool, now: int) -> Pairs:
        if self.tournament.time_is_up(now):
            return []
        idle = [
            Idle(one.seed, one.points, now - one.idle_since, one.last_opponent, one.balance)
            for one in free
        ]
        return [*pair_idle(idle, others_playing=others_playing)]

    def drops_unplayed(self, sides: Sequence[Entrant], now: int) -> bool:
        """Otherwise the end would wait for ever once the workers have gone."""
        return bool(self.tournament.hosted) and not self.goes_on(sides, now)


class Idle(NamedTuple):
    """`balance` is the pairings that it began as X less those that it began as O."""

    player: int
    points: float
    waited_ms: int
    last_opponent: int | None
    balance: int
    urgency: int = 0


def pair_idle(idle: Sequence[Idle], *, others_playing: bool) -> list[tuple[int, int]]:
    """The most urgent, and then whoever has waited longest, get the opponent nearest in points.

    Two who have just met would otherwise meet for ever, since they come free together. They meet
    again only if nobody else is there, or after `REMATCH_WAIT_MS`.
    """
    alone = len(idle) == 2 and not others_playing
    queue = sorted(idle, key=lambda one: (-one.urgency, -one.waited_ms, one.player))
    by_points = sorted((one.points, place) for place, one in enumerate(queue))
    pairs, taken = [], set()
    for place, one in enumerate(queue):
        if place in taken:
            continue
        del by_points[bisect_left(by_points, (one.points, place))]
        # Two on each side, since only one can be its last opponent.
        middle = bisect_left(by_points, (one.points, -1))
        near = by_points[max(0, middle - 2) : middle + 2]
        choices = [other for other in near if not _just_met(one, queue[other[1]])]
        if not choices and (alone or one.waited_ms >= REMATCH_WAIT_MS):
            choices = near
        if choices:
            chosen = min(choices, key=lambda other: (abs(other[0] - one.points), other[1]))
            del by_points[bisect_left(by_points, chosen)]
            taken.add(chosen[1])
            other = queue[chosen[1]]
            first, second = (one, other) if one.balance <= other.balance else (other, one)
            pairs.append((first.player, second.player))
    return pairs


def _just_met(one: Idle, other: Idle) -> bool:
    return one.last_opponent == other.player and other.last_opponent == one.player
