"""The leaderboard, and each player's page."""

from sttt_protocol import messages as m
from sttt_protocol.rules import RULE_SETS

from ...domain import glicko
from ...store.base import Database
from ..games import history
from ..records import games, players, ratings
from ..routes import query

HISTORY_POINTS = 500  # for each rule set
RIVALS = 100

# `glicko.after_idling`, for the database. Its first part alone is what an index holds.
_MOST = int(glicko.PROVISIONAL_DEVIATION)
_SETTLED = (
    f"deviation <= {_MOST} AND deviation * deviation + (? - played_at) * volatility * volatility "
    f"* {glicko.SCALE**2 / glicko.PERIOD_MS} <= {_MOST**2}"
)


@query(m.GetLeaderboard)
def get_leaderboard(db: Database, request: m.GetLeaderboard) -> m.Leaderboard:
    rules, limit = request.rules or "standard", request.limit or 50

    def best(human: int) -> list[m.Rating]:
        found: list[m.Rating] = []
        for condition in (_SETTLED, f"NOT ({_SETTLED})"):
            found += ratings.listed(
                db,
                f"rules = ? AND ratings.human = ? AND {condition} AND NOT EXISTS "
                "(SELECT 1 FROM bans WHERE bans.name = lower(players.name)) "
                "ORDER BY rating DESC LIMIT ?",
                *(rules, human, db.now, limit - len(found)),
            )
        return found

    return m.Leaderboard(rules=rules, people=best(1), bots=best(0))


@query(m.GetPlayer)
def get_player(db: Database, request: m.GetPlayer) -> m.Player:
    player = players.find(db, request.name)
    if not player and (former := history.last_holder(db, request.name)):
        return m.Player(
            former.name, False, False, False, [], [], [], [], player_id=former.id, expired=True
        )
    if not player:
        raise players.nobody_named(request.name)
    entered = db.rows(
        "SELECT tournaments.name FROM entrants JOIN tournaments ON tournaments.id = tournament "
        "WHERE player = ? AND ended = 0 AND entrants.status = 'active' ORDER BY tournament",
        player.id,
    )
    full = not request.brief
    return m.Player(
        name=player.name,
        human=bool(player.human),
        registered=bool(player.registered),
        online=player.online,
        ratings=ratings.listed(db, "player = ? ORDER BY rules DESC", player.id) if full else [],
        history=_rating_history(db, player.id) if full else [],
        head_to_head=_rivals(db, player.id) if full else [],
        live_games=[str(game.id) for game in games.live_of(db, player.id)],
        player_id=player.id,
        tournaments=[name for (name,) in entered],
    )


def _rating_history(db: Database, player: int) -> list[m.RatingPoint]:
    points = [
        m.RatingPoint(str(game), rules, ended_at, round(rating, 2), round(deviation, 2))
        for rules in RULE_SETS
        for game, ended_at, rating, deviation in db.rows(
            "SELECT game, ended_at, rating, deviation FROM rating_changes "
            "JOIN games ON games.id = game WHERE player = ? AND rating_changes.rules = ? "
            "ORDER BY game DESC LIMIT ?",
            *(player, rules, HISTORY_POINTS),
        )
    ]
    return sorted(points, key=lambda point: (point.ended_at, int(point.game)))


def _rivals(db: Database, player: int) -> list[m.HeadToHead]:
    found = db.rows(
        "SELECT name, wins, draws, losses FROM rivalries JOIN players ON players.id = opponent "
        "WHERE player = ? ORDER BY wins + draws + losses DESC, opponent DESC LIMIT ?",
        *(player, RIVALS),
    )
    return [m.HeadToHead(*row) for row in found]
