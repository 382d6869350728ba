"""Searching the public seeks: the ladder, which is the rated ones, and the unrated pool.

A search costs the same however many seeks wait. It learns which shapes are there, by skipping
through an index if the seeks are many. Of each shape that fits it fetches only the best seek: the
nearest rating above and below, or in the unrated pool, where every rating is 0, the oldest.
"""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from ...domain import seeking
from ...domain.seeking import Seek, Shape
from ...store.base import Database, Row
from . import bounds

RETRY_MS = 1000  # for a seek that a house bot's share may have kept from an opponent
# Which house bot a seek for "a bot" gets: one that a newcomer can beat, if it is free.
_HOUSE_ORDER = ("house-easy", "house-medium", "house-random", "house-strong", "house-master")

_SELECT = (
    "SELECT seeks.id, player, name, rated, shape, clock, rating, made_at, last_opponent, due_at "
    "FROM seeks JOIN players ON players.id = player WHERE"
)
FEW = 24  # waiting seeks, which are quicker to list than to skip through
_FIRST_SHAPES = f"SELECT rated, shape FROM seeks WHERE room = '' ORDER BY rated, shape LIMIT {FEW}"
_EACH_SHAPE = """
    WITH RECURSIVE seen (rated, shape) AS (
        SELECT column1, CAST('' AS TEXT) FROM (VALUES (0), (1)) AS pools UNION ALL
        SELECT rated, (SELECT shape FROM seeks WHERE room = '' AND rated = seen.rated
            AND shape > seen.shape ORDER BY shape LIMIT 1)
        FROM seen WHERE shape IS NOT NULL)
    SELECT rated, shape FROM seen WHERE shape != ''"""

Pair = tuple[Seek, Seek]


class Search(NamedTuple):
    """An opponent, or else when to search again. With neither, only a newer seek can fit."""

    opponent: Seek | None = None
    due_at: int | None = None


def _seek(row: Row) -> Seek:
    return Seek._make((*row[:4], seeking.read_shape(row[4]), *row[5:-1]))


def where(db: Database, condition: str, *parameters: object) -> list[Seek]:
    return list(map(_seek, db.rows(f"{_SELECT} {condition}", *parameters)))


def next_due(db: Database, most: int) -> list[tuple[Seek, int]]:
    """Each with its time, which may be yet to come: reading the clock first costs a round trip."""
    rows = db.rows(f"{_SELECT} due_at IS NOT NULL ORDER BY due_at, seeks.id LIMIT ?", most)
    return [(_seek(row), row[-1]) for row in rows]


def search(db: Database, seek: Seek) -> Search:
    pools = shapes_waiting(db)
    if not any(pools) and not seek.shape.house:
        return Search()
    fitting = [
        s for s in pools[seek.rated] if seeking.strangers_fit(seek.shape, s, rated=bool(seek.rated))
    ]
    # A house bot's one seek is on the ladder, and also serves those who ask for an unrated bot.
    asking = [
        shape
        for shape in pools[not seek.rated]
        if (_asks_house(shape, seek.shape) if seek.rated else _asks_house(seek.shape, shape))
    ]
    housed = seek.shape.house or any(shape.house for shape in fitting + asking)
    barred = bounds.at_house_share(db, seek.player) if housed else set()
    found = _best_of_each(db, seek, seek.rated, fitting, barred)
    across = _best_of_each(db, seek, not seek.rated, asking, barred)
    retry = [db.now + RETRY_MS] if barred else []
    if not seek.rated:
        across.sort(key=lambda house: _HOUSE_ORDER.index(house.name))
        return Search(next(iter(found + across), None), min(retry, default=None))
    if across:
        return Search(across[0])
    times = {other: seeking.meeting_time(seek, other) for other in found}
    near_enough = [other for other in found if times[other] <= db.now]
    if not near_enough and found and _only_two(db, seek.player, found[0].player):
        near_enough = found
    return Search(seeking.nearest(seek, near_enough), min([*times.values(), *retry], default=None))


