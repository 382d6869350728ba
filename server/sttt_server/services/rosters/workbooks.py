"""The sheets of an XLSX, XLS or ODS workbook, as their owner sees them.

Calamine reads the values. It does not tell of hidden rows or of number formats, nor of merged cells
in ODS, so each kind of file has a function here that finds those.
"""

import io
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import datetime, time
from functools import partial
from itertools import product
from typing import TYPE_CHECKING, NamedTuple
from xml.etree.ElementTree import Element, fromstring, iterparse
from zipfile import ZipFile

from sttt_protocol.errors import quote
from sttt_protocol.messages.rosters import MAX_ROSTER

from .sheets import MAX_COLUMNS, MAX_LINES, BadRoster, Row, row_of

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_MAX_UNPACKED = 20 * 1024 * 1024
_MAX_SHEETS = 20
_MAX_ROWS = MAX_ROSTER + 20  # hidden ones count, and so do a title and the headings
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_SHEET_ID = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"

Cell = tuple[int, int]  # row and column, from 0


class Sheet(NamedTuple):
    name: str
    rows: list[Row]
    hidden: list[int]  # the lines that have something in them, and were left out


@dataclass
class _Looks:
    hidden: set[int] = field(default_factory=set)
    merged: list[tuple[Cell, Cell]] = field(default_factory=list)
    # A student's number is often stored as 123, and shown as 00123.
    digits: dict[Cell, int] = field(default_factory=dict)


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLE))


