"""The leaderboard, and each player's page."""

from sttt_protocol import messages as m
from sttt_protocol.rules import RULE_SETS

from ...domain import glicko
from ...store.base import Database
from ..games import history
from ..records import games, players, ratings
from ..records.visibility import Sight
from ..routes import listing

HISTORY_POINTS = 500  # for each rule set
RIVALS = 100

# `glicko.after_idling`, for the database. Its first part alone is what an index holds.
_MOST = int(glicko.PROVISIONAL_DEVIATION)
_SETTLED = (
    f"deviation <= {_MOST} AND deviation * deviation + (? - played_at) * volatility * volatility "
    f"* {glicko.SCALE**2 / glicko.PERIOD_MS} <= {_MOST**2}"
)


@listing(m.GetLeaderboard)
def get_leaderboard(db: Database, sight: Sight, request: m.GetLeaderboard) -> m.Leaderboard:
    rules, limit = request.rules or "standard", request.limit or 50
    seen = sight.players()

    def best(human: int) -> list[m.Rating]:
        found: list[m.Rating] = []
        for condition in (_SETTLED, f"NOT ({_SETTLED})"):
            found += ratings.listed(
                db,
                f"rules = ? AND ratings.human = ? AND {condition} AND NOT EXISTS "
                "(SELECT 1 FROM bans WHERE bans.name = lower(players.name)) "
                f"AND {seen.sql} ORDER BY rating DESC LIMIT ?",
                *(rules, human, db.now, *seen.parameters, limit - len(found)),
            )
        return found

    return m.Leaderboard(rules=rules, people=best(1), bots=best(0))


@listing(m.GetPlayer)
def get_player(db: Database, sight: Sight, request: m.GetPlayer) -> m.Player:
    player = players.find(db, request.name)
    if not player and (former := history.last_holder(db, request.name)):
        return m.Player(
            former.name, False, False, False, [], [], [], [], player_id=former.id, expired=True
        )
    if not player:
        raise players.nobody_named(request.name)
    event, game = sight.events(), sight.games()
    live = games.where(
        db,
        f"id IN (SELECT game FROM seats WHERE player = ?) AND result IS NULL AND {game.sql} "
        "ORDER BY id",
        *(player.id, *game.parameters),
    )
    entered = db.rows(
        "SELECT tournaments.name FROM entrants JOIN tournaments ON tournaments.id = tournament "
        f"WHERE player = ? AND ended = 0 AND entrants.status = 'active' AND {event.sql} "
        "ORDER BY tournament",
        *(player.id, *event.parameters),
    )
    full = not request.brief
    return m.Player(
        name=player.name,
        human=bool(player.human),
        registered=bool(player.registered),
        online=player.online,
        ratings=ratings.listed(db, "player = ? ORDER BY rules DESC", player.id) if full else [],
        history=_rating_history(db, player.id) if full else [],
        head_to_head=_rivals(db, sight, player.id) if full else [],
        live_games=[str(one.id) for one in live],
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


def _rivals(db: Database, sight: Sight, player: int) -> list[m.HeadToHead]:
    seen = sight.players()
    found = db.rows(
        "SELECT name, wins, draws, losses FROM rivalries JOIN players ON players.id = opponent "
        f"WHERE player = ? AND {seen.sql} "
        "ORDER BY wins + draws + losses DESC, opponent DESC LIMIT ?",
        *(player, *seen.parameters, RIVALS),
    )
    return [m.HeadToHead(*row) for row in found]
