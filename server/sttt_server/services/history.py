"""Looking things up. Every query is bounded by an index, so a big store answers as fast."""

from sttt_protocol import ErrorCode, GameRecord, Refusal
from sttt_protocol import messages as m

from ..store.base import LOG_ENTRY, Database, Transaction
from . import games, players, ratings
from .games import Game
from .routes import Caller, command, query

HISTORY_POINTS = 500
RIVALS = 100
_BEYOND_ALL_GAMES = 2**62


def _record(game: Game, log: bytes) -> GameRecord:
    entries = list(LOG_ENTRY.iter_unpack(log))
    return GameRecord(
        game=str(game.id),
        x=game.x,
        o=game.o,
        rules=game.rules,
        clock=games.read_clock(game.clock),
        moves=[move for move, _ in entries],
        spent_ms=[spent for _, spent in entries],
        result=game.result,
        reason=game.reason,
        rated=bool(game.rated),
        tournament=game.tournament,
        started_at=game.started_at,
        ended_at=game.ended_at,
    )


@command(m.GetGame)  # not a query, because only the writer can read a live game's log
def get_game(tx: Transaction, caller: Caller, request: m.GetGame) -> m.Game:
    game = games.find(tx, request.game)
    log = (game.log or b"") if game.result else tx.read_log(game.id).entries
    return m.Game(record=_record(game, log))


@query(m.GetGames)
def get_games(db: Database, request: m.GetGames) -> m.Games:
    limit = request.limit or 20
    cursor: int | None = 0 if request.oldest_first else _BEYOND_ALL_GAMES
    if request.cursor is not None and (cursor := games.number(request.cursor)) is None:
        raise Refusal(ErrorCode.BAD_MESSAGE, "`cursor` must be the `next` of an earlier page")
    page = "id > ? ORDER BY id" if request.oldest_first else "id < ? ORDER BY id DESC"
    condition = f"result IS NOT NULL AND {page} LIMIT ?"
    parameters: tuple[object, ...] = (cursor, limit + 1)
    if request.tournament:
        condition = f"tournament IS NOT NULL AND lower(tournament) = ? AND {condition}"
        parameters = (request.tournament.lower(), *parameters)
    if request.player:
        found = _of_player(db, request.player, condition, parameters)
        found.sort(key=lambda game: game.id, reverse=not request.oldest_first)
    else:
        found = games.where(db, condition, *parameters)
    records = [_record(game, game.log or b"") for game in found[:limit]]
    return m.Games(games=records, next=records[-1].game if len(found) > limit else None)


def _of_player(
    db: Database, name: str, condition: str, parameters: tuple[object, ...]
) -> list[Game]:
    """An account's games leave out those of earlier guests of that name."""
    player = players.by_name(db, name)
    oldest_id = player.id if player and player.registered else 0
    return [
        game
        for side in "xo"
        for game in games.where(
            db,
            f"lower({side}) = ? AND {side}_id >= ? AND {condition}",
            *(name.lower(), oldest_id, *parameters),
        )
    ]


@query(m.GetLeaderboard)
def get_leaderboard(db: Database, request: m.GetLeaderboard) -> m.Leaderboard:
    rules = request.rules or "standard"
    people, bots = (
        ratings.listed(
            db,
            "rules = ? AND ratings.human = ? AND NOT EXISTS "
            "(SELECT 1 FROM bans WHERE bans.name = lower(players.name)) "
            "ORDER BY rating DESC LIMIT ?",
            *(rules, human, request.limit or 50),
        )
        for human in (1, 0)
    )
    return m.Leaderboard(rules=rules, people=people, bots=bots)


@query(m.GetPlayer)
def get_player(db: Database, request: m.GetPlayer) -> m.Player:
    player = players.named(db, request.name)
    history = db.rows(
        "SELECT game, rules, ended_at, rating, deviation FROM rating_changes "
        "JOIN games ON games.id = game WHERE player = ? ORDER BY game DESC LIMIT ?",
        *(player.id, HISTORY_POINTS),
    )
    rivals = db.rows(
        "SELECT name, wins, draws, losses FROM rivalries JOIN players ON players.id = opponent "
        "WHERE player = ? ORDER BY wins + draws + losses DESC, opponent DESC LIMIT ?",
        *(player.id, RIVALS),
    )
    return m.Player(
        name=player.name,
        human=bool(player.human),
        registered=bool(player.registered),
        online=player.online,
        ratings=ratings.listed(db, "player = ? ORDER BY rules DESC", player.id),
        history=[
            m.RatingPoint(str(game), rules, ended_at, round(rating, 2), round(deviation, 2))
            for game, rules, ended_at, rating, deviation in sorted(
                history, key=lambda row: (row[2], row[0])
            )
        ],
        head_to_head=[m.HeadToHead(*row) for row in rivals],
        live_games=[str(game.id) for game in games.seated(db, player.id) if not game.result],
    )


@query(m.GetLobby)
def get_lobby(db: Database, request: m.GetLobby) -> m.Lobby:
    limit = request.limit or 100
    present = (
        "FROM players WHERE session IS NOT NULL "
        "AND (named = 1 OR playing > 0 OR id IN (SELECT player FROM seeks))"
    )
    online = db.rows(
        f"SELECT name, human, registered, playing {present} ORDER BY lower(name) LIMIT ?", limit
    )
    seeks = db.rows(
        "SELECT seeks.id, name, seeks.human, rules, clock, side, opponent, rated FROM seeks "
        "JOIN players ON players.id = player WHERE room = '' ORDER BY seeks.id LIMIT ?",
        limit,
    )
    live = [game.info for game in games.where(db, "result IS NULL ORDER BY id DESC LIMIT ?", limit)]
    return m.Lobby(
        online=[
            m.OnlinePlayer(name, bool(human), bool(registered), playing)
            for name, human, registered, playing in online
        ],
        seeks=[
            m.OpenSeek(
                seek=seek,
                name=name,
                human=bool(human),
                rules=rules or None,
                clock=games.read_clock(clock) if clock else None,
                side=side or None,
                opponent=opponent or None,
                rated=bool(rated),
            )
            for seek, name, human, rules, clock, side, opponent, rated in seeks
        ],
        games=[
            m.LiveGame(str(g.id), g.x, g.o, g.rules, g.clock, g.rated, g.tournament) for g in live
        ],
        online_count=db.value(f"SELECT count(*) {present}"),
        game_count=db.value("SELECT count(*) FROM games WHERE result IS NULL"),
    )
