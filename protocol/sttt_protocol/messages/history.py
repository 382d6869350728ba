"""Stored games, ratings and players. Fields that end in `_at` are milliseconds since 1970."""

from collections.abc import Iterable
from typing import Annotated, Literal

from msgspec import Meta, Struct

from ..record import GameRecord
from ..rules import Rules, Side
from .base import GameId, Labelled, Name, Request, Typed

PageSize = Annotated[int, Meta(ge=1, le=500)]


class GetGame(Request):
    game: GameId


class Incident(Struct):
    """`kind` is `drop`, `return`, `takeover` (by a newer connection) or `outage` (the server's)."""

    at: int
    ply: int
    side: Side
    kind: str


class Game(Labelled):
    """A finished game, or a live one so far."""

    record: GameRecord
    x_id: int
    o_id: int
    incidents: list[Incident] = []  # noqa: RUF012
    rematch: str | None = None

    def players(self) -> Iterable[str | None]:
        return self.record.x, self.record.o


class GetGames(Request):
    """A page of finished games, newest first. Pass its `next` as `cursor` for the next page."""

    player: Typed | None = None
    tournament: Name | None = None
    oldest_first: bool | None = None
    cursor: GameId | None = None
    limit: PageSize | None = None  # 20 if absent
    result: Literal["won", "lost", "draw", "void", "x", "o"] | None = None
    reason: Name | None = None
    hide_banned: bool | None = None


class Games(Labelled):
    games: list[GameRecord]
    next: str | None = None

    def players(self) -> Iterable[str | None]:
        return (name for game in self.games for name in (game.x, game.o))


class Rating(Struct):
    name: str
    rules: Rules
    rating: float
    deviation: float
    provisional: bool
    wins: int
    draws: int
    losses: int


class GetLeaderboard(Request):
    rules: Rules | None = None  # `standard` if absent
    limit: PageSize | None = None  # 50 if absent


class Leaderboard(Labelled):
    rules: Rules
    people: list[Rating]
    bots: list[Rating]

    def players(self) -> Iterable[str | None]:
        return (one.name for one in self.people + self.bots)


class GetPlayer(Request):
    name: Typed
    brief: bool | None = None


class RatingPoint(Struct):
    game: str
    rules: Rules
    ended_at: int
    rating: float
    deviation: float


class HeadToHead(Struct):
    opponent: str
    wins: int
    draws: int
    losses: int


class Player(Labelled):
    """`history` is the rating after each of the latest rated games, oldest first."""

    name: str
    human: bool
    registered: bool
    online: bool
    ratings: list[Rating]
    history: list[RatingPoint]
    head_to_head: list[HeadToHead]
    live_games: list[str]
    player_id: int
    tournaments: list[str] = []  # noqa: RUF012
    expired: bool = False

    def players(self) -> Iterable[str | None]:
        return self.name, *(one.opponent for one in self.head_to_head)
