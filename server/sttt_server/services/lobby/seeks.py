"""Seeks: making, pairing and withdrawing them.

A new seek searches for an opponent once. If all that fit are too far away on the ladder, it notes
when the window will reach the first, and searches again then. Of any two seeks that fit, the later
one therefore comes due, so they meet in the end, and seeks that fit nobody cost nothing.

A seek belongs to its player's lock. Where jobs overlap, all would queue for the public pools, so a
new public seek is only stored, as due. Whichever node then gets the pool's lock pairs all that are.
"""

from functools import partial
from typing import Any

from sttt_protocol import ErrorCode, Refusal
from sttt_protocol import messages as m

from ...domain import seeking
from ...domain.seeking import Seek, Shape
from ...store import locks
from ...store.base import Database, Transaction
from ..records import games, players, ratings, totals
from ..records.players import Player
from ..records.visibility import room_key
from ..routes import Caller, command, query
from . import bounds, matching, pools
from .pools import Pair, Search

SEARCHES_AT_A_TIME = 50  # in one round of upkeep


def _as_seek(tx: Transaction, player: Player, request: m.Seek) -> Seek:
    bounds.check_can_play(tx, player, rated=bool(request.rated))
    rules, clock = request.rules or "", games.write_clock(request.clock) if request.clock else ""
    shape = Shape(
        rules=rules,
        pace=seeking.pace(clock),
        side=request.side or "",
        opponent=request.opponent or "",
        kind="human" if player.human else "bot",
        house=player.name if player.house else "",
    )
    return Seek(
        id=0,
        player=player.id,
        name=player.name,
        rated=bool(request.rated),
        shape=shape,
        clock=clock,
        rating=ratings.current(tx, player.id, rules or "standard").rating if request.rated else 0,
        made_at=tx.now,
        last_opponent=player.last_opponent,
    )


def _in_room(db: Database, room: str, more: str, *parameters: object) -> list[Seek]:
    return pools.where(db, f"room != '' AND room = ? {more}", room, *parameters)


@command(m.Seek)
def seek(tx: Transaction, caller: Caller, request: m.Seek) -> None:
    room = room_key(request.room) if request.room else ""
    tx.lock_only(locks.player(caller.player), *[locks.pool(room)] * bool(room))
    tx.read_ahead(
        *bounds.reads(tx, caller.player),
        lambda: room and _others_in_room(tx, caller.player, room),
        lambda: request.rated and ratings.stored(tx, caller.player, request.rules or "standard"),
    )
    new = _as_seek(tx, players.calling(tx, caller), request)
    while (found := _search(tx, new, room)).opponent:
        if _meet_if_open(tx, [(found.opponent, new)], room):
            return
    shape = new.shape
    tx.execute(
        "INSERT INTO seeks (room, player, human, rated, rules, clock, side, opponent, rating, "
        "made_at, shape, due_at) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        *(room, new.player, shape.kind == "human", new.rated, shape.rules, new.clock, shape.side),
        *(shape.opponent, new.rating, new.made_at, shape.key, found.due_at),
    )
    totals.add(tx, "offers", 1)


def _search(tx: Transaction, new: Seek, room: str) -> Search:
    if room:
        return _search_room(tx, new, room)
    if not tx.overlaps:
        return pools.search(tx, new)
    tx.later(_pair_due)
    return Search(due_at=0)


def _others_in_room(db: Database, player: int, room: str) -> list[Seek]:
    return _in_room(db, room, "AND player != ? ORDER BY seeks.id", player)


def _search_room(db: Database, new: Seek, room: str) -> Search:
    """A second player either meets the first or is refused, so a room holds one player's seeks."""
    waiting = _others_in_room(db, new.player, room)
    for other in waiting:
        if not seeking.clash(other, new):
            return Search(other)
    if waiting:
        raise Refusal(
            ErrorCode.TERMS_DIFFER,
            f"a player waits in this room, but {seeking.clash(waiting[0], new)}",
        )
    return Search()


def pair_due(tx: Transaction) -> None:
    """Searches again for the seeks whose time has come, if one of them is this node's."""
    tx.lock_only()
    if pools.where(tx, "due_at <= ? AND node = ? LIMIT 1", tx.now, tx.node):
        tx.later(_pair_due)


def _pair_due(tx: Transaction) -> None:
    tx.lock_only()
    if not tx.overlaps:
        for _ in range(SEARCHES_AT_A_TIME):
            if not _search_for_due(tx, 1):
                break
        return
    reads = [
        lambda: pools.next_due(tx, SEARCHES_AT_A_TIME),
        lambda: pools.shapes_waiting(tx),
        lambda: bounds.room_for_games(tx),
    ]
    if tx.try_lock(locks.pool(""), *reads) and _search_for_due(tx, SEARCHES_AT_A_TIME):
        tx.later(_pair_due)


