"""The host stops a live game, or takes finished ones back."""

from sttt_protocol import ErrorCode, Outcome, Refusal
from sttt_protocol import messages as m

from ...store.base import Transaction
from ..records import audit, games, players, ratings, rerating
from ..records.games import Game
from ..routes import Caller, command
from . import ending

AT_A_TIME = 100


@command(m.VoidGame)
def void_game(tx: Transaction, caller: Caller, request: m.VoidGame) -> None:
    game = games.find(tx, request.game)
    games.undecided_ply(tx, game)
    ending.finish(tx, game, Outcome("void", "host"))
    audit.record(tx, "void_game", request.game)


@command(m.VoidResults)
def void_results(tx: Transaction, caller: Caller, request: m.VoidResults) -> m.ResultsVoided:
    if request.game is not None and request.player is None:
        player, chosen = None, _finished(games.find(tx, request.game))
    elif request.player is not None and request.game is None:
        player = players.named(tx, request.player)
        rated = "SELECT game FROM rating_changes WHERE player = ? ORDER BY game DESC LIMIT ?"
        chosen = games.where(tx, f"id IN ({rated}) ORDER BY id DESC", player.id, AT_A_TIME + 1)
    else:
        raise Refusal(ErrorCode.BAD_MESSAGE, "give either `game` or `player`")
    reply = m.ResultsVoided(games=[], unrated=[], more=len(chosen) > AT_A_TIME)
    for game in chosen[:AT_A_TIME]:
        _take_back(tx, game)
        (reply.unrated if game.tournament else reply.games).append(str(game.id))
    if chosen and player:
        audit.about(tx, "void_results", player.id, request.reason)
    elif chosen:
        audit.record(tx, "void_results", f"game {request.game}", request.reason)
    if any(game.rated for game in chosen):
        rerating.begin(tx)
    reply.more = reply.more or rerating.step(tx)
    return reply


def _finished(game: Game) -> list[Game]:
    """Nothing, if it is void already."""
    if not game.result:
        raise Refusal(ErrorCode.CONFLICT, f"game {game.id} is still going on: abort it instead")
    if game.result != "void" and game.tournament and not game.rated:
        raise Refusal(
            ErrorCode.CONFLICT,
            f"game {game.id} counts only in {game.tournament}: correct its result there",
        )
    return [game] * (game.result != "void")


def _take_back(tx: Transaction, game: Game) -> None:
    assert game.result
    ratings.take_back(
        tx, game.info, game.result, head_to_head=game.is_head_to_head and not game.tournament
    )
    if game.rated:
        tx.execute("UPDATE games SET rated = 0, unrated = 'host' WHERE id = ?", game.id)
    if not game.tournament:
        tx.execute(
            "UPDATE games SET result = 'void', reason = 'host', crashed = 0 WHERE id = ?", game.id
        )
