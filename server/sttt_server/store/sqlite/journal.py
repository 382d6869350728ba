"""SQLite's live moves: one appended row for each batch, and an index of it in memory."""

from collections.abc import Callable, Iterable, Sequence
from itertools import starmap

from ..base import LOG_ENTRY, MOVE_ENTRY, MoveEntry, Row
from ..waits import monotonic_ms

_SLACK = 50_000  # entries that may pile up before those of finished games are cleared out
_PLIES = bytes(range(256))


class Journal:
    """After a rollback the index is wrong: `undo`, or if the disk failed, build a new Journal."""

    def __init__(
        self, execute: Callable[..., Iterable[Row]], monotonic: Callable[[], int] = monotonic_ms
    ) -> None:
        self._execute, self._monotonic = execute, monotonic
        self._moved_at: dict[int, int] = {}  # for the games that have moved since this was built
        self.logs = {game: b"" for (game,) in execute("SELECT id FROM games WHERE result IS NULL")}
        self._length = self._compacted_length = 0
        self.begin()
        for (entries,) in execute("SELECT entries FROM journal ORDER BY id"):
            self._index(MOVE_ENTRY.iter_unpack(entries), 0)
            self._length += len(entries) // MOVE_ENTRY.size
        self._moved_at.clear()

    def begin(self) -> None:
        self._before: dict[int, bytes | None] = {}  # the logs that this transaction has changed
        self._lengths_before = self._length, self._compacted_length

    def undo(self) -> None:
        """It costs as much as the transaction did, however many games are live."""
        self._length, self._compacted_length = self._lengths_before
        for game, log in self._before.items():
            if log is None:
                self.logs.pop(game, None)
            else:
                self.logs[game] = log

    def open_log(self, game: int) -> None:
        self._before.setdefault(game, None)
        self.logs[game], self._moved_at[game] = b"", self._monotonic()

    def close_log(self, game: int) -> None:
        self._before.setdefault(game, self.logs.pop(game))
        self._moved_at.pop(game, None)

    def idle_ms(self, game: int) -> int | None:
        """The time since the game's start or its last move, if that is known."""
        return self._monotonic() - self._moved_at[game] if game in self._moved_at else None

    @property
    def is_due_to_compact(self) -> bool:
        return self._length > 2 * self._compacted_length + _SLACK

    def append(self, moves: Sequence[MoveEntry]) -> set[int]:
        conflicts = self._index(moves, self._monotonic())
        if self.is_due_to_compact:
            self._compact()
        else:
            self._length += len(moves)
            stored = [move for move in moves if move[0] not in conflicts] if conflicts else moves
            self._write(b"".join(starmap(MOVE_ENTRY.pack, stored)))
        return conflicts

    def _index(self, moves: Iterable[MoveEntry], now: int) -> set[int]:
        conflicts = set()
        logs, before, pack, size = self.logs, self._before, LOG_ENTRY.pack, LOG_ENTRY.size
        for game, ply, move, spent_ms in moves:
            log = logs.get(game)
            if log is not None and len(log) == ply * size:
                before.setdefault(game, log)
                logs[game] = log + pack(move, spent_ms)
                self._moved_at[game] = now
            else:
                conflicts.add(game)
        return conflicts

    def _write(self, entries: bytes) -> None:
        self._execute("INSERT INTO journal (entries) VALUES (?)", entries)

    def _compact(self) -> None:
        self._execute("DELETE FROM journal")
        self._write(entries := _as_entries(self.logs))
        self._length = self._compacted_length = len(entries) // MOVE_ENTRY.size


def _as_entries(logs: dict[int, bytes]) -> bytes:
    """A column of bytes at a time: every game waits for this, and a loop over moves is slow."""
    size, tail = MOVE_ENTRY.size, LOG_ENTRY.size
    counts = {game: len(log) // tail for game, log in logs.items()}
    entries = bytearray().join(MOVE_ENTRY.pack(game, 0, 0, 0) * n for game, n in counts.items())
    entries[size - tail - 1 :: size] = b"".join(_PLIES[:n] for n in counts.values())
    tails = b"".join(logs.values())
    for byte in range(tail):
        entries[size - tail + byte :: size] = tails[byte::tail]
    return bytes(entries)
