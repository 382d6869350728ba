"""Around an event: display names, helpers, and the address to join at."""

from collections.abc import Iterable
from typing import Annotated

from msgspec import Meta, Struct

from .base import Event, HostRequest, Labelled, Name, PrivateRequest, Request, Typed

MAX_NAMES = 500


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
    local_url: str | None = None  # only where there is no `network_url`


class GetQrCode(Request):
    text: Annotated[str, Meta(pattern="^[!-~]*(?![^a]|a)", min_length=1, max_length=200)]


class QrCode(Event):
    """Each row has `1` for a dark square and `0` for a light one. It needs a margin of four."""

    rows: list[str]
