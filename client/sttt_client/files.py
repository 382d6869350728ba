"""Files: reading what people saved, writing without loss, and where the client keeps its own."""

import os
import secrets
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any, BinaryIO

import platformdirs

from sttt_protocol import text
from sttt_protocol.errors import quote

from .errors import ClientError

MAX_BYTES = 2 * 1024 * 1024


class BadFile(ClientError):
    """A file cannot be used. The message says where, and what to mend."""


def home() -> Path:
    """Where the client keeps its files."""
    return Path(os.environ.get("STTT_HOME") or platformdirs.user_config_dir("sttt")).expanduser()


@contextmanager
def explained(attempt: str) -> Iterator[None]:
    """Turns an OSError into "cannot ATTEMPT: the cause"."""
    try:
        yield
    except OSError as error:
        raise BadFile(f"cannot {attempt}: {error.strerror or error}") from None


def read_bytes(path: Path, most_bytes: int = MAX_BYTES) -> bytes:
    with explained(f"read {quote(str(path), 200)}"), path.open("rb") as file:
        data = file.read(most_bytes + 1)
    if len(data) > most_bytes:
        raise BadFile(f"{path} is too long: the limit is {most_bytes} bytes")
    return data


def decode(data: bytes, source: object) -> str:
    if (found := text.decode(data)) is None:
        raise BadFile(f"{source} is not text: save it as UTF-8")
    return found


def read_text(path: Path, most_bytes: int = MAX_BYTES) -> str:
    return decode(read_bytes(path, most_bytes), path)


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise BadFile(
            f'{path} is not TOML: {error}. Text needs straight quotes, as in clock = "5m+3s"'
        ) from None
    except RecursionError:
        raise BadFile(f"{path} is nested too deeply") from None


def set_aside(path: Path) -> Path:
    """Renames a file that is about to be replaced, and gives its new name."""
    names = (path.with_stem(f"{path.stem}-old-{number}") for number in count(1))
    with explained(f"rename {path}"):
        return path.rename(next(name for name in names if not name.exists()))


@contextmanager
def replacing(path: Path, *, private: bool = False, durable: bool = False) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once the block has ended well. Raises OSError."""
    if path.exists() and not path.is_file():  # a pipe or a device, such as /dev/stdout
        with path.open("wb") as device:
            yield device
        return
    path = path.resolve()
    draft = path.with_name(f"~{secrets.token_hex(8)}")
    mode = 0o600 if private else 0o666
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            yield file
            if durable:
                file.flush()
                os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
