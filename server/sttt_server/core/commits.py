"""The queue to the store. Nobody hears of a change before it is durable.

One batch fills while at most one other is being committed, so whatever arrives during a commit
shares the next. A batch stores all its moves, but only the jobs that fit in a few milliseconds: the
rest lead the next batch. So jobs keep their order, and no pile of them holds up a move.

While the disk is quick, moves go ahead in a batch of their own, which the loop commits itself: to
hand it to the writer's thread and back would add half to the commit's cost.

Each move and job gets the next *ticket*, and it has been announced once `published` has reached
that. Sessions keep their replies in order by that number alone.
"""

from collections.abc import Callable
from typing import Any, TypeVar

import structlog

from sttt_protocol import Refusal

from ..store.base import Batch, Job, MoveEntry, Transaction
from ..store.notices import Notice
from ..store.pipeline import Pipeline
from .clock import SteadyClock
from .preparations import Preparations

T = TypeVar("T")
STALL_MS = 1000  # a commit that takes longer than this counts as an outage
CUT_OFF_MS = 8000
log = structlog.get_logger()


def _report(error: Exception) -> None:
    if not isinstance(error, Refusal):
        log.error("job_failed", exc_info=error)


def _guarded(function: Callable[..., object], *arguments: object) -> None:
    """A fault in one callback must not keep the rest of the batch from being announced."""
    try:
        function(*arguments)
    except Exception:
        log.exception("callback_failed")


class Commits:
    def __init__(self, pipeline: Pipeline, clock: SteadyClock) -> None:
        self._pipeline, self.writer, self._clock = pipeline, pipeline.writer, clock
        self.store = pipeline.writer.store
        self.look_up, self.start_draining = pipeline.look_up, pipeline.writer.start_draining
        self.wait = pipeline.wait_for_commit
        self.after_publishing = pipeline.call_later  # from a job's callback
        self.node = self.store.node
        self.issued = self.published = 0  # tickets
        self.count = self.moves = 0  # for the metrics
        self.preparations = Preparations(self.look_up, self.submit, _report)
        self._filling = Batch()
        self.busy = False  # a batch is being committed
        self._busy_since = 0
        self._busy_until = 0  # the last ticket of the batch that is being committed
        self._has_mail = False

    def add_move(self, entry: MoveEntry) -> int:
        """Gives its ticket."""
        self._filling.moves.append(entry)
        self.issued += 1
        return self.issued

    def submit(
        self,
        run: Callable[[Transaction], T] | None,
        done: Callable[[T], Any] = lambda _: None,
        failed: Callable[[Exception], None] = _report,
    ) -> int:
        """Adds a job, and gives its ticket."""
        self.issued += 1
        self._filling.jobs.append(Job(run, done, failed, self.issued))
        return self.issued

    def note_mail(self) -> None:
        """Another node has news for this one, which only a transaction can fetch."""
        self._has_mail = True

    def commit_moves(self) -> None:
        """Commits the waiting moves on this thread, without the jobs, if that should be quick."""
        if self._filling.moves and self.writer.quick and not self.busy:
            batch = self._take_filling()
            batch.leave_jobs_from(0)
            self._pipeline.commit_here(batch)

    def start_next(self) -> None:
        """Hands the filling batch to the writer's thread, if that is free."""
        batch = self._filling
        if not self.busy and (batch.moves or batch.jobs or self._has_mail):
            batch = self._take_filling()
            if batch.moves and self.writer.wants_moves_alone:
                batch.leave_jobs_from(0)
            self._pipeline.commit(batch)

    def _take_filling(self) -> Batch:
        batch, self._filling = self._filling, Batch()
        self.busy, self._has_mail = True, False
        self._busy_since, self._busy_until = self._clock.real_ms, self.issued
        return batch

    def take_committed(self) -> Batch | None:
        """The batch that the writer has finished. Pass it to `publish` or `abandon`."""
        if not (batch := self._pipeline.take_committed()):
            return None
        if batch.crash:
            raise batch.crash
        self.count += 1
        self.moves += len(batch.moves) - len(batch.conflicts)
        self.busy = False
        return batch

    def publish(
        self, batch: Batch, play: Callable[[Batch], None], deliver: Callable[[Notice], None]
    ) -> None:
        """Announces a batch in the order in which it was stored: mail, moves, jobs."""
        for notice in batch.mail:
            _guarded(deliver, notice)
        play(batch)
        self._filling.jobs[:0] = left_over = batch.left_over
        if batch.jobs:
            self._publish_jobs(batch, deliver)
        self.published = left_over[0].ticket - 1 if left_over else self._busy_until

    def _publish_jobs(self, batch: Batch, deliver: Callable[[Notice], None]) -> None:
        asked = (wanted for job in batch.jobs if not job.error for wanted in job.follow_ups)
        follow_ups = dict.fromkeys(asked)
        for wanted in follow_ups:
            if wanted.reads_first:
                self.preparations.start(wanted)
        for job in batch.jobs:
            if job.error:
                _guarded(job.failed, job.error)
            else:
                _guarded(job.done, job.result)
                for notice in job.notices:
                    _guarded(deliver, notice)
        for wanted in follow_ups:
            if not wanted.reads_first:
                self.submit(wanted.run)

    def abandon(self, lost: Batch, refusal: Refusal) -> None:
        """After an eviction: fails all that was queued under the old node id."""
        waiting, self._filling = self._filling, Batch()
        self.published, self.node = self.issued, self.store.node
        for job in lost.jobs + lost.left_over + waiting.jobs:
            _guarded(job.failed, refusal)

    def answer_lookups(self) -> None:
        while callback := self._pipeline.take_callback():
            _guarded(callback)

    @property
    def idle(self) -> bool:
        return not self.busy and not (self._filling.moves or self._filling.jobs)

    def trouble(self) -> str | None:
        """Why nothing is being stored, if that is so."""
        stalled = self.busy and self._clock.real_ms - self._busy_since > STALL_MS
        return self.writer.trouble or ("a commit is taking too long" if stalled else None)

    @property
    def disk_trouble(self) -> str | None:
        """Why SQLite cannot write, if that is so. It can still read."""
        return self.writer.trouble if self.store.kind == "sqlite" else None

    @property
    def cut_off(self) -> bool:
        """Whether the database has been away for so long that other nodes may be reaching it."""
        away = self.busy and self._clock.real_ms - self._busy_since > CUT_OFF_MS
        return away and self.store.kind == "postgres"

    @property
    def draining(self) -> bool:
        return self.writer.draining
