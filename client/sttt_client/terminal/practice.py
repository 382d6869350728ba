"""Learning at the terminal: hints, taking a move back, reviews, and playing on from one.

A house bot is either the server's, which gives hints and takes moves back on request, or one that
runs in this process. With that one the engine runs here too, and a move is taken back by ending the
game and challenging the bot from the earlier position.
"""

from dataclasses import dataclass

import msgspec
import trio

from sttt_protocol import Clock, GameRecord, Side
from sttt_protocol import messages as m
from sttt_protocol.clock import NO_CLOCK
from sttt_protocol.notation import format_move
from sttt_protocol.rules import SIDES

from ..bots.resolve import resolve_player
from ..engine import load_master
from ..engine.analysis import as_message, review_game
from ..engine.hints import hint
from ..errors import ClientError, ExtraMissing
from ..sdk.address import Server
from ..sdk.game_view import GameView
from ..sdk.login import look
from ..sdk.session import Disconnected, Session, SessionEvent
from .controller import Controller
from .own_bots import OWN, OwnBots

TAKEN_BACK = "Your move is taken back."
_POLL_SECONDS = 0.5
_OPPONENT = "house:medium"  # for trying again a game that was not against a house bot


@dataclass(frozen=True)
class Reviewed:
    record: GameRecord
    moves: list[m.ReviewedMove]
    turning_point: int | None


class Practice:
    def __init__(
        self,
        control: Controller,
        session: Session,
        server: Server,
        tasks: trio.Nursery,
        own_bots: OwnBots,
    ) -> None:
        self._control, self._session, self._server, self._tasks = control, session, server, tasks
        self._own_bots = own_bots
        self._hint: m.Hint | None = None
        self._hint_asked: tuple[str, int] | None = None
        self._taking_back: GameView | None = None
        self._reviewed: Reviewed | None = None
        self.reviewing = False  # while a review is being made

    @property
    def allowed(self) -> bool:
        """Whether the game has hints and take-backs."""
        game = self._control.game
        return game is not None and game.live and self._is_practice(game)

    @property
    def hint(self) -> int | None:
        game, found = self._control.game, self._hint
        current = game and found and (found.game, found.ply) == (game.id, game.position.ply)
        return found.move if found and current and self.allowed else None

    @property
    def may_review(self) -> bool:
        game = self._control.game
        return bool(game and game.record.result and game.record.moves and not game.taken_back)

    @property
    def reviewed(self) -> Reviewed | None:
        """The review of the game on the board, once it is ready."""
        game, found = self._control.game, self._reviewed
        return found if game and found and found.record.game == game.id else None

    @property
    def may_try(self) -> bool:
        return self._control.online and not (self._control.finding or self._control.playing)

    def hear(self, event: SessionEvent) -> SessionEvent:
        """Gives the event as the controller should have it."""
        game = self._taking_back
        if isinstance(event, m.Hint):
            self._show_hint(event)
        elif isinstance(event, Disconnected | m.Error):
            self._taking_back = None  # the game may go on, and then its real end must show
        elif isinstance(event, m.GameOver) and game and event.game == game.id:
            self._taking_back = None
            moves = game.record.moves[: _ply_before_own_move(game)]
            self._challenge(game.opponent, game.record, moves, game.record.clock)
            return msgspec.structs.replace(event, result="void", reason="taken_back")
        return event

    def ask_for_hint(self) -> None:
        game = self._game_for("A hint")
        if game and not game.my_turn:
            self._control.tell("It is not your turn.")
        elif game and self._hint and self.hint is not None:
            self._show_hint(self._hint)
        elif game and game.opponent not in self._own_bots.house:
            self._session.send(m.GetHint(game=game.id, ply=game.position.ply))
        elif game and self._hint_asked != (game.id, game.position.ply):
            self._hint_asked = game.id, game.position.ply
            self._control.tell("Thinking of a hint…")
            self._tasks.start_soon(self._find_hint, game, tuple(game.record.moves))

    def take_back(self) -> None:
        game = self._game_for("Taking a move back")
        if not game or self._control.busy:
            return
        if _ply_before_own_move(game) < 0:
            self._control.tell("You have no move to take back.")
        elif game.opponent in self._own_bots.house:
            self._taking_back = game
            self._control.act(m.Resign)
        else:
            self._control.act(m.TakeBack)

    def ask_for_review(self) -> None:
        game = self._control.game
        if not game or not self.may_review:
            self._control.tell("Only a game that has ended can be reviewed.")
        elif not self.reviewing and not self.reviewed:
            self.reviewing = True
            self._control.tell("Reviewing the game…")
            self._tasks.start_soon(self._review, game.record)

    def try_from(self, number: int) -> None:
        """A game against a house bot with no clock, in which the person plays this move anew."""
        game = self._control.game
        if not game or not self.may_try:
            self._control.tell("That has to wait until you are free to start a game.")
            return
        bot: str | None = game.opponent
        if not self._is_house(game.opponent):
            running = self._own_bots.house
            bot = (
                running[0] if running else self._own_bots.start(resolve_player(_OPPONENT)).challenge
            )
        self._challenge(bot, game.record, game.record.moves[: number - 1], NO_CLOCK)

    def _challenge(
        self, bot: str | None, record: GameRecord, moves: list[int], clock: Clock | None
    ) -> None:
        side: Side = SIDES[len(moves) % 2]
        terms = {"rules": record.rules, "clock": clock, "side": side, "rated": False}
        self._control.find_game(challenge=bot, room=None, opening=tuple(moves), **terms)

    def _is_house(self, name: str) -> bool:
        return name.removeprefix(OWN).startswith("house-")

    def _is_practice(self, game: GameView) -> bool:
        return self._is_house(game.opponent) and not (game.record.rated or game.record.tournament)

    def _game_for(self, what: str) -> GameView | None:
        if not self._control.online:
            self._control.tell("Not connected: that was not sent.")
        elif not self.allowed:
            self._control.tell(f"{what} is for an unrated game against a house bot.")
        else:
            return self._control.game
        return None

    async def _find_hint(self, game: GameView, moves: tuple[int, ...]) -> None:
        move = await trio.to_thread.run_sync(hint, game.record.rules, moves, abandon_on_cancel=True)
        self._show_hint(m.Hint(game=game.id, ply=len(moves), move=move))

    def _show_hint(self, found: m.Hint) -> None:
        self._hint = found
        if self.hint is not None:
            self._control.tell(f"Hint: {format_move(found.move)}.")

    async def _review(self, record: GameRecord) -> None:
        try:
            review = await get_review(record, self._server)
            self._reviewed = Reviewed(record, review.moves or [], review.turning_point)
        except ExtraMissing:
            self._control.tell('A review needs the engine extra: pip install ".[engine]"')
        finally:
            self.reviewing = False


def _ply_before_own_move(game: GameView) -> int:
    return game.position.ply - (2 if game.position.side == game.side else 1)


async def get_review(record: GameRecord, server: Server) -> m.Review:
    """From the server's analyst, or else from the engine here. Raises ExtraMissing."""

    def review_here() -> m.Review:
        engine = load_master("a review")
        return as_message(record.game, review_game(engine, record.rules, record.moves))

    try:
        async with look(server) as connection:
            request = m.GetReview(game=record.game)
            while not (review := await connection.request(request, m.Review)).moves:
                await trio.sleep(_POLL_SECONDS)
            return review
    except ClientError:
        return await trio.to_thread.run_sync(review_here, abandon_on_cancel=True)
