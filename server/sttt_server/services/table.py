"""What happens at a game besides its moves: endings, draw offers and watching."""

from typing import NamedTuple

from sttt_protocol import ErrorCode, Outcome, Position, Refusal, Side
from sttt_protocol import messages as m
from sttt_protocol.rules import SIDES, other

from ..store.base import LOG_ENTRY, Database, Log, Transaction
from ..store.notices import Snapshot
from . import games, players
from .games import Game
from .routes import Caller, command


class Table(NamedTuple):
    game: Game
    side: Side
    ply: int


def moves_in(log: bytes) -> bytes:
    return log[:: LOG_ENTRY.size]


def own_game(db: Database, caller: Caller, key: str) -> tuple[Game, Side]:
    game = games.find(db, key)
    if side := game.side_of(caller.player):
        return game, side
    raise Refusal(ErrorCode.FORBIDDEN, "you are not a player in this game", game=key)


def _finished(game: Game) -> Refusal:
    return Refusal(ErrorCode.GAME_FINISHED, "the game is over", game=str(game.id))


def undecided_ply(tx: Transaction, game: Game) -> int:
    """Refuses a game that is over, even if only its last move is stored so far."""
    if game.result:
        raise _finished(game)
    position = Position.from_moves(moves_in(tx.read_log(game.id).entries), game.rules)
    if position.outcome:
        raise _finished(game)
    return position.ply


def _sit(tx: Transaction, caller: Caller, key: str) -> Table:
    game, side = own_game(tx, caller, key)
    return Table(game, side, undecided_ply(tx, game))


@command(m.Resign)
def resign(tx: Transaction, caller: Caller, request: m.Resign) -> None:
    game, side, _ = _sit(tx, caller, request.game)
    games.finish(tx, game, Outcome(other(side), "resign"))


@command(m.Abort)
def abort(tx: Transaction, caller: Caller, request: m.Abort) -> None:
    game, _, ply = _sit(tx, caller, request.game)
    if game.tournament or ply >= 2:
        why = "it is a tournament game" if game.tournament else "both sides have moved"
        raise Refusal(ErrorCode.FORBIDDEN, f"the game cannot be aborted: {why}", game=request.game)
    games.finish(tx, game, Outcome("void", "aborted"))


def standing_offer(game: Game, ply: int) -> Side | None:
    return game.draw_side if ply <= (game.draw_until_ply or 0) else None


@command(m.OfferDraw)
def offer_draw(tx: Transaction, caller: Caller, request: m.OfferDraw) -> None:
    game, side, ply = _sit(tx, caller, request.game)
    offered_by = standing_offer(game, ply)
    if offered_by == other(side):
        games.finish(tx, game, Outcome("draw", "agreement"))
    elif offered_by is None:
        until_ply = ply + (SIDES[ply % 2] == side)
        tx.execute(
            "UPDATE games SET draw_side = ?, draw_until_ply = ? WHERE id = ?",
            *(side, until_ply, game.id),
        )
        _tell_both(tx, game, m.DrawOffered(game=request.game, side=side))


@command(m.DeclineDraw)
def decline_draw(tx: Transaction, caller: Caller, request: m.DeclineDraw) -> None:
    game, side, ply = _sit(tx, caller, request.game)
    if standing_offer(game, ply) != other(side):
        raise Refusal(ErrorCode.NOT_FOUND, "no draw is on offer to you", game=request.game)
    tx.execute("UPDATE games SET draw_side = NULL WHERE id = ?", game.id)
    _tell_both(tx, game, m.DrawDeclined(game=request.game))


def _tell_both(tx: Transaction, game: Game, message: m.Event) -> None:
    for player in players.pair(tx, game.x_id, game.o_id):
        players.tell(tx, player, message)


@command(m.Move)
def late_move(tx: Transaction, caller: Caller, request: m.Move) -> None:
    """A move for a game that is not in memory. Only a repeat is harmless."""
    game, side = own_game(tx, caller, request.game)
    if not game.result:
        raise Refusal(ErrorCode.NOT_YOUR_TURN, "wait for `your_turn`", game=request.game)
    played = moves_in(game.log or b"")[request.ply : request.ply + 1]
    if played != bytes([request.move]) or SIDES[request.ply % 2] != side:
        raise _finished(game)


def conclude(tx: Transaction, number: int, ply: int | None, outcome: Outcome) -> None:
    """Ends a game as this node's referee saw it at `ply`, unless things have moved on."""
    game = games.by_id(tx, number)
    if game.result:
        return
    log = tx.read_log(number)
    if ply is not None and _ply(log) != ply:
        return
    if outcome.reason == "timeout":
        mover = players.pair(tx, game.x_id, game.o_id)[_ply(log) % 2]
        if mover.node != tx.node:
            return
        if _ply(log) < 2 and not game.tournament:
            outcome = Outcome("void", "no_start")
    games.finish(tx, game, outcome, log)


def _ply(log: Log) -> int:
    return len(log.entries) // LOG_ENTRY.size


def look_on(tx: Transaction, key: str) -> tuple[Snapshot, m.GameOver | None]:
    game = games.find(tx, key)
    if game.result:
        return Snapshot(game.info, game.log or b"", (0, 0)), games.game_over(tx, game)
    return games.follow(tx, game)[0], None
