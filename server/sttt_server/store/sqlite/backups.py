"""The backups that a server keeps in its data folder, and restoring one.

A backup is a SQLite database with one more table, which holds the folder's token files. Its file's
name says when and why it was taken. An old one is deleted only when a newer one is whole.
"""

import re
import shutil
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

import structlog

from ..base import Row, StoreError
from . import files

# How many are kept for each reason, so that a busy day cannot push out the week's.
KEPT = {"daily": 7, "event": 5, "manual": 3, "before-upgrade": 2, "before-restore": 2}
# A backup leaves this much of the disk free, since a full disk stops every game.
SPARE_BYTES = 64 << 20
_TIME = "%Y-%m-%d-%H%M%S.%f"
_NAME = re.compile(rf"(.+)Z-({'|'.join(KEPT)})\.db")
log = structlog.get_logger()


class Backup(NamedTuple):
    taken_at: int
    reason: str
    path: Path


class Backups:
    """Any thread may use it. The caller has locked the data folder."""

    def __init__(self, data: Path, clock: Callable[[], int]) -> None:
        self.database, self.folder, self.clock = data / files.FILE_NAME, data / "backups", clock
        self.lock = threading.RLock()
        self.trouble: str | None = None  # why the automatic ones are failing
        self.erased: set[Row] = set()  # the erasures that are known to have reached them all

    def all(self) -> list[Backup]:
        """Oldest first. Other files that the host keeps in the folder are left alone."""
        found = []
        for path in self.folder.glob("*.db"):
            if name := _NAME.fullmatch(path.name):
                with suppress(ValueError):
                    taken = datetime.strptime(name[1], _TIME).replace(tzinfo=UTC)
                    found.append(Backup(round(taken.timestamp() * 1000), name[2], path))
        return sorted(found)

    def take(self, reason: str) -> Path:
        with self._working():
            self._make_room()
            taken = datetime.fromtimestamp(self.clock() / 1000, UTC)
            path = self.folder / f"{taken.strftime(_TIME)[:-3]}Z-{reason}.db"
            files.back_up(self.database, path, replace=True)
            others = [one for one in self.all() if one.reason == reason and one.path != path]
            for old in others[: 1 - KEPT[reason]]:
                old.path.unlink()
        log.info("backed_up", path=str(path))
        return path

    def _make_room(self) -> None:
        """Deletes the oldest backups if that makes enough room, but never the newest."""
        needed = self.database.stat().st_size + SPARE_BYTES
        missing = needed - shutil.disk_usage(self.folder).free
        doomed = []
        for backup in self.all()[:-1]:
            if missing > 0:
                doomed.append(backup.path)
                missing -= backup.path.stat().st_size
        if missing > 0:
            raise StoreError(
                f"the disk is too full for a backup in {self.folder}: "
                f"free {(missing >> 20) + 1} MB more"
            )
        for path in doomed:
            path.unlink()

    def rewrite(self, backup: Backup, change: Callable[[Path], None]) -> None:
        """`change` gets a data folder with a copy of the backup, which then takes its place."""
        with self._working(), tempfile.TemporaryDirectory(".partial", dir=self.folder) as name:
            copy = Path(name, files.FILE_NAME)
            shutil.copyfile(backup.path, copy)
            change(copy.parent)
            files.back_up(copy, backup.path, replace=True)

    @contextmanager
    def _working(self) -> Iterator[None]:
        with self.lock, files.explained(f"cannot write a backup in {self.folder}"):
            self.folder.mkdir(0o700, exist_ok=True)
            for left in self.folder.glob("*.partial*"):  # by a server that was killed
                shutil.rmtree(left) if left.is_dir() else left.unlink()
            yield

    def restore(self, backup: Path) -> Path | None:
        """Replaces a stopped server's data. Gives the place where the replaced data is kept."""
        with (
            files.explained(f"cannot restore {backup}"),
            files.restoring(backup, self.database) as restored,
        ):
            kept = self._set_aside()
            for later in self.all():
                with suppress(StoreError):
                    files.skip_ids_of(later.path, restored)
        return kept

    def _set_aside(self) -> Path | None:
        if not files.exists(self.database):
            return None
        try:
            files.check(self.database)
        except StoreError:
            aside = Path(tempfile.mkdtemp(prefix="damaged-", dir=self.database.parent))
            for path in files.with_logs(self.database):
                with suppress(FileNotFoundError):
                    path.rename(aside / path.name)
            return aside
        return self.take("before-restore")
