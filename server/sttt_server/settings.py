"""What the host can set."""

import ipaddress
from functools import lru_cache
from typing import Literal

from msgspec import Struct

from sttt_protocol.messages import Limits

DEFAULT_PORT = 3381


class Settings(Struct, kw_only=True, frozen=True):
    host: str = "127.0.0.1"
    host_name: str = ""  # `host` as it was typed, once `host` is the address that was bound
    port: int = DEFAULT_PORT
    web_port: int | None = None
    data: str | None = None
    database: str | None = None
    house: bool = False
    tls_cert: str | None = None
    tls_key: str | None = None
    trusted_proxies: tuple[str, ...] = ()
    proxy_protocol: bool = False
    public_url: str | None = None
    web_origins: tuple[str, ...] = ()
    limit_loopback: bool = False
    log_level: Literal["debug", "info", "warning", "error"] = "info"
    json: bool = False
    exit_with_stdin: bool = False
    single_user: bool = False  # a command's own server, whose house bots come as guests
    limits: Limits = Limits()

    def trusts(self, address: str) -> bool:
        """Whether this peer may say who its client is."""
        return any(_ip(address) in _network(proxy) for proxy in self.trusted_proxies)

    def limited_as(self, address: str) -> str | None:
        """The key under which an address is counted, or None if the limits on rate and for each
        address do not apply to it."""
        return limit_key(address) if self.limit_loopback or not is_loopback(address) else None


_network = lru_cache(64)(lambda text: ipaddress.ip_network(text, strict=False))


@lru_cache(1024)
def _ip(address: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address:
    ip = ipaddress.ip_address(address)
    return getattr(ip, "ipv4_mapped", None) or ip


@lru_cache(1024)
def is_loopback(address: str) -> bool:
    return _ip(address).is_loopback


@lru_cache(1024)
def limit_key(address: str) -> str:
    """What counts as one address: an IPv6 subscriber has a whole /64."""
    ip = _ip(address)
    return str(ip if ip.version == 4 else ipaddress.IPv6Network((int(ip), 64), strict=False))
