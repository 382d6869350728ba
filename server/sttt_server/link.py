"""What a session or a layer writes to. It hides TCP, TLS and WebSocket alike."""

from abc import ABC, abstractmethod
from typing import Literal

from sttt_protocol import Refusal

Awaited = Literal["hello", "frame"]


class Link(ABC):
    __slots__ = ()

    @abstractmethod
    def write(self, data: bytes) -> None:
        """Never blocks. A session writes one whole frame, with its length, in each call."""

    def write_soon(self, data: bytes) -> None:
        """As `write`, but it may wait a moment to share a packet with the next."""
        self.write(data)

    @abstractmethod
    def close(self) -> None:
        """Sends what was written, then closes. Nothing more is received."""

    @abstractmethod
    def set_reading(self, reading: bool) -> None: ...

    @abstractmethod
    def expect(self, what: Awaited, awaited: bool) -> None:
        """Starts afresh, or stops, the time limit for `what`. Hello's starts by itself."""

    @abstractmethod
    def is_backed_up(self) -> bool:
        """Whether the peer has stopped reading."""

    @abstractmethod
    def has_hung_up(self) -> bool:
        """Whether the end of the stream already waits behind what has been read."""

    @property
    @abstractmethod
    def address(self) -> str:
        """The client's IP address."""

    @abstractmethod
    def set_address(self, address: str) -> None:
        """Takes a trusted proxy's word for the client's address. Check `refusal` afterwards."""

    @property
    @abstractmethod
    def refusal(self) -> Refusal | None:
        """Set if the connection is over a limit. The top layer says so, and closes."""
