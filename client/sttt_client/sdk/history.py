"""Finished games, from a server or a file."""

import os
from collections.abc import AsyncGenerator, Mapping
from contextlib import aclosing
from typing import BinaryIO

import msgspec
import trio

from sttt_protocol import GameRecord, format_game
from sttt_protocol.errors import quote
from sttt_protocol.messages import Game, Games, GetGame, GetGames
from sttt_protocol.results import game_json

from ..errors import ClientError
from ..game_files import LAST, read_games
from ..saved_game import SavedGame
from .address import Server
from .connection import Connection
from .login import look
from .pages import patiently


async def load_games(source: str, server: Server) -> list[SavedGame]:
    """`source` is an id on the server, or what `read_games` takes. Raises ClientError.

    The server is contacted only for an id.
    """
    is_id = source.isascii() and source.isalnum() and source != LAST
    if not is_id or (not source.isdecimal() and os.path.lexists(source)):
        # In a thread, so that Ctrl-C ends a wait on a pipe.
        return await trio.to_thread.run_sync(read_games, source, abandon_on_cancel=True)
    try:
        async with look(server) as connection:
            found = await connection.request(GetGame(game=source), Game)
    except ClientError as error:
        if source.isdecimal():
            raise
        raise ClientError(f"there is no file or folder {quote(source)}, and {error}") from None
    game = SavedGame(**msgspec.structs.asdict(found.record), incidents=found.incidents)
    game.display_names = found.labels or msgspec.UNSET
    return [game]


async def _pages(connection: Connection, query: GetGames) -> AsyncGenerator[Games]:
    while True:
        page = await patiently(connection, query, Games)
        yield page
        if page.next is None:
            return
        query = msgspec.structs.replace(query, cursor=page.next)


async def all_games(connection: Connection, query: GetGames) -> AsyncGenerator[GameRecord]:
    """Every game that fits the query, holding one page at a time."""
    async with aclosing(_pages(connection, query)) as pages:
        async for page in pages:
            for record in page.games:
                yield record


async def latest_games(server: Server, query: GetGames, limit: int) -> Games:
    found = Games([])
    async with look(server) as connection, aclosing(_pages(connection, query)) as pages:
        async for page in pages:
            found.games += page.games[: limit - len(found.games)]
            found.labels |= page.labels
            if len(found.games) == limit:
                break
    return found


async def export_games(server: Server, query: GetGames, file: BinaryIO, form: str = "jsonl") -> int:
    """Writes each game as a line of JSON, or as text. Returns how many there were."""
    count = 0
    async with look(server) as connection, aclosing(_pages(connection, query)) as pages:
        async for page in pages:
            for record in page.games:
                file.write(_exported(record, page.labels, form) + b"\n")
            count += len(page.games)
    file.flush()
    return count


def _exported(record: GameRecord, shown: Mapping[str, str], form: str) -> bytes:
    if form == "jsonl":
        return game_json(record, shown)
    remarks = "".join(f"# {line}\n" for line in who_is_who(record, shown))
    return (format_game(record) + remarks).encode()


def who_is_who(record: GameRecord, shown: Mapping[str, str]) -> list[str]:
    """For comments under a record, whose tags hold the handles."""
    sides = ("X", record.x), ("O", record.o)
    return [f"{side} is {shown[name]}" for side, name in sides if name in shown]
