"""The store's interface. The database is the only truth; memory is a cache.

Every change but a move is a *job*: a plain function of a `Transaction`. The jobs of a batch take
effect as if they ran one at a time, in order; `locks` says how they keep clear of other nodes'.
A job may be run again after a rollback, so it acts only through its transaction. If it raises,
nothing that it did is kept; check before you write, because that rollback makes the rest of the
batch run again.

SQL uses `?` and must be valid on both SQLite and PostgreSQL. Flags are the integers 0 and 1
(a Python bool may be passed). PostgreSQL cannot type a bare `? IS NULL`.
"""

import struct
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

from sttt_protocol.messages import Limits

from .locks import Lock
from .notices import Notice

T = TypeVar("T")
R = TypeVar("R")
Row = tuple[Any, ...]
MoveEntry = tuple[int, int, int, int]  # game, ply, move, spent_ms

# A game's log is one of these for each move: the move, and the milliseconds charged for it.
LOG_ENTRY = struct.Struct("<BI")
MOVE_ENTRY = struct.Struct("<QBBI")  # a MoveEntry, which ends in its log's entry


class StoreError(Exception):
    """The store cannot be opened, or cannot go on. The message is for the host."""


class Unavailable(Exception):
    """The disk is full or the database is away. The same work may succeed later."""


class Evicted(Exception):
    """The database no longer matches this node's memory: the other nodes took it for dead, or
    commits that it announced have been lost."""


class Log(NamedTuple):
    entries: bytes
    nodes: Sequence[int]  # those that have the game in memory
    moved_at: int = 0  # when the game began or its last move was stored


class FollowUp(NamedTuple):
    """See `Transaction.later` and `prepare`."""

    function: Callable[..., Any]
    arguments: tuple[Hashable, ...]
    reads_first: bool

    def run(self, db: "Database") -> Any:
        return self.function(db, *self.arguments)


class Database(ABC):
    """A consistent view for reading."""

    @property
    @abstractmethod
    def now(self) -> int:
        """Milliseconds since 1970, on the database's clock. See `waits` for when that jumps."""

    @abstractmethod
    def rows(self, sql: str, *parameters: object) -> list[Row]: ...

    def row(self, sql: str, *parameters: object) -> Row | None:
        found = self.rows(sql, *parameters)
        return found[0] if found else None

    def value(self, sql: str, *parameters: object) -> Any:
        """The first column of the first row, or None."""
        found = self.rows(sql, *parameters)
        return found[0][0] if found else None

    def each(self, function: Callable[[T], R], items: Iterable[T]) -> list[R]:
        """`function` of each item. The calls must not depend on one another's statements:
        PostgreSQL runs them side by side, so that they share their round trips."""
        return [function(item) for item in items]

    def read_ahead(self, *reads: Callable[[], object]) -> None:  # noqa: B027
        """Reads that a job is about to make one by one. PostgreSQL makes them now, in one round
        trip, and keeps each answer until the job takes a lock or writes to a table in it."""


