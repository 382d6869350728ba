"""When a backup is due, and erasing players from the backups.

Both follow from comparing the database with its backups, so a crash loses no reminder.
"""

from pathlib import Path

import structlog

from sttt_protocol.clock import DAY_MS

from ..store.base import StoreError
from ..store.sqlite import files
from ..store.sqlite.backups import Backups

_FINISHED_EVENTS = "SELECT id FROM tournaments WHERE status = 'finished'"
_ERASED_PLAYERS = "SELECT player FROM erasures"
log = structlog.get_logger()


def catch_up(backups: Backups) -> None:
    """Does whatever is due. It is slow if there is something, so keep it off the event loop."""
    with backups.lock:
        try:
            if reason := _due(backups):
                backups.take(reason)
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
    if _ids(backups.database, _FINISHED_EVENTS) - _ids(taken[-1].path, _FINISHED_EVENTS):
        return "event"
    return None


def _ids(database: Path, sql: str) -> set[int]:
    return {number for (number,) in files.peek(database, sql)}
