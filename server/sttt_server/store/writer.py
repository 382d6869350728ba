"""Group commit: all that is waiting goes into one transaction, and nobody hears of it before."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from queue import SimpleQueue
from typing import Any

import structlog

from sttt_protocol.messages import Limits

from .base import Evicted, MoveEntry, Store, Transaction, Unavailable
from .notices import Notice

RETRY_SECONDS = 0.1
log = structlog.get_logger()


@dataclass(slots=True)
class Job:
    """`run` happens in the transaction; then `done` or `failed`, on the event loop.

    With no `run`, the job only marks a place in the order.
    """

    run: Callable[[Transaction], Any] | None
    done: Callable[[Any], None]
    failed: Callable[[Exception], None]
    result: Any = None
    error: Exception | None = None
    notices: list[Notice] = field(default_factory=list)


@dataclass(slots=True)
class Batch:
    """It is applied and published in this order: mail, moves, jobs."""

    number: int
    mail: list[Notice] = field(default_factory=list)
    moves: list[MoveEntry] = field(default_factory=list)
    jobs: list[Job] = field(default_factory=list)
    conflicts: set[int] = field(default_factory=set)
    evicted: bool = False  # nothing was stored, and the store has a new node id
    crash: Exception | None = None


class Writer:
    """Commits batches, one at a time, on its own thread or in `commit`."""

    def __init__(self, store: Store, limits: Limits) -> None:
        self.store = store
        self.limits = limits
        self.draining = False
        self.trouble: str | None = None  # why commits are failing
        self._stopping = threading.Event()

    def serve(self, batches: SimpleQueue[Batch | None], on_done: Callable[[Batch], None]) -> None:
        while batch := batches.get():
            try:
                self.commit(batch)
            except Exception as error:
                batch.crash = error
            on_done(batch)

    def give_up(self) -> None:
        """Ends the retries, so that the server can stop while the database is away."""
        self._stopping.set()

    def commit(self, batch: Batch) -> None:
        """Returns only when the batch is durable, however long the store is unavailable."""
        recovering = False
        while True:
            try:
                if recovering and self.store.recover():
                    break
                recovering = False
                if batch.evicted:
                    self.store.join()
                    break
                if self._attempt(batch):
                    break
            except Evicted:
                batch.evicted = True
            except Unavailable as error:
                if self.trouble is None:
                    log.error("store_unavailable", error=str(error))
                self.trouble, recovering = str(error), True
                if self._stopping.wait(RETRY_SECONDS):
                    raise
        if self.trouble is not None:
            log.info("store_available")
            self.trouble = None

    def _attempt(self, batch: Batch) -> bool:
        store = self.store
        tx = store.begin(exclusive=any(job.run for job in batch.jobs))
        tx.limits, tx.draining = self.limits, self.draining
        batch.mail = store.take_mail()
        batch.conflicts = store.append(batch.moves) if batch.moves else set()
        mail: list[tuple[int, Notice]] = []
        for job in batch.jobs:
            if job.run is None:
                continue
            tx.posted, tx.written, job.error, job.notices = [], False, None, []
            try:
                job.result = job.run(tx)
            except Unavailable:
                raise
            except Exception as error:
                job.error = error
                if tx.written:
                    # Rare, so it is cheaper to start over than to give each job a savepoint.
                    job.run = None
                    store.rollback()
                    return False
            else:
                for node, notice in tx.posted:
                    if node == tx.node:
                        job.notices.append(notice)
                    else:
                        mail.append((node, notice))
        store.commit(mail)
        return True
