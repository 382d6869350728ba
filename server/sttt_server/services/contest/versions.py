"""A team's versions: their rows, and the way from `waiting` to `passed` or `failed`.

A team's `chosen` version is the last one to pass, or the one that it went back to. That is the one
that goes on to a later stage or a replay. It also plays here, unless it came too late: in an event
with rounds, a team plays all its games with one version.

`entrants.building` counts the versions still on their way, so that a pairing can wait for them.
"""

from typing import Literal, NamedTuple

import msgspec

from sttt_protocol import ErrorCode, Refusal
from sttt_protocol import messages as m
from sttt_protocol.messages.submissions import Speaks

from ...store.base import Database, Transaction
from .. import tournaments
from .teams import Team

PENDING = "state IN ('waiting', 'building')"
MOST_WAITING = 3  # for each team
MOST_ATTEMPTS = 5  # so that a build which brings down its worker is not tried for ever


class Version(NamedTuple):
    id: int
    tournament: int
    player: int
    number: int
    made_at: int
    file: int | None  # None once it has made room for newer ones
    file_name: str
    size: int
    sha256: str
    state: Literal["waiting", "building", "passed", "failed"]
    language: str | None
    speaks: Speaks | None
    attempts: int
    handed_in_by: str
    chosen: int
    tools: str | None  # that built it, with their versions

    @property
    def shown(self) -> m.Version:
        same = {
            name: getattr(self, name)
            for name in m.Version.__struct_fields__
            if name in self._fields
        }
        return m.Version(**same, kept=self.file is not None, by=self.handed_in_by)

    @property
    def handed_in(self) -> m.HandedIn:
        assert self.file
        return m.HandedIn(
            file=self.file, file_name=self.file_name, sha256=self.sha256, speaks=self.speaks
        )


COLUMNS = ", ".join(f"versions.{field}" for field in Version._fields)


def where(db: Database, condition: str, *parameters: object) -> list[Version]:
    found = db.rows(f"SELECT {COLUMNS} FROM versions WHERE {condition}", *parameters)
    return list(map(Version._make, found))


def of_team(db: Database, team: Team, condition: str = "1 = 1", *more: object) -> list[Version]:
    """Oldest first."""
    own = f"tournament = ? AND player = ? AND {condition} ORDER BY number"
    return where(db, own, *team.key, *more)


def numbered(db: Database, team: Team, number: int) -> Version:
    for version in of_team(db, team, "number = ?", number):
        return version
    raise Refusal(ErrorCode.NOT_FOUND, f"{team.player.label} has no version {number}")


def words_of(db: Database, version: Version) -> str:
    words: str = db.value("SELECT words FROM versions WHERE id = ?", version.id)
    return words


def kept_file(version: Version) -> int:
    if version.file is None:
        problem = f"the file of version {version.number} has made room for newer ones"
        raise Refusal(ErrorCode.NOT_FOUND, problem)
    return version.file


def count_pending(tx: Transaction, tournament: int, player: int) -> None:
    sql = f"SELECT count(*) FROM versions WHERE tournament = ? AND player = ? AND {PENDING}"
    tournaments.set_building(tx, tournament, player, tx.value(sql, tournament, player))


def settle(tx: Transaction, version: Version, *, passed: bool, words: str) -> None:
    """One that passes is chosen, unless a later one has passed before it."""
    tx.execute(
        "UPDATE versions SET state = ?, language = ?, speaks = ?, tools = ?, words = ? "
        "WHERE id = ?",
        *("passed" if passed else "failed", version.language, version.speaks, version.tools),
        *(words.replace("\0", ""), version.id),
    )
    count_pending(tx, version.tournament, version.player)
    later = "tournament = ? AND player = ? AND number > ? AND state = 'passed'"
    if passed and not where(tx, later, version.tournament, version.player, version.number):
        choose(tx, version)


def choose(tx: Transaction, version: Version) -> None:
    tx.execute(
        "UPDATE versions SET chosen = 1 - chosen WHERE tournament = ? AND player = ? "
        "AND (chosen = 1) != (id = ?)",
        *(version.tournament, version.player, version.id),
    )
    tournament = tournaments.numbered(tx, version.tournament)
    entrant = tournaments.entrant(tx, tournament, version.player)
    if not entrant or tournament.ended:
        return
    if tournament.traits.continuous or not tournaments.has_played(tx, tournament, entrant):
        tournaments.set_version(tx, tournament, version.player, version.number)


def store_fingerprints(tx: Transaction, version: Version, found: list[m.Fingerprint]) -> None:
    text = msgspec.json.encode(found).decode()
    tx.execute("UPDATE versions SET fingerprints = ? WHERE id = ?", text, version.id)


def put_back(tx: Transaction, version: Version) -> None:
    """Its worker is gone."""
    if version.attempts < MOST_ATTEMPTS:
        tx.execute("UPDATE versions SET state = 'waiting' WHERE id = ?", version.id)
    else:
        words = f"{MOST_ATTEMPTS} workers began to build it, and none finished. Tell the host."
        settle(tx, version, passed=False, words=words)
