"""What a client may ask during a game: resigning, aborting, draw offers and watching."""

from sttt_protocol import ErrorCode, Outcome, Refusal, Side
from sttt_protocol import messages as m
from sttt_protocol.rules import SIDES, other

from ...store import locks
from ...store.base import Transaction
from ...store.notices import Snapshot
from ..records import games, players, visibility
from ..records.games import Game
from ..records.visibility import Viewer
from ..routes import Caller, command
from .ending import finish, reads


def own_live_game(tx: Transaction, caller: Caller, key: str) -> tuple[Game, Side, int]:
    """It begins a job, and locks the game and both its players."""
    tx.lock_only(locks.player(caller.player), locks.game(games.number(key) or 0))
    game, side = games.played_by(tx, caller.player, key)
    tx.lock(locks.player(game.opponent_of(caller.player)))
    if not game.result:
        tx.read_ahead(*reads(tx, game.info))
    return game, side, games.undecided_ply(tx, game)


@command(m.Resign)
def resign(tx: Transaction, caller: Caller, request: m.Resign) -> None:
    game, side, _ = own_live_game(tx, caller, request.game)
    finish(tx, game._replace(crashed=bool(request.crashed)), Outcome(other(side), "resign"))


@command(m.Abort)
def abort(tx: Transaction, caller: Caller, request: m.Abort) -> None:
    game, _, ply = own_live_game(tx, caller, request.game)
    if game.tournament or game.both_moved(ply):
        why = "it is a tournament game" if game.tournament else "both sides have moved"
        raise Refusal(ErrorCode.FORBIDDEN, f"the game cannot be aborted: {why}", game=request.game)
    finish(tx, game, Outcome("void", "aborted"))


def _standing_offer(game: Game, ply: int) -> Side | None:
    stands = not game.draw_declined and ply <= (game.draw_until_ply or 0)
    return game.draw_side if stands else None


def draw_news(game: Game, side: Side, ply: int) -> m.Event | None:
    """What a returning player may have missed."""
    if offered_by := _standing_offer(game, ply):
        return m.DrawOffered(game=str(game.id), side=offered_by)
    # `draw_until_ply` is the opponent's turn, and the one after it is the offerer's own.
    if game.draw_declined and game.draw_side == side and ply <= (game.draw_until_ply or 0) + 1:
        return m.DrawDeclined(game=str(game.id))
    return None


@command(m.OfferDraw)
def offer_draw(tx: Transaction, caller: Caller, request: m.OfferDraw) -> None:
    game, side, ply = own_live_game(tx, caller, request.game)
    offered_by = _standing_offer(game, ply)
    if offered_by == other(side):
        finish(tx, game, Outcome("draw", "agreement"))
    elif offered_by is None:
        until_ply = ply + (SIDES[ply % 2] == side)
        tx.execute(
            "UPDATE games SET draw_side = ?, draw_until_ply = ?, draw_declined = 0 WHERE id = ?",
            *(side, until_ply, game.id),
        )
        _tell_both(tx, game, m.DrawOffered(game=request.game, side=side))


@command(m.DeclineDraw)
def decline_draw(tx: Transaction, caller: Caller, request: m.DeclineDraw) -> None:
    game, side, ply = own_live_game(tx, caller, request.game)
    if _standing_offer(game, ply) != other(side):
        raise Refusal(ErrorCode.NOT_FOUND, "no draw is on offer to you", game=request.game)
    tx.execute("UPDATE games SET draw_declined = 1 WHERE id = ?", game.id)
    _tell_both(tx, game, m.DrawDeclined(game=request.game))


def _tell_both(tx: Transaction, game: Game, message: m.Event) -> None:
    for player in players.pair(tx, game.x_id, game.o_id):
        players.tell(tx, player, message)


@command(m.Move)
def late_move(tx: Transaction, caller: Caller, request: m.Move) -> None:
    """A move for a game that is not in memory. Only a repeat is harmless."""
    tx.lock_only(locks.player(caller.player))
    game, side = games.played_by(tx, caller.player, request.game)
    if not game.result:
        raise Refusal(ErrorCode.NOT_YOUR_TURN, "wait for `your_turn`", game=request.game)
    played = games.moves_in(game.log or b"")[request.ply : request.ply + 1]
    if played != bytes([request.move]) or SIDES[request.ply % 2] != side:
        raise games.already_over(game)


def watch(tx: Transaction, viewer: Viewer, request: m.Watch) -> tuple[Snapshot, m.GameOver | None]:
    visibility.check(tx, viewer, request)
    tx.lock_only(locks.game(games.number(request.game) or 0))
    game = games.find(tx, request.game)
    if game.result:
        return Snapshot(game.info, game.log or b"", (0, 0)), games.game_over(tx, game)
    return games.follow(tx, game)[0], None
