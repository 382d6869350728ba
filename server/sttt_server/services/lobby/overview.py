"""Who is online, who seeks, and which games are on."""

from sttt_protocol import messages as m

from ...store.base import Database
from ..records import games, players, totals
from ..records.visibility import Sight
from ..routes import listing
from . import pools, seeks


@listing(m.GetLobby)
def get_lobby(db: Database, sight: Sight, request: m.GetLobby) -> m.Lobby:
    limit = request.limit or 100
    player, seeker, game = sight.players(), sight.players("seeks.player"), sight.games()
    present = (
        f"FROM players WHERE session IS NOT NULL AND {player.sql} "
        "AND (named = 1 OR playing > 0 OR EXISTS (SELECT 1 FROM seeks WHERE player = players.id))"
    )
    if not players.is_open(db, "guests"):
        present += " AND registered = 1"
    online = db.rows(
        f"SELECT name, human, registered, playing, house {present} ORDER BY lower(name) LIMIT ?",
        *(*player.parameters, limit),
    )
    waiting = pools.where(
        db, f"room = '' AND {seeker.sql} ORDER BY seeks.id LIMIT ?", *seeker.parameters, limit
    )
    newest = f"result IS NULL AND {game.sql} ORDER BY id DESC LIMIT ?"
    live = [one.info for one in games.where(db, newest, *game.parameters, limit)]
    return m.Lobby(
        online=[
            m.OnlinePlayer(name, bool(human), bool(registered), playing, bool(house))
            for name, human, registered, playing, house in online
        ],
        seeks=[m.OpenSeek(seek=seek.id, name=seek.name, **seeks.terms(seek)) for seek in waiting],
        games=[
            m.LiveGame(str(g.id), g.x, g.o, g.rules, g.clock, g.rated, g.tournament) for g in live
        ],
        online_count=db.value(f"SELECT count(*) {present}", *player.parameters),
        game_count=db.value(f"SELECT {totals.sql('games')}"),
    )
