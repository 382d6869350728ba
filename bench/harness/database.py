"""Scratch PostgreSQL databases on this machine, and the CPU that PostgreSQL uses."""

import os
import pkgutil
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import click
import psycopg

from . import machine


def _stat(pid: int) -> list[str]:
    """The fields of /proc/PID/stat after the name."""
    return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()


class Postgres:
    def __init__(self, url: str, connection: psycopg.Connection[tuple[int]]) -> None:
        self._url, self._connection = urlsplit(url), connection
        backend = connection.info.backend_pid
        name = Path(f"/proc/{backend}/comm")
        if not name.exists() or not name.read_text().startswith("post"):
            raise click.ClickException("PostgreSQL's processes are not visible: is it a container?")
        self._postmaster = int(_stat(backend)[1])
        self.version = connection.info.parameter_status("server_version")

    def cpu_seconds(self) -> float:
        """Of all its processes, those that have ended too."""
        total = sum(map(int, _stat(self._postmaster)[13:15])) / os.sysconf("SC_CLK_TCK")
        for pid in self._postmaster, *machine.children(self._postmaster):
            with suppress(OSError):  # it has just ended
                total += machine.cpu_seconds(pid)
        return total

    @contextmanager
    def empty_database(self) -> Iterator[str]:
        name = f"sttt_bench_{secrets.token_hex(4)}"
        self._connection.execute(f"CREATE DATABASE {name}")
        try:
            yield self._url._replace(path=name).geturl()
        finally:
            self._connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


@contextmanager
def _throw_away() -> Iterator[str]:
    support = pkgutil.resolve_name("tests.support.postgres")  # by name, because it has no types
    if reason := support.why_unavailable():
        raise click.ClickException(f"{reason}: install it, or give --database")
    with support.Postgres() as server:
        yield server.url


@contextmanager
def postgres(url: str | None) -> Iterator[Postgres]:
    """The one at `url`, or else a throw-away one with PostgreSQL's default settings."""
    if url is None:
        with _throw_away() as url, postgres(url) as server:
            yield server
        return
    parts = urlsplit(url)
    if parts.hostname not in ("127.0.0.1", "localhost", "::1") or parts.query:
        raise click.UsageError("--database must look like postgresql://USER@127.0.0.1:PORT/NAME")
    try:
        with psycopg.connect(url, autocommit=True) as connection:
            yield Postgres(url, connection)
    except psycopg.Error as error:
        raise click.ClickException(f"PostgreSQL: {error}") from None
