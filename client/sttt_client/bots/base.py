"""What `sttt bot`, `sttt match` and `sttt check` need from a bot, whatever it is made of.

    async with player.seat() as seat:      # one for each simultaneous game; outlives reconnects
        while more_games:
            await seat.prepare()           # slow work belongs here: no clock runs yet
            await seat.game_started(GameStart(...))
            move = await seat.choose_move(Turn(...))    # for each turn; cancelled if time runs out
            seat.move_played(Moved(...))                # after each move of either side
            await seat.game_over(GameEnd(...))          # always, after a failure too

A caller asks for moves through `legal_move`, and asks `seat.failure` for the evidence of a fault
that it finds itself.
"""

import json
from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from types import MappingProxyType
from typing import TYPE_CHECKING

from sttt_protocol import Clock, Result, Rules, Side, format_move

from ..errors import ClientError
from ..turn import Params, Turn

if TYPE_CHECKING:  # a Python bot's process imports this file, and must start quickly
    from sttt_protocol.messages import Moved


@dataclass(frozen=True, slots=True)
class GameStart:
    """`moves` are those already played: an opening, or a game taken up in the middle."""

    game: str
    rules: Rules
    clock: Clock
    side: Side
    opponent: str
    moves: list[int]


@dataclass(frozen=True, slots=True)
class GameEnd:
    game: str
    side: Side
    result: Result
    reason: str
    moves: list[int]


class BotFailure(ClientError):
    """A bot could not start, crashed, or answered with something that is no move.

    `problem` says what happened; for a Python bot it includes the author's own lines. `sent` is
    the bot's answer, `stderr` the tail of its log, and `input` exactly what it was given.
    """

    def __init__(self, problem: str, sent: str = "", stderr: str = "", input: str = "") -> None:
        super().__init__(problem, sent, stderr, input)
        self.problem = problem
        self.sent = sent
        self.stderr = stderr
        self.input = input

    def __str__(self) -> str:
        parts = [self.problem]
        if self.sent:
            parts.append(f"It sent: {self.sent}")
        if self.stderr.strip():
            parts.append(f"The end of its stderr:\n{self.stderr.rstrip()}")
        return "\n".join(parts)


class StartFailure(BotFailure):
    """The bot never ran, so there is no game to score."""


class IllegalAnswer(BotFailure):
    """The bot answered with something that is no legal move."""

    move: int | None = None


class Resigned(BotFailure):
    """The bot gave up: a loss, but no forfeit."""


class OutOfTime(BotFailure):
    """The bot did not answer in time."""


class Seat(ABC):
    """A running bot that plays one game at a time. Only `choose_move` must be written."""

    async def prepare(self) -> None:  # noqa: B027
        """Gets ready for the next game, afresh if the last one went wrong. Raises BotFailure."""

    async def game_started(self, start: GameStart) -> None:  # noqa: B027
        """The clock may already be running. Raises BotFailure."""

    @abstractmethod
    async def choose_move(self, turn: Turn) -> int:
        """Must not block the event loop, and may be cancelled. Raises BotFailure."""

    def move_played(self, moved: "Moved") -> None:  # noqa: B027
        """Most bots learn all that they need from their turns."""

    def take_output(self) -> str:
        """What the bot has printed since the last call, other than its moves."""
        return ""

    async def game_over(self, end: GameEnd) -> None:  # noqa: B027
        """Never raises BotFailure: the game is already decided."""

    def failure(self, problem: str) -> BotFailure:
        """A fault that the caller found, such as a timeout, with this seat's evidence."""
        return BotFailure(problem)


class SeatWrapper(Seat):
    """Passes everything on to another seat. A subclass changes what it needs to."""

    def __init__(self, seat: Seat) -> None:
        self.seat = seat

    async def prepare(self) -> None:
        await self.seat.prepare()

    async def game_started(self, start: GameStart) -> None:
        await self.seat.game_started(start)

    async def choose_move(self, turn: Turn) -> int:
        return await self.seat.choose_move(turn)

    def move_played(self, moved: "Moved") -> None:
        self.seat.move_played(moved)

    def take_output(self) -> str:
        return self.seat.take_output()

    async def game_over(self, end: GameEnd) -> None:
        await self.seat.game_over(end)

    def failure(self, problem: str) -> BotFailure:
        return self.seat.failure(problem)


async def legal_move(seat: Seat, turn: Turn) -> int:
    """The seat's move. Raises BotFailure, and IllegalAnswer if the rules forbid it."""
    position = turn.position
    move = await seat.choose_move(turn)
    if why := position.why_illegal(move):
        cell = f" ({format_move(move)})" if 0 <= move <= 80 else ""
        failure = IllegalAnswer(*seat.failure(f"move {move}{cell} is illegal: {why}").args)
        failure.move = move
        raise failure
    return move


class Player(ABC):
    """A bot that is not running yet: it holds nothing that needs closing."""

    name: str
    """For reports and tables; not always a valid name on a server."""

    arguments: Sequence[str] = ()  # its file, or the words of its command
    params: Params = MappingProxyType({})  # may be set before a seat is opened
    written_for_rules: Rules | None = None
    written_for_clock: Clock | None = None
    contest_move_ms: int | None = None  # what its contest allows for each move but the first
    takes_openings: bool = True

    @property
    def environment(self) -> dict[str, str]:
        """For its program: each parameter, with `depth` as STTT_PARAM_DEPTH."""
        return {
            f"STTT_PARAM_{key.upper()}": value if isinstance(value, str) else json.dumps(value)
            for key, value in self.params.items()
        }

    def rules_warning(self, rules: Rules, subject: str) -> str | None:
        """`subject` is what has these rules, as in "this game has"."""
        if self.written_for_rules in (None, rules):
            return None
        written = f"{self.name} was written for the {self.written_for_rules} rules"
        return f"{written}, and {subject} the {rules} rules"

    @abstractmethod
    def seat(self, seed: int | None = None) -> AbstractAsyncContextManager[Seat]:
        """A new seat. Leaving the block, even by cancellation, ends all that it started."""
