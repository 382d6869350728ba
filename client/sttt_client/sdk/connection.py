"""One connection to a server.

    async with connect("127.0.0.1:3381", name="alpha") as connection:
        lobby = await connection.request(GetLobby(), Lobby)   # raises Refused
        connection.send(Seek())                               # no reply, and no await
        async for event in connection:                        # raises when the connection ends
            ...

`login.sign_in` adds saved tokens to this, and `session.open_session` reconnects.
"""

import itertools
from collections.abc import AsyncIterator, Iterable
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from typing import Generic, Self, TypeVar

import msgspec
import trio

from sttt_protocol import Refusal
from sttt_protocol.codec import MAX_SERVER_FRAME, VERSIONS, FrameReader, encode, to_event, unpack
from sttt_protocol.integers import integer
from sttt_protocol.messages import Error, Event, Hello, Move, Ping, Request, Welcome
from sttt_protocol.messages.base import is_name

from ..errors import ClientError, ConnectionLost, Refused, Unreachable, is_passing
from ..tasks import background_tasks
from ..trace import trace_message
from .address import Address, Server
from .streams import check_tokens, explain, is_for_another_server, open_stream

Reply = TypeVar("Reply", bound=Event)
_Item = TypeVar("_Item")

SILENCE_SECONDS = 5
_CONNECT_SECONDS = 4
_FLUSH_SECONDS = 1
_MOST_UNREAD_EVENTS = 100_000
_HEARTBEAT = "alive"


@dataclass
class _Awaited:
    done: trio.Event = field(default_factory=trio.Event)
    reply: Event | None = None


class Events(Generic[_Item]):
    """Events that wait to be read, and then the error that ended them."""

    def __init__(self, most_unread: int) -> None:
        self._arrived, self._unread = trio.open_memory_channel[_Item](most_unread)
        self._ended: ClientError | None = None

    async def receive(self) -> _Item:
        """The next event. After the last, raises Refused for a fatal error, as when the player is
        replaced, kicked or banned; or from a `Connection`, ConnectionLost."""
        try:
            return await self._unread.receive()
        except trio.EndOfChannel:
            assert self._ended
            raise self._ended from None

    def __aiter__(self) -> Self:
        return self

    __anext__ = receive


class Connection(Events[Event]):
    """Made by `connect`. Any number of tasks may send and request; one should read events."""

    welcome: Welcome

    def __init__(self, stream: trio.abc.Stream, address: Address, trace: bool) -> None:
        super().__init__(_MOST_UNREAD_EVENTS)
        self.address = address
        self._stream = stream
        self._trace = trace
        self._ids = itertools.count(1)
        self._awaited: dict[int | str | None, _Awaited] = {}
        self._unsent = bytearray()
        self._wake_writer = trio.Event()
        self._writing = trio.CancelScope(shield=True)
        self._silent_seconds = 0

    def send(self, message: Request) -> None:
        """Queues a message. If it is refused, an `Error` comes among the events."""
        if self._ended:
            return
        if isinstance(message, Move):  # a float would be encoded, and cost a turn to be refused
            message = msgspec.structs.replace(message, move=integer(message.move))
        else:
            check_tokens(message, self.address, self._stream)
        try:
            frame = encode(message)
        except UnicodeEncodeError as error:
            raise ClientError(f"a {type(message).__name__} holds text that is not UTF-8") from error
        if self._trace and message.id != _HEARTBEAT:
            trace_message("->", unpack(frame[4:]))
        self._unsent += frame
        self._wake_writer.set()

    async def request(self, message: Request, reply_type: type[Reply]) -> Reply:
        """The reply to a message; it does not come among the events. Pass `Event` to take any.

        Raises Refused or ConnectionLost.
        """
        if self._ended:
            raise self._ended
        number = next(self._ids)
        awaited = self._awaited[number] = _Awaited()
        try:
            self.send(msgspec.structs.replace(message, id=number))
            await awaited.done.wait()
        finally:
            del self._awaited[number]
        reply = awaited.reply
        if isinstance(reply, Error):
            raise Refused(reply.code, reply.message, reply.fatal)
        if not isinstance(reply, reply_type):
            raise self._ended or ClientError(
                f"expected {reply_type.__name__} from {self.address}, not {type(reply).__name__}"
            )
        return reply

    def own_tokens(self, tokens: Iterable[str]) -> list[str]:
        """Those that may be this server's. Another may have had its address before."""
        return [one for one in tokens if not is_for_another_server(one, self.address, self._stream)]

    async def _read(self) -> None:
        frames = FrameReader(MAX_SERVER_FRAME)
        try:
            async for data in self._stream:
                self._silent_seconds = 0
                frames.feed(bytes(data))
                while not self._ended and (body := frames.next_frame()) is not None:
                    self._deliver(body)
                if self._ended:
                    return
            self._lose("the server closed it")
        except trio.BrokenResourceError as error:
            self._lose(explain(error))
        except Refusal as error:
            detail = f" ({error.message})" if error.code == "bad_message" else ""
            self._lose(f"it does not speak this protocol{detail}")
        except trio.WouldBlock:
            self._lose("too many events were left unread")

    def _deliver(self, body: bytes) -> None:
        fields = unpack(body)
        if self._trace and fields.get("re") != _HEARTBEAT:
            trace_message("<-", fields)
        event = to_event(fields)
        if event is None:
            return
        if isinstance(event, Error) and event.fatal:
            self._end(Refused(event.code, event.message, fatal=True))
        elif awaited := self._awaited.get(event.re):
            awaited.reply = event
            awaited.done.set()
        elif event.re != _HEARTBEAT:
            self._arrived.send_nowait(event)

    async def _write(self) -> None:
        """Shielded, so that a last word such as `resign` goes out even on Ctrl-C."""
        with self._writing:
            while self._unsent or not self._ended:
                await self._wake_writer.wait()
                self._wake_writer = trio.Event()
                data, self._unsent = self._unsent, bytearray()
                try:
                    await self._stream.send_all(data)
                except trio.BrokenResourceError:
                    return  # the reader finds out why

    async def _watch_for_silence(self, patience: int) -> None:
        # Ticks are counted, not time, so a stall of this process is not blamed on the server.
        while self._silent_seconds <= patience:
            await trio.sleep(1)
            self._silent_seconds += 1
            if self._silent_seconds == 2 and hasattr(self, "welcome"):
                self.send(Ping(id=_HEARTBEAT))
        self._lose(f"no answer for {patience} seconds")

    def _lose(self, why: str) -> None:
        if hasattr(self, "welcome"):
            self._end(ConnectionLost(f"lost the connection to {self.address}: {why}"))
        else:
            self._end(ConnectionLost(f"{why}; is that the right port?"))

    def _end(self, why: ClientError) -> None:
        if self._ended:
            return
        self._ended = why
        self._arrived.close()
        self._writing.deadline = trio.current_time() + _FLUSH_SECONDS
        self._wake_writer.set()
        for awaited in self._awaited.values():
            awaited.done.set()


