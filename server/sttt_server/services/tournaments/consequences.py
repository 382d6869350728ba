"""What a change to the facts would lead to, in sentences for the host who is about to make it."""

from collections.abc import Iterator, Mapping

from ...domain.tournament import formats
from ...domain.tournament.actions import Change
from ...domain.tournament.advance import Plan
from ...domain.tournament.foresight import foresee
from ...domain.tournament.model import Board, Entrant, Facts, Pairing, Tournament
from ...store.base import Database
from . import repository, stages

_MOST = 12  # sentences of one kind


def of(db: Database, tournament: Tournament, change: Change) -> list[str]:
    before = repository.facts(db, tournament)
    change, plan = foresee(before, change, db.now)
    after = change.applied_to(before)
    lines = [
        *_shorten([*_entries(change)]),
        *_shorten([*_pairings(change, plan, {**before.entrants, **after.entrants})]),
        *_shorten([*_places(before, after, plan)]),
        *_course(tournament, plan.tournament),
    ]
    placed = [
        after.entrants[line.player].but(place=line.rank, points=line.points, share=line.share)
        for line in plan.table
    ]
    for stage in (one for one in repository.next_stages(db, tournament) if not one.replaces):
        if plan.tournament.status == "finished":
            lines += filter(None, [stages.differences(db, stage, {tournament.id: placed})])
        else:
            lines.append(f"Who goes on to {stage.name} is open until {tournament.name} ends again.")
    return lines


def _shorten(lines: list[str]) -> list[str]:
    return lines if len(lines) <= _MOST + 1 else [*lines[:_MOST], f"And {len(lines) - _MOST} more."]


def _games(count: int) -> str:
    return "1 game" if count == 1 else f"{count} games"


def _entries(change: Change) -> Iterator[str]:
    for old, new in change.entrants:
        if old and not new:
            yield f"{old.label} is taken off the list."
        elif new and (not old or old.status != new.status):
            yield f"{new.label or new.name} is {'back in' if new.active else new.public_status}."


def _pairings(change: Change, plan: Plan, entrants: Mapping[int, Entrant]) -> Iterator[str]:
    format = formats.of(change.tournament)
    names = {seed: entrant.label for seed, entrant in entrants.items()}

    def title(place: Board) -> str:
        number, board, *seeds = place
        name = format.name_of(number, board) or f"Round {number}"
        return f"{name}, {' - '.join(names[seed] for seed in seeds if seed)}"

    gone: list[Pairing] = [*plan.set_aside, *(old for old, new in change.pairings if not new)]
    for old, new in change.pairings:
        if new and new.second and new.counts and new.id not in {one.id for one in gone}:
            if (more := len(new.unstarted) - len(old.unstarted)) > 0:
                yield f"{title(new.place)}: {_games(more)} to be played."
            elif _forfeits(new) > _forfeits(old):
                yield f"{title(new.place)}: {_outlook(new.place, entrants)}."
            elif old.live and not new.live:
                yield f"{title(new.place)}: its live game is no longer needed, and is stopped."
            if new.winner and new.winner != old.winner:
                yield f"{title(new.place)}: {names[new.winner]} wins it."
    for pairing in gone:
        if pairing.second and pairing.counts:
            played = sum(bool(slot.mark and slot.game) for slot in pairing.slots)
            stopped = " Its live game is stopped." * pairing.live
            lost = f" The {_games(played)} played there will count for nothing." * bool(played)
            yield f"{title(pairing.place)}: set aside.{stopped}{lost}"
    for pairing in plan.restore:
        if pairing.second:
            yield f"{title(pairing.place)}: counts again."
    for place in plan.pair if format.layout() else ():
        _, _, first, second = place
        if second or not entrants[first].active:
            yield f"{title(place)}: {_outlook(place, entrants)}."


def _forfeits(pairing: Pairing) -> int:
    return sum(slot.reason == "forfeit" for slot in pairing.slots)


def _outlook(place: Board, entrants: Mapping[int, Entrant]) -> str:
    sides = [entrants[seed] for seed in place[2:] if seed]
    out = [
        f"{one.label} is {one.public_status}, and forfeits it" for one in sides if not one.active
    ]
    return "; ".join(out) or "to be played"


def _places(before: Facts, after: Facts, plan: Plan) -> Iterator[str]:
    """In a bracket that goes on, the pairings say it all."""
    tournament = plan.tournament
    if tournament.started_at and (tournament.ended or not tournament.traits.bracket):
        ranks = {line.player: line.rank for line in formats.of(before.tournament).table(before)}
        for line in plan.table:
            if (was := ranks.get(line.player, line.rank)) != line.rank:
                yield f"{after.entrants[line.player].label} moves from place {was} to {line.rank}."


def _course(before: Tournament, after: Tournament) -> Iterator[str]:
    if after.status == "open" and before.status != "open":
        yield f"{after.name} is open for entries again."
    elif before.ended and after.status == "paused":
        yield f"{after.name} reopens, paused. Resume it when its players are back."
    elif before.ended and not after.ended:
        yield f"{after.name} reopens."
    elif after.ended and not before.ended:
        yield f"{after.name} is then finished."
