"""A bot that is a function in this process. It thinks in a thread."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, nullcontext
from typing import TypeVar

import trio

from sttt_protocol import format_position

from ..turn import BotFunction, Params, Turn
from .base import BotFailure, Player, Seat
from .calling import call_bot

_Value = TypeVar("_Value")


class FunctionPlayer(Player):
    """`make(seed)` gives a bot function, ready to play. It is called once for each seat."""

    def __init__(self, name: str, make: Callable[[int | None], BotFunction]) -> None:
        self.name = name
        self.make = make

    @classmethod
    def of(cls, function: BotFunction) -> "FunctionPlayer":
        return cls(getattr(function, "__name__", "the bot"), lambda seed: function)

    def seat(self, seed: int | None = None) -> AbstractAsyncContextManager[Seat]:
        return nullcontext(_FunctionSeat(lambda: self.make(seed), self.params))


class _FunctionSeat(Seat):
    def __init__(self, make: Callable[[], BotFunction], params: Params) -> None:
        self._make = make
        self._params = params
        self._function: BotFunction | None = None
        self._turn: Turn | None = None
        self._answer = ""

    async def prepare(self) -> None:
        if self._function is None:
            self._function = await _in_thread(self._make)

    async def choose_move(self, turn: Turn) -> int:
        # A call that is cancelled runs on in its thread, so the next game needs a new function.
        function, self._function = self._function, None
        assert function, "prepare() comes before each game"
        self._turn, self._answer, turn.params = turn, "", dict(self._params)
        try:
            move = await _in_thread(lambda: call_bot(function, turn))
        except BotFailure as failure:
            self._answer = failure.sent
            raise self.failure(failure.problem) from None
        self._function, self._answer = function, str(move)
        return move

    def failure(self, problem: str) -> BotFailure:
        position = f"{format_position(self._turn.position)}\n" if self._turn else ""
        return BotFailure(problem, sent=self._answer, input=position)


async def _in_thread(work: Callable[[], _Value]) -> _Value:
    # A limiter of its own: no game may wait for a thread while its clock runs.
    limiter = trio.CapacityLimiter(1)
    return await trio.to_thread.run_sync(work, abandon_on_cancel=True, limiter=limiter)
