"""The host's actions that change facts after the event: correcting a result, and undoing.

Each gives a `Change` to the facts and no more. `advance` then draws the consequences.
"""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from sttt_protocol import Result

from . import advance, play
from .model import Entrant, EntrantStatus, Facts, Pairing, Slot, Tournament, Value
from .scoring import PLAYED, Meeting, mark_of, result_of

TAKING_OUT = ("withdraw", "disqualify")
MOST_GAMES_UNDONE = 5000  # by undoing a start, which is one transaction


class Entry(Value, frozen=True, array_like=True):
    """A player's entry as it was before an action. It had none if `status` is None."""

    player_id: int
    status: EntrantStatus | None = None
    seed: int = 0
    out_by: int = 0
    max_games: int = 0
    house: str = ""

    @staticmethod
    def of(one: Entrant) -> "Entry":
        return Entry(one.player_id, one.status, one.seed, one.out_by, one.max_games, one.house)


class Before(Value, frozen=True, omit_defaults=True):
    """What an action replaced, and so all that it takes to undo it."""

    entries: tuple[Entry, ...] = ()
    terms: dict[str, int | str | None] = {}  # noqa: RUF012 (msgspec copies it)
    slot: tuple[int, int, Slot] | None = None  # a pairing's id, an index, and what was there
    round: int = 0


class Action(Value, frozen=True):
    """A line of the record. It names entrants by id: `<x>` in `detail` stands for `player`, and
    `<o>` for `other`. `note` is in the host's own words."""

    id: int
    action: str
    done_at: int = 0
    done_by: str = ""
    subject: str = ""  # if it is no player, or a guest who has expired since
    player: int | None = None
    other: int | None = None
    detail: str = ""
    note: str = ""
    before: Before | None = None
    undone: int = 0


class Change(NamedTuple):
    """Each entrant and pairing as it was and as it is to be. None stands for not there."""

    tournament: Tournament
    entrants: Sequence[tuple[Entrant | None, Entrant | None]] = ()
    pairings: Sequence[tuple[Pairing, Pairing | None]] = ()

    def applied_to(self, facts: Facts) -> Facts:
        entrants = {one.player_id: one for one in facts.entrants.values()}
        for old, new in self.entrants:
            if new:
                entrants[new.player_id] = new
            elif old:
                del entrants[old.player_id]
        pairings: dict[int, Pairing | None] = {one.id: one for one in facts.pairings}
        pairings |= {old.id: new for old, new in self.pairings}
        by_seed = {one.seed: one for one in sorted(entrants.values(), key=lambda one: one.seed)}
        tallies = self._tallies(facts) if self.tournament.traits.fitted else []
        return Facts(self.tournament, by_seed, [*filter(None, pairings.values())], tallies)

    def _tallies(self, facts: Facts) -> list[Meeting]:
        times = Counter({one._replace(times=1): one.times for one in facts.tallies})
        for old, new in self.pairings:
            times[old.tally(1)] -= old.state == "finished"
            if new and new.state == "finished":
                times[new.tally(1)] += 1
        return [one._replace(times=count) for one, count in (+times).items() if one.marks]


def correct(
    tournament: Tournament, pairing: Pairing, index: int, result: Result, note: str | None
) -> Change:
    slot = pairing.slots[index]
    assert slot.mark
    was = slot.was or result_of(slot.mark, index)
    scored = pairing.with_slot(
        index, Slot(mark_of(result, index), slot.game, "corrected", was, note, digest=slot.digest)
    )
    return Change(tournament, pairings=[(pairing, play.conclude(tournament, scored))])


def obstacles(tournament: Tournament, record: Sequence[Action]) -> dict[int, str | None]:
    """For each action of a kind that can be undone: why it cannot be now, or None if it can."""
    found: dict[int, str | None] = {}
    kinds_since: set[str] = set()
    taken_out_since: set[int | None] = set()
    imported_since: set[int] = set()
    corrected_since: set[tuple[int, int]] = set()

    def obstacle(kind: str, before: Before) -> str | None:
        if tournament.status == "cancelled" and "cancel" in kinds_since:
            return "the tournament has been cancelled since: undo that first"
        if kind == "start" and tournament.status == "finished":
            return "the tournament has been played to its end"
        if kind == "start" and tournament.games_done > MOST_GAMES_UNDONE:
            return f"over {MOST_GAMES_UNDONE} games have been played: cancel it"
        if before.entries and "start" in kinds_since:
            return "the tournament has started since: undo the start first"
        if kind == "roster" and "roster" in kinds_since:
            return "another roster has been imported since: undo that first"
        if any(entry.player_id in imported_since for entry in before.entries):
            return "a roster has changed that entry since: undo that first"
        if any(entry.status and entry.player_id in taken_out_since for entry in before.entries):
            return "that entrant has been taken out since: undo that first"
        if before.slot and before.slot[:2] in corrected_since:
            return "that game has been corrected again since: undo that first"
        return None

    for action in reversed([one for one in record if not one.undone]):
        if before := action.before:
            found[action.id] = obstacle(action.action, before)
            if before.slot:
                corrected_since.add(before.slot[:2])
            if action.action == "roster":
                imported_since.update(entry.player_id for entry in before.entries)
        kinds_since.add(action.action)
        if action.action in TAKING_OUT:
            taken_out_since.add(action.player)
    return found


