"""Learning from the engine: reviews of finished games, and practice against a house bot."""

from typing import Literal

from msgspec import Struct

from ..rules import Result, Rules
from .base import Cell, Event, GameId, Ply, Request, Token

Verdict = Literal["inaccuracy", "mistake", "blunder"]


class GetReview(Request):
    """Queues a finished game for the analyst, unless it is queued or reviewed already."""

    game: GameId


class ReviewedMove(Struct, kw_only=True, omit_defaults=True):
    """A score is X's expected points after the move, from 0 to 1. `proven` is the result that
    perfect play then gives, if that is known. `best` is the move played if none was better."""

    x_score: float
    proven: Result | None = None
    best: int
    best_x_score: float
    best_proven: Result | None = None
    verdict: Verdict | None = None
    also_good: list[int] = []


class Review(Event):
    """Without `moves` the game is still queued, behind `ahead` others: ask again in a second.
    `turning_point` is the move that lost the game, counting from 1."""

    game: str
    ahead: int | None = None
    analysed: int | None = None
    moves: list[ReviewedMove] | None = None
    turning_point: int | None = None


class GetHint(Request):
    """On your turn in a practice game. Answered by `ok`; a `hint` follows."""

    game: GameId
    ply: Ply


class Hint(Event):
    game: str
    ply: int
    move: int


class HintWanted(Event):
    """To a house bot, which answers with `give_hint`."""

    game: str
    rules: Rules
    moves: list[int]


class GiveHint(Request):
    """Only a house bot may."""

    game: GameId
    ply: Ply
    move: Cell


class TakeBack(Request):
    """Voids a practice game, and continues it in another from just before your last move."""

    game: GameId
    opponent_token: Token | None = None  # for a bot of your own


class TakenBack(Event):
    """`game` is the new one."""

    game: str
