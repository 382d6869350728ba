"""Around an event: display names, rosters from files, helpers, and the address to join at."""

from collections.abc import Iterable
from typing import Annotated, Literal

from msgspec import Meta, Struct

from .admin import IssuedToken
from .base import Event, HostRequest, Labelled, Name, Note, PrivateRequest, Request, Serial, Typed

MAX_ROSTER_BYTES = 2 * 1024 * 1024
MAX_NAMES = 500

RosterFile = Annotated[bytes, Meta(max_length=MAX_ROSTER_BYTES)]
Guests = Literal["keep", "remove"]


class GetDisplayNames(Request):
    names: Annotated[list[Name], Meta(max_length=MAX_NAMES)]


class Named(Struct):
    name: str
    display_name: str | None


class DisplayNames(Labelled):
    """Only those that have one."""

    names: list[Named]

    def players(self) -> Iterable[str | None]:
        return (one.name for one in self.names)


class NamesChanged(Event):
    """Some player's name or handle has changed, so ask again for any that are on show."""


class SuggestName(Request):
    """Answered by `display_names`, with a name for the wire that is free."""

    display_name: Typed


class SetDisplayName(Request):
    """One's own. None takes it away."""

    display_name: Typed | None = None


class GiveDisplayName(HostRequest):
    """The player can no longer change it."""

    name: Typed
    display_name: Typed | None = None


class PreviewRoster(PrivateRequest):
    """Reads a file and refuses it as `enter_roster` would, but changes nothing."""

    data: RosterFile
    tournament: Name | None = None
    column: Note | None = None
    plain: bool | None = None  # one name on each line, and no heading
    guests: Guests | None = None


class RosterEntrant(Struct):
    name: str
    display_name: str | None
    rows: int


class RosterPreview(Event):
    column: str
    columns: list[str]
    entrants: list[RosterEntrant]


class EnterRoster(PrivateRequest):
    """Enters everybody in a CSV or XLSX file, or nobody."""

    data: RosterFile
    tournament: Name
    column: Note | None = None
    plain: bool | None = None
    guests: Guests | None = None
    close: bool | None = None  # whether only those entered may join from now on; true if absent
    note: Note | None = None


class RosterEntered(Event):
    """`table` has its headings, and then each row of the file that got a new token."""

    tokens: list[IssuedToken]
    table: list[list[str]]


class GetResults(PrivateRequest):
    tournament: Name
    cursor: Serial | None = None


class Results(Event):
    """The standings with the roster's private columns. The first page begins with the headings."""

    table: list[list[str]]
    private: bool  # whether there are any such columns
    next: int | None = None


class AddHelper(PrivateRequest):
    """Answered by `helper_token`. An earlier token of that helper stops working."""

    tournament: Name
    helper: Typed


class HelperToken(Event):
    token: str


class RemoveHelper(HostRequest):
    tournament: Name
    helper: Typed


class GetHelpers(HostRequest):
    tournament: Name


class Helpers(Event):
    helpers: list[str]


class GetAddress(Request):
    pass


class Address(Event):
    """Where the page is: as the host has said, and as this machine's network knows it."""

    public_url: str | None = None
    network_url: str | None = None


class GetQrCode(Request):
    text: Annotated[str, Meta(pattern="^[!-~]*(?![^a]|a)", min_length=1, max_length=200)]


class QrCode(Event):
    """Each row has `1` for a dark square and `0` for a light one. It needs a margin of four."""

    rows: list[str]
