"""Runs what jobs ask for with `Transaction.prepare`: a slow query, and then the job that it gives.

Each runs once at a time. If it is asked for while it runs, it runs again afterwards, because what
it read may be out of date.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from ..store.base import FollowUp
from ..store.pipeline import Lookup


@dataclass
class _Run:
    after: list[Callable[[], None]]
    after_next: list[Callable[[], None]] | None = None  # None unless it is to run again


class Preparations:
    def __init__(
        self,
        look_up: Callable[[Lookup], None],
        submit: Callable[..., int],
        report: Callable[[Exception], None],
    ) -> None:
        self._look_up, self._submit, self._report = look_up, submit, report
        self._running: dict[FollowUp, _Run] = {}

    def start(self, wanted: FollowUp, callbacks: list[Callable[[], None]] | None = None) -> None:
        if wanted in self._running:
            self._running[wanted].after_next = self._running[wanted].after_next or []
            return
        self._running[wanted] = run = _Run(callbacks or [])

        def finish(_: object = None) -> None:
            del self._running[wanted]
            if run.after_next is not None:
                self.start(wanted, run.after_next)
            for callback in run.after:
                callback()

        def fail(error: Exception) -> None:
            self._report(error)
            finish()

        def store(job: object) -> None:
            if job:
                self._submit(job, finish, fail)
            else:
                finish()

        self._look_up((wanted.run, store, fail))

    @property
    def under_way(self) -> bool:
        return bool(self._running)

    def after_all(self, callback: Callable[[], None]) -> None:
        """Calls it once all that have been asked for so far are done."""
        waiting = set(self._running)

        def one_done(wanted: FollowUp) -> None:
            waiting.remove(wanted)
            if not waiting:
                callback()

        for wanted, run in self._running.items():
            (run.after if run.after_next is None else run.after_next).append(
                partial(one_done, wanted)
            )
