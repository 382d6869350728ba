"""An arena pairs whoever is free."""

from collections.abc import Sequence
from typing import NamedTuple

REMATCH_WAIT_MS = 20_000


class Idle(NamedTuple):
    """`balance` is the pairings that it began as X less those that it began as O."""

    player: int
    points: float
    waited_ms: int
    last_opponent: int | None
    balance: int


def pair_idle(idle: Sequence[Idle], *, others_playing: bool) -> list[tuple[int, int]]:
    """Whoever has waited longest gets the opponent nearest in points.

    Two who have just met would otherwise meet for ever, since they come free together. They meet
    again only if nobody else is there, or after `REMATCH_WAIT_MS`.
    """
    alone = len(idle) == 2 and not others_playing
    queue = sorted(idle, key=lambda one: (one.waited_ms, -one.player))
    pairs = []
    while queue:
        one = queue.pop()
        choices = [other for other in queue if not _just_met(one, other)]
        if not choices and (alone or one.waited_ms >= REMATCH_WAIT_MS):
            choices = queue
        if choices:
            other = min(reversed(choices), key=lambda other: abs(other.points - one.points))
            queue.remove(other)
            first, second = (one, other) if one.balance <= other.balance else (other, one)
            pairs.append((first.player, second.player))
    return pairs


def _just_met(one: Idle, other: Idle) -> bool:
    return one.last_opponent == other.player and other.last_opponent == one.player
