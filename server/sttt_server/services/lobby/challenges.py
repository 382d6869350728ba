"""Challenges to a named player, and rematches."""

from typing import Literal, NamedTuple

from sttt_protocol import ErrorCode, Refusal, Rules, Side
from sttt_protocol import messages as m
from sttt_protocol.clock import DEFAULT_CLOCK
from sttt_protocol.rules import other

from ...store import locks
from ...store.base import Database, Transaction
from ..records import games, players, totals
from ..records.players import Player
from ..routes import Caller, command
from . import bounds, matching

EXPIRIES_AT_A_TIME = 200  # in one round of upkeep


class Challenge(NamedTuple):
    id: int
    challenger: int
    target: int
    rules: Rules
    clock: str
    side: Side | Literal[""]  # the challenger's
    rated: int
    opening: bytes | None
    rematch_of: int
    expires_at: int


def _where(db: Database, condition: str, *parameters: object) -> list[Challenge]:
    columns = ", ".join(Challenge._fields)
    rows = db.rows(f"SELECT {columns} FROM challenges WHERE {condition}", *parameters)
    return [Challenge(*row) for row in rows]


def _calling(tx: Transaction, caller: Caller) -> Player:
    """A challenge is made and ended under the locks of both its players. This takes the first."""
    tx.lock_only(locks.player(caller.player))
    tx.read_ahead(*bounds.reads(tx, caller.player))
    return players.calling(tx, caller)


@command(m.Challenge)
def challenge(tx: Transaction, caller: Caller, request: m.Challenge) -> m.Challenged:
    me = _calling(tx, caller)
    tx.lock(locks.name(request.to))
    tx.lock(locks.player(players.named(tx, request.to).id))
    target = players.named(tx, request.to)
    rules, opening = request.rules or "standard", bytes(request.opening or ())
    if opening and request.rated:
        raise Refusal(ErrorCode.FORBIDDEN, "a game from an `opening` cannot be rated")
    games.check_opening(opening, rules)
    clock = games.write_clock(request.clock or DEFAULT_CLOCK)
    terms = (rules, clock, request.side or "", bool(request.rated), opening)
    return _offer(tx, me, target, Challenge(0, me.id, target.id, *terms, 0, 0))


@command(m.Rematch)
def rematch(tx: Transaction, caller: Caller, request: m.Rematch) -> m.Challenged | None:
    me = _calling(tx, caller)
    game, side = games.played_by(tx, me.id, request.game)
    tx.lock(locks.player(game.opponent_of(me.id)))
    if not game.result:
        raise Refusal(ErrorCode.CONFLICT, "the game is still going on", game=request.game)
    if game.rematch and not games.by_id(tx, game.rematch).result:
        return None
    opponent = players.by_id(tx, game.opponent_of(me.id))
    if opponent is None:
        raise Refusal(ErrorCode.NOT_FOUND, "your opponent has left")
    for offer in _where(tx, "challenger IN (?, ?) AND rematch_of = ?", me.id, opponent.id, game.id):
        if offer.challenger == me.id:
            return _announcement(tx, me, opponent, offer)
        _accept(tx, me, offer)
        return None
    # Two bots are compared by playing one opening from both sides. A person wants a new game.
    set_plies = 0 if me.human or opponent.human else game.opening_plies
    opening = games.moves_in(game.log or b"")[:set_plies]
    rated = bool(game.rated or game.unrated) and not opening
    terms = (game.rules, game.clock, other(side), rated, opening)
    return _offer(tx, me, opponent, Challenge(0, me.id, opponent.id, *terms, game.id, 0))


def _offer(tx: Transaction, challenger: Player, target: Player, offer: Challenge) -> m.Challenged:
    if target.id == challenger.id:
        raise Refusal(ErrorCode.FORBIDDEN, "you cannot challenge yourself")
    if not target.online:
        raise Refusal(ErrorCode.NOT_FOUND, f"{target.label} is not online")
    if offer.rated and not target.registered:
        raise Refusal(ErrorCode.FORBIDDEN, f"{target.label} is a guest and cannot play rated games")
    bounds.check_can_play(tx, challenger, rated=bool(offer.rated))
    bounds.check_can_challenge(tx, challenger, target, offer.clock, rated=bool(offer.rated))
    offer = offer._replace(expires_at=tx.now + tx.limits.challenge_ms)
    columns = Challenge._fields[1:]
    number = tx.insert(
        f"INSERT INTO challenges ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})",
        *offer[1:],
    )
    totals.add(tx, "offers", 1)
    message = _announcement(tx, challenger, target, offer._replace(id=number))
    players.tell(tx, target, message, droppable=True)
    return message