class Transaction(Database):
    """What a job may do. It never writes through `rows`, `row` or `value`."""

    def __init__(self, node: int, limits: Limits, draining: bool) -> None:
        self.node, self.limits = node, limits
        self.draining = draining  # this node is about to stop: start no game, let no wait run out
        self.posted: list[tuple[int, Notice]] = []
        self.follow_ups: list[FollowUp] = []
        self.written = False
        self.done_by = ""  # who asked for this job, if it is one of the host's
        self.paired = False  # they asked from a paired device
        self.purge = False

    @property
    @abstractmethod
    def up_since(self) -> int:
        """When this node's latest outage ended: no wait may count time before it."""

    @property
    def overlaps(self) -> bool:
        """Whether other jobs may be running, so that it would hold them up to wait for a lock."""
        return False

    def post(self, node: int, notice: Notice) -> None:
        """Tells a node something once this transaction has committed."""
        self.posted.append((node, notice))

    def purge_after_commit(self) -> None:
        """Has SQLite rewrite its files, so that what was deleted is in none of them. It is slow.

        PostgreSQL reuses the space by itself, in time.
        """
        self.purge = True

    def lock_only(self, *locks: Lock) -> None:
        """Before a job's first statement: it needs these locks, and not the whole database."""

    def lock(self, *locks: Lock) -> None:
        """Adds locks. What was read before this may have changed."""

    def lock_all(self) -> None:
        """Goes on as a job that named nothing. It may be run again from its start."""

    def try_lock(self, lock: Lock, *reads: Callable[[], object]) -> bool:
        """As `lock`, but False if another node has it. For work that the holder will do too.

        `reads` are read ahead under the lock, in the same round trip.
        """
        return True

    def later(self, job: Callable[..., None], *arguments: Hashable) -> None:
        """Runs `job(tx, *arguments)` in the next batch, once for all who asked. A crash may lose
        it, so a timer must do the same work."""
        self.follow_ups.append(FollowUp(job, arguments, reads_first=False))

    def prepare(self, query: Callable[..., object], *arguments: Hashable) -> None:
        """As `later`, for work that is too slow for a job: `query(db, *arguments)` runs on a reader
        thread, and gives the job that is to store its outcome, or None."""
        self.follow_ups.append(FollowUp(query, arguments, reads_first=True))

    @abstractmethod
    def execute(self, sql: str, *parameters: object) -> list[Row]:
        """Writes, and gives the rows of its RETURNING clause. Without one, PostgreSQL gets the
        statement with the next read, so never catch its errors."""

    def execute_last(self, row: int, sql: str, *parameters: object) -> None:
        """Adds to a counter that every node adds to. Where jobs overlap, it is sent with the
        commit, in the order of `row`, so that the row is locked only for that moment."""
        self.execute(sql, *parameters)

    def insert(self, sql: str, *parameters: object) -> int:
        """Adds one row, and gives its `id`."""
        new: int = self.execute(f"{sql} RETURNING id", *parameters)[0][0]
        return new

    def execute_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        for row in rows:
            self.execute(sql, *row)

    @abstractmethod
    def open_log(self, game: int, nodes: Sequence[int]) -> None: ...

    @abstractmethod
    def add_moves(self, game: int, ply: int, moves: Sequence[tuple[int, int]]) -> None:
        """Adds moves, each with its milliseconds, to a log that holds `ply`. It tells nobody."""

    @abstractmethod
    def read_log(self, game: int, *, follow: bool = False) -> Log:
        """A live game's moves. With `follow`, this node hears of all later ones."""

    @abstractmethod
    def close_log(self, game: int) -> None:
        """After this, a move for the game is a conflict."""

    @abstractmethod
    def dead_nodes(self) -> list[int]:
        """The nodes whose players need a new home."""

    @abstractmethod
    def healthy_span(self, node: int) -> tuple[int, int] | None:
        """From when to when another node has run without a break. None if it seems to be down."""


@dataclass(slots=True)
class Job:
    """`run` happens in the transaction; then `done` or `failed`, on the event loop.

    With no `run`, the job only marks a place in the order.
    """

    run: Callable[[Transaction], Any] | None
    done: Callable[[Any], None]
    failed: Callable[[Exception], None]
    ticket: int = 0
    result: Any = None
    error: Exception | None = None
    notices: list[Notice] = field(default_factory=list)
    follow_ups: list[FollowUp] = field(default_factory=list)


@dataclass(slots=True)
class Batch:
    """It is applied and published in this order: mail, moves, jobs."""

    mail: list[Notice] = field(default_factory=list)
    moves: list[MoveEntry] = field(default_factory=list)
    jobs: list[Job] = field(default_factory=list)
    left_over: list[Job] = field(default_factory=list)  # they lead the next batch
    conflicts: set[int] = field(default_factory=set)
    evicted: bool = False  # nothing was stored, and the store has a new node id
    crash: Exception | None = None

    def leave_jobs_from(self, place: int) -> None:
        self.left_over[:0] = self.jobs[place:]
        del self.jobs[place:]


class Store(ABC):
    """The writer's side. One thread at a time uses it, apart from `open_reader`."""

    node: int
    kind: str
    job_seconds = 0.004  # about as long as a batch's jobs may keep its moves waiting

    @abstractmethod
    def join(self) -> None:
        """Takes a new node id."""

    @abstractmethod
    def attempt(self, batch: Batch, limits: Limits, draining: bool) -> bool:
        """Stores the batch in one transaction, and fills in its results.

        False if that was rolled back and must be attempted again. A move is in conflict, and is
        not stored, if its game is over or no longer at that ply.
        """

    @abstractmethod
    def recover(self, batch: Batch) -> bool:
        """Gets ready again after Unavailable. True if the interrupted attempt did take effect."""

    @abstractmethod
    def open_reader(self) -> "Reader": ...

    @abstractmethod
    def close(self) -> None: ...

    async def listen(self, on_mail: Callable[[], None]) -> None:  # noqa: B027
        """Calls `on_mail()` whenever there may be some. A lone node never has any."""


class Reader(ABC):
    @abstractmethod
    def snapshot(self) -> AbstractContextManager[Database]: ...

    @abstractmethod
    def close(self) -> None: ...
