"""A blocking client that knows when the kernel received each message."""

import socket
import struct
from typing import Self, TypeVar

import click

from sttt_protocol import codec
from sttt_protocol import messages as m

from .processes import PATIENCE_SECONDS

E = TypeVar("E", bound=m.Event)
_SO_TIMESTAMPNS = 35
_TIMESPEC = struct.Struct("ll")


class Wire:
    def __init__(self, port: int, admin_token: str | None = None) -> None:
        self._socket = socket.create_connection(("127.0.0.1", port), PATIENCE_SECONDS)
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._socket.setsockopt(socket.SOL_SOCKET, _SO_TIMESTAMPNS, 1)
        self._frames = codec.FrameReader(codec.MAX_SERVER_FRAME)
        self.arrived_ns = 0  # of the latest bytes read, on the clock of time.time_ns
        self.send(m.Hello(versions=[1], admin_token=admin_token))
        self.expect(m.Welcome)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._socket.close()

    def send(self, request: m.Request) -> None:
        self._socket.sendall(codec.encode(request))

    def expect(self, kind: type[E]) -> E:
        """The next message of this kind. Others are dropped."""
        while not isinstance(event := codec.to_event(codec.unpack(self._next_frame())), kind):
            if isinstance(event, m.Error):
                raise click.ClickException(f"the server said: {event.message}")
        return event

    def _next_frame(self) -> bytes:
        while (body := self._frames.next_frame()) is None:
            data, stamps, _, _ = self._socket.recvmsg(1 << 16, socket.CMSG_SPACE(_TIMESPEC.size))
            if not data:
                raise click.ClickException("the server closed a connection")
            for _, _, stamp in stamps:
                seconds, nanoseconds = _TIMESPEC.unpack(stamp)
                self.arrived_ns = seconds * 10**9 + nanoseconds
            self._frames.feed(data)
        return body
