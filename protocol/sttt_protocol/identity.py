"""How a client recognises a server that has made its own certificate."""

import hashlib
import ipaddress

# Asked for by this name, a server shows its own certificate even if the host gave it another.
IDENTITY_NAME = "sttt.invalid"


def fingerprint(certificate: bytes) -> str:
    """The SHA-256 of a certificate in DER, as a browser shows it."""
    return hashlib.sha256(certificate).hexdigest()


def is_this_machine(host: str) -> bool:
    """Whether what is sent to this name or address stays off the network."""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
