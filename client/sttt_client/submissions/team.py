"""What a team, or the host for it, can do with its versions."""

import hashlib
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import trio

from sttt_protocol import messages as m
from sttt_protocol.messages.submissions import UPLOAD_PART_BYTES, Speaks, TeamRequest

from ..errors import ClientError, Refused
from ..files import BadFile, explained
from ..sdk.address import Server
from ..sdk.connection import Reply
from ..sdk.login import admin_token, handle_of, make_account, sign_in
from ..sdk.tokens import save_token, saved_accounts, saved_tokens
from ..text import note
from . import archives
from .link import Link, open_link

_Request = TypeVar("_Request", bound=TeamRequest)
_PATIENCE_SECONDS = 60
_POLL_SECONDS = 0.25


@dataclass
class Team:
    link: Link
    tournament: str
    token: str
    name: str | None = None  # which team, if the token is the host's

    def request(self, kind: type[_Request], **fields: Any) -> _Request:
        return kind(tournament=self.tournament, token=self.token, team=self.name, **fields)

    async def ask(self, kind: type[TeamRequest], reply_type: type[Reply], **fields: Any) -> Reply:
        return await self.link.ask(self.request(kind, **fields), reply_type)

    async def hand_in(self, file_name: str, data: bytes, speaks: Speaks | None) -> m.Versions:
        upload = await self.upload(file_name, data, speaks)
        return await self.ask(m.HandIn, m.Versions, upload=upload)

    async def upload(
        self, file_name: str, data: bytes, speaks: Speaks | None, *, to_try: bool = False
    ) -> int:
        file_name = "".join(c if c.isprintable() and c != "\\" else "_" for c in file_name)[-100:]
        about = {"file_name": file_name, "size": len(data), "speaks": speaks, "to_try": to_try}
        begun = await self.ask(m.BeginUpload, m.UploadBegun, **about)
        for start in range(0, len(data), UPLOAD_PART_BYTES):
            part = data[start : start + UPLOAD_PART_BYTES]
            await self.ask(m.UploadPart, m.Ok, upload=begun.upload, start=start, data=part)
        return begun.upload

    async def wait_for(self, number: int) -> m.Versions:
        """Until that version has passed or failed."""
        told = ""
        while True:
            found = await self.ask(m.GetVersions, m.Versions, version=number)
            state = found.versions[0].state
            if state not in ("waiting", "building"):
                return found
            if state == "building":
                news = "Building and checking it..."
            elif not found.workers:
                news = "No worker is running, so it waits. It stays handed in if you press Ctrl-C."
            else:
                news = told or "Waiting for a free worker..."
            if news != told:
                note(told := news)
            await trio.sleep(_POLL_SECONDS)

    async def wait_for_test_game(self, game: str) -> m.TestGame:
        told = False
        while True:
            found = await self.ask(m.GetTestGames, m.TestGames, game=game)
            if found.games[0].state not in ("waiting", "playing"):
                return found.games[0]
            if not found.workers and not told:
                note(f"No worker is running, so it waits. `--game {game}` shows it later.")
                told = True
            await trio.sleep(_POLL_SECONDS)

    async def reports(self, most: int) -> m.BotReports:
        """Newest first."""
        found, page = m.BotReports([]), m.BotReports([], 0)
        while page.next is not None and len(found.reports) < most:
            page = await self.ask(m.GetBotReports, m.BotReports, cursor=page.next or None)
            found.reports += page.reports[: most - len(found.reports)]
            found.labels |= page.labels
        return found

    async def save(self, version: m.Version, folder: Path) -> None:
        """Writes a version's files into a new folder. One that cannot be unpacked stays whole."""
        part_from = partial(self.request, m.GetFile, version=version.number)
        data = await self.link.download(lambda start: part_from(start=start))
        if hashlib.sha256(data).hexdigest() != version.sha256:
            raise ClientError(f"version {version.number} is damaged: its hash has changed")
        with explained(f"write to {folder}"):
            folder.mkdir(parents=True)
            try:
                archives.unpack(version.file_name, data, folder)
            except (BadFile, FileExistsError):  # two names may differ only in their case
                (folder / f"version-{version.number}.zip").write_bytes(data)


@asynccontextmanager
async def open_team(
    server: Server,
    tournament: str,
    *,
    name: str | None,
    token: str | None,
    may_register: bool,
) -> AsyncIterator[Team]:
    """By `token`, or by the one saved for `name`, or by the only account that is saved.

    With `may_register`, a new `name` gets an account. An account's own connection is left alone.
    """
    async with open_link(server, _PATIENCE_SECONDS) as link:
        if token:
            yield await _by_token(Team(link, tournament, token), server, name)
            return
        name = name or _only_account(server)
        handle = await handle_of(server, name)
        if not (team := handle and await _by_saved_token(link, server, tournament, handle)):
            if not may_register:
                raise ClientError(f"no token that works is saved for {name}: give it with --token")
            team = Team(link, tournament, await _register(link, server, tournament, name))
        yield team


async def _by_token(team: Team, server: Server, name: str | None) -> Team:
    owner = (await team.ask(m.GetVersions, m.Versions)).team
    if name and (await handle_of(server, name) or "").lower() != owner.lower():
        raise ClientError(f"that token does not belong to {name}")
    try:
        save_token(server, owner, team.token, registered=True)
    except ClientError as error:
        note(f"Warning: {error}")
    return team


async def _by_saved_token(link: Link, server: Server, tournament: str, name: str) -> Team | None:
    for token in saved_tokens(server, name):
        team = Team(link, tournament, token)
        try:
            await team.ask(m.GetVersions, m.Versions)
            return team
        except Refused as error:
            if error.code != "forbidden":
                raise
    return None


def _only_account(server: Server) -> str:
    match saved_accounts(server):
        case [name]:
            return name
        case []:
            raise ClientError("say who you are: --token TOKEN from the host, or a new --name NAME")
        case names:
            raise ClientError(f"say who you are, with --name: {', '.join(names)}")


async def _register(link: Link, server: Server, tournament: str, name: str) -> str:
    """Not for a tournament that the new account could never enter."""
    info = (await link.ask(m.GetStandings(tournament=tournament), m.Standings)).info
    if info.entry == "roster":
        raise ClientError(f"{info.name} has a roster: give the token from the host with --token")
    if not info.hosted:
        raise ClientError(f"{info.name} takes no hand-ins: its bots connect by themselves")
    async with sign_in(server, name=name) as connection:
        await make_account(connection, server)
        return connection.welcome.token


@asynccontextmanager
async def open_as_host(server: Server, tournament: str, *, name: str) -> AsyncIterator[Team]:
    server, token = await admin_token(server)
    async with open_link(server, _PATIENCE_SECONDS) as link:
        yield Team(link, tournament, token, name)
