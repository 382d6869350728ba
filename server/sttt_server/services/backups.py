"""When a backup is due, and erasing players from the backups.

Both follow from comparing the database with its backups, so a crash loses no reminder.
"""

from contextlib import closing
from functools import partial
from pathlib import Path

import structlog

from sttt_protocol.clock import DAY_MS
from sttt_protocol.messages import Limits

from ..store.base import Batch, Job, Row, StoreError, Transaction, Unavailable
from ..store.sqlite import SqliteStore, files
from ..store.sqlite.backups import Backups
from .accounts import erasing

_FINISHED_EVENTS = "SELECT id FROM tournaments WHERE status = 'finished'"
_ERASURES = "SELECT kind, number FROM erasures"
log = structlog.get_logger()


def catch_up(backups: Backups) -> None:
    """Does whatever is due. It is slow if there is something, so keep it off the event loop."""
    with backups.lock:
        try:
            try:
                if reason := _due(backups):
                    backups.take(reason)
            finally:
                erase_from_backups(backups)
        except StoreError as error:
            if not backups.trouble:
                log.error("backup_failed", error=str(error))
            backups.trouble = str(error)
        else:
            backups.trouble = None


def _due(backups: Backups) -> str | None:
    now = backups.clock()
    taken = [one for one in backups.all() if one.taken_at <= now]  # the clock may have gone back
    if not any(one.reason == "daily" and one.taken_at > now - DAY_MS for one in taken):
        return "daily" if files.has_history(backups.database) else None
    if _rows(backups.database, _FINISHED_EVENTS) - _rows(taken[-1].path, _FINISHED_EVENTS):
        return "event"
    return None


def _rows(database: Path, sql: str) -> set[Row]:
    return set(files.peek(database, sql))


def erase_from_backups(backups: Backups) -> None:
    """Raises StoreError if one of them cannot be changed, once it has changed the others."""
    with backups.lock:
        erased, failed = _rows(backups.database, _ERASURES), None
        if erased <= backups.erased:
            return
        for backup in backups.all():
            try:
                if missed := erased - _rows(backup.path, _ERASURES):
                    backups.rewrite(backup, partial(_erase, missed))
            except (StoreError, Unavailable):
                failed = backup.path
        if failed:
            raise StoreError(
                f"an erased player is still in the backup {failed}: make room on the disk, "
                "or delete that file"
            )
        backups.erased = erased


def _erase(erasures: set[Row], folder: Path) -> None:
    def erase_all(tx: Transaction) -> None:
        for kind, number in sorted(erasures):
            erasing.repeat(tx, kind, number)

    job = Job(erase_all, done=lambda _: None, failed=lambda _: None)
    with closing(SqliteStore(folder)) as store:
        store.join()
        store.attempt(Batch(jobs=[job]), Limits(), draining=True)
    if job.error:
        raise job.error
