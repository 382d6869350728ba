"""Getting back in on a device that has no token: by a short code, or by asking the host.

The server keeps only the hashes of tokens, so it cannot hand the player's token out again. The
device gets a new one that *stands for* it (see `players.token_hash`). The player's card and other
devices go on working, and resetting the player's token ends them all.
"""

import secrets
from typing import NamedTuple

from sttt_protocol import ErrorCode, Refusal
from sttt_protocol import messages as m

from ...domain.display_names import key
from ...settings import limit_key
from ...store import locks
from ...store.base import Database, Transaction
from ..records import audit, codes, identity, people, players, rights
from ..records.players import Player
from ..routes import Caller, command, query
from . import display_names, login

CODE_MS = 10 * 60_000
CODE_LENGTH = 8  # 39 bits, and `core/limits.py` allows an address few tries
REQUEST_MS = 15 * 60_000
MOST_REQUESTS = 200
MOST_REQUESTS_AT_AN_ADDRESS = 50  # a whole class may share one
MOST_DEVICES = 20  # for one token; the oldest makes way
_MOST_NAMESAKES = 10


def _player_of(db: Database, token: str) -> Player | None:
    try:
        return login.owner(db, token)[0]
    except Refusal:
        return None


def _add_device(tx: Transaction, token_hash: bytes, stands_for: bytes) -> None:
    tx.execute(
        "INSERT INTO device_tokens (token_hash, stands_for) VALUES (?, ?)", token_hash, stands_for
    )
    tx.execute(
        "DELETE FROM device_tokens WHERE stands_for = ? AND id NOT IN "
        "(SELECT id FROM device_tokens WHERE stands_for = ? ORDER BY id DESC LIMIT ?)",
        *(stands_for, stands_for, MOST_DEVICES),
    )


@command(m.CreateSignInCode)
def create_code(tx: Transaction, caller: Caller, request: m.CreateSignInCode) -> m.SignInCode:
    tx.lock_only()
    if not _player_of(tx, request.token):
        raise Refusal(ErrorCode.NOT_FOUND, "that token no longer works: sign in again")
    code = codes.new(CODE_LENGTH)
    tx.execute(
        "INSERT INTO sign_in_codes VALUES (?, ?, ?) ON CONFLICT (stands_for) "
        "DO UPDATE SET code_hash = excluded.code_hash, expires_at = excluded.expires_at",
        *(players.token_hash(tx, request.token), codes.hashed(code), tx.now + CODE_MS),
    )
    return m.SignInCode(code, CODE_MS)


@command(m.UseSignInCode)
def use_code(tx: Transaction, caller: Caller, request: m.UseSignInCode) -> m.DeviceToken:
    tx.lock_only()  # a wrong guess takes no lock
    valid = "sign_in_codes WHERE code_hash = ? AND expires_at > ?"
    if tx.row(f"SELECT 1 FROM {valid}", codes.hashed(request.code), tx.now):
        tx.lock_all()
        for (stands_for,) in tx.execute(
            f"DELETE FROM {valid} RETURNING stands_for", codes.hashed(request.code), tx.now
        ):
            token = identity.new_token(tx)
            _add_device(tx, players.hash_token(token), stands_for)
            if player := _player_of(tx, token):
                return m.DeviceToken(token, player.name)
    raise codes.refusal()


class _Candidate(NamedTuple):
    player: Player
    member: people.Member | None = None

    def token_hash(self, db: Database) -> bytes:
        """A member gets in with their own token, and never with the team's."""
        table, row = ("people", self.member.person) if self.member else ("players", self.player.id)
        found: bytes = db.value(f"SELECT token_hash FROM {table} WHERE id = ?", row)
        return found


def _candidates(db: Database, name: str) -> list[_Candidate]:
    """The players of this name, each team as its members, and the members of this name."""
    named = players.where(
        db,
        "id IN (SELECT player FROM display_names WHERE key = ? "
        "UNION SELECT id FROM players WHERE lower(name) = ?) ORDER BY id LIMIT ?",
        *(key(name), key(name), _MOST_NAMESAKES),
    )
    has_token = (
        "in_team = 1 AND removed_by IS NULL "
        "AND EXISTS (SELECT 1 FROM people WHERE people.id = person AND token_hash IS NOT NULL)"
    )
    found, members = [], people.members(db, f"name_key = ? AND {has_token}", key(name))
    for player in named or filter(None, [players.find(db, name)]):
        team = people.members(db, f"player = ? AND {has_token}", player.id)
        members += team
        if not (team or player.house or player.name.startswith(players.ERASED)):
            found.append(_Candidate(player))
    latest = {one.person: one for one in sorted(members, key=lambda one: one.id)}
    for member in latest.values():
        if team_account := players.by_id(db, member.player):
            found.append(_Candidate(team_account, member))
    return found


