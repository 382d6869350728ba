"""The backups of a server that keeps its data in SQLite."""

from typing import Annotated

from msgspec import Meta, Struct

from .base import Event, HostRequest, PrivateRequest, Serial


class Backup(PrivateRequest):
    """Takes one now: in the server's own folder of backups, or at an absolute `path` on the
    server's machine."""

    path: Annotated[str, Meta(min_length=1, max_length=1024)] | None = None
    replace: bool | None = None  # an earlier backup at that path, and never any other file


class GetBackups(HostRequest):
    pass


class StoredBackup(Struct):
    name: str
    reason: str
    taken_at: int
    written_at: int  # later than `taken_at` if a player has been erased from it
    size: int


class Backups(Event):
    """Newest first. `trouble` says why the server cannot write them, or its data."""

    folder: str
    backups: list[StoredBackup]
    trouble: str | None = None


class ReadBackup(PrivateRequest):
    """Answered by `backup_part`, or refused if the file is no longer the one of `written_at`."""

    name: Annotated[str, Meta(max_length=64)]
    written_at: Serial
    offset: Serial


class BackupPart(Event):
    data: bytes
