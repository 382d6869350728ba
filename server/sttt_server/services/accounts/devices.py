"""Pairing a device with the console, by a one-time code.

A phone on an offline network can only use plain http, so what it holds must be worth little: its
key works from one address, for one evening, and for no `PrivateRequest`. The key stands in for the
token that asked for the code, and ends with that token.
"""

import secrets

from sttt_protocol import ErrorCode, Refusal
from sttt_protocol import messages as m

from ...store.base import Database, Transaction
from ..records import audit, codes, players, rights
from ..routes import Caller, command, query

CODE_MS = 10 * 60_000
KEY_MS = 12 * 3_600_000
MOST_DEVICES = 20  # for each token
CODE_LENGTH = 10  # 49 bits, which is far more than can be tried before a code expires


@command(m.CreatePairingCode)
def create_code(tx: Transaction, caller: Caller, request: m.CreatePairingCode) -> m.PairingCode:
    tx.lock_only()  # a stranger's request takes no lock at all
    issuer = players.hash_token(request.token)
    if not rights.of_token(tx, issuer):
        raise Refusal(ErrorCode.FORBIDDEN, "that is neither the admin token nor a helper's")
    tx.lock_all()
    paired = "issuer_hash = ? AND address IS NOT NULL AND expires_at > ?"
    if tx.value(f"SELECT count(*) FROM devices WHERE {paired}", issuer, tx.now) >= MOST_DEVICES:
        raise Refusal(ErrorCode.FORBIDDEN, f"{MOST_DEVICES} devices are paired: remove one first")
    tx.execute(
        "DELETE FROM devices WHERE expires_at <= ? OR issuer_hash = ? AND address IS NULL",
        *(tx.now, issuer),
    )
    code = codes.new(CODE_LENGTH)
    tx.execute(
        "INSERT INTO devices (secret_hash, issuer_hash, expires_at) VALUES (?, ?, ?)",
        *(codes.hashed(code), issuer, tx.now + CODE_MS),
    )
    return m.PairingCode(code, tx.now + CODE_MS)


def _unused_code(db: Database, code: str) -> tuple[int, rights.Rights]:
    """Its row's id, and the rights of whoever asked for it."""
    row = db.row(
        "SELECT id, issuer_hash FROM devices "
        "WHERE secret_hash = ? AND address IS NULL AND expires_at > ?",
        *(codes.hashed(code), db.now),
    )
    if row and (issuer := rights.of_token(db, row[1])):
        return row[0], issuer
    raise codes.refusal()


@command(m.PairDevice)
def pair(tx: Transaction, caller: Caller, request: m.PairDevice) -> m.DeviceKey:
    tx.lock_only()
    _unused_code(tx, request.code)
    tx.lock_all()
    device, issuer = _unused_code(tx, request.code)  # another node may just have taken it
    address = tx.value("SELECT address FROM players WHERE id = ?", players.calling(tx, caller).id)
    key = rights.DEVICE_KEY_PREFIX + secrets.token_hex(20)
    tx.execute(
        "UPDATE devices SET secret_hash = ?, address = ?, expires_at = ? WHERE id = ?",
        *(players.hash_token(key), address, tx.now + KEY_MS, device),
    )
    audit.record(tx, "pair_device", issuer.holder)
    return m.DeviceKey(key)


@command(m.UnpairDevice)
def unpair(tx: Transaction, caller: Caller, request: m.UnpairDevice) -> None:
    tx.lock_only()
    key_hash = players.hash_token(request.key)
    if tx.row("SELECT 1 FROM devices WHERE secret_hash = ?", key_hash):
        tx.lock_all()
        tx.execute("DELETE FROM devices WHERE secret_hash = ?", key_hash)


@query(m.GetDevices)
def get_devices(db: Database, request: m.GetDevices) -> m.Devices:
    devices = []
    for number, address, expires_at, issuer_hash in db.rows(
        "SELECT id, address, expires_at, issuer_hash FROM devices "
        "WHERE address IS NOT NULL AND expires_at > ? ORDER BY id",
        db.now,
    ):
        if issuer := rights.of_token(db, issuer_hash):
            helper = issuer.helper
            whose = (helper.name, helper.tournament) if helper else (None, None)
            devices.append(m.Device(number, address, expires_at, *whose))
    return m.Devices(devices)


@command(m.RemoveDevice)
def remove(tx: Transaction, caller: Caller, request: m.RemoveDevice) -> None:
    """One that has gone already is no error, so that a second press does no harm."""
    for (issuer_hash,) in tx.execute(
        "DELETE FROM devices WHERE id = ? RETURNING issuer_hash", request.device
    ):
        if issuer := rights.of_token(tx, issuer_hash):
            audit.record(tx, "remove_device", issuer.holder)
