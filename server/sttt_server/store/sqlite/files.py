"""The database's file: making, opening, checking, backing up and restoring it.

A file gets its name only when it is whole. So an empty `sttt.db` is always damage, and is never
taken for a new server's.
"""

import os
import shutil
import sqlite3
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import structlog

from ..base import Row, StoreError, Unavailable
from ..folder import TOKEN_FILES, make_private, write_private
from ..schema import SQLITE_MIGRATIONS, migrate, stored_format
from .link import SqliteLink, damaged

FILE_NAME = "sttt.db"
OLDEST_SQLITE = (3, 35)  # for RETURNING
# At the start, a file of up to this size is read whole. Of a larger one, each table's first rows.
SMALL_BYTES, FIRST_ROWS = 8 << 20, 2000
_WORDS = {
    "serial": "INTEGER PRIMARY KEY AUTOINCREMENT",
    "blob": "BLOB",
    "keyed": "WITHOUT ROWID",
    "position": "instr",
}
_TABLES = "SELECT name FROM sqlite_master WHERE type = 'table'"


@contextmanager
def explained(failure: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StoreError(f"{failure}: {error.strerror}") from None
    except (sqlite3.Error, Unavailable, ValueError) as error:
        raise StoreError(f"{failure}: {error}") from None


def with_logs(path: Path) -> list[Path]:
    return [path.with_name(path.name + suffix) for suffix in ("", "-wal", "-shm")]


def exists(path: Path) -> bool:
    return any(file.exists() for file in with_logs(path))


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A new private file, which takes the place of `path` if all goes well."""
    descriptor, name = tempfile.mkstemp(".partial", path.name + ".", path.parent)
    os.close(descriptor)
    partial = Path(name)
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def _migrate(link: SqliteLink) -> None:
    link.rows("BEGIN IMMEDIATE")
    migrate(link.rows, SQLITE_MIGRATIONS, _WORDS)
    link.rows("COMMIT")


def open_database(path: Path, before_upgrade: Callable[[], object]) -> SqliteLink:
    """The writer's connection to a file that is sound at a quick look, and up to date."""
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        raise StoreError(
            f"this Python has SQLite {sqlite3.sqlite_version}, and the server needs "
            f"{'.'.join(map(str, OLDEST_SQLITE))} or later: use a newer Python, or --database"
        )
    with explained(f"cannot use {path}"):
        if not exists(path):
            structlog.get_logger().info("new_database", path=str(path))
            with replacing(path) as partial, closing(SqliteLink(partial)) as new:
                _migrate(new)
        for file in with_logs(path):
            make_private(file)
        link = _open_existing(path)
        try:
            _look_over(link)
            link.rows("PRAGMA synchronous = FULL")
            link.rows("PRAGMA journal_mode = WAL")
            # A checkpoint holds moves up for milliseconds, so it must meet under one in a hundred.
            link.rows("PRAGMA wal_autocheckpoint = 10000")
            if stored_format(link.rows, SQLITE_MIGRATIONS) < len(SQLITE_MIGRATIONS):
                before_upgrade()
            _migrate(link)
        except Exception:
            link.close()
            raise
        return link


def _open_existing(path: Path) -> SqliteLink:
    """SQLite would take a missing or empty file for a new one, and delete the log beside it."""
    if not path.exists():
        raise damaged(path, "it is missing, and its log is not")
    if not path.stat().st_size:
        raise damaged(path, "it is empty")
    return SqliteLink(path)


def _look_over(link: SqliteLink) -> None:
    tables = link.rows(_TABLES)
    if ("schema_version",) not in tables:
        raise damaged(link.path, "it has none of the server's tables")
    if link.path.stat().st_size <= SMALL_BYTES:
        _expect_sound(link, "quick_check")
        return
    for (table,) in tables:
        # Every column, or an index would stand in for the table; `typeof` reads no long value.
        columns = link.rows("SELECT name FROM pragma_table_info(?)", table)
        kinds = " || ".join(f'typeof("{column}")' for (column,) in columns)
        link.rows(f'SELECT {kinds} FROM "{table}" NOT INDEXED LIMIT {FIRST_ROWS}')


def _expect_sound(link: SqliteLink, check: str, original: Path | None = None) -> None:
    [(verdict,)] = link.rows(f"PRAGMA {check}(1)")
    if verdict != "ok":
        raise damaged(original or link.path, verdict.splitlines()[-1])


def check(path: Path) -> None:
    """Reads every page, and compares every index with its table. A server may be running."""
    if not exists(path):
        raise StoreError(f"there is no {path.name} in {path.parent}")
    with explained(f"cannot read {path}"), closing(_open_existing(path)) as link:
        _look_over(link)
        _expect_sound(link, "integrity_check")


def peek(path: Path, sql: str) -> list[Row]:
    """No rows if the file is of a format that has no such table."""
    with (
        explained(f"cannot read {path}"),
        closing(_open_existing(path)) as link,
        suppress(sqlite3.OperationalError),
    ):
        return link.rows(sql)
    return []


def has_history(path: Path) -> bool:
    """Whether anything would be lost with this database."""
    accounts = "players WHERE registered = 1 AND name NOT LIKE 'house-%'"
    sources = ("games", "tournaments", accounts)
    return exists(path) and any(peek(path, f"SELECT 1 FROM {one} LIMIT 1") for one in sources)


def back_up(path: Path, backup: Path, *, replace: bool) -> None:
    """An earlier backup is replaced only by one that is whole and sound."""
    with explained(f"cannot write the backup {backup}"):
        if backup.exists():
            if not _is_backup(backup) or backup.samefile(path):
                raise StoreError(f"{backup} exists and is not a backup: choose another name")
            if not replace:
                raise StoreError(f"{backup} exists: choose another name, or add --replace")
        with replacing(backup) as partial:
            with closing(_open_existing(path)) as source:
                source.rows("VACUUM INTO ?", str(partial))  # it leaves out what was deleted
            with closing(SqliteLink(partial)) as copy:
                copy.rows("BEGIN")
                copy.rows("CREATE TABLE IF NOT EXISTS token_files (name TEXT PRIMARY KEY, text)")
                for file in (path.with_name(name) for name in TOKEN_FILES):
                    if file.exists():
                        text = file.read_text("utf-8")
                        copy.rows("REPLACE INTO token_files VALUES (?, ?)", file.name, text)
                copy.rows("COMMIT")
                _expect_sound(copy, "quick_check", path)


@contextmanager
def restoring(backup: Path, path: Path) -> Iterator[SqliteLink]:
    """A checked copy of a backup. If all goes well it takes the place of `path`, and its token
    files that of the folder's."""
    if not _is_backup(backup):
        raise StoreError(f"{backup} is not a backup of a server, or it is damaged")
    with replacing(path) as partial:
        shutil.copyfile(backup, partial)
        with closing(SqliteLink(partial)) as link:
            try:
                _expect_sound(link, "integrity_check")
            except StoreError:
                raise StoreError(f"{backup} is damaged: restore another backup") from None
            stored_format(link.rows, SQLITE_MIGRATIONS)
            yield link
            if ("token_files",) in link.rows(_TABLES):  # release 2's backups have none
                for name, text in link.rows("SELECT name, text FROM token_files"):
                    if name in TOKEN_FILES:
                        write_private(path.with_name(name), text)
                link.rows("DROP TABLE token_files")
        for log in with_logs(path)[1:]:
            log.unlink(missing_ok=True)


def skip_ids_of(other: Path, link: SqliteLink) -> None:
    """So that an id never means one player or game in a backup, and another after a restore."""
    with closing(SqliteLink(other)) as source:
        for table, last in source.rows("SELECT name, seq FROM sqlite_sequence"):
            link.rows("DELETE FROM sqlite_sequence WHERE name = ? AND seq < ?", table, last)
            if not link.rows("SELECT 1 FROM sqlite_sequence WHERE name = ?", table):
                link.rows("INSERT INTO sqlite_sequence VALUES (?, ?)", table, last)


def _is_backup(path: Path) -> bool:
    """Not a database that a server has open, which has a log beside it."""
    if not path.is_file() or with_logs(path)[1].exists():
        return False
    try:
        with closing(SqliteLink(path)) as link:
            return ("schema_version",) in link.rows(_TABLES)
    except StoreError:
        return False
