"""A Python file or a house bot in a process of its own, to use a core and to be stoppable.

The process runs `function_main`. Each line of JSON that it is sent gets one in reply.
"""

import sys
from random import Random

import msgspec
import trio

from ..turn import Turn
from .base import GameEnd, GameStart, IllegalAnswer
from .function_messages import Reply, Request
from .launcher import Launcher
from .process_seat import ProcessPlayer, ProcessSeat

# Collecting garbage during the imports would take a tenth of the time to start, and find none.
_PROGRAM = (
    f"import gc; gc.disable(); from {__package__}.function_main import main; "
    "gc.freeze(); gc.enable(); main()"
)
FUNCTION_COMMAND = (sys.executable, "-P", "-c", _PROGRAM)
_LOAD_SECONDS = 300  # the engine compiles its search the first time


class FunctionProcessPlayer(ProcessPlayer):
    def __init__(self, name: str, bot: str, launcher: Launcher) -> None:
        super().__init__(name, [*FUNCTION_COMMAND, bot], launcher)
        self.arguments, self.seat_type = [bot], _FunctionProcessSeat


class _FunctionProcessSeat(ProcessSeat):
    def _process_started(self) -> None:
        self._thinking = False

    async def game_started(self, start: GameStart) -> None:
        self._process.input.clear()
        seed = None if self._seed is None else Random(f"{self._seed}/{start.game}").getrandbits(31)
        with trio.move_on_after(_LOAD_SECONDS):
            await self._ask(Request(start, seed, dict(self._player.params)))
            return
        raise self.failure(f"it was still loading after {_LOAD_SECONDS} s")

    async def choose_move(self, turn: Turn) -> int:
        move = await self._ask(Request(moves=turn.moves, time_left_ms=turn.time_left_ms))
        self._answer = str(move)
        return move

    async def game_over(self, end: GameEnd) -> None:
        if self._thinking:
            await self.end_process()

    async def _ask(self, request: Request) -> int:
        self._thinking, self._answer = True, ""
        self._process.send(f"{msgspec.json.encode(request).decode()}\n")
        line = await self._process.read_line()
        try:
            reply = msgspec.json.decode(line, type=Reply)
        except (msgspec.DecodeError, RecursionError):  # the bot's own code runs in that process
            raise self._process.failure("it wrote to the pipe that its moves use", line) from None
        self._thinking = False
        if reply.returned:
            raise self._process.failure(reply.problem, reply.returned, IllegalAnswer)
        if reply.problem:
            raise self.failure(reply.problem)
        return reply.move
