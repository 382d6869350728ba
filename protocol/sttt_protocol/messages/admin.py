"""The host's controls."""

from collections.abc import Iterable

from msgspec import Struct

from .base import Event, GameId, HostRequest, Labelled, Name, Note, PrivateRequest, Request, Typed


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


class Connections(Labelled):
    connections: list[Visitor]
    more: bool = False

    def players(self) -> Iterable[str | None]:
        return (one.name for one in self.connections)


class Kick(HostRequest):
    name: Typed
    reason: Note | None = None


class Ban(HostRequest):
    name: Typed
    reason: Note | None = None


class Unban(HostRequest):
    name: Typed


class ResetToken(HostRequest):
    """Answered by `tokens`. For a player or a team's member, whose old token stops working."""

    name: Typed


class IssuedToken(Struct, omit_defaults=True):
    """`token` is nil for an account that was there already and keeps its own."""

    name: str
    token: str | None
    member: str | None = None  # whose it is, if it is not the whole team's


class Tokens(Labelled):
    tokens: list[IssuedToken]

    def players(self) -> Iterable[str | None]:
        return (one.name for one in self.tokens)


class RenamePlayer(HostRequest):
    name: Typed
    to: Typed


class ErasePlayer(PrivateRequest):
    """Answered by `erased`. It cannot be undone."""

    name: Typed


class Erased(Event):
    """`alias` now stands for the player in its opponents' games and in tables."""

    alias: str


class VoidResults(HostRequest):
    """Takes back one finished `game`, or the rated games of a `player`."""

    game: GameId | None = None
    player: Typed | None = None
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


class SharedAddresses(Labelled):
    addresses: list[SharedAddress]

    def players(self) -> Iterable[str | None]:
        return (name for one in self.addresses for name in one.names)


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
