"""The event loop's handle on the writer thread and the reader threads."""

import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any

from .base import Batch, Database, Reader
from .writer import Writer

READER_THREADS = 2
Lookup = tuple[Callable[[Database], Any], Callable[[Any], None], Callable[[Exception], None]]


class Pipeline:
    """Work goes in through `commit` and `look_up`; what is done comes out through `take_...`."""

    def __init__(self, writer: Writer, wake: Callable[[], None]) -> None:
        self.writer = writer
        self.committed: deque[Batch] = deque()
        self.completed: deque[Callable[[], None]] = deque()
        self._wake = wake
        self._finished: SimpleQueue[Batch] = SimpleQueue()
        self._batches: SimpleQueue[Batch | None] = SimpleQueue()
        self._lookups: SimpleQueue[Lookup | None] = SimpleQueue()
        self._threads: list[threading.Thread] = []

    def start(self) -> None:
        work: list[Callable[[], None]] = [partial(self.writer.serve, self._batches, self._finished)]
        for _ in range(READER_THREADS):
            work.append(partial(self._read, self.writer.store.open_reader()))
        self._threads = [threading.Thread(target=target, daemon=True) for target in work]
        for thread in self._threads:
            thread.start()

    def stop(self, seconds: float) -> None:
        self.writer.give_up()
        self._batches.put(None)
        for _ in range(READER_THREADS):
            self._lookups.put(None)
        for thread in self._threads:
            thread.join(seconds / len(self._threads))
        if not any(thread.is_alive() for thread in self._threads):
            self.writer.store.close()

    def commit(self, batch: Batch) -> None:
        self._batches.put(batch)

    def commit_here(self, batch: Batch) -> None:
        """Tries once on the caller's thread. Waiting out a failure is left to the writer's."""
        if self.writer.try_once(batch):
            self.committed.append(batch)
        else:
            self.commit(batch)

    def look_up(self, lookup: Lookup) -> None:
        self._lookups.put(lookup)

    def call_later(self, callback: Callable[[], None]) -> None:
        self.completed.append(callback)

    def take_committed(self) -> Batch | None:
        return self.committed.popleft() if self.committed else None

    def take_callback(self) -> Callable[[], None] | None:
        return self.completed.popleft() if self.completed else None

    def wait_for_commit(self, seconds: float) -> None:
        """Only this collects a batch from the writer's thread. Call `take_committed` afterwards."""
        with suppress(Empty):
            self.committed.append(self._finished.get(timeout=seconds))

    def _read(self, reader: Reader) -> None:
        while lookup := self._lookups.get():
            self.completed.append(run_lookup(reader, lookup))
            self._wake()
        reader.close()


def run_lookup(reader: Reader, lookup: Lookup) -> Callable[[], None]:
    query, done, failed = lookup
    try:
        with reader.snapshot() as db:
            return partial(done, query(db))
    except Exception as error:
        return partial(failed, error)
