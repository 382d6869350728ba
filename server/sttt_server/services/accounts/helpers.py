"""Who may send the host's requests: the host, and for one tournament each, its helpers.

A helper's token, or a paired device's key, goes in `hello` as the admin token would. It is looked
up again for each request, so that withdrawing it takes effect at once, on every node.
"""

from sttt_protocol import ErrorCode, Refusal
from sttt_protocol import messages as m

from ...domain.display_names import key
from ...store.base import Database, Transaction
from .. import tournaments
from ..records import identity, players, rights
from ..records.rights import Rights
from ..routes import Caller, Command, Query, command, query
from . import display_names

MAX_HELPERS = 100
HELPERS_MAY = (
    *(m.StartTournament, m.PauseTournament, m.ResumeTournament, m.StopTournament),
    *(m.AddEntrant, m.PreviewRoster, m.EnterRoster, m.GetRoster),
    *(m.WithdrawEntrant, m.DisqualifyEntrant, m.CorrectResult),
    *(m.PreviewCorrection, m.UndoAction, m.PreviewUndo),
    *(m.GetTournamentLog, m.GetResults),
    *(m.GetSources, m.ExtendDeadline, m.PostNotice, m.CheckAgain, m.GetPrivateExport),
)


def check_kind(held: Rights, request: m.HostRequest) -> None:
    """Refuses what these rights never allow, whatever the database holds."""
    if held.helper and not isinstance(request, HELPERS_MAY):
        raise Refusal(ErrorCode.FORBIDDEN, "only the host may do that, and not a helper")
    if held.paired and isinstance(request, m.PrivateRequest):
        problem = "a paired device may not do that: use the console on the server's machine"
        raise Refusal(ErrorCode.FORBIDDEN, problem)


def _check(db: Database, held: Rights, request: m.Request) -> None:
    """Refuses a request that has passed `check_kind`, if the rights do not cover it now."""
    if helper := rights.current(db, held).helper:
        name = getattr(request, "tournament", None)
        if not name or tournaments.named(db, name).id != helper.event:
            raise Refusal(ErrorCode.FORBIDDEN, f"this token is good for {helper.tournament} only")


def run_query(route: Query, held: Rights, request: m.Request, db: Database) -> m.Event:
    _check(db, held, request)
    return route.serve(db, request)


def run_command(
    route: Command,
    held: Rights,
    caller: Caller,
    request: m.Request,
    prepared: tuple[object, ...],
    tx: Transaction,
) -> m.Event | None:
    """The record then says whose command it was."""
    _check(tx, held, request)
    tx.done_by, tx.paired = held.holder, held.paired
    try:
        return route.serve(tx, caller, request, *prepared)
    finally:
        tx.done_by, tx.paired = "", False


def _names(db: Database, tournament: tournaments.Tournament) -> list[str]:
    found = db.rows("SELECT name FROM helpers WHERE tournament = ? ORDER BY name", tournament.id)
    return [name for (name,) in found]


def _helper_name(db: Database, tournament: tournaments.Tournament, typed: str) -> str:
    """As it was first given, if there is such a helper: "ann" is "Ann"."""
    name, known = display_names.read(typed), _names(db, tournament)
    return name if name in known else next((one for one in known if key(one) == key(name)), name)


@command(m.AddHelper)
def add_helper(tx: Transaction, caller: Caller, request: m.AddHelper) -> m.HelperToken:
    tournament = tournaments.named(tx, request.tournament)
    name = _helper_name(tx, tournament, request.helper)
    if len({name, *_names(tx, tournament)}) > MAX_HELPERS:
        raise Refusal(ErrorCode.LIMIT_EXCEEDED, f"a tournament takes {MAX_HELPERS} helpers")
    token = "h" + identity.new_token(tx)[1:]
    tx.execute(
        "INSERT INTO helpers VALUES (?, ?, ?) "
        "ON CONFLICT (tournament, name) DO UPDATE SET token_hash = excluded.token_hash",
        *(tournament.id, name, players.hash_token(token)),
    )
    tournaments.note(tx, tournament, "add_helper", name)
    return m.HelperToken(token)


@command(m.RemoveHelper)
def remove_helper(tx: Transaction, caller: Caller, request: m.RemoveHelper) -> None:
    tournament = tournaments.named(tx, request.tournament)
    name = _helper_name(tx, tournament, request.helper)
    if name not in _names(tx, tournament):
        raise Refusal(ErrorCode.NOT_FOUND, f"{tournament.name} has no helper named {name}")
    tx.execute("DELETE FROM helpers WHERE tournament = ? AND name = ?", tournament.id, name)
    tournaments.note(tx, tournament, "remove_helper", name)


@query(m.GetHelpers)
def get_helpers(db: Database, request: m.GetHelpers) -> m.Helpers:
    return m.Helpers(_names(db, tournaments.named(db, request.tournament)))
