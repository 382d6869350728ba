"""People, and the entrants that they belong to.

A *person* is only an id, with a token once they are in a team. A *member* is what one row of a
roster said about a person: their entrant in that tournament, their name, and their other columns.
Somebody who enters alone is the one member of their own account, and uses its token.

Only erasing edits a member's row. An import adds rows and marks the older ones as removed, so that
undoing it is exact. A later stage has no rows of its own, and reads those of the stages before it.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

import msgspec

from sttt_protocol import ErrorCode, Refusal
from sttt_protocol.errors import quote

from ...domain.display_names import key
from ...store.base import Database, Transaction
from . import identity, players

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
    name_key: str

    @property
    def called(self) -> str:
        """For the host and the member's team only, since it may be an address."""
        return self.name or self.address or self.number

    @property
    def in_the_record(self) -> str:
        """More people read the record than the roster, so it does not fall back on an address."""
        return f"member {self.name or f'#{self.person}'}"

    @property
    def columns(self) -> dict[str, str]:
        """The row's other cells, by their headings."""
        return _decode_details(self.details)


COLUMNS = ", ".join(Member._fields)


def members(db: Database, condition: str, *parameters: object) -> list[Member]:
    """Oldest first, and removed ones too."""
    select = f"SELECT {COLUMNS} FROM members WHERE {condition} ORDER BY id"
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


def teams_of(db: Database, token: str) -> set[int]:
    """The teams, in all tournaments, of the member whose own token this is."""
    person = "(SELECT id FROM people WHERE token_hash = ?)"
    present = f"person = {person} AND in_team = 1 AND removed_by IS NULL"
    return {member.player for member in members(db, present, players.token_hash(db, token))}


def by_token(db: Database, token: str, tournament: int | None = None) -> Member | None:
    """The member whose own token this is, in their team of that tournament or else their latest."""
    person = db.value("SELECT id FROM people WHERE token_hash = ?", players.token_hash(db, token))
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


def find(tx: Transaction, typed: str, among: str = "removed_by IS NULL") -> Member | None:
    """A team's member by name, address, student number or `#` and the person's id.

    Refuses a name that several people have. `among` is SQL for the rows that count.
    """
    wanted = key(typed)
    values: list[object]
    if re.fullmatch("#[0-9]{1,15}", wanted):
        matching, values = "person = ?", [int(wanted[1:])]
    else:
        matching = "(name_key = ? OR address = ? OR number = ?)"
        values = [wanted, wanted, wanted.lstrip("0") or "0"]
    condition = f"{matching} AND in_team = 1 AND person IS NOT NULL AND {among}"
    found = {one.person: one for one in members(tx, condition, *values)}
    if len(found) > 1:
        choices = " or ".join(
            f"#{one.person} (in {one.entrant})"
            if tx.paired or not (one.address or one.number)
            else one.address or one.number
            for one in found.values()
        )
        raise Refusal(ErrorCode.CONFLICT, f"more than one member is {quote(typed)}: say {choices}")
    return next(iter(found.values()), None)


def add(tx: Transaction, added: Iterable[Member]) -> None:
    """Their `id` is ignored."""
    fields = Member._fields[1:]
    sql = f"INSERT INTO members ({', '.join(fields)}) VALUES ({', '.join('?' * len(fields))})"
    tx.execute_many(sql, [member[1:] for member in added])


def remove(tx: Transaction, removed: Iterable[Member], action: int) -> None:
    sql = "UPDATE members SET removed_by = ? WHERE id = ?"
    tx.execute_many(sql, [(action, member.id) for member in removed])


def take_back(tx: Transaction, tournament: int, action: int) -> None:
    """Undoes an action's `add` and `remove`."""
    tx.execute("DELETE FROM members WHERE tournament = ? AND added_by = ?", tournament, action)
    restore = "UPDATE members SET removed_by = NULL WHERE tournament = ? AND removed_by = ?"
    tx.execute(restore, tournament, action)


def issue_token(tx: Transaction, member: Member) -> str:
    """It replaces any that they had."""
    token = identity.new_token(tx)
    sql = "UPDATE people SET token_hash = ? WHERE id = ?"
    tx.execute(sql, players.hash_token(token), member.person)
    return token


def first_token(tx: Transaction, member: Member) -> str | None:
    """None if they have one already."""
    has_one = tx.row("SELECT 1 FROM people WHERE id = ? AND token_hash IS NOT NULL", member.person)
    return None if has_one else issue_token(tx, member)


def withhold_token(tx: Transaction, team: int) -> None:
    """A new team is opened by its members' tokens only. No token's hash is as short as this."""
    tx.execute("UPDATE players SET token_hash = ? WHERE id = ?", team.to_bytes(8), team)


def has_own_token(db: Database, team: int) -> bool:
    return bool(db.value("SELECT token_hash FROM players WHERE id = ?", team) != team.to_bytes(8))
