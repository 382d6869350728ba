"""Writes a tournament's export, a piece at a time, as the server sends it."""

import filecmp
import os
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sttt_protocol import messages as m

from ..errors import ClientError, Refused
from ..files import BadFile, explained, set_aside
from ..sdk.address import Server
from ..sdk.connection import Connection
from ..sdk.login import admin_token, as_host, look
from ..sdk.pages import patiently
from ..submissions.archives import inner_path
from ..submissions.sources import save_sources
from ..text import note


async def export_public(server: Server, tournament: str, folder: Path) -> None:
    async with look(server) as connection:
        with _replacing_export(folder, "standings.json", 0o777) as draft:
            await _download(connection, m.GetExport(tournament), draft)


async def export_private(server: Server, info: m.TournamentInfo, folder: Path) -> str:
    """Says what it did. Anybody may export the results, a helper the grades too, and only the
    host the sources."""
    try:
        await admin_token(server)
    except ClientError as error:
        return f"There is no private folder, since {error}."
    what = "the grades and the record" if info.hosted else "the roster's columns and the record"
    try:
        async with as_host(server) as connection:
            with _replacing_export(folder, "record.csv", 0o700) as draft:
                await _download(connection, m.GetPrivateExport(info.name), draft)
                if info.hosted and not connection.welcome.helps:
                    await save_sources(server, info.name, draft / "sources")
                    what = "the grades, the record and the teams' sources"
    except Refused as error:
        if error.code != "forbidden":
            raise
        return f"There is no private folder, since {error}."
    return f"{folder} has {what}. Only you can read it."


async def _download(
    connection: Connection, request: m.GetExport | m.GetPrivateExport, folder: Path
) -> None:
    while True:
        page = await patiently(connection, request, m.Export)
        for piece in page.pieces:
            path = folder / inner_path(piece.path)
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("ab") as file:
                file.write(piece.data)
        if page.next is None:
            return
        request.cursor = page.next


@contextmanager
def _replacing_export(folder: Path, telltale: str, mode: int) -> Iterator[Path]:
    """An empty draft, whose contents move into `folder` once the block has ended well.

    They replace an earlier export, which is known by its file `telltale`. Other files stay, and
    so does a table that was changed since, as with a teacher's marks: the files of one export all
    have the same time.
    """
    draft = folder.with_name(f"~{secrets.token_hex(8)}")
    with explained(f"write to {folder}"):
        if folder.exists() and any(folder.iterdir()) and not (folder / telltale).exists():
            raise BadFile(f"{folder} holds other files than an export: choose another --output")
        draft.mkdir(mode, parents=True)
        try:
            yield draft
            folder.mkdir(mode, exist_ok=True)
            for path in (folder, *draft.rglob("*")):
                path.chmod(path.stat().st_mode & mode)
            _keep_edited_tables(folder, telltale, draft)
            now = time.time()
            for made in draft.iterdir():
                os.utime(made, (now, now))
                if made.is_dir():
                    shutil.rmtree(folder / made.name, ignore_errors=True)
                made.replace(folder / made.name)
        finally:
            shutil.rmtree(draft)


def _keep_edited_tables(folder: Path, telltale: str, draft: Path) -> None:
    for new in draft.glob("*.csv"):
        old = folder / new.name
        touched = old.exists() and old.stat().st_mtime != (folder / telltale).stat().st_mtime
        if touched and not filecmp.cmp(old, new, shallow=False):
            note(f"{old} was changed after the last export, and is kept as {set_aside(old)}.")
