"""Putting things right: correcting a result, and undoing an action.

Each is worked out as a `Change` to the facts. The command stores that change. Its preview only
applies it to a copy, and says what `advance` would make of it.
"""

from collections.abc import Sequence

from sttt_protocol import ErrorCode, Refusal
from sttt_protocol import messages as m

from ...domain.tournament import actions
from ...domain.tournament.actions import Action, Before, Change
from ...domain.tournament.model import Entrant, Facts, Pairing, Tournament, x_and_o, yardstick_name
from ...domain.tournament.scoring import result_of
from ...store.base import Database, Transaction
from ..records import players
from ..routes import Caller, command, query
from . import consequences, news, record, repository, runner, stages

_RESULTS = {"x": "<x> won", "o": "<o> won", "draw": "drawn", "void": "both absent"}
_NO_ROUND = 2**31 - 1


def _correction(
    db: Database,
    tournament: Tournament,
    request: m.CorrectResult | m.PreviewCorrection,
    note: str | None,
) -> tuple[Change, Action] | None:
    """None if the game counts as that already."""
    index = request.number - 1
    where = f"round {request.round}, board {request.board}, game {request.number}"
    pairing = repository.pairing_at(db, tournament, request.round, request.board)
    if not pairing or pairing.second is None or index >= len(pairing.slots):
        raise Refusal(ErrorCode.NOT_FOUND, f"{tournament.name} has no {where}")
    slot = pairing.slots[index]
    if slot.mark is None:
        raise Refusal(ErrorCode.CONFLICT, f"{where} has no result yet")
    change = actions.correct(tournament, pairing, index, request.result, note)
    if change.pairings == [(pairing, pairing)]:
        return None
    x, o = x_and_o([side.player_id for side in repository.sides_of(db, tournament, pairing)], index)
    detail = f"{where}: was {_RESULTS[result_of(slot.mark, index)]}, now {_RESULTS[request.result]}"
    before = Before(slot=(pairing.id, index, slot))
    return change, Action(
        0, "correct", player=x, other=o, detail=detail, note=note or "", before=before
    )


@command(m.CorrectResult)
def correct(tx: Transaction, caller: Caller, request: m.CorrectResult) -> None:
    tournament = repository.named(tx, request.tournament)
    if found := _correction(tx, tournament, request, request.note):
        change, action = found
        repository.record(tx, tournament, action.but(done_at=tx.now, done_by=tx.done_by))
        runner.store(tx, tournament, change)


@query(m.PreviewCorrection)
def preview_correction(db: Database, request: m.PreviewCorrection) -> m.Consequences:
    tournament = repository.named(db, request.tournament)
    if not (found := _correction(db, tournament, request, None)):
        return m.Consequences("That game counts so already.", [])
    [entry] = record.in_words(db, tournament, [found[1]])
    summary = f"{entry.subject}, {entry.note}."
    return m.Consequences(summary, consequences.of(db, tournament, found[0]))


@command(m.EditReason)
def edit_reason(tx: Transaction, caller: Caller, request: m.EditReason) -> None:
    tournament = repository.named(tx, request.tournament)
    found = repository.page_of_record(tx, tournament, request.action - 1, 1, corrections=False)
    if [action.id for action in found] != [request.action]:
        raise Refusal(ErrorCode.NOT_FOUND, f"{tournament.name} has no action {request.action}")
    repository.edit_reason(tx, tournament, found[0], request.note)


def _check_is_latest(db: Database, tournament: Tournament, action: Action) -> None:
    """A host who regrets an edit must not lose the start that came before it."""
    for later in repository.latest_of(db, tournament, ["edit", "stop"], after=action.id):
        raise Refusal(
            ErrorCode.CONFLICT,
            f"the latest action is `{later.action}`: to take that back, edit {tournament.name}. "
            f"To undo the `{action.action}` before it, give its number, {action.id}",
        )


