"""One step between a socket and a session: bytes in, bytes out, and no I/O."""

from abc import abstractmethod
from collections.abc import Callable

from sttt_protocol import Refusal

from ..link import Awaited, Link


class Layer(Link):
    """It receives from the link below, and is itself a link for whatever stands on it."""

    __slots__ = ("below",)

    def __init__(self, below: Link) -> None:
        self.below = below

    @abstractmethod
    def receive(self, data: bytes) -> None:
        """Bytes from the peer. An exception here ends this connection alone."""

    @abstractmethod
    def refuse(self, refusal: Refusal) -> None:
        """A time limit ran out, or the server is stopping: say so if possible, and close."""

    @abstractmethod
    def lost(self, clean: bool) -> None:
        """The socket is gone; called once. `clean` if the peer closed it in good order."""

    def write(self, data: bytes) -> None:
        self.below.write(data)

    def close(self) -> None:
        self.below.close()

    def set_reading(self, reading: bool) -> None:
        self.below.set_reading(reading)

    def expect(self, what: Awaited, awaited: bool) -> None:
        self.below.expect(what, awaited)

    @property
    def address(self) -> str:
        return self.below.address

    def set_address(self, address: str) -> None:
        self.below.set_address(address)

    @property
    def refusal(self) -> Refusal | None:
        return self.below.refusal


Stack = Callable[[Link], Layer]
