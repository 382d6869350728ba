"""Which sheet, rows and column of a file are the entrants. It knows nothing of the database.

`python -m` runs it for `process`, with a `Source` on its input and a `Roster` on its output.
"""

import re
import sys
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice

import msgspec
from msgspec import Struct

from sttt_protocol.errors import quote
from sttt_protocol.messages.rosters import MAX_ROSTER

from . import headings, sheets, workbooks
from .entries import Entry, EntryReader, name_columns
from .headings import NAMING, Column, Kind, best, fold, meaning
from .sheets import MAX_COLUMNS, BadRoster, Row
from .workbooks import Sheet

_MAX_TEXT = 400_000  # bytes in all cells, so that the table of tokens fits in one frame
_MAX_STORED = 4_000_000  # each row is stored with its headings
_MAX_HEADING = 100
_ROWS_ABOVE_HEADER = 20
_ROWS_SHOWN = 4
_NOTES_SHOWN = 10
_LARGEST_TEAM = 8  # on average, or else the column may hold schools or classes
_PART_OF_A_COURSE = re.compile(
    r"\b(lab|section|tutorial|seminar|lecture|recitation|class|period|year|cohort|übung"
    r"|(mon|tues|wednes|thurs|fri)day|mon|tue|wed|thu|fri)(?![a-z])",
    re.IGNORECASE,
)
# The made-up students of Canvas and Blackboard, with which a teacher tries a course out.
_TEST_STUDENT = re.compile(r"student, test|test student|.*_previewuser", re.IGNORECASE)


class Source(Struct, frozen=True):
    data: bytes
    column: str | None = None
    sheet: str | None = None
    plain: bool = False  # one name on each line, and no heading


class Roster(Struct):
    """With a `question`, it has no entries: the host must pick from `sheets`, or from `choices`."""

    entries: list[Entry] = []  # best seed first
    notes: list[str] = []
    column: str | None = None
    columns: list[str] = []
    sample: list[list[str]] = []
    sheet: str | None = None
    sheets: list[str] = []
    choices: list[str] = []
    question: str | None = None


def read_roster(source: Source) -> Roster:
    """Raises BadRoster, which names every bad line."""
    if workbooks.is_workbook(source.data):
        return _read_workbook(source)
    text = sheets.text_of(source.data)
    if source.plain:
        roster = _read_table(Row(0, ["name"]), sheets.lines(text), None)
    else:
        tops = [_top(rows) for rows in sheets.splits(text)]
        ranks = [_find_header(top, source.column) for top in tops]
        rows = sheets.splits(text)[ranks.index(max(ranks))]
        roster = _read_rows(list(islice(rows, 2 * MAX_ROSTER)), source.column)
    if sheets.is_code_page(source.data):
        _check_letters(roster)
    return roster


def _top(rows: Iterable[Row]) -> list[Row]:
    top: list[Row] = []
    with suppress(BadRoster):  # the wrong delimiter, or a fault that is met again later
        top.extend(islice(rows, _ROWS_ABOVE_HEADER))
    return top


def _find_header(rows: list[Row], column: str | None) -> tuple[int, int, int, int]:
    """How well the likeliest row does as a header, for comparing, and last its place, negated."""

    def rank(place: int) -> tuple[int, int, int, int]:
        cells = rows[place].cells
        kinds = [kind for kind, member in map(meaning, cells) if kind and not member]
        names_them = fold(column) in map(fold, cells) if column else not NAMING.isdisjoint(kinds)
        # In a single column, "Okafor, Ines" may have no quotes, and is not two cells.
        too_wide = sum(len(row.cells) > len(cells) for row in rows[place:])
        return names_them * (1 + len(kinds)), sum(map(bool, cells)), -too_wide, -place

    return max(map(rank, range(min(len(rows), _ROWS_ABOVE_HEADER))), default=(0, 0, 0, 0))


