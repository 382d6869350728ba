"""One socket: the bottom of a stack of layers.

A connection that sends a move at a time is read whenever it is ready. One that is new, or sends
more, is *heavy*: the heavy ones of an address share a millisecond in each turn of the loop.

Closing takes two steps. `close` sends what is left, shuts our side, and waits a moment for the
peer's: closing with input unread would reset the connection and lose our last words. `drop` frees
the socket, and is the only way out.
"""

import random
import socket
import time
from collections.abc import Callable
from contextlib import suppress

import structlog

from sttt_protocol import ErrorCode, Refusal

from ..core.link import Awaited, When
from ..settings import Settings, is_loopback
from .admission import Admission
from .layer import Stack
from .memory import Memory
from .outgoing import Outgoing
from .selector import Selector

LIGHT_READ_BYTES = 100  # a move or two
READ_BYTES = 16 * 1024
HEAVY_READS = 16  # light ones in a row, after which a connection is no longer heavy
ADDRESS_SECONDS = 0.001
ANYWAY = 1 / 32  # the chance of a light read past that, so that no connection starves
LINGER_MS = 2000
# Stands for a client behind a proxy on this machine, which must not get the rights of loopback.
UNKNOWN_ADDRESS = "0.0.0.0"
log = structlog.get_logger()


class Connections:
    """The open connections, and what they share."""

    def __init__(self, settings: Settings, real_ms: Callable[[], int]) -> None:
        self.settings, self.limits, self.real_ms = settings, settings.limits, real_ms
        self.selector, self.admission, self.outgoing = Selector(), Admission(settings), Outgoing()
        self.open: set[Connection] = set()
        self.deadlines: dict[tuple[Connection, str], int] = {}  # in real time
        self.memory: Memory[Connection] = Memory(settings.limits.buffered_bytes)
        self.reading_seconds: dict[str, float] = {}  # spent on each address in this `read`

    def read(self) -> None:
        self.reading_seconds.clear()
        self.selector.dispatch()
        if self.memory.exceeded:
            for connection in self.memory.largest():
                log.info("dropped_for_memory", address=connection.address)
                connection.drop()

    def expire(self) -> None:
        now = self.real_ms()
        for connection, what in [key for key, due in self.deadlines.items() if due <= now]:
            if self.deadlines.pop((connection, what), None) is not None:
                connection.expire(what)


