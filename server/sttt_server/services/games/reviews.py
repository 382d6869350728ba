"""Reviews of finished games: the queue that players add to and the analyst works off.

A row without a `body` is in the queue. The analyst runs beside house-master and needs the same
extra, so that bot's presence tells every node whether anybody will do the work.
"""

import msgspec
from msgspec.structs import replace

from sttt_protocol import ErrorCode, GameRecord, Refusal
from sttt_protocol import messages as m

from ...domain.seeking import HOUSE_MASTER
from ...store import locks
from ...store.base import Transaction
from ..records import games, players
from ..routes import Caller, command

MOST_QUEUED, MOST_FOR_A_PLAYER = 64, 4
_QUEUE = locks.Lock("reviews", 0)


@command(m.GetReview)
def get_review(tx: Transaction, caller: Caller, request: m.GetReview) -> m.Review:
    tx.lock_only(_QUEUE)
    game = games.find(tx, request.game)
    if not game.result or not game.log:
        why = "no move was made in it" if game.result else "it is still going on"
        raise Refusal(ErrorCode.CONFLICT, f"the game cannot be reviewed: {why}", game=request.game)
    moves = [*games.moves_in(game.log)]
    record = GameRecord(game=request.game, rules=game.rules, moves=moves)
    return ask(tx, game.id, record, caller.player)


def ask(tx: Transaction, key: int, record: GameRecord, player: int) -> m.Review:
    """The review, or its place in the queue. `key` is a game's id, negated for a test game."""
    tx.lock(_QUEUE)
    if body := tx.value("SELECT body FROM reviews WHERE game = ?", key):
        return replace(msgspec.msgpack.decode(body, type=m.Review), game=record.game)
    if not players.house_bot_online(tx, HOUSE_MASTER):
        raise Refusal(
            ErrorCode.NOT_FOUND,
            "this server has no analyst: its host can start it with --house and the engine extra",
        )
    queue = tx.rows("SELECT game, asker, analysed FROM reviews WHERE body IS NULL ORDER BY id")
    queued = [number for number, _, _ in queue]
    if key in queued:
        place = queued.index(key)
        return m.Review(game=record.game, ahead=place, analysed=queue[place][2])
    if sum(asker == player for _, asker, _ in queue) >= MOST_FOR_A_PLAYER:
        message = f"you are waiting for {MOST_FOR_A_PLAYER} reviews already: try again shortly"
        raise Refusal(ErrorCode.LIMIT_EXCEEDED, message)
    if len(queue) >= MOST_QUEUED:
        raise Refusal(ErrorCode.LIMIT_EXCEEDED, "the analyst's queue is full: try again shortly")
    wanted = GameRecord(game=str(key), rules=record.rules, moves=record.moves)
    sql = "INSERT INTO reviews (game, asker, record) VALUES (?, ?, ?)"
    tx.execute(sql, key, player, msgspec.msgpack.encode(wanted))
    return m.Review(game=record.game, ahead=len(queue))


def next_in_queue(tx: Transaction) -> GameRecord | None:
    """Only its id, rules and moves."""
    tx.lock_only()
    record = tx.value("SELECT record FROM reviews WHERE body IS NULL ORDER BY id LIMIT 1")
    return msgspec.msgpack.decode(record, type=GameRecord) if record else None


def store(tx: Transaction, review: m.Review) -> None:
    """A whole review, or the analyst's progress with it."""
    tx.lock_only(_QUEUE)
    if not review.moves:
        sql = "UPDATE reviews SET analysed = ? WHERE game = ?"
        tx.execute(sql, review.analysed, int(review.game))
        return
    body = msgspec.msgpack.encode(review)
    tx.execute("UPDATE reviews SET body = ?, record = NULL WHERE game = ?", body, int(review.game))


def give_up(tx: Transaction, game: int) -> None:
    """So that a game which the analyst cannot finish does not block those behind it."""
    tx.lock_only(_QUEUE)
    tx.execute("DELETE FROM reviews WHERE game = ? AND body IS NULL", game)


def forget(tx: Transaction, key: int) -> None:
    tx.execute("DELETE FROM reviews WHERE game = ?", key)
