"""The host's requests about backups. Their work is on files, so it runs on a reader thread."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from sttt_protocol import ErrorCode, Refusal
from sttt_protocol import messages as m

from ..services.backups import erase_from_backups
from ..services.records import audit
from ..store.base import Store, StoreError
from ..store.sqlite import SqliteStore, files
from ..store.sqlite.backups import Backups
from .commits import Commits
from .session import DISK_FULL, Session

PART_BYTES = 512 * 1024


def take(store: Store, session: Session, request: m.Backup) -> None:
    def copy(_: object) -> None:
        with _backups_of(store) as backups:
            if request.path:
                files.back_up(backups.database, Path(request.path), replace=bool(request.replace))
            else:
                backups.take("manual")

    def record(*_: object) -> None:
        job = partial(audit.record, action="backup", subject=request.path or "")
        session.submit(request, job, partial(session.reply, request))

    if request.path and not Path(request.path).is_absolute():
        raise Refusal(ErrorCode.BAD_MESSAGE, "`path` must be absolute")
    session.look_up(request, copy, record)


def follow_erasure(store: Store, session: Session, request: m.Request, reply: m.Erased) -> None:
    """The host hears that a player is erased only when it is gone from the backups too."""

    def erase(_: object) -> m.Erased:
        with _backups_of(store) as backups:
            erase_from_backups(backups)
        return reply

    if isinstance(store, SqliteStore):
        session.look_up(request, erase)
    else:
        session.reply(request, reply)


def show(commits: Commits, session: Session, request: m.GetBackups) -> None:
    def listing(_: object) -> m.Backups:
        with _backups_of(commits.store) as backups:
            found = []
            for taken_at, reason, path in reversed(backups.all()):
                file = path.stat()
                written_at = int(file.st_mtime * 1000)
                found.append(m.StoredBackup(path.name, reason, taken_at, written_at, file.st_size))
            trouble = DISK_FULL if commits.disk_trouble else backups.trouble
            return m.Backups(str(backups.folder), found, trouble)

    session.look_up(request, listing)


def read(store: Store, session: Session, request: m.ReadBackup) -> None:
    def part(_: object) -> m.BackupPart:
        with _backups_of(store) as backups:
            for path in (one.path for one in backups.all() if one.path.name == request.name):
                with path.open("rb") as file:
                    if int(path.stat().st_mtime * 1000) == request.written_at:
                        file.seek(request.offset)
                        return m.BackupPart(file.read(PART_BYTES))
        raise Refusal(ErrorCode.CONFLICT, "that backup has been replaced: download it again")

    session.look_up(request, part)


@contextmanager
def _backups_of(store: Store) -> Iterator[Backups]:
    if not isinstance(store, SqliteStore):
        message = "this server keeps its data in PostgreSQL: back it up with pg_dump"
        raise Refusal(ErrorCode.CONFLICT, message)
    try:
        with files.explained("cannot read the backups"):
            yield store.backups
    except StoreError as error:
        raise Refusal(ErrorCode.CONFLICT, str(error)) from None
