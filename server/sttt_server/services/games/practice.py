"""Hints and take-backs, in unrated games against a house bot outside tournaments.

Neither touches the path of a move. A hint is worked out by a house bot and passed on. Taking a move
back voids the game, and continues it in another with the moves that remain and their times.
"""

from sttt_protocol import ErrorCode, Refusal
from sttt_protocol import messages as m
from sttt_protocol.rules import SIDES

from ...domain.seeking import HOUSE_MASTER
from ...store.base import LOG_ENTRY, Transaction
from ..records import games, players
from ..records.games import Game
from ..records.players import Player
from ..routes import Caller, command
from .actions import own_live_game


def _sides(tx: Transaction, game: Game, own_bot: int | None = None) -> tuple[Player, Player]:
    """The player and the bot. Refuses a game that is not for practice."""
    both = players.pair(tx, game.x_id, game.o_id)
    player, bot = sorted(both, key=lambda side: bool(side.house or side.id == own_bot))
    if game.rated or game.tournament or not (bot.house or bot.id == own_bot):
        raise Refusal(
            ErrorCode.FORBIDDEN,
            "hints and take-backs are for unrated games against a house bot, outside tournaments",
            game=str(game.id),
        )
    return player, bot


def _check_online(bot: Player) -> None:
    if not bot.online:
        raise Refusal(ErrorCode.NOT_FOUND, f"{bot.label} is not online: try again shortly")


@command(m.GetHint)
def get_hint(tx: Transaction, caller: Caller, request: m.GetHint) -> None:
    tx.lock_only()
    game, side, ply = own_live_game(tx, caller, request.game)
    _, opponent = _sides(tx, game)
    if ply != request.ply or SIDES[ply % 2] != side:
        raise Refusal(ErrorCode.CONFLICT, "a hint is for your own turn", game=request.game)
    adviser = players.house_bot_online(tx, HOUSE_MASTER) or opponent
    _check_online(adviser)
    moves = list(games.moves_in(tx.read_log(game.id).entries)[:ply])
    wanted = m.HintWanted(game=request.game, rules=game.rules, moves=moves)
    players.tell(tx, adviser, wanted, droppable=True)


@command(m.GiveHint)
def give_hint(tx: Transaction, caller: Caller, request: m.GiveHint) -> None:
    tx.lock_only()
    if not players.calling(tx, caller).house:
        raise Refusal(ErrorCode.FORBIDDEN, "only a house bot gives hints")
    game = games.find(tx, request.game)
    if not game.result:
        hint = m.Hint(game=request.game, ply=request.ply, move=request.move)
        players.tell(tx, _sides(tx, game)[0], hint, droppable=True)


@command(m.TakeBack)
def take_back(tx: Transaction, caller: Caller, request: m.TakeBack) -> m.TakenBack:
    game, side, ply = own_live_game(tx, caller, request.game)
    me = players.calling(tx, caller)
    own_bot = request.opponent_token and tx.value(
        "SELECT id FROM players WHERE id = ? AND token_hash = ?",
        *(game.opponent_of(me.id), players.hash_token(request.opponent_token)),
    )
    _check_online(_sides(tx, game, own_bot or None)[1])
    kept = ply - 2 if SIDES[ply % 2] == side else ply - 1
    if kept < 0:
        raise Refusal(ErrorCode.CONFLICT, "you have no move to take back", game=request.game)
    if tx.draining:
        raise Refusal(ErrorCode.SHUTTING_DOWN, "the server is about to stop")
    players.check_admitted(tx, me)
    log = tx.read_log(game.id)
    set_plies = min(game.opening_plies, kept)
    new = games.start(
        tx,
        *players.pair(tx, game.x_id, game.o_id),
        game.rules,
        game.info.clock,
        rated=False,
        opening=games.moves_in(log.entries)[:set_plies],
        continues=game,
        played=log.entries[set_plies * LOG_ENTRY.size : kept * LOG_ENTRY.size],
    )
    return m.TakenBack(game=str(new))
