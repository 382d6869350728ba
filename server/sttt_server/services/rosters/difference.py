"""What an import would change: who is new, back, gone, moved or renamed."""

from collections import Counter
from collections.abc import Iterator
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
        going_to = {row.id: one.player for one in self.matches for row in one.before if row}
        staying = {one.player for one in self.matches}
        self.outdated: list[Member] = []  # the rows that the import removes
        gone, kept = [], []
        for row in matching.present:
            # A row that names nobody is only a part of its entrant's description.
            names_nobody = not (row.number or row.address or (row.person and row.in_team))
            if not typed and (row.id in going_to or (names_nobody and row.player in staying)):
                self.outdated.append(row)
            elif row.file in matching.replaced:
                self.outdated.append(row)
                gone.append(row)
            else:
                kept.append(row)
        self.others = sum(bool(row.file) for row in kept)
        # The entrants whose rows stay as they are, the members who leave a team, and the entrants
        # that then have nobody left.
        self.untouched = {row.player for row in kept if typed}
        self.leavers = [
            row for row in self.outdated if row.in_team and going_to.get(row.id) != row.player
        ]
        staying |= {row.player for row in kept}
        self.emptied = [
            player
            for player in dict.fromkeys(row.player for row in self.outdated)
            if player not in staying
            and player in entrants
            and entrants[player].status not in ("withdrawn", "disqualified")
        ]
        joined_a_team = {
            row.player for row in self.outdated if row.id in going_to and not row.in_team
        }
        self.changes = [
            *(
                m.RosterChange("gone", row.called, was=self._team_of(row))
                for row in gone
                if row.in_team and row.called
            ),
            *(
                m.RosterChange("gone", entrants[one].shown)
                for one in self.emptied
                if one not in joined_a_team
            ),
            *(change for one in self.matches for change in self._changes_of(one)),
        ]
        self.changes.sort(key=lambda change: change.kind == "new")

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
        return (
            self._entrants[row.player].shown
            if row.in_team and row.player in self._entrants
            else None
        )

    def _changes_of(self, one: Match) -> Iterator[m.RosterChange]:
        entry, entered = one.entry, self._entrants.get(one.player or 0)
        if entered and new_name(one) and entered.shown != entry.shown:
            yield m.RosterChange("renamed", entry.shown, was=entered.shown)
        team = entry.shown if entry.team else None
        for person, row in zip(
            entry.people if team else entry.people[:1], one.before, strict=False
        ):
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
    earlier = [row.entrant for row in one.before if row and row.player == one.player]
    return one.entry.shown if earlier and one.entry.key not in map(key, earlier) else None
