"""TLS, in memory, and beside plain text on the same port."""

import ssl
from contextlib import suppress

from sttt_protocol import ErrorCode, Refusal, codec
from sttt_protocol.messages import Error

from ..core.link import Link, When
from .layer import HandshakeLayer, Layer, Stack

_HANDSHAKE_RECORD = 0x16
_RECORD_BYTES = 16 * 1024  # the most in one, so a read leaves nothing inside the library


class OptionalTlsLayer(HandshakeLayer):
    """The first byte decides: neither a frame's length nor an HTTP method starts as TLS does."""

    __slots__ = ("_context",)

    def __init__(self, below: Link, context: ssl.SSLContext, stack: Stack) -> None:
        super().__init__(below, stack)
        self._context = context

    def receive(self, data: bytes) -> None:
        if self._above is None:
            if data[0] == _HANDSHAKE_RECORD:
                self._above = TlsLayer(self._below, self._context, self._stack)
            else:
                self._above = self._stack(self._below)
        self._above.receive(data)

    def refuse(self, refusal: Refusal) -> None:
        """A client that has said nothing is told in plain text."""
        self._above = self._above or self._stack(self._below)
        self._above.refuse(refusal)


class TlsLayer(HandshakeLayer):
    __slots__ = ("_incoming", "_outgoing", "_plain", "_started", "_tls")

    def __init__(self, below: Link, context: ssl.SSLContext, stack: Stack) -> None:
        super().__init__(below, stack)
        self._incoming, self._outgoing = ssl.MemoryBIO(), ssl.MemoryBIO()
        self._tls = context.wrap_bio(self._incoming, self._outgoing, server_side=True)
        self._started = False
        self._plain = bytearray()
        self.peer.ask_before_flush(self._encrypt)

    def receive(self, data: bytes) -> None:
        if not self._started:
            if data[0] != _HANDSHAKE_RECORD:
                self._turn_away_plain_text(data)
                return
            self._started = True
        self._incoming.write(data)
        try:
            above = self._above or self._shake_hands()
            while plain := self._tls.read(_RECORD_BYTES):
                above.receive(plain)
                if not self._incoming.pending:
                    return
            above.finish()
        except ssl.SSLWantReadError:
            self._send()
        except ssl.SSLError:
            self._send()
            self._below.close()

    def _shake_hands(self) -> Layer:
        self._tls.do_handshake()
        self._send()
        self.peer.encrypted = True
        self._above = self._stack(self)
        return self._above

    def _turn_away_plain_text(self, data: bytes) -> None:
        if data[:1].isalpha():
            self._below.write(b"HTTP/1.1 400 Bad Request\r\n\r\nThis server needs https://\n")
        else:
            message = "this server needs TLS: connect to tls://HOST:PORT"
            self._below.write(codec.encode(Error(ErrorCode.BAD_FRAME, message, fatal=True)))
        self._below.close()

    def _send(self) -> None:
        """For TLS's own messages."""
        self._below.write(self._outgoing.read())

    def write(self, data: bytes, when: When = "now") -> None:
        self._plain += data
        self._below.write(b"", when)

    def _encrypt(self) -> bytes:
        """As late as can be: a record costs as much as a system call, whatever its size."""
        if self._plain:
            try:  # noqa: SIM105
                self._tls.write(self._plain)
            except ssl.SSLError:
                pass  # the peer has gone, and the socket will say so
            self._plain.clear()
        return self._outgoing.read()

    def close(self) -> None:
        self._below.write(self._encrypt())
        with suppress(ssl.SSLError):
            self._tls.unwrap()
        self._send()
        self._below.close()
