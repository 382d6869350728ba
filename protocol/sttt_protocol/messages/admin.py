"""The host's controls."""

from typing import Annotated

from msgspec import Meta, Struct

from .base import Event, GameId, HostRequest, Name, Note, PrivateRequest, Request


class FindAdminToken(Request):
    """Asks where the admin token is kept. Only a client on the server's machine is told."""


class AdminTokenFile(Event):
    """`proof` shows that the server already knows the token: see `sttt_protocol.proof`."""

    path: str
    proof: str


class GetConnections(HostRequest):
    """By name, at most 5,000 at a time."""

    after: Name | None = None


class Visitor(Struct):
    name: str
    human: bool
    registered: bool
    address: str
    connected_at: int
    playing: int


class Connections(Event):
    connections: list[Visitor]
    more: bool = False


class Kick(HostRequest):
    name: Name
    reason: Note | None = None


class Ban(HostRequest):
    name: Name
    reason: Note | None = None


class Unban(HostRequest):
    name: Name


class ResetToken(HostRequest):
    """Answered by `tokens`. The old token stops working at once."""

    name: Name


class IssuedToken(Struct):
    """`token` is nil for an account that was there already and keeps its own."""

    name: str
    token: str | None


class Tokens(Event):
    tokens: list[IssuedToken]


class RenamePlayer(HostRequest):
    name: Name
    to: Name


class ErasePlayer(HostRequest):
    """Answered by `erased`. It cannot be undone."""

    name: Name


class Erased(Event):
    """`alias` now stands for the player in its opponents' games and in tables."""

    alias: str


class VoidResults(HostRequest):
    """Takes back one finished `game`, or the rated games of a `player`."""

    game: GameId | None = None
    player: Name | None = None
    reason: Note | None = None


class ResultsVoided(Event):
    """A tournament's games are only `unrated`. With `more`, send the request again."""

    games: list[str]
    unrated: list[str]
    more: bool = False


class GetSharedAddresses(HostRequest):
    pass


class SharedAddress(Struct):
    address: str
    names: list[str]


class SharedAddresses(Event):
    addresses: list[SharedAddress]


class SetGuests(HostRequest):
    open: bool


class GetSwitches(HostRequest):
    pass


class Switches(Event):
    """True is open."""

    registration: bool
    guests: bool


class VoidGame(HostRequest):
    game: GameId


class SetRegistration(HostRequest):
    open: bool


class Backup(HostRequest):
    """Copies the database to a new file, at an absolute path on the server's machine."""

    path: Annotated[str, Meta(min_length=1, max_length=1024)]
    replace: bool | None = None  # an earlier backup at that path, and never any other file


class Drain(PrivateRequest):
    """This node starts no more games, and stops when those of its players are over."""


class GetAudit(HostRequest):
    """The latest 200 things that the host did, newest first."""


class AuditEntry(Struct):
    done_at: int
    action: str
    subject: str
    note: str


class Audit(Event):
    entries: list[AuditEntry]