@command(m.AskToSignIn)
def ask(tx: Transaction, caller: Caller, request: m.AskToSignIn) -> m.SignInAsked:
    """Any name is taken, or a stranger could try out who is on an unlisted roster."""
    tx.lock_only(locks.name("sign-in requests"))
    name = display_names.read(request.name)
    address = tx.value("SELECT address FROM players WHERE id = ?", players.calling(tx, caller).id)
    tx.execute("DELETE FROM sign_in_requests WHERE asked_at <= ?", tx.now - REQUEST_MS)
    others: dict[int, str] = dict(tx.rows("SELECT number, address FROM sign_in_requests"))
    own = sum(limit_key(other) == limit_key(address) for other in others.values())
    if len(others) >= MOST_REQUESTS or own >= MOST_REQUESTS_AT_AN_ADDRESS:
        raise Refusal(ErrorCode.LIMIT_EXCEEDED, "too many are waiting for the host: try again soon")
    number = secrets.choice([one for one in range(100, 1000) if one not in others])
    token = identity.new_token(tx)
    tx.execute(
        "INSERT INTO sign_in_requests (number, token_hash, name, address, asked_at) "
        "VALUES (?, ?, ?, ?, ?)",
        *(number, players.hash_token(token), name, address, tx.now),
    )
    return m.SignInAsked(token, number)


@query(m.GetSignInAnswer)
def get_answer(db: Database, request: m.GetSignInAnswer) -> m.SignInAnswer:
    if player := _player_of(db, request.token):
        return m.SignInAnswer("approved", player.name)
    refused = db.value(
        "SELECT refused FROM sign_in_requests WHERE token_hash = ? AND asked_at > ?",
        *(players.hash_token(request.token), db.now - REQUEST_MS),
    )
    return m.SignInAnswer("expired" if refused is None else "refused" if refused else "waiting")


@command(m.GetSignInRequests)  # not a query, because only a job knows whether a paired device asks
def get_requests(tx: Transaction, caller: Caller, request: m.GetSignInRequests) -> m.SignInRequests:
    tx.lock_only()

    def describe(one: _Candidate) -> m.Candidate:
        if not one.member:
            return m.Candidate(one.player.name, one.player.online, None, None)
        called = one.member.name if tx.paired else one.member.called  # which may be an address
        return m.Candidate(one.player.name, one.player.online, one.member.person, called)

    waiting = tx.rows(
        "SELECT number, name, address, asked_at FROM sign_in_requests "
        "WHERE refused = 0 AND asked_at > ? ORDER BY asked_at, number",
        tx.now - REQUEST_MS,
    )
    return m.SignInRequests(
        [
            m.SignInRequest(number, name, address, at, list(map(describe, _candidates(tx, name))))
            for number, name, address, at in waiting
        ]
    )


def _waiting(db: Database, number: int) -> tuple[bytes, str]:
    """The request's token's hash, and the name that it gave."""
    row = db.row(
        "SELECT token_hash, name FROM sign_in_requests "
        "WHERE number = ? AND refused = 0 AND asked_at > ?",
        *(number, db.now - REQUEST_MS),
    )
    if not row:
        problem = f"request {number} has been answered, has expired, or was never made"
        raise Refusal(ErrorCode.NOT_FOUND, problem)
    return row[0], row[1]


@command(m.ApproveSignIn)
def approve(tx: Transaction, caller: Caller, request: m.ApproveSignIn) -> None:
    token_hash, name = _waiting(tx, request.number)
    meant = [
        one
        for one in _candidates(tx, name)
        if (request.name or one.player.name).lower() == one.player.name.lower()
        and request.member in (None, one.member and one.member.person)
    ]
    if len(meant) != 1:
        problem = "say which of them it is" if meant else "that is not somebody who has that name"
        raise Refusal(ErrorCode.CONFLICT, f"request {request.number} is from {name}: {problem}")
    rights.check_may_let_in(tx, meant[0].player)
    _add_device(tx, token_hash, meant[0].token_hash(tx))
    tx.execute("DELETE FROM sign_in_requests WHERE number = ?", request.number)
    audit.about(tx, "let_in", meant[0].player.id)


@command(m.RefuseSignIn)
def refuse(tx: Transaction, caller: Caller, request: m.RefuseSignIn) -> None:
    _waiting(tx, request.number)
    tx.execute("UPDATE sign_in_requests SET refused = 1 WHERE number = ?", request.number)


def forget_the_old(tx: Transaction) -> None:
    """Codes and requests that have expired, and devices whose player's token has ended."""
    ended = (
        "NOT EXISTS (SELECT 1 FROM players WHERE players.token_hash = stands_for) "
        "AND NOT EXISTS (SELECT 1 FROM people WHERE people.token_hash = stands_for)"
    )
    for rows, *parameters in (
        ("sign_in_codes WHERE expires_at <= ?", tx.now),
        ("sign_in_requests WHERE asked_at <= ?", tx.now - REQUEST_MS),
        (f"device_tokens WHERE {ended}",),
    ):
        if tx.row(f"SELECT 1 FROM {rows} LIMIT 1", *parameters):
            tx.lock_all()
            tx.execute(f"DELETE FROM {rows}", *parameters)
