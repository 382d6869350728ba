"""What one job sees of a batch's transaction.

A read that the job repeats is answered from memory, unless it has since taken a lock or written
to a table that the read names. That is all there is to `read_ahead`.
"""

import re
from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any, TypeVar

from .. import locks
from ..base import LOG_ENTRY, Log, Row, Transaction
from ..locks import Lock
from .exchange import Exchange
from .link import NOW, Statement, array
from .node import DEAD_MS, LATE_MS, PRESENCE_LOCKS

T = TypeVar("T")
R = TypeVar("R")


@lru_cache(1024)
def _written_tables(sql: str) -> list[str]:
    """'' stands for any."""
    return re.findall(r"(?:INSERT INTO|(?<!DO )UPDATE|DELETE FROM) (\w+)", sql) or [""]


@lru_cache(1024)
def _may_read(sql: str) -> set[str]:
    """Every word that could be a table's name."""
    return {"", *re.findall(r"\w+", sql.partition("FROM")[2])}


class JobTransaction(Transaction):
    def __init__(self, exchange: Exchange, place: int, *context: Any) -> None:
        super().__init__(*context)
        self._exchange, self._locking, self._place = exchange, exchange.locking, place
        self._named = False  # whether the job has said what it locks
        self._locks: set[Lock] = set()
        self._reads: dict[Hashable, tuple[Statement, int]] = {}  # each with its place in the job
        self._writes: dict[str, int] = {}  # the place of the latest to each table
        self.statements: list[Statement] = []
        self.last_writes: list[tuple[int, Statement]] = []

    def _begin(self) -> None:
        """Called before whatever touches the database."""
        if not self._named:
            self.lock_all()

    def lock_only(self, *wanted: Lock) -> None:
        fresh, self._named = not self._named, True
        self._take(wanted, fresh=fresh)

    def lock(self, *wanted: Lock) -> None:
        self._take(wanted, fresh=False)

    def _take(self, wanted: Sequence[Lock], *, fresh: bool) -> None:
        if self.overlaps and not self._locks.issuperset(wanted):
            self._locking.take(self._place, wanted, fresh=fresh)
            self._locks.update(wanted)
            self._reads.clear()

    def lock_all(self) -> None:
        self._named = True
        self._locking.take_all(self._place, fresh=not self.statements)

    @property
    def overlaps(self) -> bool:
        self._begin()
        return not self._locking.has_all(self._place)

    def try_lock(self, lock: Lock, *reads: Callable[[], object]) -> bool:
        self._begin()
        statement = self._locking.try_take(self._place, lock)
        self._reads.clear()
        if statement:
            self._exchange.queue.append(statement)
        self.read_ahead(*reads)
        return statement is None or self._exchange.answer(statement) == [(True,)]

    @property
    def now(self) -> int:
        self._begin()
        return self._exchange.times()[0]

    @property
    def up_since(self) -> int:
        self._begin()
        return self._exchange.times()[1]

    def each(self, function: Callable[[T], R], items: Iterable[T]) -> list[R]:
        self._begin()
        return self._exchange.each(self._place, function, items)

    def read_ahead(self, *reads: Callable[[], object]) -> None:
        def make(read: Callable[[], object]) -> None:
            with suppress(Exception):  # the job will meet it again, if it does make this read
                read()

        self.each(make, reads)

    def _statement(self, sql: str, parameters: Sequence[object]) -> Statement:
        self._begin()
        self.statements.append(self._exchange.link.statement(sql, *parameters))
        return self.statements[-1]

    def rows(self, sql: str, *parameters: object) -> list[Row]:
        statement, place = self._reads.get((sql, parameters), (None, 0))
        if not statement or self._written_since(place, sql):
            statement = self._statement(sql, parameters)
            self._reads[sql, parameters] = statement, len(self.statements)
            self._exchange.queue.append(statement)
        return self._exchange.answer(statement)

    def _written_since(self, place: int, sql: str) -> bool:
        return any(at > place and table in _may_read(sql) for table, at in self._writes.items())

    def execute(self, sql: str, *parameters: object) -> list[Row]:
        statement = self._statement(sql, parameters)
        self.written = True
        self._writes |= dict.fromkeys(_written_tables(sql), len(self.statements))
        self._locking.share()
        if "RETURNING" in sql:
            return self._exchange.read(statement)
        self._exchange.write(statement)
        return []

    def execute_last(self, row: int, sql: str, *parameters: object) -> None:
        self._begin()
        self._exchange.times()  # the first round trip settles whether it is exclusive
        if self._locking.exclusive:  # a later job of the batch may count on what it reads
            self.execute(sql, *parameters)
        else:
            self.written = True
            self._locking.share()
            self.last_writes.append((row, self._statement(sql, parameters)))

    def open_log(self, game: int, nodes: Sequence[int]) -> None:
        self.execute("INSERT INTO live_logs VALUES (?, '', ?, ?)", game, array(nodes), self.now)

    def add_moves(self, game: int, ply: int, moves: Sequence[tuple[int, int]]) -> None:
        self.lock(locks.game(game))
        if not self.execute(
            f"UPDATE live_logs SET log = log || ?, moved_at = {NOW} "
            "WHERE game = ? AND length(log) = ? RETURNING game",
            *(b"".join(LOG_ENTRY.pack(*move) for move in moves), game, ply * LOG_ENTRY.size),
        ):
            raise ValueError(f"game {game} is not at ply {ply}")

    def read_log(self, game: int, *, follow: bool = False) -> Log:
        self.lock(locks.game(game))
        log = Log(*self.rows("SELECT log, nodes, moved_at FROM live_logs WHERE game = ?", game)[0])
        if follow and self.node not in log.nodes:
            log = log._replace(nodes=[*log.nodes, self.node])
            self.execute("UPDATE live_logs SET nodes = ? WHERE game = ?", array(log.nodes), game)
        return log

    def close_log(self, game: int) -> None:
        self.lock(locks.game(game))
        self.execute("DELETE FROM live_logs WHERE game = ?", game)

    def dead_nodes(self) -> list[int]:
        # After an outage of our own, the others get as long to come back as ever.
        cutoff = self.now - DEAD_MS if self.up_since < self.now - DEAD_MS else 0
        stale = "SELECT id FROM nodes WHERE seen_at <= ? AND id != ?"
        if dead := [node for (node,) in self.rows(stale, cutoff, self.node)]:
            self.lock_all()
            self.execute("DELETE FROM mail WHERE node = ANY(?::bigint[])", array(dead))
        return dead

    def healthy_span(self, node: int) -> tuple[int, int] | None:
        row = self.row(
            "SELECT steady_since, seen_at FROM nodes WHERE id = ? AND seen_at > ? AND EXISTS ("
            "SELECT FROM pg_locks WHERE locktype = 'advisory' AND classid::bigint = ? "
            "AND objid::bigint = nodes.id "
            "AND database = (SELECT oid FROM pg_database WHERE datname = current_database()))",
            *(node, self.now - LATE_MS, PRESENCE_LOCKS),
        )
        return (row[0], row[1]) if row else None
