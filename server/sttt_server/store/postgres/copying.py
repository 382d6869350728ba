"""Moving a SQLite server's data into PostgreSQL."""

import hashlib
import sqlite3
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

import psycopg

from ..base import Row, StoreError, Unavailable
from ..folder import locked
from ..sqlite import FILE_NAME, SqliteStore
from ..sqlite.journal import Journal
from .link import PostgresLink, parse_url
from .store import migrate_postgres


def copy_to_postgres(folder: Path, url: str) -> dict[str, int]:
    """Copies all or nothing, and reads it back before committing. Gives each table's rows."""
    address = parse_url(url)
    if not (folder / FILE_NAME).is_file():
        raise StoreError(f"there is no {FILE_NAME} in {folder}")
    with locked(folder):
        SqliteStore(folder).close()  # brings an older format up to date
        try:
            link = PostgresLink(address)
        except Unavailable as error:
            raise StoreError(f"cannot use the database: {error}") from None
        with closing(link), closing(sqlite3.connect(folder / FILE_NAME)) as source:
            try:
                return _copy(source, link)
            except (psycopg.Error, sqlite3.Error, Unavailable) as error:
                raise StoreError(f"nothing was copied: {link.describe(error)}") from None


def _copy(source: sqlite3.Connection, link: PostgresLink) -> dict[str, int]:
    migrate_postgres(link)
    if link.rows("SELECT 1 FROM nodes UNION ALL SELECT 1 FROM players LIMIT 1"):
        raise StoreError("nothing was copied: a server has used that database; give an empty one")
    tables = source.execute(
        "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%' "
        "AND name NOT IN ('journal', 'schema_version', 'token_files') ORDER BY rowid"
    ).fetchall()
    counts = {}
    for (table,) in tables:
        rows, again = (source.execute(f"SELECT * FROM {table}") for _ in range(2))
        columns = ", ".join(f'"{column[0].lower()}"' for column in rows.description)
        counts[table] = _copy_table(link, table, columns, rows, again)
    logs: list[Row] = [(game, log, [], 0) for game, log in Journal(source.execute).logs.items()]
    counts["live_logs"] = _copy_table(link, "live_logs", "game, log, nodes, moved_at", logs, logs)
    for table, last in source.execute("SELECT name, seq FROM sqlite_sequence WHERE seq > 0"):
        link.rows("SELECT setval(pg_get_serial_sequence(?, 'id'), ?)", table, last)
    # A bare ANALYZE would lock every table in the database, other programs' too.
    link.script(f"UPDATE nodes SET seen_at = 0; ANALYZE {', '.join(counts)}; COMMIT")
    return counts


def _copy_table(
    link: PostgresLink, table: str, columns: str, rows: Iterable[Row], again: Iterable[Row]
) -> int:
    link.script(f"DELETE FROM {table}")  # a migration may have put rows there
    with link.connection.cursor().copy(f"COPY {table} ({columns}) FROM STDIN".encode()) as copy:
        for row in rows:
            copy.write_row(row)
    with link.connection.cursor("check") as stored:
        stored.itersize = 100  # a row may hold a whole file
        count, digest = _fingerprint(stored.execute(f"SELECT {columns} FROM {table}".encode()))
    if (count, digest) != _fingerprint(again):
        raise StoreError(f"nothing was copied: the table {table} read back differently")
    return count


def _fingerprint(rows: Iterable[Row]) -> tuple[int, int]:
    """The same for the same rows in any order."""
    count = digest = 0
    for row in rows:
        count += 1
        digest += int.from_bytes(hashlib.blake2b(repr(row).encode(), digest_size=16).digest())
    return count, digest
