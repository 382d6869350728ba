"""One connection to PostgreSQL, speaking the store's SQL and raising the store's errors."""

import itertools
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

import psycopg
from psycopg.adapt import Loader
from psycopg.conninfo import conninfo_to_dict
from psycopg.types.numeric import Int8BinaryDumper

from .base import Row, StoreError, Unavailable

# A database that has gone silent is noticed within seconds. The URL may say otherwise.
_DEFAULTS = {
    "application_name": "sttt",
    "client_encoding": "UTF8",
    "connect_timeout": 5,
    "keepalives_idle": 5,
    "keepalives_interval": 2,
    "tcp_user_timeout": 10_000,
}
_MALFORMED = (
    "the database URL is malformed. It must look like postgresql://USER:PASSWORD@HOST:PORT/NAME, "
    "with any @ / ? # or % in the password percent-encoded"
)


def parse_url(url: str) -> dict[str, Any]:
    """A URL that is read wrongly would put parts of its password in messages, so be strict."""
    credentials = url.partition("://")[2].rpartition("@")[0]
    try:
        parts = conninfo_to_dict(url)
    except (psycopg.Error, UnicodeError):
        raise StoreError(_MALFORMED) from None
    if re.search("[@/?#]", credentials) or not re.fullmatch(r"[\d,]*", str(parts.get("port", ""))):
        raise StoreError(_MALFORMED)
    return _DEFAULTS | parts


class _NumberLoader(Loader):
    """A sum is a plain number, as in SQLite, and not a Decimal."""

    def load(self, data: Any) -> int | float:
        text = bytes(data)
        return float(text) if b"." in text else int(text)


@lru_cache(1024)
def _numbered(sql: str) -> bytes:
    numbers = itertools.count(1)
    return re.sub(r"\?", lambda _: f"${next(numbers)}", sql).encode()


class PostgresLink:
    def __init__(self, address: dict[str, Any]) -> None:
        self._password = str(address.get("password") or "")
        try:
            self.connection = psycopg.connect(autocommit=True, prepare_threshold=1, **address)
        except (psycopg.Error, UnicodeError) as error:
            raise Unavailable(self.describe(error)) from None
        self.connection.prepared_max = 512
        adapters = self.connection.adapters
        adapters.register_dumper(int, Int8BinaryDumper)
        adapters.register_dumper(bool, Int8BinaryDumper)
        adapters.register_loader("numeric", _NumberLoader)
        self._cursor = psycopg.RawCursor(self.connection)

    def rows(self, sql: str, *parameters: object) -> list[Row]:
        try:
            self._cursor.execute(_numbered(sql), parameters)
            return self._fetch()
        except psycopg.Error as error:
            raise self._translated(error) from None

    def many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        listed = list(rows)
        if len(listed) == 1:
            self.rows(sql, *listed[0])
            return
        try:
            self._cursor.executemany(_numbered(sql), listed)
        except psycopg.Error as error:
            raise self._translated(error) from None

    def script(self, sql: str) -> list[Row]:
        """Several statements in one round trip. Gives the rows of the last."""
        try:
            self._cursor.execute(sql.encode(), prepare=False)
            while self._cursor.nextset():
                pass
            return self._fetch()
        except psycopg.Error as error:
            raise self._translated(error) from None

    def _fetch(self) -> list[Row]:
        result = self._cursor.pgresult
        return self._cursor.fetchall() if result and result.ntuples else []

    def _translated(self, error: psycopg.Error) -> Exception:
        passing = psycopg.OperationalError | psycopg.errors.ReadOnlySqlTransaction
        too_big = (error.sqlstate or "").startswith("54")
        if self.connection.closed or (isinstance(error, passing) and not too_big):
            return Unavailable(self.describe(error))
        return error

    def describe(self, error: Exception) -> str:
        text = " ".join(str(error).split())
        return text.replace(self._password, "***") if self._password else text

    def close(self) -> None:
        self.connection.close()
