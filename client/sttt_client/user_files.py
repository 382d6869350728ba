"""Text files as people save them."""

import codecs
from pathlib import Path

from sttt_protocol.errors import quote

from .errors import ClientError


def read_text(path: Path, most_bytes: int) -> str:
    """UTF-8, UTF-16 or Windows-1252, without a byte order mark. Raises ClientError."""
    try:
        with path.open("rb") as file:
            data = file.read(most_bytes + 1)
    except OSError as error:
        raise ClientError(f"cannot read {quote(str(path), 200)}: {error.strerror}") from None
    if len(data) > most_bytes:
        raise ClientError(f"{path} is too long: the limit is {most_bytes} bytes")
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", errors="replace")
    data = data.removeprefix(codecs.BOM_UTF8)
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace")
