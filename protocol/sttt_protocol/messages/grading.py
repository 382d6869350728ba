"""A teacher's term: extensions, notices, checking again, and the export."""

from typing import Annotated

from msgspec import Meta, Struct

from .base import Event, HostRequest, Name, Note, PrivateRequest, Request, Typed
from .tournament_host import Time

Cursor = Annotated[str, Meta(max_length=64)]
NoticeText = Annotated[
    str, Meta(max_length=2000, pattern="^[^\\x00-\\x09\\x0b-\\x1f\\x7f-\\x9f]*(?![^a]|a)")
]


class ExtendDeadline(HostRequest):
    """Lets one team hand in `until` then. Without `until`, takes its extension away."""

    tournament: Name
    team: Typed
    until: Time | None = None
    note: Note | None = None


class PostNotice(HostRequest):
    """Replaces the notice that teams see. Without `text`, takes it down."""

    tournament: Name
    text: NoticeText | None = None


class CheckAgain(HostRequest):
    """Builds the latest failed versions again: of one `team`, or of all."""

    tournament: Name
    team: Typed | None = None


class CheckingAgain(Event):
    versions: int


class GetExport(Request):
    """The folder that can be published."""

    tournament: Name
    cursor: Cursor | None = None


class GetPrivateExport(PrivateRequest):
    """The folder that is for the host alone, but for the sources. Answered by `export`."""

    tournament: Name
    cursor: Cursor | None = None


class FilePiece(Struct):
    """Bytes to add to the end of a file."""

    path: str
    data: bytes


class Export(Event):
    pieces: list[FilePiece]
    next: str | None = None
