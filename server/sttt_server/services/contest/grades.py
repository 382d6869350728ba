"""The columns that a hosted tournament adds to its results, for whoever grades by them."""

from sttt_protocol import messages as m

from ...domain import ranges
from ...store.base import Database
from .. import tournaments
from . import copies, yardsticks


def columns(db: Database, table: m.Standings) -> dict[str, dict[str, object]]:
    """By the team's handle. A column that is None for every team is meant to be left out."""
    tournament = tournaments.named(db, table.info.name)
    if not tournament.hosted:
        return {line.name: {} for line in table.standings}
    entrants = {one.name: one for one in tournaments.entrants(db, tournament)}
    equal, found = copies.equal_sources(db, tournament.id), {}
    for line in table.standings:
        if line.yardstick or line.name not in entrants:
            continue
        own = _score(line, is_rated=tournament.traits.fitted)
        own |= {"best_place": line.best_place, "worst_place": line.worst_place}
        entrant = entrants[line.name]
        for house, by_version in yardsticks.results(db, tournament, entrant.player_id).items():
            series = by_version.get(entrant.version, ranges.Series([], 0))
            own[f"{house} percent"] = _share(sum(series.points), len(series.points))
            own[f"{house} games"] = len(series.points)
            own[f"{house} beaten"] = "yes" if series.won_beyond_doubt else "no"
        own |= {"version": line.version or "none", "same_source_as": equal.get(line.name, "")}
        found[line.name] = own | {"replaced_by": table.info.replaced_by}
    return found


def _score(line: m.Standing, is_rated: bool) -> dict[str, object]:
    if is_rated:
        return {"rating_low": line.low, "rating_high": line.high}
    won, lost = line.wins + line.forfeit_wins, line.losses + line.forfeit_losses
    games, from_byes = won + line.draws + lost, line.points - won - line.draws / 2
    found = {"": line.points, "_low": line.low, "_high": line.high}
    return {"points_low": line.low, "points_high": line.high} | {
        f"percent{end}": None if points is None else _share(points - from_byes, games)
        for end, points in found.items()
    }


def _share(points: float, games: int) -> float | None:
    return round(100 * points / games, 1) if games else None
