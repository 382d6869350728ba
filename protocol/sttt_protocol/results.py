"""Standings and games as other programs get them, from a command or in an export."""

from collections.abc import Mapping
from typing import Any

import msgspec
from msgspec.structs import asdict

from .messages import Standing, Standings
from .record import GameRecord
from .spreadsheets import to_csv


def standings_csv(table: Standings) -> str:
    """A column that only some tournaments have is left out if it says nothing."""
    columns = [
        field.name
        for field in msgspec.structs.fields(Standing)
        if field.name not in ("online", "seed")
        and (
            field.required
            or any(getattr(row, field.name) is not field.default for row in table.standings)
        )
    ]
    columns += ["display_name"] * bool(table.labels)
    rows = (asdict(row) | {"display_name": table.labels.get(row.name)} for row in table.standings)
    return to_csv([columns, *([row[name] for name in columns] for row in rows)])


def standings_data(table: Standings) -> dict[str, Any]:
    rows = msgspec.to_builtins(table.standings)
    for row in rows:
        if row["name"] in table.labels:
            row["display_name"] = table.labels[row["name"]]
    return {
        "finished": table.info.status == "finished",
        "standings": rows,
        "tournament": msgspec.to_builtins(msgspec.structs.replace(table.info, code=None)),
    }


def game_json(record: GameRecord, labels: Mapping[str, str]) -> bytes:
    own = {name: labels[name] for name in (record.x, record.o) if name in labels}
    return msgspec.json.encode(asdict(record) | {"display_names": own} if own else record)
