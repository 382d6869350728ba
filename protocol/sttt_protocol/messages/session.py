"""Opening a connection, and the replies that any request may get."""

from collections.abc import Iterable
from typing import Annotated

from msgspec import Meta, Struct

from ..referee import LAG_ALLOWANCE_MS
from .base import Event, Labelled, Name, Request, Token, Typed


class Hello(Request, forbid_unknown_fields=False):
    versions: list[int]
    name: Name | None = None
    token: Token | None = None
    human: bool | None = None
    admin_token: Token | None = None
    display_name: Typed | None = None  # for a new guest; the server picks the handle if need be
    if_free: bool | None = None  # with a token: be refused rather than take over
    says_looking: bool | None = None  # its person is looking only while `looking` says so


MOST_KEYS = 50


class Unlock(Request):
    """Lets this connection see what these keys open, in place of what earlier ones did.

    `codes` are those of rooms and of unlisted tournaments, and `tokens` are players'.
    """

    codes: Annotated[list[Annotated[str, Meta(max_length=64)]], Meta(max_length=MOST_KEYS)] = []  # noqa: RUF012
    tokens: Annotated[list[Token], Meta(max_length=MOST_KEYS)] = []  # noqa: RUF012
    admin_token: Token | None = None


class Limits(Struct, kw_only=True, frozen=True):
    """What the server allows. The defaults here are the server's."""

    frame_bytes: int = 64 * 1024
    lag_allowance_ms: int = LAG_ALLOWANCE_MS
    return_ms: int = 20_000  # after a restart, an absent player's clock waits this long
    hello_ms: int = 10_000
    frame_ms: int = 10_000  # to finish a frame once it has begun
    challenge_ms: int = 60_000
    connections: int = 20_000
    connections_per_address: int = 256
    requests_per_second: int = 100
    logins_per_minute: int = 30  # with one token
    failed_logins_per_minute: int = 60
    accounts_per_hour: int = 100
    seeks: int = 256  # for each player, challenges included
    games: int = 256  # for each player, at once
    seeks_in_all: int = 50_000
    games_in_all: int = 40_000
    rated_games_per_pair: int = 30  # in a day, outside tournaments
    absence_ms: int = 60_000  # after which the opponent may claim the game
    abandoned_ms: int = 600_000  # after which a game that both sides have left is void
    address_days: int = 30
    watched_games: int = 64
    unsent_bytes: int = 4 * 1024 * 1024
    hand_in_bytes: int = 20 * 1024 * 1024
    hand_in_mb_in_all: int = 20_000
    buffered_bytes: int = 256 * 1024 * 1024  # for all connections together


class Welcome(Labelled):
    version: int
    name: str
    token: str
    limits: Limits
    features: list[str]
    registered: bool = False
    admin: bool = False
    player_id: int = 0
    helps: str | None = None  # the one tournament, if `admin_token` was a helper's
    paired: bool = False  # `admin_token` was a paired device's key

    def players(self) -> Iterable[str | None]:
        return [self.name]


class Register(Request):
    """Turns this guest into an account."""


class Ping(Request):
    pass


class Pong(Event):
    pass


class Ok(Event):
    pass


class Error(Event):
    code: str
    message: str
    fatal: bool
    game: str | None = None
    versions: list[int] | None = None