def _read_workbook(source: Source) -> Roster:
    def has_names(sheet: Sheet) -> bool:
        return _find_header(sheet.rows, source.column)[0] > 0

    filled = [sheet for sheet in workbooks.read_sheets(source.data) if sheet.rows[1:]]
    names = [sheet.name for sheet in filled]
    found = list(filter(has_names, filled)) or filled
    if source.sheet:
        found = [sheet for sheet in filled if fold(sheet.name) == fold(source.sheet)]
    if not found:
        raise BadRoster(
            f"it has no sheet {quote(source.sheet)} with names, only {_listed(names, 'and')}"
            if source.sheet and names
            else "there are no names"
        )
    if len(found) > 1:
        which = _listed([sheet.name for sheet in found], "or")
        return Roster(sheets=names, question=f"which sheet has the entrants: {which}?")
    [sheet] = found
    roster = _read_rows(sheet.rows, source.column)
    roster.sheet, roster.sheets = sheet.name, names
    if sheet.hidden:
        lines = ", ".join(map(str, sheet.hidden[:10])) + " and more" * (len(sheet.hidden) > 10)
        roster.notes.insert(0, f"Rows that are hidden or filtered out are left out: {lines}.")
    return roster


def _read_rows(rows: list[Row], column: str | None) -> Roster:
    if not rows:
        raise BadRoster("it is empty")
    place = -_find_header(rows, column)[-1]
    line, titles = rows[place]
    folded = list(map(fold, titles))
    below = [row for row in rows[place + 1 :] if not _repeats(row, folded)]
    # Canvas has a row or two about the assignments before its students.
    for about, row in enumerate(below[:3]):
        if "points possible" in map(fold, row.cells):
            below = below[about + 1 :]
    return _read_table(Row(line, [title[:_MAX_HEADING] for title in titles]), below, column)


def _repeats(row: Row, folded: list[str]) -> bool:
    return all(fold(row.cell(place)) == title for place, title in enumerate(folded))


def _read_table(header: Row, rows: list[Row], wanted: str | None) -> Roster:
    _check_size(header, rows)
    notes = []
    if len(header.cells) > 2:
        tests = [row for row in rows if any(map(_TEST_STUDENT.fullmatch, row.cells))]
        notes = [f"Line {row.line} is left out: it is the course's test student." for row in tests]
        lines = {row.line for row in tests}
        rows = [row for row in rows if row.line not in lines]
    columns = headings.columns_of(header, rows)
    usable = [
        column
        for column in columns
        if column.kind not in (Kind.TIME, Kind.TOKEN, Kind.SEED)
        and not all(map(headings.is_address, column.cells))
    ]
    roster = Roster(
        columns=[column.title for column in columns],
        sample=[[row.cell(one.place)[:60] for one in columns] for row in rows[:_ROWS_SHOWN]],
        choices=[column.title for column in usable],
    )
    candidates = [_named(wanted, columns, usable)] if wanted else _candidates(columns)
    if len(candidates) != 1:
        roster.question = _question(candidates, usable)
        return roster
    [chosen] = candidates
    if [fold(column.title) for column in columns].count(fold(chosen.title)) > 1:
        raise BadRoster(f"line {header.line}: two columns are headed {quote(chosen.title)}")
    reader = EntryReader(header, columns, chosen, teams=_names_teams(chosen, columns))
    roster.column, roster.entries = chosen.title, reader.read(rows)
    if not roster.entries:
        raise BadRoster("it has no students")
    notes += reader.notes
    more = len(notes) - _NOTES_SHOWN
    roster.notes = notes[:_NOTES_SHOWN] + [f"There are {more} more such notes."] * (more > 0)
    return roster


