"""What the core asks of the network. `net/` provides it with sockets, and the tests without.

A write only fills a buffer. Bytes leave when the loop flushes, always in the order written.
"""

from collections.abc import Callable
from typing import Literal, Protocol

from sttt_protocol import Refusal

from ..settings import is_loopback

Awaited = Literal["hello", "frame"]
# In this turn; a little later, to share a packet with the next write; or after all players.
When = Literal["now", "soon", "last"]


class Peer(Protocol):
    """The far end of a socket, whatever layers stand on it."""

    address: str
    encrypted: bool  # by our TLS, or by that of a proxy
    refusal: Refusal | None  # set if it is over a limit: the top layer says so, and closes
    backed_up: bool  # it has stopped reading

    def set_reading(self, reading: bool) -> None: ...

    def set_forwarded(self, address: str) -> None:
        """The client is behind a proxy, at this address. Check `refusal` afterwards."""

    def expect(self, what: Awaited, awaited: bool) -> None:
        """Starts afresh, or stops, the time limit for `what`. Hello's starts by itself."""

    def count_memory(self, what: Literal["frame", "requests"], size: int) -> None:
        """Says how many bytes are now kept for this peer. There is a limit for all together."""

    def ask_before_flush(self, more: Callable[[], bytes]) -> None:
        """For a layer that keeps what is written, and passes on only its `when`."""

    def has_hung_up(self) -> bool:
        """Whether the end of the stream already waits behind what has been read."""


def in_the_clear(peer: Peer) -> bool:
    """Whether others on the network could read what this peer sends and is sent."""
    return not (peer.encrypted or is_loopback(peer.address))


class Link(Protocol):
    """What a session or a layer writes to. It hides TCP, TLS and WebSocket alike."""

    @property
    def peer(self) -> Peer: ...

    def write(self, data: bytes, when: When = "now") -> None:
        """Never blocks. The core writes only whole frames, with their lengths."""

    def close(self) -> None:
        """Sends what was written, then closes. Nothing more is received."""


class Network(Protocol):
    """All the sockets."""

    def read(self) -> None:
        """Passes whatever has arrived to its session."""

    def flush(self) -> None:
        """Sends what was written for "now"."""

    def flush_delayed(self, patience: int) -> None:
        """Sends what was written for "soon", if it has waited through `patience` such calls."""

    def flush_audience(self) -> bool:
        """Sends some of what was written for "last". False if there was none."""

    def wake(self) -> None:
        """Asks for another turn at once."""

    def keep_up(self) -> None:
        """Enforces the time limits on connections."""
