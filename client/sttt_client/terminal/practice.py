"""Learning at the terminal: hints, take-backs, reviews, playing on from one, and the next level.

A house bot is either the server's, which gives hints on request, or one that runs in this process,
and then the engine runs here too.
"""

from collections.abc import Callable
from dataclasses import dataclass
from importlib.util import find_spec

import trio

from sttt_protocol import GameRecord, Side
from sttt_protocol import messages as m
from sttt_protocol.clock import NO_CLOCK
from sttt_protocol.levels import ENGINE_LEVELS, level_after
from sttt_protocol.notation import format_move
from sttt_protocol.rules import SIDES

from ..bots.resolve import resolve_player
from ..engine import load_analyser
from ..engine.analysis import as_message, review_game
from ..engine.hints import hint
from ..errors import ClientError, ExtraMissing
from ..sdk.address import Server
from ..sdk.game_view import GameView
from ..sdk.login import look
from ..sdk.session import Session, SessionEvent
from .controller import Controller
from .own_bots import OWN, OwnBots

TAKEN_BACK = "Your move is taken back."
_POLL_SECONDS = 0.5
_TRIES_FOR_OWN_BOT = 20  # it may have only just been started
_GET_THE_EXTRA = 'needs the engine extra: pip install ".[engine]"'
_OPPONENT = "house:medium"  # for trying again a game that was not against a house bot


@dataclass(frozen=True)
class Reviewed:
    record: GameRecord
    moves: list[m.ReviewedMove]
    turning_point: int | None
    reader: Side | None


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
        self._reviewed: Reviewed | None = None
        self.reviewing = False  # while a review is being made
        self.progress = ""  # of that review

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

    @property
    def next_level(self) -> str | None:
        """The house level to suggest, after a win against one."""
        game = self._control.game
        if not game or game.record.result != game.side or game.record.tournament:
            return None
        if not self._is_house(game.opponent) or not self.may_try or self._control.asked:
            return None
        servers = game.opponent.removeprefix("house-")
        return level_after(self._own_bots.house.get(game.opponent, servers))

    def play_next_level(self) -> None:
        """The next bot runs where the beaten one does: here, or on the server."""
        game, level = self._control.game, self.next_level
        if not game or not level:
            self._control.tell("The next level comes after a win against a house bot.")
        elif game.opponent not in self._own_bots.house:
            self._control.change_bot(f"house-{level}", tries=1)
        elif level in ENGINE_LEVELS and not find_spec("numba"):
            self._control.tell(f"house:{level} {_GET_THE_EXTRA}")
        else:
            self._control.change_bot(self._start_own(f"house:{level}"), _TRIES_FOR_OWN_BOT)

    def hear(self, event: SessionEvent) -> None:
        if isinstance(event, m.Hint):
            self._show_hint(event)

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
        if game.position.ply < (2 if game.my_turn else 1):
            self._control.tell("You have no move to take back.")
        else:
            self._control.act(m.TakeBack, opponent_token=self._own_bots.token_of(game.opponent))

    def ask_for_review(self) -> None:
        game = self._control.game
        if not game or not self.may_review:
            self._control.tell("Only a game that has ended can be reviewed.")
        elif not self.reviewing and not self.reviewed:
            self.reviewing = True
            self._control.tell("Reviewing the game…")
            self._tasks.start_soon(self._review, game)

    def try_from(self, number: int) -> None:
        """A game against a house bot with no clock, in which the person plays this move anew."""
        game = self._control.game
        if not game or not self.may_try:
            self._control.tell("That has to wait until you are free to start a game.")
            return
        bot = game.opponent
        if not self._is_house(game.opponent):
            bot = next(iter(self._own_bots.house), None) or self._start_own(_OPPONENT)
        moves = tuple(game.record.moves[: number - 1])
        terms = {"rules": game.record.rules, "clock": NO_CLOCK, "side": SIDES[len(moves) % 2]}
        self._control.find_game(
            _TRIES_FOR_OWN_BOT, challenge=bot, room=None, opening=moves, rated=False, **terms
        )

    def _start_own(self, bot: str) -> str:
        """Gives the name to challenge."""
        name = self._own_bots.start(resolve_player(bot)).challenge
        assert name
        return name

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

    async def _review(self, game: GameView) -> None:
        def note(analysed: int) -> None:
            self.progress = f"Reviewing the game: {analysed} of {game.position.ply} moves…"

        try:
            review = await get_review(game.record, self._server, note, self._session.welcome.token)
            moves = review.moves or []
            self._reviewed = Reviewed(game.labelled_record, moves, review.turning_point, game.side)
        except ExtraMissing:
            self._control.tell(f"A review {_GET_THE_EXTRA}")
        finally:
            self.reviewing, self.progress = False, ""


async def get_review(
    record: GameRecord, server: Server, progress: Callable[[int], None], token: str | None = None
) -> m.Review:
    """From the server's analyst, or else from the engine here. Raises ExtraMissing."""

    def review_here() -> m.Review:
        engine = load_analyser("a review")
        moves = review_game(engine, record.rules, record.moves, progress=progress)
        return as_message(record.game, moves)

    try:
        async with look(server, token) as connection:
            request = m.GetReview(game=record.game)
            while not (review := await connection.request(request, m.Review)).moves:
                progress(review.analysed or 0)
                await trio.sleep(_POLL_SECONDS)
            return review
    except ClientError:
        return await trio.to_thread.run_sync(review_here, abandon_on_cancel=True)