def _check_size(header: Row, rows: list[Row]) -> None:
    if not rows:
        below = f" below the heading on line {header.line}" if header.line else ""
        raise BadRoster(f"there are no names{below}")
    if len(rows) > MAX_ROSTER:
        raise BadRoster(f"it has too many rows: one import takes at most {MAX_ROSTER}")
    if any(row.cell(MAX_COLUMNS) for row in (header, *rows)):
        raise BadRoster(f"it has more than {MAX_COLUMNS} columns")
    sizes = [len("".join(row.cells).encode()) + len(row.cells) for row in (header, *rows)]
    if sum(sizes) > _MAX_TEXT:
        raise BadRoster(f"it has more than {_MAX_TEXT // 1000} kB of text: delete some columns")
    if sizes[0] * len(rows) > _MAX_STORED:
        raise BadRoster("its headings are too long for so many rows: delete some columns")


def _named(wanted: str, columns: list[Column], usable: list[Column]) -> Column:
    for column in columns:
        if fold(column.title) == fold(wanted[:_MAX_HEADING]):
            if column.kind is Kind.ADDRESS:
                raise BadRoster(f"{quote(column.title)} has e-mail addresses, and names are public")
            return column
    others = f": choose {_listed([one.title for one in usable], 'or')}" if usable else ""
    raise BadRoster(f"no column with names is headed {quote(wanted)}{others}")


def _candidates(columns: list[Column]) -> list[Column]:
    """The columns that may name the entrants. It is clear if there is one."""
    people = name_columns([column for column in columns if not column.member])[:1]
    teams = best(columns, Kind.TEAM, Kind.GROUP)
    if not (people and teams):
        return [teams] if teams else people
    values = {cell.casefold() for cell in teams.cells}
    are_large = len(teams.cells) > _LARGEST_TEAM * len(values)
    if teams.kind is Kind.TEAM or all("team" in value for value in values):
        return [*people, teams] if are_large else [teams]
    if are_large or len(values) == 1 or all(map(_PART_OF_A_COURSE.search, values)):
        return people
    return [*people, teams]


def _names_teams(chosen: Column, columns: list[Column]) -> bool:
    if chosen.kind is None:
        return len(set(chosen.cells)) < len(chosen.cells) and bool(name_columns(columns))
    return chosen.kind in (Kind.TEAM, Kind.GROUP)


def _question(candidates: list[Column], usable: list[Column]) -> str:
    if candidates:
        people, teams = (quote(column.title) for column in candidates)
        examples = _listed(list(dict.fromkeys(candidates[1].cells))[:2], "and")
        return f"does each person under {people} play alone, or are {examples} under {teams} teams?"
    if not usable:
        raise BadRoster("it has no column of names, and an e-mail address is never made public")
    return (
        f"which column has the names: {_listed([column.title for column in usable], 'or')}? "
        "If these are no headings, put a row above them, with 'Name' above the names"
    )


def _listed(titles: list[str], word: str) -> str:
    *most, last = [quote(title) for title in titles[:12]]
    return f"{', '.join(most)} {word} {last}" if most else last


def _check_letters(roster: Roster) -> None:
    """A few names cannot tell code pages apart, so only what reads as Western European passes."""
    names = [
        (person.line, name)
        for entry in roster.entries
        for person in entry.people
        for name in (entry.shown, person.name)
        if not name.isascii()
    ]
    for line, name in names:
        if sheets.looks_garbled(name):
            problem = f"line {line} would give {quote(name)}, since the file does not say"
            raise BadRoster(f"{problem} which alphabet it is in: {sheets.SAVE_AS_UNICODE}")
    if names:
        roster.notes.append(
            f"It was read as Western European text. If a name such as {names[0][1]} is misspelled, "
            f"{sheets.SAVE_AS_UNICODE}."
        )


if __name__ == "__main__":
    answer: Roster | str
    try:
        answer = read_roster(msgspec.msgpack.decode(sys.stdin.buffer.read(), type=Source))
    except BadRoster as error:
        answer = str(error)
    sys.stdout.buffer.write(msgspec.msgpack.encode(answer))