def pair_up(found: Mapping[Seek, Search], now: int) -> list[Pair]:
    """From searches made side by side, pairs in which no player comes twice.

    Many may have found the same opponent. Those that lose it look among the other searchers.
    """
    pairs, taken = [], set()
    for seek, (opponent, _) in found.items():
        if opponent is None or seek.player in taken:
            continue
        if opponent.player in taken:
            free = (other for other in found if other.player not in taken)
            opponent = seeking.nearest(seek, (one for one in free if _may_meet(seek, one, now)))
        if opponent:
            pairs.append((seek, opponent))
            taken |= {seek.player, opponent.player}
    return pairs


def _may_meet(one: Seek, other: Seek, now: int) -> bool:
    """House bots apart, whose shares only a search knows."""
    if one.player == other.player or one.shape.house or other.shape.house:
        return False
    fit = seeking.strangers_fit(one.shape, other.shape, rated=bool(one.rated))
    in_time = not one.rated or seeking.meeting_time(one, other) <= now
    return fit and in_time and not seeking.clash(one, other)


def _asks_house(unrated: Shape, rated: Shape) -> bool:
    wanted = rated.house and unrated.opponent == "bot"
    return bool(wanted) and seeking.strangers_fit(unrated, rated, rated=False)


def shapes_waiting(db: Database) -> tuple[list[Shape], list[Shape]]:
    """Those among the unrated seeks, and among the rated."""
    pools: tuple[list[Shape], list[Shape]] = ([], [])
    if len(found := db.rows(_FIRST_SHAPES)) == FEW:
        found = db.rows(_EACH_SHAPE)
    for rated, key in dict.fromkeys(found):
        pools[rated].append(seeking.read_shape(key))
    return pools


def _best_of_each(
    db: Database, seek: Seek, rated: int, shapes: list[Shape], barred: Collection[int]
) -> list[Seek]:
    """Oldest first. The index passes over only the seeks of a few players, which are bounded."""
    if not shapes:
        return []
    on_ladder = rated and seek.rated
    # The last opponent counts as further away, so it must not hide the seeks behind it.
    skipped = [seek.player, *barred, *[seek.last_opponent] * bool(on_ladder)]
    best = (
        "SELECT (SELECT id FROM seeks WHERE room = '' AND rated = ? AND shape = its_shape "
        f"{'AND clock = its_clock' if seek.clock else ''} "
        f"AND player NOT IN ({', '.join('?' * len(skipped))}) AND rating {{}} LIMIT 1) FROM wanted"
    )
    probes = [best.format(">= ? ORDER BY rating, id")]
    if on_ladder:
        probes.append(best.format("< ? ORDER BY rating DESC, id DESC"))
    nearest = (
        f"seeks.id IN (WITH wanted (its_shape, its_clock) AS (VALUES "
        f"{', '.join(['(?, ?)'] * len(shapes))}) {' UNION ALL '.join(probes)})",
        *(part for shape in shapes for part in (shape.key, seek.clock if shape.pace else "")),
        *(int(rated), *skipped, seek.rating if on_ladder else -1e9) * len(probes),
    )
    queries: list[tuple[Any, ...]] = [nearest]
    if on_ladder and seek.last_opponent not in barred:
        queries.append(("player = ? AND room = ''", seek.last_opponent))
    found, *repeats = db.each(lambda query: where(db, *query), queries)
    for again in repeats:
        found += [one for one in again if one.shape in shapes and not seeking.clash(one, seek)]
    return sorted(found)


def _only_two(db: Database, one: int, other: int) -> bool:
    """Whether nobody else is on the ladder, or in a game after which it may be."""
    return not db.value(
        "SELECT EXISTS (SELECT 1 FROM seeks "
        "WHERE room = '' AND rated = 1 AND player NOT IN (?, ?)) "
        "OR EXISTS (SELECT 1 FROM games WHERE result IS NULL AND rated = 1 AND tournament IS NULL "
        "AND (x_id NOT IN (?, ?) OR o_id NOT IN (?, ?)))",
        *(one, other) * 3,
    )
