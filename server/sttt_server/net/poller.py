"""All sockets, served by one task: read every ready one, then write once to each."""

import errno
import socket
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from itertools import islice

import structlog

from sttt_protocol import Refusal

from ..link import Link
from ..settings import Settings
from .admission import Admission
from .connection import Connection
from .layer import Stack
from .selector import Selector

ACCEPTS_AT_ONCE = 128
AUDIENCE_AT_ONCE = 64
_OUT_OF_RESOURCES = {errno.EMFILE, errno.ENFILE, errno.ENOBUFS, errno.ENOMEM}
# A silent peer is probed after 30 s, and dropped when it has not answered for a minute.
_KEEPALIVE = {"TCP_KEEPIDLE": 30, "TCP_KEEPINTVL": 10, "TCP_KEEPCNT": 3, "TCP_USER_TIMEOUT": 60_000}
log = structlog.get_logger()


class Deadlines:
    """Time limits on connections, in real time."""

    def __init__(self, real_ms: Callable[[], int]) -> None:
        self._real_ms = real_ms
        self._due: dict[tuple[Connection, str], int] = {}

    def set(self, connection: Connection, what: str, after_ms: int) -> None:
        self._due[connection, what] = self._real_ms() + after_ms

    def clear(self, connection: Connection, what: str) -> None:
        self._due.pop((connection, what), None)

    def clear_all(self, connection: Connection) -> None:
        for what in ("hello", "frame", "close"):
            self.clear(connection, what)

    def expire(self) -> None:
        now = self._real_ms()
        for connection, what in [key for key, due in self._due.items() if due <= now]:
            if self._due.pop((connection, what), None) is not None:
                connection.expire(what)


class Poller:
    def __init__(self, settings: Settings, real_ms: Callable[[], int]) -> None:
        self.limits = settings.limits
        self.admission = Admission(settings)
        self.deadlines = Deadlines(real_ms)
        self._selector = Selector()
        self.fileno = self._selector.fileno
        self._handlers: dict[int, Callable[[], None]] = {}
        self._connections: set[Connection] = set()
        self._listeners: list[socket.socket] = []
        self._accepting = True
        self._urgent: dict[Connection, None] = {}
        self.audience: dict[Connection, None] = {}
        self.unhurried: list[Connection] = []
        self._waiting_since: deque[list[Connection]] = deque()  # earlier `unhurried` lists
        self.lane = self._urgent  # where a connection that is written to queues up
        self._wake_in, self._wake_out = socket.socketpair()
        self._wake_out.setblocking(False)
        self._add(self._wake_in.fileno(), self._on_wake)

    def wake(self) -> None:
        """Makes the poller readable. Any thread may call this."""
        with suppress(OSError):
            self._wake_out.send(b"!")

    def _on_wake(self) -> None:
        self._wake_in.recv(4096)

    def _add(self, fd: int, handler: Callable[[], None]) -> None:
        self._selector.add(fd)
        self._handlers[fd] = handler

    def listen(self, listener: socket.socket, stack: Stack) -> None:
        listener.setblocking(False)
        # Accepted sockets inherit these.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        for name, value in _KEEPALIVE.items():
            if hasattr(socket, name):
                listener.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)
        self._listeners.append(listener)
        self._add(listener.fileno(), partial(self._accept, listener, stack))

    def _accept(self, listener: socket.socket, stack: Stack) -> None:
        for _ in range(ACCEPTS_AT_ONCE):
            try:
                sock, (address, *_) = listener.accept()
            except OSError as error:
                if error.errno in _OUT_OF_RESOURCES:
                    log.warning("cannot_accept", error=error.strerror)
                    self._set_accepting(False)
                return
            if self.admission.is_flooding(address):
                sock.close()
                continue
            sock.setblocking(False)
            connection = Connection(self, sock, address)
            self._connections.add(connection)
            self._add(sock.fileno(), connection.on_ready)
            connection.expect("hello", True)
            connection.layer = stack(connection)

    def _set_accepting(self, accepting: bool) -> None:
        if accepting != self._accepting:
            self._accepting = accepting
            for listener in self._listeners:
                self._selector.change(listener.fileno(), read=accepting, write=False)

    def watch(self, connection: Connection, *, read: bool, write: bool) -> None:
        self._selector.change(connection.fileno(), read=read, write=write)

    def forget(self, connection: Connection) -> None:
        self._selector.remove(connection.fileno())
        del self._handlers[connection.fileno()]
        self._connections.remove(connection)
        self.deadlines.clear_all(connection)
        self.admission.leave(connection.address)

    def read(self) -> None:
        """Serves every socket that is ready."""
        handlers = self._handlers
        for fd, _ in self._selector.ready(len(handlers)):
            if handler := handlers.get(fd):
                handler()

    def flush(self) -> None:
        urgent = self._urgent
        while urgent:
            waiting = list(urgent)
            urgent.clear()
            for connection in waiting:
                connection.flush()

    def flush_unhurried(self, patience: int) -> None:
        """Sends what `write_soon` left, if it has waited through `patience` calls of this."""
        self._waiting_since.append(self.unhurried)
        self.unhurried = []
        while len(self._waiting_since) > patience:
            overdue = self._waiting_since.popleft()
            for connection in overdue:
                if connection.waits_in is overdue:
                    connection.flush()

    def broadcast(self, links: Iterable[Link], frame: bytes) -> None:
        """Writes to spectators. They are served after the players, a few at a time."""
        self.flush()
        self.lane = self.audience
        try:
            for link in links:
                link.write(frame)
        finally:
            self.lane = self._urgent

    def flush_audience(self) -> None:
        for connection in list(islice(self.audience, AUDIENCE_AT_ONCE)):
            del self.audience[connection]
            connection.flush()

    def keep_up(self) -> None:
        self.deadlines.expire()
        self._set_accepting(True)

    def stop_listening(self) -> None:
        for listener in self._listeners:
            self._selector.remove(listener.fileno())
            del self._handlers[listener.fileno()]
            listener.close()
        self._listeners.clear()

    def refuse_all(self, refusal: Refusal) -> None:
        for connection in list(self._connections):
            connection.refuse(refusal)

    def close(self) -> None:
        self.stop_listening()
        for connection in list(self._connections):
            connection.drop()
        self._selector.close()
        self._wake_in.close()
        self._wake_out.close()
