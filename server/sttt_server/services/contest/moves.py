"""A leased game: its first report starts it, each is judged, and the last ends it."""

from collections.abc import Sequence

from sttt_protocol import messages as m
from sttt_protocol.referee import Referee

from ...store import locks
from ...store.base import Transaction
from ...store.notices import MoveMade
from .. import tournaments
from ..games import ending
from ..records import games
from ..records.games import Game
from ..routes import Caller, command
from . import judging, leases, reports, workers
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
    new = judging.play(referee, request, request.ply)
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
        rated=bool(tournament.rated) and _rate_as_bots(tx, sides),
        tournament=tournament.name,
    )
    tournaments.game_begun(tx, tournament, pairing, worker.slot, game, played, sides)
    tx.execute("UPDATE workers SET game = ? WHERE id = ?", game, worker.id)
    return game


def _rate_as_bots(tx: Transaction, sides: Sequence[tournaments.Entrant]) -> bool:
    """False for a yardstick, and for an account whose rating a person has earned."""
    if any(side.house for side in sides):
        return False
    people = "FROM players WHERE id IN (?, ?) AND human = 1"
    both = [side.player_id for side in sides]
    if tx.row(f"SELECT 1 {people} AND id IN (SELECT player FROM ratings)", *both):
        return False
    tx.execute(f"UPDATE players SET human = 0 WHERE id IN (SELECT id {people})", *both)
    return True


def _end(tx: Transaction, worker: Worker, game: Game, referee: Referee, end: m.GameEnding) -> None:
    outcome, crashed, fatal_wait_ms = judging.verdict(referee, end)
    game = game._replace(crashed=crashed, fatal_wait_ms=fatal_wait_ms)
    tx.lock(locks.player(game.x_id), locks.player(game.o_id))
    workers.end_lease(tx, worker, games_played=1)
    reports.store(tx, worker, game, referee, end)
    ending.finish(tx, game, outcome)
