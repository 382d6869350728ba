"""Who is on the other end, going by a request's headers."""

import ipaddress
import re
import socket
from collections.abc import Callable, Iterable, Mapping

from sttt_protocol.identity import is_this_machine

from ..core.link import Peer
from ..settings import Settings, is_loopback

_WITH_PORT = re.compile(r"\[(.*)\](?::\d+)?|([\d.]+):\d+")
_HOST = re.compile(r"(?:\w+://)?(?:\[(.*)\]|([^:/]*))")
_PROXY_HEADER = re.compile(r"forwarded|via|x-forwarded-.*|x-real-ip")
# Nobody can register a name under these, so no stranger's site can have one.
_LOCAL_DOMAINS = (".localhost", ".local", ".lan", ".home", ".home.arpa", ".internal")


def host_name(text: str) -> str:
    """The name or address in a `Host` header or an origin."""
    found = _HOST.match(text.strip().lower())
    return (found[1] or found[2] or "").removesuffix(".") if found else ""


def host_allowed(host: str, settings: Settings) -> bool:
    """Whether `host` is a name of ours. A stranger's site can point its own name at this server,
    and so have a visitor's browser talk to it: that is called DNS rebinding."""
    name = host_name(host)
    if "." not in name or name.endswith(_LOCAL_DOMAINS) or re.fullmatch(r"[\d.]+", name):
        return True
    ours = (
        socket.gethostname(),
        settings.host_name,
        settings.public_url or "",
        *settings.web_origins,
    )
    return name in map(host_name, ours)


def origin_allowed(origin: str, host: str, others: Iterable[str]) -> bool:
    """Whether a page from `origin` may open a WebSocket to `host`.

    Either scheme will do for the host's own page: a proxy in front may have added TLS.
    """
    allowed = (f"http://{host}", f"https://{host}", *others)
    return _canonical(origin) in map(_canonical, allowed)


def _canonical(origin: str) -> str:
    origin = origin.strip().lower().rstrip("/")
    return origin.removesuffix(":443" if origin.startswith("https:") else ":80")


def note_forwarding(peer: Peer, headers: Mapping[str, str], settings: Settings) -> None:
    """If the request came through a proxy, makes `peer` stand for the client behind it.

    Raises ValueError if a trusted proxy gives something that is no address.
    """
    if not (is_loopback(peer.address) or settings.trusts(peer.address)):
        return
    # A proxy that adds no header of its own still shows which name the browser asked for.
    names = (host_name(headers[name]) for name in ("host", "origin") if name in headers)
    if any(map(_PROXY_HEADER.fullmatch, headers)) or not all(map(_means_loopback, names)):
        scheme = headers.get("x-forwarded-proto") or headers.get("origin", "").partition(":")[0]
        if scheme:
            peer.encrypted = set(scheme.lower().replace(",", " ").split()) <= {"https", "wss"}
        forwarded_for = headers.get("x-forwarded-for", "")
        peer.set_forwarded(client_address(peer.address, forwarded_for, settings.trusts))


def _means_loopback(name: str) -> bool:
    return is_this_machine(name) or name in ("0.0.0.0", "::") or name.endswith(".localhost")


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
