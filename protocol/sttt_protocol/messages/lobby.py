"""Finding an opponent."""

from collections.abc import Iterable
from typing import Annotated, Literal

from msgspec import Meta, Struct

from ..clock import Clock
from ..rules import Rules, Side
from .base import Cell, Event, GameId, Labelled, Request, Serial, Typed

Kind = Literal["human", "bot"]
RoomCode = Annotated[str, Meta(min_length=1, max_length=64)]


class Seek(Request):
    """A rated seek needs an account, and meets only rated seeks: that is the ladder."""

    rules: Rules | None = None
    clock: Clock | None = None
    side: Side | None = None
    opponent: Kind | None = None
    rated: bool | None = None
    room: RoomCode | None = None


class CancelSeeks(Request):
    """Withdraws all of this player's seeks."""


class TakeSeek(Request):
    """Plays one of the seeks in `lobby`, on its terms."""

    seek: Serial


class GetRoom(Request):
    room: RoomCode
    with_game: bool | None = None


class Room(Labelled):
    """Who waits in a room, and on what terms. `game` is the latest that was played there."""

    by: str | None
    human: bool
    rules: Rules | None
    clock: Clock | None
    side: Side | None
    opponent: Kind | None
    rated: bool
    game: str | None = None

    def players(self) -> Iterable[str | None]:
        return [self.by]


class Challenge(Request):
    """Answered by `challenged`. `side` is the challenger's. An `opening` is never rated."""

    to: Typed
    rules: Rules | None = None
    clock: Clock | None = None
    side: Side | None = None
    rated: bool | None = None
    opening: Annotated[list[Cell], Meta(max_length=80)] | None = None


class Rematch(Request):
    """A challenge on a finished game's terms with sides swapped. Answered by `challenged`, or
    by `ok` and a new game if the opponent has already asked."""

    game: GameId


class Challenged(Labelled):
    """To both players."""

    challenge: int
    by: str
    to: str
    rules: Rules
    clock: Clock
    rated: bool
    expires_ms: int
    side: Side | None = None
    rematch_of: str | None = None
    opening: list[int] | None = None

    def players(self) -> Iterable[str | None]:
        return self.by, self.to


class AcceptChallenge(Request):
    challenge: Serial


class DeclineChallenge(Request):
    challenge: Serial


class CancelChallenge(Request):
    challenge: Serial


class ChallengeOver(Event):
    """To both players. `reason` is `accepted`, `declined`, `cancelled`, `expired` or `left`."""

    challenge: int
    reason: str


class GetLobby(Request):
    limit: Annotated[int, Meta(ge=1, le=1000)] | None = None  # for each list; 100 if absent


class OnlinePlayer(Struct):
    name: str
    human: bool
    registered: bool
    playing: int
    house: bool = False


class OpenSeek(Struct):
    seek: int
    name: str
    human: bool
    rules: Rules | None
    clock: Clock | None
    side: Side | None
    opponent: Kind | None
    rated: bool


class LiveGame(Struct):
    game: str
    x: str
    o: str
    rules: Rules
    clock: Clock
    rated: bool
    tournament: str | None


class Lobby(Labelled):
    """Seeks in rooms are never listed, nor are nameless guests who only look."""

    online: list[OnlinePlayer]
    seeks: list[OpenSeek]
    games: list[LiveGame]
    online_count: int
    game_count: int

    def players(self) -> Iterable[str | None]:
        return [
            *(one.name for one in self.online),
            *(seek.name for seek in self.seeks),
            *(name for game in self.games for name in (game.x, game.o)),
        ]
