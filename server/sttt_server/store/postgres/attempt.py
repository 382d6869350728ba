"""One attempt at a batch: its moves, then its jobs side by side, then the commit."""

from collections import Counter
from dataclasses import dataclass, field
from functools import partial
from operator import itemgetter
from typing import Any, NoReturn

from ..base import Batch, Evicted, Job, Row, Unavailable
from . import mail
from .exchange import Exchange
from .link import PostgresLink, Statement, StatementFailed
from .locking import Needs, Postponed, StartOver
from .node import NO_ROW, NodeRow
from .transaction import JobTransaction

FROZEN_MS = 2500  # PostgreSQL ends a transaction that is idle for this long, freeing its locks
_LOCK_CONFLICTS = ("40P01", "55P03")  # a deadlock over rows; the host's lock_timeout
_TOO_COSTLY = ("57014", "53200")  # the host's statement_timeout; out of memory
STRIKES = 2


@dataclass
class History:
    """What the earlier attempts at a batch have shown."""

    batch: Batch
    needs: Needs = field(default_factory=Needs)
    strikes: Counter[int] = field(default_factory=Counter)  # the attempts that each job ruined


def take_results(batch: Batch, renewal: Row) -> None:
    batch.mail = mail.read(renewal[0])
    batch.conflicts = set(renewal[1]) if batch.moves else set()


class Attempt:
    def __init__(self, link: PostgresLink, node: NodeRow, history: History, *context: Any) -> None:
        self._link, self._node, self._history, self._batch = link, node, history, history.batch
        moving = [game for game, *_ in self._batch.moves]
        self.exchange = Exchange(link, node, history.needs, moving)
        self._jobs = {
            place: JobTransaction(self.exchange, place, node.id, *context)
            for place, job in enumerate(self._batch.jobs)
            if job.run
        }
        self._renewal: Statement | None = None

    def run(self) -> None:
        """Raises StartOver, ClockJumped, Evicted or Unavailable, and then leaves the rollback."""
        exchange, tasks = self.exchange, self.exchange.tasks
        if self._batch.moves:
            exchange.queue.append(mail.append(self._link, self._node.id, self._batch.moves))
        for place in self._jobs:
            tasks.add(place, partial(self._run_job, place), exchange.locking.may_start)
        try:
            while True:
                self._run_tasks()
                if not tasks and not exchange.locking.must_try:
                    break
                exchange.round_trip()
            self._commit()
        except StatementFailed as failure:
            self._explain(failure)
        except Unavailable:
            if tasks.busy_ms.total() >= FROZEN_MS:
                [(slowest, _)] = tasks.busy_ms.most_common(1)
                self._strike(slowest, "it takes longer than a transaction may")
            raise
        finally:
            tasks.close()

    def _run_tasks(self) -> None:
        try:
            self.exchange.tasks.run()
        finally:
            if (first := self.exchange.locking.postponed_from) is not None:
                self._batch.leave_jobs_from(first)
                self._history.needs.forget_from(first)
                self._jobs = {place: tx for place, tx in self._jobs.items() if place < first}

    def _run_job(self, place: int) -> None:
        job, tx = self._batch.jobs[place], self._jobs[place]
        assert job.run
        job.error = None
        try:
            self.exchange.locking.start(place)
            job.result = job.run(tx)
        except Postponed:
            pass
        except Exception as error:
            job.error = error
            if tx.written:
                # Rare, so it is cheaper to start over than to give each job a savepoint.
                job.run = None
                raise StartOver from None
        self.exchange.locking.end(place)

    def _commit(self) -> None:
        batch, me = self._batch, self._node.id
        done = {place: tx for place, tx in self._jobs.items() if not batch.jobs[place].error}
        for place, tx in done.items():
            batch.jobs[place].notices = [notice for node, notice in tx.posted if node == me]
            batch.jobs[place].follow_ups = tx.follow_ups
        news = [posted for tx in done.values() for posted in tx.posted if posted[0] != me]
        last = sorted((one for tx in done.values() for one in tx.last_writes), key=itemgetter(0))
        self.exchange.queue += [statement for _, statement in last]
        self._renewal = renewal = self._node.renewal(self._link)
        self.exchange.round_trip(*mail.send(self._link, news), renewal, Statement(b"COMMIT"))
        self._node.renewed()
        assert renewal.rows
        take_results(batch, renewal.rows[0])

    def _explain(self, failure: StatementFailed) -> NoReturn:
        state, error = failure.error.sqlstate, self._link.translated(failure.error)
        if state in _LOCK_CONFLICTS:
            raise StartOver from None
        if failure.statement is self._renewal and state == NO_ROW:
            raise Evicted from None
        for place, tx in self._jobs.items():
            if any(statement is failure.statement for statement in tx.statements):
                if not isinstance(error, Unavailable):
                    _fail(self._batch.jobs[place], error)
                    raise StartOver from None
                if state in _TOO_COSTLY:
                    self._strike(place, str(error))
        raise error from None

    def _strike(self, place: int, why: str) -> None:
        """A job that can never commit must not keep the rest of its batch from it."""
        self._history.strikes[place] += 1
        if self._history.strikes[place] >= STRIKES:
            _fail(self._batch.jobs[place], RuntimeError(f"the job cannot be committed: {why}"))


def _fail(job: Job, error: Exception) -> None:
    job.run, job.error = None, error
