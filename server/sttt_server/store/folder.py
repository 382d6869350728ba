"""The folder that a server keeps to itself: its lock, its admin token, and SQLite's files."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import filelock

from .base import StoreError

TOKEN_FILES = ("admin.token", "house.token")


@contextmanager
def locked(folder: Path, remedy: str = "stop it, or choose another --data") -> Iterator[None]:
    """The kernel lets go of the lock however the process ends."""
    lock = filelock.FileLock(folder / "server.lock", mode=0o600)
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        held = lock.acquire(blocking=False)
    except filelock.Timeout:
        raise StoreError(f"another server is already using {folder}: {remedy}") from None
    except OSError as error:
        raise StoreError(f"cannot use {folder} for data: {error.strerror}") from None
    with held:
        yield


def make_private(path: Path) -> None:
    """The folder may be one that others can read. A missing file, or another's, is left alone."""
    with suppress(OSError):
        path.chmod(path.stat().st_mode & 0o700)


def write_private(path: Path, text: str) -> None:
    try:
        path.unlink(missing_ok=True)
        path.touch(0o600, exist_ok=False)
        path.write_text(text, "utf-8")
    except OSError as error:
        raise StoreError(f"cannot write {path}: {error.strerror}") from None


def admin_token(path: Path) -> str:
    """The token in this file, which is made if it is missing or empty."""
    make_private(path)
    try:
        if path.exists() and (token := path.read_text("utf-8-sig").strip()):
            return token
    except (OSError, UnicodeError) as error:
        raise StoreError(f"cannot use {path}: {error}") from None
    token = "a" + secrets.token_hex(24)
    write_private(path, token + "\n")
    return token
