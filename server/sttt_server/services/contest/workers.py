"""Workers' rows, and their tokens. A row is one core of a machine, with at most one lease.

A worker that has been silent for LEASE_MS is dismissed, and whatever it held goes back into the
queue: a game that had begun is void. Silence during the server's own outage does not count.
"""

import secrets
from typing import NamedTuple

import msgspec

from sttt_protocol import ErrorCode, Outcome, Refusal
from sttt_protocol import messages as m
from sttt_protocol.messages.workers import LEASE_MS

from ...store.base import Database, Transaction
from ..games import ending
from ..records import audit, games, identity, players
from ..routes import Caller, command, query
from . import teams, versions

MOST_WORKERS = 1024
MOST_TOKENS = 1000
_SEEN_STEP_MS = 2000  # a sign of life is stored no more often


class Worker(NamedTuple):
    id: int
    token: str  # the name of its token, or '' for the admin token
    name: str
    languages: str  # with spaces between
    problem: str | None
    seen_at: int
    games: int
    sandbox: str | None  # a Sandbox, as JSON
    lease: str | None  # and what it is for: a `build`, a `test_game`, or a `slot` of a `pairing`
    leased_at: int
    tournament: int | None
    build: int | None
    test_game: int | None
    pairing: int | None
    slot: int | None
    first_version: int | None
    second_version: int | None
    game: int | None  # once its first moves have been reported


_HELD = Worker._fields[Worker._fields.index("tournament") :]


def where(db: Database, condition: str, *parameters: object) -> list[Worker]:
    sql = f"SELECT {', '.join(Worker._fields)} FROM workers WHERE {condition}"
    return list(map(Worker._make, db.rows(sql, *parameters)))


def count(db: Database) -> int:
    found: int = db.value("SELECT count(*) FROM workers")
    return found


def languages(db: Database) -> set[str]:
    found = db.rows("SELECT DISTINCT languages FROM workers")
    return {language for (each,) in found for language in each.split()}


@query(m.GetSandboxes)
def get_sandboxes(db: Database, request: m.GetSandboxes) -> m.Sandboxes:
    teams.check_takes_part(db, teams.of(db, request))
    found = db.rows("SELECT DISTINCT sandbox FROM workers WHERE sandbox IS NOT NULL LIMIT 16")
    return m.Sandboxes([msgspec.json.decode(text, type=m.Sandbox) for (text,) in found])


def arrive(tx: Transaction, request: m.TakeWork) -> Worker:
    """The asker's row, which is made if it is new, and holds nothing."""
    hashed = players.hash_token(request.token)
    token = tx.value("SELECT name FROM worker_tokens WHERE token_hash = ?", hashed)
    if token is None and not teams.is_admin_token(tx, request.token):
        raise Refusal(ErrorCode.BAD_TOKEN, "that is neither a worker token nor the admin token")
    for worker in where(tx, "secret = ?", request.worker):
        if worker.lease:
            tx.lock_all()
            give_up(tx, worker)
        if worker.problem != request.problem:
            tx.execute("UPDATE workers SET problem = ? WHERE id = ?", request.problem, worker.id)
        note_alive(tx, worker)
        return worker
    if count(tx) >= MOST_WORKERS:
        raise Refusal(ErrorCode.FORBIDDEN, f"a server takes {MOST_WORKERS} workers")
    number = tx.insert(
        "INSERT INTO workers (secret, token, name, languages, problem, seen_at, sandbox) "
        "VALUES (?, ?, ?, ?, ?, ?, ?)",
        *(request.worker, token or "", request.name, " ".join(request.languages)),
        *(
            request.problem,
            tx.now,
            request.sandbox and msgspec.json.encode(request.sandbox).decode(),
        ),
    )
    return where(tx, "id = ?", number)[0]


def note_alive(tx: Transaction, worker: Worker) -> None:
    if tx.now - worker.seen_at >= _SEEN_STEP_MS:
        tx.execute("UPDATE workers SET seen_at = ? WHERE id = ?", tx.now, worker.id)


