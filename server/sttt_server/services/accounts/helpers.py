"""Who may send the host's requests: the host, and for one tournament each, its helpers.

A helper's token goes in `hello` as the admin token would. It is looked up again for each request,
so that removing a helper takes effect at once, on every node.
"""

from typing import NamedTuple

from sttt_protocol import ErrorCode, Refusal
from sttt_protocol import messages as m

from ...store.base import Database, Transaction
from ..records import players
from ..routes import Caller, Command, Query, command, query
from ..tournaments import rows
from . import display_names

MAX_HELPERS = 100
HELPERS_MAY = (
    *(m.StartTournament, m.PauseTournament, m.ResumeTournament, m.StopTournament),
    *(m.AddEntrant, m.ImportRoster, m.PreviewRoster, m.EnterRoster),
    *(m.WithdrawEntrant, m.DisqualifyEntrant, m.CorrectResult),
    *(m.GetTournamentLog, m.GetResults),
    *(m.GetSources, m.ExtendDeadline, m.PostNotice, m.CheckAgain),
)


class Helper(NamedTuple):
    name: str
    tournament: str
    token_hash: bytes


def _find(db: Database, token_hash: bytes) -> Helper | None:
    row = db.row(
        "SELECT helpers.name, tournaments.name FROM helpers "
        "JOIN tournaments ON tournaments.id = tournament WHERE token_hash = ?",
        token_hash,
    )
    return Helper(row[0], row[1], token_hash) if row else None


def sign_in(db: Database, admin_token: str) -> Helper | None:
    """None for the host's own token."""
    token_hash = players.hash_token(admin_token)
    if db.row("SELECT 1 FROM admin_tokens WHERE token_hash = ?", token_hash):
        return None
    if helper := _find(db, token_hash):
        return helper
    raise Refusal(ErrorCode.BAD_TOKEN, "that is not this server's admin token")


def _check(db: Database, helper: Helper | None, request: m.Request) -> None:
    """The request is one that helpers may make. Refuses it if this helper may not."""
    if helper is None:
        return
    if _find(db, helper.token_hash) is None:
        raise Refusal(ErrorCode.BAD_TOKEN, "the host has withdrawn this helper's token")
    assert isinstance(request, HELPERS_MAY)
    if (request.tournament or "").lower() != helper.tournament.lower():
        raise Refusal(ErrorCode.FORBIDDEN, f"this token is good for {helper.tournament} only")


def run_query(route: Query, helper: Helper | None, request: m.Request, db: Database) -> m.Event:
    _check(db, helper, request)
    return route.serve(db, request)


def run_command(
    route: Command, helper: Helper | None, caller: Caller, request: m.Request, tx: Transaction
) -> m.Event | None:
    """The record then says whose command it was."""
    _check(tx, helper, request)
    tx.done_by = f"helper {helper.name}" if helper else "host"
    try:
        return route.serve(tx, caller, request)
    finally:
        tx.done_by = ""


def _names(db: Database, tournament: rows.Tournament) -> list[str]:
    found = db.rows("SELECT name FROM helpers WHERE tournament = ? ORDER BY name", tournament.id)
    return [name for (name,) in found]


@command(m.AddHelper)
def add_helper(tx: Transaction, caller: Caller, request: m.AddHelper) -> m.HelperToken:
    tournament, name = rows.named(tx, request.tournament), display_names.read(request.helper)
    if len({name, *_names(tx, tournament)}) > MAX_HELPERS:
        raise Refusal(ErrorCode.LIMIT_EXCEEDED, f"a tournament takes {MAX_HELPERS} helpers")
    token = "h" + players.new_token()[1:]
    tx.execute(
        "INSERT INTO helpers VALUES (?, ?, ?) "
        "ON CONFLICT (tournament, name) DO UPDATE SET token_hash = excluded.token_hash",
        *(tournament.id, name, players.hash_token(token)),
    )
    tournament.note(tx, "add_helper", name)
    return m.HelperToken(token)


@command(m.RemoveHelper)
def remove_helper(tx: Transaction, caller: Caller, request: m.RemoveHelper) -> None:
    tournament, name = rows.named(tx, request.tournament), display_names.read(request.helper)
    if name not in _names(tx, tournament):
        raise Refusal(ErrorCode.NOT_FOUND, f"{tournament.name} has no helper named {name}")
    tx.execute("DELETE FROM helpers WHERE tournament = ? AND name = ?", tournament.id, name)
    tournament.note(tx, "remove_helper", name)


@query(m.GetHelpers)
def get_helpers(db: Database, request: m.GetHelpers) -> m.Helpers:
    return m.Helpers(_names(db, rows.named(db, request.tournament)))
