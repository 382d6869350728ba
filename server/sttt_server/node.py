"""Runs the core's loop under trio, with real sockets, real time and the store's threads.

With nothing to do, the loop sleeps in trio until a socket is ready. While work keeps coming, it
waits for its sockets without trio, since a pass through trio costs about as much as a move.
"""

import time
from collections.abc import Callable
from typing import TypeVar

import trio

from sttt_protocol import ErrorCode, Refusal
from sttt_protocol.messages import AdminTokenFile

from .core.turn import Core
from .core.upkeep import STOPPING
from .net.poller import Poller
from .settings import Settings
from .store.base import Store, Transaction
from .store.pipeline import Pipeline
from .store.waits import monotonic_ms
from .store.writer import Writer

T = TypeVar("T")
SETTLE_SECONDS = 2.0
GOODBYE_SECONDS = 0.3
LULL_SECONDS = 0.005  # with no work for this long, the loop goes back to trio
TRIO_SECONDS = 0.04  # the longest that a busy loop keeps trio's other tasks waiting


class Node:
    def __init__(self, settings: Settings, store: Store, token_file: AdminTokenFile) -> None:
        self.poller = Poller(settings, monotonic_ms)
        self._pipeline = Pipeline(Writer(store, settings.limits), self.poller.wake)
        self.core = Core(settings, self._pipeline, self.poller, monotonic_ms, token_file)
        self._commits = self.core.state.commits
        self.stopping = trio.Event()

    async def serve(self) -> None:
        """Runs until it is cancelled."""
        self._pipeline.start()
        try:
            async with trio.open_nursery() as nursery:
                nursery.start_soon(self._commits.store.listen, self._on_mail)
                while True:
                    self._serve_while_busy()
                    if self.core.upkeep.drained:
                        self.stopping.set()
                    if self._commits.busy:
                        await trio.lowlevel.checkpoint()
                    else:
                        await self.poller.wait(self.core.next_turn_ms() / 1000)
        finally:
            self.poller.close()
            self._pipeline.stop(SETTLE_SECONDS)

    def _serve_while_busy(self) -> None:
        until = time.monotonic() + TRIO_SECONDS
        self.core.turn()
        while time.monotonic() < until and self._has_more_work():
            self.core.turn()

    def _has_more_work(self) -> bool:
        if self._commits.busy:
            return True
        # Other nodes' news comes through trio, so only a lone node may wait without it.
        return self._commits.store.kind == "sqlite" and self.poller.block(LULL_SECONDS)

    def _on_mail(self) -> None:
        self._commits.note_mail()
        self.poller.wake()

    async def run_job(self, job: Callable[[Transaction], T], /) -> T:
        """A job's result, once it has committed."""
        send, receive = trio.open_memory_channel[Callable[[], T]](1)

        def failed(error: Exception) -> None:
            def throw() -> T:
                raise error

            send.send_nowait(throw)

        self._commits.submit(job, lambda result: send.send_nowait(lambda: result), failed)
        self.poller.wake()
        return (await receive.receive())()

    async def say_goodbye(self) -> None:
        """Announces what is being stored, tells every client, and stores that they have gone."""
        self.poller.stop_listening()
        self.core.state.stop()
        await self._settle()
        self.poller.refuse_all(Refusal(ErrorCode.SHUTTING_DOWN, STOPPING))
        await self._settle()
        with trio.move_on_after(GOODBYE_SECONDS):
            while self.poller.connections:
                await trio.sleep(0.01)

    async def _settle(self) -> None:
        with trio.move_on_after(SETTLE_SECONDS):
            await self.run_job(lambda _: None)
