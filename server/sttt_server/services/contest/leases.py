"""Giving out work: builds and test games first, since a team is waiting for each, then games."""

from collections.abc import Callable, Sequence
from functools import partial

from sttt_protocol import ErrorCode, Refusal
from sttt_protocol import messages as m

from ...store import locks
from ...store.base import Database, Transaction
from .. import tournaments
from ..records import files, games
from ..routes import Caller, command, query
from ..tournaments import Entrant, Pairing, Tournament
from . import teams, test_leases, versions, workers
from .versions import Version
from .workers import Worker

_QUEUE = locks.Lock("queue", 0)
_Lease = Callable[[Transaction, Worker, m.TakeWork], m.Work | None]


@command(m.TakeWork)
def take_work(tx: Transaction, caller: Caller, request: m.TakeWork) -> m.Work:
    tx.lock_only(locks.Lock("worker", request.worker))
    worker = workers.arrive(tx, request)
    waits = (
        "SELECT 1 WHERE EXISTS (SELECT 1 FROM versions WHERE state = 'waiting') "
        "OR EXISTS (SELECT 1 FROM test_games WHERE ended = 0) "
        "OR EXISTS (SELECT 1 FROM tournaments WHERE ended = 0 AND hosted = 1)"
    )
    if tx.draining or not tx.row(waits):
        return m.Work()
    tx.lock(_QUEUE)
    for lease in _in_order(tx, request):
        if work := lease(tx, worker, request):
            return work
    return m.Work()


def _in_order(db: Database, request: m.TakeWork) -> list[_Lease]:
    """A worker asks for `games_first` half of its time. Only a league gives that up to tests."""
    for_teams: list[_Lease] = [_lease_build]
    if test := test_leases.next_for(db, request):
        older = versions.where(db, "state = 'waiting' AND made_at <= ? LIMIT 1", test.asked_at)
        for_teams.insert(len(older), partial(test_leases.lease, game=test))
    if request.games_first and (not test or test_leases.must_share(db)):
        return [_lease_game, *for_teams]
    return [*for_teams, _lease_game]


def _among(column: str, values: Sequence[object]) -> str:
    return f"{column} IN ({', '.join('?' * len(values))})" if values else "1 = 0"


def _lease_build(tx: Transaction, worker: Worker, request: m.TakeWork) -> m.Work | None:
    """A version's language is unknown until a worker has unpacked it."""
    able = f"(language IS NULL OR {_among('language', request.languages)})"
    for version in versions.where(
        tx, f"state = 'waiting' AND {able} ORDER BY id LIMIT 1", *request.languages
    ):
        tx.execute(
            "UPDATE versions SET state = 'building', attempts = attempts + 1 WHERE id = ?",
            version.id,
        )
        tournament = tournaments.numbered(tx, version.tournament)
        order = m.BuildOrder(
            bot=version.handed_in,
            rules=tournament.rules,
            clock=games.read_clock(tournament.clock),
            allow_engine=bool(tournament.allow_engine),
        )
        lease = workers.grant(tx, worker, tournament=tournament.id, build=version.id)
        return m.Work(lease, build=order)
    return None


def _lease_game(tx: Transaction, worker: Worker, request: m.TakeWork) -> m.Work | None:
    leased = set(tx.rows("SELECT pairing, slot FROM workers WHERE pairing IS NOT NULL"))
    abilities = tournaments.Abilities(request.languages, request.unable, request.unable_house)
    found = tournaments.game_for(tx, abilities, leased, partial(teams.is_frozen, now=tx.now))
    if not found:
        return None
    tournament, pairing, index = found
    workers.note_sandbox(tx, worker, tournament.id)
    sides = tournaments.sides_of(tx, tournament, pairing)
    bots = [
        _contestant(tx, tournament, side, number)
        for side, number in zip(sides, pairing.versions, strict=True)
    ]
    order = m.GameOrder(
        x=bots[index % 2],
        o=bots[1 - index % 2],
        rules=tournament.rules,
        clock=games.read_clock(pairing.clock),
        opening=tournaments.opening_for(tx, tournament, pairing, index),
        lag_ms=tx.limits.lag_allowance_ms,
        allow_engine=bool(tournament.allow_engine),
    )
    lease = workers.grant(
        tx,
        worker,
        tournament=tournament.id,
        pairing=pairing.id,
        slot=index,
        first_version=pairing.versions[0],
        second_version=pairing.versions[1],
    )
    return m.Work(lease, game=order)


def _version(db: Database, tournament: int, side: Entrant, number: int | None) -> list[Version]:
    own = "tournament = ? AND player = ? AND number = ?"
    return versions.where(db, own, tournament, side.player_id, number)


def _contestant(db: Database, tournament: Tournament, side: Entrant, number: int) -> m.Contestant:
    if side.house:
        return m.Contestant(name=side.name, house=side.house)
    [version] = _version(db, tournament.id, side, number)
    return m.Contestant(name=side.name, bot=version.handed_in)


def pairing_of(db: Database, worker: Worker) -> tuple[Tournament, Pairing, list[Entrant]] | None:
    """None if its lease is for something else, or the host has taken the pairing back."""
    for pairing in tournaments.pairings(db, [worker.pairing or 0]):
        tournament = tournaments.numbered(db, worker.tournament or 0)
        if pairing.counts:
            return tournament, pairing, tournaments.sides_of(db, tournament, pairing)
    return None


@command(m.RenewLease)
def renew_lease(tx: Transaction, caller: Caller, request: m.RenewLease) -> None:
    tx.lock_only()
    workers.note_alive(tx, workers.holder(tx, request.lease))


@query(m.GetLeasedFile)
def get_leased_file(db: Database, request: m.GetLeasedFile) -> m.FilePart:
    worker = workers.holder(db, request.lease)
    leased = versions.where(db, "id = ?", worker.build or 0)
    if found := pairing_of(db, worker):
        tournament, _, (first, second) = found
        leased += _version(db, tournament.id, first, worker.first_version)
        leased += _version(db, tournament.id, second, worker.second_version)
    if request.file in [*(one.file for one in leased), *test_leases.leased_files(db, worker)]:
        for file in files.where(db, "id = ?", request.file):
            return files.read(db, file.id, file.size, request.start)
    raise Refusal(ErrorCode.NOT_FOUND, "that file is no part of this lease")


@command(m.ReportBuild)
def report_build(tx: Transaction, caller: Caller, request: m.ReportBuild) -> None:
    tx.lock_only()
    workers.holder(tx, request.lease)
    tx.lock_all()
    worker = workers.holder(tx, request.lease)
    found = versions.where(tx, "id = ? AND state = 'building'", worker.build or 0)
    if not found:
        raise workers.lease_ended()
    if request.outcome != "failed" and not request.language:
        raise Refusal(ErrorCode.BAD_MESSAGE, f"the outcome {request.outcome} needs a `language`")
    version = found[0]._replace(language=request.language, speaks=request.speaks or found[0].speaks)
    version = version._replace(tools=request.tools)
    workers.end_lease(tx, worker)
    if request.outcome == "unable" and request.language in workers.languages(tx):
        tx.execute("UPDATE versions SET language = ? WHERE id = ?", request.language, version.id)
        versions.put_back(tx, version)
    else:
        versions.store_fingerprints(tx, version, request.fingerprints)
        versions.settle(tx, version, passed=request.outcome == "passed", words=request.words)
