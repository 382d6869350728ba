"""A bot's seats, and the games that they play."""

from collections import deque
from collections.abc import Callable

import trio

from sttt_protocol import Side
from sttt_protocol.messages import Event, GameOver, GameState, Move, Moved, Resign, YourTurn

from ..bots.base import BotFailure, GameEnd, GameStart, Player, Seat, legal_move
from ..sdk.game_view import GameView
from ..sdk.session import Session
from ..turn import Turn, make_turn


class BotGame:
    """One live game: the connection's task tells it what happens, and a seat plays it."""

    def __init__(self, state: GameState, side: Side) -> None:
        self.view = GameView.from_state(state)
        self.side = side
        self._clock = state.clock
        self._seat: Seat | None = None
        self._turn: Turn | None = None
        self._changed = trio.Event()
        self._playing = trio.CancelScope()

    def tell(self, event: Event) -> None:
        view, is_news = self.view, self.view.apply(event)
        match event:
            case GameState():
                self.view = GameView.from_state(event)
            case Moved() if is_news and self._seat:
                self._seat.move_played(event)
            case YourTurn() if self._turn is None or event.ply > self._turn.ply:
                left = event.time_left[event.side]
                self._turn = make_turn(view.id, view.position, event.moves, self._clock, left)
                self._changed.set()
            case GameOver():
                self._playing.cancel()

    async def play(self, seat: Seat, session: Session, on_failure: "OnFailure") -> None:
        """Returns when the game is over."""
        game, record, failed = self.view.id, self.view.record, False
        start = GameStart(
            game, record.rules, self._clock, self.side, self.view.opponent, record.moves.copy()
        )
        with self._playing:
            try:
                self._seat = seat
                await seat.game_started(start)
                while True:
                    await self._changed.wait()
                    self._changed = trio.Event()
                    assert self._turn
                    ply = self._turn.ply
                    session.send(Move(game, ply, await legal_move(seat, self._turn)))
            except BotFailure as failure:
                failed = True
                session.send(Resign(game, crashed=True))
                on_failure(self, failure, True)
                await trio.sleep_forever()
        record = self.view.record
        assert record.result and record.reason is not None
        on_turn = self.view.position.side == self.side
        if not failed and on_turn and record.reason in ("timeout", "no_start"):
            on_failure(self, seat.failure("it ran out of time"), False)
        await seat.game_over(GameEnd(game, self.side, record.result, record.reason, record.moves))


OnFailure = Callable[[BotGame, BotFailure, bool], None]  # the flag: whether the bot resigned


class Seats:
    """Keeps `count` seats warmed up, and hands each new game to one of them."""

    def __init__(
        self,
        player: Player,
        session: Session,
        tasks: trio.Nursery,
        count: int,
        on_change: Callable[[], None],
        on_failure: OnFailure,
    ) -> None:
        self._player = player
        self._session = session
        self._tasks = tasks
        self._on_change = on_change
        self._on_failure = on_failure
        self._waiting: deque[BotGame] = deque()
        self._idle = trio.lowlevel.ParkingLot()
        self._opened = self._ready = 0
        self._closing = False
        for _ in range(count):
            self._open()

    @property
    def ready(self) -> int:
        """How many more games could begin at once."""
        return self._ready - len(self._waiting)

    @property
    def closed(self) -> bool:
        return self._opened == 0

    def take(self, game: BotGame, live_games: int) -> None:
        """Games left over from an earlier run may outnumber the seats, and get more."""
        self._waiting.append(game)
        self._idle.unpark()
        if live_games > self._opened:
            self._open()

    def close(self) -> None:
        """Each seat ends once it has no game left to play."""
        self._closing = True
        self._idle.unpark_all()

    def _open(self) -> None:
        self._opened += 1
        self._tasks.start_soon(self._serve)

    async def _serve(self) -> None:
        async with self._player.seat() as seat:
            while self._waiting or not self._closing:
                await seat.prepare()
                self._ready += 1
                self._on_change()
                while not self._waiting and not self._closing:
                    await self._idle.park()
                self._ready -= 1
                if self._waiting:
                    await self._waiting.popleft().play(seat, self._session, self._on_failure)
        self._opened -= 1
        self._on_change()
