"""Standings and tokens as files for other programs."""

import csv
import io
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

import msgspec

from sttt_protocol.messages import Standing, Standings

from ..errors import ClientError
from .files import BadFile

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_TOKENS_HEADING = "name,token\n"


def to_csv(rows: Iterable[Sequence[object]]) -> str:
    """Text that a spreadsheet would take for a formula gets an apostrophe before it."""
    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows([_cell(value) for value in row] for row in rows)
    return out.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, str) and value.lstrip(" ").startswith(_FORMULA_STARTS):
        return f"'{value}"
    return int(value) if isinstance(value, float) and value.is_integer() else value


def standings_csv(table: Standings) -> str:
    columns = [name for name in Standing.__struct_fields__ if name != "online"]
    return to_csv([columns, *([getattr(row, name) for name in columns] for row in table.standings)])


def standings_data(table: Standings) -> dict[str, Any]:
    return {
        "finished": table.info.status == "finished",
        "standings": msgspec.to_builtins(table.standings),
        "tournament": msgspec.to_builtins(table.info),
    }


@contextmanager
def tokens_file(path: Path) -> Iterator[TextIO]:
    """A private file to add rows of tokens to. Open it before asking: they are told once."""
    try:
        descriptor = os.open(path, os.O_RDWR | os.O_CREAT | os.O_APPEND, 0o600)
        file = os.fdopen(descriptor, "r+", errors="replace")
        file.seek(0)
    except OSError as error:
        raise BadFile(f"cannot write {path}: {error.strerror or 'not a plain file'}") from None
    with file:
        text = file.read()
        if text and not text.startswith(_TOKENS_HEADING):
            raise BadFile(f"{path} is not a file of tokens: name another with --tokens")
        file.write("" if text.endswith("\n") else "\n" if text else _TOKENS_HEADING)
        file.flush()
        try:
            yield file
        except ClientError:
            if not text and os.fstat(descriptor).st_size == len(_TOKENS_HEADING):
                path.unlink()
            raise
