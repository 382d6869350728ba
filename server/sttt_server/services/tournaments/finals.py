"""What a hosted tournament takes over from an earlier one, as its next stage or as its replay."""

from collections.abc import Sequence

from sttt_protocol import ErrorCode, Refusal

from ...domain.tournament.model import Entrant, Tournament
from ...store.base import Database, Transaction
from . import record, repository


def deadline_after(db: Database, source: Tournament) -> int | None:
    """The deadline that its teams were given holds for the next stage too. Otherwise that stage
    would be a way round it."""
    if source.deadline_at or not source.traits.fitted:
        return source.deadline_at
    return None if repository.latest_of(db, source, ["stop"]) else source.ends_at


def with_its_bot(
    tx: Transaction, earlier: Sequence[Tournament], later: Tournament, new: Entrant
) -> Entrant:
    """A newcomer brings its last version from the first of `earlier` that it was in, and any that
    may yet pass in its place. One who was entered before has its own again."""
    if not later.hosted:
        return new
    for source in earlier:
        if source.hosted and repository.entrant(tx, source, new.player_id):
            repository.carry_versions(tx, source, later, new.player_id)
            break
    version, building = repository.versions_of(tx, later, new.player_id)
    return new.but(version=version, building=building)


def yardsticks(db: Database, later: Tournament) -> list[str]:
    """The levels that the hosted tournaments before it measured by."""
    earlier = [one for one in repository.earlier(db, later) if one.hosted and later.hosted]
    entrants = (one for source in earlier for one in repository.entrants(db, source))
    return [one.house.removeprefix("house:") for one in entrants if one.house and one.active]


def to_replay(db: Database, name: str) -> Tournament:
    old = repository.named(db, name)
    check_not_replaced(db, old)
    if not old.hosted:
        why = f"{old.name} is not hosted, so there are no bots to play it again"
        raise Refusal(ErrorCode.CONFLICT, why)
    if not (old.ended and old.started_at):
        why = f"{old.name} has not been played: wait for its end, or cancel it if it is running"
        raise Refusal(ErrorCode.CONFLICT, why)
    return old


def check_not_replaced(db: Database, tournament: Tournament) -> None:
    if newer := repository.links(db, [tournament.id])[tournament.id].replaced_by:
        raise Refusal(ErrorCode.CONFLICT, f"{tournament.name} has been replaced by {newer}")


def replay_terms(old: Tournament, fresh: Tournament, terms: list[str]) -> Tournament:
    """`fresh` with the `terms` of `old`. It takes no hand-ins, and it starts by hand."""
    replay = fresh.but(**{term: getattr(old, term) for term in [*terms, "clock", "default_games"]})
    lasted_ms = old.ends_at and old.ends_at - old.started_at
    return replay.but(
        title=f"{old.title[:190]} (replay)" if old.title != old.name else "",
        entry="roster",
        starts_at=None,
        ends_at=None,
        duration_ms=replay.duration_ms or max(0, lasted_ms or 0),
        deadline_at=old.deadline_at or old.started_at,
        replaces=old.id,
    )


def enter_again(tx: Transaction, old: Tournament, replay: Tournament) -> None:
    """The teams that were still in it, in the same order."""
    teams = [one for one in repository.entrants(tx, old) if one.active and not one.house]
    entered = [
        with_its_bot(tx, [old], replay, Entrant(one.player_id, one.name, seed))
        for seed, one in enumerate(teams, 1)
    ]
    repository.store_entrants(tx, replay, [(None, one) for one in entered])
    repository.link(tx, replay, [old])
    repository.mark_amended(tx, old)
    record.note(tx, replay, "replay", detail=f"of {old.name}")
    record.note(tx, old, "replaced", detail=f"by {replay.name}")
