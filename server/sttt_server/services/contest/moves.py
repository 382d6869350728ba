"""A leased game: its first report starts it, each is judged, and the last ends it."""

from sttt_protocol import ErrorCode, Outcome, Refusal
from sttt_protocol import messages as m
from sttt_protocol.referee import FlagFell, Referee
from sttt_protocol.rules import other

from ...store import locks
from ...store.base import Transaction
from ...store.notices import MoveMade
from .. import tournaments
from ..games import ending
from ..records import games
from ..records.games import Game
from ..routes import Caller, command
from . import leases, reports, workers
from .workers import Worker


@command(m.ReportMoves)
def report_moves(tx: Transaction, caller: Caller, request: m.ReportMoves) -> None:
    tx.lock_only(locks.Lock("lease", request.lease))
    worker = workers.holder(tx, request.lease)
    if worker.game:
        tx.lock(locks.game(worker.game))
    game = games.by_id(tx, worker.game or _start(tx, worker))
    if game.result:
        raise workers.lease_ended()
    log = tx.read_log(game.id)
    referee = games.referee_of(game.info, log.entries, tx.limits.lag_allowance_ms)
    ply = referee.position.ply
    new = _judge(referee, request)
    if new:
        tx.add_moves(game.id, ply, new)
    for node in log.nodes:
        for index, (move, spent_ms) in enumerate(new):
            tx.post(node, MoveMade(game.id, ply + index, move, spent_ms))
    workers.note_alive(tx, worker)
    if request.ending:
        _end(tx, worker, game, referee, request.ending)


def _start(tx: Transaction, worker: Worker) -> int:
    """Not if the host has paused, or the game was decided otherwise, since it was leased."""
    found = leases.pairing_of(tx, worker)
    tx.lock(*(locks.player(side.player_id) for side in (found[2] if found else ())))
    if worker.slot is None or not (found := leases.pairing_of(tx, worker)):
        raise workers.lease_ended()
    tournament, pairing, sides = found
    played = (worker.first_version or 0, worker.second_version or 0)
    same_bots = pairing.versions == played or len(pairing.unstarted) == len(pairing.slots)
    due = tournament.status == "running" and pairing.seated and worker.slot in pairing.unstarted
    if not (due and same_bots):
        raise workers.lease_ended()
    x, o = (1, 0) if worker.slot % 2 else (0, 1)
    game = games.insert(
        tx,
        tournaments.opening_for(tx, tournament, pairing.but(versions=played), worker.slot),
        nodes=[],
        x_id=sides[x].player_id,
        o_id=sides[o].player_id,
        x=sides[x].name,
        o=sides[o].name,
        x_version=played[x],
        o_version=played[o],
        rules=tournament.rules,
        clock=pairing.clock,
        rated=bool(tournament.rated) and not any(side.house for side in sides),
        tournament=tournament.name,
    )
    tournaments.game_begun(tx, tournament, pairing, worker.slot, game, played, sides)
    tx.execute("UPDATE workers SET game = ? WHERE id = ?", game, worker.id)
    return game


def _judge(referee: Referee, request: m.ReportMoves) -> list[tuple[int, int]]:
    """Plays the moves that are new, and gives them."""
    known = referee.position.ply - request.ply
    if known < 0:
        raise Refusal(ErrorCode.STALE_MOVE, f"the game is at ply {referee.position.ply}")
    if len(request.moves) != len(request.spent_ms):
        raise Refusal(ErrorCode.BAD_MESSAGE, "`spent_ms` has one time for each of `moves`")
    new = list(zip(request.moves, request.spent_ms, strict=True))[known:]
    for move, spent_ms in new:
        referee.start_turn(0)
        try:
            referee.judge(referee.position.side, referee.position.ply, move, spent_ms)
        except FlagFell:
            late = f"the move at ply {referee.position.ply} was not in time"
            raise Refusal(ErrorCode.BAD_MESSAGE, late) from None
        referee.record(move, spent_ms)
    decided, forfeit = referee.position.outcome, request.ending and request.ending.forfeit
    if bool(decided) != bool(request.ending and not forfeit):
        problem = "the deciding move comes with an `ending`, and any other ending is a `forfeit`"
        raise Refusal(ErrorCode.BAD_MESSAGE, problem)
    return new


def _end(tx: Transaction, worker: Worker, game: Game, referee: Referee, end: m.GameEnding) -> None:
    outcome = referee.position.outcome
    if forfeit := end.forfeit:
        timed_out = forfeit.fault == "timeout"
        outcome = Outcome(other(forfeit.side), "timeout" if timed_out else "resign")
        game = game._replace(
            crashed=forfeit.fault not in ("timeout", "resign"),
            fatal_wait_ms=forfeit.waited_ms if timed_out else None,
        )
    assert outcome
    tx.lock(locks.player(game.x_id), locks.player(game.o_id))
    workers.end_lease(tx, worker, games_played=1)
    reports.store(tx, worker, game, referee, end)
    ending.finish(tx, game, outcome)
