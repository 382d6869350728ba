"""Has quick bots that share a process think one at a time, the nearest deadline first.

Threads would share the interpreter evenly, and many games with time to spare could then make one
with a short clock late.
"""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import trio

from ..turn import Turn
from .base import Player, Seat, SeatWrapper


class DeadlineQueue:
    def __init__(self) -> None:
        self._deadlines: dict[trio.Event, float] = {}  # the event that is set is being served

    @asynccontextmanager
    async def served(self, deadline: float) -> AsyncIterator[None]:
        called = trio.Event()
        self._deadlines[called] = deadline
        try:
            self._call_next()
            await called.wait()
            yield
        finally:
            del self._deadlines[called]
            self._call_next()

    def _call_next(self) -> None:
        if self._deadlines and not any(called.is_set() for called in self._deadlines):
            min(self._deadlines, key=self._deadlines.__getitem__).set()


class Queued(Player):
    def __init__(self, player: Player, queue: DeadlineQueue) -> None:
        self.name = player.name
        self._player = player
        self._queue = queue

    @asynccontextmanager
    async def seat(self, seed: int | None = None) -> AsyncIterator[Seat]:
        async with self._player.seat(seed) as seat:
            yield _QueuedSeat(seat, self._queue)


class _QueuedSeat(SeatWrapper):
    def __init__(self, seat: Seat, queue: DeadlineQueue) -> None:
        super().__init__(seat)
        self._queue = queue

    async def choose_move(self, turn: Turn) -> int:
        async with self._queue.served(trio.current_time() + turn.time_left_ms / 1000):
            return await self.seat.choose_move(turn)
