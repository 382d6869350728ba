"""Group commit: all that is waiting goes into one transaction, and nobody hears of it before."""

import threading
import time
from queue import SimpleQueue

import structlog

from sttt_protocol.messages import Limits

from .base import Batch, Evicted, Store, Unavailable

RETRY_SECONDS = 0.1
MIXED_COMMITS = 4  # of moves with jobs, after which the disk is timed again
MANY_MOVES = 256  # which add about `quick_seconds` of work to a commit, on whichever thread
log = structlog.get_logger()


class Writer:
    """Commits batches, one at a time, on its own thread or on the caller's."""

    quick_seconds = 0.001  # about as long as the loop may stand still for a commit

    def __init__(self, store: Store, limits: Limits) -> None:
        self.store = store
        self.limits = limits
        self.draining = False
        self.trouble: str | None = None  # why commits are failing
        self.quick = False  # the latest commit of moves alone was quick, and crossed no network
        self.seconds = 0.0  # spent on commits, for the metrics
        self._mixed_commits = 0  # since the latest without jobs
        self._stopping = threading.Event()

    @property
    def wants_moves_alone(self) -> bool:
        """Only such a commit shows that the disk is quick again, and jobs may never stop coming."""
        return self._mixed_commits >= MIXED_COMMITS and self.store.kind == "sqlite"

    def serve(self, batches: SimpleQueue[Batch | None], finished: SimpleQueue[Batch]) -> None:
        while batch := batches.get():
            try:
                self.commit(batch)
            except Exception as error:
                batch.crash = error
            finished.put(batch)

    def start_draining(self) -> None:
        """From now on, jobs start no games."""
        self.draining = True

    def give_up(self) -> None:
        """Ends the retries, so that the server can stop while the database is away."""
        self._stopping.set()

    def try_once(self, batch: Batch) -> bool:
        """Commits a batch of moves. If that fails, pass the batch to `commit`."""
        began = time.perf_counter()
        try:
            self.store.attempt(batch, self.limits, self.draining)
        except Unavailable as error:
            self._note_trouble(error)
            return False
        self._note_time(batch, time.perf_counter() - began)
        return True

    def commit(self, batch: Batch) -> None:
        """Returns only when the batch is durable, however long the store is unavailable."""
        began, recovering = time.perf_counter(), self.trouble is not None
        while True:
            try:
                if recovering and self.store.recover(batch):
                    break
                recovering = False
                if batch.evicted:
                    self.store.join()
                    break
                if self.store.attempt(batch, self.limits, self.draining):
                    break
            except Evicted:
                batch.evicted, recovering = True, False
            except Unavailable as error:
                self._note_trouble(error)
                recovering = True
                if self._stopping.wait(RETRY_SECONDS):
                    raise
        if self.trouble is not None:
            log.info("store_available")
            self.trouble = None
        self._note_time(batch, time.perf_counter() - began)

    def _note_trouble(self, error: Unavailable) -> None:
        if self.trouble is None:
            log.error("store_unavailable", error=str(error))
        self.trouble, self.quick = str(error), False

    def _note_time(self, batch: Batch, seconds: float) -> None:
        self.seconds += seconds
        if not batch.jobs:
            allowed = self.quick_seconds * (1 + len(batch.moves) / MANY_MOVES)
            self.quick = seconds < allowed and self.store.kind == "sqlite"
            self._mixed_commits = 0
        elif batch.moves:
            self._mixed_commits += 1
