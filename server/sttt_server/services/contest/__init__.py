"""Hosted tournaments: teams hand bots in, and workers build them and play their games.

The server stores files and never unpacks or runs them. The queue is the rows themselves: versions
that are `waiting`, and pairings that are `queued`. A worker times the bots and reports their
moves, which are judged here like any others; no node runs such a game's clock, and nobody is
seated in it.
"""

from ...store.base import Transaction
from ..records import files
from . import workers

__all__ = ["erase", "tick"]

UPLOAD_MS = 600_000


def tick(tx: Transaction) -> None:
    """Ends the leases of silent workers, and forgets uploads that were left unfinished."""
    tx.lock_only()
    stale = "version IS NULL AND touched_at < ? LIMIT 1", tx.now - UPLOAD_MS
    tx.read_ahead(lambda: workers.silent(tx), lambda: files.where(tx, *stale))
    if workers.silent(tx) or files.where(tx, *stale):
        tx.lock_all()
        for worker in workers.silent(tx):
            workers.dismiss(tx, worker)
        files.delete(tx, files.where(tx, *stale))


def erase(tx: Transaction, player: int) -> None:
    """A player's files, and all that its bots and their compilers wrote."""
    files.delete(tx, files.where(tx, "player = ?", player))
    tx.execute("DELETE FROM versions WHERE player = ?", player)
    tx.execute("DELETE FROM extensions WHERE player = ?", player)
    for table in "bot_reports", "drafts", "test_games", "test_turns":
        tx.execute(f"DELETE FROM {table} WHERE player = ?", player)