def note_sandbox(tx: Transaction, worker: Worker, tournament: int) -> None:
    """Keeps the limits and tools with which a tournament's games are played, for its export."""
    known = "SELECT 1 FROM sandboxes WHERE tournament = ? AND sandbox = ?"
    if worker.sandbox and not tx.row(known, tournament, worker.sandbox):
        tx.execute("INSERT INTO sandboxes VALUES (?, ?, ?)", tournament, tx.now, worker.sandbox)


def sandboxes_of(db: Database, tournament: int) -> list[tuple[int, m.Sandbox]]:
    """Each with the time of its first game."""
    sql = "SELECT first_at, sandbox FROM sandboxes WHERE tournament = ? ORDER BY first_at"
    return [
        (at, msgspec.json.decode(text, type=m.Sandbox)) for at, text in db.rows(sql, tournament)
    ]


def grant(tx: Transaction, worker: Worker, **held: int) -> str:
    """A new lease."""
    lease = secrets.token_hex(16)
    tx.execute(
        f"UPDATE workers SET lease = ?, leased_at = ?, {' = ?, '.join(held)} = ? WHERE id = ?",
        *(lease, tx.now, *held.values(), worker.id),
    )
    return lease


def holder(db: Database, lease: str) -> Worker:
    for worker in where(db, "lease = ?", lease.replace("\0", "")):
        return worker
    raise lease_ended()


def lease_ended() -> Refusal:
    return Refusal(ErrorCode.NOT_FOUND, "that lease has ended: take other work")


def end_lease(tx: Transaction, worker: Worker, *, games_played: int = 0) -> None:
    tx.execute(
        f"UPDATE workers SET lease = NULL, {' = NULL, '.join(_HELD)} = NULL, games = games + ? "
        "WHERE id = ?",
        *(games_played, worker.id),
    )


def give_up(tx: Transaction, worker: Worker) -> None:
    """Puts what it held back into the queue."""
    end_lease(tx, worker)
    for version in versions.where(tx, "id = ? AND state = 'building'", worker.build or 0):
        versions.put_back(tx, version)
    for game in games.where(tx, "id = ? AND result IS NULL", worker.game or 0):
        ending.finish(tx, game, Outcome("void", "worker_lost"))


def silent(tx: Transaction) -> list[Worker]:
    patient = tx.now < tx.up_since + max(LEASE_MS, tx.limits.return_ms)
    return [] if patient or tx.draining else where(tx, "seen_at < ?", tx.now - LEASE_MS)


def dismiss(tx: Transaction, worker: Worker) -> None:
    give_up(tx, worker)
    tx.execute("DELETE FROM workers WHERE id = ?", worker.id)
    audit.log(tx, "worker_gone", name=worker.name)


@command(m.StopWorking)
def stop_working(tx: Transaction, caller: Caller, request: m.StopWorking) -> None:
    tx.lock_only()
    if where(tx, "secret = ?", request.worker):
        tx.lock_all()
    for worker in where(tx, "secret = ?", request.worker):
        dismiss(tx, worker)


@command(m.CreateWorkerToken)
def create_token(tx: Transaction, caller: Caller, request: m.CreateWorkerToken) -> m.Tokens:
    name, token = request.name.lower(), identity.new_token(tx)
    if tx.value("SELECT count(*) FROM worker_tokens WHERE name != ?", name) >= MOST_TOKENS:
        raise Refusal(ErrorCode.FORBIDDEN, f"there are {MOST_TOKENS} worker tokens: revoke one")
    _revoke(tx, name)
    tx.execute("INSERT INTO worker_tokens VALUES (?, ?)", name, players.hash_token(token))
    audit.record(tx, "worker_token", name)
    return m.Tokens(tokens=[m.IssuedToken(name, token)])


@command(m.RevokeWorkerToken)
def revoke_token(tx: Transaction, caller: Caller, request: m.RevokeWorkerToken) -> None:
    if not _revoke(tx, request.name.lower()):
        raise Refusal(ErrorCode.NOT_FOUND, f"there is no worker token named {request.name}")
    audit.record(tx, "revoke_worker_token", request.name.lower())


def _revoke(tx: Transaction, name: str) -> bool:
    for worker in where(tx, "token = ?", name):
        dismiss(tx, worker)
    return bool(tx.execute("DELETE FROM worker_tokens WHERE name = ? RETURNING name", name))
