"""Playing and watching one game."""

from collections.abc import Iterable
from typing import Annotated

from msgspec import Meta, Struct

from ..clock import Clock, TimeLeft
from ..rules import Result, Rules, Side
from .base import Cell, Event, GameId, Labelled, Ply, Request


class GameState(Labelled):
    game: str
    x: str
    o: str
    side: Side | None
    rules: Rules
    clock: Clock
    ply: int
    moves: list[int]
    time_left: TimeLeft
    rated: bool = False
    tournament: str | None = None
    opening_plies: int = 0
    clock_waits_ms: int | None = None
    continues: str | None = None

    def players(self) -> Iterable[str | None]:
        return self.x, self.o


class YourTurn(Event, gc=False):
    game: str
    rules: Rules
    side: Side
    ply: int
    moves: list[int]
    legal: list[int]
    time_left: TimeLeft


class Move(Request, gc=False):
    game: GameId
    ply: Ply
    move: Cell


class Moved(Event, gc=False):
    game: str
    ply: int
    move: int
    time_left: TimeLeft
    spent_ms: int | None = None


class Clocks(Event):
    """To people and spectators, when the mover's clock is held, let go or set back."""

    game: str
    ply: int
    time_left: TimeLeft
    clock_waits_ms: int | None = None


class RatingChange(Struct):
    before: float
    after: float
    deviation: float


class GameOver(Event):
    """`reason` is `line`, `five_boards`, `majority`, `no_moves`, `resign`, `timeout`, `agreement`,
    `abandoned` or `forfeit` (withdrawn or disqualified); in a void game, `aborted` (by a player),
    `no_start` (a side never moved), `abandoned` (by both), `host` or `server_error`."""

    game: str
    result: Result
    reason: str
    x_rating: RatingChange | None = None
    o_rating: RatingChange | None = None
    crashed: bool = False
    unrated: str | None = None
    time_left: TimeLeft | None = None
    continued_in: str | None = None


class Resign(Request):
    game: GameId
    crashed: bool | None = None


class Presence(Event):
    """The opponent, who plays `side`, has gone or come back."""

    game: str
    side: Side
    connected: bool
    claim_in_ms: int | None = None
    clock_waits_ms: int | None = None


class Claim(Request):
    """Ends a game whose opponent has been away for `limits.absence_ms`. Not in a tournament."""

    game: GameId


class Abort(Request):
    """Voids a game in which a side has yet to move. Not in a tournament."""

    game: GameId


class OfferDraw(Request):
    """Offers a draw, or accepts the opponent's offer. It stands until the opponent moves."""

    game: GameId


class DeclineDraw(Request):
    game: GameId


class DrawOffered(Event):
    """To both players. `side` made the offer."""

    game: str
    side: Side


class DrawDeclined(Event):
    game: str


class Looking(Request):
    """The person is at the screen, and counts as being so for `for_ms` more. 0 says they left."""

    for_ms: Annotated[int, Meta(ge=0, le=60_000)]


class TournamentCall(Event):
    """To a person who is connected but not looking: a game waits for them."""

    tournament: str


class Watch(Request):
    """Answered by `game_state`, and at once by `game_over` too if the game has ended."""

    game: GameId


class Unwatch(Request):
    game: GameId
