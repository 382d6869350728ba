"""Handed-in files. They are stored in the parts in which they came, and never looked into."""

import hashlib
from typing import NamedTuple

from sttt_protocol import ErrorCode, Refusal
from sttt_protocol.messages import FilePart
from sttt_protocol.messages.submissions import UPLOAD_PART_BYTES, Speaks

from ...store.base import Database, Transaction
from . import totals

_PARTS_IN_A_REPLY = 8


class File(NamedTuple):
    id: int
    tournament: int
    player: int
    name: str
    speaks: Speaks | None
    size: int
    received: int
    version: int | None  # the number that it was given; None while it is being uploaded


def where(db: Database, condition: str, *parameters: object) -> list[File]:
    rows = db.rows(f"SELECT {', '.join(File._fields)} FROM files WHERE {condition}", *parameters)
    return list(map(File._make, rows))


def create(
    tx: Transaction, tournament: int, player: int, name: str, speaks: Speaks | None, size: int
) -> int:
    """Its whole size counts from now on."""
    if tx.value(f"SELECT {totals.sql('file_bytes')}") + size > tx.limits.hand_in_mb_in_all << 20:
        raise Refusal(ErrorCode.CONFLICT, "the server has no room for more hand-ins: tell the host")
    totals.add(tx, "file_bytes", size)
    return tx.insert(
        "INSERT INTO files (tournament, player, name, speaks, size, touched_at) "
        "VALUES (?, ?, ?, ?, ?, ?)",
        *(tournament, player, name, speaks, size, tx.now),
    )


def add_part(tx: Transaction, file: File, start: int, data: bytes) -> None:
    if start < file.received:
        return
    due = min(UPLOAD_PART_BYTES, file.size - file.received)
    if (start, len(data)) != (file.received, due):
        problem = f"the next part starts at {file.received}, and has {due} bytes"
        raise Refusal(ErrorCode.BAD_MESSAGE, problem)
    tx.execute("INSERT INTO file_parts VALUES (?, ?, ?)", file.id, start, data)
    tx.execute(
        "UPDATE files SET received = ?, touched_at = ? WHERE id = ?", start + due, tx.now, file.id
    )


def check_whole(file: File) -> None:
    if file.received < file.size:
        problem = f"only {file.received} of its {file.size} bytes have come"
        raise Refusal(ErrorCode.BAD_MESSAGE, problem)


def sha256(db: Database, file: int) -> str:
    digest = hashlib.sha256()
    for (data,) in db.rows("SELECT data FROM file_parts WHERE file = ? ORDER BY start", file):
        digest.update(data)
    return digest.hexdigest()


def read(db: Database, file: int, size: int, start: int) -> FilePart:
    first = start - start % UPLOAD_PART_BYTES
    parts = db.rows(
        "SELECT data FROM file_parts WHERE file = ? AND start >= ? ORDER BY start LIMIT ?",
        *(file, first, _PARTS_IN_A_REPLY),
    )
    return FilePart(b"".join(data for (data,) in parts)[start - first :], size)


def delete(tx: Transaction, doomed: list[File]) -> None:
    for file in doomed:
        tx.execute("DELETE FROM file_parts WHERE file = ?", file.id)
        tx.execute("DELETE FROM files WHERE id = ?", file.id)
    totals.add(tx, "file_bytes", -sum(file.size for file in doomed))