def _chosen(
    db: Database, tournament: Tournament, log: Sequence[Action], number: int | None
) -> Action:
    """With no number: the latest of the host's and the helpers' that has not been undone."""
    standing = [one for one in log if not one.undone]
    for action in reversed(standing):
        if action.id == number or (number is None and action.done_by):
            if why := actions.obstacles(tournament, log)[action.id]:
                raise Refusal(ErrorCode.CONFLICT, f"that `{action.action}` cannot be undone: {why}")
            if number is None:
                _check_is_latest(db, tournament, action)
            return action
    if any(one.id == number for one in log):
        raise Refusal(ErrorCode.CONFLICT, "that has been undone already")
    which = "nothing" if number is None else f"no action {number}"
    raise Refusal(ErrorCode.NOT_FOUND, f"{tournament.name} has {which} that can be undone")


def _names_to_restore(db: Database, entrants: Sequence[Entrant], before: Before) -> dict[int, str]:
    """Of those whose entries are to come back, by player. Refuses if one of them cannot."""
    entries = [entry for entry in before.entries if entry.status]
    accounts = players.by_ids(db, [entry.player_id for entry in entries]).values()
    known = {one.player_id: one.name for one in entrants} | {one.id: one.name for one in accounts}
    names = {}
    for entry in entries:
        name = yardstick_name(entry.house) if entry.house else known.get(entry.player_id)
        if not name or name.startswith(players.ERASED):
            raise Refusal(ErrorCode.CONFLICT, "that cannot be undone: the player exists no more")
        if players.ban_reason(db, name) is not None:
            raise Refusal(ErrorCode.CONFLICT, f"{name} is banned: lift the ban first")
        names[entry.player_id] = name
    return names


def _undoing(db: Database, tournament: Tournament, log: Sequence[Action], action: Action) -> Change:
    """Reads only the pairings that the action bears on."""
    assert action.before
    before, entrants = action.before, repository.entrants(db, tournament)
    names = _names_to_restore(db, entrants, before)
    found: list[Pairing] = []
    if action.action == "start":
        found = repository.all_pairings(db, tournament)
    elif before.slot:
        found = repository.pairings(db, [before.slot[0]])
    elif ids := {entry.player_id for entry in before.entries}:
        seeds = [one.seed for one in entrants if one.player_id in ids]
        after_round = before.round if tournament.format == "swiss" else _NO_ROUND
        found = repository.pairings_of(db, tournament, seeds, after_round)
    facts = Facts(tournament, {one.seed: one for one in entrants}, found)
    return actions.undo(facts, action, {one.id for one in log if one.undone}, names, db.now)


@query(m.PreviewUndo)
def preview_undo(db: Database, request: m.PreviewUndo) -> m.Consequences:
    tournament = repository.named(db, request.tournament)
    log = repository.undoable(db, tournament)
    action = _chosen(db, tournament, log, request.action)
    [entry] = record.in_words(db, tournament, [action])
    what = ", ".join(filter(None, [entry.action.replace("_", " "), entry.subject, entry.note]))
    change = _undoing(db, tournament, log, action)
    return m.Consequences(f"Undo: {what}.", consequences.of(db, tournament, change), action.id)


def undo(tx: Transaction, tournament: Tournament, number: int | None) -> Action:
    """Gives the action that it has taken back."""
    log = repository.undoable(tx, tournament)
    action = _chosen(tx, tournament, log, number)
    change = _undoing(tx, tournament, log, action)
    news.tell_removed(tx, tournament, [old for old, new in change.entrants if old and not new])
    repository.mark_undone(tx, [action, *actions.taken_along(action, log)])
    record.note(
        tx,
        tournament,
        "undo",
        action.subject,
        player=action.player,
        other=action.other,
        detail=action.action.replace("_", " "),
    )
    runner.store(tx, tournament, change)
    if action.action == "start":
        repository.forget_ratings(tx, tournament)
    if action.action in ("start", "cancel"):
        stages.follow(tx, change.tournament)
    return action
