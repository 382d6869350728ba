"""Looking games up. Every query is bounded by an index, so a big store answers as fast."""

from typing import NamedTuple

from sttt_protocol import ErrorCode, GameRecord, Refusal
from sttt_protocol import messages as m
from sttt_protocol.rules import SIDES, other

from ...domain.display_names import key
from ...store import locks
from ...store.base import LOG_ENTRY, Database, Transaction
from ..records import games, players
from ..records.games import Game
from ..records.visibility import Sight
from ..routes import Caller, command, listing
from . import absence

SEARCH_DEPTH = 2000  # games looked through for one page, however few of them fit
_BEYOND_ALL_GAMES = 2**62


def record_of(game: Game, log: bytes) -> GameRecord:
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
        opening_plies=game.opening_plies or None,
        crashed=bool(game.crashed),
        fatal_wait_ms=game.fatal_wait_ms,
        fatal_connected=None if game.fatal_connected is None else bool(game.fatal_connected),
        last_wait_ms=game.last_wait_ms,
        unrated=game.unrated,
        x_version=game.x_version or None,
        o_version=game.o_version or None,
        corrected=game.corrected,
        correction=game.correction,
    )


@command(m.GetGame)  # not a query, because only the writer can read a live game's log
def get_game(tx: Transaction, caller: Caller, request: m.GetGame) -> m.Game:
    tx.lock_only(locks.game(games.number(request.game) or 0))
    game = games.find(tx, request.game)
    log = (game.log or b"") if game.result else tx.read_log(game.id).entries
    return m.Game(
        record=record_of(game, log),
        x_id=game.x_id,
        o_id=game.o_id,
        incidents=absence.incidents(tx, game.id),
        rematch=str(game.rematch) if game.rematch else None,
    )


class _Search(NamedTuple):
    """`among` is what an index finds, and `fitting` is tried on each of those."""

    among: dict[str, object]
    fitting: dict[str, object]


@listing(m.GetGames)
def get_games(db: Database, sight: Sight, request: m.GetGames) -> m.Games:
    limit = request.limit or 20
    cursor: int | None = 0 if request.oldest_first else _BEYOND_ALL_GAMES
    if request.cursor is not None and (cursor := games.number(request.cursor)) is None:
        raise Refusal(ErrorCode.BAD_MESSAGE, "`cursor` must be the `next` of an earlier page")
    sign, after, up_to, order = (
        (1, ">", "<=", "") if request.oldest_first else (-1, "<", ">=", "DESC")
    )
    searches, seen = _searches(db, request), sight.games()
    ends = []
    for search in searches:
        search.among[f"id {after} ?"] = cursor
        if search.fitting:
            ends += db.rows(
                f"SELECT id FROM games WHERE {' AND '.join(search.among)} "
                f"ORDER BY id {order} LIMIT 1 OFFSET {SEARCH_DEPTH}",
                *search.among.values(),
            )
    end = min((game for (game,) in ends), key=lambda game: sign * game, default=None)
    found = []
    for search in searches:
        terms = search.among | search.fitting | ({f"id {up_to} ?": end} if end else {})
        condition = " AND ".join(["result IS NOT NULL", *terms, seen.sql])
        values = *terms.values(), *seen.parameters, limit + 1
        found += games.where(db, f"{condition} ORDER BY id {order} LIMIT ?", *values)
    found.sort(key=lambda game: sign * game.id)
    last = found[limit - 1].id if len(found) > limit else end
    records = [record_of(game, game.log or b"") for game in found[:limit]]
    return m.Games(games=records, next=str(last) if last else None)


def _searches(db: Database, request: m.GetGames) -> list[_Search]:
    """One, or for a player one for each side."""
    fitting: dict[str, object] = {}
    if request.reason:
        fitting["reason = ?"] = request.reason
    elif not request.tournament:
        fitting["reason != ?"] = "taken_back"  # the game that continues it has all its moves
    if request.result:
        fitting["result = ?"] = request.result
    if request.hide_banned:
        fitting["(SELECT count(*) FROM bans WHERE name IN (lower(x), lower(o))) = ?"] = 0
    event: dict[str, object] = {}
    if request.tournament:
        event["tournament IS NOT NULL AND lower(tournament) = ?"] = request.tournament.lower()
    if not request.player:
        if request.result in ("won", "lost"):
            raise Refusal(ErrorCode.BAD_MESSAGE, f"the result `{request.result}` needs `player`")
        return [_Search(event, fitting)]
    holder = players.find(db, request.player) or last_holder(db, request.player)
    searches = []
    for side in SIDES:
        own = fitting | event | {f"{side}_id = ?": holder.id if holder else 0}
        if request.result in ("won", "lost"):
            own["result = ?"] = side if request.result == "won" else other(side)
        searches.append(_Search({f"lower({side}) = ?": holder.name.lower() if holder else ""}, own))
    return searches


class FormerPlayer(NamedTuple):
    id: int
    name: str


def last_holder(db: Database, name: str) -> FormerPlayer | None:
    """Who last played under a name that nobody holds now."""
    latest = [
        row
        for side in SIDES
        for row in db.rows(
            f"SELECT id, {side}_id, {side} FROM games WHERE lower({side}) = ? "
            "ORDER BY id DESC LIMIT 1",
            key(name),
        )
    ]
    return FormerPlayer(*max(latest)[1:]) if latest else None
