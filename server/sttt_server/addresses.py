"""Where people find the page, and the host its console. The settings are those as bound."""

import html
import ipaddress
import socket
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from sttt_protocol.messages import Address

from .settings import Settings, is_loopback
from .store.folder import write_private

# By how their names begin. A tunnel may hold the default route, but leads to nobody in the room.
_TUNNELS = ("tun", "utun", "wg", "tailscale", "zt")
_VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vmware", "vbox", "virtualbox", "bridge")


def with_port(host: str, port: int | None) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def _page_url(settings: Settings, host: str) -> str:
    return f"{'https' if settings.tls_cert else 'http'}://{with_port(host, settings.web_port)}"


def of_the_page(settings: Settings) -> Address:
    """It is worked out each time, since a laptop changes networks."""
    bound = ipaddress.ip_address(settings.host)
    host = _own_address() if bound.is_unspecified else None if bound.is_loopback else settings.host
    if host is None:
        return Address(settings.public_url, local_url=on_this_machine(settings))
    return Address(settings.public_url, _page_url(settings, host))


def _own_address() -> str | None:
    """That of the default route. An offline network may have none: then a real adapter's."""
    import psutil

    states, routed = psutil.net_if_stats(), _default_route_address()

    def unlikeliness(adapter: tuple[str, str]) -> tuple[bool, ...]:
        name, ip = adapter
        link_local = ipaddress.ip_address(ip).is_link_local
        return name.startswith(_TUNNELS), ip != routed, name.startswith(_VIRTUAL), link_local

    adapters = [
        (name.lower(), one.address)
        for name, addresses in psutil.net_if_addrs().items()
        if name in states and states[name].isup
        for one in addresses
        if one.family == socket.AF_INET and not is_loopback(one.address)
    ]
    return min(adapters, key=unlikeliness)[1] if adapters else None


def _default_route_address() -> str | None:
    """Connecting a UDP socket sends nothing: the system only looks the route up."""
    with suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as lookup:
        lookup.connect(("203.0.113.1", 9))  # reserved for documentation, so it is no machine's
        return str(lookup.getsockname()[0])
    return None


def of_the_console(settings: Settings, host: str, port: int) -> str:
    """An address to which the admin token may go. `host` and `port` are bound on this machine."""
    if (settings.public_url or "").lower().startswith("https:"):
        return f"{settings.public_url}/host"
    return f"{on_this_machine(replace(settings, host=host, web_port=port))}/host"


def on_this_machine(settings: Settings) -> str:
    bound = settings.host
    return _page_url(settings, "127.0.0.1" if ipaddress.ip_address(bound).is_unspecified else bound)


def write_console_file(path: Path, url: str, token: str) -> None:
    """A page that leads to the console, signed in.

    What a server prints often ends up in a log, so the token goes in this file instead.
    """
    link = html.escape(f"{url}#token={token}")
    write_private(
        path,
        '<!doctype html><meta charset="utf-8"><title>Console</title>'
        f'<meta http-equiv="refresh" content="0; url={link}"><a href="{link}">The console</a>\n',
    )
