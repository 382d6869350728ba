"""A teacher's term: extensions, notices, checking again, and the export."""

from typing import Annotated

from msgspec import Meta

from .base import Event, HostRequest, Name, Note
from .tournament_host import Time

NoticeText = Annotated[
    str, Meta(max_length=2000, pattern="^[^\\x00-\\x09\\x0b-\\x1f\\x7f-\\x9f]*(?![^a]|a)")
]


class ExtendDeadline(HostRequest):
    """Lets one team hand in `until` then. Without `until`, takes its extension away."""

    tournament: Name
    team: Name
    until: Time | None = None
    note: Note | None = None


class PostNotice(HostRequest):
    """Replaces the notice that teams see. Without `text`, takes it down."""

    tournament: Name
    text: NoticeText | None = None


class CheckAgain(HostRequest):
    """Builds the latest failed versions again: of one `team`, or of all."""

    tournament: Name
    team: Name | None = None


class CheckingAgain(Event):
    versions: int
