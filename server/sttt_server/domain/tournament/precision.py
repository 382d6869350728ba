"""How far a hosted tournament's table can be trusted. The statistics are in `domain.ranges`."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence

from ..ranges import Game, Range, Series, possible_places, score_range
from .model import Facts
from .scoring import PLAYED, points
from .standings import Line


def ranges(facts: Facts, table: Sequence[Line]) -> dict[int, Range]:
    """By seed: of its rating in a league, and elsewhere of its points. A bracket has none, since
    points do not decide it."""
    tournament = facts.tournament
    if not tournament.hosted or not tournament.games_done or tournament.traits.bracket:
        return {}
    if tournament.traits.fitted:
        rated = ((line.player, line.rating) for line in table if line.rating)
        return {seed: Range(one.value - one.error, one.value + one.error) for seed, one in rated}
    played = _games(facts, left_out={line.player for line in table if line.left_out})
    teams = (line for line in table if not facts.entrants[line.player].house)
    return {line.player: _of_points(line.points, played[line.player]) for line in teams}


def _games(facts: Facts, left_out: set[int]) -> dict[int, dict[int, list[Game]]]:
    """Those that were played and count in the table, by entrant and opponent."""
    found: dict[int, dict[int, list[Game]]] = defaultdict(lambda: defaultdict(list))
    for pairing in facts.pairings:
        if not (pairing.round and pairing.second and pairing.counts):
            continue
        games = [
            (points([slot.mark]), (index % 2, slot.digest))
            for index, slot in enumerate(pairing.slots)
            if slot.game and slot.mark in PLAYED
        ]
        if pairing.second not in left_out:
            found[pairing.first][pairing.second] += games
        if pairing.first not in left_out:
            found[pairing.second][pairing.first] += [(1 - won, game) for won, game in games]
    return found


def _of_points(total: float, by_opponent: Mapping[int, Sequence[Game]]) -> Range:
    """Points from forfeits and byes are certain. It is widened to tenths of a point."""
    series = [Series.of(games) for games in by_opponent.values()]
    count = sum(len(one.points) for one in series)
    certain = total - sum(sum(one.points) for one in series)
    low, high = (round(10 * (certain + share * count), 6) for share in score_range(series))
    return Range(math.floor(low) / 10, math.ceil(high) / 10)


def places(
    facts: Facts,
    table: Sequence[Line],
    found: Mapping[int, Range],
    group_of: Callable[[int], object],
) -> dict[int, tuple[int, int]]:
    """The best and the worst place that each could really deserve, by seed. Only scores against the
    same opponents can be compared so, or ratings, and only at the end."""
    tournament = facts.tournament
    if tournament.status != "finished" or tournament.format not in ("round-robin", "league"):
        return {}
    groups: dict[object, list[int]] = defaultdict(list)
    for line in table:
        entrant = facts.entrants[line.player]
        placed = not (entrant.house or line.left_out or entrant.status == "disqualified")
        if placed and line.player in found:
            groups[group_of(line.player)].append(line.player)
    return {
        seed: both
        for seeds in groups.values()
        for seed, both in zip(seeds, possible_places([found[one] for one in seeds]), strict=True)
    }
