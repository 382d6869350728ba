"""Which seeks meet, when, and who gets which side."""

from collections.abc import Iterable
from functools import lru_cache
from math import ceil
from typing import NamedTuple

from sttt_protocol.clock import NO_CLOCK, parse_clock
from sttt_protocol.levels import NUMBERED_LEVELS

WINDOW = 100.0
WIDENING_PER_SECOND = 50.0
REPEAT_PENALTY = 400.0

# The games that each takes at once. Those that search share the machine with the server.
HOUSE_SEATS = {
    "house-random": 64,
    "house-easy": 64,
    "house-medium": 8,
    "house-strong": 4,
    "house-master": 4,
    **{f"house-{level}": 32 if int(level) <= 4 else 16 for level in NUMBERED_LEVELS},
}
HOUSE_MASTER = "house-master"

# A clock's budget is a side's time for so many moves.
BUDGET_MOVES = 30
LEAST_FOR_BOTS_MS = 3_000
LEAST_FOR_PEOPLE_MS = 60_000
MOST_ON_THE_LADDER_MS = 3_600_000
MOST_FOR_THE_HOUSE_MS = 6 * 3_600_000


@lru_cache(1024)
def pace(clock: str) -> str:
    """A clock's class by its budget: `instant`, `fast` (for bots), `usual`, `slow` or `long`.

    A day for each move stands for no clock at all (`untimed`), which house bots play unrated.
    """
    if not clock:
        return ""
    parts = parse_clock(clock)
    if parts == NO_CLOCK:
        return "untimed"
    budget = (parts.base_ms or 0) + BUDGET_MOVES * (parts.increment_ms or parts.move_ms or 0)
    if (most := budget + (parts.first_move_ms or 0)) > MOST_ON_THE_LADDER_MS:
        return "long" if most > MOST_FOR_THE_HOUSE_MS else "slow"
    if budget < LEAST_FOR_BOTS_MS:
        return "instant"
    return "fast" if budget < LEAST_FOR_PEOPLE_MS else "usual"


def house_share(name: str) -> int:
    """The most games that one opponent may have with a house bot at once."""
    return HOUSE_SEATS[name] // 4


def house_plays_rated(name: str) -> bool:
    """The numbered levels do not. Ten more seeks would keep players from meeting one another."""
    return name.removeprefix("house-") not in NUMBERED_LEVELS


class Shape(NamedTuple):
    """All that decides whether two seeks fit, but for the exact clock. '' accepts anything.

    There are only a few hundred shapes, however many seeks there are.
    """

    rules: str
    pace: str
    side: str
    opponent: str
    kind: str  # `human` or `bot`
    house: str  # a house bot's name

    @property
    def key(self) -> str:
        return "/".join(self)


@lru_cache(1024)
def read_shape(key: str) -> Shape:
    return Shape(*key.split("/"))


class Seek(NamedTuple):
    id: int
    player: int
    name: str
    rated: int
    shape: Shape
    clock: str
    rating: float  # 0 unless it is rated
    made_at: int
    last_opponent: int


def shapes_clash(waiting: Shape, new: Shape) -> str | None:
    if waiting.rules and new.rules and waiting.rules != new.rules:
        return f"it wants the {waiting.rules} rules"
    if waiting.side and waiting.side == new.side:
        return f"it wants to play {waiting.side} too"
    if waiting.opponent not in ("", new.kind):
        return f"it wants a {waiting.opponent} opponent"
    if new.opponent not in ("", waiting.kind):
        return f"it is a {waiting.kind}"
    return None


def clash(waiting: Seek, new: Seek) -> str | None:
    """The term that keeps two seeks apart, in words for the newer one's owner."""
    if waiting.clock and new.clock and waiting.clock != new.clock:
        return f"it wants the clock {waiting.clock}"
    if waiting.rated != new.rated:
        return f"it wants {'a rated' if waiting.rated else 'an unrated'} game"
    return shapes_clash(waiting.shape, new.shape)


def strangers_fit(one: Shape, other: Shape, *, rated: bool) -> bool:
    """Whether the server pairs two such public seeks, given that their clocks do not differ."""
    if shapes_clash(one, other) or (one.house and other.house):
        return False
    if one.pace and other.pace:
        return one.pace == other.pace
    open_minded, chosen = (other, one.pace) if one.pace else (one, other.pace)
    if open_minded.house and chosen == "long":
        return False
    suited = ("", "usual") if open_minded.kind == "human" else ("", "usual", "fast")
    return not rated or chosen in suited


def distance(one: Seek, other: Seek) -> float:
    repeat = one.last_opponent == other.player or other.last_opponent == one.player
    return abs(one.rating - other.rating) + REPEAT_PENALTY * repeat


def meeting_time(one: Seek, other: Seek) -> int:
    """When the ladder's window has grown to hold both. It grows without end."""
    wait_ms = ceil(max(0, distance(one, other) - WINDOW) / WIDENING_PER_SECOND * 1000)
    return min(one.made_at, other.made_at) + wait_ms


def nearest(seek: Seek, others: Iterable[Seek]) -> Seek | None:
    return min(others, key=lambda other: (distance(seek, other), other.id), default=None)


def first_plays_x(sides: tuple[str, str], balances: tuple[int, int], coin: bool) -> bool:
    """The sides that were asked for come first; then X goes to whoever has had it less."""
    if any(sides):
        return sides[0] == "x" or sides[1] == "o"
    return coin if balances[0] == balances[1] else balances[0] < balances[1]
