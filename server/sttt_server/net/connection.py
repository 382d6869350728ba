"""One socket: the bottom of a stack of layers."""

import socket
from contextlib import suppress
from typing import TYPE_CHECKING

import structlog

from sttt_protocol import ErrorCode, Refusal

from ..link import Awaited, Link
from .layer import Layer

if TYPE_CHECKING:
    from .poller import Poller

SHORT_READ_BYTES = 400  # enough for a move, and small enough for Python's quick allocator
READ_BYTES = 32 * 1024
LINGER_MS = 2000
log = structlog.get_logger()


class Connection(Link):
    __slots__ = (
        "_address",
        "_blocked",
        "_closing",
        "_ended",
        "_outbox",
        "_poller",
        "_reading",
        "_refusal",
        "_socket",
        "layer",
        "waits_in",
    )
    layer: Layer

    def __init__(self, poller: "Poller", sock: socket.socket, address: str) -> None:
        self._poller = poller
        self._socket = sock
        self._outbox = bytearray()
        self.waits_in: list[Connection] | None = None  # see `write_soon`
        self._reading = True
        self._blocked = False  # the kernel's buffer is full
        self._closing = False
        self._ended = False  # the peer has sent all that it will
        self._address = address
        self._refusal = poller.admission.enter(address)

    def fileno(self) -> int:
        return self._socket.fileno()

    def on_ready(self) -> None:
        if self._blocked:
            self.flush()
            if self._ended:
                return
        try:
            data = self._socket.recv(SHORT_READ_BYTES)
        except BlockingIOError:
            return
        except OSError:
            self.drop()
            return
        if len(data) == SHORT_READ_BYTES:
            with suppress(OSError):
                data += self._socket.recv(READ_BYTES)
        if not data:
            self._on_end()
        elif not self._closing:
            try:
                self.layer.receive(data)
            except Exception:
                log.exception("connection_failed", address=self._address)
                failure = "the server failed on this connection"
                self.refuse(Refusal(ErrorCode.INTERNAL_ERROR, failure, fatal=True))

    def _on_end(self) -> None:
        if self._ended or (self._closing and not self._outbox):
            self.drop()
            return
        self._ended = True
        self._update_interest()
        if not self._closing:
            self.layer.finish()

    def is_backed_up(self) -> bool:
        return self._blocked

    def has_hung_up(self) -> bool:
        try:
            return not self._socket.recv(1, socket.MSG_PEEK)
        except OSError as error:
            return not isinstance(error, BlockingIOError)

    def write(self, data: bytes) -> None:
        if not self._closing:
            self._outbox += data
            self._poller.lane[self] = None

    def write_soon(self, data: bytes) -> None:
        if not self._closing:
            self._outbox += data
            if self.waits_in is None:
                self.waits_in = self._poller.unhurried
                self.waits_in.append(self)

    def flush(self) -> None:
        self.waits_in = None
        outbox = self._outbox
        if outbox:
            try:
                del outbox[: self._socket.send(outbox)]
            except BlockingIOError:
                pass
            except OSError:
                self.drop()
                return
        if outbox or self._blocked or self._closing:
            self._after_flush()

    def _after_flush(self) -> None:
        if len(self._outbox) > self._poller.limits.unsent_bytes:
            log.info("slow_reader_dropped", address=self._address)
            self.drop()
            return
        self._blocked = bool(self._outbox)
        self._update_interest()
        if self._closing and self._ended and not self._outbox:
            self.drop()
        elif self._closing and not self._outbox:
            # Closing with input unread would reset the connection and lose our last words.
            with suppress(OSError):
                self._socket.shutdown(socket.SHUT_WR)

    def _update_interest(self) -> None:
        read = not self._ended and (self._reading or self._closing)
        if self.fileno() >= 0:
            self._poller.watch(self, read=read, write=self._blocked)

    def refuse(self, refusal: Refusal) -> None:
        if not self._closing:
            try:
                self.layer.refuse(refusal)
            except Exception:
                log.exception("connection_failed", address=self._address)
            self.close()

    def close(self) -> None:
        if not self._closing:
            self._closing = True
            self._poller.lane[self] = None
            self._poller.deadlines.clear_all(self)
            self._poller.deadlines.set(self, "close", LINGER_MS)

    def drop(self) -> None:
        if self.fileno() < 0:
            return
        self._closing = True
        self._outbox.clear()
        self._poller.forget(self)
        self._socket.close()
        try:
            self.layer.lost()
        except Exception:
            log.exception("connection_failed", address=self._address)
        del self.layer  # breaks the cycle, so that memory comes back without the collector

    def set_reading(self, reading: bool) -> None:
        if reading != self._reading and not self._closing:
            self._reading = reading
            self._update_interest()

    def expect(self, what: Awaited, awaited: bool) -> None:
        deadlines, limits = self._poller.deadlines, self._poller.limits
        if awaited and not self._closing:
            deadlines.set(self, what, limits.hello_ms if what == "hello" else limits.frame_ms)
        else:
            deadlines.clear(self, what)

    def expire(self, what: str) -> None:
        limits = self._poller.limits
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
            self.refuse(self._refusal or Refusal(ErrorCode.LIMIT_EXCEEDED, message, fatal=True))

    @property
    def address(self) -> str:
        return self._address

    def set_address(self, address: str) -> None:
        self._poller.admission.leave(self._address)
        self._address = address
        self._refusal = self._poller.admission.enter(address)

    @property
    def refusal(self) -> Refusal | None:
        return self._refusal
