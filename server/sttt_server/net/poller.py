"""All sockets, served by one task: read every ready one, then write once to each."""

import errno
import socket
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import structlog

from sttt_protocol import Refusal

from ..settings import Settings
from .connection import Connection, Connections
from .layer import Stack

ACCEPTS_AT_ONCE = 32
_OUT_OF_RESOURCES = {errno.EMFILE, errno.ENFILE, errno.ENOBUFS, errno.ENOMEM}
# A silent peer is probed after 30 s, and dropped when it has not answered for a minute.
_KEEPALIVE = {
    "TCP_KEEPIDLE": 30,
    "TCP_KEEPALIVE": 30,  # its name on macOS
    "TCP_KEEPINTVL": 10,
    "TCP_KEEPCNT": 3,
    "TCP_USER_TIMEOUT": 60_000,
}
log = structlog.get_logger()


def _set_up(sock: socket.socket) -> None:
    """For each socket, since what it inherits from its listener differs between systems."""
    sock.setblocking(False)
    with suppress(OSError):  # the peer has gone already, and the first read will say so
        sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        sock.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        for name, value in _KEEPALIVE.items():
            if hasattr(socket, name):
                sock.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)


class Poller:
    def __init__(self, settings: Settings, real_ms: Callable[[], int]) -> None:
        self._shared = shared = Connections(settings, real_ms)
        self._selector, self.connections = shared.selector, shared.open
        self.wait, self.block, self.read = shared.selector.wait, shared.selector.block, shared.read
        self.flush, self.flush_delayed = shared.outgoing.flush, shared.outgoing.flush_delayed
        self._listeners: list[socket.socket] = []
        self._accepting = True
        self._wake_in, self._wake_out = socket.socketpair()
        self._wake_out.setblocking(False)
        self._selector.add(self._wake_in.fileno(), partial(self._wake_in.recv, 4096))

    def wake(self) -> None:
        """Ends a `wait` or a `block`. Any thread may call this."""
        with suppress(OSError):
            self._wake_out.send(b"!")

    def listen(self, listener: socket.socket, stack: Stack) -> None:
        listener.setblocking(False)
        self._listeners.append(listener)
        self._selector.add(listener.fileno(), partial(self._accept, listener, stack))

    def _accept(self, listener: socket.socket, stack: Stack) -> None:
        for _ in range(ACCEPTS_AT_ONCE):
            try:
                sock, (address, *_) = listener.accept()
            except OSError as error:
                if error.errno in _OUT_OF_RESOURCES:
                    log.warning("cannot_accept", error=error.strerror)
                    self._set_accepting(False)
                return
            if self._shared.admission.is_flooding(address):
                sock.close()
            else:
                _set_up(sock)
                Connection(self._shared, sock, address, stack)

    def _set_accepting(self, accepting: bool) -> None:
        if accepting != self._accepting:
            self._accepting = accepting
            for listener in self._listeners:
                self._selector.change(listener.fileno(), read=accepting, write=False)

    def flush_audience(self) -> bool:
        outgoing = self._shared.outgoing
        if not outgoing.audience:
            return False
        outgoing.flush_audience()
        if outgoing.audience:
            self.wake()
        return True

    def keep_up(self) -> None:
        self._shared.expire()
        self._set_accepting(True)

    def stop_listening(self) -> None:
        for listener in self._listeners:
            self._selector.remove(listener.fileno())
            listener.close()
        self._listeners.clear()

    def refuse_all(self, refusal: Refusal) -> None:
        for connection in list(self.connections):
            connection.refuse(refusal)

    def close(self) -> None:
        self.stop_listening()
        for connection in list(self.connections):
            connection.drop()
        self._selector.close()
        self._wake_in.close()
        self._wake_out.close()
