"""Requests that outlast their connection. All of a team's and a worker's are safe to repeat."""

import itertools
import math
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

import trio

from sttt_protocol.messages import FilePart, Limits, Request

from ..errors import ConnectionLost, Refused, Unreachable, is_passing
from ..sdk.address import Server
from ..sdk.connection import Connection, Reply
from ..sdk.login import look
from ..tasks import background_tasks
from ..text import note

_PAUSE_SECONDS = 0.25
_LONGEST_PAUSE_SECONDS = 2


class Link:
    limits: Limits

    def __init__(self, server: Server) -> None:
        self.server = server
        self._connection: Connection | None = None
        self._connected = trio.Event()

    async def ask(self, message: Request, reply_type: type[Reply]) -> Reply:
        """Waits for as long as the server is away or busy. Raises Refused."""
        while True:
            while self._connection is None:
                await self._connected.wait()
            try:
                return await self._connection.request(message, reply_type)
            except ConnectionLost:
                pass
            except Refused as error:
                if not is_passing(error.code):
                    raise
            await trio.sleep(_PAUSE_SECONDS)

    async def download(self, part_from: Callable[[int], Request]) -> bytes:
        data = bytearray()
        while True:
            part = await self.ask(part_from(len(data)), FilePart)
            data += part.data
            if len(data) >= part.size or not part.data:
                return bytes(data)

    async def _keep(self, patience_seconds: float, task_status: trio.TaskStatus[None]) -> None:
        """The first connection must succeed."""
        lost_at: float | None = None
        for attempt in itertools.count():
            try:
                async with look(self.server) as connection:
                    if not attempt:
                        self.limits = connection.welcome.limits
                        task_status.started()
                    elif lost_at:
                        note("Connected again.")
                    self._connection, lost_at = connection, None
                    self._connected.set()
                    self._connected = trio.Event()
                    async for _ in connection:
                        pass
            except (ConnectionLost, Unreachable, Refused) as error:
                was_connected, self._connection = self._connection is not None, None
                if isinstance(error, Refused) and not is_passing(error.code) and was_connected:
                    await trio.sleep(_PAUSE_SECONDS)  # the request that caused it has the refusal
                    continue
                if not was_connected and not attempt:
                    raise
                if lost_at is None:
                    lost_at = trio.current_time()
                    note(f"{error}. Trying again.")
                away = trio.current_time() - lost_at
                if away > patience_seconds:
                    raise
                await trio.sleep(min(_PAUSE_SECONDS + away / 4, _LONGEST_PAUSE_SECONDS))


@asynccontextmanager
async def open_link(server: Server, patience_seconds: float = math.inf) -> AsyncIterator[Link]:
    """Raises Unreachable at first, or when the server has been away for that long."""
    link = Link(server)
    async with background_tasks() as tasks:
        await tasks.start(link._keep, patience_seconds)
        yield link
