"""Rosters from files, and the members of teams."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from .admin import IssuedToken
from .base import Event, Name, Note, PrivateRequest, Serial, Token, Typed

MAX_ROSTER = 1800  # so many of the longest names fit in one frame
MAX_ROSTER_BYTES = 2 * 1024 * 1024
MAX_HELD_TOKENS = 20_000

RosterFile = Annotated[bytes, Meta(max_length=MAX_ROSTER_BYTES)]
Guests = Literal["keep", "remove"]


class PreviewRoster(PrivateRequest):
    """Reads a file and refuses it as `enter_roster` would, but changes nothing."""

    data: RosterFile
    tournament: Name | None = None
    column: Note | None = None
    plain: bool | None = None  # one name on each line, and no heading
    guests: Guests | None = None
    sheet: Note | None = None
    replace: bool | None = None


class RosterEntrant(Struct):
    name: str
    display_name: str | None
    rows: int
    members: list[str]


class RosterChange(Struct):
    """`team` is theirs from now on. `was` is the team that they leave, or their name until now."""

    kind: Literal["new", "back", "gone", "moved", "renamed"]
    who: str
    team: str | None = None
    was: str | None = None


class RosterPreview(Event):
    """With a `question`, there are no entrants until a `sheet` or a `column` is named."""

    column: str | None
    columns: list[str]
    entrants: list[RosterEntrant]
    changes: list[RosterChange]
    others: int  # people from earlier files who are not in this one, and stay
    notes: list[str]
    sample: list[list[str]]
    sheet: str | None
    sheets: list[str]
    choices: list[str]
    question: str | None = None


class EnterRoster(PrivateRequest):
    """Applies all that `preview_roster` shows, or nothing."""

    data: RosterFile
    tournament: Name
    column: Note | None = None
    plain: bool | None = None
    guests: Guests | None = None
    close: bool | None = None  # whether only those entered may join from now on; true if absent
    note: Note | None = None
    sheet: Note | None = None
    replace: bool | None = None


class RosterEntered(Event):
    """`table` has its headings, and then each row of the file that got a new token."""

    tokens: list[IssuedToken]
    table: list[list[str]]


class GetRoster(PrivateRequest):
    """The server keeps no token. The host sends those that it holds, and is told whose they are."""

    tournament: Name
    tokens: Annotated[list[Token], Meta(max_length=MAX_HELD_TOKENS)] | None = None
    cursor: Serial | None = None


class RosterTable(Event):
    """The first page begins with the headings."""

    table: list[list[str]]
    next: int | None = None


class MoveMember(PrivateRequest):
    """Their token opens the new team from now on."""

    tournament: Name
    member: Typed
    team: Typed
    note: Note | None = None


class GetResults(PrivateRequest):
    tournament: Name
    cursor: Serial | None = None


class Results(Event):
    """The standings with the roster's private columns. The first page begins with the headings."""

    table: list[list[str]]
    private: bool  # whether there are any such columns
    next: int | None = None
