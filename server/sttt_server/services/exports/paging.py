"""Sends a folder's files a reply at a time, with no state on the server."""

import re
import zlib
from collections.abc import Callable, Sequence
from typing import NamedTuple

from sttt_protocol import ErrorCode, Refusal
from sttt_protocol import messages as m
from sttt_protocol.spreadsheets import for_excel, to_csv

from ...store.base import Database

REPLY_BYTES = 900_000


class Page(NamedTuple):
    """What is to be added to some files, and where the section goes on, if it does."""

    files: dict[str, bytes]
    next: int | None = None


# Gives a page from a tournament's name and the last page's `next`, which is 0 at first.
Section = Callable[[Database, str, int], Page]


def reply(
    db: Database, tournament: str, cursor: str | None, sections: Sequence[Section]
) -> m.Export:
    """A page that is too large for one reply is made again for each slice of it. The cursor has
    its checksum, so that slices of two different tables are never joined."""
    found = re.fullmatch(r"(\d)-(\d{1,15})-(\d{1,10})-(\d{1,10})", cursor or "0-0-0-0", re.ASCII)
    if not found or int(found[1]) >= len(sections):
        raise Refusal(ErrorCode.BAD_MESSAGE, "`cursor` must be the `next` of an earlier page")
    section, start, sent, checksum = map(int, found.groups())
    page = sections[section](db, tournament, start)
    whole = b"".join(page.files.values())
    if sent and zlib.crc32(whole) != checksum:
        problem = f"{tournament} changed while it was being exported: pause it, or wait for its end"
        raise Refusal(ErrorCode.CONFLICT, problem)
    pieces, offset = [], -sent
    for path, data in page.files.items():
        part = data[max(0, -offset) : max(0, REPLY_BYTES - offset)]
        if part or not data:
            pieces.append(m.FilePiece(path, part))
        offset += len(data)
    if offset > REPLY_BYTES:
        return m.Export(pieces, f"{section}-{start}-{sent + REPLY_BYTES}-{zlib.crc32(whole)}")
    if page.next is not None:
        return m.Export(pieces, f"{section}-{page.next}-0-0")
    return m.Export(pieces, f"{section + 1}-0-0-0" if section + 1 < len(sections) else None)


def csv_page(
    headings: Sequence[str], rows: Sequence[Sequence[object]], start: int, after: int | None
) -> bytes:
    if start:
        return to_csv(rows).encode()
    text = to_csv([headings, *rows])
    # A later page may need the byte order mark, which can only come first.
    return for_excel(text) if after is None else text.encode("utf-8-sig")
