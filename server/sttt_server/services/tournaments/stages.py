"""A tournament whose entrants come from the tables of earlier ones.

Until it begins, its field follows those tables. The host's own additions and withdrawals stay.
"""

from collections.abc import Mapping, Sequence

from sttt_protocol import ErrorCode, Refusal
from sttt_protocol import messages as m

from ...domain.tournament.model import Entrant, Tournament
from ...domain.tournament.stages import Field, qualify
from ...store.base import Database, Transaction
from ..records import players
from . import finals, news, record, repository

_REMARKS_SHOWN = 50
Tables = Mapping[int, Sequence[Entrant]]  # by tournament: its entrants, with their places


def finished(db: Database, names: Sequence[str]) -> list[Tournament]:
    found = {source.id: source for source in (repository.named(db, name) for name in names)}
    for source in found.values():
        if source.status != "finished":
            state = "has not finished" if not source.ended else "is cancelled"
            raise Refusal(ErrorCode.CONFLICT, f"{source.name} {state}, so nobody goes on from it")
        finals.check_not_replaced(db, source)
    return list(found.values())


def field(
    db: Database, stage: Tournament, sources: Sequence[Tournament], tables: Tables | None = None
) -> Field:
    """By the places that are stored, except for the sources that are in `tables`."""
    in_order = sorted(sources, key=lambda one: one.id)
    found = [(one, (tables or {}).get(one.id) or repository.entrants(db, one)) for one in in_order]
    entrants = [one for _, some in found for one in some]
    known, barred = players.by_ids(db, [one.player_id for one in entrants]), {}
    for one, ban in zip(
        entrants, db.each(lambda e: players.ban_reason(db, e.name), entrants), strict=True
    ):
        if one.player_id not in known:
            barred[one.player_id] = "it was a guest, and has expired"
        elif one.name.startswith(players.ERASED):
            barred[one.player_id] = "it has been erased"
        elif ban is not None:
            barred[one.player_id] = "it is banned"
    return qualify(stage, found, barred)


def in_words(going_on: Field) -> m.Stage:
    remarks = [text.format(*(one.label for one in who)) for text, who in going_on.remarks]
    return m.Stage([one.entrant.name for one in going_on.qualifiers], remarks[:_REMARKS_SHOWN])


def follow(tx: Transaction, stage: Tournament) -> None:
    """For a stage that release 2 made, nobody is marked as qualified, and so it stays as it is."""
    entered = repository.entrants(tx, stage)
    if stage.status != "open" or not any(one.qualified for one in entered):
        return
    if detail := fill(tx, stage, field(tx, stage, repository.sources(tx, stage))):
        record.note(tx, stage, "seed", detail=detail)


def fill(tx: Transaction, stage: Tournament, going_on: Field) -> str | None:
    """Makes these its first seeds. Says what has changed, if anybody has come or gone."""
    entered = {one.player_id: one for one in repository.entrants(tx, stage)}
    wanted = {}
    for source, entrant, *_ in going_on.qualifiers:
        new = Entrant(entrant.player_id, entrant.name, 0, qualified=1)
        known = entered.get(entrant.player_id)
        wanted[entrant.player_id] = known or finals.with_its_bot(tx, [source], stage, new)
    gone = [one for one in entered.values() if one.qualified and one.player_id not in wanted]
    staying = {key: one for key, one in entered.items() if one not in gone}
    order = staying | wanted if stage.seeds_fixed else wanted | staying
    news.tell_removed(tx, stage, gone)
    changes: list[tuple[Entrant | None, Entrant | None]] = [(one, None) for one in gone]
    changes += [(entered.get(key), order[key].but(seed=n)) for n, key in enumerate(order, 1)]
    repository.store_entrants(tx, stage, changes)
    come = len(wanted.keys() - entered.keys())
    return f"{come} in, {len(gone)} out" if come or gone else None


def differences(db: Database, stage: Tournament, tables: Tables | None = None) -> str | None:
    """How a stage's field differs from what the earlier tables give, and what follows from that."""
    entered, sources = repository.entrants(db, stage), repository.sources(db, stage)
    if not any(one.qualified for one in entered) or stage.status == "cancelled":
        return None
    due = {
        one.entrant.player_id: one.entrant for one in field(db, stage, sources, tables).qualifiers
    }
    out = [one.label for one in entered if one.qualified and one.player_id not in due]
    for one in entered:
        due.pop(one.player_id, None)
    if not due:
        return None
    who = ", ".join(one.label for one in due.values())
    who += f", in place of {', '.join(out)}" if out else ""
    if stage.status == "open":
        return f"{stage.name} follows: it takes {who}."
    remedy = (
        "create it again under another name"
        if stage.ended
        else "undo its start, and start it again"
    )
    return f"{stage.name} has begun, but it should have {who}. To put that right, {remedy}."
