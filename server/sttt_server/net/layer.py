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
    def lost(self) -> None:
        """Nothing more can be sent."""

    def finish(self) -> None:
        """The peer has sent all that it will. Answer what came, then close."""
        self.lost()
        self.close()

    def write(self, data: bytes) -> None:
        self.below.write(data)

    def close(self) -> None:
        self.below.close()

    def set_reading(self, reading: bool) -> None:
        self.below.set_reading(reading)

    def expect(self, what: Awaited, awaited: bool) -> None:
        self.below.expect(what, awaited)

    def is_backed_up(self) -> bool:
        return self.below.is_backed_up()

    def has_hung_up(self) -> bool:
        return self.below.has_hung_up()

    @property
    def address(self) -> str:
        return self.below.address

    def set_address(self, address: str) -> None:
        self.below.set_address(address)

    @property
    def refusal(self) -> Refusal | None:
        return self.below.refusal


Stack = Callable[[Link], Layer]


class HandshakeLayer(Layer):
    """A layer that builds the rest of the stack only when its own handshake is over."""

    __slots__ = ("_above", "_stack")

    def __init__(self, below: Link, stack: Stack) -> None:
        super().__init__(below)
        self._stack = stack
        self._above: Layer | None = None

    def refuse(self, refusal: Refusal) -> None:
        if self._above:
            self._above.refuse(refusal)

    def finish(self) -> None:
        if self._above:
            self._above.finish()
        else:
            self.close()

    def lost(self) -> None:
        if self._above:
            self._above.lost()
            self._above = None
