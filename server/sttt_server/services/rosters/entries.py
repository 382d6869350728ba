"""A table's rows as entrants and their people, once it is settled which column names them."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from anyascii import anyascii
from msgspec import Struct

from sttt_protocol.errors import quote

from ...domain.display_names import BadName, key, tidy
from .headings import ADDRESS, Column, Kind, best, is_address, meaning
from .sheets import BadRoster, Row

_PROBLEMS_SHOWN = 20
_MAX_KEY = 254  # the longest that an address may be
_STAFF = re.compile(r"(non-editing |editing)?teacher|instructor|ta|teaching assistant|observer")


class Person(Struct):
    """What a file does not say is empty."""

    line: int
    name: str
    key: str  # of the name
    number: str
    address: str
    details: dict[str, str]

    @property
    def called(self) -> str:
        return self.name or self.address or self.number


class Entry(Struct):
    """One entrant. The people of a `team` get a token each; otherwise there is one token."""

    line: int
    text: str  # what its handle is made from
    shown: str
    key: str  # of `shown`
    seed: float
    team: bool
    people: list[Person]


class _Listed(NamedTuple):
    team: str
    shown: str
    seed: float
    person: Person


def complain(what: str, problems: list[str]) -> BadRoster:
    more = len(problems) - _PROBLEMS_SHOWN
    shown = problems[:_PROBLEMS_SHOWN] + [f"and {more} more"] * (more > 0)
    return BadRoster("\n  ".join([f"{what}:", *shown]))


def name_columns(columns: list[Column]) -> list[Column]:
    """The one or two that make up a person's name."""
    whole = best(columns, Kind.NAME)
    first, last = best(columns, Kind.FIRST_NAME), best(columns, Kind.LAST_NAME)
    if first and last and not whole:
        return [first, last]
    part = last or first
    if whole and part and not _contains(whole, part):
        return [whole, part] if last else [part, whole]  # "Name" and "Surname", "Prénom" and "Nom"
    only = whole or best(columns, Kind.FIRST_NAME, Kind.BOT, Kind.DISPLAY_NAME, Kind.LOGIN) or last
    return [only] if only else []


def _contains(whole: Column, part: Column) -> bool:
    words = {word for cell in whole.cells for word in cell.replace(",", " ").split()}
    return 2 * sum(cell.split()[0] in words for cell in part.cells if cell.split()) > len(
        part.cells
    )


def keys_in(details: dict[str, str]) -> tuple[str, str]:
    """The number and the address in a row that was stored without them."""
    kinds = {meaning(title)[0]: cell for title, cell in reversed(details.items()) if cell}
    addresses = (_address(cell) for cell in (kinds.get(Kind.ADDRESS, ""), *details.values()))
    return _number(kinds.get(Kind.NUMBER, "")), next(filter(None, addresses), "")


def _number(cell: str, kind: Kind | None = Kind.NUMBER) -> str:
    """A spreadsheet drops leading zeros, and adds signs, on its way from one file to the next."""
    text = key(cell[:_MAX_KEY]).lstrip("'")
    if re.fullmatch(r"\d[.,]\d+e\+\d+|#\D.*|\W*", text):  # rounded, or an error such as #N/A
        return ""
    if kind is Kind.LOGIN:
        return text
    number = re.sub(r"[.,]0{1,2}$|[ .,#]", "", text).lstrip("0")
    return number if re.search(r"\d", number) else ""  # not "none" or "to come"


def _address(cell: str) -> str:
    found = ADDRESS.search(cell[:_MAX_KEY])
    return found[0].lstrip("'").casefold() if found else ""


def _name(cell: str) -> str:
    if is_address(cell):
        raise BadRoster(f"{quote(cell)} has an e-mail address in it, and names are public")
    if cell.isascii() and not re.search(r"\w", cell):
        raise BadRoster(f"{quote(cell)} is not a name")
    # An apostrophe is how a spreadsheet's text is kept from being a formula.
    return tidy(re.sub("^'(?=[-=+@]|[A-Za-z0-9_.-]+$)", "", cell))


