"""The fingerprints of the servers that this machine has met, as SSH keeps its known hosts.

Beside each is kept which admin token that server has accepted, as a hash.
"""

import hashlib
import re
import sys
from contextlib import suppress

from sttt_protocol.errors import quote

from ..errors import ClientError
from ..files import explained, home, replacing
from .address import Address, Server


class CertificateChanged(ClientError):
    """Another server answers at the address than did before. Nothing was sent to it."""


def parse_fingerprint(text: str) -> str:
    """As the server prints it, or as a browser shows it."""
    digits = re.sub(r"[\s:]", "", text).lower()
    if not re.fullmatch("[0-9a-f]{64}", digits):
        raise ClientError(f"{quote(text)} is not a fingerprint, which has 64 hexadecimal digits")
    return digits


def check(server: Server, address: Address, shown: str) -> None:
    """Remembers the first fingerprint that a server shows, and refuses any other.

    A node that is met for the first time must show what another node of its server did.
    """
    own = _pinned(address)
    expected = {own} if own else set(filter(None, map(_pinned, server.addresses)))
    if expected and shown not in expected:
        raise CertificateChanged(
            f"the server at {address} has another certificate than before, so nothing was sent.\n"
            "Either a new server has this address, or somebody is posing as it. Ask the host which "
            "fingerprint `sttt serve` printed. If it is this one, run:\n"
            f"  sttt trust --server {server} {shown}"
        )
    if not own:
        try:
            pin(address, shown)
        except ClientError as error:
            print(f"Warning: {error}", file=sys.stderr)


def pin(address: Address, fingerprint: str) -> None:
    _write(address.file_name, fingerprint, "the server's fingerprint")


def note_accepted(address: Address, admin_token: str) -> None:
    with suppress(ClientError):  # the host's commands work without it
        if not has_accepted(address, admin_token):
            _write(f"{address.file_name}+host", _mark(address, admin_token), "a note")


def has_accepted(address: Address, admin_token: str) -> bool:
    return _read(f"{address.file_name}+host") == _mark(address, admin_token)


def _mark(address: Address, admin_token: str) -> str:
    """It lapses when another server is trusted at that address."""
    return hashlib.sha256(f"{_pinned(address)} {admin_token}".encode()).hexdigest()


def _pinned(address: Address) -> str | None:
    return _read(address.file_name)


def _write(name: str, line: str, what: str) -> None:
    folder = home() / "servers"
    with explained(f"save {what} in {folder}"):
        home().mkdir(0o700, parents=True, exist_ok=True)
        folder.mkdir(exist_ok=True)
        with replacing(folder / name) as file:
            file.write(f"{line}\n".encode())


def _read(name: str) -> str | None:
    path = home() / "servers" / name
    with explained(f"read {path}"):
        return path.read_text("ascii", "replace").strip() if path.exists() else None
