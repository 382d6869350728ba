"""The server's own certificate. It is in the database, so that nodes and backups share it."""

from typing import NamedTuple

from ...store.base import Database, Transaction


class Identity(NamedTuple):
    pem: str  # the private key, and then the certificate
    fingerprint: str


def stored(db: Database) -> Identity | None:
    row = db.row("SELECT pem, fingerprint FROM identity")
    return Identity(*row) if row else None


def establish(tx: Transaction, new: Identity) -> Identity:
    """Stores `new`, unless another node has just stored its own."""
    if found := stored(tx):
        return found
    tx.execute("INSERT INTO identity VALUES (1, ?, ?)", *new)
    return new