class Connection:
    __slots__ = (
        "_closing", "_ended", "_heavy", "_layer", "_more", "_outbox", "_outgoing", "_reading",
        "_shared", "_socket", "address", "backed_up", "encrypted", "refusal",
    )  # fmt: skip

    def __init__(self, shared: Connections, sock: socket.socket, address: str, stack: Stack):
        self._shared, self._socket, self._outgoing = shared, sock, shared.outgoing
        self._outbox = bytearray()
        self._more: Callable[[], bytes] | None = None
        self._reading = True
        self._heavy = 2  # for this many more reads
        self._closing = self.backed_up = self.encrypted = False
        self._ended = False  # the peer has sent all that it will
        self.address = address
        self.refusal = shared.admission.enter(address)
        shared.open.add(self)
        shared.selector.add(sock.fileno(), self._on_ready)
        self.expect("hello", True)
        self._layer = stack(self)

    @property
    def peer(self) -> "Connection":
        return self

    def _on_ready(self) -> None:
        if self.backed_up:
            self.flush()
            if self._ended:
                return
        if self._heavy:
            self._read_in_turn()
        elif self._read(LIGHT_READ_BYTES) == LIGHT_READ_BYTES:
            self._heavy = HEAVY_READS
            if self._reading:
                self._read_in_turn()

    def _read_in_turn(self) -> None:
        """Leaves the bytes in the socket for now if the address has had its time."""
        spent, key = self._shared.reading_seconds, self._shared.settings.limited_as(self.address)
        size = READ_BYTES
        if key and spent.get(key, 0) > ADDRESS_SECONDS:
            if random.random() > ANYWAY:
                return
            size = LIGHT_READ_BYTES
        began = time.perf_counter()
        self._heavy = HEAVY_READS if self._read(size) >= LIGHT_READ_BYTES else self._heavy - 1
        if key:
            spent[key] = spent.get(key, 0) + time.perf_counter() - began

    def _read(self, most: int) -> int:
        try:
            data = self._socket.recv(most)
        except BlockingIOError:
            return 0
        except OSError:
            self.drop()
            return 0
        if not data:
            self._on_end()
        elif not self._closing:
            try:
                self._layer.receive(data)
            except Exception:
                log.exception("connection_failed", address=self.address)
                failure = "the server failed on this connection"
                self.refuse(Refusal(ErrorCode.INTERNAL_ERROR, failure, fatal=True))
        return len(data)

    def _on_end(self) -> None:
        if self._ended or (self._closing and not self._outbox):
            self.drop()
            return
        self._ended = True
        self._update_interest()
        if not self._closing:
            self._layer.finish()

    def has_hung_up(self) -> bool:
        try:
            return not self._socket.recv(1, socket.MSG_PEEK)
        except OSError as error:
            return not isinstance(error, BlockingIOError)

    def write(self, data: bytes, when: When = "now") -> None:
        if not self._closing:
            self._outbox += data
            self._outgoing.add(self, when)

    def ask_before_flush(self, more: Callable[[], bytes]) -> None:
        self._more = more

    def flush(self) -> None:
        outbox = self._outbox
        if self._more:
            outbox += self._more()
        if outbox:
            try:
                del outbox[: self._socket.send(outbox)]
            except BlockingIOError:
                pass
            except OSError:
                self.drop()
                return
        if outbox or self.backed_up or self._closing:
            self._after_flush()

    def _after_flush(self) -> None:
        if len(self._outbox) > self._shared.limits.unsent_bytes:
            log.info("slow_reader_dropped", address=self.address)
            self.drop()
            return
        self.backed_up = bool(self._outbox)
        self.count_memory("unsent", len(self._outbox))
        self._update_interest()
        if self._closing and self._ended and not self._outbox:
            self.drop()
        elif self._closing and not self._outbox:
            with suppress(OSError):
                self._socket.shutdown(socket.SHUT_WR)

    def _update_interest(self) -> None:
        read = not self._ended and (self._reading or self._closing)
        if self in self._shared.open:
            self._shared.selector.change(self._socket.fileno(), read=read, write=self.backed_up)

    def refuse(self, refusal: Refusal) -> None:
        if not self._closing:
            try:
                self._layer.refuse(refusal)
            except Exception:
                log.exception("connection_failed", address=self.address)
            self.close()

    def close(self) -> None:
        if not self._closing:
            self._outbox += self._more() if self._more else b""
            self._closing, self._more = True, None
            self._outgoing.add(self, "now")
            self._clear_deadlines()
            self._shared.deadlines[self, "close"] = self._shared.real_ms() + LINGER_MS

    def _clear_deadlines(self) -> None:
        for what in ("hello", "frame", "close"):
            self._shared.deadlines.pop((self, what), None)

    def drop(self) -> None:
        shared = self._shared
        if self not in shared.open:
            return
        self._closing = True
        self._outbox.clear()
        self._clear_deadlines()
        shared.open.remove(self)
        shared.memory.forget(self)
        shared.selector.remove(self._socket.fileno())
        shared.admission.leave(self.address)
        self._socket.close()
        try:
            self._layer.lost()
        except Exception:
            log.exception("connection_failed", address=self.address)
        self._more = None
        del self._layer  # breaks the cycles, so that memory comes back without the collector

    def count_memory(self, what: str, size: int) -> None:
        if self in self._shared.open:
            self._shared.memory.count(self, what, size)

    def set_reading(self, reading: bool) -> None:
        if reading != self._reading and not self._closing:
            self._reading = reading
            self._update_interest()

    def expect(self, what: Awaited, awaited: bool) -> None:
        shared, limits = self._shared, self._shared.limits
        if awaited and not self._closing:
            ms = limits.hello_ms if what == "hello" else limits.frame_ms
            shared.deadlines[self, what] = shared.real_ms() + ms
        else:
            shared.deadlines.pop((self, what), None)

    def expire(self, what: str) -> None:
        limits = self._shared.limits
        if what == "close":
            self.drop()
        elif what == "frame" and not self._reading:
            self.expect("frame", True)  # the delay is ours
        else:
            message = (
                f"no `hello` came within {limits.hello_ms} ms"
                if what == "hello"
                else f"a frame was left unfinished for {limits.frame_ms} ms: is its length right?"
            )
            self.refuse(self.refusal or Refusal(ErrorCode.LIMIT_EXCEEDED, message, fatal=True))

    def set_forwarded(self, address: str) -> None:
        if is_loopback(address):
            address = UNKNOWN_ADDRESS
        if address != self.address:
            self._shared.admission.leave(self.address)
            self.address, self.refusal = address, self._shared.admission.enter(address)