def _seed(text: str) -> float:
    if not re.fullmatch(r"([0-9]{1,6}([.,]0{1,2})?)?", text):
        raise BadRoster(f"the seed {quote(text)} is not a whole number")
    return int(re.split("[.,]", text)[0]) if text else math.inf


class _PersonColumns:
    """Where a row has one person's name, number and address."""

    def __init__(self, columns: list[Column], chosen: Column | None, *, is_form: bool) -> None:
        kinds = [Kind.NUMBER, Kind.LOGIN] + [Kind.ID] * (not is_form)
        self.numbers = [column for kind in kinds if (column := best(columns, kind))]
        self.address = best(columns, Kind.ADDRESS)
        names = name_columns(columns)
        self.names = names = [chosen] if chosen and chosen not in names[:1] else names
        self.surname_first = [column.kind for column in names] == [Kind.NAME] and all(
            cell.count(",") == 1 or " " not in cell for cell in names[0].cells
        )

    def read(self, row: Row, details: dict[str, str]) -> Person:
        name = " ".join(row.cell(column.place) for column in self.names).strip()
        if self.surname_first:
            name = " ".join(reversed(name.split(",")))
        numbers = (_number(row.cell(column.place), column.kind) for column in self.numbers)
        address = _address(row.cell(self.address.place)) if self.address else ""
        name, number = name and _name(name), next(filter(None, numbers), "")
        return Person(row.line, name, key(name), number, address, details)


