"""Players who leave in mid-game: the record of it, telling the opponent, and ending such games.

An absence begins when the connection ends, but never before the end of an outage. Tournament games
are only recorded and announced: they are left to their clocks.
"""

from typing import Literal

from sttt_protocol import ErrorCode, Outcome, Refusal, Side
from sttt_protocol import messages as m
from sttt_protocol.rules import SIDES, other

from ...domain.seeking import HOUSE_SEATS
from ...store import locks
from ...store.base import Database, Transaction
from ..records import games, players
from ..records.games import Game
from ..records.players import Player
from ..routes import Caller, command
from .actions import own_live_game
from .ending import finish

Kind = Literal["drop", "return", "takeover", "outage"]
INCIDENTS_KEPT = 40  # for each side of a game: the latest, since disputes are about the end
AT_A_TIME = 20  # players looked at, and games ended, in one round of upkeep


def _away_since(tx: Transaction, player: Player) -> int:
    return max(player.left_at, player.clock_from, tx.up_since)


def _with_opponents(db: Database, player: int, live: list[Game]) -> list[tuple[Game, Player]]:
    condition = (
        "id IN (SELECT x_id + o_id - player FROM seats JOIN games ON games.id = game "
        "WHERE player = ? AND result IS NULL)"
    )
    by_id = {one.id: one for one in players.where(db, condition, player)} if live else {}
    return [(game, by_id[game.opponent_of(player)]) for game in live]


def _side(game: Game, player: Player) -> Side:
    return SIDES[player.id != game.x_id]


def _presence(tx: Transaction, game: Game, player: Player) -> m.Presence:
    message = m.Presence(game=str(game.id), side=_side(game, player), connected=player.online)
    if not player.online and not game.tournament:
        message.claim_in_ms = max(0, _away_since(tx, player) + tx.limits.absence_ms - tx.now)
    message.clock_waits_ms = games.clock_waits_ms(tx, player) or None
    return message


def note(tx: Transaction, player: Player, kind: Kind, plies: dict[Game, int]) -> None:
    """Records a change in the player's connection in its live games, and tells whom it concerns."""
    for game, opponent in _with_opponents(tx, player.id, list(plies)):
        own = (game.id, _side(game, player))
        tx.execute(
            "INSERT INTO incidents (game, side, happened_at, ply, kind) VALUES (?, ?, ?, ?, ?)",
            *(*own, tx.now, plies[game], kind),
        )
        tx.execute(
            "DELETE FROM incidents WHERE id = (SELECT id FROM incidents "
            f"WHERE game = ? AND side = ? ORDER BY id DESC LIMIT 1 OFFSET {INCIDENTS_KEPT})",
            *own,
        )
        if player.clock_from > tx.now:  # its clock is held from now on, or is let go
            games.announce_homes(tx, *games.follow(tx, game))
        if kind != "takeover":
            players.tell(tx, opponent, _presence(tx, game, player), droppable=True)
        if player.online and not opponent.online:
            players.tell(tx, player, _presence(tx, game, opponent))


def note_departure(tx: Transaction, player: Player, kind: Kind) -> None:
    live = games.live_of(tx, player.id)
    tx.lock(*(locks.game(game.id) for game in live))
    plies = tx.each(lambda game: games.ply_of(tx.read_log(game.id)), live)
    note(tx, player, kind, dict(zip(live, plies, strict=True)))
    _look_again(tx, player, tx.now + tx.limits.absence_ms)


def _look_again(tx: Transaction, player: Player, when: int | None) -> None:
    tx.execute("UPDATE players SET absence_due_at = ? WHERE id = ?", when, player.id)


def incidents(db: Database, game: int) -> list[m.Incident]:
    found = db.rows(
        "SELECT happened_at, ply, side, kind FROM incidents WHERE game = ? ORDER BY id", game
    )
    return [m.Incident(*row) for row in found]


@command(m.Claim)
def claim(tx: Transaction, caller: Caller, request: m.Claim) -> None:
    game, side, ply = own_live_game(tx, caller, request.game)
    _, opponent = players.pair(tx, caller.player, game.opponent_of(caller.player))
    if why := _why_no_claim(tx, game, opponent, ply):
        raise Refusal(ErrorCode.FORBIDDEN, f"the game cannot be claimed: {why}", game=request.game)
    finish(tx, game, _claimed(game, side, ply))


def _why_no_claim(tx: Transaction, game: Game, opponent: Player, ply: int) -> str | None:
    if game.tournament:
        return "a tournament game is left to its clock"
    owes_first_move = not game.both_moved(ply) and SIDES[ply % 2] == _side(game, opponent)
    if not opponent.online:
        since = _away_since(tx, opponent)
    elif opponent.human and owes_first_move:
        since = max(game.started_at, tx.up_since)
    else:
        return f"{opponent.label} is connected"
    left_ms = since + tx.limits.absence_ms - tx.now
    return f"{opponent.label} has {-(-left_ms // 1000)} s more" if left_ms > 0 else None


def _claimed(game: Game, side: Side, ply: int) -> Outcome:
    if game.both_moved(ply):
        return Outcome(side, "abandoned")
    return Outcome("void", "no_start")


def end_abandoned(tx: Transaction) -> None:
    """Claims games for the house bots, and voids those that both players have left."""
    tx.lock_only()
    due = (f"absence_due_at <= ? ORDER BY absence_due_at LIMIT {AT_A_TIME}", tx.now)
    if not players.where(tx, *due):
        return
    tx.lock_all()
    ended = 0
    for player in players.where(tx, *due):
        live = [game for game in games.live_of(tx, player.id) if not game.tournament]
        later = []
        for game, opponent in _with_opponents(tx, player.id, live):
            when = _ends_at(tx, player, opponent)
            if when is None:
                continue
            if when > tx.now:
                later.append(min(when, tx.now + tx.limits.absence_ms))  # a house bot may get busy
            elif ended == AT_A_TIME:
                return
            else:
                ended += 1
                _end(tx, game, other(_side(game, player)) if opponent.online else None)
        _look_again(tx, player, min(later, default=None))


def _ends_at(tx: Transaction, player: Player, opponent: Player) -> int | None:
    """None while it is up to the opponent. If that one leaves too, it has a look of its own."""
    if not opponent.online:
        return max(_away_since(tx, player), _away_since(tx, opponent)) + tx.limits.abandoned_ms
    if not opponent.house:
        return None
    busy = 2 * opponent.playing >= HOUSE_SEATS[opponent.name]
    return _away_since(tx, player) + (tx.limits.absence_ms if busy else tx.limits.abandoned_ms)


def _end(tx: Transaction, game: Game, claimant: Side | None) -> None:
    log = tx.read_log(game.id)
    decided = games.referee_of(game.info, log.entries, 0).position.outcome
    if claimant:
        finish(tx, game, decided or _claimed(game, claimant, games.ply_of(log)), log)
    else:
        finish(tx, game, decided or Outcome("void", "abandoned"), log)