def _search_for_due(tx: Transaction, most: int) -> bool:
    """Searches side by side, for one seek of each player. True if more may be due."""
    due = [seek for seek, due_at in pools.next_due(tx, most) if due_at <= tx.now]
    room = bounds.room_for_games(tx)
    if not due or not room or tx.draining:
        return False
    searchers = sorted({seek.player: seek for seek in reversed(due)}.values())
    found = dict(zip(searchers, tx.each(partial(pools.search, tx), searchers), strict=True))
    pairs = pools.pair_up(found, tx.now)[:room]
    tx.lock(*(locks.player(seek.player) for seek in searchers))
    settled = {seek.id for pair in _meet_if_open(tx, pairs) for seek in pair}
    for seek, search in found.items():
        if not search.opponent and seek.id not in settled:
            tx.execute("UPDATE seeks SET due_at = ? WHERE id = ?", search.due_at, seek.id)
            settled.add(seek.id)
    return len(due) == most or any(seek.id not in settled for seek in due)


def _meet_if_open(tx: Transaction, pairs: list[Pair], room: str = "") -> list[Pair]:
    """Gives those that met. A seek may have gone before its player was locked."""

    def is_open(seek: Seek) -> bool:
        return not (seek.id and tx.overlaps) or bool(pools.where(tx, "seeks.id = ?", seek.id))

    seeks = [seek for pair in pairs for seek in pair]
    rated = [(one, other) for one, other in pairs if one.rated and other.rated]
    tx.lock(*(locks.player(seek.player) for seek in seeks))
    tx.read_ahead(
        *(partial(is_open, seek) for seek in seeks),
        *(partial(players.pair, tx, one.player, other.player) for one, other in pairs),
        *(partial(ratings.meetings, tx, one.player, other.player) for one, other in rated),
    )
    meeting = [pair for pair in pairs if all(map(is_open, pair))]
    tx.each(lambda pair: _meet(tx, *pair, room), meeting)
    return meeting


def _meet(tx: Transaction, one: Seek, other: Seek, room: str) -> None:
    """`other` may be a new seek, which has no row."""
    stored = [(seek.id,) for seek in (one, other) if seek.id]
    tx.execute_many("DELETE FROM seeks WHERE id = ?", stored)
    totals.add(tx, "offers", -len(stored))
    matching.start_game(
        tx,
        players.pair(tx, one.player, other.player),
        (one.shape.side, other.shape.side),
        rules=one.shape.rules or other.shape.rules,
        clock=one.clock or other.clock,
        rated=bool(one.rated and other.rated),
        room=room or None,
    )


@command(m.TakeSeek)
def take_seek(tx: Transaction, caller: Caller, request: m.TakeSeek) -> None:
    tx.lock_only(locks.player(caller.player))
    gone = Refusal(ErrorCode.NOT_FOUND, f"seek {request.seek} is no longer open")
    found = pools.where(tx, "seeks.id = ? AND room = ''", request.seek)
    if not found:
        raise gone
    [waiting] = found
    if waiting.player == caller.player:
        raise Refusal(ErrorCode.FORBIDDEN, "that seek is your own")
    me = players.calling(tx, caller)
    new = _as_seek(tx, me, m.Seek(rated=bool(waiting.rated)))
    if clash := seeking.clash(waiting, new):
        raise Refusal(ErrorCode.TERMS_DIFFER, f"that seek is not for you: {clash}")
    if waiting.shape.house:
        bounds.check_house_share(tx, me, players.named(tx, waiting.name))
    if not _meet_if_open(tx, [(waiting, new)]):
        raise gone


@query(m.GetRoom)
def get_room(db: Database, request: m.GetRoom) -> m.Room:
    room = room_key(request.room)
    latest = "SELECT id FROM games WHERE room = ? ORDER BY id DESC LIMIT 1"
    number = db.value(latest, room) if request.with_game else None
    game = str(number) if number else None
    for waiting in _in_room(db, room, "ORDER BY seeks.id LIMIT 1"):
        return m.Room(by=waiting.name, **terms(waiting), game=game)
    if game:
        return m.Room(None, False, None, None, None, None, False, game)
    raise Refusal(ErrorCode.NOT_FOUND, "nobody waits in that room")


def terms(seek: Seek) -> dict[str, Any]:
    """As the fields of a message."""
    return {
        "human": seek.shape.kind == "human",
        "rules": seek.shape.rules or None,
        "clock": games.read_clock(seek.clock) if seek.clock else None,
        "side": seek.shape.side or None,
        "opponent": seek.shape.opponent or None,
        "rated": bool(seek.rated),
    }


@command(m.CancelSeeks)
def cancel_seeks(tx: Transaction, caller: Caller, request: m.CancelSeeks) -> None:
    tx.lock_only(locks.player(caller.player))
    withdraw(tx, players.calling(tx, caller).id)


def withdraw(tx: Transaction, player: int) -> None:
    withdrawn = tx.execute("DELETE FROM seeks WHERE player = ? RETURNING id", player)
    totals.add(tx, "offers", -len(withdrawn))