def _announcement(db: Database, by: Player, to: Player, offer: Challenge) -> m.Challenged:
    return m.Challenged(
        challenge=offer.id,
        by=by.name,
        to=to.name,
        rules=offer.rules,
        clock=games.read_clock(offer.clock),
        rated=bool(offer.rated),
        expires_ms=max(0, offer.expires_at - db.now),
        side=offer.side or None,
        rematch_of=str(offer.rematch_of) if offer.rematch_of else None,
        opening=list(offer.opening) if offer.opening else None,
    )


def _open(tx: Transaction, number: int, role: str, player: Player) -> Challenge:
    for found in _where(tx, "id = ?", number):
        if getattr(found, role) != player.id:
            raise Refusal(ErrorCode.FORBIDDEN, f"only the {role} of challenge {number} may do that")
        return found
    raise Refusal(ErrorCode.NOT_FOUND, f"challenge {number} is no longer open")


@command(m.AcceptChallenge)
def accept(tx: Transaction, caller: Caller, request: m.AcceptChallenge) -> None:
    me = _calling(tx, caller)
    _accept(tx, me, _open(tx, request.challenge, "target", me))


def _accept(tx: Transaction, target: Player, offer: Challenge) -> None:
    tx.lock(locks.player(offer.challenger))
    bounds.check_can_play(tx, target, rated=bool(offer.rated))
    if target.house:
        bounds.check_house_share(tx, players.pair(tx, offer.challenger, target.id)[0], target)
    game = matching.start_game(
        tx,
        _end(tx, offer, "accepted"),
        (offer.side, ""),
        rules=offer.rules,
        clock=offer.clock,
        rated=bool(offer.rated),
        opening=offer.opening or b"",
        room=games.by_id(tx, offer.rematch_of).room if offer.rematch_of else None,
    )
    if offer.rematch_of:
        tx.execute("UPDATE games SET rematch = ? WHERE id = ?", game, offer.rematch_of)


@command(m.DeclineChallenge)
def decline(tx: Transaction, caller: Caller, request: m.DeclineChallenge) -> None:
    _end(tx, _open(tx, request.challenge, "target", _calling(tx, caller)), "declined")


@command(m.CancelChallenge)
def cancel(tx: Transaction, caller: Caller, request: m.CancelChallenge) -> None:
    _end(tx, _open(tx, request.challenge, "challenger", _calling(tx, caller)), "cancelled")


def _end(tx: Transaction, offer: Challenge, reason: str) -> tuple[Player, Player]:
    tx.lock(locks.player(offer.challenger), locks.player(offer.target))
    tx.execute("DELETE FROM challenges WHERE id = ?", offer.id)
    totals.add(tx, "offers", -1)
    both = players.pair(tx, offer.challenger, offer.target)
    for player in both:
        players.tell(tx, player, m.ChallengeOver(challenge=offer.id, reason=reason), droppable=True)
    return both


def expire(tx: Transaction) -> None:
    """Each node sees to those that its own players made."""
    tx.lock_only()
    mine = "(SELECT node FROM players WHERE players.id = challenger) = ?"
    due = f"expires_at <= ? AND {mine} ORDER BY expires_at LIMIT {EXPIRIES_AT_A_TIME}"
    offers = _where(tx, due, tx.now, tx.node)
    tx.lock(*(locks.player(one) for offer in offers for one in (offer.challenger, offer.target)))
    still_open = set(offers).intersection(_where(tx, due, tx.now, tx.node) if offers else ())
    tx.each(lambda offer: _end(tx, offer, "expired"), sorted(still_open))


def withdraw(tx: Transaction, player: int) -> None:
    for offer in _where(tx, "challenger = ? OR target = ?", player, player):
        _end(tx, offer, "left")
