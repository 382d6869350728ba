"""A player's or spectator's link to a server, which outlives its connections.

    async with open_session(server, name="alpha", human=True) as session:
        session.seek(Seek(room="tea"))
        async for event in session:
            match event:
                case Disconnected(): ...   # it is already trying again
                case Connected(): ...      # the first time too; a spectator should `watch` now
                case YourTurn(): session.send(Move(...))

The session hides what a reconnect repeats: each of the player's games has one `game_over`, and
a `your_turn` that was already answered is answered again with the same move.
"""

import random
from collections import OrderedDict
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass

import trio
from msgspec.structs import replace

from sttt_protocol.messages import (
    CancelSeeks,
    Challenged,
    ChallengeOver,
    Error,
    Event,
    Game,
    GameOver,
    GameState,
    GetGame,
    Move,
    Ok,
    Ping,
    Pong,
    Request,
    Resign,
    Seek,
    Unlock,
    Watch,
    Welcome,
    YourTurn,
)

from ..errors import ClientError, ConnectionLost, Refused, Unreachable, is_passing
from ..tasks import background_tasks
from .address import Server
from .connection import Connection, Events, Reply, connect
from .login import make_account, show_keys, sign_in

SEEK = "seek"  # the `re` of the `Error` that refuses the session's seek for good
_CAUGHT_UP = "caught-up"
_LONGEST_PAUSE_SECONDS = 2.0
_STEADY_SECONDS = 5
_REMEMBERED_GAMES = 4096


@dataclass(frozen=True)
class Disconnected:
    """The connection was lost, and the session is trying to get it back."""

    reason: str


@dataclass(frozen=True)
class Connected:
    """The session has a connection, and the player's live games have all been announced.

    `resumed` is false the first time, and when the server had forgotten this guest.
    """

    resumed: bool


SessionEvent = Event | Disconnected | Connected


def pause_seconds(failures: int) -> float:
    """Doubles up to a cap; the jitter keeps a crowd from coming back all at once."""
    return min(0.05 * 2.0 ** min(failures, 10), _LONGEST_PAUSE_SECONDS) * random.uniform(0.5, 1)


class Session(Events[SessionEvent]):
    """Made by `open_session`. One task must keep reading its events."""

    _connection: Connection

    def __init__(self, tasks: trio.Nursery) -> None:
        super().__init__(1024)
        self._tasks = tasks
        self._online = trio.Event()
        self._caught_up = False
        self._last_word: dict[str, Move | Resign | None] = {}  # in each of the player's live games
        self._finished: OrderedDict[str, None] = OrderedDict()
        self._seek: Seek | None = None
        self._challenges: dict[int, set[str]] = {}
        self._agreed: list[set[str]] = []  # who is about to play, by challenge and not by seek

    @property
    def welcome(self) -> Welcome:
        """The latest connection's."""
        return self._connection.welcome

    @property
    def ready(self) -> bool:
        """Whether there is a connection, and the player's live games have all been announced."""
        return self._caught_up

    @property
    def seeking(self) -> bool:
        return self._seek is not None

    def send(self, message: Request) -> None:
        """As `Connection.send`. While disconnected, only a move or a resignation is kept."""
        self._note(message)
        self._connection.send(message)

    async def request(self, message: Request, reply_type: type[Reply]) -> Reply:
        """As `Connection.request`, but waits for a connection first.

        Raises ConnectionLost if that one ends before the reply: the request may have been done.
        """
        self._note(message)
        await self._online.wait()
        return await self._connection.request(message, reply_type)

    def seek(self, seek: Seek) -> None:
        """Keeps one seek open, through reconnects and a busy server, until it yields a game or
        `CancelSeeks` is sent. A lasting refusal comes among the events, as an `Error`."""
        if self._seek:
            self.send(CancelSeeks())
        self._seek = replace(seek, id=SEEK)
        if self._caught_up:
            self._connection.send(self._seek)

    def _note(self, message: Request) -> None:
        if isinstance(message, Move | Resign) and message.game in self._last_word:
            self._last_word[message.game] = replace(message, id=None)
        elif isinstance(message, CancelSeeks):
            self._seek = None
        elif isinstance(message, Watch):
            self._finished.pop(message.game, None)  # its end is asked for again

    async def _stay_connected(self, login: "_Login", task_status: trio.TaskStatus[None]) -> None:
        failures, started = 0, False
        while True:
            since = None
            try:
                async with login.connect() as (self._connection, resumed):
                    since = trio.current_time()
                    self._online.set()
                    if not started:
                        started = True
                        task_status.started()
                    await self._relay(resumed)
            except ClientError as error:
                if not started:
                    raise
                if not _worth_a_retry(error):
                    self._ended = error
                    self._online.set()
                    self._arrived.close()
                    return
                if since is not None:
                    failures = 0 if trio.current_time() - since > _STEADY_SECONDS else failures
                    self._online, self._caught_up = trio.Event(), False
                    login.server = login.server.after(self._connection.address)
                    await self._arrived.send(Disconnected(str(error)))
            await trio.sleep(pause_seconds(failures))
            failures += 1

    async def _relay(self, resumed: bool) -> None:
        """Passes on one connection's events, and raises when it ends."""
        unheard = set(self._last_word)
        self._challenges.clear()
        self._agreed.clear()
        if not resumed:  # perhaps another server altogether, where the same ids mean other games
            while unheard:
                await self._pass_on(_void_result(unheard.pop()))
            self._finished.clear()
        # The pong follows the games that are resumed, one of which a lost seek may have begun.
        self._connection.send(Ping(id=_CAUGHT_UP))
        async for event in self._connection:
            if isinstance(event, GameState | GameOver):
                unheard.discard(event.game)
            if not isinstance(event, Pong) or event.re != _CAUGHT_UP:
                await self._pass_on(event)
                continue
            for game in unheard:
                await self._ask_after(game)
            self._caught_up = True
            if self._seek:
                self._connection.send(self._seek)
            await self._arrived.send(Connected(resumed))

    async def _ask_after(self, game: str) -> None:
        """For a live game that went unmentioned: its `game_over` was lost with the connection."""
        try:
            record = (await self._connection.request(GetGame(game=game), Game)).record
        except Refused as error:
            if error.code == "unknown_game":
                await self._pass_on(_void_result(game))
            return
        if record.result:
            await self._pass_on(GameOver(game, record.result, record.reason or ""))

    async def _pass_on(self, event: Event) -> None:
        if self._is_news(event):
            await self._arrived.send(event)

    def _is_news(self, event: Event) -> bool:
        match event:
            case YourTurn(game=game, ply=ply):
                said = self._last_word.get(game)
                if isinstance(said, Move) and said.ply == ply:
                    self._connection.send(said)
                    return False
            case GameState(side="x" | "o"):
                self._enter(event)
            case GameOver(game=game):
                if game in self._finished:
                    return False
                if self._last_word.pop(game, False) is not False or not self._caught_up:
                    self._finished[game] = None
                if len(self._finished) > _REMEMBERED_GAMES:
                    self._finished.popitem(last=False)
            case Challenged():
                self._challenges[event.challenge] = {event.by, event.to}
            case ChallengeOver():
                players = self._challenges.pop(event.challenge, None)
                if players and event.reason == "accepted":
                    self._agreed.append(players)
            case Error() if event.re == SEEK and is_passing(event.code):
                self._tasks.start_soon(self._seek_again, self._seek, self._connection)
                return False
            case Error() if event.re == SEEK:
                self._seek = None
            case _:
                return event.re != SEEK
        return True

    def _enter(self, state: GameState) -> None:
        if state.game in self._last_word:
            if isinstance(said := self._last_word[state.game], Resign):
                self._connection.send(said)
            return
        self._last_word[state.game] = None
        if {state.x, state.o} in self._agreed:
            self._agreed.remove({state.x, state.o})
        elif state.tournament is None:
            self._seek = None

    async def _seek_again(self, seek: Seek | None, connection: Connection) -> None:
        await trio.sleep(random.uniform(0.5, _LONGEST_PAUSE_SECONDS))
        if seek and seek is self._seek:
            connection.send(seek)  # if that connection has ended, the next one sent it anyway


