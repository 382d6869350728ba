"""The editor's drafts. A save never overwrites text that its sender has not seen."""

from sttt_protocol import ErrorCode, Refusal
from sttt_protocol import messages as m

from ...store.base import Database, Transaction
from ..routes import Caller, command, query
from . import teams
from .teams import Team

KEPT_DRAFTS = 50
_OWN = "tournament = ? AND player = ?"


@command(m.SaveDraft)
def save_draft(tx: Transaction, caller: Caller, request: m.SaveDraft) -> m.Drafts:
    team = teams.locked(tx, request)
    teams.check_takes_part(tx, team)
    key = *team.key, request.draft
    stored = tx.row(f"SELECT revision, data FROM drafts WHERE {_OWN} AND name = ?", *key)
    if stored and stored[1] == request.data:
        return m.Drafts(_listed(tx, team, request.draft))
    if stored and stored[0] != request.revision:
        raise Refusal(ErrorCode.CONFLICT, "that draft has been changed elsewhere meanwhile")
    tx.execute(f"DELETE FROM drafts WHERE {_OWN} AND name = ?", *key)
    tx.execute(
        "INSERT INTO drafts (tournament, player, name, revision, file_name, saved_at, saved_by, "
        "data) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        *(*key, request.revision + 1, request.file_name, tx.now, team.by, request.data),
    )
    for old in _listed(tx, team)[KEPT_DRAFTS:]:
        tx.execute(f"DELETE FROM drafts WHERE {_OWN} AND name = ?", *team.key, old.draft)
    return m.Drafts(_listed(tx, team, request.draft))


@query(m.GetDrafts)
def get_drafts(db: Database, request: m.GetDrafts) -> m.Drafts:
    team = teams.of(db, request)
    found = _listed(db, team, request.draft)
    if request.draft:
        if not found:
            raise Refusal(ErrorCode.NOT_FOUND, "that draft has made room for newer ones")
        sql = f"SELECT data FROM drafts WHERE {_OWN} AND name = ?"
        found[0].data = db.value(sql, *team.key, request.draft)
    return m.Drafts(found)


def _listed(db: Database, team: Team, only: str | None = None) -> list[m.Draft]:
    found = db.rows(
        "SELECT name, revision, file_name, saved_at, saved_by FROM drafts "
        f"WHERE {_OWN} ORDER BY id DESC",
        *team.key,
    )
    return [
        m.Draft(
            draft=name,
            revision=revision,
            file_name=file_name,
            saved_at=saved_at,
            by=by,
            own=by == team.by,
        )
        for name, revision, file_name, saved_at, by in found
        if only in (None, name)
    ]
