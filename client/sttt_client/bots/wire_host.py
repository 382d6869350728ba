"""Just enough of a server, on a loopback port, for one program that speaks the wire.

The host starts the program, and holds its connection, its seeks and its games.
"""

import json
import secrets
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

import msgspec
import trio

from sttt_protocol import ErrorCode, Refusal, codec, messages, serving

from ..trace import bots_are_traced, trace_message
from .base import BotFailure, GameStart, StartFailure
from .process import BotProcess
from .wire_game import WireGame

Fields = dict[str, Any]
Writer = Callable[[trio.SocketStream, list[Fields]], Awaitable[None]]
Starter = Callable[[], Awaitable[BotProcess]]

_START_SECONDS = 30
_NEXT_SEEK_SECONDS = 2
GOODBYE_SECONDS = 0.5
_MOST_UNSENT = 10_000
_KEPT_GAMES = 256


async def write_frames(stream: trio.SocketStream, batch: list[Fields]) -> None:
    """The plain way to write all the messages that are waiting."""
    await stream.send_all(b"".join(map(codec.encode, batch)))


class _Link:
    """One connection, and what waits to be written to it."""

    def __init__(self) -> None:
        self.greeted = False
        self.scope = trio.CancelScope()
        self.outbox, self.unsent = trio.open_memory_channel[Fields](_MOST_UNSENT)