def read_sheets(data: bytes) -> list[Sheet]:
    # Only the process that reads a workbook needs it, and not the server.
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        looks_of = _looks_reader(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = [
            sheet.name
            for sheet in book.sheets_metadata
            if (sheet.typ, sheet.visible) == (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible)
        ]
        if len(names) > _MAX_SHEETS:
            raise BadRoster(f"it has more than {_MAX_SHEETS} sheets")
        return [
            _as_seen(book.get_sheet_by_name(name, load_merged_cells=False), looks_of)
            for name in names
        ]
    except BadRoster:
        raise
    except Exception:  # a damaged workbook can fail in any of the parsers beneath
        raise BadRoster(
            "it is no spreadsheet, or is damaged or locked: save it as CSV or XLSX"
        ) from None


def _looks_reader(data: bytes) -> Callable[[str], _Looks]:
    if data.startswith(_OLE):
        return partial(_xls_looks, data)
    archive = ZipFile(io.BytesIO(data))
    if sum(part.file_size for part in archive.infolist()) > _MAX_UNPACKED:
        raise BadRoster(f"it unpacks to more than {_MAX_UNPACKED >> 20} MB: save it as CSV")
    return partial(_ods_looks if "content.xml" in archive.namelist() else _xlsx_looks, archive)


def _as_seen(sheet: "CalamineSheet", looks_of: Callable[[str], _Looks]) -> Sheet:
    last_row, last_column = sheet.end or (0, 0)
    if last_row >= MAX_LINES:
        raise BadRoster(f"the sheet {quote(sheet.name)} goes on past line {MAX_LINES}")
    if last_column >= MAX_COLUMNS:
        raise BadRoster(f"the sheet {quote(sheet.name)} has more than {MAX_COLUMNS} columns")
    values = sheet.to_python(skip_empty_area=False)
    filled = [place for place, row in enumerate(values) if any(row)]
    if len(filled) > _MAX_ROWS:
        raise BadRoster(f"it has {len(filled)} rows, and one import takes at most {MAX_ROSTER}")
    looks = looks_of(sheet.name)
    text = {
        row: [
            _as_shown(value, looks.digits.get((row, column), 0))
            for column, value in enumerate(values[row])
        ]
        for row in filled
    }
    for (top, left), (bottom, _) in looks.merged:
        for row in range(top + 1, min(bottom, last_row) + 1):
            if top in text and row in text and left <= last_column:
                text[row][left] = text[top][left]
    rows = [one for place in filled if any((one := row_of(place + 1, text[place])).cells)]
    return Sheet(
        sheet.name,
        [row for row in rows if row.line - 1 not in looks.hidden],
        [row.line for row in rows if row.line - 1 in looks.hidden],
    )


def _as_shown(value: object, digits: int) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    return str(value).zfill(digits if type(value) is int else 0)


def _zeros(number_format: str) -> int:
    return 0 if number_format.strip("0") else len(number_format)


def _cell_at(reference: str) -> Cell:
    column = 0
    for letter in re.findall("[A-Z]", reference):
        column = 26 * column + ord(letter) - ord("A") + 1
    return int(re.sub(r"\D", "", reference)) - 1, column - 1


def _xlsx_looks(archive: ZipFile, name: str) -> _Looks:
    def attributes(part: str, path: str) -> list[dict[str, str]]:
        if part not in archive.namelist():
            return []
        return [element.attrib for element in fromstring(archive.read(part)).iterfind(path)]

    sheets = {one["name"]: one for one in attributes("xl/workbook.xml", "{*}sheets/*")}
    parts = {one["Id"]: one["Target"] for one in attributes("xl/_rels/workbook.xml.rels", "*")}
    part = "xl/" + parts[sheets[name][_SHEET_ID]].removeprefix("/xl/")
    formats = attributes("xl/styles.xml", "{*}numFmts/*")
    zeros = {one["numFmtId"]: _zeros(one["formatCode"]) for one in formats}
    styles = attributes("xl/styles.xml", "{*}cellXfs/*")
    digits = {str(place): zeros.get(one.get("numFmtId", "")) for place, one in enumerate(styles)}

    looks, line = _Looks(), 0
    for _, element in iterparse(archive.open(part)):
        if element.tag.endswith("}row"):
            line = int(element.get("r", line + 1))
            if element.get("hidden") in ("1", "true"):
                looks.hidden.add(line - 1)
            for cell in element:
                if (width := digits.get(cell.get("s", "0"))) and "r" in cell.attrib:
                    looks.digits[_cell_at(cell.attrib["r"])] = width
            element.clear()
        elif element.tag.endswith("}mergeCell"):
            corners = element.attrib["ref"].split(":")
            looks.merged.append((_cell_at(corners[0]), _cell_at(corners[-1])))
    return looks


def _xls_looks(data: bytes, name: str) -> _Looks:
    import xlrd  # only this rare kind of file needs it

    # It would print its warnings where this process writes its answer.
    book = xlrd.open_workbook(
        file_contents=data, formatting_info=True, on_demand=True, logfile=io.StringIO()
    )
    sheet = book.sheet_by_name(name)
    zeros = [_zeros(book.format_map[style.format_key].format_str or "") for style in book.xf_list]
    cells = product(range(min(sheet.nrows, MAX_LINES)), range(min(sheet.ncols, MAX_COLUMNS)))
    return _Looks(
        {row for row, info in sheet.rowinfo_map.items() if info.hidden},
        [((top, left), (end - 1, left)) for top, end, left, _ in sheet.merged_cells],
        {cell: width for cell in cells if (width := zeros[sheet.cell_xf_index(*cell)])},
    )


def _ods_looks(archive: ZipFile, name: str) -> _Looks:
    tables = fromstring(archive.read("content.xml")).iter(f"{_TABLE}table")
    table = next(one for one in tables if one.get(f"{_TABLE}name") == name)
    looks = _Looks()
    for rows, row in _repeated(table.iter(f"{_TABLE}table-row"), "rows", MAX_LINES):
        if row.get(f"{_TABLE}visibility") in ("collapse", "filter"):
            looks.hidden.update(rows)
        for columns, cell in _repeated(iter(row), "columns", MAX_COLUMNS):
            if span := cell.get(f"{_TABLE}number-rows-spanned"):
                looks.merged.append(((rows[0], columns[0]), (rows[0] + int(span) - 1, columns[0])))
            if re.fullmatch(r"0\d+", shown := cell.findtext("{*}p", "")):
                looks.digits.update(dict.fromkeys(product(rows, columns), len(shown)))
    return looks


def _repeated(elements: Iterator[Element], what: str, most: int) -> Iterator[tuple[range, Element]]:
    """With the places that each stands for: ODS writes a run of equal rows or cells once."""
    start = 0
    for element in elements:
        end = min(most, start + int(element.get(f"{_TABLE}number-{what}-repeated", 1)))
        if start < end:
            yield range(start, end), element
        start = end
