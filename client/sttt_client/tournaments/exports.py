"""A tournament's results as files for other programs."""

import json
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import asdict

from sttt_protocol.messages import (
    GetGames,
    LeagueHistory,
    Standing,
    Standings,
    TournamentInfo,
    TournamentLogEntry,
    Version,
)
from sttt_protocol.spreadsheets import for_excel, to_csv

from ..errors import ClientError, Refused
from ..files import explained, replacing
from ..sdk.address import Server
from ..sdk.history import export_games
from ..sdk.login import admin_token, as_host
from ..submissions.sources import save_sources
from .fetch import corrections, private_results, results

PRIVATE_RESULTS = "private-results.csv"


def standings_csv(table: Standings) -> str:
    """A column that only some tournaments have is left out if it says nothing."""
    columns = [
        field.name
        for field in msgspec.structs.fields(Standing)
        if field.name != "online"
        and (field.required or any(getattr(row, field.name) for row in table.standings))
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
        "tournament": info_data(table.info),
    }


def info_data(info: TournamentInfo) -> dict[str, Any]:
    """With its true format, which on the wire is `kind`."""
    return {**msgspec.to_builtins(info), "format": info.kind or info.format}


def corrections_csv(entries: Iterable[TournamentLogEntry]) -> str:
    rows = ((_utc(entry.done_at), entry.subject, entry.note) for entry in entries)
    return to_csv([("time", "game", "correction"), *rows])


def history_csv(history: LeagueHistory) -> str:
    rows = (
        (line.name, _utc(point.at), point.version, point.rating, point.error)
        for line in history.lines
        for point in line.points
    )
    return _named_csv(("name", "time", "version", "rating", "error"), rows, history.labels)


def _named_csv(
    headings: Sequence[str], rows: Iterable[Sequence[Any]], shown: Mapping[str, str]
) -> str:
    """Each row starts with a player's name. If any has a display name, that is the last column."""
    if not shown:
        return to_csv([headings, *rows])
    return to_csv([(*headings, "display_name"), *((*row, shown.get(row[0])) for row in rows)])


def _utc(at_ms: int) -> str:
    return datetime.fromtimestamp(at_ms // 1000, UTC).isoformat()


async def export_results(server: Server, tournament: str, folder: Path) -> tuple[Standings, int]:
    """Writes the standings, pairings and games. Returns the table and the number of games."""
    table, pairings = await results(server, tournament)
    shown = table.labels
    met = {"pairings": msgspec.to_builtins(pairings)} | ({"display_names": shown} if shown else {})
    texts = {
        "standings.csv": standings_csv(table),
        "standings.json": json.dumps(standings_data(table), indent=2) + "\n",
        "pairings.json": json.dumps(met, indent=2) + "\n",
    }
    if table.info.corrections:
        texts["corrections.csv"] = corrections_csv(await corrections(server, tournament))
    query = GetGames(tournament=tournament, oldest_first=True, limit=500)
    with explained(f"write to {folder}"):
        folder.mkdir(parents=True, exist_ok=True)
        with replacing(folder / "games.jsonl") as file:
            count = await export_games(server, query, file)
        for name, text in texts.items():
            (folder / name).write_bytes(for_excel(text))
    return table, count


async def export_sources(server: Server, tournament: str, folder: Path) -> str:
    """Says what it did. Anybody may export the results, but only the host the sources."""
    try:
        await admin_token(server)
    except ClientError as error:
        return f"The teams' sources are left out, since {error}."
    try:
        found = await save_sources(server, tournament, folder / "sources")
    except Refused as error:
        if error.code != "forbidden":
            raise
        return "The teams' sources are left out, since they are for the host alone."
    sources = found.sources
    headings = "name", "version", "time", "sha256", "language", "speaks"
    rows = ((source.team, *_version_cells(source.version)) for source in sources)
    text = _named_csv(headings, rows, found.labels)
    with explained(f"write to {folder}"):
        (folder / "versions.csv").write_bytes(for_excel(text))
    count = sum(source.version is not None for source in sources)
    return f"Wrote the sources of {count} of the {len(sources)} teams to {folder / 'sources'}."


def _version_cells(one: Version | None) -> Sequence[object]:
    if one is None:
        return [None] * 5
    return one.number, _utc(one.made_at), one.sha256, one.language, one.speaks


async def export_private_results(server: Server, tournament: str, folder: Path) -> bool:
    """Writes the standings with the roster's other columns, if it had any and the host asks."""
    try:
        await admin_token(server)
    except ClientError:
        return False
    try:
        async with as_host(server) as connection:
            table, has_details = await private_results(connection, tournament)
    except Refused as error:
        if error.code != "forbidden":
            raise
        return False  # the token is that of another tournament's helper
    if has_details:
        path = folder / PRIVATE_RESULTS
        with explained(f"write {path}"), replacing(path, private=True) as file:
            file.write(for_excel(to_csv(table)))
    return has_details
