"""How far a team has come against the house bots that its tournament measures by."""

import math
from collections import defaultdict

from sttt_protocol import messages as m
from sttt_protocol.levels import LEVELS, parse_level

from ...domain import ranges
from ...store.base import Database
from .. import tournaments
from ..records import games
from ..routes import query
from . import teams

_Played = tuple[float, bytes]  # the team's points, and the moves


@query(m.GetYardsticks)
def get_yardsticks(db: Database, request: m.GetYardsticks) -> m.Yardsticks:
    team = teams.of(db, request)
    teams.check_takes_part(db, team)
    sql = "SELECT player, house FROM entrants WHERE tournament = ? AND house != '' AND status = ?"
    houses = {row[0]: row[1] for row in db.rows(sql, team.tournament.id, "active")}
    if not houses:
        return m.Yardsticks([])
    played: dict[str, dict[int, list[_Played]]] = {h: defaultdict(list) for h in houses.values()}
    for x_id, o_id, x_version, o_version, result, log in db.rows(
        "SELECT x_id, o_id, x_version, o_version, coalesce(corrected, result), log "
        "FROM bot_reports JOIN games ON games.id = game "
        "WHERE bot_reports.tournament = ? AND player = ? AND (x_id < 0 OR o_id < 0) ORDER BY game",
        *team.key,
    ):
        side, version, rival = ("x", x_version, o_id) if o_id < 0 else ("o", o_version, x_id)
        if rival in houses and result != "void":
            points = 0.5 if result == "draw" else float(result == side)
            played[houses[rival]][version].append((points, games.moves_in(log or b"")))
    entrant = tournaments.entrant(db, team.tournament, team.player.id)
    current = entrant.version if entrant else 0
    return m.Yardsticks([_shown(h, played[h], current) for h in sorted(played, key=_strength)])


def _strength(house: str) -> tuple[int, float]:
    level, nodes = parse_level(house.removeprefix("house:"))
    return LEVELS.index(level), nodes or math.inf


def _shown(house: str, by_version: dict[int, list[_Played]], current: int) -> m.Yardstick:
    points = [one for one, _ in by_version.get(current, [])]
    winners = [version for version, played in by_version.items() if _has_beaten(played)]
    return m.Yardstick(
        house=house,
        wins=points.count(1),
        draws=points.count(0.5),
        losses=points.count(0),
        beaten_by=max(winners, default=None),
    )


def _has_beaten(played: list[_Played]) -> bool:
    series = ranges.Series([points for points, _ in played], len(set(played)))
    return ranges.score_range([series]).wins_beyond_doubt