class WireHost:
    def __init__(self, name: str, start: Starter, tasks: trio.Nursery, write: Writer) -> None:
        self.name = self.hello_name = name
        self.hello: messages.Hello | None = None  # the latest, unless `drop` has come since
        self.process: BotProcess | None = None
        self.seeks = 0  # those not yet used for a game
        self.refusals: deque[Refusal] = deque(maxlen=20)
        self.received: deque[Fields] = deque(maxlen=200)
        self._last_was_played = False  # an accepted move is no evidence of a later fault
        self.sent: list[Fields] = []  # since the last moment with no live game
        self._start = start
        self._tasks = tasks
        self._write = write
        self._trace = bots_are_traced.get()
        self.token = secrets.token_hex(16)
        self._link: _Link | None = None
        self.games: dict[str, WireGame] = {}
        self._changed = trio.lowlevel.ParkingLot()
        self._next_seek_seconds: float = _NEXT_SEEK_SECONDS
        self._has_sought_again = False

    async def wait_for_seek(self) -> None:
        """Until the bot wants one more game. Raises StartFailure.

        Between games, a program that exits or does not seek again is started afresh.
        """
        if self.process and not self._live_games():
            self.sent.clear()
            if await self._seek_comes(self._next_seek_seconds):
                self._next_seek_seconds, self._has_sought_again = _START_SECONDS, True
                return
            if not self.process.exited.is_set() and not self._has_sought_again:
                self._next_seek_seconds = 0.1  # it plays one game and lingers
            await self.end_program()
        process = self.process or await self._start_program()
        if not await self._seek_comes(_START_SECONDS):
            step = "sent no `seek`" if self.received else "never said `hello` at STTT_SERVER"
            ending = process.how_it_ended() if process.exited.is_set() else "it is still running"
            raise self.failure(f"it {step}, and {ending}", StartFailure)

    def start_game(self, start: GameStart) -> None:
        """Uses up a seek, and sends `game_state`."""
        self.seeks = max(0, self.seeks - 1)
        if len(self.games) >= _KEPT_GAMES:
            self.games = {key: game for key, game in self.games.items() if not game.finished}
        game = self.games[start.game] = WireGame(start, self.send)
        game.announce_state(self.hello_name)

    def send(self, message: messages.Event | Fields) -> None:
        """Never waits. What is sent while the bot is away is lost, as on a server."""
        if self._link:
            self._post(self._link, message)

    def drop(self) -> None:
        """Closes the bot's connection, as a failing network would. Its games go on."""
        if self._link:
            self._link.scope.cancel()
        self._link, self.hello, self.seeks = None, None, 0

    async def wait_until(self, condition: Callable[[], object]) -> None:
        """Also returns when the program has exited and all that it sent has been read."""
        while not condition() and not self._gone():
            await self._changed.park()

    def failure(self, problem: str, kind: Callable[..., BotFailure] = BotFailure) -> BotFailure:
        """A failure with the evidence: the last refusal, the log, and the messages as JSON."""
        if self.refusals:
            last = self.refusals[-1]
            problem += f"\nThe last error that it was sent: {last.message} ({last.code})"
        return kind(
            problem,
            _json(self.received[-1])[:200] if self.received and not self._last_was_played else "",
            self.process.failure("").stderr if self.process else "",
            "".join(f"{_json(fields)}\n" for fields in self.sent),
        )

    async def end_program(self, grace_seconds: float = 0) -> None:
        """The next `wait_for_seek` starts it again."""
        process, self.process = self.process, None
        try:
            if process:
                await process.end(0 if self.seeks else grace_seconds)
        finally:
            self.drop()
            self.games.clear()
            self._changed.unpark_all()

    async def _start_program(self) -> BotProcess:
        self.received.clear()
        self.refusals.clear()
        self.process = process = await self._start()
        self._tasks.start_soon(self._notice_exit, process)
        return process

    async def _notice_exit(self, process: BotProcess) -> None:
        await process.exited.wait()
        self._changed.unpark_all()
        link = self._link
        if link and process is self.process:  # a child of the program may hold the socket open
            link.scope.deadline = trio.current_time() + GOODBYE_SECONDS

    async def _seek_comes(self, seconds: float) -> bool:
        with trio.move_on_after(seconds):
            await self.wait_until(lambda: self.seeks)
        return self.seeks > 0 and not self._gone()

    def _gone(self) -> bool:
        return not self.process or (self.process.exited.is_set() and not self._link)

    def _live_games(self) -> list[WireGame]:
        return [game for game in self.games.values() if not game.finished]

    def _post(self, link: _Link, message: messages.Event | Fields) -> None:
        fields: Fields = msgspec.to_builtins(message)
        if self._trace:
            trace_message(f"{self.name} ->", fields)
        if len(self.sent) < _MOST_UNSENT:
            self.sent.append(fields)
        try:
            link.outbox.send_nowait(fields)
        except (trio.WouldBlock, trio.ClosedResourceError):
            link.scope.cancel()

    async def accept(self, listener: trio.SocketListener) -> None:
        while True:
            self._tasks.start_soon(self._serve, await listener.accept())

    async def _serve(self, stream: trio.SocketStream) -> None:
        link = _Link()
        async with stream:
            with link.scope:
                async with trio.open_nursery() as both_ways:
                    both_ways.start_soon(self._write_all, stream, link)
                    with link.outbox, suppress(trio.BrokenResourceError):
                        await self._read_all(stream, link)
        if self._link is link:
            self._link, self.seeks = None, 0
        self._changed.unpark_all()

    async def _write_all(self, stream: trio.SocketStream, link: _Link) -> None:
        with suppress(trio.BrokenResourceError):
            async for first in link.unsent:
                waiting = link.unsent.statistics().current_buffer_used
                rest = [link.unsent.receive_nowait() for _ in range(waiting)]
                await self._write(stream, [first, *rest])

    async def _read_all(self, stream: trio.SocketStream, link: _Link) -> None:
        reader = codec.FrameReader(codec.MAX_CLIENT_FRAME)
        async for data in stream:
            reader.feed(bytes(data))
            while True:
                fields: Fields = {}
                try:
                    if (body := reader.next_frame()) is None:
                        break
                    fields = codec.unpack(body)
                    self._handle(link, fields)
                except Refusal as refusal:
                    self._refuse(link, refusal, fields)
                    if refusal.fatal:
                        return
            self._changed.unpark_all()

    def _refuse(self, link: _Link, refusal: Refusal, fields: Fields) -> None:
        self.refusals.append(refusal)
        if isinstance(game := fields.get("game"), str):
            refusal.game = game
        self._post(link, serving.error(refusal, codec.request_id(fields)))

    def _handle(self, link: _Link, fields: Fields) -> None:
        self.received.append(fields)
        self._last_was_played = False
        if self._trace:
            trace_message(f"{self.name} <-", fields)
        if not link.greeted:
            return self._welcome(link, serving.read_hello(fields))
        match request := codec.to_request(fields):
            case messages.Hello():
                raise Refusal(ErrorCode.FORBIDDEN, "`hello` comes once on a connection")
            case messages.Ping():
                return self._post(link, messages.Pong(re=request.id))
            case messages.Seek():
                self.seeks += 1
            case messages.CancelSeeks():
                self.seeks = 0
            case messages.Move():
                self._game(request.game).take_move(request)
                self._last_was_played = True
            case messages.Resign():
                self._game(request.game).take_resignation()
            case _:
                raise Refusal(ErrorCode.FORBIDDEN, f"a local game has no `{fields['type']}`")
        if request.id is not None:
            self._post(link, messages.Ok(re=request.id))
        return None

    def _welcome(self, link: _Link, hello: messages.Hello) -> None:
        if self._link:
            self._refuse(self._link, Refusal(ErrorCode.REPLACED, "a newer connection won"), {})
            self._link.outbox.close()
        link.greeted, self._link, self.seeks = True, link, 0
        self.hello, self.hello_name = hello, hello.name or self.name
        welcome = messages.Welcome(
            re=hello.id,
            version=1,
            name=self.hello_name,
            token=self.token,
            limits=messages.Limits(),
            features=[],
        )
        self.send(welcome)
        for game in self._live_games():
            game.announce_state(self.hello_name)

    def _game(self, game_id: str) -> WireGame:
        if game_id not in self.games:
            raise Refusal(ErrorCode.UNKNOWN_GAME, "no such game: copy `game` from `your_turn`")
        return self.games[game_id]


def _json(fields: Fields) -> str:
    return json.dumps(fields, default=repr, skipkeys=True)
