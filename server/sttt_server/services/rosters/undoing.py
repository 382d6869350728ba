"""Undoing an action. `tournaments` restores the entries; a roster's people are restored here."""

from sttt_protocol import ErrorCode
from sttt_protocol import messages as m

from ...domain.display_names import key
from ...store.base import Database, Transaction
from .. import contest, tournaments
from ..accounts import login
from ..accounts.members import sign_out
from ..records import labels, people, players
from ..routes import Caller, command

_SIGNS_OF_USE = (
    "SELECT 1 FROM entrants WHERE player = ?",
    "SELECT 1 FROM members WHERE player = ?",
    "SELECT 1 FROM versions WHERE player = ?",
    "SELECT 1 FROM drafts WHERE player = ?",
    "SELECT 1 FROM games JOIN players ON lower(x) = lower(name) WHERE players.id = ?",
    "SELECT 1 FROM games JOIN players ON lower(o) = lower(name) WHERE players.id = ?",
)


@command(m.UndoAction)
def undo_action(tx: Transaction, caller: Caller, request: m.UndoAction) -> None:
    tournament = tournaments.named(tx, request.tournament)
    action = tournaments.undo(tx, tournament, request.action)
    if action.action == "roster":
        _take_back(tx, tournament.id, action.id)


def _take_back(tx: Transaction, tournament: int, action: int) -> None:
    added = people.members(tx, "tournament = ? AND added_by = ?", tournament, action)
    restored = people.members(tx, "tournament = ? AND removed_by = ?", tournament, action)
    people.take_back(tx, tournament, action)

    stay = {(member.person, member.player) for member in restored}
    for member in added:
        if member.in_team and (member.person, member.player) not in stay:
            sign_out(tx, member, "the host has changed the teams: connect again")
    for player, name in {member.player: member.entrant for member in added}.items():
        earlier = people.members(tx, "player = ? AND removed_by IS NULL", player)
        if earlier and key(earlier[-1].entrant) != key(name):
            _rename_back(tx, player, name, earlier[-1].entrant)
    for player in {member.player for member in added if member.made_account}:
        if not _is_used(tx, player):
            _delete_account(tx, player)


def _rename_back(tx: Transaction, player: int, name: str, earlier: str) -> None:
    """Unless the host has given it yet another name since."""
    for one in players.where(tx, "id = ?", player):
        if labels.of(tx, [one.name], "shown").get(one.name, one.name) == name:
            labels.store(tx, player, one.name, earlier, from_host=True)
            labels.announce(tx, one.name, one.name)


def _is_used(db: Database, player: int) -> bool:
    return bool(
        db.row(f"{' UNION ALL '.join(_SIGNS_OF_USE)} LIMIT 1", *[player] * len(_SIGNS_OF_USE))
    )


def _delete_account(tx: Transaction, player: int) -> None:
    for one in players.where(tx, "id = ?", player):
        login.dismiss(
            tx, one, ErrorCode.KICKED, "the host has taken back the roster that you were on"
        )
    contest.erase(tx, player)
    players.forget(tx, player)
