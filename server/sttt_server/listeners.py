"""The sockets on which a server listens."""

import errno
import socket
from contextlib import ExitStack, suppress
from typing import NamedTuple

from .settings import Settings, is_loopback

BACKLOG = 4096
LOOPBACK = "127.0.0.1"


class CannotStart(Exception):
    """The message is for the host."""


class Listeners(NamedTuple):
    """The first of each is at the address that the host chose. The last is reached by loopback,
    so that the host's own browser and commands need never put the admin token on a network."""

    wire: list[socket.socket]
    web: list[socket.socket]


def bind_all(settings: Settings, stack: ExitStack) -> Listeners:
    wire = [stack.enter_context(bind(settings.host, settings.port, "--port"))]
    web = [stack.enter_context(_bind_web(settings))]
    host = wire[0].getsockname()[0]
    if host not in ("0.0.0.0", "::") and not is_loopback(host):
        for sockets in (wire, web):
            port = sockets[0].getsockname()[1]
            sockets.append(stack.enter_context(_bind_if_free(LOOPBACK, port, "--host")))
    return Listeners(wire, web)


def bind(host: str, port: int, flag: str) -> socket.socket:
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM, flags=socket.AI_PASSIVE)
        family, *_, address = min(found, key=lambda entry: entry[0])
        both = family == socket.AF_INET6 and host == "::"
        return socket.create_server(address, family=family, backlog=BACKLOG, dualstack_ipv6=both)
    except (OSError, UnicodeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise CannotStart(
                f"{host}:{port} is already in use: is a server running? Choose another {flag}"
            ) from None
        raise CannotStart(f"cannot listen on {host}:{port}: {error}") from None


def _bind_web(settings: Settings) -> socket.socket:
    """Unless the host chose one, the port after the protocol's."""
    if settings.web_port is not None:
        return bind(settings.host, settings.web_port, "--web-port")
    next_port = settings.port + 1 if 0 < settings.port < 65535 else 0
    return _bind_if_free(settings.host, next_port, "--web-port")


def _bind_if_free(host: str, port: int, flag: str) -> socket.socket:
    """If the port is taken, any other will do."""
    with suppress(CannotStart):
        return bind(host, port, flag)
    return bind(host, 0, flag)
