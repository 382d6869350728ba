"""People, and the entrants that they belong to.

A *person* is only an id, with a token once they are in a team. A *member* is what one row of a
roster said about a person: their entrant in that tournament, their name, and their other columns.
Somebody who enters alone is the one member of their own account, and uses its token.

A member's row is never edited. An import adds rows and marks the older ones as removed, so that
undoing it is exact. A later stage has no rows of its own, and reads those of the stages before it.
"""

from typing import NamedTuple

import msgspec

from ...store.base import Database
from . import players

_decode_details = msgspec.json.Decoder(dict[str, str]).decode
_WITH_EARLIER_STAGES = (
    "tournament IN (WITH RECURSIVE chain (id) AS (SELECT id FROM tournaments WHERE id = ? "
    "UNION SELECT source FROM stages JOIN chain ON stage = chain.id) SELECT id FROM chain)"
)


class Member(NamedTuple):
    id: int
    tournament: int
    player: int
    person: int | None  # None in a row from format 2, which has only `entrant` and `details`
    in_team: int
    entrant: str  # the name that the file gave the entrant
    name: str  # these three are empty where the file did not have them
    number: str
    address: str
    details: str
    file: int  # the import of the file that lists them, or 0 if they were typed in
    made_account: int  # whether the import made the entrant's account
    added_by: int
    removed_by: int | None

    @property
    def called(self) -> str:
        """For the host and the member's team only, since it may be an address."""
        return self.name or self.address or self.number

    @property
    def columns(self) -> dict[str, str]:
        """The row's other cells, by their headings."""
        return _decode_details(self.details)


def members(db: Database, condition: str, *parameters: object) -> list[Member]:
    """Oldest first, and removed ones too."""
    select = f"SELECT {', '.join(Member._fields)} FROM members WHERE {condition} ORDER BY id"
    return list(map(Member._make, db.rows(select, *parameters)))


def of_tournament(db: Database, tournament: int) -> dict[int, list[Member]]:
    """The present members of each player, in the order of the file."""
    found = members(db, f"{_WITH_EARLIER_STAGES} AND removed_by IS NULL", tournament)
    # Stages are made in order, so the nearest one has the highest id.
    nearest = sorted(found, key=lambda member: -member.tournament)
    teams: dict[int, list[Member]] = {}
    placed: set[int | None] = set()
    for member in nearest:
        team = teams.setdefault(member.player, [])
        if member.person in placed or (team and team[0].tournament != member.tournament):
            continue
        team.append(member)
        if member.person:
            placed.add(member.person)
    return teams


def by_token(db: Database, token: str, tournament: int | None = None) -> Member | None:
    """The member whose own token this is, in their team of that tournament or else their latest."""
    person = db.value("SELECT id FROM people WHERE token_hash = ?", players.hash_token(token))
    present = "in_team = 1 AND removed_by IS NULL"
    teams = members(db, f"person = ? AND {present}", person) if person else []
    if not teams or tournament is None:
        return teams[-1] if teams else None
    here = f"{_WITH_EARLIER_STAGES} AND {present}"
    if own := members(db, f"{here} AND person = ?", tournament, person):
        return max(own, key=lambda member: member.tournament)
    # A team that has other members in this tournament is not theirs here.
    return (
        None if members(db, f"{here} AND player = ?", tournament, teams[-1].player) else teams[-1]
    )
