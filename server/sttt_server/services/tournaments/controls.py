"""The host's controls over a tournament's course."""

from sttt_protocol import ErrorCode, Outcome, Refusal
from sttt_protocol import messages as m
from sttt_protocol.messages.tournaments import Status

from ...domain.tournament.actions import Before, Change
from ...domain.tournament.model import Tournament
from ...store.base import Database, Transaction
from ..routes import Caller, command
from . import news, record, repository, runner


def _in_state(db: Database, name: str, *wanted: Status) -> Tournament:
    tournament = repository.named(db, name)
    if tournament.status not in wanted:
        state = "not started" if tournament.status == "open" else tournament.status
        raise Refusal(ErrorCode.CONFLICT, f"{tournament.name} is {state}")
    return tournament


def _stand_still(tournament: Tournament, now: int) -> Tournament:
    running = tournament.status == "running" and tournament.running_at
    return tournament.but(running_at=now) if running else tournament


def _go_on(tx: Transaction, tournament: Tournament, changed: Tournament) -> None:
    """Waits for absentees start afresh."""
    running = changed.but(status="running").with_time_back(tx.now)
    waiting = repository.open_pairings(tx, tournament)[: runner.STARTS_AT_ONCE]
    runner.store(tx, tournament, Change(running, pairings=[(one, one) for one in waiting]))


@command(m.StartTournament)
def start(tx: Transaction, caller: Caller, request: m.StartTournament) -> None:
    tournament = _in_state(tx, request.tournament, "open")
    if why := runner.cannot_start(tx, tournament):
        raise Refusal(ErrorCode.CONFLICT, why)
    runner.start(tx, tournament)


def _halt(tx: Transaction, tournament: Tournament, status: Status) -> None:
    """Nobody is waited for any longer, so the waits start afresh if it goes on."""
    for pairing in repository.open_pairings(tx, tournament):
        halted = pairing.but(away_at=(None, None))
        if status == "cancelled" and pairing.seated:
            halted = halted.without_live_games().but(state="waiting")
        if halted != pairing:
            runner.replace_pairing(tx, tournament, pairing, halted, Outcome("void", "host"))
    runner.store(tx, tournament, Change(_stand_still(tournament, tx.now).but(status=status)))


@command(m.PauseTournament)
def pause(tx: Transaction, caller: Caller, request: m.PauseTournament) -> None:
    tournament = _in_state(tx, request.tournament, "running")
    record.note(tx, tournament, "pause")
    _halt(tx, tournament, "paused")


@command(m.ResumeTournament)
def resume(tx: Transaction, caller: Caller, request: m.ResumeTournament) -> None:
    tournament = _in_state(tx, request.tournament, "paused")
    record.note(tx, tournament, "resume")
    _go_on(tx, tournament, tournament)


@command(m.StopTournament)
def stop(tx: Transaction, caller: Caller, request: m.StopTournament) -> None:
    """A league that is stopped after its end gives up placing its last versions."""
    tournament = _in_state(tx, request.tournament, "running", "paused")
    if not tournament.traits.continuous:
        raise Refusal(ErrorCode.CONFLICT, f"a {tournament.format} ends with its last round")
    if tournament.time_is_up(tx.now):
        _go_on(tx, tournament, tournament.but(overtime=0))
    else:
        record.note(tx, tournament, "stop")
        stopped = tournament.but(ends_at=tx.now, running_at=tournament.running_at and tx.now)
        _go_on(tx, tournament, stopped)


@command(m.CancelTournament)
def cancel(tx: Transaction, caller: Caller, request: m.CancelTournament) -> None:
    tournament = _in_state(tx, request.tournament, "open", "running", "paused")
    before = Before(terms={"status": tournament.status})
    record.note(tx, tournament, "cancel", note=request.note, before=before)
    news.owe_everybody(tx, tournament)
    _halt(tx, tournament, "cancelled")
