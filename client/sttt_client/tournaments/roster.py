"""Sending a roster to the server, which reads it, and keeping the tokens that come back."""

import csv
import io
import sys
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile

import click

from sttt_protocol import messages as m
from sttt_protocol.messages.base import is_name
from sttt_protocol.messages.hosting import MAX_ROSTER_BYTES, Guests
from sttt_protocol.spreadsheets import for_excel, to_csv

from ..errors import ClientError, Refused
from ..files import BadFile, explained, read_bytes, read_text, replacing
from ..sdk.address import Server
from ..sdk.login import as_host
from ..text import printable

_MAX_TOKENS_BYTES = 50 * 1024 * 1024
Table = list[list[str]]


@dataclass
class Roster:
    path: Path
    tokens: Path
    column: str | None = None
    guests: Guests | None = None

    async def check(self, server: Server, tournament: str | None = None) -> m.RosterPreview:
        """Raises whatever `enter` would, and changes nothing."""
        _earlier_tokens(self.tokens)
        data = read_bytes(self.path, MAX_ROSTER_BYTES)
        request = m.PreviewRoster(data, tournament, self.column, guests=self.guests)
        try:
            async with as_host(server) as connection:
                return await connection.request(request, m.RosterPreview)
        except Refused as error:
            if error.code not in ("bad_message", "conflict"):
                raise
            advice = _ADVICE if error.code == "conflict" else ""
            raise BadFile(f"{self.path}: {error.message}\n{advice}Nothing was imported.") from None

    async def enter(self, server: Server, tournament: str) -> None:
        column = (await self.check(server, tournament)).column
        earlier, data = _earlier_tokens(self.tokens), read_bytes(self.path, MAX_ROSTER_BYTES)
        request = m.EnterRoster(data, tournament, self.column, guests=self.guests)
        reply = None
        try:
            # The file is opened first, because tokens are told only once.
            with replacing(self.tokens, private=True, durable=True) as file:
                async with as_host(server) as connection:
                    reply = await connection.request(request, m.RosterEntered)
                file.write(for_excel(to_csv(_joined(earlier, reply.table))))
        except OSError as error:
            sys.stdout.write(printable(to_csv(reply.table), keep="\n") if reply else "")
            advice = ". Keep the tokens above" if reply else ""
            raise ClientError(f"cannot write {self.tokens}: {error.strerror}{advice}") from None
        self._report(reply.tokens, column, {row[0].lstrip("'").lower() for row in earlier[1:]})

    def _report(self, issued: list[m.IssuedToken], column: str, earlier: set[str]) -> None:
        new = [one.name for one in issued if one.token]
        click.echo(f"Entered {len(issued)}. New tokens to hand out, in {self.tokens}: {len(new)}.")
        if column.lower() != "name":
            click.echo(f"The names are from the column {column!r}.")
        if known := [one.name for one in issued if not one.token]:
            click.echo(f"These were known already, and keep their own tokens: {_some(known)}.")
        if twice := [name for name in new if name.lower() in earlier]:
            older = f"{self.tokens} has older rows for {_some(twice)}"
            click.echo(f"Warning: {older}. Only the last works here.", err=True)


async def enter_one(server: Server, tournament: str, text: str, note: str | None) -> m.IssuedToken:
    """By a name of either kind. A newcomer's display name is a roster of one line."""
    async with as_host(server) as connection:
        name = text
        if not is_name(text):
            line = " ".join(text.split()).encode(errors="replace")
            preview = m.PreviewRoster(line, tournament, plain=True)
            name = (await connection.request(preview, m.RosterPreview)).entrants[0].name
            table = await connection.request(m.GetStandings(tournament), m.Standings)
            # A roster would seed an entrant anew, and would not let one back that is out.
            if all(row.name.lower() != name.lower() for row in table.standings):
                roster = m.EnterRoster(line, tournament, plain=True, close=False, note=note)
                return (await connection.request(roster, m.RosterEntered)).tokens[0]
        return (await connection.request(m.AddEntrant(tournament, name, note), m.Tokens)).tokens[0]


_ADVICE = (
    "Change those names, or free them with `sttt admin`. For a guest who has joined, give "
    "`--guests keep` or `--guests remove` to `sttt tournament import`.\n"
)


def _earlier_tokens(path: Path) -> Table:
    with explained(f"write {path}"), TemporaryFile(dir=path.parent):
        text = read_text(path, _MAX_TOKENS_BYTES) if path.exists() and path.stat().st_size else ""
    table = [row for row in csv.reader(io.StringIO(text)) if row]
    if table and table[0][:2] != ["name", "token"]:
        raise BadFile(f"{path} is not a file of tokens: name another with --tokens")
    return table


def _joined(*tables: Table) -> Table:
    """The rows of all, under the headings of all."""
    headings = list(dict.fromkeys(title for table in tables if table for title in table[0]))
    rows = (dict(zip(table[0], row, strict=False)) for table in tables for row in table[1:])
    return [headings, *([row.get(title, "") for title in headings] for row in rows)]


def _some(names: list[str]) -> str:
    return ", ".join(names[:10]) + (f" and {len(names) - 10} more" if names[10:] else "")
