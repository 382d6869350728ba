"""Which people and entrants of a file the server knows already. It only reads.

A student number or an address identifies a person. A name alone does so only if the file as a whole
is familiar, because another class may have a pupil of the same name, and its own "Team 1".
"""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from sttt_protocol.messages.base import is_name

from ...domain.display_names import ascii_names, key
from ...store.base import Database, Row
from ..records import people, players
from ..records.people import Member
from .entries import Entry, Person, given_name, is_long, keys_in

_CHUNK = 500  # values in one query
_MOST_NAMESAKES = 20  # that are looked at, so that a thousand cost no more
_STEM = 26  # leaves room in a handle for a number


@dataclass
class Match:
    entry: Entry
    before: list[Member | None]  # for each of its people, the row that last described them
    player: int | None = None  # None if it needs an account
    handle: str = ""


class Matching(NamedTuple):
    matches: list[Match]
    present: list[Member]  # the tournament's members before this import
    replaced: set[int]  # the earlier files of which this one is a newer version
    amends: bool  # it only corrects a few rows of earlier files


class _Identity(NamedTuple):
    name: str
    number: str
    address: str
    given_name: str

    def filled(self, fields: list[str]) -> frozenset[str]:
        return frozenset(field for field in fields if getattr(self, field))


def rows_where_in(db: Database, sql: str, values: Iterable[object]) -> Iterator[Row]:
    """`sql` ends in `IN`."""
    distinct = list(dict.fromkeys(filter(None, values)))
    for start in range(0, len(distinct), _CHUNK):
        chunk = distinct[start : start + _CHUNK]
        yield from db.rows(f"{sql} ({', '.join('?' * len(chunk))})", *chunk)


def match(
    db: Database,
    tournament: int,
    entrants: dict[int, str],
    entries: list[Entry],
    *,
    typed: bool,
    replace: bool | None,
) -> Matching:
    """`entrants` has the key of the name that each of the tournament's players is shown by."""
    return _Matcher(db, tournament, entrants, entries, typed).run(replace)


