"""A tournament's record: what was done, by whom, and what it would take to undo it."""

from collections.abc import Iterable, Mapping

from sttt_protocol import messages as m

from ...domain.tournament.actions import Action, Before
from ...domain.tournament.model import Tournament
from ...store.base import Database, Transaction
from . import repository


def note(
    tx: Transaction,
    tournament: Tournament,
    action: str,
    subject: str = "",
    note: str | None = None,
    *,
    player: int | None = None,
    other: int | None = None,
    detail: str = "",
    before: Before | None = None,
) -> int:
    """Adds a line, and gives its id. See `Action`. With `before`, it can be undone."""
    line = Action(0, action, tx.now, tx.done_by, subject, player, other, detail, note or "", before)
    return repository.record(tx, tournament, line)


def in_words(
    db: Database, tournament: Tournament, actions: Iterable[Action]
) -> list[m.TournamentLogEntry]:
    actions = list(actions)
    ids = [player for one in actions for player in (one.player, one.other) if player]
    names = repository.labels_of(db, tournament, ids)
    return [_entry(action, names) for action in actions]


def _entry(action: Action, names: Mapping[int, str]) -> m.TournamentLogEntry:
    x, o = (names.get(one or 0, action.subject) for one in (action.player, action.other))
    detail = o.join(part.replace("<x>", x) for part in action.detail.split("<o>"))
    return m.TournamentLogEntry(
        done_at=action.done_at,
        action=action.action,
        subject=f"{x} - {o}" if action.player and action.other else x,
        note="; ".join(filter(None, [detail, action.note])),
        by=action.done_by,
        number=action.id,
        undone=bool(action.undone),
        reason=action.note,
    )
