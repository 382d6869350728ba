"""A built bot as a player. It runs only while its seat waits for it, and is stopped otherwise."""

from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import replace

import trio

from ..bots.base import BotFailure, GameStart, Player, Seat, SeatWrapper
from ..bots.dialects import DIALECTS
from ..bots.function_process import FunctionProcessPlayer
from ..bots.stdio import StdioPlayer
from ..bots.wire import WirePlayer
from ..turn import Turn
from .builds import Built
from .sandbox.launcher import Runs, Sandbox


class SandboxedPlayer(Player):
    """`choose_core` gives each new seat's."""

    def __init__(self, name: str, built: Built, choose_core: Callable[[], int]) -> None:
        self.name = name
        self._built = built
        self._choose_core = choose_core
        self.runs = Runs()
        model = self._unstopped(built.room.core)[0]
        self.written_for_rules = model.written_for_rules
        self.written_for_clock = model.written_for_clock
        self.takes_openings = model.takes_openings
        self.contest_move_ms = model.contest_move_ms

    def for_check(self) -> Player:
        """The checker plays a `tcp:` bot several games at once, so it cannot be stopped."""
        return self._unstopped(self._built.room.core)[0] if self._built.speaks == "tcp" else self

    @asynccontextmanager
    async def seat(self, seed: int | None = None) -> AsyncIterator["SandboxedSeat"]:
        player, sandbox = self._unstopped(self._choose_core())
        async with player.seat(seed) as seat:
            try:
                yield SandboxedSeat(seat, sandbox, self._built.start_seconds)
            finally:
                if sandbox.box:
                    sandbox.box.kill()

    def _unstopped(self, core: int) -> tuple[Player, Sandbox]:
        built = self._built
        sandbox = Sandbox(
            replace(built.room, core=core), self.runs, settling=built.speaks != "python"
        )
        player: Player
        if built.speaks == "python":
            player = FunctionProcessPlayer(self.name, f"./{built.main}", sandbox)
        elif built.speaks == "tcp":
            player = WirePlayer(built.words, sandbox)
        else:
            player = StdioPlayer(DIALECTS[built.speaks], built.words, sandbox)
        player.name, player.params = self.name, self.params
        return player, sandbox


class SandboxedSeat(SeatWrapper):
    def __init__(self, seat: Seat, sandbox: Sandbox, start_seconds: int) -> None:
        super().__init__(seat)
        self.sandbox = sandbox
        self._start_seconds = start_seconds

    async def prepare(self) -> None:
        with self._starting():
            await self.seat.prepare()

    async def game_started(self, start: GameStart) -> None:
        with self._starting():
            await self.seat.game_started(start)

    async def choose_move(self, turn: Turn) -> int:
        with self._running():
            move = await self.seat.choose_move(turn)
        if self.sandbox.box and self.sandbox.box.breach:
            raise self.failure(self.sandbox.box.breach)
        return move

    @contextmanager
    def _running(self) -> Iterator[None]:
        if self.sandbox.box:
            self.sandbox.box.resume()
        try:
            yield
        finally:
            if self.sandbox.box:
                self.sandbox.box.stop()

    @contextmanager
    def _starting(self) -> Iterator[None]:
        with self._running(), trio.move_on_after(self._start_seconds) as limit:
            yield
        if limit.cancelled_caught:
            said = self.sandbox.box.last_output if self.sandbox.box else b""
            problem = f"it was still starting after {self._start_seconds} s"
            raise BotFailure(problem, stderr=said.decode(errors="replace"))
