"""The embedded store. The caller has locked the folder, so there is one node and never any mail,
and jobs simply run one after another."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import structlog

from sttt_protocol.messages import Limits

from .. import waits
from ..base import Batch, Database, Log, Reader, Row, Store, StoreError, Transaction, Unavailable
from . import files
from .backups import Backups
from .journal import Journal
from .link import SqliteLink, damaged

log = structlog.get_logger()


def wall_ms() -> int:
    return time.time_ns() // 1_000_000


class _Transaction(Transaction):
    now = up_since = 0

    def __init__(self, link: SqliteLink, journal: Journal, *context: Any) -> None:
        super().__init__(*context)
        self._link, self._journal = link, journal

    def rows(self, sql: str, *parameters: object) -> list[Row]:
        return self._link.rows(sql, *parameters)

    def execute(self, sql: str, *parameters: object) -> list[Row]:
        self.written = True
        return self._link.rows(sql, *parameters)

    def insert(self, sql: str, *parameters: object) -> int:
        self.execute(sql, *parameters)  # RETURNING would double the cost
        return self._link.cursor.lastrowid or 0

    def open_log(self, game: int, nodes: Sequence[int]) -> None:
        self._journal.open_log(game)

    def add_moves(self, game: int, ply: int, moves: Sequence[tuple[int, int]]) -> None:
        self.written = True
        entries = [(game, number, *move) for number, move in enumerate(moves, ply)]
        if self._journal.append(entries):
            raise ValueError(f"game {game} is not at ply {ply}")

    def read_log(self, game: int, *, follow: bool = False) -> Log:
        idle_ms = self._journal.idle_ms(game)
        moved_at = self.up_since if idle_ms is None else self.now - idle_ms
        return Log(self._journal.logs[game], (self.node,), moved_at)

    def close_log(self, game: int) -> None:
        self.written = True
        self._journal.close_log(game)

    def dead_nodes(self) -> list[int]:
        return [node for (node,) in self.rows("SELECT id FROM nodes WHERE id != ?", self.node)]

    def healthy_span(self, node: int) -> None:
        return None


class _Reader(Database, Reader):
    now = 0

    def __init__(self, path: Path, clock: Callable[[], int]) -> None:
        self._link, self._clock = SqliteLink(path), clock
        self.rows("PRAGMA query_only = ON")
        self.rows("SELECT 1 FROM nodes")  # opens its files now, while there are descriptors

    def rows(self, sql: str, *parameters: object) -> list[Row]:
        try:
            return self._link.rows(sql, *parameters)
        except StoreError as damage:  # only a write to a damaged file must stop the server
            log.error("database_damaged", error=str(damage))
            raise Unavailable(str(damage)) from None

    @contextmanager
    def snapshot(self) -> Iterator[Database]:
        self.now = self._clock()
        self.rows("BEGIN")
        try:
            yield self
        finally:
            self._link.connection.rollback()

    def close(self) -> None:
        self._link.close()


class SqliteStore(Store):
    kind = "sqlite"

    def __init__(
        self,
        folder: Path,
        clock: Callable[[], int] = wall_ms,
        monotonic: Callable[[], int] = waits.monotonic_ms,
    ) -> None:
        self._path = folder / files.FILE_NAME
        self._clock, self._monotonic, self._jumps = clock, monotonic, waits.JumpDetector()
        self.backups = Backups(folder, clock)
        if not files.exists(self._path) and self.backups.all():
            raise damaged(self._path, "it is missing, and its backups are not")
        self.link = files.open_database(self._path, lambda: self.backups.take("before-upgrade"))
        self._roll_back()

    def join(self) -> None:
        self._up_since = now = self._now()
        [(self.node,)] = self.link.rows(
            "INSERT INTO nodes (seen_at, steady_since) VALUES (?, ?) RETURNING id", now, now
        )

    def attempt(self, batch: Batch, limits: Limits, draining: bool) -> bool:
        now = self._now() if batch.jobs else 0
        one_row = not (batch.jobs or self.journal.is_due_to_compact)  # it commits by itself
        self.journal.begin()
        if not one_row:
            self.link.rows("BEGIN IMMEDIATE")
        batch.conflicts = self.journal.append(batch.moves) if batch.moves else set()
        if one_row:
            return True
        tx = _Transaction(self.link, self.journal, self.node, limits, draining)
        tx.now, tx.up_since = now, self._up_since
        stop_at = None
        for place, job in enumerate(batch.jobs):
            if job.run is None:
                continue
            if stop_at and time.perf_counter() > stop_at:
                batch.leave_jobs_from(place)
                break
            stop_at = stop_at or time.perf_counter() + self.job_seconds
            tx.posted, tx.follow_ups, tx.written, job.error = [], [], False, None
            try:
                job.result = job.run(tx)
            except (Unavailable, StoreError):
                raise
            except Exception as error:
                job.error = error
                if tx.written:
                    # Rare, so it is cheaper to start over than to give each job a savepoint.
                    job.run = None
                    batch.leave_jobs_from(place + 1)
                    self.link.roll_back()
                    self.journal.undo()
                    return False
            job.notices = [notice for node, notice in tx.posted if node == self.node]
            job.follow_ups = tx.follow_ups
        self.link.rows("COMMIT")
        if tx.purge:
            self._purge()
        return True

    def _now(self) -> int:
        """Reads the clock, and makes up for any jump before a job can see it."""
        before, now, after = self._monotonic(), self._clock(), self._monotonic()
        if jump_ms := self._jumps.measure(now, before, after):
            for statement in ("BEGIN IMMEDIATE", *waits.shift(jump_ms), "COMMIT"):
                self.link.rows(statement)
            self._up_since += jump_ms
            self._jumps = waits.JumpDetector()
            return self._now()
        return now

    def _purge(self) -> None:
        try:
            self.link.rows("VACUUM")
            self.link.rows("PRAGMA wal_checkpoint(TRUNCATE)")
        except Unavailable as error:  # the commit stands, so it must not be tried again
            log.error("cannot_purge", error=str(error))

    def _roll_back(self) -> None:
        self.link.roll_back()
        self.journal = Journal(self.link.rows, self._monotonic)

    def recover(self, batch: Batch) -> bool:
        self._roll_back()
        with suppress(Unavailable):  # it hands the write-ahead log's space back, if it can
            self.link.rows("PRAGMA wal_checkpoint(TRUNCATE)")
        self._up_since = self._now()
        return False

    def open_reader(self) -> Reader:
        return _Reader(self._path, self._clock)

    def close(self) -> None:
        self.link.close()