def taken_along(action: Action, record: Sequence[Action]) -> list[Action]:
    """The later actions that lose their point when this one is undone."""
    entries = action.before.entries if action.before else ()
    players = {entry.player_id for entry in entries}
    gone = {entry.player_id for entry in entries if entry.status is None}

    def goes(later: Action) -> bool:
        if later.action == "correct":
            return action.action == "start" or bool(gone & {later.player, later.other})
        return later.player in players

    return [one for one in record if one.id > action.id and one.before and goes(one)]


def undo(
    facts: Facts, action: Action, undone: Collection[int], names: Mapping[int, str], now: int
) -> Change:
    """`facts` needs only the pairings that the action bears on. `undone` has the actions that were
    taken back before, and `names` those of the players whose entries are to come back."""
    before, tournament = action.before, facts.tournament
    assert before
    if action.action == "start":
        return _unstart(facts)
    tournament = tournament.but(**before.terms)
    if action.action == "cancel" and tournament.status == "running":
        tournament = advance.reopened(tournament, facts.entrants.values(), now)

    entrants = _entries_restored(facts, before.entries, names)
    gone = {old.seed for old, new in entrants if old and not new}
    by_seed = {**facts.entrants, **{new.seed: new for _, new in entrants if new}}
    if paired_again := _rounds_go_too(facts, action):
        tournament = tournament.but(round=before.round, starts_at=None)
    pairings: list[tuple[Pairing, Pairing | None]] = []
    for pairing in facts.pairings:
        if gone.intersection(pairing.seeds) or (paired_again and pairing.round > before.round):
            pairings.append((pairing, None))
            continue
        changed = pairing
        if before.slot and before.slot[0] == pairing.id:
            changed = pairing.with_slot(*before.slot[1:])
        for index, slot in enumerate((*changed.slots, *changed.spare)):
            if any(cause == action.id or cause in undone for cause in slot.causes):
                changed = changed.with_slot(index, Slot())
        if changed != pairing and tournament.traits.bracket and not pairing.second:
            pairings.append((pairing, play.settle_bye(tournament, pairing, by_seed[pairing.first])))
        elif changed != pairing:
            pairings.append((pairing, play.conclude(tournament, changed)))
    return Change(tournament, entrants, pairings)


def _entries_restored(
    facts: Facts, entries: Sequence[Entry], names: Mapping[int, str]
) -> list[tuple[Entrant | None, Entrant | None]]:
    """Before the start each gets its seed back too, unless somebody else has taken that."""
    by_player = {one.player_id: one for one in facts.entrants.values()}
    taken = {seed for seed, one in facts.entrants.items() if one.player_id not in names}
    changes: list[tuple[Entrant | None, Entrant | None]] = []
    for entry in entries:
        old, new = by_player.get(entry.player_id), None
        if entry.status:
            new = old or Entrant(entry.player_id, names[entry.player_id], entry.seed)
            new = new.but(status=entry.status, out_by=entry.out_by, house=entry.house)
            if facts.tournament.status == "open":
                seed = max(taken) + 1 if entry.seed in taken else entry.seed
                new = new.but(seed=seed, max_games=new.max_games or entry.max_games)
                taken.add(seed)
        changes.append((old, new))
    return changes


def _rounds_go_too(facts: Facts, action: Action) -> bool:
    """A Swiss round that was paired without the entrant is paired again, until it has a result."""
    tournament, before = facts.tournament, action.before
    takes_out = action.action in (*TAKING_OUT, "roster")
    if tournament.format != "swiss" or not (takes_out and before and before.entries):
        return False
    later = [pairing for pairing in facts.pairings if pairing.round > before.round]
    played = any(mark in PLAYED for pairing in later for mark in pairing.marks)
    return bool(later) and not played


def _unstart(facts: Facts) -> Change:
    """The start time goes, or it would start again at once."""
    tournament = facts.tournament
    timed = tournament.duration_ms or tournament.running_at
    fresh = tournament.but(
        status="open",
        starts_at=None,
        ends_at=None if timed else tournament.ends_at,
        planned_rounds=None,
        games_total=None,
        overtime=1,
        **dict.fromkeys(["round", "seated", "started_at", "running_at", "fitted_games"], 0),
    )
    return Change(fresh, pairings=[(pairing, None) for pairing in facts.pairings])
