"""Text files as people save them."""

from pathlib import Path

from .. import user_files
from ..errors import ClientError

MAX_BYTES = 2 * 1024 * 1024
_WORKBOOK_STARTS = ("PK\x03\x04", b"\xd0\xcf\x11\xe0".decode("cp1252"))


class BadFile(ClientError):
    """A host's file cannot be used. The message says where, and what to mend."""


def read_text(path: Path) -> str:
    """UTF-8, UTF-16 or Windows-1252, with any line ends."""
    try:
        text = user_files.read_text(path, MAX_BYTES)
    except ClientError as error:
        raise BadFile(str(error)) from None
    if text.startswith(_WORKBOOK_STARTS):
        raise BadFile(f"{path} is a workbook: save it as CSV")
    if "\0" in text:
        raise BadFile(f"{path} is not text: save it as UTF-8")
    return text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
