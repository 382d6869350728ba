"""The folder that a server keeps to itself: its lock, its admin token, and SQLite's files."""

import fcntl
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .base import StoreError


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """The kernel lets go of the lock however the process ends."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock = (folder / "server.lock").open("a")
    except OSError as error:
        raise StoreError(f"cannot use {folder} for data: {error.strerror}") from None
    with lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise StoreError(
                f"another server is already using {folder}: stop it, or choose another --data"
            ) from None
        yield


def admin_token(path: Path) -> str:
    """The token in this file, which is made if it is missing or empty."""
    try:
        if path.exists() and (token := path.read_text("utf-8-sig").strip()):
            return token
        token = "a" + secrets.token_hex(24)
        path.unlink(missing_ok=True)
        path.touch(0o600, exist_ok=False)
        path.write_text(token + "\n")
    except (OSError, UnicodeError) as error:
        raise StoreError(f"cannot use {path}: {error}") from None
    return token
