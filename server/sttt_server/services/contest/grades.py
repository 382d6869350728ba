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
        own: dict[str, object] = {"percent": None if tournament.traits.fitted else _percent(line)}
        own |= {"low": line.low, "high": line.high}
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


def _percent(line: m.Standing) -> float | None:
    won, lost = line.wins + line.forfeit_wins, line.losses + line.forfeit_losses
    return _share(won + line.draws / 2, won + line.draws + lost)


def _share(points: float, games: int) -> float | None:
    return round(100 * points / games, 1) if games else None
