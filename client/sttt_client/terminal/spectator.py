"""Following live games, on the full screen or line by line."""

from collections.abc import Callable
from contextlib import suppress

import trio

from sttt_protocol import messages as m

from ..errors import ConnectionLost, Refused
from ..sdk.game_view import DETAILS, GameView
from ..sdk.session import Connected, Disconnected, Session
from ..words import describe_result, where_to_play
from . import plain
from .absence import describe_clock
from .scene import HELP, QUIT, Button, draw_help, draw_scene
from .sheet import Sheet


class Spectator:
    """Watches one game at a time. `listen` must be running."""

    def __init__(self, session: Session) -> None:
        self.game: GameView | None = None
        self.dropped = False
        self.on_change: Callable[[GameView], None] = lambda game: None
        self._session = session
        self._wanted: str | None = None
        self._done = trio.Event()

    async def listen(self) -> None:
        async for event in self._session:
            match event:
                case Disconnected():
                    self.dropped = True
                    if self.game:
                        self.game.stop_clocks()
                case Connected():
                    if self.dropped and self._wanted:
                        self._session.send(m.Watch(game=self._wanted))
                    self.dropped = False
                case m.GameState() if event.game == self._wanted:
                    game = GameView.from_state(event)
                    self.game, game.side = game, None
                    self.game.ask_for_details(self._session.send)
                    self.on_change(self.game)
                case m.NamesChanged() if self.game:
                    self.game.ask_for_details(self._session.send)
                case m.Error() if self._wanted and event.re != DETAILS:
                    raise Refused(event.code, event.message)
                case _ if self.game and self.game.apply(event):
                    self._follow_news(self.game)

    def _follow_news(self, game: GameView) -> None:
        if game.continued_in and game.id == self._wanted:  # to its players it is the same game
            self._wanted = game.continued_in
            self._session.send(m.Watch(game=self._wanted))
            return
        self.on_change(game)
        if game.record.result and game.id == self._wanted:
            self._done.set()

    async def follow(self, game: str) -> None:
        """Returns when the game ends, or is skipped."""
        self._wanted, self._done = game, trio.Event()
        self._session.send(m.Watch(game=game))
        try:
            await self._done.wait()
        finally:
            watched, self._wanted = self._wanted, None
        if not (self.game and self.game.record.result):
            self._session.send(m.Unwatch(game=watched))

    def skip(self) -> None:
        self._done.set()

    async def live_games(self, player: str | None = None) -> list[str]:
        """Newest first; a player's, or anybody's. Raises Refused for an unknown player."""
        with suppress(ConnectionLost):
            if player:
                found = await self._session.request(m.GetPlayer(name=player), m.Player)
                return found.live_games[::-1]
            lobby = await self._session.request(m.GetLobby(), m.Lobby)
            return [game.game for game in lobby.games]
        return []


class WatchPage:
    """`waiting` is what to say between games, if another may come."""

    def __init__(self, spectator: Spectator, waiting: str = "", *, may_skip: bool = False) -> None:
        self.closed = False
        self.aside: Callable[[int, int], Sheet] | None = None
        self.note = ""
        self._spectator = spectator
        self._waiting = waiting
        self._may_skip = may_skip
        self._helping = False

    def draw(self, width: int, height: int) -> Sheet:
        game = self._spectator.game
        status, note = ("", self._waiting), self.note
        if self._spectator.dropped:
            status = "note", "The connection is lost. Reconnecting…"
        elif game and game.taken_back and game.continued_in:
            status = "", "A move is being taken back…"
        elif game and game.record.result:
            status, note = ("strong", describe_result(game.labelled_record)), note or self._waiting
        elif game:
            mover = game.position.side.upper()
            status = "", f"{mover} to move, in {where_to_play(game.position)}." * game.live
            note = note or describe_clock(game)
        buttons = [*[Button("n", "next game")] * self._may_skip, HELP, QUIT]
        sheet = draw_scene(width, height, game, status, buttons, note=note, aside=self.aside)
        if self._helping:
            draw_help(sheet, game.record.rules if game else "standard", "")
        return sheet

    def press(self, key: str) -> None:
        if self._helping or key == "?":
            self._helping = not self._helping
        elif key == "n" and self._may_skip:
            self._spectator.skip()
        elif key in ("q", "esc"):
            self.closed = True

    def pick(self, move: int) -> None:
        self._helping = False


class Commentary:
    """Prints a game as it goes: each move, and the board after each or when a small one closes."""

    def __init__(self, *, every_board: bool) -> None:
        self._every_board = every_board
        self._id: str | None = None
        self._ply = self._closed = 0

    def __call__(self, game: GameView) -> None:
        position = game.position
        if game.id != self._id:
            plain.say(f"{plain.heading(game.labelled_record)}\n\n{plain.diagram(position)}\n")
        elif position.ply != self._ply:
            plain.say(plain.last_move_line(game))
            if self._every_board or position.closed != self._closed:
                plain.say(f"\n{plain.diagram(position)}\n")
        if game.record.result:
            plain.say(describe_result(game.labelled_record))
        self._id, self._ply, self._closed = game.id, position.ply, position.closed
