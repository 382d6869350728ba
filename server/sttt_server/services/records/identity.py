"""The server's own certificate. It is in the database, so that nodes and backups share it."""

from typing import NamedTuple

from sttt_protocol.identity import naming_server

from ...store.base import Database, Transaction
from . import players


class Identity(NamedTuple):
    pem: str  # the private key, and then the certificate
    fingerprint: str


def stored(db: Database) -> Identity | None:
    row = db.row("SELECT pem, fingerprint FROM identity")
    return Identity(*row) if row else None


def new_token(db: Database) -> str:
    """For the host to hand out. It names the server, so that a first connection is checked."""
    token, fingerprint = players.new_token(), db.value("SELECT fingerprint FROM identity")
    return naming_server(token, fingerprint) if fingerprint else token


def establish(tx: Transaction, new: Identity) -> Identity:
    """Stores `new`, unless another node has just stored its own."""
    if found := stored(tx):
        return found
    tx.execute("INSERT INTO identity VALUES (1, ?, ?)", *new)
    return new