class EntryReader:
    """`chosen` names the entrants, who are teams if `teams`. `notes` is for the host to read."""

    def __init__(self, header: Row, columns: list[Column], chosen: Column, *, teams: bool) -> None:
        self.notes: list[str] = []
        self._problems: list[tuple[int, str]] = []
        self._chosen, self._teams = chosen, teams
        self._is_form = best(columns, Kind.TIME) is not None
        places = {one.kind: one.place for one in columns if one != chosen}
        self._shown, self._seed = places.get(Kind.DISPLAY_NAME), places.get(Kind.SEED)
        self._role = places.get(Kind.ROLE)
        by_member = defaultdict(list)
        for column in columns:
            if not (teams and column == chosen):
                by_member[column.member if teams else 0].append(column)
        groups = [by_member[member] for member in sorted(by_member) if member] or [by_member[0]]
        self._people = [
            _PersonColumns(one, None if teams else chosen, is_form=self._is_form) for one in groups
        ]
        if not header.line:  # a typed list
            self._people[0].surname_first = False
        # A first name is kept beside its surname, since a gradebook wants them apart again.
        is_part = not teams and len(self._people[0].names) > 1
        self._details = _other_columns(header, [] if is_part else [chosen.place])

    def read(self, rows: list[Row]) -> list[Entry]:
        """Best seed first. Raises BadRoster, which names every bad line."""
        listed: list[_Listed] = []
        for row in rows:
            try:
                listed += self._read_row(row)
            except (BadRoster, BadName) as problem:
                self._problems.append((row.line, str(problem)))
        if listed and re.fullmatch(
            "totals?|sum", last := listed[-1].team or listed[-1].person.name, re.I
        ):
            advice = "delete the row, or move it up if it is an entrant"
            self._problems.append((rows[-1].line, f"{last} looks like a sum: {advice}"))
        entries = self._group(self._once_each(listed))
        if self._problems:
            problems = [f"line {line}: {problem}" for line, problem in sorted(self._problems)]
            raise complain("these rows cannot be read", problems)
        return sorted(entries, key=lambda entry: entry.seed)

    def _read_row(self, row: Row) -> Iterator[_Listed]:
        if _STAFF.fullmatch(role := row.cell(self._role).lower()):
            self.notes.append(f"Line {row.line} is left out, since its role is {role}.")
            return
        details = {title: row.cell(place) for title, place in self._details.items()}
        people = [columns.read(row, details) for columns in self._people]
        team = row.cell(self._chosen.place) if self._teams else ""
        shown = row.cell(self._shown)
        for person in [one for one in people if one.called] or people[:1]:
            if not (team or person.name):
                raise BadRoster(f"the name is missing under {quote(self._chosen.title)}")
            yield _Listed(
                team and _name(team), shown and _name(shown), _seed(row.cell(self._seed)), person
            )

    def _once_each(self, listed: list[_Listed]) -> list[_Listed]:
        """Of a person's rows, the last stands in the place of the first."""
        kept: list[_Listed] = []
        places: dict[tuple[str, ...], int] = {}
        for one in listed:
            marks = _marks(one.person)
            earlier = (places[mark] for mark in marks if mark in places)
            place = next((at for at in earlier if not _differ(kept[at].person, one.person)), None)
            if place is None:
                place = len(kept)
                kept.append(one)
            else:
                self._note_repeat(kept[place], one)
                kept[place] = one
            places |= dict.fromkeys(marks, place)
        return kept

    def _note_repeat(self, first: _Listed, again: _Listed) -> None:
        person, line = again.person, first.person.line
        problem = f"{person.called} is on line {line} too"
        known = (person.number or person.address) and (first.person.number or first.person.address)
        if (
            person.name
            and first.person.name
            and given_name(person.name) != given_name(first.person.name)
        ):
            problem = f"{person.name} has the student number of {first.person.name} on line {line}"
            self._problems.append((person.line, problem))
        elif not (self._is_form or known):
            advice = "if they are two people, tell them apart by name, student number or address"
            self._problems.append((person.line, f"{problem}: delete one row, or {advice}"))
        elif not self._is_form and key(first.team) != key(again.team):
            self._problems.append((person.line, f"{problem}, in another team"))
        else:
            self.notes.append(
                f"{person.called} is on lines {line} and {person.line}: the later counts."
            )

    def _group(self, listed: list[_Listed]) -> list[Entry]:
        entries: dict[str | int, Entry] = {}
        for place, (team, shown, seed, person) in enumerate(listed):
            text = team or person.name
            shown = shown or text
            entry = entries.setdefault(
                key(team) or place,
                Entry(person.line, text, shown, key(shown), seed, bool(team and person.called), []),
            )
            if team and entry.team != bool(person.called):
                line = person.line if entry.team else entry.line
                self._problems.append((line, f"it names no member of {team}, as other rows do"))
            entry.seed = min(entry.seed, seed)
            entry.people.append(person)
        if self._teams:
            self._check_teamless(
                [one.person for one in listed if not one.team], len(entries) < len(listed)
            )
        return list(entries.values())

    def _check_teamless(self, people: list[Person], teams_repeat: bool) -> None:
        """Merged cells that are saved as CSV leave a team's name on its first row only."""
        for person in people:
            if teams_repeat or self._is_form:
                self.notes.append(f"{person.name} has no team, and enters alone.")
            else:
                problem = f"{person.name} has no team: write a team's name on each of its rows"
                self._problems.append((person.line, problem))


def _marks(person: Person) -> list[tuple[str, ...]]:
    """What two rows of one person may share. A family may have one address for two children."""
    given = given_name(person.name)
    marks = [
        person.number and ("number", person.number, "" if is_long(person.number) else person.key),
        person.address and ("address", person.address, given),
        person.name and ("name", person.key),
    ]
    return [mark for mark in marks if mark]


def given_name(name: str) -> str:
    """Its first letters, so that Tom is Tomás."""
    return anyascii(name).casefold().partition(" ")[0][:3]


def _differ(one: Person, other: Person) -> bool:
    if one.number and other.number:
        return one.number != other.number
    return bool(one.address and other.address and one.address != other.address)


def is_long(number: str) -> bool:
    """A short number may be a place in the register, which every class has anew."""
    return len(number) > 4


def _other_columns(header: Row, left_out: list[int]) -> dict[str, int]:
    """Their titles, made distinct. Old tokens are not kept: a file of them may be read again."""
    columns: dict[str, int] = {}
    for place, title in enumerate(header.cells):
        if (
            title
            and place not in left_out
            and meaning(title)[0] not in (Kind.DISPLAY_NAME, Kind.TOKEN)
        ):
            columns[f"{title} ({place + 1})" if title in columns else title] = place
    return columns
