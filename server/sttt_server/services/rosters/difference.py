"""What an import would change: who is new, back, gone, moved or renamed."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from sttt_protocol import messages as m

from ...domain.display_names import key
from ..records.people import Member
from .matching import Match, Matching


class Entered(NamedTuple):
    """One of the tournament's entrants, before the import."""

    shown: str
    status: str


class Difference:
    """A `typed` list only adds entrants: it says nothing of who their people are."""

    def __init__(self, matching: Matching, entrants: dict[int, Entered], *, typed: bool) -> None:
        self.matches, self._amends, self._typed = matching.matches, matching.amends, typed
        self._entrants, self._present = entrants, {row.id for row in matching.present}
        self._going_to = {row.id: one.player for one in self.matches for row in one.before if row}
        self._listed = {one.player for one in self.matches}
        # Each present row is written anew, or is of somebody who is gone, or is left alone.
        self._rewritten: list[Member] = []
        self._gone: list[Member] = []
        self._kept: list[Member] = []
        for row in matching.present:
            if self._is_rewritten(row):
                self._rewritten.append(row)
            else:
                (self._gone if row.file in matching.replaced else self._kept).append(row)
        self.outdated = self._rewritten + self._gone
        self.others = sum(bool(row.file) for row in self._kept)
        self.untouched = {row.player for row in self._kept if typed}  # they get no new rows

    def _is_rewritten(self, row: Member) -> bool:
        # A row that identifies nobody is only a part of its entrant's description.
        is_somebody = row.number or row.address or (row.person and row.in_team)
        is_listed = row.id in self._going_to or (row.player in self._listed and not is_somebody)
        return is_listed and not self._typed

    @property
    def leavers(self) -> list[Member]:
        """The members who are in their team no longer."""
        members = (row for row in self.outdated if row.in_team)
        return [row for row in members if self._going_to.get(row.id) != row.player]

    @cached_property
    def emptied(self) -> list[int]:
        """The entrants that have nobody left, and are not out already."""
        staying = self._listed | {row.player for row in self._kept}
        losing = {row.player for row in self.outdated} - staying
        return [
            player
            for player, one in self._entrants.items()
            if player in losing and one.status not in ("withdrawn", "disqualified")
        ]

    @cached_property
    def changes(self) -> list[m.RosterChange]:
        changes = [
            m.RosterChange("gone", row.called, was=self._team_of(row))
            for row in self._gone
            if row.in_team and row.called
        ]
        joined_a_team = {row.player for row in self._rewritten if not row.in_team}
        for player in self.emptied:
            if player not in joined_a_team:
                changes.append(m.RosterChange("gone", self._entrants[player].shown))
        for one in self.matches:
            changes += self._changes_of(one)
        return sorted(changes, key=lambda change: change.kind == "new")

    @property
    def summary(self) -> str:
        """For the record."""
        kinds = Counter(change.kind for change in self.changes)
        return ", ".join(f"{count} {kind}" for kind, count in kinds.items()) or "no change"

    def enters(self, player: int) -> bool:
        """Before the start that also seeds them, which a few corrected rows must not do."""
        status = self._entrants[player].status if player in self._entrants else None
        return status in (None, "withdrawn") or (status == "active" and not self._amends)

    def file_of(self, one: Match, action: int) -> int:
        """A file that corrects a few rows leaves those people on the list that they came with."""
        if self._typed:
            return 0
        earlier = (row.file for row in one.before if row and row.id in self._present)
        return next(earlier, action) if self._amends else action

    def _team_of(self, row: Member) -> str | None:
        entered = self._entrants.get(row.player)
        return entered.shown if entered and row.in_team else None

    def _changes_of(self, one: Match) -> Iterator[m.RosterChange]:
        entry, entered = one.entry, self._entrants.get(one.player or 0)
        if (
            new_name(one)
            and (was := entered.shown if entered else _earlier_names(one)[0]) != entry.shown
        ):
            yield m.RosterChange("renamed", entry.shown, was=was)
        team, people = (entry.shown, entry.people) if entry.team else (None, entry.people[:1])
        for person, row in zip(people, one.before, strict=False):
            who, is_listed = person.called if team else entry.shown, row and row.id in self._present
            if row and is_listed and row.player != one.player:
                yield m.RosterChange("moved", who, team, self._team_of(row))
            elif entered and entered.status == "withdrawn":
                yield m.RosterChange("back", who, team)
            elif not entered or (team and not is_listed):
                yield m.RosterChange("new", who, team)
            elif team and row and row.name and person.name and row.name_key != person.key:
                yield m.RosterChange("renamed", who, team, row.name)


def new_name(one: Match) -> str | None:
    """The name to show, if the file has changed it. One that the host gave since then stays."""
    earlier = _earlier_names(one)
    return one.entry.shown if earlier and one.entry.key not in map(key, earlier) else None


def _earlier_names(one: Match) -> list[str]:
    return [row.entrant for row in one.before if row and row.player == one.player]
