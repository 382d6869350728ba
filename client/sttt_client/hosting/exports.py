"""Standings and tokens as files for other programs."""

import csv
import io
from collections.abc import Iterable, Sequence
from typing import Any

import msgspec

from sttt_protocol.messages import Standing, Standings

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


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
