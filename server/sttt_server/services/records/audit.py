"""The record of what the host did, and the server's log."""

from ...store.base import Transaction
from ...store.notices import Logged


def record(tx: Transaction, action: str, subject: str, note: str | None = None) -> None:
    tx.execute(
        "INSERT INTO audit (done_at, action, subject, note) VALUES (?, ?, ?, ?)",
        *(tx.now, action, subject, note or ""),
    )


def about(tx: Transaction, action: str, player: int, note: str | None = None) -> None:
    """Records what was done to a player. The handle is kept only for when a guest has expired."""
    tx.execute(
        "INSERT INTO audit (done_at, action, subject, note, player) "
        "VALUES (?, ?, coalesce((SELECT name FROM players WHERE id = ?), ''), ?, ?)",
        *(tx.now, action, player, note or "", player),
    )


def log(tx: Transaction, event: str, **fields: object) -> None:
    """Writes a line once the transaction has committed, without the fields that are None."""
    given = {name: value for name, value in fields.items() if value is not None}
    tx.post(tx.node, Logged(event, given))
