"""Rows of text, their limits, and how a text file is cut into them."""

import csv
import io
import re
from collections.abc import Iterator
from typing import NamedTuple

from sttt_protocol.text import decode

MAX_LINES = 20_000
MAX_COLUMNS = 100
SAVE_AS_UNICODE = "save it as XLSX, or as CSV in UTF-8"
_DELIMITERS = ",;\t|"
_PADDING = " \t\n\xa0\u200b\u202f"
# What the letters of other code pages become when they are read as Western European ones.
_GARBLED = re.compile(
    r"""[¡-³µ-¿\xd7÷ƒ†‡‰€™\u02c6\u02dc\u2039\u203a]\w | [£¥¯³¹º¼½¾]  # signs: £ukasz, Zaj¹c
    | [À-ÿ]{4} | \b[À-ÿ]{3}\b                    # hardly any plain letters: Èâàí
    | õ(?!e) | æ\b | [ìù]\w | [aeiouáí]ø | ø[aiouáíé] | è[aeiouk] | [aiou]è\b # Gyõzõ, Dvoøák
    | (?<!\w)[a-zçöü]*[ýþð][a-zçöüýþð]*(?!\w)    # Turkish, which lacks Icelandic's accents
    """,
    re.VERBOSE | re.IGNORECASE,
)


class BadRoster(ValueError):
    """The message says where the fault is, and what to mend."""


class Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


def row_of(line: int, cells: list[str]) -> Row:
    return Row(line, [cell.strip(_PADDING) for cell in cells[: MAX_COLUMNS + 1]])


def text_of(data: bytes) -> str:
    text = decode(data)
    if text is None:
        raise BadRoster(f"it is no spreadsheet, or its letters cannot be read: {SAVE_AS_UNICODE}")
    if text.count("\n") > MAX_LINES:
        raise BadRoster(f"it has more than {MAX_LINES} lines")
    return text


def is_code_page(data: bytes) -> bool:
    """Whether this text is neither UTF-8 nor UTF-16, so that nothing says what its letters are."""
    return b"\0" not in data and data.decode(errors="ignore").encode() != data


def looks_garbled(name: str) -> bool:
    return _GARBLED.search(name) is not None


def lines(text: str) -> list[Row]:
    """As a table of one column."""
    rows = (row_of(number, [line]) for number, line in enumerate(text.split("\n"), 1))
    return [row for row in rows if any(row.cells)]


def splits(text: str) -> list[Iterator[Row]]:
    """The tables that the text may mean, one for each delimiter."""
    return [_split(text, delimiter) for delimiter in _DELIMITERS]


def _split(text: str, delimiter: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            if any((row := row_of(line, cells)).cells):
                yield row
            line = reader.line_num + 1
    except csv.Error:
        raise BadRoster(
            f"line {line}: a quoted cell does not end where it should, or is far too long"
        ) from None
