"""How a client recognises a server that has made its own certificate."""

import hashlib
import ipaddress
import re

# Asked for by this name, a server shows its own certificate even if the host gave it another.
IDENTITY_NAME = "sttt.invalid"


def fingerprint(certificate: bytes) -> str:
    """The SHA-256 of a certificate in DER, as a browser shows it."""
    return hashlib.sha256(certificate).hexdigest()


def naming_server(token: str, fingerprint: str) -> str:
    """Keeps a token's first letter and 112 random bits, and adds 80 bits of the fingerprint."""
    return token[:29] + fingerprint[:20]


def names_a_server(token: str) -> bool:
    return re.fullmatch("[th][0-9a-f]{48}", token) is not None


def names_another_server(token: str, fingerprint: str) -> bool:
    """False for a token that names no server."""
    return names_a_server(token) and token != naming_server(token, fingerprint)


def is_this_machine(host: str) -> bool:
    """Whether what is sent to this name or address stays off the network."""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