class _Matcher:
    def __init__(
        self,
        db: Database,
        tournament: int,
        entrants: dict[int, str],
        entries: list[Entry],
        typed: bool,
    ) -> None:
        self._db, self._tournament, self._entrants, self._typed = db, tournament, entrants, typed
        self._matches = [Match(entry, [None] * len(entry.people)) for entry in entries]
        # An entrant that is not a team is one person, whatever number of rows it has.
        self._wanted = {
            (number, place): _identity_of(entry, person)
            for number, entry in enumerate(entries)
            for place, person in enumerate(entry.people if entry.team else entry.people[:1])
        }
        self._claimed: set[int] = set()
        self._by_handle, self._by_label = self._accounts_by_name()
        self._rows = self._load_rows()
        self._present = [row for row in self._rows if self._is_present(row)]

    def run(self, replace: bool | None) -> Matching:
        doubtful = self._match_people()
        known = sum(
            sum(map(bool, one.before)) or any(self._namesakes(one.entry)) * len(one.before)
            for one in self._matches
        )
        familiar = self._typed or 2 * known >= len(self._wanted)
        covered = self._covered_files()
        for number, place in doubtful:
            row = self._matches[number].before[place]
            if row and not (familiar or row.file in covered):
                self._matches[number].before[place] = None

        files = {row.file for row in self._present if row.file}
        replaced = files if replace else files & covered
        amends = familiar and not replaced
        self._find_own_accounts()
        self._find_teams(replaced, amends)
        self._find_by_name(familiar)
        self._give_handles()
        if replace is False or self._typed:
            replaced = set()
        return Matching(self._matches, self._present, replaced, amends)

    def _is_present(self, row: Member) -> bool:
        return row.tournament == self._tournament and row.removed_by is None

    def _accounts_by_name(self) -> tuple[dict[str, int], dict[str, list[int]]]:
        """Outside the tournament, a name that somebody chose for themselves gets them no place."""
        entries = [one.entry for one in self._matches]
        handles = (entry.text.lower() for entry in entries if is_name(entry.text))
        by_handle = "SELECT lower(name), id FROM players WHERE lower(name) IN"
        given = (
            "SELECT player, key FROM display_names JOIN players ON players.id = player "
            "WHERE from_host = 1 AND registered = 1 AND key IN"
        )
        labels = self._entrants | dict(rows_where_in(self._db, given, (one.key for one in entries)))
        by_label = defaultdict(list)
        for player, label in labels.items():
            by_label[label].append(player)
        return dict(rows_where_in(self._db, by_handle, handles)), by_label

    def _load_rows(self) -> list[Member]:
        """All that may be about these people. The ones that count most come first."""
        select = f"SELECT {people.COLUMNS} FROM members WHERE"
        wanted = self._wanted.values()
        named = [player for group in self._by_label.values() for player in group]
        searches: dict[str, Iterable[object]] = {
            "tournament": [self._tournament],
            "number": (one.number for one in wanted),
            "address": (one.address for one in wanted),
            "name_key": (one.name for one in wanted),
            "player": [*self._by_handle.values(), *named],
        }
        found = {
            row[0]: Member._make(row)
            for column, values in searches.items()
            for row in rows_where_in(self._db, f"{select} {column} IN", values)
        }
        rows = [_with_keys(row) for row in found.values() if row.person or row.removed_by is None]
        return sorted(
            rows,
            key=lambda row: (row.tournament != self._tournament, bool(row.removed_by), -row.id),
        )

    def _match_people(self) -> list[tuple[int, int]]:
        """By the best evidence first. Gives those matches that rest on too little by themselves."""
        latest: dict[int, Member] = {}
        for row in self._rows:
            if not (self._typed and row.in_team):
                latest.setdefault(row.person or -row.id, row)
        known = {
            row: _Identity(row.name_key, row.number, row.address, given_name(row.name))
            for row in latest.values()
        }
        waiting = dict(self._wanted)

        def pair(mark: Callable[[_Identity], Hashable], *, unless_both: str = "") -> None:
            """Pairs those with the same mark. It is not done where both sides have a field that
            is named in `unless_both`, since an earlier call has found that they differ in it."""
            fields = unless_both.split()
            by_mark: dict[Hashable, dict[frozenset[str], deque[Member]]] = defaultdict(dict)
            for row, one in known.items():
                by_mark[mark(one)].setdefault(one.filled(fields), deque()).append(row)
            for (number, place), one in list(waiting.items()):
                for filled, rows in by_mark[mark(one)].items():
                    if mark(one) and rows and filled.isdisjoint(one.filled(fields)):
                        self._matches[number].before[place] = row = rows.popleft()
                        del known[row], waiting[number, place]
                        break

        pair(lambda one: one.number and (one.number, one.name))
        pair(lambda one: one.address and (one.address, one.name))
        pair(lambda one: is_long(one.number) and one.number)
        pair(lambda one: one.address and (one.address, one.given_name), unless_both="number")
        doubtful = list(waiting)
        pair(lambda one: one.address, unless_both="number")  # it may be a sibling's too
        pair(lambda one: one.name, unless_both="number address")
        return doubtful

    def _covered_files(self) -> set[int]:
        """The earlier files of whose people this one has half or more."""
        rows = [row for one in self._matches for row in one.before if row and not row.removed_by]
        shared = Counter(row.file for row in rows)
        sql = "SELECT file FROM members WHERE removed_by IS NULL AND file IN"
        sizes = Counter(file for (file,) in rows_where_in(self._db, sql, shared))
        return {file for file, size in sizes.items() if 2 * shared[file] >= size}

    def _claim(self, one: Match, players: Iterable[int]) -> None:
        if one.player is None:
            one.player = next((player for player in players if player not in self._claimed), None)
            self._claimed.add(one.player or 0)

    def _find_own_accounts(self) -> None:
        alone = [(one, one.before[0]) for one in self._matches if not one.entry.team]
        sql = "SELECT person, id, player FROM members WHERE in_team = 0 AND person IN"
        found = sorted(rows_where_in(self._db, sql, (row.person for _, row in alone if row)))
        accounts = {person: player for person, _, player in found}
        for one, row in alone:
            if row and not row.in_team:
                self._claim(one, [row.player])
            elif row and row.person in accounts:
                self._claim(one, [accounts[row.person]])

    def _find_teams(self, replaced: set[int], amends: bool) -> None:
        """A team that keeps most of its members is the same team, even under another name."""
        sizes = Counter(row.player for row in self._present)
        here = {
            row.player: row for row in reversed(self._rows) if row.tournament == self._tournament
        }
        by_label = defaultdict(list)
        for player, row in here.items():
            for label in {key(row.entrant), self._entrants.get(player)}:
                by_label[label].append(player)
        teams = [
            (
                one,
                Counter(
                    row.player for row in one.before if row and (row.in_team or not row.person)
                ),
            )
            for one in self._matches
            if one.entry.team
        ]
        for one, shared in teams:
            for player, count in shared.items():
                most = 2 * count > max(sizes[player], len(one.before))
                if most and player in here and here[player].file in replaced:
                    self._claim(one, [player])
        for one, shared in teams:
            named = by_label[one.entry.key]
            evidence = {player: (here[player].file in replaced, shared[player]) for player in named}
            likely = [
                player for player in named if any(evidence[player]) or (amends and len(named) == 1)
            ]
            self._claim(one, sorted(likely, key=evidence.__getitem__, reverse=True))
        for one, shared in teams:
            elsewhere = (row for row in one.before if row and key(row.entrant) == one.entry.key)
            self._claim(
                one, (row.player for row in elsewhere if 2 * shared[row.player] >= len(one.before))
            )

    def _namesakes(self, entry: Entry) -> Iterator[int]:
        """The accounts of that name which nothing shows to be somebody else's."""
        has_keys = entry.team or bool(entry.people[0].number or entry.people[0].address)
        handle = self._by_handle.get(entry.text.lower())
        for player in (handle, *self._by_label.get(entry.key, [])[:_MOST_NAMESAKES]):
            if player and not (has_keys and player in self._identified):
                yield player

    @cached_property
    def _identified(self) -> set[int]:
        return {
            row.player
            for row in self._rows
            if row.number or row.address or (row.in_team and row.person)
        }

    def _find_by_name(self, familiar: bool) -> None:
        """Accounts that no roster has described: made by their owners, or by hand."""
        described = {row.player for row in self._rows}
        for one in self._matches:
            handle = self._by_handle.get(one.entry.text.lower())
            self._claim(
                one,
                (
                    player
                    for player in self._namesakes(one.entry)
                    if familiar
                    or (player not in described and (player == handle or player in self._entrants))
                ),
            )

    def _give_handles(self) -> None:
        sql = "SELECT id, name FROM players WHERE id IN"
        handles: dict[int | None, str] = dict(
            rows_where_in(self._db, sql, (one.player for one in self._matches))
        )
        taken = {handle.lower() for handle in handles.values()}
        numbered: dict[str, Iterator[str]] = {}  # one series for a stem, or the search is quadratic

        def is_free(handle: str) -> bool:
            return not (
                handle.lower() in taken
                or self._db.row("SELECT 1 FROM players WHERE lower(name) = ?", handle.lower())
                or players.ban_reason(self._db, handle) is not None
            )

        # A name that is a handle as it stands has the first right to it.
        for one in sorted(self._matches, key=lambda one: not is_name(one.entry.text)):
            if one.player in handles:
                # A guest may have to make way, and the new account is spelled as in the file.
                same = handles[one.player].lower() == one.entry.text.lower()
                one.handle = one.entry.text if same else handles[one.player]
                continue
            one.player, one.handle = None, next(ascii_names(one.entry.text))
            if not is_free(one.handle):
                stem = one.handle[:_STEM]
                one.handle = next(
                    filter(is_free, numbered.setdefault(stem.lower(), ascii_names(stem)))
                )
            taken.add(one.handle.lower())


def _identity_of(entry: Entry, person: Person) -> _Identity:
    name = person.key if entry.team or person.key else entry.key
    return _Identity(name, person.number, person.address, given_name(person.name))


def _with_keys(row: Member) -> Member:
    """A row that has no person was stored with nothing but its cells."""
    if row.person:
        return row
    number, address = keys_in(row.columns)
    name = "" if row.in_team else row.entrant
    return row._replace(number=number, address=address, name=name, name_key=key(name))
