"""Sending a roster to the server, which reads it, and telling the host what it changes."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import click

from sttt_protocol import messages as m
from sttt_protocol.messages.rosters import MAX_ROSTER_BYTES, Guests
from sttt_protocol.spreadsheets import to_csv

from ..errors import ClientError, Refused
from ..files import BadFile, read_bytes
from ..sdk.address import Server
from ..sdk.login import as_host
from ..text import printable
from . import token_files

_NAMES_SHOWN = 10
_GUESTS_ADVICE = (
    "Change those names, or free them with `sttt admin`. For a guest who has joined, give "
    "`--guests keep` or `--guests remove` to `sttt tournament import`.\n"
)


@dataclass
class Roster:
    path: Path
    tokens: Path
    column: str | None = None
    sheet: str | None = None
    guests: Guests | None = None
    replace: bool | None = None

    @cached_property
    def _data(self) -> bytes:
        """Read once, so that what is entered is what was shown."""
        return read_bytes(self.path, MAX_ROSTER_BYTES)

    async def preview(self, server: Server, tournament: str | None = None) -> m.RosterPreview:
        """Raises whatever `enter` would, and changes nothing."""
        request = m.PreviewRoster(
            self._data, tournament, self.column, None, self.guests, self.sheet, self.replace
        )
        try:
            async with as_host(server) as connection:
                preview = await connection.request(request, m.RosterPreview)
        except Refused as error:
            if error.code not in ("bad_message", "conflict"):
                raise
            advice = _GUESTS_ADVICE if error.code == "conflict" else ""
            raise self._refused(f"{error.message}\n{advice}") from None
        if preview.question:
            flag = "--column HEADING" if preview.choices else "--sheet NAME"
            raise self._refused(f"{preview.question}\nSay which with {flag}. ")
        # Tokens are told only once, so first make sure that they can be written.
        token_files.tokens_in(self.tokens)
        token_files.keep(server, [])
        return preview

    def _refused(self, why: str) -> BadFile:
        return BadFile(f"{self.path}: {why}Nothing was imported.")

    async def enter(self, server: Server, tournament: str) -> None:
        request = m.EnterRoster(self._data, tournament, self.column, guests=self.guests)
        request.sheet, request.replace = self.sheet, self.replace
        async with as_host(server) as connection:
            reply = await connection.request(request, m.RosterEntered)
        try:
            token_files.keep(server, [one.token for one in reply.tokens])
            table = await token_files.write(server, tournament, self.tokens)
        except ClientError as error:
            click.echo(printable(to_csv(reply.table), keep="\n"))
            raise ClientError(f"{error}. The roster is entered: keep the tokens above") from None
        entrants, new = (
            {one.name for one in reply.tokens},
            sum(1 for one in reply.tokens if one.token),
        )
        click.echo(f"Entered {len(entrants)}. New tokens to hand out, in {self.tokens}: {new}.")
        say_who_lacks_a_token(table)
        await token_files.refresh(server)


def say_who_lacks_a_token(table: token_files.Table) -> None:
    rows = [dict(zip(table[0], row, strict=True)) for row in table[1:]]
    names = [
        row.get("member") or row.get("display_name") or row["name"]
        for row in rows
        if not row["token"]
    ]
    if names:
        _say(f"These keep their own tokens, which this machine does not have: {_some(names)}.")


def show(preview: m.RosterPreview) -> None:
    members = sum(len(one.members) for one in preview.entrants)
    what = f"Entrants under {preview.column!r}: {len(preview.entrants)}"
    _say(f"{what}, with {members} members." if members else f"{what}.")
    if new := [_with_team(one) for one in preview.changes if one.kind == "new"]:
        _say(f"  New      {_some(new)}")
    for change in preview.changes:
        if change.kind != "new":
            _say(f"  {change.kind.capitalize():8} {_in_words(change)}")
    if not preview.changes:
        _say("Nobody is new, gone or moved.")
    if preview.others:
        _say(f"People from other files, who stay unless you add --replace: {preview.others}.")
    for remark in preview.notes:
        _say(f"Note: {remark}")


def consequence(preview: m.RosterPreview) -> str | None:
    """What the host must agree to first, if anything."""
    kinds = Counter(change.kind for change in preview.changes)
    parts = [f"takes {kinds['gone']} out (--add would not)"] * bool(kinds["gone"])
    parts += [f"moves {kinds['moved']}"] * bool(kinds["moved"])
    return f"This {' and '.join(parts)}." if parts else None


def _with_team(change: m.RosterChange) -> str:
    return f"{change.who} ({change.team})" if change.team else change.who


def _in_words(change: m.RosterChange) -> str:
    if change.kind == "moved":
        return f"{change.who}, from {change.was or 'no team'} to {change.team or 'no team'}"
    if change.was:
        return f"{change.who}, {'from' if change.kind == 'gone' else 'who was'} {change.was}"
    return _with_team(change)


def _say(line: str) -> None:
    click.echo(printable(line))


def _some(names: list[str]) -> str:
    more = len(names) - _NAMES_SHOWN
    return ", ".join(names[:_NAMES_SHOWN]) + (f" and {more} more" if more > 0 else "")
