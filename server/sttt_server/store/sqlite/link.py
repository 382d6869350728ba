"""One connection to SQLite, raising the store's errors."""

import sqlite3
from pathlib import Path

from ..base import Row, StoreError, Unavailable

_PASSING_FAULTS = {
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_READONLY,
}


def damaged(path: Path, how: object) -> StoreError:
    return StoreError(
        f"{path} is damaged ({how}). To go back to the last backup, run: "
        f'sttt restore --data "{path.parent}"'
    )


class SqliteLink:
    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            self.connection = sqlite3.connect(
                path, isolation_level=None, check_same_thread=False, cached_statements=512
            )
        except sqlite3.DatabaseError as error:
            raise self._translated(error) from None
        self.cursor = self.connection.cursor()
        # Temporary files would need descriptors and disk just when there may be none.
        self.rows("PRAGMA temp_store = MEMORY")
        self.rows("PRAGMA fullfsync = ON")  # a plain sync on macOS stops at the disk's cache

    def rows(self, sql: str, *parameters: object) -> list[Row]:
        try:
            return self.cursor.execute(sql, parameters).fetchall()
        except sqlite3.DatabaseError as error:
            raise self._translated(error) from None

    def roll_back(self) -> None:
        if self.connection.in_transaction:  # some faults end it by themselves
            self.rows("ROLLBACK")

    def _translated(self, error: sqlite3.DatabaseError) -> Exception:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF  # Python's own errors have none
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            return damaged(self.path, error)
        return Unavailable(str(error)) if code in _PASSING_FAULTS else error

    def close(self) -> None:
        self.connection.close()