@asynccontextmanager
async def connect(
    server: Server | str | None = None,
    *,
    name: str | None = None,
    token: str | None = None,
    human: bool = False,
    admin_token: str | None = None,
    patience: int = SILENCE_SECONDS,
) -> AsyncIterator[Connection]:
    """Connects to the first of the server's addresses that answers, and says `hello`.

    A new guest's `name` may be in any script. With no name and no token it is a nameless guest.
    A server that stays silent for `patience` seconds, though pinged, is given up. Raises
    Unreachable or Refused.
    """
    if not isinstance(server, Server):
        server = Server.parse(server)
    hello = Hello(versions=list(VERSIONS), token=token, human=human, admin_token=admin_token)
    if name is None or is_name(name):
        hello.name = name
    else:
        hello.display_name = name
    problems = []
    async with AsyncExitStack() as stack:
        for address in server.addresses:
            try:
                connection = await stack.enter_async_context(
                    _open(server, address, hello, patience)
                )
                break
            except (OSError, trio.BrokenResourceError) as error:
                problems.append(f"{address}: {explain(error)}")
            except ConnectionLost as error:
                problems.append(f"{address}: {error}")
            except Refused as error:
                if not is_passing(error.code) or address == server.addresses[-1]:
                    raise
                problems.append(f"{address}: {error}")
        else:
            raise Unreachable(f"cannot reach a server at {'; nor at '.join(problems)}")
        yield connection


@asynccontextmanager
async def _open(
    server: Server, address: Address, hello: Hello, patience: int
) -> AsyncIterator[Connection]:
    with trio.move_on_after(_CONNECT_SECONDS) as connecting:
        if hello.token and len(server.addresses) > 1:
            await _probe(server, address)
        stream = await open_stream(server, address)
    if connecting.cancelled_caught:
        raise ConnectionLost(f"no answer for {_CONNECT_SECONDS} seconds")
    connection = Connection(stream, address, server.trace)
    async with stream, background_tasks() as tasks:
        try:
            tasks.start_soon(connection._read)
            tasks.start_soon(connection._write)
            tasks.start_soon(connection._watch_for_silence, patience)
            with trio.move_on_after(patience if address == server.addresses[-1] else 3):
                connection.welcome = await connection.request(hello, Welcome)
            if not hasattr(connection, "welcome"):
                raise ConnectionLost("it does not answer `hello`")
            yield connection
        finally:
            connection._lose("it was closed")


async def _probe(server: Server, address: Address) -> None:
    """Waits for any sign of life, even a refusal. A token that was left with a frozen node would
    be read when it wakes, and replace the connection made to another node meanwhile."""
    async with await open_stream(server, address) as stream:
        await stream.send_all(encode(Ping()))
        await stream.receive_some()