def _void_result(game: str) -> GameOver:
    return GameOver(game, "void", "server_error")


def _worth_a_retry(error: ClientError) -> bool:
    if isinstance(error, Refused):
        return is_passing(error.code)
    return isinstance(error, ConnectionLost | Unreachable)


@dataclass
class _Login:
    server: Server
    name: str | None
    token: str | None
    human: bool
    register: bool
    spectator: bool
    welcome: Welcome | None = None

    @asynccontextmanager
    async def connect(self) -> AsyncIterator[tuple[Connection, bool]]:
        """A connection, and whether it is the same player's as the last one."""
        async with AsyncExitStack() as stack:
            connection = None
            if self.welcome:
                try:
                    connection = await stack.enter_async_context(
                        connect(self.server, token=self.welcome.token, human=self.human)
                    )
                except Refused as error:
                    if error.code != "bad_token" or self.welcome.registered:
                        raise
            resumed = connection is not None
            connection = connection or await stack.enter_async_context(
                sign_in(self.server, name=self.name, token=self.token, human=self.human)
            )
            self.welcome = connection.welcome
            if self.register and not self.welcome.registered:
                await make_account(connection, self.server)
            if self.spectator:
                await show_keys(connection, self.server)
            elif self.server.codes:
                await connection.request(Unlock([*self.server.codes]), Ok)
            yield connection, resumed


@asynccontextmanager
async def open_session(
    server: Server | str | None = None,
    *,
    name: str | None = None,
    token: str | None = None,
    human: bool = False,
    register: bool = False,
    spectator: bool = False,
) -> AsyncIterator[Session]:
    """Signs in, with the token saved for `name` if there is one, and then stays connected.

    `register` makes the player an account, as rated games need. A `spectator` also sees what this
    user's saved players may. Only the first connection may raise Unreachable; later ones are tried
    for ever.
    """
    if not isinstance(server, Server):
        server = Server.parse(server)
    login, connected = _Login(server, name, token, human, register, spectator), trio.CancelScope()

    async def stay_connected(task_status: trio.TaskStatus[None]) -> None:
        with connected:
            await session._stay_connected(login, task_status)

    async with background_tasks() as tasks:
        session = Session(tasks)
        await tasks.start(stay_connected)
        connected.shield = True  # a block that is cancelled may still have a last word to send
        try:
            yield session
        finally:
            connected.cancel()
