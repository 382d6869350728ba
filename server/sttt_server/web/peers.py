"""Who is on the other end, going by a request's headers."""

import ipaddress
import re
from collections.abc import Callable, Iterable

_WITH_PORT = re.compile(r"\[(.*)\](?::\d+)?|([\d.]+):\d+")


def origin_allowed(origin: str, host: str, others: Iterable[str]) -> bool:
    """Whether a page from `origin` may open a WebSocket to `host`.

    Either scheme will do for the host's own page: a proxy in front may have added TLS.
    """
    allowed = (f"http://{host}", f"https://{host}", *others)
    return _canonical(origin) in map(_canonical, allowed)


def _canonical(origin: str) -> str:
    origin = origin.strip().lower().rstrip("/")
    return origin.removesuffix(":443" if origin.startswith("https:") else ":80")


def client_address(peer: str, forwarded_for: str, trusts: Callable[[str], bool]) -> str:
    """The nearest hop that is not a trusted proxy. Raises ValueError if it is no address.

    Each proxy appends to the header, so whatever stands further left is the client's own claim.
    """
    hops = forwarded_for.split(",") if forwarded_for else []
    while hops and trusts(peer):
        hop = hops.pop().strip()
        if found := _WITH_PORT.fullmatch(hop):
            hop = found[1] or found[2]
        peer = str(ipaddress.ip_address(ipaddress.ip_address(hop).packed))
    return peer
