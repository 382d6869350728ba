"""Where a server is, and whether the way to it is encrypted."""

import os
import re
import urllib.parse
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from sttt_protocol.errors import quote
from sttt_protocol.identity import is_this_machine

from ..errors import ClientError
from ..system import SAFE_IN_FILE_NAMES

DEFAULT_PORT = 3381
DEFAULT_ADDRESS = f"127.0.0.1:{DEFAULT_PORT}"

_ADDRESS = re.compile(
    r"(?:(?P<scheme>tls|tcp)://)?"
    r"(?:\[(?P<ipv6>[0-9a-f:.]{2,45}(?:%\w+)?)\]|(?P<host>(?:[\w-]{1,63}\.)*[\w-]{1,63}\.?))"
    r"(?::(?P<port>\d{1,5}))?/?",
    re.ASCII,
)


class Address(NamedTuple):
    host: str
    port: int
    scheme: str = ""  # "tcp" is plain on purpose, and "tls" needs an authority's certificate

    @property
    def pinned(self) -> bool:
        """Whether it is reached by TLS, and known by its fingerprint. That is the default."""
        return not (self.scheme or is_this_machine(self.host))

    @property
    def in_the_clear(self) -> bool:
        """Whether others on the network could read what is sent to it."""
        return self.scheme == "tcp" and not is_this_machine(self.host)

    @property
    def file_name(self) -> str:
        """Under which the client keeps what it knows of this server."""
        host = "127.0.0.1" if self.host == "localhost" else self.host
        name = f"{'tls+' if self.scheme == 'tls' else ''}{Address(host, self.port)}"
        return urllib.parse.quote(name, safe=SAFE_IN_FILE_NAMES)

    def __str__(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{self.scheme and self.scheme + '://'}{host}:{self.port}"


@dataclass(frozen=True)
class Server:
    """One server: the addresses of its nodes, in the order to try them, and how to talk to it."""

    addresses: tuple[Address, ...]
    tls_ca: Path | None = None
    trace: bool = False
    keeps_tokens: bool = True  # false for a throw-away server, whose tokens are not worth saving
    codes: tuple[str, ...] = ()  # from the links of private games and unlisted tournaments

    @classmethod
    def parse(
        cls, text: str | None = None, *, tls_ca: Path | str | None = None, trace: bool = False
    ) -> "Server":
        """Reads `HOST:PORT`, with or without `tls://` or `tcp://`, or several with commas between.

        What is left out comes from STTT_SERVER and STTT_TLS_CA, or else is the default.
        """
        text = text or os.environ.get("STTT_SERVER") or DEFAULT_ADDRESS
        tls_ca = tls_ca or os.environ.get("STTT_TLS_CA")
        parts = [part.strip() for part in text.split(",") if part.strip()] or [text]
        return cls(tuple(map(_parse_address, parts)), Path(tls_ca) if tls_ca else None, trace)

    def after(self, failed: Address) -> "Server":
        """The same server, with this address to be tried last."""
        start = self.addresses.index(failed) + 1
        return replace(self, addresses=self.addresses[start:] + self.addresses[:start])

    def __str__(self) -> str:
        return ",".join(map(str, self.addresses))


def _parse_address(text: str) -> Address:
    found = _ADDRESS.fullmatch(text.lower()) if len(text) < 300 else None
    port = int(found["port"] or DEFAULT_PORT) if found else 0
    if not found or not 0 < port < 65536:
        raise ClientError(
            f"{quote(text)} is not a server's address: write HOST:PORT, such as {DEFAULT_ADDRESS}"
        )
    return Address(found["ipv6"] or found["host"], port, found["scheme"] or "")
