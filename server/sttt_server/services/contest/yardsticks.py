"""How far a team has come against the house bots that its tournament measures by."""

import math
from collections import defaultdict

from sttt_protocol import messages as m
from sttt_protocol.levels import LEVELS, parse_level

from ...domain.ranges import Game, Series
from ...store.base import Database
from .. import tournaments
from ..records import games
from ..routes import query
from ..tournaments import Tournament
from . import teams


@query(m.GetYardsticks)
def get_yardsticks(db: Database, request: m.GetYardsticks) -> m.Yardsticks:
    team = teams.of(db, request)
    teams.check_takes_part(db, team)
    entrant = tournaments.entrant(db, team.tournament, team.player.id)
    current = entrant.version if entrant else 0
    found = results(db, team.tournament, team.player.id)
    return m.Yardsticks([_shown(house, by_version, current) for house, by_version in found.items()])


def results(db: Database, tournament: Tournament, player: int) -> dict[str, dict[int, Series]]:
    """A team's games against each yardstick, the weakest first, by the team's version."""
    sql = "SELECT player, house FROM entrants WHERE tournament = ? AND house != '' AND status = ?"
    houses = {row[0]: row[1] for row in db.rows(sql, tournament.id, "active")}
    if not houses:
        return {}
    played: dict[str, dict[int, list[Game]]] = {h: defaultdict(list) for h in houses.values()}
    for x_id, o_id, x_version, o_version, result, log in db.rows(
        "SELECT x_id, o_id, x_version, o_version, coalesce(corrected, result), log "
        "FROM bot_reports JOIN games ON games.id = game "
        "WHERE bot_reports.tournament = ? AND player = ? AND (x_id < 0 OR o_id < 0) ORDER BY game",
        *(tournament.id, player),
    ):
        side, version, rival = ("x", x_version, o_id) if o_id < 0 else ("o", o_version, x_id)
        if rival in houses and result != "void":
            points = 0.5 if result == "draw" else float(result == side)
            played[houses[rival]][version].append((points, (side, games.moves_in(log or b""))))
    return {
        house: {version: Series.of(own) for version, own in played[house].items()}
        for house in sorted(played, key=_strength)
    }


def _strength(house: str) -> tuple[int, float]:
    level, nodes = parse_level(house.removeprefix("house:"))
    return LEVELS.index(level), nodes or math.inf


def _shown(house: str, by_version: dict[int, Series], current: int) -> m.Yardstick:
    points = by_version[current].points if current in by_version else []
    winners = [version for version, series in by_version.items() if series.won_beyond_doubt]
    return m.Yardstick(
        house=house,
        wins=points.count(1),
        draws=points.count(0.5),
        losses=points.count(0),
        beaten_by=max(winners, default=None),
    )
