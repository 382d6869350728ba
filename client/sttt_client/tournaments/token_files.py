"""The entrants' tokens that the host holds, and the files from which they are handed out.

The server tells a token only once. So each is kept here, and a file of tokens is written anew from
what the server says of them: whose each is, in which team, and which no longer work.
"""

import json
import os
import re
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile

from sttt_protocol import messages as m
from sttt_protocol.messages.rosters import MAX_HELD_TOKENS
from sttt_protocol.spreadsheets import for_excel, to_csv

from ..errors import ClientError, Refused
from ..files import BadFile, explained, home, read_text, replacing, set_aside
from ..sdk.address import Server
from ..sdk.login import as_host
from ..sdk.pages import all_pages
from ..text import note

_MAX_BYTES = 50 * 1024 * 1024
_ROW = re.compile(r'^"?\'?[\w.-]+"?[,;\t]"?([^\s,;"]+)', re.MULTILINE)  # its handle and its token
Table = list[list[str]]


def tokens_in(path: Path) -> list[str]:
    """Refuses a path at which a file of tokens cannot be written, or would replace another file."""
    with explained(f"write {path}"), TemporaryFile(dir=path.parent):
        text = read_text(path, _MAX_BYTES) if path.is_file() and path.stat().st_size else ""
    found = _ROW.findall(text)
    if text and found[:1] != ["token"]:
        raise BadFile(f"{path} is not a file of tokens: name another with --tokens")
    return found[1:]


def keep(server: Server, tokens: list[str | None]) -> list[str]:
    """Adds these to the tokens that are kept for a server, and gives them all, oldest first."""
    path = _folder(server) / "tokens"
    with (
        explained(f"keep tokens in {path}"),
        open(path, "a+", encoding="utf-8", opener=partial(os.open, mode=0o600)) as file,
    ):
        file.seek(0)
        kept = dict.fromkeys(file.read().split())
        new = [token for token in dict.fromkeys(tokens) if token and token not in kept]
        file.writelines(f"{token}\n" for token in new)
        file.flush()
        os.fsync(file.fileno())
    return [*kept, *new]


async def write(server: Server, tournament: str, path: Path) -> Table:
    """From now on, `refresh` keeps this file current."""
    kept = keep(server, [])
    strange = set(tokens_in(path)).difference(kept)
    request = m.GetRoster(tournament, [*kept, *strange][-MAX_HELD_TOKENS:])
    async with as_host(server) as connection:
        pages = await all_pages(connection, request, m.RosterTable)
    table = [row for page in pages for row in page.table]
    if strange.difference(keep(server, [row[1] for row in table[1:]])):
        note(f"{path} had tokens for something else, and is kept as {set_aside(path)}.")
    with explained(f"write {path}"), replacing(path, private=True, durable=True) as file:
        file.write(for_excel(to_csv(table)))
    if path.is_file():
        files = _files(server) | {str(path.resolve()): tournament}
        with explained("keep the list of files of tokens"), replacing(_list_of(server)) as file:
            file.write(json.dumps(files).encode())
    return table


async def refresh(server: Server, issued: list[m.IssuedToken] | None = None) -> None:
    """After a change to teams or tokens. That has been made, so a failure here is only a note."""
    try:
        files = {path: name for path, name in _files(server).items() if Path(path).is_file()}
        if files and issued:
            keep(server, [one.token for one in issued])
        for path, tournament in files.items():
            await _refresh_file(server, tournament, Path(path))
    except ClientError as error:
        note(f"The files of tokens could not be brought up to date: {error}.")


async def _refresh_file(server: Server, tournament: str, path: Path) -> None:
    before = path.read_bytes()
    try:
        await write(server, tournament, path)
    except Refused:  # the tournament has been deleted, or is not this helper's
        return
    if path.read_bytes() != before:
        note(f"Updated {path}.")


def _folder(server: Server) -> Path:
    folder = home() / "issued" / server.addresses[0].file_name
    with explained(f"keep tokens under {home()} (set STTT_HOME to another folder)"):
        for part in (home(), folder.parent, folder):
            part.mkdir(0o700, parents=True, exist_ok=True)
    return folder


def _list_of(server: Server) -> Path:
    return _folder(server) / "files.json"


def _files(server: Server) -> dict[str, str]:
    """The tournament of each file."""
    try:
        files: dict[str, str] = json.loads(_list_of(server).read_bytes())
    except (OSError, ValueError):
        return {}
    return files
