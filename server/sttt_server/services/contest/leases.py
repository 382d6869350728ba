"""Giving out work: builds and test games first, since a team is waiting for each, then games."""

from collections.abc import Callable, Sequence
from functools import partial

from sttt_protocol import ErrorCode, Refusal
from sttt_protocol import messages as m

from ...store import locks
from ...store.base import Database, Transaction
from ..records import files, games
from ..routes import Caller, command, query
from ..tournaments import openings, rows
from ..tournaments.rows import Entrant, Pairing, Tournament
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
        "OR EXISTS (SELECT 1 FROM pairings WHERE state = 'queued')"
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
        [tournament] = rows.tournaments(tx, "id = ?", version.tournament)
        order = m.BuildOrder(
            bot=version.handed_in,
            rules=tournament.rules,
            clock=games.read_clock(tournament.clock),
            openings=bool(tournament.openings),
        )
        lease = workers.grant(tx, worker, tournament=tournament.id, build=version.id)
        return m.Work(lease, build=order)
    return None


def _lease_game(tx: Transaction, worker: Worker, request: m.TakeWork) -> m.Work | None:
    taken = set(tx.rows("SELECT pairing, slot FROM workers WHERE pairing IS NOT NULL"))
    choices = [
        (pairing.id, index, tournament, pairing)
        for tournament in rows.tournaments(tx, "ended = 0 AND hosted = 1 AND status = 'running'")
        for pairing in _playable(tx, tournament, request, most=len(taken) + 1)
        for index in pairing.unstarted
        if (pairing.id, index) not in taken
    ]
    if not choices:
        return None
    _, index, tournament, pairing = min(choices, key=lambda choice: choice[:2])
    [(_, sides)] = rows.with_sides(tx, tournament, [pairing])
    bots = [
        _contestant(tx, tournament, side, number)
        for side, number in zip(sides, pairing.versions, strict=True)
    ]
    order = m.GameOrder(
        x=bots[index % 2],
        o=bots[1 - index % 2],
        rules=tournament.rules,
        clock=games.read_clock(tournament.clock),
        opening=openings.for_slot(tx, tournament, pairing, index),
        lag_ms=tx.limits.lag_allowance_ms,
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


def _playable(db: Database, tournament: Tournament, asker: m.TakeWork, most: int) -> list[Pairing]:
    """Queued pairings that this worker can play. After the deadline, last hand-ins are awaited."""
    obstacle = (
        "SELECT 1 FROM entrants LEFT JOIN versions ON versions.tournament = entrants.tournament "
        "AND versions.player = entrants.player "
        "AND number = CASE seed WHEN first_seed THEN first_version ELSE second_version END "
        "WHERE entrants.tournament = pairings.tournament AND seed IN (first_seed, second_seed) "
        f"AND (house = '' AND (file IS NULL OR NOT {_among('language', asker.languages)}) "
        f"OR {_among('file', asker.unable)} OR {_among('house', asker.unable_house)} "
        f"OR building > 0 AND 1 = {teams.is_frozen(tournament, db.now):d})"
    )
    return rows.pairings(
        db,
        f"state = 'queued' AND tournament = ? AND NOT EXISTS ({obstacle}) ORDER BY id LIMIT ?",
        *(tournament.id, *asker.languages, *asker.unable, *asker.unable_house, most),
    )


def _version(db: Database, tournament: int, side: Entrant, number: int | None) -> list[Version]:
    own = "tournament = ? AND player = ? AND number = ?"
    return versions.where(db, own, tournament, side.player_id, number)


def _contestant(db: Database, tournament: Tournament, side: Entrant, number: int) -> m.Contestant:
    if side.house:
        return m.Contestant(name=side.name, house=side.house)
    [version] = _version(db, tournament.id, side, number)
    return m.Contestant(name=side.name, bot=version.handed_in)


def pairing_of(db: Database, worker: Worker) -> tuple[Tournament, Pairing, list[Entrant]]:
    [tournament] = rows.tournaments(db, "id = ?", worker.tournament)
    [(pairing, sides)] = rows.with_sides(
        db, tournament, rows.pairings(db, "id = ?", worker.pairing)
    )
    return tournament, pairing, sides


@command(m.RenewLease)
def renew_lease(tx: Transaction, caller: Caller, request: m.RenewLease) -> None:
    tx.lock_only()
    workers.note_alive(tx, workers.holder(tx, request.lease))


@query(m.GetLeasedFile)
def get_leased_file(db: Database, request: m.GetLeasedFile) -> m.FilePart:
    worker = workers.holder(db, request.lease)
    leased = versions.where(db, "id = ?", worker.build or 0)
    if worker.pairing:
        tournament, _, (first, second) = pairing_of(db, worker)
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
        versions.settle(tx, version, passed=request.outcome == "passed", words=request.words)
