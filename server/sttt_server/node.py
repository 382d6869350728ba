"""The event loop of one node. It joins the sockets, the core and the store's threads."""

from collections.abc import Callable
from typing import TypeVar

import trio

from sttt_protocol import ErrorCode, Refusal

from .hub import STOPPING, UPKEEP_MS, Hub
from .net.poller import Poller
from .settings import Settings
from .steady_clock import TICK_MS
from .store.base import Store, Transaction
from .store.pipeline import Pipeline
from .store.writer import Writer

T = TypeVar("T")
SETTLE_SECONDS = 2.0
GOODBYE_SECONDS = 0.3
ECHO_COMMITS = 2  # a quick opponent's answer is stored within this many commits


def _real_ms() -> int:
    return int(trio.current_time() * 1000)


class Node:
    def __init__(self, settings: Settings, store: Store) -> None:
        self.poller = Poller(settings, _real_ms)
        self.pipeline = Pipeline(Writer(store, settings.limits), self.poller.wake)
        self.hub = Hub(settings, self.pipeline, _real_ms())
        self.hub.broadcast = self.poller.broadcast
        self.stopping = trio.Event()

    async def serve(self) -> None:
        """Runs until it is cancelled."""
        self.pipeline.start()
        try:
            async with trio.open_nursery() as nursery:
                nursery.start_soon(self._tick)
                nursery.start_soon(self._upkeep)
                nursery.start_soon(self.pipeline.writer.store.listen, self._on_mail)
                while True:
                    if self.poller.audience:
                        await trio.lowlevel.checkpoint()
                    else:
                        await trio.lowlevel.wait_readable(self.poller.fileno())
                    self._turn()
        finally:
            self.poller.close()
            self.pipeline.stop(SETTLE_SECONDS)

    def _turn(self) -> None:
        hub, poller = self.hub, self.poller
        hub.advance(_real_ms())
        poller.read()
        hub.live.check_flags(hub.now)
        published = bool(self.pipeline.committed)
        hub.collect()
        poller.flush()
        if published:
            poller.flush_unhurried(ECHO_COMMITS)
        hub.advance(_real_ms())
        hub.live.start_clocks(hub.now)
        if published:
            # Quick players have answered by now, and one larger commit costs less than two.
            poller.read()
            poller.flush()
        hub.commit_waiting()
        if poller.audience:
            poller.flush_audience()
            hub.clock.advance(_real_ms(), paused=True)

    def _on_mail(self) -> None:
        self.hub.note_mail()
        self._turn()

    async def _tick(self) -> None:
        """Keeps the steady clock going, and lets flags fall, when no socket stirs."""
        while True:
            await trio.sleep(TICK_MS / 1000)
            if self.hub.live.by_key:
                self._turn()
            if self.hub.idle or self.hub.store_trouble():
                self.poller.flush_unhurried(0)

    async def _upkeep(self) -> None:
        while True:
            if self.hub.drained:
                self.stopping.set()
            self.hub.metrics.connections = self.poller.admission.total
            self.hub.keep_up()
            self._turn()
            self.poller.keep_up()
            self.poller.wake()
            await trio.sleep(UPKEEP_MS / 1000)

    async def run_job(self, job: Callable[[Transaction], T], /) -> T:
        """A job's result, once it has committed."""
        finished = trio.Event()
        results: list[T] = []
        errors: list[Exception] = []

        def done(result: T) -> None:
            results.append(result)
            finished.set()

        def failed(error: Exception) -> None:
            errors.append(error)
            finished.set()

        self.hub.submit(job, done, failed)
        self.poller.wake()
        await finished.wait()
        if errors:
            raise errors[0]
        return results[0]

    async def say_goodbye(self) -> None:
        """Announces what is being stored, tells every client, and stores that they have gone."""
        self.poller.stop_listening()
        self.pipeline.writer.draining = self.hub.stopping = True
        with trio.move_on_after(SETTLE_SECONDS):
            await self.run_job(bool)
        self.poller.refuse_all(Refusal(ErrorCode.SHUTTING_DOWN, STOPPING))
        with trio.move_on_after(SETTLE_SECONDS):
            await self.run_job(bool)
        with trio.move_on_after(GOODBYE_SECONDS):
            while self.poller.admission.total:
                await trio.sleep(0.01)
